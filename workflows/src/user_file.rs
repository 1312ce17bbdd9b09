//! Reads a versioned TOML file that a person wrote, and gives every error a line number.

use std::fs;
use std::path::{Path, PathBuf};

use mutate_model::did_you_mean;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct UserFile {
    pub(crate) path: PathBuf,
    /// Without a BOM, and with LF line endings.
    pub(crate) text: String,
}

impl UserFile {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).map_err(|cause| {
            Error::BadRequest(format!("could not read {}: {cause}", path.display()))
        })?;
        let text = String::from_utf8(bytes).map_err(|error| {
            let readable = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            Error::BadFile {
                path: path.to_owned(),
                line: 1 + readable.iter().filter(|byte| **byte == b'\n').count(),
                message: "this is not UTF-8 text. Save the file as UTF-8.".to_owned(),
            }
        })?;
        let text = text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        Ok(Self {
            path: path.to_owned(),
            text,
        })
    }

    /// The file's contents, if its `format` is absent or no newer than `newest_format`.
    pub(crate) fn parse<Contents: DeserializeOwned>(&self, newest_format: u32) -> Result<Contents> {
        #[derive(Deserialize)]
        struct Versioned {
            format: Option<Spanned<u32>>,
        }
        // First, because a newer format's keys would be called unknown.
        let format = self.deserialize::<Versioned>()?.format;
        if let Some(format) =
            format.filter(|format| !(1..=newest_format).contains(format.get_ref()))
        {
            let message = format!(
                "format {format} is unknown to this mutate, whose newest is {newest_format}. Upgrade mutate."
            );
            return Err(self.error_at(format.span().start, message));
        }
        self.deserialize()
    }

    /// The contents of a file that has no `format`.
    pub(crate) fn deserialize<Contents: DeserializeOwned>(&self) -> Result<Contents> {
        toml::from_str(&self.text).map_err(|error| {
            self.error_at(
                error.span().map_or(0, |span| span.start),
                reword(error.message()),
            )
        })
    }

    pub(crate) fn error_at(&self, offset: usize, message: String) -> Error {
        let line = 1 + self
            .text
            .bytes()
            .take(offset)
            .filter(|byte| *byte == b'\n')
            .count();
        Error::BadFile {
            path: self.path.clone(),
            line,
            message,
        }
    }

    /// An error at the first place outside a comment where `entry` is written, in quotes if it ever is.
    pub(crate) fn error_about(&self, entry: &str, message: String) -> Error {
        let in_code = |offset: &usize| {
            let line = self.text[..*offset].rsplit('\n').next().unwrap_or_default();
            !line.trim_start().starts_with('#')
        };
        let spellings = [
            format!("\"{entry}\""),
            format!("'{entry}'"),
            entry.to_owned(),
        ];
        let mut places = spellings
            .iter()
            .flat_map(|spelling| self.text.match_indices(spelling.as_str()));
        self.error_at(
            places
                .find(|(offset, _)| in_code(offset))
                .map_or(0, |(offset, _)| offset),
            message,
        )
    }
}

/// Serde lists every valid name, in backticks, after the unknown one.
fn reword(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    let what = [("unknown field", "key"), ("unknown variant", "value")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    match (what, names.next()) {
        (Some((_, what)), Some(wrong)) => {
            format!("unknown {what} `{wrong}`.{}", did_you_mean(wrong, names))
        }
        _ => message.to_owned(),
    }
}
