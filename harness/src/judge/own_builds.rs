//! Judges each mutant on a build of its own: the patch alone, before every test.

use std::sync::RwLock;
use std::time::Instant;

use mutate_model::{Judgement, Reason};

use super::coverage::Suite;
use super::executor::TestExecutor;
use super::mutant_run::MutantRun;
use super::session::Session;
use super::unmutated::{self, Unmutated};
use crate::cache::Reuse;
use crate::cargo::{Build, BuildFailure, Doctests, seed_target};
use crate::checkout::Worktree;
use crate::error::{Error, Result};
use crate::evidence::Evidence;
use crate::parallel::share_out;
use crate::suite::Test;

/// A further worker starts with a cold build of the workspace, which only this many mutants repay.
const MUTANTS_WORTH_A_WORKER: usize = 8;

pub(super) fn judge(
    session: &Session,
    first: Worktree,
    sites: &[usize],
    unmutated: &Unmutated,
    suite: &Suite,
) -> Result<()> {
    let count = session
        .options
        .jobs
        .min(1 + sites.len() / MUTANTS_WORTH_A_WORKER);
    let mut workers: Vec<Worker> = Vec::new();
    for number in 1..count {
        let worktree = session.worktree(number)?;
        worktree.copy_lock_file(&first)?;
        let seeded = !worktree.target.exists();
        if seeded {
            seed_target(&first.target, &worktree.target, &unmutated.local_packages)?;
        }
        workers.push(Worker {
            worktree,
            checked: false,
            seeded,
        });
    }
    workers.insert(
        0,
        Worker {
            worktree: first,
            checked: true,
            seeded: false,
        },
    );

    let context = OwnBuildContext {
        session,
        unmutated,
        suite,
        quiet: RwLock::new(()),
    };
    share_out(workers, sites.iter(), |worker, &site| {
        worker.check(session)?;
        let started = Instant::now();
        let (mut evidence, reuse) = context.judge(&mut worker.worktree, site)?;
        evidence.judgement.own_build = true;
        evidence.judgement.seconds = started.elapsed().as_secs_f64();
        session.conclude_with(site, evidence, reuse)
    })
    .map(drop)
}

struct Worker<'a> {
    worktree: Worktree<'a>,
    checked: bool,
    seeded: bool,
}

impl Worker<'_> {
    /// A compiler error counts against a patch only in a worktree that built without it.
    fn check(&mut self, session: &Session) -> Result<()> {
        if !std::mem::replace(&mut self.checked, true) {
            unmutated::build_afresh(session, &mut self.worktree, self.seeded)?;
        }
        Ok(())
    }
}

struct OwnBuildContext<'a> {
    session: &'a Session<'a>,
    unmutated: &'a Unmutated,
    suite: &'a Suite,
    /// Held for writing by a worker that needs no other test to be running.
    quiet: RwLock<()>,
}

impl OwnBuildContext<'_> {
    fn judge(&self, worktree: &mut Worktree, site: usize) -> Result<(Evidence, Reuse)> {
        let session = self.session;
        let mutant = session.mutant(site);
        let pristine = session.source(mutant);
        let mutated = mutant
            .apply_to(pristine)
            .map_err(|error| Error::Tool(error.to_string()))?;
        let added_lines =
            mutated.lines().count().cast_signed() - pristine.lines().count().cast_signed();
        worktree.edit([(mutant.file.clone(), mutated)])?;

        let heading = format!(
            "## build, with the patch alone\n$ {}\n",
            session.command_line
        );
        let (mut evidence, reuse) = match session.cargo.build(
            worktree,
            &session.idle_switch_file()?,
            Some(self.unmutated.build_limit),
        )? {
            Ok(build) if build.rebuilt.is_empty() => {
                let why = "cargo did not rebuild the patched tree";
                without_tests(Reason::Build, why, why.to_owned())
            }
            Ok(build) => self.test(worktree, build, site, added_lines)?,
            Err(failure) => {
                let (reason, detail) = match &failure {
                    BuildFailure::Rejected(errors) => {
                        (Reason::CompileError, errors[0].headline.as_str())
                    }
                    BuildFailure::Broken(Reason::Timeout, _) => {
                        (Reason::Timeout, "the build did not end")
                    }
                    BuildFailure::Broken(reason, output) => {
                        let error = output.lines().find(|line| line.starts_with("error"));
                        (*reason, error.unwrap_or("the build failed"))
                    }
                };
                without_tests(reason, detail, failure.output())
            }
        };
        evidence.log.insert_str(0, &format!("{heading}\n"));
        Ok((evidence, reuse))
    }

    /// Doctests must be compiled again, so they wait until the other tests have had their say.
    fn test(
        &self,
        worktree: &Worktree,
        build: Build,
        site: usize,
        added_lines: isize,
    ) -> Result<(Evidence, Reuse)> {
        let (built, documented): (Vec<&Test>, Vec<&Test>) = self
            .suite
            .tests
            .iter()
            .partition(|test| build.programs.contains_key(&test.program));
        let executor = TestExecutor {
            session: self.session,
            worktree,
            programs: &build.programs,
            own_build: true,
            restore_after_each: true,
        };
        let mut mutant_run = MutantRun::new(&executor, site, built, added_lines);
        self.finish(&mut mutant_run, &executor)?;
        if documented.is_empty() || mutant_run.is_decided(&executor) {
            return Ok(mutant_run.conclude(&executor));
        }
        let mut doctests = Doctests::compile(
            &self.session.cargo,
            &build.rustdocs,
            &self.session.idle_switch_file()?,
        )?;
        doctests.programs.extend(build.programs.clone());
        let executor = TestExecutor {
            programs: &doctests.programs,
            ..executor
        };
        mutant_run.add_tests(&executor, documented);
        self.finish(&mut mutant_run, &executor)?;
        Ok(mutant_run.conclude(&executor))
    }

    fn finish(&self, mutant_run: &mut MutantRun, executor: &TestExecutor) -> Result<()> {
        while !mutant_run.is_done(executor) {
            let alone = self.suite.serial.then(|| self.quiet.write());
            let beside_others = alone.is_none().then(|| self.quiet.read());
            mutant_run.advance(executor, false)?;
            drop((alone, beside_others));
            if !mutant_run.is_done(executor) {
                let _alone = self.quiet.write();
                mutant_run.advance(executor, true)?;
            }
        }
        Ok(())
    }
}

fn without_tests(reason: Reason, detail: &str, log: String) -> (Evidence, Reuse) {
    let judgement = Judgement::new(reason, Some(detail.to_owned()));
    let reuse = Reuse::of(&judgement);
    (Evidence { judgement, log }, reuse)
}
