//! Finds the exceptional edges of a control-flow graph, and the checks made on them.

use crate::role::{Role, RoleKind};
use crate::scope::Scope;
use crate::sites::{Change, Guard, Place, Write};
use crate::source::{Kind, Node};
use crate::vocabulary::WordList;

type Evidence = Option<&'static str>;

/// How many of the branches round an edge may say what it is for.
const NEAREST_GUARDS: usize = 2;

pub(super) fn find<'w>(scope: &Scope<'_, 'w>, writes: &[Write<'w>]) -> Vec<Role<'w>> {
    let code = scope.function.node();
    // Requests and events have handlers too.
    let speaks_of_throws = || {
        code.names()
            .any(|name| scope.has(WordList::Exception, name) && !scope.has(WordList::Handler, name))
    };
    let is_of_graph = scope.is_of_flow_graph()
        || scope.walks_program
        || (speaks_of_throws() && (scope.is_analysis || scope.mentions(WordList::FlowGraph, code)));
    let of_write = |write: &Write<'w>| {
        let is_of_graph = is_of_graph || scope.mentions(WordList::FlowGraph, write.node);
        Some((
            write.node,
            exceptional_write(scope, *write)
                .filter(|_| is_of_graph)
                .or_else(|| enters_a_handler(scope, *write))?,
        ))
    };
    let of_node = |node: Node<'w>| {
        let target = if is_of_graph {
            exceptional_target(scope, node)
        } else {
            None
        };
        Some((node, target.or_else(|| exit_check(scope, node))?))
    };
    let sites = writes
        .iter()
        .filter_map(of_write)
        .chain(code.walk().filter_map(of_node));
    sites
        .map(|(site, evidence)| scope.role(RoleKind::ExceptionalEdge, site, evidence))
        .collect()
}

fn nearest_guards(code: Node<'_>) -> impl Iterator<Item = Guard<'_>> {
    Guard::around(code).take(NEAREST_GUARDS)
}

fn exceptional_write<'w>(scope: &Scope<'_, 'w>, write: Write<'w>) -> Evidence {
    if write.forgets() || write.operands().any(Node::is_empty_collection) {
        None
    } else if is_edge(scope, write) {
        named_edge(scope, write)
            .or_else(|| placed_edge(scope, write))
            .or_else(|| recorded_exit(scope, write))
    } else {
        recorded_exit(scope, write)
            .or_else(|| cleanup_step(scope, write))
            .or_else(|| reaches_handler(scope, write))
    }
}

fn is_edge<'w>(scope: &Scope<'_, 'w>, write: Write<'w>) -> bool {
    let place = Place::of(write.place);
    let queues_a_block = scope.has(WordList::Worklist, place.name())
        && write
            .operands()
            .any(|next| scope.mentions(WordList::FlowGraph, next));
    let is_named = scope.has(WordList::FlowEdge, write.verb())
        || scope
            .analyzer
            .vocabulary
            .ends(WordList::FlowEdge, place.name());
    (is_named || queues_a_block) && (write.node.is_call() || !place.is_variable())
}

fn tags<'w>(scope: &Scope<'_, 'w>, write: Write<'w>) -> Vec<Node<'w>> {
    write
        .constants()
        .filter(|value| {
            value
                .qualifier()
                .is_some_and(|owner| scope.has(WordList::FlowEdge, owner))
        })
        .collect()
}

/// An edge whose own words say that it is exceptional.
fn named_edge<'w>(scope: &Scope<'_, 'w>, write: Write<'w>) -> Evidence {
    let tags = tags(scope, write);
    let target = write
        .operands()
        .filter(|operand| operand.binding().is_some() || !operand.is(Kind::Path))
        .last();
    if tags
        .iter()
        .any(|tag| scope.has_any(&[WordList::Exception, WordList::Failure], tag.name()))
    {
        Some("an edge that is tagged as exceptional")
    } else if tags.iter().any(|tag| scope.has(WordList::Jump, tag.name())) {
        Some("an edge that is tagged as an early way out of a loop")
    } else if scope.has(WordList::Exception, write.verb())
        || scope.has(WordList::Exception, Place::of(write.place).name())
    {
        Some("an edge that is kept among the exceptional ones")
    } else {
        let mut targets = write
            .operands()
            .nth(1)
            .into_iter()
            .chain(target.filter(|_| tags.is_empty()));
        targets
            .any(|target| scope.mentions(WordList::Exception, target))
            .then_some("an edge to a handler")
    }
}

/// An edge that is made for a throw or a return.
fn placed_edge<'w>(scope: &Scope<'_, 'w>, write: Write<'w>) -> Evidence {
    let (analyzer, function) = (scope.analyzer, scope.function);
    // Of several edges in the code for a `return`, most lead to it rather than from it.
    let leads_out = |code: Node<'w>| {
        let mut others = Write::all_in(analyzer, code)
            .into_iter()
            .filter(|other| other.node != write.node);
        write
            .operands()
            .any(|operand| scope.mentions(WordList::Exit, operand))
            || (!write
                .operands()
                .any(|source| scope.mentions(WordList::Predecessors, source))
                && !others.any(|other| is_edge(scope, other)))
    };
    let is_early = |guard: &Guard<'w>| {
        (guard.affirms(analyzer, WordList::Exception) && !guard.holder.is(Kind::For))
            || guard.is_case_of(analyzer, WordList::Returned)
    };
    // `set_exit(block)` makes no edge.
    let names_a_block = write.change == Change::Overwrite
        && write.operands().count() == 1
        && scope.has(WordList::Exit, write.verb());
    let is_named = scope.has_any(&[WordList::Exception, WordList::Returned], &function.name)
        && scope.has(WordList::FlowEdge, write.verb())
        && !names_a_block;
    if analyzer.is_assigned(function, RoleKind::ExceptionalEdge) {
        Some("named in the settings")
    } else if nearest_guards(write.node)
        .filter(is_early)
        .any(|guard| leads_out(guard.branch))
    {
        Some("an edge for a throw or a return")
    } else {
        (is_named && leads_out(function.node()))
            .then_some("in a function that lowers an early way out")
    }
}

/// A handler, an exceptional outcome or a jump that is recorded, though not as an edge by name.
fn recorded_exit<'w>(scope: &Scope<'_, 'w>, write: Write<'w>) -> Evidence {
    let place = Place::of(write.place);
    let name = place.name();
    let is_outcome = |value: Node<'w>| {
        value.is(Kind::Path)
            && scope.analyzer.vocabulary.is(WordList::Thrown, value.name())
            && value
                .qualifier()
                .is_some_and(|owner| !scope.has(WordList::StatementType, owner))
    };
    let adds_an_outcome = write.change == Change::Add
        && write.node.is_call()
        && write.constants().any(is_outcome)
        && (scope.is_of_flow_graph() || scope.is_analysis);
    let raises_a_flag = write.change == Change::Add
        && !write.node.is_call()
        && scope.has(WordList::Exception, name)
        && (scope.has(WordList::May, name) || scope.is_of_flow_graph());
    let notes_a_throw = write.change == Change::Add
        && scope.is_analysis
        && scope.has(WordList::Exception, name)
        && (name.contains("thrown") || name.contains("throws"));
    let notes_a_jump = (scope.is_of_flow_graph() || scope.is_analysis)
        && scope.has(WordList::Jump, name)
        && scope.has(WordList::Jump, scope.case_or_function(write.node))
        && write.change != Change::Delegate;
    ((adds_an_outcome || raises_a_flag || notes_a_throw || notes_a_jump)
        && !place.is_bookkeeping(scope.analyzer))
    .then_some("records an early or exceptional way out")
}

/// What is done for each cleanup that a way out runs, or for the path into a handler.
fn cleanup_step<'w>(scope: &Scope<'_, 'w>, write: Write<'w>) -> Evidence {
    let guard = Guard::around(write.node)
        .next()
        .filter(|_| write.change == Change::Overwrite && !write.node.is_call())?;
    let test = guard.subject().filter(|_| !guard.is_otherwise())?;
    let runs_cleanup = guard.holder.is_loop()
        && scope.mentions(WordList::Cleanup, test)
        && write
            .operands()
            .any(|value| value.is_call() && scope.mentions(WordList::Cleanup, value));
    let is_flag = test.is(Kind::Path)
        && scope.has(WordList::May, test.name())
        && scope.has(WordList::Exception, test.name());
    (runs_cleanup || (is_flag && scope.is_of_flow_graph()))
        .then_some("follows a path into a cleanup or a handler")
}

/// What is queued, listed or handed on for the handler that a branch has found.
fn reaches_handler<'w>(scope: &Scope<'_, 'w>, write: Write<'w>) -> Evidence {
    let finds = |guard: Guard<'w>| {
        let found = |local: Node<'w>| guard.holder.contains(local) && !guard.branch.contains(local);
        let mut passed = write
            .operands()
            .flat_map(Node::walk)
            .filter_map(Node::binding);
        guard.cases().is_empty()
            && guard.affirms(scope.analyzer, WordList::Exception)
            && passed.any(found)
    };
    let is_of_graph = scope.is_of_flow_graph()
        || scope.has(WordList::FlowEdge, &scope.function.name)
        || scope.mentions(WordList::Exception, write.node);
    let is_text = write.verb().ends_with("_str") || scope.analyzer.raises_alarm(write.node);
    let passes_on = matches!(write.change, Change::Add | Change::Delegate)
        && write.node.is_call()
        && write.verb() != scope.function.name
        && !scope.has(WordList::Check, &scope.function.name);
    (passes_on
        && is_of_graph
        && !is_text
        && nearest_guards(write.node).any(finds)
        && !scope
            .analyzer
            .vocabulary
            .has(WordList::Rewrite, &scope.function.path))
    .then_some("passes control on to a handler")
}

/// `self.analyze_block(&catch.body)`, in an analysis that walks the syntax and has no edges.
fn enters_a_handler<'w>(scope: &Scope<'_, 'w>, write: Write<'w>) -> Evidence {
    let is_handler = |name: &str| {
        scope.has(WordList::Cleanup, name)
            || crate::vocabulary::words(name)
                .iter()
                .any(|word| word.starts_with("catch"))
    };
    let is_its_body = |code: Node<'w>| {
        let mut names = code.peeled().names();
        !code.peeled().is_call()
            && names.any(is_handler)
            && scope.has_any(&[WordList::Code, WordList::Cleanup], code.peeled().name())
    };
    (scope.is_named_analysis
        && write.change == Change::Delegate
        && scope
            .analyzer
            .vocabulary
            .starts(WordList::TransferVerb, write.verb())
        && write.node.is_unused(scope.analyzer)
        && write.operands().any(is_its_body))
    .then_some("goes through the body of a handler or a cleanup")
}

fn exceptional_target<'w>(scope: &Scope<'_, 'w>, node: Node<'w>) -> Evidence {
    let throws = |guard: Guard<'w>| guard.affirms(scope.analyzer, WordList::Exception);
    if node.is(Kind::If) {
        let otherwise = node.else_branch()?.unwrapped();
        let is_optional = node.condition()?.is_call()
            && (otherwise.is_empty_collection() || otherwise.text() == "None");
        return (is_optional && Guard::of(node.body()?).is_some_and(throws))
            .then_some("gives the handlers of a statement that may throw");
    }
    let names_a_cleanup = |target: Node<'w>| {
        target.peeled().binding().is_some()
            && scope
                .analyzer
                .vocabulary
                .is(WordList::Cleanup, target.peeled().name())
    };
    let is_for_a_cleanup = scope.is_analysis
        && (names_a_cleanup(node) || node.arguments().next().is_some_and(names_a_cleanup));
    let list = node
        .parent()
        .filter(|_| is_for_a_cleanup || scope.has(WordList::FlowEdge, &scope.function.name))?;
    let is_callback =
        node.is(Kind::Call) && node.child(0)?.binding().is_some() && node.is_unused(scope.analyzer);
    let is_listed = match list.kind() {
        Kind::Macro => list.name() == "vec" && list.child(1).is_some(),
        Kind::MethodCall => list.name() == "chain" && list.receiver() != Some(node),
        _ => is_callback,
    };
    let is_exceptional = || {
        scope.mentions(WordList::Exception, node)
            || (is_callback && nearest_guards(node).any(throws))
    };
    (is_listed && is_exceptional()).then_some("an exceptional target among a block's successors")
}

fn exit_check<'w>(scope: &Scope<'_, 'w>, call: Node<'w>) -> Evidence {
    let analyzer = scope.analyzer;
    if !call.is_call()
        || !scope.has(WordList::Check, call.name())
        || !scope.is_near_analysis()
        || !call.with_try().is_unused(analyzer)
    {
        return None;
    }
    let unwinds = |guard: Guard<'w>| {
        !guard.holder.is(Kind::Arm) && guard.affirms(analyzer, WordList::Cleanup)
    };
    let leaves = |guard: Guard<'w>| {
        guard.affirms(analyzer, WordList::Exception)
            || guard.is_case_of(analyzer, WordList::Returned)
    };
    let sees_state = scope.has(WordList::Alarm, call.name())
        || call
            .inputs()
            .map(Place::of)
            .any(|input| input.is_in_domain(analyzer) || input.is_in_named_state(analyzer));
    nearest_guards(call)
        .any(|guard| unwinds(guard) || (leaves(guard) && sees_state))
        .then_some("checks the state on a way out")
}

/// Why a write to the state, under a branch, belongs to an exceptional path.
pub(super) fn carries_state<'w>(
    scope: &Scope<'_, 'w>,
    write: Write<'w>,
    guard: Guard<'w>,
) -> Evidence {
    let is_thrown = guard.cases().is_empty() || scope.mentions(WordList::Exception, write.place);
    (guard.affirms(scope.analyzer, WordList::Exception) && is_thrown)
        .then_some("carries the state along an exceptional edge")
}
