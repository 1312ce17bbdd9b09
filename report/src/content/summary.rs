//! What every report says about the run as a whole.

use std::collections::{BTreeMap, BTreeSet};

use mutate_model::{Change, Judged, Reason, Results, Verdict};

use crate::text::{counted, some_of};
use crate::content::wording::short_name;

/// How many mutants of one operator got each verdict, in the order of `Verdict::ALL`.
pub(crate) struct Tally<'a> {
    /// Absent in the row for all operators.
    pub(crate) operator: Option<&'a str>,
    pub(crate) counts: [usize; Verdict::ALL.len()],
}

impl Tally<'_> {
    pub(crate) fn label(&self) -> &str {
        self.operator.unwrap_or("all")
    }
}

/// A row for each operator with a mutant, in the catalogue's order, and one for all of several.
pub(crate) fn tallies(results: &Results) -> Vec<Tally<'_>> {
    let tally = |operator: Option<_>| Tally {
        operator,
        counts: Verdict::ALL.map(|verdict| {
            count(results, |judged| {
                judged.judgement.verdict == verdict
                    && operator.is_none_or(|name| judged.mutant.operator == name)
            })
        }),
    };
    let asked = results.run.operators.iter().map(|used| &used.name);
    let judged = results.mutants.iter().map(|judged| &judged.mutant.operator);
    let mut seen = BTreeSet::new();
    let mut rows: Vec<Tally> = (asked.chain(judged))
        .filter(|name| seen.insert(*name))
        .map(|name| tally(Some(name.as_str())))
        .filter(|row| row.counts.iter().any(|&count| count > 0))
        .collect();
    if rows.len() > 1 {
        rows.push(tally(None));
    }
    rows
}

pub(crate) fn count(results: &Results, holds: impl Fn(&Judged) -> bool) -> usize {
    let mutants = results.mutants.iter();
    mutants.filter(|judged| holds(judged)).count()
}

/// The operators that had no site, each with the reason.
pub(crate) fn not_applicable(results: &Results) -> Vec<(&str, &str)> {
    (results.run.operators.iter())
        .filter_map(|used| Some((used.name.as_str(), used.not_applicable.as_deref()?)))
        .collect()
}

/// What a reader needs in order to weigh the counts, a sentence each.
pub(crate) fn notes(results: &Results) -> Vec<String> {
    let run = &results.run;
    let judged = results.mutants.len();
    let stated =
        |number: usize, sentence: &str| (number > 0).then(|| format!("{sentence}: {number}."));
    let changed = |change| count(results, |it| it.standing.change == Some(change));
    let reused = count(results, |it| it.judgement.reused);
    let notes = [
        (run.interrupted)
            .then(|| "The run was interrupted, so some mutants have no verdict.".into()),
        (run.shard)
            .map(|shard| format!("This is shard {shard}: {judged} of {} mutants.", run.chosen)),
        (reused > 0).then(|| {
            format!("Verdicts reused from a run with the same inputs: {reused} of {judged}.")
        }),
        (!run.excluded_tests.is_empty()).then(|| {
            let tests = some_of(&run.excluded_tests, 3);
            format!("Left out because they fail with no mutant: {tests}.")
        }),
        stated(
            count(results, |it| it.accepted.is_some()),
            "Accepted by a review",
        ),
        stated(
            count(results, |it| it.standing.lapsed.is_some()),
            "Reviews that lapsed because their function changed",
        ),
        stated(
            changed(Change::OldGap),
            "Gaps that the base had too, which fail nothing",
        ),
        stated(changed(Change::NewlyDetected), "Newly detected"),
        guarded_by_examples_only(results),
    ];
    notes.into_iter().flatten().collect()
}

fn guarded_by_examples_only(results: &Results) -> Option<String> {
    let mut drew_one = BTreeMap::new();
    for Judged {
        mutant, judgement, ..
    } in &results.mutants
    {
        if matches!(judgement.verdict, Verdict::Detected | Verdict::Missed) {
            *drew_one.entry(&mutant.function).or_insert(false) |=
                judgement.reason == Some(Reason::Counterexample);
        }
    }
    let without: Vec<String> = (drew_one.iter())
        .filter(|(_, drew)| !**drew)
        .map(|(function, _)| short_name(function))
        .collect();
    let all = counted(drew_one.len(), "mutated function");
    let extent = match without.len() {
        0 => return None,
        every if every == drew_one.len() => String::new(),
        some => format!(" in {some} of the {all}"),
    };
    let names = some_of(&without, 3);
    Some(format!(
        "No mutant drew a counterexample{extent}, so at best examples guard {names}."
    ))
}
