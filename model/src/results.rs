//! `results.json`: one run's verdicts and the circumstances in which they were given.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Audit, Judgement, LostRequirement, Mutant, Review, Settings, StaleReview, Standing};

pub const RESULTS_FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    pub run: RunInfo,
    pub mutants: Vec<Judged>,
}

/// A mutant and its verdict. The pristine text of its file is at `sources/FILE` in the out folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judged {
    #[serde(flatten)]
    pub mutant: Mutant,
    #[serde(flatten)]
    pub judgement: Judgement,
    /// A unified diff, relative to the out folder.
    pub patch: String,
    /// The commands that were run and what they printed, relative to the out folder.
    pub log: String,
    /// The review that holds for this mutant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<Review>,
    #[serde(flatten)]
    pub standing: Standing,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunInfo {
    /// The version of `mutate`.
    pub version: String,
    pub catalogue: u32,
    /// The commit checked out; absent where there is none.
    pub revision: Option<String>,
    pub dirty: bool,
    /// Hash of the files in the snapshot: equal on every machine for the same tree.
    pub tree: String,
    /// The workspace's place in the repository, with forward slashes; empty at its root.
    pub workspace: String,
    pub toolchain: String,
    /// The commands that make up the oracle suite, as a shell would take them.
    pub commands: Vec<String>,
    /// The arguments that make `mutate --mutant ID` judge a mutant as this run did.
    pub replay_args: Vec<String>,
    pub settings: Settings,
    /// The operators asked for, with those that had no site.
    pub operators: Vec<OperatorUse>,
    /// How many mutants were chosen, over all shards, and a hash of their ids.
    pub chosen: usize,
    pub chosen_hash: String,
    pub shard: Option<Shard>,
    /// How many tests passed on the unmutated tree.
    pub tests: usize,
    /// Tests left out of the oracle because they fail, or are flaky, with no mutant.
    pub excluded_tests: Vec<String>,
    /// Whether the run was stopped before every mutant had a verdict.
    pub interrupted: bool,
    pub warnings: Vec<String>,
    pub timings: Timings,
    pub stale_reviews: Vec<StaleReview>,
    pub lost_requirements: Vec<LostRequirement>,
    /// Present where the run was an audit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audit: Option<Audit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OperatorUse {
    pub name: String,
    /// Why the operator has no site; absent where it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub not_applicable: Option<String>,
}

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

/// Wall time of each stage, in seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timings {
    pub read: f64,
    pub snapshot: f64,
    pub unmutated_build: f64,
    pub unmutated_tests: f64,
    pub shared_build: f64,
    pub survey: f64,
    pub switched: f64,
    pub own_builds: f64,
    pub total: f64,
}
