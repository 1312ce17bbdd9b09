//! A case is forgotten: an arm, or one alternative of its pattern, does what the catch-all does or nothing.

use std::collections::HashMap;

use mutate_model::ArmSwitch;
use mutate_mutator::{Fault, Kind, Node};

use super::{Body, SINCE, does_nothing, is_constant, quoted, wrapped_value};

/// A longer catch-all is not copied into other arms.
const COPIED_BYTES: usize = 200;

pub(super) fn faults<'w>(body: &Body<'_, 'w>, node: Node<'w>) -> Vec<Fault<'w>> {
    match node.kind() {
        Kind::Match => Table::new(body, node).faults(),
        Kind::Macro | Kind::LetCondition => {
            let pattern = node.children().find(|part| part.is_pattern());
            let lose = |case: Node<'w>| {
                let says = format!("{} no longer matches", quoted(case.text()));
                without_alternative(
                    body.fault("wide-alternative", node, name_of(case), says),
                    case,
                )
            };
            pattern
                .into_iter()
                .flat_map(alternatives)
                .map(lose)
                .collect()
        }
        _ => Vec::new(),
    }
}

/// One `match`.
struct Table<'b, 'a, 'w> {
    body: &'b Body<'a, 'w>,
    node: Node<'w>,
    catch_all: Option<Node<'w>>,
    is_unit: bool,
    /// What a forgotten case does, where that is the same for every arm.
    default: Option<String>,
    /// The alternatives of every other arm, by the variant that they start with, if any.
    cases: HashMap<&'w str, Vec<Node<'w>>>,
}

impl<'b, 'a, 'w> Table<'b, 'a, 'w> {
    fn new(body: &'b Body<'a, 'w>, node: Node<'w>) -> Self {
        let catch_all = node.arms().last().filter(|arm| {
            let is_open = |part: Node<'_>| {
                matches!(
                    part.kind(),
                    Kind::Wildcard | Kind::Binding | Kind::TuplePattern
                )
            };
            arm.condition().is_none() && arm.child(0).is_some_and(|it| it.walk().all(is_open))
        });
        let mut cases: HashMap<&str, Vec<Node<'w>>> = HashMap::new();
        let patterns = node.arms().filter(|arm| Some(*arm) != catch_all);
        for case in patterns.filter_map(|arm| arm.child(0)).flat_map(top_level) {
            cases.entry(head(case)).or_default().push(case);
        }
        let first = node.arms().next().and_then(Node::body);
        let mut table = Self {
            body,
            node,
            catch_all,
            is_unit: first.is_some_and(|first| first.is_unused(body.analyzer)),
            default: None,
            cases,
        };
        table.default = table.find_default();
        table
    }

    /// Nothing; else what the catch-all gives, unless that is the worst case; else an empty value.
    fn find_default(&self) -> Option<String> {
        if self.is_unit {
            return Some("{}".to_owned());
        }
        let (body, analyzer) = (self.body, self.body.analyzer);
        let usable = self
            .catch_all
            .and_then(Node::body)
            .map(Node::unwrapped)
            .filter(|value| {
                let is_outer = |local: Node<'w>| !self.node.contains(local);
                !value.is_panic()
                    && !value.is(Kind::Block)
                    // A catch-all that splits a case and calls the function again would never end.
                    && !value.names().any(|name| name == body.function.name)
                    && !body.is_conservative(*value)
                    && value.text().len() <= COPIED_BYTES
                    && value.walk().filter_map(Node::binding).all(is_outer)
            });
        let values = || self.node.arms().filter_map(Node::body).map(Node::unwrapped);
        let is_empty = |value: &Node<'w>| {
            let inner = wrapped_value(*value).unwrap_or(*value);
            is_constant(*value)
                && !body.is_conservative(*value)
                && (matches!(inner.text(), "None" | "false" | "()")
                    || inner.is_empty_collection()
                    || analyzer.is_nothing(inner))
        };
        let by_type = || {
            let output = &body.function.output;
            let outcomes = self.node.outcomes();
            outcomes.iter().find(|it| body.results.contains(it))?;
            match output.name.as_str() {
                "Option" => Some("None".to_owned()),
                "Vec" | "HashSet" | "BTreeSet" => Some("Default::default()".to_owned()),
                "bool" => Some((!body.safe_answer.unwrap_or(true)).to_string()),
                _ => analyzer.bottom_of(output, body.function),
            }
        };
        let is_cell = |value: &Node<'w>| {
            (value.is(Kind::Path) || (value.is(Kind::Call) && value.arguments().next().is_none()))
                && is_constant(*value)
                && !body.is_conservative(*value)
        };
        let text = |value: Node<'_>| value.text().to_owned();
        (usable.or_else(|| values().find(is_empty)).map(text))
            .or_else(by_type)
            .or_else(|| values().find(is_cell).map(text))
    }

    fn faults(&self) -> Vec<Fault<'w>> {
        let Some(default) = &self.default else {
            return Vec::new();
        };
        let mut faults = Vec::new();
        for arm in self.node.arms() {
            let (Some(pattern), Some(value)) = (arm.child(0), arm.body()) else {
                continue;
            };
            let shadows =
                |local: Node<'w>| default.split(is_not_in_a_name).any(|it| it == local.name());
            if does_nothing(value)
                || !self.body.nodes.contains(&value)
                || value.unwrapped().text() == default
                || pattern.all(Kind::Binding).any(shadows)
                || self.body.is_permissive_answer(value)
            {
                continue;
            }
            let is_shared = pattern.is(Kind::OrPattern);
            let subject = match () {
                () if Some(arm) == self.catch_all => "the catch-all arm".to_owned(),
                () => format!("the arm for {}", quoted(pattern.text())),
            };
            // The alternatives' own faults say more than the loss of them all.
            if !is_shared || arm.condition().is_some() {
                let fault = self.fault("wide-arm", pattern, &subject, default);
                faults.push(match self.is_unit {
                    true => fault.remove(value),
                    false => fault.overrule(value, default),
                });
            }
            let lose = |case| self.lose_alternative(arm, case, default);
            faults.extend(alternatives(pattern).filter_map(lose));
        }
        faults
    }

    fn fault(
        &self,
        variant: &'static str,
        case: Node<'w>,
        subject: &str,
        outcome: &str,
    ) -> Fault<'w> {
        let says = match outcome {
            "{}" => format!("{subject} does nothing"),
            _ if self.is_jump(outcome) => format!("{subject} only does {}", quoted(outcome)),
            _ => format!("{subject} gives {}", quoted(outcome)),
        };
        let target = [self.node.variant().unwrap_or_default(), name_of(case)].join(".");
        Fault::new(self.body.function, variant, target, says).since(SINCE)
    }

    fn is_jump(&self, outcome: &str) -> bool {
        let first = outcome.split(is_not_in_a_name).next();
        matches!(first, Some("return" | "continue" | "break"))
    }

    /// The alternative is deleted. Where the catch-all would not then do `default`, it gets an arm that does.
    fn lose_alternative(&self, arm: Node<'w>, case: Node<'w>, default: &str) -> Option<Fault<'w>> {
        let (pattern, value) = (arm.child(0)?, arm.body()?);
        let subject = format!("the case {}", quoted(case.text()));
        let mut fault = without_alternative(
            self.fault("wide-alternative", case, &subject, default),
            case,
        );
        let whole = top_level(pattern)
            .into_iter()
            .find(|it| it.contains(case))?;
        let group = case
            .parent()
            .filter(|group| *group != pattern)
            .unwrap_or(case);
        let (start, end) = (whole.range().start, whole.range().end);
        let text = &arm.file().text;
        let alone = [
            &text[start..group.range().start],
            case.text(),
            &text[group.range().end..end],
        ]
        .concat();
        let falls_through = self.catch_all.and_then(Node::body).is_some_and(|rest| {
            rest.unwrapped().text() == default || (self.is_unit && does_nothing(rest))
        });
        if !falls_through {
            let end = value.range().end;
            let has_comma = text[end..].trim_start().starts_with(',');
            let gap = arm.separator();
            let own_arm = format!(
                ",{gap}{alone} => {default}{}",
                if has_comma { "" } else { "," }
            );
            fault = fault.splice(self.node, end..end, own_arm);
        }
        // An arm put before this one does the same, provided that no other pattern takes the case.
        let rivals = [head(whole), ""].map(|head| self.cases.get(head));
        let mut rivals = rivals.into_iter().flatten().flatten();
        let is_alone = !head(whole).is_empty()
            && arm.condition().is_none()
            && !arm.text().starts_with('#')
            && rivals.all(|other| *other == whole || are_disjoint(*other, whole));
        Some(match is_alone {
            true => fault.arm_switch(ArmSwitch::new(arm.range().start, alone, default.to_owned())),
            false => fault,
        })
    }
}

fn is_not_in_a_name(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '_'
}

/// The alternatives of every or-pattern in a pattern.
fn alternatives(pattern: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let groups = pattern.all(Kind::OrPattern);
    let groups = groups.filter(|group| group.child(1).is_some());
    groups.flat_map(Node::children)
}

fn top_level(pattern: Node<'_>) -> Vec<Node<'_>> {
    match pattern.kind() {
        Kind::OrPattern => pattern.children().collect(),
        _ => vec![pattern],
    }
}

/// The variant or literal that a pattern starts with; empty where it may match any.
fn head(pattern: Node<'_>) -> &str {
    let text = pattern.text();
    match pattern.kind() {
        // A constant, as its capitals show, may equal any other case.
        Kind::VariantPattern
            if pattern.qualifier().is_some() || text.contains(char::is_lowercase) =>
        {
            pattern.name()
        }
        Kind::OtherPattern if pattern.name() == "&" => pattern.child(0).map_or("", head),
        Kind::OtherPattern if text.starts_with('"') => text,
        _ => "",
    }
}

fn are_disjoint(one: Node<'_>, other: Node<'_>) -> bool {
    let (first, second) = (head(one), head(other));
    let is_positional =
        |pattern: Node<'_>| !pattern.text().contains("..") && !pattern.text().contains('{');
    let mut parts = one.children().zip(other.children());
    !first.is_empty()
        && !second.is_empty()
        && (first != second
            || (is_positional(one)
                && is_positional(other)
                && parts.any(|(a, b)| are_disjoint(a, b))))
}

/// The innermost variant or the literal of a pattern's first alternative, for an id.
fn name_of(pattern: Node<'_>) -> &str {
    let first = top_level(pattern)[0];
    let variant = first.all(Kind::VariantPattern).last();
    variant.map_or(head(first), Node::name)
}

fn without_alternative<'w>(fault: Fault<'w>, case: Node<'w>) -> Fault<'w> {
    let (group, range) = (case.parent().unwrap_or(case), case.range());
    let before = &case.file().text[group.range().start..range.start];
    let bar = before.trim_end().strip_suffix('|').map(str::len);
    match (bar, case.next_sibling()) {
        (Some(bar), _) if bar > 0 => fault.delete(group, group.range().start + bar..range.end),
        (_, Some(next)) => fault.delete(group, range.start..next.range().start),
        (_, None) => fault,
    }
}
