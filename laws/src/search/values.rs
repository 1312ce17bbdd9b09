//! Grows a pool of distinct values for each type, by applying its producers to the values so far.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::session::{Answer, Runner, Session, Stopped};
use crate::domain::{CallId, CallKind, Parameter, SUBJECT, TypeId};
use crate::input::Role;
use crate::terms::{CALL_SIZE, TermId};

/// Far from any overflow, since a law that breaks there is seldom meant to hold.
pub(super) const INTEGERS: [i64; 9] = [0, 1, 2, 3, -1, 5, -2, 7, 4];
/// The most calls in a value.
const LARGEST: usize = 40 * CALL_SIZE;
/// In each pass, how many argument lists a producer is tried with, and how many new values are kept.
const TRIES: usize = 8;
const KEPT: usize = 3;
/// The size of the pool of any type but the domain.
const POOL: usize = 60;

pub(super) struct Pools {
    by_type: Vec<Vec<TermId>>,
    hashes: BTreeSet<(TypeId, u64)>,
    tried: BTreeSet<TermId>,
    pub(super) rng: Rng,
}

impl Pools {
    pub(super) fn new(session: &mut Session) -> Self {
        let mut by_type = vec![Vec::new(); session.domain.types.len()];
        for (id, call) in session.domain.calls.iter().enumerate() {
            if let CallKind::Integer { is_signed } = call.kind {
                let integers = INTEGERS.into_iter().filter(|it| is_signed || *it >= 0);
                by_type[call.output].extend(integers.map(|it| session.terms.integer(id, it)));
            }
        }
        Self {
            by_type,
            hashes: BTreeSet::new(),
            tried: BTreeSet::new(),
            // A fixed seed gives the same witnesses for the same code.
            rng: Rng::with_seed(0),
        }
    }

    pub(super) fn of(&self, ty: TypeId) -> &[TermId] {
        &self.by_type[ty]
    }

    pub(super) fn remove_values(&mut self, unwanted: &BTreeSet<TermId>) {
        self.by_type[SUBJECT].retain(|it| !unwanted.contains(it));
    }

    /// Applies each producer a few times, and returns the new values of the domain.
    pub(super) fn grow(
        &mut self,
        session: &mut Session,
        runner: &mut dyn Runner,
    ) -> Result<Vec<TermId>, Stopped> {
        let mut candidates: Vec<Vec<TermId>> = Vec::new();
        for call in 0..session.domain.calls.len() {
            if self.wants(session, call) {
                let tries = (0..TRIES).filter_map(|_| self.candidate(session, call));
                let mut tries: Vec<TermId> = tries.collect();
                tries.sort_by_key(|&it| session.terms.size(it));
                candidates.push(tries);
            }
        }
        session.evaluate(runner, &candidates.concat(), true)?;
        // Of two ways to make one value, the shorter is kept.
        candidates.sort_by_key(|tries| tries.first().map(|&it| session.terms.size(it)));
        let known = self.by_type[SUBJECT].len();
        for tries in candidates {
            let mut kept = 0;
            for term in tries {
                let ty = session.domain.calls[session.terms[term].call].output;
                // A value of the domain that has no text is compared later, and mostly dropped.
                let is_unseen = ty == SUBJECT && session.unmutated.of(term) == Answer::Value(None);
                let is_new = (kept < KEPT || is_unseen)
                    && match session.unmutated.of(term) {
                        Answer::Value(Some(hash)) => self.hashes.insert((ty, hash)),
                        Answer::Value(None) | Answer::Truth(_) => true,
                        Answer::Failed { .. } | Answer::Unknown => false,
                    };
                if is_new {
                    self.by_type[ty].push(term);
                    kept += 1;
                }
            }
        }
        Ok(self.by_type[SUBJECT][known..].to_vec())
    }

    /// Of the operators, only whole joins and meets make values: a widening or a helper may give one
    /// that is not in normal form.
    fn wants(&self, session: &Session, id: CallId) -> bool {
        let call = &session.domain.calls[id];
        let operator = session.domain.operators.iter().find(|it| it.call == id);
        session.allows(id)
            && !matches!(call.kind, CallKind::Integer { .. } | CallKind::Question)
            && (call.output == SUBJECT || self.by_type[call.output].len() < POOL)
            && operator.is_none_or(|it| {
                matches!(it.role, Role::Join | Role::Meet)
                    && it.callers.is_empty()
                    && !(it.is_indirect || it.is_narrowing())
            })
    }

    fn candidate(&mut self, session: &mut Session, id: CallId) -> Option<TermId> {
        let call = &session.domain.calls[id];
        let argument = |(position, parameter): (usize, &Parameter)| {
            let is_domain = session.domain.types[parameter.ty].is_domain;
            match call.uses(position) {
                true => self.pick(parameter.ty, is_domain),
                false => self.by_type[parameter.ty].first().copied(),
            }
        };
        let arguments = call.parameters.iter().enumerate().map(argument);
        let mut arguments: Vec<TermId> = arguments.collect::<Option<_>>()?;
        let mut term = session.terms.call(id, arguments.clone());
        if let Some(low) = call
            .lower_bound
            .filter(|_| !has_ordered_bounds(session, term))
        {
            arguments.swap(low, low + 1);
            term = session.terms.call(id, arguments);
            has_ordered_bounds(session, term).then_some(())?;
        }
        (session.terms.size(term) <= LARGEST && self.tried.insert(term)).then_some(term)
    }

    /// Keys and variables must often coincide, so the first few of them are picked most of the time.
    pub(super) fn pick(&mut self, ty: TypeId, is_domain: bool) -> Option<TermId> {
        let pool = &self.by_type[ty];
        let among = match (is_domain, self.rng.u8(..3)) {
            (true, 0) => 8,
            (false, 0 | 1) => 3,
            _ => pool.len(),
        };
        self.rng.choice(&pool[..among.min(pool.len())]).copied()
    }
}

/// False for a call whose lower bound is seen to lie above its upper bound.
pub(super) fn has_ordered_bounds(session: &Session, term: TermId) -> bool {
    let term = &session.terms[term];
    let low = session.domain.calls[term.call].lower_bound;
    match low.map(|low| [low, low + 1].map(|at| bound(session, term.arguments[at]))) {
        Some([Some(i64::MAX), _] | [_, Some(i64::MIN)]) => false,
        Some([Some(lower), Some(upper)]) => lower <= upper,
        _ => true,
    }
}

/// The number that a term stands for as a bound, with `MIN` and `MAX` for the infinities.
fn bound(session: &Session, term: TermId) -> Option<i64> {
    let term = &session.terms[term];
    let call = &session.domain.calls[term.call];
    let name = call.template.rsplit("::").next()?.to_lowercase();
    let is_infinity =
        |signs: [&str; 2]| name.contains("inf") && signs.iter().any(|it| name.contains(it));
    match (call.kind, term.arguments.as_slice()) {
        (CallKind::Integer { .. }, _) => Some(term.integer),
        (_, [only]) => bound(session, *only),
        (_, []) if is_infinity(["neg", "min"]) => Some(i64::MIN),
        (_, []) if is_infinity(["pos", "plus"]) => Some(i64::MAX),
        _ => None,
    }
}
