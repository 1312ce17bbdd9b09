//! The base with its defect: what it detects and which tests it passes, to compare candidates with.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use mutate_harness::{Checkout, CommandHarness, CommandLimits, TestName, TestReport, Tree};
use mutate_model::{CONTROL, CaseAnswer, CaseVerdict, Event, Stage, SuiteSettings, did_you_mean};

use super::expectations::Expectations;
use super::scenario::{Scenario, Text};
use crate::cases::{Case, CaseFile, Judge, memory_bytes, unknown_case};
use crate::error::{Error, Result};
use crate::project::CaseRoot;
use crate::user_file::UserFile;

/// For a test process at the base, whose defect may be a hang.
const LONGEST_TEST: Duration = Duration::from_secs(600);
const SHORTEST_BUILD_LIMIT: Duration = Duration::from_secs(600);
const SHORTEST_TEST_LIMIT: Duration = Duration::from_secs(10);
const TIME_FACTOR: u32 = 10;

pub(super) struct Base<'a> {
    pub(super) harness: &'a CommandHarness,
    pub(super) tree: &'a Tree,
    /// Where the case file's commands run, from the tree's root.
    pub(super) folder: PathBuf,
    pub(super) expectations: Expectations<'a>,
    pub(super) file: Option<CaseFile>,
    pub(super) cases: Vec<Case>,
    /// The cases that count, by their place in `cases`, with the base's answers.
    pub(super) answers: Vec<(usize, CaseAnswer)>,
    pub(super) tests: TestReport,
    pub(super) target: Target,
    pub(super) build_limit: Duration,
    pub(super) test_limits: CommandLimits,
}

pub(super) enum Target {
    Case(String),
    /// One name can stand for a test in each of several programs.
    Test(Vec<TestName>),
}

impl<'a> Base<'a> {
    pub(super) fn examine(
        scenario: &'a Scenario,
        case_root: &CaseRoot,
        harness: &'a CommandHarness,
        tree: &'a Tree,
        suite: &SuiteSettings,
        observer: &dyn Fn(Event),
    ) -> Result<Self> {
        let started = Instant::now();
        let folder = case_root.folder_in(tree);
        let mut checkout = harness.checkout(tree, 0, folder.clone())?;
        let named = scenario.written.cases.as_ref();
        let mut file = (named.map(|name| read_case_file(scenario, name, &checkout))).transpose()?;
        let made =
            (file.as_mut()).map(|it| it.cases(&checkout, &case_root.folder, &tree.origin().root));
        let cases = made.transpose()?.unwrap_or_default();
        let chosen = choose(scenario, &cases)?;
        let expectations = expectations(scenario, tree, &checkout, file.as_ref(), suite)?;
        file.iter()
            .try_for_each(|it| it.build(&mut checkout, observer))?;

        observer(Event::Stage(Stage::RankBase));
        let timeout = (suite.timeout).and_then(|it| Duration::try_from_secs_f64(it).ok());
        let limits = |otherwise| CommandLimits {
            time: timeout.or(Some(otherwise)),
            memory_bytes: memory_bytes(suite.memory),
        };
        let tests = checkout.test(&BTreeSet::new(), None, limits(LONGEST_TEST), false)?;
        let tests = tests.map_err(|failure| {
            Error::Unfit(format!(
                "the base's tests do not build.\n{}",
                failure.output
            ))
        })?;
        let answers = match &file {
            Some(file) => {
                let judge = Judge::new(&file.tools, &cases, checkout);
                answers(file, judge, &cases, chosen, observer)?
            }
            None => Vec::new(),
        };
        let base = Self {
            target: target(scenario, &cases, &answers, &tests)?,
            build_limit: SHORTEST_BUILD_LIMIT.max(started.elapsed() * TIME_FACTOR),
            test_limits: limits(SHORTEST_TEST_LIMIT + tests.slowest * TIME_FACTOR),
            harness,
            tree,
            folder,
            expectations,
            file,
            cases,
            answers,
            tests,
        };
        base.check_suite_answers()?;
        if base.tests.passed.is_empty() && base.tests.failed.is_empty() {
            observer(Event::Warning(
                "the base runs no test, so no candidate can fail one",
            ));
        }
        Ok(base)
    }

    pub(super) fn is_target(&self, test: &TestName) -> bool {
        matches!(&self.target, Target::Test(tests) if tests.contains(test))
    }

    /// The tests that hang, crash or are flaky at the base, except the target.
    pub(super) fn left_out(&self) -> BTreeSet<TestName> {
        let troubled = self.tests.troubled.keys();
        troubled.filter(|it| !self.is_target(it)).cloned().collect()
    }

    /// A suite that is left out as a whole would let every candidate through.
    fn check_suite_answers(&self) -> Result<()> {
        let TestReport {
            passed,
            failed,
            troubled,
            log,
            ..
        } = &self.tests;
        match troubled.iter().find(|(test, _)| !self.is_target(test)) {
            Some((test, (_, what))) if passed.is_empty() && failed.is_empty() => Err(Error::Unfit(
                format!("at the base, {} {what}.\n{}", test.name, log.trim_end()),
            )),
            _ => Ok(()),
        }
    }
}

fn read_case_file(scenario: &Scenario, name: &Text, checkout: &Checkout) -> Result<CaseFile> {
    let path = scenario.path(name);
    let at_base = checkout.folder().join(path.file_name().unwrap_or_default());
    if !at_base.is_file() {
        let message = format!("the base has no `{name}`. Commit it, or leave out `base`.");
        return Err(scenario.error(name, message));
    }
    let file = UserFile::read(&at_base)?;
    CaseFile::parse(UserFile { path, ..file }, scenario.timeout)
}

/// The places in `cases` of the target, the held-out cases and the controls.
fn choose(scenario: &Scenario, cases: &[Case]) -> Result<Vec<usize>> {
    let written = &scenario.written;
    let lists = [&written.held_out, &written.controls].into_iter().flatten();
    let names: Vec<&Text> = lists.flatten().chain(&written.target).collect();
    for name in &names {
        if let Some(message) = unknown_case(cases, name.get_ref()) {
            return Err(scenario.error(name, message));
        }
    }
    let is_chosen = |case: &Case| {
        let list = match case.family == CONTROL {
            true => &written.controls,
            false => &written.held_out,
        };
        list.is_none() || names.iter().any(|name| case.is_called(name.get_ref()))
    };
    Ok((0..cases.len())
        .filter(|&it| is_chosen(&cases[it]))
        .collect())
}

fn expectations<'a>(
    scenario: &'a Scenario,
    tree: &'a Tree,
    checkout: &Checkout,
    file: Option<&CaseFile>,
    suite: &SuiteSettings,
) -> Result<Expectations<'a>> {
    let locate = |folder: &Path, name: &str| {
        let real = folder
            .join(name)
            .canonicalize()
            .ok()
            .filter(|it| it.is_file())?;
        Some(real.strip_prefix(checkout.root()).ok()?.to_owned())
    };
    let in_folder = |name: &str| locate(checkout.folder(), name);
    let workspace = checkout.root().join(&tree.origin().workspace);
    let mut named: BTreeSet<PathBuf> = (suite.command.iter())
        .filter_map(|word| locate(&workspace, word))
        .collect();
    let mut exempt = BTreeSet::new();
    if let Some(file) = file {
        let checks = file.tools.checks().flat_map(|tool| &tool.words);
        let inputs: BTreeSet<PathBuf> = file.inputs().filter_map(in_folder).collect();
        let own = file.tools.analyzer.tool.commands().flatten();
        exempt.extend(
            own.filter_map(|it| in_folder(it))
                .filter(|it| !inputs.contains(it)),
        );
        named.extend(checks.filter_map(|it| in_folder(it)).chain(inputs));
    }
    Expectations::of(tree, named, exempt, &scenario.protect)
}

/// A case that does not pass its precheck shows nothing about any candidate, and has no answer.
fn answers(
    file: &CaseFile,
    mut judge: Judge,
    cases: &[Case],
    chosen: Vec<usize>,
    observer: &dyn Fn(Event),
) -> Result<Vec<(usize, CaseAnswer)>> {
    let mut answers = Vec::new();
    for index in chosen {
        let case = &cases[index];
        let settled = judge.precheck(case)?.answer;
        if settled.is_none() {
            answers.push((index, judge.analyze(&file.tools.analyzer, case)?));
        }
        file.check_installed(&judge)?;
        if let Some(CaseAnswer { detail, .. }) = settled {
            observer(Event::Warning(&format!(
                "{} is left out: {detail}",
                case.id
            )));
        }
    }
    Ok(answers)
}

fn target(
    scenario: &Scenario,
    cases: &[Case],
    answers: &[(usize, CaseAnswer)],
    tests: &TestReport,
) -> Result<Target> {
    let no_defect = |name: &Text, why: String| {
        scenario.error(
            name,
            format!("`{name}` does not reproduce a defect at the base: {why}"),
        )
    };
    if let Some(id) = &scenario.written.target {
        let answer = answers.iter().find(|it| cases[it.0].id == *id.get_ref());
        return match answer.map(|(_, answer)| answer.verdict) {
            Some(CaseVerdict::Missed | CaseVerdict::FalseAlarm | CaseVerdict::InfraError) => {
                Ok(Target::Case(id.to_string()))
            }
            Some(verdict) => Err(no_defect(id, format!("its verdict is {verdict}."))),
            None => Err(no_defect(
                id,
                "it is a rule, or a case that cannot be judged. `mutate cases` says why.".into(),
            )),
        };
    }
    let mut targets = Vec::new();
    for name in scenario.written.target_test.iter() {
        let failing = || tests.failed.keys().chain(tests.troubled.keys());
        targets.extend(failing().filter(|it| it.name == *name.get_ref()).cloned());
        if targets.is_empty() {
            let nearest = did_you_mean(name.get_ref(), failing().map(|it| it.name.as_str()));
            return Err(no_defect(
                name,
                format!("no test of that name fails.{nearest}"),
            ));
        }
    }
    Ok(Target::Test(targets))
}
