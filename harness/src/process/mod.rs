//! Child processes: described, run under limits, and ended whatever happens to `mutate` itself.

mod invocation;
mod output;
pub(crate) mod shim;
mod supervisor;
mod watchdog;

pub(crate) use invocation::Invocation;
pub use mutate_model::shell_words;
pub(crate) use output::last_lines;
pub(crate) use supervisor::{Clock, Ending, Finished, Limits, Supervisor};
pub use supervisor::{catch_interrupts, check_interrupt};
