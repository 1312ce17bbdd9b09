//! The plain data and file formats of `mutate`.
//!
//! The JSON and TOML forms of these types are a public contract. The Rust items serve the other
//! `mutate-*` packages only, and may change in any release.

mod analysis_core;
mod baseline;
mod cases;
mod digest;
mod edit;
mod event;
mod inventory;
mod mutant;
mod rank;
mod results;
mod settings;
mod shell;
mod signature;
mod standing;
mod verdict;

pub use analysis_core::{Core, CoreFunction, CoreInventory, MatchArm, OutsideFile, UnjoinedField};
pub use baseline::{BASELINE_FORMAT, BaselineCatalogue, BaselineEntry};
pub use cases::{
    CASES_FORMAT, CONTROL, CaseAnswer, CaseReason, CaseResults, CaseRun, CaseVerdict, Expected,
    Finding, JudgedCase, Witnessed,
};
pub use digest::digest;
pub use edit::{Edit, EditError, apply_edits};
pub use event::{Event, Stage};
pub use inventory::{
    AbsentRole, Assignment, DomainFinding, INVENTORY_FORMAT, Inventory, PackageFinding,
    RoleFinding, SkipKind, Skipped,
};
pub use mutant::{Mutant, MutantId, OperatorInfo, Switch, SwitchKind, TestCode};
pub use rank::{
    Candidate, CandidateStatus, Cost, Decision, RANK_FORMAT, RankRun, RankedScenario, Ranking,
    TargetResult,
};
pub use results::{
    Judged, OperatorUse, RESULTS_FORMAT, Results, Review, ReviewKind, RunInfo, Shard, Timings,
};
pub use settings::{OwnMutant, SETTINGS_FORMAT, Settings, SuiteSettings};
pub use shell::shell_words;
pub use signature::Signature;
pub use standing::{Audit, Change, LostRequirement, LostSite, StaleReview, Standing};
pub use verdict::{Counterexample, Judgement, Reason, Verdict};
