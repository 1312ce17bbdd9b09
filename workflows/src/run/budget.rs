//! Orders mutants for `--budget`, the likeliest gaps first.

use std::collections::{BTreeMap, BTreeSet};

use mutate_model::{Mutant, MutantId, MutantResult, Tier, Verdict};

use crate::renames::{Name, name_of};

/// `last` holds the verdicts of the previous run, if there was one.
pub(super) fn likeliest_gaps_first(
    mutants: &mut [Mutant],
    last: &[MutantResult],
    core_is_named: bool,
) {
    let is_missed = |it: &&MutantResult| it.judgement.verdict == Verdict::Missed;
    let with_gaps: BTreeSet<Name> = last
        .iter()
        .filter(is_missed)
        .map(|it| name_of(&it.mutant))
        .collect();
    let by_id: BTreeMap<&MutantId, &MutantResult> =
        last.iter().map(|it| (&it.mutant.id, it)).collect();
    mutants.sort_by_cached_key(|mutant| {
        let is_wide = mutant.tier() == Tier::Wide;
        let rank = match by_id.get(&mutant.id) {
            Some(earlier) if is_missed(earlier) => 0,
            Some(earlier) if earlier.mutant.body_hash == mutant.body_hash => 3,
            _ if with_gaps.contains(&name_of(mutant)) => 1,
            _ => 2,
        };
        (is_wide && !core_is_named, rank, is_wide)
    });
}
