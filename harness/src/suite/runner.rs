//! Runs tests straight from their binaries, without cargo.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::Duration;

use rustix::process::{Resource, getrlimit};

use super::outcome::Outcome;
use super::switch_file::{Hits, SWITCH_FILE_VARIABLE, SwitchFile, WatchRecord};
use super::{Kind, Program, libtest};
use crate::error::{Error, IoContext, Result};
use crate::process::{Clock, Finished, Invocation, Limits, Supervisor};

/// The user's arguments that still apply when tests are named one by one.
const KEPT_FLAGS: [&str; 3] = ["--bench", "--ignored", "--include-ignored"];
/// So that a mutant can neither rewrite a snapshot nor pass by doing so.
const FIXED_VARIABLES: [(&str, &str); 2] = [("INSTA_FORCE_PASS", "0"), ("INSTA_UPDATE", "no")];
/// A backtrace makes a failure slow, and uncaptured output cannot be told apart by test.
const UNSET_VARIABLES: [&str; 2] = ["RUST_BACKTRACE", "RUST_TEST_NOCAPTURE"];
const PROPTEST_SEED: &str = "PROPTEST_RNG_SEED";
const PRELOAD: &str = "LD_PRELOAD";
const HASH_ORDER_MARK: &str = "hash-order-is-fixed";

#[derive(Clone, Copy)]
pub(crate) struct Runner<'a> {
    pub(crate) supervisor: &'a Supervisor,
    pub(crate) memory_bytes: Option<u64>,
    /// How many sites the switch file has.
    pub(crate) sites: usize,
    /// The library that fixes the order of hash maps.
    pub(crate) hash_order: Option<&'a Path>,
}

/// Tests of one program.
#[derive(Clone)]
pub(crate) struct Part<'a> {
    pub(crate) program: &'a Program,
    /// The libtest tests to run. Any other kind of program runs whole.
    pub(crate) members: Vec<&'a str>,
}

#[derive(Default)]
pub(crate) struct RunSettings<'a> {
    /// The site whose mutant is switched on.
    pub(crate) active: Option<usize>,
    /// The function whose results are recorded, in a build with watches.
    pub(crate) watched: Option<usize>,
    /// For each process.
    pub(crate) time: Option<Duration>,
    pub(crate) divergence: Option<Divergence<'a>>,
    /// Every thread gets the same hash keys, so tests that run in parallel may clash over a name.
    pub(crate) hash_seed: Option<HashSeed>,
    /// Otherwise there are as many threads as under `cargo test`.
    pub(crate) one_thread: bool,
    /// For each test thread, in place of the default.
    pub(crate) stack_bytes: Option<u64>,
}

/// Which fixed order hash maps have.
#[derive(Clone, Copy)]
pub(crate) enum HashSeed {
    First = 1,
    Second = 2,
}

/// A run has diverged when it is far past the unmutated one both in hits at some site and in CPU time.
pub(crate) struct Divergence<'a> {
    /// The hits that each of the running tests made with no mutant.
    pub(crate) unmutated: Vec<&'a Hits>,
    pub(crate) after: Duration,
}

impl Divergence<'_> {
    const HIT_FACTOR: u64 = 100;
    const HIT_ALLOWANCE: u64 = 1000;

    fn is_past(&self, hits: &Hits) -> bool {
        let limit = |site: &usize| {
            let usual: u64 = self.unmutated.iter().filter_map(|it| it.get(site)).sum();
            usual * Self::HIT_FACTOR + Self::HIT_ALLOWANCE
        };
        (hits.iter()).any(|(site, count)| *count > Self::HIT_ALLOWANCE && *count > limit(site))
    }
}

pub(crate) struct TestRun {
    pub(crate) outcome: Outcome,
    pub(crate) hits: Hits,
    pub(crate) watched: WatchRecord,
    pub(crate) threads_that_ran_the_mutant: usize,
    /// Of the last process that did not pass, or else the last one. The time and the writes are of all.
    pub(crate) finished: Finished,
    /// Whether a hash seed reached the test binary.
    pub(crate) hash_order_was_fixed: bool,
    /// One line for each process.
    pub(crate) command_line: String,
}

impl TestRun {
    pub(crate) fn passed(&self) -> bool {
        matches!(self.outcome, Outcome::Passed(_))
    }
}

impl Runner<'_> {
    /// The libtest tests that the user's arguments choose, ignored ones included.
    pub(crate) fn list(&self, program: &Program) -> Result<Vec<String>> {
        if program.kind != Kind::Libtest {
            return Ok(Vec::new());
        }
        let switch_file = SwitchFile::new(self.supervisor, self.sites, None)?;
        let command = (program.invocation.clone())
            .args(libtest::without_output_flags(program.args.iter().cloned()))
            .args(["--list"])
            .env(SWITCH_FILE_VARIABLE, switch_file.path());
        let limits = Limits {
            keep_all_output: true,
            ..Limits::default()
        };
        let finished = self.supervisor.run(&command, limits)?;
        if !finished.succeeded() {
            return Err(Error::UnmutatedTests {
                tests: vec![format!("{} cannot list its tests", program.name)],
                output: finished.tail(20),
            });
        }
        Ok(libtest::listed(&finished.stdout))
    }

    /// Runs each of `parts` in turn, with one switch file and one `TMPDIR`. There must be at least one.
    pub(crate) fn run(&self, parts: &[Part], settings: &RunSettings) -> Result<TestRun> {
        let switch_file = SwitchFile::new(self.supervisor, self.sites, settings.active)?;
        (settings.watched.iter()).try_for_each(|&function| switch_file.watch(function))?;
        let temporary = switch_file.beside("tmp");
        fs::create_dir(&temporary).context("create", &temporary)?;
        let has_diverged = |clock: &Clock| {
            settings.divergence.as_ref().is_some_and(|divergence| {
                clock.has_used(divergence.after)
                    && switch_file
                        .hits()
                        .is_ok_and(|hits| divergence.is_past(&hits))
            })
        };
        let limits = Limits {
            time: settings.time,
            memory_bytes: self.memory_bytes,
            should_stop: Some(&has_diverged),
            keep_all_output: false,
        };
        let mut command_lines = Vec::new();
        let mut so_far: Option<(Outcome, Finished)> = None;
        for Part { program, members } in parts.iter().flat_map(within_the_argument_limit) {
            let command = self.command(program, &members, settings, &switch_file);
            let finished = self
                .supervisor
                .run(&command.clone().env("TMPDIR", &temporary), limits)?;
            command_lines.push(command.command_line());
            let next = (Outcome::of(program, &members, &finished), finished);
            let all = match so_far.take() {
                Some(earlier) => combined(earlier, next),
                None => next,
            };
            if matches!(so_far.insert(all), (Outcome::Inconclusive(_), _)) {
                break;
            }
        }
        let (outcome, finished) =
            so_far.ok_or_else(|| Error::Tool("there is no test to run".to_owned()))?;
        Ok(TestRun {
            outcome,
            finished,
            hits: switch_file.hits()?,
            watched: switch_file.watched()?,
            threads_that_ran_the_mutant: switch_file.threads_that_ran_the_mutant()?,
            hash_order_was_fixed: switch_file.beside(HASH_ORDER_MARK).exists(),
            command_line: command_lines.join("\n$ "),
        })
    }

    fn command(
        &self,
        program: &Program,
        members: &[&str],
        settings: &RunSettings,
        switch_file: &SwitchFile,
    ) -> Invocation {
        let mut command = select(program, members, settings.one_thread)
            .env(SWITCH_FILE_VARIABLE, switch_file.path());
        for (name, value) in FIXED_VARIABLES {
            command = command.env(name, value);
        }
        command = UNSET_VARIABLES
            .iter()
            .fold(command, Invocation::without_env);
        if command.variable(PROPTEST_SEED).is_none() {
            // Otherwise a failure might not repeat, and a test would reach other sites on every run.
            command = command.env(PROPTEST_SEED, "1");
        }
        if let Some(bytes) = settings.stack_bytes {
            command = command.env("RUST_MIN_STACK", bytes.to_string());
        }
        match self.hash_order.zip(settings.hash_seed) {
            Some((library, seed)) if program.kind != Kind::Command => {
                let binary = program.invocation.words.last().cloned().unwrap_or_default();
                preloading(command, library)
                    .env("MUTATE_HASH_SEED", (seed as u8).to_string())
                    .env("MUTATE_HASH_BINARY", binary)
                    .env("MUTATE_HASH_MARK", switch_file.beside(HASH_ORDER_MARK))
            }
            _ => command,
        }
    }
}

/// The result of two processes that ran one after the other.
fn combined(first: (Outcome, Finished), second: (Outcome, Finished)) -> (Outcome, Finished) {
    let elapsed = first.1.elapsed + second.1.elapsed;
    let wrote_elsewhere = first.1.wrote_elsewhere || second.1.wrote_elsewhere;
    let (outcome, finished) = match (first, second) {
        ((Outcome::Passed(one), _), (Outcome::Passed(other), last)) => {
            (Outcome::Passed(one + other), last)
        }
        ((Outcome::Failed(one), _), (Outcome::Failed(other), last)) => {
            (Outcome::Failed([one, other].concat()), last)
        }
        (first, (Outcome::Passed(_), _)) => first,
        (_, second) => second,
    };
    (
        outcome,
        Finished {
            elapsed,
            wrote_elsewhere,
            ..finished
        },
    )
}

/// Splits a part whose names do not fit on one command line.
fn within_the_argument_limit<'a>(part: &Part<'a>) -> Vec<Part<'a>> {
    const USUAL_STACK: u64 = 8 << 20;
    // Linux allows a quarter of the stack's size, for the arguments and the environment together.
    let stack = getrlimit(Resource::Stack).current.unwrap_or(USUAL_STACK);
    let limit = stack.min(USUAL_STACK) as usize / 8;
    let mut parts = vec![Vec::new()];
    let mut bytes = 0;
    for &member in &part.members {
        let size = member.len() + 1 + size_of::<usize>();
        if bytes > 0 && bytes + size > limit {
            parts.push(Vec::new());
            bytes = 0;
        }
        bytes += size;
        let last = parts.len() - 1;
        parts[last].push(member);
    }
    let program = part.program;
    parts
        .into_iter()
        .map(|members| Part { program, members })
        .collect()
}

/// Adds `library` after any that the user preloads. It restores the user's list once it is loaded.
fn preloading(command: Invocation, library: &Path) -> Invocation {
    let Some(users) = command.variable(PRELOAD).map(OsString::from) else {
        return command.env(PRELOAD, library);
    };
    let both = OsString::from_iter([users.as_os_str(), ":".as_ref(), library.as_os_str()]);
    command.env(PRELOAD, both).env("MUTATE_USER_PRELOAD", users)
}

fn select(program: &Program, members: &[&str], one_thread: bool) -> Invocation {
    let command = program.invocation.clone();
    if program.kind != Kind::Libtest {
        return command.args(&program.args);
    }
    let threads = if one_thread {
        Some("1")
    } else {
        program.threads()
    };
    let is_kept = |arg: &&OsString| KEPT_FLAGS.iter().any(|flag| *arg == flag);
    command
        .args(program.args.iter().filter(is_kept))
        .args(threads.map(|threads| format!("--test-threads={threads}")))
        .args(["--exact"])
        .args(members)
}
