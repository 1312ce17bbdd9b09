//! `--missed`: narrows a run to the mutants that the last one Missed.

use std::collections::BTreeSet;

use mutate_model::{Event, MutantId, RunResults, Verdict};

use super::options::JudgeOptions;
use crate::error::Result;
use crate::project::Project;

/// `options` for just those mutants, with the last run's test arguments unless it has its own.
/// Absent where none of them is left.
pub fn narrow_to_missed(
    project: &Project,
    mut options: JudgeOptions,
    last: &RunResults,
    observer: &dyn Fn(Event),
) -> Result<Option<JudgeOptions>> {
    let selector = options.filter.selector(project)?;
    let today = selector.choose(&selector.discover(project, &|_| {})?.mutants)?;
    let today: BTreeSet<&MutantId> = today.iter().map(|mutant| &mutant.id).collect();
    let missed = (last.mutants.iter()).filter(|it| it.judgement.verdict == Verdict::Missed);
    let ids = missed.map(|result| &result.mutant.id);
    let (found, gone): (Vec<_>, Vec<_>) = ids.partition(|id| today.contains(id));
    if !gone.is_empty() {
        let count = gone.len();
        observer(Event::Warning(&format!(
            "{count} of the last run's Missed mutants are gone, renamed or filtered out. Run without `--missed` to judge them."
        )));
    }
    options.filter.mutants = found.iter().map(ToString::to_string).collect();
    if options.cargo_args.is_empty() {
        let from_dashes = last.run.replay_args.iter().skip_while(|arg| *arg != "--");
        options.cargo_args = from_dashes.skip(1).cloned().collect();
    }
    Ok((!found.is_empty()).then_some(options))
}
