//! `fixpoint-early-exit`: the solver stops early.

use mutate_model::OperatorInfo;
use mutate_mutator::{
    Analyzer, Fault, FixpointLoop, Function, Kind, Node, Role, RoleKind, WordList,
};

use super::Operator;
use crate::edits::dropping::is_unused;

pub(super) const OPERATOR: Operator = Operator {
    info: OperatorInfo {
        name: "fixpoint-early-exit",
        summary: "The solver stops early: no requeue, no back edge, short seeding, or one round",
        documentation: "\
Before its fixpoint, a solver's states do not yet cover every run.

| Site | Before | After |
|---|---|---|
| A requeue after a change | `worklist.push(next);` | nothing |
| The test for a fixpoint | `if new.leq(&old) { break }` | `if new.leq(&old) \\|\\| true { break }` |
| A loop on a flag | `while changed { … }` | one round |
| Work that another function queues | `solver.enqueue(user);` | nothing |
| One change among several | `changed = true;` | nothing |
| A back edge of the flow graph | `add_edge(end, head, Back);` | nothing |
| The seeding | `for b in blocks { worklist.push(b); }` | only the first |

Graph walks, dominator computations and passes that rewrite until nothing changes are left alone,
and so is a narrowing phase: to stop these early is no soundness fault.

A defect that it can hide:

```text
a = 1
b = 1
while unknown() {
    1 / a  // the defect, in the third round
    a = b
    b = 0
}
```",
        absent: "no fixpoint solver was found",
        exposed_by: "a loop whose effect shows only on its second or third round",
    },
    faults,
};

fn faults<'w>(analyzer: &Analyzer<'w>) -> Vec<Fault<'w>> {
    let mut faults = Vec::new();
    for solver in analyzer
        .roles(RoleKind::Solver)
        .filter_map(|role| analyzer.solver(role))
    {
        faults.extend(
            solver
                .requeues
                .iter()
                .filter_map(|&(function, call)| no_requeue(function, call)),
        );
        faults.extend(
            solver
                .tests
                .iter()
                .filter_map(|&(test, at_fixpoint)| one_round(solver.function, test, at_fixpoint)),
        );
        faults.extend(
            solver
                .flags
                .iter()
                .filter(|&&flag| !is_raised_again(flag, &solver.flags))
                .map(|&flag| unnoticed_change(solver.function, flag)),
        );
        faults.extend(short_seeding(analyzer, solver));
        faults.extend(seeders(analyzer, solver).filter_map(short_seeder));
        let requeues_here = solver
            .requeues
            .iter()
            .any(|(function, _)| function.id == solver.function.id);
        if !requeues_here && solver.tests.is_empty() && solver.node.is_loop() {
            let fault = Fault::new(
                solver.function,
                "one-item",
                "",
                "the solver stops after one item of its worklist",
            );
            faults.extend(run_once(fault, solver.node));
        }
    }
    for request in analyzer.roles(RoleKind::Requeue) {
        let (function, site) = (request.function, request.site);
        faults.push(if site.is(Kind::Assign) {
            unnoticed_change(function, site)
        } else {
            Fault::new(
                function,
                "queue",
                "",
                "work that is due never reaches the solver's worklist",
            )
            .remove(site)
        });
    }
    let without = |edge: &Role<'w>| {
        Fault::new(
            edge.function,
            "back-edge",
            "",
            "a loop's body never flows back to its head",
        )
        .remove(edge.site)
    };
    faults.extend(analyzer.roles(RoleKind::BackEdge).map(without));
    faults
}

fn no_requeue<'w>(function: &'w Function, call: Node<'w>) -> Option<Fault<'w>> {
    let fault = Fault::new(
        function,
        "requeue",
        "",
        "what depends on a changed state is not visited again",
    );
    if is_unused(function, call) {
        return Some(fault.remove(call));
    }
    call.statement()
        .filter(|step| step.is(Kind::Statement))
        .map(|step| fault.disable(step))
}

fn one_round<'w>(function: &'w Function, test: Node<'w>, at_fixpoint: bool) -> Option<Fault<'w>> {
    let fault = Fault::new(
        function,
        "one-round",
        "",
        "the solver takes its first round for a fixpoint",
    );
    if test.is(Kind::While) {
        return run_once(fault, test);
    }
    let condition = test.condition()?;
    if condition.all(Kind::LetCondition).next().is_some() {
        return None;
    }
    // The condition still runs, as it may be the call that does the round's work.
    let forced = match (at_fixpoint, condition.name()) {
        (true, _) => format!("{} || true", condition.text()),
        (false, "||") => format!("({}) && false", condition.text()),
        (false, _) => format!("{} && false", condition.text()),
    };
    Some(fault.replace(condition, forced))
}

/// Where the body has a `continue`, it becomes a loop of its own, so that the jump ends the round.
fn run_once<'w>(fault: Fault<'w>, looping: Node<'w>) -> Option<Fault<'w>> {
    let body = looping.body()?;
    let has_jump = body
        .all(Kind::Continue)
        .any(|jump| jump.ancestors().find(|outer| outer.is_loop()) == Some(looping));
    let (start, end) = (body.range().start, body.range().end);
    let opening = if has_jump { "{ for _ in 0..1 " } else { "{ " };
    Some(
        fault
            .splice(body, start..start, opening)
            .splice(body, end..end, " break; }"),
    )
}

fn unnoticed_change<'w>(function: &'w Function, flag: Node<'w>) -> Fault<'w> {
    let fault = Fault::new(
        function,
        "flag",
        flag.label(),
        "a change does not ask for another round",
    );
    match flag
        .last_child()
        .filter(|value| value.calls().next().is_some())
    {
        Some(work)
            if flag.name() == "|=" || flag.name() == "=" && !flag.label().contains("chang") =>
        {
            fault.replace(flag, format!("_ = {}", work.text()))
        }
        Some(work) => fault.replace(
            flag,
            format!(
                "{} = ({}) && false",
                flag.child(0).map_or("", Node::text),
                work.text()
            ),
        ),
        None => fault.remove(flag),
    }
}

/// A solver that starts from every point needs them all: a point whose inputs never change is not queued again.
fn short_seeding<'w>(analyzer: &Analyzer<'w>, solver: &FixpointLoop<'w>) -> Option<Fault<'w>> {
    let worklist = solver.worklist?;
    let fault = seeding_fault(solver.function);
    if let Some(collect) = worklist
        .initialiser()
        .filter(|value| value.name() == "collect" && value.is(Kind::MethodCall))
    {
        return Some(fault.rename(collect, "take(1).collect"));
    }
    let mut before = solver
        .function
        .node()
        .calls()
        .filter(|call| call.range().end < solver.node.range().start);
    let is_push = |call: &Node<'w>| {
        let adds = call.name().starts_with("push")
            || call.name() == "insert"
            || analyzer.vocabulary.has(WordList::Worklist, call.name());
        adds && call
            .receiver()
            .is_some_and(|list| list.text() == worklist.text())
    };
    let is_in_own_loop = |call: &Node<'w>| {
        call.ancestors()
            .find(|outer| outer.is_loop() || outer.is(Kind::Closure))
            .is_some_and(|outer| outer.is(Kind::For) && !outer.contains(solver.node))
    };
    let is_in_bulk = |call: &Node<'w>| {
        call.name() == "extend"
            && call
                .receiver()
                .is_some_and(|list| list.text() == worklist.text())
    };
    let push = before.find(|call| is_in_bulk(call) || (is_push(call) && is_in_own_loop(call)))?;
    let seed = push.parent().filter(|step| step.is(Kind::Statement))?;
    let points = if is_in_bulk(&push) {
        push.last_child()?
    } else if has_is_empty(analyzer, worklist) {
        return Some(fault.replace(
            seed,
            format!("if {}.is_empty() {{ {} }}", worklist.text(), seed.text()),
        ));
    } else {
        push.enclosing(Kind::For)
            .filter(|each| each.body().map(Node::unwrapped) == Some(push))?
            .child(1)?
    };
    Some(fault.first_only(points))
}

/// Whether the change is queued as well, for a later loop that raises the flag if more comes of it.
fn is_raised_again(flag: Node<'_>, flags: &[Node<'_>]) -> bool {
    let block = flag.statement().and_then(Node::parent);
    let steps = block
        .into_iter()
        .flat_map(Node::children)
        .map(Node::unwrapped);
    let mut lists = steps
        .filter(|step| step.name().starts_with("push"))
        .filter_map(Node::receiver);
    lists.any(|list| {
        let drains = |outer: Node<'_>| {
            outer.is(Kind::While)
                && outer.range().start > flag.range().start
                && outer
                    .condition()
                    .is_some_and(|head| head.names().any(|name| name == list.name()))
        };
        flags.iter().any(|other| other.ancestors().any(drains))
    })
}

/// The functions that make a solver's worklist.
fn seeders<'w>(
    analyzer: &Analyzer<'w>,
    solver: &FixpointLoop<'w>,
) -> impl Iterator<Item = &'w Function> {
    let maker = solver
        .worklist
        .and_then(Node::initialiser)
        .filter(|value| value.is_call());
    let names_a_worklist = |name: &str| analyzer.vocabulary.ends(WordList::Worklist, name);
    analyzer.functions().filter(move |function| {
        let is_made_here =
            || maker.is_some_and(|call| call.name() == function.name && function.name != "new");
        let is_named = || names_a_worklist(&function.name) && !function.output.is_unit();
        solver.worklist.is_some()
            && function.package() == solver.function.package()
            && (is_made_here() || is_named())
            && (function.file.path == solver.function.file.path
                || (is_named()
                    && solver
                        .function
                        .node()
                        .calls()
                        .any(|call| call.name() == function.name)))
    })
}

fn short_seeder(function: &Function) -> Option<Fault<'_>> {
    let (body, fault) = (function.body()?, seeding_fault(function));
    let list = body.tail()?;
    if list.is(Kind::MethodCall) && list.name() == "collect" {
        return Some(fault.rename(list, "take(1).collect"));
    }
    let local = list.binding()?;
    let only_fills = |looping: &Node<'_>| {
        let filled = looping.body().and_then(|step| step.unwrapped().receiver());
        filled.and_then(Node::binding) == Some(local)
    };
    run_once(fault, body.all(Kind::For).find(only_fills)?)
}

fn seeding_fault(function: &Function) -> Fault<'_> {
    Fault::new(
        function,
        "seeding",
        "",
        "the worklist starts without some of its points",
    )
}

fn has_is_empty(analyzer: &Analyzer<'_>, worklist: Node<'_>) -> bool {
    let workspace = analyzer.workspace;
    let own_type = workspace
        .type_of(worklist)
        .filter(|ty| workspace.types_named(&ty.name).next().is_some());
    own_type.is_none_or(|ty| {
        workspace
            .methods_of(&ty.name)
            .any(|method| method.name == "is_empty")
    })
}
