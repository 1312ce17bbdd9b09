//! Recognises the conditions that ask whether a state has changed.

use super::Reader;
use crate::source::{Kind, Node, Operands, ResultKind};
use crate::vocabulary::WordList;

impl<'w> Reader<'_, 'w> {
    pub(super) fn tests_change(&self, condition: Node<'w>) -> bool {
        let vocabulary = self.vocabulary;
        let is_clue = |node: Node<'w>| match node.kind() {
            Kind::Binary if self.asks_inclusion(node) => true,
            Kind::Binary => {
                matches!(node.name(), "!=" | "==" | ">" | "<") && self.compares_states(node)
            }
            Kind::Call | Kind::MethodCall if matches!(node.name(), "insert" | "extend" | "add") => {
                node.receiver().is_some_and(|set| {
                    vocabulary.mentions(WordList::State, set)
                        || vocabulary.mentions(WordList::AnalysisKind, set)
                })
            }
            Kind::Call | Kind::MethodCall => {
                let lists = [
                    WordList::Join,
                    WordList::Merge,
                    WordList::Meet,
                    WordList::Order,
                    WordList::Widen,
                    WordList::Changed,
                ];
                lists.iter().any(|list| vocabulary.has(*list, node.name()))
                    || self.changes_in_place(node)
                    || is_step(node)
            }
            Kind::Path | Kind::Field | Kind::VariantPattern => {
                vocabulary.has(WordList::Changed, node.name())
                    || vocabulary.is(WordList::Stable, node.name())
                    || node.name() == "Equal"
            }
            _ => false,
        };
        let is_tested = |path: &Node<'w>| {
            is_used_as_truth(*path)
                || path
                    .parent()
                    .is_some_and(|parent| parent.is(Kind::LetCondition))
        };
        let flags = condition
            .all(Kind::Path)
            .filter(is_tested)
            .filter_map(Node::initialiser);
        condition
            .walk()
            .chain(flags.flat_map(Node::walk))
            .any(is_clue)
    }

    /// Whether a branch stores what its condition has found missing or different, other than a mark of a visit.
    pub(super) fn stores_what_it_tests(
        &self,
        condition: Node<'w>,
        branch: Node<'w>,
        requeue: Node<'w>,
    ) -> bool {
        let is_a_mark = |place: Node<'w>| {
            [WordList::Visited, WordList::Worklist]
                .into_iter()
                .any(|list| self.vocabulary.mentions(list, place))
        };
        let is_tested = |used: Node<'w>| {
            let names_it =
                |code: Node<'w>| code.walk().any(|other| other.binding() == used.binding());
            used.binding().is_some()
                && used.name() != "self"
                && names_it(condition)
                && !names_it(requeue)
        };
        let stores = |step: Node<'w>| {
            let is_store = match step.kind() {
                Kind::Assign => {
                    step.name() == "=" && !step.child(0).is_some_and(|place| place.is(Kind::Path))
                }
                Kind::MethodCall => {
                    (step.name() == "insert" && step.arguments().count() == 2)
                        || self.vocabulary.starts(WordList::Join, step.name())
                }
                _ => false,
            };
            is_store && !step.child(0).is_some_and(is_a_mark) && step.walk().any(is_tested)
        };
        let denies = condition
            .walk()
            .any(|part| matches!(part.name(), "!" | "!="));
        denies && !is_a_mark(condition) && branch.children().map(Node::unwrapped).any(stores)
    }

    /// `new <= old` or `old >= new`, on states whose order is `PartialOrd`.
    fn asks_inclusion(&self, comparison: Node<'w>) -> bool {
        let smaller = match comparison.name() {
            "<=" => comparison.child(0),
            ">=" => comparison.child(1),
            _ => None,
        };
        let is_state = |side: Node<'w>| {
            self.workspace.type_of(side).is_some_and(|ty| {
                self.workspace.implements(&ty.name, "PartialOrd")
                    && !self.vocabulary.ends(WordList::Handle, &ty.name)
            })
        };
        smaller.is_some_and(|side| self.vocabulary.has(WordList::Newer, side.label()))
            && comparison.children().any(is_state)
    }

    fn changes_in_place(&self, call: Node<'w>) -> bool {
        let mut operations = self
            .workspace
            .resolve(call)
            .into_iter()
            .filter_map(Operands::of);
        operations.any(|operands| {
            operands.delivery == ResultKind::InPlace && operands.function.output.is("bool")
        })
    }

    /// Whether a comparison sets a freshly computed value against a stored one.
    pub(super) fn compares_states(&self, comparison: Node<'w>) -> bool {
        let is_constant = |side: Node<'_>| {
            let side = side.peeled();
            side.is(Kind::Literal) || (side.is(Kind::Path) && side.binding().is_none())
        };
        if comparison.children().any(is_constant) {
            return false;
        }
        let is_version = |name: &str| {
            crate::vocabulary::words(name).iter().any(|word| {
                ["old", "new", "prev", "previous", "before", "after"].contains(&word.as_str())
            })
        };
        let is_computed = |side: Node<'w>| {
            let mut locals = side.all(Kind::Path).filter_map(|path| {
                path.initialiser().or_else(|| {
                    path.binding()
                        .filter(|binding| binding.text().starts_with("mut "))
                })
            });
            locals.any(|value| {
                value.is(Kind::Binding)
                    || value.calls().any(|call| call.arguments().next().is_some())
            })
        };
        let is_equality = matches!(comparison.name(), "==" | "!=");
        let is_scalar = || {
            comparison.children().any(|side| {
                self.workspace
                    .type_of(side)
                    .is_some_and(|ty| ty.is_scalar())
            })
        };
        comparison.names().any(is_version)
            || (is_equality
                && (self.vocabulary.mentions(WordList::State, comparison)
                    || comparison.children().any(is_computed))
                && !is_scalar())
    }

    /// The value that a condition takes once nothing changes any more, if it is such a test.
    pub(super) fn value_at_fixpoint(&self, condition: Node<'w>, looping: Node<'w>) -> Option<bool> {
        let condition = condition.unwrapped();
        let says = |list| self.vocabulary.has(list, condition.name());
        match (condition.kind(), condition.name()) {
            (Kind::Unary, "!") => self
                .value_at_fixpoint(condition.child(0)?, looping)
                .map(|value| !value),
            (Kind::Binary, "&&" | "||") => condition
                .children()
                .find_map(|part| self.value_at_fixpoint(part, looping)),
            (Kind::Binary, _) if self.asks_inclusion(condition) => Some(true),
            (Kind::Binary, "==" | "!=") => {
                let is_equal = condition.name() == "==";
                if self.compares_states(condition)
                    || self.vocabulary.mentions(WordList::Stable, condition)
                {
                    Some(is_equal)
                } else {
                    self.vocabulary
                        .mentions(WordList::Changed, condition)
                        .then(|| {
                            is_equal
                                == condition
                                    .children()
                                    .any(|side| side.is_literal("0") || side.is_literal("false"))
                        })
                }
            }
            (Kind::MethodCall, "is_empty") => {
                let news = condition.receiver()?.label();
                (self.vocabulary.starts(WordList::Newer, news) || news.starts_with("delta"))
                    .then_some(true)
            }
            (Kind::Call | Kind::MethodCall, _) if says(WordList::Order) => Some(true),
            (Kind::Call | Kind::MethodCall, _)
                if says(WordList::Join) || says(WordList::Merge) || says(WordList::Widen) =>
            {
                Some(false)
            }
            (Kind::Path | Kind::Field | Kind::Call | Kind::MethodCall, _)
                if says(WordList::Stable) =>
            {
                Some(true)
            }
            (Kind::Path | Kind::Field | Kind::Call | Kind::MethodCall, _)
                if says(WordList::Changed) =>
            {
                Some(false)
            }
            (Kind::Path, _) => resting_value(condition, looping).or_else(|| {
                self.value_at_fixpoint(
                    condition
                        .initialiser()
                        .filter(|value| looping.contains(*value))?,
                    looping,
                )
            }),
            _ => None,
        }
    }

    /// The value of a condition that calls an order, when the order holds.
    pub(super) fn inclusion(&self, condition: Node<'w>) -> Option<bool> {
        match condition.kind() {
            Kind::Unary => self.inclusion(condition.child(0)?).map(|value| !value),
            _ => (condition.is_call() && self.vocabulary.has(WordList::Order, condition.name()))
                .then_some(true),
        }
    }
}

pub(super) fn is_used_as_truth(node: Node<'_>) -> bool {
    node.parent().is_some_and(|parent| {
        parent.condition() == Some(node) || matches!(parent.name(), "!" | "&&" | "||")
    })
}

/// What a local flag is reset to in each round, if an inner loop sets it the other way.
fn resting_value(flag: Node<'_>, looping: Node<'_>) -> Option<bool> {
    let assignments = looping
        .all(Kind::Assign)
        .filter(|assignment| assignment.child(0).and_then(Node::binding) == flag.binding());
    let declared = flag.initialiser().filter(|value| looping.contains(*value));
    let mut values = declared
        .into_iter()
        .chain(assignments.filter_map(Node::last_child));
    let reset = values
        .next()
        .filter(|value| value.statement().and_then(Node::parent) == looping.body())?;
    let resting: bool = reset.text().parse().ok()?;
    values
        .any(|value| value.ancestors().find(|outer| outer.is_loop()) != Some(looping))
        .then_some(resting)
}

/// Whether a call runs a function that the solver was handed, and so leaves the work to it.
fn is_step(call: Node<'_>) -> bool {
    let callee = call
        .child(0)
        .filter(|_| call.is(Kind::Call))
        .and_then(Node::binding);
    callee
        .and_then(Node::parent)
        .is_some_and(|holder| holder.is(Kind::Function))
}
