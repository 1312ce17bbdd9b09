//! One concrete domain type, with every call that a search may make to build and combine its values.

use std::collections::BTreeMap;

use crate::input::{Crate, Role};

/// A position in [`Domain::types`].
pub(crate) type TypeId = usize;
/// A position in [`Domain::calls`].
pub(crate) type CallId = usize;

#[derive(Clone, Debug)]
pub struct Domain {
    /// The type's name, without a path or arguments.
    pub(crate) name: String,
    pub(crate) target: Crate,
    /// The file that gets its tests, and that file's module path.
    pub(crate) file: String,
    pub(crate) module_path: Vec<String>,
    pub(crate) is_outside: bool,
    /// The domain itself comes first.
    pub(crate) types: Vec<Type>,
    pub(crate) calls: Vec<Call>,
    pub(crate) operators: Vec<Operator>,
    /// Whether two values are equal.
    pub(crate) equality: Option<CallId>,
    pub(crate) membership: Option<Membership>,
    /// For the full path of each item, how a test names it.
    pub(crate) spellings: BTreeMap<String, Spelling>,
}

/// The template of `equality` for a type with `PartialEq`.
pub(crate) const EQUALS: &str = "$0 == $1";
pub(crate) const SUBJECT: TypeId = 0;

impl Domain {
    /// The type's name, without a path or arguments.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The crate that holds its tests.
    pub fn target(&self) -> &Crate {
        &self.target
    }

    /// The file that gets its tests, from the workspace root.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Whether its tests belong under `tests/`, and so name the library as another crate. To compile
    /// them in [`Self::file`] all the same, the library needs `extern crate self as NAME;`.
    pub fn is_outside(&self) -> bool {
        self.is_outside
    }

    /// The qualified names of its operators.
    pub fn functions(&self) -> impl Iterator<Item = &str> {
        self.operators.iter().map(|it| it.function.as_str())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Type {
    /// With full paths, and with `::<…>`, so that it is also valid in an expression.
    pub(crate) text: String,
    /// What a variable of this type is called.
    pub(crate) variable: String,
    pub(crate) is_domain: bool,
    pub(crate) is_collection: bool,
    pub(crate) is_clone: bool,
    pub(crate) is_copy: bool,
    pub(crate) is_debug: bool,
}

/// How a test names an item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// By this name, which `use super::*` brings in.
    Inherited(String),
    /// By this name, after a `use`.
    Imported(String),
    /// By its full path, because its name means something else here.
    Full,
}

/// An expression with arguments.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    /// `$0`, `$1`… stand for the arguments, and `$n` for an integer.
    pub(crate) template: String,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) output: TypeId,
    /// The argument that holds the result afterwards, if the call does not return it.
    pub(crate) updates: Option<usize>,
    /// Whether such a call also returns something, which the compiler may want to see used.
    pub(crate) returns_more: bool,
    pub(crate) wrapper: Option<Wrapper>,
    /// The full path of a trait that must be in scope.
    pub(crate) needs_trait: Option<String>,
    /// Whether the compiler cannot tell the type of an integer argument.
    pub(crate) needs_suffixes: bool,
    /// The position of a lower bound that is followed by its upper bound.
    pub(crate) lower_bound: Option<usize>,
    pub(crate) kind: CallKind,
}

impl Call {
    pub(crate) fn new(template: impl Into<String>, output: TypeId, kind: CallKind) -> Self {
        Self {
            template: template.into(),
            parameters: Vec::new(),
            output,
            updates: None,
            returns_more: false,
            wrapper: None,
            needs_trait: None,
            needs_suffixes: false,
            lower_bound: None,
            kind,
        }
    }

    /// Whether the argument at `position` is written, and not replaced by a fixed one.
    pub(crate) fn uses(&self, position: usize) -> bool {
        self.template.contains(&format!("${position}"))
    }

    /// The expression, given the text of each argument and of the integer.
    pub(crate) fn fill(&self, arguments: &[String], integer: &str) -> String {
        let mut pieces = self.template.split('$');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (placeholder, rest) = piece.split_at(1);
            filled += (placeholder.parse()).map_or(integer, |at: usize| &arguments[at]);
            filled += rest;
        }
        filled
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CallKind {
    /// An integer literal, from `$n`.
    Integer { is_signed: bool },
    /// A literal, a tuple or a standard container.
    Standard,
    /// A function of the project, which is trusted to keep the type's invariants.
    Function,
    /// A variant, a struct literal or a test's own arguments, which may break the type's invariants.
    Unchecked,
    /// An order, an equality or a membership test.
    Question,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Parameter {
    pub(crate) ty: TypeId,
    pub(crate) passing: Passing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    Value,
    Shared,
    Mutable,
}

/// What holds the result of a call that may have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wrapper {
    Option,
    Result,
}

#[derive(Clone, Debug)]
pub(crate) struct Operator {
    pub(crate) role: Role,
    /// The qualified name, as reports give it.
    pub(crate) function: String,
    pub(crate) name: String,
    pub(crate) call: CallId,
    /// The positions of its one or two operands. Its other parameters are context.
    pub(crate) operands: Vec<usize>,
    /// Whether it has its role only because it calls another operator.
    pub(crate) is_indirect: bool,
    /// The other operators of the domain, in the same role, that call it.
    pub(crate) callers: Vec<usize>,
}

impl Operator {
    pub(crate) fn is_narrowing(&self) -> bool {
        self.role == Role::Meet && self.name.contains("narrow")
    }
}

/// A method that says whether an abstract value covers an integer.
#[derive(Clone, Debug)]
pub(crate) struct Membership {
    pub(crate) call: CallId,
    pub(crate) integer: CallId,
    /// Makes the method's argument from the integer, where that is another type.
    pub(crate) conversion: Option<CallId>,
}
