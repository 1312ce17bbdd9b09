//! A function's signature as plain data.

use std::collections::BTreeSet;

use mutate_model::Signature;

use crate::source::{Function, Passing, Ty};

pub(super) fn signature(function: &Function) -> Signature {
    let bounded = function.bounds.iter().map(|(name, _)| name.as_str());
    let declaring_trait = function
        .owner_name()
        .filter(|owner| Some(*owner) == function.trait_name.as_deref());
    let generics: BTreeSet<&str> = bounded.chain(declaring_trait).collect();
    Signature {
        owner: function.owner.as_ref().map(Ty::to_string),
        generics: generics.into_iter().map(str::to_owned).collect(),
        inputs: function
            .parameters
            .iter()
            .map(|parameter| written(&parameter.ty))
            .collect(),
        output: written(&function.output),
    }
}

fn written(ty: &Ty) -> String {
    match ty.passing {
        Passing::Owned => ty.to_string(),
        Passing::Shared => format!("&{ty}"),
        Passing::Mutable => format!("&mut {ty}"),
    }
}
