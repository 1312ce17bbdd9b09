//! How strong the evidence of one failing test is.

use mutate_model::{Counterexample, Mutant, Reason, TestCode};

use crate::suite::Failure;
use crate::suite::libtest::doctest_file;

pub(super) struct FailureEvidence {
    pub(super) test: String,
    pub(super) reason: Reason,
    pub(super) counterexample: Option<Counterexample>,
    /// Where the analyzer panicked, if it did.
    pub(super) detail: Option<String>,
}

impl FailureEvidence {
    /// `added_lines` is how far the build that ran has moved the lines below the mutant.
    pub(super) fn of(
        failure: &Failure,
        test_code: &TestCode,
        mutant: &Mutant,
        added_lines: isize,
    ) -> Self {
        let counterexample = failure.counterexample();
        let in_analyzer = |&(file, line): &(&str, usize)| {
            let moved = file == mutant.file && line > mutant.line;
            let line = if moved {
                line.saturating_add_signed(-added_lines).max(mutant.line)
            } else {
                line
            };
            // A doctest's own panics bear the name of the file that it documents, and any line.
            test_code.is_analyzer_code(file, line) && doctest_file(&failure.test) != Some(file)
        };
        let panic = failure
            .panic_place()
            .filter(in_analyzer)
            .filter(|_| counterexample.is_none());
        let reason = match (&counterexample, panic) {
            (Some(_), _) => Reason::Counterexample,
            (None, Some(_)) => Reason::AnalyzerPanic,
            (None, None) => Reason::TestFailure,
        };
        let detail = panic.map(|(file, line)| format!("the analyzer panicked at {file}:{line}"));
        Self {
            test: failure.test.clone(),
            reason,
            counterexample,
            detail,
        }
    }
}
