//! The circumstances of a run and the limits of its evidence, which every full report states.

use mutate_model::{Mutant, RunInfo};

use crate::text::counted;

pub(crate) const COMMAND: &str = "Command";

/// How far the verdicts go.
pub(crate) const LIMITS: [&str; 3] = [
    "A verdict is about one mutant and these tests. Detecting every mutant does not show that the \
     analyzer is free of faults.",
    "Only the catalogue's faults were tried, one at a time, at the sites that were recognised. \
     Code inside macros is not mutated.",
    "A Missed mutant may be harmless. Passing tests cannot tell that from a gap; a review can.",
];

/// What was judged and with what, as labelled values.
pub(crate) fn run_info(run: &RunInfo) -> Vec<(&'static str, String)> {
    let mut facts = vec![("Revision", revision(run))];
    if let Some(audit) = &run.audit {
        let base = format!("{} (merge base with {})", audit.merge_base, audit.base);
        facts.push(("Base", base));
    }
    facts.push(("Workspace", run.workspace.clone()));
    facts.push(("Toolchain", run.toolchain.clone()));
    let commands = run.commands.iter();
    facts.extend(commands.map(|command| (COMMAND, command.clone())));
    if run.tests > 0 {
        let passed = format!("{} passed with no mutant", counted(run.tests, "test"));
        facts.push(("Suite", passed));
    }
    let tool = format!("mutate {}, catalogue {}", run.version, run.catalogue);
    facts.push(("Tool", tool));
    facts.retain(|(_, value)| !value.is_empty());
    facts
}

fn revision(run: &RunInfo) -> String {
    match &run.revision {
        Some(commit) if run.dirty => format!("{commit}, with uncommitted changes"),
        Some(commit) => commit.clone(),
        None => "none (the tree has no commit)".to_owned(),
    }
}

pub(crate) fn title(run: &RunInfo) -> &'static str {
    match run.audit {
        Some(_) => "Mutation audit",
        None => "Mutation report",
    }
}

/// The mutant's file from the repository's root, which is how code hosts name files.
pub(crate) fn repository_path(run: &RunInfo, mutant: &Mutant) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in run.workspace.split('/').chain(mutant.file.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
