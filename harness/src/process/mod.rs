//! Runs child processes under limits, and ends them whatever happens to `mutate` itself.

mod interrupt;
mod invocation;
mod output;
mod procfs;
mod rustc_wrapper;
pub(crate) mod shim;
mod supervisor;
mod watchdog;

pub use interrupt::{catch_interrupts, check_interrupt};
pub(crate) use invocation::Invocation;
pub use mutate_model::shell_words;
pub(crate) use output::last_lines;
pub(crate) use rustc_wrapper::{
    BuildSettings, CONFINEMENT_CRATE, INSTRUMENTED_CACHE, SWITCH_CRATE, WATCH_CRATE, cap_lints,
    switch_args, target_name, value_of,
};
pub(crate) use supervisor::{Clock, Ending, Finished, Limits, Supervisor};
