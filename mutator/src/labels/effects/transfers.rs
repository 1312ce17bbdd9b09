//! Finds the transfer functions: those over whole states, and the arithmetic on abstract values.

use std::collections::HashSet;

use crate::analyzer::Analyzer;
use crate::role::{Role, RoleKind};
use crate::scope::Scope;
use crate::sites::{Change, Write};
use crate::source::{Function, Kind, Node, Passing};
use crate::vocabulary::WordList;

pub(crate) fn find<'w>(analyzer: &Analyzer<'w>) -> Vec<Role<'w>> {
    let scopes = analyzer
        .functions()
        .filter_map(|function| Scope::of(analyzer, function));
    let mut roles: Vec<_> = scopes
        .filter(|scope| !scope.is_lattice_operation())
        .filter_map(|scope| arithmetic(&scope).or_else(|| transfer(&scope)))
        .collect();
    let mut known: HashSet<usize> = roles.iter().map(|role| role.function.id).collect();
    let mut next = 0;
    while let Some(role) = roles.get(next) {
        next += 1;
        if role.kind == RoleKind::Transfer {
            let caller = role.function;
            let helpers = helpers_of(analyzer, caller)
                .into_iter()
                .filter(|helper| known.insert(helper.id));
            let evidence = format!("`{}` hands it the state", caller.name);
            let found: Vec<_> = helpers
                .map(|helper| {
                    Role::new(RoleKind::Transfer, helper, helper.node(), evidence.clone())
                })
                .collect();
            roles.extend(found);
        }
    }
    roles
}

/// The four products of two ranges' bounds, which are an operator's work wherever they stand.
pub(super) fn corners<'w>(scope: &Scope<'_, 'w>) -> Vec<Role<'w>> {
    let are_corners = |list: &Node<'w>| {
        let factors = |product: Node<'w>| {
            let is_product = (product.is(Kind::Binary) && product.name() == "*")
                || (product.is_call() && product.name().ends_with("mul"));
            is_product.then(|| Some((product.child(0)?.text(), product.last_child()?.text())))?
        };
        match list
            .children()
            .map(factors)
            .collect::<Option<Vec<_>>>()
            .as_deref()
        {
            Some(pairs @ [_, _, _, _]) => {
                let (left, right): (HashSet<&str>, HashSet<&str>) = pairs.iter().copied().unzip();
                left.union(&right).count() == 4
            }
            _ => false,
        }
    };
    let lists = scope
        .function
        .node()
        .all(Kind::Array)
        .filter(|_| !scope.plays(RoleKind::Arithmetic));
    lists
        .filter(are_corners)
        .map(|list| {
            scope.role(
                RoleKind::Arithmetic,
                list,
                "the four corners of a product of ranges",
            )
        })
        .collect()
}

fn transfer<'w>(scope: &Scope<'_, 'w>) -> Option<Role<'w>> {
    let (analyzer, function) = (scope.analyzer, scope.function);
    let words = &analyzer.vocabulary;

    let is_setter = function
        .owner_name()
        .is_some_and(|owner| analyzer.is_domain(owner))
        && (words.is(WordList::Overwrite, &function.name)
            || words.ends(WordList::Overwrite, &function.name)
            || words.starts(WordList::Clobber, &function.name));
    let makes_a_state = words.starts(WordList::Instruction, &function.name)
        && scope.is_analysis
        && scope.threads_state();
    let evidence = match () {
        () if analyzer.is_assigned(function, RoleKind::Transfer) => {
            return Some(scope.role(RoleKind::Transfer, function.node(), "named in the settings"));
        }
        () if scope.walks_program => "tells the kinds of statement apart",
        () if scope.takes_statement() => "takes a piece of the program",
        () if words.starts(WordList::TransferVerb, &function.name)
            || words.ends(WordList::TransferVerb, &function.name) =>
        {
            "named as a transfer function"
        }
        () if makes_a_state => "named for a kind of statement, and maps a state to the next",
        () if is_setter => "sets or clobbers a part of a domain",
        () => return None,
    };
    let writes = Write::all_in(analyzer, function.node());
    let role = scope
        .role(RoleKind::Transfer, function.node(), evidence)
        .and("writes the abstract state");
    writes
        .into_iter()
        .any(|write| scope.reaches_state(write))
        .then_some(role)
}

/// The functions that a transfer function hands its state to. A domain's inner workings are left out.
fn helpers_of<'w>(analyzer: &Analyzer<'w>, caller: &'w Function) -> Vec<&'w Function> {
    let is_domain_method = |function: &Function| {
        function
            .owner_name()
            .is_some_and(|owner| analyzer.is_domain(owner))
    };
    let Some(scope) = Scope::of(analyzer, caller)
        .filter(|scope| scope.walks_program || !is_domain_method(caller))
    else {
        return Vec::new();
    };
    let changes_state = |callee: &Function| {
        callee.parameters.iter().any(|input| {
            input.ty.passing == Passing::Mutable
                && (input.name == "self"
                    || analyzer.holds_domain(&input.ty)
                    || analyzer
                        .vocabulary
                        .ends(WordList::AbstractState, &input.ty.name))
        })
    };
    let calls = caller.node().calls().filter(|&call| {
        let write = Write::at(analyzer, call);
        !is_domain_method(caller) || write.is_none_or(|write| write.change == Change::Delegate)
    });
    let callees = calls.filter_map(|call| match analyzer.workspace.resolve(call)[..] {
        [callee] => Some((call, callee)),
        _ => None,
    });
    let helpers = callees.filter(|(call, callee)| {
        changes_state(callee)
            && (!is_domain_method(callee) || (scope.walks_program && call.case(analyzer).is_some()))
    });
    let is_helper = |callee: &&'w Function| {
        Scope::of(analyzer, callee).is_some_and(|scope| {
            !scope.is_lattice_operation()
                && !scope.plays(RoleKind::Solver)
                && Write::all_in(analyzer, callee.node())
                    .into_iter()
                    .any(|write| scope.reaches_state(write))
        })
    };
    helpers
        .map(|(_, callee)| callee)
        .filter(is_helper)
        .collect()
}

fn arithmetic<'w>(scope: &Scope<'_, 'w>) -> Option<Role<'w>> {
    let (analyzer, function) = (scope.analyzer, scope.function);
    let words = &analyzer.vocabulary;
    let result = function.output.success();
    let is_holder = |name: &str| words.ends(WordList::AbstractState, name);
    let is_abstract = || {
        (scope.is_analysis
            && (words.has(WordList::Numeric, &result.name)
                || words.has(WordList::Lattice, &result.name))
            || words.has(WordList::AnalysisKind, &function.module))
            && analyzer
                .workspace
                .types_named(&result.name)
                .next()
                .is_some()
    };
    if !(analyzer.is_domain(&result.name) || is_abstract()) || is_holder(&result.name) {
        return None;
    }
    let operands = function
        .parameters
        .iter()
        .filter(|parameter| parameter.ty.same_as(result))
        .count();
    let compared = function
        .parameters
        .iter()
        .filter(|parameter| analyzer.is_domain(&parameter.ty.name))
        .count();
    let name = function.name.as_str();
    let is_operator =
        words.starts(WordList::Arithmetic, name) || words.ends(WordList::Arithmetic, name);
    let is_unary = function.parameters.len() == 1
        || ["op", "shl", "shr", "shift"]
            .iter()
            .any(|word| name.contains(word));
    let has_table = || {
        function
            .node()
            .all(Kind::VariantPattern)
            .filter(|case| words.is(WordList::Arithmetic, case.name()))
            .count()
            >= 2
    };
    let evidence = match () {
        () if analyzer.is_assigned(function, RoleKind::Arithmetic) => "named in the settings",
        () if is_operator && (operands >= 2 || (operands == 1 && is_unary)) => {
            "named as an operator, and maps a domain to itself"
        }
        () if words.is(WordList::Comparison, name) && compared >= 2 => {
            "compares two abstract values"
        }
        () if has_table() => "gives a domain's value for each of the program's operators",
        () => return None,
    };
    Some(scope.role(RoleKind::Arithmetic, function.node(), evidence))
}
