//! The main command: finds the mutants, judges them, and writes the results.

mod budget;
mod equivalence;
mod options;
mod rerun;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use mutate_harness::{Evidence, Harness, Plan, Request, Source};
use mutate_model::{
    Budget, Event, Infection, Judged, Mutant, MutantId, MutantResult, Reason, RunDetails, RunInfo,
    RunResults, digest,
};
use mutate_operators::{CATALOGUE_VERSION, Discovery};

pub use self::options::JudgeOptions;
pub(crate) use self::options::cores;
pub use self::rerun::narrow_to_missed;
use crate::baseline::Expectations;
use crate::error::Result;
use crate::project::{
    Bundle, LOGS, OutFolder, PATCHES, Project, Selector, StoredFiles, operator_uses, stored_source,
    texts_of,
};

/// Judges the chosen mutants and writes the results to `out`, even those of an interrupted run.
pub fn judge_mutants(
    project: &Project,
    options: &JudgeOptions,
    out: &OutFolder,
    observer: &(dyn Fn(Event) + Sync),
) -> Result<RunResults> {
    Run::start(project, options, out, observer, |run| {
        let harness = run.open_harness()?;
        let (mut bundle, _) = run.judge(harness, run.chosen.clone(), Vec::new(), |_| true)?;
        run.expectations.apply(&mut bundle.results, |_| false);
        Ok(bundle)
    })
}

/// A run whose source has been read.
pub(crate) struct Run<'a> {
    pub(crate) project: &'a Project,
    pub(crate) options: &'a JudgeOptions,
    pub(crate) selector: Selector<'a>,
    pub(crate) discovery: &'a Discovery,
    pub(crate) chosen: Vec<Mutant>,
    pub(crate) expectations: Expectations<'a>,
    pub(crate) source: Source,
    out: &'a OutFolder,
    started: Instant,
    pub(crate) observer: &'a (dyn Fn(Event) + Sync),
}

impl Run<'_> {
    /// Reads the source and the baseline, has `work` make the results, and writes them to `out`.
    pub(crate) fn start(
        project: &Project,
        options: &JudgeOptions,
        out: &OutFolder,
        observer: &(dyn Fn(Event) + Sync),
        work: impl FnOnce(&Run) -> Result<Bundle>,
    ) -> Result<RunResults> {
        let started = Instant::now();
        let selector = options.filter.selector(project)?;
        let discovery = selector.discover(project, observer)?;
        let chosen = selector.choose(&discovery.mutants)?;
        let expectations = Expectations::load(project, &options.filter, &discovery)?;
        let read = started.elapsed().as_secs_f64();
        out.claim()?;
        let source = project.source(out, discovery.sources.keys())?;

        let mut bundle = work(&Run {
            project,
            options,
            selector,
            discovery: &discovery,
            chosen,
            expectations,
            source,
            out,
            started,
            observer,
        })?;
        bundle.results.run.timings.read = read;
        bundle.results.run.timings.total = started.elapsed().as_secs_f64();
        out.write(&bundle)?;
        Ok(bundle.results)
    }

    pub(crate) fn open_harness(&self) -> Result<Harness> {
        (self.options).open_harness(self.project, &self.source, self.observer)
    }

    /// Judges those of `chosen` that fall in the run's shard, and returns also the `probes` that no
    /// test reaches. Dropping `harness` frees its worktrees.
    pub(crate) fn judge(
        &self,
        harness: Harness,
        mut chosen: Vec<Mutant>,
        probes: Vec<Mutant>,
        wants_infection: impl Fn(&Mutant) -> bool,
    ) -> Result<(Bundle, BTreeSet<MutantId>)> {
        let mut run = self.describe(&harness, &chosen);
        chosen.retain(|mutant| self.options.filter.is_in_shard(mutant));
        let mut plan = Plan::default();
        plan.arm_switches = self.discovery.arm_switches().clone();
        plan.probes = probes.iter().map(|probe| probe.id.clone()).collect();
        let watch = |it: &Mutant| Some((it.id.clone(), self.discovery.workspace().watch(it)?));
        let watched = chosen.iter().filter(|it| wants_infection(it));
        plan.watches = watched.filter_map(watch).collect();
        let mut sources = self.discovery.sources.clone();
        for file in &self.discovery.workspace().files {
            if probes.iter().any(|probe| probe.file == file.path) {
                sources.insert(file.path.clone(), file.text.clone());
            }
        }
        let mut in_order = chosen.clone();
        if let Some(seconds) = self.options.budget {
            let last = self
                .out
                .read_results()
                .map(|it| it.mutants)
                .unwrap_or_default();
            budget::likeliest_gaps_first(&mut in_order, &last, self.discovery.core().named);
            let budget = Duration::try_from_secs_f64(seconds).ok();
            plan.deadline = budget.and_then(|budget| self.started.checked_add(budget));
        }
        in_order.extend(probes);
        let request = Request {
            mutants: &in_order,
            sources: &sources,
            test_code: &self.discovery.test_code,
        };
        let mut findings = harness.judge_with(request, &plan, self.observer)?;
        let mut unreached = plan.probes;
        unreached.retain(|id| {
            (findings.evidence.get(id))
                .is_some_and(|it| it.judgement.reason == Some(Reason::NotReached))
        });
        // The suite may have fallen back to the default members.
        run.commands = vec![harness.command_line()];
        run.interrupted = findings.interrupted;
        run.timings = findings.timings;
        run.tests = findings.tests;
        run.excluded_tests = findings.excluded_tests;
        run.warnings = [self.discovery.warnings.clone(), findings.warnings].concat();

        let infections = harness.kept_infections(&chosen)?;
        let mut files = StoredFiles::new();
        let (mut results, mut budget) = (Vec::new(), Budget::default());
        for mutant in chosen {
            match findings.evidence.remove(&mutant.id) {
                Some(evidence) => {
                    results.push(self.record(mutant, evidence, &harness, &mut files)?)
                }
                None => budget.left.push(mutant),
            }
        }
        for result in &mut results {
            let infection = infections.get(&result.mutant.id).copied();
            let is_reached = result.judgement.reason == Some(Reason::Reached);
            result.infection = is_reached.then(|| infection.unwrap_or(Infection::Unknown));
        }
        if let Some(seconds) = self.options.budget {
            budget.seconds = seconds;
            run.budget = Some(budget);
        }
        let mut bundle = Bundle {
            results: RunResults::new(run, results),
            files,
        };
        equivalence::prove(self, &harness, &mut bundle)?;
        Ok((bundle, unreached))
    }

    /// Adds the mutant's patch, log and source to `files`.
    fn record(
        &self,
        mutant: Mutant,
        evidence: Evidence,
        harness: &Harness,
        files: &mut StoredFiles,
    ) -> Result<MutantResult> {
        let (pristine, mutated) = texts_of(&mutant, self.discovery);
        let patch = format!("{PATCHES}/{}.patch", mutant.id);
        let log = format!("{LOGS}/{}.log", mutant.id);
        let diff = harness.origin().patch(&mutant.file, pristine, &mutated)?;
        files.insert(patch.clone(), diff);
        files.insert(log.clone(), evidence.log.into_bytes());
        (files.entry(stored_source(&mutant.file))).or_insert_with(|| pristine.into());
        let mut result = MutantResult::from(Judged {
            mutant,
            judgement: evidence.judgement,
            patch,
            log,
            accepted: None,
            standing: Default::default(),
        });
        result.update_advisory(self.discovery.core().named);
        Ok(result)
    }

    /// What is known of the run before any mutant is judged.
    fn describe(&self, harness: &Harness, chosen: &[Mutant]) -> RunDetails {
        let (origin, options) = (harness.origin(), self.options);
        let mut run = RunDetails::from(RunInfo {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            catalogue: CATALOGUE_VERSION,
            revision: origin.revision.clone(),
            dirty: origin.dirty,
            tree: origin.tree.clone(),
            workspace: origin.workspace.display().to_string(),
            toolchain: harness.toolchain().to_owned(),
            replay_args: options.replay_args(self.project),
            settings: options.settings(self.project),
            operators: operator_uses(&options.filter, &self.discovery.mutants, chosen),
            chosen: chosen.len(),
            chosen_hash: digest(chosen.iter().map(|mutant| mutant.id.as_str())),
            shard: options.filter.shard,
            ..RunInfo::default()
        });
        run.core = Some(self.discovery.core().clone());
        run.prepare.clone_from(&self.project.settings.prepare);
        run.partial = self.selector.is_partial();
        run
    }
}
