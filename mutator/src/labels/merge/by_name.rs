//! Finds the merges that are known by name alone: their callee is foreign, handed in, or no binary operation.

use super::{is_on_non_state, takes_text_only};
use crate::analyzer::Analyzer;
use crate::role::{Role, RoleKind};
use crate::source::{Function, Kind, Node};
use crate::vocabulary::WordList;

pub(super) fn at<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    node: Node<'w>,
    is_solving: bool,
) -> Option<Role<'w>> {
    let is_for_each_path = || {
        is_solving && node.name().starts_with("union_") && analyzer.path_iteration(node).is_some()
    };
    let evidence = if names_a_merge(analyzer, node.name()) || is_for_each_path() {
        calls_a_merge(analyzer, function, node, is_solving)
            .then_some("it hands states to what is named as a merge")
    } else {
        unites_in_a_merge(analyzer, function, node)
            .then_some("it unites two sets, in a function named as a merge")
    };
    let words = &analyzer.vocabulary;
    let takes_a_state = || {
        node.arguments()
            .any(|input| words.ends(WordList::AbstractState, input.peeled().name()))
            && !words.has_any(
                &[
                    WordList::InputOutput,
                    WordList::NonAnalysis,
                    WordList::Executor,
                ],
                &function.path,
            )
            && (analyzer.walks_program(function) || words.has(WordList::State, node.name()))
    };
    evidence
        .filter(|_| {
            (is_solving || analyzer.is_analysis_code(function) || takes_a_state())
                && !analyzer.vocabulary.rewrites(function)
                && !analyzer.changes_a_program(function)
        })
        .map(|evidence| Role::new(RoleKind::Merge, function, node, evidence))
}

fn names_a_merge(analyzer: &Analyzer<'_>, name: &str) -> bool {
    let words = &analyzer.vocabulary;
    let is_named = [WordList::Join, WordList::Merge]
        .into_iter()
        .any(|list| words.starts(list, name))
        || ((name.ends_with("_merge") || name.ends_with("_join")) && name.split('_').count() == 2);
    // `union_value` and `unify_var` belong to a union-find.
    let links =
        name.starts_with("uni") && !name.contains("with") && !words.has(WordList::MayFact, name);
    is_named
        && !links
        && !name.starts_with("merged")
        && name.starts_with(char::is_lowercase)
        && !words.has_any(
            &[
                WordList::NonState,
                WordList::Alarm,
                WordList::FlowGraph,
                WordList::Handle,
                WordList::Precision,
            ],
            name,
        )
}

fn speaks_of_states(analyzer: &Analyzer<'_>, name: &str) -> bool {
    analyzer.vocabulary.has_any(
        &[
            WordList::State,
            WordList::AnalysisKind,
            WordList::MayFact,
            WordList::Lattice,
        ],
        name,
    )
}

fn calls_a_merge<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    call: Node<'w>,
    is_solving: bool,
) -> bool {
    let words = &analyzer.vocabulary;
    let is_plain = |input: Node<'w>| {
        !input.is(Kind::Literal) && !input.is(Kind::Closure) && !analyzer.is_anything(input)
    };
    if call.inputs().count() < 2
        || !call.inputs().all(is_plain)
        || call.name() == function.name
        || analyzer.called_operation(call).is_some()
        || takes_text_only(analyzer, call)
        || is_on_non_state(analyzer, call)
        || call
            .inputs()
            .any(|input| words.has(WordList::Alarm, input.label()))
    {
        return false;
    }
    let is_flag = call.parent().is_some_and(|holder| {
        matches!(holder.kind(), Kind::Let | Kind::Assign)
            && holder
                .child(0)
                .is_some_and(|flag| words.has(WordList::Changed, flag.name()))
    });
    let is_handed_in = call.is(Kind::Call) && call.child(0).and_then(Node::binding).is_some();
    let is_about_states = speaks_of_states(analyzer, call.name())
        || call.inputs().any(|input| {
            speaks_of_states(analyzer, input.label().trim_end_matches("_value"))
                || words.has(WordList::Branch, input.label())
        });
    if call.with_try().is_unused(analyzer) || is_flag || is_handed_in {
        is_about_states || is_flag || (is_solving && analyzer.path_iteration(call).is_some())
    } else {
        analyzer.borrowed_pair(call).is_some()
            && (is_about_states || words.has(WordList::AnalyzerName, function.package()))
    }
}

/// `mine.extend(theirs);` in a function such as `union_points_to(target, source)`.
fn unites_in_a_merge<'w>(analyzer: &Analyzer<'w>, function: &'w Function, step: Node<'w>) -> bool {
    let words = &analyzer.vocabulary;
    (step.name() == "extend" || step.name().starts_with("union_with"))
        && names_a_merge(analyzer, &function.name)
        && step.is_unused(analyzer)
        && (speaks_of_states(analyzer, &function.name)
            || words.has(WordList::AnalysisKind, &function.path)
            || words.has(WordList::Join, &function.name))
        && step.child(0).is_some_and(|place| {
            !words.has_any(
                &[
                    WordList::Bookkeeping,
                    WordList::Alarm,
                    WordList::NonState,
                    WordList::Worklist,
                    WordList::MustFact,
                ],
                place.label(),
            )
        })
}

impl<'w> Analyzer<'w> {
    /// The first two arguments of a foreign function, if it plainly borrows them, so that either can stand twice.
    pub fn borrowed_pair(&self, call: Node<'w>) -> Option<(Node<'w>, Node<'w>)> {
        let pair = call.arguments().next().zip(call.arguments().nth(1))?;
        let is_borrow = |input: Node<'w>| {
            (input.is(Kind::Reference) && input.name().is_empty()) || input.name() == "as_ref"
        };
        let is_foreign = call.is(Kind::Call) && self.workspace.resolve(call).is_empty();
        let is_changed = pair.0.is(Kind::Reference) && pair.0.name() == "mut";
        (is_foreign && !is_changed && (is_borrow(pair.0) || is_borrow(pair.1))).then_some(pair)
    }
}
