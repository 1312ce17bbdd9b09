//! What a check covered and found, and how that ends a test.

use std::fmt;
use std::ops::ControlFlow;

use crate::counterexample::{Counterexample, row};
use crate::json::Json;

/// How a check, or one of its cases, came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// Within the bounds, the analysis covered everything that happened.
    Pass,
    /// Something happened that the analysis ruled out.
    Unsound,
    /// A budget ran out, the analysis gave no full answer, or the check was vacuous.
    Incomplete,
    /// A program lies outside what the concrete machine or the analyzer's front end takes.
    Unmodeled,
    /// The oracle itself broke, so it says nothing about the analysis.
    InfraError,
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Pass => "PASS",
            Self::Unsound => "UNSOUND-COUNTEREXAMPLE",
            Self::Incomplete => "INCOMPLETE",
            Self::Unmodeled => "UNMODELED",
            Self::InfraError => "INFRA-ERROR",
        })
    }
}

/// How one case came out.
pub(crate) enum Verdict {
    /// `exercised` says that the case demanded something of the analysis.
    Pass {
        exercised: bool,
        imprecise: bool,
    },
    /// The premise does not hold, so the case says nothing.
    Rejected,
    Unsound(Counterexample),
    Incomplete(String),
    /// An iteration exceeded its bound. Unlike other incomplete cases, this cannot be allowed.
    Diverged(String),
    Unmodeled(String),
    Broken(String),
}

impl Verdict {
    /// A pass in which no imprecision was seen.
    pub(crate) fn exact(exercised: bool) -> Self {
        Self::Pass {
            exercised,
            imprecise: false,
        }
    }

    pub(crate) fn outcome(&self) -> Option<Outcome> {
        Some(match self {
            Self::Pass { .. } => Outcome::Pass,
            Self::Rejected => return None,
            Self::Unsound(_) => Outcome::Unsound,
            Self::Incomplete(_) | Self::Diverged(_) => Outcome::Incomplete,
            Self::Unmodeled(_) => Outcome::Unmodeled,
            Self::Broken(_) => Outcome::InfraError,
        })
    }

    pub(crate) fn why(&self) -> Option<&str> {
        match self {
            Self::Incomplete(why) | Self::Diverged(why) => Some(why),
            Self::Unmodeled(why) | Self::Broken(why) => Some(why),
            Self::Pass { .. } | Self::Rejected | Self::Unsound(_) => None,
        }
    }
}

/// The cases that went unanswered in one way, and the first of them.
#[derive(Clone, Debug, Default)]
struct Unanswered {
    count: usize,
    first: String,
}

impl Unanswered {
    fn add(&mut self, why: &str, case: impl FnOnce() -> String) {
        if self.count == 0 {
            self.first = format!("{why}\nin {}", case());
        }
        self.count += 1;
    }
}

/// The result of a check: its outcome, its bounds and how many cases it covered.
///
/// A check stops at its first counterexample, divergence or INFRA-ERROR.
#[derive(Clone, Debug, Default)]
#[must_use = "a check fails no test until you call `assert_pass` on its report"]
pub struct Report {
    check: String,
    bounds: String,
    cases: usize,
    passed: usize,
    imprecise: usize,
    rejected: usize,
    exercised: bool,
    counterexample: Option<Counterexample>,
    incomplete: Unanswered,
    diverged: Unanswered,
    unmodeled: Unanswered,
    broken: Unanswered,
    incomplete_allowed: bool,
    unmodeled_allowed: bool,
}

impl Report {
    pub(crate) fn new(check: &str, bounds: String) -> Self {
        Self {
            check: check.to_owned(),
            bounds,
            ..Self::default()
        }
    }

    /// Counts a case, and says whether the check goes on.
    pub(crate) fn add(
        &mut self,
        verdict: Verdict,
        case: impl FnOnce() -> String,
    ) -> ControlFlow<()> {
        self.cases += 1;
        match verdict {
            Verdict::Pass {
                exercised,
                imprecise,
            } => {
                self.passed += 1;
                self.imprecise += usize::from(imprecise);
                self.exercised |= exercised;
            }
            Verdict::Rejected => self.rejected += 1,
            Verdict::Unsound(divergence) => self.counterexample = Some(divergence.on(case())),
            Verdict::Incomplete(why) => self.incomplete.add(&why, case),
            Verdict::Diverged(why) => self.diverged.add(&why, case),
            Verdict::Unmodeled(why) => self.unmodeled.add(&why, case),
            Verdict::Broken(why) => self.broken.add(&why, case),
        }
        if self.was_stopped() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn was_stopped(&self) -> bool {
        self.counterexample.is_some() || self.diverged.count + self.broken.count > 0
    }

    fn is_vacuous(&self) -> bool {
        !self.exercised && !self.was_stopped()
    }

    /// The worst outcome of any case that is not allowed. A vacuous check never passes.
    pub fn outcome(&self) -> Outcome {
        let incomplete = self.incomplete.count > 0 && !self.incomplete_allowed;
        let unmodeled = self.unmodeled.count > 0 && !(self.unmodeled_allowed && self.exercised);
        if self.counterexample.is_some() {
            Outcome::Unsound
        } else if self.broken.count > 0 {
            Outcome::InfraError
        } else if incomplete || self.diverged.count > 0 {
            Outcome::Incomplete
        } else if unmodeled {
            Outcome::Unmodeled
        } else if self.is_vacuous() {
            Outcome::Incomplete
        } else {
            Outcome::Pass
        }
    }

    /// The evidence, where the outcome is [`Outcome::Unsound`].
    pub fn counterexample(&self) -> Option<&Counterexample> {
        self.counterexample.as_ref()
    }

    /// How many cases were tried, not counting those tried while shrinking.
    pub fn cases(&self) -> usize {
        self.cases
    }

    /// How many cases came out this way.
    pub fn count(&self, outcome: Outcome) -> usize {
        match outcome {
            Outcome::Pass => self.passed,
            Outcome::Unsound => usize::from(self.counterexample.is_some()),
            Outcome::Incomplete => self.incomplete.count + self.diverged.count,
            Outcome::Unmodeled => self.unmodeled.count,
            Outcome::InfraError => self.broken.count,
        }
    }

    /// How many passing cases were seen to claim more than happens. That is never a failure.
    pub fn imprecise(&self) -> usize {
        self.imprecise
    }

    /// How many cases have no outcome, as the checker refused them or a law's premise was false.
    pub fn rejected(&self) -> usize {
        self.rejected
    }

    /// Replaces the name by which the check is reported.
    pub fn named(mut self, check: impl Into<String>) -> Self {
        self.check = check.into();
        self
    }

    /// Lets the check pass on its other cases although some were unmodeled. Those stay counted.
    pub fn allow_unmodeled(mut self) -> Self {
        self.unmodeled_allowed = true;
        self
    }

    /// Lets the check pass on its other cases although some were incomplete. Those stay counted.
    ///
    /// An exhausted [`Budget`](crate::Budget) or a widening chain that exceeds its bound still fails.
    pub fn allow_incomplete(mut self) -> Self {
        self.incomplete_allowed = true;
        self
    }

    /// Prints the report.
    ///
    /// # Panics
    /// Unless the outcome is [`Outcome::Pass`]. The message ends in the line that `mutate` reads.
    #[track_caller]
    pub fn assert_pass(&self) {
        if self.outcome() != Outcome::Pass {
            panic!("{self}{}", self.marker_line());
        }
        println!("{self}");
    }

    /// Marks the check as one that is known to fail, for the given reason, and prints the report.
    ///
    /// # Panics
    /// Unless the check found a counterexample or an iteration that does not end.
    #[track_caller]
    pub fn assert_known_failure(&self, reason: &str) {
        let known = row("known", reason);
        if self.counterexample.is_some() || self.diverged.count > 0 {
            println!("{self}\n{known}");
        } else if self.outcome() == Outcome::Pass {
            panic!(
                "a known failure now holds: change `assert_known_failure` to `assert_pass`\n{self}\n{known}"
            );
        } else {
            panic!(
                "a known failure gave no counterexample\n{self}\n{known}{}",
                self.marker_line()
            );
        }
    }

    fn marker_line(&self) -> String {
        if let Some(counterexample) = &self.counterexample {
            format!(
                "\nMUTATE-COUNTEREXAMPLE {}\n",
                Json::object(counterexample.json_fields(&self.check))
            )
        } else if self.broken.count > 0 {
            let why = format!("{}: {}", self.check, self.broken.first);
            format!("\nMUTATE-NO-ANSWER {}\n", why.replace(['\r', '\n'], " "))
        } else {
            String::new()
        }
    }

    fn tally(&self) -> String {
        let others = [
            (self.count(Outcome::Unsound), "unsound"),
            (self.count(Outcome::Incomplete), "incomplete"),
            (self.count(Outcome::Unmodeled), "unmodeled"),
            (self.count(Outcome::InfraError), "without an answer"),
            (self.rejected, "rejected"),
        ];
        let (cases, passed, imprecise) = (self.cases, self.passed, self.imprecise);
        let mut tally = format!("{cases}: {passed} passed ({imprecise} imprecise)");
        for (count, label) in others.into_iter().filter(|(count, _)| *count > 0) {
            tally += &format!(", {count} {label}");
        }
        tally
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}: {}", self.outcome(), self.check)?;
        if let Some(counterexample) = &self.counterexample {
            writeln!(out, "{counterexample}")?;
        }
        let unanswered = [
            ("no answer", &self.broken),
            ("diverged", &self.diverged),
            ("incomplete", &self.incomplete),
            ("unmodeled", &self.unmodeled),
        ];
        for (label, cases) in unanswered.into_iter().filter(|(_, cases)| cases.count > 0) {
            writeln!(out, "{}", row(label, &cases.first))?;
        }
        if self.is_vacuous() {
            let why = "no case demanded anything of the analysis, so the check could not fail";
            writeln!(out, "{}", row("vacuous", why))?;
        }
        writeln!(out, "{}", row("bounds", &self.bounds))?;
        write!(out, "{}", row("cases", &self.tally()))
    }
}
