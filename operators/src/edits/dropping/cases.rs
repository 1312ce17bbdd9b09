//! Names the case of a `match` that some code is in, for sentences and ids.

use mutate_mutator::{Function, Kind, Node, Operands, Side, Sides};

/// The variants that lead to some code, with the left operand's first: "`(Range, _)`".
pub(crate) fn case_of<'w>(function: &'w Function, code: Node<'w>) -> String {
    let Some(arm) = code.enclosing(Kind::Arm) else {
        return String::new();
    };
    let parts = first_alternative(arm);
    if parts.iter().all(|part| variant_of(*part).is_none()) {
        let rest = if arm.condition().is_some() {
            "a guarded case"
        } else {
            "other cases"
        };
        return rest.to_owned();
    }
    let names = by_operand(function, arm).unwrap_or_else(|| {
        parts
            .iter()
            .map(|part| variant_of(*part).unwrap_or("_"))
            .collect()
    });
    match names[..] {
        [name] => format!("`{name}`"),
        _ => format!("`({})`", names.join(", ")),
    }
}

/// The variant of each operand, from an arm that matches one of them and from the arms round it.
fn by_operand<'w>(function: &'w Function, arm: Node<'w>) -> Option<Vec<&'w str>> {
    let [own] = first_alternative(arm)[..] else {
        return None;
    };
    let sides = Sides::new(&Operands::of(function)?);
    let variant = |side| {
        let outer = arm.ancestors().filter(|outer| outer.is(Kind::Arm));
        let parts = std::iter::once(own).chain(outer.flat_map(first_alternative));
        parts
            .filter(|part| sides.of_pattern(*part) == side)
            .find_map(variant_of)
            .unwrap_or("_")
    };
    matches!(sides.of_pattern(own), Side::Left | Side::Right)
        .then(|| vec![variant(Side::Left), variant(Side::Right)])
}

/// `Some` and `Ok` say less than a variant inside them.
fn variant_of(pattern: Node<'_>) -> Option<&str> {
    if matches!(pattern.text(), "true" | "false") {
        return Some(pattern.text());
    }
    let names = || pattern.all(Kind::VariantPattern).map(Node::name);
    names()
        .find(|name| !matches!(*name, "Some" | "Ok"))
        .or_else(|| names().next())
}

fn first_alternative(arm: Node<'_>) -> Vec<Node<'_>> {
    alternatives(arm).into_iter().next().unwrap_or_default()
}

/// The parts of each alternative of an arm's pattern: two for a pair, else one.
pub(super) fn alternatives(arm: Node<'_>) -> Vec<Vec<Node<'_>>> {
    let Some(pattern) = arm.child(0) else {
        return Vec::new();
    };
    let cases: Vec<_> = if pattern.is(Kind::OrPattern) {
        pattern.children().collect()
    } else {
        vec![pattern]
    };
    cases
        .into_iter()
        .map(|case| {
            if case.is(Kind::TuplePattern) {
                case.children().map(without_reference).collect()
            } else {
                vec![without_reference(case)]
            }
        })
        .collect()
}

fn without_reference(pattern: Node<'_>) -> Node<'_> {
    pattern
        .child(0)
        .filter(|_| pattern.name() == "&")
        .unwrap_or(pattern)
}
