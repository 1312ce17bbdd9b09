//! The file through which a test learns the active mutant and reports the sites that it hits.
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

pub(crate) struct SwitchFile {
    file: File,
    sites: usize,
    folder: TempDir,
}

impl SwitchFile {
    pub(crate) fn new(
        supervisor: &Supervisor,
        sites: usize,
        active: Option<usize>,
    ) -> Result<Self> {
        let folder = supervisor.scratch()?;
        let path = folder.path().join("switch_file");
        let mut words = vec![0; (sites + 1) * WORD];
        words[..WORD].copy_from_slice(&active.map_or(0, |site| site as u64 + 1).to_ne_bytes());
        let file = File::create_new(&path).context("create", &path)?;
        file.write_all_at(&words, 0).context("write", &path)?;
        Ok(Self {
            file,
            sites,
            folder,
        })
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.beside("switch_file")
    }

    /// A path that is deleted with the switch file.
    pub(crate) fn beside(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn hits(&self) -> Result<Hits> {
        let mut words = vec![0; self.sites * WORD];
        self.file
            .read_exact_at(&mut words, WORD as u64)
            .context("read", self.path())?;
        let counts = words
            .as_chunks::<WORD>()
            .0
            .iter()
            .map(|word| u64::from_ne_bytes(*word));
        Ok(counts.enumerate().filter(|(_, count)| *count > 0).collect())
    }
}
