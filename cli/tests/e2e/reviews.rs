//! `accept`, `review`, `prune`, required mutants, and the baseline that they share.

use std::fs::File;

use crate::fixture::{Fixture, Judging, Run, read_results};
use crate::history::{ABORTS, CLOSED_IS_KEPT};

fn judged() -> (Fixture, Judging) {
    let fixture = Fixture::new();
    let judging = fixture.judge(&[]);
    judging.as_usual();
    (fixture, judging)
}

fn adopted() -> Fixture {
    let (fixture, _) = judged();
    assert!(
        !fixture.root.join("baselines").exists(),
        "a run wrote a baseline"
    );
    fixture.accept(&["--open"]).exits(0);
    fixture
}

#[test]
fn a_review_follows_its_function_through_a_reformat_a_move_and_renames() {
    let fixture = adopted();
    let reviews = fixture.reviews();
    let passes = |fixture: &Fixture| {
        let judging = fixture.judge(&[]);
        judging
            .gives("closed", "missed")
            .run
            .exits(0)
            .says("Accepted as known");
        assert_eq!(
            judging.results["run"]["stale_reviews"],
            serde_json::json!([])
        );
        judging
    };
    passes(&fixture);
    passes(fixture.reformat());
    passes(fixture.move_join());
    fixture
        .rename_type()
        .replace("src/merging.rs", "State", "Facts");
    for file in ["src/lib.rs", "src/merging.rs", "tests/oracle.rs"] {
        fixture.replace(file, "join(", "lub(");
    }
    let renamed = passes(&fixture);
    assert_eq!(fixture.reviews(), reviews, "a run wrote to the baseline");

    fixture.then(&["prune"]).exits(0).says("Refiled");
    assert_eq!(fixture.reviews().len(), reviews.len());
    assert!(
        fixture
            .reviews()
            .contains(&format!("{}.toml", renamed.ids("closed")[0]))
    );
}

#[test]
fn a_review_outlasts_edits_beside_its_site_and_a_renamed_field() {
    let fixture = adopted();
    fixture
        .replace("src/lib.rs", "closed", "shut")
        .replace("tests/oracle.rs", "closed", "shut");
    fixture.judge(&[]).run.exits(0);
    let before = fixture.reviews();
    fixture.then(&["prune"]).exits(0);
    assert!(fixture.reviews().len() == before.len() && fixture.reviews() != before);
    fixture.replace(
        "src/lib.rs",
        "self.open | other.open",
        "other.open | self.open",
    );
    fixture.judge(&[]).run.exits(0);
}

#[test]
fn a_review_lapses_when_a_guard_of_its_site_changes_and_the_audit_agrees() {
    let fixture = adopted();
    let guard = "-> State {\n        if other.open == 9 {\n            return *other;\n        }\n        State {\n";
    fixture
        .commit("Start")
        .replace("src/lib.rs", "-> State {\n        State {\n", guard);
    fixture
        .audit("HEAD")
        .calls("closed", "edited-gap")
        .run
        .exits(2);
    fixture.judge(&[]).run.exits(2).says("lapsed");
}

#[test]
fn a_review_lapses_visibly_when_its_site_changes() {
    let fixture = adopted();
    fixture.replace(
        "src/lib.rs",
        "self.closed | other.closed",
        "other.closed | self.closed",
    );
    let judging = fixture.judge(&[]);
    judging.run.exits(2).says("lapsed when this code changed");
    assert_eq!(
        judging.losing("closed")[0]["lapsed"]["reason"],
        "no test yet"
    );
}

#[test]
fn a_deleted_functions_review_does_not_pass_to_its_twin() {
    let fixture = Fixture::new();
    let twin = fixture
        .read("src/lib.rs")
        .replace("State", "Twin")
        .replace("Dataflow", "Other");
    fixture.append("src/lib.rs", &twin).judge(&[]);
    fixture.accept(&["--function", "Twin::join"]).exits(0);
    let judging = fixture.replace("src/lib.rs", &twin, "").judge(&[]);
    judging.as_usual().run.says("mutate prune");
    assert!(
        judging
            .mutants()
            .iter()
            .all(|mutant| mutant["accepted"].is_null())
    );
}

#[test]
fn a_new_test_is_tried_on_what_was_missed_and_makes_its_reviews_stale() {
    let fixture = adopted();
    let reviews = fixture.reviews();
    fixture.append("tests/oracle.rs", CLOSED_IS_KEPT);
    let (run, out) = (fixture.then(&["--missed"]), fixture.outside("out"));
    let judging = Judging {
        run,
        results: read_results(&out),
        out,
    };
    assert_eq!(judging.mutants().len(), reviews.len());
    judging
        .gives("closed", "detected")
        .run
        .exits(0)
        .says("Remove stale reviews");
    fixture
        .then(&["--missed"])
        .exits(0)
        .says("No mutant that the last run Missed");

    fixture.write("baselines/speed.toml", "not ours");
    fixture
        .then(&["prune", "--dry-run"])
        .exits(0)
        .says("Would delete");
    assert_eq!(fixture.reviews().len(), reviews.len() + 1);
    fixture.then(&["prune"]).exits(0).says("is now Detected");
    assert_eq!(fixture.reviews(), ["speed.toml"]);
}

#[test]
fn pruning_deletes_nothing_while_a_file_does_not_parse() {
    let fixture = adopted();
    let reviews = fixture.reviews();
    fixture
        .append("src/lib.rs", "fn (")
        .then(&["prune"])
        .exits(1)
        .says("src/lib.rs could not be read");
    assert_eq!(fixture.reviews(), reviews);
}

#[test]
fn branches_that_accept_different_mutants_merge_without_conflict() {
    let (fixture, judging) = judged();
    let ids = judging.ids("closed");
    fixture.commit("Start");
    for (branch, chosen) in [("one", &ids[..1]), ("other", &ids[1..])] {
        fixture.git(&["checkout", "-q", "-b", branch, "main"]);
        fixture.accept(chosen).exits(0);
        fixture.commit("Accept").judge(&[]).run.exits(2);
    }
    fixture.git(&["merge", "-q", "--no-edit", "one"]);
    fixture.judge(&[]).run.exits(0);
}

#[test]
fn a_damaged_baseline_is_refused_with_its_line_and_left_as_it_is() {
    let fixture = adopted();
    let name = format!("baselines/{}", fixture.reviews()[0]);
    let (whole, id) = (fixture.read(&name), &fixture.reviews()[0][..12]);
    for (old, new, complaint) in [
        (
            "\"known\"",
            "\"knwon\"",
            ":2: unknown value `knwon`. Did you mean `known`?",
        ),
        (
            "reason =",
            "<<<<<<< HEAD\nreason =",
            ":3: a merge left a conflict",
        ),
        ("\"no test yet\"", "\"no test", ":3: "),
        ("no test yet", " ", ":3: the reason is empty"),
        ("format = 1", "format = 2", ":1: format 2"),
        (
            "ordinal = 0",
            "ordinal = 7",
            ":5: the file's name is not the id",
        ),
    ] {
        let damaged = whole.replace(old, new);
        fixture.write(&name, &damaged);
        for run in [
            fixture.then(&[]),
            fixture.accept(&[id]),
            fixture.then(&["prune"]),
            fixture.then(&["review"]),
        ] {
            run.exits(1).says(&format!("{name}{complaint}"));
        }
        assert_eq!(fixture.read(&name), damaged);
    }
    fixture.write(
        &name,
        format!("\u{feff}\n{}", whole.replace('\n', "\r\n\r\n")),
    );
    fixture.judge(&[]).run.exits(0);
}

#[test]
fn accept_refuses_a_mistaken_request_whole() {
    let (fixture, judging) = judged();
    let (detected, missed) = (judging.ids("open")[0], judging.ids("closed")[0]);
    fixture
        .accept(&[missed, detected])
        .exits(1)
        .says("nothing to accept");
    fixture.accept(&[]).exits(1).says("--open");
    fixture.accept(&["zz"]).exits(1).says("no mutant has an id");
    fixture
        .accept(&["--function", "jion"])
        .exits(1)
        .says("Did you mean `State::join`?");
    fixture
        .accept(&["--operator", "join-dorp"])
        .exits(1)
        .says("Did you mean `join-drop`?");
    fixture
        .accept(&["--file", "src/other.rs"])
        .exits(0)
        .says("nothing was accepted");
    fixture
        .then(&["accept", missed, "--as", "known", "--reason", " "])
        .exits(1)
        .says("needs a reason");
    assert!(!fixture.root.join("baselines").exists());

    fixture
        .accept(&[
            "--file",
            "src/*.rs",
            "--operator",
            "join-drop",
            "--function",
            "join",
        ])
        .exits(0);
    assert_eq!(fixture.reviews().len(), judging.ids("closed").len());
}

#[test]
fn a_review_as_equivalent_changes_the_verdict_and_can_be_replaced() {
    let (fixture, judging) = judged();
    fixture
        .then(&[
            "accept",
            "--open",
            "--as",
            "equivalent",
            "--reason",
            "never read",
        ])
        .exits(0);
    fixture
        .judge(&[])
        .gives("closed", "equivalent/reviewed")
        .run
        .exits(0);
    fixture.accept(&judging.ids("closed")).exits(0);
    fixture
        .then(&["show", judging.ids("closed")[0]])
        .says("Missed (reached)")
        .says("Accepted as known");
}

#[test]
fn an_infra_error_can_be_known_but_not_equivalent() {
    let fixture = Fixture::new();
    fixture.append("tests/oracle.rs", ABORTS);
    fixture.judge(&[]).run.exits(3);
    fixture
        .then(&["accept", "--open", "--as", "equivalent", "--reason", "r"])
        .exits(1)
        .says("Accept it as known");
    fixture.accept(&["--open"]).exits(0);
    fixture
        .judge(&[])
        .gives("closed", "infra-error")
        .run
        .exits(0);
}

#[test]
fn what_a_newer_catalogue_added_is_shown_as_such_and_accepted_in_one_command() {
    let fixture = Fixture::new();
    fixture.write("baselines/catalogue.toml", "format = 1\ncatalogue = 0\n");
    fixture
        .then(&[])
        .exits(2)
        .says("New only because the catalogue grew")
        .says("mutate accept --new-in-catalogue");
    fixture.then(&["accept", "--new-in-catalogue"]).exits(0);
    assert!(
        !fixture
            .read("baselines/catalogue.toml")
            .contains("catalogue = 0")
    );
    fixture.then(&[]).exits(0);
}

#[test]
fn a_required_mutant_fails_the_run_when_it_is_undetected_or_gone() {
    let fixture = adopted();
    let judging = fixture.judge(&[]);
    let require = |id: &str| fixture.write("mutants.toml", format!("\nrequired = [\"{id}\"]\n"));
    require(&judging.ids("open")[0][..8])
        .judge(&[])
        .run
        .exits(0);
    require(judging.ids("closed")[0])
        .judge(&[])
        .run
        .exits(2)
        .says("is Missed, not Detected");
    fixture
        .judge(&["--mutant", judging.ids("open")[0]])
        .run
        .exits(0);
    require("0123456789ab")
        .judge(&[])
        .run
        .exits(2)
        .says("0123456789ab no longer exists");
    require("State::join")
        .then(&[])
        .exits(1)
        .says("mutants.toml:2: `required` takes ids");
}

#[test]
fn review_steps_through_the_open_rows_and_saves_each_answer() {
    let (fixture, judging) = judged();
    let review = |answers: &str| {
        fixture.write(fixture.outside("answers"), answers);
        let mut command = fixture.following(&["review"]);
        command.stdin(File::open(fixture.outside("answers")).unwrap());
        Run::of(command.env("VISUAL", "printf 'editor <%s>'"))
    };
    let open = judging.ids("closed").len();
    let listed = fixture.then(&["review", "--list"]).stdout;
    assert_eq!(
        listed
            .lines()
            .filter(|line| line.starts_with("src/lib.rs:19:"))
            .count(),
        open,
        "{listed}"
    );

    review("what\no\ns\nk\n\nn\nonly logged\nq\n")
        .exits(0)
        .says("State::join")
        .says("- closed: self.closed | other.closed,")
        .says("open_is_kept")
        .says(&format!(
            "editor <+19>editor <{}>",
            fixture.root.join("src/lib.rs").display()
        ))
        .says("needs a reason")
        .says(&format!("Accepted 1 of {open}"));
    assert!(
        fixture
            .read(format!("baselines/{}", fixture.reviews()[0]))
            .contains("as = \"not-a-fault\"")
    );
    review("").exits(0).says("Accepted none");
    review("K\nlater\n").exits(0);
    review("").says("no open row");
    fixture.judge(&[]).run.exits(0);
}
