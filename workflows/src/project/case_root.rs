//! The tree that holds a case file or a scenario, which need not be a cargo project.

use std::path::{Path, PathBuf};

use mutate_harness::{Cache, Source, Tree, write_atomically};

use super::out::OutFolder;
use super::output_files::{OutputFiles, generated_paths};
use super::{MANIFEST, Project};
use crate::error::{Error, Result};

pub(crate) struct CaseRoot {
    /// The file's folder, as a real path.
    pub(crate) folder: PathBuf,
    pub(crate) project: Option<Project>,
}

impl CaseRoot {
    pub(crate) fn of(file: &Path) -> Result<Self> {
        let folder = folder_of(file).canonicalize().map_err(|cause| {
            Error::BadRequest(format!("could not read {}: {cause}", file.display()))
        })?;
        let in_cargo = folder.ancestors().any(|it| it.join(MANIFEST).is_file());
        Ok(Self {
            project: in_cargo.then(|| Project::open(&folder)).transpose()?,
            folder,
        })
    }

    pub(crate) fn workspace(&self) -> &Path {
        (self.project.as_ref()).map_or(&self.folder, |project| &project.root)
    }

    fn out(&self) -> OutFolder {
        let beside = || OutFolder::at(self.folder.join("target/mutate"));
        self.project.as_ref().map_or_else(beside, Project::out)
    }

    /// The folder that the user named, or else the usual one, ready for `files`.
    pub(crate) fn claim(&self, named: Option<&OutFolder>, files: OutputFiles) -> Result<OutFolder> {
        let out = named.cloned().unwrap_or_else(|| self.out());
        files.claim(&out)?;
        // Only a cargo project can be expected to ignore `target` already.
        if named.is_none() && self.project.is_none() {
            write_atomically(&out.folder().join(".gitignore"), "*\n")?;
        }
        Ok(out)
    }

    pub(crate) fn cache(&self) -> Result<Cache> {
        match &self.project {
            Some(project) => project.cache(),
            None => Ok(Cache::of(&self.folder, None)?),
        }
    }

    /// What to snapshot. `required` files, from this folder, are taken even if git ignores them.
    pub(crate) fn source<'a>(
        &self,
        out: &OutFolder,
        required: impl IntoIterator<Item = &'a str>,
    ) -> Result<Source> {
        let mut source = match &self.project {
            Some(project) => project.source(out, [].into_iter())?,
            None => Source {
                workspace: self.folder.clone(),
                left_out: ([out, &self.out()].into_iter())
                    .flat_map(generated_paths)
                    .chain([self.cache()?.folder().to_owned()])
                    .filter_map(|path| path.canonicalize().ok())
                    .collect(),
                ..Source::default()
            },
        };
        let files = required.into_iter().map(|name| self.folder.join(name));
        source.required.extend(files.filter(|path| path.is_file()));
        Ok(source)
    }

    /// This folder, from the root of `tree`.
    pub(crate) fn folder_in(&self, tree: &Tree) -> PathBuf {
        let below = self.folder.strip_prefix(&tree.origin().root);
        below.unwrap_or(Path::new("")).to_owned()
    }
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    let folder = file.parent().filter(|it| *it != Path::new(""));
    folder.unwrap_or(Path::new("."))
}
