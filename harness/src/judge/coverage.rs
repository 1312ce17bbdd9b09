//! Runs the instrumented suite with no mutant active: it must pass, and each test's time and reach
//! are noted. A process for each test credits run-once code to every test that needs it.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::session::Session;
use super::test::{Selection, Suite, Test};
use super::unmutated::{ExcludedTest, Passing, Unmutated, exclude};
use crate::checkout::Worktree;
use crate::error::{Error, Result};
use crate::parallel::share_out;
use crate::suite::{
    HashSeed, Hits, Kind, Outcome, Part, Programs, Repeated, RunSettings, TestHistory, TestRun,
    repeat_failure,
};

/// Sixteen times the default. A function's frame holds the temporaries of all its mutants.
const LARGE_STACK: u64 = 32 << 20;
/// Each test has passed on the unmutated tree, and here.
const PASSES_SO_FAR: u32 = 2;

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
    let mut keys = unmutated.programs.iter().map(|it| &it.selection.program);
    let lost = keys.find(|key| !programs.contains_key(*key));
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
        programs,
        suite: Suite {
            tests: Vec::new(),
            serial,
            writes_into_tree: unmutated.writes_into_tree,
            stack_bytes: None,
        },
        suspects: BTreeSet::new(),
        excluded: Vec::new(),
        reading_source: Vec::new(),
    };
    survey.run_all(&unmutated.programs)?;
    survey.run_in_cargo_order(&unmutated.programs)?;
    if !survey.reading_source.is_empty() {
        survey.suspects.extend(in_const_fn);
    }
    if !survey.suspects.is_empty() {
        return Ok(Coverage::ChangedBy(survey.suspects));
    }
    exclude(session, survey.excluded)?;
    for name in survey.reading_source {
        session.warn(format!(
            "skipping test {name}: it fails when the source text changes, even with no mutant active"
        ));
        session.note(|findings| findings.excluded_tests.push(name));
    }
    if survey.suite.tests.is_empty() {
        return Err(Error::NoTests {
            command: session.command_line(),
        });
    }
    Ok(Coverage::Passed(survey.suite))
}

/// One run: a single test, all of a program's, or several programs in turn.
struct Job {
    name: String,
    selections: Vec<Selection>,
    is_single: bool,
    can_share_process: bool,
    unmutated_duration: Duration,
}

impl Job {
    fn whole(passing: &Passing, programs: &Programs) -> Option<Self> {
        let program = &programs[&passing.selection.program];
        let name = match &passing.selection.members[..] {
            [] => program.name.clone(),
            [test] => test.clone(),
            _ => format!("the tests of {} in one process", program.name),
        };
        (!program.is_doctest() && !passing.needs_process_per_test).then(|| Self {
            name,
            selections: vec![passing.selection.clone()],
            is_single: false,
            can_share_process: false,
            unmutated_duration: passing.duration,
        })
    }

    fn singles(passing: &Passing, programs: &Programs) -> Vec<Self> {
        let Selection { program, members } = &passing.selection;
        let single = |member: Option<&String>| Self {
            name: member.unwrap_or(&programs[program].name).clone(),
            selections: vec![Selection {
                program: program.clone(),
                members: Vec::from_iter(member.cloned()),
            }],
            is_single: true,
            can_share_process: member.is_some() && !passing.needs_process_per_test,
            unmutated_duration: passing.duration,
        };
        match &members[..] {
            [] => vec![single(None)],
            members => members.iter().map(Some).map(single).collect(),
        }
    }

    fn into_test(self, ran: &TestRun, hits: Hits) -> Test {
        Test {
            name: self.name,
            selections: self.selections,
            can_share_process: self.can_share_process,
            writes_files: ran.finished.wrote_elsewhere,
            duration: ran.finished.elapsed,
            hits,
            history: TestHistory::after_passes(PASSES_SO_FAR),
        }
    }
}

struct CoverageRun<'a> {
    session: &'a Session<'a>,
    worktree: &'a Worktree<'a>,
    programs: &'a Programs,
    suite: Suite,
    suspects: BTreeSet<usize>,
    excluded: Vec<ExcludedTest>,
    /// Tests that now fail although they reach no switch.
    reading_source: Vec<String>,
}

impl CoverageRun<'_> {
    fn run(&self, job: &Job) -> Result<TestRun> {
        let hash_seed = (!Selection::are_several(&job.selections)).then_some(HashSeed::First);
        self.run_with(job, hash_seed, job.can_share_process)
    }

    fn run_with(
        &self,
        job: &Job,
        hash_seed: Option<HashSeed>,
        one_thread: bool,
    ) -> Result<TestRun> {
        let settings = RunSettings {
            time: Some(job.unmutated_duration * 20 + Duration::from_secs(10)),
            hash_seed,
            one_thread,
            stack_bytes: self.suite.stack_bytes,
            ..RunSettings::default()
        };
        let parts: Vec<Part> = job
            .selections
            .iter()
            .map(|it| it.part(self.programs))
            .collect();
        let ran = self.session.runner().run(&parts, &settings)?;
        if self.suite.writes_into_tree {
            self.worktree.restore()?;
        }
        if hash_seed.is_some()
            && ran.passed()
            && !ran.hash_order_was_fixed
            && parts[0].program.kind != Kind::Command
        {
            let warning = "the order of hash maps cannot be fixed here, so a test that depends on it may give different verdicts on different runs";
            self.session.warn(warning.to_owned());
        }
        Ok(ran)
    }

    fn run_all(&mut self, passing: &[Passing]) -> Result<()> {
        let workers = if self.suite.serial {
            1
        } else {
            self.session.options.jobs
        };
        let independent = || passing.iter().filter(|it| !it.needs_earlier_programs);
        // Twice at once: that shows tests that cannot run beside themselves.
        let wholes = independent()
            .flat_map(|it| (0..workers.min(2)).filter_map(|_| Job::whole(it, self.programs)));
        let singles = independent().flat_map(|it| Job::singles(it, self.programs));
        let jobs: Vec<Job> = wholes.chain(singles).collect();
        let runs = share_out(0..workers, jobs.iter(), |_, job| self.run(job))?;
        if self.worktree.restore()? {
            (self.suite.serial, self.suite.writes_into_tree) = (true, true);
            return self.run_all(passing);
        }
        let overflowed = |ran: &TestRun| ran.finished.stderr.contains("has overflowed its stack");
        if self.suite.stack_bytes.is_none()
            && runs.iter().any(|ran| !ran.passed() && overflowed(ran))
        {
            self.suite.stack_bytes = Some(LARGE_STACK);
            return self.run_all(passing);
        }
        let mut by_program: BTreeMap<String, Vec<(Job, TestRun)>> = BTreeMap::new();
        for (job, ran) in jobs.into_iter().zip(runs) {
            let program = job.selections[0].program.clone();
            by_program.entry(program).or_default().push((job, ran));
        }
        let mut excluded = Vec::new();
        for (program, runs) in by_program {
            self.add_tests(runs, workers > 1)?;
            // Another program may have a test of the same name.
            let is_excluded =
                |name: &String| self.excluded.iter().any(|excluded| excluded.test == *name);
            self.suite.tests.retain(|test| {
                test.program() != program
                    || !(is_excluded(&test.name)
                        || test.selections[0].members.iter().any(is_excluded))
            });
            excluded.append(&mut self.excluded);
        }
        self.excluded = excluded;
        Ok(())
    }

    /// A binary may read what an earlier one wrote, without running the mutated code itself. So the
    /// mutants that a writing test reaches also meet the binaries in cargo's order.
    fn run_in_cargo_order(&mut self, passing: &[Passing]) -> Result<()> {
        let is_needed = passing.iter().any(|it| it.needs_earlier_programs);
        let is_binary = |it: &&Passing| !self.programs[&it.selection.program].is_doctest();
        let mut programs: Vec<&Passing> = (passing.iter())
            .filter(|it| !it.needs_process_per_test && (is_needed || is_binary(it)))
            .collect();
        let writes = |test: &&Test| test.writes_files;
        let writers = |program: &Passing| {
            let of_program = |test: &&Test| test.program() == program.selection.program;
            Vec::from_iter(self.suite.tests.iter().filter(of_program).filter(writes))
        };
        if !is_needed {
            let first_writer = programs.iter().position(|it| !writers(it).is_empty());
            programs.drain(..first_writer.unwrap_or(programs.len()));
        }
        let Some((_, earlier @ [_, ..])) = programs.split_last() else {
            return Ok(());
        };
        let written: BTreeSet<usize> = (earlier.iter().flat_map(|it| writers(it)))
            .flat_map(|test| test.hits.keys().copied())
            .collect();
        if written.is_empty() && !is_needed {
            return Ok(());
        }
        let without_skipped = |passing: &&Passing| {
            let mut selection = passing.selection.clone();
            let is_skipped = |name: &String| {
                self.reading_source.contains(name)
                    || self.excluded.iter().any(|it| it.test == *name)
            };
            let was_empty = selection.members.is_empty();
            selection.members.retain(|name| !is_skipped(name));
            let is_left = was_empty == selection.members.is_empty();
            (is_left && !is_skipped(&self.programs[&selection.program].name)).then_some(selection)
        };
        let job = Job {
            name: "the test binaries in cargo's order".to_owned(),
            selections: programs.iter().filter_map(without_skipped).collect(),
            is_single: false,
            can_share_process: false,
            unmutated_duration: programs.iter().map(|it| it.duration).sum(),
        };
        if job.selections.is_empty() {
            return Ok(());
        }
        match self.settle(&job, self.run(&job)?, false)? {
            Some(ran) if ran.passed() => {
                let mut hits = ran.hits.clone();
                hits.retain(|site, _| is_needed || written.contains(site));
                self.suite.tests.push(job.into_test(&ran, hits));
            }
            Some(ran) => self.fails_with_switches(&job, &ran),
            None => {}
        }
        Ok(())
    }

    /// Makes tests of one program's runs.
    fn add_tests(&mut self, runs: Vec<(Job, TestRun)>, in_parallel: bool) -> Result<()> {
        let (singles, wholes): (Vec<_>, Vec<_>) =
            runs.into_iter().partition(|(job, _)| job.is_single);
        let mut reached_singly: BTreeSet<usize> = BTreeSet::new();
        let mut failing: Vec<(Job, TestRun)> = Vec::new();
        for (job, ran) in singles {
            match self.settle(&job, ran, in_parallel)? {
                // An ignored test is listed, but does not run.
                Some(ran) if matches!(ran.outcome, Outcome::Passed(0)) => {}
                Some(ran) if ran.passed() => {
                    reached_singly.extend(ran.hits.keys());
                    self.suite.tests.push(job.into_test(&ran, ran.hits.clone()));
                }
                Some(ran) => failing.push((job, ran)),
                None => {}
            }
        }
        // A test that caches its result reaches its sites in the first run only.
        let mut hits: Hits = wholes
            .iter()
            .flat_map(|(_, ran)| ran.hits.clone())
            .collect();
        let wrote_files = wholes.iter().any(|(_, ran)| ran.finished.wrote_elsewhere);
        if let Some((job, ran)) = wholes.into_iter().min_by_key(|(_, ran)| ran.passed()) {
            match self.settle(&job, ran, in_parallel)? {
                // It stands for tests that need another to run first, and for sites that only they reach.
                Some(ran) if ran.passed() => {
                    hits.extend(&ran.hits);
                    if failing.is_empty() {
                        hits.retain(|site, _| !reached_singly.contains(site));
                    }
                    if failing.is_empty() && !wrote_files {
                        let by_chance = self.reached_by_hash_order(&job, &hits)?;
                        hits.retain(|site, _| !by_chance.contains(site));
                    }
                    if !hits.is_empty() || !failing.is_empty() {
                        self.suite.tests.push(job.into_test(&ran, hits));
                    }
                    failing.clear();
                }
                Some(ran) if failing.is_empty() => failing.push((job, ran)),
                _ => {}
            }
        }
        (failing.iter()).for_each(|(job, ran)| self.fails_with_switches(job, ran));
        Ok(())
    }

    /// A whole run has a random order of hash maps. Returns those of its `hits` that it does not make
    /// in the fixed order, in parallel or on one thread. The next run might not find them.
    fn reached_by_hash_order(&self, whole: &Job, hits: &Hits) -> Result<BTreeSet<usize>> {
        let mut by_chance: BTreeSet<usize> = hits.keys().copied().collect();
        for one_thread in [false, true] {
            if !by_chance.is_empty() {
                let ran = self.run_with(whole, Some(HashSeed::First), one_thread)?;
                by_chance.retain(|site| ran.passed() && !ran.hits.contains_key(site));
            }
        }
        Ok(by_chance)
    }

    /// The run that shows what the job does by itself, or `None` if it is flaky.
    fn settle(&mut self, job: &Job, ran: TestRun, in_parallel: bool) -> Result<Option<TestRun>> {
        let culprit = match &ran.outcome {
            Outcome::Passed(_) => return Ok(Some(ran)),
            Outcome::Failed(failures) if !job.selections[0].members.is_empty() => {
                failures[0].test.clone()
            }
            _ => job.name.clone(),
        };
        if self
            .excluded
            .iter()
            .any(|excluded| excluded.test == culprit)
        {
            return Ok(None);
        }
        Ok(match repeat_failure(|| self.run(job))? {
            Repeated::NeverPassed(last) => Some(last),
            Repeated::AlwaysPassed(last) if in_parallel => {
                if !std::mem::replace(&mut self.suite.serial, true) {
                    self.session.warn(format!(
                        "{culprit} fails beside another test process, so tests run one at a time"
                    ));
                }
                Some(last)
            }
            _ => {
                self.excluded.push(ExcludedTest::of(&culprit, true, &ran));
                None
            }
        })
    }

    fn fails_with_switches(&mut self, job: &Job, ran: &TestRun) {
        self.suspects.extend(ran.hits.keys());
        if ran.hits.is_empty() {
            self.reading_source.push(job.name.clone());
        }
    }
}
