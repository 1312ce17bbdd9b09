//! A second worktree, in which a warm run builds and tests the unmutated tree while the first
//! builds the instrumented one: an incremental build mostly uses one core.
//!
//! No mutant is ever built in it. It starts as a copy of the first worker's work, so a cold
//! run has no use for it, and does not pay for it.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::session::Session;
use super::unmutated;
use crate::cache::layout;
use crate::cache::{remove, write_atomically};
use crate::cargo::{Build, seed_incremental_cache, seed_target};
use crate::checkout::Worktree;
use crate::error::{Error, IoContext, Result};

/// What the first worker last built the unmutated tree with.
#[derive(Serialize, Deserialize)]
struct BuildRecord {
    /// While this stays the same, no dependency should need building.
    dependency_hash: String,
    local_packages: Vec<String>,
}

impl BuildRecord {
    fn path(session: &Session) -> PathBuf {
        layout::worker(session.slot, 0).join("receipt.json")
    }

    fn load(session: &Session) -> Option<Self> {
        serde_json::from_slice(&fs::read(Self::path(session)).ok()?).ok()
    }
}

pub(super) struct UnmutatedWorktree<'a> {
    pub(super) worktree: Worktree<'a>,
    seeded: bool,
}

impl<'a> UnmutatedWorktree<'a> {
    /// Absent with one job, and where both worktrees would have to build dependencies.
    pub(super) fn open(
        session: &Session<'a>,
        first: &Worktree,
        dependency_hash: &str,
    ) -> Result<Option<Self>> {
        let folder = layout::unmutated(session.slot);
        let Some(record) =
            BuildRecord::load(session).filter(|it| it.dependency_hash == dependency_hash)
        else {
            remove(&BuildRecord::path(session))?;
            return remove(&folder).map(|()| None);
        };
        if session.options.jobs < 2 || !first.target.exists() {
            return Ok(None);
        }
        let worktree = session.check_out(&folder)?;
        let seeded = !worktree.target.exists();
        if seeded {
            seed_target(&first.target, &worktree.target, &record.local_packages)?;
            seed_incremental_cache(&first.target, &worktree.target);
        }
        Ok(Some(Self { worktree, seeded }))
    }

    /// Absent if the build fails, which the other build beside it may have caused.
    pub(super) fn build(&mut self, session: &Session) -> Result<Option<Build>> {
        match unmutated::build_afresh(session, &mut self.worktree, self.seeded) {
            Err(Error::UnmutatedBuild { .. }) => Ok(None),
            built => built.map(Some),
        }
    }
}

/// Lets later runs use a second worktree, now that the first worker has made `build`.
pub(super) fn allow(session: &Session, dependency_hash: String, build: &Build) -> Result<()> {
    let record = BuildRecord {
        dependency_hash,
        local_packages: build.local_packages.keys().cloned().collect(),
    };
    let path = BuildRecord::path(session);
    write_atomically(&path, serde_json::to_vec(&record).context("write", &path)?)
}
