//! Recognises the expressions that change something, and says how.

use crate::analyzer::Analyzer;
use crate::source::{Function, Kind, Node, Passing};
use crate::vocabulary::WordList;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Puts one more fact in, or raises a flag.
    Add,
    /// Replaces what a place held.
    Overwrite,
    Remove,
    /// Makes a place unknown.
    Clobber,
    /// Hands the place to another of the workspace's functions.
    Delegate,
}

/// An assignment or a call that is made for its effect, and can be left out.
#[derive(Clone, Copy, Debug)]
pub struct Write<'w> {
    /// The assignment or the call.
    pub node: Node<'w>,
    /// What is changed: the left side, the receiver, or an argument passed by `&mut`.
    pub place: Node<'w>,
    pub change: Change,
}

impl<'w> Write<'w> {
    pub fn at(analyzer: &Analyzer<'w>, node: Node<'w>) -> Option<Self> {
        let (place, change) = match node.kind() {
            Kind::Assign => assignment(analyzer, node)?,
            Kind::Call | Kind::MethodCall if node.can_be_left_out(analyzer) => {
                call(analyzer, node)?
            }
            _ => return None,
        };
        Some(Self {
            node,
            place,
            change,
        })
    }

    pub(crate) fn all_in(analyzer: &Analyzer<'w>, code: Node<'w>) -> Vec<Self> {
        code.walk()
            .filter_map(|node| Self::at(analyzer, node))
            .collect()
    }

    /// The name of the call; empty for an assignment.
    pub fn verb(self) -> &'w str {
        if self.node.is_call() {
            self.node.name()
        } else {
            ""
        }
    }

    /// The right side, or the arguments other than the place.
    pub fn operands(self) -> impl Iterator<Item = Node<'w>> + Clone {
        self.node
            .children()
            .skip(1)
            .filter(move |operand| *operand != self.place)
    }

    /// What says which part of the place is changed: its indices, else the first argument.
    pub fn key(self) -> Option<Node<'w>> {
        let selects = |node: &Node<'_>| {
            node.is(Kind::Index)
                || (node.is(Kind::MethodCall) && matches!(node.name(), "entry" | "get_mut"))
        };
        let selection = self
            .place
            .walk()
            .find(selects)
            .and_then(|node| node.child(1));
        selection.or_else(|| self.operands().next().filter(|_| self.node.is_call()))
    }

    pub(crate) fn forgets(self) -> bool {
        matches!(self.change, Change::Clobber | Change::Remove)
    }

    /// Whether it changes one entry of the place, not the whole.
    pub(crate) fn is_keyed(self) -> bool {
        self.key().is_some()
            && (self.change != Change::Overwrite
                || !self.node.is_call()
                || self.operands().count() > 1)
    }

    /// The closure that it calls, if that is a local one.
    pub(crate) fn closure(self) -> Option<Node<'w>> {
        local_closure(self.node)
    }

    /// Whether what it stores is empty, harmless, or its own key.
    pub(crate) fn stores_nothing(self, analyzer: &Analyzer<'w>) -> bool {
        let Some(value) = self
            .operands()
            .last()
            .filter(|_| self.change != Change::Delegate)
        else {
            return false;
        };
        let is_own_key = self.change == Change::Overwrite
            && self
                .key()
                .is_some_and(|key| key != value && key.text() == value.text());
        is_own_key
            || analyzer.is_nothing(value)
            || (self.change == Change::Add && value.is_empty_collection())
    }

    /// The variants, constants and constructors among the operands.
    pub(crate) fn constants(self) -> impl Iterator<Item = Node<'w>> {
        let named = |node: &Node<'_>| {
            matches!(node.kind(), Kind::Path | Kind::Struct) && node.binding().is_none()
        };
        self.operands().flat_map(Node::walk).filter(named)
    }
}

fn assignment<'w>(analyzer: &Analyzer<'w>, node: Node<'w>) -> Option<(Node<'w>, Change)> {
    let (place, value) = (node.child(0)?, node.child(1)?);
    let change = match node.name() {
        _ if !node.can_be_skipped() => return None,
        "|=" if Write::at(analyzer, value).is_some() => return None,
        "|=" => Change::Add,
        "&=" => Change::Remove,
        "=" if value.is_literal("true") => Change::Add,
        "=" if value.is_literal("false") || value.text() == "None" => Change::Remove,
        "=" if analyzer.is_anything(value) => Change::Clobber,
        "=" => Change::Overwrite,
        _ => return None,
    };
    Some((place, change))
}

fn call<'w>(analyzer: &Analyzer<'w>, node: Node<'w>) -> Option<(Node<'w>, Change)> {
    if local_closure(node).is_some() {
        return Some((node.child(0)?, Change::Delegate));
    }
    let callees = analyzer.workspace.resolve(node);
    let changed = callees
        .first()
        .map(|callee| changed_input(analyzer, node, callee));
    let place = match (changed, node.receiver()) {
        (Some(Some(place)), _) if callees.len() == 1 => place,
        (_, Some(receiver)) => receiver,
        (_, None) => changed.flatten()?,
    };
    let change = change_by_verb(analyzer, node)
        .filter(|&change| Some(place) == node.receiver() || change == Change::Clobber);
    let is_on_foreign_state = callees.is_empty()
        && node.arguments().next().is_some()
        && analyzer
            .vocabulary
            .ends(WordList::AbstractState, place.peeled().name())
        && !place.peeled().is_call();
    let handed_over = (changed.flatten().is_some() || is_on_foreign_state).then(|| {
        if node
            .arguments()
            .last()
            .is_some_and(|value| analyzer.is_anything(value))
        {
            Change::Clobber
        } else {
            Change::Delegate
        }
    });
    Some((place, change.or(handed_over)?))
}

fn local_closure(call: Node<'_>) -> Option<Node<'_>> {
    let callee = call.child(0).filter(|_| call.is(Kind::Call))?;
    callee
        .binding()?
        .initialiser()
        .filter(|value| value.is(Kind::Closure))
}

/// Of the inputs that a callee takes by `&mut`, the abstract state if there is one, else the first.
fn changed_input<'w>(
    analyzer: &Analyzer<'w>,
    call: Node<'w>,
    callee: &Function,
) -> Option<Node<'w>> {
    let mutable = call
        .inputs()
        .zip(&callee.parameters)
        .filter(|(_, parameter)| parameter.ty.passing == Passing::Mutable);
    let state = mutable
        .clone()
        .find(|(_, parameter)| analyzer.holds_domain(&parameter.ty));
    state.or(mutable.clone().next()).map(|(input, _)| input)
}

fn change_by_verb<'w>(analyzer: &Analyzer<'w>, call: Node<'w>) -> Option<Change> {
    let (words, verb) = (&analyzer.vocabulary, call.name());
    let arguments = call.arguments().count();
    let is_keyed = verb == "insert" && arguments == 2;
    let change = if words.has(WordList::Clobber, verb)
        || (verb == "top" && arguments == 0)
        || (verb.starts_with("set_") && (verb.ends_with("_unknown") || verb.ends_with("_top")))
    {
        Change::Clobber
    } else if words.starts(WordList::Shrink, verb) {
        Change::Remove
    } else if is_keyed || words.starts(WordList::Overwrite, verb) {
        match call.arguments().last() {
            _ if call.arguments().any(|value| analyzer.is_anything(value)) => Change::Clobber,
            Some(value) if value.is_literal("true") => Change::Add,
            Some(value) if value.is_literal("false") => Change::Remove,
            _ => Change::Overwrite,
        }
    } else if words.starts(WordList::Grow, verb) {
        Change::Add
    } else {
        return None;
    };
    Some(change)
}
