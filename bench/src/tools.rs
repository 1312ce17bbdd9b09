//! The programs that are measured, and how they are run.

use std::path::PathBuf;

/// Every exit code of `mutate` that comes with verdicts.
pub(crate) const JUDGED: [i32; 3] = [0, 2, 3];

pub(crate) struct Tools {
    pub(crate) mutate: PathBuf,
    /// Absent where it is not to be compared with.
    pub(crate) cargo_mutants: Option<PathBuf>,
    /// Both where absent.
    pub(crate) tier: Option<String>,
    pub(crate) jobs: usize,
    pub(crate) sample: usize,
}
