//! The laws of each role, as cases.

use std::collections::BTreeSet;

use super::lattice::Phrases;
use super::session::Session;
use crate::case::{Case, Fact, Inputs, Law};
use crate::domain::{CallId, CallKind};
use crate::input::Role;
use crate::terms::TermId;

/// Every case that the laws of `operator` make of `inputs`.
pub(super) fn cases(phrases: &mut Phrases, operator: usize, inputs: Inputs) -> Vec<Case> {
    phrases.context = inputs.context;
    let [a, b, c] = inputs.values;
    let role = phrases.lattice.roles[operator];
    let mut laws = Laws {
        phrases,
        operator,
        inputs,
    };
    let cases = match role {
        Role::Join => vec![
            laws.covers("joined"),
            laws.keeps_members("joined"),
            laws.commutes(),
        ],
        Role::Widening => vec![laws.covers("widened"), laws.keeps_members("widened")],
        Role::Meet => vec![
            laws.keeps(b),
            laws.keeps(a),
            laws.keeps(c),
            laws.keeps_members("met"),
        ],
        Role::Order => vec![laws.rejects(), laws.agrees_with_join()],
        Role::Transfer => vec![
            laws.covers_results(),
            laws.is_monotone(0),
            laws.is_monotone(1),
        ],
    };
    let mut cases: Vec<Case> = cases.into_iter().flatten().collect();
    // A flag among the other arguments may well turn a law off.
    if inputs.context != 0 || laws.phrases.session.domain.operators[operator].is_indirect {
        cases.iter_mut().for_each(|case| case.is_bug_if = None);
    }
    for case in cases.iter_mut().filter(|it| it.is_bug_if.is_some()) {
        let collections = collections_in_literals(laws.phrases.session, case);
        if may_break_invariant(laws.phrases.session, case, &collections) {
            case.is_bug_if = None;
        }
    }
    cases
}

/// Each standard container that is given directly to a literal or a variant: the literal's call, the
/// position, and the container's own call, which fixes its length.
fn collections_in_literals(session: &Session, case: &Case) -> BTreeSet<(CallId, usize, CallId)> {
    let Session { domain, terms, .. } = session;
    let mut found = BTreeSet::new();
    for part in terms
        .closure(case.assertions().map(|it| it.term))
        .into_iter()
        .map(|it| &terms[it])
    {
        for (position, &argument) in part.arguments.iter().enumerate() {
            let inner = &domain.calls[terms[argument].call];
            let is_collection =
                inner.kind == CallKind::Standard && domain.types[inner.output].is_collection;
            if domain.calls[part.call].kind == CallKind::Unchecked && is_collection {
                found.insert((part.call, position, terms[argument].call));
            }
        }
    }
    found
}

/// Vectors with an entry for each variable must have one length. And an entry of a map may mean the
/// same as none, so that equal values compare unequal.
fn may_break_invariant(
    session: &Session,
    case: &Case,
    collections: &BTreeSet<(CallId, usize, CallId)>,
) -> bool {
    let domain = session.domain;
    let is_vector = |call: CallId| {
        domain.types[domain.calls[call].output]
            .text
            .starts_with("Vec::")
    };
    let mut pairs = collections.iter().zip(collections.iter().skip(1));
    case.law == Law::AgreesWithJoin && !collections.is_empty()
        || pairs.any(|(one, next)| (one.0, one.1) == (next.0, next.1) && is_vector(one.2))
}

struct Laws<'p, 'a, 'd> {
    phrases: &'p mut Phrases<'a, 'd>,
    operator: usize,
    inputs: Inputs,
}

impl Laws<'_, '_, '_> {
    fn case(
        &self,
        law: Law,
        more_names: &[(&'static str, TermId)],
        conclusions: Vec<Fact>,
    ) -> Case {
        let [a, b, _] = self.inputs.values;
        Case {
            law,
            operator: self.operator,
            inputs: self.inputs,
            names: [&[("a", a), ("b", b)], more_names].concat(),
            guards: Vec::new(),
            premises: Vec::new(),
            conclusions,
            is_bug_if: None,
            second_opinion: None,
        }
    }

    /// The operands, and the operator's result for them.
    fn applied(&mut self) -> Option<[TermId; 3]> {
        let [a, b, _] = self.inputs.values;
        Some([a, b, self.phrases.apply(self.operator, &[a, b])?])
    }

    /// Some widenings need their second operand to be above the first, and some narrowings below it.
    fn expected_operands(&mut self) -> Option<Vec<Fact>> {
        let [a, b, _] = self.inputs.values;
        let operator = &self.phrases.session.domain.operators[self.operator];
        Some(match self.phrases.lattice.roles[self.operator] {
            Role::Widening => vec![self.phrases.below(a, b)?],
            Role::Meet if operator.is_narrowing() => vec![self.phrases.below(b, a)?],
            _ => Vec::new(),
        })
    }

    /// A join that gives `None` may mean "unchanged" or "unknown", and has then broken no law.
    fn has_result(&mut self, result: TermId) -> Option<Vec<Fact>> {
        let mut facts = self.expected_operands()?;
        facts.extend(self.phrases.below(result, result));
        Some(facts)
    }

    /// An order may answer "no" for one form of a value and "yes" for another. So this asks again
    /// whether `result` covers `low`, in the form that the join gives it.
    fn covers_once_joined(&mut self, low: TermId, result: TermId) -> Option<Fact> {
        let join = self.phrases.lattice.join?;
        let rejoined = self.phrases.apply(join, &[result, result])?;
        self.phrases.below(low, rejoined)
    }

    fn covers(&mut self, name: &'static str) -> Option<Case> {
        let [a, b, result] = self.applied()?;
        let conclusions = vec![
            self.phrases.below(a, result)?,
            self.phrases.below(b, result)?,
        ];
        let is_widening = self.phrases.lattice.roles[self.operator] == Role::Widening;
        Some(Case {
            is_bug_if: self.has_result(result),
            second_opinion: is_widening
                .then(|| self.covers_once_joined(b, result))
                .flatten(),
            ..self.case(Law::CoversOperands, &[(name, result)], conclusions)
        })
    }

    fn commutes(&mut self) -> Option<Case> {
        let [a, b, joined] = self.applied()?;
        let swapped = self.phrases.apply(self.operator, &[b, a])?;
        let conclusions = vec![self.phrases.equal(joined, swapped)?];
        let names = [("joined", joined), ("swapped", swapped)];
        Some(self.case(Law::Commutes, &names, conclusions))
    }

    /// What is below both operands is below their meet.
    fn keeps(&mut self, common: TermId) -> Option<Case> {
        let [a, b, met] = self.applied()?;
        let others = [a, b].into_iter().filter(|&it| it != common);
        let premises = others.map(|it| self.phrases.below(common, it));
        let premises = premises.collect::<Option<Vec<Fact>>>()?;
        let conclusions = vec![self.phrases.below(common, met)?];
        // Where `None` means bottom, it is wrong only if `common` is not bottom too.
        let itself = self.phrases.apply(self.operator, &[common, common])?;
        let mut is_bug_if = self.expected_operands()?;
        is_bug_if.push(self.phrases.below(itself, itself)?);
        Some(Case {
            premises,
            is_bug_if: Some(is_bug_if),
            second_opinion: self.covers_once_joined(common, met),
            ..self.case(
                Law::KeepsCommonPart,
                &[("common", common), ("met", met)],
                conclusions,
            )
        })
    }

    fn keeps_members(&mut self, name: &'static str) -> Option<Case> {
        self.phrases.lattice.has_members.then_some(())?;
        let [a, b, result] = self.applied()?;
        let [member, side] = self.inputs.integers;
        let is_meet = self.phrases.lattice.roles[self.operator] == Role::Meet;
        let holders: &[TermId] = match side % 2 {
            _ if is_meet => &[a, b],
            0 => &[a],
            _ => &[b],
        };
        let premises = holders.iter().map(|&it| self.phrases.member(it, member));
        let premises = premises.collect::<Option<Vec<Fact>>>()?;
        let conclusions = vec![self.phrases.member(result, member)?];
        Some(Case {
            premises,
            is_bug_if: if is_meet {
                self.expected_operands()
            } else {
                self.has_result(result)
            },
            ..self.case(Law::KeepsMembers, &[(name, result)], conclusions)
        })
    }

    /// An order may answer "no" where it cannot tell, so the join must confirm the "no".
    fn rejects(&mut self) -> Option<Case> {
        let [a, b, _] = self.inputs.values;
        let conclusions = vec![self.phrases.ordered(self.operator, a, b)?.negated()];
        let mut guards = Vec::from_iter(self.phrases.equal(a, b).map(Fact::negated));
        if let Some(join) = self.phrases.lattice.join {
            let joined = self.phrases.apply(join, &[a, b])?;
            guards.push(self.phrases.ordered(self.operator, joined, b)?.negated());
        }
        Some(Case {
            guards,
            ..self.case(Law::RejectsWhatIsNotBelow, &[], conclusions)
        })
    }

    /// If `a` is below `b`, their join is `b`. A join may lose precision, and one value may have two
    /// forms, so it is a bug only if every other way of asking disagrees with the order too.
    fn agrees_with_join(&mut self) -> Option<Case> {
        let [a, b, _] = self.inputs.values;
        let join = self.phrases.lattice.join?;
        let joined = self.phrases.apply(join, &[a, b])?;
        let (swapped, alone) = (
            self.phrases.apply(join, &[b, a])?,
            self.phrases.apply(join, &[b, b])?,
        );
        let mut is_bug_if = vec![
            self.phrases.equal(joined, a)?.negated(),
            self.phrases.equal(joined, swapped)?,
            self.phrases.equal(alone, b)?,
        ];
        if let Some(meet) = self.phrases.lattice.meet {
            let met = self.phrases.apply(meet, &[a, b])?;
            is_bug_if.push(self.phrases.equal(met, a)?.negated());
        }
        let conclusions = vec![self.phrases.equal(joined, b)?];
        Some(Case {
            premises: vec![self.phrases.ordered(self.operator, a, b)?],
            is_bug_if: Some(is_bug_if),
            ..self.case(Law::AgreesWithJoin, &[("joined", joined)], conclusions)
        })
    }

    /// For arithmetic whose name says what it computes.
    fn covers_results(&mut self) -> Option<Case> {
        self.phrases.lattice.has_members.then_some(())?;
        let [a, b, result] = self.applied()?;
        let [x, y] = self.inputs.integers;
        let operator = &self.phrases.session.domain.operators[self.operator];
        let concrete = match (operator.name.as_str(), operator.operands.len()) {
            ("add" | "plus", 2) => x + y,
            ("sub" | "minus", 2) => x - y,
            ("mul" | "times", 2) => x * y,
            ("neg" | "negate", 1) => -x,
            _ => return None,
        };
        let operands = [(a, x), (b, y)].into_iter().take(operator.operands.len());
        let premises = operands.map(|(value, integer)| self.phrases.member(value, integer));
        let premises = premises.collect::<Option<Vec<Fact>>>()?;
        let conclusions = vec![self.phrases.member(result, concrete)?];
        Some(Case {
            premises,
            is_bug_if: self.has_result(result),
            ..self.case(Law::CoversResults, &[("result", result)], conclusions)
        })
    }

    /// A greater operand, at `position`, gives a greater result.
    fn is_monotone(&mut self, position: usize) -> Option<Case> {
        let [a, b, other] = self.inputs.values;
        let operator = &self.phrases.session.domain.operators[self.operator];
        (position < operator.operands.len() && a != b).then_some(())?;
        let [from_a, from_b] = [a, b].map(|value| {
            let operands = if position == 0 {
                [value, other]
            } else {
                [other, value]
            };
            self.phrases.apply(self.operator, &operands)
        });
        let (from_a, from_b) = (from_a?, from_b?);
        let conclusions = vec![self.phrases.below(from_a, from_b)?];
        let names = [("other", other), ("from_a", from_a), ("from_b", from_b)];
        Some(Case {
            premises: vec![self.phrases.below(a, b)?],
            ..self.case(Law::IsMonotone, &names, conclusions)
        })
    }
}
