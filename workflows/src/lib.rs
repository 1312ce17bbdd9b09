//! What a user can ask of `mutate`, one module for each request.
//!
//! The items here serve the `mutate` command only, and may change in any release.

mod audit;
mod baseline;
mod cases;
mod clean;
mod dossier;
mod equivalence;
mod error;
mod expose;
mod home;
mod inventory;
mod lineage;
mod merge;
mod out;
mod project;
mod rank;
mod rerun;
mod run;
mod selection;
mod settings;
mod spelling;
mod user_file;

pub use audit::audit;
pub use baseline::{Choice, Pruned, Reviewer, prune};
pub use cases::{CaseOptions, cases};
pub use clean::clean;
pub use error::{Blame, Error};
pub use inventory::{init, inventory};
pub use merge::merge;
pub use mutate_harness::{catch_interrupts, run_if_shim};
pub use mutate_operators::catalogue;
pub use out::OutFolder;
pub use project::Project;
pub use rank::{RankOptions, rank};
pub use rerun::only_missed;
pub use run::{RunOptions, run};
pub use selection::{Selection, diffs, find_by_id, list, operator_named};
