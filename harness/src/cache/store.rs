//! Verdicts kept for reuse, filed under a hash of everything that could change them. Each is saved
//! as it is given, so an interrupted run resumes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use mutate_model::{Judgement, Mutant, Reason, digest};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::owned::{children, remove, write_atomically};
use crate::error::{IoContext, Result};
use crate::evidence::{Evidence, Findings, Proof};

/// How many trees, or sets of flags, keep their verdicts.
const KEPT_RUNS: usize = 16;
const SUMMARY: &str = "summary.json";

/// Whether a later run with the same inputs may take a verdict from the store.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reuse {
    Allowed,
    /// The verdict may be caused by the machine's state, so another run may do better.
    Never,
}

impl Reuse {
    pub(crate) fn of(judgement: &Judgement) -> Self {
        match judgement.reason {
            Some(Reason::Build | Reason::Flaky | Reason::Oracle) => Self::Never,
            _ => Self::Allowed,
        }
    }
}

pub(crate) struct Store {
    folder: PathBuf,
}

impl Store {
    pub(crate) fn open(verdicts: &Path, inputs: &str) -> Result<Self> {
        let folder = verdicts.join(inputs);
        fs::create_dir_all(&folder).context("create", &folder)?;
        File::open(&folder)
            .and_then(|used| used.set_modified(SystemTime::now()))
            .context("date", &folder)?;
        let mut runs: Vec<PathBuf> = children(verdicts).collect();
        runs.sort_by_cached_key(|run| run.metadata().and_then(|found| found.modified()).ok());
        runs.iter()
            .rev()
            .skip(KEPT_RUNS)
            .try_for_each(|old| remove(old))?;
        Ok(Self { folder })
    }

    /// Named by the edits too: settings can give one id another patch.
    fn file_of(&self, mutant: &Mutant) -> PathBuf {
        let patch = digest([format!("{} {:?}", mutant.file, mutant.edits)]);
        self.folder
            .join(format!("{}-{}.json", mutant.id, &patch[..16]))
    }

    pub(crate) fn save(&self, mutant: &Mutant, evidence: &Evidence, reuse: Reuse) -> Result<()> {
        match reuse {
            Reuse::Never => remove(&self.file_of(mutant)),
            Reuse::Allowed => write(&self.file_of(mutant), evidence),
        }
    }

    pub(crate) fn load(&self, mutant: &Mutant) -> Option<Evidence> {
        read(&self.file_of(mutant))
    }

    pub(crate) fn save_proof(&self, mutant: &Mutant, proof: &Proof) -> Result<()> {
        write(&self.file_of(mutant).with_extension("proof"), proof)
    }

    pub(crate) fn load_proof(&self, mutant: &Mutant) -> Option<Proof> {
        read(&self.file_of(mutant).with_extension("proof"))
    }

    /// Saves what was found about the unmutated tree.
    pub(crate) fn save_summary(&self, findings: &Findings) -> Result<()> {
        write(&self.folder.join(SUMMARY), findings)
    }

    pub(crate) fn load_summary(&self) -> Option<Findings> {
        read(&self.folder.join(SUMMARY))
    }
}

fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    write_atomically(path, serde_json::to_vec(value).context("write", path)?)
}

fn read<Value: DeserializeOwned>(path: &Path) -> Option<Value> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}
