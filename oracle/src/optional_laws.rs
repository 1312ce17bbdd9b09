//! The laws that a sound domain need not obey.

use std::fmt::Debug;

use crate::counterexample::Counterexample;
use crate::domain::Domain;
use crate::report::{Report, Verdict};

/// A set of concrete values to abstract.
enum Set<'a, V> {
    Listed(Vec<&'a V>),
    Gamma(usize),
}

/// A sound domain need not obey these laws. Check those that yours is meant to.
impl<A: Debug, V: Debug> Domain<'_, A, V> {
    /// α and γ are adjoint: α(S) holds all of S, and `α(S) ⊑ a` exactly when `a` holds all of S.
    ///
    /// S ranges over the sets of at most two values, and over γ of each sample.
    pub fn adjunction(&self, alpha: impl Fn(&[V]) -> A, leq: impl Fn(&A, &A) -> bool) -> Report
    where
        V: Clone,
    {
        let judge = |set: &Set<V>| match set {
            Set::Listed(values) => self.is_best(values, &alpha, &leq),
            Set::Gamma(sample) => self.is_best(&self.gamma(*sample), &alpha, &leq),
        };
        self.each(
            "α and γ are adjoint",
            self.small_sets(),
            judge,
            |set| match set {
                Set::Listed(values) => format!("α({values:?})"),
                Set::Gamma(sample) => format!("α(γ({:?}))", self.samples[*sample]),
            },
        )
    }

    /// Where `a ⊑ b`, `function(b)` holds all of `function(a)`.
    ///
    /// For an operator with two operands, fix each in turn.
    pub fn monotone(
        &self,
        name: &str,
        leq: impl Fn(&A, &A) -> bool,
        function: impl Fn(&A) -> A,
    ) -> Report {
        self.each_pair(
            &format!("{name} is monotone"),
            &format!("{name} of each of "),
            |a, b| {
                let (lower, upper) = (&self.samples[a], &self.samples[b]);
                if !leq(lower, upper) {
                    return Verdict::Rejected;
                }
                let required = self.gamma_of(&function(lower));
                let holds = Verdict::exact(!required.is_empty());
                self.escape(None, &function(upper), &required)
                    .unwrap_or(holds)
            },
        )
    }

    /// `operator(a, a)` holds the same values as `a`.
    pub fn idempotent(&self, name: &str, operator: impl Fn(&A, &A) -> A) -> Report {
        self.each_sample(
            &format!("{name} is idempotent"),
            &format!("{name} with itself of "),
            |a| {
                let sample = &self.samples[a];
                let (result, values) = (operator(sample, sample), self.gamma(a));
                self.escape(None, &result, &values)
                    .or_else(|| self.escape(None, sample, &self.gamma_of(&result)))
                    .unwrap_or(Verdict::exact(!values.is_empty()))
            },
        )
    }

    /// The element holds no value.
    pub fn bottom(&self, bottom: &A) -> Report {
        self.each_value("bottom holds no value", bottom, false)
    }

    /// The element holds every value.
    pub fn top(&self, top: &A) -> Report {
        self.each_value("top holds every value", top, true)
    }

    fn each_value(&self, check: &str, element: &A, expected: bool) -> Report {
        let judge = |value: &&V| {
            if self.holds(element, value) == expected {
                return Verdict::exact(true);
            }
            Verdict::Unsound(Counterexample::new(
                None,
                format!("{value:?}"),
                format!("{element:?}"),
            ))
        };
        self.each(check, &self.values, judge, |_| format!("{element:?}"))
    }

    fn is_best(
        &self,
        set: &[&V],
        alpha: impl Fn(&[V]) -> A,
        leq: impl Fn(&A, &A) -> bool,
    ) -> Verdict
    where
        V: Clone,
    {
        let best = alpha(&set.iter().copied().cloned().collect::<Vec<_>>());
        let misplaced = |sample: &A| match (leq(&best, sample), self.escape(None, sample, set)) {
            (true, escape) => escape,
            (false, Some(_)) => None,
            (false, None) => {
                let concrete = format!("{set:?}, all held by {sample:?}");
                let claimed = format!("{best:?}, which is not ⊑ {sample:?}");
                Some(Verdict::Unsound(Counterexample::new(
                    None, concrete, claimed,
                )))
            }
        };
        self.escape(None, &best, set)
            .or_else(|| self.samples.iter().find_map(misplaced))
            .unwrap_or(Verdict::exact(!set.is_empty()))
    }

    fn small_sets(&self) -> Vec<Set<'_, V>> {
        let mut sets = vec![Set::Listed(Vec::new())];
        sets.extend(self.values.iter().map(|value| Set::Listed(vec![value])));
        for (at, second) in self.values.iter().enumerate() {
            sets.extend(
                self.values[..at]
                    .iter()
                    .map(|first| Set::Listed(vec![first, second])),
            );
        }
        sets.extend((0..self.samples.len()).map(Set::Gamma));
        sets
    }
}
