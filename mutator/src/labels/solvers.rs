//! Tells solvers from the other loops that run until nothing changes: graph walks and rewriting passes.

use crate::analyzer::Analyzer;
use crate::role::{Role, RoleKind};
use crate::solvers::FixpointLoop;
use crate::source::{Function, Kind, Node, reach};
use crate::vocabulary::WordList;

pub(super) fn find<'w>(analyzer: &Analyzer<'w>) -> Vec<Role<'w>> {
    let loops = analyzer
        .loops
        .iter()
        .filter(|found| analyzer.is_in_analyzer(found.function));
    let roles = loops.filter_map(|found| {
        let shape = if found.requeues.is_empty() {
            "it repeats until nothing changes"
        } else {
            "it requeues work after a change"
        };
        Some(
            Role::new(RoleKind::Solver, found.function, found.node, shape)
                .and(subject(analyzer, found)?),
        )
    });
    roles.collect()
}

/// Why what changes is taken for the state of an analysis.
fn subject<'w>(analyzer: &Analyzer<'w>, found: &FixpointLoop<'w>) -> Option<String> {
    let (function, vocabulary) = (found.function, &analyzer.vocabulary);
    if analyzer.is_assigned(function, RoleKind::Solver) {
        return Some("assigned in the settings".to_owned());
    }
    if descends(analyzer, found.node)
        || grows_a_guarantee(analyzer, found)
        || analyzer.lattices.kind_of(function).is_some()
    {
        return None;
    }
    let grows = |callee: &&Function| {
        let operation = analyzer.lattices.operations.get(&callee.id);
        operation.is_some_and(|operation| {
            !operation.is_helper && matches!(operation.kind, RoleKind::Join | RoleKind::Widening)
        })
    };
    let runs_a_widening = |call: &Node<'w>| {
        vocabulary.is(WordList::Widen, call.name()) && analyzer.called_operation(*call).is_some()
    };
    if let Some(widening) = found.node.calls().find(runs_a_widening) {
        return Some(format!("it calls `{}`", widening.name()));
    }
    let is_rewrite = vocabulary.rewrites(function) || analyzer.calls_a_rewrite(found.node);
    let depth = if is_rewrite { 1 } else { 2 };
    if let Some(join) = reach(analyzer.workspace, found.node, depth)
        .into_iter()
        .find(grows)
    {
        return Some(format!("it calls `{}`", join.path));
    }
    let is_walk = found.worklist.is_some()
        && vocabulary.mentions(WordList::Visited, found.node)
        && !vocabulary.mentions(WordList::Changed, found.node)
        && !vocabulary.has(WordList::AnalysisKind, &function.path);
    let is_analysis = analyzer.is_analysis_code(function)
        || analyzer.names_an_analysis(function)
        || flows_along_edges(analyzer, found)
        || (!found.tests.is_empty()
            && !analyzer.changes_a_program(function)
            && vocabulary.mentions(WordList::EffectAnalysis, found.node));
    let is_search = (found.flags.is_empty() || function.output.is("bool"))
        && found.worklist.is_none()
        && found.requeues.is_empty()
        && !speaks_of_change(analyzer, found);
    (is_analysis && !is_rewrite && !is_walk && !is_search)
        .then(|| "it is part of an analysis".to_owned())
}

/// Whether a change is flagged for each neighbour of a block, as only a dataflow analysis does.
fn flows_along_edges<'w>(analyzer: &Analyzer<'w>, found: &FixpointLoop<'w>) -> bool {
    let flags = found
        .node
        .all(Kind::Assign)
        .filter(|flag| analyzer.vocabulary.has(WordList::Changed, flag.label()));
    let mut paths = flags.filter_map(|flag| analyzer.path_iteration(flag));
    paths.any(|path| found.node.contains(path))
        && analyzer
            .vocabulary
            .mentions(WordList::Program, found.function.node())
}

/// A loop that leaves when two values are equal may as well be following a chain to its end.
fn speaks_of_change(analyzer: &Analyzer<'_>, found: &FixpointLoop<'_>) -> bool {
    let vocabulary = &analyzer.vocabulary;
    let mut conditions = found.tests.iter().filter_map(|(test, _)| test.condition());
    let is_clue = |name: &str| {
        vocabulary.has_any(
            &[
                WordList::Changed,
                WordList::Stable,
                WordList::State,
                WordList::Order,
                WordList::Newer,
            ],
            name,
        )
    };
    vocabulary.has(WordList::Fixpoint, &found.function.name)
        || conditions.any(|condition| {
            matches!(condition.name(), "<=" | ">=")
                || condition.names().any(|name| {
                    is_clue(name)
                        || matches!(name, "len" | "before")
                        || name.ends_with("_size")
                        || name.ends_with("_len")
                })
        })
}

/// A narrowing phase starts from a sound result, so stopping it early only loses precision.
fn descends(analyzer: &Analyzer<'_>, looping: Node<'_>) -> bool {
    let tests_order = looping
        .calls()
        .any(|call| analyzer.vocabulary.has(WordList::Order, call.name()));
    let is_on_the_way_out = |call: Node<'_>| {
        let mut inside = call.ancestors().take_while(|outer| *outer != looping);
        inside.any(|block| block.is(Kind::Block) && block.diverges())
    };
    let narrows = looping
        .calls()
        .any(|call| call.name().starts_with("narrow") && !is_on_the_way_out(call));
    (narrows
        || (tests_order
            && looping
                .calls()
                .any(|call| call.name().starts_with("refine"))))
        && !looping
            .calls()
            .any(|call| analyzer.vocabulary.starts(WordList::Widen, call.name()))
        && !looping.calls().any(|call| call.name().starts_with("pop"))
}

/// Whether each change only grants a guarantee, such as "is sanitized". To stop early then loses precision.
fn grows_a_guarantee(analyzer: &Analyzer<'_>, found: &FixpointLoop<'_>) -> bool {
    let has = |list, name: &str| analyzer.vocabulary.has(list, name);
    let grants = |step: Node<'_>| {
        let is_set = step.is(Kind::Assign)
            && step
                .last_child()
                .is_some_and(|value| value.is_literal("true"));
        is_set
            && has(WordList::MustFact, step.label())
            && !has(WordList::Negation, step.label())
            && !has(WordList::MayFact, step.label())
    };
    let follows_a_grant = |flag: &Node<'_>| {
        let block = flag.statement().and_then(Node::parent);
        block.is_some_and(|block| block.children().map(Node::unwrapped).any(grants))
    };
    let path = &found.function.path;
    let only_adds = || {
        !found
            .node
            .calls()
            .any(|call| has(WordList::Shrink, call.name()) || has(WordList::Intersect, call.name()))
    };
    let is_of_guarantees = has(WordList::MustFact, path)
        && !has(WordList::MayFact, path)
        && !has(WordList::AnalysisKind, path);
    !found.flags.is_empty()
        && (found.flags.iter().all(follows_a_grant)
            || (is_of_guarantees && only_adds() && !calls_a_merge(analyzer, found.node)))
}

fn calls_a_merge(analyzer: &Analyzer<'_>, code: Node<'_>) -> bool {
    code.calls().any(|call| {
        analyzer.vocabulary.starts(WordList::Join, call.name())
            || analyzer.vocabulary.starts(WordList::Meet, call.name())
    })
}

/// The edges with which the builder of a flow graph closes a loop.
pub(super) fn back_edges<'w>(analyzer: &Analyzer<'w>) -> Vec<Role<'w>> {
    let vocabulary = &analyzer.vocabulary;
    let has_word = |name: &str, wanted: &[&str]| {
        crate::vocabulary::words(name)
            .iter()
            .any(|word| wanted.contains(&word.as_str()))
    };
    let adds_edge = |call: &Node<'_>| {
        let is_statement = call
            .parent()
            .is_some_and(|parent| parent.is(Kind::Statement));
        is_statement
            && (call.name().contains("edge") || call.name().contains("connect"))
            && !has_word(call.name(), &["remove", "split", "delete"])
    };
    let mut roles = Vec::new();
    for function in analyzer
        .functions()
        .filter(|function| !vocabulary.rewrites(function))
    {
        for call in function.node().calls().filter(adds_edge) {
            let is_tagged = call
                .arguments()
                .flat_map(Node::walk)
                .chain([call])
                .any(|part| {
                    part.binding().is_none() && has_word(part.name(), &["back", "backedge"])
                });
            let ends: Vec<_> = call.arguments().map(Node::label).collect();
            let returns = ends.windows(2).any(|ends| {
                vocabulary.has(WordList::LoopHead, ends[1]) && has_word(ends[0], &["body", "latch"])
            });
            if is_tagged || returns {
                roles.push(Role::new(
                    RoleKind::BackEdge,
                    function,
                    call,
                    "it adds an edge back to the head of a loop",
                ));
            }
        }
    }
    roles
}
