//! Gives the lattice operations their roles, and finds the widenings and refinements of one operand.

use super::orders::unnamed_order;
use crate::analyzer::Analyzer;
use crate::role::{Role, RoleKind};
use crate::source::{Function, Passing};
use crate::vocabulary::WordList;

pub(super) fn find<'w>(analyzer: &Analyzer<'w>) -> Vec<Role<'w>> {
    let role_of = |function: &'w Function| match analyzer.lattices.operations.get(&function.id) {
        Some(operation) => Some(Role {
            evidence: operation.evidence.clone(),
            ..Role::new(operation.kind, function, function.node(), "")
        }),
        None => unary(analyzer, function).or_else(|| unnamed_order(analyzer, function)),
    };
    analyzer.functions().filter_map(role_of).collect()
}

fn unary<'w>(analyzer: &Analyzer<'w>, function: &'w Function) -> Option<Role<'w>> {
    let vocabulary = &analyzer.vocabulary;
    let changed = function
        .parameters
        .iter()
        .map(|parameter| &parameter.ty)
        .find(|ty| ty.passing == Passing::Mutable);
    let result = function.output.success();
    let state = if result.is_unit() || result.is("bool") {
        changed?
    } else {
        result
    };
    let is_domain = analyzer.is_domain(&state.name);
    let takes_state = function
        .parameters
        .iter()
        .any(|parameter| parameter.ty.is(&state.name));
    let is_state = is_domain
        || (analyzer.is_analysis_code(function) && vocabulary.has(WordList::State, &state.name));
    let is = |kind, list, fits: bool| {
        analyzer.is_assigned(function, kind)
            || (fits && takes_state && vocabulary.starts(list, &function.name))
    };
    let (kind, why) = if is(RoleKind::Widening, WordList::Widen, is_state) {
        (RoleKind::Widening, "named as a widening")
    } else if is(RoleKind::Meet, WordList::Refine, is_domain)
        || is(RoleKind::Meet, WordList::Meet, is_domain)
        || is(RoleKind::Meet, WordList::Intersect, is_domain)
    {
        (RoleKind::Meet, "named as a refinement")
    } else {
        return None;
    };
    Some(
        Role::new(kind, function, function.node(), why)
            .and(format!("it changes one `{}`", state.name)),
    )
}
