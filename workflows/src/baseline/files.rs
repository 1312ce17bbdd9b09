//! Reads and writes the files in `baselines/`. Files of other names are not ours, and are left alone.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use mutate_harness::write_atomically;
use mutate_model::{BASELINE_FORMAT, BaselineCatalogue, MutantId};
use serde::Serialize;

use super::Baseline;
use super::entry::Entry;
use crate::error::{Error, Result};
use crate::project::{CATALOGUE_FILE, baseline_files};
use crate::user_file::UserFile;

impl Baseline {
    /// Refuses the whole folder if one file is damaged, so that nothing then writes to it.
    pub(crate) fn load(folder: &Path) -> Result<Self> {
        let mut baseline = Self {
            folder: folder.to_owned(),
            entries: BTreeMap::new(),
            catalogue: None,
        };
        for path in baseline_files(folder)? {
            baseline.read(&path).map_err(with_the_way_out)?;
        }
        Ok(baseline)
    }

    fn read(&mut self, path: &Path) -> Result<()> {
        let file = UserFile::read(path)?;
        let at_line = |start: &str| format!("\n{}", file.text).find(&format!("\n{start}"));
        let damage = |start: &str, cause: &str| {
            Err(file.error_at(at_line(start).unwrap_or(0), cause.to_owned()))
        };
        if at_line("<<<<<<<").is_some() && file.text.parse::<toml::Table>().is_err() {
            return damage("<<<<<<<", "a merge left a conflict here");
        }
        if path.ends_with(CATALOGUE_FILE) {
            self.catalogue = Some(file.parse::<BaselineCatalogue>(BASELINE_FORMAT)?.catalogue);
            return Ok(());
        }
        let entry: Entry = file.parse(BASELINE_FORMAT)?;
        if entry.reason.trim().is_empty() {
            return damage("reason", "the reason is empty");
        }
        if path != self.path_of(&entry.id()) {
            return damage(
                "package",
                "the file's name is not the id that the keys from `package` to `ordinal` give",
            );
        }
        self.entries.insert(entry.id(), entry);
        Ok(())
    }

    pub(super) fn path_of(&self, id: &MutantId) -> PathBuf {
        self.folder.join(format!("{id}.toml"))
    }

    pub(super) fn write(&mut self, entry: Entry) -> Result<()> {
        write_toml(&self.path_of(&entry.id()), &entry)?;
        self.entries.insert(entry.id(), entry);
        Ok(())
    }

    pub(super) fn write_catalogue(&mut self, catalogue: u32) -> Result<()> {
        let format = BASELINE_FORMAT;
        write_toml(
            &self.folder.join(CATALOGUE_FILE),
            &BaselineCatalogue { format, catalogue },
        )?;
        self.catalogue = Some(catalogue);
        Ok(())
    }

    pub(super) fn remove(&mut self, id: &MutantId) -> Result<()> {
        let path = self.path_of(id);
        fs::remove_file(&path).map_err(|cause| Error::io("delete", &path, cause))?;
        self.entries.remove(id);
        Ok(())
    }
}

fn write_toml(path: &Path, value: &impl Serialize) -> Result<()> {
    let text = toml::to_string(value)
        .map_err(|cause| Error::io("write", path, io::Error::other(cause)))?;
    Ok(write_atomically(path, text)?)
}

fn with_the_way_out(mut error: Error) -> Error {
    if let Error::BadFile { message, .. } = &mut error {
        message.push_str(
            "\nThe baseline cannot be read, and nothing was written to it. \
             Fix this file, restore it from git, or delete it and review again.",
        );
    }
    error
}
