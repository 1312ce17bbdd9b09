//! What an audit reports about changed code of the core, beside the verdicts of its mutants.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::{MutantId, Review, UnjoinedField};

/// The changed code of one function that the audit's verdicts say nothing about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Unexamined {
    pub package: String,
    /// Spelled as in [`Mutant::function`](crate::Mutant::function).
    pub function: String,
    pub file: String,
    /// The changed lines that have code and no mutant, in order.
    pub lines: Vec<usize>,
    /// The changed match arms that no test runs.
    pub arms: Vec<UntestedArm>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct UntestedArm {
    /// The pattern's source text, on one line.
    pub pattern: String,
    pub line: usize,
    pub end_line: usize,
}

/// A field that a join leaves out, and did not leave out at the base.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NewUnjoinedField {
    /// What `mutate accept` and `mutate show` take.
    pub id: MutantId,
    #[serde(flatten)]
    pub field: UnjoinedField,
    /// Whether it is only reported, because the core is guessed.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub advisory: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<Review>,
}

impl NewUnjoinedField {
    pub fn new(id: MutantId, field: UnjoinedField, advisory: bool) -> Self {
        Self {
            id,
            field,
            advisory,
            accepted: None,
        }
    }

    /// Whether it fails the audit.
    pub fn fails(&self) -> bool {
        !self.advisory && self.accepted.is_none()
    }
}
