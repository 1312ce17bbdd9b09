//! `clean` and `completions`.

use clap::CommandFactory;
use clap_complete::Shell;
use indicatif::HumanBytes;
use mutate_report::plain;

use super::Outcome;
use crate::args::{Cli, ProjectArgs};
use crate::exit::Exit;
use crate::terminal;

pub(super) fn clean(project_args: &ProjectArgs) -> Outcome {
    let project = project_args.open()?;
    let freed = mutate_workflows::clean(&project, &project_args.out_of(&project))?;
    for (folder, bytes) in &freed {
        terminal::print(&format!(
            "Freed {} in {}\n",
            HumanBytes(*bytes),
            plain(&folder.display().to_string())
        ));
    }
    if freed.is_empty() {
        terminal::print(
            "Freed nothing: this project has no stored files, or another run is using them.\n",
        );
    }
    Ok(Exit::Clean)
}

pub(super) fn completions(shell: Shell) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "mutate", &mut script);
    terminal::print(&String::from_utf8_lossy(&script));
    Exit::Clean
}
