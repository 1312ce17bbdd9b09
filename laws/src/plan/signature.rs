//! A function's signature with every type made concrete, and the text of a call to it.

use crate::domain::{Passing, Wrapper};
use crate::index::{Function, FunctionId, GenericParameter, Index, ModuleId, Owner};
use crate::ty::{Substitution, Ty};

#[derive(Clone)]
pub(super) struct Signature {
    pub(super) function: FunctionId,
    /// The type whose method or associated function it is.
    pub(super) owner: Option<Ty>,
    /// The trait that declares it.
    pub(super) declared_by: Option<Ty>,
    pub(super) inputs: Vec<Input>,
    /// Without its `Option` or `Result`.
    pub(super) output: Ty,
    pub(super) wrapper: Option<Wrapper>,
    pub(super) is_generic: bool,
}

#[derive(Clone)]
pub(super) struct Input {
    pub(super) name: String,
    /// The type of a value that can be passed: a `Vec` for a slice.
    pub(super) ty: Ty,
    pub(super) passing: Passing,
}

impl Input {
    pub(super) fn new(name: &str, ty: Ty) -> Self {
        let (ty, passing) = match ty {
            Ty::Reference { target, .. } if *target == Ty::named("str") => {
                (Ty::named("&str"), Passing::Value)
            }
            Ty::Reference { mutable, target } => {
                let owned = match *target {
                    Ty::Slice(element) => Ty::vec_of(*element),
                    other => other,
                };
                let passing = [Passing::Shared, Passing::Mutable][usize::from(mutable)];
                (owned, passing)
            }
            other => (other, Passing::Value),
        };
        Self {
            name: name.to_owned(),
            ty,
            passing,
        }
    }
}

impl Signature {
    /// `bound` holds the parameters of the impl, and `Self`. A trait's default function needs the
    /// trait in `implemented`.
    pub(super) fn new(
        index: &Index,
        id: FunctionId,
        implemented: Option<&Ty>,
        bound: &Substitution,
        from: ModuleId,
    ) -> Self {
        let function = &index.functions[id];
        let mut bound = bound.clone();
        for parameter in &function.generics.parameters {
            if !bound.contains_key(&parameter.name) {
                let argument = argument_for(index, parameter, &bound, from);
                bound.insert(parameter.name.clone(), argument);
            }
        }
        let inputs = function.parameters.iter();
        let inputs = inputs.map(|it| Input::new(&it.name, index.concrete(&it.ty, &bound)));
        let (output, wrapper) = unwrapped(index.concrete(&function.output, &bound));
        Self {
            function: id,
            owner: (bound.get("Self").cloned())
                .filter(|_| !matches!(function.owner, Owner::Free(_))),
            declared_by: implemented.map(|it| it.substitute(&bound)),
            inputs: inputs.collect(),
            output,
            wrapper,
            is_generic: !function.generics.parameters.is_empty(),
        }
    }

    /// Every function that can be called on `ty`, the defaults of its traits included.
    pub(super) fn all_of(index: &Index, ty: &Ty, from: ModuleId) -> Vec<Self> {
        let mut all = Vec::new();
        for (block, bound) in index.impls_of(ty) {
            let implemented = block.implemented.as_ref();
            let declaring = implemented.and_then(Ty::item);
            let is_written =
                |name: &str| (block.functions.iter()).any(|&id| index.functions[id].name == name);
            let mut bound = bound;
            if let Some(Ty::Item(declaring, arguments)) = implemented {
                let names = index.items[*declaring].generics.parameters.iter();
                for (parameter, argument) in names.zip(arguments) {
                    let argument = argument.substitute(&bound);
                    bound.entry(parameter.name.clone()).or_insert(argument);
                }
            }
            let is_default = |function: &Function| {
                declaring.is_some_and(|it| function.owner == Owner::Trait(it))
                    && function.has_body
                    && !is_written(&function.name)
            };
            let defaults =
                (0..index.functions.len()).filter(|&id| is_default(&index.functions[id]));
            for id in block.functions.iter().copied().chain(defaults) {
                all.push(Self::new(index, id, implemented, &bound, from));
            }
        }
        all
    }

    pub(super) fn types(&self) -> Vec<&Ty> {
        let inputs = self.inputs.iter().map(|input| &input.ty);
        inputs.chain([&self.output]).chain(&self.owner).collect()
    }
}

/// The plainest type that a function's own type parameter accepts.
fn argument_for(
    index: &Index,
    parameter: &GenericParameter,
    bound: &Substitution,
    from: ModuleId,
) -> Ty {
    let converted = parameter.bounds.iter().find_map(|it| {
        let inner = index.concrete(it.parts().first()?, bound);
        match it.foreign_name()? {
            "IntoIterator" => Some(Ty::vec_of(inner)),
            "AsRef" if inner == Ty::named("str") => Some(Ty::named("String")),
            "Into" | "Borrow" => Some(inner),
            _ => None,
        }
    });
    let is_behaviour = |it: &Ty| {
        it.foreign_name()
            .is_some_and(|name| name.ends_with("Iterator"))
    };
    let chosen = || {
        let arguments = index.arguments_for(parameter, from, 0).into_iter().next();
        arguments.filter(|_| !parameter.bounds.iter().any(is_behaviour))
    };
    converted.or_else(chosen).unwrap_or(Ty::Unknown)
}

fn unwrapped(ty: Ty) -> (Ty, Option<Wrapper>) {
    match (ty.foreign_name(), ty.parts().first()) {
        (Some("Option"), Some(inner)) => (inner.clone(), Some(Wrapper::Option)),
        (Some("Result"), Some(inner)) => (inner.clone(), Some(Wrapper::Result)),
        _ => (ty, None),
    }
}
