//! Follows calls from a piece of code to the functions that it may run.

use super::{Function, Node, Workspace};

/// More callees than this for one call mean that its target is not known.
const IMPLEMENTATIONS: usize = 4;

/// The functions that some code calls, and those that they call, to a depth.
pub(crate) fn reach<'w>(
    workspace: &'w Workspace,
    code: Node<'w>,
    depth: usize,
) -> Vec<&'w Function> {
    let mut seen = std::collections::HashSet::new();
    let (mut reached, mut level) = (Vec::new(), vec![code]);
    for _ in 0..depth {
        let targets = level
            .drain(..)
            .flat_map(Node::calls)
            .map(|call| workspace.resolve(call));
        let known = targets.filter(|callees| {
            callees.len() <= IMPLEMENTATIONS
                || callees.iter().all(|callee| callee.trait_name.is_some())
        });
        let fresh: Vec<&Function> = known
            .flatten()
            .filter(|callee| seen.insert(callee.id))
            .collect();
        level.extend(fresh.iter().filter_map(|callee| callee.body()));
        reached.extend(fresh);
    }
    reached
}
