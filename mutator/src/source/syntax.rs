//! Questions about the shape of a node that many rules ask.

use std::iter;

use super::{Kind, Node};

/// Methods that hand on their receiver's value, or a view of it.
const TRANSPARENT_METHODS: &[&str] = &[
    "clone",
    "cloned",
    "copied",
    "to_owned",
    "into_owned",
    "as_ref",
    "as_mut",
    "as_deref",
    "as_deref_mut",
    "as_slice",
    "borrow",
    "borrow_mut",
    "deref",
    "deref_mut",
    "to_vec",
];

const PANICS: &[&str] = &["panic", "unreachable", "unimplemented", "todo"];

impl<'w> Node<'w> {
    pub fn is_call(self) -> bool {
        matches!(self.kind(), Kind::Call | Kind::MethodCall)
    }

    pub fn is_loop(self) -> bool {
        matches!(self.kind(), Kind::For | Kind::While | Kind::Loop)
    }

    pub fn is_pattern(self) -> bool {
        use Kind::*;
        matches!(
            self.kind(),
            Binding
                | VariantPattern
                | FieldPattern
                | TuplePattern
                | OrPattern
                | Wildcard
                | OtherPattern
        )
    }

    /// Whether it may stand as a statement without a semicolon.
    pub fn is_block_like(self) -> bool {
        matches!(self.kind(), Kind::Block | Kind::If | Kind::Match)
            || self.is_loop()
            || (matches!(self.kind(), Kind::Other | Kind::Const | Kind::Macro)
                && self.text().ends_with('}'))
    }

    pub fn is_literal(self, text: &str) -> bool {
        self.is(Kind::Literal) && self.text() == text
    }

    /// Whether it is a macro that never returns.
    pub fn is_panic(self) -> bool {
        self.is(Kind::Macro) && PANICS.contains(&self.name())
    }

    /// The function and method calls in [`walk`](Self::walk).
    pub fn calls(self) -> impl Iterator<Item = Self> {
        self.walk().filter(|node| node.is_call())
    }

    pub fn receiver(self) -> Option<Self> {
        self.child(0).filter(|_| self.is(Kind::MethodCall))
    }

    /// A call's arguments, without its receiver.
    pub fn arguments(self) -> impl Iterator<Item = Self> + Clone {
        self.children().skip(1).filter(move |_| self.is_call())
    }

    /// A call's receiver, if any, and then its arguments: one for each parameter of the callee.
    pub fn inputs(self) -> impl Iterator<Item = Self> + Clone {
        self.receiver().into_iter().chain(self.arguments())
    }

    /// The segment before the name in a path, call, struct or pattern: `B` of `a::B::c`.
    pub fn qualifier(self) -> Option<&'w str> {
        let name_start = self.name_range().start;
        let before = self.file.text.get(self.range().start..name_start)?;
        let mut before = before.trim_end().strip_suffix("::")?.trim_end();
        if let Some((owner, _generics)) = before.split_once('<') {
            before = owner.trim_end_matches(':');
        }
        before
            .rsplit(':')
            .next()
            .map(str::trim)
            .filter(|segment| !segment.is_empty())
    }

    /// The condition of an `if` or `while`, or the guard of an arm.
    pub fn condition(self) -> Option<Self> {
        match self.kind() {
            Kind::If | Kind::While => self.child(0),
            Kind::Arm => self.child(2).and(self.child(1)),
            _ => None,
        }
    }

    /// The body of a loop, arm or closure, or the first branch of an `if`.
    pub fn body(self) -> Option<Self> {
        match self.kind() {
            Kind::If => self.child(1),
            Kind::For | Kind::While | Kind::Loop | Kind::Arm | Kind::Closure => self.last_child(),
            _ => None,
        }
    }

    pub fn else_branch(self) -> Option<Self> {
        self.child(2)
            .filter(|_| matches!(self.kind(), Kind::If | Kind::Let))
    }

    pub fn arms(self) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(|child| child.is(Kind::Arm))
    }

    /// The expression that gives a block its value.
    pub fn tail(self) -> Option<Self> {
        let last = self.last_child().filter(|_| self.is(Kind::Block))?;
        (!matches!(last.kind(), Kind::Let | Kind::Statement)).then_some(last)
    }

    /// The statement, `let` or tail of the nearest block that this node is, or is part of.
    pub fn statement(self) -> Option<Self> {
        let mut outward = iter::once(self).chain(self.ancestors());
        outward.find(|node| node.parent().is_some_and(|parent| parent.is(Kind::Block)))
    }

    /// The nearest ancestor of a kind.
    pub fn enclosing(self, kind: Kind) -> Option<Self> {
        self.ancestors().find(|node| node.is(kind))
    }

    /// The expression inside any statement, parentheses or block that hold nothing else.
    pub fn unwrapped(self) -> Self {
        let only_child = self.child(0).filter(|child| child.next_sibling().is_none());
        match (self.kind(), only_child) {
            (Kind::Statement | Kind::Paren | Kind::Block, Some(inner)) => inner.unwrapped(),
            _ => self,
        }
    }

    /// The value under any parentheses, `&`, `*`, `.clone()` and the like.
    pub fn peeled(self) -> Self {
        let transparent = match self.kind() {
            Kind::Paren | Kind::Reference => true,
            Kind::Unary => self.name() == "*",
            Kind::MethodCall => TRANSPARENT_METHODS.contains(&self.name()),
            _ => false,
        };
        self.child(0)
            .filter(|_| transparent)
            .map_or(self, Self::peeled)
    }

    /// The start of a chain of fields, indices and method calls: `a` of `a.b[i].c()`.
    pub fn root(self) -> Self {
        let node = self.peeled();
        let chained = matches!(
            node.kind(),
            Kind::Field | Kind::Index | Kind::MethodCall | Kind::Try | Kind::Cast
        );
        node.child(0).filter(|_| chained).map_or(node, Self::root)
    }

    /// The value that a local was declared with, given its `Binding` or a path that names it.
    pub fn initialiser(self) -> Option<Self> {
        let binding = self.binding().unwrap_or(self);
        let declaration = binding.parent().filter(|parent| parent.is(Kind::Let))?;
        declaration.child(1).filter(|_| binding.is(Kind::Binding))
    }

    /// The expression that a pattern, or a part of one, takes apart or iterates over.
    pub fn matched_value(self) -> Option<Self> {
        let holder = self.ancestors().find(|node| !node.is_pattern())?;
        match holder.kind() {
            Kind::Let | Kind::LetCondition | Kind::For => holder.child(1),
            Kind::Arm => holder.parent()?.child(0),
            Kind::Macro => holder.child(0),
            _ => None,
        }
    }

    /// The paths that name this `Binding`.
    pub fn uses(self) -> impl Iterator<Item = Self> {
        let holder = self.ancestors().find(|node| {
            matches!(
                node.kind(),
                Kind::Block | Kind::Arm | Kind::For | Kind::Closure | Kind::Function
            )
        });
        holder
            .into_iter()
            .flat_map(Self::walk)
            .filter(move |node| node.binding() == Some(self))
    }

    /// Every name in the node: of locals, fields, calls, variants and their qualifiers.
    pub fn names(self) -> impl Iterator<Item = &'w str> {
        let named = self
            .walk()
            .filter(|node| !matches!(node.kind(), Kind::Call | Kind::Reference));
        named
            .flat_map(|node| iter::once(node.name()).chain(node.qualifier()))
            .filter(|name| name.starts_with(|first: char| first.is_alphabetic() || first == '_'))
    }

    /// The expressions that can give this one its value, through blocks, `if` and `match`.
    pub fn outcomes(self) -> Vec<Self> {
        self.lazy_outcomes().collect()
    }

    /// [`Self::outcomes`] for a search that stops early, since a `match` can have thousands.
    pub(crate) fn lazy_outcomes(self) -> Box<dyn Iterator<Item = Self> + 'w> {
        let branches: Box<dyn Iterator<Item = Self>> = match self.kind() {
            Kind::Block => Box::new(self.tail().into_iter()),
            Kind::If => Box::new(self.children().skip(1)),
            Kind::Match => Box::new(self.arms().filter_map(Self::body)),
            Kind::Paren => Box::new(self.children()),
            _ => return Box::new(std::iter::once(self)),
        };
        Box::new(branches.flat_map(Self::lazy_outcomes))
    }

    /// Whether it ends by leaving: a `return`, `break`, `continue` or panic.
    pub fn diverges(self) -> bool {
        match self.kind() {
            Kind::Return | Kind::Break | Kind::Continue => true,
            Kind::Block | Kind::Statement => self.last_child().is_some_and(Self::diverges),
            Kind::If => self.else_branch().is_some() && self.children().skip(1).all(Self::diverges),
            Kind::Match => self.arms().filter_map(Self::body).all(Self::diverges),
            _ => self.is_panic(),
        }
    }

    /// The operands of a chain of one binary operator: `a`, `b`, `c` of `a && b && c`.
    pub fn operands_of(self, operator: &str) -> Vec<Self> {
        let node = if self.is(Kind::Paren) {
            self.unwrapped()
        } else {
            self
        };
        if node.is(Kind::Binary) && node.name() == operator {
            node.children()
                .flat_map(|side| side.operands_of(operator))
                .collect()
        } else {
            vec![self]
        }
    }

    /// The white space that puts a sibling after this node: on a line of its own, if this one has one.
    pub fn separator(self) -> String {
        let start = self.range().start;
        let before = &self.file.text[self.file.line_start(start)..start];
        if before.trim_start().is_empty() {
            format!("\n{before}")
        } else {
            " ".to_owned()
        }
    }

    /// The text without white space, to compare code whatever its layout.
    pub fn compact(self) -> String {
        self.text().split_whitespace().collect()
    }

    /// A short name for the value, fit for a sentence or an id: `b` of `&a.b[i].iter()`.
    pub fn label(self) -> &'w str {
        let node = self.peeled();
        match node.kind() {
            Kind::Field
                if node
                    .name()
                    .starts_with(|first: char| first.is_ascii_digit()) =>
            {
                node.name()
            }
            Kind::MethodCall
                if node
                    .receiver()
                    .is_some_and(|base| base.peeled().text() == "self") =>
            {
                node.name()
            }
            Kind::MethodCall
            | Kind::Index
            | Kind::Try
            | Kind::Cast
            | Kind::Unary
            | Kind::Binary
            | Kind::Statement
            | Kind::Assign
            | Kind::Tuple
            | Kind::TuplePattern
            | Kind::OrPattern
            | Kind::OtherPattern
            | Kind::Arm => node.child(0).map_or("", Self::label),
            Kind::Literal => node.text(),
            _ => node.name(),
        }
    }
}
