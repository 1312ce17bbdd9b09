//! The commands of `mutate`, one module for each, without their arguments or their output.

mod audit;
mod baseline;
mod cases;
mod clean;
mod compat;
mod error;
mod expose;
mod inventory;
mod list;
mod merge;
mod project;
mod rank;
mod renames;
mod run;
mod shapes;
mod user_file;

pub use audit::{AuditOptions, audit_change};
pub use baseline::{Pruned, ReviewSession, RowFilter, prune};
pub use cases::{CaseOptions, cases};
pub use clean::clean;
pub use compat::*;
pub use error::{Error, ErrorCause};
pub use expose::{ExposeOptions, expose};
pub use inventory::{take_inventory, write_first_settings};
pub use list::{Listing, list_mutants};
pub use merge::merge_shards;
pub use mutate_harness::{catch_interrupts, run_if_shim};
pub use mutate_operators::catalogue;
pub use project::{MutantFilter, OutFolder, Project, find_by_id, operator_named};
pub use rank::{RankOptions, rank};
pub use run::{JudgeOptions, judge_mutants, narrow_to_missed};
