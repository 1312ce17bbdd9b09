//! Runs that are cut short, or that meet another run.

use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::fixture::{ANALYZER, Fixture, Judging, OPEN_IS_KEPT, Run, read_results};

fn start(fixture: &Fixture, args: &[&str]) -> Child {
    fixture
        .judging(args)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// The bound only keeps a failure from hanging the suite.
#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "gave up waiting"
        );
        sleep(Duration::from_millis(10));
    }
}

fn signal(fixture: &Fixture, child: Child, name: &str) -> Run {
    fixture
        .program("sh")
        .args(["-c", &format!("kill -{name} {}", child.id())])
        .status()
        .unwrap();
    let run = child.wait_with_output().unwrap().into();
    wait_until(|| fixture.processes().is_empty());
    run
}

#[test]
fn a_signal_leaves_no_process_and_the_next_run_resumes() {
    for (name, code) in [("INT", Some(130)), ("TERM", Some(130)), ("KILL", None)] {
        let fixture = Fixture::new();
        let stall = fixture.outside("stall");
        fixture.write(&stall, "").append(
            "tests/oracle.rs",
            &format!(
                r#"#[test] fn stalls() {{
                    if keeps_open() && !keeps_closed() && std::fs::remove_file({stall:?}).is_ok() {{
                        std::process::Command::new("sh").args(["-c", "setsid sleep 600 & sleep 600"]).status().unwrap();
                    }}
                }}"#
            ),
        );
        let args = ["--rebuild", "-j", "1", "--timeout", "600"];
        let child = start(&fixture, &args);
        wait_until(|| {
            fixture
                .processes()
                .iter()
                .filter(|command| command.starts_with("sleep"))
                .count()
                == 2
        });
        assert_eq!(signal(&fixture, child, name).code, code);
        if code.is_some() {
            let partial = read_results(&fixture.outside("out"));
            assert!(
                partial["run"]["interrupted"] == true
                    && partial["mutants"][0]["verdict"] == "detected"
            );
        }
        let resumed = fixture.judge(&args);
        assert_eq!(resumed.as_usual().losing("open")[0]["reused"], true);
        assert_eq!(resumed.losing("closed")[0]["reused"], false);
    }
}

#[test]
fn a_run_killed_with_the_pristine_text_on_disk_leaves_no_mutant_in_the_next_build() {
    let stall = Fixture::empty();
    let fixture = Fixture::with_tests(&format!(
        r#"#[test] fn stalls() {{
            let pristine = std::fs::read_to_string("src/lib.rs").unwrap().starts_with({ANALYZER:?});
            if pristine && !keeps_open() && std::fs::remove_dir({:?}).is_ok() {{
                std::thread::sleep(std::time::Duration::from_secs(600));
            }}
            assert!(keeps_open());
        }}"#,
        stall.root
    ));
    let child = start(&fixture, &["--rebuild", "-j", "1", "--timeout", "600"]);
    wait_until(|| !stall.root.exists());
    signal(&fixture, child, "KILL");
    fixture.judge(&["-j", "1"]).as_usual();
}

#[test]
fn twenty_runs_killed_at_random_moments_harm_nothing() {
    let fixture = Fixture::new();
    let before = fixture.commit("start").contents();
    let started = Instant::now();
    let undisturbed = fixture.judge(&[]).as_usual().verdicts();
    let whole_run = started.elapsed();
    let mut seed: u32 = 1;
    for round in 0..20 {
        if round % 2 == 0 {
            fixture.mutate(&["clean", "--out", "../out"]).exits(0);
        }
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let child = start(&fixture, &["--no-reuse"]);
        sleep(whole_run.mul_f64(f64::from(seed) / f64::from(u32::MAX)));
        signal(&fixture, child, "KILL");
        assert!(fixture.contents() == before, "round {round}");
        assert_eq!(
            fixture.judge(&["--no-reuse"]).verdicts(),
            undisturbed,
            "round {round}"
        );
    }
}

#[test]
fn two_runs_at_once_do_not_disturb_each_other() {
    let fixture = Fixture::with_tests(OPEN_IS_KEPT);
    let runs = [start(&fixture, &[]), start(&fixture, &["--rebuild"])];
    let runs: [Run; 2] = runs.map(|child| child.wait_with_output().unwrap().into());
    assert!(
        runs.iter()
            .all(|run| run.stdout.contains("Detected") && !run.stdout.contains("flaky"))
    );
    for run in runs {
        let out = fixture.outside("out");
        Judging {
            run,
            results: read_results(&out),
            out,
        }
        .as_usual();
    }
}
