//! The writes that record an alias, or reach one.

use super::{Evidence, Site, Topic};
use crate::role::RoleKind;
use crate::sites::Guard;
use crate::source::Kind;
use crate::vocabulary::WordList;

pub(super) const TOPIC: Topic = Topic {
    kind: RoleKind::Alias,
    own: |site| {
        (site.scope.is_analysis
            && (site.says(WordList::Alias)
                || (site.scope.is_of_pointers() && site.stores(WordList::Alias)))
            && is_of_memory(site))
        .then_some("records an alias")
    },
    guarded,
    named: |site| {
        let name = &site.scope.function.name;
        let is_named = site.scope.has(WordList::Alias, name)
            && !site.scope.has(WordList::Summary, name)
            && is_of_memory(site);
        (site.records()
            && (is_named
                || (site.scope.is_of_pointers() && site.scope.adds_pointer_flow(site.write))))
        .then_some("in code that is named for aliases")
    },
};

fn is_of_memory(site: &Site<'_, '_>) -> bool {
    ![site.scope.function.path.as_str(), site.place.name()]
        .into_iter()
        .any(|name| site.scope.has(WordList::NameAlias, name))
}

fn guarded<'w>(site: &Site<'_, 'w>, guard: Guard<'w>) -> Evidence {
    let scope = site.scope;
    let each = guard.subject().filter(|_| guard.holder.is(Kind::For));
    if each.is_some_and(|each| {
        scope.has(WordList::Alias, each.label()) || scope.has(WordList::Alias, each.name())
    }) {
        return (!super::summaries::applies(site, &scope.function.name))
            .then_some("reaches each alias");
    }
    let is_second_name = site.is_in_case(guard, WordList::AliasingStatement)
        && (scope.is_of_holders() || !site.is_in_case(guard, WordList::Reference));
    let passes_a_pointer =
        site.is_in_case(guard, WordList::CopyingStatement) && scope.is_of_pointers();
    (site.records()
        && site.write.verb() != scope.function.name
        && (is_second_name || passes_a_pointer))
        .then_some("in the arm for a statement that makes an alias")
}
