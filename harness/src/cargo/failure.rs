//! Tells a build that the compiler rejected from one that failed for another cause.

use mutate_model::Reason;

use super::messages::{CompileError, Messages};
use crate::process::{Ending, Finished, last_lines};

/// Signs that the machine, not the source, stopped the compiler.
const MACHINE_FAULTS: [&str; 4] = [
    "(signal: ",
    "No space left on device",
    "Disk quota exceeded",
    "memory allocation of",
];

pub(crate) enum BuildFailure {
    /// The compiler found these errors in the source, and nothing else went wrong.
    Rejected(Vec<CompileError>),
    /// Anything else, with what cargo printed.
    Broken(Reason, String),
}

impl BuildFailure {
    pub(crate) fn output(&self) -> String {
        match self {
            Self::Rejected(errors) => errors
                .iter()
                .take(5)
                .map(|error| error.rendered.as_str())
                .collect(),
            Self::Broken(_, output) => output.clone(),
        }
    }
}

pub(super) fn failure(finished: &Finished, messages: Messages) -> BuildFailure {
    let machine_fault = MACHINE_FAULTS
        .iter()
        .any(|sign| finished.stderr.contains(sign));
    let exited = matches!(finished.ending, Ending::Exited(status) if status.code().is_some());
    if exited && !machine_fault && messages.faults.is_empty() && !messages.errors.is_empty() {
        return BuildFailure::Rejected(messages.errors);
    }
    let reason = if finished.ending == Ending::TimedOut {
        Reason::Timeout
    } else {
        Reason::Build
    };
    let errors = messages
        .errors
        .into_iter()
        .take(5)
        .map(|error| error.rendered);
    let is_progress = |line: &&str| {
        ["Compiling ", "Download", "Fresh "]
            .iter()
            .any(|word| line.trim_start().starts_with(word))
    };
    let errors_of_cargo: Vec<&str> = finished
        .stderr
        .lines()
        .filter(|line| !is_progress(line))
        .collect();
    let output: String = errors
        .chain(messages.faults)
        .chain([errors_of_cargo.join("\n")])
        .collect();
    BuildFailure::Broken(reason, last_lines(&output, 60))
}
