//! The writes that record a callee's effect in its summary, or apply one at a call.

use super::{Evidence, Site, Topic};
use crate::role::RoleKind;
use crate::sites::{Change, Guard, Place, Polarity};
use crate::source::{Kind, Node};
use crate::vocabulary::WordList;

pub(super) const TOPIC: Topic = Topic {
    kind: RoleKind::SummaryEffect,
    own,
    guarded,
    named: |site| {
        let is_named = (applies(site, &site.scope.function.name) && !site.scope.walks_program)
            || applies(site, site.write.verb())
            || passes_on_a_callees(site);
        is_named.then_some("applies a callee's effect")
    },
};

/// A compiler's own analyses speak of the effect of a statement, which is no callee.
pub(super) fn applies(site: &Site<'_, '_>, name: &str) -> bool {
    let words = &site.scope.analyzer.vocabulary;
    words.starts(WordList::TransferVerb, name)
        && words.ends(WordList::Summary, name)
        && !words.has(WordList::StatementType, name)
}

fn own(site: &Site<'_, '_>) -> Evidence {
    if !site.scope.is_analysis || site.write.change == Change::Remove {
        None
    } else if is_entry(site) {
        Some("records an effect in a summary")
    } else if passes_an_effect(site) {
        Some("hands on the effect of one kind of statement")
    } else if site.records()
        && passes_on_a_callees(site)
        && site.scope.reaches_state(site.write)
        && site.write.change == Change::Add
    {
        Some("takes a fact over from a callee")
    } else {
        follows_summary(site).then_some("is made for each entry of a summary")
    }
}

fn is_entry(site: &Site<'_, '_>) -> bool {
    let (scope, write, place) = (site.scope, site.write, &site.place);
    let is_effect =
        scope.has(WordList::Access, place.name()) || scope.has(WordList::Access, write.verb());
    let accumulates = || {
        write.node.name() == "="
            && write.operands().any(|value| {
                value
                    .receiver()
                    .is_some_and(|old| old.text() == write.place.text())
            })
    };
    site.records()
        && (is_effect || (!place.is_variable() && (write.change == Change::Add || accumulates())))
        && place.is_in_summary(scope.analyzer)
}

/// `record(address, Effect::Writes)`.
fn passes_an_effect(site: &Site<'_, '_>) -> bool {
    let (analyzer, write) = (site.scope.analyzer, site.write);
    write.node.is_call()
        && write.constants().any(|value| analyzer.is_effect(value))
        && write.node.case(analyzer).is_some()
}

/// A loop over what a callee may do is part of the analysis, whatever it writes to.
fn follows_summary<'w>(site: &Site<'_, 'w>) -> bool {
    let (analyzer, write) = (site.scope.analyzer, site.write);
    let lists_effects = |read: Node<'w>| {
        Polarity::of_name(analyzer, read.name()) == Some(Polarity::May)
            && site.scope.has(WordList::Access, read.name())
            && !site.scope.has(WordList::Returned, read.name())
            && is_of_summary(site, read)
    };
    let each = write.node.enclosing(Kind::For).filter(|each| {
        each.child(1)
            .is_some_and(|list| list.all(Kind::Field).any(lists_effects))
    });
    each.is_some_and(|each| {
        write
            .place
            .root()
            .binding()
            .is_some_and(|local| !each.contains(local))
    })
}

fn is_of_summary<'w>(site: &Site<'_, 'w>, field: Node<'w>) -> bool {
    field
        .child(0)
        .is_some_and(|whole| Place::of(whole).is_in_summary(site.scope.analyzer))
}

fn guarded<'w>(site: &Site<'_, 'w>, guard: Guard<'w>) -> Evidence {
    let (scope, analyzer) = (site.scope, site.scope.analyzer);
    let is_named = |part: Node<'w>| analyzer.vocabulary.ends(WordList::Summary, part.label());
    let is_entry = |read: Node<'w>| {
        scope.has(WordList::Summary, read.name())
            || read.child(0).is_some_and(is_named)
            || (scope.has(WordList::Access, read.name()) && is_of_summary(site, read))
    };
    let reads_entries = |subject: Node<'w>| {
        subject.all(Kind::Field).any(is_entry) || (guard.holder.is(Kind::For) && is_named(subject))
    };
    let binds_a_summary = guard.subject().is_some_and(|test| {
        test.is(Kind::LetCondition)
            && test
                .all(Kind::Binding)
                .any(|local| is_summary_name(site, local.name()))
    });
    if binds_a_summary
        && !guard.is_otherwise()
        && !site.scope.has(WordList::Returned, site.write.verb())
    {
        return Some("applies what a summary says");
    }
    let is_tested = !guard.is_otherwise()
        && !guard.holder.is(Kind::Arm)
        && guard.subject().is_some_and(reads_entries);
    let is_for_an_effect = guard.cases().iter().any(|case| {
        case.qualifier()
            .is_some_and(|owner| analyzer.is_summary(owner))
    });
    (is_tested || is_for_an_effect).then_some("applies what a summary says")
}

fn is_summary_name(site: &Site<'_, '_>, name: &str) -> bool {
    let words = &site.scope.analyzer.vocabulary;
    words.ends(WordList::Summary, name) && words.ends(WordList::Callee, name)
}

/// Whether what it stores is read from a callee's summary or final state, and is not the callee's result.
fn passes_on_a_callees(site: &Site<'_, '_>) -> bool {
    let scope = site.scope;
    let is_callees = |name: &str| {
        let is_of_callee = name == "callee"
            && scope.has(
                WordList::AbstractState,
                scope.function.owner_name().unwrap_or(""),
            );
        (is_summary_name(site, name)
            || is_of_callee
            || (name.starts_with("callee_")
                && !scope.has_any(&[WordList::Bookkeeping, WordList::Handle], name)))
            && !scope.has(WordList::Returned, name)
    };
    let mut reads = site
        .write
        .operands()
        .flat_map(Node::walk)
        .filter(|read| read.binding().is_some());
    reads.any(|read| {
        is_callees(read.name())
            && read.parent().is_some_and(|holder| {
                holder.parent() != Some(site.write.node) || holder.is(Kind::Field)
            })
            && read.parent() != Some(site.write.node)
    })
}
