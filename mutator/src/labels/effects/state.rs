//! Decides which writes reach the abstract state.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::scope::Scope;
use crate::sites::{Change, Guard, Place, Write};
use crate::source::{Function, Kind, Node, Passing, Ty};
use crate::vocabulary::WordList;

/// Remembers, by function, whether soundness depends on a write in it or in what it calls.
#[derive(Default)]
pub(super) struct StateWrites(RefCell<HashMap<usize, bool>>);

impl StateWrites {
    /// Whether a write reaches the state, and leaving it out is unsound.
    pub(super) fn is_needed<'w>(&self, scope: &Scope<'_, 'w>, write: Write<'w>) -> bool {
        match write.change {
            _ if scope.adds_pointer_flow(write) || scope.kill_cause(write).is_some() => true,
            Change::Delegate if let Some(closure) = write.closure() => {
                let inner = Write::all_in(scope.analyzer, closure)
                    .into_iter()
                    .filter(|inner| inner.closure().is_none());
                let is_for_a_case =
                    scope.is_named_analysis && write.node.case(scope.analyzer).is_some();
                let gathers = |inner: Write<'w>| {
                    inner.change == Change::Add
                        && !Place::of(inner.place).is_bookkeeping(scope.analyzer)
                };
                inner
                    .into_iter()
                    .any(|inner| self.is_needed(scope, inner) || (is_for_a_case && gathers(inner)))
            }
            Change::Delegate => {
                !scope.adds_precision(write)
                    && !scope
                        .analyzer
                        .vocabulary
                        .ends(WordList::Bookkeeping, write.verb())
                    && (self.has_needed_callee(scope, write) || scope.runs_a_case_on_state(write))
            }
            Change::Remove
                if Guard::around(write.node)
                    .any(|guard| guard.affirms(scope.analyzer, WordList::Clobbered)) =>
            {
                scope.reaches_state(write)
            }
            Change::Remove if scope.reaches_state(write) => {
                write.is_needed(scope.analyzer, scope.function)
                    || (!scope.names_facts(write) && self.has_needed_callee(scope, write))
            }
            _ => scope.reaches_state(write) && write.is_needed(scope.analyzer, scope.function),
        }
    }

    fn has_needed_callee<'w>(&self, scope: &Scope<'_, 'w>, write: Write<'w>) -> bool {
        let callees = scope.analyzer.workspace.resolve(write.node);
        callees
            .iter()
            .any(|callee| self.has_needed_write(scope, callee))
    }

    fn has_needed_write<'w>(&self, caller: &Scope<'_, 'w>, function: &'w Function) -> bool {
        if let Some(&known) = self.0.borrow().get(&function.id) {
            return known;
        }
        // Ends the search of a recursive function.
        self.0.borrow_mut().insert(function.id, false);
        let is_needed = Scope::of(caller.analyzer, function)
            .filter(|scope| !scope.is_lattice_operation() && !scope.is_maintenance())
            .is_some_and(|scope| {
                let writes = Write::all_in(scope.analyzer, function.node());
                writes
                    .into_iter()
                    .any(|write| self.is_needed(&scope, write))
            });
        self.0.borrow_mut().insert(function.id, is_needed);
        is_needed
    }
}

impl<'w> Scope<'_, 'w> {
    pub(super) fn reaches_state(&self, write: Write<'w>) -> bool {
        let place = Place::of(write.place);
        let is_scratch = place.is_variable() && place.is_local() && write.node.name() == "=";
        let clobbers = write.change == Change::Clobber && write.node.is_call();
        let is_by_name = || match (self.is_analysis, self.walks_program) {
            (true, _) => {
                clobbers || self.names_facts(write) || place.is_in_named_state(self.analyzer)
            }
            // An optimiser keeps facts too, but its other sets go by the same names.
            (false, true) => {
                clobbers || (write.change == Change::Remove && self.names_facts(write))
            }
            (false, false) => false,
        };
        let is_by_position = || {
            self.is_named_analysis
                && !place.is_local()
                && !self.lists_syntax(write)
                && (self.visits_a_case() || write.node.case(self.analyzer).is_some())
        };
        !is_scratch
            && (is_by_name()
                || is_by_position()
                || place.is_in_domain(self.analyzer)
                || self.is_state_by_use(write, &place))
            && (!place.is_bookkeeping(self.analyzer)
                || (place.is_variable() && self.is_solvers_own(write)))
            && !self
                .analyzer
                .vocabulary
                .ends(WordList::Bookkeeping, write.verb())
            && !self.adds_precision(write)
            && !self.edits_program(write)
    }

    /// `block.replace_with_nop(index)`.
    fn edits_program(&self, write: Write<'w>) -> bool {
        write.verb().starts_with("replace")
            && self
                .analyzer
                .vocabulary
                .ends(WordList::FlowGraph, write.place.label())
    }

    /// Whether it gathers references to nodes of the syntax tree, in a function not named for facts.
    fn lists_syntax(&self, write: Write<'w>) -> bool {
        let workspace = self.analyzer.workspace;
        let is_node = |element: &Ty| {
            element.passing == Passing::Shared
                && workspace.types_named(&element.name).next().is_some()
        };
        !self.has(WordList::MayFact, &self.function.name)
            && workspace
                .type_of(write.place)
                .is_some_and(|list| list.is("Vec") && list.arguments.iter().any(is_node))
    }

    /// Whether the place is named for the facts that it holds, as `live` and `available` are.
    pub(super) fn names_facts(&self, write: Write<'w>) -> bool {
        let place = Place::of(write.place);
        let name = place.name();
        let is_flag = place.is_variable()
            && place.is_local()
            && write.node.is(Kind::Assign)
            && write.node.name() != "=";
        let is_fact = |name: &str| {
            [WordList::MayFact, WordList::MustFact, WordList::KillSet]
                .into_iter()
                .any(|list| self.has(list, name))
                && !self.has(WordList::Summary, name)
        };
        let adds_generated = write.change == Change::Add
            && ["union", "extend"]
                .iter()
                .any(|verb| write.verb().starts_with(verb))
            && write.operands().any(|set| {
                let name = set.peeled().name().trim_start_matches("r#");
                (set.peeled().is(Kind::Field)
                    || (set.peeled().is(Kind::Path) && name.starts_with("gen")))
                    && self.analyzer.vocabulary.starts(WordList::Generate, name)
            });
        (is_fact(name) && !is_flag)
            || adds_generated
            || (write.change == Change::Add && self.has(WordList::MayFact, write.verb()))
            || self.exposes_a_use(write)
    }

    /// Whether it adds a constraint or an edge in an analysis of pointers, where each is a possible flow.
    pub(super) fn adds_pointer_flow(&self, write: Write<'w>) -> bool {
        let is_flow = |name: &str| {
            name.contains("constraint") || (name.contains("edge") && self.is_of_pointers())
        };
        matches!(write.change, Change::Add | Change::Delegate)
            && (self.is_of_pointers() || self.gathers_constraints())
            && (is_flow(write.verb()) || is_flow(Place::of(write.place).name()))
    }

    pub(super) fn is_handed_state(&self) -> bool {
        let mut mutable = self
            .function
            .parameters
            .iter()
            .filter(|input| input.ty.passing == Passing::Mutable);
        mutable.any(|input| {
            self.analyzer.holds_domain(&input.ty)
                || self
                    .analyzer
                    .vocabulary
                    .ends(WordList::AbstractState, &input.ty.name)
        })
    }

    /// Whether a write serves precision: it refines, or stores what was refined.
    pub(super) fn adds_precision(&self, write: Write<'w>) -> bool {
        let words = &self.analyzer.vocabulary;
        let value = write
            .operands()
            .last()
            .map(|value| value.peeled().initialiser().unwrap_or(value));
        let refines = |call: Node<'w>| {
            [WordList::Refine, WordList::Meet, WordList::Intersect]
                .into_iter()
                .any(|list| words.starts(list, call.name()))
                || call.name() == "difference"
        };
        let is_for_a_test = Guard::around(write.node).any(|guard| {
            guard.holder.is(Kind::Arm) && guard.is_case_of(self.analyzer, WordList::Precision)
        });
        (self.has(WordList::Precision, write.verb()) && write.change != Change::Clobber)
            || value.is_some_and(|value| {
                value.calls().any(refines) || value.names().any(|name| name == "refined")
            })
            || is_for_a_test
    }
}
