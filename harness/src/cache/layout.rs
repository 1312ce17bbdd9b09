//! The folders of a slot that hold a worktree and its target folder.

use std::path::{Path, PathBuf};

pub(crate) fn worker(slot: &Path, number: usize) -> PathBuf {
    slot.join(format!("worker-{number}"))
}

/// Where a warm run builds the unmutated tree, beside the first worker's shared build.
pub(crate) fn unmutated(slot: &Path) -> PathBuf {
    slot.join("twin")
}
