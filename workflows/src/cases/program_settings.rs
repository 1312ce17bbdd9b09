//! The `[expose]` table of `mutants.toml`, which names an analyzer in the terms of a case file.

use serde::Deserialize;
use toml::Spanned;

use super::schema::{Analyzer, Contents, Text, Validity};
use super::tools::Tools;
use crate::error::Result;
use crate::user_file::UserFile;

pub(crate) struct ProgramSettings {
    /// Paths or globs, from the directory of the settings. Never empty.
    pub(crate) programs: Spanned<Vec<Spanned<String>>>,
    pub(crate) tools: Tools,
}

#[derive(Deserialize)]
struct Settings {
    expose: Option<Table>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    programs: Spanned<Vec<Text>>,
    timeout: Option<Spanned<f64>>,
    analyzer: Analyzer,
    validity: Option<Validity>,
}

impl ProgramSettings {
    /// `None` if the settings have no such table.
    pub(crate) fn read(file: &UserFile) -> Result<Option<Self>> {
        let Some(table) = file.deserialize::<Settings>()?.expose else {
            return Ok(None);
        };
        if table.programs.get_ref().is_empty() {
            let message = "`programs` needs at least one file to vary.".to_owned();
            return Err(file.error_at(table.programs.span().start, message));
        }
        let contents = Contents::of_tools(table.timeout, table.analyzer, table.validity);
        Ok(Some(Self {
            programs: table.programs,
            tools: Tools::check(file, &contents, None)?,
        }))
    }
}
