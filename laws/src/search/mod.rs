//! Searches one domain for cases that break a law, on the unmutated code or under a mutant.
//!
//! The search goes in rounds, each with more and larger values, so it can be stopped at any time.

mod lattice;
mod laws;
mod session;
mod shrink;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use self::lattice::Lattice;
use self::session::{Answer, Answers, Session};
pub use self::session::{Ending, Run, Runner, Stopped};
use self::values::{INTEGERS, Pools};
use crate::case::{Case, Fact, Inputs, Law};
use crate::domain::{Domain, Operator, SUBJECT};
use crate::input::Role;
use crate::probe::Probe;
use crate::render::LawTest;
use crate::terms::TermId;

/// For each round, how many times the pools grow, and how many inputs each operator gets.
const ROUNDS: [(usize, usize); 4] = [(2, 150), (2, 500), (2, 1200), (2, 2500)];
/// How many times the pools may grow before the domain has a value.
const FIRST_PASSES: usize = 8;
/// A domain has many transfer functions, so each gets this fraction of the inputs.
const TRANSFER_SHARE: usize = 4;
/// How many of the smallest values are combined in every way.
const SMALLEST: usize = 8;

/// A mutant to find a case for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Target<'a> {
    /// How the runner knows it.
    pub number: usize,
    /// The qualified name of the function that it changes.
    pub function: &'a str,
    /// Whether it is known to be unsound if it changes anything. If not, a panic does not count, and
    /// nor does a law that a loss of precision can break.
    pub is_unsound: bool,
}

impl<'a> Target<'a> {
    pub fn new(number: usize, function: &'a str, is_unsound: bool) -> Self {
        Self {
            number,
            function,
            is_unsound,
        }
    }
}

/// A law that the unmutated code breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    pub function: String,
    pub law: String,
    /// Rust statements, one on each line, that end in the assertion that fails.
    pub case: String,
}

/// The cases of one operator that held in one round, the smallest first.
struct Batch {
    operator: usize,
    cases: Vec<Case>,
    reached: BTreeSet<usize>,
}

pub struct Search<'a> {
    session: Session<'a>,
    pools: Pools,
    lattice: Lattice,
    rounds: usize,
    /// The batches of the latest round.
    batches: Vec<Batch>,
    /// For each operator, the smallest case that shows a bug.
    bugs: BTreeMap<usize, Case>,
    /// The mutants that any case has reached.
    reached: BTreeSet<usize>,
}

impl<'a> Search<'a> {
    pub const ROUNDS: usize = ROUNDS.len();

    /// `probe` must be the domain's, as it was compiled.
    pub fn new(domain: &'a Domain, probe: &Probe) -> Self {
        let mut session = Session::new(domain, probe);
        Self {
            pools: Pools::new(&mut session),
            lattice: Lattice::new(&session),
            session,
            rounds: 0,
            batches: Vec::new(),
            bugs: BTreeMap::new(),
            reached: BTreeSet::new(),
        }
    }

    /// Builds more values, and checks every law on the unmutated code.
    pub fn next_round(&mut self, runner: &mut dyn Runner) -> Result<(), Stopped> {
        let (passes, count) = ROUNDS[self.rounds.min(ROUNDS.len() - 1)];
        self.batches.clear();
        self.rounds += 1;
        for _ in 0..FIRST_PASSES {
            if self.pools.of(SUBJECT).len() >= SMALLEST || self.rounds > 1 {
                break;
            }
            self.grow(runner)?;
        }
        (0..passes).try_for_each(|_| self.grow(runner))?;
        if self.rounds == 1 {
            let values = self.pools.of(SUBJECT);
            (self.lattice).orient(&mut self.session, &self.pools, runner, values)?;
        }

        let inputs = self.inputs(count);
        for operator in 0..self.session.domain.operators.len() {
            let inputs = match self.lattice.roles[operator] {
                Role::Transfer => Vec::from_iter(inputs.iter().step_by(TRANSFER_SHARE).copied()),
                _ => inputs.clone(),
            };
            self.session.reached.clear();
            let (cases, bugs) = self.check(runner, operator, &inputs)?;
            let reached = std::mem::take(&mut self.session.reached);
            self.reached
                .extend(reached.iter().filter(|_| !cases.is_empty()));
            self.batches.push(Batch {
                operator,
                cases,
                reached,
            });
            if let Some(bug) = bugs
                .into_iter()
                .next()
                .filter(|_| !self.bugs.contains_key(&operator))
            {
                let smallest = self.shrink(runner, bug, None);
                self.bugs.insert(operator, smallest);
            }
        }
        Ok(())
    }

    fn grow(&mut self, runner: &mut dyn Runner) -> Result<(), Stopped> {
        let new = self.pools.grow(&mut self.session, runner)?;
        let ill_formed = (self.lattice).ill_formed(&mut self.session, &self.pools, runner, &new)?;
        self.pools.remove_values(&ill_formed);
        let repeated = (self.lattice).repeated(&mut self.session, &self.pools, runner, &new)?;
        self.pools.remove_values(&repeated);
        Ok(())
    }

    fn smallest_values(&self) -> Vec<TermId> {
        let mut values = self.pools.of(SUBJECT).to_vec();
        values.sort_by_key(|&it| self.session.terms.size(it));
        values.truncate(SMALLEST);
        values
    }

    /// Random values are seldom comparable, so many pairs are a value and one that it was made from.
    fn inputs(&mut self, count: usize) -> Vec<Inputs> {
        let smallest = self.smallest_values();
        let mut pairs: Vec<[TermId; 2]> = Vec::new();
        if self.rounds == 1 {
            pairs.extend(
                smallest
                    .iter()
                    .flat_map(|&a| smallest.iter().map(move |&b| [a, b])),
            );
        }
        let has_context = |operator: &Operator| {
            self.session.domain.calls[operator.call].parameters.len() > operator.operands.len()
        };
        let has_context = self.session.domain.operators.iter().any(has_context);
        let mut inputs = BTreeSet::new();
        for turn in 0..count {
            let [Some(a), Some(b), Some(c)] = [(); 3].map(|()| self.pools.pick(SUBJECT, true))
            else {
                break;
            };
            let relative = self.pools.rng.choice(self.parts(a)).unwrap_or(a);
            let [a, b] = pairs.pop().unwrap_or(match turn % 6 {
                0 => [a, relative],
                1 => [relative, a],
                _ => [a, b],
            });
            let rng = &mut self.pools.rng;
            inputs.insert(Inputs {
                values: [a, b, c],
                integers: [(); 2].map(|()| {
                    INTEGERS[rng.usize(..INTEGERS.len()).min(rng.usize(..INTEGERS.len()))]
                }),
                context: if has_context && rng.u8(..4) == 0 {
                    rng.usize(1..8)
                } else {
                    0
                },
            });
        }
        Vec::from_iter(inputs)
    }

    /// The values of the domain from which `value` was made.
    fn parts(&self, value: TermId) -> Vec<TermId> {
        let Session { domain, terms, .. } = &self.session;
        let parts = terms
            .closure(terms[value].arguments.iter().copied())
            .into_iter();
        (parts.filter(|&it| domain.calls[terms[it].call].output == SUBJECT)).collect()
    }

    /// The cases that hold on the unmutated code, and those that show a bug. Each the smallest first.
    fn check(
        &mut self,
        runner: &mut dyn Runner,
        operator: usize,
        inputs: &[Inputs],
    ) -> Result<(Vec<Case>, Vec<Case>), Stopped> {
        let mut phrases = self.lattice.phrases(&mut self.session, &self.pools);
        let cases = inputs
            .iter()
            .flat_map(|&it| laws::cases(&mut phrases, operator, it));
        let mut cases: Vec<Case> = cases.collect();
        let session = &mut self.session;
        fn conditions(case: &Case) -> impl Iterator<Item = &Fact> {
            case.guards.iter().chain(&case.premises)
        }
        session.learn(runner, cases.iter().flat_map(conditions))?;
        cases.retain(|case| session.unmutated.confirm(conditions(case)));
        cases.sort_by_cached_key(|case| (case.law, size(session, case), terms_of([case])));
        cases.dedup_by(|one, other| one.assertions().eq(other.assertions()));
        // Known answers are asked for again, to learn which mutants these cases reach.
        session.evaluate(runner, &terms_of(&cases), false)?;

        let (holding, mut failing): (Vec<Case>, Vec<Case>) =
            (cases.into_iter()).partition(|case| session.unmutated.confirm(&case.conclusions));
        for case in &mut failing {
            case.conclusions.retain(|it| session.unmutated.refute(it));
        }
        failing.retain(|case| !case.conclusions.is_empty() && case.is_bug_if.is_some());
        let questions =
            (failing.iter()).flat_map(|it| it.is_bug_if.iter().flatten().chain(&it.second_opinion));
        session.learn(runner, questions)?;
        let answers = &session.unmutated;
        failing.retain(|case| {
            answers.confirm(case.is_bug_if.iter().flatten())
                && !case.second_opinion.iter().any(|it| answers.confirm([it]))
        });
        Ok((holding, failing))
    }

    /// The smallest case of the latest round that holds on the unmutated code and fails under `target`.
    pub fn find(
        &mut self,
        runner: &mut dyn Runner,
        target: Target,
    ) -> Result<Option<Case>, Stopped> {
        let operators = &self.session.domain.operators;
        let is_own = |batch: &Batch| operators[batch.operator].function == target.function;
        let has_own = self.batches.iter().any(is_own);
        let mut batches: Vec<&Batch> = self.batches.iter().collect();
        // Values are built with the operators, so most batches reach a mutant that few can expose.
        batches.retain(|it| {
            it.reached.contains(&target.number) && (is_own(it) || !has_own || self.rounds == 1)
        });
        batches.sort_by_key(|it| (!is_own(it), self.lattice.roles[it.operator]));
        for batch in batches {
            if let Some(position) = first_failing(&mut self.session, runner, &batch.cases, target)?
            {
                let case = batch.cases[position].clone();
                return Ok(Some(self.shrink(runner, case, Some(target))));
            }
        }
        Ok(None)
    }

    /// Whether each of `cases`, which this search found, fails under `target`.
    pub fn fail(
        &mut self,
        runner: &mut dyn Runner,
        cases: &[Case],
        target: Target,
    ) -> Result<Vec<bool>, Stopped> {
        failing(&mut self.session, runner, cases, target)
    }

    /// Whether a case that holds has run the site of the mutant with this number.
    pub fn reaches(&self, mutant: usize) -> bool {
        self.reached.contains(&mutant)
    }

    /// Why no law could be checked, if none could.
    pub fn obstacle(&self) -> Option<String> {
        let name = &self.session.domain.name;
        if self.pools.of(SUBJECT).is_empty() && self.session.met_forbidden_call {
            Some(format!(
                "building a `{name}` makes a system call that a search may not make"
            ))
        } else if self.pools.of(SUBJECT).is_empty() {
            Some(format!("no `{name}` could be built"))
        } else if self.lattice.order.is_none() && self.session.domain.equality.is_none() {
            Some(format!(
                "`{name}` has neither an order nor `PartialEq` to compare values by"
            ))
        } else {
            None
        }
    }

    /// The laws that the unmutated code was seen to break, at most one for each operator.
    pub fn violations(&self) -> Vec<Violation> {
        let Session { domain, terms, .. } = &self.session;
        // A helper that does half of a join is no bug while the joins that call it are right.
        let is_reported = |operator: usize| {
            let callers = &domain.operators[operator].callers;
            callers.is_empty() || callers.iter().any(|caller| self.bugs.contains_key(caller))
        };
        let bugs = self.bugs.values().filter(|case| is_reported(case.operator));
        let violation = |case: &Case| {
            let operator = &domain.operators[case.operator];
            Violation {
                function: operator.function.clone(),
                law: format!("`{}` {}", operator.name, case.law.statement()),
                case: LawTest::new(domain, terms, case).statements().join("\n"),
            }
        };
        bugs.map(violation).collect()
    }

    /// The test for a case that this search found.
    pub fn test(&self, case: &Case) -> LawTest {
        LawTest::new(self.session.domain, &self.session.terms, case)
    }
}

fn terms_of<'c>(cases: impl IntoIterator<Item = &'c Case>) -> Vec<TermId> {
    let facts = cases.into_iter().flat_map(Case::assertions);
    facts.map(|fact| fact.term).collect()
}

fn size(session: &Session, case: &Case) -> usize {
    (case.assertions().map(|it| session.terms.size(it.term))).sum()
}

fn first_failing(
    session: &mut Session,
    runner: &mut dyn Runner,
    cases: &[Case],
    target: Target,
) -> Result<Option<usize>, Stopped> {
    let failing = failing(session, runner, cases, target)?;
    Ok(failing.into_iter().position(|fails| fails))
}

fn failing(
    session: &mut Session,
    runner: &mut dyn Runner,
    cases: &[Case],
    target: Target,
) -> Result<Vec<bool>, Stopped> {
    let mut operators = session.domain.operators.iter();
    // An order that says "no" too often breaks every other law, and is sound.
    let is_order = operators.any(|it| it.role == Role::Order && it.function == target.function);
    let counts = |case: &Case| match case.law {
        _ if target.is_unsound => true,
        law if is_order => law == Law::RejectsWhatIsNotBelow,
        law => !law.needs_precision(),
    };
    let roots = terms_of(cases.iter().filter(|case| counts(case)));
    let answers: Answers = session.run(runner, &roots, false, Some(target.number))?;
    let panics = |fact: &Fact| answers.of(fact.term) == Answer::Failed { panicked: true };
    let fails = |case: &Case| {
        counts(case)
            && answers.confirm(&case.premises)
            && (case.conclusions.iter())
                .any(|it| answers.refute(it) || target.is_unsound && panics(it))
    };
    Ok(cases.iter().map(fails).collect())
}
