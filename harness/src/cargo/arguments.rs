//! The arguments of the `cargo test` command that runs the suite.

use std::sync::atomic::{AtomicBool, Ordering};

use mutate_model::SuiteSettings;

use crate::error::{Error, Result};
use crate::process::shell_words;
use crate::suite::CommandSuite;

/// These would take the build out of its worktree, or hide its messages.
const RESERVED: [&str; 3] = ["--manifest-path", "--message-format", "--target-dir"];

pub(crate) struct TestArguments {
    for_cargo: Vec<String>,
    /// Whether `for_cargo` starts with a `--workspace` that the user did not give.
    added_workspace: bool,
    default_members_only: AtomicBool,
    /// From the second `--` on.
    pub(super) for_tests: Vec<String>,
    /// Runs in place of the tests, after a `cargo build` with the same arguments.
    pub(crate) command: Option<CommandSuite>,
}

impl TestArguments {
    pub(crate) fn new(suite: &SuiteSettings) -> Result<Self> {
        let split = suite.args.iter().position(|arg| arg == "--");
        let (for_cargo, for_tests) = suite.args.split_at(split.unwrap_or(suite.args.len()));
        let mut arguments = Self {
            for_cargo: for_cargo.to_vec(),
            added_workspace: false,
            default_members_only: false.into(),
            for_tests: for_tests.to_vec(),
            command: CommandSuite::of(suite)?,
        };
        if let Some(flag) = RESERVED.into_iter().find(|flag| arguments.has(flag)) {
            return Err(Error::BadArguments(format!(
                "`{flag}` cannot be passed to cargo test, because mutate sets it. \
                 Leave it out; `-d DIR` names the project."
            )));
        }
        let names_packages = ["--package", "--workspace", "--all"]
            .iter()
            .any(|flag| arguments.has(flag))
            || for_cargo.iter().any(|arg| arg.starts_with("-p"));
        if !names_packages {
            // A domain's tests often live in another package.
            arguments.for_cargo.insert(0, "--workspace".to_owned());
            arguments.added_workspace = true;
        }
        if !suite.features.is_empty() {
            arguments
                .for_cargo
                .push(format!("--features={}", suite.features.join(",")));
        }
        Ok(arguments)
    }

    fn has(&self, flag: &str) -> bool {
        self.for_cargo
            .iter()
            .any(|arg| arg.split('=').next() == Some(flag))
    }

    pub(crate) fn for_cargo(&self) -> &[String] {
        &self.for_cargo[usize::from(self.default_members_only())..]
    }

    /// Whether the user's arguments leave the choice of packages open.
    pub(crate) fn can_use_default_members(&self) -> bool {
        self.added_workspace && !self.has("--exclude") && !self.default_members_only()
    }

    pub(crate) fn default_members_only(&self) -> bool {
        self.default_members_only.load(Ordering::Relaxed)
    }

    /// Drops the added `--workspace`, or puts it back.
    pub(crate) fn set_default_members_only(&self, only: bool) {
        (self.default_members_only).store(only && self.added_workspace, Ordering::Relaxed);
    }

    /// The values of a flag, whether it is spelled `--flag VALUE` or `--flag=VALUE`.
    pub(super) fn values_of(&self, flag: &str) -> Vec<&str> {
        let mut args = self.for_cargo.iter();
        let mut values = Vec::new();
        while let Some(arg) = args.next() {
            match arg.strip_prefix(flag) {
                Some("") => values.extend(args.next().map(String::as_str)),
                Some(rest) if flag.starts_with("--") => values.extend(rest.strip_prefix('=')),
                rest => values.extend(rest),
            }
        }
        values
    }

    /// The arguments that change cargo's settings, whatever the package and the subcommand.
    pub(super) fn for_settings(&self) -> Vec<&str> {
        let with_values = ["--config", "-Z"].into_iter().flat_map(|flag| {
            let values = self.values_of(flag).into_iter();
            values.flat_map(move |value| [flag, value])
        });
        let offline = (self.has("--offline") || self.has("--frozen")).then_some("--offline");
        with_values.chain(offline).collect()
    }

    pub(crate) fn command_line(&self) -> String {
        if let Some(command) = &self.command {
            let build = shell_words(self.for_cargo());
            let words = command.words.iter().chain(self.for_tests.iter().skip(1));
            return format!("cargo build {build} && {}", shell_words(words));
        }
        let args = self
            .for_cargo()
            .iter()
            .chain(&self.for_tests)
            .map(String::as_str);
        shell_words(["cargo", "test"].into_iter().chain(args))
    }
}
