//! One function for each command: call the workflow, print its answer, choose the exit code.

mod baseline;
mod browse;
mod cases;
mod expose;
mod inventory;
mod judge;
mod maintenance;
mod review;

use mutate_workflows::{AuditOptions, Error};

use crate::args::{Cli, Command, RunArgs};
use crate::exit::Exit;

pub(crate) type Outcome = Result<Exit, Error>;

pub(crate) fn dispatch(cli: Cli) -> Outcome {
    let project = &cli.project;
    let Some(command) = cli.command else {
        return judge::run(project, cli.run);
    };
    if cli.run != RunArgs::default() {
        let advice =
            "options go after the command's name, as in `mutate list --operator join-drop`.";
        return Err(Error::BadRequest(advice.to_owned()));
    }
    match command {
        Command::List { json, diff, filter } => browse::list(project, filter, json, diff),
        Command::Inventory { json } => inventory::inventory(project, json),
        Command::Init => inventory::init(project),
        Command::Operators { name } => browse::operators(name.as_deref()),
        Command::Show { id } => browse::show(project, &id),
        Command::Audit { base, strict, run } => {
            let mut audit = AuditOptions::against(&base);
            audit.strict = strict;
            judge::audit(project, run, &audit)
        }
        Command::Review { list, rows } => review::review(project, rows, list),
        Command::Accept(args) => baseline::accept(project, args),
        Command::Prune { dry_run } => baseline::prune(project, dry_run),
        Command::Report { format, table } => browse::report(project, format, &table),
        Command::Expose(args) => expose::expose(project, args),
        Command::Cases(args) => cases::cases(project, args),
        Command::Rank(args) => cases::rank(project, args),
        Command::Merge { shards, table } => judge::merge(project, shards, &table),
        Command::Clean => maintenance::clean(project),
        Command::Completions { shell } => Ok(maintenance::completions(shell)),
    }
}
