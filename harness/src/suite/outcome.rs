//! Reads the outcome of one test process from its exit status and its output.

use mutate_model::{Counterexample, Reason};

use super::command::named_failures;
use super::{Kind, Program, libtest};
use crate::process::{Ending, Finished};

const PANIC: &str = " panicked at ";

pub(crate) enum Outcome {
    /// This many tests ran, and none failed.
    Passed(usize),
    Failed(Vec<Failure>),
    Inconclusive(Inconclusive),
}

/// A named test that failed.
#[derive(Clone)]
pub(crate) struct Failure {
    pub(crate) test: String,
    pub(crate) output: String,
}

/// An ending that says nothing about the mutant's soundness.
#[derive(Clone)]
pub(crate) struct Inconclusive {
    pub(crate) reason: Reason,
    /// What the test did, to follow its name.
    pub(crate) what: String,
}

impl Inconclusive {
    pub(crate) fn new(reason: Reason, what: impl Into<String>) -> Self {
        Self {
            reason,
            what: what.into(),
        }
    }

    /// A cause that the output itself reports, even if the test then fails in the usual way.
    pub(crate) fn reported_in(output: &str) -> Option<Self> {
        let no_answer = output
            .lines()
            .find_map(|line| line.strip_prefix(Counterexample::NO_ANSWER_MARKER));
        if let Some(why) = no_answer {
            Some(Self::new(Reason::Oracle, format!("has no answer: {why}")))
        } else if output.contains("memory allocation of ") && output.contains(" bytes failed") {
            Some(Self::new(Reason::Memory, "ran out of memory"))
        } else if output.contains("No space left on device") {
            Some(Self::new(Reason::Oracle, "found the disk full"))
        } else {
            None
        }
    }
}

impl Failure {
    pub(crate) fn counterexample(&self) -> Option<Counterexample> {
        let marked = self
            .output
            .lines()
            .filter_map(|line| line.split_once(Counterexample::MARKER));
        let mut found =
            marked.filter_map(|(_, json)| serde_json::from_str::<Counterexample>(json).ok());
        found.rfind(|counterexample| counterexample.format == Counterexample::FORMAT)
    }

    /// The file and line of the last panic.
    pub(crate) fn panic_place(&self) -> Option<(&str, usize)> {
        let panics = self
            .output
            .lines()
            .filter(|line| line.starts_with("thread '"));
        let place = panics
            .filter_map(|line| line.split_once(PANIC))
            .next_back()?
            .1;
        let mut parts = place.trim_end_matches(':').rsplitn(3, ':');
        let (_column, line, file) = (parts.next()?, parts.next()?, parts.next()?);
        Some((file, line.parse().ok()?))
    }
}

impl Outcome {
    /// `members` are the libtest tests that were asked for, where they are known.
    pub(super) fn of(program: &Program, members: &[&str], finished: &Finished) -> Self {
        let status = match finished.ending {
            Ending::Exited(status) => status,
            Ending::Stopped => {
                return Self::Inconclusive(Inconclusive::new(
                    Reason::Diverged,
                    "does not converge",
                ));
            }
            Ending::TimedOut => {
                let what = format!("was stopped after {:.1} s", finished.elapsed.as_secs_f64());
                return Self::Inconclusive(Inconclusive::new(Reason::Timeout, what));
            }
        };
        let read = match program.kind {
            Kind::Libtest => Self::of_libtest(members, finished),
            Kind::Custom => {
                Self::of_libtest(&[], finished).or_else(|| Self::of_bare(program, false, finished))
            }
            Kind::Command => of_command(program, finished),
            Kind::Doctest { should_panic } => Self::of_bare(program, should_panic, finished),
        };
        read.unwrap_or_else(|| {
            let what = if finished.stderr.contains("has overflowed its stack") {
                "overflowed its stack".to_owned()
            } else {
                format!("ended without a test result ({status})")
            };
            Self::Inconclusive(
                Inconclusive::reported_in(&finished.stderr)
                    .unwrap_or(Inconclusive::new(Reason::Crash, what)),
            )
        })
    }

    fn of_libtest(members: &[&str], finished: &Finished) -> Option<Self> {
        let summary = libtest::summary(&finished.stdout)?;
        let counted = summary.passed + summary.ignored + summary.failed.len();
        let as_asked = members.is_empty()
            || (counted == members.len()
                && summary.failed.iter().all(|name| members.contains(name)));
        if !as_asked || summary.failed.is_empty() != finished.succeeded() {
            return None;
        }
        if summary.failed.is_empty() {
            return Some(Self::Passed(summary.passed));
        }
        let failure = |name: &&str| {
            let section = libtest::sections(&finished.stdout).find(|(test, _)| test == name);
            let output = match section {
                Some((_, output)) if counted > 1 => output.to_owned(),
                // Alone in its process, the test printed all of it.
                _ => format!("{}\n{}", finished.stderr, finished.stdout),
            };
            Failure {
                test: (*name).to_owned(),
                output,
            }
        };
        Some(Self::Failed(summary.failed.iter().map(failure).collect()))
    }

    /// A program that is one test fails by a panic or a returned error, not by a bare exit status.
    fn of_bare(program: &Program, should_panic: bool, finished: &Finished) -> Option<Self> {
        let exited = matches!(finished.ending, Ending::Exited(status) if status.code().is_some());
        let output = format!("{}\n{}", finished.stdout, finished.stderr);
        let gave_an_error = finished.stderr.contains(PANIC)
            || finished
                .stderr
                .lines()
                .any(|line| line.starts_with("Error: "))
            || output.contains(Counterexample::MARKER);
        let panicked = match finished.succeeded() {
            true => false,
            false if exited && (gave_an_error || should_panic) => true,
            false => return None,
        };
        let failure = Failure {
            test: program.name.clone(),
            output,
        };
        Some(if panicked == should_panic {
            Self::Passed(1)
        } else {
            Self::Failed(vec![failure])
        })
    }
}

/// Absent where the command was killed.
fn of_command(program: &Program, finished: &Finished) -> Option<Outcome> {
    let Ending::Exited(status) = finished.ending else {
        return None;
    };
    let code = status.code()?;
    let output = format!("{}\n{}", finished.stdout, finished.stderr);
    let names = named_failures(program.failure.as_ref(), &output);
    let inconclusive =
        |reason, what: String| Outcome::Inconclusive(Inconclusive::new(reason, what));
    Some(match (code, names.first()) {
        (0, None) => Outcome::Passed(1),
        (0, Some(name)) => inconclusive(
            Reason::Oracle,
            format!("says that {name} failed, but exits 0"),
        ),
        _ if output.contains("error: could not compile `") => {
            inconclusive(Reason::Build, "started a build that failed".to_owned())
        }
        (_, None) => {
            Outcome::Inconclusive(Inconclusive::reported_in(&output).unwrap_or_else(|| {
                let what = format!("exits {code} without naming what failed, as in `FAIL: name`");
                Inconclusive::new(Reason::Crash, what)
            }))
        }
        (_, Some(_)) => {
            let failure = |name: &String| Failure {
                test: name.clone(),
                output: output.clone(),
            };
            Outcome::Failed(names.iter().map(failure).collect())
        }
    })
}
