//! Deletes stale reviews, and files the others under their present ids and sites.

use std::collections::BTreeSet;

use mutate_model::{MutantId, MutantResult, StaleReview};

use super::Baseline;
use super::matching::Match;
use super::sites::Sites;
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
    let mut results = out.read_results().ok();
    let as_judged = match &results {
        Some(results) => project.clone().with_core_of(&results.run),
        None => project.clone(),
    };
    let discovery = as_judged.discover(&Vec::from_iter(packages))?;
    if let Some(unread) = discovery.unread_file() {
        return Err(Error::BadRequest(format!(
            "{unread} could not be read, so reviews of its code would look stale. Nothing was deleted. \
             Fix it first, or delete the stale reviews' files by hand."
        )));
    }

    let today = BTreeSet::from_iter(discovery.mutants.iter().map(|it| (&it.id, &it.body_hash)));
    let is_current = |it: &&MutantResult| today.contains(&(&it.mutant.id, &it.mutant.body_hash));
    let judged: Vec<MutantResult> = results
        .iter()
        .flat_map(|it| &it.mutants)
        .filter(is_current)
        .cloned()
        .collect();
    let matches = baseline.matches(&discovery);
    let deleted = baseline.stale(&matches, &discovery, &judged);
    let is_deleted = BTreeSet::from_iter(deleted.iter().map(|stale| &stale.id));
    let sites = Sites::of(&discovery);
    let mut rewritten = Vec::new();
    for mutant in &discovery.mutants {
        if let Some(Match { entry, holds: true }) = matches.get(&mutant.id)
            && !is_deleted.contains(&entry.id())
        {
            let fresh = sites.entry(mutant, entry.review());
            if (fresh.id(), &fresh.body_hash, &fresh.site)
                != (entry.id(), &entry.body_hash, &entry.site)
            {
                rewritten.push((entry.id(), fresh));
            }
        }
    }
    let ids = rewritten
        .iter()
        .map(|(old, entry)| (old.clone(), entry.id()));
    let refiled: Vec<(MutantId, MutantId)> = ids.filter(|(old, new)| old != new).collect();

    if !dry_run {
        // Written before any is deleted. One review's new id may be another's old one.
        let written = BTreeSet::from_iter(rewritten.iter().map(|(_, entry)| entry.id()));
        (rewritten.into_iter()).try_for_each(|(_, entry)| baseline.write(entry))?;
        let old_ids = is_deleted
            .into_iter()
            .chain(refiled.iter().map(|(old, _)| old));
        (old_ids.filter(|id| !written.contains(id))).try_for_each(|id| baseline.remove(id))?;
        if let Some(results) = &mut results {
            results.run.stale_reviews.clear();
            out.update(results, &Default::default())?;
        }
    }
    Ok(Pruned { deleted, refiled })
}
