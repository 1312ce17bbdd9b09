//! Tests that expose mutants, and laws that are broken, as results hold them.

use std::ops::Not;

use serde::{Deserialize, Serialize};

/// What the search for a witness found out about one mutant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Exposure {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Witness>,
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
}

/// A law that an operator breaks with no mutant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BrokenLaw {
    pub function: String,
    pub law: String,
    /// The smallest input that breaks it.
    pub case: String,
}
