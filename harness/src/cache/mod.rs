//! Keeps worktrees, builds and verdicts between runs, in directories that `mutate` owns.

mod build_inputs;
mod integrity;
pub(crate) mod layout;
mod owned;
mod slots;
mod store;

pub(crate) use build_inputs::BuildInputs;
pub(crate) use owned::{children, remove, size_of};
pub use owned::{
    claim_folder, is_owned, is_writable, remove_drafts, remove_owned, remove_owned_except,
    write_atomically,
};
pub use slots::Cache;
pub(crate) use slots::Slot;
pub(crate) use store::{Reuse, Store, Summary};
