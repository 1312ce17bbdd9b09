//! One checkout in a harness, and the commands that are run in it.

use std::io::ErrorKind;
use std::ops::RangeInclusive;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mutate_model::Reason;
use tempfile::TempDir;

use super::CommandHarness;
use crate::cache::children;
use crate::cache::remove;
use crate::cargo::{BuildFailure, Cargo};
use crate::checkout::Worktree;
use crate::error::{Error, Result};
use crate::process::{Ending, Invocation, Limits, last_lines};

/// What a shell exits with when it cannot find a program.
const NOT_FOUND: i32 = 127;
/// What it exits with after a program that a signal killed.
const SIGNALLED: RangeInclusive<i32> = 129..=159;

pub struct Checkout<'a> {
    pub(super) harness: &'a CommandHarness,
    pub(super) worktree: Worktree<'a>,
    folder: PathBuf,
    /// Present once something has needed it.
    pub(super) cargo: Option<Cargo<'a>>,
    /// The folders of the executables that cargo built here.
    binaries: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct CommandLimits {
    pub time: Option<Duration>,
    pub memory_bytes: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Exited(i32),
    Killed,
    TimedOut,
    NotInstalled,
}

pub struct Output {
    pub status: Status,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// The end of both streams, for a log or a message.
    pub fn tail(&self, lines: usize) -> String {
        let both = [&self.stdout, &self.stderr].map(|text| last_lines(text, lines));
        both.join("\n").trim().to_owned()
    }
}

/// A build that failed: by a `CompileError`, a `Timeout`, or else for reasons outside the source.
pub struct BuildError {
    pub reason: Reason,
    pub output: String,
}

impl From<BuildFailure> for BuildError {
    fn from(failure: BuildFailure) -> Self {
        let output = failure.output();
        let reason = match failure {
            BuildFailure::Rejected(_) => Reason::CompileError,
            BuildFailure::Broken(..) if output.contains("failed to parse manifest") => {
                Reason::CompileError
            }
            BuildFailure::Broken(reason, _) => reason,
        };
        Self { reason, output }
    }
}

impl<'a> Checkout<'a> {
    pub(super) fn new(
        harness: &'a CommandHarness,
        mut worktree: Worktree<'a>,
        folder: PathBuf,
    ) -> Result<Self> {
        worktree.stamp()?;
        Ok(Self {
            folder: worktree.root.join(folder).components().collect(),
            harness,
            worktree,
            cargo: None,
            binaries: Vec::new(),
        })
    }

    /// The checkout's root.
    pub fn root(&self) -> &Path {
        &self.worktree.root
    }

    /// Where commands run.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A temporary folder that is deleted however the run ends.
    pub fn scratch(&self) -> Result<TempDir> {
        self.harness.supervisor.scratch()
    }

    /// Makes `file`, from the root, the only one that differs from the tree.
    pub fn write(&mut self, file: &Path, text: &str) -> Result<()> {
        let file = self.root().join(file).display().to_string();
        self.worktree.edit([(file, text.to_owned())])?;
        self.worktree.stamp()?;
        Ok(())
    }

    /// Undoes what commands did to the checkout since the last build or edit.
    pub fn tidy(&self) -> Result<()> {
        self.worktree.restore().map(drop)
    }

    /// Runs a build and keeps what it makes. After a `cargo build`, commands find its executables.
    pub fn build(
        &mut self,
        words: &[String],
        time: Option<Duration>,
    ) -> Result<std::result::Result<(), BuildError>> {
        if let [program, subcommand, args @ ..] = words
            && (program == "cargo" && subcommand == "build")
            && self.prepare_cargo()?
            && let Some(cargo) = &self.cargo
        {
            let built = cargo.build_binaries(&mut self.worktree, args, time)?;
            let built = built.map(|folders| self.binaries.extend(folders));
            return Ok(built.map_err(BuildError::from));
        }
        let bound = CommandLimits {
            time,
            ..CommandLimits::default()
        };
        let output = self.run(words, bound)?;
        self.worktree.stamp()?;
        let reason = match output.status {
            Status::Exited(0) => return Ok(Ok(())),
            Status::Exited(_) => Reason::CompileError,
            Status::TimedOut => Reason::Timeout,
            Status::Killed | Status::NotInstalled => Reason::Build,
        };
        let output = output.tail(40);
        Ok(Err(BuildError { reason, output }))
    }

    /// Runs a program with its arguments. No shell reads them.
    pub fn run(&mut self, words: &[String], bound: CommandLimits) -> Result<Output> {
        if words[0] == "cargo" {
            self.prepare_cargo()?;
        }
        let temporary = self.scratch()?;
        let mut command = self.environment()?.env("TMPDIR", temporary.path());
        command.dir.clone_from(&self.folder);
        let limits = Limits {
            time: bound.time,
            memory_bytes: bound.memory_bytes,
            keep_all_output: true,
            ..Limits::default()
        };
        let finished = match (self.harness.supervisor).run(&command.running(words), limits) {
            Err(Error::Io { action, source, .. })
                if action == "start"
                    && matches!(
                        source.kind(),
                        ErrorKind::NotFound | ErrorKind::PermissionDenied
                    ) =>
            {
                return Ok(Output {
                    status: Status::NotInstalled,
                    stdout: String::new(),
                    stderr: format!("could not start {}: {source}", words[0]),
                });
            }
            finished => finished?,
        };
        let status = match finished.ending {
            Ending::Exited(status) => match status.code() {
                Some(NOT_FOUND) => Status::NotInstalled,
                Some(code) if !SIGNALLED.contains(&code) => Status::Exited(code),
                _ => Status::Killed,
            },
            Ending::TimedOut | Ending::Stopped => Status::TimedOut,
        };
        Ok(Output {
            status,
            stdout: finished.stdout,
            stderr: finished.stderr,
        })
    }

    /// Says whether this is a cargo project.
    pub(super) fn prepare_cargo(&mut self) -> Result<bool> {
        if self.cargo.is_none() && self.harness.is_cargo_project() {
            self.cargo = Some(self.harness.cargo()?);
            self.remove_old_executables()?;
        }
        Ok(self.cargo.is_some())
    }

    /// Another tree's could stand in for one that this tree lacks. Cargo links the rest again.
    fn remove_old_executables(&self) -> Result<()> {
        let is_executable = |path: &PathBuf| {
            (path.metadata()).is_ok_and(|found| found.is_file() && found.mode() & 0o100 != 0)
        };
        let files = children(&self.worktree.target).flat_map(|profile| children(&profile));
        files.filter(is_executable).try_for_each(|it| remove(&it))
    }

    /// The environment of every command, at the workspace's root.
    pub(super) fn environment(&self) -> Result<Invocation> {
        match &self.cargo {
            Some(cargo) => cargo.environment(&self.worktree, &self.binaries),
            // A script that calls cargo must not share the user's target folder.
            None => Ok(Invocation::new("", &self.worktree.workspace)
                .env("CARGO_TARGET_DIR", &self.worktree.target)
                .env("CARGO_BUILD_BUILD_DIR", &self.worktree.target)),
        }
    }
}
