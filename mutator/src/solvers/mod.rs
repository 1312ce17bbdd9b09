//! Finds fixpoint loops, their worklists, and the places where paths meet.

mod changes;
mod confluences;
mod loops;
mod paths;
mod worklists;

pub(crate) use confluences::{Confluence, confluences};
pub use loops::FixpointLoop;
pub(crate) use loops::fixpoint_loops;
pub(crate) use paths::path_iteration;

use crate::source::{Function, Workspace};
use crate::vocabulary::Vocabulary;

/// Reads the loops of one function.
struct Reader<'a, 'w> {
    workspace: &'w Workspace,
    vocabulary: &'a Vocabulary,
    function: &'w Function,
}
