//! The plain data and file formats of `mutate`.
//!
//! Later releases keep the JSON and TOML forms of these types, and the Rust items. A key that is
//! added to a format goes in a `#[non_exhaustive]` type that wraps the first one: [`RunResults`]
//! for `results.json`, and [`ProjectSettings`] for `mutants.toml`.

mod analysis_core;
mod baseline;
mod cases;
mod digest;
mod edit;
mod event;
mod gate;
mod inventory;
mod mutant;
mod project_settings;
mod rank;
mod results;
mod review;
mod run_results;
mod settings;
mod shell;
mod signature;
mod spelling;
mod standing;
mod unexamined;
mod verdict;
mod watch;
mod witness;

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
pub use mutant::{ArmSwitch, Mutant, MutantId, OperatorInfo, Switch, SwitchKind, TestCode, Tier};
pub use project_settings::ProjectSettings;
pub use rank::{
    Candidate, CandidateStatus, Cost, Decision, RANK_FORMAT, RankRun, RankedScenario, Ranking,
    TargetResult,
};
pub use results::{Judged, OperatorUse, RESULTS_FORMAT, Results, RunInfo, Shard, Timings};
pub use review::{Review, ReviewKind};
pub use run_results::{Budget, Infection, MutantResult, RunDetails, RunResults};
pub use settings::{OwnMutant, SETTINGS_FORMAT, Settings, SuiteSettings};
pub use shell::shell_words;
pub use signature::Signature;
pub use spelling::did_you_mean;
pub use standing::{Audit, Change, LostRequirement, LostSite, StaleReview, Standing};
pub use unexamined::{NewUnjoinedField, Unexamined, UntestedArm};
pub use verdict::{Counterexample, Judgement, Reason, Verdict};
pub use watch::Watch;
pub use witness::{BrokenLaw, ExposeSummary, Exposure, Witness};
