//! Keeps wide faults out of logging, formatting, statistics and assertions.

use mutate_mutator::{Analyzer, Function, Kind, Node, WordList};

const PLUMBING_TRAITS: &[&str] = &[
    "Arbitrary",
    "Clone",
    "Debug",
    "Deserialize",
    "Display",
    "Drop",
    "Error",
    "FromStr",
    "Hash",
    "Serialize",
];
const OUTPUT_MACROS: &[&str] = &[
    "dbg", "eprint", "eprintln", "error", "info", "print", "println", "warn", "write", "writeln",
];
/// How the names of calls start that change an order, a capacity or text, and never a fact.
const NEUTRAL_CALLS: &[&str] = &[
    "dedup",
    "expect",
    "flush",
    "map_err",
    "ok_or",
    "push_str",
    "reserve",
    "shrink_to",
    "sort",
    "with_capacity",
    "with_context",
    "write_fmt",
    "write_str",
];

/// Why a whole function gets no wide mutant.
pub(crate) fn reason_to_leave_out(
    analyzer: &Analyzer<'_>,
    function: &Function,
) -> Option<&'static str> {
    let words = &analyzer.vocabulary;
    let is_writer = |name: &str| matches!(name, "Formatter" | "Write");
    let trait_name = function.trait_name.as_deref().unwrap_or_default();
    if PLUMBING_TRAITS.contains(&trait_name) {
        Some("it implements a standard trait that no analysis result depends on")
    } else if function.output.is("String")
        || function.output.is("str")
        || (function.parameters.iter()).any(|input| is_writer(&input.ty.name))
        || function.bounds.iter().any(|(_, bound)| is_writer(bound))
    {
        Some("it formats text")
    } else if is_for_output(analyzer, &function.name) {
        Some("its name says that it prints, logs or asserts")
    } else {
        let names = [&function.name, function.owner_name().unwrap_or_default()];
        (names
            .iter()
            .any(|name| words.ends(WordList::Telemetry, name)))
        .then_some("its name says that it keeps statistics")
    }
}

fn is_for_output(analyzer: &Analyzer<'_>, name: &str) -> bool {
    let name = name.trim_start_matches("to_");
    analyzer.vocabulary.starts(WordList::Output, name)
}

/// The nodes of a function's body, without those that only report, count or assert.
pub(crate) fn analysis_nodes<'w>(analyzer: &Analyzer<'w>, function: &'w Function) -> Vec<Node<'w>> {
    let mut nodes = Vec::new();
    let mut waiting: Vec<Node<'w>> = function.body().into_iter().collect();
    while let Some(node) = waiting.pop() {
        if is_incidental(analyzer, node) {
            continue;
        }
        nodes.push(node);
        let is_message = node.is_call() && (node.name() == "Err" || is_neutral(node));
        let first = waiting.len();
        waiting.extend(
            node.children()
                .take(if is_message { 1 } else { usize::MAX }),
        );
        waiting[first..].reverse();
    }
    nodes
}

fn is_neutral(call: Node<'_>) -> bool {
    let checks = call.name().starts_with("expect_");
    !checks
        && NEUTRAL_CALLS
            .iter()
            .any(|name| call.name().starts_with(name))
}

fn is_incidental<'w>(analyzer: &Analyzer<'w>, node: Node<'w>) -> bool {
    let incidental = |inner: Node<'w>| is_incidental(analyzer, inner);
    let is_statistics = |code: Node<'w>| analyzer.vocabulary.mentions(WordList::Telemetry, code);
    match node.kind() {
        Kind::Macro => {
            node.is_panic()
                || OUTPUT_MACROS.contains(&node.name())
                || node.name().contains("trace")
                || analyzer.vocabulary.has(WordList::Output, node.name())
        }
        Kind::Statement => node.child(0).is_some_and(|step| {
            let is_text = |value: Node<'_>| value.text().starts_with('\'');
            incidental(step)
                || (step.name() == "drop" && step.is(Kind::Call))
                || (step.name() == "push" && step.arguments().all(is_text))
                || (step.is_call() && is_neutral(step) && step.name() != "expect")
        }),
        Kind::Try => node.child(0).is_some_and(incidental),
        Kind::Assign => node.child(0).is_some_and(is_statistics),
        Kind::Call | Kind::MethodCall => {
            let is_statement = node.parent().is_some_and(|it| it.is(Kind::Statement));
            is_statement
                && (is_for_output(analyzer, node.name())
                    || node.receiver().is_some_and(is_statistics))
        }
        Kind::Block => {
            let mut steps = node
                .children()
                .filter(|step| !step.is(Kind::Let))
                .peekable();
            steps.peek().is_some() && steps.all(incidental)
        }
        Kind::If => {
            let asks_for_debugging = |test: Node<'_>| {
                let text = test.text();
                text.starts_with("cfg!(debug_assertions") || text.contains("enabled!(")
            };
            node.condition().is_some_and(asks_for_debugging)
                || node.children().skip(1).all(incidental)
        }
        Kind::For => node.body().is_some_and(incidental),
        _ => false,
    }
}
