//! Has a probe evaluate terms, and carries on after a call that ends its process.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;

use crate::case::Fact;
use crate::domain::{CallId, Domain};
use crate::probe::Probe;
use crate::terms::{TermId, Terms};

const STEP_PREFIX: &str = "MUTATE-STEP ";
/// After this many crashes or hangs, a call is made no more, and a mutant's script is given up.
const DEATHS: usize = 3;
/// How many steps are answered at once, until one ends the process. System calls cost more than most steps.
const GROUP: usize = 256;

/// Runs one domain's probe.
pub trait Runner {
    /// `mutant` is a [`Target::number`](crate::Target::number).
    fn run(&mut self, script: &str, mutant: Option<usize>) -> Result<Run, Stopped>;
}

/// The runner will not go on: it is out of time, or has an error of its own to report.
#[derive(Clone, Copy, Debug)]
pub struct Stopped;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    pub stdout: String,
    pub ending: Ending,
    /// The numbers of the mutants whose sites were run.
    pub reached: BTreeSet<usize>,
}

impl Run {
    pub fn new(stdout: String, ending: Ending, reached: BTreeSet<usize>) -> Self {
        Self {
            stdout,
            ending,
            reached,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It exited, crashed, or ran out of time or memory.
    Other,
    /// The kernel ended it for a system call that it may not make.
    Forbidden,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Answer {
    Truth(bool),
    /// A value, with a hash of its `Debug` or `Display` text if that was asked for.
    Value(Option<u64>),
    /// `None`, an `Err` or a panic, here or in an argument.
    Failed {
        panicked: bool,
    },
    /// The process ended, here or in an argument.
    Unknown,
}

#[derive(Default)]
pub(super) struct Answers(HashMap<TermId, Answer>);

impl Answers {
    pub(super) fn of(&self, term: TermId) -> Answer {
        self.0.get(&term).copied().unwrap_or(Answer::Unknown)
    }

    pub(super) fn confirm<'a>(&self, facts: impl IntoIterator<Item = &'a Fact>) -> bool {
        (facts.into_iter()).all(|fact| self.of(fact.term) == Answer::Truth(fact.holds))
    }

    /// Whether the fact is false, or is about a result that is absent.
    pub(super) fn refute(&self, fact: &Fact) -> bool {
        let refuting = [
            Answer::Truth(!fact.holds),
            Answer::Failed { panicked: false },
        ];
        refuting.contains(&self.of(fact.term))
    }
}

pub(super) struct Session<'a> {
    pub(super) domain: &'a Domain,
    pub(super) terms: Terms,
    /// What the unmutated code gave.
    pub(super) unmutated: Answers,
    /// The calls that do not compile, or that must not be made again.
    banned: BTreeSet<CallId>,
    deaths: BTreeMap<CallId, usize>,
    /// Whether the kernel has stopped a call.
    pub(super) met_forbidden_call: bool,
    /// The mutants reached since this was last emptied.
    pub(super) reached: BTreeSet<usize>,
}

impl<'a> Session<'a> {
    pub(super) fn new(domain: &'a Domain, probe: &Probe) -> Self {
        let calls = 0..domain.calls.len();
        Self {
            domain,
            terms: Terms::default(),
            unmutated: Answers::default(),
            banned: calls.filter(|&call| !probe.has_call(call)).collect(),
            deaths: BTreeMap::new(),
            met_forbidden_call: false,
            reached: BTreeSet::new(),
        }
    }

    pub(super) fn allows(&self, call: CallId) -> bool {
        !self.banned.contains(&call)
    }

    /// Adds `roots` to [`Self::unmutated`]. With `describe`, new values get their hashes.
    pub(super) fn evaluate(
        &mut self,
        runner: &mut dyn Runner,
        roots: &[TermId],
        describe: bool,
    ) -> Result<(), Stopped> {
        let answers = self.run(runner, roots, describe, None)?;
        for (term, answer) in answers.0 {
            self.unmutated.0.entry(term).or_insert(answer);
        }
        Ok(())
    }

    /// The same, for those of the facts that are not known yet.
    pub(super) fn learn<'f>(
        &mut self,
        runner: &mut dyn Runner,
        facts: impl IntoIterator<Item = &'f Fact>,
    ) -> Result<(), Stopped> {
        let terms = facts.into_iter().map(|fact| fact.term);
        let new = terms.filter(|term| !self.unmutated.0.contains_key(term));
        self.evaluate(runner, &Vec::from_iter(new), false)
    }

    pub(super) fn run(
        &mut self,
        runner: &mut dyn Runner,
        roots: &[TermId],
        describe: bool,
        mutant: Option<usize>,
    ) -> Result<Answers, Stopped> {
        let mut answers = Answers::default();
        let (mut fatal, mut group) = (BTreeSet::new(), GROUP);
        while mutant.is_none() || fatal.len() < DEATHS {
            let open = roots.iter().filter(|it| !answers.0.contains_key(it));
            let steps = self.steps(open.copied(), &fatal);
            if steps.is_empty() {
                break;
            }
            let run = runner.run(&self.script(&steps, describe, group), mutant)?;
            let mut lines = (run.stdout.lines()).filter_map(|it| it.strip_prefix(STEP_PREFIX));
            if lines.next() != Some("ready") {
                break;
            }
            let mut steps = steps.into_iter();
            for (line, term) in lines.zip(steps.by_ref()) {
                let answer = self.read(line, term, &answers);
                answers.0.insert(term, answer);
            }
            if mutant.is_none() {
                self.reached.extend(run.reached);
            }
            let Some(last) = steps.next() else { break };
            if std::mem::replace(&mut group, 1) > 1 {
                continue;
            }
            fatal.insert(last);
            answers.0.insert(last, Answer::Unknown);
            if mutant.is_none() {
                self.note_death(self.terms[last].call, run.ending);
            }
        }
        Ok(answers)
    }

    fn note_death(&mut self, call: CallId, ending: Ending) {
        let deaths = self.deaths.entry(call).or_default();
        *deaths += 1;
        self.met_forbidden_call |= ending == Ending::Forbidden;
        if ending == Ending::Forbidden || *deaths >= DEATHS {
            self.banned.insert(call);
        }
    }

    /// The terms to evaluate for `roots`, without those that need a fatal or a banned one.
    fn steps(&self, roots: impl Iterator<Item = TermId>, fatal: &BTreeSet<TermId>) -> Vec<TermId> {
        let roots = Vec::from_iter(roots);
        let mut blocked = BTreeSet::new();
        for term in self.terms.closure(roots.iter().copied()) {
            if fatal.contains(&term)
                || !self.allows(self.terms[term].call)
                || self.unmutated.0.get(&term) == Some(&Answer::Unknown)
                || self.terms[term]
                    .arguments
                    .iter()
                    .any(|it| blocked.contains(it))
            {
                blocked.insert(term);
            }
        }
        let possible = roots.into_iter().filter(|it| !blocked.contains(it));
        Vec::from_iter(self.terms.closure(possible))
    }

    fn script(&self, steps: &[TermId], describe: bool, group: usize) -> String {
        let mut script = format!("{group}\n");
        for &id in steps {
            let term = &self.terms[id];
            let describe = u8::from(describe && !self.unmutated.0.contains_key(&id));
            let _ = write!(script, "{} {} {describe}", term.call, term.integer);
            for argument in &term.arguments {
                let _ = write!(script, " {}", steps.partition_point(|it| it < argument));
            }
            script.push('\n');
        }
        script
    }

    fn read(&self, line: &str, term: TermId, earlier: &Answers) -> Answer {
        match line {
            "true" | "false" => Answer::Truth(line == "true"),
            "absent" | "panicked" => Answer::Failed {
                panicked: line == "panicked",
            },
            "skipped" => {
                let mut arguments = self.terms[term].arguments.iter().map(|&it| earlier.of(it));
                (arguments.find(|it| matches!(it, Answer::Failed { .. })))
                    .unwrap_or(Answer::Unknown)
            }
            hash => Answer::Value(hash.parse().ok()),
        }
    }
}
