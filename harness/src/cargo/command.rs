//! Sets up a cargo command for one worktree, and runs it as a build.
//!
//! Settings are passed as flags where possible, since tests and build scripts inherit variables.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mutate_model::digest;

use super::arguments::TestArguments;
use super::failure::{BuildFailure, failure};
use super::messages::Messages;
use super::runtime::{Library, Runtime};
use super::toolchain::{Toolchain, build_dir_argument};
use crate::cache::write_atomically;
use crate::checkout::Worktree;
use crate::error::Result;
use crate::process::shim::Shim;
use crate::process::{BuildSettings, Invocation, Limits, Supervisor};

pub(super) const WRAPPER_VARIABLE: &str = "RUSTC_WRAPPER";
pub(super) const COLOUR_VARIABLE: &str = "CARGO_TERM_COLOR";
pub(super) const TARGET_DIR_VARIABLE: &str = "CARGO_TARGET_DIR";
pub(super) const BUILD_DIR_VARIABLE: &str = "CARGO_BUILD_BUILD_DIR";

pub(super) type Built<T> = Result<std::result::Result<T, BuildFailure>>;

pub(crate) struct Cargo<'a> {
    pub(crate) supervisor: &'a Supervisor,
    pub(super) toolchain: &'a Toolchain,
    pub(crate) arguments: &'a TestArguments,
    pub(super) slot: PathBuf,
    pub(crate) runtime: Runtime,
}

impl<'a> Cargo<'a> {
    /// Compiles the run-time libraries into `slot`, unless they are there.
    pub(crate) fn prepare(
        supervisor: &'a Supervisor,
        toolchain: &'a Toolchain,
        arguments: &'a TestArguments,
        slot: &Path,
    ) -> Result<Self> {
        Ok(Self {
            supervisor,
            toolchain,
            arguments,
            slot: slot.to_owned(),
            runtime: Runtime::prepare(toolchain, supervisor, slot)?,
        })
    }

    /// Compiles a run-time library that only some builds link, unless it is there.
    pub(crate) fn add_library(&self, library: Library) -> Result<()> {
        self.runtime.add(library, self.toolchain)
    }

    /// A cargo command that builds `worktree` as it is now, into its own target directory.
    pub(crate) fn command(&self, subcommand: &str, worktree: &Worktree) -> Result<Invocation> {
        let moves_build_dir = self.toolchain.moves_build_dir;
        let command = (self
            .in_worktree(subcommand, worktree)?
            .args(["--target-dir"]))
        .args([&worktree.target])
        .args(moves_build_dir.then(|| build_dir_argument(&worktree.target)));
        Ok(command)
    }

    fn in_worktree(&self, subcommand: &str, worktree: &Worktree) -> Result<Invocation> {
        // Cargo reads its settings from every directory above the one that it starts in. From a
        // worktree inside the project it would read the project's twice.
        let dir = match worktree.is_inside_project() {
            true => &self.toolchain.home,
            false => &worktree.workspace,
        };
        let mut command = Invocation::new("cargo", dir)
            .args([subcommand, "--manifest-path"])
            .args([worktree.workspace.join("Cargo.toml")])
            .env(COLOUR_VARIABLE, "never")
            .env(WRAPPER_VARIABLE, self.install_wrapper(worktree)?);
        // A cargo that a test starts must not read or write the user's own build directories.
        if self.toolchain.moves_target_dir {
            command = command.env(TARGET_DIR_VARIABLE, &worktree.target);
        }
        if self.toolchain.moves_build_dir {
            let nested = worktree.folder.join("nested-builds/{workspace-path-hash}");
            command = command.env(BUILD_DIR_VARIABLE, nested);
        }
        if let Some(name) = &self.toolchain.rustup_name {
            command = command.env("RUSTUP_TOOLCHAIN", name);
        }
        Ok(command)
    }

    /// Also names the wrapper in a settings file above the worktree. A test that builds the project
    /// again then gets the switches, whatever environment it gives to cargo.
    fn install_wrapper(&self, worktree: &Worktree) -> Result<PathBuf> {
        let wrapper = Shim::Rustc.install(&worktree.folder)?;
        self.build_settings(worktree).save(&worktree.folder)?;
        let path = toml::Value::from(wrapper.display().to_string());
        let config = worktree.folder.join(".cargo/config.toml");
        write_atomically(&config, format!("build.rustc-wrapper = {path}\n"))?;
        Ok(wrapper)
    }

    pub(super) fn build_settings(&self, worktree: &Worktree) -> BuildSettings {
        BuildSettings {
            slot: self.slot.clone(),
            target: worktree.target.clone(),
            runtime: self.runtime.folder.clone(),
            instrumented: worktree.instrumented_files(),
            cap_lints: !worktree.keeps_lints,
            users_wrapper: self.toolchain.wrapper.clone(),
            users_runner: self.toolchain.runner.clone(),
        }
    }

    /// Runs a cargo command to which `--message-format` can still be appended.
    pub(super) fn run_build(
        &self,
        command: Invocation,
        worktree: &mut Worktree,
        time: Option<Duration>,
    ) -> Built<Messages> {
        self.run_json_build(&command.args(["--message-format=json"]), worktree, time)
    }

    pub(super) fn run_json_build(
        &self,
        command: &Invocation,
        worktree: &mut Worktree,
        time: Option<Duration>,
    ) -> Built<Messages> {
        let limits = Limits {
            time,
            keep_all_output: true,
            ..Limits::default()
        };
        let finished = worktree.building(|| self.supervisor.run(command, limits))?;
        let messages = Messages::read(&finished.stdout);
        Ok(match finished.succeeded() && messages.finished {
            true => Ok(messages),
            false => Err(failure(&finished, messages)),
        })
    }

    /// Hash of what mostly decides how dependencies are built. No verdict may depend on it.
    pub(crate) fn dependency_hash(&self, worktree: &Worktree) -> String {
        let files = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml"]
            .map(|name| fs::read_to_string(worktree.workspace.join(name)).unwrap_or_default());
        let flags = [self.toolchain.fingerprint()];
        digest(files.iter().chain(&flags).chain(self.arguments.for_cargo()))
    }

    /// The names of the workspace's default members. `None` if that is every member.
    pub(crate) fn default_members(&self, worktree: &Worktree) -> Result<Option<Vec<String>>> {
        let command = self.in_worktree("metadata", worktree)?;
        let printed = command
            .args(["--no-deps", "--format-version=1"])
            .read()
            .unwrap_or_default();
        let Ok(metadata) = serde_json::from_slice::<cargo_metadata::Metadata>(&printed) else {
            return Ok(None);
        };
        let members = metadata.workspace_default_packages();
        let names = members.iter().map(|package| package.name.to_string());
        Ok((members.len() < metadata.workspace_members.len()).then(|| names.collect()))
    }
}
