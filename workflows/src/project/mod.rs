//! The user's cargo workspace: its settings, the mutants chosen from it, and where results go.

mod build_inputs;
mod case_root;
mod changed_lines;
mod discovery;
mod draft;
mod manifests;
mod out;
mod output_files;
mod selection;
mod settings;

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fs, io};

use mutate_harness::{Cache, Source, is_writable};
use mutate_model::{MutantId, ProjectSettings, did_you_mean};
use mutate_operators::Target;

use self::build_inputs::BuildInputs;
pub(crate) use self::case_root::{CaseRoot, folder_of};
pub(crate) use self::changed_lines::ChangedLines;
use self::manifests::CargoWorkspace;
pub(crate) use self::manifests::MANIFEST;
pub use self::out::OutFolder;
pub(crate) use self::out::{Bundle, LOGS, PATCHES, StoredFiles, stored_source};
pub(crate) use self::output_files::OutputFiles;
use self::output_files::generated_paths;
pub use self::selection::{MutantFilter, find_by_id, operator_named};
pub(crate) use self::selection::{Selector, operator_uses, texts_of};
pub(crate) use self::settings::{SETTINGS_FILE, check_suite};
use crate::error::{Error, Result};
use crate::user_file::UserFile;

pub(crate) const CATALOGUE_FILE: &str = "catalogue.toml";

#[derive(Clone)]
pub struct Project {
    /// The workspace's root, as a real path.
    pub(crate) root: PathBuf,
    pub(crate) settings: ProjectSettings,
    pub(crate) settings_file: Option<UserFile>,
    /// The core that `--core` named in place of the settings', from the workspace root.
    pub(crate) core_flag: Vec<String>,
    workspace: CargoWorkspace,
}

impl Project {
    /// The workspace that `folder` lies in. This reads files, and runs nothing.
    pub fn open(folder: &Path) -> Result<Self> {
        let start = folder.canonicalize().ok().filter(|start| start.is_dir());
        let start = start.ok_or_else(|| {
            Error::BadRequest(format!(
                "{} is not a directory. Name the project with `-d DIR`.",
                folder.display()
            ))
        })?;
        let package = start.ancestors().find(|it| it.join(MANIFEST).is_file());
        let workspace = CargoWorkspace::read(package.ok_or_else(|| no_manifest(&start))?)?;
        let settings_file = settings::find(&start, &workspace.root)?;
        let settings = settings_file.as_ref().map(settings::parse).transpose()?;
        let project = Self {
            root: workspace.root.clone(),
            settings: settings.unwrap_or_default(),
            settings_file,
            core_flag: Vec::new(),
            workspace,
        };
        if let Some(file) = &project.settings_file {
            for name in &project.settings.packages {
                (project.check_package(name)).map_err(|why| file.error_about(name, why))?;
            }
        }
        Ok(project)
    }

    pub(crate) fn check_package(&self, name: &str) -> std::result::Result<(), String> {
        let members = &self.workspace.members;
        match members.contains_key(name) {
            true => Ok(()),
            false => Err(format!(
                "the workspace has no package `{name}`.{}",
                did_you_mean(name, members.keys().map(String::as_str))
            )),
        }
    }

    /// The crates that make up the analyzer: no test, bench, example or build script.
    pub(crate) fn targets(&self) -> Vec<Target> {
        self.workspace.members.values().flatten().cloned().collect()
    }

    /// The directory of the settings file, or else the workspace's root.
    pub(crate) fn settings_directory(&self) -> &Path {
        let file = self.settings_file.as_ref();
        (file.and_then(|file| file.path.parent())).unwrap_or(&self.root)
    }

    pub(crate) fn baselines(&self) -> PathBuf {
        self.settings_directory().join("baselines")
    }

    /// Where results go, unless the command line names a directory.
    pub fn out(&self) -> OutFolder {
        let named = (self.settings.out.as_ref()).map(|out| self.settings_directory().join(out));
        let usual = self.root.join("target/mutate");
        // A read-only tree's results go beside its cache.
        let cached = (self.cache().ok().filter(|_| !is_writable(&usual)))
            .map(|cache| cache.folder().with_extension("out"));
        OutFolder::at(named.or(cached).unwrap_or(usual))
    }

    pub(crate) fn cache(&self) -> Result<Cache> {
        let parent = self.settings.worktrees.as_ref();
        let parent = parent.map(|folder| self.settings_directory().join(folder));
        Ok(Cache::of(&self.root, parent.as_deref())?)
    }

    /// What to snapshot, given where the results will go and which files must be there.
    pub(crate) fn source<'a>(
        &self,
        out: &OutFolder,
        files: impl Iterator<Item = &'a String>,
    ) -> Result<Source> {
        let inputs = BuildInputs::of(&self.root)?;
        let mut left_out = vec![
            self.root.join("target"),
            inputs.target_directory,
            self.cache()?.folder().to_owned(),
        ];
        left_out.extend([out, &self.out()].into_iter().flat_map(generated_paths));
        left_out.extend(baseline_files(&self.baselines())?);
        // In a copy, a link to the user's target directory would hand tests an unmutated binary.
        let links = left_out.iter().filter(|path| path.is_symlink()).cloned();
        let real = left_out.iter().filter_map(|path| path.canonicalize().ok());
        Ok(Source {
            workspace: self.root.clone(),
            path_dependencies: inputs.path_dependencies,
            left_out: (real.chain(links))
                .filter(|path| !self.root.starts_with(path))
                .collect(),
            required: files.map(|file| self.root.join(file)).collect(),
            copy_ignored: self.settings.copy_ignored.clone(),
            earlier: None,
        })
    }
}

/// The files that `mutate` wrote in the baseline's directory, in order.
pub(crate) fn baseline_files(directory: &Path) -> Result<Vec<PathBuf>> {
    let listed = match fs::read_dir(directory) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Vec::new());
        }
        listed => listed.and_then(Iterator::collect::<io::Result<Vec<_>>>),
    };
    let listed = listed.map_err(|cause| Error::io("read", directory, cause))?;
    let mut files: Vec<PathBuf> = listed.iter().map(fs::DirEntry::path).collect();
    files.retain(|file| is_baseline_file(file, directory));
    files.sort();
    Ok(files)
}

pub(crate) fn is_baseline_file(file: &Path, directory: &Path) -> bool {
    let name = file.file_name().and_then(OsStr::to_str).unwrap_or_default();
    let is_review = (name.strip_suffix(".toml")).is_some_and(MutantId::is_well_formed);
    file.parent() == Some(directory) && (is_review || name == CATALOGUE_FILE)
}

fn no_manifest(start: &Path) -> Error {
    let children = fs::read_dir(start).into_iter().flatten().flatten();
    let below = children
        .filter(|child| child.path().join(MANIFEST).is_file())
        .map(|child| child.file_name())
        .min();
    let example = below
        .map(|name| format!(", such as `-d {}`", name.display()))
        .unwrap_or_default();
    Error::BadRequest(format!(
        "there is no {MANIFEST} in {} or above it. Run mutate inside a cargo project, or name one with `-d DIR`{example}.",
        start.display()
    ))
}
