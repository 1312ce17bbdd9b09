//! The formats of `mutate report`, other than the table.

pub(crate) mod annotations;
pub(crate) mod html;
pub(crate) mod markdown;
pub(crate) mod sarif;
pub(crate) mod stryker;
