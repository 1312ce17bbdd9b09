//! `inventory` and `init`: show what detection found, and start the settings that correct it.

use mutate_report::{first_settings_with_core, inventory_with_core, plain};
use mutate_workflows::{take_inventory, write_first_settings};
use serde_json::json;

use super::Outcome;
use crate::args::ProjectArgs;
use crate::exit::Exit;
use crate::progress::print_warnings;
use crate::terminal;

pub(super) fn inventory(project: &ProjectArgs, as_json: bool) -> Outcome {
    let (inventory, core) = take_inventory(&project.open()?, &print_warnings)?;
    if as_json {
        let mut object = json!(inventory);
        object["core"] = json!(core);
        terminal::print(&format!("{object:#}\n"));
    } else {
        terminal::print(&inventory_with_core(&inventory, &core, terminal::style()));
    }
    Ok(Exit::Clean)
}

pub(super) fn init(project: &ProjectArgs) -> Outcome {
    let path = write_first_settings(&project.open()?, first_settings_with_core)?;
    terminal::print(&format!("Wrote {}\n", plain(&path.display().to_string())));
    Ok(Exit::Clean)
}
