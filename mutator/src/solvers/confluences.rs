//! Finds the calls that make one state of those on several paths, whatever they are named.

use std::collections::HashSet;

use super::FixpointLoop;
use super::paths::{is_folding_function, path_iteration};
use crate::source::{Function, Kind, Node, Operands, Workspace, reach};
use crate::vocabulary::{Vocabulary, WordList};

/// A call of a binary operation, for each neighbour of a point in a graph.
pub(crate) struct Confluence<'w> {
    pub function: &'w Function,
    pub callees: Vec<&'w Function>,
    /// Whether a loop repeats it until nothing changes.
    pub in_solver: bool,
}

pub(crate) fn confluences<'w>(
    workspace: &'w Workspace,
    vocabulary: &Vocabulary,
    loops: &[FixpointLoop<'w>],
) -> Vec<Confluence<'w>> {
    let called: HashSet<usize> = loops
        .iter()
        .flat_map(|found| reach(workspace, found.node, 2))
        .map(|callee| callee.id)
        .collect();
    let looping: HashSet<Node<'w>> = loops.iter().map(|found| found.node).collect();
    let binary: HashSet<&str> = workspace
        .functions
        .iter()
        .filter(|function| is_combination(function))
        .map(|function| function.name.as_str())
        .collect();
    let mut found = Vec::new();
    for function in workspace
        .functions
        .iter()
        .filter(|function| !vocabulary.rewrites(function))
    {
        let uses = function.node().walk().filter(|node| {
            binary.contains(node.name()) && (node.is_call() || is_folding_function(*node))
        });
        for call in uses {
            let in_solver = called.contains(&function.id)
                || call.ancestors().any(|outer| looping.contains(&outer));
            let is_named = vocabulary.has_any(
                &[WordList::Join, WordList::Meet, WordList::Merge],
                call.name(),
            );
            let merges_paths = match path_iteration(vocabulary, call) {
                Some(_) => is_named || (in_solver && accumulates(call)),
                None => {
                    let is_tested = call.parent().is_some_and(|parent| {
                        parent.condition() == Some(call) || parent.name() == "|="
                    });
                    let repeats = call.ancestors().any(|outer| looping.contains(&outer));
                    repeats
                        && (vocabulary.has(WordList::Join, call.name()) || (is_named && is_tested))
                }
            };
            if merges_paths {
                found.push(Confluence {
                    function,
                    callees: targets(workspace, call),
                    in_solver,
                });
            }
        }
    }
    found.retain(|site| !site.callees.is_empty());
    found
}

fn is_combination(function: &Function) -> bool {
    Operands::of(function).is_some_and(|operands| operands.combines() && !operands.ty().is_scalar())
}

/// A call through a trait makes the method a merge in every impl, and its namesakes in that trait too.
fn targets<'w>(workspace: &'w Workspace, call: Node<'w>) -> Vec<&'w Function> {
    let mut callees = if call.is_call() {
        workspace.resolve(call)
    } else {
        workspace
            .functions_named(call.name())
            .filter(|function| {
                function.owner_name() == call.qualifier() || function.trait_name.is_some()
            })
            .collect()
    };
    if callees.len() > 1 {
        let is_near = |callee: &&Function| callee.file.path == call.file.path;
        let any_near = callees
            .iter()
            .any(|callee| is_near(callee) && callee.trait_name.is_none());
        callees.retain(|callee| {
            if any_near {
                is_near(callee)
            } else {
                callee.trait_name.is_some()
            }
        });
    }
    callees.retain(|callee| is_combination(callee));
    callees
}

/// Whether a call's result is kept: in its own operand, in a fold, or after a test for a change.
fn accumulates(call: Node<'_>) -> bool {
    let is_arithmetic = ["add", "sub", "mul", "div", "min", "max"]
        .iter()
        .any(|name| call.name().ends_with(name));
    !is_arithmetic
        && call
            .ancestors()
            .take_while(|outer| !outer.is(Kind::For))
            .all(|outer| {
                !outer.is(Kind::Arm)
                    || outer
                        .child(0)
                        .is_some_and(|pattern| matches!(pattern.name(), "Some" | "Occupied"))
            })
}
