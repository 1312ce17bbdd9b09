//! One `cargo test` whose test binaries and doctests are captured, not run.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mutate_model::{Reason, digest};

use super::messages::Messages;
use super::runtime::Runtime;
use super::{CompileError, TestArguments, Toolchain};
use crate::checkout::Worktree;
use crate::error::{IoContext, Result};
use crate::process::shim::{
    CAPTURE_VARIABLE, INSTRUMENTED_VARIABLE, SLOT_VARIABLE, SWITCH_VARIABLE, Shim,
    WRAPPER_VARIABLE, switch_args,
};
use crate::process::{Ending, Finished, Invocation, Limits, Supervisor, last_lines};
use crate::suite::{Kind, Program, SWITCH_FILE_VARIABLE, SwitchFile};

/// Signs that the machine, not the source, stopped the compiler.
const MACHINE_FAULTS: [&str; 4] = [
    "(signal: ",
    "No space left on device",
    "Disk quota exceeded",
    "memory allocation of",
];

pub(crate) struct Cargo<'a> {
    pub(crate) supervisor: &'a Supervisor,
    toolchain: &'a Toolchain,
    pub(super) arguments: &'a TestArguments,
    slot: PathBuf,
    shims: PathBuf,
    pub(crate) runtime: Runtime,
}

/// A tree that built.
pub(crate) struct Build {
    pub(crate) programs: BTreeMap<String, Program>,
    /// The commands that would compile and run doctests.
    pub(crate) rustdocs: Vec<Invocation>,
    pub(crate) rebuilt: BTreeSet<String>,
    /// The packages built from a path, each with whether any part of it was found fresh.
    pub(crate) local_packages: BTreeMap<String, bool>,
}

pub(crate) enum BuildFailure {
    /// The compiler found these errors in the source, and nothing else went wrong.
    Rejected(Vec<CompileError>),
    /// Anything else, with what cargo printed.
    Broken(Reason, String),
}

impl BuildFailure {
    pub(crate) fn output(&self) -> String {
        match self {
            Self::Rejected(errors) => errors
                .iter()
                .take(5)
                .map(|error| error.rendered.as_str())
                .collect(),
            Self::Broken(_, output) => output.clone(),
        }
    }
}

impl<'a> Cargo<'a> {
    /// Puts the shims and the run-time switch in `slot`.
    pub(crate) fn prepare(
        supervisor: &'a Supervisor,
        toolchain: &'a Toolchain,
        arguments: &'a TestArguments,
        slot: &Path,
    ) -> Result<Self> {
        let shims = slot.join("shims");
        Shim::install(&shims)?;
        Ok(Self {
            supervisor,
            toolchain,
            arguments,
            slot: slot.to_owned(),
            shims,
            runtime: Runtime::prepare(toolchain, supervisor, slot.join("runtime"))?,
        })
    }

    /// A cargo command that builds in `worktree`, into its own target folder, with lints capped.
    pub(crate) fn command(&self, subcommand: &str, worktree: &Worktree) -> Invocation {
        // Cargo reads its settings from every folder above the one it starts in: from a worktree
        // inside the project it would read the project's twice.
        let dir = if worktree.is_inside_project() {
            &self.toolchain.home
        } else {
            &worktree.workspace
        };
        let mut command = Invocation::new("cargo", dir)
            .args([subcommand, "--manifest-path"])
            .args([worktree.workspace.join("Cargo.toml")])
            .env("CARGO_TARGET_DIR", &worktree.target)
            .env("CARGO_BUILD_BUILD_DIR", &worktree.target)
            .env("CARGO_PROFILE_DEV_DEBUG", "0")
            .env("CARGO_PROFILE_TEST_DEBUG", "0")
            .env("CARGO_TERM_COLOR", "never")
            .env("RUSTC_WRAPPER", self.shims.join(Shim::Rustc.name()))
            .env(SLOT_VARIABLE, &self.slot)
            .env(SWITCH_VARIABLE, &self.runtime.folder)
            .without_env(WRAPPER_VARIABLE);
        if worktree.instrumented {
            command = command.env(INSTRUMENTED_VARIABLE, "1");
        }
        if let Some(wrapper) = &self.toolchain.wrapper {
            command = command.env(WRAPPER_VARIABLE, wrapper);
        }
        if let Some(name) = &self.toolchain.rustup_name {
            command = command.env("RUSTUP_TOOLCHAIN", name);
        }
        command
    }

    /// Hash of what chiefly decides how dependencies are built. It is a guess, and no verdict may
    /// rest on it.
    pub(crate) fn dependency_hash(&self, worktree: &Worktree) -> String {
        let files = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml"]
            .map(|name| fs::read_to_string(worktree.workspace.join(name)).unwrap_or_default());
        let flags = [self.toolchain.fingerprint()];
        digest(files.iter().chain(&flags).chain(&self.arguments.for_cargo))
    }

    /// Builds the suite. `switch_file` counts the sites that build scripts and macros reach.
    pub(crate) fn build(
        &self,
        worktree: &mut Worktree,
        switch_file: &SwitchFile,
        time: Option<Duration>,
    ) -> Result<std::result::Result<Build, BuildFailure>> {
        if let Some(suite) = &self.arguments.command {
            return self.build_for_command(suite, worktree, switch_file, time);
        }
        let captures = self.supervisor.scratch()?;
        // Cargo splits a runner at spaces, so the shim is found on the path.
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(env::split_paths(&inherited).chain([self.shims.clone()]));
        let command = (self
            .command("test", worktree)
            .args(["--message-format=json"]))
        .args(
            self.arguments
                .for_cargo
                .iter()
                .chain(&self.arguments.for_tests),
        )
        .env(
            "PATH",
            path.map_err(std::io::Error::other)
                .context("use", &self.shims)?,
        )
        .env(&self.toolchain.runner_variable, Shim::Runner.name())
        .env("RUSTDOC", self.shims.join(Shim::Rustdoc.name()))
        .env(CAPTURE_VARIABLE, captures.path())
        .env(SWITCH_FILE_VARIABLE, switch_file.path());
        let limits = Limits {
            time,
            keep_all_output: true,
            ..Limits::default()
        };
        let finished = worktree.building(|| self.supervisor.run(&command, limits))?;
        let messages = Messages::read(&finished.stdout);
        if !(finished.succeeded() && messages.finished) {
            return Ok(Err(failure(&finished, messages)));
        }
        Ok(self.sort_captures(
            Invocation::load_all(captures.path())?.into_values(),
            messages,
        ))
    }

    fn sort_captures(
        &self,
        captures: impl Iterator<Item = Invocation>,
        messages: Messages,
    ) -> std::result::Result<Build, BuildFailure> {
        let mut build = Build {
            programs: BTreeMap::new(),
            rustdocs: Vec::new(),
            rebuilt: messages.rebuilt,
            local_packages: messages.local,
        };
        for captured in captures {
            let mut invocation = self.without_shims(captured);
            if invocation.words[0] == Shim::Rustdoc.name() {
                invocation.words[0] = self.toolchain.rustdoc.clone().into();
                let switch = switch_args(&self.runtime.folder, &invocation.words);
                build.rustdocs.push(invocation.args(switch));
                continue;
            }
            let binary = invocation.dir.join(&invocation.words[0]);
            let Some(target) = messages.executables.get(&binary) else {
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
            build.programs.insert(
                target.key.clone(),
                self.program(target.name.clone(), kind, invocation),
            );
        }
        Ok(build)
    }

    /// A test that calls cargo itself must get the project's own runner and rustdoc.
    fn without_shims(&self, captured: Invocation) -> Invocation {
        let restore = |invocation: Invocation, name: &str| match env::var_os(name) {
            Some(value) => invocation.env(name, value),
            None => invocation.without_env(name),
        };
        let names = [&self.toolchain.runner_variable, "RUSTDOC", CAPTURE_VARIABLE];
        names.into_iter().fold(captured, restore)
    }

    /// The captured test binary, behind the project's own runner.
    pub(crate) fn program(&self, name: String, kind: Kind, mut invocation: Invocation) -> Program {
        let args: Vec<OsString> = invocation.words.split_off(1);
        invocation.words.splice(0..0, self.toolchain.runner.clone());
        Program {
            name,
            kind,
            invocation,
            args,
            failure: None,
        }
    }

    pub(crate) fn shim(&self, shim: Shim) -> PathBuf {
        self.shims.join(shim.name())
    }
}

pub(super) fn failure(finished: &Finished, messages: Messages) -> BuildFailure {
    let machine_fault = MACHINE_FAULTS
        .iter()
        .any(|sign| finished.stderr.contains(sign));
    let exited = matches!(finished.ending, Ending::Exited(status) if status.code().is_some());
    if exited && !machine_fault && messages.faults.is_empty() && !messages.errors.is_empty() {
        return BuildFailure::Rejected(messages.errors);
    }
    let reason = if finished.ending == Ending::TimedOut {
        Reason::Timeout
    } else {
        Reason::Build
    };
    let errors = messages
        .errors
        .into_iter()
        .take(5)
        .map(|error| error.rendered);
    let is_progress = |line: &&str| {
        ["Compiling ", "Download", "Fresh "]
            .iter()
            .any(|word| line.trim_start().starts_with(word))
    };
    let complaints: Vec<&str> = finished
        .stderr
        .lines()
        .filter(|line| !is_progress(line))
        .collect();
    let output: String = errors
        .chain(messages.faults)
        .chain([complaints.join("\n")])
        .collect();
    BuildFailure::Broken(reason, last_lines(&output, 60))
}
