//! The test suite: its binaries and doctests, how to run a part of it, and what the output means.

mod command;
pub(crate) mod libtest;
mod outcome;
mod repeat;
mod runner;
mod switch_file;

use std::collections::BTreeMap;
use std::ffi::OsString;

pub(crate) use command::CommandSuite;
pub use command::failure_pattern;
pub(crate) use outcome::{Failure, Inconclusive, Outcome};
pub(crate) use repeat::{Repeated, TestHistory, repeat_failure};
pub(crate) use runner::{Divergence, HashSeed, Part, RunSettings, Runner, TestRun};
pub(crate) use switch_file::{Hits, SWITCH_FILE_VARIABLE, SwitchFile, WatchRecord};

use crate::process::Invocation;

/// By a key that is the same in every worktree and under every mutant.
pub(crate) type Programs = BTreeMap<String, Program>;

/// An executable that holds tests.
#[derive(Clone)]
pub(crate) struct Program {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    /// Its place in the order in which cargo runs the programs.
    pub(crate) position: usize,
    /// The runner, if there is one, and the binary.
    pub(crate) invocation: Invocation,
    /// The arguments that the user gave for the tests.
    pub(crate) args: Vec<OsString>,
    /// For a command, the user's pattern for the lines that name a failure.
    pub(crate) failure: Option<regex::Regex>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Libtest,
    /// A `harness = false` target, which can only be run whole.
    Custom,
    /// The command that the settings name, which can only be run whole.
    Command,
    Doctest {
        should_panic: bool,
    },
}

impl Program {
    pub(crate) fn is_doctest(&self) -> bool {
        matches!(self.kind, Kind::Doctest { .. })
    }

    /// Empty for a command.
    pub(crate) fn package(&self) -> &str {
        let name = self.invocation.variable("CARGO_PKG_NAME");
        let name = name.filter(|_| self.kind != Kind::Command);
        name.and_then(|it| it.to_str()).unwrap_or_default()
    }

    /// The number of test threads that the user asked for.
    pub(crate) fn threads(&self) -> Option<&str> {
        let args = self.args.iter().filter_map(|arg| arg.to_str());
        let mut args = args.flat_map(|arg| arg.split('='));
        let named = args
            .find(|arg| *arg == "--test-threads")
            .and_then(|_| args.next());
        named.or_else(|| self.invocation.variable("RUST_TEST_THREADS")?.to_str())
    }
}

/// `programs` with their keys, in the order in which cargo runs them.
pub(crate) fn in_cargo_order(programs: &Programs) -> Vec<(&String, &Program)> {
    let mut ordered = Vec::from_iter(programs);
    ordered.sort_by_key(|(_, program)| (program.is_doctest(), program.position));
    ordered
}
