//! Finds the careful answers of functions that say whether something may happen.

use crate::role::{Role, RoleKind};
use crate::scope::Scope;
use crate::sites::Guard;
use crate::source::{Kind, Node};
use crate::vocabulary::WordList;

/// Each careful literal, and the computed answers: the last, or in a walk of the program each arm's.
pub(super) fn find<'w>(scope: &Scope<'_, 'w>) -> Vec<Role<'w>> {
    let Some(careful) = scope
        .analyzer
        .careful_answer(scope.function)
        .filter(|_| is_about_programs(scope))
    else {
        return Vec::new();
    };
    let results = scope.function.results();
    let last = results
        .iter()
        .rfind(|result| !result.is(Kind::Literal))
        .copied();
    let is_site = |result: &Node<'w>| match result.kind() {
        Kind::Literal => result.is_literal(&careful.to_string()),
        // A guarantee loses its conditions one by one instead.
        _ if topic(scope, *result).0 == RoleKind::MayFact && !careful => false,
        _ => Some(*result) == last || result.case(scope.analyzer).is_some(),
    };
    let role = |site| {
        let (kind, evidence) = topic(scope, site);
        scope.role(kind, site, evidence)
    };
    results.into_iter().filter(is_site).map(role).collect()
}

fn is_about_programs(scope: &Scope<'_, '_>) -> bool {
    let function = scope.function;
    let is_of_text = function
        .parameters
        .iter()
        .any(|input| scope.has(WordList::NonState, &input.ty.name) || input.ty.is("str"));
    let compares_numbers = function
        .parameters
        .iter()
        .all(|input| scope.has(WordList::Numeric, &input.ty.name))
        && scope.has(WordList::Overlap, &function.name)
        && !scope.has_any(
            &[WordList::Storage, WordList::Alias, WordList::MayFact],
            &function.path,
        );
    (scope.is_analysis
        && !is_of_text
        && !compares_numbers
        && !scope.has(WordList::OtherLatticeUse, &function.path))
        || scope.walks_program
        || function
            .owner_name()
            .is_some_and(|owner| scope.has(WordList::StatementType, owner))
        || (scope.has(WordList::May, &function.name)
            && scope.has(WordList::Overlap, &function.name))
}

fn topic<'w>(scope: &Scope<'_, 'w>, answer: Node<'w>) -> (RoleKind, &'static str) {
    let has = |list| scope.has(list, &scope.function.name);
    let is_for_unknown = || {
        Guard::around(answer)
            .next()
            .is_some_and(|guard| scope.unseen(guard).is_some())
    };
    let overlaps = has(WordList::Overlap) || scope.analyzer.asks_for_a_conflict(scope.function);
    if has(WordList::Disjoint) || (overlaps && !has(WordList::Must)) {
        (RoleKind::Alias, "says whether two places overlap")
    } else if has(WordList::Must) {
        (RoleKind::MayFact, "denies that something must hold")
    } else if has(WordList::Exception) {
        (
            RoleKind::ExceptionalEdge,
            "says whether a statement may throw",
        )
    } else if has(WordList::Escape) {
        (RoleKind::Escape, "says whether a value escapes")
    } else if is_for_unknown() || (!has(WordList::May) && !has(WordList::Taint)) {
        (
            RoleKind::Unknown,
            "says whether a statement may have an effect",
        )
    } else if has(WordList::May) {
        (RoleKind::MayFact, "says whether something may hold")
    } else {
        (
            RoleKind::StateWrite,
            "says whether an expression is tainted",
        )
    }
}
