//! Compiles doctests once and keeps their binaries, so that they run like any other test.
//!
//! Rustdoc does not tell its run tool which doctest it is running. So the tool keeps the binary,
//! prints a marker and fails, and rustdoc lists the marker under the doctest's name. The doctests
//! that "pass" by failing are the `should_panic` ones.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use tempfile::TempDir;

use super::command::Cargo;
use crate::error::Result;
use crate::process::shim::{CAPTURE_VARIABLE, DOCTEST_MARKER, MERGED_DOCTEST_BINARY, Shim};
use crate::process::{Invocation, Limits, cap_lints, switch_args};
use crate::suite::libtest::{self, doctest_file, line_of, without_line};
use crate::suite::{Failure, Kind, Programs, SWITCH_FILE_VARIABLE, SwitchFile};

const RUN_TOOL: &str = "--test-runtool";
/// Its name before Rust 1.88, which takes it only with [`BOOTSTRAP`] set.
const UNSTABLE_RUN_TOOL: &str = "--runtool";
const BOOTSTRAP: &str = "RUSTC_BOOTSTRAP";
/// With that variable set, rustdoc also checks the error codes of `compile_fail`.
const OTHER_ERROR_CODE: &str = "Some expected error codes were not found";
const TEST_ARGS: &str = "--test-args";

#[derive(Default)]
pub(crate) struct Doctests {
    pub(crate) programs: Programs,
    /// Doctests that failed before they could run.
    pub(crate) broken: Vec<Failure>,
    pub(crate) broken_packages: Vec<String>,
    /// Holds the binaries.
    folders: Vec<TempDir>,
}

impl Doctests {
    /// `switch_file` counts the sites that macros reach while the doctests compile.
    pub(crate) fn compile(
        cargo: &Cargo,
        rustdocs: &[Invocation],
        switch_file: &SwitchFile,
        time: Option<Duration>,
    ) -> Result<Self> {
        let mut doctests = Self::default();
        for rustdoc in rustdocs {
            let folder = cargo.supervisor.scratch()?;
            let command = capturing(cargo, rustdoc, Shim::Doctest.install(folder.path())?)?
                .env(CAPTURE_VARIABLE, folder.path())
                .env(SWITCH_FILE_VARIABLE, switch_file.path())
                .env("TMPDIR", folder.path())
                .without_env("RUST_TEST_NOCAPTURE");
            let limits = Limits {
                time,
                keep_all_output: true,
                ..Limits::default()
            };
            let finished = cargo.supervisor.run(&command, limits)?;
            let package = rustdoc.variable("CARGO_PKG_NAME").unwrap_or_default();
            let (package, already_broken) = (package.display().to_string(), doctests.broken.len());
            if !finished.stdout.contains("\ntest result: ") {
                let test = format!("the doctests of {package}");
                doctests.broken.push(Failure {
                    test,
                    output: finished.tail(30),
                });
            }
            doctests.add(
                cargo,
                &finished.stdout,
                Invocation::load_all(folder.path())?,
            );
            if doctests.broken.len() > already_broken {
                doctests.broken_packages.push(package);
            }
            doctests.folders.push(folder);
        }
        Ok(doctests)
    }

    fn add(&mut self, cargo: &Cargo, stdout: &str, mut captured: BTreeMap<String, Invocation>) {
        let mut found: Vec<(String, bool, Invocation)> = Vec::new();
        for (name, output) in libtest::sections(stdout) {
            let marked = output
                .lines()
                .find_map(|line| captured.remove(line.strip_prefix(DOCTEST_MARKER)?));
            match marked {
                Some(invocation) => found.push((name.to_owned(), false, invocation)),
                None if cargo.toolchain.minor_version() < 88
                    && output.contains(OTHER_ERROR_CODE) => {}
                None => self.broken.push(Failure {
                    test: name.to_owned(),
                    output: output.to_owned(),
                }),
            }
        }
        let passed = stdout
            .lines()
            .filter_map(|line| line.strip_prefix("test ")?.strip_suffix(" ... ok"));
        let mut unmatched: Vec<&str> = passed
            .filter(|name| !name.contains(") - compile"))
            .collect();
        let is_merged =
            |invocation: &Invocation| invocation.variable(MERGED_DOCTEST_BINARY).is_some();
        let (merged, standalone): (Vec<Invocation>, Vec<Invocation>) =
            captured.into_values().partition(is_merged);
        // Merged doctests run first, and in turn.
        let in_turn: Vec<&str> = unmatched
            .drain(..merged.len().min(unmatched.len()))
            .collect();
        for (position, invocation) in merged.into_iter().chain(standalone).enumerate() {
            let name = match in_turn.get(position) {
                Some(name) => name.trim_end_matches(" - should panic").to_owned(),
                None => name_among(&unmatched, &invocation),
            };
            found.push((name, true, invocation));
        }

        found.sort_by_key(|(name, _, _)| (without_line(name).to_owned(), line_of(name)));
        for (name, should_panic, invocation) in found {
            // A patch can move a doctest's line, but not its place among those of its item.
            let keys =
                (0..).map(|ordinal: usize| format!("doctest {} {ordinal}", without_line(&name)));
            let key = keys
                .into_iter()
                .find(|key| !self.programs.contains_key(key))
                .unwrap_or_default();
            let invocation =
                (invocation.with_inherited(BOOTSTRAP)).with_inherited(CAPTURE_VARIABLE);
            self.programs.insert(
                key,
                cargo.program(name, Kind::Doctest { should_panic }, invocation),
            );
        }
    }
}

/// Rustdoc names a doctest's main function after its line, unless the doctest brings its own.
/// Where that leaves several candidates, the name gives them all.
fn name_among(candidates: &[&str], invocation: &Invocation) -> String {
    let binary = fs::read(&invocation.words[0]).unwrap_or_default();
    let in_binary = |name: &&str| {
        let file = doctest_file(name)
            .unwrap_or_default()
            .replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        let symbol = format!(
            "_doctest_main_{file}_{}_",
            line_of(name).unwrap_or_default()
        );
        memchr::memmem::find(&binary, symbol.as_bytes()).is_some()
    };
    let mut names: Vec<&str> = candidates
        .iter()
        .copied()
        .find(in_binary)
        .map_or(candidates.to_vec(), |name| vec![name]);
    names.sort_unstable();
    if names.is_empty() {
        "a should_panic doctest".to_owned()
    } else {
        names.join(" or ")
    }
}

/// The rustdoc command with `tool` as its run tool, and without the flags that would hide its marker.
fn capturing(cargo: &Cargo, rustdoc: &Invocation, tool: PathBuf) -> Result<Invocation> {
    let mut command = rustdoc.clone();
    let mut words = std::mem::take(&mut command.words).into_iter().skip(1);
    let mut test_args = Vec::new();
    command.words.push(cargo.toolchain.rustdoc()?.clone());
    while let Some(word) = words.next() {
        match word.to_str() {
            Some(RUN_TOOL | UNSTABLE_RUN_TOOL | "--test-runtool-arg" | "--runtool-arg") => {
                drop(words.next())
            }
            Some(TEST_ARGS) => test_args.extend(words.next()),
            _ => command.words.push(word),
        }
    }
    // This applies to the library as rustdoc reads it, not to the doctests.
    cap_lints(&mut command.words);
    let switch = switch_args(&cargo.runtime.folder, &command.words);
    let test_args = libtest::without_output_flags(test_args).into_iter();
    let command = command
        .args(switch)
        .args(test_args.flat_map(|arg| [TEST_ARGS.into(), arg]));
    Ok(match cargo.toolchain.minor_version() < 88 {
        true => (command
            .env(BOOTSTRAP, "1")
            .args(["-Zunstable-options", UNSTABLE_RUN_TOOL]))
        .args([tool]),
        false => command.args([RUN_TOOL.into(), tool]),
    })
}
