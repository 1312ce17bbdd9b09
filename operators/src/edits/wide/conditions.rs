//! A condition loses one of its parts, or a branch, skip or filter always or never applies.

use mutate_mutator::{Fault, Kind, Node, Passing, WordList};

use super::statements::is_visited_set;
use super::{Body, given_value, quoted, without_operand};

pub(super) fn faults<'w>(body: &Body<'_, 'w>, node: Node<'w>) -> Vec<Fault<'w>> {
    match (node.kind(), node.name()) {
        (Kind::Binary, "&&" | "||") => lost_parts(body, node),
        (Kind::If, _) => forced(body, node.condition(), &if_outcomes(body, node)),
        (Kind::Let, _) => forced(body, stored_test(node), &[false, true]),
        (Kind::Arm, _) => forced(body, node.condition(), &[true]),
        (Kind::MethodCall, "filter" | "take_while" | "skip_while") => {
            forced(body, predicate(node), &[false, true])
        }
        (Kind::MethodCall, "retain") => forced(body, predicate(node), &[false]),
        (Kind::MethodCall, "any" | "all") if node.arguments().count() == 1 => {
            let other = if node.name() == "any" { "all" } else { "any" };
            let items = node.receiver().map_or("", Node::label);
            let says = format!("`{}` over `{items}` becomes `{other}`", node.name());
            vec![
                body.fault("wide-quantifier", node, items, says)
                    .rename(node, other),
            ]
        }
        _ => Vec::new(),
    }
}

fn predicate(call: Node<'_>) -> Option<Node<'_>> {
    let closure = call.arguments().next().filter(|it| it.is(Kind::Closure))?;
    let test = closure.body()?;
    Some(test.tail().unwrap_or(test)).filter(|test| !test.is_block_like())
}

/// The value of a local that is tested more than once, or is a flag that starts from a test.
fn stored_test(declaration: Node<'_>) -> Option<Node<'_>> {
    let (local, value) = (declaration.child(0)?, declaration.child(1)?);
    let is_tested = |used: Node<'_>| {
        used.parent()
            .is_some_and(|it| it.condition() == Some(used) || matches!(it.name(), "&&" | "||"))
    };
    let is_plain =
        (value.is_call() || value.is(Kind::Binary)) && !matches!(value.name(), "&&" | "||");
    (is_plain
        && local.is(Kind::Binding)
        && local.uses().nth(1).is_some()
        && local.uses().any(is_tested))
    .then_some(value)
}

fn lost_parts<'w>(body: &Body<'_, 'w>, chain: Node<'w>) -> Vec<Fault<'w>> {
    let is_conjunction = chain.name() == "&&";
    let mut outward = std::iter::once(chain).chain(chain.ancestors());
    let whole = outward.find(|part| part.parent().is_none_or(|it| !it.is(Kind::Binary)));
    if is_conjunction
        && whole
            .and_then(Node::parent)
            .is_some_and(|it| it.is(Kind::While))
    {
        // The loop would run on past its end.
        return Vec::new();
    }
    // To drop a conjunct makes the answer true more often, and a disjunct less often.
    if body.safe_answer == Some(is_conjunction) && body.is_part_of_result(chain) {
        return Vec::new();
    }
    let can_go = |part: &Node<'w>| {
        let is_chain = part.is(Kind::Binary) && part.name() == chain.name();
        !is_chain && !part.is(Kind::LetCondition) && !matches!(part.name(), "ptr_eq" | "cfg")
    };
    let lose = |part: Node<'w>| {
        let (variant, says) = match is_conjunction {
            true => ("wide-conjunct", "is no longer required"),
            false => ("wide-disjunct", "is no longer enough"),
        };
        let says = format!("{} {says}", quoted(part.text()));
        let fault = body.fault(variant, chain, subject(part), says);
        without_operand(fault, chain, part).same_as(part, &is_conjunction.to_string())
    };
    chain.children().filter(can_go).map(lose).collect()
}

/// The values to force on an `if`. One is left out where the code shows that it only adds facts or work.
fn if_outcomes<'w>(body: &Body<'_, 'w>, choice: Node<'w>) -> Vec<bool> {
    let (Some(test), Some(then)) = (choice.condition(), choice.body()) else {
        return Vec::new();
    };
    let is_shortcut = is_shortcut(body, test);
    let (always, never) = match choice.else_branch() {
        Some(otherwise) => (
            !otherwise.is(Kind::If) && !body.is_conservative(then) && body.nodes.contains(&then),
            !body.is_conservative(otherwise)
                && (!is_shortcut || body.is_conservative(then))
                && body.nodes.contains(&otherwise),
        ),
        None if then.diverges() => {
            let nearest = choice.ancestors().find(|outer| outer.is_loop());
            let ends_a_loop =
                given_value(then).is(Kind::Break) && nearest.is_some_and(|it| it.is(Kind::Loop));
            let is_conservative = body.is_conservative(then);
            (
                !is_conservative,
                is_conservative || !(is_shortcut || ends_a_loop),
            )
        }
        None => {
            // The fault that skips a lone statement already covers a branch that is never taken.
            let step = then.unwrapped();
            let is_lone = step.is_call() || matches!(step.kind(), Kind::Assign | Kind::Try);
            let only_adds = then.children().map(Node::unwrapped).any(|step| {
                step.name() == "|="
                    || body.analyzer.vocabulary.starts(WordList::Grow, step.name())
                    || body.has(WordList::Clobber, step.name())
                    || body.has(WordList::Alarm, step.name())
            });
            (!is_shortcut && !only_adds, !is_lone)
        }
    };
    let outcomes = [(false, never), (true, always)].into_iter();
    outcomes
        .filter(|(_, is_wanted)| *is_wanted)
        .map(|(value, _)| value)
        .collect()
}

/// Whether a test only spares work that would come to nothing, or keeps a walk from running in circles.
fn is_shortcut<'w>(body: &Body<'_, 'w>, test: Node<'w>) -> bool {
    let asked = test.child(0).filter(|_| test.name() == "!").unwrap_or(test);
    let is_simple = !matches!(asked.name(), "&&" | "||");
    matches!(asked.name(), "is_empty" | "ptr_eq" | "insert")
        || asked.compact().contains("ptr::eq")
        || (is_simple
            && asked
                .names()
                .any(|name| is_visited_set(name) || body.has(WordList::Changed, name)))
}

fn forced<'w>(body: &Body<'_, 'w>, test: Option<Node<'w>>, values: &[bool]) -> Vec<Fault<'w>> {
    let can_be_forced = |test: &Node<'w>| {
        let binds = test
            .operands_of("&&")
            .iter()
            .any(|part| part.is(Kind::LetCondition));
        !binds
            && !test.is(Kind::Literal)
            && test.name() != "cfg"
            && !test.name().starts_with(char::is_uppercase)
    };
    let Some(test) = test.filter(can_be_forced) else {
        return Vec::new();
    };
    let force = |&value: &bool| {
        let (variant, says, operator) = match value {
            true => ("wide-always", "always", "||"),
            false => ("wide-never", "never", "&&"),
        };
        let says = format!("{} {says} holds", quoted(test.text()));
        let fault = body.fault(variant, test, subject(test), says);
        match has_effects(body, test) {
            true => fault.replace(test, format!("{} {operator} {value}", test.as_operand())),
            false => fault.replace(test, value.to_string()),
        }
    };
    values.iter().map(force).collect()
}

/// Whether a test also does work, which the fault must leave in place.
fn has_effects<'w>(body: &Body<'_, 'w>, test: Node<'w>) -> bool {
    test.walk().any(|part| match part.kind() {
        Kind::Reference => part.name() == "mut",
        Kind::Call | Kind::MethodCall => {
            let callees = body.analyzer.workspace.resolve(part);
            let mut inputs = callees.iter().flat_map(|callee| &callee.parameters);
            matches!(part.name(), "insert" | "remove" | "pop")
                || inputs.any(|input| input.ty.passing == Passing::Mutable)
        }
        _ => false,
    })
}

/// What a test asks, for an id.
fn subject(test: Node<'_>) -> &str {
    let asked = test
        .walk()
        .find(|part| part.is_call() || part.is(Kind::Field));
    asked.map_or(test.label(), Node::name)
}
