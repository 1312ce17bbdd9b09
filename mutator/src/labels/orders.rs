//! Finds the tests of two states that are an order by their body or their use, whatever their names.

use crate::analyzer::Analyzer;
use crate::lattices::nests_bounds;
use crate::role::{Role, RoleKind};
use crate::source::{Function, Kind, Node, Operands, ResultKind, Side, Sides};
use crate::vocabulary::WordList;

fn as_test(function: &Function) -> Option<Operands<'_>> {
    Operands::of(function).filter(|operands| {
        operands.delivery == ResultKind::Verdict
            && function.output.is("bool")
            && !operands.ty().is_scalar()
    })
}

pub(super) fn unnamed_order<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
) -> Option<Role<'w>> {
    let operands = as_test(function).filter(|operands| analyzer.is_domain(&operands.ty().name))?;
    let sides = Sides::new(&operands);
    let is_order = |namesake: &'w Function| {
        as_test(namesake)
            .and_then(|operands| own_evidence(analyzer, &operands))
            .is_some()
    };
    let asks_its_parts = || {
        function
            .node()
            .calls()
            .any(|call| call.name() == function.name && sides.of(call) == Side::Both)
            && !analyzer.vocabulary.has(WordList::Symmetric, &function.name)
            && analyzer
                .workspace
                .functions_named(&function.name)
                .any(is_order)
    };
    let why = own_evidence(analyzer, &operands)
        .or_else(|| asks_its_parts().then_some("it asks the order of each part"))?;
    Some(Role::new(RoleKind::Order, function, function.node(), why))
}

fn own_evidence<'w>(analyzer: &Analyzer<'w>, operands: &Operands<'w>) -> Option<&'static str> {
    let function = operands.function;
    let (sides, body) = (Sides::new(operands), function.body()?.unwrapped());
    let is_join = |call: Node<'w>| {
        call.is_call()
            && analyzer.called_operation(call).is_some_and(|callee| {
                analyzer.lattices.kind_of(callee.function) == Some(RoleKind::Join)
            })
    };
    let compares = |operators: &[&str]| body.is(Kind::Binary) && operators.contains(&body.name());
    let is_one_way = !analyzer.vocabulary.has(WordList::Symmetric, &function.name);
    Some(
        if compares(&["<=", ">="])
            && sides.split(body).is_some()
            && body.children().all(|side| side.peeled().is(Kind::Path))
        {
            "it compares two states"
        } else if compares(&["=="]) && body.children().any(|side| is_join(side.peeled())) {
            "it asks whether a join adds anything"
        } else if function.summary.contains(['⊑', '⊒', '⊆', '⊇'])
            || function.summary.to_lowercase().contains("partial order")
        {
            "its documentation describes an order"
        } else if matches!(
            function.name.as_str(),
            "contains" | "contained_in" | "is_contained_in" | "within" | "is_within"
        ) {
            "it asks whether one state holds another"
        } else if is_one_way
            && body
                .calls()
                .any(|call| matches!(call.name(), "is_subset" | "is_superset"))
        {
            "it asks whether one set holds another"
        } else if is_one_way && nests_bounds(operands) {
            "it asks whether one range lies in another"
        } else if is_one_way && holds_for_an_extreme(analyzer, body) {
            "it holds where one side is top or bottom, and not the other way round"
        } else {
            return None;
        },
    )
}

/// `(Bottom, _) => true` with no `(_, Bottom) => true` beside it, or the same for top.
fn holds_for_an_extreme(analyzer: &Analyzer<'_>, body: Node<'_>) -> bool {
    let yes = body.all(Kind::Arm).filter(|arm| {
        arm.body()
            .is_some_and(|answer| answer.unwrapped().is_literal("true"))
    });
    let pairs = yes
        .filter_map(|arm| arm.child(0))
        .flat_map(|pattern| pattern.all(Kind::TuplePattern));
    let extremes: Vec<(bool, &str)> = pairs
        .filter_map(|pair| {
            let is_left = pair.child(1)?.is(Kind::Wildcard);
            let (named, rest) = (
                pair.child(usize::from(!is_left))?,
                pair.child(usize::from(is_left))?,
            );
            let variant = named
                .all(Kind::VariantPattern)
                .next()
                .filter(|_| rest.is(Kind::Wildcard))?;
            (analyzer.is_top(variant) || analyzer.is_bottom(variant))
                .then(|| (is_left, variant.name()))
        })
        .collect();
    !extremes.is_empty()
        && extremes
            .iter()
            .all(|&(is_left, name)| !extremes.contains(&(!is_left, name)))
}

/// The functions with which a solver asks whether a state has settled. There, equality is the order.
pub(super) fn stability_tests<'w>(analyzer: &Analyzer<'w>) -> Vec<Role<'w>> {
    let mut roles: Vec<Role<'w>> = Vec::new();
    for solver in analyzer
        .roles(RoleKind::Solver)
        .filter_map(|role| analyzer.solver(role))
    {
        let guards = solver
            .requeues
            .iter()
            .flat_map(|(_, requeue)| requeue.ancestors());
        let tests = guards
            .filter(|guard| guard.is(Kind::If))
            .chain(solver.tests.iter().map(|(test, _)| *test));
        for call in tests.filter_map(Node::condition).flat_map(Node::calls) {
            let [test] = analyzer.workspace.resolve(call)[..] else {
                continue;
            };
            let says_settled = analyzer.vocabulary.has(WordList::Stable, &test.name)
                || test.name.contains("equal")
                || test.name.contains("equiv");
            let is_new = !analyzer.plays(test, RoleKind::Order)
                && roles.iter().all(|role| role.function.id != test.id);
            if says_settled && is_new && as_test(test).is_some() && analyzer.is_in_analyzer(test) {
                let why = format!(
                    "`{}` asks it whether a state has settled",
                    solver.function.name
                );
                roles.push(Role::new(RoleKind::Order, test, test.node(), why));
            }
        }
    }
    roles
}
