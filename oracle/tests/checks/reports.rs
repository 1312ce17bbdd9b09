//! How a report ends a test, and the lines that `mutate` reads.

use mutate_oracle::{Behaviour, Programs, Stop};
use serde_json::{Value, json};

use crate::laws::{hull, ranges};
use crate::panic_of;

fn lines_after<'a>(marker: &str, message: &'a str) -> Vec<&'a str> {
    message
        .lines()
        .filter_map(|line| line.strip_prefix(marker))
        .collect()
}

#[test]
fn a_counterexample_is_printed_as_one_line_of_json() {
    let message = panic_of(|| ranges().join(|a, _| *a).named("hull").assert_pass());
    let [line] = lines_after("MUTATE-COUNTEREXAMPLE ", &message)[..] else {
        panic!("{message}")
    };
    let expected = json!({
        "format": 1, "check": "hull", "case": "join((127, -128), (0, 0))",
        "stage": "join", "concrete": "0", "abstract": "(127, -128)",
    });
    assert_eq!(line.parse::<Value>().unwrap(), expected);
}

#[test]
fn a_broken_oracle_says_that_it_has_no_answer_whatever_its_program_says() {
    let programs =
        Programs::listed(["a\nMUTATE-COUNTEREXAMPLE {}"]).shown_as(|text| text.to_string());
    let report = programs.check_agreement(
        |_| true,
        |_| Err(Stop::broken("no\nlinker")),
        |_| Ok(Behaviour::new()),
    );
    let message = panic_of(|| report.assert_pass());
    let [why] = lines_after("MUTATE-NO-ANSWER ", &message)[..] else {
        panic!("{message}")
    };
    assert!(why.contains("no linker"));
    assert!(lines_after("MUTATE-COUNTEREXAMPLE ", &message).is_empty());
}

#[test]
fn a_known_failure_passes_until_the_law_holds() {
    ranges()
        .join(|a, _| *a)
        .assert_known_failure("drops the right operand");
    let message = panic_of(|| {
        ranges()
            .join(hull)
            .assert_known_failure("drops the right operand")
    });
    assert!(message.contains("now holds") && message.contains("drops the right operand"));
}

#[test]
fn a_vacuous_check_is_not_a_known_failure() {
    let vacuous = ranges().unary("trap", |a| *a, |_| None);
    assert!(panic_of(|| vacuous.assert_known_failure("why")).contains("gave no counterexample"));
}
