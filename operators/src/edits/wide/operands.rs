//! An expression loses one side or one element, a bound is off by one, or like operands are swapped.

use mutate_mutator::{Fault, Kind, Node, Operands, Passing, RoleKind, Side, WordList};

use super::{Body, SINCE, is_constant, quoted, without_operand};
use crate::edits::dropping::{Combination, Operation};

/// Longer operands are not the kind that a person mixes up.
const SWAPPED_BYTES: usize = 80;

pub(super) fn faults<'w>(body: &Body<'_, 'w>, node: Node<'w>) -> Vec<Fault<'w>> {
    let mut faults = match node.kind() {
        Kind::Binary => {
            let bound = comparison(body, node).or_else(|| arithmetic(body, node));
            bound.into_iter().chain(lost_bits(body, node)).collect()
        }
        Kind::Call | Kind::MethodCall => {
            let mut faults = lost_sides(body, node);
            faults.extend(step_of_one(body, node).or_else(|| swapped(body, node)));
            faults
        }
        Kind::Struct => (swapped_fields(body, node).into_iter())
            .chain(lost_operands(body, node))
            .collect(),
        Kind::Macro | Kind::Array => lost_elements(body, node),
        _ => Vec::new(),
    };
    // A meet that loses a side is only less precise. A join of one part has these as named faults.
    let is_only_part = |whole: Node<'w>| {
        let parts = whole.children().count() - usize::from(whole.is(Kind::Call));
        body.results.contains(&whole) && parts == 1
    };
    let mut holders = node.ancestors().filter(|it| !it.is(Kind::FieldValue));
    let is_covered = body.is(RoleKind::Join)
        && node.is(Kind::Binary)
        && holders
            .next()
            .is_some_and(|it| matches!(it.kind(), Kind::Call | Kind::Struct) && is_only_part(it));
    if body.is(RoleKind::Meet) || is_covered {
        faults.retain(|fault| fault.variant() != "wide-side");
    }
    faults
}

fn side_fault<'w>(body: &Body<'_, 'w>, whole: Node<'w>, lost: Node<'w>) -> Fault<'w> {
    let says = format!("`{}` loses {}", whole.name(), quoted(lost.text()));
    body.fault("wide-side", whole, lost.label(), says)
        .same_as(lost, "lost")
}

/// A function that builds one value from two like operands gives back one of them.
fn lost_operands<'w>(body: &Body<'_, 'w>, result: Node<'w>) -> Vec<Fault<'w>> {
    let is_only_result = body.results.len() == 1 && body.results.contains(&result);
    if !is_only_result {
        return Vec::new();
    }
    let operation = Operation::new(body.analyzer, body.function, "result").filter(|it| {
        it.operands.combines() && body.analyzer.operation_kind(body.function).is_none()
    });
    let losses = operation.iter().flat_map(Operation::result_losses);
    losses
        .map(|(_, fault)| fault.as_variant("wide-side").since(SINCE))
        .collect()
}

/// `a | b` or `a & b`. A borrowed operand would not have the type of the result.
fn lost_bits<'w>(body: &Body<'_, 'w>, binary: Node<'w>) -> Vec<Fault<'w>> {
    let is_plain = |side: Node<'w>| {
        let ty = body.analyzer.workspace.type_of(side);
        !side.is(Kind::Reference) && ty.is_none_or(|ty| ty.passing == Passing::Owned)
    };
    if !matches!(binary.name(), "|" | "&") || !binary.children().all(is_plain) {
        return Vec::new();
    }
    let can_go = |side: &Node<'w>| {
        let kept = binary.children().find(|other| other != side);
        let is_chain = side.is(Kind::Binary) && side.name() == binary.name();
        !is_chain && !kept.is_some_and(is_constant)
    };
    let lose = |lost| without_operand(side_fault(body, binary, lost), binary, lost);
    binary.children().filter(can_go).map(lose).collect()
}

/// `max`, `min`, `chain`, `union`, `or`, and any of the project's own functions that make one value of two.
fn lost_sides<'w>(body: &Body<'_, 'w>, call: Node<'w>) -> Vec<Fault<'w>> {
    let analyzer = body.analyzer;
    let [left, right] = call.inputs().take(3).collect::<Vec<_>>()[..] else {
        return Vec::new();
    };
    let keep = |kept: Node<'w>, lost| side_fault(body, call, lost).replace(call, kept.as_operand());
    let is_method = call.is(Kind::MethodCall);
    match call.name() {
        "chain" if is_method => vec![
            keep(left, right),
            side_fault(body, call, left).replace(left, format!("{}.take(0)", left.text())),
        ],
        "or" | "or_else" if is_method && analyzer.workspace.resolve(call).is_empty() => {
            vec![side_fault(body, call, right).delete(call, left.range().end..call.range().end)]
        }
        "max" | "min" if !right.is(Kind::Reference) => [(left, right), (right, left)]
            .into_iter()
            .filter(|(kept, _)| !kept.is(Kind::Literal))
            .map(|(kept, lost)| keep(kept, lost))
            .collect(),
        name => {
            let callees = analyzer.workspace.resolve(call).into_iter();
            let combining =
                |callee| Operands::of(callee).filter(|it| it.combines() && !it.ty().is_scalar());
            let by_signature: Option<Vec<Operands>> = callees.map(combining).collect();
            let callee = (analyzer.called_operation(call).filter(Operands::combines))
                .or_else(|| by_signature?.first().copied());
            // Either operand of a meet alone is only less precise.
            let refines = callee.is_some_and(|it| analyzer.plays(it.function, RoleKind::Meet));
            let combination = Combination::at(analyzer, body.function, call)
                .filter(|it| !it.is_in_place && !refines && (callee.is_some() || name == "union"));
            let lose = |side, lost| {
                combination
                    .as_ref()?
                    .lose(analyzer, side, side_fault(body, call, lost))
            };
            [lose(Side::Right, right), lose(Side::Left, left)]
                .into_iter()
                .flatten()
                .collect()
        }
    }
}

/// An element of `vec![a, b]`, or of an array that is only iterated over.
fn lost_elements<'w>(body: &Body<'_, 'w>, list: Node<'w>) -> Vec<Fault<'w>> {
    let holder = list.ancestors().find(|it| !it.is(Kind::Reference));
    let has_no_fixed_length = match list.kind() {
        Kind::Macro => list.name() == "vec",
        _ => holder.is_some_and(|it| {
            it.is(Kind::For) || matches!(it.name(), "iter" | "into_iter" | "extend" | "contains")
        }),
    };
    let is_result = body.results.contains(&list);
    if !has_no_fixed_length || list.text().contains(';') || (list.child(1).is_none() && !is_result)
    {
        return Vec::new();
    }
    let lose = |element: Node<'w>| {
        let says = format!("the list loses {}", quoted(element.text()));
        body.fault("wide-element", list, element.label(), says)
            .without_element(element)
    };
    list.children().map(lose).collect()
}

/// Whether code counts items or work. To be off by one there panics, or changes nothing.
fn is_a_count<'w>(body: &Body<'_, 'w>, code: Node<'w>) -> bool {
    let counts = |name: &str| {
        body.has(WordList::WorkUnit, name) || matches!(name, "len" | "capacity" | "count")
    };
    code.names().any(counts)
}

fn comparison<'w>(body: &Body<'_, 'w>, test: Node<'w>) -> Option<Fault<'w>> {
    let other = match test.name() {
        "<=" | ">=" if body.safe_answer == Some(false) && body.is_part_of_result(test) => {
            return None;
        }
        "<" => "<=",
        "<=" => "<",
        ">" => ">=",
        ">=" => ">",
        _ => return None,
    };
    // `if a < b { a } else { b }` gives the same for equal values either way.
    let chooses_a_side = test.parent().and_then(Node::body).is_some_and(|then| {
        let chosen = then.unwrapped();
        let chosen = chosen
            .child(1)
            .filter(|_| chosen.is(Kind::Assign))
            .unwrap_or(chosen);
        test.children()
            .any(|side| side.peeled().text() == chosen.peeled().text())
    });
    let is_a_size =
        test.children().any(|side| side.is(Kind::Literal)) && test.text().contains("len()");
    let says = format!("{} is off by one: it tests `{other}`", quoted(test.text()));
    (!chooses_a_side && (is_a_size || !is_a_count(body, test))).then(|| {
        body.fault("wide-bound", test, test.label(), says)
            .rename(test, other)
    })
}

/// `n + 1` loses its step, and any other sum or difference takes the wrong sign.
fn arithmetic<'w>(body: &Body<'_, 'w>, sum: Node<'w>) -> Option<Fault<'w>> {
    let other = match sum.name() {
        "+" => "-",
        "-" => "+",
        _ => return None,
    };
    let step = sum.last_child()?;
    let is_text = step.is(Kind::Reference) || sum.text().contains('"');
    if is_text || is_a_count(body, sum) || sum.parent()?.is(Kind::Index) {
        return None;
    }
    let code = quoted(sum.text());
    Some(if step.is_literal("1") {
        let fault = body.fault(
            "wide-bound",
            sum,
            sum.label(),
            format!("{code} is off by one"),
        );
        without_operand(fault, sum, step)
    } else {
        let says = format!("{code} takes the wrong sign");
        body.fault("wide-sign", sum, step.label(), says)
            .rename(sum, other)
    })
}

/// `n.saturating_add(1)` and its like.
fn step_of_one<'w>(body: &Body<'_, 'w>, call: Node<'w>) -> Option<Fault<'w>> {
    let step = call
        .arguments()
        .next()
        .filter(|step| step.is_literal("1"))?;
    let steps = call.name().ends_with("_add") || call.name().ends_with("_sub");
    let is_counter = call.parent()?.is(Kind::Assign);
    let says = format!("{} is off by one", quoted(call.text()));
    (steps && !is_counter && !is_a_count(body, call)).then(|| {
        body.fault("wide-bound", call, call.label(), says)
            .replace(step, "0")
    })
}

/// The first two inputs that have one type, unless the call is known to be symmetric.
fn swapped<'w>(body: &Body<'_, 'w>, call: Node<'w>) -> Option<Fault<'w>> {
    let (workspace, name) = (body.analyzer.workspace, call.name());
    if body.has(WordList::Commutative, name) {
        return None;
    }
    let inputs: Vec<Node<'w>> = call.inputs().collect();
    let types: Vec<_> = match workspace.resolve(call)[..] {
        [callee] => callee
            .parameters
            .iter()
            .map(|it| Some(it.ty.clone()))
            .collect(),
        _ => inputs
            .iter()
            .map(|it| it.binding()?.declared_type().cloned())
            .collect(),
    };
    let pair = (1..inputs.len().min(types.len())).find(|&second| {
        let ty = types[second]
            .as_ref()
            .filter(|ty| !ty.opaque && ty.name.len() > 1);
        ty.is_some() && ty == types[second - 1].as_ref()
    })?;
    let (first, second, ty) = (inputs[pair - 1], inputs[pair], types[pair].as_ref()?);
    if [first, second]
        .iter()
        .any(|it| it.is(Kind::Literal) || it.text().len() > SWAPPED_BYTES)
        || ty.is("str")
        || ty.is("String")
    {
        return None;
    }
    let (one, other) = match (call.receiver() == Some(first), ty.passing) {
        (false, _) => (second.text().to_owned(), first.text().to_owned()),
        // A receiver is borrowed without a sign, and an argument with one.
        (true, Passing::Shared) => (
            second
                .child(0)
                .filter(|_| second.is(Kind::Reference))
                .unwrap_or(second)
                .as_operand(),
            format!("&{}", first.text()),
        ),
        (true, _) => return None,
    };
    let says = format!(
        "`{name}` gets {} and {} the wrong way round",
        quoted(first.text()),
        quoted(second.text())
    );
    Some(
        body.fault("wide-swap", call, name, says)
            .replace(first, one)
            .replace(second, other),
    )
}

/// The two values of a pair such as `Range { from, to }`.
fn swapped_fields<'w>(body: &Body<'_, 'w>, literal: Node<'w>) -> Option<Fault<'w>> {
    let workspace = body.analyzer.workspace;
    let definition = workspace.type_named(&workspace.type_of(literal)?.name, literal.file())?;
    let [first, second] = literal.children().take(3).collect::<Vec<_>>()[..] else {
        return None;
    };
    let (one, other) = (first.child(0)?, second.child(0)?);
    let are_alike = definition.field(first.name())?.ty == definition.field(second.name())?.ty;
    let are_computed = !is_constant(one) && !is_constant(other) && body.function.name != "new";
    let says = format!("`{}` and `{}` change places", first.name(), second.name());
    (are_alike && are_computed && one.text().len().max(other.text().len()) <= SWAPPED_BYTES).then(
        || {
            let fault = body.fault("wide-swap", literal, &definition.name, says);
            fault.replace(one, other.text()).replace(other, one.text())
        },
    )
}
