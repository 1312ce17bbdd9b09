//! The laws that every sound abstract domain obeys.

use std::cell::OnceCell;
use std::fmt::{self, Debug};

use crate::counterexample::{Counterexample, Stage};
use crate::report::{Report, Verdict};
use crate::stop::{catch_stops, run_concrete, stop_case};

/// Sample elements `A`, concrete values `V`, and the membership test that gives elements their meaning.
///
/// Each method checks one law on every sample or pair of samples, and asks only for the operators
/// that the law is about. Cases are tried in the order of the samples and values, so list the
/// simplest first and the counterexample is the simplest too.
///
/// A result counts as [imprecise](Report::imprecise) when a sample would have been sound and tighter.
pub struct Domain<'a, A, V> {
    pub(crate) samples: Vec<A>,
    pub(crate) values: Vec<V>,
    contains: Membership<'a, A, V>,
    members: OnceCell<Vec<Vec<bool>>>,
}

type Membership<'a, A, V> = Box<dyn Fn(&A, &V) -> bool + 'a>;

impl<'a, A: Debug, V: Debug> Domain<'a, A, V> {
    /// `contains` says whether a value is in γ of an element.
    ///
    /// Write it from the element's data, without the operators under test. Give values beyond the
    /// samples' bounds too; for integers, [`integers_around`](crate::integers_around) does.
    pub fn new(
        samples: impl IntoIterator<Item = A>,
        values: impl IntoIterator<Item = V>,
        contains: impl Fn(&A, &V) -> bool + 'a,
    ) -> Self {
        Self {
            samples: samples.into_iter().collect(),
            values: values.into_iter().collect(),
            contains: Box::new(contains),
            members: OnceCell::new(),
        }
    }

    /// A join covers both inputs.
    pub fn join(&self, join: impl Fn(&A, &A) -> A) -> Report {
        self.upper_bound("join", Stage::Join, join)
    }

    /// A widening, given the old element and then the new, covers both.
    pub fn widening(&self, widen: impl Fn(&A, &A) -> A) -> Report {
        self.upper_bound("widen", Stage::Fixpoint, widen)
    }

    /// From every sample, `x = widen(x, step(x))` stops changing after at most `bound` changes.
    ///
    /// A chain that exceeds the bound is INCOMPLETE, since it might have ended later.
    pub fn widening_converges(
        &self,
        widen: impl Fn(&A, &A) -> A,
        step: impl Fn(&A) -> A,
        bound: usize,
    ) -> Report
    where
        A: Clone + PartialEq,
    {
        let check = format!("a widening chain ends within {bound} steps");
        self.each_sample(&check, "widen from ", |start| {
            let mut current = self.samples[start].clone();
            for _ in 0..=bound {
                let next = widen(&current, &step(&current));
                if next == current {
                    return Verdict::exact(true);
                }
                current = next;
            }
            Verdict::Diverged(format!("the chain is still changing at {current:?}"))
        })
    }

    /// A meet keeps what both inputs hold.
    pub fn meet(&self, meet: impl Fn(&A, &A) -> A) -> Report {
        self.each_pair("meet keeps what both inputs hold", "meet", |a, b| {
            let shared = self.values_where(|at| self.members()[a][at] && self.members()[b][at]);
            self.covers(
                Some(Stage::Transfer),
                &meet(&self.samples[a], &self.samples[b]),
                &shared,
            )
        })
    }

    /// Where `b ⊑ a`, `narrow(a, b)` holds all of `b` and nothing outside `a`.
    pub fn narrowing(&self, leq: impl Fn(&A, &A) -> bool, narrow: impl Fn(&A, &A) -> A) -> Report {
        self.each_pair("narrowing stays between its inputs", "narrow", |a, b| {
            if !leq(&self.samples[b], &self.samples[a]) {
                return Verdict::Rejected;
            }
            let narrowed = narrow(&self.samples[a], &self.samples[b]);
            let stage = Some(Stage::Fixpoint);
            self.escape(stage, &self.samples[a], &self.gamma_of(&narrowed))
                .unwrap_or_else(|| self.covers(stage, &narrowed, &self.gamma(b)))
        })
    }

    /// `a ⊑ b` implies γ(a) ⊆ γ(b). An order that misses an inclusion is only imprecise.
    pub fn order(&self, leq: impl Fn(&A, &A) -> bool) -> Report {
        self.each_pair("a ⊑ b implies that b holds all of a", "leq", |a, b| {
            let claimed = leq(&self.samples[a], &self.samples[b]);
            let values = self.gamma(a);
            match self.escape(Some(Stage::Fixpoint), &self.samples[b], &values) {
                Some(unsound) if claimed => unsound,
                escape => Verdict::Pass {
                    exercised: escape.is_some() || (claimed && !values.is_empty()),
                    imprecise: escape.is_none() && !claimed,
                },
            }
        })
    }

    /// A transfer function covers every result that `concrete` gives for a value of its input.
    ///
    /// `concrete` returns an `Option` or a collection: none where the operation traps or a guard
    /// fails, several where it is nondeterministic.
    pub fn unary<R>(
        &self,
        name: &str,
        transfer: impl Fn(&A) -> A,
        concrete: impl Fn(&V) -> R,
    ) -> Report
    where
        R: IntoIterator<Item = V>,
    {
        self.each_sample(&covers_results(name), &format!("{name} of "), |a| {
            let runs = self
                .gamma(a)
                .into_iter()
                .flat_map(|x| concrete(x).into_iter().map(move |result| (x, result)));
            self.covers_runs(&transfer(&self.samples[a]), runs)
        })
    }

    /// Like [`unary`](Self::unary), for an operation with two operands.
    pub fn binary<R>(
        &self,
        name: &str,
        transfer: impl Fn(&A, &A) -> A,
        concrete: impl Fn(&V, &V) -> R,
    ) -> Report
    where
        R: IntoIterator<Item = V>,
    {
        self.each_pair(&covers_results(name), name, |a, b| {
            let (left, right) = (self.gamma(a), self.gamma(b));
            let operands = left
                .iter()
                .flat_map(|x| right.iter().map(move |y| (*x, *y)));
            let runs = operands.flat_map(|(x, y)| {
                concrete(x, y)
                    .into_iter()
                    .map(move |result| ((x, y), result))
            });
            self.covers_runs(&transfer(&self.samples[a], &self.samples[b]), runs)
        })
    }

    fn upper_bound(&self, name: &str, stage: Stage, merge: impl Fn(&A, &A) -> A) -> Report {
        self.each_pair(&format!("{name} covers both inputs"), name, |a, b| {
            let either = self.values_where(|at| self.members()[a][at] || self.members()[b][at]);
            self.covers(
                Some(stage),
                &merge(&self.samples[a], &self.samples[b]),
                &either,
            )
        })
    }

    fn covers_runs<I: Debug>(&self, claimed: &A, runs: impl Iterator<Item = (I, V)>) -> Verdict {
        let runs: Vec<_> = match run_concrete("the concrete operation", || Ok(runs.collect())) {
            Ok(runs) => runs,
            Err(stop) => return stop.into_verdict(),
        };
        match runs.iter().find(|(_, result)| !self.holds(claimed, result)) {
            Some((operands, result)) => {
                let concrete = format!("{result:?}, from {operands:?}");
                Verdict::Unsound(Counterexample::new(
                    Some(Stage::Transfer),
                    concrete,
                    format!("{claimed:?}"),
                ))
            }
            None => self.pass(
                claimed,
                &runs.iter().map(|(_, result)| result).collect::<Vec<_>>(),
            ),
        }
    }

    pub(crate) fn covers(&self, stage: Option<Stage>, claimed: &A, required: &[&V]) -> Verdict {
        self.escape(stage, claimed, required)
            .unwrap_or_else(|| self.pass(claimed, required))
    }

    pub(crate) fn escape(
        &self,
        stage: Option<Stage>,
        claimed: &A,
        required: &[&V],
    ) -> Option<Verdict> {
        let lost = required.iter().find(|value| !self.holds(claimed, value))?;
        Some(Verdict::Unsound(Counterexample::new(
            stage,
            format!("{lost:?}"),
            format!("{claimed:?}"),
        )))
    }

    fn pass(&self, claimed: &A, required: &[&V]) -> Verdict {
        let held = self.members_of(claimed);
        let is_tighter = |members: &Vec<bool>| {
            *members != held
                && members
                    .iter()
                    .zip(&held)
                    .all(|(member, held)| !member || *held)
        };
        let imprecise = self
            .samples
            .iter()
            .zip(self.members())
            .any(|(sample, members)| {
                is_tighter(members) && required.iter().all(|value| self.holds(sample, value))
            });
        Verdict::Pass {
            exercised: !required.is_empty(),
            imprecise,
        }
    }

    pub(crate) fn holds(&self, element: &A, value: &V) -> bool {
        run_concrete("the membership test", || {
            Ok((self.contains)(element, value))
        })
        .unwrap_or_else(|stop| stop_case(stop))
    }

    /// For each sample, whether it holds each value. Computed inside a case, where panics are caught.
    fn members(&self) -> &[Vec<bool>] {
        self.members.get_or_init(|| {
            self.samples
                .iter()
                .map(|sample| self.members_of(sample))
                .collect()
        })
    }

    fn members_of(&self, element: &A) -> Vec<bool> {
        self.values
            .iter()
            .map(|value| self.holds(element, value))
            .collect()
    }

    pub(crate) fn gamma(&self, sample: usize) -> Vec<&V> {
        self.values_where(|at| self.members()[sample][at])
    }

    pub(crate) fn gamma_of(&self, element: &A) -> Vec<&V> {
        self.values_where(|at| self.holds(element, &self.values[at]))
    }

    fn values_where(&self, keep: impl Fn(usize) -> bool) -> Vec<&V> {
        (0..self.values.len())
            .filter(|at| keep(*at))
            .map(|at| &self.values[at])
            .collect()
    }

    pub(crate) fn each_sample(
        &self,
        check: &str,
        prefix: &str,
        judge: impl Fn(usize) -> Verdict,
    ) -> Report {
        self.each(
            check,
            0..self.samples.len(),
            |a| judge(*a),
            |a| format!("{prefix}{:?}", self.samples[*a]),
        )
    }

    /// Tries every pair of the first `n` samples before any pair with a later one.
    pub(crate) fn each_pair(
        &self,
        check: &str,
        name: &str,
        judge: impl Fn(usize, usize) -> Verdict,
    ) -> Report {
        let pairs = (0..self.samples.len()).flat_map(|last| {
            (0..last)
                .flat_map(move |other| [(other, last), (last, other)])
                .chain([(last, last)])
        });
        let show = |&(a, b): &(usize, usize)| {
            format!("{name}({:?}, {:?})", self.samples[a], self.samples[b])
        };
        self.each(check, pairs, |&(a, b)| judge(a, b), show)
    }

    pub(crate) fn each<C>(
        &self,
        check: &str,
        cases: impl IntoIterator<Item = C>,
        judge: impl Fn(&C) -> Verdict,
        show: impl Fn(&C) -> String,
    ) -> Report {
        let bounds = format!(
            "{} samples, {} concrete values",
            self.samples.len(),
            self.values.len()
        );
        let mut report = Report::new(check, bounds);
        for case in cases {
            let verdict = catch_stops(|| judge(&case), || show(&case));
            if report.add(verdict, || show(&case)).is_break() {
                break;
            }
        }
        report
    }
}

fn covers_results(name: &str) -> String {
    format!("{name} covers every concrete result")
}

impl<A: Debug, V: Debug> Debug for Domain<'_, A, V> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Domain")
            .field("samples", &self.samples)
            .field("values", &self.values)
            .finish_non_exhaustive()
    }
}
