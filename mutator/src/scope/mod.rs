//! Decides which packages and functions are analysis code.

mod analysis_code;
mod effect_trackers;
mod function;
mod packages;

pub(crate) use function::Scope;
