//! `mutate expose` with input programs, on an analyzer that reads text.

use crate::fixture::{Fixture, read_results};

/// Reports a `use` of a name that may be closed. `maybe` marks a statement that may not run.
const MAIN: &str = "\
use flow::State;

fn main() {
    let file = std::env::args().nth(1).unwrap();
    let mut state = State::bottom();
    for (number, line) in std::fs::read_to_string(&file).unwrap().lines().enumerate() {
        let bit = if line.ends_with('a') { 1 } else { 2 };
        let closed = State { open: 0, closed: bit };
        match line.split(' ').next() {
            Some(\"maybe-close\") => state = state.join(&closed),
            Some(\"use\") if state.closed & bit != 0 => println!(\"{file}:{}:1: closed [use-after-close]\", number + 1),
            _ => {}
        }
    }
}
";

const SETTINGS: &str = "\
[expose]
programs = ['programs/*.txt']
analyzer = { command = ['flow', '{file}'], findings = 'lines' }
";

/// No law of the join is checked, since it can reach `unsafe`.
fn analyzer() -> Fixture {
    let fixture = Fixture::new();
    fixture
        .replace(
            "src/lib.rs",
            "-> State {\n        State {\n",
            "-> State {\n        unsafe {}\n        State {\n",
        )
        .write("src/main.rs", MAIN)
        .write("mutants.toml", SETTINGS)
        .write(
            "programs/safe.txt",
            "use a\nuse b\nmaybe-close a\nmaybe-close b\n",
        );
    fixture
}

#[test]
fn a_safe_program_is_varied_until_a_mutant_loses_a_finding_and_is_then_shrunk() {
    let fixture = analyzer();
    let judging = fixture.judge(&[]);
    judging.as_usual();
    let mut expose = fixture.command(&["expose", "--apply", "--out"]);
    crate::fixture::Run::of(expose.arg(&judging.out))
        .exits(0)
        .says("`use-after-close` at line");
    let results = read_results(&judging.out);
    let mut lengths = Vec::new();
    for mutant in results["mutants"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["verdict"] == "missed")
    {
        let program = fixture.read(mutant["witness"]["file"].as_str().unwrap());
        assert!(
            program.starts_with("maybe-close") && program.contains("use"),
            "{program}"
        );
        lengths.push(program.lines().count());
    }
    assert!(
        !lengths.is_empty() && lengths.iter().all(|lines| *lines <= 3),
        "{lengths:?}"
    );
}

#[test]
fn a_mutant_with_a_shared_witness_is_never_marked_as_only_gaining_findings() {
    let fixture = analyzer();
    // Either fault of `closed` now empties it, which this arm reports.
    let arm = "Some(\"use\") if state.closed == 0 => println!(\"{file}:{}:1: none [none-closed]\", number + 1),\n_ => {}";
    fixture
        .replace(
            "src/main.rs",
            "(&closed)",
            "(&closed).join(&State::bottom())",
        )
        .replace("src/main.rs", "_ => {}", arm)
        .write("programs/safe.txt", "use a\nmaybe-close a\nuse b\n");
    let judging = fixture.judge(&["-f", "src/lib.rs"]);
    let mut expose = fixture.command(&["expose", "--out"]);
    crate::fixture::Run::of(expose.arg(&judging.out)).exits(0);
    let results = read_results(&judging.out);
    let mutants = results["mutants"].as_array().unwrap().iter();
    let exposed = Vec::from_iter(mutants.filter(|it| it["witness"].is_object()));
    assert_eq!(exposed.len(), 2, "{:#}", results["mutants"]);
    assert!(exposed.iter().all(|it| it["only_gains_findings"] != true));
}

#[test]
fn bad_settings_for_programs_are_errors_with_their_line() {
    let fixture = analyzer();
    let out = fixture.judge(&[]).out;
    for (old, new, message) in [
        ("*.txt", "*.text", "no file matches `programs/*.text`"),
        (
            "'flow'",
            "'no-such-analyzer'",
            "programs/safe.txt has no analyzer to run",
        ),
        ("programs =", "program =", "`programs`"),
    ] {
        fixture.write("mutants.toml", SETTINGS.replace(old, new));
        let run = fixture.mutate(&["expose", "--out", out.to_str().unwrap()]);
        run.exits(1).says("mutants.toml:2").says(message);
    }
}
