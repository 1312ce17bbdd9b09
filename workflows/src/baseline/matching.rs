//! Ties each review to today's mutant, and finds those that are left over.

use std::collections::{BTreeMap, BTreeSet};

use mutate_model::{Mutant, MutantId, MutantResult, StaleReview, Verdict};
use mutate_operators::Discovery;

use super::Baseline;
use super::entry::Entry;
use super::sites::{MutatedFunction, Sites, spelled};
use crate::renames::{Bodies, Name, bodies_of, name_of, successors, without_modules};

/// The review of each mutant that has one.
pub(super) type Matches<'a> = BTreeMap<MutantId, Match<'a>>;

#[derive(Clone, Copy)]
pub(super) struct Match<'a> {
    pub(super) entry: &'a Entry,
    /// Otherwise the review has lapsed.
    pub(super) holds: bool,
}

impl Baseline {
    pub(super) fn matches(&self, discovery: &Discovery) -> Matches<'_> {
        let reviews = Vec::from_iter(self.entries.values().filter(|entry| !entry.lost_site));
        if reviews.is_empty() {
            return Matches::new();
        }
        let sites = Sites::of(discovery);
        let moves = moved_functions(&reviews, discovery, &sites);
        let mut candidates = Vec::new();
        for entry in reviews {
            let name = moves.get(&entry.name()).copied().unwrap_or(entry.name());
            let Some(function) = sites.functions.get(&name) else {
                continue;
            };
            let id = entry.id_in(name);
            let by_id = function.mutants.iter().copied().find(|it| it.id == id);
            let unchanged = by_id.filter(|it| it.body_hash == entry.body_hash);
            let holding = unchanged.or_else(|| same_site(entry, function, &sites));
            if let Some(mutant) = holding.or(by_id) {
                let holds = holding.is_some();
                let strength = (holds, unchanged.is_some(), name == entry.name());
                candidates.push((strength, mutant.id.clone(), Match { entry, holds }));
            }
        }
        // Where several reviews meet at one mutant, the strongest comes last and stays.
        candidates.sort_by_key(|(strength, ..)| *strength);
        candidates
            .into_iter()
            .map(|(_, id, found)| (id, found))
            .collect()
    }

    /// The entries whose mutant is gone, or is Detected among those `judged`.
    pub(super) fn stale(
        &self,
        matches: &Matches,
        discovery: &Discovery,
        judged: &[MutantResult],
    ) -> Vec<StaleReview> {
        let id_of = |found: &Match| found.entry.id();
        let matched: BTreeSet<MutantId> = matches.values().map(id_of).collect();
        let detected = judged
            .iter()
            .filter(|it| it.judgement.verdict == Verdict::Detected);
        let detected: BTreeSet<MutantId> = detected
            .filter_map(|it| matches.get(&it.mutant.id))
            .map(id_of)
            .collect();
        let is_stale = |id: &MutantId, entry: &Entry| match entry.lost_site {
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

/// Where each reviewed function that has lost its name is now.
fn moved_functions<'old, 'new>(
    reviews: &[&'old Entry],
    discovery: &'new Discovery,
    sites: &Sites<'new>,
) -> BTreeMap<Name<'old>, Name<'new>> {
    let mut gone = Bodies::new();
    let (mut twins, mut has_many_twins) = (BTreeSet::new(), BTreeSet::new());
    let is_gone = |entry: &&&Entry| {
        !sites.functions.contains_key(&entry.name())
            && !discovery.has_function(&entry.package, &entry.function)
    };
    for entry in reviews.iter().filter(is_gone) {
        let body = gone.entry(entry.name()).or_default();
        (body.hash, body.shape) = (&entry.body_hash, entry.body_shape.clone());
        twins.extend(entry.twins.iter().map(|twin| (entry.name(), twin.clone())));
        has_many_twins.extend(entry.twin_count.map(|_| entry.name()));
    }
    if gone.is_empty() {
        return BTreeMap::new();
    }
    let mut arrived = bodies_of(&discovery.mutants);
    for (name, body) in &mut arrived {
        body.shape = sites.shapes.body(*name).map(|shape| shape.hash);
    }
    successors(&gone, &arrived, |old, new| {
        match has_many_twins.contains(&old) {
            // A free function's name alone does not tell it from a twin in another module.
            true => {
                without_modules(old.1) == without_modules(new.1)
                    && without_modules(old.1).contains("::")
            }
            false => !twins.contains(&(old, spelled(new))),
        }
    })
}

/// The mutant whose site and guards are the reviewed ones, but for renames.
fn same_site<'a>(
    entry: &Entry,
    function: &MutatedFunction<'a>,
    sites: &Sites<'a>,
) -> Option<&'a Mutant> {
    let reviewed = entry.site.as_ref()?;
    let before = reviewed.shape();
    let alike =
        || (sites.in_function(function).iter()).filter(|(_, site)| site.shape == reviewed.shape);
    let mut with_the_same_names =
        alike().filter(|(_, site)| site.shape().has_the_names_of(&before));
    match (with_the_same_names.next(), with_the_same_names.next()) {
        (Some((only, _)), None) => Some(only),
        // Only its position tells a renamed site from its neighbours.
        _ => {
            let (mutant, site) = alike().find(|(_, site)| site.position == reviewed.position)?;
            (sites
                .shapes
                .is_renamed(&before, &site.shape(), name_of(mutant)))
            .then_some(mutant)
        }
    }
}

/// A function inside a macro has no hash, here or in the entry.
fn acknowledges_todays_code(entry: &Entry, discovery: &Discovery) -> bool {
    let today = discovery.body_hash(&entry.package, &entry.function);
    today.unwrap_or_default() == entry.body_hash
        || !discovery
            .functions_with_body(&entry.package, &entry.body_hash)
            .is_empty()
}
