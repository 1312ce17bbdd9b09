//! Finds the values that state effects: the fields of a summary, and the cells of a table of effects.

use crate::role::{Role, RoleKind};
use crate::scope::Scope;
use crate::sites::{Polarity, Write};
use crate::source::{Kind, Node, Ty};
use crate::vocabulary::WordList;

pub(super) fn find<'w>(scope: &Scope<'_, 'w>) -> Vec<Role<'w>> {
    if !scope.is_analysis && !scope.walks_program {
        return Vec::new();
    }
    let fields = scope
        .function
        .node()
        .all(Kind::FieldValue)
        .filter_map(|field| summary_field(scope, field));
    fields.chain(effect_table(scope)).collect()
}

fn summary_field<'w>(scope: &Scope<'_, 'w>, field: Node<'w>) -> Option<Role<'w>> {
    let (analyzer, function) = (scope.analyzer, scope.function);
    let (name, value) = (field.name(), field.child(0)?);
    let is_result = scope.has(WordList::Returned, name) || name == "result";
    let is_guarantee =
        Polarity::of_name(analyzer, name) == Some(Polarity::Must) || name.ends_with("_facts");
    if (!is_result && !scope.has(WordList::Access, name))
        || is_guarantee
        || analyzer.vocabulary.ends(WordList::Bookkeeping, name)
    {
        return None;
    }
    let owner = analyzer
        .workspace
        .type_of(field.parent()?)
        .filter(|ty| analyzer.is_summary(&ty.name))?;
    let ty = &analyzer
        .workspace
        .type_named(&owner.name, &function.file)?
        .field(name)?
        .ty;
    let is_empty = value.is_empty_collection()
        || value.is_literal("false")
        || analyzer.is_least_name(&function.name)
        || value.text().contains("::default()");
    let is_copy = value.peeled().is(Kind::Field) && value.peeled().name() == name;
    let (kind, evidence) = if analyzer.vocabulary.is(WordList::Opaque, &function.name) {
        (RoleKind::Unknown, "the summary of an unknown callee")
    } else if is_result {
        (RoleKind::ResultHolder, "what a summary says of the result")
    } else {
        (RoleKind::SummaryEffect, "one effect in a summary")
    };
    (is_empty_by_default(scope, ty) && !is_empty && !is_copy)
        .then(|| scope.role(kind, field, evidence))
}

fn is_empty_by_default(scope: &Scope<'_, '_>, ty: &Ty) -> bool {
    let own = scope
        .analyzer
        .workspace
        .type_named(&ty.name, &scope.function.file);
    match own {
        Some(own) => scope.analyzer.is_empty_by_default(own),
        None => ["Vec", "Set", "Map", "bool"]
            .iter()
            .any(|kind| ty.name.ends_with(kind)),
    }
}

/// The first arm that gives each effect, in a function that says what each kind of statement does.
fn effect_table<'w>(scope: &Scope<'_, 'w>) -> Vec<Role<'w>> {
    let analyzer = scope.analyzer;
    let mut results = if scope.walks_program {
        scope.function.results()
    } else {
        Vec::new()
    };
    let mut given = Vec::new();
    results.retain(|result| {
        let effect = result
            .walk()
            .find(|&part| analyzer.is_effect(part))
            .map(Node::name);
        let effect =
            effect.filter(|effect| !given.contains(effect) && result.case(analyzer).is_some());
        given.extend(effect);
        effect.is_some()
    });
    let role = |site| {
        scope.role(
            RoleKind::SummaryEffect,
            site,
            "gives the effect of one kind of statement",
        )
    };
    results.into_iter().map(role).collect()
}

/// Whether a site says what one statement does, in code that knows nothing of callees.
pub(super) fn is_of_one_statement<'w>(scope: &Scope<'_, 'w>, site: Node<'w>) -> bool {
    let (analyzer, function) = (scope.analyzer, scope.function);
    // What is gathered in `effects` outlasts the statement.
    let gathers = Write::at(analyzer, site)
        .is_some_and(|write| scope.mentions(WordList::Summary, write.place));
    let is_of_statement = scope.takes_statement()
        || function
            .owner_name()
            .is_some_and(|owner| scope.has(WordList::StatementType, owner));
    is_of_statement
        && !gathers
        && !analyzer.is_assigned(function, RoleKind::SummaryEffect)
        && !scope.has(WordList::Invocation, scope.case_or_function(site))
        && !scope.has(WordList::Callee, &function.path)
        && !scope.mentions(WordList::Callee, function.node())
        && !(analyzer
            .vocabulary
            .starts(WordList::TransferVerb, &function.name)
            && scope.has(WordList::Summary, &function.name))
}
