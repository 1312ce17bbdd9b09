//! Says what each write is about: a release, a result, an escape, a summary, an alias, or just the state.
//!
//! The write's own words count first, then the branches round it from the inside out, then the
//! function's name.

mod aliases;
mod escapes;
mod plain;
mod releases;
mod results;
mod summaries;

use super::{StateWrites, edges};
use crate::role::{Role, RoleKind};
use crate::scope::Scope;
use crate::sites::{Change, Guard, Place, Polarity, Write};
use crate::source::Node;
use crate::vocabulary::WordList;

type Evidence = Option<&'static str>;

/// The rules for one role.
struct Topic {
    kind: RoleKind,
    /// For a write that records something, whether or not its place is known to be the state.
    own: for<'w> fn(&Site<'_, 'w>) -> Evidence,
    /// For a write to the state, and one of the branches round it.
    guarded: for<'w> fn(&Site<'_, 'w>, Guard<'w>) -> Evidence,
    /// For a write to the state, by its function's name.
    named: for<'w> fn(&Site<'_, 'w>) -> Evidence,
}

const EXCEPTIONS: Topic = Topic {
    kind: RoleKind::ExceptionalEdge,
    own: |_| None,
    guarded: |site, guard| edges::carries_state(site.scope, site.write, guard),
    named: |_| None,
};

/// Where several fit, the first wins.
const TOPICS: &[Topic] = &[
    releases::TOPIC,
    EXCEPTIONS,
    results::TOPIC,
    escapes::TOPIC,
    summaries::TOPIC,
    aliases::TOPIC,
];

struct Site<'a, 'w> {
    scope: &'a Scope<'a, 'w>,
    state: &'a StateWrites,
    write: Write<'w>,
    place: Place<'w>,
}

/// `taken` are the roles that the function's code already has.
pub(super) fn find<'w>(
    scope: &Scope<'_, 'w>,
    state: &StateWrites,
    writes: &[Write<'w>],
    taken: &[Role<'w>],
) -> Vec<Role<'w>> {
    let mut roles: Vec<Role<'w>> = Vec::new();
    for &write in writes {
        let site = Site {
            scope,
            state,
            write,
            place: Place::of(write.place),
        };
        let holder = taken.iter().find(|role| role.site.contains(write.node));
        let topic = match holder {
            Some(role) if role.site == write.node => None,
            Some(_) => site.own_topic(),
            None => site
                .assigned_topic()
                .or_else(|| Some((scope.kill_cause(write)?, "forgets what may no longer hold")))
                .or_else(|| site.own_topic())
                .or_else(|| site.surrounding_topic()),
        };
        let topic = topic
            .filter(|(kind, _)| *kind != RoleKind::StateWrite || !plain::repeats(&site, &roles));
        roles.extend(topic.map(|(kind, evidence)| scope.role(kind, write.node, evidence)));
    }
    roles
}

fn first_topic(rule: impl Fn(&Topic) -> Evidence) -> Option<(RoleKind, &'static str)> {
    TOPICS
        .iter()
        .find_map(|topic| Some((topic.kind, rule(topic)?)))
}

impl<'w> Site<'_, 'w> {
    fn assigned_topic(&self) -> Option<(RoleKind, &'static str)> {
        let Scope {
            analyzer, function, ..
        } = *self.scope;
        let mut kinds = TOPICS
            .iter()
            .map(|topic| topic.kind)
            .chain([RoleKind::StateWrite]);
        let kind = kinds.find(|&kind| analyzer.is_assigned(function, kind))?;
        (!self.place.is_bookkeeping(analyzer)).then_some((kind, "named in the settings"))
    }

    fn own_topic(&self) -> Option<(RoleKind, &'static str)> {
        let (analyzer, write) = (self.scope.analyzer, self.write);
        let is_scratch = self.place.is_variable()
            && self.place.is_local()
            && write.change == Change::Overwrite
            && !write.node.is_call();
        if (is_scratch && !self.stores(WordList::Escape)) || write.stores_nothing(analyzer) {
            return None;
        }
        let is_guarantee = |name: &str| {
            Polarity::of_name(analyzer, name) == Some(Polarity::Must)
                || self.scope.has(WordList::Negation, name)
        };
        first_topic(|topic| (topic.own)(self)).filter(|_| {
            !is_guarantee(self.place.name())
                && !is_guarantee(write.verb())
                && !self.place.is_bookkeeping(analyzer)
                && !self.scope.adds_precision(write)
        })
    }

    fn surrounding_topic(&self) -> Option<(RoleKind, &'static str)> {
        let is_needed = self.is_needed();
        let may_release =
            self.write.change == Change::Remove && self.scope.reaches_state(self.write);
        if !is_needed && !may_release {
            return None;
        }
        let guarded = Guard::around(self.write.node)
            .find_map(|guard| first_topic(|topic| (topic.guarded)(self, guard)));
        match guarded.or_else(|| first_topic(|topic| (topic.named)(self))) {
            // A release of the wrong thing is unsound even where leaving it out is not.
            Some(topic) if is_needed || topic.0 == RoleKind::Release => Some(topic),
            _ => {
                let moves_a_pointer =
                    self.scope.is_of_pointers() && self.write.change == Change::Add;
                let is_of_escapes = matches!(self.write.change, Change::Add | Change::Delegate)
                    && self
                        .scope
                        .has(WordList::Escape, &self.scope.function.module);
                let kind = if moves_a_pointer {
                    RoleKind::Alias
                } else if is_of_escapes {
                    RoleKind::Escape
                } else {
                    RoleKind::StateWrite
                };
                Some((kind, plain::evidence(self).filter(|_| is_needed)?))
            }
        }
    }

    fn is_needed(&self) -> bool {
        self.state.is_needed(self.scope, self.write)
    }

    /// Whether it puts something in, rather than taking something out.
    fn records(&self) -> bool {
        matches!(
            self.write.change,
            Change::Add | Change::Overwrite | Change::Delegate
        )
    }

    /// Whether it stores a variant or constant that speaks of a list.
    fn stores(&self, list: WordList) -> bool {
        let speaks = |value: Node<'w>| {
            value.name().starts_with(char::is_uppercase)
                && self.scope.has(list, value.name())
                && !self.scope.has(WordList::Negation, value.name())
        };
        let is_kept = matches!(self.write.change, Change::Add | Change::Overwrite)
            || (self.write.change == Change::Delegate && self.scope.is_named_analysis);
        is_kept && self.write.constants().any(speaks)
    }

    /// Whether the call or the place speaks of a list.
    fn says(&self, list: WordList) -> bool {
        let (scope, place, write) = (self.scope, &self.place, self.write);
        // A function that is handed the state keeps only working notes in its locals.
        let is_kept = || {
            !place.is_local()
                || place.is_in_domain(scope.analyzer)
                || (scope.walks_program && !scope.is_handed_state())
                || scope.has(list, &scope.function.path)
        };
        match write.change {
            Change::Remove | Change::Clobber => false,
            Change::Delegate => {
                let (words, verb) = (&scope.analyzer.vocabulary, write.verb());
                let is_head = words.ends(list, verb)
                    || verb
                        .split_once('_')
                        .is_some_and(|(_, object)| words.starts(list, object))
                    || [
                        list,
                        WordList::Grow,
                        WordList::TransferVerb,
                        WordList::Overwrite,
                    ]
                    .into_iter()
                    .any(|head| words.starts(head, verb));
                scope.has(list, verb) && is_head && self.is_needed()
            }
            Change::Overwrite if !write.is_keyed() && !scope.plays(RoleKind::Transfer) => false,
            Change::Add | Change::Overwrite => {
                scope.has(list, write.verb()) || (scope.has(list, place.name()) && is_kept())
            }
        }
    }

    fn is_in_case(&self, guard: Guard<'w>, list: WordList) -> bool {
        guard.is_case_of(self.scope.analyzer, list)
    }
}
