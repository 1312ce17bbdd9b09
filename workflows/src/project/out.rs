//! The out folder: `results.json`, and the patches, logs and sources that go with it.
//!
//! Only those entries are ever replaced, and only if `mutate` wrote them, so the folder may hold
//! other files too.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use mutate_harness::{
    Error as HarnessError, claim_folder, is_owned, is_writable, remove_owned, remove_owned_except,
};
use mutate_model::{RESULTS_FORMAT, RunResults};
use serde::Serialize;
use walkdir::WalkDir;

use super::draft::{DRAFT, Draft};
use crate::error::{Error, Result};

const RESULTS: &str = "results.json";
pub(crate) const PATCHES: &str = "patches";
pub(crate) const LOGS: &str = "logs";
const SOURCES: &str = "sources";
const FOLDERS: [&str; 3] = [LOGS, SOURCES, PATCHES];

/// The contents of files, by their paths in the out folder.
pub(crate) type StoredFiles = BTreeMap<String, Vec<u8>>;

/// Results, with the files that they point to.
pub(crate) struct Bundle {
    pub(crate) results: RunResults,
    pub(crate) files: StoredFiles,
}

/// The path in the out folder of a source file's unmutated text.
pub(crate) fn stored_source(file: &str) -> String {
    format!("{SOURCES}/{file}")
}

#[derive(Clone, Debug)]
pub struct OutFolder {
    folder: PathBuf,
}

impl OutFolder {
    pub fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// What a run writes here.
    pub(super) fn entries(&self) -> impl Iterator<Item = PathBuf> {
        let names = FOLDERS.into_iter().chain([RESULTS, DRAFT]);
        names.map(|name| self.folder.join(name))
    }

    /// Makes sure that results can be written here, before any time is spent on them.
    pub(crate) fn claim(&self) -> Result<()> {
        let _lock = self.lock()?;
        self.claim_entries()
    }

    /// Keeps other runs out of the folder until the file is dropped.
    pub(super) fn lock(&self) -> Result<File> {
        let folder = fs::create_dir_all(&self.folder).and_then(|()| File::open(&self.folder));
        let locked = folder.and_then(|folder| folder.lock().map(|()| folder));
        locked.map_err(|cause| self.unwritable(cause))
    }

    fn unwritable(&self, cause: impl Display) -> Error {
        Error::BadRequest(format!(
            "results cannot go to {}: {cause}. Name another directory with `--out DIR`.",
            self.folder.display()
        ))
    }

    fn claim_entries(&self) -> Result<()> {
        let is_foreign = |name: &str| {
            let folder = self.folder.join(name);
            !is_owned(&folder) && folder.read_dir().is_ok_and(|mut it| it.next().is_some())
        };
        let results = self.folder.join(RESULTS);
        let is_ours = || is_owned(&self.folder.join(PATCHES)) || self.read_results().is_ok();
        let foreign_results = results.is_dir() || (results.exists() && !is_ours());
        if foreign_results || FOLDERS.into_iter().any(is_foreign) {
            return Err(HarnessError::ForeignFolder(self.folder.clone()).into());
        }
        (FOLDERS.iter()).try_for_each(|name| self.claim_directory(&self.folder.join(name)))
    }

    /// Marks a directory in this folder as ours, and checks that all of it can be replaced.
    pub(super) fn claim_directory(&self, directory: &Path) -> Result<()> {
        claim_folder(directory).map_err(|cause| self.unwritable(cause))?;
        let below = WalkDir::new(directory).into_iter().flatten();
        let below = below.filter(|entry| entry.file_type().is_dir());
        let mut directories = below.map(|it| it.into_path()).chain([self.folder.clone()]);
        match directories.find(|it| !is_writable(it)) {
            Some(found) => Err(self.unwritable(format!("{} is read-only", found.display()))),
            None => Ok(()),
        }
    }

    /// Replaces the last run's results. If that fails, they stay as they were.
    pub(crate) fn write(&self, bundle: &Bundle) -> Result<()> {
        let _lock = self.lock()?;
        self.claim_entries()?;
        self.put(&bundle.files, RESULTS, &bundle.results)?;
        let directories = FOLDERS.map(|name| self.folder.join(name));
        self.keep_only(&bundle.files, &directories)
    }

    /// Replaces `results.json`, and adds `files` to those that are there.
    pub(crate) fn update(&self, results: &RunResults, files: &StoredFiles) -> Result<()> {
        let _lock = self.lock()?;
        self.put(files, RESULTS, results)
    }

    /// Writes `files`, and last the JSON file that points to them. The caller holds the lock.
    pub(super) fn put(&self, files: &StoredFiles, name: &str, json: &impl Serialize) -> Result<()> {
        let path = self.folder.join(name);
        let json =
            serde_json::to_string_pretty(json).map_err(|cause| Error::io("write", &path, cause))?;
        let mut draft = Draft::begin(&self.folder)?;
        for (name, contents) in files {
            draft.add(self.path_of(name), contents)?;
        }
        draft.add(path, (json + "\n").as_bytes())?;
        draft.commit()
    }

    /// Deletes all but `files` in those of `directories` that are ours.
    pub(super) fn keep_only(&self, files: &StoredFiles, directories: &[PathBuf]) -> Result<()> {
        let wanted: BTreeSet<PathBuf> = files.keys().map(|name| self.path_of(name)).collect();
        for directory in directories {
            remove_owned_except(directory, |path| wanted.contains(path))?;
        }
        Ok(())
    }

    /// Deletes the results, if `mutate` wrote them, and returns the bytes freed.
    pub(crate) fn remove_results(&self) -> Result<u64> {
        let mut freed = 0;
        if is_owned(&self.folder.join(PATCHES)) {
            freed += remove_file(&self.folder.join(RESULTS))?;
        }
        for name in FOLDERS.into_iter().chain([DRAFT]) {
            freed += remove_owned(&self.folder.join(name))?;
        }
        Ok(freed)
    }

    /// The last run's `results.json`.
    pub fn read_results(&self) -> Result<RunResults> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            format: u32,
        }
        let path = self.folder.join(RESULTS);
        let json = fs::read_to_string(&path).map_err(|cause| {
            Error::BadRequest(format!(
                "there are no results in {} ({cause}). Run `mutate` first, or name their directory with `--out DIR`.",
                self.folder.display()
            ))
        })?;
        let bad = |line: usize, message: String| Error::BadFile {
            path: path.clone(),
            line,
            message,
        };
        let damaged = |cause: serde_json::Error| {
            let message = format!("{cause}. Run `mutate` to write the results again.");
            bad(cause.line(), message)
        };
        let json = json.trim_start_matches('\u{feff}');
        let Versioned { format } = serde_json::from_str(json).map_err(damaged)?;
        if format != RESULTS_FORMAT {
            let message = format!("format {format} is unknown to this mutate. Upgrade mutate.");
            return Err(bad(1, message));
        }
        serde_json::from_str(json).map_err(damaged)
    }

    /// The text of a patch, log or source, by the path that the results give.
    pub fn read_stored(&self, name: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&fs::read(self.path_of(name)).ok()?).into_owned())
    }

    /// Always inside the folder: a source can lie above the workspace, and results can come from anywhere.
    pub(crate) fn path_of(&self, name: &str) -> PathBuf {
        let parts = Path::new(name).components().filter_map(|part| match part {
            Component::Normal(name) => Some(name),
            Component::ParentDir => Some("_up".as_ref()),
            _ => None,
        });
        self.folder.join(parts.collect::<PathBuf>())
    }
}

/// Deletes a file if it is there, and returns its size.
pub(super) fn remove_file(path: &Path) -> Result<u64> {
    let Ok(file) = path.metadata() else {
        return Ok(0);
    };
    fs::remove_file(path).map_err(|cause| Error::io("delete", path, cause))?;
    Ok(file.len())
}
