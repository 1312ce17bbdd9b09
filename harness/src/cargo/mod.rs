//! Builds a worktree with the project's own toolchain and settings, and captures what
//! `cargo test` would run.

mod arguments;
mod binaries;
mod build;
mod command;
mod dep_info;
mod doctests;
mod failure;
mod messages;
mod optimised;
mod runtime;
mod seed;
mod toolchain;
mod unit_tests;

pub(crate) use arguments::TestArguments;
pub(crate) use build::Build;
pub(crate) use command::Cargo;
pub(crate) use dep_info::{build_inputs, variables_read_since};
pub(crate) use doctests::Doctests;
pub(crate) use failure::BuildFailure;
pub(crate) use messages::CompileError;
pub(crate) use optimised::{Compiled, Crates};
pub(crate) use runtime::Library;
pub(crate) use seed::{seed_incremental_cache, seed_instrumented_cache, seed_target};
pub(crate) use toolchain::Toolchain;
pub use unit_tests::UnitTests;
