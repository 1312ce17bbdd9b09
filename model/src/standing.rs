//! How a run's verdicts stand against the baseline, the required mutants and an audit's base.

use serde::{Deserialize, Serialize};

use crate::{Mutant, MutantId, Review, Verdict};

/// What is known about one mutant beside its verdict.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    /// A review that no longer holds, because the function's body changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lapsed: Option<Review>,
    /// Whether the catalogue that the baseline was reviewed with could not make this mutant.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub new_in_catalogue: bool,
    /// Why an attempt to prove the mutant equivalent failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unproved: Option<String>,
    /// In an audit, what the change did to this mutant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
}

/// What a change did to a mutant, from the best news to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    /// Detected, and not so at the base.
    NewlyDetected,
    /// Missed or an Infra-error, as at the base.
    OldGap,
    /// An Infra-error that the base did not have.
    NewInfraError,
    /// Missed, and the base could not be judged.
    NoBaseVerdict,
    /// Missed, and the base did not have it.
    NewGap,
    /// Missed at the base too, but the change edits its site.
    EditedGap,
    /// Detected at the base, and now Missed or out of the build.
    LostDetection,
}

impl Change {
    pub fn is_worse(self) -> bool {
        self > Self::OldGap
    }
}

/// A file in the baseline that no longer does anything.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StaleReview {
    pub id: MutantId,
    pub function: String,
    /// Whether the mutant is now Detected. Otherwise it is gone.
    pub detected: bool,
}

/// A required mutant that is not Detected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LostRequirement {
    /// As the settings spell it.
    pub id: String,
    /// Absent where the mutant no longer exists.
    pub verdict: Option<Verdict>,
}

/// What an audit compared, and what it found beside the verdicts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    /// The revision as the user named it.
    pub base: String,
    pub merge_base: String,
    /// Whether the change touches no input of the build or the tests, so that nothing was judged.
    pub unaffected: bool,
    pub lost_sites: Vec<LostSite>,
}

/// A mutant of the base that can no longer be made, although its function or field remains.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LostSite {
    /// The base's mutant, placed at its function in the working tree.
    #[serde(flatten)]
    pub mutant: Mutant,
    /// The author's acknowledgement.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<Review>,
}
