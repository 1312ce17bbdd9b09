//! Judges each mutant on a build of its own: the patch alone, and every test.
//!
//! The shared build stays as it is meanwhile, for the controls.

use std::sync::RwLock;
use std::time::Instant;

use mutate_model::{Judgement, Reason};

use super::executor::TestExecutor;
use super::mutant_run::MutantRun;
use super::session::Session;
use super::test::Test;
use super::unmutated::{self, Unmutated};
use crate::cache::Reuse;
use crate::cargo::{
    Build, BuildFailure, CompileError, Doctests, seed_incremental_cache, seed_target,
};
use crate::checkout::Worktree;
use crate::error::{Error, Result};
use crate::evidence::Evidence;
use crate::parallel::share_out;

/// A further worker starts with a copy and a build of the workspace, which only this many mutants repay.
const MUTANTS_WORTH_A_WORKER: usize = 8;

/// Rustc stops an endless constant with this lint, so a build that caps lints would never end.
const ENDLESS_CONSTANT: &str = "long_running_const_eval";

pub(super) fn judge(
    shared_build: &TestExecutor,
    sites: &[usize],
    unmutated: &Unmutated,
) -> Result<()> {
    let (session, first) = (shared_build.session, shared_build.worktree);
    let count = (session.options.jobs).min(1 + sites.len() / MUTANTS_WORTH_A_WORKER);
    let mut workers: Vec<Worker> = Vec::new();
    for number in 1..=count {
        let worktree = session.worktree(number)?;
        worktree.copy_lock_file(first)?;
        let seeded = !worktree.target.exists();
        if seeded {
            seed_target(&first.target, &worktree.target, &unmutated.local_packages)?;
            seed_incremental_cache(&first.target, &worktree.target);
        }
        workers.push(Worker {
            worktree,
            checked: false,
            seeded,
        });
    }

    let context = OwnBuildContext {
        session,
        unmutated,
        shared_build,
        quiet: RwLock::new(()),
    };
    let in_time = sites.iter().take_while(|_| session.has_time_left());
    share_out(workers, in_time, |worker, &site| {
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
    shared_build: &'a TestExecutor<'a>,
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

        worktree.keeps_lints = ["const fn", "const unsafe fn"]
            .iter()
            .any(|it| pristine.contains(it));

        let heading = format!(
            "## build, with the patch alone\n$ {}\n",
            session.command_line()
        );
        let (mut evidence, reuse) = match self.build(worktree)? {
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

    /// A lint that a patch sets off, such as an unused variable, does not make it Invalid.
    fn build(&self, worktree: &mut Worktree) -> Result<std::result::Result<Build, BuildFailure>> {
        let limit = Some(self.unmutated.build_limit);
        let built =
            (self.session.cargo).build(worktree, &self.session.idle_switch_file()?, limit)?;
        let is_harmless = |error: &CompileError| error.is_lint() && error.code != ENDLESS_CONSTANT;
        match &built {
            Err(BuildFailure::Rejected(errors))
                if worktree.keeps_lints && errors.iter().all(is_harmless) =>
            {
                worktree.keeps_lints = false;
                self.build(worktree)
            }
            _ => Ok(built),
        }
    }

    /// Doctests must be compiled again, so they run only if no other test has detected the mutant.
    fn test(
        &self,
        worktree: &Worktree,
        build: Build,
        site: usize,
        added_lines: isize,
    ) -> Result<(Evidence, Reuse)> {
        let (built, documented): (Vec<&Test>, Vec<&Test>) = (self.shared_build.suite.tests.iter())
            .partition(|test| test.is_built_in(&build.programs));
        let executor = TestExecutor {
            worktree,
            programs: &build.programs,
            shared_build: Some(self.shared_build),
            restore_after_each: true,
            ..*self.shared_build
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
            Some(self.unmutated.build_limit),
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
            let alone = executor.suite.serial.then(|| self.quiet.write());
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
