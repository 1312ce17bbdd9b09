//! Decides which types are abstract domains, and which lattice operation each of their functions is.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::evidence::{Candidate, DomainEvidence};
use crate::overrides::Overrides;
use crate::role::RoleKind;
use crate::solvers::Confluence;
use crate::source::{Function, Operands, Side, Sides, Workspace};
use crate::vocabulary::Vocabulary;

/// How many calls deep the helpers of an operation are followed.
const HELPER_DEPTH: usize = 2;

pub(crate) struct Operation<'w> {
    pub kind: RoleKind,
    pub operands: Operands<'w>,
    pub evidence: Vec<String>,
    /// Whether it is only known as part of another operation, and may serve other ends too.
    pub is_helper: bool,
    /// Whether its name says what it is.
    pub is_named: bool,
    /// Whether its type is plainly a lattice, and not merely something that is merged.
    pub shows_lattice: bool,
}

#[derive(Default)]
pub(crate) struct Lattices<'w> {
    /// By function id.
    pub operations: BTreeMap<usize, Operation<'w>>,
    /// Each domain type, with the reason.
    pub domains: BTreeMap<&'w str, String>,
    /// Functions that are named and shaped like an operation, on a type that is no known domain.
    pub near_misses: Vec<(RoleKind, &'w Function)>,
}

impl<'w> Lattices<'w> {
    pub(crate) fn find(
        workspace: &'w Workspace,
        vocabulary: &Vocabulary,
        confluences: &[Confluence<'w>],
        overrides: &Overrides<'w>,
    ) -> Self {
        let callees = confluences
            .iter()
            .flat_map(|site| site.callees.iter().map(|callee| (callee.id, site.function)));
        let domain_evidence = DomainEvidence {
            workspace,
            vocabulary,
            merging: callees.collect(),
        };
        let mut by_type: BTreeMap<(&str, &str), Vec<Candidate<'w>>> = BTreeMap::new();
        for operands in workspace.functions.iter().filter_map(Operands::of) {
            let candidate = Candidate {
                operands,
                named: domain_evidence.list_named(&operands),
            };
            if candidate.named.is_some() || domain_evidence.merges(&operands) {
                // Namesakes in other files are other types. So are all uses of a type from outside.
                let name = operands.ty().name.as_str();
                let home = workspace
                    .type_named(name, &operands.function.file)
                    .map_or(&operands.function.file, |ty| &ty.file);
                by_type
                    .entry((name, &home.path))
                    .or_default()
                    .push(candidate);
            }
        }
        let mut lattices = Self::default();
        by_type
            .values()
            .for_each(|candidates| lattices.add_type(&domain_evidence, candidates));
        for &(kind, function) in &overrides.assigned {
            let is_operation = matches!(
                kind,
                RoleKind::Join | RoleKind::Widening | RoleKind::Meet | RoleKind::Order
            );
            if let Some(operands) = Operands::of(function).filter(|_| is_operation) {
                lattices.add(
                    &domain_evidence,
                    kind,
                    operands,
                    vec!["assigned in the settings".to_owned()],
                );
            }
        }
        for depth in 0..=HELPER_DEPTH {
            lattices.operations.retain(|_, operation| {
                !overrides.denies(operation.kind, operation.operands.function)
            });
            if depth < HELPER_DEPTH {
                lattices.add_helpers(&domain_evidence);
            }
        }
        lattices
            .near_misses
            .retain(|(_, function)| !lattices.operations.contains_key(&function.id));
        lattices
    }

    /// In an analyzer, two like operands and the very name of an operation are evidence enough.
    pub(crate) fn accept_plainly_named(
        &mut self,
        workspace: &'w Workspace,
        vocabulary: &Vocabulary,
        is_trusted: impl Fn(RoleKind, &Function) -> bool,
    ) {
        let domain_evidence = DomainEvidence {
            workspace,
            vocabulary,
            merging: HashMap::new(),
        };
        for (kind, function) in std::mem::take(&mut self.near_misses) {
            match Operands::of(function).filter(|operands| {
                is_trusted(kind, function) && domain_evidence.is_plainly_named(operands)
            }) {
                Some(operands) => self.add(
                    &domain_evidence,
                    kind,
                    operands,
                    vec!["it has the name of an operation, in an analyzer".to_owned()],
                ),
                None => self.near_misses.push((kind, function)),
            }
        }
    }

    pub(crate) fn kind_of(&self, function: &Function) -> Option<RoleKind> {
        self.operations
            .get(&function.id)
            .map(|operation| operation.kind)
    }

    fn add(
        &mut self,
        domain_evidence: &DomainEvidence<'_, 'w>,
        kind: RoleKind,
        operands: Operands<'w>,
        evidence: Vec<String>,
    ) {
        let name = operands.ty().name.as_str();
        if domain_evidence.workspace.types_named(name).next().is_some()
            || operands.function.trait_name.is_some()
                && !operands.ty().is_scalar()
                && operands.ty().arguments.is_empty()
        {
            self.domains
                .entry(name)
                .or_insert_with(|| evidence.last().cloned().unwrap_or_default());
        }
        self.operations.insert(
            operands.function.id,
            Operation {
                kind,
                operands,
                evidence,
                is_helper: false,
                shows_lattice: false,
                is_named: domain_evidence.list_named(&operands).is_some(),
            },
        );
    }

    fn add_type(&mut self, domain_evidence: &DomainEvidence<'_, 'w>, candidates: &[Candidate<'w>]) {
        let domain = domain_evidence.domain_evidence(candidates);
        let is_join = |candidate: &&Candidate<'w>| {
            matches!(
                domain_evidence.classify(candidate, candidates),
                Some((RoleKind::Join, _))
            ) && domain_evidence.own_evidence(candidate).is_some()
        };
        let join = candidates
            .iter()
            .find(is_join)
            .map(|join| join.operands.function);
        for candidate in candidates {
            let Some((kind, why)) = domain_evidence.classify(candidate, candidates) else {
                continue;
            };
            let evidence = domain
                .clone()
                .or_else(|| domain_evidence.own_evidence(candidate));
            match evidence.or_else(|| domain_evidence.evidence_beside(join?, candidate)) {
                Some(evidence) => self.add(
                    domain_evidence,
                    kind,
                    candidate.operands,
                    vec![why, evidence],
                ),
                None if !candidate.operands.ty().is_scalar() => {
                    self.near_misses.push((kind, candidate.operands.function))
                }
                None => {}
            }
        }
        for candidate in candidates {
            let known = self.operations.entry(candidate.operands.function.id);
            known.and_modify(|operation| operation.shows_lattice = domain.is_some());
        }
    }

    /// What an operation hands a part of each operand to is that operation on the parts.
    fn add_helpers(&mut self, domain_evidence: &DomainEvidence<'_, 'w>) {
        let mut helpers: BTreeMap<usize, Operation<'w>> = BTreeMap::new();
        let mut shared_with_meet = HashSet::new();
        for operation in self.operations.values() {
            let caller = operation.operands.function;
            let sides = Sides::new(&operation.operands);
            let calls = caller.node().calls().filter(|call| {
                sides.split(*call).is_some()
                    || (operation.kind == RoleKind::Order && sides.of(*call) != Side::Neither)
            });
            let callees = calls
                .map(|call| domain_evidence.workspace.resolve(call))
                .filter(|callees| {
                    callees.len() == 1 || callees.iter().all(|callee| callee.trait_name.is_some())
                });
            for operands in callees.flatten().filter_map(Operands::of) {
                let id = operands.function.id;
                if operation.kind == RoleKind::Meet {
                    shared_with_meet.insert(id);
                }
                if !self.operations.contains_key(&id)
                    && domain_evidence.can_help(operation.kind, &operands)
                {
                    let evidence =
                        vec![format!("`{}` hands it a part of each operand", caller.name)];
                    helpers.entry(id).or_insert(Operation {
                        kind: operation.kind,
                        operands,
                        evidence,
                        is_helper: true,
                        is_named: false,
                        shows_lattice: false,
                    });
                }
            }
        }
        helpers
            .retain(|id, helper| helper.kind == RoleKind::Meet || !shared_with_meet.contains(id));
        self.operations.append(&mut helpers);
    }
}
