//! Whether the compiler needs a piece of code to infer a type, so that an edit must not delete it.

use std::iter;

use crate::source::{Kind, Node};

/// Whether `text`, such as `None`, would have no known type in place of `value`.
pub(super) fn takes_its_type_from(value: Node<'_>, text: &str) -> bool {
    let is_jump = matches!(
        text.split(' ').next(),
        Some("return" | "continue" | "break")
    );
    if !is_generic(text) && !is_jump {
        return false;
    }
    let choices = iter::successors(Some(value), |branch| choice_of(*branch));
    let whole = choices.last().unwrap_or(value);
    let is_inferred = whole.parent().is_some_and(|holder| match holder.kind() {
        Kind::Let => holder.child(0).and_then(Node::declared_type).is_none(),
        Kind::MethodCall => {
            holder.receiver() == Some(whole) || matches!(holder.name(), "extend" | "chain")
        }
        Kind::For => holder.last_child() != Some(whole),
        kind => matches!(
            kind,
            Kind::LetCondition | Kind::Match | Kind::Try | Kind::Reference
        ),
    });
    let gives_the_type =
        |other| !value.contains(other) && !other.diverges() && !is_generic(other.text());
    is_inferred && !whole.lazy_outcomes().any(gives_the_type)
}

fn is_generic(text: &str) -> bool {
    let ends = ["None", "default(", "new(", "empty(", "[]"];
    ends.iter()
        .any(|end| text.trim_end_matches(')').ends_with(end))
}

/// The block, `if`, `match` or parentheses whose value `branch` can be.
fn choice_of(branch: Node<'_>) -> Option<Node<'_>> {
    let parent = branch.parent()?;
    match parent.kind() {
        Kind::Arm if parent.body() == Some(branch) => parent.parent(),
        Kind::Block if parent.tail() == Some(branch) => Some(parent),
        Kind::If if parent.condition() != Some(branch) => Some(parent),
        Kind::Paren => Some(parent),
        _ => None,
    }
}

/// Whether code uses a local from outside it that was declared without a full type, as by `Vec::new()`.
pub(super) fn settles_a_type(code: Node<'_>) -> bool {
    let is_filled_elsewhere = |binding: Node<'_>| {
        let calls = binding
            .uses()
            .filter(|used| used.range().end < code.range().start)
            .filter_map(Node::parent);
        let mut fills = calls.filter(|call| matches!(call.name(), "push" | "push_back" | "insert"));
        fills.any(|fill| {
            fill.arguments()
                .all(|value| !value.is(Kind::Literal) && !is_open_ended(value))
        })
    };
    let mut outer_locals = code
        .walk()
        .filter_map(Node::binding)
        .filter(|binding| !code.contains(*binding));
    outer_locals.any(
        |binding| match (binding.declared_type(), binding.parent()) {
            (Some(ty), _) => {
                ty.walk().any(|part| part.is("_"))
                    && binding
                        .initialiser()
                        .is_none_or(|value| value.name() != "collect")
            }
            (None, Some(holder)) if holder.is(Kind::Let) => {
                let value = holder.child(1);
                let is_used_only_here = || binding.uses().all(|used| code.contains(used));
                (value.is_none_or(is_open_ended) && !is_filled_elsewhere(binding))
                    || (value.is_some_and(may_omit_type_arguments) && is_used_only_here())
            }
            _ => false,
        },
    )
}

/// A struct literal or a variant such as `Value::Top` need not mention the arguments of its type.
fn may_omit_type_arguments(value: Node<'_>) -> bool {
    value.outcomes().into_iter().any(|outcome| {
        matches!(outcome.kind(), Kind::Struct | Kind::Path)
            && outcome.name().starts_with(char::is_uppercase)
            && outcome.name().contains(char::is_lowercase)
            && outcome.name() != "Self"
            && outcome.qualifier() != Some("Self")
    })
}

fn is_open_ended(value: Node<'_>) -> bool {
    match value.kind() {
        Kind::Call => {
            matches!(value.name(), "new" | "default" | "with_capacity")
                && value.qualifier() != Some("Self")
        }
        Kind::Macro => value.child(0).is_none_or(is_open_ended),
        Kind::MethodCall => matches!(value.name(), "collect" | "into"),
        Kind::Closure => true,
        _ => value.text() == "None",
    }
}
