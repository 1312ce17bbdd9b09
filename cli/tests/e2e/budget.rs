//! `--budget`, and the `prepare` command.

use crate::fixture::{Fixture, OPEN_IS_KEPT};

#[test]
fn a_spent_budget_says_what_is_left_and_never_exits_0() {
    let fixture = Fixture::new();
    let spent = fixture.judge(&["--budget", "0.001"]);
    spent.run.exits(3).says("budget");
    assert_eq!(
        spent.results["run"]["budget"]["left"]
            .as_array()
            .unwrap()
            .len(),
        6
    );
    let whole = fixture.judge(&["--budget", "3600"]);
    assert!(
        whole.as_usual().results["run"]["budget"]["left"]
            .as_array()
            .unwrap()
            .is_empty()
    );
}

#[test]
fn a_budget_judges_the_last_runs_gaps_first() {
    let fixture = Fixture::new();
    let order = fixture.outside("order");
    let test = format!(
        r#"#[test] fn logs() {{
            use std::io::Write;
            let mut log = std::fs::File::options().append(true).create(true).open({order:?}).unwrap();
            let joined = joined();
            if joined.open != 3 {{ write!(log, "o").unwrap() }} else if joined.closed != 3 {{ write!(log, "c").unwrap() }}
            assert!(keeps_open());
        }}"#
    );
    fixture.replace("tests/oracle.rs", OPEN_IS_KEPT, &test);
    let first_of = |flags: &[&str]| {
        std::fs::write(&order, "").unwrap();
        fixture
            .then(
                &[
                    &[
                        "--operator",
                        "join-drop",
                        "--tier",
                        "named",
                        "--no-reuse",
                        "-j1",
                    ],
                    flags,
                ]
                .concat(),
            )
            .exits(2);
        fixture.read(&order).remove(0)
    };
    assert_eq!((first_of(&[]), first_of(&["--budget", "3600"])), ('o', 'c'));
}

#[test]
fn prepare_generates_files_in_each_copy_and_none_in_the_project() {
    let fixture = Fixture::with_tests(
        "#[test] fn as_generated() { assert_eq!(joined().open.to_string(), include_str!(\"../expected\")); }",
    );
    fixture.write(
        "mutants.toml",
        "[suite]\nprepare = [\"sh\", \"-c\", \"printf 3 > expected\"]\n",
    );
    fixture.judge(&[]).as_usual();
    let id = fixture.judge(&[]).ids("open")[0].to_owned();
    fixture
        .judge(&["--rebuild", "--mutant", &id])
        .gives("open", "detected");
    assert!(!fixture.root.join("expected").exists());
    fixture.replace(
        "mutants.toml",
        "printf 3 > expected",
        "echo no generator; exit 1",
    );
    fixture.mutate(&[]).exits(4).says("no generator");
}
