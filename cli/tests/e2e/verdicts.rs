//! The main job: verdicts, their evidence, the table and the exit codes.

use serde_json::{Value, json};

use crate::fixture::{Fixture, OPEN_IS_KEPT, Run};

#[test]
fn each_patch_gives_under_plain_cargo_test_what_its_verdict_says() {
    let fixture = Fixture::new();
    let judging = fixture.judge(&[]);
    for mutant in [judging.losing("open")[0], judging.losing("closed")[0]] {
        let copy = Fixture::new();
        copy.git(&[
            "apply",
            judging
                .out
                .join(mutant["patch"].as_str().unwrap())
                .to_str()
                .unwrap(),
        ]);
        let detected = mutant["verdict"] == "detected";
        Run::of(copy.program("cargo").args(["test", "--test", "oracle"]))
            .exits(if detected { 101 } else { 0 })
            .says("test result");
    }
    judging
        .as_usual()
        .gives("open", "detected/test-failure")
        .gives("closed", "missed/reached");
}

#[test]
fn results_the_table_and_show_carry_the_evidence() {
    let fixture = Fixture::new();
    let judging = fixture.judge(&[]);
    let (run, detected) = (&judging.results["run"], judging.losing("open")[0]);
    assert_eq!(judging.results["format"], 1);
    assert_eq!(run["commands"], json!(["cargo test --workspace"]));
    assert!(run["toolchain"].as_str().unwrap().starts_with("rustc "));
    assert_eq!(detected["detected_by"], json!(["open_is_kept"]));
    assert_eq!(
        (&detected["file"], &detected["line"], &detected["function"]),
        (&json!("src/lib.rs"), &json!(18), &json!("State::join"))
    );
    assert_eq!(
        fixture.read(judging.out.join("sources/src/lib.rs")),
        fixture.read("src/lib.rs")
    );
    assert!(
        fixture
            .read(judging.out.join(detected["log"].as_str().unwrap()))
            .contains("assertion failed: keeps_open()")
    );

    let table = &judging.run.stdout;
    let row = |mutant: &Value| table.find(mutant["id"].as_str().unwrap()).unwrap();
    assert!(
        judging.losing("open").into_iter().map(row).max()
            < judging.losing("closed").into_iter().map(row).min()
    );
    assert!(table.lines().all(|line| line.chars().count() <= 100) && !table.contains('\x1b'));

    let prefix = &detected["id"].as_str().unwrap()[..6];
    let shown = fixture.mutate(&["show", prefix, "--out", judging.out.to_str().unwrap()]);
    shown
        .exits(0)
        .says("-            open: self.open | other.open,")
        .says("open_is_kept")
        .says("mutate --mutant");
}

#[test]
fn a_suite_that_watches_every_field_exits_0() {
    let fixture =
        Fixture::with_tests("#[test] fn both() { assert!(keeps_open() && keeps_closed()); }");
    fixture
        .judge(&["--rebuild"])
        .gives("closed", "detected")
        .run
        .exits(0);
}

#[test]
fn a_site_that_no_test_reaches_is_missed_as_such() {
    let fixture =
        Fixture::with_tests("#[test] fn bottom() { assert_eq!(State::bottom().open, 0); }");
    fixture
        .judge(&[])
        .gives("open", "missed/not-reached")
        .run
        .exits(2);
}

#[test]
fn the_reason_is_the_strongest_that_any_test_gives() {
    let check = "pub fn check(state: State) { assert!(state.open == 3 && state.closed == 3); }\n";
    let fixture = Fixture::with_tests(&format!(
        r##"#[test] fn a_trips_the_analyzer() {{ flow::check(joined()); }} {OPEN_IS_KEPT}
        #[test] fn z_law() {{ assert!(keeps_open(), "\n{{}}", r#"MUTATE-COUNTEREXAMPLE {{"format":1,"check":"join","case":"1 | 2"}}"#); }}"##
    ));
    let judging = fixture.append("src/lib.rs", check).judge(&["--all-tests"]);
    judging
        .gives("open", "detected/counterexample")
        .gives("closed", "detected/analyzer-panic");
    let detected = judging.losing("open")[0];
    assert_eq!(
        detected["detected_by"],
        json!(["z_law", "open_is_kept", "a_trips_the_analyzer"])
    );
    assert_eq!(detected["counterexample"]["case"], "1 | 2");
    assert!(
        fixture
            .judge(&[])
            .losing("open")
            .iter()
            .all(|mutant| mutant["reason"] != "analyzer-panic")
    );
}

#[test]
fn list_shows_the_diff_of_a_mutant_before_any_run() {
    let fixture = Fixture::new();
    let before = fixture.contents();
    let run = fixture.mutate(&["list", "--diff", "--operator", "join-drop"]);
    run.exits(0).says("the join ignores `closed` of `other`");
    let has_line = |line: &str| run.stdout.lines().any(|shown| shown == line);
    assert!(
        has_line("-            closed: self.closed | other.closed,"),
        "{run:?}"
    );
    assert!(
        has_line("+            closed: self.closed | self.closed,"),
        "{run:?}"
    );
    assert_eq!(fixture.contents(), before);
}

#[test]
fn list_builds_nothing_and_takes_the_same_choices_as_a_run() {
    let fixture = Fixture::new();
    let list = |args: &[&str]| -> Vec<Value> {
        serde_json::from_str(
            &fixture
                .mutate(&[&["list", "--json"], args].concat())
                .exits(0)
                .stdout,
        )
        .unwrap()
    };
    let joins = list(&["--operator", "join-drop,widen-under"]);
    let keys: Vec<&String> = joins[0].as_object().unwrap().keys().collect();
    assert_eq!(
        keys,
        [
            "description",
            "end_line",
            "file",
            "function",
            "id",
            "line",
            "operator",
            "tier"
        ]
    );
    assert_eq!(
        list(&["--mutant", &joins[1]["id"].as_str().unwrap()[..8]]),
        joins[1..2]
    );
    for glob in ["lib.rs", "src", "src/*.rs"] {
        assert_eq!(
            list(&["--operator", "join-drop", "-p", "flow", "-f", glob]),
            joins
        );
    }
    assert_eq!(list(&["-f", "other.rs"]), Vec::<Value>::new());
    assert!(!fixture.root.join("target").exists() && !fixture.outside("cache").exists());
}

#[test]
fn bad_arguments_exit_1_and_name_the_cause() {
    let fixture = Fixture::new();
    fixture
        .mutate(&["--operator", "join-drip"])
        .exits(1)
        .says("unknown operator `join-drip`")
        .says("`join-drop`");
    fixture
        .mutate(&["-p", "flw"])
        .exits(1)
        .says("no package `flw`")
        .says("`flow`");
    fixture
        .mutate(&["--mutant", "xyz"])
        .exits(1)
        .says("no mutant has an id that starts with `xyz`");
    fixture
        .mutate(&["--shard", "0/2"])
        .exits(1)
        .says("K from 1 to N");
    fixture
        .mutate(&["--no-such-flag"])
        .exits(1)
        .says("--no-such-flag");
    fixture
        .mutate(&["--", "--target-dir", "x"])
        .exits(1)
        .says("`--target-dir` cannot be passed");
    fixture
        .mutate(&["show", "abc"])
        .exits(1)
        .says("there are no results");
    fixture
        .mutate(&["-d", ".."])
        .exits(1)
        .says("there is no Cargo.toml")
        .says("`-d project`");
}

#[test]
fn bad_settings_exit_1_with_their_line_whatever_the_editor_saved() {
    let fixture = Fixture::new();
    for (settings, complaint) in [
        (
            "\u{feff}format = 1\r\n\r\n[suite]\r\ntimeuot = 3\r\n",
            "mutants.toml:4: unknown key `timeuot`. Did you mean `timeout`?",
        ),
        (
            "# \"flaw\"\npackages = [\"flaw\"]\n",
            "mutants.toml:2: the workspace has no package `flaw`. Did you mean `flow`?",
        ),
        (
            "novel = true\nformat = 2\n",
            "mutants.toml:2: format 2 is unknown",
        ),
        (
            "[suite]\ntimeout = -1\n",
            "mutants.toml:2: `timeout` must be",
        ),
    ] {
        fixture
            .write("mutants.toml", settings)
            .mutate(&["list"])
            .exits(1)
            .says(complaint);
    }
}

#[test]
fn an_unmutated_tree_that_fails_exits_4_and_names_the_cause() {
    let judge = |fixture: &Fixture| Run::of(&mut fixture.judging(&[]));
    judge(&Fixture::with_tests(
        "#[test] fn wrong() { assert_eq!(1, 2, \"by hand\"); }",
    ))
    .exits(4)
    .says("wrong fails")
    .says("by hand");
    judge(&Fixture::with_tests("fn wrong() -> u8 { \"\" }"))
        .exits(4)
        .says("does not build")
        .says("mismatched types");
    judge(&Fixture::with_tests("#[test] #[ignore] fn later() {}"))
        .exits(4)
        .says("runs no test");
}

#[test]
fn an_operator_with_no_site_is_not_applicable_and_exits_5() {
    Fixture::new()
        .mutate(&["--operator", "widen-under"])
        .exits(5)
        .says("not applicable");
}

#[test]
fn a_file_that_does_not_parse_is_named_and_the_rest_goes_on() {
    let fixture = Fixture::new();
    fixture
        .append("src/lib.rs", "#[cfg(windows)]\nmod broken;\n")
        .write("src/broken.rs", "\n\nfn (\n");
    fixture
        .judge(&[])
        .as_usual()
        .run
        .says("warning: src/broken.rs:3");
}

#[test]
fn colour_can_be_forced_but_no_color_wins() {
    let fixture = Fixture::new();
    let table = |no_color: &str| {
        fixture
            .judge_with(
                fixture
                    .judging(&[])
                    .env("CLICOLOR_FORCE", "1")
                    .env("NO_COLOR", no_color),
            )
            .run
            .stdout
    };
    assert!(table("").contains('\x1b'));
    assert!(!table("1").contains('\x1b'));
}

#[test]
fn help_version_completions_and_the_cargo_subcommand_work() {
    let fixture = Fixture::empty();
    fixture
        .mutate(&["--help"])
        .exits(0)
        .says("mutate --operator join-drop");
    fixture
        .mutate(&["completions", "bash"])
        .exits(0)
        .says("--operator");
    fixture.mutate(&["operators"]).exits(0).says("join-drop");
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_cargo-mutate"))
        .parent()
        .unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    Run::of(
        fixture
            .program("cargo")
            .env("PATH", path)
            .args(["mutate", "--version"]),
    )
    .exits(0)
    .says(env!("CARGO_PKG_VERSION"));
}
