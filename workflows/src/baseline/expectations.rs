//! Holds a run's verdicts to the baseline and to the required mutants.

use std::collections::BTreeSet;
use std::path::Path;

use mutate_model::{
    Change, LostRequirement, Mutant, MutantId, MutantResult, Review, ReviewKind, RunResults,
    Verdict,
};
use mutate_operators::Discovery;

use super::Baseline;
use super::entry::Entry;
use super::matching::Match;
use crate::error::{Error, Result};
use crate::project::{MutantFilter, Project, find_by_id};

/// Read before any mutant is judged, so that a mistake in them costs no run.
pub(crate) struct Expectations<'a> {
    baseline: Baseline,
    /// Each as the settings spell it, with its whole id if it exists.
    required: Vec<(String, Option<MutantId>)>,
    /// The packages that `discovery` covers; all where empty.
    packages: &'a [String],
    discovery: &'a Discovery,
}

impl<'a> Expectations<'a> {
    pub(crate) fn load(
        project: &'a Project,
        selection: &'a MutantFilter,
        discovery: &'a Discovery,
    ) -> Result<Self> {
        let is_narrowed = !selection.packages.is_empty();
        let required = match is_narrowed && !project.settings.required.is_empty() {
            true => find_required(project, &project.discover(&[])?.mutants)?,
            false => find_required(project, &discovery.mutants)?,
        };
        Ok(Self {
            baseline: Baseline::load(&project.baselines())?,
            required,
            packages: if is_narrowed {
                &selection.packages
            } else {
                &project.settings.packages
            },
            discovery,
        })
    }

    /// Marks what is accepted, lapsed, new in the catalogue, stale, and required but lost.
    ///
    /// Only a review whose file `is_new` can excuse a lost detection: an older one was stale.
    pub(crate) fn apply(&self, results: &mut RunResults, is_new: impl Fn(&Path) -> bool) {
        let baseline = &self.baseline;
        let matches = baseline.matches(self.discovery);
        for judged in results
            .mutants
            .iter_mut()
            .filter(|it| it.is_open() || it.fails())
        {
            let is_lost = judged.standing.change == Some(Change::LostDetection);
            let counts = |it: &Match| !is_lost || is_new(&baseline.path_of(&it.entry.id()));
            self.mark(
                judged,
                matches.get(&judged.mutant.id).copied().filter(counts),
            );
        }
        for site in results
            .run
            .audit
            .iter_mut()
            .flat_map(|audit| &mut audit.lost_sites)
        {
            site.accepted = self.acknowledgement(&site.mutant.id, &site.mutant.body_hash);
        }
        for unjoined in &mut results.run.unjoined_fields {
            let body_hash = self
                .discovery
                .body_hash(&unjoined.field.package, &unjoined.field.function);
            unjoined.accepted = self.acknowledgement(&unjoined.id, &body_hash.unwrap_or_default());
        }
        let mut stale = baseline.stale(&matches, self.discovery, &results.mutants);
        stale.retain(|review| {
            self.packages.is_empty()
                || self
                    .packages
                    .contains(&baseline.entries[&review.id].package)
        });
        results.run.stale_reviews = stale;
        results.run.lost_requirements = self.lost_requirements(&results.mutants);
    }

    /// The review of a lost site or an unjoined field, while its function's body stays the same.
    fn acknowledgement(&self, id: &MutantId, body_hash: &str) -> Option<Review> {
        let entry = self.baseline.entries.get(id)?;
        (entry.lost_site && entry.body_hash == body_hash).then(|| entry.review())
    }

    fn mark(&self, judged: &mut MutantResult, found: Option<Match>) {
        match found {
            Some(Match {
                entry,
                holds: false,
            }) => judged.standing.lapsed = Some(entry.review()),
            // A mutant that now hangs is not equivalent, whatever the review said.
            Some(Match { entry, .. })
                if entry.kind == ReviewKind::Equivalent
                    && judged.judgement.verdict != Verdict::Missed => {}
            Some(Match { entry, .. }) => judged.accept(entry.review()),
            // An audit judges both trees with one catalogue, so there an upgrade changes nothing.
            None if judged.standing.change.is_some() => {}
            None => {
                judged.standing.new_in_catalogue = self
                    .baseline
                    .catalogue
                    .is_some_and(|seen| judged.mutant.since > seen)
            }
        }
    }

    /// The mutants of another tree that a review found to be no fault, so that losing them loses nothing.
    pub(crate) fn harmless_in(&self, other: &Discovery) -> BTreeSet<MutantId> {
        self.reviewed_in(other, |entry| entry.kind != ReviewKind::Known)
    }

    /// The mutants of a tree with a review that holds, and that lapses only with its site or guards.
    pub(crate) fn reviewed_by_site_in(&self, tree: &Discovery) -> BTreeSet<MutantId> {
        self.reviewed_in(tree, |entry| entry.site.is_some())
    }

    fn reviewed_in(&self, tree: &Discovery, counts: impl Fn(&Entry) -> bool) -> BTreeSet<MutantId> {
        let matches = self.baseline.matches(tree).into_iter();
        (matches.filter(|(_, it)| it.holds && counts(it.entry)))
            .map(|(id, _)| id)
            .collect()
    }

    pub(crate) fn is_required(&self, id: &MutantId) -> bool {
        self.required
            .iter()
            .any(|(_, required)| required.as_ref() == Some(id))
    }

    fn lost_requirements(&self, judged: &[MutantResult]) -> Vec<LostRequirement> {
        let lost = |(spelling, id): &(String, Option<MutantId>)| {
            let verdict = match id {
                Some(id) => Some(
                    judged
                        .iter()
                        .find(|it| it.mutant.id == *id)?
                        .judgement
                        .verdict,
                ),
                None => None,
            };
            (verdict != Some(Verdict::Detected)).then(|| LostRequirement {
                id: spelling.clone(),
                verdict,
            })
        };
        self.required.iter().filter_map(lost).collect()
    }
}

fn find_required(project: &Project, mutants: &[Mutant]) -> Result<Vec<(String, Option<MutantId>)>> {
    let find = |prefix: &String| {
        let complain = |message: String| match &project.settings_file {
            Some(file) => file.error_about(prefix, message),
            None => Error::BadRequest(message),
        };
        if prefix.is_empty() || !MutantId::is_well_formed(&format!("{prefix:0<12}")) {
            return Err(complain(format!(
                "`required` takes ids, and `{prefix}` is none. `mutate list` shows the ids."
            )));
        }
        if !mutants
            .iter()
            .any(|mutant| mutant.id.as_str().starts_with(prefix))
        {
            return Ok((prefix.clone(), None));
        }
        let found = find_by_id(mutants, |mutant| &mutant.id, prefix, "")
            .map_err(|ambiguous| complain(ambiguous.to_string()))?;
        Ok((prefix.clone(), Some(found.id.clone())))
    };
    project.settings.required.iter().map(find).collect()
}
