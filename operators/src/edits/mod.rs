//! The edits that several operators share.

pub(crate) mod dropping;
pub(crate) mod omit;
pub(crate) mod wide;
