//! `mutate list` and the filters that it shares with runs. Nothing here builds.

use std::collections::BTreeSet;
use std::fs::File;

use serde_json::Value;

use crate::fixture::{ANALYZER, Fixture, MANIFEST, Run};

impl Fixture {
    /// The entries of `list --json`.
    #[track_caller]
    pub(crate) fn listed(&self, args: &[&str]) -> Vec<Value> {
        let run = self.mutate(&[&["list", "--json"], args].concat());
        serde_json::from_str(&run.exits(0).stdout).unwrap()
    }

    #[track_caller]
    fn lines_of_named_mutants(&self, args: &[&str]) -> Vec<u64> {
        let listed = self.listed(&[&["--tier", "named"], args].concat());
        Vec::from_iter(BTreeSet::from_iter(
            listed.iter().flat_map(|it| it["line"].as_u64()),
        ))
    }
}

#[test]
fn listing_needs_no_cargo_no_dependency_and_not_every_member() {
    let fixture = Fixture::new();
    let before = fixture.listed(&[]);
    assert!(!before.is_empty());
    fixture
        .append(
            "Cargo.toml",
            "members = ['absent']\n[dependencies]\ngone = { path = 'gone' }\n",
        )
        .write(
            "rust-toolchain.toml",
            "[toolchain]\nchannel = 'not-installed'\n",
        );
    let without_tools = |args: &[&str]| Run::of(fixture.command(args).env("PATH", ""));
    let run = without_tools(&["list", "--json"]);
    run.exits(0).says("absent/Cargo.toml");
    assert_eq!(
        serde_json::from_str::<Vec<Value>>(&run.stdout).unwrap(),
        before
    );
    without_tools(&["inventory"]).exits(0).says("State::join");
    without_tools(&["init"]).exits(0);

    fixture.append("Cargo.toml", "[broken\n");
    without_tools(&["list"]).exits(4).says("Cargo.toml:10:");
}

#[test]
fn a_path_dependency_that_is_no_member_is_named() {
    let fixture = Fixture::empty();
    let tool = MANIFEST.replace("flow", "tool") + "[dependencies]\nflow = { path = 'inner' }\n";
    fixture
        .write("Cargo.toml", tool)
        .write("src/lib.rs", "")
        .write("inner/Cargo.toml", MANIFEST)
        .write("inner/src/lib.rs", ANALYZER);
    fixture.mutate(&["list"]).exits(0).says("`flow` (inner)");
    fixture.append("Cargo.toml", "[workspace]\n");
    assert!(!fixture.listed(&[]).is_empty());
}

#[test]
fn a_file_filter_takes_lines_and_is_named_when_it_chooses_nothing() {
    let fixture = Fixture::new();
    let lines = |filter| fixture.lines_of_named_mutants(&["-f", filter]);
    assert_eq!(lines("src/lib.rs"), [13, 17, 18, 19]);
    assert_eq!(lines("src/lib.rs:12-18"), [13, 17, 18]);
    // The mutants that replace the whole state start on line 17.
    assert_eq!(lines("lib.rs:19"), [17, 19]);
    (fixture
        .mutate(&[
            "list",
            "-f",
            "src",
            "-f",
            "src/lbi.rs",
            "-f",
            "src/lib.rs:1-2",
        ])
        .exits(0))
    .says("`-f src/lbi.rs` matches no source file")
    .says("Did you mean `src/lib.rs`?")
    .says("`-f src/lib.rs:1-2` matches source that has no mutant");
    for bad in [
        "src/lib.rs:9-3",
        "src/lib.rs:0",
        "src/lib.rs:3-",
        "src/lib.rs:",
    ] {
        fixture
            .mutate(&["list", "-f", bad])
            .exits(1)
            .says("FILE:FROM-TO");
    }
}

#[test]
fn a_diff_chooses_the_mutants_on_its_changed_lines() {
    let mut fixture = Fixture::empty();
    fixture
        .write_analyzer("my rust/")
        .write("README.md", "a\n")
        .commit("Start");
    fixture.write("README.md", "b\n");
    let file = fixture.outside("change.diff");
    let (diff, output) = (
        file.to_str().unwrap(),
        format!("--output={}", file.display()),
    );
    fixture.root.push("my rust");
    fixture.git(&["diff", &output]);
    fixture.mutate(&["--in-diff", diff]).exits(0);

    fixture.replace(
        "src/lib.rs",
        "self.closed | other.closed",
        "other.closed | self.closed",
    );
    for style in ["-U3", "-U0", "--relative", "--no-prefix"] {
        fixture.git(&["diff", style, &output]);
        assert_eq!(
            fixture.lines_of_named_mutants(&["--in-diff", diff]),
            [17, 19],
            "{style}"
        );
    }
    let mut from_stdin = fixture.command(&["list", "--in-diff", "-"]);
    Run::of(from_stdin.stdin(File::open(diff).unwrap()))
        .exits(0)
        .says("src/lib.rs:19");

    let list = |diff| fixture.mutate(&["list", "--in-diff", diff]);
    list("Cargo.toml").exits(1).says("not a unified diff");
    list("absent.diff")
        .exits(1)
        .says("could not read absent.diff");
    fixture.write("src/lib.rs", format!("\n{}", fixture.read("src/lib.rs")));
    list(diff).exits(1).says("is not as the diff leaves it");
}
