//! `mutate expose`: searches for witnesses, and fails if a law is broken.

use std::time::Duration;

use mutate_report::expose_page;
use mutate_workflows::ExposeOptions;

use super::Outcome;
use crate::args::{ExposeArgs, ProjectArgs};
use crate::exit::Exit;
use crate::terminal;

/// Long enough to mean "no limit", and short enough to add to the clock.
const LONGEST_BUDGET: f64 = 1e9;

pub(super) fn expose(project: &ProjectArgs, args: ExposeArgs) -> Outcome {
    let mut options = ExposeOptions::default();
    options.ids = args.ids;
    options.budget = Duration::from_secs_f64(args.budget.min(LONGEST_BUDGET));
    options.apply = args.apply;
    let opened = project.open()?;
    let out = project.out_of(&opened);
    let (results, summary) =
        mutate_workflows::expose(opened, &options, &out, &terminal::eprint_line)?;
    terminal::print(&expose_page(
        &results,
        &summary,
        out.folder(),
        terminal::style(),
    ));
    Ok(match results.run.broken_laws.is_empty() {
        true => Exit::Clean,
        false => Exit::Missed,
    })
}
