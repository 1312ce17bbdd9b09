//! Earlier names and signatures, which later releases keep.

#![allow(deprecated)]

use std::path::PathBuf;

use mutate_model::{Event, Inventory, Mutant, Results, Review, Shard};

use crate::audit::{AuditOptions, audit_change};
use crate::baseline::{ReviewSession, RowFilter};
use crate::error::{Error, ErrorCause, Result};
use crate::inventory::{take_inventory, write_first_settings};
use crate::list::list_mutants;
use crate::merge::merge_shards;
use crate::project::{MutantFilter, OutFolder, Project};
use crate::run::{JudgeOptions, judge_mutants, narrow_to_missed};

#[deprecated(note = "use `ErrorCause`")]
pub type Blame = ErrorCause;

impl Error {
    #[deprecated(note = "use `caused_by`")]
    pub fn blame(&self) -> ErrorCause {
        self.caused_by()
    }
}

impl OutFolder {
    #[deprecated(note = "use `read_results`")]
    pub fn read(&self) -> Result<Results> {
        self.read_results().map(Into::into)
    }
}

#[deprecated(note = "use `MutantFilter`")]
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub operators: Vec<String>,
    pub packages: Vec<String>,
    pub files: Vec<String>,
    pub mutants: Vec<String>,
    pub shard: Option<Shard>,
}

impl From<Selection> for MutantFilter {
    fn from(selection: Selection) -> Self {
        Self {
            operators: selection.operators,
            packages: selection.packages,
            files: selection.files,
            mutants: selection.mutants,
            shard: selection.shard,
            ..Self::default()
        }
    }
}

#[deprecated(note = "use `JudgeOptions`")]
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    pub selection: Selection,
    pub jobs: Option<usize>,
    pub timeout: Option<f64>,
    pub rebuild: bool,
    pub all_tests: bool,
    pub no_reuse: bool,
    pub skip_failing: bool,
    pub prove_equivalent: bool,
    pub cargo_args: Vec<String>,
    pub locating_args: Vec<String>,
}

impl From<RunOptions> for JudgeOptions {
    fn from(options: RunOptions) -> Self {
        Self {
            filter: options.selection.into(),
            jobs: options.jobs,
            timeout: options.timeout,
            budget: None,
            rebuild: options.rebuild,
            all_tests: options.all_tests,
            no_reuse: options.no_reuse,
            skip_failing: options.skip_failing,
            prove_equivalent: options.prove_equivalent,
            cargo_args: options.cargo_args,
            locating_args: options.locating_args,
        }
    }
}

#[deprecated(note = "use `RowFilter`")]
#[derive(Clone, Debug, Default)]
pub struct Choice {
    pub selection: Selection,
    pub functions: Vec<String>,
    pub new_in_catalogue: bool,
}

#[deprecated(note = "use `ReviewSession`")]
pub struct Reviewer<'a> {
    session: ReviewSession<'a>,
    results: Results,
}

impl<'a> Reviewer<'a> {
    pub fn open(project: &'a Project, out: &'a OutFolder) -> Result<Self> {
        let session = ReviewSession::open(project, out)?;
        let results = session.results().clone().into();
        Ok(Self { session, results })
    }

    pub fn results(&self) -> &Results {
        &self.results
    }

    pub fn baselines(&self) -> PathBuf {
        self.session.baselines()
    }

    pub fn path_of(&self, mutant: &Mutant) -> PathBuf {
        self.session.path_of(mutant)
    }

    pub fn choose(&self, choice: &Choice) -> Result<Vec<Mutant>> {
        let filter = RowFilter {
            mutants: choice.selection.clone().into(),
            functions: choice.functions.clone(),
            new_in_catalogue: choice.new_in_catalogue,
        };
        self.session.choose(&filter, &|_| {})
    }

    pub fn accept(&mut self, mutants: &[Mutant], review: &Review) -> Result<()> {
        let accepted = self.session.accept(mutants, review);
        self.results = self.session.results().clone().into();
        accepted
    }

    pub fn catch_up_with_catalogue(&mut self) -> Result<()> {
        self.session.catch_up_with_catalogue()
    }
}

#[deprecated(note = "use `judge_mutants`")]
pub fn run(
    project: &Project,
    options: &RunOptions,
    out: &OutFolder,
    observer: &(dyn Fn(Event) + Sync),
) -> Result<Results> {
    judge_mutants(project, &options.clone().into(), out, observer).map(Into::into)
}

#[deprecated(note = "use `audit_change`")]
pub fn audit(
    project: &Project,
    options: &RunOptions,
    revision: &str,
    out: &OutFolder,
    observer: &(dyn Fn(Event) + Sync),
) -> Result<Results> {
    let (options, against) = (options.clone().into(), AuditOptions::against(revision));
    audit_change(project, &options, &against, out, observer).map(Into::into)
}

#[deprecated(note = "use `narrow_to_missed`")]
pub fn only_missed(
    project: &Project,
    mut options: RunOptions,
    out: &OutFolder,
    observer: &dyn Fn(Event),
) -> Result<Option<RunOptions>> {
    let last = out.read_results()?;
    let narrowed = narrow_to_missed(project, options.clone().into(), &last, observer)?;
    Ok(narrowed.map(|narrowed| {
        options.selection.mutants = narrowed.filter.mutants;
        options.cargo_args = narrowed.cargo_args;
        options
    }))
}

#[deprecated(note = "use `merge_shards`")]
pub fn merge(shards: &[OutFolder], out: &OutFolder) -> Result<Results> {
    merge_shards(shards, out).map(Into::into)
}

#[deprecated(note = "use `list_mutants`")]
pub fn list(
    project: &Project,
    selection: &Selection,
    observer: &dyn Fn(Event),
) -> Result<Vec<Mutant>> {
    let listing = list_mutants(project, &selection.clone().into(), observer)?;
    Ok(listing.mutants().to_vec())
}

#[deprecated(note = "use `Listing::diffs`")]
pub fn diffs(
    project: &Project,
    selection: &Selection,
    observer: &dyn Fn(Event),
) -> Result<Vec<(Mutant, String)>> {
    list_mutants(project, &selection.clone().into(), observer)?.diffs()
}

#[deprecated(note = "use `take_inventory`")]
pub fn inventory(project: &Project) -> Result<Inventory> {
    Ok(take_inventory(project, &|_| {})?.0)
}

#[deprecated(note = "use `write_first_settings`")]
pub fn init(project: &Project, draft: impl FnOnce(&Inventory) -> String) -> Result<PathBuf> {
    write_first_settings(project, |inventory, _| draft(inventory))
}
