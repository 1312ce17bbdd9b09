//! Replaces several files together: all are written aside first, so a failed write changes none.

use std::fs;
use std::path::{Path, PathBuf};

use mutate_harness::{claim_folder, remove_owned};

use crate::error::{Error, Result};

pub(super) const DRAFT: &str = ".mutate-draft";

/// Dropping it deletes what was not committed. What a killed process left, the next draft deletes.
pub(super) struct Draft {
    directory: PathBuf,
    /// Where each file goes. Its index is its name in `directory`.
    destinations: Vec<PathBuf>,
}

impl Draft {
    /// The caller must hold the lock on `parent`.
    pub(super) fn begin(parent: &Path) -> Result<Self> {
        let directory = parent.join(DRAFT);
        remove_owned(&directory)?;
        claim_folder(&directory)?;
        Ok(Self {
            directory,
            destinations: Vec::new(),
        })
    }

    /// Does nothing if `destination` already holds `contents`, as most patches do after a rerun.
    pub(super) fn add(&mut self, destination: PathBuf, contents: &[u8]) -> Result<()> {
        if fs::read(&destination).is_ok_and(|present| present == contents) {
            return Ok(());
        }
        let file = self.directory.join(self.destinations.len().to_string());
        fs::write(file, contents).map_err(|cause| Error::io("write", &destination, cause))?;
        self.destinations.push(destination);
        Ok(())
    }

    /// Moves the files into place, in the order in which they were added.
    pub(super) fn commit(self) -> Result<()> {
        for parent in self.destinations.iter().filter_map(|it| it.parent()) {
            fs::create_dir_all(parent).map_err(|cause| Error::io("create", parent, cause))?;
        }
        for (index, destination) in self.destinations.iter().enumerate() {
            fs::rename(self.directory.join(index.to_string()), destination)
                .map_err(|cause| Error::io("write", destination, cause))?;
        }
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // If this fails, the next draft tries again and reports the error.
        let _ = remove_owned(&self.directory);
    }
}
