//! Finds the loops and folds that go through the paths which meet at a point.

use crate::source::{Kind, Node};
use crate::vocabulary::{Vocabulary, WordList};

/// The `for` or fold round some code that goes through the neighbours of a point, or the inputs of a phi.
pub(crate) fn path_iteration<'w>(vocabulary: &Vocabulary, code: Node<'w>) -> Option<Node<'w>> {
    let is_flow = |part: Node<'_>| {
        let sources = part.all(Kind::Path).filter_map(Node::initialiser);
        std::iter::once(part)
            .chain(sources)
            .any(|part| vocabulary.mentions(WordList::Flow, part))
    };
    let in_phi = |iteration: Node<'_>| {
        iteration
            .enclosing(Kind::Arm)
            .and_then(|arm| arm.child(0))
            .is_some_and(|pattern| pattern.name() == "Phi")
    };
    let is_step_of = |call: Node<'w>| {
        call.arguments().any(|step| {
            step.contains(code) && (step.is(Kind::Closure) || is_folding_function(step))
        })
    };
    code.ancestors().find(|outer| match outer.kind() {
        Kind::For => outer.children().take(2).any(is_flow) || in_phi(*outer),
        Kind::Call | Kind::MethodCall if is_step_of(*outer) => {
            let is_fold = matches!(outer.name(), "fold" | "reduce" | "for_each" | "try_fold");
            vocabulary.has(WordList::Flow, outer.name())
                || (is_fold && (outer.receiver().is_some_and(is_flow) || in_phi(*outer)))
        }
        _ => false,
    })
}

/// The `State::join` of `states.reduce(State::join)`.
pub(super) fn is_folding_function(node: Node<'_>) -> bool {
    node.is(Kind::Path)
        && node.parent().is_some_and(|call| {
            matches!(call.name(), "fold" | "reduce") && call.last_child() == Some(node)
        })
}
