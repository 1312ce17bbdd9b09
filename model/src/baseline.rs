//! The files in `baselines/`. Each reviewed mutant has its own, so that branches merge cleanly.

use serde::{Deserialize, Serialize};

use crate::{Mutant, MutantId, Review, ReviewKind};

pub const BASELINE_FORMAT: u32 = 1;

/// `baselines/ID.toml`: a review, and enough about its mutant to find it after a move or a rename.
///
/// These are the keys that every such file has. Reading passes over the others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct BaselineEntry {
    pub format: u32,
    #[serde(rename = "as")]
    pub kind: ReviewKind,
    pub reason: String,
    /// Whether this acknowledges that the mutant can no longer be made.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lost_site: bool,
    /// For the reader only.
    pub description: String,
    pub package: String,
    pub function: String,
    pub operator: String,
    pub variant: String,
    pub target: String,
    pub ordinal: u32,
    pub body_hash: String,
    /// Other functions that had the same body. The review never passes to one of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub twins: Vec<String>,
}

impl BaselineEntry {
    pub fn new(mutant: &Mutant, review: Review) -> Self {
        Self {
            format: BASELINE_FORMAT,
            kind: review.kind,
            reason: review.reason,
            lost_site: false,
            description: mutant.description.clone(),
            package: mutant.package.clone(),
            function: mutant.function.clone(),
            operator: mutant.operator.clone(),
            variant: mutant.variant.clone(),
            target: mutant.target.clone(),
            ordinal: mutant.ordinal,
            body_hash: mutant.body_hash.clone(),
            twins: Vec::new(),
        }
    }

    pub fn review(&self) -> Review {
        Review {
            kind: self.kind,
            reason: self.reason.clone(),
        }
    }

    /// The id of the mutant that the entry describes.
    pub fn id(&self) -> MutantId {
        MutantId::new(
            &self.package,
            &self.function,
            &self.operator,
            &self.variant,
            &self.target,
            self.ordinal,
        )
    }
}

/// `baselines/catalogue.toml`: the version of the catalogue whose mutants have been looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BaselineCatalogue {
    pub format: u32,
    pub catalogue: u32,
}
