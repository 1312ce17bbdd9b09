//! Searches every domain, round by round, for broken laws and for tests that expose mutants.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use mutate_harness::{Overlay, share_out};
use mutate_laws::{Case, Domain, LawTest, Plan, Probe, Search, Stopped, Target};
use mutate_model::{BrokenLaw, Mutant, Tier};

use super::probes::ProbeRunner;
use crate::error::Result;
use crate::run::cores;

/// The time that each domain gets, after the budget, to see which other mutants its tests expose.
const SHARING_TIME: Duration = Duration::from_secs(30);
/// Within a round, a domain may take up to this many times its even share of the time left.
const UNEVENNESS: u32 = 2;

pub(super) struct LawFindings<'a> {
    pub(super) broken_laws: Vec<BrokenLaw>,
    /// In the order in which they should be tried.
    pub(super) candidates: Vec<Candidate<'a>>,
    /// For each mutant, why it has no witness, if none of the candidates proves to be one.
    pub(super) reasons: Vec<String>,
    /// Why each operator whose laws were not checked was left out, by its name.
    pub(super) unchecked: BTreeMap<String, String>,
    pub(super) checked: BTreeSet<String>,
}

/// A test that has yet to be compiled and run.
pub(super) struct Candidate<'a> {
    pub(super) domain: &'a Domain,
    pub(super) test: LawTest,
    /// The mutants under which it should fail.
    pub(super) mutants: BTreeSet<usize>,
}

struct DomainSearch<'a, 'r> {
    domain: &'a Domain,
    search: Search<'a>,
    runner: ProbeRunner<'r>,
    found: Vec<Case>,
    /// Whether it has had a whole round.
    has_started: bool,
}

pub(super) fn search<'a>(
    overlay: &Overlay,
    plan: &'a Plan,
    probes: &[std::result::Result<Probe, String>],
    mutants: &[Mutant],
    budget: Duration,
) -> Result<LawFindings<'a>> {
    let mut unchecked = plan.unchecked.clone();
    let mut leave_out = |domain: &Domain, why: &str| {
        unchecked.extend(domain.functions().map(|it| (it.to_owned(), why.to_owned())));
    };
    let mut searches = Vec::new();
    for (domain, probe) in plan.domains.iter().zip(probes) {
        match probe {
            Ok(probe) => searches.push(DomainSearch {
                domain,
                search: Search::new(domain, probe),
                runner: ProbeRunner::new(overlay, domain, probe),
                found: Vec::new(),
                has_started: false,
            }),
            Err(error) => leave_out(domain, &format!("calls to it do not compile: {error}")),
        }
    }
    let targets = mutants
        .iter()
        .enumerate()
        .filter(|(at, _)| overlay.has_switch(*at));
    let targets = targets.map(|(at, it)| Target::new(at, &it.function, it.tier() == Tier::Named));
    let targets: Vec<Target> = targets.collect();
    let (exposed, had_time) = run_rounds(&mut searches, &targets, budget)?;

    let mut checked = BTreeSet::new();
    for it in &searches {
        match it.search.obstacle() {
            _ if !it.has_started => leave_out(it.domain, "the budget ran out first"),
            Some(why) => leave_out(it.domain, &why),
            None => checked.extend(it.domain.functions().map(str::to_owned)),
        }
    }
    unchecked.retain(|function, _| !checked.contains(function));
    let reason = |(number, mutant): (usize, &Mutant)| {
        let is_reached = searches.iter().any(|it| it.search.reaches(number));
        match unchecked.get(&mutant.function) {
            _ if !overlay.has_switch(number) => "it needs a build of its own".to_owned(),
            _ if exposed.iter().any(|it| it.number == number) => {
                "a law failed under it, but the test for that did not compile or repeat".to_owned()
            }
            _ if is_reached && had_time => {
                "every law held under it, on all values tried".to_owned()
            }
            _ if is_reached => "every law held under it until the budget ran out".to_owned(),
            Some(why) => format!("the laws of its function were not checked: {why}"),
            None if checked.contains(&mutant.function) => {
                "no value that was built reaches it".to_owned()
            }
            None => "no law reaches it".to_owned(),
        }
    };
    let reasons = mutants.iter().enumerate().map(reason).collect();
    Ok(LawFindings {
        reasons,
        broken_laws: broken_laws(&searches),
        candidates: candidates(&mut searches, &exposed)?,
        unchecked,
        checked,
    })
}

/// Returns the targets for which a case was found, and whether the time was enough.
fn run_rounds<'t>(
    searches: &mut [DomainSearch],
    targets: &[Target<'t>],
    budget: Duration,
) -> Result<(Vec<Target<'t>>, bool)> {
    let started = Instant::now();
    let has_case = Vec::from_iter(targets.iter().map(|_| AtomicBool::new(false)));
    let (count, workers) = (searches.len(), cores());
    let mut had_time = true;
    for _ in 0..Search::ROUNDS {
        let ended = share_out(
            0..workers,
            searches.iter_mut().enumerate(),
            |_, (position, it)| {
                let left = budget.saturating_sub(started.elapsed());
                let turns = u32::try_from((count - position).div_ceil(workers)).unwrap_or(u32::MAX);
                it.runner.deadline = Instant::now() + left.min(left / turns * UNEVENNESS);
                let round = it.round(targets, &has_case);
                it.runner.finish(round)
            },
        )?;
        had_time &= ended.iter().all(Option::is_some);
    }
    let exposed = targets
        .iter()
        .zip(has_case)
        .filter(|(_, it)| it.load(Relaxed));
    Ok((exposed.map(|(target, _)| *target).collect(), had_time))
}

impl DomainSearch<'_, '_> {
    /// `has_case` says, for each of `targets`, whether any domain has found a case for it.
    fn round(
        &mut self,
        targets: &[Target],
        has_case: &[AtomicBool],
    ) -> std::result::Result<(), Stopped> {
        self.search.next_round(&mut self.runner)?;
        self.has_started = true;
        let mut reached = Vec::from_iter(targets.iter().zip(has_case));
        reached.retain(|(target, _)| self.search.reaches(target.number));
        reached.sort_by_key(|(target, _)| {
            (
                self.domain.functions().all(|it| it != target.function),
                !target.is_unsound,
            )
        });
        for (&target, has_case) in reached.into_iter().filter(|(_, it)| !it.load(Relaxed)) {
            if let Some(case) = self.search.find(&mut self.runner, target)? {
                self.found.push(case);
                has_case.store(true, Relaxed);
            }
        }
        Ok(())
    }
}

/// One for each function, in the simplest domain that shows it.
fn broken_laws(searches: &[DomainSearch]) -> Vec<BrokenLaw> {
    let mut laws: Vec<BrokenLaw> = Vec::new();
    for violation in searches.iter().flat_map(|it| it.search.violations()) {
        if laws.iter().all(|it| it.function != violation.function) {
            let mut law = BrokenLaw::default();
            (law.function, law.law, law.case) = (violation.function, violation.law, violation.case);
            laws.push(law);
        }
    }
    laws
}

/// Each case as a test, with all the mutants that it exposes. Those that add the most come first.
fn candidates<'a>(
    searches: &mut [DomainSearch<'a, '_>],
    exposed: &[Target],
) -> Result<Vec<Candidate<'a>>> {
    let mut all: Vec<Candidate> = Vec::new();
    for it in searches {
        it.runner.deadline = Instant::now() + SHARING_TIME;
        let first = all.len();
        all.extend(it.found.iter().map(|case| Candidate {
            domain: it.domain,
            test: it.search.test(case),
            mutants: BTreeSet::new(),
        }));
        for &target in exposed {
            if it.search.reaches(target.number) {
                let failing = it.search.fail(&mut it.runner, &it.found, target);
                let failing = it.runner.finish(failing)?.unwrap_or_default();
                for (candidate, fails) in all[first..].iter_mut().zip(failing) {
                    candidate.mutants.extend(fails.then_some(target.number));
                }
            }
        }
    }
    let (mut ordered, mut served) = (Vec::new(), BTreeSet::new());
    while let Some(best) = (0..all.len())
        .rev()
        .max_by_key(|&at| all[at].mutants.difference(&served).count())
    {
        let best = all.remove(best);
        served.extend(&best.mutants);
        if ordered.iter().all(|it: &Candidate| it.test != best.test) {
            ordered.push(best);
        }
    }
    Ok(ordered)
}
