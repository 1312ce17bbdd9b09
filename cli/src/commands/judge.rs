//! The commands that end in a table of verdicts: a plain run, `audit` and `merge`.

use std::path::PathBuf;

use mutate_model::RunResults;
use mutate_report::Report;
use mutate_workflows::{
    AuditOptions, Error, OutFolder, audit_change, judge_mutants, merge_shards, narrow_to_missed,
};

use super::Outcome;
use super::browse::verdict_table;
use crate::args::{ProjectArgs, RunArgs, TableArgs};
use crate::exit::Exit;
use crate::progress::with_progress;
use crate::terminal;

pub(super) fn run(project_args: &ProjectArgs, args: RunArgs) -> Outcome {
    let mut project = project_args.open()?;
    let out = project_args.out_of(&project);
    let last = args.missed.then(|| out.read_results()).transpose()?;
    let table = args.table.clone();
    let mut options = args.into_options(project_args)?;
    if let Some(last) = last {
        project = project.with_core_of(&last.run);
        let narrowed = with_progress(|it| narrow_to_missed(&project, options, &last, it))?;
        let Some(narrowed) = narrowed else {
            terminal::print("No mutant that the last run Missed is left to judge.\n");
            return Ok(Exit::Clean);
        };
        options = narrowed;
    }
    let results = with_progress(|observer| judge_mutants(&project, &options, &out, observer))?;
    Ok(match conclude(&results, &out, &table) {
        // Most diffs touch no mutant, and must not fail CI for that.
        Exit::NothingJudged if options.filter.diff.is_some() => Exit::Clean,
        exit => exit,
    })
}

pub(super) fn audit(project_args: &ProjectArgs, args: RunArgs, audit: &AuditOptions) -> Outcome {
    if args.missed {
        let why = "an audit takes no `--missed`, because a change can affect any mutant.";
        return Err(Error::BadRequest(why.to_owned()));
    }
    let project = project_args.open()?;
    let out = project_args.out_of(&project);
    let table = args.table.clone();
    let options = args.into_options(project_args)?;
    let results = with_progress(|it| audit_change(&project, &options, audit, &out, it))?;
    Ok(conclude(&results, &out, &table))
}

pub(super) fn merge(
    project_args: &ProjectArgs,
    shards: Vec<PathBuf>,
    table: &TableArgs,
) -> Outcome {
    let shards: Vec<OutFolder> = shards.into_iter().map(OutFolder::at).collect();
    let out = project_args.out()?;
    Ok(conclude(&merge_shards(&shards, &out)?, &out, table))
}

fn conclude(results: &RunResults, out: &OutFolder, table: &TableArgs) -> Exit {
    terminal::print(&verdict_table(results, table));
    if std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
        terminal::print(&Report::new(results).annotations());
    }
    let folder = out.folder().display().to_string();
    terminal::eprint_labelled("Results, patches and logs", &folder);
    Exit::from(results)
}
