//! One worker's checkout of the snapshot, with a target directory of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use git2::build::CheckoutBuilder;
use git2::{FileMode, Repository, WorktreeAddOptions};
use walkdir::WalkDir;

use crate::cache::children;
use crate::cache::remove;
use crate::error::{Error, IoContext, Result};
use crate::git::Snapshot;

const LOCK_FILE: &str = "Cargo.lock";
/// Left beside a worktree whose next checkout must write every file anew. With the old modification
/// times, cargo would keep a build that no longer matches the tree.
const STALE_MARK: &str = "stale";

pub(crate) struct Worktree<'a> {
    snapshot: &'a Snapshot,
    /// Holds the tree and its target directory.
    pub(crate) folder: PathBuf,
    pub(crate) root: PathBuf,
    pub(crate) workspace: PathBuf,
    pub(crate) target: PathBuf,
    /// Whether the edits hold switches. Any new edit clears it.
    pub(crate) instrumented: bool,
    /// Whether builds keep the project's own lint levels. Any new edit clears it.
    pub(crate) keeps_lints: bool,
    stale_mark: PathBuf,
    /// The files that differ from the snapshot on purpose.
    edited: BTreeMap<PathBuf, Vec<u8>>,
    /// Every entry as the last build left it.
    stamps: BTreeMap<PathBuf, Stamp>,
    /// What the last build left beside its executables.
    build_outputs: BTreeSet<PathBuf>,
}

#[derive(PartialEq, Eq)]
enum Stamp {
    Folder,
    File {
        length: u64,
        mode: u32,
        modified: SystemTime,
    },
}

impl<'a> Worktree<'a> {
    /// Brings the worktree kept in `folder` to the snapshot. Unchanged files keep their times, so
    /// its build stays warm.
    pub(crate) fn check_out(snapshot: &'a Snapshot, folder: &Path) -> Result<Self> {
        // Cargo's search for a workspace stops at `target/package`. Without that, a package that
        // the copy excludes would be claimed by the user's own workspace above it.
        let inside_project = folder.starts_with(&snapshot.origin.root);
        let mirror = folder.join(if inside_project {
            "tree/target/package"
        } else {
            "tree"
        });
        snapshot.external_paths.lay_out(&mirror)?;
        let root = snapshot.external_paths.root_in(&mirror);
        let workspace = root
            .join(&snapshot.origin.workspace)
            .components()
            .collect::<PathBuf>();
        let stale_mark = folder.join(STALE_MARK);
        if stale_mark.exists() || reset(snapshot, &root).is_err() {
            add(
                snapshot,
                &folder.file_name().unwrap_or_default().to_string_lossy(),
                &root,
            )?;
            remove(&stale_mark)?;
        }
        for empty in &snapshot.empty_directories {
            // An earlier tree may have a file of that name.
            let _ = fs::create_dir_all(root.join(empty));
        }
        let (edited, stamps, build_outputs) = Default::default();
        Ok(Self {
            snapshot,
            root,
            workspace,
            target: folder.join("target"),
            folder: folder.to_owned(),
            instrumented: false,
            keeps_lints: false,
            build_outputs,
            stale_mark,
            edited,
            stamps,
        })
    }

    pub(crate) fn is_inside_project(&self) -> bool {
        self.root.starts_with(&self.snapshot.origin.root)
    }

    /// The real path of `file`, from the workspace root, unless a link leads out of the worktree.
    pub(crate) fn locate(&self, file: &str) -> Option<PathBuf> {
        let real = self.workspace.join(file).canonicalize().ok();
        real.filter(|path| path.starts_with(&self.root))
    }

    /// Makes these files, from the workspace root, the only ones that differ from the snapshot.
    pub(crate) fn edit(&mut self, files: impl IntoIterator<Item = (String, String)>) -> Result<()> {
        self.restore()?;
        let mut edited = BTreeMap::new();
        for (file, text) in files {
            let outside = || Error::Tool(format!("{file} is not part of the snapshot"));
            edited.insert(self.locate(&file).ok_or_else(outside)?, text.into_bytes());
        }
        let before = std::mem::replace(&mut self.edited, edited);
        let touched = before.keys().chain(self.edited.keys());
        // These get new modification times: with its old one, cargo would keep the build of a restored file.
        for path in touched.filter(|path| before.get(*path) != self.edited.get(*path)) {
            self.rewrite(path)?;
        }
        self.stamps.clear();
        (self.instrumented, self.keeps_lints) = (false, false);
        Ok(())
    }

    /// The files that hold switches.
    pub(crate) fn instrumented_files(&self) -> Vec<PathBuf> {
        let edited = self.edited.keys().filter(|_| self.instrumented);
        edited.cloned().collect()
    }

    /// Runs a build, and stamps the tree. A checkout undoes what a build script writes into the
    /// tree, so such a script must then run again.
    pub(crate) fn building<T>(&mut self, build: impl FnOnce() -> Result<T>) -> Result<T> {
        let without_the_lock_file = || {
            let mut stamps = self.read_stamps();
            stamps.remove(&self.workspace.join(LOCK_FILE));
            stamps
        };
        let (before, newly_marked) = (without_the_lock_file(), self.mark_stale()?);
        let built = build()?;
        if newly_marked && without_the_lock_file() == before {
            remove(&self.stale_mark)?;
        }
        self.stamp()?;
        Ok(built)
    }

    /// Says whether the mark is new. It is made beforehand, so that a run that is killed leaves it.
    fn mark_stale(&self) -> Result<bool> {
        let is_new = !self.stale_mark.exists();
        fs::write(&self.stale_mark, "").context("write", &self.stale_mark)?;
        Ok(is_new)
    }

    /// Takes the tree as it is, with whatever a build added, for the state that `restore` returns to.
    pub(crate) fn stamp(&mut self) -> Result<()> {
        self.link_builds()?;
        self.empty_scratch()?;
        self.stamps = self.read_stamps();
        self.build_outputs = self.beside_executables();
        Ok(())
    }

    /// Tests often spell out `target/debug/NAME`. What they write beside that is seen by `restore`.
    fn link_builds(&self) -> Result<()> {
        let usual = self.workspace.join("target");
        if usual.is_symlink() {
            return Ok(());
        }
        fs::create_dir_all(&usual).context("create", &usual)?;
        for built in children(&self.target) {
            let link = usual.join(built.file_name().unwrap_or_default());
            if built.is_dir() && link.symlink_metadata().is_err() {
                symlink(&built, &link).context("create", link)?;
            }
        }
        Ok(())
    }

    /// Empties `CARGO_TARGET_TMPDIR`, and says whether it held anything.
    fn empty_scratch(&self) -> Result<bool> {
        let left: Vec<PathBuf> = children(&self.target.join("tmp")).collect();
        left.iter().try_for_each(|path| remove(path))?;
        Ok(!left.is_empty())
    }

    /// The entries of the target directory in the places where a test finds its own executable.
    fn beside_executables(&self) -> BTreeSet<PathBuf> {
        let holds_no_test = |folder: &Path| {
            let names = [".fingerprint", "build", "doc", "incremental", "tmp"];
            names.iter().any(|name| folder.ends_with(name))
        };
        let entries = WalkDir::new(&self.target)
            .min_depth(1)
            .max_depth(4)
            .into_iter();
        let entries = entries.filter_entry(|entry| !holds_no_test(entry.path()));
        entries
            .flatten()
            .map(walkdir::DirEntry::into_path)
            .collect()
    }

    /// Deletes what tests added beside their executables, and says whether there was anything.
    fn remove_added_outputs(&self) -> Result<bool> {
        let now = self.beside_executables();
        let added: Vec<&PathBuf> = now.difference(&self.build_outputs).collect();
        added.iter().try_for_each(|path| remove(path))?;
        Ok(!added.is_empty())
    }

    /// Undoes what tests did to the tree and the target directory. Says whether they did anything.
    pub(crate) fn restore(&self) -> Result<bool> {
        let used_scratch = self.empty_scratch()?;
        if self.stamps.is_empty() {
            return Ok(used_scratch);
        }
        let added_outputs = self.remove_added_outputs()?;
        let now = self.read_stamps();
        if now == self.stamps {
            return Ok(used_scratch || added_outputs);
        }
        for (path, _) in now
            .iter()
            .filter(|(path, stamp)| self.stamps.get(*path) != Some(stamp))
        {
            remove(path)?;
        }
        for (path, stamp) in self
            .stamps
            .iter()
            .filter(|(path, stamp)| now.get(*path) != Some(stamp))
        {
            match stamp {
                Stamp::Folder => fs::create_dir_all(path).context("restore", path)?,
                Stamp::File { mode, modified, .. } => self.restore_file(path, *mode, *modified)?,
            }
        }
        Ok(true)
    }

    /// Runs `work` while each edited file holds its pristine text followed by `suffix`. The files
    /// keep their modification times, so cargo still takes the build for fresh.
    pub(crate) fn with_pristine_text<T>(
        &self,
        suffix: &str,
        work: impl FnOnce() -> T,
    ) -> Result<T> {
        let newly_marked = self.mark_stale()?;
        for path in self.edited.keys() {
            let text = [&self.pristine(path)?.0, suffix.as_bytes()].concat();
            fs::write(path, text).context("write", path)?;
            if let Some(Stamp::File { modified, .. }) = self.stamps.get(path) {
                set_modified(path, *modified)?;
            }
        }
        let answer = work();
        self.edited.keys().try_for_each(|path| remove(path))?;
        self.restore()?;
        if newly_marked {
            remove(&self.stale_mark)?;
        }
        Ok(answer)
    }

    fn restore_file(&self, path: &Path, mode: u32, modified: SystemTime) -> Result<()> {
        self.rewrite(path).map_err(|error| match error {
            Error::Git(_) => Error::Tool(format!(
                "a test changed {}, which a build step wrote, so mutate cannot restore it",
                path.display()
            )),
            other => other,
        })?;
        if path.is_symlink() {
            return Ok(());
        }
        set_modified(path, modified)?;
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).context("restore", path)
    }

    fn pristine(&self, path: &Path) -> Result<(Vec<u8>, FileMode)> {
        self.snapshot
            .read(path.strip_prefix(&self.root).unwrap_or(path))
    }

    fn rewrite(&self, path: &Path) -> Result<()> {
        let written = match self.edited.get(path) {
            Some(bytes) => fs::write(path, bytes),
            None => match self.pristine(path)? {
                (target, FileMode::Link) => symlink(OsStr::from_bytes(&target), path),
                (bytes, _) => fs::write(path, bytes),
            },
        };
        written.context("write", path)
    }

    fn read_stamps(&self) -> BTreeMap<PathBuf, Stamp> {
        let stamp = |entry: walkdir::DirEntry| {
            let found = entry.metadata().ok()?;
            // A link's time cannot be restored.
            let modified = if found.is_symlink() {
                SystemTime::UNIX_EPOCH
            } else {
                found.modified().ok()?
            };
            let file = Stamp::File {
                length: found.len(),
                mode: found.mode(),
                modified,
            };
            Some((
                entry.into_path(),
                if found.is_dir() { Stamp::Folder } else { file },
            ))
        };
        WalkDir::new(&self.root)
            .into_iter()
            .flatten()
            .filter_map(stamp)
            .collect()
    }

    /// Gives this worktree the lock file that cargo wrote in `other`, so both build the same
    /// dependencies.
    pub(crate) fn copy_lock_file(&self, other: &Worktree) -> Result<()> {
        let (from, to) = (
            other.workspace.join(LOCK_FILE),
            self.workspace.join(LOCK_FILE),
        );
        remove(&to)?;
        fs::copy(&from, to).context("copy", from).map(drop)
    }
}

fn set_modified(path: &Path, modified: SystemTime) -> Result<()> {
    File::open(path)
        .and_then(|file| file.set_modified(modified))
        .context("set the time of", path)
}

fn reset(snapshot: &Snapshot, root: &Path) -> Result<()> {
    let repository = Repository::open(root)?;
    if repository.commondir() != snapshot.repository {
        return Err(git2::Error::from_str("the worktree belongs to another repository").into());
    }
    let commit = repository.find_commit(snapshot.commit)?;
    let mut exactly = CheckoutBuilder::new();
    exactly
        .force()
        .remove_untracked(true)
        .remove_ignored(true)
        .disable_filters(true);
    repository.checkout_tree(commit.as_object(), Some(&mut exactly))?;
    Ok(repository.set_head_detached(snapshot.commit)?)
}

fn add(snapshot: &Snapshot, name: &str, root: &Path) -> Result<()> {
    let branch = format!("refs/heads/{name}");
    remove(root)?;
    for leftover in [format!("worktrees/{name}"), format!("{branch}.lock")] {
        remove(&snapshot.repository.join(leftover))?;
    }
    let repository = Repository::open_bare(&snapshot.repository)?;
    let branch = repository.reference(&branch, snapshot.commit, true, "")?;
    repository.worktree(
        name,
        root,
        Some(WorktreeAddOptions::new().reference(Some(&branch))),
    )?;
    Ok(())
}
