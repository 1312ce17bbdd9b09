//! Types as they are written, reduced to what the rules compare.

use std::{fmt, iter};

use syn::{GenericArgument, PathArguments, Type, TypeParamBound};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Passing {
    #[default]
    Owned,
    Shared,
    Mutable,
}

/// A type's last path segment and its arguments. Tuples are named `()`, slices and arrays `[]`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ty {
    /// `Self` is spelled out. `impl Trait` and `dyn Trait` go by the trait's name.
    pub name: String,
    pub arguments: Vec<Ty>,
    pub passing: Passing,
    /// Whether it is written `impl Trait`.
    pub opaque: bool,
}

/// Types that hold one value and add nothing that the rules care about.
const POINTERS: &[&str] = &["Box", "Rc", "Arc", "Cow", "RefCell", "Ref", "RefMut"];

const SCALARS: &[&str] = &[
    "bool", "char", "str", "String", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize",
    "u8", "u16", "u32", "u64", "u128", "usize",
];

impl Ty {
    pub(crate) fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    pub(crate) fn unit() -> Self {
        Self::named("()")
    }

    pub(crate) fn lower(ty: &Type, owner: Option<&Ty>) -> Self {
        let holding = |name, arguments| Self {
            arguments,
            ..Self::named(name)
        };
        match ty {
            Type::Reference(reference) => Self {
                passing: if reference.mutability.is_some() {
                    Passing::Mutable
                } else {
                    Passing::Shared
                },
                ..Self::lower(&reference.elem, owner)
            },
            Type::Paren(inner) => Self::lower(&inner.elem, owner),
            Type::Group(inner) => Self::lower(&inner.elem, owner),
            Type::Slice(slice) => holding("[]", vec![Self::lower(&slice.elem, owner)]),
            Type::Array(array) => holding("[]", vec![Self::lower(&array.elem, owner)]),
            Type::Tuple(tuple) => holding(
                "()",
                tuple
                    .elems
                    .iter()
                    .map(|ty| Self::lower(ty, owner))
                    .collect(),
            ),
            Type::Path(path) => Self::lower_path(&path.path, owner),
            Type::ImplTrait(opaque) => Self {
                opaque: true,
                ..Self::first_bound(&opaque.bounds, owner)
            },
            Type::TraitObject(object) => Self::first_bound(&object.bounds, owner),
            _ => Self::named("_"),
        }
    }

    pub(crate) fn lower_path(path: &syn::Path, owner: Option<&Ty>) -> Self {
        let Some(last) = path.segments.last() else {
            return Self::named("_");
        };
        if let Some(owner) = owner.filter(|_| last.ident == "Self") {
            return Self {
                passing: Passing::Owned,
                ..owner.clone()
            };
        }
        let mut arguments = Vec::new();
        if let PathArguments::AngleBracketed(generics) = &last.arguments {
            arguments.extend(generics.args.iter().filter_map(|argument| match argument {
                GenericArgument::Type(ty) => Some(Self::lower(ty, owner)),
                GenericArgument::AssocType(associated) => Some(Self::lower(&associated.ty, owner)),
                _ => None,
            }));
        }
        Self {
            name: last.ident.to_string(),
            arguments,
            ..Self::default()
        }
    }

    fn first_bound<'b>(
        bounds: impl IntoIterator<Item = &'b TypeParamBound>,
        owner: Option<&Ty>,
    ) -> Self {
        let mut traits = bounds.into_iter().filter_map(|bound| match bound {
            TypeParamBound::Trait(bound) => Some(Self::lower_path(&bound.path, owner)),
            _ => None,
        });
        traits.next().unwrap_or_else(|| Self::named("_"))
    }

    pub fn is(&self, name: &str) -> bool {
        self.name == name
    }

    pub fn is_unit(&self) -> bool {
        self.is("()") && self.arguments.is_empty()
    }

    /// A number, a truth value or text.
    pub fn is_scalar(&self) -> bool {
        SCALARS.contains(&self.name.as_str())
    }

    /// The type behind any `Box`, `Rc` and the like.
    pub fn pointee(&self) -> &Self {
        let is_pointer = POINTERS.contains(&self.name.as_str());
        self.arguments
            .first()
            .filter(|_| is_pointer)
            .map_or(self, Self::pointee)
    }

    /// The type of success, for an `Option` or a `Result`; else the type itself.
    pub fn success(&self) -> &Self {
        let fallible = self.is("Option") || self.name.ends_with("Result");
        self.arguments.first().filter(|_| fallible).unwrap_or(self)
    }

    /// This type and every type among its arguments.
    pub fn walk(&self) -> Box<dyn Iterator<Item = &Self> + '_> {
        Box::new(iter::once(self).chain(self.arguments.iter().flat_map(Self::walk)))
    }

    /// Equal, however each is passed.
    pub fn same_as(&self, other: &Self) -> bool {
        let mut arguments = self.arguments.iter().zip(&other.arguments);
        self.name == other.name && arguments.all(|(mine, theirs)| mine.same_as(theirs))
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments: Vec<String> = self.arguments.iter().map(Self::to_string).collect();
        let arguments = arguments.join(", ");
        match self.name.as_str() {
            "()" => write!(out, "({arguments})"),
            "[]" => write!(out, "[{arguments}]"),
            name if arguments.is_empty() => write!(out, "{name}"),
            name => write!(out, "{name}<{arguments}>"),
        }
    }
}
