//! Chooses rows of the last run and records reviews of them, for `mutate accept` and `mutate review`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use mutate_model::{
    Event, Mutant, MutantId, MutantResult, Reason, Review, ReviewKind, RunResults, Tier, Verdict,
    did_you_mean,
};
use mutate_operators::Discovery;

use super::Baseline;
use super::entry::Entry;
use super::sites::Sites;
use crate::error::{Error, Result};
use crate::project::{MutantFilter, OutFolder, Project, StoredFiles, find_by_id};

/// The rows that `mutants` names by id, or else the open ones. Each must meet every part.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RowFilter {
    /// Advisory rows are chosen only by their ids, or if this asks for the wide tier.
    pub mutants: MutantFilter,
    /// Qualified names, or their ends.
    pub functions: Vec<String>,
    pub new_in_catalogue: bool,
}

/// The last run, and the baseline that its reviews go to.
pub struct ReviewSession<'a> {
    project: &'a Project,
    out: &'a OutFolder,
    baseline: Baseline,
    results: RunResults,
    discovery: Discovery,
}

impl<'a> ReviewSession<'a> {
    pub fn open(project: &'a Project, out: &'a OutFolder) -> Result<Self> {
        let baseline = Baseline::load(&project.baselines())?;
        let results = out.read_results()?;
        // The run may have taken in, by `-p`, a package that the settings leave out.
        let mut packages = BTreeSet::from_iter(project.settings.packages.iter().cloned());
        if !packages.is_empty() {
            packages.extend(results.mutants.iter().map(|it| it.mutant.package.clone()));
            packages.retain(|name| project.check_package(name).is_ok());
        }
        let as_judged = project.clone().with_core_of(&results.run);
        Ok(Self {
            discovery: as_judged.discover(&Vec::from_iter(packages))?,
            baseline,
            results,
            project,
            out,
        })
    }

    pub fn results(&self) -> &RunResults {
        &self.results
    }

    pub fn baselines(&self) -> PathBuf {
        self.project.baselines()
    }

    pub fn path_of(&self, mutant: &Mutant) -> PathBuf {
        self.project.root.join(&mutant.file)
    }

    /// In the order of the source, with each function's rows together.
    pub fn choose(&self, filter: &RowFilter, observer: &dyn Fn(Event)) -> Result<Vec<Mutant>> {
        let selector = filter.mutants.selector(self.project)?;
        let rows = self.rows(filter);
        check_spelling(filter, &rows)?;
        for warning in selector.unmatched_files(&self.discovery) {
            observer(Event::Warning(&warning));
        }

        let by_id = !filter.mutants.mutants.is_empty();
        let candidates = rows.iter().filter(|(_, is_open)| by_id || *is_open);
        let candidates = Vec::from_iter(candidates.map(|(mutant, _)| mutant.clone()));
        let mut chosen = selector.choose(&candidates)?;
        let functions = &filter.functions;
        chosen.retain(|it| functions.is_empty() || functions.iter().any(|name| is_named(it, name)));

        let mut first_lines = BTreeMap::new();
        for (mutant, _) in &rows {
            let first = first_lines.entry((&mutant.file, &mutant.function));
            let first = first.or_insert(mutant.line);
            *first = mutant.line.min(*first);
        }
        chosen.sort_by_cached_key(|it| {
            let first_line = first_lines[&(&it.file, &it.function)];
            (it.file.clone(), first_line, it.function.clone(), it.line)
        });
        Ok(chosen)
    }

    /// Every row of the run, and whether `filter` counts it as open.
    fn rows(&self, filter: &RowFilter) -> Vec<(Mutant, bool)> {
        let wants_advisory = filter.mutants.tier == Some(Tier::Wide);
        let is_open = |it: &MutantResult| {
            it.needs_action()
                && (wants_advisory || !it.advisory)
                && (it.standing.new_in_catalogue || !filter.new_in_catalogue)
        };
        let judged = (self.results.mutants.iter()).map(|it| (it.mutant.clone(), is_open(it)));
        let lost = self.results.lost_sites().iter();
        let lost = lost.map(|site| (site.mutant.clone(), site.accepted.is_none()));
        let unjoined = self.results.run.unjoined_fields.iter().map(|it| {
            let body_hash = self
                .discovery
                .body_hash(&it.field.package, &it.field.function);
            (it.field.as_row(body_hash.unwrap_or_default()), it.fails())
        });
        let others = lost
            .chain(unjoined)
            .map(|(row, is_open)| (row, is_open && !filter.new_in_catalogue));
        judged.chain(others).collect()
    }

    /// Writes one file for each mutant, and updates the stored results. Writes nothing if one is refused.
    pub fn accept(&mut self, mutants: &[Mutant], review: &Review) -> Result<()> {
        if review.reason.trim().is_empty() {
            let why = "a review needs a reason, for whoever reads it next.";
            return Err(Error::BadRequest(why.to_owned()));
        }
        let ids: BTreeSet<&MutantId> = mutants.iter().map(|mutant| &mutant.id).collect();
        let mut judged = BTreeSet::new();
        for result in (self.results.mutants.iter()).filter(|it| ids.contains(&it.mutant.id)) {
            check_kind(result, review.kind)?;
            judged.insert(result.mutant.id.clone());
        }
        if self.baseline.catalogue.is_none() && !mutants.is_empty() {
            self.baseline.write_catalogue(self.results.run.catalogue)?;
        }
        let sites = Sites::of(&self.discovery);
        for mutant in mutants {
            let is_judged = judged.contains(&mutant.id);
            let mut entry = match is_judged {
                true => sites.entry(mutant, review.clone()),
                false => Entry::new(mutant, review.clone()),
            };
            entry.lost_site = !is_judged;
            self.baseline.write(entry)?;
        }

        let RunResults { mutants, run, .. } = &mut self.results;
        for result in mutants.iter_mut().filter(|it| ids.contains(&it.mutant.id)) {
            result.accept(review.clone());
        }
        let lost = run.audit.iter_mut().flat_map(|it| &mut it.lost_sites);
        for site in lost.filter(|site| ids.contains(&site.mutant.id)) {
            site.accepted = Some(review.clone());
        }
        for field in run
            .unjoined_fields
            .iter_mut()
            .filter(|it| ids.contains(&it.id))
        {
            field.accepted = Some(review.clone());
        }
        self.out.update(&self.results, &StoredFiles::new())
    }

    /// Records the run's catalogue as reviewed, if the run judged every mutant that it added and
    /// that can fail a run, and none of them is open.
    pub fn catch_up_with_catalogue(&mut self) -> Result<()> {
        let (now, Some(seen)) = (self.results.run.catalogue, self.baseline.catalogue) else {
            return Ok(());
        };
        let settled = (self.results.mutants.iter()).filter(|it| !it.standing.new_in_catalogue);
        let settled: BTreeSet<&MutantId> = settled.map(|it| &it.mutant.id).collect();
        let can_fail = |it: &Mutant| it.tier() == Tier::Named || self.discovery.core().named;
        let mut added =
            (self.discovery.mutants.iter()).filter(|it| it.since > seen && can_fail(it));
        if now > seen && added.all(|mutant| settled.contains(&mutant.id)) {
            self.baseline.write_catalogue(now)?;
        }
        Ok(())
    }
}

/// A misspelt id or function would otherwise just choose nothing.
fn check_spelling(filter: &RowFilter, rows: &[(Mutant, bool)]) -> Result<()> {
    for prefix in &filter.mutants.mutants {
        let advice = "the last run did not judge it; `mutate --mutant ID` does";
        find_by_id(rows, |(mutant, _)| &mutant.id, prefix, advice)?;
    }
    let is_unknown = |name: &&String| !rows.iter().any(|(mutant, _)| is_named(mutant, name));
    let Some(name) = filter.functions.iter().find(is_unknown) else {
        return Ok(());
    };
    let functions = BTreeSet::from_iter(rows.iter().map(|(it, _)| it.function.as_str()));
    Err(Error::BadRequest(format!(
        "the last run has no mutant in a function `{name}`.{}",
        did_you_mean(name, functions)
    )))
}

/// Refuses a kind of review that contradicts the verdict.
fn check_kind(result: &MutantResult, kind: ReviewKind) -> Result<()> {
    let (id, verdict) = (&result.mutant.id, result.judgement.verdict);
    let why = match (verdict, kind) {
        (Verdict::Missed | Verdict::Equivalent, ReviewKind::Equivalent) => return Ok(()),
        (Verdict::Equivalent, _) if result.judgement.reason == Some(Reason::IdenticalCode) => {
            "so it can be accepted only as equivalent"
        }
        (Verdict::Detected | Verdict::Invalid, _)
            if !result.needs_action() && result.accepted.is_none() =>
        {
            "so there is nothing to accept"
        }
        (_, ReviewKind::Equivalent) => {
            "and only a Missed mutant can be equivalent. Accept it as known"
        }
        _ => return Ok(()),
    };
    Err(Error::BadRequest(format!(
        "{id} is {verdict}, {why}. Nothing was written."
    )))
}

/// `join`, `Range::join` and the whole of `domain::<Range as Lattice>::join` all name that function.
fn is_named(mutant: &Mutant, name: &str) -> bool {
    let without_trait = mutant.function.split_once(" as ").and_then(|(ty, rest)| {
        let method = rest.rsplit_once(">::")?.1;
        Some(format!("{}::{method}", ty.replacen('<', "", 1)))
    });
    let mut spellings = std::iter::once(&mutant.function).chain(&without_trait);
    spellings.any(|path| {
        path.strip_suffix(name)
            .is_some_and(|before| before.is_empty() || before.ends_with("::"))
    })
}
