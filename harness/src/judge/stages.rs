//! Takes mutants through the stages of a run:
//!
//! 1. `unmutated`: the unchanged tree must build and pass.
//! 2. `shared_build`: one build holds every mutant that can go behind a switch.
//! 3. `coverage`: with no mutant active, each test must pass; its time and its sites are recorded.
//! 4. `switched`: each of those mutants runs the tests that reach it.
//! 5. `own_builds`: every other mutant is patched in alone, built, and runs every test.

use std::time::Instant;

use mutate_model::{Event, Judgement, Reason, Stage};

use super::session::Session;
use super::shared_build::Builder;
use super::unmutated::{self, Unmutated};
use super::unmutated_worktree::{self, UnmutatedWorktree};
use super::{own_builds, switched};
use crate::checkout::Worktree;
use crate::error::{Error, Result};
use crate::parallel::side_by_side;

impl Session<'_> {
    pub(crate) fn judge_all(&self) -> Result<()> {
        let mut worktree = self.worktree(0)?;
        let sites = self.reject_failed_patches(&worktree)?;
        let mut builder = Builder::new(self, &worktree, sites)?;
        let unmutated = self.check_unmutated(&mut worktree, &mut builder)?;
        let (shared, suite) = builder.build_and_measure_coverage(&mut worktree, &unmutated)?;
        self.note(|findings| self.store.save_summary(findings))?;
        for &site in &shared.not_compiled {
            let why = format!("`{}` does not compile this code", self.command_line);
            self.conclude(
                site,
                Judgement::new(Reason::NotCompiled, Some(why.clone())),
                why,
            )?;
        }
        self.timed(Stage::Switched, || {
            switched::judge(self, &worktree, &shared, &suite)
        })?;
        if shared.own_builds.is_empty() {
            return Ok(());
        }
        self.timed(Stage::OwnBuilds, || {
            own_builds::judge(self, worktree, &shared.own_builds, &unmutated, &suite)
        })
    }

    /// Builds and tests the unmutated tree. Where that can be done in a second worktree, `builder` starts on
    /// the shared build in `first` meanwhile.
    fn check_unmutated(&self, first: &mut Worktree, builder: &mut Builder) -> Result<Unmutated> {
        let started = Instant::now();
        let dependency_hash = self.cargo.dependency_hash(first);
        (self.observer)(Event::Stage(Stage::UnmutatedBuild));
        if let Some(mut second) = UnmutatedWorktree::open(self, first, &dependency_hash)? {
            let (built, attempt) = side_by_side(
                || self.clocked(Stage::UnmutatedBuild, || second.build(self)),
                || self.clocked(Stage::SharedBuild, || builder.start_early(first)),
            );
            attempt?;
            if let Some(build) = built? {
                return unmutated::check(self, &second.worktree, &build, started.elapsed());
            }
            builder.start_over(first)?;
        }
        let build = self.clocked(Stage::UnmutatedBuild, || unmutated::build(self, first))?;
        unmutated_worktree::allow(self, dependency_hash, &build)?;
        unmutated::check(self, first, &build, started.elapsed())
    }

    /// Gives Invalid to mutants whose edits cannot be made, and returns the others' sites.
    fn reject_failed_patches(&self, worktree: &Worktree) -> Result<Vec<usize>> {
        for (file, text) in self.request.sources {
            let copy = worktree
                .locate(file)
                .and_then(|path| std::fs::read(path).ok());
            if copy.is_some_and(|copy| copy != text.as_bytes()) {
                return Err(Error::Tool(format!(
                    "{file} changed while it was being read. Run again."
                )));
            }
        }
        let mut sites = Vec::new();
        for (site, mutant) in self.request.mutants.iter().enumerate() {
            let why = match (
                mutant.apply_to(self.source(mutant)),
                worktree.locate(&mutant.file),
            ) {
                (Ok(_), Some(_)) => {
                    sites.push(site);
                    continue;
                }
                (Err(error), _) => error.to_string(),
                (_, None) => format!("{} lies outside the repository", mutant.file),
            };
            self.conclude(
                site,
                Judgement::new(Reason::PatchFailed, Some(why.clone())),
                why,
            )?;
        }
        Ok(sites)
    }
}
