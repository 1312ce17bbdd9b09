//! A Detected needs a control and a Missed needs proof, in suites that make those hard to get.

use crate::fixture::{CHECKS, Fixture, MANIFEST, OPEN_IS_KEPT};

#[test]
fn what_a_failure_left_behind_detects_nothing() {
    for flags in [&["-j1"][..], &["-j1", "--rebuild"]] {
        let fixture = Fixture::new();
        let marker = fixture.outside("marker");
        let test = format!(
            "#[test] fn holds_a_marker() {{
                std::fs::create_dir({marker:?}).unwrap();
                assert!(keeps_open());
                std::fs::remove_dir({marker:?}).unwrap();
            }}"
        );
        fixture.replace("tests/oracle.rs", OPEN_IS_KEPT, &test);
        fixture.judge(flags).gives("closed", "infra-error/flaky");
    }
}

#[test]
fn a_test_that_fails_one_time_in_four_detects_nothing() {
    let fixture = Fixture::new();
    let count = fixture.outside("count");
    // It starts to fail only once mutants are judged.
    let test = format!(
        "#[test] fn sometimes_fails() {{
            joined();
            let mut runs = std::fs::read({count:?}).unwrap_or_default();
            runs.push(0);
            std::fs::write({count:?}, &runs).unwrap();
            assert!(runs.len() < 4 || runs.len() % 4 != 0);
        }}"
    );
    let judging = fixture
        .replace("tests/oracle.rs", OPEN_IS_KEPT, &test)
        .judge(&["-j1"]);
    let verdicts = Vec::from_iter(judging.verdicts().into_values());
    assert!(
        verdicts.contains(&"infra-error".to_owned()) && !verdicts.contains(&"detected".to_owned())
    );
}

#[test]
fn a_result_that_a_test_caches_by_its_executable_hides_no_mutant() {
    let fixture = Fixture::new();
    let cache = fixture.outside("results");
    std::fs::create_dir(&cache).unwrap();
    let test = format!(
        r#"#[test] fn cached() {{
            use std::hash::Hasher;
            let mut hasher = std::hash::DefaultHasher::new();
            hasher.write(&std::fs::read(std::env::current_exe().unwrap()).unwrap());
            let entry = std::path::Path::new({cache:?}).join(hasher.finish().to_string());
            if !entry.exists() {{
                std::fs::write(&entry, keeps_open().to_string()).unwrap();
            }}
            assert_eq!(std::fs::read_to_string(entry).unwrap(), "true");
        }}"#
    );
    fixture.replace("tests/oracle.rs", OPEN_IS_KEPT, &test);
    fixture.judge(&["-j1"]).as_usual().has_own_builds(true);
}

#[test]
fn code_that_runs_before_main_is_mutated() {
    Fixture::with_tests(
        r#"static mut KEPT: bool = false;
        extern "C" fn early() { unsafe { KEPT = keeps_open() } }
        #[used] #[link_section = ".init_array"] static EARLY: extern "C" fn() = early;
        #[test] fn was_kept() { assert!(unsafe { KEPT }); }"#,
    )
    .judge(&[])
    .as_usual();
}

#[test]
fn a_binary_that_reads_what_an_earlier_one_wrote_detects() {
    let fixture = Fixture::new();
    let outside = format!("{:?}", fixture.outside("summary"));
    for path in [
        r#"concat!(env!("CARGO_TARGET_TMPDIR"), "/summary")"#,
        &outside,
    ] {
        let writes = format!(
            "{CHECKS}#[test] fn writes() {{ std::fs::write({path}, keeps_open().to_string()).unwrap(); }}"
        );
        let reads = format!(
            "#[test] fn reads() {{ assert_eq!(std::fs::read_to_string({path}).unwrap(), \"true\"); }}"
        );
        fixture
            .write("tests/oracle.rs", writes)
            .write("tests/summary.rs", reads);
        fixture.judge(&[]).as_usual();
    }
}

#[test]
fn one_mutants_test_does_not_read_what_anothers_wrote() {
    let fixture = Fixture::new();
    let file = fixture.outside("report");
    let test = format!(
        r#"#[test] fn reports() {{
            let draft = format!("{{}}.{{}}", {file:?}, std::process::id());
            std::fs::write(&draft, keeps_open().to_string()).unwrap();
            std::fs::rename(draft, {file:?}).unwrap();
            std::thread::sleep(std::time::Duration::from_millis(30));
            assert_eq!(std::fs::read_to_string({file:?}).unwrap(), "true");
        }}"#
    );
    fixture
        .replace("tests/oracle.rs", OPEN_IS_KEPT, &test)
        .judge(&["-j6"])
        .as_usual();
}

#[test]
fn the_suite_falls_back_to_the_default_members_where_another_is_broken() {
    let fixture = Fixture::empty();
    fixture
        .write_analyzer("flow/")
        .write("flow/Cargo.toml", MANIFEST)
        .write("Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = [\"flow\", \"gui\"]\ndefault-members = [\"flow\"]\n")
        .write("gui/Cargo.toml", MANIFEST.replace("flow", "gui"));
    for broken in [
        "compile_error!(\"no display\");",
        "#[test] fn opens() { panic!() }",
    ] {
        let judging = fixture.write("gui/src/lib.rs", broken).judge(&[]);
        judging.as_usual().run.says("default members");
    }
    fixture.append("flow/tests/oracle.rs", "#[test] fn own() { panic!() }");
    fixture.mutate(&[]).exits(4).says("own fails");
}

#[test]
fn a_verdict_is_not_reused_once_a_patched_dependency_changes() {
    let fixture =
        Fixture::with_tests("#[test] fn checked() { assert!(checker::accepts(keeps_open())); }");
    let checker = fixture.outside("checker");
    fixture
        .write(
            checker.join("Cargo.toml"),
            MANIFEST.replace("flow", "checker"),
        )
        .write(
            checker.join("src/lib.rs"),
            "pub fn accepts(kept: bool) -> bool { kept }",
        )
        .append("Cargo.toml", "[dev-dependencies]\nchecker = \"0.1\"\n")
        .write(
            ".cargo/config.toml",
            format!("net.offline = true\n[patch.crates-io]\nchecker = {{ path = {checker:?} }}\n"),
        );
    fixture.judge(&[]).as_usual();
    fixture.write(
        checker.join("src/lib.rs"),
        "pub fn accepts(_: bool) -> bool { true }",
    );
    fixture.judge(&[]).gives("open", "missed");
}

#[test]
fn a_test_sees_an_empty_directory_and_its_cargo_sees_no_setting_of_ours() {
    let fixture = Fixture::with_tests(&format!(
        r#"{OPEN_IS_KEPT}#[test] fn as_under_cargo() {{
            assert_eq!(std::fs::read_dir("tests/empty").unwrap().count(), 0);
            for name in ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "RUSTC_WRAPPER", "RUSTDOC"] {{
                assert_eq!(std::env::var_os(name), None);
            }}
        }}"#
    ));
    std::fs::create_dir(fixture.root.join("tests/empty")).unwrap();
    fixture.commit("Start").judge(&[]).as_usual();
}

#[test]
fn a_weakened_test_that_git_assumes_unchanged_still_fails_the_audit() {
    let fixture = Fixture::new();
    fixture
        .commit("Start")
        .git(&["update-index", "--assume-unchanged", "tests/oracle.rs"]);
    fixture.replace("tests/oracle.rs", "assert!(keeps_open());", "keeps_open();");
    fixture
        .audit("HEAD")
        .calls("open", "lost-detection")
        .run
        .exits(2);
}

#[test]
fn a_cache_whose_files_are_cut_short_or_gone_heals() {
    let fixture = Fixture::new();
    fixture.judge(&[]).as_usual();
    for damage in [
        ["-exec", "truncate", "--size=0", "{}", "+"].as_slice(),
        &["-delete"],
    ] {
        let mut find = fixture.program("find");
        find.arg(fixture.outside("cache"))
            .args(["-type", "f"])
            .args(damage);
        find.output().unwrap();
        fixture.judge(&[]).as_usual().has_own_builds(false);
    }
}

#[test]
fn a_type_named_like_one_of_the_prelude_does_not_break_the_shared_build() {
    let fixture = Fixture::new();
    fixture.append(
        "src/lib.rs",
        "pub enum Option { Some, None }\npub struct Result;\n",
    );
    fixture.judge(&[]).as_usual().has_own_builds(false);
}

#[test]
fn a_constant_that_a_mutant_makes_endless_is_invalid() {
    let fixture = Fixture::new();
    fixture
        .replace("src/lib.rs", "pub fn join", "pub const fn join")
        .append(
            "src/lib.rs",
            "pub const ALL: State = {
            let mut all = State { open: 1, closed: 0 };
            while all.open != 3 { all = all.join(&State { open: 2, closed: 0 }); }
            all
        };",
        );
    let listed = fixture.mutate(&["list", "--json", "--tier", "named"]);
    let mutants: Vec<serde_json::Value> = serde_json::from_str(&listed.stdout).unwrap();
    let endless = mutants
        .iter()
        .find(|it| it["description"] == "the join ignores `open` of `other`");
    let judging = fixture.judge(&["--mutant", endless.unwrap()["id"].as_str().unwrap()]);
    judging.gives("open", "invalid/compile-error");
}
