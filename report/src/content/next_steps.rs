//! What follows from a run: its conclusion, and the steps to take next.

use mutate_model::{Judged, LostRequirement, Results, Verdict, shell_words};

use crate::content::summary::count;
use crate::text::{counted, some_of};

/// Something to do, and the command that does it.
pub(crate) struct Step {
    pub(crate) purpose: String,
    pub(crate) command: String,
}

/// The gaps that need a test, or that none was found: a sentence for each kind.
pub(crate) fn conclusion(results: &Results) -> Vec<String> {
    let is_infra = |judged: &Judged| judged.judgement.verdict == Verdict::InfraError;
    let gaps = count(results, |judged| judged.fails() && !is_infra(judged));
    let unanswered = count(results, |judged| judged.fails() && is_infra(judged));
    let lost_sites = results.open_lost_sites().count();

    let mut sentences = Vec::new();
    if gaps > 0 {
        let gaps = counted(gaps, "gap");
        sentences.push(match results.run.audit {
            Some(_) => format!("This change leaves {gaps} in need of a test."),
            None => {
                format!("The tests have {gaps}: each open Missed mutant needs a test or a review.")
            }
        });
    }
    if lost_sites > 0 {
        sentences.push(format!(
            "This change loses {} while the function or field remains: check for a committed fault.",
            counted(lost_sites, "mutant")
        ));
    }
    sentences.extend(results.run.lost_requirements.iter().map(lost_requirement));
    if unanswered > 0 {
        let mutants = counted(unanswered, "mutant");
        sentences.push(format!("There is no trustworthy answer for {mutants}."));
    }
    if sentences.is_empty() {
        sentences.push(nothing_found(results));
    }
    sentences
}

pub(crate) fn lost_requirement(lost: &LostRequirement) -> String {
    match lost.verdict {
        Some(verdict) => format!("Required mutant {} is {verdict}, not Detected.", lost.id),
        None => format!("Required mutant {} no longer exists.", lost.id),
    }
}

fn nothing_found(results: &Results) -> String {
    let judged = count(results, |it| it.judgement.verdict != Verdict::Invalid);
    let among = counted(judged, "mutant");
    match &results.run.audit {
        Some(audit) if audit.unaffected => {
            "This change touches no input of the build or the tests, so nothing was judged.".into()
        }
        _ if judged == 0 => "Nothing was judged, so this run says nothing about the tests.".into(),
        Some(_) => format!("This change makes nothing worse among the {among} judged."),
        None if results.mutants.iter().any(|it| it.accepted.is_some()) => {
            format!("No gap beyond those reviewed was found among the {among} judged.")
        }
        None => format!("No gap was found among the {among} judged."),
    }
}

pub(crate) fn next_steps(results: &Results) -> Vec<Step> {
    let project = match &results.run.replay_args[..] {
        [flag, folder, ..] if flag == "-d" => format!(" -d {}", shell_words([folder])),
        _ => String::new(),
    };
    let mut steps = Vec::new();
    let mut step = |purpose: &str, command: &str| {
        steps.push(Step {
            purpose: purpose.to_owned(),
            command: format!("{command}{project}"),
        });
    };
    let failing = || results.mutants.iter().filter(|judged| judged.fails());
    let missed = failing().find(|judged| judged.judgement.verdict == Verdict::Missed);
    if let Some(first) = missed.or_else(|| failing().next()) {
        step(
            "See a diff and its evidence",
            &format!("mutate show {}", first.mutant.id),
        );
        step("Go through the open rows", "mutate review");
    }
    if missed.is_some() {
        let again = results
            .run
            .audit
            .as_ref()
            .map(|audit| format!("mutate audit --base {}", shell_words([&audit.base])));
        step(
            "After writing a test",
            again.as_deref().unwrap_or("mutate --missed"),
        );
    }
    let grown = count(results, |judged| judged.standing.new_in_catalogue);
    if grown > 0 {
        step(
            &format!("Accept the {grown} that the catalogue added"),
            "mutate accept --new-in-catalogue",
        );
    }
    if let Some(site) = results.open_lost_sites().next() {
        step(
            "Acknowledge a lost site",
            &format!(
                "mutate accept {} --as not-a-fault --reason TEXT",
                site.mutant.id
            ),
        );
    }
    let stale: Vec<&str> = (results.run.stale_reviews.iter())
        .map(|review| review.id.as_str())
        .collect();
    if !stale.is_empty() {
        step(
            &format!("Remove stale reviews ({})", some_of(&stale, 2)),
            "mutate prune",
        );
    }
    steps
}
