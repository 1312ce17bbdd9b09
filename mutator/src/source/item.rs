//! The functions, types and impls that a workspace declares.

use std::sync::Arc;

use super::{Kind, Node, SourceFile, Ty};

/// A function or method, with or without a body.
#[derive(Debug)]
pub struct Function {
    /// Its position in [`Workspace::functions`](super::Workspace::functions).
    pub id: usize,
    pub name: String,
    /// Such as `module::Type::method` or `module::<Type as Trait>::method`.
    pub path: String,
    /// The modules from the crate root, joined by `::`.
    pub module: String,
    /// The type of the impl that holds it, or the trait that declares it.
    pub owner: Option<Ty>,
    /// The trait that it implements or is declared in.
    pub trait_name: Option<String>,
    /// `self` counts as the first.
    pub parameters: Vec<Parameter>,
    pub output: Ty,
    /// Each type parameter in scope with each trait that bounds it.
    pub bounds: Vec<(String, String)>,
    pub is_const: bool,
    /// The first paragraph of its documentation.
    pub summary: String,
    pub file: Arc<SourceFile>,
    pub(crate) node: u32,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    /// Empty where the pattern is more than a name.
    pub name: String,
    pub ty: Ty,
}

impl Function {
    /// The whole function, from its name to its end.
    pub fn node(&self) -> Node<'_> {
        Node {
            file: &self.file,
            index: self.node,
        }
    }

    /// Absent for a trait's required method.
    pub fn body(&self) -> Option<Node<'_>> {
        self.node().last_child().filter(|node| node.is(Kind::Block))
    }

    /// The pattern of a parameter.
    pub fn pattern(&self, position: usize) -> Option<Node<'_>> {
        self.node().child(position).filter(|node| node.is_pattern())
    }

    pub fn package(&self) -> &str {
        &self.file.package
    }

    pub fn owner_name(&self) -> Option<&str> {
        self.owner.as_ref().map(|owner| owner.name.as_str())
    }

    pub fn has_receiver(&self) -> bool {
        self.parameters
            .first()
            .is_some_and(|first| first.name == "self")
    }

    /// What it can return: the outcomes of its body and of each `return` outside closures.
    pub fn results(&self) -> Vec<Node<'_>> {
        let Some(body) = self.body() else {
            return Vec::new();
        };
        let returns = body
            .all(Kind::Return)
            .filter(|node| node.enclosing(Kind::Closure).is_none());
        let values = returns.filter_map(|node| node.child(0)).chain([body]);
        values
            .flat_map(Node::outcomes)
            .filter(|value| !value.diverges())
            .collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    Struct,
    Enum,
    Trait,
    Alias,
}

/// A struct, enum, trait or type alias.
#[derive(Debug)]
pub struct TypeDef {
    pub kind: TypeKind,
    pub name: String,
    /// A struct's fields. An alias has one, named `0`: the type that it stands for.
    pub fields: Vec<Field>,
    pub variants: Vec<Variant>,
    /// What it derives or, for a trait, its supertraits.
    pub traits: Vec<String>,
    /// The first paragraph of its documentation.
    pub summary: String,
    pub file: Arc<SourceFile>,
}

/// Tuple fields are named by their position.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: Ty,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub name: String,
    pub fields: Vec<Field>,
}

impl TypeDef {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub fn variant(&self, name: &str) -> Option<&Variant> {
        self.variants.iter().find(|variant| variant.name == name)
    }
}

/// An `impl Trait for Type`.
#[derive(Clone, Debug)]
pub struct TraitImpl {
    pub owner: String,
    pub trait_name: String,
    /// Its associated types.
    pub associated: Vec<Field>,
}
