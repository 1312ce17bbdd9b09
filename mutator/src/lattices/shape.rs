//! Recognises a join or a meet by its body alone.

use crate::source::{Function, Kind, Node, Operands, Side, Sides, Workspace};
use crate::vocabulary::{Vocabulary, WordList};

/// The ways to combine two parts that can only go up.
const GROWING: &[&str] = &["|", "||", "|=", "max", "union", "union_with", "extend"];

/// An abstract `or`, `max` or choice has the body of a join, and is a transfer function.
const OPERATORS: &[&str] = &[
    "or", "bitor", "bit_or", "and", "bitand", "bit_and", "max", "min", "add", "select", "new",
];

pub(super) fn merges_by_shape(vocabulary: &Vocabulary, operands: &Operands<'_>) -> bool {
    let function = operands.function;
    let is_operator = OPERATORS
        .iter()
        .any(|name| function.name == *name || function.name.ends_with(&format!("_{name}")));
    if !operands.combines()
        || operands.ty().is_scalar()
        || is_operator
        || function.parameters.len() > 3
    {
        return false;
    }
    let sides = Sides::new(operands);
    let combinations = || {
        function.node().walk().filter(|node| {
            !node.name().starts_with(char::is_uppercase) && sides.split(*node).is_some()
        })
    };
    let only_grows = || {
        let is_growing =
            |node: Node<'_>| GROWING.contains(&node.name()) || node.name() == function.name;
        let in_analysis = vocabulary.has(WordList::Merge, &function.name)
            && vocabulary.has(WordList::Analysis, &function.path)
            && combinations().any(|node| GROWING.contains(&node.name()));
        (in_analysis
            || vocabulary.has(
                WordList::State,
                operands.ty().name.trim_end_matches("Value"),
            ))
            && combinations().next().is_some()
            && combinations().all(is_growing)
    };
    // Equal inputs stay, and all others go to top.
    let is_flat = || {
        let keeps_equals = |test: Node<'_>| {
            let kept = test.parent().and_then(Node::body).map(Node::unwrapped);
            test.name() == "=="
                && kept
                    .is_some_and(|kept| kept.all(Kind::Path).any(|path| path.binding().is_some()))
        };
        let gives_top = |result: &Node<'_>| vocabulary.mentions(WordList::Top, *result);
        combinations().next().is_some()
            && combinations().all(keeps_equals)
            && function.results().iter().any(gives_top)
    };
    only_grows() || is_flat() || bounds_taken(vocabulary, operands) == Some(Bounds::Hull)
}

/// Whether a lower bound is the least of two and an upper bound the greatest, which no refinement does.
pub(super) fn builds_a_hull(vocabulary: &Vocabulary, function: &Function) -> bool {
    let takes = |bound, chosen: &str, other: &str| {
        let named = |node: &Node<'_>| match node.kind() {
            Kind::Let => node
                .child(0)
                .is_some_and(|local| vocabulary.ends(bound, local.name())),
            Kind::FieldValue => vocabulary.is(bound, node.name()),
            _ => false,
        };
        let calls = |node: Node<'_>, name: &str| node.calls().any(|call| call.name() == name);
        function
            .node()
            .walk()
            .filter(named)
            .any(|node| calls(node, chosen) && !calls(node, other))
    };
    takes(WordList::Lower, "min", "max") && takes(WordList::Upper, "max", "min")
}

/// Whether `|` merges the results of an analysis. Beside arithmetic it is an abstract `or`, unless it takes a hull.
pub(super) fn is_join_operator(
    workspace: &Workspace,
    vocabulary: &Vocabulary,
    operands: &Operands<'_>,
) -> bool {
    let function = operands.function;
    if !matches!(function.name.as_str(), "bitor" | "bitor_assign" | "or")
        || !(vocabulary.has(WordList::Analysis, &function.path)
            || vocabulary.has(WordList::AnalysisKind, &function.path))
    {
        return false;
    }
    let methods = || {
        workspace
            .methods_of(&operands.ty().name)
            .map(|method| method.name.as_str())
    };
    let computes = function.module.contains("bits")
        || methods().any(|name| matches!(name, "add" | "bitxor" | "xor" | "not" | "shl" | "mul"));
    // A wrapper round bits is a set of flags, which serves many ends.
    let is_flags = workspace
        .type_named(&operands.ty().name, &function.file)
        .is_none_or(|ty| matches!(&ty.fields[..], [bits] if bits.ty.is_scalar()));
    !methods().any(|name| vocabulary.is(WordList::Join, name))
        && (builds_a_hull(vocabulary, function) || !(computes || is_flags))
        && (function.name != "or"
            || operands
                .function
                .node()
                .calls()
                .any(|call| matches!(call.name(), "extend" | "union")))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bounds {
    Hull,
    Overlap,
}

/// What a function makes of two ranges, if it takes the least of one pair of bounds and the greatest of the other.
pub(super) fn bounds_taken(vocabulary: &Vocabulary, operands: &Operands<'_>) -> Option<Bounds> {
    let picks = |call: &Node<'_>| call.name().ends_with("min") || call.name().ends_with("max");
    let function = operands.function;
    let is_of_values = vocabulary.has(WordList::Numeric, &operands.ty().name)
        || vocabulary.has(WordList::AnalysisKind, &function.path);
    if !operands.combines() || !is_of_values || function.node().calls().filter(picks).count() != 2 {
        return None;
    }
    let sides = Sides::new(operands);
    let mut pairs = function
        .node()
        .calls()
        .filter(picks)
        .filter_map(|call| Some((call, sides.split(call)?)));
    let ((first, (mine, theirs)), (second, _)) = (pairs.next()?, pairs.next()?);
    let is_least = |call: Node<'_>| call.name().ends_with("min");
    let bound = |input: Node<'_>| input.peeled().name().to_owned();
    let is_crossed = mine.peeled().is(Kind::Field) && bound(mine) != bound(theirs);
    if is_least(first) == is_least(second) || is_crossed {
        return None;
    }
    let starts_high = vocabulary.has(WordList::Upper, &bound(mine))
        && !vocabulary.has(WordList::Lower, &bound(mine));
    Some(if is_least(first) != starts_high {
        Bounds::Hull
    } else {
        Bounds::Overlap
    })
}

/// Whether it unites collections, or takes the greater of two parts, and sums nothing up.
pub(super) fn unites(operands: &Operands<'_>) -> bool {
    let sides = Sides::new(operands);
    let code = || operands.function.node().walk().skip(1);
    let grows = |node: Node<'_>| {
        GROWING.contains(&node.name()) || matches!(node.name(), "intersection" | "chain")
    };
    code().any(|node| grows(node) && sides.of(node) == Side::Both)
        && !code().any(|node| {
            matches!(
                node.name(),
                "+" | "+=" | "saturating_add" | "push" | "push_str"
            )
        })
}

/// Whether it compares one like field of its operands one way round, and another the other way.
pub(crate) fn nests_bounds(operands: &Operands<'_>) -> bool {
    let sides = Sides::new(operands);
    let comparisons = operands
        .function
        .node()
        .all(Kind::Binary)
        .filter(|test| matches!(test.name(), "<=" | ">="));
    let directions: Vec<bool> = comparisons
        .filter_map(|test| {
            let (left, right) = sides.split(test)?;
            (left.peeled().is(Kind::Field) && left.peeled().name() == right.peeled().name())
                .then(|| (test.name() == "<=") == (test.child(0) == Some(left)))
        })
        .collect();
    directions.contains(&true) && directions.contains(&false)
}
