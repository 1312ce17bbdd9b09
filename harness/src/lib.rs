//! Builds and tests edited copies of a cargo workspace, and returns a verdict for each edit.
//!
//! The harness knows no syntax tree and no operator. Each module imports only those above it:
//!
//! - `cache` keeps worktrees, builds and verdicts between runs.
//! - `process` runs child processes under limits, and leaves none behind.
//! - `git` snapshots the user's files, and reads earlier commits.
//! - `checkout` makes worktrees of a snapshot.
//! - `suite` runs test binaries and parses their output.
//! - `cargo` builds a worktree, and captures the commands that `cargo test` would run.
//! - `instrument` writes many mutants into one file, each behind a run-time switch.
//! - `judge` turns test runs into verdicts.
//! - `proof` compares optimised code, to show that a mutant is equivalent.
//! - `overlay` builds a worktree with generated tests in it, and runs those confined.
//! - `commands` runs a user's own commands on edited trees, for cases and for ranking fixes.

mod cache;
mod cargo;
mod checkout;
mod commands;
mod compat;
mod error;
mod evidence;
mod git;
mod harness;
mod instrument;
mod judge;
mod options;
mod overlay;
mod parallel;
mod process;
mod proof;
mod suite;

pub use cache::{
    Cache, claim_folder, is_owned, is_writable, remove_drafts, remove_owned, remove_owned_except,
    write_atomically,
};
pub use commands::{
    BuildError, Checkout, CommandHarness, CommandLimits, Output, Status, TestName, TestReport,
};
pub use compat::*;
pub use error::Error;
pub use evidence::{Evidence, Findings, Proof};
pub use git::{EarlierTree, Entry, Origin, Source, Tree, diff};
pub use harness::Harness;
pub use instrument::switched_source;
pub use options::{HarnessOptions, Plan, Request};
pub use overlay::{Addition, ConfinedRun, Overlay, Rejection, UnitTests};
pub use parallel::{share_out, side_by_side};
pub use process::shim::run_if_shim;
pub use process::{catch_interrupts, check_interrupt, shell_words};
pub use suite::failure_pattern;
