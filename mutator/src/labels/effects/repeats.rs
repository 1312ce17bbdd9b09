//! Keeps a function that does one thing in a hundred arms from costing a hundred test runs.

use std::collections::{HashMap, HashSet};

use crate::role::{Role, RoleKind};
use crate::scope::Scope;
use crate::sites::{Change, Place, Write};
use crate::source::Kind;
use crate::vocabulary::WordList;

/// How many like sites a function keeps, whatever they are for.
const LIKE_SITES: usize = 6;

/// Up to this many, each further kind of statement keeps one.
const LIKE_CASES: usize = 16;

/// How many it keeps of calls that only pass a part of the program on, as a recursive walk makes.
const LIKE_DELEGATIONS: usize = 2;

/// The kinds of statement that keep one site each beyond that.
const MAIN_CASES: &[WordList] = &[
    WordList::Instruction,
    WordList::Invocation,
    WordList::Opaque,
    WordList::EscapingStatement,
    WordList::Exception,
];

pub(super) fn thin_out<'w>(scope: &Scope<'_, 'w>, mut roles: Vec<Role<'w>>) -> Vec<Role<'w>> {
    let mut counts: HashMap<(RoleKind, &str, &str), usize> = HashMap::new();
    let mut cases = HashSet::new();
    roles.retain(|role| {
        let write = Write::at(scope.analyzer, role.site);
        let effect = match write {
            Some(write) => (role.kind, write.verb(), Place::of(write.place).name()),
            None if role.site.is(Kind::FieldValue) || role.kind == RoleKind::MayFact => {
                (role.kind, role.site.name(), "")
            }
            None => (role.kind, "", ""),
        };
        let delegates = role.kind == RoleKind::StateWrite
            && write.is_some_and(|write| write.change == Change::Delegate);
        let count = counts.entry(effect).or_default();
        *count += 1;
        let is_main = |case: &str| {
            MAIN_CASES
                .iter()
                .any(|&list| scope.analyzer.vocabulary.starts(list, case))
        };
        let is_first_of_case = role.site.case(scope.analyzer).is_some_and(|case| {
            (is_main(case) || (!delegates && *count <= LIKE_CASES)) && cases.insert((effect, case))
        });
        is_first_of_case
            || *count
                <= if delegates {
                    LIKE_DELEGATIONS
                } else {
                    LIKE_SITES
                }
    });
    roles
}
