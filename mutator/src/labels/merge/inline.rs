//! Finds the merges that call no join: sets that are united by hand.

use crate::analyzer::Analyzer;
use crate::role::{Role, RoleKind};
use crate::solvers::path_iteration;
use crate::source::{Function, Kind, Node};
use crate::vocabulary::WordList;

/// The standard library's ways to merge one collection into another, and their usual namesakes.
const SET_MERGES: &[&str] = &[
    "extend",
    "extend_from_slice",
    "append",
    "union",
    "union_with",
    "intersection",
    "intersect_with",
    "retain",
    "insert",
    "|=",
    "&=",
];

pub(super) fn at<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    node: Node<'w>,
    is_solving: bool,
) -> Option<Role<'w>> {
    let reads_a_phi = || function.name.contains("phi") && !analyzer.vocabulary.rewrites(function);
    match node.kind() {
        Kind::For if is_solving => {
            element_merge(analyzer, function, node).or_else(|| set_copy(analyzer, function, node))
        }
        Kind::MethodCall | Kind::Assign if SET_MERGES.contains(&node.name()) => {
            let of_neighbours =
                (is_solving || reads_a_phi()).then(|| set_merge(analyzer, function, node));
            of_neighbours
                .flatten()
                .or_else(|| is_solving.then(|| table_merge(analyzer, function, node))?)
                .or_else(|| branch_merge(analyzer, function, node))
        }
        Kind::MethodCall if node.name() == "or_else" => either_operand(analyzer, function, node),
        _ => None,
    }
}

/// `taint_of(left).or_else(|| taint_of(right))`, in the arm of `taint_of` for an expression with two parts.
fn either_operand<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    call: Node<'w>,
) -> Option<Role<'w>> {
    let recurs = |side: Node<'w>| side.is_call() && side.name() == function.name;
    let is_merge = analyzer.vocabulary.has(WordList::Taint, &function.name)
        && function.output.is("Option")
        && recurs(call.receiver()?)
        && recurs(call.last_child()?.body()?.unwrapped());
    is_merge.then(|| {
        Role::new(
            RoleKind::Merge,
            function,
            call,
            "either of two parts can taint the whole",
        )
    })
}

/// For each neighbour, a loop that copies a state's elements over and flags each that is new.
fn element_merge<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    looping: Node<'w>,
) -> Option<Role<'w>> {
    let paths = path_iteration(&analyzer.vocabulary, looping)?;
    let is_outermost = looping.ancestors().find(|outer| outer.is_loop()) == Some(paths);
    let flags = looping
        .all(Kind::Assign)
        .any(|flag| analyzer.vocabulary.has(WordList::Changed, flag.label()));
    let adds = looping
        .calls()
        .any(|call| matches!(call.name(), "insert" | "push"));
    (is_outermost && flags && adds).then(|| {
        Role::new(
            RoleKind::Merge,
            function,
            looping.statement().unwrap_or(looping),
            "a solver copies a state to each neighbour, element by element",
        )
    })
}

/// In a solver's loop, `for fact in theirs { mine.insert(fact); }`.
fn set_copy<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    looping: Node<'w>,
) -> Option<Role<'w>> {
    let step = looping.body()?.unwrapped();
    let insert = step.condition().unwrap_or(step);
    let copies = insert.name() == "insert"
        && insert.arguments().count() == 1
        && insert
            .last_child()?
            .peeled()
            .binding()
            .is_some_and(|element| {
                looping
                    .child(0)
                    .is_some_and(|pattern| pattern.contains(element))
            });
    let is_bookkeeping = [
        WordList::Worklist,
        WordList::Visited,
        WordList::Flow,
        WordList::KillSet,
    ]
    .into_iter()
    .any(|list| {
        looping
            .children()
            .skip(1)
            .any(|part| analyzer.vocabulary.mentions(list, part))
    });
    let is_repeated = || {
        analyzer
            .roles(RoleKind::Solver)
            .any(|solver| solver.site.is_loop() && solver.site.contains(looping))
    };
    (copies && !is_bookkeeping && is_repeated()).then(|| {
        Role::new(
            RoleKind::Merge,
            function,
            looping
                .statement()
                .filter(|holder| holder.unwrapped() == looping)
                .unwrap_or(looping),
            "a solver copies one set into another",
        )
    })
}

/// A statement in a solver that adds a neighbour's stored set to another: `out.extend(&live_in[next])`.
fn set_merge<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    node: Node<'w>,
) -> Option<Role<'w>> {
    let iteration =
        path_iteration(&analyzer.vocabulary, node).filter(|iteration| iteration.is(Kind::For))?;
    let (target, source, neighbour) = (node.child(0)?, node.last_child()?, iteration.child(0)?);
    let is_bookkeeping = analyzer.vocabulary.has_any(
        &[
            WordList::Worklist,
            WordList::Visited,
            WordList::Changed,
            WordList::Flow,
        ],
        target.label(),
    );
    let is_merge = is_looked_up(source, neighbour, 3)
        || (node.name() != "insert" && is_looked_up(target, neighbour, 3));
    (is_merge && !is_bookkeeping).then(|| {
        Role::new(
            RoleKind::Merge,
            function,
            node,
            "a solver merges the set of each neighbour",
        )
    })
}

/// `out.extend(set)`, where the set is another point's, from a table that the solver's loop fills.
fn table_merge<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    step: Node<'w>,
) -> Option<Role<'w>> {
    let source = step
        .last_child()
        .filter(|_| matches!(step.name(), "extend" | "union_with" | "|="))?
        .root();
    let lookup = source.binding()?.matched_value()?.peeled();
    let table = lookup
        .child(0)
        .filter(|_| lookup.is(Kind::Index) || lookup.name() == "get")?
        .peeled();
    let key = lookup.last_child()?.peeled();
    let solver = analyzer
        .roles(RoleKind::Solver)
        .find(|solver| solver.site.is_loop() && solver.site.contains(step))?;
    let fills_another_entry = |store: Node<'w>| {
        let entry = match store.kind() {
            Kind::MethodCall if store.name() == "insert" && store.arguments().count() == 2 => store,
            Kind::Assign => store
                .child(0)
                .filter(|place| place.is(Kind::Index))
                .unwrap_or(store),
            _ => return false,
        };
        entry
            .child(0)
            .is_some_and(|filled| filled.peeled().text() == table.text())
            && entry
                .child(1)
                .is_some_and(|own| own.peeled().text() != key.text())
    };
    let is_bookkeeping = [WordList::Worklist, WordList::Visited]
        .into_iter()
        .any(|list| {
            step.child(0)
                .is_some_and(|target| analyzer.vocabulary.mentions(list, target))
        });
    (!is_bookkeeping && solver.site.walk().any(fills_another_entry)).then(|| {
        Role::new(
            RoleKind::Merge,
            function,
            step,
            "a solver merges the set that it stored for another point",
        )
    })
}

/// A walk over syntax that unites the sets of a conditional's branches: `then.union(&otherwise)`.
fn branch_merge<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    call: Node<'w>,
) -> Option<Role<'w>> {
    if !call.is(Kind::MethodCall)
        || !matches!(
            call.name(),
            "extend" | "union" | "union_with" | "intersection"
        )
        || !analyzer.is_analysis_code(function)
    {
        return None;
    }
    let has = |list, input: Node<'_>| {
        analyzer.vocabulary.has(list, input.label())
            || analyzer.vocabulary.has(list, input.root().name())
    };
    let source = call.arguments().next()?;
    let is_computed = source.root().initialiser().is_some();
    let is_merge = is_computed
        && has(WordList::Branch, source)
        && !call
            .inputs()
            .any(|input| has(WordList::NonState, input) || has(WordList::Program, input));
    is_merge.then(|| {
        Role::new(
            RoleKind::Merge,
            function,
            call,
            "it unites the sets of a conditional's branches",
        )
    })
}

/// Whether a value comes out of a table, under a key that a pattern binds.
fn is_looked_up(value: Node<'_>, key: Node<'_>, depth: u8) -> bool {
    let is_keyed = |lookup: Node<'_>| {
        lookup
            .children()
            .skip(1)
            .flat_map(Node::walk)
            .filter_map(Node::binding)
            .any(|binding| key.contains(binding))
    };
    let mut sources = value
        .walk()
        .filter_map(Node::binding)
        .filter(|binding| !key.contains(*binding))
        .filter_map(Node::matched_value);
    value.walk().any(|part| {
        (part.is(Kind::Index) || matches!(part.name(), "get" | "get_mut" | "entry"))
            && is_keyed(part)
    }) || (depth > 0
        && sources.any(|source| {
            source.range().start > key.range().start && is_looked_up(source, key, depth - 1)
        }))
}
