//! Builds and runs generated tests in a worktree.
