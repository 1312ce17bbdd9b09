//! The programs that are measured, and how they are run.

use std::path::PathBuf;

/// Every exit code of `mutate` that comes with verdicts.
pub(crate) const JUDGED: [i32; 3] = [0, 2, 3];

pub(crate) struct Tools {
    pub(crate) mutate: PathBuf,
    pub(crate) cargo_mutants: PathBuf,
    pub(crate) jobs: usize,
    pub(crate) sample: usize,
}
