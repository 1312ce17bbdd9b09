//! Files of the first release, kept in `tests/released`, still open and mean what they meant.

use std::path::Path;

use crate::fixture::Fixture;
use crate::toy::Answered;

fn released(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/released")
        .join(name)
}

/// The usual analyzer, with the settings, the reviews and the audit's results that were made for it.
fn project() -> Fixture {
    let fixture = Fixture::new();
    fixture.copy_from(&released("project")).write("data/x", "");
    fixture
}

#[test]
fn results_open_in_every_format() {
    let fixture = project();
    for format in ["table", "markdown", "html", "sarif", "github"] {
        fixture.mutate(&["report", "--format", format]).exits(0);
    }
    fixture.mutate(&["report"]).says("8 mutants");
    (fixture.mutate(&["show", "b5b8"]).exits(0))
        .says("closed: self.closed | other.closed")
        .says("no test yet");
}

#[test]
fn rewriting_results_keeps_every_field() {
    let fixture = project();
    let read = || crate::fixture::read_results(&fixture.root.join("out"));
    let before = read();
    fixture.mutate(&["prune"]).exits(0);
    let mut after = read();
    for mutant in after["mutants"].as_array_mut().unwrap() {
        let tier = mutant.as_object_mut().unwrap().remove("tier");
        assert_eq!(tier.unwrap(), "named");
    }
    assert_eq!(before, after);
}

#[test]
fn a_tree_that_passed_with_its_settings_and_reviews_still_passes() {
    let fixture = project();
    fixture.mutate(&[]).exits(0);
    let results = crate::fixture::read_results(&fixture.root.join("out"));
    let mutants = results["mutants"].as_array().unwrap().iter();
    assert_eq!(mutants.filter(|it| it["accepted"].is_object()).count(), 3);
    assert_eq!(results["run"]["stale_reviews"], serde_json::json!([]));

    fixture.write(
        "mutants.toml",
        std::fs::read(released("init.toml")).unwrap(),
    );
    fixture.mutate(&["list"]).exits(0).says("b5b82598663f");
}

#[test]
fn case_and_scenario_files_give_the_same_answers() {
    let fixture = Fixture::empty();
    fixture.copy_from(&released("toy"));
    Answered::of(&fixture, &["cases", "cases.toml"]).gives(&[
        ("leak", "detected"),
        ("early.1", "missed/no-finding"),
        ("rename", "quiet"),
    ]);
    Answered::of(&fixture, &["rank", "scenario.toml"]).gives(&[("fix", "selected")]);
}

impl Fixture {
    /// Copies the files under `directory` into the project.
    pub(crate) fn copy_from(&self, directory: &Path) -> &Self {
        let entries = walkdir::WalkDir::new(directory)
            .into_iter()
            .map(Result::unwrap);
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            let relative = file.path().strip_prefix(directory).unwrap();
            self.write(relative, std::fs::read(file.path()).unwrap());
        }
        self
    }
}
