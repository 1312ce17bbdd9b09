//! Recognises loops that go on for as long as something changes, whatever that is.

use super::Reader;
use super::changes::is_used_as_truth;
use super::worklists::worklist_of;
use crate::source::{Function, Kind, Node, Workspace};
use crate::vocabulary::{Vocabulary, WordList};

#[derive(Clone, Debug)]
pub struct FixpointLoop<'w> {
    pub function: &'w Function,
    /// The loop or, where the rounds are made some other way, the test that ends them.
    pub node: Node<'w>,
    /// The expression that names the worklist, if there is one.
    pub worklist: Option<Node<'w>>,
    /// The calls that put work back on the list after a change, here or in a function that the loop calls.
    pub requeues: Vec<(&'w Function, Node<'w>)>,
    /// Each `if` or `while` that tests for a fixpoint, with its condition's value at one.
    pub tests: Vec<(Node<'w>, bool)>,
    /// The assignments that ask for another round.
    pub flags: Vec<Node<'w>>,
}

pub(crate) fn fixpoint_loops<'w>(
    workspace: &'w Workspace,
    vocabulary: &Vocabulary,
) -> Vec<FixpointLoop<'w>> {
    let mut found = Vec::new();
    for function in &workspace.functions {
        let reader = Reader {
            workspace,
            vocabulary,
            function,
        };
        found.extend(
            function
                .node()
                .walk()
                .filter(|node| node.is_loop())
                .filter_map(|node| reader.read_loop(node)),
        );
        found.extend(
            function
                .node()
                .all(Kind::If)
                .filter_map(|test| reader.read_lone_test(test)),
        );
        let has_own = found
            .last()
            .is_some_and(|last: &FixpointLoop<'_>| last.function.id == function.id);
        let requeues = if has_own {
            Vec::new()
        } else {
            reader.notifications()
        };
        found.extend((!requeues.is_empty()).then(|| FixpointLoop {
            requeues,
            ..reader.blank(function.node())
        }));
    }
    found
}

impl<'w> Reader<'_, 'w> {
    fn blank(&self, node: Node<'w>) -> FixpointLoop<'w> {
        FixpointLoop {
            function: self.function,
            node,
            worklist: None,
            requeues: Vec::new(),
            tests: Vec::new(),
            flags: Vec::new(),
        }
    }

    fn read_loop(&self, node: Node<'w>) -> Option<FixpointLoop<'w>> {
        let mut found = self.blank(node);
        if let Some(worklist) = worklist_of(node) {
            found.worklist = Some(worklist);
            found.requeues = self.requeues(node, worklist);
        }
        // A `for` over a collection that stops at a match is a search.
        if found.requeues.is_empty()
            && (!node.is(Kind::For) || node.child(1)?.unwrapped().is(Kind::Range))
        {
            found.tests = self.exit_tests(node);
            found.flags = self.flags(node, &found.tests);
        }
        // The requeues may be out of sight, in code that the loop runs through a trait.
        let is_named = node.is(Kind::While)
            && found.worklist.is_some_and(|list| {
                self.vocabulary.has(WordList::Fixpoint, &self.function.name)
                    || (list.initialiser().unwrap_or(list).all(Kind::Field))
                        .any(|kept| self.vocabulary.is(WordList::SolverQueue, kept.name()))
            });
        (is_named || !found.requeues.is_empty() || !found.tests.is_empty()).then_some(found)
    }

    /// A solver that recurses, or is driven by a schedule, still widens unless the new state is included.
    fn read_lone_test(&self, test: Node<'w>) -> Option<FixpointLoop<'w>> {
        let condition = test.condition()?;
        let at_fixpoint = self.inclusion(condition)?;
        let unstable = if at_fixpoint {
            test.else_branch()?
        } else {
            test.body()?
        };
        let widens = unstable
            .calls()
            .any(|call| self.vocabulary.has(WordList::Widen, call.name()));
        let is_exit =
            test.ancestors().any(Node::is_loop) && test.children().skip(1).any(Node::diverges);
        (widens && !is_exit).then(|| FixpointLoop {
            tests: vec![(test, at_fixpoint)],
            ..self.blank(test)
        })
    }

    fn exit_tests(&self, looping: Node<'w>) -> Vec<(Node<'w>, bool)> {
        let own = looping
            .condition()
            .filter(|condition| self.value_at_fixpoint(*condition, looping) == Some(false));
        let mut tests: Vec<_> = own.map(|_| (looping, false)).into_iter().collect();
        let is_direct = |test: &Node<'w>| {
            test.ancestors()
                .find(|outer| outer.is_loop() || outer.is(Kind::Closure))
                == Some(looping)
        };
        for test in looping.all(Kind::If).filter(is_direct) {
            let leaves = |branch: Option<Node<'_>>| {
                branch
                    .and_then(Node::last_child)
                    .map(Node::unwrapped)
                    .is_some_and(|last| matches!(last.kind(), Kind::Break | Kind::Return))
            };
            let at_fixpoint = test
                .condition()
                .and_then(|condition| self.value_at_fixpoint(condition, looping));
            if let Some(value) = at_fixpoint.filter(|&value| {
                leaves(if value {
                    test.body()
                } else {
                    test.else_branch()
                })
            }) {
                tests.push((test, value));
            }
        }
        tests
    }

    fn flags(&self, looping: Node<'w>, tests: &[(Node<'w>, bool)]) -> Vec<Node<'w>> {
        let tested: Vec<Node<'w>> = tests
            .iter()
            .filter_map(|(test, _)| test.condition())
            .flat_map(Node::walk)
            .filter(|node| is_used_as_truth(*node))
            .collect();
        let sets_flag = |assignment: &Node<'w>| {
            let is_flag = |place: Node<'_>| {
                matches!(place.kind(), Kind::Path | Kind::Field)
                    && tested.iter().any(|flag| flag.text() == place.text())
            };
            let is_reset = assignment.statement().and_then(Node::parent) == looping.body()
                && assignment
                    .last_child()
                    .is_some_and(|value| value.is(Kind::Literal));
            assignment.child(0).is_some_and(is_flag) && !is_reset
        };
        looping.all(Kind::Assign).filter(sets_flag).collect()
    }
}
