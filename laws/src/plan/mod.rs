//! Finds the concrete domains behind the operators, and the calls that build their values.

mod builder;
mod operators;
mod producers;
mod signature;
mod standard;

use std::collections::BTreeMap;
use std::thread;

use self::builder::Builder;
use self::operators::Located;
use crate::domain::Domain;
use crate::effects::Effects;
use crate::index::{Index, ModuleId};
use crate::input::Workspace;
use crate::ty::Ty;

/// syn recurses as deep as the code nests. Only the pages that are used take memory.
const STACK_BYTES: usize = 512 << 20;

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Plan {
    pub domains: Vec<Domain>,
    /// For each operator whose laws cannot be checked, the reason, by its qualified name.
    pub unchecked: BTreeMap<String, String>,
}

/// Reads the workspace's source. Runs none of it.
pub fn plan(workspace: &Workspace) -> std::io::Result<Plan> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let planner = builder.spawn_scoped(scope, || plan_here(workspace))?;
        Ok((planner.join()).unwrap_or_else(|cause| std::panic::resume_unwind(cause)))
    })
}

fn plan_here(workspace: &Workspace) -> Plan {
    let index = Index::read(workspace);
    let effects = Effects::new(&index);
    let mut plan = Plan::default();
    let mut by_type: BTreeMap<Ty, Vec<Located>> = BTreeMap::new();
    for site in &workspace.operators {
        match operators::locate(&index, site) {
            Ok(found) => found.into_iter().for_each(|operator| {
                let known = by_type.entry(operator.subject.clone()).or_default();
                if known.iter().all(|it| it.function != operator.function) {
                    known.push(operator);
                }
            }),
            Err(why) => drop(plan.unchecked.insert(site.function.clone(), why.to_owned())),
        }
    }
    for (subject, located) in by_type {
        let builder = Builder::new(&index, &effects, workspace, &located);
        let domain = builder.domain(&subject, &located, &mut plan.unchecked);
        plan.domains.extend(domain);
    }
    for function in plan.domains.iter().flat_map(Domain::functions) {
        plan.unchecked.remove(function);
    }
    // Simple domains first: they are quick, and the others are made of them.
    plan.domains.sort_by_key(|domain| domain.types.len());
    plan
}

/// The module of the file that holds `module`, to which tests can be appended.
fn file_module(index: &Index, module: ModuleId) -> ModuleId {
    let mut outer = index.ancestors(module);
    (outer.find(|it| !index.modules[*it].is_inline)).unwrap_or(module)
}
