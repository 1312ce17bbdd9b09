//! `accept` and `prune`: change the baseline without prompting.

use mutate_report::plain;
use mutate_workflows::{Pruned, ReviewSession};

use super::Outcome;
use crate::args::{AcceptArgs, ProjectArgs};
use crate::exit::Exit;
use crate::progress::print_warnings;
use crate::terminal;

pub(super) fn accept(project_args: &ProjectArgs, args: AcceptArgs) -> Outcome {
    let project = project_args.open()?;
    let out = project_args.out_of(&project);
    let mut session = ReviewSession::open(&project, &out)?;
    let (filter, review) = args.into_parts();
    let mutants = session.choose(&filter, &print_warnings)?;
    session.accept(&mutants, &review)?;
    if filter.new_in_catalogue {
        session.catch_up_with_catalogue()?;
    }
    for mutant in &mutants {
        let row = format!(
            "{} {} {}:{}",
            mutant.id, mutant.operator, mutant.file, mutant.line
        );
        terminal::print(&format!("Accepted as {}: {}\n", review.kind, plain(&row)));
    }
    terminal::print(&match mutants.len() {
        0 => "No open row of the last run matches, so nothing was accepted.\n".to_owned(),
        _ => format!(
            "Commit {} to keep this.\n",
            plain(&session.baselines().to_string_lossy())
        ),
    });
    Ok(Exit::Clean)
}

pub(super) fn prune(project_args: &ProjectArgs, dry_run: bool) -> Outcome {
    let project = project_args.open()?;
    let Pruned { deleted, refiled } =
        mutate_workflows::prune(&project, &project_args.out_of(&project), dry_run)?;
    let (delete, refile) = if dry_run {
        ("Would delete", "Would refile")
    } else {
        ("Deleted", "Refiled")
    };
    for stale in &deleted {
        let why = if stale.detected {
            "is now Detected"
        } else {
            "is gone"
        };
        terminal::print(&format!(
            "{delete} {}: its mutant in {} {why}\n",
            stale.id,
            plain(&stale.function)
        ));
    }
    for (old, new) in &refiled {
        terminal::print(&format!(
            "{refile} {old} as {new}: its function was moved or renamed\n"
        ));
    }
    if deleted.is_empty() && refiled.is_empty() {
        terminal::print("No review is stale.\n");
    }
    Ok(Exit::Clean)
}
