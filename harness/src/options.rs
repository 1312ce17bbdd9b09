//! What a caller asks the harness to judge, and how.

use std::collections::BTreeMap;
use std::time::Duration;

use mutate_model::{Mutant, SuiteSettings, TestCode};

const DEFAULT_MEBIBYTES: u64 = 4096;

#[derive(Clone, Debug)]
pub struct HarnessOptions {
    pub suite: SuiteSettings,
    pub jobs: usize,
    /// One build for each mutant.
    pub rebuild: bool,
    /// Run every reaching test, past the first failure.
    pub all_tests: bool,
    /// Take verdicts from an earlier run with the same inputs.
    pub reuse: bool,
}

impl HarnessOptions {
    pub(crate) fn timeout(&self) -> Option<Duration> {
        self.suite
            .timeout
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
    }

    pub(crate) fn memory_bytes(&self) -> Option<u64> {
        let mebibytes = self.suite.memory.unwrap_or(DEFAULT_MEBIBYTES);
        (mebibytes > 0).then(|| mebibytes.saturating_mul(1 << 20))
    }
}

/// The mutants to judge.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub mutants: &'a [Mutant],
    /// The pristine text of their files.
    pub sources: &'a BTreeMap<String, String>,
    pub test_code: &'a TestCode,
}
