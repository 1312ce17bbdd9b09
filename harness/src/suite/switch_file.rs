//! The file through which a test learns the active mutant and reports the sites that it hits.
//!
//! `runtime/switch.rs` is its other end, and describes the layout.

use std::collections::BTreeMap;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::error::{IoContext, Result};
use crate::process::Supervisor;

pub(crate) const SWITCH_FILE_VARIABLE: &str = "MUTATE_SWITCH_FILE";
const WORD: usize = size_of::<u64>();

/// How often each site was hit, for those that were.
pub(crate) type Hits = BTreeMap<usize, u64>;

/// Hashes of the values that the watched function returned and wrote.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct WatchRecord {
    pub(crate) unordered: u64,
    /// Also depends on the order of the values in each thread.
    ordered: u64,
    /// How many values could not be printed.
    pub(crate) unseen: u64,
}

pub(crate) struct SwitchFile {
    file: File,
    path: PathBuf,
    sites: usize,
    _folder: Option<TempDir>,
}

impl SwitchFile {
    /// A file in a temporary directory of its own.
    pub(crate) fn new(
        supervisor: &Supervisor,
        sites: usize,
        active: Option<usize>,
    ) -> Result<Self> {
        let folder = supervisor.scratch()?;
        let mut switch_file = Self::at(folder.path().join("switch"), sites)?;
        switch_file._folder = Some(folder);
        let active = active.map_or(0, |site| site as u64 + 1).to_ne_bytes();
        (switch_file.file.write_all_at(&active, 0)).context("write", &switch_file.path)?;
        Ok(switch_file)
    }

    /// Replaces the file at `path` with one in which no mutant is active.
    pub(crate) fn at(path: PathBuf, sites: usize) -> Result<Self> {
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(true);
        let file = options.open(&path).context("create", &path)?;
        // Not sparse: on a full disk, a write to the mapping would crash the test.
        (file.write_all_at(&vec![0; (sites + 6) * WORD], 0)).context("write", &path)?;
        Ok(Self {
            file,
            path,
            sites,
            _folder: None,
        })
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.path.clone()
    }

    /// A path in the same directory.
    pub(crate) fn beside(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.with_file_name(name.as_ref())
    }

    pub(crate) fn hits(&self) -> Result<Hits> {
        let counts = self.read(1, self.sites)?.into_iter().enumerate();
        Ok(counts.filter(|(_, count)| *count > 0).collect())
    }

    pub(crate) fn watch(&self, function: usize) -> Result<()> {
        let (word, offset) = (function as u64 + 1, (self.sites + 1) * WORD);
        (self.file.write_all_at(&word.to_ne_bytes(), offset as u64)).context("write", &self.path)
    }

    pub(crate) fn watched(&self) -> Result<WatchRecord> {
        let words = self.read(self.sites + 2, 3)?;
        Ok(WatchRecord {
            unordered: words[0],
            ordered: words[1],
            unseen: words[2],
        })
    }

    /// How many threads, over all processes, ran the active mutant. Always 0 for a `const fn`.
    pub(crate) fn threads_that_ran_the_mutant(&self) -> Result<usize> {
        Ok(self.read(self.sites + 5, 1)?[0] as usize)
    }

    fn read(&self, first: usize, count: usize) -> Result<Vec<u64>> {
        let mut bytes = vec![0; count * WORD];
        (self.file.read_exact_at(&mut bytes, (first * WORD) as u64)).context("read", &self.path)?;
        let words = bytes.as_chunks::<WORD>().0.iter();
        Ok(words.map(|word| u64::from_ne_bytes(*word)).collect())
    }
}
