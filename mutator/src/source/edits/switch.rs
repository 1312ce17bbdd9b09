//! Chooses the smallest node round a fault that `if active { mutated } else { original }` can replace.

use std::iter;

use mutate_model::{Switch, SwitchKind};

use crate::source::{Function, Kind, Node};

/// Methods whose result has a type that spells out the whole chain, closures included.
const ADAPTERS: &[&str] = &[
    "iter",
    "iter_mut",
    "into_iter",
    "keys",
    "values",
    "values_mut",
    "drain",
    "map",
    "filter",
    "filter_map",
    "flat_map",
    "flatten",
    "chain",
    "zip",
    "enumerate",
    "rev",
    "skip",
    "skip_while",
    "take",
    "take_while",
    "step_by",
    "peekable",
    "cloned",
    "copied",
    "union",
    "intersection",
    "difference",
];

/// `site` is the smallest node that holds every edit.
pub(super) fn choose(function: &Function, site: Node<'_>) -> Option<Switch> {
    if site.enclosing(Kind::Const).is_some() {
        return None;
    }
    let is_opaque = function.output.walk().any(|ty| ty.opaque);
    let mut type_may_differ = false;
    for node in iter::once(site).chain(site.ancestors()) {
        let parent = node.parent()?;
        type_may_differ = match node.kind() {
            _ if parent.is(Kind::Function) && !is_opaque => false,
            Kind::Closure => true,
            Kind::MethodCall => {
                ADAPTERS.contains(&node.name())
                    && (type_may_differ
                        || node == site
                        || node
                            .child(0)
                            .is_some_and(|receiver| !receiver.contains(site)))
            }
            Kind::Call
            | Kind::Struct
            | Kind::Statement
            | Kind::Binary
            | Kind::Assign
            | Kind::For
            | Kind::While => false,
            Kind::Block => node
                .tail()
                .is_some_and(|tail| is_opaque || (type_may_differ && tail.contains(site))),
            _ => type_may_differ,
        };
        let is_result = is_opaque
            && function
                .results()
                .iter()
                .any(|result| result.contains(node) || node.contains(*result));
        if let Some(kind) = kind_at(node, parent).filter(|_| !type_may_differ && !is_result) {
            return Some(Switch {
                range: node.range(),
                kind,
                in_const_fn: function.is_const,
            });
        }
    }
    None
}

/// Only places where temporaries already end are taken, so that no borrow is cut short.
fn kind_at(node: Node<'_>, parent: Node<'_>) -> Option<SwitchKind> {
    let value = if node.is_block_like() {
        SwitchKind::Block
    } else {
        SwitchKind::Expression
    };
    let binds = || {
        node.operands_of("&&")
            .iter()
            .any(|part| part.is(Kind::LetCondition))
    };
    match (node.kind(), parent.kind()) {
        (Kind::Statement, _) => Some(SwitchKind::Statement),
        (Kind::Let, _) => None,
        _ if node.is_pattern() || node.enclosing(Kind::Macro).is_some() => None,
        (_, Kind::If | Kind::While) if parent.condition() == Some(node) => {
            (!binds()).then_some(SwitchKind::Expression)
        }
        (_, Kind::Arm | Kind::Closure | Kind::For | Kind::While | Kind::Loop) => {
            (parent.body() == Some(node)).then_some(value)
        }
        (_, Kind::Block | Kind::If | Kind::Function) => Some(value),
        (_, Kind::Let) if parent.else_branch() == Some(node) => Some(value),
        (_, Kind::Let) => is_plain_initialiser(node, parent).then_some(SwitchKind::Expression),
        _ => None,
    }
}

/// A pattern may borrow from a place, and `&f()` keeps its temporary alive: neither can be wrapped.
fn is_plain_initialiser(value: Node<'_>, declaration: Node<'_>) -> bool {
    let by_value = declaration
        .child(0)
        .is_some_and(|pattern| pattern.is(Kind::Binding) && !pattern.text().starts_with("ref "));
    let is_place = matches!(
        value.kind(),
        Kind::Path | Kind::Field | Kind::Index | Kind::Unary | Kind::Paren
    );
    !value.is(Kind::Reference) && (by_value || !is_place)
}
