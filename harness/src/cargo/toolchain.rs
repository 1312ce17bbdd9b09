//! Asks cargo which compiler, wrapper, runner and target it would use in the user's workspace.
//!
//! Cargo is started there on an empty package, with a wrapper that compiles nothing, and prints its
//! commands. So every source of settings counts: files, includes, variables and `--config`.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use mutate_model::digest;
use serde::Deserialize;

use super::arguments::TestArguments;
use crate::cache::{remove, write_atomically};
use crate::error::{Error, Result};
use crate::process::shim::Shim;
use crate::process::{Invocation, check_interrupt, target_name, value_of};

/// The minor version of the oldest Rust that a project may use.
const OLDEST_RUST: u32 = 76;
const EMPTY_PACKAGE: &str = r#"
[package]
name = "empty"
version = "0.0.0"
edition = "2021"

[lib]
path = "empty.rs"
doctest = false

[workspace]
"#;

/// Variables that can change a build or a test although no source file names them.
const INFLUENTIAL_PREFIXES: [&str; 11] = [
    "CARGO_BUILD_",
    "CARGO_ENCODED_",
    "CARGO_PROFILE_",
    "CARGO_TARGET_",
    "CC",
    "CFLAGS",
    "CXX",
    "LD_PRELOAD",
    "PROPTEST_",
    "QUICKCHECK_",
    "RUST",
];
/// Variables with one of those prefixes that cannot.
const HARMLESS: [&str; 5] = [
    "CARGO_BUILD_JOBS",
    "CARGO_TARGET_DIR",
    "RUSTUP_TOOLCHAIN_SOURCE",
    "RUST_BACKTRACE",
    "RUST_RECURSION_COUNT",
];

pub(crate) struct Toolchain {
    /// What `rustc -vV` prints.
    pub(crate) version: String,
    /// The user's workspace, where rustup's and cargo's settings apply as the user knows them.
    pub(super) home: PathBuf,
    pub(super) rustc: OsString,
    pub(super) wrapper: Option<OsString>,
    /// The rustup toolchain, which a directory override would otherwise lose in a worktree.
    pub(super) rustup_name: Option<String>,
    /// The value of `--target`, if the tests are built with one.
    pub(super) target: Option<OsString>,
    /// The words that go before a test binary.
    pub(super) runner: Vec<OsString>,
    /// Whether the user's settings put these directories anywhere but in the workspace's `target`.
    pub(super) moves_target_dir: bool,
    pub(super) moves_build_dir: bool,
    /// Asked for only if there are doctests.
    rustdoc: OnceLock<OsString>,
    rustdoc_query: Invocation,
}

#[derive(Deserialize)]
struct Directories {
    target_directory: PathBuf,
    /// Absent before cargo 1.91.
    build_directory: Option<PathBuf>,
}

impl Toolchain {
    /// The empty package is made in `slot`.
    pub(crate) fn find(workspace: &Path, arguments: &TestArguments, slot: &Path) -> Result<Self> {
        let package = slot.join("empty-package");
        write_atomically(&package.join("Cargo.toml"), EMPTY_PACKAGE)?;
        write_atomically(&package.join("empty.rs"), "")?;
        remove(&package.join("Cargo.lock"))?;
        let dry_run = Shim::DryRun.install(&package)?;
        let cargo = |subcommand: &str| {
            Invocation::new("cargo", workspace)
                .args([subcommand, "--color=never", "--manifest-path"])
                .args([package.join("Cargo.toml")])
                .args(arguments.for_settings())
        };
        let refused = |message: String| refusal(arguments, &message);

        let metadata = cargo("metadata").args(["--no-deps", "--format-version=1"]);
        let found: Directories = serde_json::from_slice(&metadata.read().map_err(refused)?)
            .map_err(|error| refused(error.to_string()))?;
        let target_dir = package.join("target");
        let moves_build_dir = found
            .build_directory
            .is_some_and(|it| it != found.target_directory);
        let dry = |subcommand: &str| {
            let targets = arguments.values_of("--target").into_iter();
            cargo(subcommand)
                .args(["--verbose", "--target-dir"])
                .args([&target_dir])
                .args(moves_build_dir.then(|| build_dir_argument(&target_dir)))
                .args(targets.map(|target| format!("--target={target}")))
                .env("RUSTC_WORKSPACE_WRAPPER", &dry_run)
        };
        let printed = stderr_of(&dry("test").args(["--no-run"])).map_err(refused)?;
        let executables = commands_after("Executable", &printed);
        let compilers = commands_after("Running", &printed);
        let (Some(mut runner), Some(compiler)) = (executables.first().cloned(), compilers.first())
        else {
            return Err(refused(printed));
        };
        if executables.len() > 1 {
            let advice =
                "tests can be built for one target at a time. Name one with `-- --target TRIPLE`.";
            return Err(Error::BadArguments(advice.to_owned()));
        }
        runner.pop();
        let shim = compiler.iter().position(|word| *word == dry_run);
        let Some((shim, rustc)) = shim.and_then(|at| Some((at, compiler.get(at + 1)?))) else {
            return Err(refused(printed));
        };

        let ask_rustc = |flag: &str| {
            let answer = Invocation::new(rustc, workspace).args([flag]).read();
            answer
                .map(|it| String::from_utf8_lossy(&it).into_owned())
                .map_err(refused)
        };
        let sysroot = PathBuf::from(ask_rustc("--print=sysroot")?.trim());
        let from_rustup = sysroot
            .parent()
            .is_some_and(|it| it.ends_with("toolchains"));
        let toolchain = Self {
            version: ask_rustc("-vV")?,
            home: workspace.to_owned(),
            rustc: rustc.clone(),
            wrapper: compiler[..shim].first().cloned(),
            rustup_name: (sysroot.file_name().filter(|_| from_rustup))
                .map(|it| it.display().to_string()),
            target: value_of(compiler, "--target").map(OsString::from),
            runner,
            moves_target_dir: found.target_directory != target_dir,
            moves_build_dir,
            rustdoc: OnceLock::new(),
            rustdoc_query: dry("doc").env("CARGO_ENCODED_RUSTDOCFLAGS", "--version"),
        };
        match toolchain.minor_version() {
            minor if minor < OLDEST_RUST => Err(Error::BadArguments(format!(
                "this project is built with Rust 1.{minor}, and mutate needs Rust 1.{OLDEST_RUST} or later.\n\
                 Set RUSTUP_TOOLCHAIN to a newer toolchain."
            ))),
            _ => Ok(toolchain),
        }
    }

    pub(super) fn rustdoc(&self) -> Result<&OsString> {
        if let Some(rustdoc) = self.rustdoc.get() {
            return Ok(rustdoc);
        }
        let printed = stderr_of(&self.rustdoc_query).unwrap_or_else(|message| message);
        check_interrupt()?;
        let command = commands_after("Running", &printed).pop();
        let program = command.and_then(|words| words.into_iter().next());
        let program =
            program.ok_or_else(|| Error::Tool(format!("could not find rustdoc:\n{printed}")))?;
        Ok(self.rustdoc.get_or_init(|| program))
    }

    fn version_field(&self, name: &str) -> &str {
        let value = self
            .version
            .lines()
            .find_map(|line| line.strip_prefix(name));
        value.unwrap_or_default()
    }

    /// 95 for Rust 1.95.0.
    pub(super) fn minor_version(&self) -> u32 {
        let minor = self.version_field("release: ").split('.').nth(1);
        minor.and_then(|it| it.parse().ok()).unwrap_or(u32::MAX)
    }

    pub(super) fn host(&self) -> &str {
        self.version_field("host: ")
    }

    /// The name of the target that the tests are built for.
    pub(super) fn triple(&self) -> &str {
        self.target.as_deref().map_or(self.host(), target_name)
    }

    /// Hash of the compiler and of the variables that steer it.
    pub(crate) fn fingerprint(&self) -> String {
        let variables = env::vars_os().map(|(name, value)| (name.display().to_string(), value));
        let mut parts: Vec<String> = variables
            .filter(|(name, _)| {
                INFLUENTIAL_PREFIXES
                    .iter()
                    .any(|prefix| name.starts_with(prefix))
            })
            .filter(|(name, _)| !HARMLESS.contains(&name.as_str()))
            .map(|(name, value)| format!("{name}={}", value.display()))
            .collect();
        parts.sort();
        digest(parts.iter().chain([&self.version]))
    }
}

/// Unlike a variable, this is not inherited by a cargo that a test or a build script starts.
pub(super) fn build_dir_argument(folder: &Path) -> String {
    let value = toml::Value::from(folder.display().to_string());
    format!("--config=build.build-dir={value}")
}

fn refusal(arguments: &TestArguments, message: &str) -> Error {
    let advice = match message.contains("toolchain") {
        true => "\nInstall that toolchain, or set RUSTUP_TOOLCHAIN to one that is installed.",
        false => "",
    };
    check_interrupt().err().unwrap_or(Error::UnmutatedBuild {
        command: arguments.command_line(),
        output: format!("{message}{advice}"),
    })
}

fn stderr_of(command: &Invocation) -> std::result::Result<String, String> {
    Ok(String::from_utf8_lossy(&command.output()?.stderr).into_owned())
}

/// The commands that `cargo --verbose` printed after the word `status`.
fn commands_after(status: &str, printed: &str) -> Vec<Vec<OsString>> {
    let command = |line: &str| {
        let quoted = line.trim().strip_prefix(status)?;
        let text = quoted.strip_prefix(" `")?.strip_suffix('`')?;
        // Cargo quotes the arguments but not the program, whose path may hold spaces.
        let spaces = || text.match_indices(' ').map(|(at, _)| at);
        let is_program = |end: &usize| text.starts_with('/') && Path::new(&text[..*end]).is_file();
        let end = match spaces().find(is_program) {
            Some(end) => end,
            None if text.starts_with('/') && !text.contains(" /") && !text.contains(" '") => {
                text.len()
            }
            None => spaces().next().unwrap_or(text.len()),
        };
        let words = [text[..end].to_owned()]
            .into_iter()
            .chain(shlex::split(&text[end..])?);
        Some(words.map(OsString::from).collect())
    };
    printed.lines().filter_map(command).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_printed_command_is_split_into_its_words_even_if_the_program_has_a_space() {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("my runner");
        write_atomically(&program, "").unwrap();
        let program = program.to_str().unwrap();
        let printed = format!(
            "  Executable `{program} 'a b' /test`\n Executable `env A=1 /test`\nExecutable `/no such/test`\n"
        );
        assert_eq!(
            commands_after("Executable", &printed),
            [
                &[program, "a b", "/test"][..],
                &["env", "A=1", "/test"],
                &["/no such/test"]
            ]
        );
    }
}
