//! What every report says about one mutant.

use mutate_model::{
    Change, Counterexample, Judged, Judgement, LostSite, Mutant, Reason, Results, Review, Verdict,
    shell_words,
};

use crate::text::{counted, some_of};

pub(crate) fn place(mutant: &Mutant) -> String {
    format!("{}:{}", mutant.file, mutant.line)
}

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

/// The evidence for a verdict, in a line.
pub(crate) fn evidence(judgement: &Judgement) -> String {
    if !judgement.detected_by.is_empty() {
        return format!("Fails {}", some_of(&judgement.detected_by, 1));
    }
    match (judgement.reason, &judgement.detail) {
        (Some(Reason::NotReached), _) => "No test runs this code".to_owned(),
        (Some(Reason::Reached), _) if !judgement.reached_by.is_empty() => format!(
            "Reached by {}, and none failed",
            counted(judgement.reached_by.len(), "test")
        ),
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
        Some(Reason::NotCompiled) => "The site is not part of this build",
        Some(Reason::CompileError) => "It does not compile",
        Some(Reason::Timeout) => "A test ran out of time",
        Some(Reason::Diverged) => "The analysis did not converge",
        Some(_) => "See the log",
    }
}

/// The evidence, and then whatever else a reviewer should know, a sentence each.
pub(crate) fn evidence_and_remarks(judged: &Judged) -> Vec<String> {
    let mut lines = vec![evidence(&judged.judgement)];
    lines.extend(remarks(judged));
    lines
}

/// What the audit, the baseline and the operator have to add to a verdict.
pub(crate) fn remarks(judged: &Judged) -> Vec<String> {
    let standing = &judged.standing;
    let lapsed = |review: &Review| {
        format!(
            "Its review lapsed when the function changed (was {}: {})",
            review.kind, review.reason
        )
    };
    let note = judged.mutant.note.as_ref().filter(|_| judged.is_open());
    let remarks = [
        standing.change.map(|change| describe(change).to_owned()),
        judged.accepted.as_ref().map(acceptance),
        standing.lapsed.as_ref().map(lapsed),
        (standing.new_in_catalogue).then(|| "New only because the catalogue grew".to_owned()),
        (standing.unproved.as_ref()).map(|why| format!("Not proved equivalent: {why}")),
        note.map(|note| format!("Note: {note}")),
    ];
    remarks.into_iter().flatten().collect()
}

fn acceptance(review: &Review) -> String {
    format!("Accepted as {}: {}", review.kind, review.reason)
}

fn describe(change: Change) -> &'static str {
    match change {
        Change::NewlyDetected => "Newly detected",
        Change::OldGap => "The base had this gap too",
        Change::NewInfraError => "New Infra-error: the base did not have it",
        Change::NoBaseVerdict => {
            "The base could not be judged, so nothing shows that this gap is old"
        }
        Change::NewGap => "New gap: this change adds it",
        Change::EditedGap => "Edited gap: this change edits code that no test guards",
        Change::LostDetection => "Lost detection: the base's tests caught this",
    }
}

/// What a lost site means, and what the author said about it.
pub(crate) fn lost_site(site: &LostSite) -> Vec<String> {
    let advice = "The code may now hold that very fault, or have moved into a macro";
    vec![
        "The base had this mutant, and it can no longer be made".to_owned(),
        site.accepted.as_ref().map_or(advice.to_owned(), acceptance),
    ]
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

/// The command that judges this mutant again as the run did.
pub(crate) fn replay(results: &Results, mutant: &Mutant) -> String {
    let arguments = results.run.replay_args.iter().map(String::as_str);
    let words = ["mutate", "--mutant", mutant.id.as_str()].into_iter();
    shell_words(words.chain(arguments))
}

/// The mutants in the order of their urgency, the most urgent last, and then by place.
pub(crate) fn by_urgency(results: &Results) -> Vec<&Judged> {
    let mut ordered: Vec<&Judged> = results.mutants.iter().collect();
    ordered.sort_by_key(|judged| {
        let Mutant { file, line, .. } = &judged.mutant;
        (
            urgency(judged.judgement.verdict),
            judged.fails(),
            file,
            *line,
        )
    });
    ordered
}

pub(crate) fn urgency(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Detected => 0,
        Verdict::Equivalent => 1,
        Verdict::Invalid => 2,
        Verdict::InfraError => 3,
        Verdict::Missed => 4,
    }
}

/// The lines of a patch from its first hunk on.
pub(crate) fn hunks(patch: &str) -> impl Iterator<Item = &str> {
    patch.lines().skip_while(|line| !line.starts_with("@@"))
}

/// Whether a short report gives the mutant a row. An audit tells only what the change did.
pub(crate) fn is_news(results: &Results, judged: &Judged) -> bool {
    let change = judged.standing.change;
    results.run.audit.is_none() || change.is_some_and(|change| change != Change::OldGap)
}
