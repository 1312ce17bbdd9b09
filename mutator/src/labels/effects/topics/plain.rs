//! The writes that are about nothing more than the state.

use super::{Evidence, Site};
use crate::role::{Role, RoleKind};
use crate::sites::{Change, Guard, Place, Write};
use crate::source::Node;
use crate::vocabulary::WordList;

pub(super) fn evidence(site: &Site<'_, '_>) -> Evidence {
    let (scope, write) = (site.scope, site.write);
    let (analyzer, function) = (scope.analyzer, scope.function);
    let words = &analyzer.vocabulary;
    let is_in_case = Guard::around(write.node).any(|guard| guard.is_of_program(analyzer));
    let is_guarded = Guard::around(write.node).next().is_some();
    let merges = write
        .operands()
        .flat_map(Node::calls)
        .any(|call| words.starts(WordList::Join, call.name()));
    let is_solving = !is_in_case && (scope.plays(RoleKind::Solver) || merges);
    let is_for_a_case = is_in_case || scope.visits_a_case();
    let learns_from_a_test = write.change != Change::Clobber
        && [function.name.as_str(), write.verb()]
            .into_iter()
            .any(|name| words.ends(WordList::BranchTest, name));
    let pads_a_stack = write.verb().starts_with("push")
        && words.has(WordList::Opaque, write.verb())
        && Guard::around(write.node)
            .next()
            .is_some_and(Guard::is_otherwise);
    if learns_from_a_test
        || pads_a_stack
        || function
            .module
            .split("::")
            .any(|module| words.is(WordList::Precision, module))
    {
        None
    } else if write.change == Change::Delegate {
        let is_step = is_guarded
            && scope.plays(RoleKind::Transfer)
            && !is_solving
            && !scope.walks_program
            && scope.reaches_state(write);
        (scope.is_analysis && (is_for_a_case || is_step))
            .then_some("hands the state to a part of the transfer function")
    } else if (scope.names_facts(write)
        && (is_for_a_case || is_guarded || write.verb().starts_with("gen_")))
        || (is_for_a_case && scope.is_state_by_use(write, &site.place))
    {
        Some("changes a set of dataflow facts")
    } else {
        ((scope.plays(RoleKind::Transfer)
            || (scope.is_analysis && write.change == Change::Clobber))
            && !is_solving)
            .then_some("writes the state in a transfer function")
    }
}

/// Like writes in one branch are one site. So that a long table of cases stays affordable, a branch
/// that has a site gets no second one for a call that the function's other sites have covered.
pub(super) fn repeats<'w>(site: &Site<'_, 'w>, roles: &[Role<'w>]) -> bool {
    let write = site.write;
    let branch = |node: Node<'w>| Guard::around(node).next().map(|guard| guard.branch);
    let plain = roles
        .iter()
        .filter(|role| role.kind == RoleKind::StateWrite)
        .map(|role| role.site);
    let beside = plain
        .clone()
        .filter(|&other| branch(other) == branch(write.node));
    let mut beside = beside
        .filter_map(|other| Write::at(site.scope.analyzer, other))
        .peekable();
    let is_routine =
        || write.verb().contains('_') && plain.clone().any(|other| other.name() == write.verb());
    let is_like = |earlier: Write<'w>| {
        earlier.change == write.change && Place::of(earlier.place).name() == site.place.name()
    };
    beside.peek().is_some() && (is_routine() || beside.any(is_like))
}
