//! Types, with their paths resolved and their aliases expanded.

use std::collections::BTreeMap;

/// A position in the index's list of items.
pub(crate) type ItemId = usize;

/// The types that stand for type parameters, by name. `Self` counts as a parameter.
pub(crate) type Substitution = BTreeMap<String, Ty>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ty {
    /// A type or trait of the workspace, with its arguments.
    Item(ItemId, Vec<Ty>),
    /// A primitive, or a type or trait of another crate, by its full path.
    Foreign(String, Vec<Ty>),
    Reference {
        mutable: bool,
        target: Box<Ty>,
    },
    Slice(Box<Ty>),
    Array(Box<Ty>, usize),
    Tuple(Vec<Ty>),
    Parameter(String),
    /// `T::Name`.
    Associated(Box<Ty>, String),
    /// The value of a const parameter.
    Const(usize),
    /// A closure, a trait object, a pointer, or anything else of which no value is made.
    Unknown,
}

const INTEGERS: [&str; 12] = [
    "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize",
];

impl Ty {
    pub(crate) fn named(name: &str) -> Self {
        Self::Foreign(name.to_owned(), Vec::new())
    }

    pub(crate) fn vec_of(element: Self) -> Self {
        Self::Foreign("Vec".to_owned(), vec![element])
    }

    /// The last segment of a foreign type's path.
    pub(crate) fn foreign_name(&self) -> Option<&str> {
        match self {
            Self::Foreign(path, _) => path.rsplit("::").next(),
            _ => None,
        }
    }

    pub(crate) fn item(&self) -> Option<ItemId> {
        match self {
            Self::Item(item, _) => Some(*item),
            _ => None,
        }
    }

    pub(crate) fn is_integer(&self) -> bool {
        matches!(self, Self::Foreign(name, _) if INTEGERS.contains(&name.as_str()))
    }

    /// Whether it is or holds a vector or a map.
    pub(crate) fn is_collection(&self) -> bool {
        let mut names = self.walk().into_iter().filter_map(Self::foreign_name);
        names.any(|name| name.contains("Vec") || name.ends_with("Map"))
    }

    /// The type without its outer reference.
    pub(crate) fn referent(&self) -> &Self {
        match self {
            Self::Reference { target, .. } => target,
            other => other,
        }
    }

    /// The types directly inside this one.
    pub(crate) fn parts(&self) -> &[Self] {
        match self {
            Self::Item(_, parts) | Self::Foreign(_, parts) | Self::Tuple(parts) => parts,
            Self::Reference { target: part, .. }
            | Self::Slice(part)
            | Self::Array(part, _)
            | Self::Associated(part, _) => std::slice::from_ref(part),
            Self::Parameter(_) | Self::Const(_) | Self::Unknown => &[],
        }
    }

    /// This type, and every type inside it.
    pub(crate) fn walk(&self) -> Vec<&Self> {
        let inner = self.parts().iter().flat_map(Self::walk);
        [self].into_iter().chain(inner).collect()
    }

    pub(crate) fn is_concrete(&self) -> bool {
        !matches!(
            self,
            Self::Parameter(_) | Self::Associated(..) | Self::Unknown
        ) && self.parts().iter().all(Self::is_concrete)
    }

    /// Rebuilds the type from the inside out, passing each part through `change`.
    pub(crate) fn map(&self, change: &dyn Fn(Self) -> Self) -> Self {
        let all = |parts: &[Self]| parts.iter().map(|part| part.map(change)).collect();
        let one = |part: &Self| Box::new(part.map(change));
        change(match self {
            Self::Item(item, parts) => Self::Item(*item, all(parts)),
            Self::Foreign(path, parts) => Self::Foreign(path.clone(), all(parts)),
            Self::Tuple(parts) => Self::Tuple(all(parts)),
            Self::Reference { mutable, target } => Self::Reference {
                mutable: *mutable,
                target: one(target),
            },
            Self::Slice(part) => Self::Slice(one(part)),
            Self::Array(part, length) => Self::Array(one(part), *length),
            Self::Associated(part, name) => Self::Associated(one(part), name.clone()),
            leaf => leaf.clone(),
        })
    }

    pub(crate) fn substitute(&self, substitution: &Substitution) -> Self {
        self.map(&|ty| match &ty {
            Self::Parameter(name) => substitution.get(name).cloned().unwrap_or(ty),
            _ => ty,
        })
    }

    /// Binds this type's parameters so that it equals `concrete`, and says whether that is possible.
    pub(crate) fn unify(&self, concrete: &Self, substitution: &mut Substitution) -> bool {
        let same_head = match (self, concrete) {
            (Self::Parameter(name), _) => {
                let bound = substitution.entry(name.clone());
                return bound.or_insert_with(|| concrete.clone()) == concrete;
            }
            (Self::Item(one, _), Self::Item(other, _)) => one == other,
            (Self::Foreign(one, _), Self::Foreign(other, _)) => one == other,
            (Self::Tuple(_), Self::Tuple(_)) => true,
            _ => self == concrete,
        };
        let mut parts = self.parts().iter().zip(concrete.parts());
        same_head
            && self.parts().len() == concrete.parts().len()
            && parts.all(|(part, concrete)| part.unify(concrete, substitution))
    }
}
