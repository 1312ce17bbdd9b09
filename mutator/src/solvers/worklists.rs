//! Finds a loop's worklist, and the calls that put work back on it after a change.

use super::{Reader, path_iteration};
use crate::source::{Function, Kind, Node, reach};
use crate::vocabulary::WordList;

const POPS: &[&str] = &[
    "pop",
    "pop_front",
    "pop_back",
    "pop_first",
    "pop_last",
    "next",
    "dequeue",
    "take_next",
    "remove",
    "swap_remove",
    "is_empty",
    "first",
    "iter",
];
const PUSHES: &[&str] = &[
    "push",
    "push_back",
    "push_front",
    "insert",
    "extend",
    "extend_from_slice",
    "append",
    "add",
    "enqueue",
];

impl<'w> Reader<'_, 'w> {
    pub(super) fn requeues(
        &self,
        looping: Node<'w>,
        worklist: Node<'w>,
    ) -> Vec<(&'w Function, Node<'w>)> {
        let mut found = Vec::new();
        for call in looping.calls() {
            if self.adds_to(call, worklist, 2) {
                let is_for_neighbours = || {
                    (self.vocabulary.has(WordList::Fixpoint, &self.function.name)
                        || self.spreads_facts())
                        && path_iteration(self.vocabulary, call).is_some()
                };
                if self.follows_change(call, looping)
                    || is_for_neighbours()
                    || self.follows_a_join(call, looping)
                {
                    found.push((self.function, call));
                } else {
                    found.extend(self.requeues_below(call, worklist));
                }
            } else if worklist.is(Kind::Field) {
                found.extend(self.requeues_below(call, worklist));
            }
        }
        found
    }

    /// Whether a push is guarded by a test of what a join or a widening gave.
    fn follows_a_join(&self, push: Node<'w>, looping: Node<'w>) -> bool {
        let grows = |call: Node<'w>| {
            call.arguments().all(|input| !input.is(Kind::Literal))
                && call.inputs().count() > 1
                && [WordList::Join, WordList::Widen]
                    .into_iter()
                    .any(|list| self.vocabulary.starts(list, call.name()))
        };
        let tests = push
            .ancestors()
            .take_while(|outer| *outer != looping)
            .filter_map(Node::condition);
        let mut values = tests
            .flat_map(|test| test.all(Kind::Path))
            .filter_map(Node::initialiser);
        values.any(|value| looping.contains(value) && value.calls().any(grows))
    }

    /// In an analysis even a plain walk spreads a fact, unless it orders the points or explains a finding.
    fn spreads_facts(&self) -> bool {
        let Function { name, path, .. } = self.function;
        self.vocabulary.has(WordList::AnalysisKind, path)
            && !self.vocabulary.has(WordList::NonState, path)
            && !name.contains("order")
            && !name.contains("path")
    }

    /// The test for a change may sit in a method, which reaches the list through `self` or a parameter.
    fn requeues_below(&self, call: Node<'w>, worklist: Node<'w>) -> Vec<(&'w Function, Node<'w>)> {
        let is_own = |callee: &&Function| {
            callee.file.path == self.function.file.path && callee.id != self.function.id
        };
        let callees = reach(self.workspace, call, 3).into_iter().filter(is_own);
        let in_callee = |callee: &'w Function| {
            let calls = callee
                .node()
                .calls()
                .filter(|call| self.adds_to(*call, worklist, 1));
            calls
                .filter(move |call| self.follows_change(*call, callee.node()))
                .map(move |call| (callee, call))
        };
        callees.flat_map(in_callee).collect()
    }

    fn adds_to(&self, call: Node<'w>, worklist: Node<'w>, depth: u8) -> bool {
        let is_list = |input: Node<'_>| {
            matches!(input.peeled().kind(), Kind::Path | Kind::Field)
                && input.peeled().name() == worklist.name()
        };
        if call.receiver().is_some_and(is_list) {
            return PUSHES.iter().any(|push| call.name().starts_with(push))
                || self.vocabulary.has(WordList::Worklist, call.name());
        }
        let is_local_closure = call.is(Kind::Call)
            && call
                .child(0)
                .and_then(Node::initialiser)
                .is_some_and(|closure| {
                    !closure.contains(call)
                        && depth > 0
                        && closure
                            .calls()
                            .any(|inner| self.adds_to(inner, worklist, 0))
                });
        let is_passed = call.arguments().any(|argument| {
            is_list(argument) && (argument.name() == "mut" || !argument.is(Kind::Reference))
        });
        let through_self = || {
            let is_method = worklist.is(Kind::Field)
                && call
                    .receiver()
                    .is_some_and(|receiver| receiver.text() == "self");
            let callees = if is_method && depth > 0 {
                self.workspace.resolve(call)
            } else {
                Vec::new()
            };
            let only_queues = |callee: &&Function| {
                callee.output.is_unit() || self.vocabulary.has(WordList::Worklist, &callee.name)
            };
            callees
                .into_iter()
                .filter(only_queues)
                .flat_map(|callee| callee.node().calls())
                .any(|inner| self.adds_to(inner, worklist, depth - 1))
        };
        is_local_closure || is_passed || through_self()
    }

    /// Whether code runs only after a test for a change: under it, or after an exit on its failure.
    fn follows_change(&self, code: Node<'w>, scope: Node<'w>) -> bool {
        let mut outward = std::iter::once(code)
            .chain(code.ancestors())
            .take_while(|node| *node != scope);
        outward.any(|node| {
            let Some(parent) = node.parent() else {
                return false;
            };
            match parent.kind() {
                Kind::If | Kind::Arm | Kind::While if parent.condition() == Some(node) => false,
                Kind::While if parent == scope => false,
                Kind::If | Kind::While => parent.condition().is_some_and(|condition| {
                    self.tests_change(condition) || self.stores_what_it_tests(condition, node, code)
                }),
                Kind::Arm => parent
                    .children()
                    .take_while(|part| *part != node)
                    .any(|part| self.tests_change(part)),
                Kind::Block => {
                    let earlier = parent
                        .children()
                        .take_while(|step| *step != node)
                        .map(Node::unwrapped);
                    let mut exits = earlier
                        .flat_map(Node::walk)
                        .filter(|exit| matches!(exit.kind(), Kind::Continue | Kind::Return));
                    exits.any(|exit| {
                        let skips_code = exit
                            .ancestors()
                            .find(|outer| outer.is_loop() || outer.is(Kind::Closure))
                            .is_none_or(|outer| outer.contains(node));
                        skips_code
                            && reason_for(exit).is_some_and(|reason| self.tests_change(reason))
                    })
                }
                _ => false,
            }
        })
    }

    /// In a solver that is driven by events, the function that hears of a change queues what depends on it.
    pub(super) fn notifications(&self) -> Vec<(&'w Function, Node<'w>)> {
        let whole = self.function.node();
        let is_handed_in = |list: Node<'w>| {
            list.initialiser()
                .is_none_or(|value| value.root().text() == "self")
        };
        let is_push = |call: &Node<'w>| {
            let list = call.receiver().filter(|_| PUSHES.contains(&call.name()));
            list.is_some_and(|list| {
                self.vocabulary.has(WordList::Worklist, list.label())
                    && (is_handed_in(list) || call.enclosing(Kind::Closure).is_some())
            })
        };
        let hears = self.vocabulary.has(WordList::Changed, &self.function.name);
        let pushes = whole
            .calls()
            .filter(is_push)
            .filter(|call| hears || self.follows_change(*call, whole));
        pushes.map(|call| (self.function, call)).collect()
    }
}

/// The collection that a loop takes its next item from.
pub(super) fn worklist_of(looping: Node<'_>) -> Option<Node<'_>> {
    let head = match looping.kind() {
        Kind::While => looping.condition()?,
        Kind::Loop => looping
            .body()?
            .children()
            .take(3)
            .find(|step| step.is(Kind::Let) && step.all(Kind::Break).next().is_some())?,
        _ => return None,
    };
    let takes = head
        .calls()
        .filter(|call| POPS.contains(&call.name()) || call.name().starts_with("pop_"));
    takes
        .filter_map(Node::receiver)
        .map(Node::peeled)
        .find(|list| matches!(list.kind(), Kind::Path | Kind::Field))
}

/// The condition, pattern or refuted value that leads to an exit.
fn reason_for(exit: Node<'_>) -> Option<Node<'_>> {
    let choice = exit
        .ancestors()
        .find(|outer| matches!(outer.kind(), Kind::If | Kind::Arm | Kind::Let))?;
    choice
        .condition()
        .or_else(|| choice.child(usize::from(choice.is(Kind::Let))))
}
