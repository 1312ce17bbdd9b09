//! Writes tests of lattice laws from the source of an analyzer. Runs nothing itself.
//!
//! 1. [`plan()`] reads the source, and finds each [`Domain`] with the harmless calls that build and
//!    combine its values.
//! 2. A [`Probe`] is those calls as a unit test, which the caller compiles into the analyzer.
//! 3. A [`Search`] writes scripts for the probe, which the caller's [`Runner`] runs with or without a
//!    mutant, and finds the smallest [`Case`] that breaks a law.
//! 4. The case becomes a [`LawTest`], which gets a [`Placement`] in the domain's file.

mod case;
mod domain;
mod effects;
mod index;
mod input;
mod placement;
mod plan;
mod probe;
mod render;
mod search;
mod terms;
mod ty;

pub use case::Case;
pub use domain::Domain;
pub use input::{Crate, CrateKind, OperatorSite, Role, Workspace};
pub use placement::{Placement, TestFunction};
pub use plan::{Plan, plan};
pub use probe::{Probe, interpreter_module};
pub use render::LawTest;
pub use search::{Ending, Run, Runner, Search, Stopped, Target, Violation};
