//! What a run judged and with what, and the limits of its evidence. Every full report states both.

use mutate_model::{RunDetails, RunInfo, shell_words};

use crate::text::counted;

pub(crate) const COMMAND: &str = "Command";

/// What the verdicts do not show.
pub(crate) const LIMITS: [&str; 3] = [
    "A verdict is about one mutant and these tests. Detecting every mutant does not show that the \
     analyzer is free of faults.",
    "Faults were tried one at a time, and only in the core and at the sites that mutate \
     recognised. Code inside macros is not mutated.",
    "A Missed mutant may be harmless. A witness shows that it is a real fault; a review can \
     accept it.",
];

/// What was judged and with what, as labelled values.
pub(crate) fn run_info(run: &RunDetails) -> Vec<(&'static str, String)> {
    let mut facts = vec![("Revision", revision(run))];
    if let Some(audit) = &run.audit {
        let base = format!("{} (merge base with {})", audit.merge_base, audit.base);
        facts.push(("Base", base));
    }
    facts.push(("Workspace", run.workspace.clone()));
    if let Some(core) = run.core.as_ref().filter(|core| !core.paths.is_empty()) {
        let source = if core.named { "named" } else { "guessed" };
        facts.push(("Core", format!("{} ({source})", core.paths.join(", "))));
    }
    facts.push(("Toolchain", run.toolchain.clone()));
    facts.push(("Prepare", shell_words(&run.prepare)));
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

/// A file of the workspace, named from the repository's root as code hosts do.
pub(crate) fn repository_path(run: &RunInfo, file: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in run.workspace.split('/').chain(file.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
