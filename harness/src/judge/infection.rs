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
use crate::cargo::Doctests;
use crate::checkout::Worktree;
use crate::error::Result;
use crate::instrument::Arm;
use crate::parallel::share_out;
use crate::suite::{Hits, WatchRecord};

/// The Missed mutants of one function.
struct Function<'a> {
    /// Its watch goes by the first of its sites.
    number: usize,
    sites: Vec<usize>,
    /// Absent where the function cannot be wrapped, which leaves only its branches to compare.
    watch: Option<&'a Watch>,
}

/// What one run showed of a function.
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
    let save = |site, infection| (session.store).save_infection(session.mutant(site), infection);
    let arm = |function: &Function| Arm::watching(function.number, function.watch?);
    let watches = functions.iter().filter_map(arm).collect();
    let Some((build, watched)) = builder.build_with_watches(worktree, watches, build_limit)? else {
        let mut sites = functions.iter().flat_map(|function| &function.sites);
        return sites.try_for_each(|&site| save(site, Infection::Unknown));
    };
    for function in &mut functions {
        function
            .watch
            .take_if(|_| !watched.contains(&function.number));
    }
    let executor = TestExecutor {
        session,
        suite,
        worktree,
        programs: &build.programs,
        shared_build: None,
        restore_after_each: suite.writes_into_tree,
    };
    let mut found = compare_all(&executor, &functions)?;

    // Doctests must be compiled again, so they run only where they alone can make a mutant `unchanged`.
    let doctests = Vec::from_iter(
        suite
            .tests
            .iter()
            .filter(|it| !it.is_built_in(&build.programs)),
    );
    for function in &mut functions {
        function.sites.retain(|site| {
            found.get(site) == Some(&Infection::Unchanged)
                && doctests.iter().any(|test| test.hits.contains_key(site))
        });
    }
    functions.retain(|function| !function.sites.is_empty());
    if !functions.is_empty() {
        let idle = session.idle_switch_file()?;
        let compiled =
            Doctests::compile(&session.cargo, &build.rustdocs, &idle, Some(build_limit))?;
        let programs = &compiled.programs;
        let mut in_doctests = compare_all(
            &TestExecutor {
                programs,
                ..executor
            },
            &functions,
        )?;
        for &site in functions.iter().flat_map(|function| &function.sites) {
            let is_lost =
                |test: &&Test| test.hits.contains_key(&site) && !test.is_built_in(programs);
            let infection = in_doctests
                .remove(&site)
                .filter(|_| !doctests.iter().any(is_lost));
            found.insert(site, infection.unwrap_or(Infection::Unknown));
        }
    }
    found.into_iter().try_for_each(|(site, it)| save(site, it))
}

/// What the executor's programs show of each mutant, as far as the time goes.
fn compare_all(
    executor: &TestExecutor,
    functions: &[Function],
) -> Result<BTreeMap<usize, Infection>> {
    let session = executor.session;
    let workers = if executor.suite.serial {
        1
    } else {
        session.options.jobs
    };
    let in_time = functions.iter().take_while(|_| session.has_time_left());
    let found = share_out(0..workers, in_time, |_, function| {
        let mut comparison = Comparison {
            executor,
            function,
            unmutated: BTreeMap::new(),
        };
        let sites = function.sites.iter();
        sites
            .map(|&site| Ok((site, comparison.infection(site)?)))
            .collect::<Result<Vec<_>>>()
    })?;
    Ok(found.into_iter().flatten().collect())
}

fn functions<'a>(session: &Session<'a>) -> Vec<Function<'a>> {
    let mut functions: BTreeMap<_, Function> = BTreeMap::new();
    for (site, mutant) in session.request.mutants.iter().enumerate() {
        let reason = session.note(|it| it.evidence.get(&mutant.id)?.judgement.reason);
        if let Some(watch) = session.plan.watches.get(&mutant.id)
            && reason == Some(Reason::Reached)
            && session.store.load_infection(mutant).is_none()
        {
            let function = functions.entry((&mutant.file, watch.body.start));
            let (sites, watch) = (Vec::new(), Some(watch).filter(|it| it.can_wrap));
            function
                .or_insert(Function {
                    number: site,
                    sites,
                    watch,
                })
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
        let reaching =
            executor.suite.tests.iter().filter(|test| {
                test.hits.contains_key(&site) && test.is_built_in(executor.programs)
            });
        let mut is_known = true;
        for batch in batches(executor.session.mutant(site), reaching.collect()) {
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
        // A difference may come of chance, an address or the time, and then shows with no mutant too.
        let may_differ = traces[0].as_ref().is_some_and(|first| {
            first.values != mutated.values || self.takes_other_branch(site, first, &mutated)
        });
        if may_differ && traces.len() < 2 {
            traces.push(self.trace(batch, None)?);
        }
        let infection = match (traces.first(), traces.last()) {
            (Some(Some(first)), Some(Some(second))) => {
                self.compare(site, [first, second], &mutated)
            }
            _ => Infection::Unknown,
        };
        self.unmutated.insert(key, traces);
        Ok(infection)
    }

    fn compare(&self, site: usize, [first, second]: [&Trace; 2], mutated: &Trace) -> Infection {
        let is_complete = self.function.watch.is_some_and(|watch| watch.is_complete);
        let values_repeat = first.values.unordered == second.values.unordered;
        let order_repeats = first.values == second.values;
        if first.values.unordered != mutated.values.unordered {
            if values_repeat {
                Infection::Changed
            } else {
                Infection::Unknown
            }
        } else if is_complete
            && mutated.values.unseen == 0
            && (first.values == mutated.values || values_repeat && !order_repeats)
        {
            Infection::Unchanged
        } else if self.takes_other_branch(site, first, mutated)
            && !self.takes_other_branch(site, first, second)
        {
            Infection::Changed
        } else {
            Infection::Unknown
        }
    }

    fn takes_other_branch(&self, site: usize, one: &Trace, other: &Trace) -> bool {
        (self.sites_outside(site).iter()).any(|it| one.hits.get(it) != other.hits.get(it))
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
        let ran = (self.executor).run_watched(batch, site, self.function.number)?;
        Ok(ran.passed().then_some(Trace {
            values: ran.watched,
            hits: ran.hits,
        }))
    }
}
