//! The directories of a slot that each hold a worktree and its target directory.

use std::path::{Path, PathBuf};

pub(crate) fn worker(slot: &Path, number: usize) -> PathBuf {
    slot.join(format!("worker-{number}"))
}

/// Where a warm run builds the unmutated tree, while the first worker makes the shared build.
pub(crate) fn unmutated(slot: &Path) -> PathBuf {
    slot.join("unmutated")
}
