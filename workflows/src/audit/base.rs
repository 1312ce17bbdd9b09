//! The merge base as an audit needs it: its mutants, and the verdicts of some of them.

use std::collections::BTreeMap;

use mutate_harness::{
    Cache, Error as HarnessError, Harness, HarnessOptions, Plan, Request, Source,
};
use mutate_model::{Event, Mutant, MutantId, Stage, Verdict};
use mutate_operators::Discovery;

use crate::error::{Error, ErrorCause, Result};
use crate::project::Project;
use crate::run::JudgeOptions;

const REPEATS: u32 = 8;

pub(super) type Verdicts = BTreeMap<MutantId, Verdict>;

/// What could be had of the base, or a warning that says why not.
pub(super) type OrWarning<T> = std::result::Result<T, String>;

pub(super) struct Base {
    pub(super) discovery: Discovery,
    /// What earlier runs found.
    pub(super) kept: Verdicts,
    pub(super) harness: LazyHarness,
}

impl Base {
    /// Builds nothing, and so can run while the working tree is judged.
    pub(super) fn read(
        project: &Project,
        options: &JudgeOptions,
        source: Source,
    ) -> Result<OrWarning<Self>> {
        let cache = project.cache()?;
        let mut harness = Harness::open(&source, &cache, options.for_harness(project), &|_| {})?;
        let discovery = match discover(&mut harness, project, options)? {
            Ok(discovery) => discovery,
            Err(warning) => return Ok(Err(warning)),
        };
        Ok(Ok(Self {
            kept: harness.kept_verdicts(&discovery.mutants)?,
            discovery,
            harness: LazyHarness {
                source,
                cache,
                options: harness.options().clone(),
                prepare: harness.prepare().to_vec(),
                opened: None,
            },
        }))
    }
}

/// Opened only once the working tree has left its worktrees, so that the base's build is warm.
pub(super) struct LazyHarness {
    source: Source,
    cache: Cache,
    options: HarnessOptions,
    prepare: Vec<String>,
    opened: Option<Harness>,
}

impl LazyHarness {
    pub(super) fn open(&mut self) -> Result<&mut Harness> {
        let mut harness = match self.opened.take() {
            Some(harness) => harness,
            None => Harness::open(&self.source, &self.cache, self.options.clone(), &|_| {})?,
        };
        harness.set_prepare(self.prepare.clone());
        Ok(self.opened.insert(harness))
    }
}

/// Finds the base's mutants, and gives `harness` the base's own settings.
fn discover(
    harness: &mut Harness,
    project: &Project,
    options: &JudgeOptions,
) -> Result<OrWarning<Discovery>> {
    let workspace = harness.lay_out()?;
    // Else cargo would look further up, and could find the working tree itself.
    if !workspace.join("Cargo.toml").is_file() {
        return Ok(Err(
            "the base has no cargo workspace here, so every mutant counts as new.".to_owned(),
        ));
    }
    let settings_folder = project
        .settings_directory()
        .strip_prefix(&project.root)
        .map(|below| workspace.join(below));
    let start = settings_folder
        .ok()
        .filter(|it| it.is_dir())
        .unwrap_or(workspace);
    let read = Project::open(&start).and_then(|mut base| {
        let mut packages = options.filter.packages.clone();
        packages.retain(|name| base.check_package(name).is_ok());
        harness.set_options(options.for_harness(&base))?;
        harness.set_prepare(base.settings.prepare.clone());
        // The change may have added the paths that `--core` names.
        let exists = |entry: &&String| {
            base.root.join(entry).exists() || entry.contains(['*', '?', '[', '{'])
        };
        base.core_flag = project.core_flag.iter().filter(exists).cloned().collect();
        base.discover(&packages)
            .or_else(|error| match base.core_flag.is_empty() {
                true => Err(error),
                false => base.with_core(&[])?.discover(&packages),
            })
    });
    match read {
        Ok(discovery) => Ok(Ok(discovery)),
        Err(error) if matches!(error.caused_by(), ErrorCause::Request | ErrorCause::Tree) => {
            Ok(Err(format!(
                "the base cannot be read, so every mutant counts as new: {error}"
            )))
        }
        Err(error) => Err(error),
    }
}

/// The verdicts of `mutants` at the base.
pub(super) fn judge(
    harness: &mut Harness,
    discovery: &Discovery,
    mutants: &[Mutant],
    observer: &(dyn Fn(Event) + Sync),
) -> Result<OrWarning<Verdicts>> {
    let mut plan = Plan::default();
    plan.arm_switches = discovery.arm_switches().clone();
    let request = Request {
        mutants,
        sources: &discovery.sources,
        test_code: &discovery.test_code,
    };
    let relay = |event: Event| match event {
        Event::Warning(warning) => observer(Event::Warning(&format!("at the base: {warning}"))),
        _ => observer(event),
    };
    observer(Event::Stage(Stage::Base));
    let mut findings = harness.judge_with(request, &plan, &relay);
    // A change may be the very one that mends the base's tests.
    if matches!(findings, Err(HarnessError::UnmutatedTests { .. })) {
        let mut options: HarnessOptions = harness.options().clone();
        options.suite.skip_failing = true;
        harness.set_options(options)?;
        findings = harness.judge_with(request, &plan, &relay);
    }
    match findings.map_err(Error::from) {
        Ok(findings) if findings.interrupted => Err(HarnessError::Interrupted.into()),
        Ok(findings) => Ok(Ok(findings
            .evidence
            .into_iter()
            .map(|(id, it)| (id, it.judgement.verdict))
            .collect())),
        Err(Error::Harness(HarnessError::NoTests { .. })) => Ok(Ok(mutants
            .iter()
            .map(|it| (it.id.clone(), Verdict::Missed))
            .collect())),
        Err(error) if matches!(error.caused_by(), ErrorCause::Request | ErrorCause::Tree) => {
            let cause = error.to_string();
            let cause = cause.lines().take(2).collect::<Vec<_>>().join(" ");
            Ok(Err(format!(
                "only a review can excuse a gap, because at the base {cause}"
            )))
        }
        Err(error) => Err(error),
    }
}

/// The mutants whose verdict at the base is a matter of chance, as when a test draws unseeded random numbers.
///
/// Each is judged again as several copies, which share one build.
pub(super) fn unsteady<'a>(
    harness: &mut Harness,
    discovery: &Discovery,
    suspects: &[(&'a Mutant, Verdict)],
) -> Result<Vec<&'a MutantId>> {
    let copies_of = |mutant: &'a Mutant| {
        let id = move |copy| MutantId::new(mutant.id.as_str(), "", "", "", "", copy);
        (0..REPEATS).map(move |copy| Mutant {
            id: id(copy),
            ..mutant.clone()
        })
    };
    let copies: Vec<Mutant> = suspects
        .iter()
        .flat_map(|(mutant, _)| copies_of(mutant))
        .collect();
    let verdicts = judge(harness, discovery, &copies, &|_| {})?.unwrap_or_default();
    let varies = |(mutant, first): &&(&'a Mutant, Verdict)| {
        copies_of(mutant).any(|copy| verdicts.get(&copy.id).is_some_and(|again| again != first))
    };
    Ok(suspects
        .iter()
        .filter(varies)
        .map(|(mutant, _)| &mutant.id)
        .collect())
}
