//! What the effect roles are recognised by: writes, their places, the branches round them, and
//! the values that stand for everything and for nothing.

mod elements;
mod extremes;
mod guard;
mod identity;
mod omission;
mod place;
mod polarity;
mod query;
mod usage;
mod weak;
mod write;

pub(crate) use guard::Guard;
pub(crate) use identity::identity_fallback;
pub use omission::Omission;
pub(crate) use place::Place;
pub(crate) use polarity::Polarity;
pub use weak::Strengthening;
pub use write::{Change, Write};
