//! Builds a project's binaries for commands that are not cargo's tests, and tells them where they are.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use super::build::failure;
use super::messages::Messages;
use super::{Build, BuildFailure, Cargo};
use crate::checkout::Worktree;
use crate::error::{IoContext, Result};
use crate::process::{Invocation, Limits};
use crate::suite::{CommandSuite, SWITCH_FILE_VARIABLE, SwitchFile};

/// The folder of the project's binaries.
const BINARIES_VARIABLE: &str = "MUTATE_BIN";

type Built<T> = Result<std::result::Result<T, BuildFailure>>;

impl Cargo<'_> {
    /// Runs `cargo build` with `args`, and returns the folders of the executables.
    pub(crate) fn build_binaries(
        &self,
        worktree: &mut Worktree,
        args: &[String],
        time: Option<Duration>,
    ) -> Built<Vec<PathBuf>> {
        let built = self.run_build(self.command("build", worktree).args(args), worktree, time)?;
        Ok(built.map(|messages| messages.executable_folders.into_iter().collect()))
    }

    pub(super) fn build_for_command(
        &self,
        suite: &CommandSuite,
        worktree: &mut Worktree,
        switch_file: &SwitchFile,
        time: Option<Duration>,
    ) -> Built<Build> {
        let command = (self.command("build", worktree))
            .args(&self.arguments.for_cargo)
            .env(SWITCH_FILE_VARIABLE, switch_file.path());
        let messages = match self.run_build(command, worktree, time)? {
            Ok(messages) => messages,
            Err(failure) => return Ok(Err(failure)),
        };
        let folders = Vec::from_iter(messages.executable_folders);
        let args = self.arguments.for_tests.get(1..).unwrap_or_default();
        let program = suite.program(self.environment(worktree, &folders)?, args);
        Ok(Ok(Build {
            programs: [("command".to_owned(), program)].into(),
            rustdocs: Vec::new(),
            rebuilt: messages.rebuilt,
            local_packages: messages.local,
        }))
    }

    /// A command at the workspace's root that finds the executables in `folders` first, and for
    /// which cargo builds as it does for us.
    pub(crate) fn environment(
        &self,
        worktree: &Worktree,
        folders: &[PathBuf],
    ) -> Result<Invocation> {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(folders.iter().cloned().chain(env::split_paths(&inherited)));
        let path = (path.map_err(std::io::Error::other)).context("use", &worktree.target)?;
        let usual = worktree.target.join("debug");
        let mut command = (self.command("build", worktree))
            .env("PATH", path)
            .env(BINARIES_VARIABLE, folders.first().unwrap_or(&usual));
        command.dir.clone_from(&worktree.workspace);
        Ok(command)
    }

    pub(super) fn run_build(
        &self,
        command: Invocation,
        worktree: &mut Worktree,
        time: Option<Duration>,
    ) -> Built<Messages> {
        let limits = Limits {
            time,
            keep_all_output: true,
            ..Limits::default()
        };
        let command = command.args(["--message-format=json"]);
        let finished = worktree.building(|| self.supervisor.run(&command, limits))?;
        let messages = Messages::read(&finished.stdout);
        Ok(match finished.succeeded() && messages.finished {
            true => Ok(messages),
            false => Err(failure(&finished, messages)),
        })
    }
}
