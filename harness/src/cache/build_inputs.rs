//! The files outside the snapshot, and the environment variables, that a build has read.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs};

use mutate_model::digest;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use super::owned::is_owned;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct BuildInputs {
    /// A directory stands for every file below it.
    pub(crate) paths: BTreeSet<PathBuf>,
    pub(crate) variables: BTreeSet<String>,
}

impl BuildInputs {
    /// Hash of their present contents and values.
    pub(super) fn digest(&self) -> String {
        let is_source = |entry: &DirEntry| {
            let is_generated = entry.file_type().is_dir()
                && (is_owned(entry.path()) || entry.path().join("CACHEDIR.TAG").exists());
            entry.depth() == 0 || !(is_generated || entry.file_name() == ".git")
        };
        let below = |path: &PathBuf| {
            let entries = WalkDir::new(path).sort_by_file_name().into_iter();
            entries.filter_entry(is_source).flatten()
        };
        let files = (self.paths.iter().flat_map(below))
            .filter(|entry| entry.path().is_file())
            .map(|file| {
                let bytes = fs::read(file.path()).unwrap_or_default();
                digest([file.path().as_os_str().as_encoded_bytes(), &bytes])
            });
        let variables =
            (self.variables.iter()).map(|name| format!("{name}={:?}", env::var_os(name)));
        digest(files.chain(variables))
    }
}
