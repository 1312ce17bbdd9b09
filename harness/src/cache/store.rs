//! Keeps verdicts for reuse, under a hash of everything that could change them.
//!
//! Each is saved as soon as it is given, so an interrupted run resumes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};
use std::time::SystemTime;

use mutate_model::{Infection, Judgement, Mutant, Reason, digest};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::build_inputs::BuildInputs;
use super::owned::{children, remove, write_atomically};
use crate::error::{IoContext, Result};
use crate::evidence::{Evidence, Findings, Proof};

/// How many trees, or sets of flags, keep their verdicts.
const KEPT_RUNS: usize = 16;
const BUILD_INPUTS: &str = "build-inputs.json";
const INFECTION: &str = "infection";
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

/// What a run found out about the unmutated tree.
#[derive(Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(crate) findings: Findings,
    /// Whether the suite fell back to the workspace's default members.
    pub(crate) default_members_only: bool,
}

/// Verdicts are filed twice over: under the inputs known before a build, then under the hash of
/// what the last build with those inputs turned out to read.
pub(crate) struct Store {
    of_inputs: PathBuf,
    folder: RwLock<PathBuf>,
}

impl Store {
    pub(crate) fn open(verdicts: &Path, inputs: &str) -> Result<Self> {
        let of_inputs = use_and_prune(verdicts, inputs)?;
        let build_inputs: Option<BuildInputs> = read(&of_inputs.join(BUILD_INPUTS));
        let digest = build_inputs.map_or("unbuilt".to_owned(), |read| read.digest());
        Ok(Self {
            folder: RwLock::new(of_inputs.join(digest)),
            of_inputs,
        })
    }

    /// Verdicts saved from now on hold only while `build_inputs` stay as they are.
    pub(crate) fn depend_on(&self, build_inputs: &BuildInputs) -> Result<()> {
        write(&self.of_inputs.join(BUILD_INPUTS), build_inputs)?;
        let folder = use_and_prune(&self.of_inputs, &build_inputs.digest())?;
        *self.folder.write().unwrap_or_else(PoisonError::into_inner) = folder;
        Ok(())
    }

    fn path(&self, name: &str) -> PathBuf {
        let folder = self.folder.read().unwrap_or_else(PoisonError::into_inner);
        folder.join(name)
    }

    /// Named by the edits too: settings can give one id another patch.
    fn file_of(&self, mutant: &Mutant) -> PathBuf {
        let patch = digest([format!("{} {:?}", mutant.file, mutant.edits)]);
        self.path(&format!("{}-{}.json", mutant.id, &patch[..16]))
    }

    pub(crate) fn save(&self, mutant: &Mutant, evidence: &Evidence, reuse: Reuse) -> Result<()> {
        remove(&self.file_of(mutant).with_extension(INFECTION))?;
        match reuse {
            Reuse::Never => remove(&self.file_of(mutant)),
            Reuse::Allowed => write(&self.file_of(mutant), evidence),
        }
    }

    pub(crate) fn load(&self, mutant: &Mutant) -> Option<Evidence> {
        read(&self.file_of(mutant))
    }

    pub(crate) fn save_infection(&self, mutant: &Mutant, infection: Infection) -> Result<()> {
        write(&self.file_of(mutant).with_extension(INFECTION), &infection)
    }

    pub(crate) fn load_infection(&self, mutant: &Mutant) -> Option<Infection> {
        read(&self.file_of(mutant).with_extension(INFECTION))
    }

    pub(crate) fn save_proof(&self, mutant: &Mutant, proof: &Proof) -> Result<()> {
        write(&self.file_of(mutant).with_extension("proof"), proof)
    }

    pub(crate) fn load_proof(&self, mutant: &Mutant) -> Option<Proof> {
        read(&self.file_of(mutant).with_extension("proof"))
    }

    pub(crate) fn save_summary(&self, summary: &Summary) -> Result<()> {
        write(&self.path(SUMMARY), summary)
    }

    pub(crate) fn load_summary(&self) -> Option<Summary> {
        read(&self.path(SUMMARY))
    }
}

/// Marks the directory `name` in `parent` as just used, and deletes the least recently used.
fn use_and_prune(parent: &Path, name: &str) -> Result<PathBuf> {
    let folder = parent.join(name);
    fs::create_dir_all(&folder).context("create", &folder)?;
    File::open(&folder)
        .and_then(|used| used.set_modified(SystemTime::now()))
        .context("set the time of", &folder)?;
    let mut runs: Vec<PathBuf> = children(parent).filter(|it| it.is_dir()).collect();
    runs.sort_by_cached_key(|run| run.metadata().and_then(|found| found.modified()).ok());
    (runs.iter().rev().skip(KEPT_RUNS)).try_for_each(|old| remove(old))?;
    Ok(folder)
}

fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    write_atomically(path, serde_json::to_vec(value).context("write", path)?)
}

fn read<Value: DeserializeOwned>(path: &Path) -> Option<Value> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}
