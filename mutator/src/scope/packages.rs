//! Decides which packages are analyzers.
//!
//! Lattices alone prove nothing: replicated data types and range sets have them too. Nor do
//! worklists, which every graph library has. A package must show that it applies them to programs.

use std::collections::{BTreeMap, BTreeSet};

use crate::analyzer::Analyzer;
use crate::role::RoleKind;
use crate::solvers::Confluence;
use crate::source::Function;
use crate::vocabulary::{WordList, words};

/// What one package shows.
#[derive(Default)]
struct PackageClues<'w> {
    /// Its items' names that only an analyzer would use.
    analysis_words: BTreeSet<&'w str>,
    /// Its names for parts of a program.
    program: BTreeSet<&'w str>,
    speaks_of_analysis: bool,
    /// Whether it names the parts of a flow graph.
    has_flow_graph: bool,
    is_named_an_analyzer: bool,
    describes_an_analyzer: bool,
    describes_domains: bool,
    /// A function that is named for an analysis, and repeats until nothing changes.
    graph_loop: Option<&'w Function>,
    joins: Vec<&'w Function>,
    widening: Option<&'w Function>,
    solver_that_merges: Option<&'w Function>,
    analysis_loop: Option<&'w Function>,
    /// A function named `join` whose type also has an order, an extreme element or a lattice's trait.
    lattice_join: Option<&'w Function>,
    /// A type that is named as an analysis of programs, such as `TaintAnalyzer`.
    named_analysis: Option<&'w str>,
    /// A type that has a `top` and a `bottom`, and computes.
    numeric_domain: Option<&'w str>,
    functions: usize,
    has_another_use: bool,
    is_replicated: bool,
}

/// A package with no more functions than this has too few names to show what its lattice is for.
const SMALL_PACKAGE: usize = 60;

/// An analyzer with more functions than this would name an analysis or a flow graph somewhere.
const LARGE_PACKAGE: usize = 600;

impl PackageClues<'_> {
    fn verdict(&self) -> Option<String> {
        let join = self.joins.first();
        // Replicated data has operations and expressions too, but no flow graph.
        let reads_programs =
            self.program.len() >= 2 && (self.has_flow_graph || !self.is_replicated);
        let is_small = self.functions <= SMALL_PACKAGE;
        // Stream processors speak of dataflow too.
        let analysis_word = self.analysis_words.iter().find(|name| {
            !words(name).concat().contains("dataflow")
                || self.has_flow_graph
                || reads_programs
                || is_small
        });
        let has_a_subject =
            analysis_word.is_some() || self.has_flow_graph || self.functions <= LARGE_PACKAGE;
        if let Some((widening, _)) = self.widening.zip(join) {
            Some(format!(
                "it has a join and the widening `{}`",
                widening.path
            ))
        } else if let Some(solver) = self.solver_that_merges.filter(|_| has_a_subject) {
            Some(format!(
                "the solver `{}` merges the states of paths",
                solver.path
            ))
        } else if let Some((join, analysis_word)) = join
            .zip(analysis_word)
            .filter(|_| self.has_flow_graph || !self.is_replicated)
        {
            Some(format!(
                "it has the join `{}` and speaks of `{analysis_word}`",
                join.path
            ))
        } else if let Some(join) = join.filter(|_| reads_programs && self.speaks_of_analysis) {
            Some(format!(
                "it analyzes programs, and has the join `{}`",
                join.path
            ))
        } else if let Some(join) = self
            .lattice_join
            .filter(|_| is_small && !self.has_another_use)
        {
            Some(format!(
                "it is little more than a lattice, with the join `{}`",
                join.path
            ))
        } else if let Some(name) = self.numeric_domain.filter(|_| !self.is_replicated) {
            Some(format!("`{name}` has a top, a bottom and arithmetic"))
        } else if let Some(solver) = self.analysis_loop.filter(|_| reads_programs) {
            Some(format!(
                "it reads programs, and `{}` runs an analysis to a fixpoint",
                solver.path
            ))
        } else if let Some(name) = self.named_analysis.filter(|_| reads_programs) {
            Some(format!("it reads programs, and has the analysis `{name}`"))
        } else if self.is_named_an_analyzer && reads_programs {
            Some("it reads programs, and is named as an analyzer".to_owned())
        } else if self.describes_domains || (self.describes_an_analyzer && reads_programs) {
            Some("its description says so".to_owned())
        } else if let Some(solver) = self.graph_loop.filter(|_| self.has_flow_graph) {
            Some(format!(
                "it has a flow graph, and `{}` runs to a fixpoint",
                solver.path
            ))
        } else {
            let is_confirmed = self.speaks_of_analysis || self.has_flow_graph;
            let analysis_word = analysis_word
                .filter(|_| (reads_programs || self.has_flow_graph) && is_confirmed)?;
            Some(format!(
                "it analyzes programs, and speaks of `{analysis_word}`"
            ))
        }
    }
}

impl<'w> Analyzer<'w> {
    /// Each analyzer package, with the reason.
    pub(crate) fn find_analyzer_packages(&self) -> BTreeMap<&'w str, String> {
        let mut clues = self.clues_in_names();
        for operation in self
            .lattices
            .operations
            .values()
            .filter(|operation| !operation.is_helper)
        {
            let function = operation.operands.function;
            let clues = clues.entry(function.package()).or_default();
            if operation.shows_lattice && self.vocabulary.starts(WordList::Join, &function.name) {
                clues.lattice_join = Some(function);
            }
            match operation.kind {
                RoleKind::Join
                    if (operation.is_named && self.is_plainly_a_join(function))
                        || self.names_an_analysis(function) =>
                {
                    clues.joins.push(function)
                }
                RoleKind::Widening => clues.widening = Some(function),
                _ => {}
            }
        }
        for name in self.lattices.domains.keys() {
            let methods = || self.workspace.methods_of(name);
            let has = |wanted: &str| {
                methods().any(|method| method.name.trim_start_matches("is_") == wanted)
            };
            let mut operators =
                methods().filter(|method| self.vocabulary.is(WordList::Arithmetic, &method.name));
            if let Some(operator) = operators.nth(2).filter(|_| has("top") && has("bottom")) {
                clues.entry(operator.package()).or_default().numeric_domain = Some(name);
            }
        }
        let joins = |site: &&Confluence<'_>| {
            site.callees
                .iter()
                .any(|callee| self.lattices.kind_of(callee) == Some(RoleKind::Join))
        };
        for site in self
            .confluences
            .iter()
            .filter(|site| site.in_solver)
            .filter(joins)
        {
            let clues = clues.entry(site.function.package()).or_default();
            let walks_a_graph = self
                .vocabulary
                .mentions(WordList::Flow, site.function.node());
            clues.solver_that_merges = clues
                .solver_that_merges
                .or(walks_a_graph.then_some(site.function));
        }
        for found in &self.loops {
            let function = found.function;
            let clues = clues.entry(function.package()).or_default();
            if self.names_an_analysis(function) {
                clues.analysis_loop = Some(function);
            }
            if self.vocabulary.has(WordList::Analysis, &function.path)
                && !self.vocabulary.rewrites(function)
            {
                clues.graph_loop = Some(function);
            }
        }
        let mut packages: BTreeMap<_, _> = clues
            .iter()
            .filter_map(|(package, clues)| Some((*package, clues.verdict()?)))
            .collect();
        for (package, reason) in self.packages_that_track_effects() {
            packages.entry(package).or_insert(reason);
        }
        if !packages.is_empty() {
            for (package, _) in clues.iter().filter(|(_, clues)| {
                !clues.joins.is_empty()
                    || !clues.analysis_words.is_empty()
                    || clues.program.len() >= 2
            }) {
                packages.entry(package).or_insert_with(|| {
                    "it works on programs or states, beside an analyzer".to_owned()
                });
            }
        }
        for (_, function) in &self.overrides.assigned {
            packages
                .entry(function.package())
                .or_insert_with(|| "the settings assign a role in it".to_owned());
        }
        packages
    }

    /// Neither `add_join_condition`, which is about tables, nor the `union` of a container.
    fn is_plainly_a_join(&self, function: &Function) -> bool {
        let (words, name) = (&self.vocabulary, function.name.as_str());
        let is_a_noun = words.has(WordList::Join, name)
            && !words.starts(WordList::Join, name)
            && !words.ends(WordList::Join, name);
        let is_of_a_container = name.starts_with("union")
            && function
                .owner_name()
                .is_some_and(|owner| owner.ends_with("Set"));
        !is_a_noun && !is_of_a_container
    }

    fn clues_in_names(&self) -> BTreeMap<&'w str, PackageClues<'w>> {
        let workspace = self.workspace;
        let functions = workspace.functions.iter().flat_map(|function| {
            let types = function
                .parameters
                .iter()
                .map(|parameter| parameter.ty.name.as_str());
            let own = [&function.name, &function.module].map(String::as_str);
            own.into_iter()
                .chain(function.trait_name.as_deref())
                .chain(types)
                .map(|name| (function.package(), name))
        });
        let types = workspace.types.iter().flat_map(|ty| {
            let members = ty
                .fields
                .iter()
                .map(|field| &field.name)
                .chain(ty.variants.iter().map(|variant| &variant.name));
            members
                .chain([&ty.name, &ty.file.package])
                .map(|name| (ty.file.package.as_str(), name.as_str()))
        });
        let mut clues: BTreeMap<&str, PackageClues<'w>> = BTreeMap::new();
        for (package, name) in functions.chain(types) {
            let clues = clues.entry(package).or_default();
            clues.analysis_words.extend(
                self.vocabulary
                    .has(WordList::AnalysisKind, name)
                    .then_some(name),
            );
            clues.has_flow_graph |= self.vocabulary.has(WordList::CompilerTerm, name)
                && name != "cfg"
                && !self.vocabulary.has(WordList::Position, name)
                && !name.to_lowercase().contains("newline");
            clues.is_replicated |= self.vocabulary.has(WordList::Replicated, name);
            clues.has_another_use |= self.vocabulary.has(WordList::OtherLatticeUse, name);
            clues
                .program
                .extend(self.vocabulary.has(WordList::Program, name).then_some(name));
        }
        for function in &workspace.functions {
            let clues = clues.entry(function.package()).or_default();
            let holders = [
                function.package(),
                &function.module,
                function.owner_name().unwrap_or(""),
            ];
            clues.speaks_of_analysis |= holders
                .iter()
                .any(|name| self.vocabulary.has(WordList::Analysis, name));
            clues.named_analysis = clues
                .named_analysis
                .or(function.owner_name().filter(|owner| {
                    self.vocabulary.has(WordList::AnalysisKind, owner)
                        && self.vocabulary.ends(WordList::Analysis, owner)
                }));
            clues.is_named_an_analyzer |= self
                .vocabulary
                .has(WordList::AnalyzerName, function.package());
            clues.functions += 1;
        }
        for target in &workspace.targets {
            let clues = clues.entry(&target.package).or_default();
            clues.describes_an_analyzer = self
                .vocabulary
                .has(WordList::AnalyzerDescription, &target.description);
            clues.describes_domains = self
                .vocabulary
                .has(WordList::DomainDescription, &target.description);
        }
        clues
    }
}
