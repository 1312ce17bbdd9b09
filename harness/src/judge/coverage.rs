//! Runs the instrumented suite with no mutant active: it must pass, and each test's time and reach
//! are noted. A process for each test credits run-once code to every test that needs it.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::session::Session;
use super::unmutated::{ExcludedTest, Passing, Unmutated, exclude};
use crate::checkout::Worktree;
use crate::error::{Error, Result};
use crate::parallel::share_out;
use crate::suite::{
    HashSeed, Hits, Kind, Outcome, Program, Programs, RunSettings, Selection, Test, TestRun, repeat,
};

/// How often a test that failed beside others is run alone, to tell a clash from flakiness.
const REPEATS_ALONE: usize = 4;

pub(super) struct Suite {
    pub(super) tests: Vec<Test>,
    /// Whether only one test process may run at a time.
    pub(super) serial: bool,
    pub(super) writes_into_tree: bool,
}

pub(super) enum Coverage {
    Passed(Suite),
    /// A test now fails, and reaches these switches.
    ChangedBy(BTreeSet<usize>),
}

/// `in_const_fn` are the sites that can break a doctest, or code that a test compiles, unreached.
pub(super) fn measure(
    session: &Session,
    worktree: &Worktree,
    unmutated: &Unmutated,
    programs: &Programs,
    in_const_fn: BTreeSet<usize>,
) -> Result<Coverage> {
    let lost = unmutated
        .programs
        .keys()
        .find(|key| !programs.contains_key(*key));
    match lost {
        Some(_) if !in_const_fn.is_empty() => return Ok(Coverage::ChangedBy(in_const_fn)),
        Some(key) => {
            return Err(Error::Tool(format!(
                "`{key}` was part of the unmutated suite, but then did not build"
            )));
        }
        None => {}
    }
    let serial = session.options.suite.serial || unmutated.one_thread || unmutated.writes_into_tree;
    let mut survey = CoverageRun {
        session,
        worktree,
        suite: Suite {
            tests: Vec::new(),
            serial,
            writes_into_tree: unmutated.writes_into_tree,
        },
        suspects: BTreeSet::new(),
        excluded: Vec::new(),
        reading_source: Vec::new(),
    };
    let subjects = unmutated.programs.iter().map(|(key, passing)| Subject {
        key,
        program: &programs[key],
        passing,
    });
    survey.run_all(&subjects.collect::<Vec<Subject>>())?;
    if !survey.reading_source.is_empty() {
        survey.suspects.extend(in_const_fn);
    }
    if !survey.suspects.is_empty() {
        return Ok(Coverage::ChangedBy(survey.suspects));
    }
    exclude(session, survey.excluded)?;
    for name in survey.reading_source {
        session.warn(format!(
            "left out of the oracle: {name} objects to a change in the source's text alone"
        ));
        session.note(|findings| findings.excluded_tests.push(name));
    }
    if survey.suite.tests.is_empty() {
        return Err(Error::NoTests {
            command: session.command_line.clone(),
        });
    }
    Ok(Coverage::Passed(survey.suite))
}

struct Subject<'a> {
    key: &'a str,
    program: &'a Program,
    passing: &'a Passing,
}

/// One process: a single test, or all of a program's.
struct Job<'a> {
    subject: &'a Subject<'a>,
    members: Vec<&'a str>,
    whole: bool,
}

impl<'a> Job<'a> {
    fn whole(subject: &'a Subject) -> Option<Self> {
        let is_doctest = matches!(subject.program.kind, Kind::Doctest { .. });
        let members = subject.passing.members.iter().map(String::as_str).collect();
        (!is_doctest && !subject.passing.needs_process_per_test).then_some(Self {
            subject,
            members,
            whole: true,
        })
    }

    fn singles(subject: &'a Subject) -> Vec<Self> {
        let single = |members: Vec<&'a str>| Self {
            subject,
            members,
            whole: false,
        };
        match &subject.passing.members[..] {
            [] => vec![single(Vec::new())],
            members => members.iter().map(|test| single(vec![test])).collect(),
        }
    }

    fn name(&self) -> String {
        match self.members[..] {
            [] => self.subject.program.name.clone(),
            [test] => test.to_owned(),
            _ => format!("the tests of {} in one process", self.subject.program.name),
        }
    }

    fn test(&self, ran: &TestRun, hits: Hits) -> Test {
        Test {
            program: self.subject.key.to_owned(),
            name: self.name(),
            members: self
                .members
                .iter()
                .map(|member| (*member).to_owned())
                .collect(),
            can_share_process: !self.whole
                && !self.members.is_empty()
                && !self.subject.passing.needs_process_per_test,
            duration: ran.finished.elapsed,
            hits,
        }
    }
}

struct CoverageRun<'a> {
    session: &'a Session<'a>,
    worktree: &'a Worktree<'a>,
    suite: Suite,
    suspects: BTreeSet<usize>,
    excluded: Vec<ExcludedTest>,
    /// Tests that now fail although they reach no switch.
    reading_source: Vec<String>,
}

fn passed(ran: &TestRun) -> bool {
    matches!(ran.outcome, Outcome::Passed(_))
}

impl CoverageRun<'_> {
    fn run(&self, job: &Job) -> Result<TestRun> {
        self.run_as(job, Selection::Together(&job.members), !job.whole)
    }

    fn run_as(&self, job: &Job, selection: Selection, seeded: bool) -> Result<TestRun> {
        let settings = RunSettings {
            time: Some(job.subject.passing.duration * 20 + Duration::from_secs(10)),
            hash_seed: seeded.then_some(HashSeed::First),
            shares_hash_keys: seeded,
            ..RunSettings::default()
        };
        let ran = self
            .session
            .runner()
            .run(job.subject.program, selection, &settings)?;
        if self.suite.writes_into_tree {
            self.worktree.restore()?;
        }
        Ok(ran)
    }

    fn run_all(&mut self, subjects: &[Subject]) -> Result<()> {
        let workers = if self.suite.serial {
            1
        } else {
            self.session.options.jobs
        };
        // Twice at once: that shows tests that cannot run beside themselves.
        let wholes = subjects
            .iter()
            .flat_map(|subject| (0..workers.min(2)).filter_map(|_| Job::whole(subject)));
        let jobs: Vec<Job> = wholes
            .chain(subjects.iter().flat_map(Job::singles))
            .collect();
        let runs = share_out(0..workers, jobs.iter(), |_, job| self.run(job))?;
        if self.worktree.restore()? {
            (self.suite.serial, self.suite.writes_into_tree) = (true, true);
            return self.run_all(subjects);
        }
        let mut by_program: BTreeMap<&str, Vec<(Job, TestRun)>> = BTreeMap::new();
        for (job, ran) in jobs.into_iter().zip(runs) {
            by_program
                .entry(job.subject.key)
                .or_default()
                .push((job, ran));
        }
        let mut excluded = Vec::new();
        for (program, runs) in by_program {
            self.weigh(runs, workers > 1)?;
            // Another program may have a test of the same name.
            let is_excluded =
                |name: &String| self.excluded.iter().any(|excluded| excluded.test == *name);
            self.suite.tests.retain(|test| {
                test.program != program
                    || !(is_excluded(&test.name) || test.members.iter().any(is_excluded))
            });
            excluded.append(&mut self.excluded);
        }
        self.excluded = excluded;
        Ok(())
    }

    /// Makes tests of one program's runs.
    fn weigh(&mut self, runs: Vec<(Job, TestRun)>, crowded: bool) -> Result<()> {
        let (wholes, singles): (Vec<_>, Vec<_>) = runs.into_iter().partition(|(job, _)| job.whole);
        let mut reached_singly: BTreeSet<usize> = BTreeSet::new();
        let mut failing: Vec<(Job, TestRun)> = Vec::new();
        for (job, ran) in singles {
            match self.settle(&job, ran, crowded)? {
                // An ignored test is listed, but does not run.
                Some(ran) if matches!(ran.outcome, Outcome::Passed(0)) => {}
                Some(ran) if passed(&ran) => {
                    reached_singly.extend(ran.hits.keys());
                    self.suite.tests.push(job.test(&ran, ran.hits.clone()));
                }
                Some(ran) => failing.push((job, ran)),
                None => {}
            }
        }
        let worst_whole = wholes.into_iter().min_by_key(|(_, ran)| passed(ran));
        if let Some((job, ran)) = worst_whole {
            match self.settle(&job, ran, crowded)? {
                // It stands for tests that need another to run first, and for sites that only they reach.
                Some(ran) if passed(&ran) => {
                    let mut hits = ran.hits.clone();
                    if failing.is_empty() {
                        hits.retain(|site, _| !reached_singly.contains(site));
                        let lucky = self.reached_by_hash_order(&job, &hits)?;
                        hits.retain(|site, _| !lucky.contains(site));
                    }
                    if !hits.is_empty() || !failing.is_empty() {
                        self.suite.tests.push(job.test(&ran, hits));
                    }
                    failing.clear();
                }
                Some(ran) if failing.is_empty() => failing.push((job, ran)),
                _ => {}
            }
        }
        failing
            .iter()
            .for_each(|(job, ran)| self.objects_to_switches(job, ran));
        Ok(())
    }

    /// A whole run has a random order of hash maps. These of its `hits` it does not make in the fixed
    /// order, side by side or in turn, so the next survey might not find them.
    fn reached_by_hash_order(&self, whole: &Job, hits: &Hits) -> Result<BTreeSet<usize>> {
        let mut lucky: BTreeSet<usize> = hits.keys().copied().collect();
        for selection in [
            Selection::Together(&whole.members),
            Selection::InTurn(&whole.members),
        ] {
            if lucky.is_empty() {
                break;
            }
            let ran = self.run_as(whole, selection, true)?;
            lucky.retain(|site| passed(&ran) && !ran.hits.contains_key(site));
        }
        Ok(lucky)
    }

    /// The run that shows what the job does by itself, or `None` if it is flaky.
    fn settle(&mut self, job: &Job, ran: TestRun, crowded: bool) -> Result<Option<TestRun>> {
        let culprit = match &ran.outcome {
            Outcome::Passed(_) => return Ok(Some(ran)),
            Outcome::Failed(failures) if !job.members.is_empty() => failures[0].test.clone(),
            _ => job.name(),
        };
        if self
            .excluded
            .iter()
            .any(|excluded| excluded.test == culprit)
        {
            return Ok(None);
        }
        let mut repeats = repeat(REPEATS_ALONE, || self.run(job))?;
        match repeats.iter().filter(|repeat| passed(repeat)).count() {
            0 => {}
            REPEATS_ALONE if crowded => {
                if !std::mem::replace(&mut self.suite.serial, true) {
                    self.session.warn(format!(
                        "{culprit} fails beside another test process, so tests run one at a time"
                    ));
                }
            }
            _ => {
                self.excluded.push(ExcludedTest::of(&culprit, true, &ran));
                return Ok(None);
            }
        }
        Ok(repeats.pop())
    }

    fn objects_to_switches(&mut self, job: &Job, ran: &TestRun) {
        self.suspects.extend(ran.hits.keys());
        if ran.hits.is_empty() {
            self.reading_source.push(job.name());
        }
    }
}
