//! Finds the parts of a slot that were deleted or cut short since its last use, and discards them.
//!
//! Cargo and git trust their own files, so they cannot repair such damage.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use super::owned::{children, remove, write_atomically};
use crate::error::{IoContext, Result};

const FILE: &str = "contents.json";

#[derive(Serialize, Deserialize)]
enum Contents {
    /// A run is changing the slot, or was killed while it did.
    InUse,
    /// The length of every file, by its path from the slot.
    Complete(BTreeMap<String, u64>),
}

/// Deletes every entry of `slot` that has a damaged file below it, and marks the slot as in use.
pub(super) fn repair(slot: &Path) -> Result<()> {
    let recorded = fs::read(slot.join(FILE)).unwrap_or_default();
    let damaged: Vec<PathBuf> = match serde_json::from_slice(&recorded) {
        Ok(Contents::Complete(lengths)) => {
            let files = lengths
                .iter()
                .map(|(name, length)| (slot.join(name), *length));
            let has_changed = |(file, length): &(PathBuf, u64)| {
                !file.metadata().is_ok_and(|found| found.len() == *length)
            };
            files.filter(has_changed).map(|(file, _)| file).collect()
        }
        Ok(Contents::InUse) => files_in(slot)
            .filter(is_empty_output)
            .map(DirEntry::into_path)
            .collect(),
        Err(_) => children(slot).collect(),
    };
    let entry_of = |file: &PathBuf| Some(slot.join(file.strip_prefix(slot).ok()?.iter().next()?));
    let entries: BTreeSet<PathBuf> = damaged.iter().filter_map(entry_of).collect();
    entries.iter().try_for_each(|entry| remove(entry))?;
    write(slot, &Contents::InUse)
}

/// Records what the slot holds, for [`repair`]. Returns its size in bytes.
pub(super) fn record(slot: &Path) -> Result<u64> {
    let length = |file: DirEntry| {
        let name = file.path().strip_prefix(slot).ok()?.to_str()?.to_owned();
        Some((name, file.metadata().ok()?.len()))
    };
    let lengths: BTreeMap<String, u64> = files_in(slot).filter_map(length).collect();
    let bytes = lengths.values().sum();
    write(slot, &Contents::Complete(lengths)).map(|()| bytes)
}

/// The files directly in the slot are written anew by every run.
fn files_in(slot: &Path) -> impl Iterator<Item = DirEntry> {
    let entries = WalkDir::new(slot).min_depth(2).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file())
}

/// A power cut leaves the newest files empty. An executable, a library or a git object never is.
fn is_empty_output(file: &DirEntry) -> bool {
    let path = file.path();
    let is_library = path
        .extension()
        .is_some_and(|it| it == "rlib" || it == "so");
    let is_git_object =
        (path.ancestors().nth(2)).is_some_and(|it| it.ends_with("snapshots.git/objects"));
    let is_linked = path.parent().is_some_and(|it| it.ends_with("deps"));
    file.metadata().is_ok_and(|found| {
        let is_executable = is_linked && found.permissions().mode() & 0o100 != 0;
        found.len() == 0 && (is_library || is_git_object || is_executable)
    })
}

fn write(slot: &Path, contents: &Contents) -> Result<()> {
    let path = slot.join(FILE);
    write_atomically(&path, serde_json::to_vec(contents).context("write", &path)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILES: [&str; 3] = ["a/deps/liba.rlib", "b/deps/libb.rlib", "c/out/table"];

    /// Which of the slot's three entries are left after `damage` and a repair.
    fn kept_after(damage: impl Fn(&Path)) -> [bool; 3] {
        let slot = tempfile::tempdir().unwrap();
        for file in FILES {
            write_atomically(&slot.path().join(file), "contents").unwrap();
        }
        record(slot.path()).unwrap();
        damage(slot.path());
        repair(slot.path()).unwrap();
        ["a", "b", "c"].map(|entry| slot.path().join(entry).exists())
    }

    #[test]
    fn only_an_entry_with_a_short_or_missing_file_is_discarded() {
        let kept = kept_after(|slot| {
            fs::write(slot.join(FILES[0]), "con").unwrap();
            fs::remove_file(slot.join(FILES[2])).unwrap();
        });
        assert_eq!(kept, [false, true, false]);
    }

    #[test]
    fn after_a_killed_run_only_an_empty_build_output_counts_as_damage() {
        let kept = kept_after(|slot| {
            repair(slot).unwrap();
            fs::write(slot.join(FILES[0]), "built again").unwrap();
            fs::write(slot.join(FILES[1]), "").unwrap();
        });
        assert_eq!(kept, [true, false, true]);
    }

    #[test]
    fn nothing_is_trusted_once_the_record_itself_is_damaged() {
        assert_eq!(
            kept_after(|slot| fs::write(slot.join(FILE), "{").unwrap()),
            [false; 3]
        );
    }
}
