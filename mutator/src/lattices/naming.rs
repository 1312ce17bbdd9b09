//! Reads from a function's name which lattice operation it claims to be.

use super::evidence::{DomainEvidence, can_fail};
use super::shape::is_join_operator;
use crate::source::{Function, Operands, ResultKind, TypeKind};
use crate::vocabulary::WordList;

impl DomainEvidence<'_, '_> {
    pub(super) fn list_named(&self, operands: &Operands<'_>) -> Option<WordList> {
        let function = operands.function;
        let has = |list: &WordList| self.vocabulary.has(*list, &function.name);
        let asks = function.output.success().is("bool")
            && ["is_", "can_", "has_", "should_", "needs_"]
                .iter()
                .any(|verb| function.name.starts_with(verb));
        let objects = function.output.name.ends_with("Result")
            && function.output.success().is_unit()
            && function.name.starts_with("is_");
        if operands.delivery == ResultKind::Verdict || asks || objects {
            return Some(WordList::Order).filter(has);
        }
        // `analyze_loop_widened(before, entry, body, …)` uses an operation, and is none.
        if self
            .vocabulary
            .starts(WordList::TransferVerb, &function.name)
            && function.parameters.len() > 4
        {
            return None;
        }
        let named = [
            WordList::Widen,
            WordList::Join,
            WordList::Meet,
            WordList::Refine,
            WordList::Merge,
            WordList::Intersect,
        ]
        .into_iter()
        .find(has);
        // An operator, or a name of the author's own, counts where the documentation opens with the term.
        let opening = function
            .summary
            .split_whitespace()
            .take(5)
            .collect::<Vec<_>>()
            .join(" ");
        let documented = || {
            [WordList::Widen, WordList::Join, WordList::Meet]
                .into_iter()
                .find(|list| self.vocabulary.has(*list, &opening))
        };
        match named {
            None if is_join_operator(self.workspace, self.vocabulary, operands) => {
                Some(WordList::Join)
            }
            None if function.name.starts_with("bitand")
                && self.vocabulary.has(WordList::MustFact, &operands.ty().name)
                && function
                    .node()
                    .calls()
                    .any(|call| matches!(call.name(), "retain" | "intersection")) =>
            {
                Some(WordList::Intersect)
            }
            // Documentation speaks of widening for casts too, which work on a type parameter.
            None if operands.combines() && !operands.ty().is_scalar() => documented()
                .filter(|&list| list != WordList::Widen || self.definition(operands).is_some()),
            Some(WordList::Join) if self.takes_a_separator(function) => None,
            Some(WordList::Merge)
                if function.name.starts_with("combine")
                    && self.vocabulary.ends(WordList::Arithmetic, &function.name) =>
            {
                None
            }
            Some(WordList::Merge | WordList::Intersect | WordList::Refine)
                if !gives_like(operands) =>
            {
                None
            }
            named => named,
        }
    }

    /// Whether a function is called just `join`, `meet` or the like, or `merge` on what is called a state.
    pub(super) fn is_plainly_named(&self, operands: &Operands<'_>) -> bool {
        let (function, ty) = (operands.function, operands.ty());
        let name = function.name.trim_end_matches("_with");
        let is = |list| self.vocabulary.is(list, name);
        let is_of_states = self.vocabulary.has_any(
            &[
                WordList::AbstractState,
                WordList::MayFact,
                WordList::MustFact,
            ],
            &ty.name,
        );
        let is_a_table = || {
            self.definition(operands)
                .is_some_and(|found| found.kind == TypeKind::Enum)
                && !self.vocabulary.has(WordList::Program, &ty.name)
                && !ty.name.contains("Value")
        };
        let is_named = is(WordList::Join)
            || is(WordList::Meet)
            || is(WordList::Widen)
            || name == "leq"
            || (matches!(name, "union" | "hull" | "intersect" | "intersection")
                && self.computes(operands))
            || (name == "merge" && !can_fail(operands) && (is_of_states || is_a_table()));
        is_named
            && !self.is_no_lattice(operands)
            && self.definition(operands).is_some()
            && !self
                .vocabulary
                .has(WordList::OtherLatticeUse, &function.path)
    }

    /// A type that has both set operations and arithmetic stands for sets of numbers.
    fn computes(&self, operands: &Operands<'_>) -> bool {
        let methods = self
            .workspace
            .methods_of(&operands.ty().name)
            .filter_map(Operands::of);
        let mut operators = methods.filter(|method| {
            let name = method.function.name.as_str();
            method.combines()
                && self.vocabulary.has(WordList::Arithmetic, name)
                && !name.starts_with("bit")
                && name != "sub"
        });
        operators.nth(1).is_some()
    }

    fn takes_a_separator(&self, function: &Function) -> bool {
        let mut names = function
            .parameters
            .iter()
            .map(|parameter| parameter.name.as_str());
        names.any(|name| matches!(name, "sep" | "separator" | "delimiter"))
    }
}

/// Whether the result is a value like the operands, though perhaps of another type, as for two slices.
fn gives_like(operands: &Operands<'_>) -> bool {
    let (ty, output) = (operands.ty(), &operands.function.output);
    operands.combines()
        || output.is_unit()
        || ty.is("[]")
        || output.walk().any(|part| part.is(&ty.name))
}
