//! Finds out whether a Missed mutant changed anything in the tests that reach it.
//!
//! Once every verdict is given, the shared tree is built again with a watch round each function that
//! holds such a mutant. Its tests then run with and without it, and the two records are compared.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use mutate_model::{Infection, Reason, Watch};

use super::executor::TestExecutor;
use super::schedule::batches;
use super::session::Session;
use super::shared_build::Builder;
use super::test::{Suite, Test};
use crate::checkout::Worktree;
use crate::error::Result;
use crate::instrument::Arm;
use crate::parallel::share_out;
use crate::suite::{Hits, WatchRecord};

/// The Missed mutants of one function.
struct Function<'a> {
    sites: Vec<usize>,
    /// Absent where the function cannot be wrapped, which leaves only its branches to compare.
    watch: Option<&'a Watch>,
}

impl Function<'_> {
    /// A watch goes by the first of its function's sites.
    fn number(&self) -> usize {
        self.sites[0]
    }
}

/// What one run showed of a function.
#[derive(PartialEq, Eq)]
struct Trace {
    values: WatchRecord,
    hits: Hits,
}

pub(super) fn measure(
    session: &Session,
    builder: &mut Builder,
    worktree: &mut Worktree,
    suite: &Suite,
    build_limit: Duration,
) -> Result<()> {
    let mut functions = functions(session);
    if functions.is_empty() || !session.has_time_left() {
        return Ok(());
    }
    let arm = |function: &Function| Arm::watching(function.number(), function.watch?);
    let watches = functions.iter().filter_map(arm).collect();
    let (programs, watched) = builder.build_with_watches(worktree, watches, build_limit)?;
    for function in functions
        .iter_mut()
        .filter(|it| !watched.contains(&it.number()))
    {
        function.watch = None;
    }
    let executor = TestExecutor {
        session,
        suite,
        worktree,
        programs: &programs,
        shared_build: None,
        restore_after_each: suite.writes_into_tree,
    };
    let workers = if suite.serial {
        1
    } else {
        session.options.jobs
    };
    let in_time = functions.iter().take_while(|_| session.has_time_left());
    share_out(0..workers, in_time, |_, function| {
        let mut comparison = Comparison {
            executor: &executor,
            function,
            unmutated: BTreeMap::new(),
        };
        function.sites.iter().try_for_each(|&site| {
            let infection = comparison.infection(site)?;
            session
                .store
                .save_infection(session.mutant(site), infection)
        })
    })
    .map(drop)
}

fn functions<'a>(session: &Session<'a>) -> Vec<Function<'a>> {
    let mut functions: BTreeMap<_, Function> = BTreeMap::new();
    for (site, mutant) in session.request.mutants.iter().enumerate() {
        let reason = session.note(|it| it.evidence.get(&mutant.id)?.judgement.reason);
        if let Some(watch) = session.plan.watches.get(&mutant.id)
            && reason == Some(Reason::Reached)
        {
            let function = functions.entry((&mutant.file, watch.body.start));
            let (sites, watch) = (Vec::new(), Some(watch).filter(|it| it.can_wrap));
            function
                .or_insert(Function { sites, watch })
                .sites
                .push(site);
        }
    }
    functions.into_values().collect()
}

struct Comparison<'a> {
    executor: &'a TestExecutor<'a>,
    function: &'a Function<'a>,
    /// Up to two traces with no mutant for each batch of tests, which the function's mutants share.
    unmutated: BTreeMap<Vec<*const Test>, Vec<Option<Trace>>>,
}

impl Comparison<'_> {
    fn infection(&mut self, site: usize) -> Result<Infection> {
        let executor = self.executor;
        let reaching = (executor.suite.tests.iter()).filter(|it| it.hits.contains_key(&site));
        // Doctests are not compiled again.
        let (built, others): (Vec<&Test>, Vec<&Test>) =
            reaching.partition(|test| test.is_built_in(executor.programs));
        let mut is_known = others.is_empty();
        for batch in batches(executor.session.mutant(site), built) {
            match self.in_batch(site, &batch)? {
                Infection::Changed => return Ok(Infection::Changed),
                Infection::Unchanged => {}
                _ => is_known = false,
            }
        }
        Ok(if is_known {
            Infection::Unchanged
        } else {
            Infection::Unknown
        })
    }

    fn in_batch(&mut self, site: usize, batch: &[&Test]) -> Result<Infection> {
        let Some(mutated) = self.trace(batch, Some(site))? else {
            return Ok(Infection::Unknown);
        };
        let key = Vec::from_iter(batch.iter().map(|test| std::ptr::from_ref(*test)));
        let mut traces = self.unmutated.remove(&key).unwrap_or_default();
        if traces.is_empty() {
            traces.push(self.trace(batch, None)?);
        }
        let compare = |unmutated: &Option<Trace>| match unmutated {
            Some(unmutated) => self.compare(site, unmutated, &mutated),
            None => Infection::Unknown,
        };
        let mut infection = compare(&traces[0]);
        // A difference may be an address or a time, which differs with no mutant too.
        if infection == Infection::Changed && traces.len() < 2 {
            traces.push(self.trace(batch, None)?);
        }
        if infection == Infection::Changed && traces[0] != traces[1] {
            infection = Infection::Unknown;
        }
        self.unmutated.insert(key, traces);
        Ok(infection)
    }

    fn compare(&self, site: usize, unmutated: &Trace, mutated: &Trace) -> Infection {
        let sees_all = self.function.watch.is_some_and(|watch| watch.is_complete)
            && unmutated.values.unseen == 0;
        let differs = |other| unmutated.hits.get(other) != mutated.hits.get(other);
        if unmutated.values.unordered != mutated.values.unordered {
            Infection::Changed
        } else if sees_all && unmutated.values == mutated.values {
            Infection::Unchanged
        } else if self.sites_outside(site).iter().any(differs) {
            Infection::Changed
        } else {
            Infection::Unknown
        }
    }

    /// The sites in the same function that the mutant's switch does not hold. If one of them runs
    /// more or less often, the function took another branch.
    fn sites_outside(&self, site: usize) -> BTreeSet<usize> {
        let session = self.executor.session;
        let own = session.mutant(site);
        let mutants = session.request.mutants.iter().enumerate();
        let outside = mutants.filter(|(_, other)| {
            let is_apart = own.switch.as_ref().zip(other.switch.as_ref());
            let is_apart = is_apart.is_some_and(|(own, other)| {
                other.range.start < own.range.start || other.range.end > own.range.end
            });
            other.function == own.function && other.file == own.file && is_apart
        });
        outside.map(|(other, _)| other).chain([site]).collect()
    }

    /// `None` if a test did not pass.
    fn trace(&self, batch: &[&Test], site: Option<usize>) -> Result<Option<Trace>> {
        let ran = (self.executor).run_watched(batch, site, self.function.number())?;
        Ok(ran.passed().then_some(Trace {
            values: ran.watched,
            hits: ran.hits,
        }))
    }
}
