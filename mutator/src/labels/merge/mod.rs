//! Finds the places that call a join or a widening, or that merge the sets of several paths by hand.

mod by_name;
mod functions;
mod inline;
mod neighbours;

use std::collections::HashSet;

use crate::analyzer::Analyzer;
use crate::role::{Role, RoleKind};
use crate::solvers::path_iteration;
use crate::source::{Function, Kind, Node, Operands, Ty, nearness, reach};
use crate::vocabulary::WordList;

pub(super) fn find<'w>(analyzer: &Analyzer<'w>) -> Vec<Role<'w>> {
    let solvers = analyzer.roles(RoleKind::Solver);
    let solving: HashSet<usize> = solvers
        .flat_map(|solver| {
            reach(analyzer.workspace, solver.site, 1)
                .into_iter()
                .chain([solver.function])
        })
        .map(|function| function.id)
        .collect();
    let names: HashSet<&str> = analyzer
        .lattices
        .operations
        .values()
        .map(|operation| operation.operands.function.name.as_str())
        .collect();
    let has_operator = names.contains("bitor") || names.contains("bitor_assign");
    let has_another_job = |function: &Function| {
        function
            .owner_name()
            .is_some_and(|owner| analyzer.vocabulary.ends(WordList::NonState, owner))
    };
    let mut roles: Vec<Role<'w>> = Vec::new();
    for function in analyzer.functions().filter(|function| {
        analyzer.lattices.kind_of(function).is_none()
            && !has_another_job(function)
            && !analyzer.plays(function, RoleKind::Order)
    }) {
        let is_solving = solving.contains(&function.id)
            || analyzer.is_run_by_solver(function)
            || analyzer.is_assigned(function, RoleKind::Merge);
        let found = roles.len();
        for node in function.node().walk() {
            let is_named = names.contains(node.name())
                || (node.is_call() && analyzer.vocabulary.is(WordList::Join, node.name()));
            let role = is_named
                .then(|| operation_call(analyzer, function, node, is_solving))
                .flatten();
            roles.extend(
                role.or_else(|| {
                    has_operator
                        .then(|| operator_use(analyzer, function, node))
                        .flatten()
                })
                .or_else(|| inline::at(analyzer, function, node, is_solving)),
            );
        }
        if roles.len() == found {
            roles.extend(
                functions::many_inputs(analyzer, function)
                    .or_else(|| functions::into_a_table(analyzer, function)),
            );
        }
        let unclaimed = function
            .node()
            .calls()
            .filter(|call| roles[found..].iter().all(|role| role.site != *call));
        let named: Vec<_> = unclaimed
            .filter_map(|call| by_name::at(analyzer, function, call, is_solving))
            .collect();
        roles.extend(named);
        let by_loop = neighbours::find(analyzer, function, is_solving, &roles[found..]);
        roles.extend(by_loop);
    }
    let calls = functions::list_arguments(analyzer, &roles);
    roles.extend(calls);
    roles
}

/// `a | b` or `a |= b`, on a type whose join is that operator.
fn operator_use<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    node: Node<'w>,
) -> Option<Role<'w>> {
    let method = match (node.kind(), node.name()) {
        (Kind::Binary, "|") => "bitor",
        (Kind::Assign, "|=") => "bitor_assign",
        _ => return None,
    };
    let ty = node
        .children()
        .find_map(|input| analyzer.workspace.type_of(input))?;
    let mut methods = analyzer.workspace.methods_of(&ty.name);
    methods
        .any(|join| join.name == method && analyzer.lattices.kind_of(join) == Some(RoleKind::Join))
        .then(|| {
            Role::new(
                RoleKind::Merge,
                function,
                node,
                format!("`|` is the join of `{}`", ty.name),
            )
        })
}

fn operation_call<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    node: Node<'w>,
    is_solving: bool,
) -> Option<Role<'w>> {
    let over_paths = path_iteration(&analyzer.vocabulary, node).is_some();
    if node.is(Kind::Path) {
        let fold = node.parent().filter(|call| {
            matches!(call.name(), "fold" | "reduce") && call.last_child() == Some(node)
        })?;
        let mut named = analyzer.workspace.functions_named(node.name());
        let joins = named.any(|callee| {
            analyzer.lattices.kind_of(callee) == Some(RoleKind::Join)
                && (node.qualifier() == callee.owner_name()
                    || node.qualifier() == Some("Self")
                    || callee.trait_name.is_some())
        });
        return joins.then(|| {
            Role::new(
                RoleKind::Merge,
                function,
                fold,
                format!("it folds with `{}`", node.text()),
            )
        });
    }
    let Some(operands) = analyzer.called_operation(node) else {
        return is_foreign_join(
            analyzer,
            function,
            node,
            over_paths && (is_solving || analyzer.is_analysis_code(function)),
        )
        .then(|| {
            Role::new(
                RoleKind::Merge,
                function,
                node,
                "it calls a join from another crate",
            )
        });
    };
    let operation = &analyzer.lattices.operations[&operands.function.id];
    let is_certain = analyzer.is_analysis_code(function)
        || is_solving
        || over_paths
        || (analyzer.vocabulary.is(WordList::Join, node.name()) && node.name() != "join")
        || node.inputs().any(|input| {
            analyzer
                .workspace
                .type_of(input)
                .is_some_and(|ty| analyzer.is_domain(&ty.name))
        });
    // A plain set's union serves many ends.
    let is_general = operation.is_helper
        || analyzer.vocabulary.has(WordList::Merge, node.name())
            && operands.ty().name.ends_with("Set")
            && !analyzer
                .vocabulary
                .has(WordList::State, &operands.ty().name);
    let kind = match operation.kind {
        RoleKind::Join if is_certain && (!is_general || over_paths) => RoleKind::Merge,
        RoleKind::Widening => RoleKind::Widening,
        RoleKind::Meet
            if !operation.is_helper
                && !analyzer.plays(function, RoleKind::Meet)
                && is_stored(node) =>
        {
            RoleKind::Meet
        }
        _ => return None,
    };
    let role = Role::new(
        kind,
        function,
        node,
        format!("it calls the {} `{}`", operation.kind.name(), node.name()),
    );
    Some(if over_paths {
        role.and("once for each path")
    } else {
        role
    })
}

/// The joins of paths and strings give a value, so one whose result goes unused or is a flag merges in place.
fn is_foreign_join(
    analyzer: &Analyzer<'_>,
    function: &Function,
    call: Node<'_>,
    over_paths: bool,
) -> bool {
    let callees = analyzer.workspace.resolve(call);
    let is_in_place = call.parent().is_some_and(|parent| {
        parent.is(Kind::Statement) || parent.name() == "|=" || parent.condition() == Some(call)
    });
    call.is(Kind::MethodCall)
        && call.inputs().count() == 2
        && analyzer.vocabulary.starts(WordList::Join, call.name())
        && (over_paths || (is_in_place && analyzer.is_analysis_code(function)))
        && !takes_text_only(analyzer, call)
        && !is_on_non_state(analyzer, call)
        && (callees.is_empty()
            || callees
                .iter()
                .any(|callee| analyzer.lattices.kind_of(callee).is_some()))
}

impl<'w> Analyzer<'w> {
    /// The lattice operation that a call runs. Where the receiver's type is unknown, all that it may run must agree.
    pub fn called_operation(&self, call: Node<'w>) -> Option<Operands<'w>> {
        let callees = self.workspace.resolve(call);
        let operations: Vec<_> = callees
            .iter()
            .filter_map(|callee| self.lattices.operations.get(&callee.id))
            .collect();
        let is_typed = || {
            call.receiver()
                .is_none_or(|receiver| self.workspace.type_of(receiver).is_some())
        };
        let plausible = operations.len() * 2 > callees.len()
            && !takes_text_only(self, call)
            && (is_typed() || !is_on_non_state(self, call));
        let nearest = operations
            .iter()
            .max_by_key(|operation| nearness(&operation.operands.function.file, call.file))?;
        plausible.then_some(nearest.operands)
    }

    /// The loop or fold over paths that holds some code.
    pub fn path_iteration(&self, code: Node<'w>) -> Option<Node<'w>> {
        path_iteration(&self.vocabulary, code)
    }
}

/// Tells `parts.join(", ")` and `folder.join(name)` from a join of states.
fn takes_text_only(analyzer: &Analyzer<'_>, call: Node<'_>) -> bool {
    let is_text = |input: Node<'_>| {
        let input = input.peeled();
        let is_foreign = |ty: Ty| ["String", "str", "Path", "PathBuf"].contains(&ty.name.as_str());
        matches!(input.kind(), Kind::Literal | Kind::Macro)
            || (input.is(Kind::Path) && input.binding().is_none() && input.qualifier().is_none())
            || analyzer.workspace.type_of(input).is_some_and(is_foreign)
    };
    call.is(Kind::MethodCall) && call.arguments().next().is_some_and(is_text)
}

fn is_on_non_state(analyzer: &Analyzer<'_>, call: Node<'_>) -> bool {
    let is_place = |name: &str| {
        crate::vocabulary::words(name).iter().any(|word| {
            ["dir", "path", "root", "folder", "sep", "separator"].contains(&word.as_str())
        })
    };
    call.inputs().any(|input| {
        analyzer.vocabulary.has(WordList::NonState, input.label()) || is_place(input.label())
    })
}

/// Whether a call's result becomes a state, and is not merely asked a question.
fn is_stored(call: Node<'_>) -> bool {
    let holder = call
        .ancestors()
        .find(|outer| !matches!(outer.kind(), Kind::Try | Kind::Reference));
    holder.is_some_and(|holder| holder.receiver() != Some(call) && !holder.is(Kind::Binary))
}
