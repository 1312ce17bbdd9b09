//! Takes mutants through the stages of a run:
//!
//! 1. `unmutated`: the unchanged tree must build and pass.
//! 2. `shared_build`: one build holds every mutant that can go behind a switch.
//! 3. `coverage`: with no mutant active, each test must pass; its time and its sites are recorded.
//! 4. `switched`: each of those mutants runs the tests that reach it.
//! 5. `own_builds`: every other mutant is patched in alone, built, and runs every test.
//! 6. `infection`: each reached, Missed mutant is compared with the original, in a build with watches.

use std::collections::BTreeMap;
use std::time::Instant;

use mutate_model::{Event, Infection, Judgement, Reason, Stage};

use super::executor::TestExecutor;
use super::session::Session;
use super::shared_build::{Builder, SharedBuild};
use super::test::Suite;
use super::unmutated::{self, Unmutated};
use super::unmutated_worktree::{self, UnmutatedWorktree};
use super::{infection, own_builds, switched};
use crate::cache::Summary;
use crate::checkout::Worktree;
use crate::error::{Error, Result};
use crate::parallel::side_by_side;

impl Session<'_> {
    pub(crate) fn judge_all(&self) -> Result<()> {
        let mut worktree = self.worktree(0)?;
        let (sites, failed_patches) = self.check_patches(&worktree)?;
        let mut builder = Builder::new(self, &worktree, sites)?;
        let unmutated = self.choose_suite(&mut worktree, &mut builder)?;
        let (mut shared, suite) = builder.build_and_measure_coverage(&mut worktree, &unmutated)?;
        self.store.save_summary(&Summary {
            findings: self.note(|findings| findings.clone()),
            default_members_only: self.cargo.arguments.default_members_only(),
        })?;
        self.set_aside_kept_verdicts(&mut shared)?;
        for (site, why) in failed_patches {
            self.conclude_without_tests(site, Reason::PatchFailed, why)?;
        }
        for &site in &shared.not_compiled {
            let why = format!("`{}` does not compile this code", self.command_line());
            self.conclude_without_tests(site, Reason::NotCompiled, why)?;
        }
        self.conclude_probes(&mut shared, &suite)?;

        let executor = TestExecutor {
            session: self,
            suite: &suite,
            worktree: &worktree,
            programs: &shared.programs,
            shared_build: None,
            restore_after_each: suite.writes_into_tree,
        };
        let mut own_builds = self.timed(Stage::Switched, || {
            switched::judge(executor, &shared.switched)
        })?;
        own_builds.extend(&shared.own_builds);
        if !own_builds.is_empty() && self.has_time_left() {
            own_builds.sort_unstable();
            let for_controls = TestExecutor {
                restore_after_each: true,
                ..executor
            };
            self.timed(Stage::OwnBuilds, || {
                own_builds::judge(&for_controls, &own_builds, &unmutated)
            })?;
        }
        infection::measure(
            self,
            &mut builder,
            &mut worktree,
            &suite,
            unmutated.build_limit,
        )
    }

    fn conclude_without_tests(&self, site: usize, reason: Reason, why: String) -> Result<()> {
        self.conclude(site, Judgement::new(reason, Some(why.clone())), why)
    }

    /// Mutants with a reused verdict are built only to measure their infection, so this takes them out
    /// of `shared`. The infection is unknown for those that have no switch in this build.
    fn set_aside_kept_verdicts(&self, shared: &mut SharedBuild) -> Result<()> {
        let is_kept = |site: usize| self.note(|it| it.evidence.contains_key(&self.mutant(site).id));
        shared.switched.retain(|&site| !is_kept(site));
        for sites in [&mut shared.own_builds, &mut shared.not_compiled] {
            for site in sites.extract_if(.., |site| is_kept(*site)) {
                (self.store).save_infection(self.mutant(site), Infection::Unknown)?;
            }
        }
        Ok(())
    }

    /// Takes the probes out of `shared`. One that is not behind a switch may have been reached.
    fn conclude_probes(&self, shared: &mut SharedBuild, suite: &Suite) -> Result<()> {
        for site in shared.switched.extract_if(.., |site| self.is_probe(*site)) {
            let reason = match suite.tests.iter().any(|test| test.hits.contains_key(&site)) {
                true => Reason::Reached,
                false => Reason::NotReached,
            };
            self.conclude_without_tests(site, reason, String::new())?;
        }
        (shared
            .own_builds
            .extract_if(.., |site| self.is_probe(*site)))
        .try_for_each(|site| self.conclude_without_tests(site, Reason::Reached, String::new()))
    }

    /// The suite is the whole workspace, or its default members where another member is broken.
    fn choose_suite(&self, first: &mut Worktree, builder: &mut Builder) -> Result<Unmutated> {
        let whole_workspace = self.command_line();
        let checked = self.check_unmutated(first, builder);
        let problem = match &checked {
            Err(Error::UnmutatedBuild { .. }) => {
                self.fall_back_to_default_members(first, &[])?;
                "does not build"
            }
            _ => "does not pass",
        };
        if self.command_line() == whole_workspace {
            return checked;
        }
        builder.start_over(first)?;
        let unmutated = self.check_unmutated(first, builder)?;
        self.warn(format!(
            "`{whole_workspace}` {problem}, so only the tests of the workspace's default members are run"
        ));
        Ok(unmutated)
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

    /// The sites whose edits can be made, and the others with the reason.
    fn check_patches(&self, worktree: &Worktree) -> Result<(Vec<usize>, BTreeMap<usize, String>)> {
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
        let (mut sites, mut failed) = (Vec::new(), BTreeMap::new());
        for (site, mutant) in self.request.mutants.iter().enumerate() {
            match (
                mutant.apply_to(self.source(mutant)),
                worktree.locate(&mutant.file),
            ) {
                (Ok(_), Some(_)) => sites.push(site),
                (Err(error), _) => drop(failed.insert(site, error.to_string())),
                (_, None) => drop(
                    failed.insert(site, format!("{} lies outside the repository", mutant.file)),
                ),
            }
        }
        Ok((sites, failed))
    }
}
