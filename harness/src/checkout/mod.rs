//! Worktrees of a snapshot, in which edits are made and builds run.

mod worktree;

pub(crate) use worktree::Worktree;
