//! Finds the loops that gather one state from those of a point's neighbours, by whatever steps.

use crate::analyzer::Analyzer;
use crate::role::{Role, RoleKind};
use crate::source::{Function, Kind, Node};
use crate::vocabulary::WordList;

/// Outside a solver, only these show that something is merged rather than listed or counted.
const MERGING: &[&str] = &["|", "&", "|=", "&=", "extend", "retain"];

/// `taken` are the merges that the function is known to make.
pub(super) fn find<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    is_solving: bool,
    taken: &[Role<'w>],
) -> Vec<Role<'w>> {
    let words = &analyzer.vocabulary;
    if !(is_solving || analyzer.is_analysis_code(function))
        || (words.rewrites(function) && !words.has(WordList::AnalysisKind, &function.module))
    {
        return Vec::new();
    }
    let is_over_neighbours = |looping: &Node<'w>| {
        looping
            .body()
            .and_then(|body| analyzer.path_iteration(body))
            == Some(*looping)
            && !taken.iter().any(|role| looping.contains(role.site))
    };
    let loops = function.node().all(Kind::For).filter(is_over_neighbours);
    let is_fold = |call: &Node<'w>| {
        matches!(call.name(), "fold" | "reduce")
            && call
                .receiver()
                .is_some_and(|paths| words.mentions(WordList::Neighbour, paths))
            && call.last_child().is_some_and(|step| {
                step.is(Kind::Closure) && step.walk().any(|part| combines(analyzer, part))
            })
            && !taken.iter().any(|role| call.contains(role.site))
    };
    let folds = function.node().calls().filter(is_fold);
    loops
        .filter_map(|looping| {
            let step = looping
                .body()?
                .walk()
                .find(|step| gathers(analyzer, looping, *step, is_solving))?;
            let site = if step.name() == "=" {
                looping.child(0)?
            } else {
                step
            };
            Some(Role::new(
                RoleKind::Merge,
                function,
                site,
                "it gathers a state from each neighbour's",
            ))
        })
        .chain(folds.map(|fold| {
            Role::new(
                RoleKind::Merge,
                function,
                fold,
                "it folds the states of a point's neighbours",
            )
        }))
        .collect()
}

fn combines(analyzer: &Analyzer<'_>, step: Node<'_>) -> bool {
    let mut names = [
        WordList::Join,
        WordList::Meet,
        WordList::Merge,
        WordList::Intersect,
    ]
    .into_iter();
    !step.is_pattern()
        && (MERGING.contains(&step.name())
            || names.any(|list| analyzer.vocabulary.starts(list, step.name())))
}

/// Whether a step changes a variable from outside the loop by what it knows of the neighbour.
fn gathers<'w>(
    analyzer: &Analyzer<'w>,
    looping: Node<'w>,
    step: Node<'w>,
    is_solving: bool,
) -> bool {
    let words = &analyzer.vocabulary;
    let is_write = match step.kind() {
        Kind::Assign => matches!(step.name(), "=" | "|=" | "&="),
        Kind::MethodCall => {
            step.is_unused(analyzer)
                && step.arguments().count() == 1
                && !step.name().starts_with("push")
        }
        _ => false,
    };
    let (Some(place), Some(value), Some(neighbour), true) =
        (step.child(0), step.last_child(), looping.child(0), is_write)
    else {
        return false;
    };
    let accumulates = || {
        let merges = match value.name() {
            "min" | "max" => words.has_any(&[WordList::Lower, WordList::Upper], place.label()),
            _ => combines(analyzer, value),
        };
        step.name() == "="
            && value.is_call()
            && merges
            && value
                .inputs()
                .any(|input| input.peeled().text() == place.peeled().text())
    };
    let is_merging = combines(analyzer, step) || accumulates();
    let is_bookkeeping = words.has_any(
        &[
            WordList::Worklist,
            WordList::Visited,
            WordList::Changed,
            WordList::Flow,
            WordList::Alarm,
            WordList::NonState,
        ],
        place.label(),
    ) || (words.has(WordList::Bookkeeping, place.label())
        && !(is_solving && step.is_call()));
    let is_outer = place.root().name() != "self"
        && place
            .root()
            .binding()
            .is_none_or(|local| !looping.contains(local))
        && place
            .walk()
            .filter_map(Node::binding)
            .all(|local| !neighbour.contains(local));
    let tests = step
        .ancestors()
        .take_while(|outer| *outer != looping)
        .filter_map(Node::condition);
    let mut clues = tests
        .filter(|_| value.is(Kind::Literal) && is_solving)
        .chain([value]);
    (is_solving || is_merging)
        && is_outer
        && !is_bookkeeping
        && clues.any(|clue| is_known_of(clue, neighbour, 3))
}

/// Whether a value is looked up or computed for a pattern's variables, and is not just one of them.
fn is_known_of(value: Node<'_>, neighbour: Node<'_>, depth: u8) -> bool {
    let asks = |lookup: Node<'_>| {
        let mut keys = lookup
            .children()
            .skip(1)
            .flat_map(Node::walk)
            .filter_map(Node::binding);
        (lookup.is(Kind::Index) || lookup.is_call())
            && lookup.name() != "Some"
            && keys.any(|key| neighbour.contains(key))
    };
    let mut sources = value
        .walk()
        .filter_map(Node::binding)
        .filter_map(Node::matched_value);
    value.walk().any(asks)
        || (depth > 0
            && sources.any(|source| {
                source.range().start > neighbour.range().end
                    && is_known_of(source, neighbour, depth - 1)
            }))
}
