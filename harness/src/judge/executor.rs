//! A built tree on which tests can be run, with a mutant active, within limits taken from the
//! unmutated run.

use std::time::Duration;

use super::session::Session;
use super::test::{Selection, Suite, Test};
use crate::checkout::Worktree;
use crate::error::Result;
use crate::suite::{Divergence, HashSeed, Outcome, Part, Programs, RunSettings, TestRun};

/// A test may take this many times as long as with no mutant, and then some.
const TIME_FACTOR: u32 = 10;

#[derive(Clone, Copy)]
pub(super) struct TestExecutor<'a> {
    pub(super) session: &'a Session<'a>,
    pub(super) suite: &'a Suite,
    pub(super) worktree: &'a Worktree<'a>,
    pub(super) programs: &'a Programs,
    /// Set where the mutant is patched in, not behind a switch. The controls then run there.
    pub(super) shared_build: Option<&'a TestExecutor<'a>>,
    /// Whether to undo what tests did to the tree after every run.
    pub(super) restore_after_each: bool,
}

/// How long to wait before giving up on a run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TimeAllowance {
    /// Giving up decides nothing by itself.
    Short,
    Usual,
    /// The repeat that decides on a timeout.
    Long,
    /// As long, for a control and for the repeat that confirms a failure.
    Confirming,
}

impl TimeAllowance {
    /// The time limit for a test that took `duration`, and the time before it may be called diverged.
    fn limits(self, duration: Duration) -> (Duration, Duration) {
        let (limit, divergence_factor, divergence) = match self {
            Self::Short => (1_000, 2, 10),
            Self::Usual => (3_000, TIME_FACTOR, 500),
            Self::Long | Self::Confirming => (6_000, TIME_FACTOR, 500),
        };
        (
            duration * TIME_FACTOR + Duration::from_millis(limit),
            duration * divergence_factor + Duration::from_millis(divergence),
        )
    }
}

impl TestExecutor<'_> {
    pub(super) fn is_own_build(&self) -> bool {
        self.shared_build.is_some()
    }

    /// Runs one test, or several of one program in one process. `site` is `None` for no mutant.
    pub(super) fn run(
        &self,
        tests: &[&Test],
        site: Option<usize>,
        allowance: TimeAllowance,
    ) -> Result<TestRun> {
        let ran = self.run_without_restoring(tests, site, allowance)?;
        if self.restore_after_each {
            self.worktree.restore()?;
        }
        Ok(ran)
    }

    /// Runs `tests` with no mutant, as the repeat that confirms their failure will run them.
    pub(super) fn run_control(&self, tests: &[&Test]) -> Result<TestRun> {
        (self.shared_build.unwrap_or(self)).run(tests, None, TimeAllowance::Confirming)
    }

    pub(super) fn run_without_restoring(
        &self,
        tests: &[&Test],
        site: Option<usize>,
        allowance: TimeAllowance,
    ) -> Result<TestRun> {
        self.run_with(tests, &self.settings(tests, site, allowance))
    }

    /// Also records the results of one function.
    pub(super) fn run_watched(
        &self,
        tests: &[&Test],
        site: Option<usize>,
        function: usize,
    ) -> Result<TestRun> {
        let settings = RunSettings {
            watched: Some(function),
            ..self.settings(tests, site, TimeAllowance::Usual)
        };
        let ran = self.run_with(tests, &settings)?;
        if self.restore_after_each {
            self.worktree.restore()?;
        }
        Ok(ran)
    }

    fn run_with(&self, tests: &[&Test], settings: &RunSettings) -> Result<TestRun> {
        let selections = tests.iter().flat_map(|test| &test.selections);
        let mut parts: Vec<Part> = selections.map(|it| it.part(self.programs)).collect();
        if tests[0].can_share_process {
            let others: Vec<&str> = parts.drain(1..).flat_map(|part| part.members).collect();
            parts[0].members.extend(others);
        }
        // One mutant's test could read what another's wrote, and pass.
        let writes_files = tests.iter().any(|test| test.writes_files);
        let _alone = writes_files.then(|| self.session.file_writer.lock());
        let mut ran = (self.session.runner()).run(&parts, settings)?;
        match &mut ran.outcome {
            Outcome::Passed(_) => tests.iter().for_each(|test| test.history.record_pass()),
            // A patch can move the line that is part of a doctest's name.
            Outcome::Failed(failures) if parts[0].program.is_doctest() => {
                (failures.iter_mut()).for_each(|failure| failure.test.clone_from(&tests[0].name));
            }
            _ => {}
        }
        Ok(ran)
    }

    fn settings<'t>(
        &self,
        tests: &[&'t Test],
        site: Option<usize>,
        allowance: TimeAllowance,
    ) -> RunSettings<'t> {
        let durations = || tests.iter().map(|test| test.duration);
        let start_up = durations().min().unwrap_or_default();
        let duration = start_up + durations().map(|it| it - start_up).sum::<Duration>();
        let (limit, before_divergence) = allowance.limits(duration);
        let divergence = Divergence {
            unmutated: tests.iter().map(|test| &test.hits).collect(),
            after: before_divergence,
        };
        let hash_seed = match allowance {
            TimeAllowance::Confirming => HashSeed::Second,
            _ => HashSeed::First,
        };
        let has_switches = !self.is_own_build();
        RunSettings {
            active: site.filter(|_| has_switches),
            watched: None,
            time: (self.session.options.timeout()).or(Some(limit)),
            divergence: has_switches.then_some(divergence),
            hash_seed: (!Selection::are_several(&tests[0].selections)).then_some(hash_seed),
            one_thread: tests[0].can_share_process,
            stack_bytes: self.suite.stack_bytes.filter(|_| has_switches),
        }
    }
}
