//! Tries one candidate in a fresh checkout, and finds the first gate that it fails.

use std::collections::BTreeSet;
use std::time::Instant;

use mutate_harness::{BuildError, Checkout, TestName, TestReport, Tree};
use mutate_model::{
    CONTROL, Candidate, CandidateStatus as Status, CaseAnswer, CaseReason, CaseVerdict, Finding,
    Reason, TargetResult,
};

use super::base::{Base, Target};
use crate::cases::{Case, CaseFile, Judge};
use crate::error::Result;

pub(super) struct Attempt<'a> {
    base: &'a Base<'a>,
    pub(super) record: Candidate,
    pub(super) log: String,
    /// Why it is not valid: the first such reason.
    invalid: Option<(Status, String)>,
    /// Whether it built, and broke no test.
    pub(super) passes_the_suite: bool,
}

impl<'a> Attempt<'a> {
    /// Leaves a candidate that passes every gate as Outranked, until it is chosen.
    pub(super) fn make(base: &'a Base<'a>, patch: &[u8], record: Candidate) -> Result<Self> {
        let started = Instant::now();
        let mut attempt = Self {
            base,
            record,
            log: String::new(),
            invalid: None,
            passes_the_suite: false,
        };
        match apply(base.tree, patch)? {
            Ok(patched) => attempt.try_out(&patched)?,
            Err(why) => {
                attempt.reject(Status::DoesNotApply, headline(&why));
                attempt.log = why + "\n";
            }
        }
        (attempt.record.status, attempt.record.reason) = attempt.first_failed_gate();
        attempt.record.cost.seconds = started.elapsed().as_secs_f64();
        Ok(attempt)
    }

    fn reject(&mut self, status: Status, why: String) {
        self.invalid.get_or_insert((status, why));
    }

    fn try_out(&mut self, patched: &Tree) -> Result<()> {
        let base = self.base;
        let (tree, restored) = base.expectations.restore_in(patched)?;
        self.record.restored = restored;
        (self.record.cost.files, self.record.cost.lines) = tree.distance_from(base.tree)?;
        let mut checkout = base.harness.checkout(&tree, 0, base.folder.clone())?;
        match self.build_and_test(&mut checkout)? {
            Ok(tests) => self.check_tests(&tests),
            Err(failure) => {
                let status = match failure.reason {
                    Reason::CompileError => Status::DoesNotBuild,
                    Reason::Timeout => Status::Timeout,
                    _ => Status::InfraError,
                };
                self.reject(
                    status,
                    format!("the build failed: {}", headline(&failure.output)),
                );
                self.log += &failure.output;
                return Ok(());
            }
        }
        self.passes_the_suite = self.invalid.is_none();
        match &base.file {
            Some(file) => self.judge_cases(file, Judge::new(&file.tools, &base.cases, checkout)),
            None => Ok(()),
        }
    }

    fn build_and_test(
        &self,
        checkout: &mut Checkout,
    ) -> Result<std::result::Result<TestReport, BuildError>> {
        let base = self.base;
        let limit = Some(base.build_limit);
        let build = (base.file.as_ref()).and_then(|file| file.tools.analyzer.tool.build.as_ref());
        if let Some(Err(failure)) = build
            .map(|words| checkout.build(words, limit))
            .transpose()?
        {
            return Ok(Err(failure));
        }
        Ok(checkout.test(&base.left_out(), limit, base.test_limits, true)?)
    }

    fn check_tests(&mut self, tests: &TestReport) {
        let base = self.base;
        self.log += &tests.log;
        let is_new =
            |test: &&TestName| !base.tests.failed.contains_key(test) && !base.is_target(test);
        let failed: Vec<&TestName> = tests.failed.keys().filter(is_new).collect();
        let first_failures = failed.iter().copied().chain(tests.failed.keys());
        self.record.divergence = first_failures
            .flat_map(|it| &tests.failed[it])
            .next()
            .cloned();
        let is_lost = |test: &&TestName| !tests.passes(test) && !tests.failed.contains_key(test);
        // After a hang or a crash the other tests were not run, which says nothing about them.
        let lost = (base.tests.passed.iter().filter(is_lost)).filter(|_| tests.troubled.is_empty());
        let lost: Vec<&TestName> = lost.collect();
        let names = |tests: &[&TestName]| Vec::from_iter(tests.iter().map(|it| it.name.clone()));

        if !failed.is_empty() {
            self.reject(
                Status::FailsTests,
                format!("fails {}", listed(&names(&failed))),
            );
        } else if !lost.is_empty() {
            self.reject(
                Status::FailsTests,
                format!("no longer runs {}", listed(&names(&lost))),
            );
        }
        for (test, (reason, what)) in &tests.troubled {
            let status = match reason {
                Reason::Timeout => Status::Timeout,
                _ => Status::InfraError,
            };
            self.reject(status, format!("{} {what}", test.name));
        }
        self.record.failed_tests = names(&[failed, lost].concat());
        if let Target::Test(targets) = &base.target {
            let passes = targets.iter().all(|test| tests.passes(test));
            let outcome = match targets.iter().any(|test| tests.failed.contains_key(test)) {
                true => "still fails",
                false if passes => "passes",
                false => "did not run to its end",
            };
            self.record.target = Some(TargetResult {
                passes,
                repaired: passes,
                detail: format!("{} {outcome}", targets[0].name),
                findings: Vec::new(),
            });
        }
    }

    fn judge_cases(&mut self, file: &CaseFile, mut judge: Judge) -> Result<()> {
        let (base, analyzer) = (self.base, &file.tools.analyzer);
        let (mut families, mut alarms) = (BTreeSet::new(), BTreeSet::new());
        for (index, at_base) in &base.answers {
            let case = &base.cases[*index];
            let answer = judge.analyze(analyzer, case)?;
            self.log += &format!("# {}: {}\n{}", case.id, answer.verdict, judge.take_log());
            let is_reported = answer.after.iter().any(|it| case.expects(analyzer, it));
            if matches!(&base.target, Target::Case(id) if *id == case.id) {
                self.record.target = Some(target_result(&answer, is_reported));
            }
            if has_no_answer(&answer) {
                let status = match answer.reason {
                    Some(CaseReason::Timeout) => Status::Timeout,
                    _ => Status::InfraError,
                };
                if !has_no_answer(at_base) {
                    // The rest might each take as long, and cannot change the outcome.
                    self.reject(status, format!("{}: {}", case.id, answer.detail));
                    break;
                }
                continue;
            }
            // Where the clean program now draws the finding too, that counts as a false alarm.
            match at_base.verdict == CaseVerdict::Detected {
                true if is_reported => self.record.kept.push(case.id.clone()),
                true => self.record.lost.push(case.id.clone()),
                false if answer.verdict == CaseVerdict::Detected => {
                    self.record.gained.push(case.id.clone());
                    families.insert(case.family.clone());
                }
                false => {}
            }
            alarms.extend(new_false_alarms(case, at_base, &answer));
        }
        self.record.new_families = Vec::from_iter(families);
        self.record.false_alarms = Vec::from_iter(alarms);
        Ok(())
    }

    fn first_failed_gate(&mut self) -> (Status, String) {
        let record = &self.record;
        let unrepaired = match &record.target {
            Some(target) if target.repaired => None,
            target => Some(target.as_ref().map_or("", |it| &it.detail)),
        };
        if let Some(invalid) = self.invalid.take() {
            invalid
        } else if !record.lost.is_empty() {
            (
                Status::LosesDetection,
                format!("no longer detects {}", listed(&record.lost)),
            )
        } else if !record.false_alarms.is_empty() {
            let alarms = listed(&record.false_alarms);
            (
                Status::FalseAlarm,
                format!("reports what is not there: {alarms}"),
            )
        } else if let Some(detail) = unrepaired {
            (
                Status::TargetNotRepaired,
                format!("does not repair the target: {detail}"),
            )
        } else {
            (Status::Outranked, String::new())
        }
    }
}

/// Applies a patch as it is, or else without the BOM and the line endings that an editor gave it.
pub(super) fn apply(tree: &Tree, patch: &[u8]) -> Result<std::result::Result<Tree, String>> {
    let refusal = match tree.patched(patch)? {
        Ok(patched) => return Ok(Ok(patched)),
        Err(refusal) => refusal,
    };
    let text = String::from_utf8_lossy(patch);
    let mut plain = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    plain.extend((!plain.ends_with('\n')).then_some('\n'));
    Ok(tree.patched(plain.as_bytes())?.map_err(|_| refusal))
}

fn has_no_answer(answer: &CaseAnswer) -> bool {
    matches!(
        answer.verdict,
        CaseVerdict::InfraError | CaseVerdict::NotTested
    )
}

fn target_result(answer: &CaseAnswer, is_reported: bool) -> TargetResult {
    let repaired = matches!(answer.verdict, CaseVerdict::Detected | CaseVerdict::Quiet);
    TargetResult {
        passes: repaired || is_reported,
        repaired,
        detail: answer.detail.clone(),
        findings: answer.after.clone(),
    }
}

/// Against the base, not the candidate's own clean run: a fix that reports everything has nothing new there.
fn new_false_alarms(case: &Case, at_base: &CaseAnswer, now: &CaseAnswer) -> Vec<Finding> {
    let added = |old: &[Finding], new: &[Finding]| -> Vec<Finding> {
        let key = |it: &Finding| (it.file.clone(), it.line, it.category.clone());
        let known: BTreeSet<_> = old.iter().map(key).collect();
        (new.iter().filter(|it| !known.contains(&key(it))).cloned()).collect()
    };
    let mut alarms = Vec::new();
    if !has_no_answer(at_base) {
        alarms = added(&at_base.before, &now.before);
    }
    if case.family == CONTROL {
        alarms.extend(match at_base.verdict {
            CaseVerdict::FalseAlarm => added(&at_base.after, &now.after),
            _ => now.new.clone(),
        });
    }
    alarms
}

/// The line of a tool's output that best says what went wrong.
fn headline(output: &str) -> String {
    let error = output.lines().find(|line| line.contains("error"));
    let line = error.or(output.lines().last());
    line.unwrap_or("it printed nothing").trim().to_owned()
}

fn listed(items: &[impl ToString]) -> String {
    const NAMED: usize = 3;
    let named: Vec<String> = items.iter().take(NAMED).map(ToString::to_string).collect();
    match items.len() - named.len() {
        0 => named.join(", "),
        rest => format!("{} and {rest} more", named.join(", ")),
    }
}
