//! Two stored runs for the reports' tests.

use mutate_model::RunResults;

/// A run in the first release's format, with long names and every verdict but Equivalent.
pub(crate) fn sample() -> RunResults {
    serde_json::from_str(&read("results.json").unwrap()).unwrap()
}

pub(crate) fn read(path: &str) -> Option<String> {
    stored("run", path)
}

/// An audit with a guessed core: wide mutants, a witness, and every finding that is no mutant.
pub(crate) fn audit() -> RunResults {
    serde_json::from_str(&read_audit("results.json").unwrap()).unwrap()
}

pub(crate) fn read_audit(path: &str) -> Option<String> {
    stored("audit", path)
}

fn stored(run: &str, path: &str) -> Option<String> {
    let root = env!("CARGO_MANIFEST_DIR");
    std::fs::read_to_string(format!("{root}/tests/data/{run}/{path}")).ok()
}
