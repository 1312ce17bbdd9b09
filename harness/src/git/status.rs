//! Finds the files on disk that differ from `HEAD`, whatever flags the index has for them.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::command::{Answer, git, git_fetching, records};

/// How many paths go on one command line.
const PATHS_AT_ONCE: usize = 500;

/// Paths start at the repository's root.
#[derive(Default)]
pub(super) struct Status {
    pub(super) changed: BTreeSet<PathBuf>,
    pub(super) untracked: BTreeSet<PathBuf>,
    /// The files and directories that a sparse checkout leaves out.
    left_out: BTreeSet<PathBuf>,
}

impl Status {
    pub(super) fn of(root: &Path) -> Answer<Self> {
        let mut status = Self::default();
        // Unlike `git diff`, this can be told to leave the index alone.
        let args = [
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "-uall",
            "--ignore-submodules=none",
        ];
        for record in records(&git_fetching(root, &args)?) {
            let path = path_of(record.get("XY ".len()..).unwrap_or_default());
            match record.starts_with(b"??") {
                true => status.untracked.insert(path),
                false => status.changed.insert(path),
            };
        }
        status.add_flagged_files(root)?;
        Ok(status)
    }

    /// Whether `path` is absent only because the checkout is sparse.
    pub(super) fn is_left_out(&self, path: &Path) -> bool {
        path.ancestors().any(|part| self.left_out.contains(part))
    }

    /// `git status` does not look at a file that is marked `assume-unchanged` or `skip-worktree`.
    fn add_flagged_files(&mut self, root: &Path) -> Answer<()> {
        let index = git_fetching(root, &["ls-files", "-v", "--stage", "-z"])?;
        let mut to_compare: Vec<(PathBuf, &str)> = Vec::new();
        for (flag, object, path) in records(&index).filter_map(flagged_entry) {
            let is_absent = |part: &&Path| root.join(part).symlink_metadata().is_err();
            match path.ancestors().take_while(is_absent).last() {
                Some(top) if flag.eq_ignore_ascii_case("s") => {
                    self.left_out.extend([top.to_owned()])
                }
                None if root.join(&path).is_file() => to_compare.push((path, object)),
                _ => self.changed.extend([path]),
            }
        }
        for files in to_compare.chunks(PATHS_AT_ONCE) {
            let paths = files.iter().map(|(path, _)| path.as_os_str());
            let args: Vec<&OsStr> = ["hash-object", "--"]
                .map(OsStr::new)
                .into_iter()
                .chain(paths)
                .collect();
            let on_disk = String::from_utf8_lossy(&git(root, &args)?).into_owned();
            let differing = files
                .iter()
                .zip(on_disk.lines())
                .filter(|((_, object), found)| object != found);
            self.changed
                .extend(differing.map(|((path, _), _)| path.clone()));
        }
        Ok(())
    }
}

/// From `FLAG MODE OBJECT STAGE<tab>PATH`, if the flag is `S` or a lower-case letter.
fn flagged_entry(record: &[u8]) -> Option<(&str, &str, PathBuf)> {
    let mut parts = record.splitn(2, |&byte| byte == b'\t');
    let mut fields = str::from_utf8(parts.next()?).ok()?.split(' ');
    let (flag, object) = (fields.next()?, fields.nth(1)?);
    let is_flagged = flag == "S" || flag.starts_with(|letter: char| letter.is_ascii_lowercase());
    is_flagged.then_some((flag, object, path_of(parts.next()?)))
}

pub(super) fn path_of(name: &[u8]) -> PathBuf {
    Path::new(OsStr::from_bytes(name)).components().collect()
}
