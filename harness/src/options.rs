//! What a caller asks the harness to judge, and how.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use mutate_model::{ArmSwitch, Mutant, MutantId, SuiteSettings, TestCode, Watch};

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

/// Optional additions to a [`Request`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Plan {
    /// For the mutants that have one, a switch to use in place of [`Mutant::switch`].
    pub arm_switches: BTreeMap<MutantId, ArmSwitch>,
    /// The mutants of the request that are never switched on. Their reason says only whether a
    /// test runs their code: [`mutate_model::Reason::NotReached`] if none does.
    pub probes: BTreeSet<MutantId>,
    /// How to watch the function of each mutant whose infection is wanted, should it be Missed.
    pub watches: BTreeMap<MutantId, Watch>,
    /// No mutant is started after this.
    pub deadline: Option<Instant>,
}
