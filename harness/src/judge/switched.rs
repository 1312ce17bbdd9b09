//! Judges the mutants that stand behind switches in the shared build.
//!
//! Work goes in waves: all workers run tests for a while, then one alone confirms what they
//! found. No verdict is given until the shared tree has been seen unchanged after it.

use std::collections::VecDeque;
use std::iter;
use std::time::{Duration, Instant};

use super::executor::TestExecutor;
use super::mutant_run::MutantRun;
use crate::error::Result;
use crate::parallel::share_out;

const SHORTEST_WAVE: Duration = Duration::from_secs(2);
/// Workers idle at the end of a wave for as long as its last test runs.
const SLOWEST_TESTS_IN_A_WAVE: u32 = 5;

/// Returns the sites that turn out to need a build of their own.
pub(super) fn judge(mut executor: TestExecutor, sites: &[usize]) -> Result<Vec<usize>> {
    let TestExecutor {
        session,
        suite,
        worktree,
        ..
    } = executor;
    let mut own_builds = Vec::new();
    let start = |executor: &TestExecutor, site: usize| {
        let reaching = suite
            .tests
            .iter()
            .filter(|test| test.hits.contains_key(&site));
        MutantRun::new(executor, site, reaching.collect(), 0)
    };
    let reaching_any = suite.tests.iter().filter(|test| !test.hits.is_empty());
    let slowest = reaching_any
        .map(|test| test.duration)
        .max()
        .unwrap_or_default();
    let longest_wave = SHORTEST_WAVE.max(slowest * SLOWEST_TESTS_IN_A_WAVE);
    let mut wave_length = SHORTEST_WAVE;
    let mut unstarted = sites.iter();
    let mut unfinished: VecDeque<MutantRun> = VecDeque::new();
    loop {
        let workers = if suite.serial || executor.restore_after_each {
            1
        } else {
            session.options.jobs
        };
        let deadline = Instant::now() + wave_length;
        // Waves start short, so that one slow test does not hold back the first verdicts for minutes.
        wave_length = longest_wave.min(wave_length * 2);
        let mut next = || {
            let mut site = || unstarted.next().filter(|_| session.has_time_left());
            (unfinished.pop_front()).or_else(|| site().map(|&site| start(&executor, site)))
        };
        let in_time = iter::from_fn(|| (Instant::now() < deadline).then(&mut next)?);
        let mut wave = share_out(0..workers, in_time, |_, mut mutant_run| {
            mutant_run.advance(&executor, false).map(|()| mutant_run)
        })?;
        if wave.is_empty() {
            return Ok(own_builds);
        }
        wave.iter_mut()
            .try_for_each(|mutant_run| mutant_run.advance(&executor, true))?;

        if worktree.restore()? {
            // One mutant's tests may have read what another's wrote.
            executor.restore_after_each = true;
            wave = wave
                .iter()
                .map(|mutant_run| start(&executor, mutant_run.site))
                .collect();
        }
        for mutant_run in wave {
            let site = mutant_run.site;
            if !mutant_run.is_done(&executor) {
                unfinished.push_back(mutant_run);
            } else if mutant_run.needs_own_build() {
                own_builds.push(site);
            } else {
                let (evidence, reuse) = mutant_run.conclude(&executor);
                session.conclude_with(site, evidence, reuse)?;
            }
        }
    }
}
