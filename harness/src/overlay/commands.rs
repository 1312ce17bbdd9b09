//! Builds the project's binaries with the overlay's switches, and runs the user's own commands there.

use std::collections::BTreeMap;
use std::path::Path;

use tempfile::TempDir;

use super::Overlay;
use crate::commands::{CommandLimits, Output, Status};
use crate::error::{Error, Result};
use crate::process::{Ending, Limits};

impl Overlay<'_> {
    /// The checkout's copy of the workspace root.
    pub fn workspace(&self) -> &Path {
        &self.worktree.workspace
    }

    /// A temporary directory that is deleted however the run ends.
    pub fn scratch(&self) -> Result<TempDir> {
        self.cargo.supervisor.scratch()
    }

    /// Runs a build command with no test appended. After a `cargo build`, commands find its
    /// executables. Returns the output of any other command that fails.
    pub fn build_with(&mut self, words: &[String], directory: &Path) -> Result<Option<String>> {
        if let [program, subcommand, args @ ..] = words
            && (program == "cargo" && subcommand == "build")
        {
            let built = self.build(&[], |cargo, worktree| {
                cargo.build_binaries(worktree, args, None)
            })?;
            self.binaries.extend(built.unwrap_or_default());
            self.environment = self.cargo.environment(&self.worktree, &self.binaries)?;
            return Ok(None);
        }
        self.write(&[])?;
        self.environment = self.cargo.environment(&self.worktree, &self.binaries)?;
        let (output, _) = self.run_command(words, directory, None, CommandLimits::default())?;
        Ok((output.status != Status::Exited(0)).then(|| output.tail(40)))
    }

    /// Runs a program with at most one mutant active, and with the user's rights. Also returns how
    /// often it ran each mutant's site.
    pub fn run_command(
        &self,
        words: &[String],
        directory: &Path,
        mutant: Option<usize>,
        limits: CommandLimits,
    ) -> Result<(Output, BTreeMap<usize, u64>)> {
        let mut command = self.environment.clone().running(words);
        // A search of a changed `PATH` needs a fork, which costs more than most analyses.
        let mut built = self.binaries.iter().map(|it| it.join(&command.words[0]));
        if let Some(program) = built.find(|it| it.is_file() && !words[0].contains('/')) {
            command.words[0] = program.into();
        }
        directory.clone_into(&mut command.dir);
        let limits = Limits {
            time: limits.time,
            memory_bytes: limits.memory_bytes,
            keep_all_output: true,
            ..Limits::default()
        };
        let output = |status, stdout, stderr| Output {
            status,
            stdout,
            stderr,
        };
        let (finished, hits) = match self.run(command, mutant, limits) {
            Err(
                cause @ Error::Io {
                    action: "start", ..
                },
            ) => {
                let output = output(Status::NotInstalled, String::new(), cause.to_string());
                return Ok((output, BTreeMap::new()));
            }
            ran => ran?,
        };
        let status = match finished.ending {
            Ending::Exited(status) => status.code().map_or(Status::Killed, Status::Exited),
            _ => Status::TimedOut,
        };
        Ok((output(status, finished.stdout, finished.stderr), hits))
    }
}
