//! `mutate audit` in a repository with a history, an old gap in `closed`, and a test of `open`.

use crate::fixture::{Fixture, OPEN_IS_KEPT, Run};
use crate::history::{ABORTS, CLOSED_IS_KEPT, audited, branch, branch_of};

const READS_DATA: &str = r#"#[test]
fn open_is_kept() {
    for line in std::fs::read_to_string("tests/expected.md").unwrap().lines() {
        assert_eq!(joined().open.to_string(), line);
    }
}
"#;

#[test]
fn a_field_added_to_the_join_fails_until_it_has_a_test() {
    let fixture = branch();
    let audit = audited(fixture.add_field());
    audit
        .calls("escaped", "new-gap")
        .calls("closed", "old-gap")
        .run
        .exits(2);
    assert!(
        !audit.run.stdout.contains(audit.ids("closed")[0]),
        "an old gap is no news"
    );

    fixture.append(
        "tests/oracle.rs",
        "#[test]\nfn escaped_is_kept() {\n    assert!(keeps_escaped());\n}\n",
    );
    let audit = audited(&fixture);
    audit
        .calls("closed", "old-gap")
        .run
        .exits(0)
        .says("makes nothing worse");
    assert!(
        !audit.run.stderr.contains("Judging at the base"),
        "the base's verdicts were not kept"
    );
}

#[test]
fn deleting_the_detecting_test_fails_although_no_operator_changed() {
    let fixture = branch();
    fixture.replace(
        "tests/oracle.rs",
        OPEN_IS_KEPT,
        "#[test]\nfn joins() {\n    joined();\n}\n",
    );
    audited(&fixture)
        .calls("open", "lost-detection")
        .run
        .exits(2)
        .says("the base's tests caught this");
}

#[test]
fn emptying_a_tests_data_file_fails_even_before_it_is_committed() {
    let fixture = Fixture::with_tests(READS_DATA);
    fixture.write("tests/expected.md", "3\n");
    let fixture = branch_of(fixture);
    fixture.write("tests/expected.md", "");
    let before = fixture.contents();
    fixture
        .audit("main")
        .calls("open", "lost-detection")
        .run
        .exits(2);
    assert!(
        fixture.contents() == before,
        "the audit wrote to the project or its .git"
    );
    audited(&fixture)
        .calls("open", "lost-detection")
        .run
        .exits(2);
}

#[test]
fn moving_a_submodule_to_weaker_data_loses_its_detections() {
    let data = Fixture::empty();
    data.write("expected.md", "3\n").commit("Start");
    let fixture = Fixture::with_tests(&READS_DATA.replace("tests/", "data/"));
    fixture.commit("Start");
    fixture.git(&["submodule", "add", data.root.to_str().unwrap(), "data"]);
    fixture.commit("Add the data").write("data/expected.md", "");
    fixture.git(&["-C", "data", "commit", "-qam", "Empty it"]);
    let audit = fixture.commit("Follow the data").audit("HEAD~");
    audit.calls("open", "lost-detection").run.exits(2);
}

#[test]
fn narrowing_the_suite_in_the_settings_loses_its_detections() {
    let fixture = branch();
    fixture.append("src/lib.rs", "#[test]\nfn builds() {}\n");
    fixture.write("mutants.toml", "[suite]\nargs = [\"--lib\"]\n");
    audited(&fixture)
        .calls("open", "lost-detection")
        .run
        .exits(2);
}

#[test]
fn editing_the_site_of_an_old_gap_fails() {
    let fixture = branch();
    fixture.replace(
        "src/lib.rs",
        "self.closed | other.closed",
        "self.closed ^ other.closed",
    );
    audited(&fixture).calls("closed", "edited-gap").run.exits(2);
}

#[test]
fn a_reformat_a_move_a_rename_and_a_change_of_docs_fail_nothing() {
    let fixture = branch();
    let changes: [fn(&Fixture) -> &Fixture; 4] = [
        Fixture::reformat,
        Fixture::move_join,
        Fixture::rename_type,
        |fixture| fixture.append("README.md", "And an order.\n"),
    ];
    for change in changes {
        audited(change(&fixture))
            .calls("closed", "old-gap")
            .run
            .exits(0);
        fixture.git(&["reset", "-q", "--hard", "HEAD~"]);
    }
}

#[test]
fn a_change_to_nothing_but_the_baseline_builds_nothing() {
    let fixture = branch();
    fixture.write("baselines/catalogue.toml", "format = 1\ncatalogue = 1\n");
    let audit = audited(&fixture);
    audit.run.exits(0).says("touches no input");
    assert!(!audit.run.stderr.contains("Building"));
}

#[test]
fn a_new_test_shows_what_it_detects_where_the_bases_verdicts_are_kept() {
    let fixture = branch();
    fixture.judge(&[]).as_usual();
    fixture.append("tests/oracle.rs", CLOSED_IS_KEPT);
    audited(&fixture)
        .calls("closed", "newly-detected")
        .run
        .exits(0)
        .says("Newly detected");
}

#[test]
fn a_stale_review_does_not_excuse_a_lost_detection_but_a_new_one_does() {
    let fixture = Fixture::new();
    fixture.judge(&[]);
    fixture.accept(&["--open"]).exits(0);
    fixture
        .append("tests/oracle.rs", CLOSED_IS_KEPT)
        .commit("Test closed");
    fixture.replace("tests/oracle.rs", CLOSED_IS_KEPT, "");
    fixture
        .audit("HEAD")
        .calls("closed", "lost-detection")
        .run
        .exits(2);
    fixture
        .then(&[
            "accept",
            "--open",
            "--as",
            "known",
            "--reason",
            "the test was slow",
        ])
        .exits(0);
    fixture.audit("HEAD").run.exits(0);
}

#[test]
fn a_detection_that_was_luck_is_not_blamed_on_the_change() {
    let fixture = Fixture::new();
    let luck = fixture.outside("luck");
    let test = format!(
        "#[test]\nfn by_luck() {{\n    assert!(keeps_closed() || !std::path::Path::new({luck:?}).exists());\n}}\n"
    );
    fixture
        .append("tests/oracle.rs", &test)
        .write(&luck, "")
        .commit("Start");
    fixture.judge(&[]).gives("closed", "detected");
    std::fs::remove_file(luck).unwrap();
    let audit = fixture.write("README.md", "").audit("HEAD");
    audit
        .calls("closed", "old-gap")
        .run
        .exits(0)
        .says("only by chance");
}

#[test]
fn a_new_infra_error_exits_3_and_an_old_one_fails_nothing() {
    let fixture = branch();
    fixture.append("tests/oracle.rs", ABORTS);
    audited(&fixture)
        .calls("closed", "new-infra-error")
        .run
        .exits(3);
    fixture.append("README.md", "More.\n");
    fixture
        .audit("HEAD")
        .calls("closed", "old-gap")
        .run
        .exits(0);
}

#[test]
fn a_change_that_mends_the_bases_tests_passes_and_one_that_mends_its_build_needs_reviews() {
    let fixture = Fixture::new();
    let (failing, broken) = (
        "#[test]\nfn fails() {\n    panic!();\n}\n",
        "const BROKEN: u8 = \"\";\n",
    );
    fixture.append("tests/oracle.rs", failing).commit("Fail");
    fixture.replace("tests/oracle.rs", failing, "");
    fixture
        .audit("HEAD")
        .calls("closed", "old-gap")
        .run
        .exits(0);

    fixture.append("tests/oracle.rs", broken).commit("Break");
    fixture.replace("tests/oracle.rs", broken, "");
    fixture
        .audit("HEAD")
        .calls("closed", "no-base-verdict")
        .run
        .exits(2)
        .says("only a review can excuse a gap");
}

#[test]
fn a_workspace_below_the_root_is_new_at_first_and_annotated_from_the_root() {
    let mut fixture = Fixture::empty();
    fixture.write("README.md", "").commit("Start");
    fixture.write_analyzer("rust/").commit("Add the analyzer");
    fixture.root.push("rust");
    let mut command = fixture.following(&[
        "audit",
        "--operator",
        "join-drop",
        "--tier",
        "named",
        "--base",
        "HEAD~",
    ]);
    let audit = fixture.judge_with(command.env("GITHUB_ACTIONS", "true"));
    audit
        .calls("closed", "new-gap")
        .run
        .exits(2)
        .says("::error file=rust/src/lib.rs,line=19,");
    fixture
        .reformat()
        .audit("HEAD")
        .calls("closed", "old-gap")
        .run
        .exits(0);
}

#[test]
fn a_base_that_cannot_be_found_gets_a_message_with_the_fix() {
    let audit = |fixture: &Fixture, base: &str| {
        Run::of(&mut fixture.command(&["audit", &format!("--base={base}")]))
    };
    audit(&Fixture::new(), "main")
        .exits(1)
        .says("no repository");

    let mut fixture = branch();
    fixture.commit("Change");
    audit(&fixture, "mian")
        .exits(1)
        .says("no revision `mian`")
        .says("git fetch");
    audit(&fixture, "--all")
        .exits(1)
        .says("no revision `--all`");

    let (origin, clone) = (
        format!("file://{}", fixture.root.display()),
        fixture.outside("clone"),
    );
    fixture.git(&[
        "clone",
        "-q",
        "--depth=1",
        "--no-single-branch",
        &origin,
        clone.to_str().unwrap(),
    ]);
    fixture.root = clone;
    audit(&fixture, "main").exits(1).says("--base origin/main");
    audit(&fixture, "origin/main")
        .exits(1)
        .says("shallow")
        .says("fetch-depth: 0");
}
