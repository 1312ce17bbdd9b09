//! The tree as it is must build and pass.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use mutate_model::Stage;

use super::session::Session;
use crate::cache::remove;
use crate::cargo::{Build, Doctests};
use crate::checkout::Worktree;
use crate::error::{Error, Result};
use crate::process::last_lines;
use crate::suite::{Kind, Outcome, Program, RunSettings, Selection, TestRun, repeat};

pub(super) const SHORTEST_BUILD_LIMIT: Duration = Duration::from_secs(600);

pub(super) struct Unmutated {
    /// The programs whose tests make up the oracle, by key.
    pub(super) programs: BTreeMap<String, Passing>,
    pub(super) local_packages: Vec<String>,
    pub(super) build_limit: Duration,
    pub(super) writes_into_tree: bool,
    /// Whether the user's arguments ask for one test at a time.
    pub(super) one_thread: bool,
}

pub(super) struct Passing {
    pub(super) members: Vec<String>,
    /// Whether the tests pass only in a process each, as under nextest.
    pub(super) needs_process_per_test: bool,
    pub(super) duration: Duration,
}

/// A test that cannot be part of the oracle.
pub(super) struct ExcludedTest {
    pub(super) test: String,
    pub(super) why: String,
    pub(super) output: String,
}

impl ExcludedTest {
    pub(super) fn of(test: &str, flaky: bool, failed: &TestRun) -> Self {
        let (why, output) = match &failed.outcome {
            Outcome::Inconclusive(inconclusive) => {
                (inconclusive.what.as_str(), failed.finished.tail(20))
            }
            Outcome::Failed(failures) => {
                let failure = failures
                    .iter()
                    .find(|failure| failure.test == test)
                    .or(failures.first());
                (
                    "fails",
                    failure
                        .map(|failure| last_lines(&failure.output, 20))
                        .unwrap_or_default(),
                )
            }
            Outcome::Passed(_) => ("fails", String::new()),
        };
        let why = if flaky {
            "is flaky: it both passed and failed"
        } else {
            why
        };
        Self {
            test: test.to_owned(),
            why: why.to_owned(),
            output,
        }
    }
}

/// Tests `build`, which took `build_time`.
pub(super) fn check(
    session: &Session,
    worktree: &Worktree,
    build: &Build,
    build_time: Duration,
) -> Result<Unmutated> {
    let mut unmutated = Unmutated {
        programs: BTreeMap::new(),
        local_packages: build.local_packages.keys().cloned().collect(),
        build_limit: SHORTEST_BUILD_LIMIT.max(build_time * 10),
        writes_into_tree: false,
        one_thread: build
            .programs
            .values()
            .any(|program| program.threads().as_deref() == Some("1")),
    };
    session.timed(Stage::UnmutatedTests, || {
        run_suite(session, worktree, build, &mut unmutated)
    })?;
    Ok(unmutated)
}

pub(super) fn build(session: &Session, worktree: &mut Worktree) -> Result<Build> {
    let built = session
        .cargo
        .build(worktree, &session.idle_switch_file()?, None)?;
    built.map_err(|failure| Error::UnmutatedBuild {
        command: session.command_line.clone(),
        output: failure.output(),
    })
}

/// If the target folder was just `seeded` from another, takes no local package from that one.
pub(super) fn build_afresh(
    session: &Session,
    worktree: &mut Worktree,
    seeded: bool,
) -> Result<Build> {
    let built = build(session, worktree)?;
    if seeded && built.local_packages.values().any(|fresh| *fresh) {
        remove(&worktree.target)?;
        return build(session, worktree);
    }
    Ok(built)
}

fn run_suite(
    session: &Session,
    worktree: &Worktree,
    build: &Build,
    unmutated: &mut Unmutated,
) -> Result<()> {
    let doctests = Doctests::compile(
        &session.cargo,
        &build.rustdocs,
        &session.idle_switch_file()?,
    )?;
    let broken = doctests.broken.iter().map(|failure| ExcludedTest {
        test: failure.test.clone(),
        why: "fails".to_owned(),
        output: last_lines(&failure.output, 20),
    });
    let mut checker = Checker {
        session,
        worktree,
        excluded: broken.collect(),
        passed: 0,
        writes_into_tree: false,
    };
    for (key, program) in build.programs.iter().chain(&doctests.programs) {
        unmutated.programs.extend(
            checker
                .check(program)?
                .map(|passing| (key.clone(), passing)),
        );
    }
    unmutated.writes_into_tree = checker.writes_into_tree;
    exclude(session, checker.excluded)?;
    session.note(|findings| findings.tests = checker.passed);
    match checker.passed {
        0 => Err(Error::NoTests {
            command: session.command_line.clone(),
        }),
        _ => Ok(()),
    }
}

/// Goes on without these tests if the user allows it, and stops the run otherwise.
pub(super) fn exclude(session: &Session, excluded: Vec<ExcludedTest>) -> Result<()> {
    let complaints = excluded
        .iter()
        .map(|excluded| format!("{} {}", excluded.test, excluded.why));
    if let Some(first) = excluded
        .first()
        .filter(|_| !session.options.suite.skip_failing)
    {
        return Err(Error::UnmutatedTests {
            tests: complaints.collect(),
            output: first.output.clone(),
        });
    }
    complaints.for_each(|complaint| session.warn(format!("left out of the oracle: {complaint}")));
    session.note(|findings| {
        findings
            .excluded_tests
            .extend(excluded.into_iter().map(|excluded| excluded.test))
    });
    Ok(())
}

struct Checker<'a> {
    session: &'a Session<'a>,
    worktree: &'a Worktree<'a>,
    excluded: Vec<ExcludedTest>,
    passed: usize,
    writes_into_tree: bool,
}

impl Checker<'_> {
    fn run(&mut self, program: &Program, members: &[&str]) -> Result<TestRun> {
        let per_test = self.session.options.timeout();
        let time = per_test.map(|limit| limit.saturating_mul(members.len().max(1) as u32));
        let settings = RunSettings {
            time,
            ..RunSettings::default()
        };
        let ran = self
            .session
            .runner()
            .run(program, Selection::Together(members), &settings)?;
        self.writes_into_tree |= self.worktree.restore()?;
        Ok(ran)
    }

    /// The program's tests that pass. The others are added to `excluded`.
    fn check(&mut self, program: &Program) -> Result<Option<Passing>> {
        let started = Instant::now();
        let listed = self.session.runner().list(program)?;
        let mut members: Vec<&str> = listed.iter().map(String::as_str).collect();
        if program.kind == Kind::Libtest && members.is_empty() {
            return Ok(None);
        }
        let whole = self.run(program, &members)?;
        let mut needs_process_per_test = false;
        if let Outcome::Passed(count) = whole.outcome {
            self.passed += count;
        } else if program.kind == Kind::Libtest {
            needs_process_per_test = self.sort_out(program, &mut members, &whole)?;
        } else {
            let flaky = matches!(self.run(program, &[])?.outcome, Outcome::Passed(_));
            self.excluded
                .push(ExcludedTest::of(&program.name, flaky, &whole));
            return Ok(None);
        }
        let passing = Passing {
            members: members.into_iter().map(str::to_owned).collect(),
            needs_process_per_test,
            duration: started.elapsed(),
        };
        Ok(Some(passing)
            .filter(|passing| program.kind != Kind::Libtest || !passing.members.is_empty()))
    }

    /// After `whole` failed: takes the tests that fail or are flaky out of `members`, and says
    /// whether the rest fail only for sharing a process.
    fn sort_out(
        &mut self,
        program: &Program,
        members: &mut Vec<&str>,
        whole: &TestRun,
    ) -> Result<bool> {
        let failed_together = |test: &str| matches!(&whole.outcome, Outcome::Failed(failures) if failures.iter().any(|failure| failure.test == test));
        let mut suspects: Vec<&str> = Vec::new();
        for test in std::mem::take(members) {
            let repeats = if failed_together(test) { 2 } else { 1 };
            let runs = repeat(repeats, || self.run(program, &[test]))?;
            let passed = |ran: &TestRun| {
                if let Outcome::Passed(count) = ran.outcome {
                    Some(count)
                } else {
                    None
                }
            };
            if let Some(failed) = runs.iter().find(|ran| passed(ran).is_none()) {
                self.excluded.push(ExcludedTest::of(
                    test,
                    runs.iter().any(|ran| passed(ran).is_some()),
                    failed,
                ));
                continue;
            }
            self.passed += passed(&runs[0]).unwrap_or_default();
            suspects.extend(failed_together(test).then_some(test));
            members.push(test);
        }
        if members.is_empty() {
            return Ok(false);
        }
        if !matches!(self.run(program, members)?.outcome, Outcome::Passed(_)) {
            let name = &program.name;
            self.session.warn(format!(
                "the tests of {name} pass only in a process each, and are run that way"
            ));
            return Ok(true);
        }
        members.retain(|test| !suspects.contains(test));
        self.passed -= suspects.len();
        self.excluded.extend(
            suspects
                .into_iter()
                .map(|test| ExcludedTest::of(test, true, whole)),
        );
        Ok(false)
    }
}
