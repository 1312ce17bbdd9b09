//! Finds and checks `mutants.toml`.

use std::path::Path;

use mutate_harness::failure_pattern;
use mutate_model::{ProjectSettings, SETTINGS_FORMAT, SuiteSettings};

use crate::error::Result;
use crate::user_file::UserFile;

pub(crate) const SETTINGS_FILE: &str = "mutants.toml";

/// The nearest settings from `start` up to the root of the repository, or else of the workspace.
pub(crate) fn find(start: &Path, workspace: &Path) -> Result<Option<UserFile>> {
    let repository = workspace
        .ancestors()
        .find(|folder| folder.join(".git").exists());
    let top = repository.unwrap_or(workspace);
    let folders = start
        .ancestors()
        .take_while(|folder| folder.starts_with(top))
        .chain([workspace]);
    let found = folders
        .map(|folder| folder.join(SETTINGS_FILE))
        .find(|path| path.is_file());
    found.map(|path| UserFile::read(&path)).transpose()
}

pub(crate) fn parse(file: &UserFile) -> Result<ProjectSettings> {
    let settings: ProjectSettings = file.parse(SETTINGS_FORMAT)?;
    check_suite(file, &settings.suite)?;
    Ok(settings)
}

pub(crate) fn check_suite(file: &UserFile, suite: &SuiteSettings) -> Result<()> {
    let is_usable = |seconds: f64| seconds > 0.0 && seconds.is_finite();
    if !suite.timeout.is_none_or(is_usable) {
        let message = "`timeout` must be a number of seconds above 0.";
        return Err(file.error_about("timeout", message.to_owned()));
    }
    let checked = match &suite.failure {
        None => Ok(()),
        Some(_) if suite.command.is_empty() => {
            Err("`failure` reads the output of a `command`, and there is none.".to_owned())
        }
        Some(pattern) => failure_pattern(pattern).map(drop),
    };
    checked.map_err(|message| file.error_about("failure", message))
}
