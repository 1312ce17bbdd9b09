//! Lists the files and empty directories that make up the user's tree.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSetBuilder};
use walkdir::{DirEntry, WalkDir};

use super::Source;
use super::build_settings::settings_in;
use super::command::{git, line, records, repository_root};
use super::status::{Status, path_of};
use crate::cache::{children, is_owned};
use crate::error::{Error, IoContext, Result};

pub(super) struct Listing {
    pub(super) root: PathBuf,
    pub(super) in_repository: bool,
    /// Absolute paths of files and symbolic links.
    pub(super) files: BTreeSet<PathBuf>,
    /// What git said, if it refuses to read the repository. The tree is then a plain directory.
    pub(super) refusal: Option<String>,
}

impl Listing {
    pub(super) fn of(source: &Source) -> Result<Self> {
        let workspace = &source.workspace;
        let top = repository_root(workspace).and_then(|top| match top {
            // An unreadable index would pass for a repository with no files.
            Some(top) => git(&top, &["ls-files", "--", "Cargo.toml"]).map(|_| Some(top)),
            None => Ok(None),
        });
        let repository = match top
            .clone()
            .ok()
            .flatten()
            .filter(|top| workspace.starts_with(top))
        {
            Some(top) => Some((files_in(&top, source)?, top)),
            None => None,
        };
        // A repository that ignores the whole workspace does not count.
        let manifest = workspace.join("Cargo.toml");
        let is_listed = |files: &BTreeSet<PathBuf>| match manifest.exists() {
            true => files.contains(&manifest),
            false => files.iter().any(|file| file.starts_with(workspace)),
        };
        let mut listing = match repository.filter(|(files, _)| is_listed(files)) {
            Some((files, root)) => Self {
                refusal: None,
                root,
                in_repository: true,
                files,
            },
            None => Self {
                refusal: top.err(),
                root: workspace.clone(),
                in_repository: false,
                files: walk(workspace, source)?,
            },
        };
        listing.add_ignored(source)?;
        if let Some(earlier) = &source.earlier {
            earlier.amend(&mut listing.files);
        }
        Ok(listing)
    }

    fn add_ignored(&mut self, source: &Source) -> Result<()> {
        let folders = source.workspace.ancestors();
        let settings = folders.flat_map(settings_in);
        let wanted = settings.chain([source.workspace.join("Cargo.lock")]);
        let real = wanted
            .chain(source.required.clone())
            .filter_map(|file| file.canonicalize().ok());
        self.files
            .extend(real.filter(|file| file.starts_with(&self.root)));

        for dependency in source
            .path_dependencies
            .iter()
            .filter_map(|path| path.canonicalize().ok())
        {
            let ignored = !self.files.contains(&dependency.join("Cargo.toml"));
            if ignored && dependency.starts_with(&self.root) {
                self.files.extend(files_in(&dependency, source)?);
            }
        }
        if !source.copy_ignored.is_empty() {
            self.add_matches(source)?;
        }
        Ok(())
    }

    fn add_matches(&mut self, source: &Source) -> Result<()> {
        let bad = |error: globset::Error| Error::BadArguments(format!("`copy-ignored`: {error}"));
        let mut globs = GlobSetBuilder::new();
        for pattern in &source.copy_ignored {
            globs.add(
                GlobBuilder::new(pattern.trim_end_matches('/'))
                    .build()
                    .map_err(bad)?,
            );
        }
        let globs = globs.build().map_err(bad)?;
        let from_workspace = |file: &Path| pathdiff::diff_paths(file, &source.workspace);
        let mut files = walk(&self.root, source)?;
        files.retain(|file| {
            from_workspace(file)
                .is_some_and(|path| path.ancestors().any(|part| globs.is_match(part)))
        });
        self.files.extend(files);
        Ok(())
    }

    pub(super) fn ask_git(&self, args: &[&str]) -> Option<String> {
        self.in_repository
            .then(|| line(&self.root, args).ok())
            .flatten()
    }

    pub(super) fn is_dirty(&self, source: &Source) -> bool {
        let status = self.in_repository.then(|| Status::of(&self.root).ok());
        let status = status.flatten().unwrap_or_default();
        let mut changed = status.changed.iter().chain(&status.untracked);
        changed.any(|path| !is_left_out(&self.root.join(path), source))
    }

    /// The directories, from the root, that have no listed file below them. Git cannot hold these.
    /// An ignored one counts only if it is empty on disk too.
    pub(super) fn empty_directories(&self, source: &Source) -> BTreeSet<PathBuf> {
        let above_files = self.files.iter().flat_map(|file| file.ancestors().skip(1));
        let listed: BTreeSet<&Path> = above_files
            .filter(|it| it.starts_with(&self.root))
            .collect();
        let untracked = ["ls-files", "-o", "--directory", "--exclude-standard", "-z"];
        let untracked = self.in_repository.then(|| git(&self.root, &untracked).ok());
        let untracked = untracked.flatten().unwrap_or_default();
        let not_ignored: BTreeSet<PathBuf> = records(&untracked)
            .map(|it| self.root.join(path_of(it)))
            .collect();

        let is_unlisted = |path: &PathBuf| {
            !listed.contains(path.as_path())
                && !self.files.contains(path)
                && path.is_dir()
                && !path.is_symlink()
                && is_input(path, source)
        };
        let mut empty = BTreeSet::new();
        for folder in listed
            .iter()
            .flat_map(|it| children(it))
            .filter(is_unlisted)
        {
            let below = || WalkDir::new(&folder).into_iter().flatten();
            if below().all(|entry| entry.file_type().is_dir()) {
                empty.extend(below().map(DirEntry::into_path));
            } else if not_ignored.contains(&folder) {
                empty.insert(folder);
            }
        }
        let from_root = |path: &PathBuf| Some(path.strip_prefix(&self.root).ok()?.to_owned());
        empty.iter().filter_map(from_root).collect()
    }
}

fn is_input(path: &Path, source: &Source) -> bool {
    let is_generated = !path.is_symlink() && (is_owned(path) || path.join("CACHEDIR.TAG").exists());
    !(is_generated || path.ends_with(".git") || is_left_out(path, source))
}

fn is_left_out(path: &Path, source: &Source) -> bool {
    source
        .left_out
        .iter()
        .any(|folder| path.starts_with(folder))
}

/// The files below `folder`: those that git does not ignore, or all where git knows of none.
pub(super) fn files_in(folder: &Path, source: &Source) -> Result<BTreeSet<PathBuf>> {
    let listed = git(folder, &["ls-files", "-co", "--exclude-standard", "-z"]).unwrap_or_default();
    let names = listed
        .split(|byte| *byte == 0)
        .filter(|name| !matches!(*name, b"" | b"./"));
    let paths: Vec<PathBuf> = names
        .map(|name| folder.join(OsStr::from_bytes(name)))
        .collect();
    if paths.is_empty() {
        return walk(folder, source);
    }
    let mut files = BTreeSet::new();
    for path in paths.into_iter().filter(|path| !is_left_out(path, source)) {
        match path.symlink_metadata() {
            // A submodule, or a repository of its own.
            Ok(found) if found.is_dir() => files.extend(files_in(&path, source)?),
            Ok(found) if found.is_file() || found.is_symlink() => files.extend([path]),
            _ => {}
        }
    }
    Ok(files)
}

fn walk(folder: &Path, source: &Source) -> Result<BTreeSet<PathBuf>> {
    let is_wanted = |entry: &DirEntry| entry.depth() == 0 || is_input(entry.path(), source);
    let mut files = BTreeSet::new();
    for entry in WalkDir::new(folder).into_iter().filter_entry(is_wanted) {
        let entry = entry.context("read", folder)?;
        if entry.file_type().is_file() || entry.file_type().is_symlink() {
            files.insert(entry.into_path());
        }
    }
    Ok(files)
}
