//! Repeats a test, to tell a steady failure from chance.

use super::runner::TestRun;
use crate::error::Result;

pub(crate) fn repeat(
    times: usize,
    mut run: impl FnMut() -> Result<TestRun>,
) -> Result<Vec<TestRun>> {
    (0..times).map(|_| run()).collect()
}
