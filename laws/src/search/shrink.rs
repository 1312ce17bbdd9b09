//! Makes a failing case as small as it can be while it still fails.

use std::collections::BTreeSet;

use super::session::{Runner, Stopped};
use super::values::has_ordered_bounds;
use super::{Search, Target, first_failing, size, terms_of};
use crate::case::{Case, Inputs};
use crate::terms::TermId;

const MOST_STEPS: usize = 12;
/// How many of the smallest values of its type are tried in place of a part.
const REPLACEMENTS: usize = 5;

impl Search<'_> {
    /// The case fails under `target`, or else as a bug. Stops when the time is up.
    pub(super) fn shrink(
        &mut self,
        runner: &mut dyn Runner,
        mut case: Case,
        target: Option<Target>,
    ) -> Case {
        for _ in 0..MOST_STEPS {
            match self.smaller_case(runner, &case, target) {
                Ok(Some(smaller)) => case = smaller,
                _ => break,
            }
        }
        case
    }

    fn smaller_case(
        &mut self,
        runner: &mut dyn Runner,
        case: &Case,
        target: Option<Target>,
    ) -> Result<Option<Case>, Stopped> {
        let mut inputs = self.smaller_inputs(case);
        let values = Vec::from_iter(BTreeSet::from_iter(inputs.iter().flat_map(|it| it.values)));
        let ill_formed =
            (self.lattice).ill_formed(&mut self.session, &self.pools, runner, &values)?;
        inputs.retain(|it| it.values.iter().all(|value| !ill_formed.contains(value)));
        let (holding, bugs) = self.check(runner, case.operator, &inputs)?;
        let mut candidates = if target.is_some() { holding } else { bugs };
        let limit = size(&self.session, case);
        candidates.retain(|it| {
            it.law == case.law
                && size(&self.session, it)
                    < limit + usize::from(it.inputs.context < case.inputs.context)
        });
        let position = match target {
            Some(target) => first_failing(&mut self.session, runner, &candidates, target)?,
            None => (!candidates.is_empty()).then_some(0),
        };
        Ok(position.map(|position| candidates.swap_remove(position)))
    }

    /// The case's inputs with one part replaced: in one of the values, or in all of them.
    fn smaller_inputs(&mut self, case: &Case) -> Vec<Inputs> {
        let mut all = BTreeSet::from([Inputs {
            context: 0,
            ..case.inputs
        }]);
        let terms = &self.session.terms;
        let (used, parts) = (
            terms.closure(terms_of([case])),
            terms.closure(case.inputs.values),
        );
        for &old in parts.intersection(&used) {
            for new in self.replacements(old) {
                let terms = &mut self.session.terms;
                let values = case.inputs.values.map(|it| terms.replace(it, old, new));
                all.insert(Inputs {
                    values,
                    ..case.inputs
                });
                for (position, value) in values.into_iter().enumerate() {
                    let mut changed = case.inputs;
                    changed.values[position] = value;
                    all.insert(changed);
                }
            }
        }
        all.retain(|it| {
            let mut parts = self.session.terms.closure(it.values).into_iter();
            parts.all(|part| has_ordered_bounds(&self.session, part))
        });
        Vec::from_iter(all)
    }

    /// Smaller terms of the same type: those inside `term`, and the smallest that are known.
    fn replacements(&self, term: TermId) -> Vec<TermId> {
        let terms = &self.session.terms;
        let type_of = |term: TermId| self.session.domain.calls[terms[term].call].output;
        let mut found = self.pools.of(type_of(term)).to_vec();
        found.sort_by_key(|&it| terms.size(it));
        found.truncate(REPLACEMENTS);
        found.extend(terms.closure([term]));
        found.retain(|&it| type_of(it) == type_of(term) && terms.size(it) < terms.size(term));
        found
    }
}
