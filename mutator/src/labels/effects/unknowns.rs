//! Finds what an analysis does about the calls and statements that it cannot see into.

use super::StateWrites;
use crate::role::{Role, RoleKind};
use crate::scope::Scope;
use crate::sites::{Change, Guard, Write};
use crate::source::{Function, Kind, Node};
use crate::vocabulary::WordList;

type Evidence = Option<&'static str>;

pub(super) fn find<'w>(
    scope: &Scope<'_, 'w>,
    state: &StateWrites,
    writes: &[Write<'w>],
) -> Vec<Role<'w>> {
    if !scope.is_analysis && !scope.walks_program {
        return Vec::new();
    }
    let mut roles: Vec<Role<'w>> = Vec::new();
    let guards = scope.function.node().walk().filter_map(Guard::of);
    for (guard, evidence) in guards.filter_map(|guard| Some((guard, scope.unseen(guard)?))) {
        if !roles.iter().any(|outer| outer.site.contains(guard.branch)) {
            let inside = writes
                .iter()
                .copied()
                .filter(|write| guard.branch.contains(write.node));
            let needed: Vec<_> = inside
                .filter(|&write| state.is_needed(scope, write))
                .collect();
            let site = if needed.is_empty() {
                objection(scope, guard)
            } else {
                precaution(scope, &needed, guard)
            };
            roles.extend(site.map(|site| scope.role(RoleKind::Unknown, site, evidence)));
        }
    }
    for &write in writes {
        if !roles.iter().any(|role| role.site.contains(write.node)) {
            let evidence = named_precaution(scope, state, write);
            roles.extend(
                evidence.map(|evidence| scope.role(RoleKind::Unknown, write.node, evidence)),
            );
        }
    }
    roles
}

impl<'w> Scope<'_, 'w> {
    /// Why a branch is taken to be for something that the analysis has no model of.
    pub(super) fn unseen(&self, guard: Guard<'w>) -> Evidence {
        if guard.holder.is(Kind::For) {
            None
        } else if guard.affirms(self.analyzer, WordList::Opaque) || self.is_unhandled(guard) {
            Some("the branch for an unknown or external effect")
        } else if guard.is_otherwise() && self.looks_up_callee(guard) {
            Some("the branch for a callee with no summary")
        } else if (guard.is_otherwise() || guard.branch.diverges()) && self.gives_up(guard.branch) {
            Some("the fallback that forgets everything")
        } else {
            guard
                .is_rest_of_program(self.analyzer)
                .then_some("the arm for every statement that is not modelled")
        }
    }

    /// `if !handled { … }`.
    fn is_unhandled(&self, guard: Guard<'w>) -> bool {
        let test = guard.subject().filter(|test| {
            guard.holder.is(Kind::If) && !guard.is_otherwise() && test.is_negative()
        });
        test.is_some_and(|test| self.analyzer.vocabulary.is(WordList::Handled, test.label()))
    }

    fn looks_up_callee(&self, guard: Guard<'w>) -> bool {
        guard.subject().is_some_and(|lookup| {
            let is_optional = !guard.holder.is(Kind::If) || lookup.is(Kind::LetCondition);
            let mut names = lookup
                .calls()
                .flat_map(|call| [call.name(), call.receiver().map_or("", Node::label)]);
            is_optional && names.any(|name| self.has(WordList::Callee, name))
        })
    }

    /// Whether a branch clobbers or clears a whole place, rather than one entry of it.
    fn gives_up(&self, branch: Node<'w>) -> bool {
        let steps = branch
            .children()
            .chain([branch])
            .map(Node::unwrapped)
            .filter(|step| step.is_call());
        steps
            .filter_map(|step| Write::at(self.analyzer, step))
            .any(|write| match write.change {
                Change::Clobber | Change::Remove => {
                    write.operands().next().is_none()
                        || crate::vocabulary::words(write.verb())
                            .iter()
                            .any(|word| word == "all")
                }
                // To push an unknown value is not to meet an unknown effect.
                _ => self.has(WordList::Opaque, write.verb()) && !write.verb().starts_with("push"),
            })
    }
}

/// What a branch does to be safe: its one vital write, else all of them.
fn precaution<'w>(
    scope: &Scope<'_, 'w>,
    needed: &[Write<'w>],
    guard: Guard<'w>,
) -> Option<Node<'w>> {
    let (analyzer, branch) = (scope.analyzer, guard.branch);
    let of_calls = |name: &str| scope.has_any(&[WordList::Invocation, WordList::Callee], name);
    let is_about_calls = guard
        .subject()
        .is_some_and(|test| test.names().any(of_calls))
        || of_calls(scope.case_or_function(branch));
    let is_vague =
        guard.is_rest_of_program(analyzer) || (!guard.is_of_program(analyzer) && !is_about_calls);
    let assumes_worst = |write: &Write<'w>| {
        write.forgets()
            || write.node.names().any(|name| {
                scope.has_any(&[WordList::Opaque, WordList::Top, WordList::Escape], name)
            })
    };
    let is_step = |write: &Write<'w>| branch.steps(analyzer).any(|step| step.contains(write.node));
    match needed {
        _ if is_vague && !needed.iter().any(assumes_worst) => None,
        [_, _, ..] if branch.is(Kind::Block) && needed.iter().all(is_step) => Some(branch),
        _ => needed.first().map(|write| write.node),
    }
}

/// The alarm or the error that is all that an arm gives.
fn objection<'w>(scope: &Scope<'_, 'w>, guard: Guard<'w>) -> Option<Node<'w>> {
    let (analyzer, step) = (scope.analyzer, guard.branch.unwrapped());
    let error = if step.is(Kind::Return) {
        step.child(0)?
    } else {
        step
    };
    let is_unhandled = scope.is_unhandled(guard);
    let refuses = (scope.plays(RoleKind::Transfer) || is_unhandled) && error.name() == "Err";
    let objects = step.is_call()
        && analyzer.raises_alarm(step)
        && guard.is_case_of(analyzer, WordList::Opaque);
    let can_go_on = guard.branch.is_unused(analyzer) || step.is_unit_result(analyzer);
    (scope.is_analysis
        && (guard.is_of_program(analyzer) || is_unhandled)
        && (refuses || objects)
        && can_go_on)
        .then_some(step)
}

fn named_precaution<'w>(scope: &Scope<'_, 'w>, state: &StateWrites, write: Write<'w>) -> Evidence {
    let (analyzer, function) = (scope.analyzer, scope.function);
    let only_forgets = |callee: &&'w Function| {
        let inner = Write::all_in(analyzer, callee.node());
        !inner.is_empty() && inner.iter().all(|inner| inner.forgets())
    };
    let forgets = || {
        write.forgets()
            || (write.change == Change::Delegate
                && analyzer
                    .workspace
                    .resolve(write.node)
                    .iter()
                    .any(only_forgets))
    };
    let hands_over = write.change == Change::Delegate && names_unknown(scope, write.verb());
    let evidence =
        if hands_over && scope.is_analysis && scope.has(WordList::Invocation, write.verb()) {
            // A hook for external calls may have no body here to look into.
            return Some("calls what handles an unknown callee");
        } else if hands_over {
            "calls what handles an unknown effect"
        } else if analyzer.is_assigned(function, RoleKind::Unknown) {
            "named in the settings"
        } else if names_unknown(scope, &function.name)
            && (write.forgets() || write.node.variant().is_none())
        {
            "in a function for unknown effects"
        } else {
            (scope.has(WordList::Invocation, scope.case_or_function(write.node)) && forgets())
                .then_some("forgets what a call may change")?
        };
    state.is_needed(scope, write).then_some(evidence)
}

/// `handle_unknown` and `apply_external_call` do, but not `load_external_types`.
fn names_unknown(scope: &Scope<'_, '_>, name: &str) -> bool {
    let words = &scope.analyzer.vocabulary;
    let is_of_effect = scope.has_any(
        &[
            WordList::Invocation,
            WordList::Callee,
            WordList::StatementType,
            WordList::Summary,
        ],
        name,
    );
    let is_handler = words.is(WordList::Opaque, name)
        || (words.starts(WordList::TransferVerb, name) && words.ends(WordList::Opaque, name));
    words.has(WordList::Opaque, name)
        && (is_of_effect || is_handler)
        && !words.has(WordList::Clobber, name)
}
