//! Runs `cargo test`, but captures its test binaries and doctests instead of running them.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mutate_model::Reason;

use super::command::{Built, COLOUR_VARIABLE, Cargo, WRAPPER_VARIABLE};
use super::failure::BuildFailure;
use super::messages::Messages;
use crate::checkout::Worktree;
use crate::error::IoContext;
use crate::git::with_includes;
use crate::process::Invocation;
use crate::process::shim::{CAPTURE_VARIABLE, Shim};
use crate::suite::{CommandSuite, Kind, Program, Programs, SWITCH_FILE_VARIABLE, SwitchFile};

/// A tree that built.
pub(crate) struct Build {
    pub(crate) programs: Programs,
    /// The commands that would compile and run doctests.
    pub(crate) rustdocs: Vec<Invocation>,
    pub(crate) rebuilt: BTreeSet<String>,
    /// The packages built from a path, each with whether any part of it was found fresh.
    pub(crate) local_packages: BTreeMap<String, bool>,
    /// The directory of each of those packages.
    pub(super) package_folders: BTreeSet<PathBuf>,
    /// Each build script's package directory and `OUT_DIR`, for those packages.
    pub(super) build_scripts: Vec<(PathBuf, PathBuf)>,
}

impl Build {
    fn without_programs(messages: Messages) -> Self {
        let in_package = |(id, out_dir)| Some((messages.folders.get(&id)?.clone(), out_dir));
        Self {
            programs: Programs::new(),
            rustdocs: Vec::new(),
            build_scripts: messages
                .build_scripts
                .into_iter()
                .filter_map(in_package)
                .collect(),
            package_folders: messages.folders.into_values().collect(),
            rebuilt: messages.rebuilt,
            local_packages: messages.local,
        }
    }
}

impl Cargo<'_> {
    /// Builds the suite. `switch_file` counts the sites that build scripts and macros reach.
    pub(crate) fn build(
        &self,
        worktree: &mut Worktree,
        switch_file: &SwitchFile,
        time: Option<Duration>,
    ) -> Built<Build> {
        if let Some(suite) = &self.arguments.command {
            return self.build_for_command(suite, worktree, switch_file, time);
        }
        let captures = self.supervisor.scratch()?;
        self.build_settings(worktree).save(captures.path())?;
        // Cargo splits a runner at spaces, so the shim is found on the path.
        Shim::Runner.install(&worktree.folder)?;
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(env::split_paths(&inherited).chain([worktree.folder.clone()]));
        let path = (path.map_err(std::io::Error::other)).context("use", &worktree.folder)?;
        let command = (self.command("test", worktree)?)
            .args(["--message-format=json"])
            .args(self.arguments.for_cargo())
            .args(self.runner_argument())
            .args(&self.arguments.for_tests)
            .env("PATH", path)
            .env(self.runner_variable(), Shim::Runner.name())
            .env("RUSTDOC", Shim::Rustdoc.install(&worktree.folder)?)
            .env(CAPTURE_VARIABLE, captures.path())
            .env(SWITCH_FILE_VARIABLE, switch_file.path());
        let messages = match self.run_json_build(&command, worktree, time)? {
            Ok(messages) => messages,
            Err(failure) => return Ok(Err(failure)),
        };
        let captured = Invocation::load_all(captures.path())?.into_values();
        let captured = captured.map(|it| self.without_shims(it, &worktree.folder));
        Ok(self.sort_captures(captured, messages))
    }

    fn build_for_command(
        &self,
        suite: &CommandSuite,
        worktree: &mut Worktree,
        switch_file: &SwitchFile,
        time: Option<Duration>,
    ) -> Built<Build> {
        let command = (self.command("build", worktree)?)
            .args(self.arguments.for_cargo())
            .env(SWITCH_FILE_VARIABLE, switch_file.path());
        let messages = match self.run_build(command, worktree, time)? {
            Ok(messages) => messages,
            Err(failure) => return Ok(Err(failure)),
        };
        let folders = Vec::from_iter(messages.executable_folders.iter().cloned());
        let args = self.arguments.for_tests.get(1..).unwrap_or_default();
        let program = suite.program(self.environment(worktree, &folders)?, args);
        Ok(Ok(Build {
            programs: [("command".to_owned(), program)].into(),
            ..Build::without_programs(messages)
        }))
    }

    fn runner_variable(&self) -> String {
        let triple = self.toolchain.triple().to_uppercase();
        format!("CARGO_TARGET_{}_RUNNER", triple.replace(['-', '.'], "_"))
    }

    /// A runner in the user's `--config` outranks the variable, so ours must follow it there. Cargo
    /// cannot merge a string with an array.
    fn runner_argument(&self) -> Option<String> {
        let triple = self.toolchain.triple();
        let texts = |value: &str| match with_includes([self.toolchain.home.join(value)]) {
            files if files.is_empty() => vec![value.to_owned()],
            files => files.iter().flat_map(fs::read_to_string).collect(),
        };
        let is_array = |text: String| {
            let config: toml::Table = text.parse().ok()?;
            Some(config.get("target")?.get(triple)?.get("runner")?.is_array())
        };
        let configs = self.arguments.values_of("--config").into_iter();
        let shim = toml::Value::from(Shim::Runner.name());
        let runner = match configs.flat_map(texts).find_map(is_array)? {
            true => vec![shim].into(),
            false => shim,
        };
        Some(format!("--config=target.{triple:?}.runner={runner}"))
    }

    fn sort_captures(
        &self,
        captures: impl Iterator<Item = Invocation>,
        mut messages: Messages,
    ) -> std::result::Result<Build, BuildFailure> {
        let executables = std::mem::take(&mut messages.executables);
        let mut build = Build::without_programs(messages);
        for (position, invocation) in captures.enumerate() {
            if invocation.words[0] == Shim::Rustdoc.name() {
                build.rustdocs.push(invocation);
                continue;
            }
            let binary = invocation.dir.join(&invocation.words[0]);
            let Some(target) = executables.get(&binary) else {
                let unknown = format!(
                    "cargo ran {}, which it did not report building",
                    binary.display()
                );
                return Err(BuildFailure::Broken(Reason::Build, unknown));
            };
            let kind = if target.uses_libtest {
                Kind::Libtest
            } else {
                Kind::Custom
            };
            let program = self.program(target.name.clone(), kind, invocation);
            build.programs.insert(
                target.key.clone(),
                Program {
                    position,
                    ..program
                },
            );
        }
        Ok(build)
    }

    /// Gives a captured command the variables that plain `cargo test` would give it.
    fn without_shims(&self, captured: Invocation, shims: &Path) -> Invocation {
        let path = env::split_paths(captured.variable("PATH").unwrap_or_default());
        let path = env::join_paths(path.filter(|folder| folder != shims)).unwrap_or_default();
        let runner = self.runner_variable();
        let ours = [
            &runner,
            "RUSTDOC",
            CAPTURE_VARIABLE,
            COLOUR_VARIABLE,
            WRAPPER_VARIABLE,
        ];
        ours.into_iter()
            .fold(captured.env("PATH", path), Invocation::with_inherited)
    }

    /// The captured test binary, behind the project's own runner.
    pub(super) fn program(&self, name: String, kind: Kind, mut invocation: Invocation) -> Program {
        let args: Vec<OsString> = invocation.words.split_off(1);
        invocation.words.splice(0..0, self.toolchain.runner.clone());
        Program {
            name,
            kind,
            position: 0,
            invocation,
            args,
            failure: None,
        }
    }
}
