//! The commands that a report suggests.

use mutate_model::{Mutant, RunResults, Verdict, shell_words};

use super::finding::{Finding, Subject};
use super::summary::count;
use crate::text::some_of;

/// Something to do, and the command that does it.
pub(crate) struct Step {
    pub(crate) purpose: String,
    pub(crate) command: String,
}

/// `findings` are the run's, the most urgent first.
pub(crate) fn next_steps(results: &RunResults, findings: &[Finding]) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut step = |purpose: &str, command: String| {
        let purpose = purpose.to_owned();
        steps.push(Step { purpose, command });
    };
    let command = |words: &[&str]| command(results, words);
    let open = || findings.iter().filter(|it| it.status.needs_action());
    let missed = || open().filter(|it| it.verdict() == Some(Verdict::Missed));
    if let Some(first) = open().find(|it| it.result().is_some()) {
        step("See a diff and its evidence", command(&["show", &first.id]));
    }
    let mut results_missed = missed().filter_map(Finding::result);
    if results_missed.any(|it| it.exposure.witness.is_none() && it.exposure.no_witness.is_none()) {
        step("Search for the missing tests", command(&["expose"]));
    }
    if missed().next().is_some() {
        let again = match &results.run.audit {
            Some(audit) => command(&["audit", "--base", &audit.base]),
            None => command(&["--missed"]),
        };
        step("After writing a test", again);
    }
    if results.mutants.iter().any(|it| it.fails()) {
        step("Review the open rows", command(&["review"]));
    }
    let grown = count(results, |it| it.standing.new_in_catalogue && it.fails());
    if grown > 0 {
        step(
            &format!("Accept the {grown} that the catalogue added"),
            command(&["accept", "--new-in-catalogue"]),
        );
    }
    let is_site_or_field =
        |it: &&Finding| matches!(it.subject, Subject::LostSite(_) | Subject::UnjoinedField(_));
    if let Some(accept) = (open().find(is_site_or_field)).and_then(|it| accept(results, it)) {
        step("If the code is right as it is", accept);
    }
    let stale: Vec<&str> = (results.run.stale_reviews.iter())
        .map(|review| review.id.as_str())
        .collect();
    if !stale.is_empty() {
        let purpose = format!("Remove stale reviews ({})", some_of(&stale, 2));
        step(&purpose, command(&["prune"]));
    }
    steps
}

/// `mutate` with these arguments, for the run's project.
pub(crate) fn command(results: &RunResults, arguments: &[&str]) -> String {
    let project = match &results.run.replay_args[..] {
        [flag, directory, ..] if flag == "-d" => vec![flag.as_str(), directory],
        _ => Vec::new(),
    };
    shell_words([&["mutate"], arguments, &project].concat())
}

/// The command that accepts a row into the baseline, where it is open and can be accepted.
pub(crate) fn accept(results: &RunResults, finding: &Finding) -> Option<String> {
    let kind = match finding.result() {
        Some(result) if !result.is_open() => return None,
        Some(_) => "known",
        None if finding.accepted().is_some() => return None,
        None => "not-a-fault",
    };
    let id = finding.command_id()?;
    Some(command(
        results,
        &["accept", id, "--as", kind, "--reason", "TEXT"],
    ))
}

/// The command that judges this mutant again as the run did.
pub(crate) fn replay(results: &RunResults, mutant: &Mutant) -> String {
    let arguments = results.run.replay_args.iter().map(String::as_str);
    let words = ["mutate", "--mutant", mutant.id.as_str()].into_iter();
    shell_words(words.chain(arguments))
}
