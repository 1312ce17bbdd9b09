//! The commands that change an analyzer's input, not its operators: `cases` and `rank`.

use mutate_report::{cases_markdown, cases_table, rank_markdown, rank_table};
use mutate_workflows::{CaseOptions, OutFolder, RankOptions};

use super::Outcome;
use crate::args::{CasesArgs, ProjectArgs, RankArgs};
use crate::exit::Exit;
use crate::progress::with_progress;
use crate::terminal;

pub(super) fn cases(project_args: &ProjectArgs, args: CasesArgs) -> Outcome {
    let options = CaseOptions {
        file: project_args.find(args.file),
        only: args.only,
        timeout: args.timeout,
        jobs: args.jobs.map(usize::from),
        out: project_args.named_out(),
    };
    let (results, out) =
        with_progress(|observer| mutate_workflows::cases(&options, &cases_markdown, observer))?;
    conclude(&cases_table(&results, terminal::style()), &out);
    Ok(Exit::from(&results))
}

pub(super) fn rank(project_args: &ProjectArgs, args: RankArgs) -> Outcome {
    let options = RankOptions {
        files: args
            .files
            .into_iter()
            .map(|it| project_args.find(it))
            .collect(),
        only: args.only,
        timeout: args.timeout,
        out: project_args.named_out(),
    };
    let (ranking, out) =
        with_progress(|observer| mutate_workflows::rank(&options, &rank_markdown, observer))?;
    conclude(&rank_table(&ranking, terminal::style()), &out);
    Ok(Exit::from(&ranking))
}

fn conclude(table: &str, out: &OutFolder) {
    terminal::print(table);
    let folder = out.folder().display().to_string();
    terminal::eprint_labelled("JSON, Markdown and logs", &folder);
}
