//! Why discovery could not go on.

use std::io;
use std::path::PathBuf;

use mutate_model::did_you_mean;

use crate::limits;

#[derive(Debug, thiserror::Error)]
pub enum DiscoverError {
    #[error("cannot read the workspace at {}: {cause}", root.display())]
    Root { root: PathBuf, cause: io::Error },
    #[error("cannot start a thread to read the source: {0}")]
    Thread(io::Error),
    #[error(
        "the workspace gives more than {} mutants; narrow it with `packages` or `exclude` in mutants.toml",
        limits::MUTANTS
    )]
    TooManyMutants,
    /// `entry` is the key or value as the settings spell it, by which its line can be found.
    #[error("{message}")]
    Setting { entry: String, message: String },
}

impl DiscoverError {
    pub(crate) fn setting(entry: &str, message: String) -> Self {
        Self::Setting {
            entry: entry.to_owned(),
            message,
        }
    }

    /// An entry that matches nothing, with the nearest one that would. `lack` leads up to the entry.
    pub fn unknown<'a>(entry: &str, lack: &str, valid: impl Iterator<Item = &'a str>) -> Self {
        let advice = did_you_mean(entry, valid);
        Self::setting(entry, format!("{lack} `{entry}`.{advice}"))
    }
}
