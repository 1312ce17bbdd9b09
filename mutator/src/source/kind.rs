//! The kinds of node in the syntax tree.

/// What a node is. Each comment gives the node's name, if it has one, and its children in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The function's name; one pattern per parameter (`self` too), then the body if there is one.
    Function,
    /// `Let`s and `Statement`s, then the tail expression if there is one.
    Block,
    /// Pattern, initialiser if any, `else` block if any.
    Let,
    /// An expression with its semicolon, or a block-like one that is not the tail.
    Statement,
    /// The last segment.
    Path,
    Literal,
    /// The last segment of the callee; callee, arguments.
    Call,
    /// The method; receiver, arguments.
    MethodCall,
    /// The field; base.
    Field,
    /// Base, index.
    Index,
    /// `=`, `|=` and so on; place, value.
    Assign,
    /// The operator; left, right.
    Binary,
    /// `!`, `-` or `*`; operand.
    Unary,
    /// `mut` or nothing; operand.
    Reference,
    Paren,
    Cast,
    /// The `?` operator; operand.
    Try,
    Tuple,
    Array,
    /// The operator; the bounds that are given.
    Range,
    /// The last segment of the type; `FieldValue`s, then the base expression if any.
    Struct,
    /// The field; its value, which covers the same bytes in shorthand.
    FieldValue,
    /// Condition, block, `else` branch if any.
    If,
    /// A `let` in a condition: pattern, scrutinee.
    LetCondition,
    /// Scrutinee, `Arm`s.
    Match,
    /// Pattern, guard if any, body. The comma is left out.
    Arm,
    /// Pattern, iterated expression, block.
    For,
    /// Condition, block.
    While,
    Loop,
    /// Patterns, body.
    Closure,
    Return,
    Break,
    Continue,
    /// The macro; for `matches!` scrutinee, pattern and guard, for `vec!` the elements, else none.
    Macro,
    /// A `const` block.
    Const,
    /// Any other expression, such as a labelled, `unsafe` or `async` block.
    Other,
    /// A pattern that binds a name; the pattern after `@` if any.
    Binding,
    /// A pattern that names a variant, struct or constant: its last segment; subpatterns.
    VariantPattern,
    /// The field; its pattern.
    FieldPattern,
    TuplePattern,
    OrPattern,
    /// `_` or `..`.
    Wildcard,
    /// A literal, range, slice or reference pattern; subpatterns.
    OtherPattern,
}
