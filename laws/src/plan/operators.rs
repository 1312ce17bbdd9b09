//! Finds the function at an operator's site, its operands, and the concrete types that it is for.

use super::file_module;
use super::signature::Signature;
use crate::domain::Passing;
use crate::index::{FunctionId, Generics, Index, ModuleId, Owner};
use crate::input::{OperatorSite, Role};
use crate::ty::{Substitution, Ty};

/// How many concrete forms of one generic type are checked.
const INSTANCES: usize = 3;

/// One operator for one concrete type.
pub(super) struct Located<'a> {
    pub(super) site: &'a OperatorSite,
    pub(super) function: FunctionId,
    pub(super) subject: Ty,
    /// The module from which it is called.
    pub(super) host: ModuleId,
    pub(super) signature: Signature,
    pub(super) operands: Vec<usize>,
    pub(super) updates: Option<usize>,
    pub(super) is_indirect: bool,
}

pub(super) fn locate<'a>(
    index: &Index,
    site: &'a OperatorSite,
) -> Result<Vec<Located<'a>>, &'static str> {
    let name = site.function.rsplit("::").next().unwrap_or_default();
    let id = index.functions.iter().position(|function| {
        function.name.trim_start_matches("r#") == name.trim_start_matches("r#")
            && index.modules[function.module].file == site.file
            && function.lines.contains(&site.line)
    });
    let id = id.ok_or("it is not an item that a test can name")?;
    let signatures = signatures(index, id);
    if signatures.is_empty() {
        return Err("no concrete type was found for its type parameters");
    }
    let located = signatures.into_iter().filter_map(|(host, signature)| {
        let (operands, updates) = operands(site.role, &signature)?;
        let is_public = |outside: &ModuleId| {
            index.is_visible(index.functions[id].visibility, *outside)
                && signature
                    .types()
                    .iter()
                    .all(|ty| index.is_nameable(ty, *outside))
        };
        let host = index.outside(host).filter(is_public).unwrap_or(host);
        Some(Located {
            site,
            function: id,
            subject: signature.inputs[operands[0]].ty.clone(),
            host,
            signature,
            operands,
            updates,
            is_indirect: site.line > index.functions[id].name_line,
        })
    });
    Some(Vec::from_iter(located))
        .filter(|it| !it.is_empty())
        .ok_or("it does not take two values of one type and give a third")
}

/// The function's signature for each concrete type that has it, with the module to call it from.
fn signatures(index: &Index, id: FunctionId) -> Vec<(ModuleId, Signature)> {
    let function = &index.functions[id];
    let own_host = file_module(index, function.module);
    let owners: Vec<(&Ty, &Generics)> = match function.owner {
        Owner::Free(_) => {
            let signature = Signature::new(index, id, None, &Substitution::new(), own_host);
            return vec![(own_host, signature)];
        }
        Owner::Impl(number) => {
            let block = &index.impls[number];
            vec![(block.self_type.referent(), &block.generics)]
        }
        Owner::Trait(declaring) => (index.impls.iter())
            .filter(|it| it.implemented.as_ref().and_then(Ty::item) == Some(declaring))
            .map(|it| (it.self_type.referent(), &it.generics))
            .collect(),
    };
    let mut found = Vec::new();
    for (pattern, generics) in owners {
        // Beside the type, a test sees its private fields and constructors.
        let beside_type = (pattern.item())
            .map(|item| index.items[item].module)
            .filter(|module| !index.modules[*module].is_test)
            .map(|module| file_module(index, module))
            .filter(|module| index.is_visible(function.visibility, *module))
            .filter(|module| {
                matches!(function.owner, Owner::Trait(_))
                    || index.modules[*module].crate_number == index.modules[own_host].crate_number
            });
        let host = beside_type.unwrap_or(own_host);
        let instances = index.instances(pattern, generics, host);
        for ty in instances.iter().take(INSTANCES) {
            let all = Signature::all_of(index, ty, host).into_iter();
            found.extend(all.filter(|it| it.function == id).map(|it| (host, it)));
        }
    }
    found
}

/// The positions of the operands, and of the one that receives the result, if one does.
fn operands(role: Role, signature: &Signature) -> Option<(Vec<usize>, Option<usize>)> {
    let inputs = &signature.inputs;
    let is_state = |ty: &Ty| ty.is_concrete() && (ty.item().is_some() || !ty.parts().is_empty());
    let positions = |ty: &Ty| Vec::from_iter((0..inputs.len()).filter(|&at| inputs[at].ty == *ty));
    let fewest = if role == Role::Transfer { 1 } else { 2 };
    let mut states = inputs.iter().filter(|input| is_state(&input.ty));
    states.find_map(|input| {
        let operands = positions(&input.ty);
        let updated = (operands.iter().copied()).find(|&at| inputs[at].passing == Passing::Mutable);
        let updates = match role {
            _ if !(fewest..=2).contains(&operands.len()) => return None,
            Role::Order if is_truth(signature) => None,
            Role::Order => return None,
            _ if signature.output == input.ty => None,
            _ => Some(updated?),
        };
        Some((operands, updates))
    })
}

/// Whether the function gives a `bool`, or is the `partial_cmp` behind `<=`.
fn is_truth(signature: &Signature) -> bool {
    let declared_by = signature.declared_by.as_ref();
    (signature.output == Ty::named("bool") && signature.wrapper.is_none())
        || declared_by.and_then(Ty::foreign_name) == Some("PartialOrd")
}
