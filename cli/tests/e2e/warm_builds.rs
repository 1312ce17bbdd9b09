//! A warm run builds the unmutated tree and the instrumented one side by side.

use std::fs;

use crate::fixture::{Fixture, MANIFEST, OPEN_IS_KEPT, Run};

const TWO_JOBS: [&str; 3] = ["-j", "2", "--no-reuse"];

/// A fixture whose build script notes, for each build, its folder and whether it has switches.
fn noting_builds() -> Fixture {
    let fixture = Fixture::new();
    let script = format!(
        r#"fn main() {{
            let switches = std::fs::read_to_string("src/lib.rs").unwrap().contains("mutate_switch");
            let notes = std::path::Path::new({:?}).join(format!("switches-{{switches}}"));
            std::fs::write(notes, std::env::var("OUT_DIR").unwrap()).unwrap();
        }}"#,
        fixture.outside("")
    );
    fixture.write("build.rs", script);
    fixture
}

fn built_apart(fixture: &Fixture) -> bool {
    fixture.read("../switches-false") != fixture.read("../switches-true")
}

#[test]
fn only_a_warm_run_with_two_jobs_builds_in_two_places() {
    let fixture = noting_builds();
    let is_apart_with = |args: &[&str]| {
        fixture.append("src/lib.rs", "\n").judge(args).as_usual();
        built_apart(&fixture)
    };
    assert!(!is_apart_with(&TWO_JOBS));
    assert!(is_apart_with(&TWO_JOBS));
    assert!(!is_apart_with(&["-j", "1"]));
    fixture.judge(&["-j", "2", "--rebuild"]).as_usual();
    assert!(is_apart_with(&TWO_JOBS));
    // Each would have to build the new dependencies.
    fixture.append("Cargo.toml", "[dependencies]\n");
    assert!(!is_apart_with(&TWO_JOBS));
    assert!(is_apart_with(&TWO_JOBS));
}

#[test]
fn both_builds_follow_every_change() {
    let fixture = Fixture::empty();
    fixture
        .write_analyzer("analyzer/")
        .write("limits/Cargo.toml", MANIFEST.replace("flow", "limits"))
        .write("limits/src/lib.rs", "pub const MOST: u8 = 3;")
        .append(
            "analyzer/Cargo.toml",
            "[dependencies]\nlimits.path = \"../limits\"\n",
        )
        .append(
            "analyzer/tests/oracle.rs",
            "#[test] fn limited() { assert_eq!(limits::MOST, 3); }",
        )
        .commit("first");
    let args = [&TWO_JOBS[..], &["-d", "analyzer"]].concat();
    let stops = || Run::of(&mut fixture.judging(&args));
    fixture.judge(&args).as_usual();
    fixture.judge(&args).as_usual();

    fixture.replace("limits/src/lib.rs", "3", "4");
    stops().exits(4).says("limited fails");
    fixture.replace("limits/src/lib.rs", "4", "3").replace(
        "analyzer/src/lib.rs",
        "open: 0",
        "open: ()",
    );
    stops().exits(4).says("does not build").says("open: ()");
    fixture
        .replace("analyzer/src/lib.rs", "open: ()", "open: 0")
        .replace(
            "analyzer/tests/oracle.rs",
            OPEN_IS_KEPT,
            "#[test] fn closed_is_kept() { assert!(keeps_closed()); }",
        )
        .judge(&args)
        .gives("open", "missed")
        .gives("closed", "detected")
        .has_own_builds(false);
}

#[test]
fn builds_that_cannot_run_side_by_side_take_turns() {
    for loses_with_switches in [false, true] {
        let fixture = Fixture::new();
        let clash = fixture.outside("clash");
        let script = format!(
            r#"fn main() {{
                let switches = std::fs::read_to_string("src/lib.rs").unwrap().contains("mutate_switch");
                assert!(switches != {loses_with_switches} || std::fs::remove_file({clash:?}).is_err());
            }}"#
        );
        fixture.write("build.rs", script).judge(&TWO_JOBS);
        fs::write(&clash, "").unwrap();
        fixture.judge(&TWO_JOBS).as_usual().has_own_builds(false);
        assert!(!clash.exists());
    }
}

#[test]
fn a_panic_in_generic_code_is_the_analyzers_in_cold_and_warm_runs() {
    let fixture = Fixture::with_tests("#[test] fn trips() { flow::check(joined(), ()); }");
    fixture.append(
        "src/lib.rs",
        "pub fn check<T>(state: State, _: T) { assert!(state.open == 3); }\n",
    );
    for _ in 0..2 {
        fixture
            .judge(&TWO_JOBS)
            .gives("open", "detected/analyzer-panic");
    }
}
