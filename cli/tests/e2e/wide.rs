//! Wide mutants: where they are made, when they gate, and what an audit says of changes to the core.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::fixture::{Fixture, Judging};
use crate::ownership::{obscured, ownership, renamed};

const NAMED_CORE: &str = "core = [\"src\"]\n";

fn places(fixture: &Fixture) -> BTreeSet<(String, u64)> {
    let listed = fixture.mutate(&["list", "--json", "--core", "src"]);
    let mutants: Vec<Value> = serde_json::from_str(&listed.exits(0).stdout).unwrap();
    let place = |it: &Value| {
        (
            it["file"].as_str().unwrap().to_owned(),
            it["line"].as_u64().unwrap(),
        )
    };
    mutants.iter().map(place).collect()
}

#[test]
fn meaningless_names_leave_the_mutated_places_of_a_named_core() {
    let (fixture, copy) = (ownership(), Fixture::empty());
    let mut names = fixture.names(
        "src",
        r"\b(?:mod|struct|enum|type|fn|let mut|let|for) (\w+)",
    );
    names.extend(fixture.names("src", r"\b(\w+): [&A-Za-z]"));
    names.extend(fixture.names("src", r"(?m)^    ([A-Z]\w+)(?:[,(]| \{)"));
    // These words belong to the language or to its library too.
    let kept = "Err Ok Some Self _ default fmt insert mod mut self next new from len";
    names.retain(|name| !kept.split(' ').any(|word| word == name));
    assert!(names.len() > 300 && names.contains("transfer") && names.contains("State"));
    copy.write(
        "Cargo.toml",
        fixture.read("Cargo.toml").replace("ownership", "zq"),
    );
    for file in fixture.rust_files("src") {
        copy.write(
            obscured(&file, &names),
            obscured(&fixture.read(&file), &names),
        );
    }
    let (before, after) = (places(&fixture), places(&copy));
    let is_kept = |(file, line): &&(String, u64)| after.contains(&(obscured(file, &names), *line));
    let lost: Vec<_> = before.iter().filter(|place| !is_kept(place)).collect();
    println!(
        "{} of {} places are lost: {lost:?}",
        lost.len(),
        before.len()
    );
    assert!(before.len() > 150 && lost.len() * 20 <= before.len());
}

#[test]
fn a_missed_wide_mutant_fails_a_run_only_in_a_named_core() {
    let fixture = Fixture::new();
    let wide = ["--tier", "wide", "--operator", "join-drop"];
    let guessed = fixture.judge_with(&mut fixture.following(&wide));
    guessed
        .run
        .exits(0)
        .says("Guessed core: src")
        .says("Advisory");
    assert!(
        guessed
            .mutants()
            .iter()
            .all(|it| it["advisory"] == true && it["tier"] == "wide")
    );
    fixture
        .then(&[&wide[..], &["--core", "src"]].concat())
        .exits(2);
    fixture
        .write("mutants.toml", NAMED_CORE)
        .then(&wide)
        .exits(2);
    fixture
        .then(&["list", "--core", "elsewhere"])
        .exits(1)
        .says("elsewhere");
}

fn audit(fixture: &Fixture, flags: &[&str]) -> Judging {
    let args = [&["audit", "--base", "HEAD"], flags].concat();
    fixture.judge_with(&mut fixture.following(&args))
}

fn add_instruction(fixture: &Fixture, variant: &str, arm: &str) {
    let last_arm = "        // The checker reports `asm`";
    fixture
        .replace(
            "src/syntax/mod.rs",
            "    Use(Handle),\n",
            &format!("    Use(Handle),\n    {variant},\n"),
        )
        .replace(
            "src/transfer.rs",
            last_arm,
            &format!("        {arm}\n{last_arm}"),
        );
}

/// The four changes share one copy, and so its builds.
#[test]
fn an_audit_catches_four_buggy_changes_that_the_tests_pass() {
    let fixture = ownership();
    fixture.commit("Start");
    let check = |file: &str, flags: &[&str], named: &str| {
        let flags = [&["-f", file], flags].concat();
        let gated = audit(&fixture, &[&["--core", "src"], &flags[..]].concat());
        gated.run.exits(2).says(named);
        audit(&fixture, &["-f", file]).run.says(named);
        gated
    };
    let undo = || fixture.git(&["checkout", "."]);

    // The source of a move keeps its resource.
    let arm = "Op::Move(target, source) => state.handles[target] = state.handles[source].clone(),";
    add_instruction(&fixture, "Move(Handle, Handle)", arm);
    check("transfer.rs", &[], "Op::Move").run.says("New gap");
    undo();

    add_instruction(&fixture, "Foreign(Handle)", "Op::Foreign(_) => {}");
    let strict = check("transfer.rs", &["--strict"], "Op::Foreign(_)");
    assert_eq!(
        strict.results["run"]["unexamined"][0]["arms"][0]["pattern"],
        "Op::Foreign(_)"
    );
    audit(&fixture, &["--core", "src", "-f", "transfer.rs"])
        .run
        .exits(0);
    undo();

    let state = "src/domain/state.rs";
    fixture
        .replace(
            state,
            "    pub handles:",
            "    pub tainted: bool,\n    pub handles:",
        )
        .replace(
            state,
            "            handles,\n",
            "            handles,\n            tainted: false,\n",
        )
        .replace(
            state,
            "            resources,\n",
            "            resources,\n            tainted: self.tainted,\n",
        );
    let unjoined = check("state.rs", &[], "`tainted`");
    assert_eq!(
        unjoined.results["run"]["unjoined_fields"][0]["taken_from"],
        "self"
    );
    undo();

    fixture.replace(
        "src/domain/status.rs",
        "self.open || self.escaped",
        "self.open && self.escaped",
    );
    check("status.rs", &[], "after_escape");
}

#[test]
fn a_field_left_out_of_the_join_fails_the_audit_until_it_is_accepted() {
    let fixture = Fixture::new();
    fixture
        .write("mutants.toml", NAMED_CORE)
        .commit("Start")
        .add_field();
    fixture.replace("src/lib.rs", "self.escaped | other.escaped", "self.escaped");
    let failed = fixture.audit("HEAD");
    failed.run.exits(2).says("`escaped`");
    let id = failed.results["run"]["unjoined_fields"][0]["id"]
        .as_str()
        .unwrap();
    fixture.accept(&[id]).exits(0);
    fixture.audit("HEAD").run.exits(0);
    // The acknowledgement is for the join as it was.
    fixture.replace(
        "src/lib.rs",
        "self.open | other.open",
        "other.open | self.open",
    );
    fixture.audit("HEAD").run.exits(2);
}

#[test]
fn renaming_every_field_and_function_of_the_domain_keeps_the_audit_green_and_the_reviews() {
    let fixture = ownership();
    fixture.write("mutants.toml", "core = [\"src/domain\"]\n");
    let judge = || fixture.judge_with(&mut fixture.following(&["-f", "src/domain"]));
    let accepted = |judging: &Judging| {
        judging
            .mutants()
            .iter()
            .filter(|it| !it["accepted"].is_null())
            .count()
    };
    judge().run.exits(2);
    fixture.accept(&["--open"]).exits(0);
    let reviewed = accepted(&judge());
    fixture.commit("Adopt mutate");

    let mut names = fixture.names("src/domain", r"\bfn (\w+)");
    names.extend(fixture.names("src/domain", r"(?m)^    pub (\w+):"));
    let rename_and_audit = |rename: &dyn Fn(&str) -> String| {
        // A module may have the name of a function, and `result` is one of the standard library's.
        let is_path = |line: &str| {
            ["mod ", "pub use ", "std::result"]
                .iter()
                .any(|it| line.contains(it))
        };
        fixture.git(&["checkout", "src"]);
        for file in fixture.rust_files("src") {
            let text = fixture.read(&file);
            let lines = text.split_inclusive('\n').map(|line| {
                if is_path(line) {
                    line.to_owned()
                } else {
                    rename(line)
                }
            });
            fixture.write(&file, String::from_iter(lines));
        }
        audit(&fixture, &["-f", "src/domain"]).run.exits(0);
    };
    rename_and_audit(&|line| renamed(line, &names, |_, name| format!("{name}_abstractly")));
    let after = judge();
    after.run.exits(0);
    assert!(reviewed > 30);
    // The longer names hide one role, so the review of its mutant is stale.
    assert_eq!(
        after.results["run"]["stale_reviews"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert_eq!(accepted(&after), reviewed - 1);
    // Such names hide some roles, so some named mutants give way to wide ones.
    rename_and_audit(&|line| obscured(line, &names));
}
