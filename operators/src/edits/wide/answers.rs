//! A conservative answer becomes the permissive one.

use mutate_mutator::{Fault, Kind, Node, Passing};

use super::{Body, given_value, quoted, wrapped_value};

pub(super) fn faults<'w>(body: &Body<'_, 'w>, node: Node<'w>) -> Vec<Fault<'w>> {
    let fault = |other: String| {
        let says = format!("{} becomes {}", quoted(node.text()), quoted(&other));
        let what = node
            .parent()
            .filter(|it| it.is(Kind::FieldValue))
            .unwrap_or(node);
        body.fault("wide-answer", node, what.label(), says)
            .overrule(node, &other)
    };
    let others = match node.text().parse::<bool>() {
        Ok(value) => flipped(body, node, value).into_iter().collect(),
        Err(_) if body.results.contains(&node) && !body.analyzer.is_anything(node) => {
            other_results(body, node)
        }
        Err(_) => least_for_top(body, node).into_iter().collect(),
    };
    others.into_iter().map(fault).collect()
}

impl<'w> Body<'_, 'w> {
    /// Whether code gives the answer that a query's name shows to be the risky one.
    pub(super) fn is_permissive_answer(&self, code: Node<'w>) -> bool {
        let value = given_value(code);
        let is_risky = |safe: bool| value.is_literal(&(!safe).to_string());
        self.results.contains(&value) && self.safe_answer.is_some_and(is_risky)
    }
}

/// Whether a value is all that an `if` gives, so that the faults of its condition cover it.
fn is_whole_branch(value: Node<'_>) -> bool {
    let mut outward = value.ancestors();
    let branch = outward.find(|it| !matches!(it.kind(), Kind::Return | Kind::Statement));
    let choice = branch.and_then(Node::parent).filter(|it| it.is(Kind::If));
    choice
        .and_then(Node::condition)
        .is_some_and(|test| test.all(Kind::LetCondition).next().is_none())
}

fn flipped<'w>(body: &Body<'_, 'w>, literal: Node<'w>, value: bool) -> Option<String> {
    let holder = literal.parent().filter(|_| literal.is(Kind::Literal))?;
    let is_constructor = matches!(body.function.name.as_str(), "new" | "default");
    let is_wanted = match holder.kind() {
        _ if body.results.contains(&literal) => {
            !body.is_permissive_answer(literal) && !is_whole_branch(literal)
        }
        Kind::Call if body.results.contains(&holder) => !is_whole_branch(holder),
        Kind::Call | Kind::MethodCall | Kind::FieldValue => !is_constructor,
        // A flag that starts raised only asks for more work.
        Kind::Let | Kind::Arm | Kind::Return | Kind::Tuple => value,
        _ => false,
    };
    is_wanted.then(|| (!value).to_string())
}

fn other_results<'w>(body: &Body<'_, 'w>, result: Node<'w>) -> Vec<String> {
    let (analyzer, output) = (body.analyzer, &body.function.output);
    let facts = output.success();
    let others: &[&str] = match result.name() {
        "Err" if facts.is_unit() && !is_whole_branch(result) => &["Ok(())"],
        // Where a function lists what may happen, `None` stands for anything.
        "None" if output.is("Option") && (facts.is("Vec") || facts.name.ends_with("Set")) => {
            match analyzer.has_trait(facts, "Default", body.function) {
                true => &["Some(Default::default())"],
                false => &[],
            }
        }
        // These have faults of their own parts.
        "&&" | "||" | "any" | "all" => &[],
        _ if output.is("bool")
            && (result.is_call() || result.is(Kind::Binary) || result.is(Kind::Unary)) =>
        {
            let is_in_arm = result.enclosing(Kind::Arm).is_some();
            match body.safe_answer {
                Some(true) => &["false"],
                Some(false) => &["true"],
                None if is_in_arm => &[],
                None if body.results.len() == 1 => {
                    if body.function.parameters.len() > 1 {
                        &["false"]
                    } else {
                        &[]
                    }
                }
                None => &["false", "true"],
            }
        }
        // A function whose one result is computed finds nothing.
        name if result.is(Kind::MethodCall)
            && body.results.len() == 1
            && !name.starts_with("get") =>
        {
            match output.name.as_str() {
                "Option" => &["None"],
                "Vec" | "HashSet" | "BTreeSet" if output.passing == Passing::Owned => {
                    &["Default::default()"]
                }
                _ => &[],
            }
        }
        _ => &[],
    };
    others.iter().map(|&other| other.to_owned()).collect()
}

/// Top, unknown and their like, unless the code only compares with it.
fn least_for_top<'w>(body: &Body<'_, 'w>, value: Node<'w>) -> Option<String> {
    let holder = value.parent()?;
    let is_callee = holder.is(Kind::Call) && holder.child(0) == Some(value);
    let is_compared = holder.is(Kind::Binary) || holder.is(Kind::Reference);
    let is_constant =
        matches!(value.kind(), Kind::Path | Kind::Call) && wrapped_value(value).is_none();
    (is_constant && !is_callee && !is_compared && body.analyzer.is_anything(value))
        .then(|| body.analyzer.nothing_like(value))?
}
