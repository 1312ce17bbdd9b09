//! The test that `mutate show` offers for a Missed mutant.

use crate::fixture::{Fixture, Run};

#[test]
fn a_missed_mutant_is_shown_with_a_law_that_compiles_with_no_new_dependency() {
    let fixture = Fixture::new();
    let judging = fixture.judge(&[]);
    let show = |field| {
        let id = judging.losing(field)[0]["id"].as_str().unwrap();
        fixture.mutate(&["show", id, "--out", judging.out.to_str().unwrap()])
    };
    assert!(!show("open").exits(0).stdout.contains("#[test]"));
    let shown = show("closed");
    shown.exits(0).says("let result = State::join(&a, &b);");
    let test = &shown.stdout[shown.stdout.find("#[cfg(test)]").unwrap()..];
    fixture.write("src/lib.rs", &(fixture.read("src/lib.rs") + test));
    Run::of(fixture.program("cargo").args(["test", "--lib", "join_law"]))
        .says("not yet implemented: two values");
}
