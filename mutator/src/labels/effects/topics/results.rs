//! The writes that track what a returned value holds.

use super::{Evidence, Site, Topic};
use crate::role::RoleKind;
use crate::sites::{Change, Guard};
use crate::source::{Kind, Node};
use crate::vocabulary::WordList;

pub(super) const TOPIC: Topic = Topic {
    kind: RoleKind::ResultHolder,
    own,
    guarded: |site, guard| {
        let is_for_result = site.is_in_case(guard, WordList::Returned)
            || binds_result(site, Some(guard))
            || each_returned(site, guard);
        (site.records() && is_for_result).then_some("in the code for a returned value")
    },
    named: |site| {
        let (words, name) = (&site.scope.analyzer.vocabulary, &site.scope.function.name);
        let is_named = words.starts(WordList::TransferVerb, name)
            && words.has(WordList::Returned, name)
            && site.write.change != Change::Delegate;
        (site.records() && (is_named || binds_result(site, None)))
            .then_some("in a function for a return or a call")
    },
};

fn own(site: &Site<'_, '_>) -> Evidence {
    let (scope, write, place) = (site.scope, site.write, &site.place);
    let (analyzer, name) = (scope.analyzer, place.name());
    if !scope.is_analysis
        || !matches!(write.change, Change::Add | Change::Overwrite)
        || scope.has(WordList::NameAlias, name)
    {
        return None;
    }
    let is_own_result =
        place.is_local() && place.is_variable() && crate::vocabulary::words(name).len() == 1;
    let is_held = || {
        place.is_in_domain(analyzer)
            || place.is_in_summary(analyzer)
            || scope.names_facts(write)
            || (write.change == Change::Add
                && write
                    .node
                    .case(analyzer)
                    .is_some_and(|case| scope.has(WordList::Returned, case)))
            || write.node.name() == "|="
            || (write.change == Change::Add && scope.is_of_holders())
    };
    let is_named = scope.has(WordList::Returned, name) && !is_own_result && is_held();
    let is_slot = name == "result" && place.field().is_some() && place.is_in_domain(analyzer);
    let is_way = |value: Node<'_>| {
        value
            .qualifier()
            .is_some_and(|owner| analyzer.vocabulary.starts(WordList::Returned, owner))
            && !scope.has(WordList::Harmless, value.name())
    };
    let adds_a_way = write.change == Change::Add
        && write.constants().any(is_way)
        && !place.is_in_summary(analyzer);
    let adds_a_flow = write.change == Change::Add
        && site.stores(WordList::Returned)
        && place.is_in_summary(analyzer)
        && write.node.variant().is_some();
    (is_named || is_slot || adds_a_way || adds_a_flow).then_some("records what is returned")
}

/// Whether it writes the place where a call's value goes.
fn binds_result<'w>(site: &Site<'_, 'w>, guard: Option<Guard<'w>>) -> bool {
    let (scope, write) = (site.scope, site.write);
    let is_result =
        |name: &str| scope.has(WordList::Destination, name) || scope.has(WordList::Returned, name);
    let is_of_call =
        |name: &str| scope.has(WordList::Invocation, name) || super::summaries::applies(site, name);
    let unwraps_result = |guard: Guard<'w>| {
        let target = write
            .key()
            .and_then(|key| key.root().binding())
            .filter(|target| guard.holder.contains(*target) && !guard.holder.is(Kind::For));
        target
            .and_then(Node::matched_value)
            .is_some_and(|source| is_result(source.label()))
    };
    let names_result = || {
        let mut inputs = write
            .operands()
            .filter(|input| write.node.is_call() && !input.text().starts_with("&mut"));
        scope.is_of_holders()
            && (write.key().is_some_and(|key| is_result(key.label()))
                || inputs.any(|input| {
                    scope
                        .analyzer
                        .vocabulary
                        .is(WordList::Destination, input.label())
                }))
    };
    let case_or_function = write
        .node
        .case(scope.analyzer)
        .unwrap_or(&scope.function.name);
    (is_of_call(case_or_function) || is_of_call(&scope.function.name))
        && (guard.is_some_and(unwraps_result) || names_result())
}

fn each_returned<'w>(site: &Site<'_, 'w>, guard: Guard<'w>) -> bool {
    let list = guard.subject().filter(|_| guard.holder.is(Kind::For));
    list.is_some_and(|list| {
        list.peeled().is(Kind::Field) && site.scope.has(WordList::Returned, list.label())
    })
}
