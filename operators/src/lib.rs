//! The catalogue of soundness faults, and the search for them in a workspace.
//!
//! Each operator is one file that holds its documentation and turns roles into faults.

mod catalogue;
mod core_inventory;
mod discovery;
mod edits;
mod places;
mod search;

pub use catalogue::{CATALOGUE_VERSION, catalogue};
pub use discovery::{
    DiscoverOptions, Discovery, discover, discover_with, inventory, inventory_with,
};
pub use mutate_mutator::{DiscoverError, Target};
pub use places::Place;
