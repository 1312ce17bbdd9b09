//! A built tree on which tests can be run, with a mutant active, within limits taken from the
//! unmutated run.

use std::time::Duration;

use super::session::Session;
use crate::checkout::Worktree;
use crate::error::Result;
use crate::suite::{
    Divergence, HashSeed, Hits, Kind, Outcome, Programs, RunSettings, Selection, Test, TestRun,
};

/// A test may take this many times as long as with no mutant, and then some.
const TIME_FACTOR: u32 = 10;

pub(super) struct TestExecutor<'a> {
    pub(super) session: &'a Session<'a>,
    pub(super) worktree: &'a Worktree<'a>,
    pub(super) programs: &'a Programs,
    /// Whether the mutant is patched in, not behind a switch.
    pub(super) own_build: bool,
    /// Whether to undo what tests did to the tree after every process.
    pub(super) restore_after_each: bool,
}

/// How long to wait before giving up on a run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TimeAllowance {
    /// Giving up decides nothing by itself.
    Short,
    Usual,
    /// The repeat that decides on a time-out.
    Long,
    /// As long, for the repeat that confirms a failure.
    Confirming,
}

impl TimeAllowance {
    /// What is added to the time limit, and to the time before a run may be called diverged.
    fn allowances(self) -> (Duration, Duration) {
        let (limit, divergence) = match self {
            Self::Short => (1_000, 20),
            Self::Usual => (3_000, 500),
            Self::Long | Self::Confirming => (6_000, 500),
        };
        (
            Duration::from_millis(limit),
            Duration::from_millis(divergence),
        )
    }
}

impl TestExecutor<'_> {
    /// Runs tests of one program in one process. `site` is `None` for no mutant.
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

    pub(super) fn run_without_restoring(
        &self,
        tests: &[&Test],
        site: Option<usize>,
        allowance: TimeAllowance,
    ) -> Result<TestRun> {
        let members: Vec<&str> = tests
            .iter()
            .flat_map(|test| &test.members)
            .map(String::as_str)
            .collect();
        let selection = if tests[0].can_share_process {
            Selection::InTurn(&members)
        } else {
            Selection::Together(&members)
        };
        let program = &self.programs[&tests[0].program];
        let mut ran = self.session.runner().run(
            program,
            selection,
            &self.settings(tests, site, allowance),
        )?;
        if let (Outcome::Failed(failures), Kind::Doctest { .. }) = (&mut ran.outcome, program.kind)
        {
            // A patch can move the line that is part of a doctest's name.
            failures
                .iter_mut()
                .for_each(|failure| failure.test.clone_from(&tests[0].name));
        }
        Ok(ran)
    }

    fn settings(
        &self,
        tests: &[&Test],
        site: Option<usize>,
        allowance: TimeAllowance,
    ) -> RunSettings {
        let start_up = tests
            .iter()
            .map(|test| test.duration)
            .min()
            .unwrap_or_default();
        let duration = start_up
            + tests
                .iter()
                .map(|test| test.duration - start_up)
                .sum::<Duration>();
        let (extra_time, extra_before_divergence) = allowance.allowances();
        let mut unmutated = Hits::new();
        for (site, count) in tests.iter().flat_map(|test| &test.hits) {
            *unmutated.entry(*site).or_default() += count;
        }
        let divergence = Divergence {
            unmutated,
            after: duration * TIME_FACTOR + extra_before_divergence,
        };
        RunSettings {
            active: site.filter(|_| !self.own_build),
            time: self
                .session
                .options
                .timeout()
                .or(Some(duration * TIME_FACTOR + extra_time)),
            divergence: (!self.own_build).then_some(divergence),
            shares_hash_keys: false,
            hash_seed: Some(match allowance {
                TimeAllowance::Confirming => HashSeed::Second,
                _ => HashSeed::First,
            }),
        }
    }
}
