//! Copies one target directory's work into another, so that its first build is not cold.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::cache::remove;
use crate::error::{IoContext, Result};
use crate::process::INSTRUMENTED_CACHE;
use crate::process::check_interrupt;

/// Copies `from` to `to`, with its modification times, and without what was built from `local_packages`: a
/// copy of that could pass for fresh, and run another worker's mutant.
pub(crate) fn seed_target(from: &Path, to: &Path, local_packages: &[String]) -> Result<()> {
    let is_local = |name: &str| {
        let package = name
            .rsplit_once('-')
            .map_or(name, |(package, _hash)| package);
        local_packages
            .iter()
            .any(|local| local == package || local.replace('-', "_") == package)
    };
    let is_shared = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name == "incremental" || is_local(&name))
    };
    let draft = to.with_extension("draft");
    remove(&draft)?;
    for entry in WalkDir::new(from).into_iter().filter_entry(is_shared) {
        check_interrupt()?;
        let entry = entry.context("read", from)?;
        let copy = rebased(entry.path(), from, &draft);
        copy_entry(&entry, &copy).context("copy", entry.path())?;
    }
    fs::rename(&draft, to).context("create", to)
}

/// Starts the shared build's incremental cache from the unmutated build's, where it has none yet.
pub(crate) fn seed_instrumented_cache(target: &Path) {
    for cache in incremental_caches(target) {
        link_sessions(&cache, &cache.join(INSTRUMENTED_CACHE));
    }
}

/// Starts the incremental cache of the target folder `to` from that of `from`. Unlike cargo, rustc
/// compares the source's text, so a stale entry cannot be taken for fresh.
pub(crate) fn seed_incremental_cache(from: &Path, to: &Path) {
    for cache in incremental_caches(from) {
        link_sessions(&cache, &rebased(&cache, from, to));
    }
}

fn incremental_caches(target: &Path) -> impl Iterator<Item = PathBuf> {
    let folders = WalkDir::new(target).max_depth(3).into_iter().flatten();
    folders
        .filter(|entry| entry.file_name() == "incremental")
        .map(DirEntry::into_path)
}

/// Rustc never changes a finished session's files, so links to them are as good as copies.
fn link_sessions(cache: &Path, seeded: &Path) {
    let is_new = |entry: &DirEntry| {
        let name = entry.file_name();
        entry.depth() != 1 || !(name == INSTRUMENTED_CACHE || seeded.join(name).exists())
    };
    let entries = WalkDir::new(cache).into_iter().filter_entry(is_new);
    for entry in entries.flatten() {
        let link = rebased(entry.path(), cache, seeded);
        // Rustc compiles again whatever is missing.
        let _ = match entry.file_type().is_dir() {
            true => fs::create_dir_all(link),
            false => fs::hard_link(entry.path(), link),
        };
    }
}

fn rebased(path: &Path, from: &Path, to: &Path) -> PathBuf {
    to.join(path.strip_prefix(from).unwrap_or(path))
}

fn copy_entry(entry: &DirEntry, copy: &Path) -> std::io::Result<()> {
    if entry.file_type().is_dir() {
        fs::create_dir_all(copy)
    } else if entry.file_type().is_symlink() {
        std::os::unix::fs::symlink(fs::read_link(entry.path())?, copy)
    } else {
        fs::copy(entry.path(), copy)?;
        File::open(copy)?.set_modified(entry.metadata()?.modified()?)
    }
}
