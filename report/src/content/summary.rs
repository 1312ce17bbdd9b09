//! The counts of a run, and the notes that a reader needs in order to weigh them.

use std::collections::{BTreeMap, BTreeSet};

use mutate_model::{Change, Core, MutantResult, Reason, RunResults, Tier, Verdict};

use super::finding::Status;
use super::wording::short_name;
use crate::text::{plain, some_of};

/// A longer list is cut short. `mutate inventory` has all of it.
const MOST_CORE_PATHS: usize = 8;

/// How many mutants got each verdict, in the order of `Verdict::ALL`.
pub(crate) struct Tally<'a> {
    pub(crate) of: Counted<'a>,
    pub(crate) counts: [usize; Verdict::ALL.len()],
}

#[derive(Clone, Copy)]
pub(crate) enum Counted<'a> {
    Operator(&'a str),
    Tier(Tier),
    All,
}

impl Tally<'_> {
    pub(crate) fn label(&self) -> String {
        match self.of {
            Counted::Operator(name) => name.to_owned(),
            Counted::Tier(tier) => format!("all {tier}"),
            Counted::All => "all".to_owned(),
        }
    }
}

pub(crate) fn tally<'a>(results: &RunResults, of: Counted<'a>) -> Tally<'a> {
    let is_counted = |result: &MutantResult| match of {
        Counted::Operator(name) => result.mutant.operator == name,
        Counted::Tier(tier) => result.tier == tier,
        Counted::All => true,
    };
    let counts = Verdict::ALL.map(|verdict| {
        count(results, |it| {
            it.judgement.verdict == verdict && is_counted(it)
        })
    });
    Tally { of, counts }
}

/// A row for each operator with a mutant, in the catalogue's order, and then the totals.
pub(crate) fn tallies(results: &RunResults) -> Vec<Tally<'_>> {
    let asked = results.run.operators.iter().map(|used| &used.name);
    let judged = results.mutants.iter().map(|it| &it.mutant.operator);
    let mut seen = BTreeSet::new();
    let operators = asked.chain(judged).filter(|name| seen.insert(*name));
    let has_wide = results.mutants.iter().any(|it| it.tier == Tier::Wide);
    let tiers = [Tier::Named, Tier::Wide].into_iter().filter(|_| has_wide);
    let mut rows: Vec<Tally> = (operators.map(|name| Counted::Operator(name)))
        .chain(tiers.map(Counted::Tier))
        .map(|of| tally(results, of))
        .filter(|row| row.counts.iter().any(|&count| count > 0))
        .collect();
    if rows.len() > 1 {
        rows.push(tally(results, Counted::All));
    }
    rows
}

pub(crate) fn count(results: &RunResults, holds: impl Fn(&MutantResult) -> bool) -> usize {
    let mutants = results.mutants.iter();
    mutants.filter(|result| holds(result)).count()
}

/// The operators that had no site, each with the reason.
pub(crate) fn not_applicable(results: &RunResults) -> Vec<(&str, &str)> {
    (results.run.operators.iter())
        .filter_map(|used| Some((used.name.as_str(), used.not_applicable.as_deref()?)))
        .collect()
}

/// One line that says which core was guessed and how to change it. Empty for a named core.
pub fn core_note(core: &Core) -> String {
    let how = "--core PATH, or `core` in mutants.toml";
    plain(&match (&core.paths[..], &core.candidates[..]) {
        _ if core.named => String::new(),
        ([], []) => format!("No core was guessed. Name the analysis code with {how}."),
        ([], candidates) => format!(
            "No core was guessed. The likeliest places are {}: name the analysis code with {how}.",
            some_of(candidates, MOST_CORE_PATHS)
        ),
        (paths, _) => format!(
            "Guessed core: {}. Change it with {how}.",
            some_of(paths, MOST_CORE_PATHS)
        ),
    })
}

/// The run's [`core_note`], where it has one.
pub(crate) fn guessed_core(results: &RunResults) -> Option<String> {
    let core = results.run.core.as_ref().filter(|core| !core.named);
    core.map(core_note)
}

/// A sentence for each thing that qualifies the counts.
pub(crate) fn notes(results: &RunResults) -> Vec<String> {
    let run = &results.run;
    let judged = results.mutants.len();
    let stated = |sentence: &str, holds: &dyn Fn(&MutantResult) -> bool| {
        let number = count(results, holds);
        (number > 0).then(|| format!("{sentence}: {number}."))
    };
    let reused = count(results, |it| it.judgement.reused);
    let audits_a_core = (run.audit.as_ref()).is_some_and(|audit| !audit.unaffected)
        && run.core.as_ref().is_some_and(|core| !core.paths.is_empty());
    let notes = [
        (run.shard)
            .map(|shard| format!("This is shard {shard}: {judged} of {} mutants.", run.chosen)),
        audits_a_core.then(|| "An audit judges wide mutants only in changed files.".into()),
        (reused > 0).then(|| {
            format!("Verdicts reused from a run with the same inputs: {reused} of {judged}.")
        }),
        (!run.excluded_tests.is_empty()).then(|| {
            let tests = some_of(&run.excluded_tests, 3);
            format!("Tests skipped because they fail with no mutant: {tests}.")
        }),
        stated(
            "Missed because no test runs the code (not-reached)",
            &|it| it.judgement.reason == Some(Reason::NotReached) && it.needs_action(),
        ),
        stated("Accepted by a review", &|it| it.accepted.is_some()),
        stated("Reviews that lapsed because their code changed", &|it| {
            it.standing.lapsed.is_some()
        }),
        stated("Gaps and Infra-errors that the base had too", &|it| {
            Status::of(it) == Status::Old
        }),
        stated("Newly detected", &|it| {
            it.standing.change == Some(Change::NewlyDetected)
        }),
        without_a_counterexample(results),
    ];
    notes.into_iter().flatten().collect()
}

/// The functions with named mutants for which no test gave a counterexample.
fn without_a_counterexample(results: &RunResults) -> Option<String> {
    let mut has_one = BTreeMap::new();
    for result in results.mutants.iter().filter(|it| it.tier == Tier::Named) {
        if matches!(
            result.judgement.verdict,
            Verdict::Detected | Verdict::Missed
        ) {
            *has_one.entry(&result.mutant.function).or_insert(false) |=
                result.judgement.reason == Some(Reason::Counterexample);
        }
    }
    let without: Vec<String> = (has_one.iter())
        .filter(|(_, has_one)| !**has_one)
        .map(|(function, _)| short_name(function))
        .collect();
    let names = some_of(&without, 1);
    (!without.is_empty())
        .then(|| format!("No test gave a counterexample for {names}. Add a law test."))
}
