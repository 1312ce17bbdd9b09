//! Writes many mutants into one file, each behind a run-time switch.
//!
//! Every line keeps its number, so panics, doctests and inline snapshots keep their locations.

mod arm;
mod one_line;
mod writer;

pub(crate) use arm::Arm;
pub use writer::switched_source;
pub(crate) use writer::{Instrumented, PROBE_PREFIX, Placed};
