//! What the stages of one run share.

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use mutate_model::{Event, Judgement, Mutant, Stage, TestCode, Timings};

use crate::cache::{Reuse, Store, layout};
use crate::cargo::Cargo;
use crate::checkout::Worktree;
use crate::error::Result;
use crate::evidence::{Evidence, Findings};
use crate::git::Snapshot;
use crate::options::{HarnessOptions, Plan, Request};
use crate::suite::{Runner, SwitchFile};

pub(crate) struct Session<'a> {
    pub(crate) request: Request<'a>,
    pub(crate) plan: &'a Plan,
    pub(crate) prepare: &'a [String],
    pub(crate) options: &'a HarnessOptions,
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) cargo: Cargo<'a>,
    pub(crate) slot: &'a Path,
    pub(crate) store: &'a Store,
    pub(crate) observer: &'a (dyn Fn(Event) + Sync),
    pub(crate) findings: &'a Mutex<Findings>,
    /// Held while a test that writes files is running.
    pub(crate) file_writer: Mutex<()>,
}

impl<'a> Session<'a> {
    pub(super) fn worktree(&self, worker: usize) -> Result<Worktree<'a>> {
        self.check_out(&layout::worker(self.slot, worker))
    }

    pub(super) fn check_out(&self, folder: &Path) -> Result<Worktree<'a>> {
        let mut worktree = Worktree::check_out(self.snapshot, folder)?;
        self.cargo.run_prepare(self.prepare, &mut worktree)?;
        Ok(worktree)
    }

    /// A mutant's site is its position in the request.
    pub(super) fn mutant(&self, site: usize) -> &'a Mutant {
        &self.request.mutants[site]
    }

    pub(super) fn source(&self, mutant: &Mutant) -> &'a str {
        self.request
            .sources
            .get(&mutant.file)
            .map_or("", String::as_str)
    }

    /// Whether only the reach of this site is wanted, and no verdict.
    pub(super) fn is_probe(&self, site: usize) -> bool {
        self.plan.probes.contains(&self.mutant(site).id)
    }

    /// Whether another mutant may be started.
    pub(super) fn has_time_left(&self) -> bool {
        (self.plan.deadline).is_none_or(|deadline| Instant::now() < deadline)
    }

    pub(super) fn command_line(&self) -> String {
        self.cargo.arguments.command_line()
    }

    /// Narrows the suite to the workspace's default members, unless one of those is `broken`.
    pub(super) fn fall_back_to_default_members(
        &self,
        worktree: &Worktree,
        broken: &[&str],
    ) -> Result<()> {
        let arguments = self.cargo.arguments;
        if arguments.can_use_default_members()
            && let Some(members) = self.cargo.default_members(worktree)?
            && !members
                .iter()
                .any(|member| broken.contains(&member.as_str()))
        {
            arguments.set_default_members_only(true);
        }
        Ok(())
    }

    pub(super) fn test_code(&self) -> &TestCode {
        self.request.test_code
    }

    pub(super) fn runner(&self) -> Runner<'_> {
        Runner {
            hash_order: self.cargo.runtime.hash_order.as_deref(),
            supervisor: self.cargo.supervisor,
            memory_bytes: self.options.memory_bytes(),
            sites: self.request.mutants.len(),
        }
    }

    /// A switch file with no mutant active.
    pub(super) fn idle_switch_file(&self) -> Result<SwitchFile> {
        SwitchFile::new(self.cargo.supervisor, self.request.mutants.len(), None)
    }

    pub(super) fn note<T>(&self, change: impl FnOnce(&mut Findings) -> T) -> T {
        change(
            &mut self
                .findings
                .lock()
                .unwrap_or_else(|poisoned| poisoned.into_inner()),
        )
    }

    pub(super) fn warn(&self, warning: String) {
        if self.note(|findings| !findings.warnings.contains(&warning)) {
            (self.observer)(Event::Warning(&warning));
            self.note(|findings| findings.warnings.push(warning));
        }
    }

    pub(super) fn conclude(&self, site: usize, judgement: Judgement, log: String) -> Result<()> {
        let reuse = Reuse::of(&judgement);
        self.conclude_with(site, Evidence { judgement, log }, reuse)
    }

    pub(super) fn conclude_with(
        &self,
        site: usize,
        evidence: Evidence,
        reuse: Reuse,
    ) -> Result<()> {
        let mutant = self.mutant(site);
        self.store.save(mutant, &evidence, reuse)?;
        if !self.is_probe(site) {
            (self.observer)(Event::Judged(mutant, &evidence.judgement));
        }
        self.note(|findings| findings.evidence.insert(mutant.id.clone(), evidence));
        Ok(())
    }

    pub(super) fn timed<T>(&self, stage: Stage, work: impl FnOnce() -> T) -> T {
        (self.observer)(Event::Stage(stage));
        self.clocked(stage, work)
    }

    /// Counts the time towards a stage, without announcing it.
    pub(super) fn clocked<T>(&self, stage: Stage, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let answer = work();
        self.note(|findings| add_time(&mut findings.timings, stage, started.elapsed()));
        answer
    }
}

fn add_time(timings: &mut Timings, stage: Stage, time: Duration) {
    *match stage {
        Stage::Snapshot => &mut timings.snapshot,
        Stage::UnmutatedBuild => &mut timings.unmutated_build,
        Stage::UnmutatedTests => &mut timings.unmutated_tests,
        Stage::SharedBuild => &mut timings.shared_build,
        Stage::Survey => &mut timings.survey,
        Stage::Switched => &mut timings.switched,
        Stage::OwnBuilds => &mut timings.own_builds,
        _ => return,
    } += time.as_secs_f64();
}
