//! Decides how often a failing test is run again, to tell a real failure from chance.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::runner::TestRun;
use crate::error::Result;

/// How often a test that failed is run again, alone, before it is called failing or flaky.
const REPEATS: usize = 3;

/// A detection must hold up against a test that fails by chance this often.
const CHANCE_OF_FAILURE: f64 = 0.25;
/// The highest odds that such a test passes and fails in just the way that makes a detection.
const ODDS_OF_A_FALSE_DETECTION: f64 = 1e-3;
/// For a test that is known to be flaky, which every further mutant gives another chance.
const ODDS_FOR_A_FLAKY_TEST: f64 = 2e-5;

/// What a test did on its repeats.
pub(crate) enum Repeated {
    /// With the last run.
    NeverPassed(TestRun),
    AlwaysPassed(TestRun),
    Mixed,
}

/// Runs a test that has just failed up to [`REPEATS`] more times.
pub(crate) fn repeat_failure(mut run: impl FnMut() -> Result<TestRun>) -> Result<Repeated> {
    let mut last = run()?;
    for _ in 1..REPEATS {
        let next = run()?;
        if next.passed() != last.passed() {
            return Ok(Repeated::Mixed);
        }
        last = next;
    }
    Ok(match last.passed() {
        true => Repeated::AlwaysPassed(last),
        false => Repeated::NeverPassed(last),
    })
}

/// What the current run has seen of one test. Every pass makes it less likely to be flaky.
pub(crate) struct TestHistory {
    passes: AtomicU32,
    is_flaky: AtomicBool,
}

impl TestHistory {
    pub(crate) fn after_passes(passes: u32) -> Self {
        Self {
            passes: passes.into(),
            is_flaky: false.into(),
        }
    }

    pub(crate) fn record_pass(&self) {
        self.passes.fetch_add(1, Relaxed);
    }

    pub(crate) fn record_flakiness(&self) {
        self.is_flaky.store(true, Relaxed);
    }

    /// How many rounds confirm a first failure. In each, the test passes with no mutant and then
    /// fails with the mutant. There is at least one.
    pub(crate) fn rounds_to_confirm(&self) -> usize {
        let (passes, limit) = match self.is_flaky.load(Relaxed) {
            true => (0, ODDS_FOR_A_FLAKY_TEST),
            false => (self.passes.load(Relaxed), ODDS_OF_A_FALSE_DETECTION),
        };
        let chance_of_pass = 1.0 - CHANCE_OF_FAILURE;
        let odds_so_far = chance_of_pass.powf(passes.into()) * CHANCE_OF_FAILURE;
        let rounds = (limit / odds_so_far).log(chance_of_pass * CHANCE_OF_FAILURE);
        rounds.ceil().max(1.0) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_needs_fewer_rounds_the_more_often_it_has_passed_but_never_none() {
        let rounds = |passes| TestHistory::after_passes(passes).rounds_to_confirm();
        assert_eq!([2, 7, 8, 13, 14, 100_000].map(rounds), [3, 3, 2, 2, 1, 1]);
    }

    #[test]
    fn the_passes_of_a_flaky_test_count_for_nothing() {
        let history = TestHistory::after_passes(100);
        history.record_flakiness();
        assert_eq!(history.rounds_to_confirm(), 6);
    }
}
