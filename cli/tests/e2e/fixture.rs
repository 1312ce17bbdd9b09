//! A tiny project in a temporary folder, with a cache of its own, and `mutate` run on it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const MANIFEST: &str = "\
[package]
name = \"flow\"
version = \"0.1.0\"
edition = \"2021\"
";

/// An analyzer whose join has the fields `open` and `closed`.
pub(crate) const ANALYZER: &str = "\
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    pub open: u8,
    pub closed: u8,
}

impl State {
    pub fn bottom() -> State {
        State { open: 0, closed: 0 }
    }

    pub fn leq(&self, other: &State) -> bool {
        self.join(other) == *other
    }

    pub fn join(&self, other: &State) -> State {
        State {
            open: self.open | other.open,
            closed: self.closed | other.closed,
        }
    }
}

pub struct DataflowAnalysis;
";

/// For test files: whether the join still keeps each field.
pub(crate) const CHECKS: &str = "\
#![allow(dead_code)]
use flow::State;

fn joined() -> State {
    State { open: 1, closed: 1 }.join(&State { open: 2, closed: 2 })
}
fn keeps_open() -> bool {
    joined().open == 3
}
fn keeps_closed() -> bool {
    joined().closed == 3
}
";

pub(crate) const OPEN_IS_KEPT: &str =
    "#[test]\nfn open_is_kept() {\n    assert!(keeps_open());\n}\n";

pub(crate) struct Fixture {
    folder: TempDir,
    /// Where files are written and commands run. It starts as `project` in the temporary folder.
    pub(crate) root: PathBuf,
}

impl Fixture {
    pub(crate) fn empty() -> Self {
        let folder = tempfile::Builder::new()
            .prefix("fixture")
            .tempdir()
            .unwrap();
        let root = folder.path().canonicalize().unwrap().join("project");
        fs::create_dir(&root).unwrap();
        Self { folder, root }
    }

    /// The analyzer, with one test that watches `open` and none that watches `closed`.
    pub(crate) fn new() -> Self {
        let fixture = Self::empty();
        fixture.write_analyzer("");
        fixture
    }

    /// The analyzer, with these tests in place of the usual one. They can use [`CHECKS`].
    pub(crate) fn with_tests(tests: &str) -> Self {
        let fixture = Self::new();
        fixture.write("tests/oracle.rs", format!("{CHECKS}{tests}"));
        fixture
    }

    /// Writes what [`Self::new`] holds into `folder`, which is empty or ends in a slash.
    pub(crate) fn write_analyzer(&self, folder: &str) -> &Self {
        self.write(
            format!("{folder}Cargo.toml"),
            format!("{MANIFEST}\n[workspace]\n"),
        )
        .write(format!("{folder}src/lib.rs"), ANALYZER)
        .write(
            format!("{folder}tests/oracle.rs"),
            format!("{CHECKS}{OPEN_IS_KEPT}"),
        )
    }

    /// A path beside the project.
    pub(crate) fn outside(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    pub(crate) fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub(crate) fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub(crate) fn append(&self, path: &str, text: &str) -> &Self {
        self.write(path, self.read(path) + text)
    }

    pub(crate) fn replace(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} does not hold {old:?}");
        self.write(path, text.replace(old, new))
    }

    /// A command in the project, shielded from the settings of whoever runs these tests.
    pub(crate) fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.root);
        for (name, _) in std::env::vars() {
            let steers = [
                "CARGO_",
                "GIT",
                "RUST_",
                "RUSTFLAGS",
                "COLUMNS",
                "CLICOLOR",
                "CI",
            ];
            if steers.iter().any(|prefix| name.starts_with(prefix)) && name != "CARGO_HOME" {
                command.env_remove(name);
            }
        }
        command
            .env("XDG_CACHE_HOME", self.outside("cache"))
            .env("GIT_CONFIG_GLOBAL", "/dev/null");
        command
    }

    pub(crate) fn git(&self, args: &[&str]) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        let defaults = [
            "-c",
            "init.defaultBranch=main",
            "-c",
            "protocol.file.allow=always",
        ];
        let run = Run::of(self.program("git").args(identity).args(defaults).args(args));
        run.exits(0).stdout.trim().to_owned()
    }

    /// Commits everything, making the repository if there is none.
    pub(crate) fn commit(&self, message: &str) -> &Self {
        if !self.root.join(".git").exists() {
            self.git(&["init", "-q"]);
        }
        self.git(&["add", "-A", "--", ".", ":!target", ":!*/target/*"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
        self
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_mutate"));
        command.args(args);
        command
    }

    pub(crate) fn mutate(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    /// The command that judges the join's named mutants, with results beside the project.
    pub(crate) fn judging(&self, args: &[&str]) -> Command {
        let mut command = self.command(&["--operator", "join-drop", "--tier", "named", "--out"]);
        command.arg(self.outside("out")).args(args);
        command
    }

    pub(crate) fn judge(&self, args: &[&str]) -> Judging {
        self.judge_with(&mut self.judging(args))
    }

    /// Runs a command made by [`Self::judging`], which must write results.
    pub(crate) fn judge_with(&self, command: &mut Command) -> Judging {
        let out = self.outside("out");
        let _ = fs::remove_file(out.join("results.json"));
        let run = Run::of(command);
        assert!(out.join("results.json").exists(), "no results:\n{run:#?}");
        Judging {
            run,
            results: read_results(&out),
            out,
        }
    }

    /// The processes that this fixture's runs started and that still exist.
    pub(crate) fn processes(&self) -> Vec<String> {
        let mark = format!("XDG_CACHE_HOME={}", self.outside("cache").display());
        let processes = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .map(|entry| entry.path());
        let read = |file: PathBuf| {
            String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned()
        };
        let ours = processes.filter(|process| read(process.join("environ")).contains(&mark));
        ours.map(|process| read(process.join("cmdline"))).collect()
    }

    /// Every file in the project, `.git` included and `target` left out, with its date.
    pub(crate) fn contents(&self) -> BTreeMap<PathBuf, (Vec<u8>, std::time::SystemTime)> {
        let entries = walkdir::WalkDir::new(&self.root).into_iter();
        let entries = entries
            .filter_entry(|entry| entry.file_name() != "target")
            .flatten();
        let files = entries
            .filter(|entry| entry.file_type().is_file())
            .map(|entry| {
                let modified = entry.metadata().unwrap().modified().unwrap();
                (
                    entry.path().to_owned(),
                    (fs::read(entry.path()).unwrap(), modified),
                )
            });
        files.collect()
    }
}

pub(crate) fn read_results(out: &Path) -> Value {
    serde_json::from_str(&fs::read_to_string(out.join("results.json")).unwrap()).unwrap()
}

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// On either stream, wherever lines are broken.
    #[track_caller]
    pub(crate) fn says(&self, text: &str) -> &Self {
        let all = format!("{}\n{}", self.stdout, self.stderr);
        let flowed = all.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(
            all.contains(text) || flowed.contains(text),
            "{text:?} is not in:\n{all}"
        );
        self
    }
}

/// A run, with the results that it wrote.
pub(crate) struct Judging {
    pub(crate) run: Run,
    pub(crate) results: Value,
    pub(crate) out: PathBuf,
}

impl Judging {
    pub(crate) fn mutants(&self) -> &[Value] {
        self.results["mutants"].as_array().unwrap()
    }

    /// The mutants that lose one field of the join. There is at least one.
    #[track_caller]
    pub(crate) fn losing(&self, field: &str) -> Vec<&Value> {
        let about = |mutant: &&Value| mutant["target"].as_str().unwrap().contains(field);
        let mutants: Vec<&Value> = self.mutants().iter().filter(about).collect();
        assert!(
            !mutants.is_empty(),
            "no mutant loses {field}:\n{}",
            self.run.stdout
        );
        mutants
    }

    /// Checks every mutant that loses `field`, against `verdict` or `verdict/reason`.
    #[track_caller]
    pub(crate) fn gives(&self, field: &str, expected: &str) -> &Self {
        for mutant in self.losing(field) {
            let reason = mutant["reason"].as_str().filter(|_| expected.contains('/'));
            let found = [mutant["verdict"].as_str(), reason]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("/");
            let log = fs::read_to_string(self.out.join(mutant["log"].as_str().unwrap())).unwrap();
            assert_eq!(
                found, expected,
                "\n{}\n{}\n{log}",
                self.run.stdout, self.run.stderr
            );
        }
        self
    }

    /// The verdicts of [`Fixture::new`].
    #[track_caller]
    pub(crate) fn as_usual(&self) -> &Self {
        self.gives("open", "detected")
            .gives("closed", "missed")
            .run
            .exits(2);
        self
    }

    #[track_caller]
    pub(crate) fn has_own_builds(&self, expected: bool) -> &Self {
        let as_expected = |mutant: &Value| mutant["own_build"] == expected;
        assert!(
            self.mutants().iter().all(as_expected),
            "{}",
            self.run.stderr
        );
        self
    }

    pub(crate) fn verdicts(&self) -> BTreeMap<String, String> {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        self.mutants()
            .iter()
            .map(|mutant| (text(&mutant["id"]), text(&mutant["verdict"])))
            .collect()
    }
}
