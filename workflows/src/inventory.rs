//! `mutate inventory` and `mutate init`: what detection finds, and settings that start from it.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;

use mutate_model::{CoreInventory, Event, Inventory};

use crate::error::{Error, Result};
use crate::project::{Project, SETTINGS_FILE};

pub fn take_inventory(
    project: &Project,
    observer: &dyn Fn(Event),
) -> Result<(Inventory, CoreInventory)> {
    for warning in project.packages_passed_over() {
        observer(Event::Warning(&warning));
    }
    project.inventory()
}

/// Writes the settings that `draft` makes of the inventory, unless the project has some already.
pub fn write_first_settings(
    project: &Project,
    draft: impl FnOnce(&Inventory, &CoreInventory) -> String,
) -> Result<PathBuf> {
    if let Some(file) = &project.settings_file {
        let path = file.path.display();
        return Err(Error::BadRequest(format!(
            "{path} exists, and was left as it is. Edit it, or move it away and try again."
        )));
    }
    let (inventory, core) = project.inventory()?;
    let text = draft(&inventory, &core);
    let path = project.root.join(SETTINGS_FILE);
    let file = OpenOptions::new().write(true).create_new(true).open(&path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(|cause| Error::io("write", &path, cause))?;
    Ok(path)
}
