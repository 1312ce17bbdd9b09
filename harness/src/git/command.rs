//! Runs the `git` command in the user's repository, without writing to it.
//!
//! libgit2 is not used there, because it cannot read every kind of repository.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::cache::write_atomically;
use crate::process::Invocation;

/// These keep git from writing, and from taking a changed file for unchanged.
const SETTINGS: [&str; 6] = [
    "core.checkStat=default",
    "core.fsmonitor=false",
    "core.trustctime=true",
    "fetch.writeCommitGraph=false",
    "gc.auto=0",
    "maintenance.auto=false",
];

/// What git printed, or its error message.
pub(super) type Answer<T> = std::result::Result<T, String>;

/// The records of output that `-z` asked for.
pub(super) fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|it| !it.is_empty())
}

/// Git never fetches here: in a partial clone that would write to `.git`.
pub(super) fn git(folder: &Path, args: &[impl AsRef<OsStr>]) -> Answer<Vec<u8>> {
    // The first variable is for git 2.44 and later, the second for any version.
    let offline = command(folder).env("GIT_NO_LAZY_FETCH", "1");
    offline.env("GIT_ALLOW_PROTOCOL", "").args(args).read()
}

/// The one line that git prints.
pub(super) fn line(folder: &Path, args: &[&str]) -> Answer<String> {
    let output = git(folder, args)?;
    Ok(String::from_utf8_lossy(&output)
        .trim_end_matches('\n')
        .to_owned())
}

/// Like [`git`], but an object that a partial clone lacks is fetched into a temporary directory.
pub(super) fn git_fetching(folder: &Path, args: &[impl AsRef<OsStr>]) -> Answer<Vec<u8>> {
    git(folder, args).or_else(|_| {
        let objects = folder.join(line(folder, &["rev-parse", "--git-path", "objects"])?);
        let fetched = tempfile::tempdir().map_err(|error| error.to_string())?;
        let alternates = fetched.path().join("info/alternates");
        write_atomically(&alternates, objects.as_os_str().as_encoded_bytes())
            .map_err(|error| error.to_string())?;
        let fetching = command(folder).env("GIT_OBJECT_DIRECTORY", fetched.path());
        fetching.args(args).read()
    })
}

/// The root of the repository that holds `folder`. `None` if there is none, and an error if git
/// refuses to read it.
pub(super) fn repository_root(folder: &Path) -> Answer<Option<PathBuf>> {
    match line(folder, &["rev-parse", "--show-toplevel"]) {
        Ok(root) => Ok(Some(root.into())),
        Err(message) if message.contains("not a git repository (or any") => Ok(None),
        Err(message) if folder.ancestors().any(|it| it.join(".git").exists()) => Err(message),
        Err(_) => Ok(None),
    }
}

fn command(folder: &Path) -> Invocation {
    let settings = SETTINGS.iter().flat_map(|setting| ["-c", setting]);
    let command = Invocation::new("git", folder).env("LC_ALL", "C");
    command.args(["--no-optional-locks"]).args(settings)
}
