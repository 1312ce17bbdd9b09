//! Finds the requests for more work that are made out of sight of a solver's loop.

use std::collections::HashSet;

use crate::analyzer::Analyzer;
use crate::role::{Role, RoleKind};
use crate::source::{Function, Kind, Node, reach};
use crate::vocabulary::WordList;

pub(super) fn find<'w>(analyzer: &Analyzer<'w>) -> Vec<Role<'w>> {
    let solvers: Vec<_> = analyzer
        .roles(RoleKind::Solver)
        .filter_map(|role| analyzer.solver(role))
        .collect();
    let known: HashSet<Node<'w>> = solvers
        .iter()
        .flat_map(|solver| &solver.requeues)
        .map(|(_, call)| *call)
        .chain(analyzer.roles.iter().map(|role| role.site))
        .collect();
    let rounds: HashSet<usize> = solvers
        .iter()
        .flat_map(|solver| reach(analyzer.workspace, solver.node, 1))
        .map(|callee| callee.id)
        .collect();
    let words = &analyzer.vocabulary;
    let mut roles = Vec::new();
    for function in analyzer.functions().filter(|function| {
        analyzer.is_analysis_code(function)
            && !words.rewrites(function)
            && !analyzer.changes_a_program(function)
            && !solvers
                .iter()
                .any(|solver| solver.function.id == function.id && solver.node.is_loop())
    }) {
        let is_a_round = (rounds.contains(&function.id)
            || words.has(WordList::Fixpoint, &function.path))
            && analyzer.lattices.kind_of(function).is_none();
        for node in function.node().walk().filter(|node| !known.contains(node)) {
            if queues(analyzer, node) {
                roles.push(Role::new(
                    RoleKind::Requeue,
                    function,
                    node,
                    "it fills a solver's worklist",
                ));
            } else if is_a_round && reports_a_change(analyzer, function, node) {
                roles.push(Role::new(
                    RoleKind::Requeue,
                    function,
                    node,
                    "it tells a solver of a change",
                ));
            }
        }
    }
    roles
}

/// `self.worklist.push(next);` or `solver.enqueue(next);`, on a list that the function does not own.
fn queues<'w>(analyzer: &Analyzer<'w>, call: Node<'w>) -> bool {
    let words = &analyzer.vocabulary;
    let Some(list) = call
        .receiver()
        .filter(|_| call.arguments().next().is_some())
    else {
        return false;
    };
    let adds = words.starts(WordList::Grow, call.name());
    let is_named = words.starts(WordList::SolverQueue, call.name())
        || (adds
            && (words.has(WordList::SolverQueue, call.name())
                || words.ends(WordList::SolverQueue, list.label())))
        || (adds
            && words.has(WordList::Worklist, call.name())
            && words.has(WordList::Branch, call.name()));
    is_named && list.root().initialiser().is_none() && call.is_unused(analyzer)
}

/// `changed = true`, where the function returns that flag.
fn reports_a_change(analyzer: &Analyzer<'_>, function: &Function, node: Node<'_>) -> bool {
    let raises = node.is(Kind::Assign)
        && node
            .last_child()
            .is_some_and(|value| value.is_literal("true"));
    let flag = node.child(0).filter(|_| raises).and_then(Node::binding);
    flag.is_some_and(|flag| {
        analyzer.vocabulary.has(WordList::Changed, flag.name())
            && function
                .results()
                .iter()
                .flat_map(|result| result.walk())
                .any(|read| read.binding() == Some(flag))
    })
}
