//! Suites as people have them.

use serde_json::json;

use crate::fixture::{ANALYZER, CHECKS, Fixture, Judging, OPEN_IS_KEPT, Run};

const BOTH_PATHS: [&[&str]; 2] = [&[], &["--rebuild"]];

#[track_caller]
fn assert_detected_by(judging: &Judging, field: &str, tests: &[&str]) {
    judging.gives(field, "detected");
    for mutant in judging.losing(field) {
        assert_eq!(
            mutant["detected_by"],
            json!(tests),
            "{}",
            judging.run.stdout
        );
    }
}

#[test]
fn doctests_detect_by_name_in_old_and_new_editions() {
    let join = "flow::State { open: 1, closed: 1 }.join(&flow::State { open: 2, closed: 2 })";
    let docs = format!(
        "/// ```should_panic\n/// assert!({join}.closed != 3);\n/// ```\n\
         /// ```\n/// assert_eq!({join}.open, 3);\n/// ```\n\
         /// ```should_panic\n/// panic!();\n/// ```\n\
         /// ```compile_fail\n/// nothing\n/// ```\n\
         /// ```no_run\n/// loop {{}}\n/// ```\npub struct Documented;\n"
    );
    for (edition, path) in [
        ("2021", BOTH_PATHS[0]),
        ("2024", BOTH_PATHS[0]),
        ("2024", BOTH_PATHS[1]),
    ] {
        let fixture = Fixture::with_tests("");
        fixture
            .replace("Cargo.toml", "2021", edition)
            .write("src/lib.rs", format!("{docs}{ANALYZER}"));
        let judging = fixture.judge(path);
        assert_detected_by(&judging, "open", &["src/lib.rs - Documented (line 4)"]);
        assert_detected_by(&judging, "closed", &["src/lib.rs - Documented (line 1)"]);
        judging.gives("open", "detected/test-failure").run.exits(0);
    }
}

#[test]
fn should_panic_counts_and_ignored_tests_count_only_when_asked_for() {
    let fixture = Fixture::with_tests(
        "#[test] #[should_panic] fn panics_while_open_is_kept() { assert!(!keeps_open()); }
         #[test] #[ignore] fn closed_is_kept() { assert!(keeps_closed()); }",
    );
    assert_detected_by(
        fixture.judge(&[]).as_usual(),
        "open",
        &["panics_while_open_is_kept"],
    );
    assert_detected_by(
        &fixture.judge(&["--", "--", "--include-ignored"]),
        "closed",
        &["closed_is_kept"],
    );
    fixture
        .judge(&["--", "closed", "--", "--ignored", "--nocapture"])
        .gives("open", "missed")
        .gives("closed", "detected");
}

#[test]
fn a_target_without_libtest_detects_by_a_panic_but_not_by_a_bare_exit() {
    let fixture = Fixture::with_tests(
        "fn main() { assert!(keeps_open()); if !keeps_closed() { std::process::exit(1); } }",
    );
    fixture.append(
        "Cargo.toml",
        "[[test]]\nname = \"oracle\"\nharness = false\n",
    );
    let judging = fixture.judge(&[]);
    assert_detected_by(&judging, "open", &["oracle"]);
    judging.gives("closed", "infra-error/crash").run.exits(3);
}

#[test]
fn the_projects_binary_is_mutated_even_when_started_with_no_environment() {
    let fixture = Fixture::with_tests(
        r#"#[test] fn the_command_keeps_open() {
            let output = std::process::Command::new(env!("CARGO_BIN_EXE_flow")).env_clear().output().unwrap();
            assert_eq!(output.stdout, b"true");
        }"#,
    );
    fixture.write(
        "src/main.rs",
        format!("{CHECKS}fn main() {{ print!(\"{{}}\", keeps_open()); }}"),
    );
    fixture
        .judge(&[])
        .as_usual()
        .gives("closed", "missed/reached");
}

#[test]
fn a_test_that_calls_cargo_itself_gets_the_mutant() {
    let fixture = Fixture::with_tests(
        r#"#[test] fn the_command_keeps_open() {
            let mut cargo = std::process::Command::new(env!("CARGO"));
            let output = cargo.args(["run", "-q", "--target-dir"]).arg(std::env::temp_dir().join("built")).output().unwrap();
            assert_eq!(output.stdout, b"true");
        }"#,
    );
    fixture.write(
        "src/main.rs",
        format!("{CHECKS}fn main() {{ print!(\"{{}}\", keeps_open()); }}"),
    );
    for path in BOTH_PATHS {
        fixture.judge(path).as_usual();
    }
}

#[test]
fn run_once_code_is_credited_to_every_test_that_needs_it() {
    let fixture = Fixture::with_tests(
        "static JOINED: std::sync::LazyLock<State> = std::sync::LazyLock::new(joined);
         #[test] fn a_first_user() { assert!(JOINED.open != 0); }
         #[test] fn b_the_watchful_one() { assert_eq!(JOINED.open, 3); }",
    );
    let judging = fixture.judge(&[]);
    assert_detected_by(judging.as_usual(), "open", &["b_the_watchful_one"]);
    assert_eq!(
        judging.losing("closed")[0]["reached_by"],
        json!(["a_first_user", "b_the_watchful_one"])
    );
}

#[test]
fn insta_cannot_accept_a_mutants_snapshot_and_proptest_leaves_no_regressions() {
    let fixture = Fixture::with_tests(
        r#"#[test] fn snapshot() { insta::assert_snapshot!(joined().open, @"3"); }
        proptest::proptest! {
            #[test] fn covers(left: u8, right: u8) {
                let state = |open| State { open, closed: 0 };
                proptest::prop_assert_eq!(state(left).join(&state(right)).open, left | right);
            }
        }"#,
    );
    fixture.append(
        "Cargo.toml",
        "[dev-dependencies]\ninsta = { version = \"1\", default-features = false }\n\
         proptest = { version = \"1\", default-features = false, features = [\"std\"] }\n",
    );
    let mut accepting = fixture.judging(&["--all-tests"]);
    let judging = fixture.judge_with(
        accepting
            .env("INSTA_UPDATE", "always")
            .env("INSTA_FORCE_PASS", "1"),
    );
    assert_detected_by(judging.as_usual(), "open", &["covers", "snapshot"]);
}

#[test]
fn a_test_that_rewrites_its_expectation_cannot_hide_a_mutant() {
    let fixture = Fixture::with_tests(
        r#"#[test] fn golden() {
            let (expected, found) = (std::fs::read_to_string("golden").unwrap(), keeps_open().to_string());
            if expected != found {
                std::fs::write("golden", found).unwrap();
                std::fs::write("src/lib.rs", "damaged").unwrap();
                panic!("blessed");
            }
        }"#,
    );
    for path in BOTH_PATHS {
        fixture.write("golden", "true").judge(path).as_usual();
    }
}

#[test]
fn a_test_that_always_writes_into_its_tree_finds_it_fresh() {
    let fixture = Fixture::with_tests(
        r#"#[test] fn writes() { std::fs::create_dir("output").unwrap(); assert!(keeps_open()); }"#,
    );
    fixture.judge(&["-j", "2"]).as_usual();
    assert!(!fixture.root.join("output").exists());
}

#[test]
fn tests_that_cannot_run_side_by_side_take_turns() {
    let fixture = Fixture::new();
    let lock = fixture.outside("lock");
    fixture.append(
        "tests/oracle.rs",
        &format!(
            "#[test] fn holds_a_port() {{
                let port = std::fs::File::create({lock:?}).unwrap();
                port.try_lock().unwrap();
                std::thread::sleep(std::time::Duration::from_millis(400));
                joined();
            }}"
        ),
    );
    fixture
        .judge(&["-j", "2"])
        .as_usual()
        .run
        .says("holds_a_port fails beside another test process");
}

#[test]
fn a_suite_that_needs_a_process_for_each_test_gets_one() {
    let fixture = Fixture::with_tests(
        "static SET_UP: std::sync::OnceLock<()> = std::sync::OnceLock::new();
         #[test] fn first() { SET_UP.set(()).unwrap(); joined(); }
         #[test] fn second() { SET_UP.set(()).unwrap(); assert!(keeps_open()); }",
    );
    fixture
        .judge(&[])
        .as_usual()
        .run
        .says("pass only in a process each");
}

#[test]
fn a_test_that_needs_another_to_run_first_still_detects() {
    let fixture = Fixture::with_tests(
        "static SET_UP: std::sync::OnceLock<()> = std::sync::OnceLock::new();
         #[test] fn a_sets_up() { SET_UP.set(()).unwrap(); }
         #[test] fn b_checks() { SET_UP.get().unwrap(); assert!(keeps_open()); }",
    );
    assert_detected_by(
        fixture.judge(&["--", "--", "--test-threads=1"]).as_usual(),
        "open",
        &["b_checks"],
    );
}

#[test]
fn failing_and_flaky_tests_are_named_and_one_flag_goes_on_without_them() {
    let fixture = Fixture::new();
    let toggle = fixture.outside("toggle");
    fixture.append(
        "tests/oracle.rs",
        &format!(
            "#[test] fn broken() {{ joined(); panic!(); }}
             #[test] fn every_other_time() {{
                joined();
                if std::fs::remove_file({toggle:?}).is_err() {{ std::fs::write({toggle:?}, \"\").unwrap(); panic!(); }}
             }}"
        ),
    );
    Run::of(&mut fixture.judging(&[]))
        .exits(4)
        .says("broken fails")
        .says("every_other_time is flaky")
        .says("--skip-failing");
    let judging = fixture.judge(&["--skip-failing"]);
    assert_eq!(
        judging.as_usual().results["run"]["excluded_tests"],
        json!(["broken", "every_other_time"])
    );
}

#[test]
fn a_flaky_test_does_not_take_its_namesake_out_of_the_oracle() {
    let fixture = Fixture::new();
    let toggle = fixture.outside("toggle");
    let every_other_time = format!(
        "#[test] fn open_is_kept() {{
            if std::fs::remove_file({toggle:?}).is_err() {{ std::fs::write({toggle:?}, \"\").unwrap(); panic!(); }}
        }}"
    );
    fixture
        .write(&toggle, "")
        .write("tests/another.rs", every_other_time)
        .judge(&["--skip-failing", "-j", "1"])
        .as_usual()
        .run
        .says("skipping test open_is_kept: it is flaky");
}

#[test]
fn a_test_that_reads_the_source_as_text_detects_nothing() {
    let reads = |condition: &str| {
        format!(
            r#"{{ let text = std::fs::read_to_string("src/lib.rs").unwrap(); assert!({condition}); }}"#
        )
    };
    let fixture = Fixture::with_tests(&format!(
        "{OPEN_IS_KEPT} #[test] fn spelling() {} #[test] fn no_branches() {}",
        reads(r#"text.contains("self.closed | other.closed")"#),
        reads(r#"!text.contains("else")"#),
    ));
    fixture
        .judge(&[])
        .as_usual()
        .run
        .says("skipping test no_branches: it fails when the source text changes");
    fixture.judge(&["--rebuild"]).as_usual();
}

#[test]
fn a_site_that_runs_in_a_build_script_gets_a_build_of_its_own() {
    let fixture = Fixture::with_tests("");
    let manifest = crate::fixture::MANIFEST.replace("flow", "table")
        + "[build-dependencies]\nflow.path = \"..\"\n";
    fixture
        .append("Cargo.toml", "members = [\"table\"]\n")
        .write("table/Cargo.toml", manifest)
        .write(
            "table/build.rs",
            format!(
                "{CHECKS}fn main() {{ println!(\"cargo:rustc-env=KEPT={{}}\", keeps_open()); }}"
            ),
        )
        .write(
            "table/src/lib.rs",
            r#"#[test] fn the_table_is_right() { assert_eq!(env!("KEPT"), "true"); }"#,
        );
    let judging = fixture.judge(&[]);
    judging.as_usual().has_own_builds(true);
}

#[test]
fn hash_order_is_the_same_on_every_run_and_another_on_a_repeat() {
    let fixture = Fixture::new();
    let orders = fixture.outside("orders");
    let test = format!(
        r#"{CHECKS} #[test] fn notes_the_order() {{
            if !keeps_open() {{
                let order: std::collections::HashSet<u8> = (0..50).collect();
                let mut orders = std::fs::File::options().create(true).append(true).open({orders:?}).unwrap();
                std::io::Write::write_all(&mut orders, format!("{{order:?}}\n").as_bytes()).unwrap();
                panic!();
            }}
        }}"#
    );
    fixture.write("tests/oracle.rs", test);
    for path in BOTH_PATHS {
        fixture.judge(path).as_usual();
    }
    let orders = fixture.read(orders);
    assert_eq!(
        orders
            .lines()
            .collect::<std::collections::BTreeSet<_>>()
            .len(),
        2,
        "{orders}"
    );
}

#[test]
fn a_site_that_some_hash_orders_reach_has_one_verdict() {
    let fixture = Fixture::with_tests(
        r#"#[test] fn beside() {}
        #[test] fn by_luck() {
            let order: std::collections::HashSet<u8> = (0..2).collect();
            if order.iter().next() == Some(&0) { assert!(keeps_open()) }
        }"#,
    );
    for first in ["Some(&0)", "Some(&1)"] {
        fixture.replace("tests/oracle.rs", "Some(&0)", first);
        let reasons = || {
            let judging = fixture.judge(&["--no-reuse"]);
            Vec::from_iter(
                judging
                    .mutants()
                    .iter()
                    .map(|mutant| mutant["reason"].clone()),
            )
        };
        let usual = reasons();
        (0..5).for_each(|_| assert_eq!(reasons(), usual));
    }
}

#[test]
fn tests_can_use_the_target_folder_without_seeing_another_mutants_files() {
    let fixture = Fixture::with_tests(
        r#"#[test] fn cached() {
            let cache = concat!(env!("CARGO_TARGET_TMPDIR"), "/answer");
            let answer = std::fs::read(cache).unwrap_or_else(|_| std::process::Command::new("target/debug/flow").output().unwrap().stdout);
            std::fs::write(cache, &answer).unwrap();
            assert_eq!(answer, b"true");
        }"#,
    );
    fixture.write(
        "src/main.rs",
        format!("{CHECKS}fn main() {{ print!(\"{{}}\", keeps_open()); }}"),
    );
    fixture.judge(&[]).as_usual();
}
