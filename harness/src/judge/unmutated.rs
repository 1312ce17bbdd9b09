//! The tree as it is must build and pass.

use std::slice;
use std::time::{Duration, Instant};

use mutate_model::Stage;

use super::session::Session;
use super::test::Selection;
use crate::cache::remove;
use crate::cargo::{Build, Doctests, build_inputs};
use crate::checkout::Worktree;
use crate::error::{Error, Result};
use crate::process::last_lines;
use crate::suite::{
    Kind, Outcome, Part, Programs, Repeated, RunSettings, TestRun, in_cargo_order, repeat_failure,
};

pub(super) const SHORTEST_BUILD_LIMIT: Duration = Duration::from_secs(600);

pub(super) struct Unmutated {
    /// The programs whose tests make up the suite, in cargo's order.
    pub(super) programs: Vec<Passing>,
    pub(super) local_packages: Vec<String>,
    pub(super) build_limit: Duration,
    pub(super) writes_into_tree: bool,
    /// Whether the user's arguments ask for one test at a time.
    pub(super) one_thread: bool,
}

pub(super) struct Passing {
    pub(super) selection: Selection,
    /// Whether the tests pass only in a process each, as under nextest.
    pub(super) needs_process_per_test: bool,
    /// Whether the tests pass only right after the programs that cargo runs before them.
    pub(super) needs_earlier_programs: bool,
    pub(super) duration: Duration,
}

/// A test that cannot be part of the suite.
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
        programs: Vec::new(),
        local_packages: build.local_packages.keys().cloned().collect(),
        build_limit: SHORTEST_BUILD_LIMIT.max(build_time * 10),
        writes_into_tree: false,
        one_thread: build
            .programs
            .values()
            .any(|program| program.threads() == Some("1")),
    };
    session.timed(Stage::UnmutatedTests, || {
        run_suite(session, worktree, build, &mut unmutated)
    })?;
    (session.store).depend_on(&build_inputs(&session.cargo, worktree, build))?;
    Ok(unmutated)
}

pub(super) fn build(session: &Session, worktree: &mut Worktree) -> Result<Build> {
    let built = session
        .cargo
        .build(worktree, &session.idle_switch_file()?, None)?;
    built.map_err(|failure| Error::UnmutatedBuild {
        command: session.command_line(),
        output: failure.output(),
    })
}

/// If the target directory was just `seeded` from another, takes no local package from that one.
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
        None,
    )?;
    let broken = doctests.broken.iter().map(|failure| ExcludedTest {
        test: failure.test.clone(),
        why: "fails".to_owned(),
        output: last_lines(&failure.output, 20),
    });
    let mut programs = build.programs.clone();
    programs.extend(doctests.programs.clone());
    let mut checker = Checker {
        session,
        worktree,
        programs: &programs,
        passing: Vec::new(),
        excluded: broken.collect(),
        passed: 0,
        writes_into_tree: false,
    };
    let mut broken_packages: Vec<&str> = doctests
        .broken_packages
        .iter()
        .map(String::as_str)
        .collect();
    for (key, program) in in_cargo_order(&programs) {
        let already_excluded = checker.excluded.len();
        checker.check(key)?;
        broken_packages
            .extend((checker.excluded.len() > already_excluded).then(|| program.package()));
    }
    if !broken_packages.is_empty() && !session.options.suite.skip_failing {
        session.fall_back_to_default_members(worktree, &broken_packages)?;
    }
    (unmutated.programs, unmutated.writes_into_tree) = (checker.passing, checker.writes_into_tree);
    exclude(session, checker.excluded)?;
    session.note(|findings| findings.tests = checker.passed);
    match checker.passed {
        0 => Err(Error::NoTests {
            command: session.command_line(),
        }),
        _ => Ok(()),
    }
}

/// Goes on without these tests if the user allows it, and stops the run otherwise.
pub(super) fn exclude(session: &Session, excluded: Vec<ExcludedTest>) -> Result<()> {
    if let Some(first) = excluded
        .first()
        .filter(|_| !session.options.suite.skip_failing)
    {
        return Err(Error::UnmutatedTests {
            tests: excluded
                .iter()
                .map(|it| format!("{} {}", it.test, it.why))
                .collect(),
            output: first.output.clone(),
        });
    }
    for ExcludedTest { test, why, .. } in &excluded {
        session.warn(format!("skipping test {test}: it {why}"));
    }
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
    programs: &'a Programs,
    passing: Vec<Passing>,
    excluded: Vec<ExcludedTest>,
    passed: usize,
    writes_into_tree: bool,
}

impl Checker<'_> {
    fn run(&mut self, selections: &[Selection]) -> Result<TestRun> {
        let parts: Vec<Part> = selections.iter().map(|it| it.part(self.programs)).collect();
        let most_tests = parts
            .iter()
            .map(|part| part.members.len())
            .fold(1, usize::max);
        let per_test = self.session.options.timeout();
        let settings = RunSettings {
            time: per_test.map(|limit| limit.saturating_mul(most_tests as u32)),
            ..RunSettings::default()
        };
        let ran = self.session.runner().run(&parts, &settings)?;
        self.writes_into_tree |= self.worktree.restore()?;
        Ok(ran)
    }

    /// Adds the program's tests to `passing` or to `excluded`.
    fn check(&mut self, key: &str) -> Result<()> {
        let (started, program) = (Instant::now(), &self.programs[key]);
        let mut selection = Selection {
            program: key.to_owned(),
            members: self.session.runner().list(program)?,
        };
        let is_empty = |it: &Selection| program.kind == Kind::Libtest && it.members.is_empty();
        if is_empty(&selection) {
            return Ok(());
        }
        let whole = self.run(slice::from_ref(&selection))?;
        let (mut needs_process_per_test, mut needs_earlier_programs) = (false, false);
        if let Outcome::Passed(count) = whole.outcome {
            self.passed += count;
        } else if self.passes_only_after_earlier_programs(&selection)? {
            self.passed += selection.members.len().max(1);
            needs_earlier_programs = true;
        } else if program.kind == Kind::Libtest {
            needs_process_per_test = self.sort_out(&mut selection, &whole)?;
        } else {
            let repeated = repeat_failure(|| self.run(slice::from_ref(&selection)))?;
            let flaky = !matches!(repeated, Repeated::NeverPassed(_));
            self.excluded
                .push(ExcludedTest::of(&program.name, flaky, &whole));
            return Ok(());
        }
        if !is_empty(&selection) {
            self.passing.push(Passing {
                selection,
                needs_process_per_test,
                needs_earlier_programs,
                duration: started.elapsed(),
            });
        }
        Ok(())
    }

    /// For a program that has just failed alone.
    fn passes_only_after_earlier_programs(&mut self, selection: &Selection) -> Result<bool> {
        let earlier = self.passing.iter().filter(|it| !it.needs_process_per_test);
        let in_order: Vec<Selection> = earlier
            .map(|it| &it.selection)
            .chain([selection])
            .cloned()
            .collect();
        Ok(in_order.len() > 1
            && self.run(&in_order)?.passed()
            && matches!(
                repeat_failure(|| self.run(slice::from_ref(selection)))?,
                Repeated::NeverPassed(_)
            ))
    }

    /// After `whole` failed: takes the tests that fail or are flaky out of `selection`, and says
    /// whether the rest fail only for sharing a process.
    fn sort_out(&mut self, selection: &mut Selection, whole: &TestRun) -> Result<bool> {
        let failed_together = |test: &str| match &whole.outcome {
            Outcome::Failed(failures) => failures.iter().any(|failure| failure.test == test),
            _ => false,
        };
        for test in std::mem::take(&mut selection.members) {
            let alone = [Selection {
                program: selection.program.clone(),
                members: vec![test.clone()],
            }];
            let first = self.run(&alone)?;
            let repeated = match first.passed() && !failed_together(&test) {
                true => None,
                false => Some(repeat_failure(|| self.run(&alone))?),
            };
            match (&first.outcome, repeated) {
                (Outcome::Passed(count), None | Some(Repeated::AlwaysPassed(_))) => {
                    self.passed += count;
                    selection.members.push(test);
                }
                (Outcome::Passed(_), _) => self.excluded.push(ExcludedTest::of(&test, true, whole)),
                (_, repeated) => {
                    let flaky = !matches!(repeated, Some(Repeated::NeverPassed(_)));
                    self.excluded.push(ExcludedTest::of(&test, flaky, &first));
                }
            }
        }
        if selection.members.is_empty() {
            return Ok(false);
        }
        if !self.run(slice::from_ref(selection))?.passed() {
            let name = &self.programs[&selection.program].name;
            self.session.warn(format!(
                "the tests of {name} pass only in a process each, and are run that way"
            ));
            return Ok(true);
        }
        for test in selection
            .members
            .extract_if(.., |test| failed_together(test))
        {
            self.passed -= 1;
            self.excluded.push(ExcludedTest::of(&test, true, whole));
        }
        Ok(false)
    }
}
