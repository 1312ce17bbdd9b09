//! Finds the two operands of a binary operation by their types, and where its result goes.

use super::{Function, Node, Passing, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultKind {
    /// It returns a value of the operands' type, inside the given constructor if any.
    Returned(Option<&'static str>),
    /// It changes the left operand.
    InPlace,
    /// It returns a truth value or an ordering, and changes neither operand.
    Verdict,
    Other,
}

/// Two parameters of one type. The left is the one that is changed, if either is.
#[derive(Clone, Copy, Debug)]
pub struct Operands<'w> {
    pub function: &'w Function,
    pub left: usize,
    pub right: usize,
    pub delivery: ResultKind,
}

impl<'w> Operands<'w> {
    /// The likeliest pair: the one that gives the result, else the first that is no number or text.
    pub fn of(function: &'w Function) -> Option<Self> {
        let parameters = &function.parameters;
        let pairs = (0..parameters.len())
            .flat_map(|left| (left + 1..parameters.len()).map(move |right| (left, right)));
        let alike = pairs.filter(|&(left, right)| {
            are_alike(function, &parameters[left].ty, &parameters[right].ty)
        });
        alike
            .map(|(left, right)| Self::new(function, left, right))
            .min_by_key(|operands| {
                let gives_result = matches!(
                    operands.delivery,
                    ResultKind::Returned(_) | ResultKind::InPlace
                );
                (operands.ty().is_scalar(), !gives_result)
            })
    }

    fn new(function: &'w Function, first: usize, second: usize) -> Self {
        let is_mutable =
            |position: usize| function.parameters[position].ty.passing == Passing::Mutable;
        let (left, right) = if is_mutable(second) && !is_mutable(first) {
            (second, first)
        } else {
            (first, second)
        };
        let (ty, output) = (&function.parameters[left].ty, &function.output);
        let is_element = |result: &Ty| {
            result.same_as(&function.parameters[right].ty)
                && ty.arguments.iter().any(|held| held.same_as(result))
                && !is_mutable(left)
        };
        let is_operand_type = |result: &Ty| {
            (result.same_as(ty) || is_element(result)) && result.passing == Passing::Owned
        };
        let delivery = if is_operand_type(output) {
            ResultKind::Returned(None)
        } else if is_operand_type(output.success()) {
            ResultKind::Returned(Some(if output.is("Option") { "Some" } else { "Ok" }))
        } else if is_mutable(left) {
            ResultKind::InPlace
        } else if output.success().is("bool") || output.success().is("Ordering") {
            ResultKind::Verdict
        } else {
            ResultKind::Other
        };
        Self {
            function,
            left,
            right,
            delivery,
        }
    }

    /// The operands' type, behind any pointer or `Option`.
    pub fn ty(&self) -> &'w Ty {
        self.function.parameters[self.left].ty.success().pointee()
    }

    /// Whether it makes a new state, rather than comparing two.
    pub fn combines(&self) -> bool {
        matches!(self.delivery, ResultKind::Returned(_) | ResultKind::InPlace)
    }

    /// The left and right inputs of a call of this function.
    pub fn in_call<'c>(&self, call: Node<'c>) -> Option<(Node<'c>, Node<'c>)> {
        call.inputs()
            .nth(self.left)
            .zip(call.inputs().nth(self.right))
    }
}

/// One may be optional, a slice of what the other holds, or a parameter such as `Rhs`.
fn are_alike(function: &Function, left: &Ty, right: &Ty) -> bool {
    let (left, right) = (left.success().pointee(), right.success().pointee());
    let is_slice_of_left = right.is("[]")
        && left.name.ends_with("Vec")
        && left
            .arguments
            .first()
            .zip(right.arguments.first())
            .is_some_and(|(a, b)| a.walk().any(|part| part.same_as(b)));
    let stands_for_self =
        function.owner_name() == Some(&left.name) && matches!(right.name.as_str(), "Rhs" | "Other");
    let is_element = function.name.starts_with("join")
        && function.trait_name.is_some()
        && left.arguments.iter().any(|element| element.same_as(right));
    (left.same_as(right) && !left.is("_") && !left.name.starts_with("Fn"))
        || is_slice_of_left
        || is_element
        || stands_for_self
}
