//! Finds the statements and values through which an analysis accounts for what a program does.

mod cases;
mod edges;
mod queries;
mod repeats;
mod returns;
mod state;
mod steps;
mod summaries;
mod topics;
pub(super) mod transfers;
mod unknowns;
mod uses;
mod values;

use crate::analyzer::Analyzer;
use crate::role::{Role, RoleKind};
use crate::scope::Scope;
use crate::sites::{Omission, Strengthening, Write};
use crate::vocabulary::WordList;
use state::StateWrites;

pub(super) fn find<'w>(analyzer: &Analyzer<'w>) -> Vec<Role<'w>> {
    let state = StateWrites::default();
    let scopes = analyzer
        .functions()
        .filter_map(|function| Scope::of(analyzer, function));
    scopes.flat_map(|scope| find_in(&scope, &state)).collect()
}

fn find_in<'w>(scope: &Scope<'_, 'w>, state: &StateWrites) -> Vec<Role<'w>> {
    let (analyzer, function) = (scope.analyzer, scope.function);
    let mut roles = Vec::new();
    let mut writes = Vec::new();
    if !scope.is_lattice_operation() {
        if !scope.is_maintenance() {
            writes = scope.without_new_guarantees(Write::all_in(analyzer, function.node()));
            roles.extend(unknowns::find(scope, state, &writes));
            roles.extend(edges::find(scope, &writes));
            roles.extend(topics::find(scope, state, &writes, &roles));
        }
        for role in [queries::find, returns::find, summaries::find, values::find]
            .into_iter()
            .flat_map(|find| find(scope))
        {
            if roles.iter().all(|earlier| earlier.site != role.site)
                && Omission::of(analyzer, function, role.site).is_some()
            {
                roles.push(role);
            }
        }
    }
    roles.extend(transfers::corners(scope));
    roles.extend(steps::find(scope, &roles));
    roles.extend(cases::find(scope, &writes, &roles));
    for role in &mut roles {
        if role.kind == RoleKind::SummaryEffect && summaries::is_of_one_statement(scope, role.site)
        {
            role.kind = RoleKind::StateWrite;
        }
    }
    roles.extend(weak_updates(scope));
    repeats::thin_out(scope, roles)
}

fn weak_updates<'w>(scope: &Scope<'_, 'w>) -> Vec<Role<'w>> {
    let (analyzer, function) = (scope.analyzer, scope.function);
    let sites = function
        .node()
        .walk()
        .filter(|&node| scope.is_analysis || scope.has(WordList::May, node.name()));
    let weak = sites.filter(|&node| Strengthening::at(analyzer, function, node).is_some());
    weak.map(|site| {
        scope.role(
            RoleKind::MayFact,
            site,
            "keeps to what may hold, where a stronger claim would compile",
        )
    })
    .collect()
}
