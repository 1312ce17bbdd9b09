//! The pre-merge gate: judges the working tree, and asks of each gap whether the change made it.

mod base;
mod comparison;
mod gate;
mod pairing;

use std::path::Path;

use mutate_harness::{EarlierTree, Source, side_by_side};
use mutate_model::{Audit, Event, RunResults};

use self::base::Base;
use crate::error::{ErrorCause, Result};
use crate::project::{Bundle, OutFolder, Project, is_baseline_file};
use crate::run::{JudgeOptions, Run};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AuditOptions {
    /// The revision that the change will be merged into.
    pub base: String,
}

impl AuditOptions {
    pub fn against(base: &str) -> Self {
        Self {
            base: base.to_owned(),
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
    Run::start(project, options, out, observer, |run| {
        compare(run, &audit.base)
    })
}

fn compare(run: &Run, revision: &str) -> Result<Bundle> {
    let baselines = run.project.baselines();
    let is_input = |path: &Path| {
        !is_baseline_file(path, &baselines)
            && !run.source.left_out.iter().any(|it| path.starts_with(it))
    };
    let earlier = EarlierTree::merge_base(&run.project.root, revision, &is_input)?;
    let unaffected = earlier.has_the_same_inputs();

    let (chosen, base_source) = match unaffected {
        true => (Vec::new(), None),
        false => {
            let source = Source {
                earlier: Some(earlier.clone()),
                ..run.source.clone()
            };
            (run.chosen.clone(), Some(source))
        }
    };
    // Opened first, so that it is the one to get the warm builds.
    let harness = run.open_harness()?;
    let (project, options) = (run.project, run.options);
    let (base, bundle) = side_by_side(
        || base_source.map(|source| Base::read(project, options, source)),
        || run.judge(harness, chosen),
    );
    let mut bundle = bundle?;
    let results = &mut bundle.results;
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
