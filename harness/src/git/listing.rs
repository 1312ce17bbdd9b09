//! Which files make up the user's tree. Only reads.
//!
//! This asks the git command, because libgit2 cannot read every kind of repository.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSetBuilder};
use walkdir::{DirEntry, WalkDir};

use super::Source;
use super::command::{git, line};
use crate::cache::is_owned;
use crate::error::{Error, IoContext, Result};

/// Files that decide how cargo builds, and that projects often tell git to ignore.
pub(super) const BUILD_SETTINGS: [&str; 4] = [
    ".cargo/config",
    ".cargo/config.toml",
    "rust-toolchain",
    "rust-toolchain.toml",
];

pub(super) struct Listing {
    pub(super) root: PathBuf,
    pub(super) in_repository: bool,
    /// Absolute paths of files and symbolic links.
    pub(super) files: BTreeSet<PathBuf>,
}

impl Listing {
    pub(super) fn of(source: &Source) -> Result<Self> {
        let workspace = &source.workspace;
        let top = line(workspace, &["rev-parse", "--show-toplevel"])
            .ok()
            .map(PathBuf::from);
        let repository = match top.filter(|top| workspace.starts_with(top)) {
            Some(top) => Some((files_in(&top, source)?, top)),
            None => None,
        };
        // A repository that ignores the whole workspace merely surrounds it.
        let manifest = workspace.join("Cargo.toml");
        let is_listed = |files: &BTreeSet<PathBuf>| match manifest.exists() {
            true => files.contains(&manifest),
            false => files.iter().any(|file| file.starts_with(workspace)),
        };
        let mut listing = match repository.filter(|(files, _)| is_listed(files)) {
            Some((files, root)) => Self {
                root,
                in_repository: true,
                files,
            },
            None => Self {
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
        let settings = folders.flat_map(|folder| BUILD_SETTINGS.map(|name| folder.join(name)));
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
        let status = [
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
        ];
        let changes = self.ask_git(&status).unwrap_or_default();
        let mut changed = changes
            .split('\0')
            .filter_map(|change| change.get("XY ".len()..));
        changed.any(|path| !is_left_out(&self.root.join(path), source))
    }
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
    let is_generated = |path: &Path| is_owned(path) || path.join("CACHEDIR.TAG").exists();
    let is_input = |entry: &DirEntry| {
        let generated = entry.file_type().is_dir() && is_generated(entry.path());
        entry.depth() == 0
            || !(generated || entry.file_name() == ".git" || is_left_out(entry.path(), source))
    };
    let mut files = BTreeSet::new();
    for entry in WalkDir::new(folder).into_iter().filter_entry(is_input) {
        let entry = entry.context("read", folder)?;
        if entry.file_type().is_file() || entry.file_type().is_symlink() {
            files.insert(entry.into_path());
        }
    }
    Ok(files)
}
