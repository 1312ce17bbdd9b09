//! Runs a tree's whole suite, and says what became of each test.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use mutate_model::{Counterexample, Reason};

use super::{BuildError, Checkout, CommandLimits};
use crate::cargo::Doctests;
use crate::error::{Error, Result};
use crate::process::last_lines;
use crate::suite::{
    Failure, Inconclusive, Kind, Outcome, Part, Program, Programs, RunSettings, Runner, SwitchFile,
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TestName {
    pub name: String,
    /// The key of the executable that holds it.
    program: String,
}

#[derive(Default)]
pub struct TestReport {
    pub passed: BTreeSet<TestName>,
    /// Those that failed twice, each with the oracle's counterexample if it gave one.
    pub failed: BTreeMap<TestName, Option<Counterexample>>,
    /// Those with no trustworthy answer, each with what it did.
    pub troubled: BTreeMap<TestName, (Reason, String)>,
    /// Programs that cannot list their tests, ran to their end, and so passed all that they did not name.
    ran_whole: BTreeSet<String>,
    /// The longest that one process duration, of those that ended by themselves.
    pub slowest: Duration,
    pub log: String,
}

impl TestReport {
    pub fn passes(&self, test: &TestName) -> bool {
        let objected = self.failed.contains_key(test) || self.troubled.contains_key(test);
        self.passed.contains(test) || (self.ran_whole.contains(&test.program) && !objected)
    }
}

impl Checkout<'_> {
    /// Builds and runs the project's suite, without the tests in `left_out`. `bound` is for each
    /// test process. With `stop_at_trouble`, the first test with no answer ends the run.
    pub fn test(
        &mut self,
        left_out: &BTreeSet<TestName>,
        build_time: Option<Duration>,
        bound: CommandLimits,
        stop_at_trouble: bool,
    ) -> Result<std::result::Result<TestReport, BuildError>> {
        let (programs, doctests) = match self.build_suite(build_time)? {
            Ok(built) => built,
            Err(error) => return Ok(Err(error)),
        };
        let mut runner = SuiteRunner {
            checkout: self,
            bound,
            stop_at_trouble,
            report: TestReport::default(),
        };
        for failure in &doctests.broken {
            let test = name_in("doctests", &failure.test);
            runner.report.failed.insert(test, None);
        }
        for (key, program) in programs.iter().chain(&doctests.programs) {
            let is_left_out =
                program.kind != Kind::Libtest && left_out.iter().any(|test| test.program == *key);
            if !runner.is_done() && !is_left_out {
                runner.run_program(key, program, left_out)?;
            }
        }
        Ok(Ok(runner.report))
    }

    fn build_suite(
        &mut self,
        time: Option<Duration>,
    ) -> Result<std::result::Result<(Programs, Doctests), BuildError>> {
        self.prepare_cargo()?;
        let Some(cargo) = &self.cargo else {
            let mut programs = Programs::new();
            if let Some(suite) = &self.harness.arguments.command {
                let program = suite.program(self.environment()?, &[]);
                programs.insert("command".to_owned(), program);
            }
            return Ok(Ok((programs, Doctests::default())));
        };
        let switch_file = SwitchFile::new(&self.harness.supervisor, 0, None)?;
        Ok(match cargo.build(&mut self.worktree, &switch_file, time)? {
            Ok(build) => Ok((
                build.programs,
                Doctests::compile(cargo, &build.rustdocs, &switch_file, time)?,
            )),
            Err(failure) => Err(failure.into()),
        })
    }
}

fn name_in(program: &str, name: &str) -> TestName {
    TestName {
        name: name.to_owned(),
        program: program.to_owned(),
    }
}

struct SuiteRunner<'a> {
    checkout: &'a Checkout<'a>,
    bound: CommandLimits,
    stop_at_trouble: bool,
    report: TestReport,
}

impl SuiteRunner<'_> {
    fn is_done(&self) -> bool {
        self.stop_at_trouble && !self.report.troubled.is_empty()
    }

    fn runner(&self) -> Runner<'_> {
        Runner {
            hash_order: None,
            supervisor: &self.checkout.harness.supervisor,
            memory_bytes: self.bound.memory_bytes,
            sites: 0,
        }
    }

    fn run(&mut self, program: &Program, members: &[&str]) -> Result<Outcome> {
        let settings = RunSettings {
            time: self.bound.time,
            ..RunSettings::default()
        };
        let started = Instant::now();
        let members = members.to_vec();
        let ran = self.runner().run(&[Part { program, members }], &settings)?;
        if !matches!(&ran.outcome, Outcome::Inconclusive(inconclusive) if inconclusive.reason == Reason::Timeout)
        {
            self.report.slowest = self.report.slowest.max(started.elapsed());
        }
        self.checkout.tidy()?;
        let tail = last_lines(&ran.finished.tail(40), 80);
        self.report.log += &format!("$ {}\n{tail}\n\n", ran.command_line);
        Ok(ran.outcome)
    }

    fn run_program(
        &mut self,
        key: &str,
        program: &Program,
        left_out: &BTreeSet<TestName>,
    ) -> Result<()> {
        if program.kind != Kind::Libtest {
            return self.run_whole_program(key, program);
        }
        let listed = match self.list(program) {
            Err(Error::UnmutatedTests { .. }) => {
                let inconclusive = Inconclusive::new(Reason::Crash, "cannot list its tests");
                self.inconclusive(name_in(key, &program.name), inconclusive);
                return Ok(());
            }
            listed => listed?,
        };
        let mut members: Vec<&str> = listed.iter().map(String::as_str).collect();
        members.retain(|name| !left_out.contains(&name_in(key, name)));
        if members.is_empty() {
            return Ok(());
        }
        let together = self.run(program, &members)?;
        for name in members {
            let failed_once = match &together {
                Outcome::Failed(failures) => failures.iter().any(|it| it.test == name),
                _ => false,
            };
            if !failed_once && !matches!(together, Outcome::Inconclusive(_)) {
                self.report.passed.insert(name_in(key, name));
            } else if !self.is_done() {
                self.run_test_alone(name_in(key, name), program, failed_once)?;
            }
        }
        Ok(())
    }

    /// The tests that will run. Libtest lists the ignored ones too.
    fn list(&self, program: &Program) -> Result<Vec<String>> {
        let mut listed = self.runner().list(program)?;
        let runs_ignored =
            |arg: &std::ffi::OsString| arg == "--ignored" || arg == "--include-ignored";
        if !program.args.iter().any(runs_ignored) {
            let mut asking = program.clone();
            asking.args.push("--ignored".into());
            let ignored = self.runner().list(&asking)?;
            listed.retain(|name| !ignored.contains(name));
        }
        Ok(listed)
    }

    fn run_test_alone(
        &mut self,
        test: TestName,
        program: &Program,
        failed_once: bool,
    ) -> Result<()> {
        match self.run(program, &[&test.name])? {
            Outcome::Passed(_) if failed_once => self.inconclusive(test, flaky()),
            Outcome::Passed(_) => drop(self.report.passed.insert(test)),
            Outcome::Failed(failures) if failed_once => self.fail(test, &failures[0]),
            Outcome::Failed(_) => self.run_test_alone(test, program, true)?,
            Outcome::Inconclusive(inconclusive) => self.inconclusive(test, inconclusive),
        }
        Ok(())
    }

    fn run_whole_program(&mut self, key: &str, program: &Program) -> Result<()> {
        // A patch can move the line that is part of a doctest's name.
        let test = |name: &str| match program.kind {
            Kind::Doctest { .. } => name_in(key, key),
            _ => name_in(key, name),
        };
        let first = self.run(program, &[])?;
        let second = match first {
            Outcome::Passed(count) => Outcome::Passed(count),
            _ => self.run(program, &[])?,
        };
        match (first, second) {
            (_, Outcome::Inconclusive(inconclusive)) => {
                self.inconclusive(test(&program.name), inconclusive)
            }
            (Outcome::Passed(_), _) => {
                self.report.ran_whole.insert(key.to_owned());
                self.report.passed.insert(test(&program.name));
            }
            (Outcome::Failed(first), Outcome::Failed(second))
                if (first.iter().map(|it| &it.test)).eq(second.iter().map(|it| &it.test)) =>
            {
                self.report.ran_whole.insert(key.to_owned());
                second.iter().for_each(|it| self.fail(test(&it.test), it));
            }
            _ => self.inconclusive(test(&program.name), flaky()),
        }
        Ok(())
    }

    fn fail(&mut self, test: TestName, failure: &Failure) {
        match Inconclusive::reported_in(&failure.output) {
            Some(inconclusive) => self.inconclusive(test, inconclusive),
            None => drop(self.report.failed.insert(test, failure.counterexample())),
        }
    }

    fn inconclusive(&mut self, test: TestName, Inconclusive { reason, what }: Inconclusive) {
        self.report.troubled.insert(test, (reason, what));
    }
}

fn flaky() -> Inconclusive {
    Inconclusive::new(Reason::Flaky, "ended differently on a repeat")
}
