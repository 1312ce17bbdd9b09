//! Traces each value in a binary operation back to the operand, or operands, that it comes from.

use std::collections::HashMap;
use std::ops::BitOr;

use super::{Kind, Node, Operands};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Neither,
    Left,
    Right,
    Both,
}

impl Side {
    #[must_use]
    pub fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            other => other,
        }
    }

    pub fn includes(self, side: Self) -> bool {
        self | side == self
    }
}

impl BitOr for Side {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        match (self, other) {
            (Self::Neither, side) | (side, Self::Neither) => side,
            _ if self == other => self,
            _ => Self::Both,
        }
    }
}

/// The side of every local of one function.
pub struct Sides<'w> {
    bindings: HashMap<Node<'w>, Side>,
}

impl<'w> Sides<'w> {
    pub fn new(operands: &Operands<'w>) -> Self {
        let function = operands.function;
        let mut sides = Self {
            bindings: HashMap::new(),
        };
        for (position, side) in [(operands.left, Side::Left), (operands.right, Side::Right)] {
            let bindings = function
                .pattern(position)
                .into_iter()
                .flat_map(|pattern| pattern.all(Kind::Binding));
            sides
                .bindings
                .extend(bindings.map(|binding| (binding, side)));
        }
        // A `let` precedes its initialiser, whose own locals are thus known only on the second pass.
        for _ in 0..2 {
            for binding in function
                .body()
                .into_iter()
                .flat_map(|body| body.all(Kind::Binding))
            {
                let side = namesakes(binding).fold(Side::Neither, |side, namesake| {
                    side | sides.of_pattern(namesake)
                });
                sides.bindings.insert(binding, side);
            }
        }
        sides
    }

    /// The operands that an expression reads.
    pub fn of(&self, code: Node<'w>) -> Side {
        let bindings = code.walk().filter_map(Node::binding);
        bindings
            .filter_map(|binding| self.bindings.get(&binding))
            .fold(Side::Neither, |all, &side| all | side)
    }

    /// The operands that a pattern, or a part of one, is matched against.
    pub fn of_pattern(&self, pattern: Node<'w>) -> Side {
        let outward = || {
            std::iter::once(pattern)
                .chain(pattern.ancestors())
                .take_while(|node| node.is_pattern())
        };
        let in_tuple = outward()
            .filter(|node| {
                node.parent()
                    .is_some_and(|parent| parent.is(Kind::TuplePattern))
            })
            .last();
        let top = outward().last().unwrap_or(pattern);
        let value = match top.parent() {
            Some(closure) if closure.is(Kind::Closure) && closure.children().count() > 2 => {
                return self.of_closure_parameter(closure, top);
            }
            Some(closure) if closure.is(Kind::Closure) => closure.parent().and_then(Node::receiver),
            _ => pattern.matched_value(),
        };
        let part = value
            .zip(in_tuple)
            .and_then(|(value, element)| tuple_part(value, position_of(element)));
        part.or(value).map_or(Side::Neither, |value| self.of(value))
    }

    /// A closure that a helper calls on matching parts takes the left part and then the right.
    fn of_closure_parameter(&self, closure: Node<'w>, parameter: Node<'w>) -> Side {
        let from_last = closure.children().count() - 1 - position_of(parameter);
        let Some(call) = closure.parent().filter(|parent| parent.is_call()) else {
            return Side::Neither;
        };
        let receiver = call
            .receiver()
            .map_or(Side::Neither, |items| self.of(items));
        match from_last {
            1 if call.name() == "fold" => receiver,
            2 if call.name() == "fold" => call
                .arguments()
                .next()
                .map_or(Side::Neither, |seed| self.of(seed)),
            _ if self.split(call).is_none() => receiver,
            1 => Side::Right,
            2 => Side::Left,
            _ => Side::Neither,
        }
    }

    /// The left and right inputs of a call or binary expression that takes one from each operand.
    pub fn split(&self, node: Node<'w>) -> Option<(Node<'w>, Node<'w>)> {
        let inputs: Vec<_> = match node.kind() {
            Kind::Binary | Kind::Assign => node.children().collect(),
            _ => node
                .inputs()
                .filter(|input| !input.is(Kind::Closure))
                .collect(),
        };
        let from = |side| inputs.iter().copied().find(|input| self.of(*input) == side);
        from(Side::Left).zip(from(Side::Right))
    }
}

fn position_of(node: Node<'_>) -> usize {
    node.parent()
        .and_then(|parent| parent.children().position(|sibling| sibling == node))
        .unwrap_or(0)
}

/// The bindings of one name in every alternative of a pattern.
fn namesakes(binding: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let whole = binding
        .ancestors()
        .take_while(|node| node.is_pattern())
        .last()
        .unwrap_or(binding);
    whole
        .all(Kind::Binding)
        .filter(move |other| other.name() == binding.name())
}

/// One element of a tuple expression, or one side of a `zip`.
fn tuple_part(value: Node<'_>, position: usize) -> Option<Node<'_>> {
    let value = value.peeled();
    match value.kind() {
        Kind::Tuple => value.child(position),
        Kind::MethodCall if value.name() == "zip" => value.child(position),
        _ => None,
    }
}
