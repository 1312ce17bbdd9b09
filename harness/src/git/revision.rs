//! Makes new trees from a snapshot by patches, in its private repository.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use git2::{FileMode, Oid, Repository};

use super::snapshot::{Folder, commit};
use super::{Origin, Snapshot};
use crate::cache::{remove, write_atomically};
use crate::error::{IoContext, Result};
use crate::process::Invocation;

/// One state of a project's files. Paths start at the snapshot's root.
pub struct Tree(pub(crate) Snapshot);

/// A file's contents, by their id, and its mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry(Oid, FileMode);

impl Entry {
    pub fn id(&self) -> String {
        self.0.to_string()
    }
}

impl Tree {
    pub fn origin(&self) -> &Origin {
        &self.0.origin
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        Ok(self.0.read(path)?.0)
    }

    pub fn entries(&self) -> Result<BTreeMap<PathBuf, Entry>> {
        let repository = Repository::open_bare(&self.0.repository)?;
        let mut index = git2::Index::new()?;
        index.read_tree(&self.in_git(&repository)?)?;
        let entry = |found: git2::IndexEntry| {
            let mut modes =
                [FileMode::BlobExecutable, FileMode::Link, FileMode::Commit].into_iter();
            let mode = modes.find(|mode| u32::from(*mode) == found.mode);
            let path = PathBuf::from(OsStr::from_bytes(&found.path));
            (path, Entry(found.id, mode.unwrap_or(FileMode::Blob)))
        };
        Ok(index.iter().map(entry).collect())
    }

    /// This tree with `patch` applied, or git's reason for refusing it.
    pub fn patched(&self, patch: &[u8]) -> Result<std::result::Result<Self, String>> {
        let folder = &self.0.repository;
        let (file, index) = (folder.join("applied.patch"), folder.join("applied.index"));
        write_atomically(&file, patch)?;
        remove(&index.with_extension("index.lock"))?;
        let git = |args: &[&str]| {
            Invocation::new("git", folder)
                .env("GIT_DIR", folder)
                .env("GIT_INDEX_FILE", &index)
                .args(["-c", "core.fsmonitor=false", "-c", "core.splitIndex=false"])
                .args(["-c", "apply.ignoreWhitespace=no"])
                .args(args)
                .read()
        };
        self.without_alternates(|repository| {
            git(&["read-tree", &self.origin().tree]).map_err(crate::Error::Tool)?;
            if let Err(why) = git(&["apply", "--cached", "--whitespace=nowarn", "applied.patch"]) {
                return Ok(Err(why));
            }
            let tree = git(&["write-tree"]).map_err(crate::Error::Tool)?;
            let tree = Oid::from_str(String::from_utf8_lossy(&tree).trim())?;
            self.successor(repository, tree).map(Ok)
        })
    }

    /// The tree of `entries`, in which the files of `rewritten` have other contents.
    pub fn remade(
        &self,
        entries: &BTreeMap<PathBuf, Entry>,
        rewritten: &BTreeMap<PathBuf, String>,
    ) -> Result<Self> {
        self.without_alternates(|repository| {
            let mut top = Folder::default();
            for (path, &Entry(id, mode)) in entries {
                let text = rewritten.get(path);
                let id = text.map_or(Ok(id), |text| repository.blob(text.as_bytes()))?;
                top.insert(path, id, mode);
            }
            self.successor(repository, top.write(repository)?)
        })
    }

    /// How many files differ from `earlier`, and how many lines were added or removed in them.
    pub fn distance_from(&self, earlier: &Self) -> Result<(usize, usize)> {
        let repository = Repository::open_bare(&self.0.repository)?;
        let (old, new) = (earlier.in_git(&repository)?, self.in_git(&repository)?);
        let mut options = git2::DiffOptions::new();
        let options = Some(options.force_text(true));
        let counts = (repository.diff_tree_to_tree(Some(&old), Some(&new), options)?).stats()?;
        let lines = counts.insertions() + counts.deletions();
        Ok((counts.files_changed(), lines))
    }

    fn in_git<'r>(&self, repository: &'r Repository) -> Result<git2::Tree<'r>> {
        Ok(repository.find_commit(self.0.commit)?.tree()?)
    }

    fn successor(&self, repository: &Repository, tree: Oid) -> Result<Self> {
        let mut snapshot = self.0.clone();
        snapshot.commit = commit(repository, tree, Some(&self.0.commit.to_string()))?;
        snapshot.origin.tree = tree.to_string();
        Ok(Self(snapshot))
    }

    /// With alternates in place, a write would touch the user's copy of the same object.
    fn without_alternates<T>(&self, write: impl FnOnce(&Repository) -> Result<T>) -> Result<T> {
        let file = self.0.repository.join("objects/info/alternates");
        let alternates = fs::read(&file).ok();
        remove(&file)?;
        let written = write(&Repository::open_bare(&self.0.repository)?);
        if let Some(alternates) = alternates {
            fs::write(&file, alternates).context("write", &file)?;
        }
        written
    }
}
