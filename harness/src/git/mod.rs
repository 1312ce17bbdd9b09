//! Snapshots the user's files in a private repository, and reads the history of theirs.

mod build_settings;
mod command;
mod external_paths;
mod history;
mod listing;
mod patch;
mod revision;
mod snapshot;
mod status;

use std::path::PathBuf;

pub(crate) use build_settings::with_includes;
pub use history::EarlierTree;
pub use patch::diff;
pub use revision::{Entry, Tree};
pub(crate) use snapshot::Snapshot;

/// What to snapshot.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The cargo workspace's root, as a real path.
    pub workspace: PathBuf,
    /// The folders of path dependencies, and of their workspaces.
    pub path_dependencies: Vec<PathBuf>,
    /// Folders that are no input to the build or the tests.
    pub left_out: Vec<PathBuf>,
    /// Files to take although git ignores them.
    pub required: Vec<PathBuf>,
    /// Globs, from the workspace root, of more such files.
    pub copy_ignored: Vec<String>,
    /// The tree to take in place of the working tree.
    pub earlier: Option<EarlierTree>,
}

/// Where a snapshot came from.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The repository's root, or the workspace's where there is no repository.
    pub root: PathBuf,
    /// The workspace, from `root`.
    pub workspace: PathBuf,
    pub revision: Option<String>,
    pub dirty: bool,
    /// The git id of the snapshot's tree.
    pub tree: String,
}
