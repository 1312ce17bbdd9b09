//! Follows a written place back to what it is part of.

use crate::analyzer::Analyzer;
use crate::source::{Function, Kind, Node, Parameter, Passing, Ty};
use crate::vocabulary::WordList;

/// Borrows of borrows are followed this far.
const LONGEST_CHAIN: usize = 16;

/// The steps that lead to a place, from the place itself back to a variable.
pub(crate) struct Place<'w> {
    steps: Vec<Node<'w>>,
}

impl<'w> Place<'w> {
    pub(crate) fn of(place: Node<'w>) -> Self {
        let steps = std::iter::successors(Some(place.peeled()), |&step| {
            whole_of(step).map(Node::peeled)
        });
        Self {
            steps: steps.take(LONGEST_CHAIN).collect(),
        }
    }

    /// The fields, accessors and variables on the way, innermost first.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'w str> {
        let is_named = |step: &&Node<'_>| match step.kind() {
            Kind::Field => step
                .name()
                .starts_with(|first: char| !first.is_ascii_digit()),
            Kind::Path => step.name() != "self" && whole_of(**step).is_none(),
            Kind::MethodCall => step
                .receiver()
                .is_some_and(|receiver| receiver.text() == "self"),
            _ => false,
        };
        self.steps.iter().filter(is_named).map(|step| step.name())
    }

    pub(crate) fn name(&self) -> &'w str {
        self.names().next().unwrap_or("self")
    }

    /// The innermost field, with the value that it is a field of.
    pub(crate) fn field(&self) -> Option<(&'w str, Node<'w>)> {
        let field = self
            .steps
            .iter()
            .find(|step| step.is(Kind::Field) && step.name() == self.name())?;
        Some((field.name(), field.child(0)?))
    }

    /// Whether it is a variable of the function's own, or a part of one.
    pub(crate) fn is_local(&self) -> bool {
        let declaration = self.steps.last().and_then(|root| root.binding()?.parent());
        declaration.is_some_and(|holder| !holder.is(Kind::Function))
    }

    pub(crate) fn is_variable(&self) -> bool {
        self.steps.len() == 1
    }

    pub(crate) fn types<'a>(&'a self, analyzer: &'a Analyzer<'w>) -> impl Iterator<Item = Ty> + 'a {
        let workspace = analyzer.workspace;
        self.steps
            .iter()
            .filter_map(|&step| Some((workspace.type_of(step)?, step)))
            .flat_map(|(ty, step)| [workspace.resolved(&ty, step), ty])
    }

    pub(crate) fn is_in_domain(&self, analyzer: &Analyzer<'w>) -> bool {
        self.types(analyzer).any(|ty| analyzer.holds_domain(&ty))
    }

    /// Whether it is part of something that is called a state, whatever operations its type has.
    pub(crate) fn is_in_named_state(&self, analyzer: &Analyzer<'w>) -> bool {
        let is_state = |name: &str| analyzer.vocabulary.ends(WordList::AbstractState, name);
        self.names().any(is_state) || self.types(analyzer).any(|ty| is_state(&ty.name))
    }

    pub(crate) fn is_in_summary(&self, analyzer: &Analyzer<'w>) -> bool {
        self.types(analyzer).any(|ty| analyzer.is_summary(&ty.name))
    }

    /// Whether it holds text, a count, or notes that no result depends on.
    pub(crate) fn is_bookkeeping(&self, analyzer: &Analyzer<'w>) -> bool {
        let words = &analyzer.vocabulary;
        let is_text = self
            .steps
            .first()
            .and_then(|&place| analyzer.workspace.type_of(place))
            .is_some_and(|ty| ty.is("String"));
        let is_static = self
            .steps
            .last()
            .is_some_and(|root| root.is(Kind::Path) && root.binding().is_none());
        // `tainted_names` lists variables, where `tainted_lines` is for a message.
        let lists_facts = words.starts(WordList::MayFact, self.name())
            && ["_ids", "_names"]
                .iter()
                .any(|end| self.name().ends_with(end));
        // `next` and `current` name states as often as positions.
        let is_a_state = || {
            self.is_variable()
                && self
                    .types(analyzer)
                    .any(|ty| analyzer.is_domain(&ty.name) && !ty.name.contains("Bit"))
        };
        is_text
            || is_static
            || (words.ends(WordList::Bookkeeping, self.name()) && !lists_facts && !is_a_state())
            || self.names().any(|name| {
                words.has(WordList::Alarm, name)
                    || ["stats", "metrics", "display", "debug"]
                        .iter()
                        .any(|start| name.starts_with(start))
            })
    }
}

/// What a place is part of, or is a mutable borrow of.
fn whole_of(place: Node<'_>) -> Option<Node<'_>> {
    match place.kind() {
        Kind::Field | Kind::Index | Kind::MethodCall | Kind::Try => place.child(0),
        Kind::Call if place.name() == "make_mut" => place.arguments().next(),
        Kind::Path => place
            .binding()?
            .matched_value()
            .filter(|&value| borrows_mutably(value)),
        _ => None,
    }
}

fn borrows_mutably(value: Node<'_>) -> bool {
    match value.kind() {
        Kind::Reference => value.name() == "mut",
        Kind::Path => {
            value.name() == "self"
                || value
                    .binding()
                    .and_then(Node::declared_type)
                    .is_some_and(|ty| ty.passing == Passing::Mutable)
        }
        Kind::Call => value.name() == "make_mut",
        Kind::MethodCall if value.name().ends_with("_mut") || value.name() == "entry" => true,
        Kind::MethodCall | Kind::Try => value
            .child(0)
            .is_some_and(|base| !base.is(Kind::Path) && borrows_mutably(base)),
        _ => false,
    }
}

impl<'w> Analyzer<'w> {
    /// Whether a type is a domain, or a collection of a domain's values. A bit set may hold anything.
    pub(crate) fn holds_domain(&self, ty: &Ty) -> bool {
        let is_container = |name: &str| {
            matches!(name, "Set" | "Map")
                || [
                    "BitSet", "BitVec", "Bitset", "BitMap", "HashSet", "IndexSet",
                ]
                .iter()
                .any(|kind| name.ends_with(kind))
        };
        ty.walk()
            .any(|part| self.is_domain(&part.name) && !is_container(&part.name))
    }

    /// The parameter for the state before, in a function that returns the state after.
    pub(crate) fn threaded_state(&self, function: &'w Function) -> Option<&'w Parameter> {
        let words = &self.vocabulary;
        let name = function.output.name.as_str();
        let is_state = words.ends(WordList::AbstractState, name)
            || (name.ends_with("Element")
                && (words.has(WordList::AnalysisKind, &function.path)
                    || function
                        .bounds
                        .iter()
                        .any(|(_, bound)| words.has(WordList::Lattice, bound))));
        function
            .parameters
            .iter()
            .find(|input| is_state && input.ty.same_as(&function.output))
    }

    /// Whether a type says what a callee does. One that sums up a run for the user does not.
    pub(crate) fn is_summary(&self, type_name: &str) -> bool {
        let words = &self.vocabulary;
        let is_digest = words.ends(WordList::SummaryType, type_name);
        let is_named = words.ends(WordList::Summary, type_name)
            || (is_digest
                && (words.has(WordList::Summary, type_name)
                    || words.has(WordList::OwnershipAnalysis, type_name)));
        (is_named || is_digest)
            && self.workspace.types_named(type_name).any(|ty| {
                let parts = ty
                    .fields
                    .iter()
                    .map(|field| &field.name)
                    .chain(ty.variants.iter().map(|variant| &variant.name));
                let mut effects = parts.filter(|name| {
                    words.has(WordList::Access, name) && !words.ends(WordList::Bookkeeping, name)
                });
                if is_named {
                    effects.next().is_some()
                } else {
                    effects
                        .filter(|name| words.has(WordList::MayFact, name))
                        .count()
                        >= 2
                }
            })
    }

    /// Whether a variant or constant names one thing that a statement does, as `Effect::Write` does.
    pub(crate) fn is_effect(&self, value: Node<'w>) -> bool {
        let words = &self.vocabulary;
        let is_of_effects =
            |owner: &str| words.has(WordList::Summary, owner) || owner.ends_with("Access");
        matches!(value.kind(), Kind::Path | Kind::Struct)
            && value.name().starts_with(char::is_uppercase)
            && value.qualifier().is_some_and(is_of_effects)
            && words.has_any(&[WordList::Access, WordList::Escape], value.name())
            && !words.has(WordList::Harmless, value.name())
            && !words.has(WordList::Purity, value.name())
    }

    /// A name for what an expression writes or reads, fit for a sentence.
    pub fn place_name(&self, place: Node<'w>) -> &'w str {
        let variable = Some(place.peeled())
            .filter(|variable| variable.is(Kind::Path) && variable.name().contains('_'));
        variable.map_or_else(|| Place::of(place).name(), Node::name)
    }
}
