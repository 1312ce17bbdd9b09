//! The writes that give up a resource.

use super::{Evidence, Site, Topic};
use crate::role::RoleKind;
use crate::sites::{Change, Guard};
use crate::vocabulary::WordList;

pub(super) const TOPIC: Topic = Topic {
    kind: RoleKind::Release,
    own,
    guarded: |site, guard| {
        (site.is_in_case(guard, WordList::Release) && site.write.change != Change::Add)
            .then_some("in the arm for a release")
    },
    named: |site| {
        names_release(site, &site.scope.function.name)
            .then_some("in a function named for a release")
    },
};

fn own(site: &Site<'_, '_>) -> Evidence {
    let (scope, write) = (site.scope, site.write);
    let words = &scope.analyzer.vocabulary;
    let is_ledger = |name: &str| {
        words.has(WordList::Release, name)
            && words.ends(WordList::StatusTable, name)
            && !name.starts_with("free")
    };
    let is_in_arm = || {
        Guard::around(write.node).any(|guard| {
            site.is_in_case(guard, WordList::Release) && guard.is_of_program(scope.analyzer)
        })
    };
    let only_inspects = words.starts(WordList::Check, &scope.function.name) && !scope.walks_program;
    if !site.records() || !scope.is_near_analysis() || only_inspects {
        None
    } else if site.stores(WordList::Released)
        || (write.is_keyed()
            && (site.says(WordList::Released)
                || (is_ledger(site.place.name())
                    && write.verb() != "push"
                    && (write.change != Change::Delegate
                        || words.starts(WordList::Grow, write.verb())))))
    {
        Some("marks something as released")
    } else if names_release(site, write.verb()) && scope.reaches_state(write) {
        Some("calls the state's release")
    } else {
        let is_recorded = words.starts(WordList::Grow, write.verb()) && is_ledger(write.verb());
        (is_recorded && is_in_arm()).then_some("records a release, in the arm for one")
    }
}

/// `release`, `handle_free` and `drop_place` do, but not `free_variables` or `close_over_edge`.
fn names_release(site: &Site<'_, '_>, name: &str) -> bool {
    let words = &site.scope.analyzer.vocabulary;
    let is_handler = words.starts(WordList::TransferVerb, name)
        || words.starts(WordList::Grow, name)
        || words.is(WordList::Release, name);
    (words.ends(WordList::Release, name) && is_handler)
        || (words.starts(WordList::Release, name) && words.ends(WordList::Resource, name))
}
