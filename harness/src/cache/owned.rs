//! Creates and deletes files. `mutate` deletes only in directories that it has marked as its own.

use std::fs;
use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Error, IoContext, Result};

pub(super) const MARKER: &str = ".mutate";
const DRAFT_PREFIX: &str = ".mutate-draft-";

pub fn is_owned(folder: &Path) -> bool {
    folder.join(MARKER).is_file()
}

/// Whether this user may make `folder`, or write in it.
pub fn is_writable(folder: &Path) -> bool {
    let nearest = folder.ancestors().find(|above| above.exists());
    nearest.is_some_and(|above| rustix::fs::access(above, rustix::fs::Access::WRITE_OK).is_ok())
}

/// Makes `folder` and marks it, unless it holds someone else's files.
pub fn claim_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).context("create", folder)?;
    let occupied = fs::read_dir(folder)
        .context("read", folder)?
        .next()
        .is_some();
    if is_owned(folder) {
        Ok(())
    } else if occupied {
        Err(Error::ForeignFolder(folder.to_owned()))
    } else {
        mark_as_owned(folder)
    }
}

pub(super) fn mark_as_owned(folder: &Path) -> Result<()> {
    fs::write(folder.join(MARKER), "mutate may delete this directory.\n").context("mark", folder)
}

/// Deletes `folder` if it is marked, and returns the bytes freed.
pub fn remove_owned(folder: &Path) -> Result<u64> {
    if !is_owned(folder) {
        return Ok(0);
    }
    let bytes = size_of(folder);
    // The marker goes last, so that a folder left half deleted is still ours.
    for entry in fs::read_dir(folder).context("read", folder)? {
        let entry = entry.context("read", folder)?;
        if entry.file_name() != MARKER {
            remove(&entry.path())?;
        }
    }
    remove(folder)?;
    Ok(bytes)
}

/// Deletes the files and links in `folder`, if it is marked, that are not `wanted`, and the folders
/// that this leaves empty.
pub fn remove_owned_except(folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<()> {
    if !is_owned(folder) {
        return Ok(());
    }
    for entry in WalkDir::new(folder).min_depth(1).contents_first(true) {
        let entry = entry.context("read", folder)?;
        let (path, kind) = (entry.path(), entry.file_type());
        let stays = match kind.is_dir() {
            true => children(path).next().is_some(),
            false => kind.is_file() && (wanted(path) || path == folder.join(MARKER)),
        };
        if !stays {
            remove(path)?;
        }
    }
    Ok(())
}

/// Deletes a file, link or folder inside an owned folder, whatever a test did to its permissions.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(())
        }
        Ok(found) if found.is_dir() => fs::remove_dir_all(path)
            .or_else(|_| {
                let entries = WalkDir::new(path).into_iter().flatten();
                for folder in entries.filter(|entry| entry.file_type().is_dir()) {
                    fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o700))?;
                }
                fs::remove_dir_all(path)
            })
            // Another run may be pruning the same folder.
            .or_else(|error| if path.exists() { Err(error) } else { Ok(()) })
            .context("delete", path),
        _ => fs::remove_file(path).context("delete", path),
    }
}

/// The entries of `folder`. None if it cannot be read.
pub(crate) fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

pub(crate) fn size_of(folder: &Path) -> u64 {
    let entries = WalkDir::new(folder).into_iter().flatten();
    let found = entries.filter_map(|entry| entry.metadata().ok());
    found
        .filter(fs::Metadata::is_file)
        .map(|file| file.len())
        .sum()
}

/// Writes a file, and the folders above it, so that a reader sees all of it or none.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder).context("create", folder)?;
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)
        .context("write", path)?;
    draft.write_all(contents.as_ref()).context("write", path)?;
    draft.persist(path).context("write", path).map(drop)
}

/// Deletes the half-written files that [`write_atomically`] leaves in `folder` if the process is killed.
pub fn remove_drafts(folder: &Path) -> Result<()> {
    let is_draft = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default();
        name.as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes())
    };
    children(folder)
        .filter(is_draft)
        .try_for_each(|draft| remove(&draft))
}
