//! Decides which of an analyzer's functions are the analysis itself.

use std::collections::HashSet;

use crate::analyzer::Analyzer;
use crate::solvers::FixpointLoop;
use crate::source::{Function, Node, Passing, SourceFile, reach};
use crate::vocabulary::WordList;

impl<'w> Analyzer<'w> {
    /// Whether a function's path, documentation or code uses a word that only an analyzer would.
    pub(crate) fn names_an_analysis(&self, function: &Function) -> bool {
        [&function.path, &function.summary]
            .iter()
            .any(|text| self.vocabulary.has(WordList::AnalysisKind, text))
            || self
                .vocabulary
                .mentions(WordList::AnalysisKind, function.node())
    }

    /// Whether the first paragraph of a file's own documentation names a kind of analysis.
    pub(crate) fn is_described_as_analysis(&self, file: &SourceFile) -> bool {
        let lines = file.text.lines().skip_while(|line| {
            !line.starts_with("//!") && (line.starts_with("//") || line.is_empty())
        });
        let mut opening = lines
            .map_while(|line| line.strip_prefix("//!"))
            .take_while(|line| !line.trim().is_empty());
        opening.any(|line| self.vocabulary.has(WordList::AnalysisKind, line))
    }

    /// Whether a loop takes states or facts along the edges of a graph.
    pub(crate) fn carries_facts(&self, found: &FixpointLoop<'w>) -> bool {
        let function = found.function;
        let code: Vec<_> = self
            .called_nearby(found, 1)
            .filter_map(Function::body)
            .chain([found.node])
            .collect();
        let mentions = |list| {
            code.iter()
                .any(|code| self.vocabulary.mentions(list, *code))
        };
        let has_another_job = self.vocabulary.has_any(
            &[
                WordList::NonAnalysis,
                WordList::Executor,
                WordList::InputOutput,
            ],
            &function.path,
        );
        // A pass repeats its changes to a program with a flag, as a solver does, but seldom with a worklist.
        let is_a_pass = found.requeues.is_empty() && self.changes_a_program(function);
        !(self.vocabulary.rewrites(function)
            || self.calls_a_rewrite(found.node)
            || has_another_job
            || is_a_pass)
            && !(found.requeues.is_empty()
                && found.flags.is_empty()
                && !mentions(WordList::Changed))
            && mentions(WordList::Neighbour)
            && [
                WordList::AbstractState,
                WordList::MayFact,
                WordList::EffectAnalysis,
                WordList::AnalysisKind,
            ]
            .into_iter()
            .any(mentions)
    }

    pub(crate) fn changes_a_program(&self, function: &Function) -> bool {
        let is_code = |name: &str| {
            self.vocabulary.ends(WordList::Code, name)
                && !self.vocabulary.has(WordList::AnalysisKind, name)
        };
        let mut changed = function
            .parameters
            .iter()
            .filter(|input| input.ty.passing == Passing::Mutable);
        changed.any(|input| input.ty.walk().any(|part| is_code(&part.name)))
    }

    pub(crate) fn calls_a_rewrite(&self, code: Node<'w>) -> bool {
        code.calls().any(|call| {
            self.vocabulary.starts(WordList::Rewrite, call.name())
                && !matches!(call.name(), "remove" | "fold")
        })
    }

    fn called_nearby(
        &self,
        found: &FixpointLoop<'w>,
        depth: usize,
    ) -> impl Iterator<Item = &'w Function> {
        let file = &found.function.file.path;
        reach(self.workspace, found.node, depth)
            .into_iter()
            .filter(move |callee| callee.file.path == *file)
    }

    /// The ids of the functions that hold such a loop, and of those beside them that it calls.
    pub(crate) fn find_solving_code(&self) -> HashSet<usize> {
        let solvers = self.loops.iter().filter(|found| {
            found.node.is_loop() && self.is_in_analyzer(found.function) && self.carries_facts(found)
        });
        solvers
            .flat_map(|found| {
                let helpers = self
                    .called_nearby(found, 2)
                    .filter(|callee| !self.changes_a_program(callee));
                helpers.chain([found.function])
            })
            .map(|function| function.id)
            .collect()
    }

    /// The ids of the functions that are part of the analysis itself.
    pub(crate) fn find_analysis_code(&self) -> HashSet<usize> {
        let own_operations = self
            .lattices
            .operations
            .values()
            .filter(|operation| !operation.is_helper);
        let lattice_files: HashSet<&str> = own_operations
            .map(|operation| operation.operands.function.file.path.as_str())
            .collect();
        let described: HashSet<&str> = self
            .workspace
            .files
            .iter()
            .filter(|file| self.is_described_as_analysis(file))
            .map(|file| file.path.as_str())
            .collect();
        let holds_state = |name: &str| {
            let mut fields = self.workspace.types_named(name).flat_map(|ty| &ty.fields);
            self.is_domain(name)
                || fields.any(|field| field.ty.walk().any(|part| self.is_domain(&part.name)))
        };
        let is_described = |function: &Function| {
            self.vocabulary
                .has(WordList::AnalysisKind, &function.summary)
                || described.contains(function.file.path.as_str())
        };
        let is_analysis = |function: &&Function| {
            let has = |list, text: &str| self.vocabulary.has(list, text);
            let mut signature = function
                .parameters
                .iter()
                .map(|parameter| &parameter.ty)
                .chain([&function.output])
                .flat_map(|ty| ty.walk());
            let is_named = [function.path.as_str(), function.package()]
                .into_iter()
                .any(|name| has(WordList::AnalysisKind, name) || has(WordList::Analysis, name))
                || (has(WordList::Abstract, &function.module)
                    && !function.module.contains("syntax"));
            !has(WordList::InputOutput, &function.path)
                && (is_named
                    || self.is_run_by_solver(function)
                    || (is_described(function) && !self.changes_a_program(function))
                    || lattice_files.contains(function.file.path.as_str())
                    || function.owner_name().is_some_and(holds_state)
                    || function
                        .bounds
                        .iter()
                        .any(|(_, bound)| self.is_domain(bound) || has(WordList::Lattice, bound))
                    || signature.any(|ty| {
                        self.is_domain(&ty.name) || has(WordList::AnalysisKind, &ty.name)
                    }))
        };
        self.functions()
            .filter(is_analysis)
            .chain(
                self.overrides
                    .assigned
                    .iter()
                    .map(|(_, function)| *function),
            )
            .map(|function| function.id)
            .collect()
    }
}
