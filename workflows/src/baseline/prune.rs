//! Deletes stale reviews, and files those that followed a function under their new ids.

use std::collections::BTreeSet;

use mutate_model::{BaselineEntry, MutantId, MutantResult, StaleReview};

use super::Baseline;
use super::matching::{holds_for, twins_of};
use crate::error::{Error, Result};
use crate::project::{OutFolder, Project};

/// What `prune` did, or would do.
#[derive(Debug)]
pub struct Pruned {
    pub deleted: Vec<StaleReview>,
    /// Each old id with the new one.
    pub refiled: Vec<(MutantId, MutantId)>,
}

pub fn prune(project: &Project, out: &OutFolder, dry_run: bool) -> Result<Pruned> {
    let mut baseline = Baseline::load(&project.baselines())?;
    // A review may be of a package that the settings leave out and `-p` took in.
    let packages: BTreeSet<String> = project.targets().into_iter().map(|it| it.package).collect();
    let discovery = project.discover(&Vec::from_iter(packages))?;
    if let Some(unread) = discovery.unread_file() {
        return Err(Error::BadRequest(format!(
            "{unread} could not be read, so reviews of its code would look stale. Nothing was deleted. \
             Fix it first, or delete the stale reviews' files by hand."
        )));
    }

    let mut results = out.read_results().ok();
    let is_current = |judged: &&MutantResult| {
        let mut today = discovery.mutants.iter();
        today.any(|it| it.id == judged.mutant.id && it.body_hash == judged.mutant.body_hash)
    };
    let judged: Vec<MutantResult> = results
        .iter()
        .flat_map(|it| &it.mutants)
        .filter(is_current)
        .cloned()
        .collect();
    let matches = baseline.matches(&discovery);
    let deleted = baseline.stale(&matches, &discovery, &judged);
    let moved: Vec<(MutantId, BaselineEntry)> = (discovery.mutants.iter())
        .filter_map(|mutant| {
            let entry = matches
                .get(&mutant.id)
                .filter(|entry| holds_for(entry, mutant))?;
            let is_kept = !deleted.iter().any(|stale| stale.id == entry.id());
            (is_kept && entry.id() != mutant.id).then(|| {
                let twins = twins_of(mutant, &discovery);
                (
                    entry.id(),
                    BaselineEntry {
                        twins,
                        ..BaselineEntry::new(mutant, entry.review())
                    },
                )
            })
        })
        .collect();
    let refiled = moved
        .iter()
        .map(|(old, entry)| (old.clone(), entry.id()))
        .collect();

    if !dry_run {
        deleted
            .iter()
            .try_for_each(|stale| baseline.remove(&stale.id))?;
        for (old, entry) in moved {
            baseline.write(entry)?;
            baseline.remove(&old)?;
        }
        if let Some(results) = &mut results {
            results.run.stale_reviews.clear();
            out.update(results, &Default::default())?;
        }
    }
    Ok(Pruned { deleted, refiled })
}
