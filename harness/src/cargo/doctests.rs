//! Compiles doctests once and keeps their binaries, so that they run like any other test.
//!
//! Rustdoc does not tell its run tool which doctest it has in hand. So the tool keeps the binary,
//! prints a marker and fails, and rustdoc lists the marker under the doctest's name. The doctests
//! that "pass" by failing are the `should_panic` ones.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;

use tempfile::TempDir;

use super::Cargo;
use crate::error::Result;
use crate::process::shim::{CAPTURE_VARIABLE, DOCTEST_MARKER, MERGED_DOCTEST_BINARY, Shim};
use crate::process::{Invocation, Limits};
use crate::suite::libtest::{self, doctest_file, line_of, without_line};
use crate::suite::{Failure, Kind, Programs, SWITCH_FILE_VARIABLE, SwitchFile};

const RUN_TOOL: &str = "--test-runtool";
const TEST_ARGS: &str = "--test-args";

#[derive(Default)]
pub(crate) struct Doctests {
    pub(crate) programs: Programs,
    /// Doctests that failed before they could run.
    pub(crate) broken: Vec<Failure>,
    /// Holds the binaries.
    folders: Vec<TempDir>,
}

impl Doctests {
    /// `switch_file` counts the sites that macros reach while the doctests compile.
    pub(crate) fn compile(
        cargo: &Cargo,
        rustdocs: &[Invocation],
        switch_file: &SwitchFile,
    ) -> Result<Self> {
        let mut doctests = Self::default();
        for rustdoc in rustdocs {
            let folder = cargo.supervisor.scratch()?;
            let command = (with_run_tool(rustdoc, cargo.shim(Shim::Doctest).into()))
                .env(CAPTURE_VARIABLE, folder.path())
                .env(SWITCH_FILE_VARIABLE, switch_file.path())
                .env("TMPDIR", folder.path())
                .without_env("RUST_TEST_NOCAPTURE");
            let finished = cargo.supervisor.run(
                &command,
                Limits {
                    keep_all_output: true,
                    ..Limits::default()
                },
            )?;
            if !finished.stdout.contains("\ntest result: ") {
                let package = rustdoc.variable("CARGO_PKG_NAME").unwrap_or_default();
                let test = format!("the doctests of {}", package.display());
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
                None => self.broken.push(Failure {
                    test: name.to_owned(),
                    output: output.to_owned(),
                }),
            }
        }
        let passed = stdout
            .lines()
            .filter_map(|line| line.strip_prefix("test ")?.strip_suffix(" ... ok"));
        let mut unclaimed: Vec<&str> = passed
            .filter(|name| !name.contains(") - compile"))
            .collect();
        let is_merged =
            |invocation: &Invocation| invocation.variable(MERGED_DOCTEST_BINARY).is_some();
        let (merged, standalone): (Vec<Invocation>, Vec<Invocation>) =
            captured.into_values().partition(is_merged);
        // Merged doctests run first, and in turn.
        let in_turn: Vec<&str> = unclaimed
            .drain(..merged.len().min(unclaimed.len()))
            .collect();
        for (position, invocation) in merged.into_iter().chain(standalone).enumerate() {
            let name = match in_turn.get(position) {
                Some(name) => name.trim_end_matches(" - should panic").to_owned(),
                None => name_among(&unclaimed, &invocation),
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

/// The command with our run tool, and without the user's arguments that would hide its marker.
fn with_run_tool(rustdoc: &Invocation, tool: OsString) -> Invocation {
    let hides_marker = |arg: &OsString| arg == "--nocapture" || arg == "--no-capture";
    let mut command = rustdoc.clone();
    let mut words = std::mem::take(&mut command.words).into_iter().peekable();
    while let Some(word) = words.next() {
        if word == RUN_TOOL {
            words.next();
        } else if word != TEST_ARGS || words.next_if(hides_marker).is_none() {
            command.words.push(word);
        }
    }
    command.args([RUN_TOOL.into(), tool])
}
