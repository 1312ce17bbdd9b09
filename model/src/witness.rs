//! Tests that expose mutants, and laws that are broken, as results hold them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::MutantId;

/// What the search for a witness found out about one mutant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Exposure {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Witness>,
    /// Why a search found no witness, in one line. Absent where there was no search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_witness: Option<String>,
    /// Whether the mutant made the analyzer report more, and never less.
    #[serde(skip_serializing_if = "Not::not")]
    pub only_gains_findings: bool,
}

/// A test that passes on the unmutated code and fails under the mutant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Witness {
    /// The patch that adds the test, relative to the out folder.
    pub patch: String,
    /// The file that the patch changes or makes, from the workspace root.
    pub file: String,
    /// The test function's name. Absent for an input program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    /// What it checks, in one line.
    pub checks: String,
}

/// A law that an operator breaks with no mutant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BrokenLaw {
    pub function: String,
    /// Where the function is, from the workspace root.
    pub file: String,
    pub line: usize,
    pub law: String,
    /// The smallest input that breaks it: Rust statements that end in the assertion that fails.
    pub case: String,
}

/// What one `mutate expose` did, beside what it added to the results.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExposeSummary {
    /// The mutants that it searched for.
    pub searched: BTreeSet<MutantId>,
    /// The operators whose laws it checked, by their qualified names.
    pub checked: BTreeSet<String>,
    /// The others, each with the reason.
    pub unchecked: BTreeMap<String, String>,
    /// Whether the settings name programs to vary.
    pub has_programs: bool,
    /// With `--apply`, the files that it changed or made, from the workspace root.
    pub changed_files: Option<BTreeSet<String>>,
}
