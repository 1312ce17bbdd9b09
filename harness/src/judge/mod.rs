//! Turns mutants into verdicts. `stages` lists the steps, in order.

mod coverage;
mod executor;
mod failure_evidence;
mod infection;
mod mutant_run;
mod own_builds;
mod schedule;
mod session;
mod shared_build;
mod stages;
mod switched;
mod test;
mod unmutated;
mod unmutated_worktree;

pub(crate) use session::Session;
