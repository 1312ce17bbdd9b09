//! What the harness found out about each mutant.

use std::collections::BTreeMap;

use mutate_model::{Judgement, MutantId, Timings};
use serde::{Deserialize, Serialize};

/// A verdict, and the log of how it was reached.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Evidence {
    pub judgement: Judgement,
    pub log: String,
}

/// Everything that judging found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    /// Lacks some mutants only if `interrupted`, or past the deadline.
    #[serde(skip)]
    pub evidence: BTreeMap<MutantId, Evidence>,
    #[serde(skip)]
    pub interrupted: bool,
    #[serde(skip)]
    pub timings: Timings,
    /// How many tests passed on the unmutated tree.
    pub tests: usize,
    pub excluded_tests: Vec<String>,
    pub warnings: Vec<String>,
}

/// The outcome of an attempt to prove a mutant equivalent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Proof {
    Identical,
    /// With the reason.
    Unproved(String),
}
