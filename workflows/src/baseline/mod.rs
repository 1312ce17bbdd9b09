//! The committed reviews: reading them, applying them to a run, and adding or deleting them.

mod entry;
mod expectations;
mod files;
mod matching;
mod prune;
mod session;
mod sites;

use std::collections::BTreeMap;
use std::path::PathBuf;

use mutate_model::MutantId;

use entry::Entry;
pub(crate) use expectations::Expectations;
pub use prune::{Pruned, prune};
pub use session::{ReviewSession, RowFilter};

struct Baseline {
    folder: PathBuf,
    entries: BTreeMap<MutantId, Entry>,
    /// The catalogue version whose mutants have been looked at; absent before the first review.
    catalogue: Option<u32>,
}
