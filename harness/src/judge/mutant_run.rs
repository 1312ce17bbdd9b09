//! One mutant before its tests, until there is a verdict.
//!
//! Tests run beside other mutants' tests, but whatever decides a verdict against the mutant (the
//! first failure, a time-out, a crash) is repeated with nothing else running.

use std::collections::VecDeque;
use std::fmt::Write;
use std::time::Duration;

use mutate_model::{Judgement, Reason};

use super::executor::{TestExecutor, TimeAllowance};
use super::failure_evidence::FailureEvidence;
use super::schedule::{Batch, batches};
use crate::cache::Reuse;
use crate::error::Result;
use crate::evidence::Evidence;
use crate::suite::{Failure, Inconclusive, Outcome, Test, TestRun, repeat};

/// A quicker test than this is also run with no mutant, in case the machine, not the mutant, broke it.
const QUICK_ENOUGH_FOR_A_CONTROL: Duration = Duration::from_millis(50);
const LOGGED_LINES: usize = 60;
/// Past this size the log keeps commands and outcomes only.
const LOGGED_BYTES: usize = 256 << 10;

pub(super) struct MutantRun<'a> {
    pub(super) site: usize,
    /// How far a patch has moved the lines below it.
    added_lines: isize,
    batches: VecDeque<Batch<'a>>,
    passed: Vec<&'a Test>,
    /// Failed once.
    suspects: Vec<UnconfirmedFailure<'a>>,
    /// Failed twice.
    confirmed: Vec<FailureEvidence>,
    /// Ended abnormally once.
    abnormal_exits: VecDeque<(&'a Test, Inconclusive)>,
    /// The test and the inconclusive that leave no trustworthy answer, unless another test gives one.
    inconclusive: Option<(String, Inconclusive)>,
    /// Whether `inconclusive` is a failure that only one order of hash maps gives.
    flaky_by_hash_order: bool,
    log: String,
    spent: Duration,
}

struct UnconfirmedFailure<'a> {
    evidence: FailureEvidence,
    test: &'a Test,
    /// The tests in the process in which it failed.
    batch: Batch<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    RunBatch,
    ConfirmFailure,
    RepeatAbnormalExit,
    Done,
}

impl<'a> MutantRun<'a> {
    pub(super) fn new(
        executor: &TestExecutor,
        site: usize,
        tests: Vec<&'a Test>,
        added_lines: isize,
    ) -> Self {
        let mut mutant_run = Self {
            site,
            added_lines,
            batches: VecDeque::new(),
            passed: Vec::new(),
            suspects: Vec::new(),
            confirmed: Vec::new(),
            abnormal_exits: VecDeque::new(),
            inconclusive: None,
            flaky_by_hash_order: false,
            log: String::new(),
            spent: Duration::ZERO,
        };
        mutant_run.add_tests(executor, tests);
        mutant_run
    }

    pub(super) fn add_tests(&mut self, executor: &TestExecutor, tests: Vec<&'a Test>) {
        let (built, lost): (Vec<&Test>, Vec<&Test>) = tests
            .into_iter()
            .partition(|test| executor.programs.contains_key(&test.program));
        if let Some(test) = lost.first() {
            self.give_up(
                &test.name,
                Inconclusive::new(Reason::Build, "does not build under the mutant"),
            );
        }
        self.batches
            .extend(batches(executor.session.mutant(self.site), built));
    }

    /// Whether no further test needs to run.
    pub(super) fn is_decided(&self, executor: &TestExecutor) -> bool {
        self.confirmed
            .iter()
            .any(|evidence| decides(executor, evidence))
    }

    fn next_step(&self, executor: &TestExecutor) -> Step {
        let all_tests = executor.session.options.all_tests;
        if self.is_decided(executor) {
            Step::Done
        } else if self
            .suspects
            .iter()
            .any(|suspect| decides(executor, &suspect.evidence))
        {
            Step::ConfirmFailure
        } else if !self.batches.is_empty() {
            Step::RunBatch
        } else if !self.suspects.is_empty() && (all_tests || self.confirmed.is_empty()) {
            Step::ConfirmFailure
        } else if !self.abnormal_exits.is_empty()
            && self.confirmed.is_empty()
            && self.inconclusive.is_none()
        {
            Step::RepeatAbnormalExit
        } else {
            Step::Done
        }
    }

    pub(super) fn is_done(&self, executor: &TestExecutor) -> bool {
        self.next_step(executor) == Step::Done
    }

    /// Takes the steps that need quiet if `quiet`, else those that do not, as far as they go.
    pub(super) fn advance(&mut self, executor: &TestExecutor, quiet: bool) -> Result<()> {
        loop {
            match self.next_step(executor) {
                Step::RunBatch if !quiet => self.run_batch(executor)?,
                Step::ConfirmFailure if quiet == self.confirmed.is_empty() => {
                    self.confirm_failure(executor)?
                }
                Step::RepeatAbnormalExit if quiet => self.repeat_abnormal_exit(executor)?,
                _ => return Ok(()),
            }
        }
    }

    fn run(
        &mut self,
        executor: &TestExecutor,
        tests: &[&Test],
        allowance: TimeAllowance,
        purpose: &str,
    ) -> Result<TestRun> {
        let ran = executor.run(tests, Some(self.site), allowance)?;
        self.record(&ran, purpose);
        Ok(ran)
    }

    fn record(&mut self, ran: &TestRun, purpose: &str) {
        self.spent += ran.finished.elapsed;
        let outcome = match &ran.outcome {
            Outcome::Passed(count) => format!("{count} passed"),
            Outcome::Failed(failures) => format!("{} failed", failures.len()),
            Outcome::Inconclusive(inconclusive) => inconclusive.what.clone(),
        };
        let seconds = ran.finished.elapsed.as_secs_f64();
        let _ = writeln!(
            self.log,
            "## {purpose}: {outcome} ({seconds:.3} s)\n$ {}",
            ran.command_line
        );
        if !matches!(ran.outcome, Outcome::Passed(_)) && self.log.len() < LOGGED_BYTES {
            let _ = writeln!(self.log, "{}", ran.finished.tail(LOGGED_LINES));
        }
        self.log.push('\n');
    }

    fn run_batch(&mut self, executor: &TestExecutor) -> Result<()> {
        let batch = self.batches.pop_front().unwrap_or_default();
        // Once one test has hung, the others run only in search of a real failure.
        let decisive =
            batch.len() == 1 && self.abnormal_exits.is_empty() && self.inconclusive.is_none();
        let ran = self.run(
            executor,
            &batch,
            if decisive {
                TimeAllowance::Usual
            } else {
                TimeAllowance::Short
            },
            "run",
        )?;
        match ran.outcome {
            Outcome::Inconclusive(_) if batch.len() > 1 => {
                batch
                    .into_iter()
                    .rev()
                    .for_each(|test| self.batches.push_front(vec![test]));
            }
            // Hits and processor time do not depend on what else is running.
            Outcome::Inconclusive(inconclusive)
                if decisive && inconclusive.reason == Reason::Diverged =>
            {
                self.give_up(&batch[0].name, inconclusive)
            }
            Outcome::Inconclusive(inconclusive) => {
                self.abnormal_exits.push_back((batch[0], inconclusive))
            }
            Outcome::Failed(failures) => self.suspect(executor, &failures, batch),
            Outcome::Passed(_) => self.passed.extend(batch),
        }
        Ok(())
    }

    fn suspect(&mut self, executor: &TestExecutor, failures: &[Failure], batch: Batch<'a>) {
        let failed = |test: &Test, failure: &Failure| {
            batch.len() == 1 || test.members.contains(&failure.test)
        };
        for &test in &batch {
            let mut own = failures
                .iter()
                .filter(|failure| failed(test, failure))
                .peekable();
            if own.peek().is_none() {
                self.passed.push(test);
            }
            for failure in own {
                match Inconclusive::reported_in(&failure.output) {
                    Some(inconclusive) => self.abnormal_exits.push_back((test, inconclusive)),
                    None => self.suspects.push(UnconfirmedFailure {
                        evidence: self.evidence(executor, failure),
                        test,
                        batch: batch.clone(),
                    }),
                }
            }
        }
        // The strongest last, to be taken first.
        self.suspects.sort_by(|one, other| {
            (other.evidence.reason, other.test.duration)
                .cmp(&(one.evidence.reason, one.test.duration))
        });
    }

    fn evidence(&self, executor: &TestExecutor, failure: &Failure) -> FailureEvidence {
        FailureEvidence::of(
            failure,
            executor.session.test_code(),
            executor.session.mutant(self.site),
            self.added_lines,
        )
    }

    fn give_up(&mut self, test: &str, inconclusive: Inconclusive) {
        self.inconclusive
            .get_or_insert((test.to_owned(), inconclusive));
    }

    fn confirm_failure(&mut self, executor: &TestExecutor) -> Result<()> {
        let Some(UnconfirmedFailure {
            evidence,
            test,
            batch,
        }) = self.suspects.pop()
        else {
            return Ok(());
        };
        let name = evidence.test;
        let mut tests = vec![test];
        let mut ran = self.run(executor, &tests, TimeAllowance::Confirming, "repeat")?;
        if failure_of(&ran, &name).is_none() && batch.len() > 1 && !executor.own_build {
            tests = batch;
            ran = self.run(
                executor,
                &tests,
                TimeAllowance::Confirming,
                "repeat with the same other tests",
            )?;
        }
        let flaky = |what: &str| Inconclusive::new(Reason::Flaky, what);
        let Some(failure) = failure_of(&ran, &name) else {
            let by_hash_order = self.fails_by_hash_order(executor, test, &name)?;
            self.flaky_by_hash_order |= by_hash_order && self.inconclusive.is_none();
            let what = match by_hash_order {
                true => "fails in one order of hash maps, and passes in another",
                false => "failed once, but not on a repeat",
            };
            self.give_up(&name, flaky(what));
            return Ok(());
        };
        if executor.own_build && !ran.compiled && self.judges_the_text(executor, test, &name)? {
            self.passed.push(test);
        } else if !executor.own_build && self.fails_unmutated(executor, &tests, &name)? {
            self.give_up(&name, flaky("now fails with no mutant too"));
        } else {
            self.confirmed.push(self.evidence(executor, failure));
        }
        Ok(())
    }

    /// Whether a test that passed in the second order of hash maps keeps failing in the first.
    fn fails_by_hash_order(
        &mut self,
        executor: &TestExecutor,
        test: &Test,
        name: &str,
    ) -> Result<bool> {
        let purpose = "repeat in the first hash order";
        let repeats = repeat(2, || {
            self.run(executor, &[test], TimeAllowance::Long, purpose)
        })?;
        Ok(repeats.iter().all(|run| failure_of(run, name).is_some()))
    }

    fn fails_unmutated(
        &mut self,
        executor: &TestExecutor,
        tests: &[&Test],
        name: &str,
    ) -> Result<bool> {
        // The survey did not run this batch, so it must be checked however slow it is.
        if tests.len() == 1
            && (tests[0].duration > QUICK_ENOUGH_FOR_A_CONTROL || !self.confirmed.is_empty())
        {
            return Ok(false);
        }
        let ran = executor.run(tests, None, TimeAllowance::Confirming)?;
        self.record(&ran, "control, with no mutant");
        Ok(failure_of(&ran, name).is_some() || matches!(ran.outcome, Outcome::Inconclusive(_)))
    }

    /// Whether the test reads the source as text and objects only to the patch's spelling: the same
    /// binary passes beside the pristine text, and fails again beside the patched one.
    fn judges_the_text(
        &mut self,
        executor: &TestExecutor,
        test: &Test,
        name: &str,
    ) -> Result<bool> {
        let purpose = "control, with the pristine text on disk";
        let control = executor.worktree.with_pristine_text(|| {
            executor.run_without_restoring(&[test], Some(self.site), TimeAllowance::Confirming)
        })??;
        self.record(&control, purpose);
        if control.compiled || !matches!(control.outcome, Outcome::Passed(_)) {
            return Ok(false);
        }
        if failure_of(
            &self.run(executor, &[test], TimeAllowance::Confirming, "repeat")?,
            name,
        )
        .is_none()
        {
            self.give_up(
                name,
                Inconclusive::new(Reason::Flaky, "failed twice, and then passed"),
            );
        }
        Ok(true)
    }

    fn repeat_abnormal_exit(&mut self, executor: &TestExecutor) -> Result<()> {
        let Some((test, first)) = self.abnormal_exits.pop_front() else {
            return Ok(());
        };
        match self
            .run(executor, &[test], TimeAllowance::Long, "repeat alone")?
            .outcome
        {
            Outcome::Inconclusive(inconclusive) => self.give_up(&test.name, inconclusive),
            Outcome::Failed(failures) => match failures
                .iter()
                .find_map(|failure| Inconclusive::reported_in(&failure.output))
            {
                Some(inconclusive) => self.give_up(&test.name, inconclusive),
                None => self.suspect(executor, &failures, vec![test]),
            },
            Outcome::Passed(_) if matches!(first.reason, Reason::Timeout | Reason::Diverged) => {
                self.passed.push(test)
            }
            Outcome::Passed(_) => self.give_up(
                &test.name,
                Inconclusive::new(
                    Reason::Flaky,
                    format!("{} once, and then passed", first.what),
                ),
            ),
        }
        Ok(())
    }

    /// The verdict and the log.
    pub(super) fn conclude(mut self, executor: &TestExecutor) -> (Evidence, Reuse) {
        self.confirmed
            .sort_by(|one, other| (one.reason, &one.test).cmp(&(other.reason, &other.test)));
        let mut judgement = if let Some(strongest) = self.confirmed.first() {
            let mut detected_by: Vec<String> = self
                .confirmed
                .iter()
                .map(|evidence| evidence.test.clone())
                .collect();
            detected_by.dedup();
            let counterexample = strongest.counterexample.clone();
            Judgement {
                detected_by,
                counterexample,
                ..Judgement::new(strongest.reason, strongest.detail.clone())
            }
        } else if let Some((test, inconclusive)) = self.inconclusive {
            Judgement::new(
                inconclusive.reason,
                Some(format!("{test} {}", inconclusive.what)),
            )
        } else {
            missed(&self.passed, executor.own_build)
        };
        judgement.own_build = executor.own_build;
        judgement.seconds = self.spent.as_secs_f64();
        if self.log.is_empty() {
            self.log = "No test runs this code, so none was run.\n".to_owned();
        }
        let reuse = match self.flaky_by_hash_order {
            true => Reuse::Allowed,
            false => Reuse::of(&judgement),
        };
        let log = self.log;
        (Evidence { judgement, log }, reuse)
    }
}

/// An analyzer's own panic does not end the search for a test that objects by itself.
fn decides(executor: &TestExecutor, evidence: &FailureEvidence) -> bool {
    !executor.session.options.all_tests && evidence.reason != Reason::AnalyzerPanic
}

fn failure_of<'r>(ran: &'r TestRun, name: &str) -> Option<&'r Failure> {
    let Outcome::Failed(failures) = &ran.outcome else {
        return None;
    };
    failures.iter().find(|failure| {
        failure.test == name && Inconclusive::reported_in(&failure.output).is_none()
    })
}

fn missed(passed: &[&Test], own_build: bool) -> Judgement {
    let mut names: Vec<String> = passed.iter().map(|test| test.name.clone()).collect();
    names.sort();
    let tests = if names.len() == 1 {
        "1 test".to_owned()
    } else {
        format!("{} tests", names.len())
    };
    if own_build {
        Judgement {
            reason: None,
            ..Judgement::new(Reason::Reached, Some(format!("{tests} passed")))
        }
    } else if names.is_empty() {
        Judgement::new(
            Reason::NotReached,
            Some("no test runs this code".to_owned()),
        )
    } else {
        Judgement {
            reached_by: names,
            ..Judgement::new(Reason::Reached, Some(format!("{tests} ran it and passed")))
        }
    }
}
