//! Weighs the clues that a type is an abstract domain, and that a binary function is an operation on one.

use std::collections::HashMap;

use super::shape::{Bounds, bounds_taken, builds_a_hull, merges_by_shape, nests_bounds, unites};
use crate::role::RoleKind;
use crate::source::{Function, Kind, Operands, ResultKind, TypeDef, TypeKind, Workspace};
use crate::vocabulary::{Vocabulary, WordList};

/// A binary function, and the list that its name suggests.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'w> {
    pub operands: Operands<'w>,
    pub named: Option<WordList>,
}

pub(super) struct DomainEvidence<'a, 'w> {
    pub workspace: &'w Workspace,
    pub vocabulary: &'a Vocabulary,
    /// The functions that merge the states of several paths, each with a function in which it does.
    pub merging: HashMap<usize, &'w Function>,
}

impl<'w> DomainEvidence<'_, 'w> {
    /// Whether a function merges, by its use or its body, whatever its name.
    pub(super) fn merges(&self, operands: &Operands<'_>) -> bool {
        self.merging.contains_key(&operands.function.id)
            || merges_by_shape(self.vocabulary, operands)
    }

    fn serves_an_analysis(&self, function: &Function) -> bool {
        self.workspace.calls_named(&function.name).any(|(caller, call)| {
            let is_of_analysis = self.vocabulary.has(WordList::AnalysisKind, &caller.path) || self.vocabulary.has(WordList::AnalyzerName, caller.package());
            is_of_analysis && caller.id != function.id
                && matches!(self.workspace.resolve(call)[..], [callee] if callee.id == function.id)
        })
    }

    fn is_in_analysis(&self, function: &Function) -> bool {
        [function.path.as_str(), function.package()]
            .into_iter()
            .any(|name| {
                self.vocabulary.has(WordList::AnalysisKind, name)
                    || self.vocabulary.has(WordList::Analysis, name)
            })
    }

    /// Why a refinement or an order counts, where the type's merge does. A container's serve many ends.
    pub(super) fn evidence_beside(
        &self,
        join: &Function,
        candidate: &Candidate<'w>,
    ) -> Option<String> {
        let name = candidate.operands.ty().name.to_lowercase();
        let is_container = [
            "set", "map", "vec", "vector", "bits", "list", "matrix", "[]",
        ]
        .iter()
        .any(|kind| name.ends_with(kind));
        let fits = !is_container
            && self.definition(&candidate.operands).is_some()
            && matches!(
                candidate.named,
                Some(
                    WordList::Meet
                        | WordList::Intersect
                        | WordList::Refine
                        | WordList::Order
                        | WordList::Widen
                )
            );
        fits.then(|| format!("its type has the join `{}`", join.name))
    }

    /// `intersect_states`, which is how an analysis of what must hold merges paths.
    fn intersects_states(&self, candidate: &Candidate<'w>) -> bool {
        let name = &candidate.operands.function.name;
        candidate.named == Some(WordList::Intersect)
            && (self
                .vocabulary
                .ends(WordList::AbstractState, name.trim_end_matches('s'))
                || self.vocabulary.has(WordList::MustFact, name)
                || name.starts_with("bitand"))
    }

    /// Why every operation on a type counts.
    pub(super) fn domain_evidence(&self, candidates: &[Candidate<'w>]) -> Option<String> {
        let ty = candidates[0].operands.ty();
        let definition = self.definition(&candidates[0].operands);
        let has = |list| {
            candidates
                .iter()
                .any(|candidate| candidate.named == Some(list))
        };
        let mut traits = candidates
            .iter()
            .filter_map(|candidate| candidate.operands.function.trait_name.as_deref());
        if let Some(name) = traits.find(|name| {
            self.vocabulary.has(WordList::Lattice, name)
                || self.vocabulary.has(WordList::AnalysisKind, name)
        }) {
            return Some(format!("`{}` has the trait `{name}`", ty.name));
        }
        let is_hull = self.is_plain_range(&candidates[0].operands)
            && !has(WordList::Widen)
            && !has(WordList::Meet);
        if ty.is_scalar() || is_hull || self.is_non_state(&candidates[0].operands) {
            return None;
        }
        if has(WordList::Join) && (has(WordList::Widen) || has(WordList::Meet))
            || has(WordList::Widen) && (has(WordList::Merge) || has(WordList::Order))
        {
            return Some(format!("`{}` has several lattice operations", ty.name));
        }
        let definition = definition?;
        let members = || {
            let methods = self
                .workspace
                .methods_of(&ty.name)
                .map(|method| method.name.trim_start_matches("is_"));
            methods.chain(
                definition
                    .variants
                    .iter()
                    .map(|variant| variant.name.as_str()),
            )
        };
        let is_named = has(WordList::Join) || has(WordList::Meet) || has(WordList::Widen);
        let in_analysis = self.is_in_analysis(candidates[0].operands.function)
            && candidates.iter().any(|one| {
                one.named == Some(WordList::Intersect)
                    || (one.named == Some(WordList::Merge) && !can_fail(&one.operands))
            });
        let is_extreme = |name: &str| {
            self.vocabulary.is(WordList::Bottom, name)
                || (self.vocabulary.is(WordList::Top, name)
                    && (is_named || in_analysis || (has(WordList::Merge) && name == "Top")))
        };
        let merges = is_named || has(WordList::Merge) || (in_analysis && has(WordList::Intersect));
        if let Some(extreme) =
            members().find(|name| (merges || has(WordList::Order)) && is_extreme(name))
        {
            Some(format!("`{}` has the element `{extreme}`", ty.name))
        } else if has(WordList::Join) && has(WordList::Order) {
            Some(format!("`{}` has a join and an order", ty.name))
        } else {
            let says_so = [&definition.name, &definition.summary]
                .into_iter()
                .any(|text| self.vocabulary.has(WordList::Lattice, text));
            (merges && says_so)
                .then(|| format!("`{}` is described as a lattice or domain", ty.name))
        }
    }

    /// Why one function counts, though its type shows no lattice.
    pub(super) fn own_evidence(&self, candidate: &Candidate<'w>) -> Option<String> {
        let (function, ty) = (candidate.operands.function, candidate.operands.ty());
        if self.is_no_lattice(&candidate.operands) {
            return None;
        }
        let may_join = matches!(
            candidate.named,
            None | Some(WordList::Merge | WordList::Join | WordList::Meet)
        );
        if may_join && merges_by_shape(self.vocabulary, &candidate.operands) {
            return Some("its body is that of a join".to_owned());
        }
        if candidate.named == Some(WordList::Intersect)
            && bounds_taken(self.vocabulary, &candidate.operands) == Some(Bounds::Overlap)
        {
            return Some("it takes the overlap of two ranges".to_owned());
        }
        if self.intersects_states(candidate) {
            return Some("it keeps what two states agree on".to_owned());
        }
        let is_vague = candidate.named == Some(WordList::Merge)
            && function.trait_name.is_none()
            && self.clues(candidate, false).is_empty();
        if let Some(solver) = self.merging.get(&function.id).filter(|_| !is_vague) {
            return Some(format!(
                "`{}` merges the states of paths with it",
                solver.name
            ));
        }
        if candidate.named == Some(WordList::Merge) && can_fail(&candidate.operands) {
            return None;
        }
        let is_exact = candidate.operands.combines() && !ty.is_scalar();
        let needed = match candidate.named? {
            WordList::Join | WordList::Meet | WordList::Widen if is_exact => 1,
            WordList::Join | WordList::Meet | WordList::Widen | WordList::Merge => 2,
            WordList::Order if function.trait_name.is_none() => 2,
            _ => return None,
        };
        let clues = self.clues(candidate, needed == 1);
        (clues.len() >= needed + usize::from(ty.is_scalar())).then(|| clues.join(", and "))
    }

    fn clues(&self, candidate: &Candidate<'w>, is_well_named: bool) -> Vec<&'static str> {
        let (function, ty) = (candidate.operands.function, candidate.operands.ty());
        let has = |list, text: &str| self.vocabulary.has(list, text);
        // An interpreter has values too.
        let names_state = |name: &str| {
            has(WordList::State, name.trim_end_matches("Value"))
                || has(WordList::AnalysisKind, name)
        };
        let is_state = ty.walk().any(|part| names_state(&part.name)) || names_state(&function.name);
        let in_analysis = has(WordList::AnalysisKind, &function.path)
            || has(WordList::Analysis, &function.path)
            || (is_well_named && has(WordList::AnalyzerName, function.package()));
        let mut terms = [
            WordList::Join,
            WordList::Meet,
            WordList::Lattice,
            WordList::Flow,
        ]
        .into_iter();
        let is_documented =
            terms.any(|list| candidate.named != Some(list) && has(list, &function.summary));
        let reports_change = candidate.operands.delivery == ResultKind::InPlace
            && function.output.success().is("bool")
            && self.vocabulary.mentions(WordList::Changed, function.node());
        let is_enum = self
            .definition(&candidate.operands)
            .is_some_and(|found| found.kind == TypeKind::Enum);
        let is_a_table = candidate.operands.combines()
            && function
                .node()
                .all(Kind::Match)
                .any(|choice| choice.child(0).is_some_and(|pair| pair.is(Kind::Tuple)));
        let combines_cases = is_enum && (is_well_named || is_a_table);
        let clues = [
            (is_state, "it works on analysis states"),
            (in_analysis, "it is part of an analysis"),
            (
                !in_analysis && self.serves_an_analysis(function),
                "an analysis calls it",
            ),
            (reports_change, "it says whether anything changed"),
            (
                candidate.named == Some(WordList::Order) && nests_bounds(&candidate.operands),
                "it asks whether one range lies in another",
            ),
            (
                is_documented,
                "its documentation speaks of lattices or paths",
            ),
            (combines_cases, "it combines the cases of an enum"),
            (
                !combines_cases
                    && candidate.named == Some(WordList::Merge)
                    && unites(&candidate.operands),
                "it unites what its operands hold",
            ),
        ];
        clues
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, clue)| clue)
            .collect()
    }

    pub(super) fn definition(&self, operands: &Operands<'_>) -> Option<&'w TypeDef> {
        self.workspace
            .type_named(&operands.ty().name, &operands.function.file)
    }

    pub(super) fn classify(
        &self,
        candidate: &Candidate<'w>,
        siblings: &[Candidate<'w>],
    ) -> Option<(RoleKind, String)> {
        let any = |lists: &[WordList], must_merge: bool| {
            let mut named = siblings
                .iter()
                .filter(|sibling| sibling.named.is_some_and(|named| lists.contains(&named)));
            named.any(|sibling| {
                !must_merge || self.merging.contains_key(&sibling.operands.function.id)
            })
        };
        let meet_merges = any(&[WordList::Meet], true) && !any(&[WordList::Join], true);
        let has_union = siblings
            .iter()
            .any(|one| one.operands.function.name == "union")
            && !unites(&candidate.operands);
        let is_hull = |one: &Candidate<'w>| builds_a_hull(self.vocabulary, one.operands.function);
        let meet_is_hull = || {
            siblings
                .iter()
                .any(|one| one.named == Some(WordList::Meet) && is_hull(one))
        };
        let (kind, why) = match candidate.named {
            Some(WordList::Widen) => (RoleKind::Widening, "named as a widening"),
            Some(WordList::Order) => (RoleKind::Order, "named as an order"),
            Some(WordList::Meet) if is_hull(candidate) => {
                (RoleKind::Join, "a meet that takes the hull of two ranges")
            }
            Some(WordList::Meet) if meet_merges => (RoleKind::Join, "a meet that merges paths"),
            Some(WordList::Meet)
                if self.merging.contains_key(&candidate.operands.function.id)
                    && !any(&[WordList::Widen], false) =>
            {
                (RoleKind::Join, "a meet that merges paths, as its join does")
            }
            Some(WordList::Meet)
                if !any(&[WordList::Join, WordList::Widen], false) && !has_union =>
            {
                (RoleKind::Join, "a meet on a type that has no join")
            }
            // The dual of the merge, in a lattice drawn upside down: it has no element known to be empty.
            Some(WordList::Join) if meet_merges && !any(&[WordList::Widen], false) => return None,
            Some(WordList::Join) if meet_is_hull() && !is_hull(candidate) => return None,
            Some(WordList::Join) => (RoleKind::Join, "named as a join"),
            Some(WordList::Merge) => (RoleKind::Join, "named as a merge"),
            Some(WordList::Intersect)
                if any(&[WordList::Intersect], true)
                    && !any(&[WordList::Join, WordList::Merge], true) =>
            {
                (RoleKind::Join, "an intersection that merges paths")
            }
            Some(WordList::Intersect)
                if self.intersects_states(candidate) && !any(&[WordList::Join], false) =>
            {
                (
                    RoleKind::Join,
                    "an intersection of states that have no join",
                )
            }
            Some(_) => (RoleKind::Meet, "named as a refinement"),
            None if any(&[WordList::Join], false) => return None,
            None => (RoleKind::Join, "it makes one state of two"),
        };
        Some((kind, why.to_owned()))
    }

    pub(super) fn can_help(&self, kind: RoleKind, helper: &Operands<'_>) -> bool {
        let named = self.list_named(helper);
        let is_arithmetic =
            ["min", "max", "add", "sub", "mul", "new"].contains(&helper.function.name.as_str());
        !self.is_non_state(helper)
            && match kind {
                RoleKind::Join => {
                    matches!(named, Some(WordList::Join | WordList::Meet))
                        || (named == Some(WordList::Merge) && !can_fail(helper))
                        || (named.is_none()
                            && helper.combines()
                            && !is_arithmetic
                            && !helper.ty().is_scalar())
                }
                RoleKind::Widening => named == Some(WordList::Widen),
                RoleKind::Meet => matches!(named, Some(WordList::Meet | WordList::Refine)),
                _ => named == Some(WordList::Order),
            }
    }
}

/// A join always has a result. A merge that may have none is a unification, or works on real values.
pub(super) fn can_fail(operands: &Operands<'_>) -> bool {
    let function = operands.function;
    let is_optional = function.parameters[operands.left].ty.is("Option");
    !function.output.success().is("bool")
        && function.output.success() != &function.output
        && !is_optional
}
