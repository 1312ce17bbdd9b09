//! Finds the functions that merge without two like operands: from a list of states, or into a table.

use crate::analyzer::Analyzer;
use crate::role::{Role, RoleKind};
use crate::source::{Function, Kind, Node, Parameter, Passing, Ty};
use crate::vocabulary::WordList;

/// A function that is named as a merge, and takes a list of states. The site is that parameter.
pub(super) fn many_inputs<'w>(analyzer: &Analyzer<'w>, function: &'w Function) -> Option<Role<'w>> {
    let has = |list, name: &str| analyzer.vocabulary.has(list, name);
    let is_named = [WordList::Join, WordList::Merge, WordList::Meet]
        .iter()
        .any(|list| analyzer.vocabulary.starts(*list, &function.name));
    let is_merge =
        is_named && analyzer.is_analysis_code(function) && !has(WordList::NonState, &function.name);
    if !is_merge && !analyzer.is_assigned(function, RoleKind::Join) {
        return None;
    }
    let result = function.output.success();
    let is_result = |ty: &Ty| {
        ty.is(&result.name)
            && !ty.is_scalar()
            && !ty.is("()")
            && !ty.is("Vec")
            && !analyzer.vocabulary.ends(WordList::Handle, &ty.name)
    };
    let is_state = |ty: &Ty| {
        !has(WordList::NonState, &ty.name)
            && (analyzer.is_domain(&ty.name) || has(WordList::State, &ty.name) || is_result(ty))
    };
    let holds_states = |parameter: &Parameter| {
        let ty = &parameter.ty;
        let is_generic = function
            .bounds
            .iter()
            .any(|(name, bound)| ty.is(name) && bound.ends_with("Iterator"));
        let is_list = ty.is("[]") || ty.is("Vec") || ty.name.ends_with("Iterator");
        (is_generic && function.owner.as_ref() == Some(result))
            || (is_list
                && (ty.arguments.iter().flat_map(Ty::walk).any(is_state)
                    || has(WordList::Flow, &parameter.name)))
    };
    let site = function.pattern(function.parameters.iter().position(holds_states)?)?;
    Some(
        Role::new(RoleKind::Merge, function, site, "named as a merge")
            .and("it takes a list of states"),
    )
}

/// The borrowed lists that are handed to the merges of [`many_inputs`].
pub(super) fn list_arguments<'w>(analyzer: &Analyzer<'w>, merges: &[Role<'w>]) -> Vec<Role<'w>> {
    let takes_slice = |merge: &&Role<'w>| {
        merge.site.is(Kind::Binding) && merge.site.declared_type().is_some_and(|ty| ty.is("[]"))
    };
    let merges: Vec<_> = merges.iter().filter(takes_slice).collect();
    let list_in = |call: Node<'w>| {
        let mut named = merges
            .iter()
            .filter(|merge| merge.function.name == call.name());
        let merge = named.find(|merge| {
            analyzer
                .workspace
                .resolve(call)
                .iter()
                .any(|callee| callee.id == merge.function.id)
        })?;
        let position = merge
            .function
            .node()
            .children()
            .position(|parameter| parameter == merge.site)?;
        let list = call.inputs().nth(position)?;
        let is_plain = matches!(list.child(0)?.kind(), Kind::Path | Kind::Field);
        (list.is(Kind::Reference) && list.name().is_empty() && is_plain).then_some(list)
    };
    let mut roles = Vec::new();
    for function in analyzer.functions() {
        let lists = function.node().calls().filter_map(list_in);
        roles.extend(lists.map(|list| {
            Role::new(
                RoleKind::Merge,
                function,
                list,
                "it hands a list of states to a merge",
            )
        }));
    }
    roles
}

/// A function that is named as a merge, and takes one abstract value into a table. The site is that parameter.
pub(super) fn into_a_table<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
) -> Option<Role<'w>> {
    let words = &analyzer.vocabulary;
    let is_named = [WordList::Join, WordList::Merge, WordList::Meet]
        .into_iter()
        .any(|list| words.starts(list, &function.name));
    let is_in_place = (function.output.is_unit() || function.output.is("bool"))
        && function
            .parameters
            .iter()
            .any(|input| input.ty.passing == Passing::Mutable);
    if !is_named || !is_in_place || analyzer.lattices.kind_of(function).is_some() {
        return None;
    }
    let position = function.parameters.iter().position(|input| {
        input.name != "self"
            && input.ty.passing != Passing::Mutable
            && input.ty.arguments.is_empty()
            && analyzer.is_abstract_value(&input.ty.name)
    })?;
    let site = function
        .pattern(position)
        .filter(|site| site.is(Kind::Binding))?;
    Some(
        Role::new(RoleKind::Merge, function, site, "named as a merge")
            .and("it takes an abstract value into a table"),
    )
}
