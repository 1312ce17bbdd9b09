//! Runs some of one program's tests, straight from its binary.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::{Hits, Kind, Outcome, Program, SWITCH_FILE_VARIABLE, SwitchFile, libtest};
use crate::error::{Error, IoContext, Result};
use crate::process::shim::COMPILED_VARIABLE;
use crate::process::{Clock, Finished, Invocation, Limits, Supervisor};

/// The user's arguments that still apply when tests are named one by one.
const KEPT_FLAGS: [&str; 3] = ["--bench", "--ignored", "--include-ignored"];
/// So that a mutant can neither rewrite an expectation nor pass by it, and failures are quick and plain.
const FIXED_VARIABLES: [(&str, &str); 4] = [
    ("INSTA_FORCE_PASS", "0"),
    ("INSTA_UPDATE", "no"),
    ("RUST_BACKTRACE", "0"),
    ("RUST_TEST_NOCAPTURE", "0"),
];
const PROPTEST_SEED: &str = "PROPTEST_RNG_SEED";
const PRELOAD: &str = "LD_PRELOAD";
const HASH_SEED: &str = "MUTATE_HASH_SEED";

#[derive(Clone, Copy)]
pub(crate) struct Runner<'a> {
    pub(crate) supervisor: &'a Supervisor,
    pub(crate) memory_bytes: Option<u64>,
    /// How many sites the switch file has.
    pub(crate) sites: usize,
    /// The library that fixes the order of hash maps.
    pub(crate) hash_order: Option<&'a Path>,
}

#[derive(Clone, Copy)]
pub(crate) enum Selection<'a> {
    /// These libtest tests, one after the other. Any other kind of program runs whole.
    InTurn(&'a [&'a str]),
    /// These, on as many threads as `cargo test` would use.
    Together(&'a [&'a str]),
}

#[derive(Default)]
pub(crate) struct RunSettings {
    pub(crate) active: Option<usize>,
    pub(crate) time: Option<Duration>,
    pub(crate) divergence: Option<Divergence>,
    pub(crate) hash_seed: Option<HashSeed>,
    /// Gives the seed to tests that run side by side too. A failure then says nothing.
    pub(crate) shares_hash_keys: bool,
}

/// Which fixed order hash maps have. A failure is repeated in another, so that it cannot come of luck alone.
#[derive(Clone, Copy)]
pub(crate) enum HashSeed {
    First = 1,
    Second = 2,
}

/// A run has diverged when it is far past the unmutated one both in hits at some site and in time.
pub(crate) struct Divergence {
    pub(crate) unmutated: Hits,
    pub(crate) after: Duration,
}

impl Divergence {
    const HIT_FACTOR: u64 = 100;
    const HIT_ALLOWANCE: u64 = 1000;

    fn is_past(&self, hits: &Hits) -> bool {
        let margin = |site: &usize| {
            self.unmutated.get(site).unwrap_or(&0) * Self::HIT_FACTOR + Self::HIT_ALLOWANCE
        };
        hits.iter().any(|(site, count)| *count > margin(site))
    }
}

pub(crate) struct TestRun {
    pub(crate) outcome: Outcome,
    pub(crate) hits: Hits,
    pub(crate) finished: Finished,
    /// Whether the test called the compiler, so that the source on disk may have mattered.
    pub(crate) compiled: bool,
    pub(crate) command_line: String,
}

impl Runner<'_> {
    /// The libtest tests that the user's arguments choose, ignored ones included.
    pub(crate) fn list(&self, program: &Program) -> Result<Vec<String>> {
        if program.kind != Kind::Libtest {
            return Ok(Vec::new());
        }
        let switch_file = SwitchFile::new(self.supervisor, self.sites, None)?;
        let command = program
            .invocation
            .clone()
            .args(&program.args)
            .args(["--list"]);
        let limits = Limits {
            keep_all_output: true,
            ..Limits::default()
        };
        let finished = self.supervisor.run(
            &command.env(SWITCH_FILE_VARIABLE, switch_file.path()),
            limits,
        )?;
        if !finished.succeeded() {
            let tests = vec![format!("{} cannot list its tests", program.name)];
            return Err(Error::UnmutatedTests {
                tests,
                output: finished.tail(20),
            });
        }
        Ok(libtest::listed(&finished.stdout))
    }

    pub(crate) fn run(
        &self,
        program: &Program,
        selection: Selection,
        settings: &RunSettings,
    ) -> Result<TestRun> {
        let switch_file = SwitchFile::new(self.supervisor, self.sites, settings.active)?;
        let (temporary, compiled) = (switch_file.beside("tmp"), switch_file.beside("compiled"));
        fs::create_dir(&temporary).context("create", &temporary)?;
        let mut command = (FIXED_VARIABLES.into_iter())
            .fold(select(program, selection), |command, (name, value)| {
                command.env(name, value)
            })
            .env(SWITCH_FILE_VARIABLE, switch_file.path())
            .env(COMPILED_VARIABLE, &compiled)
            .env("TMPDIR", temporary);
        if command.variable(PROPTEST_SEED).is_none() {
            // Otherwise a failure might not repeat, and a test's reach would differ from run to run.
            command = command.env(PROPTEST_SEED, "1");
        }
        let command = self.with_hash_seed(command, program, selection, settings);
        let diverged = |clock: &Clock| {
            settings.divergence.as_ref().is_some_and(|divergence| {
                clock.worked() > divergence.after
                    && switch_file
                        .hits()
                        .is_ok_and(|hits| divergence.is_past(&hits))
            })
        };
        let limits = Limits {
            time: settings.time,
            memory_bytes: self.memory_bytes,
            watch: Some(&diverged),
            keep_all_output: false,
        };
        let finished = self.supervisor.run(&command, limits)?;
        let (Selection::InTurn(members) | Selection::Together(members)) = selection;
        Ok(TestRun {
            outcome: Outcome::of(program, members, &finished),
            hits: switch_file.hits()?,
            compiled: compiled.exists(),
            command_line: command.command_line(),
            finished,
        })
    }

    /// Not for tests that run side by side, which may take hash keys for unique names.
    fn with_hash_seed(
        &self,
        command: Invocation,
        program: &Program,
        selection: Selection,
        settings: &RunSettings,
    ) -> Invocation {
        let takes_a_seed = match (program.kind, selection) {
            (Kind::Libtest, Selection::Together(members)) => {
                members.len() == 1 || settings.shares_hash_keys
            }
            (kind, _) => matches!(kind, Kind::Libtest | Kind::Doctest { .. }),
        };
        match self.hash_order.zip(settings.hash_seed) {
            Some((library, seed)) if takes_a_seed && command.variable(PRELOAD).is_none() => command
                .env(PRELOAD, library)
                .env(HASH_SEED, (seed as u8).to_string()),
            _ => command,
        }
    }
}

fn select(program: &Program, selection: Selection) -> Invocation {
    let command = program.invocation.clone();
    if program.kind != Kind::Libtest {
        return command.args(&program.args);
    }
    let (members, threads) = match selection {
        Selection::InTurn(members) => (members, Some("1".to_owned())),
        Selection::Together(members) => (members, program.threads()),
    };
    command
        .args(
            program
                .args
                .iter()
                .filter(|arg| KEPT_FLAGS.iter().any(|flag| *arg == flag)),
        )
        .args(threads.map(|threads| format!("--test-threads={threads}")))
        .args(["--exact"])
        .args(members)
}

impl Program {
    /// The number of test threads that the user asked for.
    pub(crate) fn threads(&self) -> Option<String> {
        let mut args = self
            .args
            .iter()
            .filter_map(|arg| arg.to_str())
            .flat_map(|arg| arg.split('='));
        let named = args
            .find(|arg| *arg == "--test-threads")
            .and_then(|_| args.next());
        named
            .or_else(|| self.invocation.variable("RUST_TEST_THREADS")?.to_str())
            .map(str::to_owned)
    }
}
