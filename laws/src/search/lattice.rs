//! States facts about a domain's values in its own terms, and finds out which way up it is.

use std::collections::BTreeSet;

use super::session::{Answer, Runner, Session, Stopped};
use super::values::{INTEGERS, Pools};
use crate::case::Fact;
use crate::domain::{CallKind, Domain, Passing, SUBJECT};
use crate::input::Role;
use crate::terms::TermId;

/// How many values are combined in pairs to see which way an operator points.
const SAMPLE: usize = 12;

/// Gives two rival facts about a pair of values.
type Question<'a> = dyn Fn(&mut Phrases, [TermId; 2]) -> Option<[Fact; 2]> + 'a;
/// How many of a pool's first values each new one is compared with.
const FIRST_VALUES: usize = 6;

/// What is known of a domain's operators. Operators go by their positions.
#[derive(Default)]
pub(super) struct Lattice {
    /// The role that each operator was seen to have.
    pub(super) roles: Vec<Role>,
    pub(super) join: Option<usize>,
    pub(super) meet: Option<usize>,
    pub(super) order: Option<usize>,
    /// The orders that ask whether their first operand is above the second.
    reversed: BTreeSet<usize>,
    /// Whether the join was seen to keep members, as it does for a set of possible values.
    pub(super) has_members: bool,
}

/// Builds the terms for one choice of context arguments.
pub(super) struct Phrases<'a, 'd> {
    pub(super) lattice: &'a Lattice,
    pub(super) session: &'a mut Session<'d>,
    pub(super) pools: &'a Pools,
    pub(super) context: usize,
}

impl Phrases<'_, '_> {
    /// `None` if a context argument has no value.
    pub(super) fn apply(&mut self, operator: usize, operands: &[TermId]) -> Option<TermId> {
        let domain = self.session.domain;
        let operator = &domain.operators[operator];
        let parameters = domain.calls[operator.call].parameters.iter().enumerate();
        let arguments = parameters.map(|(position, parameter)| {
            match operator.operands.iter().position(|&it| it == position) {
                Some(operand) => operands.get(operand).copied(),
                None => {
                    let pool = self.pools.of(parameter.ty);
                    pool.get(self.context % pool.len().max(1)).copied()
                }
            }
        });
        let arguments = arguments.collect::<Option<_>>()?;
        Some(self.session.terms.call(operator.call, arguments))
    }

    pub(super) fn equal(&mut self, one: TermId, other: TermId) -> Option<Fact> {
        let equality = self.session.domain.equality;
        let equality = equality.filter(|&call| self.session.allows(call))?;
        Some(Fact::that(
            self.session.terms.call(equality, vec![one, other]),
        ))
    }

    /// That `order` puts `low` below `high`.
    pub(super) fn ordered(&mut self, order: usize, low: TermId, high: TermId) -> Option<Fact> {
        let operands = match self.lattice.reversed.contains(&order) {
            true => [high, low],
            false => [low, high],
        };
        self.apply(order, &operands).map(Fact::that)
    }

    /// That `high` covers `low`: by the type's order, or else by its join or meet and its equality.
    pub(super) fn below(&mut self, low: TermId, high: TermId) -> Option<Fact> {
        let Lattice {
            join, meet, order, ..
        } = *self.lattice;
        match (order, join, meet) {
            (Some(order), ..) => self.ordered(order, low, high),
            (None, Some(join), _) => {
                let joined = self.apply(join, &[high, low])?;
                self.equal(joined, high)
            }
            (None, None, meet) => {
                let met = self.apply(meet?, &[low, high])?;
                self.equal(met, low)
            }
        }
    }

    /// That `value` covers `integer`.
    pub(super) fn member(&mut self, value: TermId, integer: i64) -> Option<Fact> {
        let Session { domain, terms, .. } = &mut *self.session;
        let membership = domain.membership.as_ref()?;
        let unsigned = CallKind::Integer { is_signed: false };
        if integer < 0 && domain.calls[membership.integer].kind == unsigned {
            return None;
        }
        let mut element = terms.integer(membership.integer, integer);
        if let Some(conversion) = membership.conversion {
            element = terms.call(conversion, vec![element]);
        }
        Some(Fact::that(
            terms.call(membership.call, vec![value, element]),
        ))
    }

    /// What holds of any value that keeps the type's invariants.
    fn well_formed(&mut self, value: TermId) -> Vec<Fact> {
        let mut facts = Vec::new();
        for operator in [self.lattice.join, self.lattice.meet].into_iter().flatten() {
            if let Some(same) = self.apply(operator, &[value, value]) {
                match self.equal(same, value) {
                    Some(equal) => facts.push(equal),
                    None => facts.extend(
                        self.below(same, value)
                            .into_iter()
                            .chain(self.below(value, same)),
                    ),
                }
            }
        }
        facts
    }
}

impl Lattice {
    pub(super) fn new(session: &Session) -> Self {
        let domain = session.domain;
        let main = |role| main_operator(domain, role, &|call| session.allows(call));
        Self {
            roles: domain.operators.iter().map(|it| it.role).collect(),
            join: main(Role::Join),
            meet: main(Role::Meet),
            order: main(Role::Order),
            ..Self::default()
        }
    }

    pub(super) fn phrases<'a, 'd>(
        &'a self,
        session: &'a mut Session<'d>,
        pools: &'a Pools,
    ) -> Phrases<'a, 'd> {
        Phrases {
            lattice: self,
            session,
            pools,
            context: 0,
        }
    }

    /// Those of `values` that were built without the type's own checks, and are not well formed.
    pub(super) fn ill_formed(
        &self,
        session: &mut Session,
        pools: &Pools,
        runner: &mut dyn Runner,
        values: &[TermId],
    ) -> Result<BTreeSet<TermId>, Stopped> {
        let mut checks = Vec::new();
        for &value in values {
            let mut parts = session.terms.closure([value]).into_iter();
            let kind = |part: TermId| session.domain.calls[session.terms[part].call].kind;
            if parts.any(|part| kind(part) == CallKind::Unchecked) {
                checks.push((value, self.phrases(session, pools).well_formed(value)));
            }
        }
        session.learn(runner, checks.iter().flat_map(|(_, facts)| facts))?;
        checks.retain(|(_, facts)| facts.iter().any(|it| session.unmutated.refute(it)));
        Ok(checks.into_iter().map(|(value, _)| value).collect())
    }

    /// Those of `values` that have no text to tell them apart by, and that the order takes for a value
    /// that they were made from or for one of the first, such as top. Most calls change nothing.
    pub(super) fn repeated(
        &self,
        session: &mut Session,
        pools: &Pools,
        runner: &mut dyn Runner,
        values: &[TermId],
    ) -> Result<BTreeSet<TermId>, Stopped> {
        let mut checks = Vec::new();
        for &value in values {
            if session.unmutated.of(value) != Answer::Value(None) {
                continue;
            }
            let pool = pools.of(SUBJECT).iter();
            let first = pool
                .clone()
                .take_while(|it| **it != value)
                .take(FIRST_VALUES);
            let sources = pool.filter(|it| session.terms[value].arguments.contains(it));
            for other in BTreeSet::from_iter(first.chain(sources).copied()) {
                let mut phrases = self.phrases(session, pools);
                let both_ways = phrases.below(value, other).zip(phrases.below(other, value));
                checks.extend(both_ways.map(|(up, down)| (value, [up, down])));
            }
        }
        session.learn(runner, checks.iter().flat_map(|(_, facts)| facts))?;
        checks.retain(|(_, facts)| session.unmutated.confirm(facts));
        Ok(checks.into_iter().map(|(value, _)| value).collect())
    }

    /// Names mislead: an order may ask "above", and a `meet` may merge paths. So each operator is
    /// compared with the main join on a sample, and is taken to point the way that it mostly does.
    pub(super) fn orient(
        &mut self,
        session: &mut Session,
        pools: &Pools,
        runner: &mut dyn Runner,
        values: &[TermId],
    ) -> Result<(), Stopped> {
        let sample = Vec::from_iter(values.iter().step_by(values.len().div_ceil(SAMPLE).max(1)));
        let pairs = sample
            .iter()
            .flat_map(|&&a| sample.iter().map(move |&&b| [a, b]));
        let pairs: Vec<[TermId; 2]> = pairs.collect();
        let mut vote = |lattice: &Self, ask: &Question| {
            let mut phrases = lattice.phrases(session, pools);
            let asked = Vec::from_iter(pairs.iter().filter_map(|&pair| ask(&mut phrases, pair)));
            session.learn(runner, asked.iter().flatten())?;
            let count = |side: usize| {
                let is_true = |facts: &&[Fact; 2]| session.unmutated.confirm([&facts[side]]);
                asked.iter().filter(is_true).count()
            };
            Ok((count(0), count(1)))
        };
        let in_role = |roles: &[Role], wanted: &[Role]| {
            Vec::from_iter((0..roles.len()).filter(|&at| wanted.contains(&roles[at])))
        };

        for order in in_role(&self.roles, &[Role::Order]) {
            let (upwards, downwards) = vote(self, &|phrases, pair| {
                let Self { join, meet, .. } = *phrases.lattice;
                let result = phrases.apply(join.or(meet)?, &pair)?;
                let [low, high] = if join.is_some() {
                    [pair[0], result]
                } else {
                    [result, pair[0]]
                };
                Some([
                    phrases.ordered(order, low, high)?,
                    phrases.ordered(order, high, low)?,
                ])
            })?;
            if downwards > upwards {
                self.reversed.insert(order);
            }
        }
        for operator in in_role(&self.roles, &[Role::Join, Role::Meet]) {
            let (upwards, downwards) = vote(self, &|phrases, pair| {
                let result = phrases.apply(operator, &pair)?;
                Some([
                    phrases.below(pair[0], result)?,
                    phrases.below(result, pair[0])?,
                ])
            })?;
            if upwards != downwards && ![self.join, self.meet].contains(&Some(operator)) {
                self.roles[operator] = if upwards > downwards {
                    Role::Join
                } else {
                    Role::Meet
                };
            } else if upwards > downwards && self.meet == Some(operator) {
                (self.roles[operator], self.meet) = (Role::Join, None);
            }
        }
        for integer in &INTEGERS[..2] {
            let (in_join, in_operand) = vote(self, &|phrases, pair| {
                let joined = phrases.apply(phrases.lattice.join?, &pair)?;
                Some([
                    phrases.member(joined, *integer)?,
                    phrases.member(pair[0], *integer)?,
                ])
            })?;
            self.has_members |= in_join >= in_operand && in_join > 0;
        }
        Ok(())
    }
}

/// The operator of a role that reads best in a test: no helper, with no context, and returning its result.
fn main_operator(domain: &Domain, role: Role, allows: &dyn Fn(usize) -> bool) -> Option<usize> {
    let operators = domain.operators.iter().enumerate();
    let usable =
        operators.filter(|(_, it)| it.role == role && allows(it.call) && !it.is_narrowing());
    let (position, _) = usable.min_by_key(|(_, operator)| {
        let call = &domain.calls[operator.call];
        let by_value = call
            .parameters
            .iter()
            .any(|it| it.passing == Passing::Value);
        (
            operator.is_indirect,
            !operator.callers.is_empty(),
            call.wrapper.is_some(),
            call.parameters.len(),
            call.updates.is_some(),
            by_value,
            call.template.len(),
        )
    })?;
    Some(position)
}
