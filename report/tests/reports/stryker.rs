//! The Stryker report locates each mutant exactly. `checks/` validates it against the schema.

use mutate_model::Budget;
use mutate_report::Report;
use serde_json::{Value, json};

use crate::support::{audit, read, read_audit, sample};

fn mutant<'a>(report: &'a Value, id: &str) -> &'a Value {
    let files = report["files"].as_object().unwrap().values();
    let mut mutants = files.flat_map(|file| file["mutants"].as_array().unwrap());
    mutants.find(|it| it["id"] == id).unwrap()
}

#[test]
fn a_replacement_is_the_code_that_the_patch_puts_in_the_mutants_range() {
    let report: Value = Report::new(&audit()).stryker(&read_audit).parse().unwrap();
    for (id, replacement) in [
        ("111111111111", "self.open.clone()"),
        ("222222222222", "self.closed.clone()"),
        ("444444444444", ""),
        ("555555555555", " =>"),
        ("888888888888", "files.iter().take(1) {"),
    ] {
        assert_eq!(mutant(&report, id)["replacement"], replacement, "{id}");
    }
}

#[test]
fn columns_count_utf_16_code_units() {
    let results = audit();
    let report: Value = Report::new(&results).stryker(&read_audit).parse().unwrap();
    let after_an_emoji = &results.mutants[1].mutant;
    assert_eq!(
        mutant(&report, after_an_emoji.id.as_str())["location"]["start"],
        json!({"line": 5, "column": after_an_emoji.column + 1})
    );
}

#[test]
fn a_hang_is_no_detection_and_what_the_budget_left_is_pending() {
    let mut results = sample();
    let left = results.mutants.remove(0).judged.mutant;
    results.run.budget.insert(Budget::default()).left.push(left);
    let report: Value = Report::new(&results).stryker(&read).parse().unwrap();
    assert_eq!(mutant(&report, "4b227777d4dd")["status"], "RuntimeError");
    assert_eq!(mutant(&report, "6b86b273ff34")["status"], "Pending");
    assert!(
        report["files"]["rust/src/interval.rs"]["source"]
            .as_str()
            .unwrap()
            .contains("fn join")
    );
}
