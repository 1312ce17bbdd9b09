//! Whether a Missed mutant changed anything in the tests that reach it.

use crate::fixture::{Fixture, Judging};

/// The join is generic, with no `Debug` bound, and `State` has no `Debug` at all.
const SETS: &str = "\
use std::collections::HashSet;
use std::hash::Hash;

pub struct State<T> {
    pub open: HashSet<T>,
    pub closed: HashSet<T>,
}

impl<T: Copy + Eq + Hash> State<T> {
    pub fn leq(&self, other: &Self) -> bool {
        self.open.is_subset(&other.open) && self.closed.is_subset(&other.closed)
    }

    pub fn join(&mut self, other: &Self) {
        self.open.extend(other.open.iter().copied());
        self.closed.extend(other.closed.iter().copied());
    }
}

pub struct DataflowAnalysis;
";

/// `open` gains an element, and `closed` is given only what it has.
fn joining(element: &str) -> Fixture {
    let fixture = Fixture::new();
    let test = format!(
        "#[derive(Clone, Copy, PartialEq, Eq, Hash)]\nstruct Unprintable(u8);\n\
         #[test]\nfn joins() {{\n\
             let state = |open: u8| flow::State {{\n\
                 open: [open].map({element}).into(),\n\
                 closed: [1, 2, 3, 4, 5, 6, 7].map({element}).into(),\n\
             }};\n\
             state(1).join(&state(2));\n\
         }}\n"
    );
    fixture
        .write("src/lib.rs", SETS)
        .write("tests/oracle.rs", test);
    fixture
}

#[track_caller]
fn infection<'a>(judging: &'a Judging, field: &str) -> &'a str {
    let skips = |it: &&serde_json::Value| it["description"].as_str().unwrap().ends_with("`other`");
    let mutant = judging.losing(field).into_iter().find(skips).unwrap();
    mutant["infection"].as_str().unwrap()
}

#[test]
fn a_skipped_insert_changes_something_only_if_the_element_is_new() {
    let fixture = joining("u8::from");
    for judging in [fixture.judge(&[]), fixture.judge(&[])] {
        assert_eq!(infection(&judging, "open"), "changed");
        assert_eq!(infection(&judging, "closed"), "unchanged");
        judging.run.says("add an assertion").says("add an input");
    }
}

#[test]
fn values_that_cannot_be_printed_are_not_taken_to_be_unchanged() {
    let judging = joining("Unprintable").judge(&[]);
    assert_eq!(infection(&judging, "open"), "unknown");
    assert_eq!(infection(&judging, "closed"), "unknown");
}

#[test]
fn a_value_that_differs_on_every_run_is_not_taken_for_a_change() {
    let judging = joining("|it: u8| (it, std::process::id())").judge(&[]);
    assert_eq!(infection(&judging, "closed"), "unknown");
}

#[test]
fn only_reached_and_missed_mutants_have_an_infection() {
    let fixture = Fixture::new();
    let judging = fixture.judge(&[]);
    judging.as_usual();
    assert_eq!(infection(&judging, "closed"), "changed");
    assert!(
        judging
            .losing("open")
            .iter()
            .all(|it| it.get("infection").is_none())
    );
}

#[test]
fn an_audit_measures_changed_lines_and_the_next_run_the_rest_without_judging_again() {
    let fixture = joining("u8::from");
    fixture.commit("start").replace(
        "src/lib.rs",
        "other.open.iter().copied()",
        "other.open.iter().cloned()",
    );
    let audit = fixture.audit("HEAD");
    assert_eq!(infection(&audit, "open"), "changed");
    assert_eq!(infection(&audit, "closed"), "unknown");

    let judging = fixture.judge(&[]);
    assert_eq!(infection(&judging, "open"), "changed");
    assert_eq!(infection(&judging, "closed"), "unchanged");
    assert!(
        judging
            .losing("closed")
            .iter()
            .all(|it| it["reused"] == true)
    );
}
