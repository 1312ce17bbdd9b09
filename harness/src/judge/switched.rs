//! Judges the mutants that stand behind switches in the shared build.
//!
//! Work goes in waves: all workers run tests for a while, then one settles, in quiet, what they
//! found. No verdict is given until the shared tree has been seen unchanged after it.

use std::collections::VecDeque;
use std::iter;
use std::time::{Duration, Instant};

use super::coverage::Suite;
use super::executor::TestExecutor;
use super::mutant_run::MutantRun;
use super::session::Session;
use super::shared_build::SharedBuild;
use crate::checkout::Worktree;
use crate::error::Result;
use crate::parallel::share_out;

const SHORTEST_WAVE: Duration = Duration::from_secs(2);
/// Workers idle at the end of a wave for as long as its last test runs.
const SLOWEST_TESTS_IN_A_WAVE: u32 = 5;

pub(super) fn judge(
    session: &Session,
    worktree: &Worktree,
    shared: &SharedBuild,
    suite: &Suite,
) -> Result<()> {
    let mut executor = TestExecutor {
        session,
        worktree,
        programs: &shared.programs,
        own_build: false,
        restore_after_each: suite.writes_into_tree,
    };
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
    let wave_length = SHORTEST_WAVE.max(slowest * SLOWEST_TESTS_IN_A_WAVE);
    let mut waiting: VecDeque<MutantRun> = shared
        .switched
        .iter()
        .map(|&site| start(&executor, site))
        .collect();

    while !waiting.is_empty() {
        let workers = if suite.serial || executor.restore_after_each {
            1
        } else {
            session.options.jobs
        };
        let deadline = Instant::now() + wave_length;
        let in_time = iter::from_fn(|| (Instant::now() < deadline).then(|| waiting.pop_front())?);
        let mut wave = share_out(0..workers, in_time, |_, mut mutant_run| {
            mutant_run.advance(&executor, false).map(|()| mutant_run)
        })?;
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
        let (done, unfinished): (Vec<MutantRun>, Vec<MutantRun>) = wave
            .into_iter()
            .partition(|mutant_run| mutant_run.is_done(&executor));
        unfinished
            .into_iter()
            .rev()
            .for_each(|mutant_run| waiting.push_front(mutant_run));
        for mutant_run in done {
            let site = mutant_run.site;
            let (evidence, reuse) = mutant_run.conclude(&executor);
            session.conclude_with(site, evidence, reuse)?;
        }
    }
    Ok(())
}
