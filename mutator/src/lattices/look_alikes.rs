//! Tells the types that are merged or compared without being abstract states.

use super::evidence::DomainEvidence;
use crate::source::{Kind, Operands, Ty, TypeKind};
use crate::vocabulary::WordList;

impl DomainEvidence<'_, '_> {
    pub(super) fn is_no_lattice(&self, operands: &Operands<'_>) -> bool {
        let function = operands.function;
        self.is_non_state(operands)
            || self.vocabulary.has(WordList::NonState, &function.name)
            || self.vocabulary.ends(WordList::NonState, &function.module)
            || self
                .vocabulary
                .has(WordList::OtherLatticeUse, &function.name)
            || is_conjunction(&operands.ty().name)
            || self.is_plain_range(operands)
    }

    pub(super) fn is_non_state(&self, operands: &Operands<'_>) -> bool {
        let name = operands.ty().name.as_str();
        let is_abstract = |name: &str| {
            self.vocabulary.has(WordList::Lattice, name)
                || self.vocabulary.has(WordList::State, name)
        };
        let has_another_job =
            |ty: &Ty| self.vocabulary.has(WordList::NonState, &ty.name) && !is_abstract(&ty.name);
        ["String", "str", "Path", "PathBuf"].contains(&name)
            || (self.vocabulary.ends(WordList::Handle, name) && !self.is_a_scale(operands))
            || operands.ty().walk().any(has_another_job)
            || (self.definition(operands).is_none() && self.combines_positions(operands))
    }

    /// The hull of two stretches of code or text has the very body of an interval's join.
    pub(super) fn is_plain_range(&self, operands: &Operands<'_>) -> bool {
        let is_stretch = |start: &str, end: &str| {
            matches!(
                (start, end),
                ("start" | "begin", "end") | ("from", "to") | ("first", "last")
            )
        };
        self.definition(operands)
            .filter(|ty| !self.vocabulary.has(WordList::State, &ty.name))
            .is_some_and(
                |ty| matches!(&ty.fields[..], [start, end] if is_stretch(&start.name, &end.name)),
            )
    }

    /// An enum of plain levels, such as `SecurityLabel`, names no place in a graph.
    pub(super) fn is_a_scale(&self, operands: &Operands<'_>) -> bool {
        self.definition(operands).is_some_and(|ty| {
            ty.kind == TypeKind::Enum && ty.variants.iter().all(|variant| variant.fields.is_empty())
        })
    }

    /// Whether it takes a line or span from each operand, as a merge of data for messages does.
    pub(super) fn combines_positions(&self, operands: &Operands<'_>) -> bool {
        let locals = operands.function.node().all(Kind::Binding);
        locals
            .filter(|local| self.vocabulary.has(WordList::Position, local.name()))
            .count()
            >= 2
    }
}

/// To add constraints to others makes a state smaller, whatever the function is called.
fn is_conjunction(type_name: &str) -> bool {
    ["Constraints", "ConstraintSet", "ConstraintSystem"]
        .iter()
        .any(|end| type_name.ends_with(end))
}
