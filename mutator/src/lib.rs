//! Reads an analyzer's Rust source and finds the role that each piece of it plays. Runs nothing.
//!
//! [`Workspace`] holds the code, [`Analyzer`] the [`Role`]s found in it, and [`Mutants`] turns the
//! [`Fault`]s that operators make of those into plain data.
//!
//! Each of these modules imports only those before it: `source`, `vocabulary`, `solvers`,
//! `lattices`, `analyzer`, `sites`, `scope`, `labels`, and then the results: `analysis_core`,
//! `unjoined` and `inventory`.

mod analysis_core;
mod analyzer;
mod compat;
mod error;
mod inventory;
mod labels;
mod lattices;
pub mod limits;
mod overrides;
mod role;
mod scope;
mod sites;
mod solvers;
mod source;
mod unjoined;
mod vocabulary;

pub use analysis_core::CoreFiles;
pub use analyzer::Analyzer;
pub use compat::*;
pub use error::DiscoverError;
pub use role::{Role, RoleKind};
pub use sites::{Change, Omission, Strengthening, Write};
pub use solvers::FixpointLoop;
pub use source::{
    Fault, Field, Function, InlineTests, Kind, Mutants, Node, Operands, Parameter, Passing,
    ResultKind, Side, Sides, SkipComment, SourceFile, Target, TraitImpl, Ty, TypeDef, TypeKind,
    UnreadFile, Variant, Workspace, clause, hash_code,
};
pub use vocabulary::{Vocabulary, WordList, words};
