//! One statement that records or forgets something is skipped.

use mutate_mutator::{Fault, Kind, Node, RoleKind, WordList};

use super::{Body, quoted};

pub(super) fn faults<'w>(body: &Body<'_, 'w>, node: Node<'w>) -> Vec<Fault<'w>> {
    let step = node.with_try();
    let fault = || {
        let what = if node.is_call() {
            node.name()
        } else {
            node.label()
        };
        let says = format!("{} is skipped", quoted(node.text()));
        body.fault("wide-statement", node, what, says)
    };
    let output = &body.function.output;
    let skipped = match node.kind() {
        Kind::Assign if can_skip_assignment(body, node) => fault().remove(node),
        Kind::Call | Kind::MethodCall if can_skip_call(body, node) => {
            let is_discarded = |holder: &Node<'w>| holder.is(Kind::Let);
            if step.is_unused(body.analyzer) {
                fault().remove(step.parent().filter(is_discarded).unwrap_or(step))
            } else if body.results.contains(&node)
                && output.name.ends_with("Result")
                && output.success().is_unit()
            {
                fault().replace(node, "Ok(())")
            } else {
                return Vec::new();
            }
        }
        _ => return Vec::new(),
    };
    vec![skipped]
}

fn can_skip_call<'w>(body: &Body<'_, 'w>, call: Node<'w>) -> bool {
    let name = call.name();
    let never_returns = matches!(name, "exit" | "abort" | "unreachable_unchecked");
    // Without its marks a walk never ends, or only repeats work.
    let marks_a_visit = call
        .receiver()
        .is_some_and(|set| is_visited_set(set.label()));
    let advances = call.receiver().is_some_and(|list| {
        matches!(name, "next" | "pop" | "pop_front" | "remove") && is_tested_by_loop(list, call)
    });
    let is_cache = call
        .receiver()
        .is_some_and(|table| name == "insert" && body.has(WordList::Cache, table.label()));
    let callee = body.analyzer.called_operation(call);
    let only_refines =
        callee.is_some_and(|it| body.analyzer.operation_kind(it.function) == Some(RoleKind::Meet));
    !(name.starts_with(char::is_uppercase)
        || only_refines
        || never_returns
        || marks_a_visit
        || advances
        || is_cache)
}

pub(super) fn is_visited_set(name: &str) -> bool {
    ["visited", "visiting", "seen"]
        .iter()
        .any(|word| name.contains(word))
}

fn can_skip_assignment<'w>(body: &Body<'_, 'w>, assignment: Node<'w>) -> bool {
    let (Some(place), Some(value)) = (assignment.child(0), assignment.child(1)) else {
        return false;
    };
    let counts = matches!(assignment.name(), "+=" | "-=") && value.is_literal("1");
    // A loop that does not advance, or whose flag is not reset, never ends.
    let drives_a_loop = !value.is_literal("true")
        && assignment.name() != "|="
        && place.is(Kind::Path)
        && is_tested_by_loop(place, assignment);
    assignment.can_be_skipped()
        && !counts
        && !drives_a_loop
        && !is_visited_set(place.label())
        && !body.has(WordList::Position, place.label())
}

/// Whether the nearest loop round `step` decides by `variable` whether to go on.
fn is_tested_by_loop(variable: Node<'_>, step: Node<'_>) -> bool {
    let looping = step.ancestors().find(|outer| outer.is_loop());
    let mentions = |test: Node<'_>| test.names().any(|name| name == variable.label());
    looping.is_some_and(|looping| match looping.condition() {
        Some(test) => mentions(test),
        None => looping.is(Kind::Loop),
    })
}
