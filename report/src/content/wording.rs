//! The sentences about one mutant.

use mutate_model::{
    Change, Counterexample, Infection, Judgement, Mutant, MutantResult, Reason, Review, Tier,
    UnjoinedField,
};

use crate::text::{counted, some_of};

/// A qualified item without its modules and trait: `Interval::join`.
pub(crate) fn short_name(function: &str) -> String {
    let mut segments = Vec::new();
    let (mut depth, mut start) = (0, 0);
    for (at, character) in function.char_indices() {
        match character {
            '<' => depth += 1,
            '>' if !function[..at].ends_with('-') => depth -= 1,
            ':' if depth == 0 && at >= start && function[at..].starts_with("::") => {
                segments.push(&function[start..at]);
                start = at + 2;
            }
            _ => {}
        }
    }
    let name = &function[start..];
    let Some(&owner) = segments.last() else {
        return name.to_owned();
    };
    let implementor = (owner.strip_prefix('<')).and_then(|inner| inner.rsplit_once(" as "));
    format!("{}::{name}", implementor.map_or(owner, |(ty, _)| ty))
}

/// "join-drop", or "join-drop, wide".
pub(crate) fn operator_and_tier(mutant: &Mutant) -> String {
    match mutant.tier() {
        Tier::Named => mutant.operator.clone(),
        tier => format!("{}, {tier}", mutant.operator),
    }
}

/// The evidence for a verdict, in a line.
pub(crate) fn evidence(result: &MutantResult) -> String {
    let judgement = &result.judgement;
    if !judgement.detected_by.is_empty() {
        return format!("Fails {}", some_of(&judgement.detected_by, 1));
    }
    match (judgement.reason, &judgement.detail) {
        (Some(Reason::NotReached), _) => "No test runs this code".to_owned(),
        (Some(Reason::Reached), _) if !judgement.reached_by.is_empty() => {
            let tests = counted(judgement.reached_by.len(), "test");
            let outcome = match result.infection {
                Some(Infection::Changed) => "and it changed a value: add an assertion",
                Some(Infection::Unchanged) => "but it changed no value: add an input",
                _ => "and none failed",
            };
            format!("Reached by {tests}, {outcome}")
        }
        (reason @ Some(Reason::Reviewed), _) => meaning(reason).to_owned(),
        (_, Some(detail)) => detail.clone(),
        (reason, None) => meaning(reason).to_owned(),
    }
}

fn meaning(reason: Option<Reason>) -> &'static str {
    match reason {
        None | Some(Reason::Reached | Reason::NotReached) => "Every test passed",
        Some(Reason::IdenticalCode) => "It compiles to the same code as the original",
        Some(Reason::Reviewed) => "A review found its behaviour unchanged",
        Some(Reason::NotCompiled) => "This code is not part of the build",
        Some(Reason::CompileError) => "It does not compile",
        Some(Reason::Timeout) => "A test timed out",
        Some(Reason::Diverged) => "The analysis did not converge",
        Some(_) => "See the log",
    }
}

/// What a witness, the audit, the baseline and the operator add to a verdict.
pub(crate) fn remarks(result: &MutantResult) -> Vec<String> {
    let (standing, exposure) = (&result.standing, &result.exposure);
    let lapsed = |review: &Review| {
        format!(
            "Its review lapsed when this code changed (was {}: {})",
            review.kind, review.reason
        )
    };
    let note = result.mutant.note.as_ref().filter(|_| result.is_open());
    // An Equivalent mutant is no gap, whatever it was at the base.
    let change = (standing.change).filter(|it| *it != Change::OldGap || is_gap_or_error(result));
    let remarks = [
        (exposure.witness.as_ref()).map(|witness| format!("Witness: {}", witness.patch)),
        (exposure.only_gains_findings)
            .then(|| "It only added findings, so it may be just imprecise".to_owned()),
        change.map(|change| describe(change).to_owned()),
        result.accepted.as_ref().map(acceptance),
        standing.lapsed.as_ref().map(lapsed),
        (standing.new_in_catalogue).then(|| "New only because the catalogue grew".to_owned()),
        (standing.unproved.as_ref()).map(|why| format!("Not proved equivalent: {why}")),
        note.map(|note| format!("Note: {note}")),
    ];
    remarks.into_iter().flatten().collect()
}

/// Whether the verdict is Missed or Infra-error, reviewed or not.
pub(crate) fn is_gap_or_error(result: &MutantResult) -> bool {
    use mutate_model::Verdict::{InfraError, Missed};
    matches!(result.judgement.verdict, Missed | InfraError)
}

pub(crate) fn acceptance(review: &Review) -> String {
    format!("Accepted as {}: {}", review.kind, review.reason)
}

pub(crate) fn describe(change: Change) -> &'static str {
    match change {
        Change::NewlyDetected => "Newly detected",
        Change::OldGap => "The base had this gap too",
        Change::NewInfraError => "New Infra-error: the base did not have it",
        Change::NoBaseVerdict => "The base could not be judged, so this gap counts as new",
        Change::NewGap => "New gap: this change adds it",
        Change::EditedGap => "Edited gap: this change edits code that no test checks",
        Change::LostDetection => "Lost detection: the base's tests caught this",
    }
}

/// What a join does with a field that it does not join.
pub(crate) fn unjoined(field: &UnjoinedField) -> String {
    let name = format!("`{}` of `{}`", field.field, field.domain);
    match &field.taken_from {
        Some(operand) => format!("the join takes {name} from `{operand}` only"),
        None => format!("the join takes {name} from neither operand"),
    }
}

/// The parts of a counterexample that it has, each with its label.
pub(crate) fn counterexample_parts(found: &Counterexample) -> Vec<(&'static str, &str)> {
    let parts = [
        ("Check", Some(&found.check)),
        ("Case", Some(&found.case)),
        ("Stage", found.stage.as_ref()),
        ("Point", found.point.as_ref()),
        ("Concrete", found.concrete.as_ref()),
        ("Abstract", found.abstract_state.as_ref()),
    ];
    (parts.into_iter())
        .filter_map(|(label, text)| Some((label, text?.as_str())))
        .collect()
}

/// "Missed (not-reached)".
pub(crate) fn verdict_and_reason(judgement: &Judgement) -> String {
    match judgement.reason {
        Some(reason) => format!("{} ({reason})", judgement.verdict),
        None => judgement.verdict.to_string(),
    }
}
