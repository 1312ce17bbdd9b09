//! The wide tier: faults that exist because of the shape of the code, whatever it is called.
//!
//! Each module is one family of shapes. Names only choose the operator that labels a fault and,
//! where they show it, the direction that loses facts.

mod answers;
mod arms;
mod conditions;
mod labels;
mod left_out;
mod loops;
mod operands;
mod statements;

use std::collections::HashSet;

pub(crate) use left_out::{analysis_nodes, reason_to_leave_out};
use mutate_mutator::{Analyzer, Fault, Function, Kind, Node, RoleKind, WordList};

/// The catalogue version that brought the wide tier.
const SINCE: u32 = 2;
/// Code in a sentence is cut to this many characters.
const QUOTED_CHARS: usize = 48;

/// Finds the faults of one family at one node.
type Shape = for<'w> fn(&Body<'_, 'w>, Node<'w>) -> Vec<Fault<'w>>;

/// Where two make the same change, the earlier one keeps it.
const SHAPES: &[Shape] = &[
    statements::faults,
    arms::faults,
    conditions::faults,
    loops::faults,
    operands::faults,
    answers::faults,
];

/// Every wide fault of a function, with the name of its operator.
pub(crate) fn faults<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
) -> Vec<(&'static str, Fault<'w>)> {
    let nodes = analysis_nodes(analyzer, function);
    let body = Body {
        analyzer,
        function,
        nodes: nodes.iter().copied().collect(),
        results: function.results().into_iter().collect(),
        safe_answer: match analyzer.operation_kind(function) {
            Some(RoleKind::Order) => Some(false),
            _ => analyzer.careful_answer(function),
        },
    };
    let mut faults = Vec::new();
    for shape in SHAPES {
        for &node in &nodes {
            let found = shape(&body, node).into_iter();
            faults.extend(found.map(|fault| (labels::operator(&body, &fault, node), fault)));
        }
    }
    faults
}

/// One function of the core.
struct Body<'a, 'w> {
    analyzer: &'a Analyzer<'w>,
    function: &'w Function,
    /// Its code, without logging, statistics and assertions.
    nodes: HashSet<Node<'w>>,
    results: HashSet<Node<'w>>,
    /// For an order, or a query such as `may_alias`, the answer that is always sound.
    safe_answer: Option<bool>,
}

impl<'w> Body<'_, 'w> {
    /// A fault at `site`. Its id and its sentence also name the case that the site is in.
    fn fault(&self, variant: &'static str, site: Node<'w>, what: &str, says: String) -> Fault<'w> {
        let (target, sentence) = match site.variant() {
            Some(case) => (format!("{case}.{what}"), format!("for `{case}`, {says}")),
            None => (what.to_owned(), says),
        };
        Fault::new(self.function, variant, target, sentence).since(SINCE)
    }

    fn has(&self, list: WordList, name: &str) -> bool {
        self.analyzer.vocabulary.has(list, name)
    }

    /// Whether the function is this lattice operation.
    fn is(&self, operation: RoleKind) -> bool {
        self.analyzer.operation_kind(self.function) == Some(operation)
    }

    /// Whether a test is a result, or one of the `&&` and `||` parts of one.
    fn is_part_of_result(&self, test: Node<'w>) -> bool {
        let outward = test
            .ancestors()
            .take_while(|it| it.is(Kind::Paren) || matches!(it.name(), "&&" | "||"));
        self.results.contains(&outward.last().unwrap_or(test))
    }

    /// Whether code gives, or returns, a value that assumes the worst or refuses to answer.
    fn is_conservative(&self, code: Node<'w>) -> bool {
        let value = given_value(code);
        let inner = wrapped_value(value).unwrap_or(value);
        let is_safe_answer = |safe: bool| value.is_literal(&safe.to_string());
        matches!(value.name(), "Err" | "bail")
            || self.analyzer.is_anything(inner)
            || (self.results.contains(&value) && self.safe_answer.is_some_and(is_safe_answer))
    }
}

/// The last expression of a branch, without its `return`.
fn given_value(code: Node<'_>) -> Node<'_> {
    let passes_on = matches!(code.kind(), Kind::Block | Kind::Statement | Kind::Return);
    let inner = code.last_child().filter(|_| passes_on);
    inner.map_or(code, given_value)
}

/// The `x` of `Some(x)` or `Ok(x)`.
fn wrapped_value(value: Node<'_>) -> Option<Node<'_>> {
    let is_wrapper = value.is(Kind::Call) && matches!(value.name(), "Some" | "Ok");
    value.arguments().next().filter(|_| is_wrapper)
}

/// Whether code is `{}` or `()`.
pub(crate) fn does_nothing(code: Node<'_>) -> bool {
    let code = code.unwrapped();
    matches!(code.kind(), Kind::Block | Kind::Tuple) && code.child(0).is_none()
}

/// Code for a sentence: on one line, cut short, and between backticks.
fn quoted(code: &str) -> String {
    let words: Vec<&str> = code.split_whitespace().take(QUOTED_CHARS).collect();
    let line = words.join(" ").replace(" .", ".").replace("( ", "(");
    let line = line.replace(", )", ")").replace('`', "'");
    match line.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("`{}…`", &line[..end]),
        None => format!("`{line}`"),
    }
}

/// Deletes one of the two operands of a binary expression, with the operator.
fn without_operand<'w>(fault: Fault<'w>, binary: Node<'w>, lost: Node<'w>) -> Fault<'w> {
    let range = match lost.next_sibling() {
        Some(right) => binary.range().start..right.range().start,
        None => binary.name_range().start..binary.range().end,
    };
    fault.delete(binary, range)
}

fn is_constant(value: Node<'_>) -> bool {
    value.walk().all(|part| part.binding().is_none())
}
