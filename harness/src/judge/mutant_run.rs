//! Runs one mutant's tests until there is a verdict.
//!
//! Tests run beside other mutants' tests, but whatever decides a verdict against the mutant (the
//! first failure, a timeout, a crash) is repeated with nothing else running.

use std::collections::VecDeque;
use std::fmt::Write;
use std::time::Duration;

use mutate_model::{Judgement, Reason};

use super::executor::{TestExecutor, TimeAllowance};
use super::failure_evidence::FailureEvidence;
use super::schedule::{Batch, batches};
use super::test::Test;
use crate::cache::Reuse;
use crate::error::Result;
use crate::evidence::Evidence;
use crate::suite::{Failure, Inconclusive, Outcome, Repeated, TestRun, repeat_failure};

/// Added to the pristine text, so that a test which compiles that text does not pass.
const UNCOMPILABLE: &str = "\ncompile_error!(\"this text is only to be read\");\n";
const LOGGED_LINES: usize = 60;
/// Past this size the log keeps commands and outcomes only.
const LOGGED_BYTES: usize = 256 << 10;

pub(super) struct MutantRun<'a> {
    pub(super) site: usize,
    /// How far a patch has moved the lines below it.
    added_lines: isize,
    batches: VecDeque<Batch<'a>>,
    passed: Vec<&'a Test>,
    /// Whether a test passed without running the mutated code, which it ran with no mutant.
    passed_unseen: bool,
    /// Failed once.
    suspects: Vec<UnconfirmedFailure<'a>>,
    /// Failed again after each control.
    confirmed: Vec<FailureEvidence>,
    /// Ended abnormally once.
    abnormal_exits: VecDeque<(&'a Test, Inconclusive)>,
    /// The first test that gave no trustworthy answer, and why. A detection outranks it.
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
            passed_unseen: false,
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
            .partition(|test| test.is_built_in(executor.programs));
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
            // Own builds share one tree for their controls.
            let confirms_alone = self.confirmed.is_empty() || executor.is_own_build();
            match self.next_step(executor) {
                Step::RunBatch if !quiet => self.run_batch(executor)?,
                Step::ConfirmFailure if quiet == confirms_alone => {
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
        // Each test has a thread of its own. Threads are not counted in a `const fn`.
        let some_did_not_run_it = (1..batch.len()).contains(&ran.threads_that_ran_the_mutant);
        match ran.outcome {
            Outcome::Inconclusive(_) if batch.len() > 1 => self.run_singly(batch),
            Outcome::Passed(_) if some_did_not_run_it => self.run_singly(batch),
            // Hits and CPU time do not depend on what else is running.
            Outcome::Inconclusive(inconclusive)
                if decisive && inconclusive.reason == Reason::Diverged =>
            {
                self.give_up(&batch[0].name, inconclusive)
            }
            Outcome::Inconclusive(inconclusive) => {
                self.abnormal_exits.push_back((batch[0], inconclusive))
            }
            Outcome::Failed(failures) => self.suspect(executor, &failures, batch),
            Outcome::Passed(_) => self.count_as_passed(executor, batch, &ran),
        }
        Ok(())
    }

    fn run_singly(&mut self, batch: Batch<'a>) {
        (batch.into_iter().rev()).for_each(|test| self.batches.push_front(vec![test]));
    }

    fn count_as_passed(&mut self, executor: &TestExecutor, tests: Batch<'a>, ran: &TestRun) {
        self.passed_unseen |= !executor.is_own_build() && !ran.hits.contains_key(&self.site);
        self.passed.extend(tests);
    }

    fn suspect(&mut self, executor: &TestExecutor, failures: &[Failure], batch: Batch<'a>) {
        let failed = |test: &Test, failure: &Failure| {
            batch.len() == 1 || test.selections[0].members.contains(&failure.test)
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

    /// A failure counts only if, in every round, the test passes with no mutant and then fails with it.
    fn confirm_failure(&mut self, executor: &TestExecutor) -> Result<()> {
        let Some(UnconfirmedFailure {
            mut evidence,
            test,
            batch,
        }) = self.suspects.pop()
        else {
            return Ok(());
        };
        let name = evidence.test.clone();
        let mut tests = vec![test];
        let mut rounds = 0;
        while rounds < test.history.rounds_to_confirm() {
            let control = executor.run_control(&tests)?;
            self.record(&control, "control, with no mutant");
            if !control.passed() {
                test.history.record_flakiness();
                let what = "now fails with no mutant too";
                self.give_up(&name, Inconclusive::new(Reason::Flaky, what));
                return Ok(());
            }
            let ran = self.run(executor, &tests, TimeAllowance::Confirming, "repeat")?;
            if let Some(failure) = failure_of(&ran, &name) {
                evidence = self.evidence(executor, failure);
                rounds += 1;
            } else if rounds == 0 && tests.len() < batch.len() {
                // It may fail only after the others that were in its process.
                tests.clone_from(&batch);
            } else {
                return self.give_up_on_unrepeated(executor, test, &name);
            }
        }
        if executor.is_own_build() && self.judges_the_text(executor, &tests, &name)? {
            self.passed.push(test);
        } else {
            self.confirmed.push(evidence);
        }
        Ok(())
    }

    /// For a test that failed, and then did not. The two runs had different orders of hash maps.
    fn give_up_on_unrepeated(
        &mut self,
        executor: &TestExecutor,
        test: &Test,
        name: &str,
    ) -> Result<()> {
        let purpose = "repeat in the first hash order";
        let repeated =
            repeat_failure(|| self.run(executor, &[test], TimeAllowance::Long, purpose))?;
        let what = match repeated {
            Repeated::NeverPassed(last) if failure_of(&last, name).is_some() => {
                self.flaky_by_hash_order |= self.inconclusive.is_none();
                "fails in one order of hash maps, and passes in another"
            }
            _ => {
                test.history.record_flakiness();
                "failed, but not on a repeat"
            }
        };
        self.give_up(name, Inconclusive::new(Reason::Flaky, what));
        Ok(())
    }

    /// Whether the test reads the source as text and fails only for the patch's spelling: the same
    /// binary passes beside the pristine text, and fails again beside the patched one.
    fn judges_the_text(
        &mut self,
        executor: &TestExecutor,
        tests: &[&Test],
        name: &str,
    ) -> Result<bool> {
        let allowance = TimeAllowance::Confirming;
        let control = executor.worktree.with_pristine_text(UNCOMPILABLE, || {
            executor.run_without_restoring(tests, Some(self.site), allowance)
        })??;
        self.record(&control, "repeat, with the pristine text on disk");
        if !control.passed() {
            return Ok(false);
        }
        if failure_of(&self.run(executor, tests, allowance, "repeat")?, name).is_none() {
            let what = "failed twice, and then passed";
            self.give_up(name, Inconclusive::new(Reason::Flaky, what));
        }
        Ok(true)
    }

    fn repeat_abnormal_exit(&mut self, executor: &TestExecutor) -> Result<()> {
        let Some((test, first)) = self.abnormal_exits.pop_front() else {
            return Ok(());
        };
        let ran = self.run(executor, &[test], TimeAllowance::Long, "repeat alone")?;
        match ran.outcome {
            Outcome::Inconclusive(inconclusive) => self.give_up(&test.name, inconclusive),
            Outcome::Failed(failures) => {
                match (failures.iter()).find_map(|it| Inconclusive::reported_in(&it.output)) {
                    Some(inconclusive) => self.give_up(&test.name, inconclusive),
                    None => self.suspect(executor, &failures, vec![test]),
                }
            }
            Outcome::Passed(_) if matches!(first.reason, Reason::Timeout | Reason::Diverged) => {
                self.count_as_passed(executor, vec![test], &ran);
            }
            Outcome::Passed(_) => {
                let what = format!("{} once, and then passed", first.what);
                self.give_up(&test.name, Inconclusive::new(Reason::Flaky, what));
            }
        }
        Ok(())
    }

    /// Whether the mutant would be Missed without proof that its tests ran it.
    pub(super) fn needs_own_build(&self) -> bool {
        self.passed_unseen && self.confirmed.is_empty() && self.inconclusive.is_none()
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
            missed(&self.passed, executor.is_own_build())
        };
        judgement.own_build = executor.is_own_build();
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
