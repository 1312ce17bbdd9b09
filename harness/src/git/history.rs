//! Finds an earlier commit, and how its files differ from the working tree's.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use git2::FileMode;

use super::command::{Answer, git_fetching, line, records, repository_root};
use super::status::{Status, path_of};
use crate::error::{Error, Result};
use crate::process::check_interrupt;

const DEEPEN: &str = "Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.";

/// An earlier tree, as the files in which it differs from the working tree.
///
/// All else is shared with the working tree, ignored inputs and large files included.
#[derive(Clone, Debug, Default)]
pub struct EarlierTree {
    pub commit: String,
    /// By absolute path. No contents where the earlier tree had no such file or submodule.
    files: BTreeMap<PathBuf, Option<(Vec<u8>, FileMode)>>,
    /// Files that were touched since, and that are no input to the build or the tests.
    others: BTreeSet<PathBuf>,
}

impl EarlierTree {
    /// The merge base of `HEAD` and `revision` in the repository that holds `workspace`.
    pub fn merge_base(
        workspace: &Path,
        revision: &str,
        is_input: &dyn Fn(&Path) -> bool,
    ) -> Result<Self> {
        let root =
            repository_root(workspace).map_err(|message| Error::BadArguments(refusal(&message)))?;
        let root = &root.ok_or_else(|| {
            Error::BadArguments(format!(
                "an audit compares with a commit, and git finds no repository at {}.\n\
                 Run plain `mutate` here instead.",
                workspace.display()
            ))
        })?;
        let mut tree = Self {
            commit: find_merge_base(root, revision).map_err(Error::BadArguments)?,
            ..Self::default()
        };
        tree.add_differences(root, &tree.commit.clone(), is_input)?;
        Ok(tree)
    }

    /// The tree of `revision`, or why there is none. Without a commit, `HEAD` is the working tree.
    pub fn at(
        workspace: &Path,
        revision: &str,
        is_input: &dyn Fn(&Path) -> bool,
    ) -> Result<Answer<Option<Self>>> {
        let root = match repository_root(workspace) {
            Ok(root) => root,
            Err(message) => return Ok(Err(refusal(&message))),
        };
        let (Some(root), Some(commit)) = (root, resolve(workspace, revision)) else {
            let working_tree = (revision == "HEAD").then_some(None);
            return Ok(working_tree.ok_or_else(|| unknown_revision(revision)));
        };
        let mut tree = Self::default();
        tree.add_differences(&root, &commit, is_input)?;
        Ok(Ok(Some(Self { commit, ..tree })))
    }

    /// What `branch` changed since it left the commit `base`, as `git apply` takes it.
    pub fn branch_as_patch(workspace: &Path, base: Option<&str>, branch: &str) -> Answer<Vec<u8>> {
        let tip = resolve(workspace, branch).ok_or_else(|| unknown_revision(branch))?;
        let fork = line(workspace, &["merge-base", base.unwrap_or("HEAD"), &tip])
            .map_err(|_| format!("`{branch}` shares no history with the base. {DEEPEN}"))?;
        let root = line(workspace, &["rev-parse", "--show-toplevel"])?;
        git_fetching(
            Path::new(&root),
            &["diff-tree", "-p", "--binary", &fork, &tip, "--"],
        )
    }

    pub fn has_the_same_inputs(&self) -> bool {
        self.files.is_empty()
    }

    pub fn differs_in(&self, file: &Path) -> bool {
        self.files.contains_key(file) || self.others.contains(file)
    }

    /// The earlier contents of the file at this absolute path. `None` if they are the working
    /// tree's, or if the file did not exist.
    pub fn contents(&self, path: &Path) -> Option<&[u8]> {
        let (bytes, _) = self.files.get(path)?.as_ref()?;
        Some(bytes)
    }

    /// The contents of a file, where they are not the working tree's.
    pub(super) fn own_file(&self, path: &Path) -> Option<(Vec<u8>, FileMode)> {
        self.files.get(path)?.clone()
    }

    /// Turns the list of the working tree's files into this tree's.
    pub(super) fn amend(&self, files: &mut BTreeSet<PathBuf>) {
        files.retain(|file| !file.ancestors().any(|part| self.files.contains_key(part)));
        let kept = self.files.iter().filter(|(_, file)| file.is_some());
        files.extend(kept.map(|(path, _)| path.clone()));
    }

    fn add_differences(
        &mut self,
        repository: &Path,
        commit: &str,
        is_input: &dyn Fn(&Path) -> bool,
    ) -> Result<()> {
        let unreadable = |message| {
            if let Err(interrupted) = check_interrupt() {
                return interrupted;
            }
            let repository = repository.display();
            Error::BadArguments(format!(
                "could not read commit {commit} in {repository}: {message}\n\
                 A partial clone must be able to reach its remote. If the clone is shallow: {DEEPEN}"
            ))
        };
        let ask = |args: &[&str]| git_fetching(repository, args).map_err(unreadable);
        let committed = ask(&["diff-tree", "-r", "-z", "--name-only", commit, "HEAD", "--"])?;
        let status = Status::of(repository).map_err(unreadable)?;
        // An untracked lock file serves both trees, so that they get the same dependencies.
        let untracked = status
            .untracked
            .iter()
            .filter(|it| !it.ends_with("Cargo.lock"));
        let mut touched: BTreeSet<PathBuf> = records(&committed).map(path_of).collect();
        touched.extend(status.changed.iter().chain(untracked).cloned());
        // What a sparse checkout lacks, the earlier tree lacks too.
        touched.retain(|name| !status.is_left_out(name));

        let listing = ask(&["ls-tree", "-r", "-z", commit])?;
        let earlier: BTreeMap<&[u8], TreeEntry> =
            records(&listing).filter_map(TreeEntry::parse).collect();
        for name in &touched {
            check_interrupt()?;
            let (path, name) = (repository.join(name), name.as_os_str().as_bytes());
            if !is_input(&path) {
                self.others.insert(path);
                continue;
            }
            let is_repository = path.join(".git").exists();
            let file = match earlier.get(name) {
                Some(entry) if entry.mode == FileMode::Commit => {
                    // A submodule that is not checked out is no input to either tree.
                    if is_repository {
                        self.add_differences(&path, entry.object, is_input)?;
                    }
                    continue;
                }
                Some(entry) => Some(entry.read(repository, name).map_err(unreadable)?),
                None => None,
            };
            if is_repository || file != on_disk(&path) {
                self.files.insert(path, file);
            }
        }
        Ok(())
    }
}

fn resolve(folder: &Path, revision: &str) -> Option<String> {
    let commit = format!("{revision}^{{commit}}");
    let args = [
        "rev-parse",
        "--verify",
        "--quiet",
        "--end-of-options",
        &commit,
    ];
    line(folder, &args).ok()
}

fn refusal(message: &str) -> String {
    format!("git refuses to read the repository:\n{message}")
}

fn unknown_revision(revision: &str) -> String {
    format!("git knows no revision `{revision}` here. Check its spelling, or fetch it.")
}

fn find_merge_base(root: &Path, revision: &str) -> Answer<String> {
    let is_shallow = line(root, &["rev-parse", "--is-shallow-repository"]).as_deref() == Ok("true");
    let resolve = |name: &str| resolve(root, name);
    let head =
        resolve("HEAD").ok_or("the repository has no commit yet. Run plain `mutate` instead.")?;
    let base = resolve(revision).ok_or_else(|| {
        let way_out = match resolve(&format!("origin/{revision}")) {
            Some(_) => format!("Pass `--base origin/{revision}`."),
            None if is_shallow => format!("This clone is shallow. {DEEPEN}"),
            None => "Check its spelling, or fetch it with `git fetch origin`.".to_owned(),
        };
        format!("git knows no revision `{revision}`.\n{way_out}")
    })?;
    line(root, &["merge-base", &head, &base]).map_err(|_| match is_shallow {
        true => {
            format!("this clone is too shallow to hold the merge base with `{revision}`.\n{DEEPEN}")
        }
        false => format!(
            "HEAD and `{revision}` share no history.\nName the branch that this one started from."
        ),
    })
}

struct TreeEntry<'a> {
    mode: FileMode,
    object: &'a str,
}

impl<'a> TreeEntry<'a> {
    /// From `MODE TYPE OBJECT<tab>NAME`.
    fn parse(record: &'a [u8]) -> Option<(&'a [u8], Self)> {
        let mut parts = record.splitn(2, |&byte| byte == b'\t');
        let (about, name) = (str::from_utf8(parts.next()?).ok()?, parts.next()?);
        let mode = match about.split(' ').next()? {
            "100755" => FileMode::BlobExecutable,
            "120000" => FileMode::Link,
            "160000" => FileMode::Commit,
            _ => FileMode::Blob,
        };
        let object = about.rsplit(' ').next()?;
        Some((name, Self { mode, object }))
    }

    /// The file as a checkout would write it.
    fn read(&self, repository: &Path, name: &[u8]) -> Answer<(Vec<u8>, FileMode)> {
        let path = OsString::from_vec([b"--path=", name].concat());
        let args = [
            "cat-file".into(),
            "--filters".into(),
            path,
            self.object.into(),
        ];
        let bytes = match self.mode {
            FileMode::Link => git_fetching(repository, &["cat-file", "blob", self.object])?,
            _ => git_fetching(repository, &args)?,
        };
        Ok((bytes, self.mode))
    }
}

fn on_disk(path: &Path) -> Option<(Vec<u8>, FileMode)> {
    if let Ok(target) = fs::read_link(path) {
        return Some((target.into_os_string().into_vec(), FileMode::Link));
    }
    let is_executable = path.metadata().ok()?.permissions().mode() & 0o100 != 0;
    let mode = if is_executable {
        FileMode::BlobExecutable
    } else {
        FileMode::Blob
    };
    Some((fs::read(path).ok()?, mode))
}
