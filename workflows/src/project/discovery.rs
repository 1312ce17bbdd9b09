//! Reads a project's source for its mutants and its inventory, with the core that the user named.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use mutate_harness::check_interrupt;
use mutate_model::{CoreInventory, Inventory, RunDetails, Settings};
use mutate_operators::{DiscoverError, DiscoverOptions, Discovery, Target};

use super::Project;
use crate::error::{Error, Result};

const CORE_FLAG: &str = "--core=";

type Reader<Answer> =
    fn(&Path, &[Target], &Settings, &DiscoverOptions) -> std::result::Result<Answer, DiscoverError>;

impl Project {
    /// Names the core in place of the settings. Each path or glob is absolute, or starts at the
    /// current directory.
    pub fn with_core(mut self, paths: &[PathBuf]) -> Result<Self> {
        let from_root = |path: &PathBuf| {
            let real = real_path(path).ok_or_else(|| {
                let path = path.display();
                Error::BadRequest(format!("--core: `{path}` is not a path."))
            })?;
            let relative = pathdiff::diff_paths(&real, &self.root).unwrap_or(real.clone());
            Ok(match self.root.starts_with(&real) {
                true => ".".to_owned(),
                false => relative.display().to_string(),
            })
        };
        self.core_flag = paths.iter().map(from_root).collect::<Result<_>>()?;
        Ok(self)
    }

    /// Takes over the core that `--core` named in an earlier run, unless the flag is given again.
    pub fn with_core_of(mut self, run: &RunDetails) -> Self {
        let mut own_args = run.replay_args.iter().take_while(|arg| *arg != "--");
        if self.core_flag.is_empty() && own_args.any(|arg| arg.starts_with(CORE_FLAG)) {
            self.core_flag = run.core.clone().unwrap_or_default().paths;
        }
        self
    }

    /// The arguments that name the same core again, from the current directory.
    pub(crate) fn core_args(&self) -> Vec<String> {
        let here = std::env::current_dir().unwrap_or_default();
        let argument = |entry: &String| {
            let path = self.root.join(entry);
            let relative = pathdiff::diff_paths(&path, &here).unwrap_or(path);
            match relative.to_string_lossy().as_ref() {
                "" => format!("{CORE_FLAG}."),
                relative => format!("{CORE_FLAG}{relative}"),
            }
        };
        self.core_flag.iter().map(argument).collect()
    }

    /// Every mutant of `packages`, or of those that the settings choose if that is empty.
    pub(crate) fn discover(&self, packages: &[String]) -> Result<Discovery> {
        let mut discovery = self.read_source(packages, mutate_operators::discover_with)?;
        discovery.warnings.extend(self.packages_passed_over());
        Ok(discovery)
    }

    pub(crate) fn inventory(&self) -> Result<(Inventory, CoreInventory)> {
        self.read_source(&[], mutate_operators::inventory_with)
    }

    /// Warnings about packages whose source is not read.
    pub(crate) fn packages_passed_over(&self) -> Vec<String> {
        let unreadable = self.workspace.unreadable.iter();
        let mut warnings: Vec<String> = unreadable
            .map(|why| format!("a workspace member has no mutants: {why}"))
            .collect();
        let non_members = self.workspace.non_members.iter().map(|(name, directory)| {
            let relative = pathdiff::diff_paths(directory, &self.root);
            format!(
                "`{name}` ({})",
                relative.as_ref().unwrap_or(directory).display()
            )
        });
        let non_members = Vec::from_iter(non_members).join(", ");
        if !non_members.is_empty() && self.settings.packages.is_empty() {
            warnings.push(format!(
                "these path dependencies are not workspace members, so they have no mutants: {non_members}. \
                 To mutate one, add it to `[workspace] members`, or run mutate in its directory."
            ));
        }
        warnings
    }

    fn read_source<Answer: Send + 'static>(
        &self,
        packages: &[String],
        read: Reader<Answer>,
    ) -> Result<Answer> {
        let mut settings = Settings::clone(&self.settings);
        if !packages.is_empty() {
            let mut names = packages.iter();
            (names.try_for_each(|name| self.check_package(name))).map_err(Error::BadRequest)?;
            settings.packages = packages.to_vec();
        }
        let mut options = DiscoverOptions::default();
        options.core = match self.core_flag.is_empty() {
            true => self.settings.core.clone(),
            false => self.core_flag.clone(),
        };
        let (root, targets) = (self.root.clone(), self.targets());
        let answer = until_interrupted(move || read(&root, &targets, &settings, &options))?;
        answer.map_err(|error| self.located(error))
    }

    /// Says where a bad entry was given: at which line of the settings, or in which flag.
    fn located(&self, error: DiscoverError) -> Error {
        match (error, &self.settings_file) {
            (DiscoverError::Setting { entry, message }, _) if self.core_flag.contains(&entry) => {
                Error::BadRequest(format!(
                    "--core: {message}\nThe flag takes a path from the current directory; it is shown here from the workspace root."
                ))
            }
            (DiscoverError::Setting { entry, message }, Some(file)) => {
                file.error_about(&entry, message)
            }
            (error, _) => error.into(),
        }
    }
}

/// Resolves links and `..` in the part of `path` that exists. The rest may be a glob.
fn real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find_map(|existing| {
        let mut real = existing.canonicalize().ok()?;
        real.extend(path.strip_prefix(existing).ok()?);
        Some(real)
    })
}

/// Waits for `work`, which only reads. After Ctrl-C it is left behind, and ends with the process.
fn until_interrupted<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let (finished, wait) = mpsc::channel::<()>();
    let worker = thread::Builder::new().spawn(move || {
        let _disconnects_when_done = finished;
        work()
    });
    let worker = worker.map_err(DiscoverError::Thread)?;
    while wait.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
        check_interrupt()?;
    }
    Ok((worker.join()).unwrap_or_else(|cause| panic::resume_unwind(cause)))
}
