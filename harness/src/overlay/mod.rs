//! Builds a worktree with mutants behind switches and generated tests added to its files, and runs
//! those tests confined.

mod commands;
mod filter;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use mutate_model::Mutant;

use crate::cache::layout;
pub use crate::cargo::UnitTests;
use crate::cargo::{BuildFailure, Cargo, CompileError, Library};
use crate::checkout::Worktree;
use crate::error::{Error, IoContext, Result};
use crate::harness::Harness;
use crate::instrument::{Arm, Instrumented};
use crate::process::{CONFINEMENT_CRATE, Ending, Finished, Invocation, Limits};
use crate::suite::{Hits, SWITCH_FILE_VARIABLE, SwitchFile};

const NOT_CONFINED: &str = "MUTATE-NOT-CONFINED ";

/// Mutants go by their positions in the list that the overlay was opened with.
pub struct Overlay<'a> {
    harness: &'a Harness,
    cargo: Cargo<'a>,
    worktree: Worktree<'a>,
    mutants: &'a [Mutant],
    /// The unmutated text of each file that has been read.
    sources: BTreeMap<String, String>,
    /// The mutants that are behind switches.
    arms: BTreeMap<usize, Arm>,
    executables: BTreeMap<UnitTests, PathBuf>,
    /// The directories of the binaries that were built for the user's commands.
    binaries: Vec<PathBuf>,
    /// What those commands start from. Making it writes files, so it is made once for each build.
    environment: Invocation,
}

/// A file, named from the workspace root; text for it; and how many of the file's bytes follow that text.
/// No mutant may lie in those bytes.
pub type Addition<'a> = (&'a str, &'a str, usize);

/// An error that the compiler found in an addition.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rejection {
    /// The addition's position in the list.
    pub addition: usize,
    /// In bytes from its start.
    pub offset: usize,
    pub message: String,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConfinedRun {
    pub stdout: String,
    /// Whether the test passed. `None` if it did not come to an end, or does not exist.
    pub passed: Option<bool>,
    /// Whether it was killed for a system call that the filter does not allow.
    pub was_forbidden: bool,
    /// The mutants whose sites it ran.
    pub reached: BTreeSet<usize>,
}

/// One edited file.
struct Edited {
    switches: Instrumented,
    /// Where each of its additions starts, with its position in the list.
    additions: BTreeMap<usize, usize>,
}

impl<'a> Overlay<'a> {
    /// The name of a crate with two functions. `enter() -> String` confines the calling thread and
    /// returns the test's input. `restart_timer()` limits the CPU time until it is next called.
    pub const CONFINEMENT: &'static str = CONFINEMENT_CRATE;

    /// Fails where generated calls cannot be confined.
    pub fn check_confinement() -> Result<()> {
        filter::compile().map(drop).map_err(not_confined)
    }

    pub fn open(harness: &'a Harness, mutants: &'a [Mutant]) -> Result<Self> {
        let directory = layout::worker(&harness.slot.folder, 0);
        let cargo = harness.cargo()?;
        cargo.add_library(Library::Confinement)?;
        let mut worktree = Worktree::check_out(&harness.snapshot, &directory)?;
        cargo.run_prepare(harness.prepare(), &mut worktree)?;
        let mut overlay = Self {
            environment: cargo.environment(&worktree, &[])?,
            harness,
            cargo,
            worktree,
            mutants,
            sources: BTreeMap::new(),
            arms: BTreeMap::new(),
            executables: BTreeMap::new(),
            binaries: Vec::new(),
        };
        for (site, mutant) in mutants.iter().enumerate() {
            let arm = Arm::new(site, mutant, overlay.source(&mutant.file)?);
            overlay.arms.extend(arm.map(|arm| (site, arm)));
        }
        Ok(overlay)
    }

    /// The unmutated text of a file, from the workspace root.
    pub fn source(&mut self, file: &str) -> Result<&str> {
        let key = self.real_name(file);
        if !self.sources.contains_key(&key) {
            let text = fs::read_to_string(&key).context("read", file)?;
            self.sources.insert(key.clone(), text);
        }
        Ok(&self.sources[&key])
    }

    /// One name for a file, however it is reached.
    fn real_name(&self, file: &str) -> String {
        let real = self.worktree.locate(file).unwrap_or_default();
        real.display().to_string()
    }

    /// Whether the mutant was behind a switch in the last build.
    pub fn has_switch(&self, mutant: usize) -> bool {
        self.arms.contains_key(&mutant)
    }

    /// Builds `wanted` with `additions`. Returns the errors in those, so none if it is built.
    pub fn build_tests(
        &mut self,
        wanted: &[UnitTests],
        additions: &[Addition],
    ) -> Result<Vec<Rejection>> {
        let built = self.build(additions, |cargo, worktree| {
            cargo.build_unit_tests(worktree, wanted)
        })?;
        self.executables = built.clone().unwrap_or_default();
        Ok(built.err().unwrap_or_default())
    }

    /// Leaves out each switch that does not compile, and tries again.
    fn build<Built>(
        &mut self,
        additions: &[Addition],
        build: impl Fn(&Cargo, &mut Worktree) -> Result<std::result::Result<Built, BuildFailure>>,
    ) -> Result<std::result::Result<Built, Vec<Rejection>>> {
        loop {
            let files = self.write(additions)?;
            let failure = match build(&self.cargo, &mut self.worktree)? {
                Ok(built) => return Ok(Ok(built)),
                Err(failure) => failure,
            };
            let (switches, mut rejections) = (self.arms.len(), Vec::new());
            if let BuildFailure::Rejected(errors) = &failure {
                rejections.extend(errors.iter().filter_map(|error| self.blame(error, &files)));
            }
            if !rejections.is_empty() {
                return Ok(Err(rejections));
            }
            if self.arms.len() == switches {
                return Err(Error::UnmutatedBuild {
                    command: self.harness.command_line(),
                    output: failure.output(),
                });
            }
        }
    }

    fn write(&mut self, additions: &[Addition]) -> Result<BTreeMap<String, Edited>> {
        for (file, ..) in additions {
            self.source(file)?;
        }
        let mut arms: BTreeMap<String, Vec<&Arm>> = BTreeMap::new();
        arms.extend(
            additions
                .iter()
                .map(|(file, ..)| (self.real_name(file), Vec::new())),
        );
        for (&site, arm) in &self.arms {
            let file = self.real_name(&self.mutants[site].file);
            arms.entry(file).or_default().push(arm);
        }
        let mut files = BTreeMap::new();
        for (name, arms) in arms {
            let mut edited = Edited {
                switches: Instrumented::new(&self.sources[&name], arms),
                additions: BTreeMap::new(),
            };
            let mut in_file = Vec::from_iter(additions.iter().enumerate());
            in_file.retain(|(_, (file, ..))| self.real_name(file) == name);
            // From the start of the file, so that no insertion moves an earlier one.
            in_file.sort_by_key(|(_, (.., before_end))| Reverse(*before_end));
            for (position, (_, text, before_end)) in in_file {
                let start = edited.switches.text.len() - before_end;
                edited.additions.insert(start, position);
                edited.switches.text.insert_str(start, text);
            }
            files.insert(name, edited);
        }
        let placed = files.values().flat_map(|file| &file.switches.placed);
        let placed: BTreeSet<usize> = placed.map(|it| it.site).collect();
        self.arms.retain(|site, _| placed.contains(site));
        let texts = (files.iter()).map(|(name, file)| (name.clone(), file.switches.text.clone()));
        self.worktree.edit(texts)?;
        self.worktree.instrumented = true;
        Ok(files)
    }

    /// Returns the addition that is at fault, or else drops the switches that may be.
    fn blame(
        &mut self,
        error: &CompileError,
        files: &BTreeMap<String, Edited>,
    ) -> Option<Rejection> {
        for (file, offset) in &error.places {
            let Some(file) = files.get(&self.real_name(file)) else {
                continue;
            };
            if let Some((start, &addition)) = file.additions.range(..=offset).next_back() {
                return Some(Rejection {
                    addition,
                    offset: offset - start,
                    message: error.headline.clone(),
                });
            }
            // The arm that holds the error, or else the nearest switch.
            let suspect = file.switches.placed.iter().min_by_key(|it| {
                let distance = offset.abs_diff((*offset).clamp(it.switch.start, it.switch.end));
                (!it.arm.contains(offset), distance, it.switch.len())
            });
            if let Some(suspect) = suspect {
                self.arms.remove(&suspect.site);
                break;
            }
        }
        None
    }

    /// Runs one test that starts by entering [`Self::CONFINEMENT`], with at most one mutant active.
    pub fn run_confined(
        &self,
        (tests, name): (&UnitTests, &str),
        input: &str,
        mutant: Option<usize>,
        time: Duration,
    ) -> Result<ConfinedRun> {
        let Some(executable) = self.executables.get(tests) else {
            return Ok(ConfinedRun {
                stdout: String::new(),
                passed: None,
                was_forbidden: false,
                reached: BTreeSet::new(),
            });
        };
        let scratch = self.cargo.supervisor.scratch()?;
        let mut command = Invocation::new(executable, scratch.path())
            .args(["--exact", name, "--test-threads=1", "--color=never"])
            // A backtrace reads the executable, and so can glibc's allocator read /proc for a thread.
            .env("RUST_BACKTRACE", "0")
            .env("MALLOC_ARENA_MAX", "1")
            .without_env("RUST_LIB_BACKTRACE")
            .without_env("RUST_TEST_NOCAPTURE");
        let filter = filter::compile().map_err(not_confined)?;
        for (variable, text) in [("MUTATE_FILTER", &*filter), ("MUTATE_INPUT", input)] {
            let path = scratch.path().join(variable);
            fs::write(&path, text).context("write", &path)?;
            command = command.env(variable, path);
        }
        let limits = Limits {
            time: Some(time),
            memory_bytes: self.harness.options.memory_bytes(),
            keep_all_output: true,
            ..Limits::default()
        };
        let (finished, hits) = self.run(command, mutant, limits)?;
        if let Some((_, cause)) = finished.stdout.split_once(NOT_CONFINED) {
            let cause = cause.lines().next().unwrap_or_default();
            return Err(not_confined(format!(
                "the kernel refused a seccomp filter: {cause}"
            )));
        }
        let summary = finished.stdout.rsplit_once("\ntest result: ");
        let passed = summary.and_then(|(_, counts)| match finished.succeeded() {
            true => counts.starts_with("ok. 1 passed;").then_some(true),
            false => counts
                .starts_with("FAILED. 0 passed; 1 failed;")
                .then_some(false),
        });
        let was_forbidden = matches!(finished.ending, Ending::Exited(status) if filter::was_violated(status, &finished.stderr));
        Ok(ConfinedRun {
            stdout: finished.stdout,
            passed,
            was_forbidden,
            reached: hits.into_keys().collect(),
        })
    }

    /// Also returns how often the command ran each mutant's site.
    fn run(
        &self,
        command: Invocation,
        mutant: Option<usize>,
        limits: Limits,
    ) -> Result<(Finished, Hits)> {
        let supervisor = self.cargo.supervisor;
        let switch_file = SwitchFile::new(supervisor, self.mutants.len(), mutant)?;
        let command = command.env(SWITCH_FILE_VARIABLE, switch_file.path());
        let finished = supervisor.run(&command, limits)?;
        Ok((finished, switch_file.hits()?))
    }
}

fn not_confined(why: String) -> Error {
    Error::Tool(format!(
        "generated calls cannot be confined here, so none was made: {why}."
    ))
}
