//! Builds a project's binaries for the user's own commands, and gives those commands their environment.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use super::command::{BUILD_DIR_VARIABLE, Built, Cargo, TARGET_DIR_VARIABLE};
use crate::checkout::Worktree;
use crate::error::{Error, IoContext, Result};
use crate::process::{Invocation, Limits, shell_words};

/// The directory of the project's binaries.
const BINARIES_VARIABLE: &str = "MUTATE_BIN";

impl Cargo<'_> {
    /// Runs `cargo build` with `args`, and returns the directories of the executables.
    pub(crate) fn build_binaries(
        &self,
        worktree: &mut Worktree,
        args: &[String],
        time: Option<Duration>,
    ) -> Built<Vec<PathBuf>> {
        let built = self.run_build(self.command("build", worktree)?.args(args), worktree, time)?;
        Ok(built.map(|messages| messages.executable_folders.into_iter().collect()))
    }

    /// Runs the `[suite] prepare` command, if there is one. What it writes becomes part of the tree.
    pub(crate) fn run_prepare(&self, words: &[String], worktree: &mut Worktree) -> Result<()> {
        if words.is_empty() {
            return Ok(());
        }
        let command = self.environment(worktree, &[])?.running(words);
        let finished = worktree.building(|| self.supervisor.run(&command, Limits::default()))?;
        match finished.succeeded() {
            true => Ok(()),
            false => Err(Error::UnmutatedBuild {
                command: shell_words(words),
                output: finished.tail(40),
            }),
        }
    }

    /// A command at the workspace's root that finds the executables in `folders` first. If it
    /// starts cargo, that builds as the harness does.
    pub(crate) fn environment(
        &self,
        worktree: &Worktree,
        folders: &[PathBuf],
    ) -> Result<Invocation> {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(folders.iter().cloned().chain(env::split_paths(&inherited)));
        let path = (path.map_err(std::io::Error::other)).context("use", &worktree.target)?;
        let usual = worktree.target.join("debug");
        let mut command = (self.command("build", worktree)?)
            .env("PATH", path)
            .env(TARGET_DIR_VARIABLE, &worktree.target)
            .env(BINARIES_VARIABLE, folders.first().unwrap_or(&usual));
        if self.toolchain.moves_build_dir {
            command = command.env(BUILD_DIR_VARIABLE, &worktree.target);
        }
        command.dir.clone_from(&worktree.workspace);
        Ok(command)
    }
}
