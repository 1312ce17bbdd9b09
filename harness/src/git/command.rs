//! Runs the `git` command in the user's repository, without writing to it.
//!
//! libgit2 is not used there, because it cannot read every kind of repository.

use std::ffi::OsStr;
use std::path::Path;

use crate::process::Invocation;

/// What git printed, or its error message.
pub(super) type Answer<T> = std::result::Result<T, String>;

pub(super) fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|it| !it.is_empty())
}

pub(super) fn git(folder: &Path, args: &[impl AsRef<OsStr>]) -> Answer<Vec<u8>> {
    let read_only = ["--no-optional-locks", "-c", "core.fsmonitor=false"];
    Invocation::new("git", folder)
        .args(read_only)
        .args(args)
        .read()
}

pub(super) fn line(folder: &Path, args: &[&str]) -> Answer<String> {
    Ok(String::from_utf8_lossy(&git(folder, args)?)
        .trim_end_matches('\n')
        .to_owned())
}
