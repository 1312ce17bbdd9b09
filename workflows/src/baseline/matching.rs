//! Ties each review to today's mutant, and finds those that are left over.

use std::collections::{BTreeMap, BTreeSet};

use mutate_model::{BaselineEntry, Mutant, MutantId, MutantResult, StaleReview, Verdict};
use mutate_operators::Discovery;

use super::Baseline;
use crate::renames::{Bodies, Name, bodies_of, name_of, successors};

/// The entry of each mutant that has one, whether it still holds or has lapsed.
pub(super) type Matches<'a> = BTreeMap<MutantId, &'a BaselineEntry>;

impl Baseline {
    pub(super) fn matches(&self, discovery: &Discovery) -> Matches<'_> {
        let reviews = || self.entries.values().filter(|entry| !entry.lost_site);
        let mut gone = Bodies::new();
        let mut twins = BTreeSet::new();
        for entry in reviews().filter(|it| !discovery.has_function(&it.package, &it.function)) {
            gone.entry(name_in(entry)).or_default().hash = &entry.body_hash;
            twins.extend(
                entry
                    .twins
                    .iter()
                    .map(|twin| (name_in(entry), twin.clone())),
            );
        }
        let moves = successors(&gone, &bodies_of(&discovery.mutants), |old, new| {
            !twins.contains(&(old, spelled(new)))
        });

        let followed = reviews().filter_map(|entry| {
            let (package, function) = moves.get(&name_in(entry))?;
            let moved = BaselineEntry {
                package: (*package).to_owned(),
                function: (*function).to_owned(),
                ..entry.clone()
            };
            Some((moved.id(), entry))
        });
        // Last, so that a mutant's own entry replaces one that followed its function there.
        let in_place = reviews().map(|entry| (entry.id(), entry));
        let exists: BTreeSet<&MutantId> = discovery.mutants.iter().map(|it| &it.id).collect();
        (followed.chain(in_place))
            .filter(|(id, _)| exists.contains(id))
            .collect()
    }

    /// The entries whose mutant is gone, or is Detected among those `judged`.
    pub(super) fn stale(
        &self,
        matches: &Matches,
        discovery: &Discovery,
        judged: &[MutantResult],
    ) -> Vec<StaleReview> {
        let id_of = |entry: &&BaselineEntry| entry.id();
        let matched: BTreeSet<MutantId> = matches.values().map(id_of).collect();
        let detected = judged
            .iter()
            .filter(|it| it.judgement.verdict == Verdict::Detected);
        let detected: BTreeSet<MutantId> = detected
            .filter_map(|it| matches.get(&it.mutant.id))
            .map(id_of)
            .collect();
        let is_stale = |id: &MutantId, entry: &BaselineEntry| match entry.lost_site {
            true => !acknowledges_todays_code(entry, discovery),
            false => !matched.contains(id) || detected.contains(id),
        };
        (self.entries.iter())
            .filter(|(id, entry)| is_stale(id, entry))
            .map(|(id, entry)| StaleReview {
                id: id.clone(),
                function: entry.function.clone(),
                detected: detected.contains(id),
            })
            .collect()
    }
}

/// Whether the function's body is still the one that was reviewed.
pub(super) fn holds_for(entry: &BaselineEntry, mutant: &Mutant) -> bool {
    entry.body_hash == mutant.body_hash
}

/// The other mutated functions that have the same body as this mutant's.
pub(super) fn twins_of(mutant: &Mutant, discovery: &Discovery) -> Vec<String> {
    let alike = discovery
        .mutants
        .iter()
        .filter(|other| other.body_hash == mutant.body_hash);
    let names: BTreeSet<Name> = alike
        .map(name_of)
        .filter(|name| *name != name_of(mutant))
        .collect();
    names.into_iter().map(spelled).collect()
}

fn name_in(entry: &BaselineEntry) -> Name<'_> {
    (&entry.package, &entry.function)
}

fn spelled((package, function): Name) -> String {
    format!("{package}::{function}")
}

/// A function inside a macro has no hash, here or in the entry.
fn acknowledges_todays_code(entry: &BaselineEntry, discovery: &Discovery) -> bool {
    let today = discovery.body_hash(&entry.package, &entry.function);
    today.unwrap_or_default() == entry.body_hash
        || !discovery
            .functions_with_body(&entry.package, &entry.body_hash)
            .is_empty()
}
