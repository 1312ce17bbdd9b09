//! `mutate expose`: searches for a test that passes on the user's code and fails under each Missed
//! mutant, and checks the laws of every operator on the way.

mod change;
mod law_search;
mod law_tests;
mod probes;
mod programs;
mod workspace;

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use mutate_harness::{Origin, Overlay};
use mutate_model::{
    BrokenLaw, ExposeSummary, Exposure, Mutant, MutantId, MutantResult, RunResults, Verdict,
    Witness, digest,
};

use self::change::Proven;
use crate::cases::ProgramSettings;
use crate::error::{Error, Result};
use crate::project::{LOGS, OutFolder, PATCHES, Project, StoredFiles, find_by_id};
use crate::run::JudgeOptions;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExposeOptions {
    /// Ids of Missed mutants, or their first digits. All of them where empty.
    pub ids: Vec<String>,
    /// How long to search. Builds, and the runs that confirm a law test, come on top.
    pub budget: Duration,
    /// Whether to add the witnesses to the user's tree.
    pub apply: bool,
}

/// What the searches found. Mutants go by their positions in the list of those searched for.
#[derive(Default)]
struct Findings {
    proven: Vec<Proven>,
    /// For each mutant, why it has no witness, should it have none.
    reasons: Vec<String>,
    only_gain_findings: BTreeSet<usize>,
    broken_laws: Vec<BrokenLaw>,
    summary: ExposeSummary,
    log: String,
}

/// Adds what it finds to the last run's results in `out`. `say` is told of each step.
pub fn expose(
    project: Project,
    options: &ExposeOptions,
    out: &OutFolder,
    say: &dyn Fn(&str),
) -> Result<(RunResults, ExposeSummary)> {
    let mut results = out.read_results()?;
    let chosen = choose(&results, &options.ids)?;
    Overlay::check_confinement()?;
    out.claim()?;

    let project = project.with_core_of(&results.run);
    let replay_args = results
        .run
        .replay_args
        .iter()
        .take_while(|arg| *arg != "--");
    let packages = replay_args.filter_map(|arg| arg.strip_prefix("--package="));
    let discovery = project.discover(&Vec::from_iter(packages.map(str::to_owned)))?;
    let source = project.source(out, discovery.sources.keys())?;
    let mut mutants = discovery.mutants;
    mutants.retain(|mutant| chosen.contains(&mutant.id));
    let harness = JudgeOptions::replaying(&results.run).open_harness(&project, &source, &|_| {})?;
    if harness.origin().tree != results.run.tree {
        say("The tree has changed since the last run, whose verdicts may no longer hold");
    }

    let mut overlay = Overlay::open(&harness, &mutants)?;
    let mut found = search(&mut overlay, &project, &mutants, options.budget, say)?;
    found.summary.searched = chosen;
    let files = found.record(&mut results, &mutants, harness.origin())?;
    out.update(&results, &files)?;
    if options.apply {
        let changed = found.summary.changed_files.insert(BTreeSet::new());
        for Proven { change, .. } in &found.proven {
            if change.apply(&project.root)? {
                changed.insert(change.file.clone());
            }
        }
    }
    Ok((results, found.summary))
}

fn choose(results: &RunResults, ids: &[String]) -> Result<BTreeSet<MutantId>> {
    let is_missed = |result: &&MutantResult| result.judgement.verdict == Verdict::Missed;
    if ids.is_empty() {
        let missed = results.mutants.iter().filter(is_missed);
        return Ok(missed.map(|result| result.mutant.id.clone()).collect());
    }
    let find = |id: &String| {
        let advice = "only those of the last run can be exposed";
        let result = find_by_id(&results.mutants, |it| &it.mutant.id, id, advice)?;
        match is_missed(&result) {
            true => Ok(result.mutant.id.clone()),
            false => Err(Error::BadRequest(format!(
                "the verdict of {} is {}, and only a Missed mutant needs a witness.",
                result.mutant.id, result.judgement.verdict
            ))),
        }
    };
    ids.iter().map(find).collect()
}

/// Laws first, with half of the budget if there are programs too. Programs get the rest.
fn search(
    overlay: &mut Overlay,
    project: &Project,
    mutants: &[Mutant],
    budget: Duration,
    say: &dyn Fn(&str),
) -> Result<Findings> {
    let file = project.settings_file.as_ref();
    let settings = file.map(ProgramSettings::read).transpose()?.flatten();
    let workspace = workspace::describe(project)?;
    let plan = mutate_laws::plan(&workspace);
    let plan = plan.map_err(|cause| Error::io("read", &project.root, cause))?;
    let mut found = Findings::default();

    say("Building the calls that make and combine values");
    let probes = probes::build_probes(overlay, &plan.domains, &mut found.log)?;
    say("Checking laws");
    let (started, share) = (
        Instant::now(),
        if settings.is_some() {
            budget / 2
        } else {
            budget
        },
    );
    let laws = law_search::search(overlay, &plan, &probes, mutants, share)?;
    let left = budget - started.elapsed().min(share);
    let domains = laws.candidates.iter().map(|it| it.domain);
    let untested = domains.filter(|it| !(it.target().has_unit_tests || it.is_outside()));
    for name in BTreeSet::from_iter(untested.map(|it| &it.target().name)) {
        say(&format!(
            "`cargo test` will run the tests added to `{name}` only without its `test = false`"
        ));
    }
    if !laws.candidates.is_empty() {
        say("Running each test with and without its mutants");
    }
    found.proven = law_tests::verify(overlay, &project.root, laws.candidates, &mut found.log)?;
    (found.reasons, found.broken_laws) = (laws.reasons, laws.broken_laws);
    (found.summary.checked, found.summary.unchecked) = (laws.checked, laws.unchecked);
    for law in &mut found.broken_laws {
        if let Some(site) = workspace
            .operators
            .iter()
            .find(|it| it.function == law.function)
        {
            (law.file, law.line) = (site.file.clone(), site.line);
        }
    }
    found.summary.has_programs = settings.is_some();

    let has_witness = |mutant: &usize| found.proven.iter().any(|it| it.mutants.contains(mutant));
    let open = BTreeSet::from_iter((0..mutants.len()).filter(|it| !has_witness(it)));
    if let Some(settings) = file.zip(settings.as_ref()).filter(|_| !open.is_empty()) {
        say("Building the analyzer, and varying its programs");
        let programs = programs::search(overlay, project, settings, open, left)?;
        found.proven.extend(programs.proven);
        found.only_gain_findings = programs.only_gain_findings;
        for (mutant, reason) in programs.reasons {
            found.reasons[mutant] += &format!("; {reason}");
        }
    }
    Ok(found)
}

impl Findings {
    /// Writes the findings into `results`, and returns the files that they point to.
    fn record(
        &self,
        results: &mut RunResults,
        mutants: &[Mutant],
        origin: &Origin,
    ) -> Result<StoredFiles> {
        let mut log = self.log.clone();
        for (function, why) in &self.summary.unchecked {
            log += &format!("Not checked: {function}: {why}\n");
        }
        let mut files = StoredFiles::from([(format!("{LOGS}/expose.log"), log.into_bytes())]);
        let mut witnesses = BTreeMap::new();
        for proven in &self.proven {
            let (change, mut witness) = (&proven.change, Witness::default());
            let hash = digest([&*change.file, change.text()]);
            witness.patch = format!("{PATCHES}/witness-{}.patch", &hash[..12]);
            witness.file.clone_from(&change.file);
            witness.test.clone_from(&proven.test);
            witness.checks.clone_from(&proven.checks);
            files.insert(witness.patch.clone(), change.patch(origin)?);
            witnesses.extend(proven.mutants.iter().map(|&it| (it, witness.clone())));
        }

        let core_is_named = results.run.core_is_named();
        let searched = &self.summary.searched;
        for result in results
            .mutants
            .iter_mut()
            .filter(|it| searched.contains(&it.mutant.id))
        {
            let position = mutants.iter().position(|it| it.id == result.mutant.id);
            let reason = position.map_or("it no longer exists", |at| &self.reasons[at]);
            let mut exposure = Exposure::default();
            exposure.witness = position.and_then(|at| witnesses.remove(&at));
            exposure.no_witness = exposure.witness.is_none().then(|| reason.to_owned());
            exposure.only_gains_findings =
                position.is_some_and(|at| self.only_gain_findings.contains(&at));
            result.exposure = exposure;
            result.update_advisory(core_is_named);
        }
        // A search that was cut short does not mend a law that an earlier one found broken.
        let laws = &mut results.run.broken_laws;
        laws.retain(|it| self.summary.unchecked.contains_key(&it.function));
        laws.splice(0..0, self.broken_laws.iter().cloned());
        Ok(files)
    }
}
