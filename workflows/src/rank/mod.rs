//! `mutate rank`: which of several attempted fixes is safe to take.

mod attempt;
mod base;
mod expectations;
mod scenario;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::Instant;

use mutate_harness::{CommandHarness, EarlierTree, Source};
use mutate_model::{
    Candidate, CandidateStatus, Decision, Event, RANK_FORMAT, RankRun, RankedScenario, Ranking,
    Stage, did_you_mean, digest,
};

use crate::cases::{CaseFile, replay};
use crate::error::{Error, Result};
use crate::project::{CaseRoot, OutFolder, OutputFiles, StoredFiles};
use crate::user_file::UserFile;
use attempt::{Attempt, apply};
use base::Base;
use scenario::{CandidateEntry, Scenario};

#[derive(Clone, Debug, Default)]
pub struct RankOptions {
    /// At least one.
    pub files: Vec<PathBuf>,
    /// Ids of candidates; all where empty.
    pub only: Vec<String>,
    /// Seconds for each command and each test process, in place of the files'.
    pub timeout: Option<f64>,
    /// The out folder of the first scenario's project where absent.
    pub out: Option<OutFolder>,
}

/// Ranks each scenario's candidates, and writes the results with the report that `markdown` makes.
pub fn rank(
    options: &RankOptions,
    markdown: &dyn Fn(&Ranking) -> String,
    observer: &dyn Fn(Event),
) -> Result<(Ranking, OutFolder)> {
    let started = Instant::now();
    let scenarios = read_all(options)?;
    let case_roots = scenarios.iter().map(|scenario| {
        let cases = scenario.written.cases.as_ref();
        CaseRoot::of(&cases.map_or(scenario.file.path.clone(), |it| scenario.path(it)))
    });
    let case_roots: Vec<CaseRoot> = case_roots.collect::<Result<_>>()?;
    let out = case_roots[0].claim(options.out.as_ref(), OutputFiles::RANK)?;

    let mut evidence = StoredFiles::new();
    let (mut ranked, mut candidates) = (Vec::new(), Vec::new());
    for (scenario, case_root) in scenarios.iter().zip(&case_roots) {
        let (outcome, tried) = rank_scenario(scenario, case_root, &out, &mut evidence, observer)?;
        ranked.push(outcome);
        candidates.extend(tried);
    }
    let stops = ranked.iter().any(|it| it.decision == Decision::Stop);
    let ranking = Ranking {
        format: RANK_FORMAT,
        run: RankRun {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            seconds: started.elapsed().as_secs_f64(),
        },
        decision: if stops {
            Decision::Stop
        } else {
            Decision::Selected
        },
        selected: ranked.iter().flat_map(|it| it.selected.clone()).collect(),
        scenarios: ranked,
        candidates,
    };
    OutputFiles::RANK.write(&out, &ranking, markdown(&ranking), evidence)?;
    Ok((ranking, out))
}

/// Every mistake that can be seen in the files is reported before any time is spent.
fn read_all(options: &RankOptions) -> Result<Vec<Scenario>> {
    let mut scenarios: Vec<Scenario> = Vec::new();
    for path in &options.files {
        let scenario = Scenario::read(path, options.timeout)?;
        if scenarios.iter().any(|it| it.name == scenario.name) {
            let name = &scenario.name;
            let message = format!("two scenarios are called `{name}`. Give each its own `name`.");
            return Err(scenario.file.error_about("name", message));
        }
        scenarios.push(scenario);
    }
    let entries = scenarios.iter().flat_map(|it| &it.written.candidates);
    let ids = entries.map(|it| it.id.get_ref().as_str());
    if let Some(id) = (options.only.iter()).find(|id| !ids.clone().any(|it| it == *id)) {
        let message = format!("there is no candidate `{id}`.{}", did_you_mean(id, ids));
        return Err(Error::BadRequest(message));
    }
    let is_chosen =
        |it: &CandidateEntry| options.only.is_empty() || options.only.contains(it.id.get_ref());
    scenarios.retain_mut(|scenario| {
        scenario.written.candidates.retain(is_chosen);
        !scenario.written.candidates.is_empty()
    });
    Ok(scenarios)
}

fn rank_scenario(
    scenario: &Scenario,
    case_root: &CaseRoot,
    out: &OutFolder,
    evidence: &mut StoredFiles,
    observer: &dyn Fn(Event),
) -> Result<(RankedScenario, Vec<Candidate>)> {
    observer(Event::Stage(Stage::Snapshot));
    let written = &scenario.written;
    let of_project = case_root
        .project
        .as_ref()
        .map(|it| it.settings.suite.clone());
    let mut suite = written.suite.clone().or(of_project).unwrap_or_default();
    suite.timeout = scenario.timeout.or(suite.timeout);
    let harness = CommandHarness::open(
        &source(scenario, case_root, out)?,
        &case_root.cache()?,
        &suite,
    )?;
    let revision = harness.tree().origin().revision.as_deref();
    let read = |entry| patch_of(scenario, entry, case_root, revision);
    let patches: Vec<Vec<u8>> = written.candidates.iter().map(read).collect::<Result<_>>()?;
    let plant = written.plant.as_ref().map(|name| {
        apply(harness.tree(), &scenario.read_patch(name)?)?.map_err(|why| {
            scenario.error(name, format!("`{name}` does not apply to the base:\n{why}"))
        })
    });
    let planted = plant.transpose()?;
    let tree = planted.as_ref().unwrap_or(harness.tree());
    let base = Base::examine(scenario, case_root, &harness, tree, &suite, observer)?;

    observer(Event::Stage(Stage::Candidates));
    observer(Event::Planned {
        mutants: patches.len(),
    });
    let (mut candidates, mut last_passing) = (Vec::new(), None);
    for (entry, patch) in written.candidates.iter().zip(&patches) {
        let attempt = Attempt::make(&base, patch, blank_record(scenario, entry))?;
        let mut record = attempt.record;
        if attempt.passes_the_suite && record.target.as_ref().is_some_and(|it| it.passes) {
            last_passing = Some(record.id.clone());
        }
        let name = format!("{}/{}.log", scenario.name, record.id);
        let log = format!("{}\n{}\n", attempt.log, record.reason);
        record.log = OutputFiles::RANK.add(evidence, &name, log.into_bytes());
        let outcome = match record.status {
            CandidateStatus::Outranked => "passes every gate".to_owned(),
            rejected => rejected.to_string(),
        };
        observer(Event::Settled(&record.id, &outcome));
        candidates.push(record);
    }
    let selected = select(&mut candidates);
    Ok((
        describe(scenario, &base, selected, last_passing),
        candidates,
    ))
}

fn source(scenario: &Scenario, case_root: &CaseRoot, out: &OutFolder) -> Result<Source> {
    // The working tree's case file is read only to learn which ignored files to copy.
    let read = |name| {
        UserFile::read(&scenario.path(name))
            .and_then(|file| CaseFile::parse(file, None))
            .ok()
    };
    let cases = scenario.written.cases.as_ref().and_then(read);
    let mut source = case_root.source(out, cases.iter().flat_map(CaseFile::inputs))?;
    (source.copy_ignored).extend(cases.iter().flat_map(|it| it.copy_ignored().to_vec()));
    if let Some(base) = &scenario.written.base {
        let is_input = |path: &Path| !source.left_out.iter().any(|it| path.starts_with(it));
        let earlier = EarlierTree::at(case_root.workspace(), base.get_ref(), &is_input)?;
        source.earlier = earlier.map_err(|why| scenario.error(base, why))?;
    }
    Ok(source)
}

fn patch_of(
    scenario: &Scenario,
    entry: &CandidateEntry,
    case_root: &CaseRoot,
    base: Option<&str>,
) -> Result<Vec<u8>> {
    match (&entry.patch, &entry.branch) {
        (Some(patch), _) => scenario.read_patch(patch),
        (None, Some(branch)) => {
            EarlierTree::branch_as_patch(case_root.workspace(), base, branch.get_ref())
                .map_err(|why| scenario.error(branch, why))
        }
        (None, None) => Ok(Vec::new()),
    }
}

fn blank_record(scenario: &Scenario, entry: &CandidateEntry) -> Candidate {
    let (file, id) = (&scenario.file.path, entry.id.get_ref());
    Candidate {
        id: id.clone(),
        scenario: scenario.name.clone(),
        hypothesis: entry.hypothesis.clone(),
        replay: replay("rank", file, ["--candidate", id], scenario.timeout),
        ..Candidate::default()
    }
}

/// Marks the best of those that pass every gate, and returns their ids in alphabetical order.
fn select(candidates: &mut [Candidate]) -> Vec<String> {
    let score = |it: &Candidate| (it.new_families.len(), Reverse(it.cost.lines));
    let safe = (candidates.iter_mut()).filter(|it| it.status == CandidateStatus::Outranked);
    let safe: Vec<&mut Candidate> = safe.collect();
    let best = safe.iter().map(|it| score(it)).max().unwrap_or_default();
    let mut selected = Vec::new();
    for candidate in safe {
        let comparison = match score(candidate) {
            own if own == best => {
                candidate.status = CandidateStatus::Selected;
                selected.push(candidate.id.clone());
                "and none that does is better"
            }
            (families, _) if families < best.0 => "but another newly covers more families",
            _ => "but another covers as many families with a smaller patch",
        };
        candidate.reason = format!("passes every gate, {comparison}");
    }
    selected.sort();
    selected
}

fn describe(
    scenario: &Scenario,
    base: &Base,
    selected: Vec<String>,
    last_passing: Option<String>,
) -> RankedScenario {
    let (written, origin) = (&scenario.written, base.tree.origin());
    let target = written.target.as_ref().or(written.target_test.as_ref());
    let target = target.map(ToString::to_string).unwrap_or_default();
    let counted = base.answers.iter().map(|(index, _)| &base.cases[*index].id);
    let tests = base.tests.passed.iter().map(|test| &test.name);
    let failing = base.tests.failed.keys().chain(base.tests.troubled.keys());
    RankedScenario {
        name: scenario.name.clone(),
        file: scenario.file.path.display().to_string(),
        revision: origin.revision.clone(),
        tree: origin.tree.clone(),
        expectations: digest(
            [&base.expectations.hash, &target]
                .into_iter()
                .chain(counted)
                .chain(tests),
        ),
        tests: base.tests.passed.len(),
        failing_at_base: failing.map(|test| test.name.clone()).collect(),
        decision: if selected.is_empty() {
            Decision::Stop
        } else {
            Decision::Selected
        },
        first: written.candidates[0].id.to_string(),
        target,
        selected,
        last_passing,
    }
}
