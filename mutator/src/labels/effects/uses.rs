//! Tells the abstract state by how it is used, where neither its name nor its type says what it is.

use crate::role::RoleKind;
use crate::scope::Scope;
use crate::sites::{Change, Guard, Place, Write};
use crate::source::{Kind, Node, Passing};
use crate::vocabulary::WordList;

impl<'w> Scope<'_, 'w> {
    pub(super) fn is_state_by_use(&self, write: Write<'w>, place: &Place<'w>) -> bool {
        self.is_analysis && (self.is_solvers_own(write) || self.builds_the_result(write, place))
    }

    /// Whether it is part of an analysis of ownership or lifetimes, where a constraint is a flow and no assumption.
    pub(super) fn gathers_constraints(&self) -> bool {
        self.is_analysis
            && self.is_about(WordList::OwnershipAnalysis)
            && !self.is_about(WordList::Taint)
    }

    /// What a solver hands to the function that it runs for each point.
    pub(super) fn is_solvers_own(&self, write: Write<'w>) -> bool {
        let function = self.function;
        let root = write.place.root().binding();
        let is_handed = |position: usize| {
            let input = &function.parameters[position];
            input.name != "self"
                && input.ty.passing == Passing::Mutable
                && function.pattern(position) == root
        };
        write.change != Change::Delegate
            && !self.has_any(
                &[
                    WordList::Worklist,
                    WordList::Visited,
                    WordList::Alarm,
                    WordList::Changed,
                    WordList::NonState,
                ],
                write.place.label(),
            )
            && self.analyzer.is_run_by_solver(function)
            && self
                .analyzer
                .vocabulary
                .starts(WordList::TransferVerb, &function.name)
            && (0..function.parameters.len()).any(is_handed)
    }

    /// A fact that one kind of statement adds to what the function returns.
    fn builds_the_result(&self, write: Write<'w>, place: &Place<'w>) -> bool {
        let raises_a_flag = write.node.is(Kind::Assign) && !place.is_variable();
        let is_returned = |local: Node<'w>| {
            self.function
                .results()
                .iter()
                .any(|result| result.binding() == Some(local))
        };
        write.change == Change::Add
            && (raises_a_flag || (self.is_named_analysis && write.verb() == "insert"))
            && write.node.case(self.analyzer).is_some()
            && write.place.root().binding().is_some_and(is_returned)
    }

    fn clobbers_by_name(&self) -> bool {
        let name = &self.function.name;
        let is_plain = name.starts_with("forget") || name.starts_with("invalidate");
        self.analyzer.vocabulary.starts(WordList::Clobber, name)
            && (self.is_named_analysis || !is_plain)
            && !self.has_any(
                &[WordList::NonState, WordList::Analysis, WordList::Taint],
                name,
            )
    }

    /// `if !defined.contains(name) { exposed.insert(name); }`, in an analysis of liveness.
    pub(super) fn exposes_a_use(&self, write: Write<'w>) -> bool {
        let is_unkilled = |guard: Guard<'w>| {
            let mut parts = guard
                .subject()
                .into_iter()
                .flat_map(|test| test.operands_of("&&"));
            guard.holder.is(Kind::If)
                && !guard.is_otherwise()
                && parts.any(|part| {
                    let asked = part.child(0).filter(|_| part.name() == "!");
                    asked.is_some_and(|asked| {
                        (asked.is(Kind::Index) || asked.name() == "contains")
                            && asked.label() != write.place.label()
                    })
                })
        };
        write.change == Change::Add
            && self.function.path.contains("live")
            && self.is_named_analysis
            && !self.has_any(
                &[WordList::KillSet, WordList::Worklist, WordList::Visited],
                write.place.label(),
            )
            && Guard::around(write.node).next().is_some_and(is_unkilled)
    }

    /// Whether the code for a kind of statement hands the state to a function whose body is out of sight.
    pub(super) fn runs_a_case_on_state(&self, write: Write<'w>) -> bool {
        let analyzer = self.analyzer;
        let is_unseen = || {
            analyzer
                .workspace
                .resolve(write.node)
                .iter()
                .all(|callee| callee.body().is_none() || callee.trait_name.is_some())
        };
        let is_for_a_case = self.visits_a_case()
            || write
                .node
                .case(analyzer)
                .is_some_and(|case| !self.has(WordList::BranchTest, case));
        self.is_analysis
            && is_for_a_case
            && analyzer
                .vocabulary
                .ends(WordList::AbstractState, write.place.peeled().name())
            && !self.has_any(
                &[
                    WordList::Check,
                    WordList::Alarm,
                    WordList::NonAnalysis,
                    WordList::Maintenance,
                ],
                write.verb(),
            )
            && is_unseen()
    }

    /// What an optimiser empties or sifts at a store or a call is what it knew of memory.
    fn kill_for_a_case(&self, write: Write<'w>) -> Option<RoleKind> {
        let analyzer = self.analyzer;
        let name = Place::of(write.place).name();
        let holds_what_is_known = self.has(WordList::MustFact, name)
            || name.ends_with("loads")
            || name.ends_with("stores");
        let is_table = analyzer.workspace.type_of(write.place).is_some_and(|ty| {
            analyzer
                .workspace
                .resolved(&ty, write.place)
                .name
                .ends_with("Map")
        }) || holds_what_is_known;
        let guard = Guard::around(write.node)
            .find(|guard| guard.is_of_program(analyzer) && guard.holder.is(Kind::Arm))?;
        if !is_table
            || !matches!(write.verb(), "clear" | "retain")
            || self.has_any(
                &[WordList::MayFact, WordList::OwnershipAnalysis],
                &self.function.path,
            )
        {
            None
        } else if guard.is_rest_of_program(analyzer)
            || guard.is_case_of(analyzer, WordList::Invocation)
        {
            Some(RoleKind::Unknown)
        } else {
            guard
                .is_case_of(analyzer, WordList::Overwrite)
                .then_some(RoleKind::StateWrite)
        }
    }

    /// A table that soundness needs sifted holds guarantees, so to add one only gains precision.
    pub(super) fn without_new_guarantees(&self, mut writes: Vec<Write<'w>>) -> Vec<Write<'w>> {
        let name = |write: &Write<'w>| Place::of(write.place).name();
        let sifted: Vec<&str> = writes
            .iter()
            .filter(|write| write.verb() == "retain" && self.kill_cause(**write).is_some())
            .map(name)
            .collect();
        writes.retain(|write| write.change != Change::Add || !sifted.contains(&name(write)));
        writes
    }

    /// Why a removal is one that soundness depends on: it is made for what a statement may do, or in order to forget.
    pub(super) fn kill_cause(&self, write: Write<'w>) -> Option<RoleKind> {
        let analyzer = self.analyzer;
        if write.change != Change::Remove
            || !write.node.is_call()
            || self.has_any(
                &[WordList::Worklist, WordList::Visited, WordList::Alarm],
                Place::of(write.place).name(),
            )
        {
            return None;
        }
        let is_careful = |call: &Node<'w>| {
            let callees = analyzer.workspace.resolve(*call);
            !callees.is_empty()
                && callees
                    .iter()
                    .all(|callee| analyzer.careful_answer(callee) == Some(true))
                && self.has_any(
                    &[WordList::May, WordList::SideEffect, WordList::Overlap],
                    call.name(),
                )
        };
        let is_denied = |call: &Node<'w>| call.parent().is_some_and(|parent| parent.name() == "!");
        let is_in_a_denial = |call: &Node<'w>| {
            call.ancestors()
                .take_while(|outer| *outer != write.node)
                .filter(|outer| outer.name() == "!")
                .count()
                == 1
        };
        let spared = write
            .operands()
            .filter(|_| write.verb() == "retain")
            .flat_map(Node::calls)
            .filter(is_in_a_denial);
        let guard = Guard::around(write.node)
            .next()
            .filter(|guard| !guard.is_otherwise());
        let tested = guard
            .and_then(|guard| guard.holder.condition())
            .into_iter()
            .flat_map(Node::calls)
            .filter(|call| !is_denied(call));
        let is_of_may_facts = self.has(WordList::MayFact, Place::of(write.place).name());
        match spared.chain(tested).find(is_careful) {
            _ if is_of_may_facts => None,
            Some(query) if self.has(WordList::Overlap, query.name()) => Some(RoleKind::Alias),
            Some(_) => Some(RoleKind::Unknown),
            None if write.verb() == "clear"
                && Place::of(write.place).is_in_named_state(analyzer)
                && guard.is_some_and(|guard| guard.affirms(analyzer, WordList::Opaque)) =>
            {
                Some(RoleKind::Unknown)
            }
            None if let Some(kind) = self.kill_for_a_case(write) => Some(kind),
            None => (self.clobbers_by_name() && !Place::of(write.place).is_local())
                .then_some(RoleKind::StateWrite),
        }
    }
}
