//! A project's part of the cache, and the slots in it that each run locks for its worktrees.

use std::env;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use mutate_model::digest;

use super::integrity;
use super::owned::{
    MARKER, children, claim_folder, is_owned, mark_as_owned, remove, remove_owned, size_of,
    write_atomically,
};
use crate::error::{Error, IoContext, Result};

/// The most that the slots of all projects in one cache folder may hold.
const MOST_BYTES: u64 = 20 << 30;
const LONGEST_UNUSED: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const SLOT_PREFIX: &str = "slot-";
const OTHER_ENTRIES: [&str; 3] = [".gitignore", "out", "verdicts"];

/// One project's part of the cache.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// The cache of the workspace at `workspace`, below `parent` or else the user's cache folder.
    pub fn of(workspace: &Path, parent: Option<&Path>) -> Result<Self> {
        let parent = parent.map_or_else(user_cache, |parent| Ok(parent.to_owned()))?;
        let name = digest([workspace.as_os_str().as_bytes()]);
        let folder = parent.join(&name[..12]);
        Ok(Self { folder })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Deletes everything that no run is using. Returns the bytes freed.
    pub fn clean(&self) -> Result<u64> {
        self.restore_marker()?;
        if !is_owned(&self.folder) {
            return Ok(0);
        }
        let slots: Vec<Option<Slot>> = slots_in(&self.folder).map(Slot::try_lock).collect();
        if slots.iter().all(Option::is_some) {
            return remove_owned(&self.folder);
        }
        slots.iter().flatten().map(Slot::empty).sum()
    }

    /// A cleaner of old files can delete the marker. The directory is still ours if nothing else is in it.
    fn restore_marker(&self) -> Result<()> {
        let is_ours = |entry: PathBuf| {
            let name = entry.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with(SLOT_PREFIX)
                || name.starts_with(MARKER)
                || OTHER_ENTRIES.contains(&&*name)
        };
        match self.folder.is_dir() && !is_owned(&self.folder) && children(&self.folder).all(is_ours)
        {
            true => mark_as_owned(&self.folder),
            false => Ok(()),
        }
    }

    /// The first slot that no other run holds, without whatever in it is damaged.
    pub(crate) fn take_slot(&self) -> Result<Slot> {
        self.restore_marker()?;
        claim_folder(&self.folder)?;
        // The cache can lie inside the project.
        write_atomically(&self.folder.join(".gitignore"), "*\n")?;
        // Cargo and git report real paths.
        let folder = self.folder.canonicalize().context("find", &self.folder)?;
        for number in 0..1000 {
            let slot = folder.join(format!("{SLOT_PREFIX}{number}"));
            fs::create_dir_all(&slot).context("create", &slot)?;
            if let Some(mut slot) = Slot::try_lock(slot) {
                integrity::repair(&slot.folder)?;
                slot.in_use = true;
                return Ok(slot);
            }
        }
        Err(Error::Tool(format!(
            "could not lock a directory in {}. Set `worktrees` in mutants.toml to a writable, local directory.",
            folder.display()
        )))
    }

    /// Empties the slots, of any project here, that are too old or past the limit on size.
    pub(crate) fn prune(&self) -> Result<()> {
        let siblings = self.folder.parent().into_iter().flat_map(children);
        let slots = siblings
            .filter(|project| is_owned(project))
            .flat_map(|project| slots_in(&project));
        let mut usages: Vec<Usage> = slots.filter_map(Usage::of).collect();
        usages.sort_by_key(|usage| usage.unused_for);
        let mut bytes = 0;
        for usage in usages {
            bytes += usage.bytes;
            let stale = bytes > MOST_BYTES || usage.unused_for > LONGEST_UNUSED;
            if let Some(slot) = stale.then(|| Slot::try_lock(usage.slot)).flatten() {
                slot.empty()?;
                bytes -= usage.bytes;
            }
        }
        Ok(())
    }
}

fn user_cache() -> Result<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|path| path.is_absolute());
    let cache = named.or_else(|| Some(env::home_dir()?.join(".cache")));
    cache.map(|cache| cache.join("mutate")).ok_or_else(|| {
        Error::Tool(
            "there is no home directory to keep worktrees in. Set XDG_CACHE_HOME.".to_owned(),
        )
    })
}

fn slots_in(project: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_slot = |name: &std::ffi::OsStr| name.as_bytes().starts_with(SLOT_PREFIX.as_bytes());
    children(project).filter(move |path| path.file_name().is_some_and(is_slot))
}

/// A folder that one run has to itself. The system releases the lock however the run ends.
pub(crate) struct Slot {
    pub(crate) folder: PathBuf,
    /// False while it is locked only to be emptied.
    in_use: bool,
    _lock: File,
}

impl Slot {
    fn try_lock(folder: PathBuf) -> Option<Self> {
        let lock = File::open(&folder).ok()?;
        lock.try_lock().ok()?;
        Some(Self {
            folder,
            in_use: false,
            _lock: lock,
        })
    }

    fn empty(&self) -> Result<u64> {
        let bytes = size_of(&self.folder);
        children(&self.folder).try_for_each(|entry| remove(&entry))?;
        Ok(bytes)
    }
}

impl Drop for Slot {
    /// If this fails, the next run only checks the slot less exactly, and prunes it later.
    fn drop(&mut self) {
        if let Some(Ok(bytes)) = self.in_use.then(|| integrity::record(&self.folder)) {
            let _ = fs::write(self.folder.join(Usage::FILE), bytes.to_string());
        }
    }
}

/// A slot's size and last use, recorded so that pruning need not measure every project.
struct Usage {
    slot: PathBuf,
    bytes: u64,
    unused_for: Duration,
}

impl Usage {
    const FILE: &str = "bytes";

    fn of(slot: PathBuf) -> Option<Self> {
        let file = slot.join(Self::FILE);
        let used = fs::metadata(&file)
            .and_then(|found| found.modified())
            .ok()?;
        Some(Self {
            bytes: fs::read_to_string(&file).ok()?.parse().ok()?,
            unused_for: SystemTime::now().duration_since(used).unwrap_or_default(),
            slot,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn used_slot(parent: &Path, project: &str, bytes: u64, days_ago: u64) -> (Cache, PathBuf) {
        let cache = Cache::of(Path::new(project), Some(parent)).unwrap();
        let usage = cache.take_slot().unwrap().folder.join(Usage::FILE);
        fs::write(&usage, bytes.to_string()).unwrap();
        let used = SystemTime::now() - Duration::from_secs(days_ago * 24 * 60 * 60);
        File::open(&usage).unwrap().set_modified(used).unwrap();
        (cache, usage)
    }

    #[test]
    fn pruning_empties_the_least_recently_used_slots_past_the_limit() {
        let parent = tempfile::tempdir().unwrap();
        let (cache, newest) = used_slot(parent.path(), "/a", MOST_BYTES - 10, 1);
        let (_, too_large) = used_slot(parent.path(), "/b", 20, 2);
        let (_, small) = used_slot(parent.path(), "/c", 1, 3);
        let (_, too_old) = used_slot(parent.path(), "/d", 1, 40);
        cache.prune().unwrap();
        let kept = [newest, too_large, small, too_old].map(|usage| usage.exists());
        assert_eq!(kept, [true, false, true, false]);
    }

    #[test]
    fn a_slot_in_use_is_neither_taken_nor_cleaned() {
        let parent = tempfile::tempdir().unwrap();
        let (cache, usage) = used_slot(parent.path(), "/a", 1, 0);
        let held = cache.take_slot().unwrap();
        assert_ne!(cache.take_slot().unwrap().folder, held.folder);
        cache.clean().unwrap();
        assert!(usage.exists());
    }
}
