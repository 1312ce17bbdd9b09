//! What the reports of a run say. Every format takes its rows, counts and sentences from here.

pub(crate) mod conclusion;
pub(crate) mod diff;
pub(crate) mod finding;
pub(crate) mod next_steps;
pub(crate) mod run_info;
pub(crate) mod summary;
pub(crate) mod wording;
