//! Gives each site its role. Each module finds one family of roles.

mod budgets;
mod effects;
mod merge;
mod operations;
mod orders;
mod requeues;
mod solvers;

use mutate_model::Settings;

use crate::analyzer::Analyzer;
use crate::error::DiscoverError;
use crate::role::Role;
use crate::source::Workspace;

type Finder = for<'w> fn(&Analyzer<'w>) -> Vec<Role<'w>>;

/// In the order in which they run: each sees the roles of those before it.
const FINDERS: &[Finder] = &[
    // Lattices and solvers.
    operations::find,
    solvers::find,
    solvers::back_edges,
    orders::stability_tests,
    merge::find,
    budgets::find,
    // Effects.
    effects::transfers::find,
    effects::find,
    // What is left of the writes to a worklist.
    requeues::find,
];

impl<'w> Analyzer<'w> {
    /// Finds the analyzer packages of a workspace, and every role in them.
    pub fn recognise(workspace: &'w Workspace, settings: &Settings) -> Result<Self, DiscoverError> {
        let mut analyzer = Self::new(workspace, settings)?;
        analyzer.packages = analyzer.find_analyzer_packages();
        let (packages, overrides) = (&analyzer.packages, &analyzer.overrides);
        analyzer.lattices.accept_plainly_named(
            workspace,
            &analyzer.vocabulary,
            |kind, function| {
                packages.contains_key(function.package()) && !overrides.denies(kind, function)
            },
        );
        analyzer.solving_code = analyzer.find_solving_code();
        analyzer.analysis_code = analyzer.find_analysis_code();
        for find in FINDERS {
            analyzer.add_roles(find(&analyzer));
        }
        Ok(analyzer)
    }
}
