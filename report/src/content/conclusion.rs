//! The sentences that end a report: what fails the run, and what the run leaves open.

use mutate_model::{LostRequirement, MutantResult, RunResults, Verdict};

use super::finding::Status;
use super::summary::count;
use crate::text::counted;

pub(crate) fn conclusion(results: &RunResults) -> Vec<String> {
    let mut sentences = failures(results);
    if sentences.is_empty() {
        sentences.push(nothing_found(results));
    }
    sentences.extend(caveats(results));
    sentences
}

pub(crate) fn lost_requirement(lost: &LostRequirement) -> String {
    match lost.verdict {
        Some(verdict) => format!("Required mutant {} is {verdict}, not Detected.", lost.id),
        None => format!("Required mutant {} no longer exists.", lost.id),
    }
}

fn is_infra_error(result: &MutantResult) -> bool {
    result.judgement.verdict == Verdict::InfraError
}

/// `sentence`, given the number and the noun, unless the number is 0.
fn about(number: usize, noun: &str, sentence: impl Fn(String) -> String) -> Option<String> {
    (number > 0).then(|| sentence(counted(number, noun)))
}

fn failures(results: &RunResults) -> Vec<String> {
    let run = &results.run;
    let gaps = count(results, |it| it.fails() && !is_infra_error(it));
    let errors = count(results, |it| it.fails() && is_infra_error(it));
    let fields = run.unjoined_fields.iter().filter(|it| it.fails()).count();
    let unexamined = if run.strict { run.unexamined.len() } else { 0 };
    let sentences = [
        about(run.broken_laws.len(), "law", |laws| {
            format!("The unmutated code breaks {laws}: check for a real bug first.")
        }),
        about(gaps, "gap", |gaps| match run.audit {
            Some(_) => format!("This change leaves {gaps} in need of a test."),
            None => format!("The tests have {gaps}: each needs a test or a review."),
        }),
        about(results.open_lost_sites().count(), "mutant", |mutants| {
            format!(
                "This change loses {mutants} whose function or field remains: check that it does \
                 not commit the fault."
            )
        }),
        about(fields, "field", |fields| {
            format!("This change leaves {fields} out of a join.")
        }),
        about(unexamined, "function", |functions| {
            format!("Changed code in {functions} was not examined, which fails --strict.")
        }),
        about(errors, "mutant", |mutants| {
            format!("There is no trustworthy verdict for {mutants} (Infra-error).")
        }),
    ];
    let lost = run.lost_requirements.iter().map(lost_requirement);
    sentences.into_iter().flatten().chain(lost).collect()
}

fn nothing_found(results: &RunResults) -> String {
    let is_valid = |it: &MutantResult| it.judgement.verdict != Verdict::Invalid;
    let judged = count(results, is_valid);
    // The claim cannot cover advisory mutants once one of them is Missed.
    let among = match count(results, |it| Status::of(it) == Status::Advisory) {
        0 => format!("the {} judged", counted(judged, "mutant")),
        _ => match count(results, |it| is_valid(it) && !it.advisory) {
            0 => return "Only advisory mutants were judged.".to_owned(),
            gated => format!("the {} that can fail the run", counted(gated, "mutant")),
        },
    };
    match &results.run.audit {
        Some(audit) if audit.unaffected => {
            "This change touches no input of the build or the tests, so nothing was judged.".into()
        }
        _ if judged == 0 => "Nothing was judged, so this run says nothing about the tests.".into(),
        Some(_) => format!("This change makes nothing worse among {among}."),
        None if results.mutants.iter().any(|it| it.accepted.is_some()) => {
            format!("No gap beyond those reviewed was found among {among}.")
        }
        None => format!("No gap was found among {among}."),
    }
}

/// What the run found or left undone without failing on it.
fn caveats(results: &RunResults) -> impl Iterator<Item = String> {
    let run = &results.run;
    let advisory = count(results, |it| Status::of(it) == Status::Advisory);
    let fields = run.unjoined_fields.iter();
    let fields = fields.filter(|it| it.advisory && it.accepted.is_none());
    let unexamined = if run.strict { 0 } else { run.unexamined.len() };
    let sentences = [
        about(advisory, "wide mutant", |mutants| {
            format!("Advisory, with no effect on the exit code: {mutants} that no test detects.")
        }),
        about(fields.count(), "field", |fields| {
            format!("Advisory: this change leaves {fields} out of a join.")
        }),
        about(unexamined, "function", |functions| {
            format!("Changed code in {functions} was not examined; --strict fails on that.")
        }),
        about(run.left_by_budget().len(), "mutant", |mutants| {
            format!("The time budget ran out with {mutants} left to judge.")
        }),
        (run.interrupted)
            .then(|| "The run was interrupted, so some mutants have no verdict.".into()),
    ];
    sentences.into_iter().flatten()
}
