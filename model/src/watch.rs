//! How to read what a function returns and writes.

use std::ops::Range;

/// What to record on each call of a function, to see whether a mutant in it changes anything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Watch {
    /// The function's body, with its braces.
    pub body: Range<usize>,
    /// Whether the body can go into a closure.
    pub can_wrap: bool,
    /// The return type as it is written, unless it holds an `impl Trait`.
    pub output: Option<String>,
    /// Expressions such as `*self` and `state.locals`, for what the function may write.
    pub places: Vec<String>,
    /// Whether the value and the places are all that a caller can see of a call.
    pub is_complete: bool,
}
