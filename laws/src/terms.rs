//! Trees of calls. Equal trees share one id, and an argument's id is less than its user's.

use std::collections::{BTreeSet, HashMap};
use std::ops::Index;

use crate::domain::CallId;

pub(crate) type TermId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub(crate) call: CallId,
    /// The value of an integer literal; 0 for any other call.
    pub(crate) integer: i64,
    pub(crate) arguments: Vec<TermId>,
}

#[derive(Default)]
pub(crate) struct Terms {
    all: Vec<(Term, usize)>,
    ids: HashMap<Term, TermId>,
}

impl Terms {
    pub(crate) fn call(&mut self, call: CallId, arguments: Vec<TermId>) -> TermId {
        self.intern(Term {
            call,
            integer: 0,
            arguments,
        })
    }

    pub(crate) fn integer(&mut self, call: CallId, integer: i64) -> TermId {
        self.intern(Term {
            call,
            integer,
            arguments: Vec::new(),
        })
    }

    fn intern(&mut self, term: Term) -> TermId {
        *self.ids.entry(term).or_insert_with_key(|term| {
            let arguments: usize = term.arguments.iter().map(|&it| self.all[it].1).sum();
            let size = CALL_SIZE + arguments + term.integer.unsigned_abs().min(3) as usize;
            self.all.push((term.clone(), size));
            self.all.len() - 1
        })
    }

    /// `term` with `new` wherever it has `old`.
    pub(crate) fn replace(&mut self, term: TermId, old: TermId, new: TermId) -> TermId {
        if term <= old {
            return if term == old { new } else { term };
        }
        let mut changed = self[term].clone();
        for argument in &mut changed.arguments {
            *argument = self.replace(*argument, old, new);
        }
        self.intern(changed)
    }

    /// Grows with the number of calls, and a little with the integers' distance from 0.
    pub(crate) fn size(&self, term: TermId) -> usize {
        self.all[term].1
    }

    /// `roots` and every term inside them, with each argument before its users.
    pub(crate) fn closure(&self, roots: impl IntoIterator<Item = TermId>) -> BTreeSet<TermId> {
        let mut waiting = Vec::from_iter(roots);
        let mut found = BTreeSet::new();
        while let Some(term) = waiting.pop() {
            if found.insert(term) {
                waiting.extend(&self[term].arguments);
            }
        }
        found
    }
}

/// What one call adds to the size of a term.
pub(crate) const CALL_SIZE: usize = 8;

impl Index<TermId> for Terms {
    type Output = Term;

    fn index(&self, term: TermId) -> &Term {
        &self.all[term].0
    }
}
