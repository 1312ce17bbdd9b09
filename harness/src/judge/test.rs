//! A test as the judge sees it: what to run, how long it takes, and which sites it reaches.

use std::time::Duration;

use crate::suite::{Hits, Part, Programs, TestHistory};

pub(super) struct Suite {
    pub(super) tests: Vec<Test>,
    /// Whether only one test process may run at a time.
    pub(super) serial: bool,
    pub(super) writes_into_tree: bool,
    /// Set where the switches' larger frames overflow the usual stack.
    pub(super) stack_bytes: Option<u64>,
}

/// One test, or several that are only run together.
pub(super) struct Test {
    pub(super) name: String,
    /// Never empty. There are several only where binaries must run in cargo's order.
    pub(super) selections: Vec<Selection>,
    pub(super) can_share_process: bool,
    /// Whether it may write a file that another process of the suite reads.
    pub(super) writes_files: bool,
    pub(super) duration: Duration,
    pub(super) hits: Hits,
    pub(super) history: TestHistory,
}

/// Tests of one program, which is named by its key.
#[derive(Clone)]
pub(super) struct Selection {
    pub(super) program: String,
    /// Empty for a program that can only run whole.
    pub(super) members: Vec<String>,
}

impl Selection {
    pub(super) fn part<'a>(&'a self, programs: &'a Programs) -> Part<'a> {
        Part {
            program: &programs[&self.program],
            members: self.members.iter().map(String::as_str).collect(),
        }
    }

    /// Whether these are several libtest tests, or several programs.
    pub(super) fn are_several(selections: &[Self]) -> bool {
        selections.len() > 1 || selections[0].members.len() > 1
    }
}

impl Test {
    pub(super) fn program(&self) -> &str {
        &self.selections[0].program
    }

    pub(super) fn is_built_in(&self, programs: &Programs) -> bool {
        (self.selections.iter()).all(|selection| programs.contains_key(&selection.program))
    }
}
