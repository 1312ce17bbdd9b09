//! Decides whether a place holds facts that may hold or facts that must, and so which writes to it
//! soundness depends on.

use super::{Change, Place, Write};
use crate::analyzer::Analyzer;
use crate::role::RoleKind;
use crate::source::{Function, Kind, Node};
use crate::vocabulary::WordList;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Polarity {
    May,
    Must,
}

impl Polarity {
    pub(crate) fn of_name(analyzer: &Analyzer<'_>, name: &str) -> Option<Self> {
        let has = |list| analyzer.vocabulary.has(list, name);
        if has(WordList::MustFact)
            || (has(WordList::Negation) && (has(WordList::MayFact) || has(WordList::Escape)))
        {
            Some(Self::Must)
        } else {
            (has(WordList::MayFact) || has(WordList::May)).then_some(Self::May)
        }
    }

    /// By the place's own name, else by how it is joined, else by the names round it.
    fn of_place<'w>(
        analyzer: &Analyzer<'w>,
        function: &Function,
        place: &Place<'w>,
    ) -> Option<Self> {
        let named = |name: &str| Self::of_name(analyzer, name);
        let around = || {
            place
                .names()
                .find_map(named)
                .or_else(|| place.types(analyzer).find_map(|ty| named(&ty.name)))
        };
        let of_analysis = || function.path.rsplit("::").find_map(named);
        if analyzer.vocabulary.has(WordList::KillSet, place.name()) {
            return Some(if of_analysis() == Some(Self::Must) {
                Self::May
            } else {
                Self::Must
            });
        }
        if analyzer.vocabulary.starts(WordList::MayFact, place.name())
            && place.name().starts_with("gen")
        {
            return of_analysis().or(Some(Self::May));
        }
        named(place.name())
            .or_else(|| Self::of_join(analyzer, place))
            .or_else(around)
            .or_else(of_analysis)
    }

    fn of_join<'w>(analyzer: &Analyzer<'w>, place: &Place<'w>) -> Option<Self> {
        let (field, whole) = place.field()?;
        let owner = analyzer.workspace.type_of(whole)?;
        let joins = analyzer
            .workspace
            .methods_of(&owner.pointee().name)
            .filter(|method| analyzer.plays(method, RoleKind::Join));
        let reads = joins
            .flat_map(|join| join.node().all(Kind::Field))
            .filter(|read| read.name() == field);
        let operations = reads.flat_map(|read| read.ancestors().take(3));
        operations.into_iter().find_map(Self::of_operation)
    }

    fn of_operation(operation: Node<'_>) -> Option<Self> {
        match operation.name() {
            "|" | "|=" | "||" | "extend" | "union" | "union_with" => Some(Self::May),
            "&" | "&=" | "&&" | "retain" | "intersection" | "intersect" | "intersect_with" => {
                Some(Self::Must)
            }
            "filter" => {
                let test = operation.arguments().next()?.last_child()?.unwrapped();
                test.name().starts_with("contains").then_some(Self::Must)
            }
            _ => None,
        }
    }
}

impl<'w> Write<'w> {
    /// Whether leaving it out makes the state claim less than can happen, not just more.
    pub fn is_needed(self, analyzer: &Analyzer<'w>, function: &Function) -> bool {
        let place = &Place::of(self.place);
        let polarity = Polarity::of_name(analyzer, self.verb())
            .or_else(|| Polarity::of_place(analyzer, function, place));
        // What is built up from the greatest value, or by a function that takes facts away, only gains.
        let is_sharpened = || {
            let start = self
                .place
                .root()
                .initialiser()
                .filter(|_| self.place.is(Kind::Field));
            start.is_some_and(|start| analyzer.is_anything(start))
                || (analyzer.vocabulary.starts(WordList::Shrink, &function.name)
                    && self.change == Change::Overwrite)
        };
        match self.change {
            Change::Clobber | Change::Delegate => true,
            Change::Add | Change::Overwrite
                if self.stores_nothing(analyzer)
                    || is_sharpened()
                    || analyzer.maps_to_itself(function) =>
            {
                false
            }
            Change::Add => polarity != Some(Polarity::Must),
            Change::Remove => {
                polarity == Some(Polarity::Must)
                    || (polarity.is_none() && self.drops_a_value(analyzer, place))
            }
            Change::Overwrite => {
                !self.follows_a_clobber(analyzer)
                    && !self.defines_an_unknown(analyzer)
                    && (polarity != Some(Polarity::Must) || place.is_in_domain(analyzer))
            }
        }
    }

    /// A variable that is missing from a map of abstract values is unknown.
    fn drops_a_value(self, analyzer: &Analyzer<'w>, place: &Place<'w>) -> bool {
        let ty = analyzer
            .workspace
            .type_of(self.place)
            .map(|ty| analyzer.workspace.resolved(&ty, self.place));
        ty.is_some_and(|ty| {
            ty.name.ends_with("Map")
                && ty.arguments.get(1).is_some_and(|value| {
                    analyzer.holds_domain(value)
                        || (!value.name.ends_with("Set") && place.is_in_domain(analyzer))
                })
        })
    }

    /// An SSA value has no stale state, so where a missing one is read as the greatest, to set it only adds precision.
    fn defines_an_unknown(self, analyzer: &Analyzer<'w>) -> bool {
        let [setter] = analyzer.workspace.resolve(self.node)[..] else {
            return false;
        };
        let Some((owner, key)) = setter.owner_name().zip(setter.parameters.get(1)) else {
            return false;
        };
        let gives_top = |getter: &'w Function| {
            let defaults = getter
                .node()
                .calls()
                .filter(|call| call.name().starts_with("unwrap_or"));
            getter.name == "get"
                && defaults
                    .filter_map(Node::last_child)
                    .any(|default| analyzer.is_anything(default))
        };
        key.ty.name.starts_with("Ssa") && analyzer.workspace.methods_of(owner).any(gives_top)
    }

    /// After a clobber there is no stale value to keep, so a write only adds precision.
    fn follows_a_clobber(self, analyzer: &Analyzer<'w>) -> bool {
        let Some(key) = self.key().map(Node::root) else {
            return false;
        };
        let sources: Vec<_> = key
            .initialiser()
            .into_iter()
            .flat_map(Node::walk)
            .chain([key])
            .filter_map(Node::binding)
            .collect();
        let maker = key
            .binding()
            .and_then(Node::matched_value)
            .and_then(Node::receiver)
            .map(Node::text);
        let blocks = self.node.ancestors().filter(|node| node.is(Kind::Block));
        let earlier = blocks
            .flat_map(Node::children)
            .filter(|step| step.is(Kind::Statement) && step.range().end <= self.node.range().start);
        earlier.map(Node::unwrapped).any(|step| {
            let clobbered = step
                .arguments()
                .next()
                .and_then(|place| place.root().binding());
            analyzer.vocabulary.has(WordList::Clobber, step.name())
                && (clobbered.is_some_and(|place| sources.contains(&place))
                    || step
                        .receiver()
                        .is_some_and(|store| store.text() != "self" && Some(store.text()) == maker))
        })
    }
}
