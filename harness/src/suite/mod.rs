//! The oracle suite: its test binaries and doctests, how to run a part of it, and what the output means.

mod command;
pub(crate) mod libtest;
mod outcome;
mod repeat;
mod runner;
mod switch_file;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::time::Duration;

pub(crate) use command::CommandSuite;
pub use command::failure_pattern;
pub(crate) use outcome::{Failure, Inconclusive, Outcome};
pub(crate) use repeat::repeat;
pub(crate) use runner::{Divergence, HashSeed, RunSettings, Runner, Selection, TestRun};
pub(crate) use switch_file::{Hits, SWITCH_FILE_VARIABLE, SwitchFile};

use crate::process::Invocation;

/// By a key that is the same in every worktree and under every mutant.
pub(crate) type Programs = BTreeMap<String, Program>;

/// An executable that holds tests.
#[derive(Clone)]
pub(crate) struct Program {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    /// Without arguments.
    pub(crate) invocation: Invocation,
    /// Those that the user gave for the tests.
    pub(crate) args: Vec<OsString>,
    /// For a command, the lines that name a failure.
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

/// The smallest part of the suite that passes by itself on the unmutated tree.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub(crate) program: String,
    pub(crate) name: String,
    /// The libtest tests that it runs: one, as a rule. Empty for any other kind of program.
    pub(crate) members: Vec<String>,
    /// Whether it may share a process with other tests of its program.
    pub(crate) can_share_process: bool,
    /// With no mutant, the start of its process included.
    pub(crate) duration: Duration,
    /// With no mutant.
    pub(crate) hits: Hits,
}
