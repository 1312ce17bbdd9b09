//! The pre-merge gate: judges the working tree, and asks of each gap whether the change made it.

mod base;
mod comparison;
mod gate;
mod pairing;
mod unexamined;
mod unjoined;

use std::path::Path;

use mutate_harness::{EarlierTree, Source, side_by_side};
use mutate_model::{Audit, Event, Mutant, RunResults, Tier};

use self::base::Base;
use self::unexamined::ChangedCode;
use crate::error::{ErrorCause, Result};
use crate::project::{Bundle, OutFolder, Project, is_baseline_file};
use crate::run::{JudgeOptions, Run};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AuditOptions {
    /// The revision that the change will be merged into.
    pub base: String,
    /// Whether changed code that was not examined fails the audit.
    pub strict: bool,
}

impl AuditOptions {
    pub fn against(base: &str) -> Self {
        Self {
            base: base.to_owned(),
            strict: false,
        }
    }
}

/// Compares the working tree with the merge base, and writes the results to `out`.
pub fn audit_change(
    project: &Project,
    options: &JudgeOptions,
    audit: &AuditOptions,
    out: &OutFolder,
    observer: &(dyn Fn(Event) + Sync),
) -> Result<RunResults> {
    Run::start(project, options, out, observer, |run| compare(run, audit))
}

fn compare(run: &Run, audit: &AuditOptions) -> Result<Bundle> {
    let revision = &audit.base;
    let baselines = run.project.baselines();
    let is_input = |path: &Path| {
        !is_baseline_file(path, &baselines)
            && !run.source.left_out.iter().any(|it| path.starts_with(it))
    };
    let earlier = EarlierTree::merge_base(&run.project.root, revision, &is_input)?;
    let unaffected = earlier.has_the_same_inputs();

    let (chosen, base_source): (Vec<Mutant>, _) = match unaffected {
        true => (Vec::new(), None),
        false => {
            let source = Source {
                earlier: Some(earlier.clone()),
                ..run.source.clone()
            };
            let is_judged = |it: &&Mutant| {
                it.tier() == Tier::Named
                    || earlier.differs_in(&run.project.root.join(&it.file))
                    || run.expectations.is_required(&it.id)
                    || !run.options.filter.mutants.is_empty()
            };
            (
                run.chosen.iter().filter(is_judged).cloned().collect(),
                Some(source),
            )
        }
    };
    let changed = ChangedCode::since(&earlier, run);
    // Measuring infections takes another build, so it is skipped for unchanged lines and advisory mutants.
    let core_is_named = run.discovery.core().named;
    let wants_infection =
        |it: &Mutant| (core_is_named || it.tier() == Tier::Named) && changed.touches(it);
    // Opened first, so that it is the one to get the warm builds.
    let harness = run.open_harness()?;
    let (project, options) = (run.project, run.options);
    let (base, judged) = side_by_side(
        || base_source.map(|source| Base::read(project, options, source)),
        || run.judge(harness, chosen.clone(), changed.probes(), wants_infection),
    );
    let (mut bundle, unreached) = judged?;
    let results = &mut bundle.results;
    results.run.unexamined = changed.unexamined(&chosen, &results.mutants, &unreached);
    results.run.strict = audit.strict;
    let mut lost_sites = Vec::new();
    match base {
        None => results.run.operators.clear(),
        Some(_) if results.run.interrupted => {}
        Some(base) => match base.and_then(|base| run.compare_with(base, results)) {
            Err(error) if error.caused_by() == ErrorCause::Interruption => {
                results.run.interrupted = true
            }
            lost => lost_sites = lost?,
        },
    }
    results.run.audit = Some(Audit {
        base: revision.to_owned(),
        merge_base: earlier.commit.clone(),
        unaffected,
        lost_sites,
    });
    run.expectations
        .apply(results, |review| earlier.differs_in(review));
    Ok(bundle)
}
