//! What is known of a function as a whole: whether it is analysis code, and of what sort.

use crate::analyzer::Analyzer;
use crate::role::{Role, RoleKind};
use crate::source::{Function, Node};
use crate::vocabulary::WordList;

const EFFECT_ROLES: &[RoleKind] = &[
    RoleKind::Transfer,
    RoleKind::Arithmetic,
    RoleKind::StateWrite,
    RoleKind::Release,
    RoleKind::Unknown,
    RoleKind::ExceptionalEdge,
    RoleKind::Escape,
    RoleKind::Alias,
    RoleKind::ResultHolder,
    RoleKind::SummaryEffect,
    RoleKind::MayFact,
];

const LATTICE_ROLES: &[RoleKind] = &[
    RoleKind::Join,
    RoleKind::Widening,
    RoleKind::Meet,
    RoleKind::Order,
];

/// One function under search.
pub(crate) struct Scope<'a, 'w> {
    pub analyzer: &'a Analyzer<'w>,
    pub function: &'w Function,
    /// Whether its names may be taken at their word.
    pub is_analysis: bool,
    /// Whether its path names a kind of analysis.
    pub is_named_analysis: bool,
    pub walks_program: bool,
}

impl<'a, 'w> Scope<'a, 'w> {
    /// Absent for code that is no part of the analysis, or that only makes it more precise.
    pub(crate) fn of(analyzer: &'a Analyzer<'w>, function: &'w Function) -> Option<Self> {
        let words = &analyzer.vocabulary;
        let is_assigned = EFFECT_ROLES
            .iter()
            .any(|&kind| analyzer.is_assigned(function, kind));
        let walks_program = analyzer.walks_program(function);
        let gathers_facts = walks_program && words.has(WordList::MayFact, &function.name);
        let names_analysis = |name: &str| {
            words.has(WordList::AnalysisKind, name) || words.has(WordList::EffectAnalysis, name)
        };
        let is_named_analysis =
            gathers_facts || names_analysis(&function.path) || names_analysis(function.package());
        let is_analysis = is_assigned || is_named_analysis || analyzer.is_analysis_code(function);
        let scope = Self {
            analyzer,
            function,
            is_analysis,
            is_named_analysis,
            walks_program,
        };
        (is_assigned || !scope.has_another_job()).then_some(scope)
    }

    fn has_another_job(&self) -> bool {
        let Function {
            name, module, path, ..
        } = self.function;
        let is_abstract = || {
            let mut inputs = self.function.parameters.iter();
            let mut bounds = self.function.bounds.iter();
            self.has(WordList::Analysis, path)
                || self.has(WordList::Lattice, path)
                || bounds.any(|(_, bound)| self.has(WordList::Lattice, bound))
                || inputs.any(|input| self.analyzer.holds_domain(&input.ty))
        };
        let is_of_domain = self
            .function
            .owner_name()
            .is_some_and(|owner| self.analyzer.is_domain(owner));
        let has_another_job = self.has(WordList::NonAnalysis, module)
            || (self.has(WordList::Executor, module) && !is_abstract())
            || (self.has(WordList::TypeCheck, path) && !is_of_domain);
        (has_another_job && !self.is_named_analysis)
            || self.has(WordList::InputOutput, path)
            || self.has(WordList::NonAnalysis, name)
            || self.has(WordList::Precision, name)
            || self.analyzer.vocabulary.starts(WordList::Translate, name)
            || self.rewrites(self.function)
            || self.only_serves_precision()
            || self.function.trait_name.as_deref() == Some("Drop")
    }

    /// Whether a function is part of a pass that changes the program, and has no abstract state.
    fn rewrites(&self, function: &Function) -> bool {
        let words = &self.analyzer.vocabulary;
        let mut inputs = function.parameters.iter();
        function
            .trait_name
            .as_deref()
            .is_some_and(|name| words.ends(WordList::Rewriter, name))
            && !words.has(WordList::AnalysisKind, &function.path)
            && !inputs.any(|input| self.analyzer.holds_domain(&input.ty))
    }

    /// Whether all that calls it is there to refine a state, take facts out of one, or rewrite.
    fn only_serves_precision(&self) -> bool {
        let words = &self.analyzer.vocabulary;
        let calls = self.analyzer.workspace.calls_named(&self.function.name);
        let mut callers = calls
            .map(|(caller, _)| caller)
            .filter(|caller| caller.id != self.function.id)
            .peekable();
        let gathers = !words.starts(WordList::Shrink, &self.function.name)
            && !words.has(WordList::Clobber, &self.function.name)
            && !words.ends(WordList::Escape, &self.function.name);
        let refines = |caller: &Function| {
            words.has(WordList::Precision, &caller.name)
                || self.rewrites(caller)
                || (gathers && words.starts(WordList::Shrink, &caller.name))
        };
        !self.function.output.is("bool") && callers.peek().is_some() && callers.all(refines)
    }

    pub(crate) fn has(&self, list: WordList, name: &str) -> bool {
        self.analyzer.vocabulary.has(list, name)
    }

    pub(crate) fn has_any(&self, lists: &[WordList], name: &str) -> bool {
        self.analyzer.vocabulary.has_any(lists, name)
    }

    pub(crate) fn mentions(&self, list: WordList, code: Node<'w>) -> bool {
        self.analyzer.vocabulary.mentions(list, code)
    }

    pub(crate) fn plays(&self, kind: RoleKind) -> bool {
        self.analyzer.plays(self.function, kind)
    }

    /// The kind of statement that code runs for, else the function's name.
    pub(crate) fn case_or_function(&self, code: Node<'w>) -> &'w str {
        code.case(self.analyzer).unwrap_or(&self.function.name)
    }

    pub(crate) fn is_about(&self, list: WordList) -> bool {
        self.has(list, &self.function.path) || self.has(list, self.function.package())
    }

    /// Enough for a word that is strong evidence by itself.
    pub(crate) fn is_near_analysis(&self) -> bool {
        self.is_analysis || self.has(WordList::Check, &self.function.path)
    }

    pub(crate) fn is_of_pointers(&self) -> bool {
        self.is_analysis
            && self.is_about(WordList::PointerAnalysis)
            && !self.has_any(
                &[WordList::NameAlias, WordList::Register],
                &self.function.path,
            )
    }

    /// Whether it is part of an analysis of what values hold or point to, rather than of numbers.
    pub(crate) fn is_of_holders(&self) -> bool {
        self.is_of_pointers() || self.is_about(WordList::OwnershipAnalysis)
    }

    pub(crate) fn is_of_flow_graph(&self) -> bool {
        let mut inputs = self
            .function
            .parameters
            .iter()
            .flat_map(|input| input.ty.walk());
        self.is_about(WordList::FlowGraph)
            || inputs.any(|ty| self.has(WordList::FlowGraph, &ty.name))
    }

    /// Whether it is named for one kind of statement, as `visit_assign` is.
    pub(crate) fn visits_a_case(&self) -> bool {
        let name = &self.function.name;
        self.analyzer
            .vocabulary
            .starts(WordList::TransferVerb, name)
            && self.has(WordList::Instruction, name)
    }

    /// Whether it is given one statement or expression of the program.
    pub(crate) fn takes_statement(&self) -> bool {
        let mut inputs = self.function.parameters.iter();
        inputs.any(|input| {
            self.analyzer
                .vocabulary
                .ends(WordList::StatementType, &input.ty.name)
        })
    }

    /// Whether it takes a state and gives the next one.
    pub(crate) fn threads_state(&self) -> bool {
        self.analyzer.threaded_state(self.function).is_some()
    }

    /// Whether it only keeps the analysis's own tables in order.
    pub(crate) fn is_maintenance(&self) -> bool {
        self.analyzer
            .vocabulary
            .starts(WordList::Maintenance, &self.function.name)
    }

    pub(crate) fn is_lattice_operation(&self) -> bool {
        let is_whole = |kind| {
            self.analyzer
                .roles(kind)
                .any(|role| role.site == self.function.node())
        };
        LATTICE_ROLES
            .iter()
            .any(|&kind| self.plays(kind) && is_whole(kind))
    }

    pub(crate) fn role(
        &self,
        kind: RoleKind,
        site: Node<'w>,
        evidence: impl Into<String>,
    ) -> Role<'w> {
        Role::new(kind, self.function, site, evidence)
    }
}
