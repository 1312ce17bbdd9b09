//! A command with its exact directory and environment.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use mutate_model::shell_words;
use serde::{Deserialize, Serialize};

use super::interrupt::check_interrupt;
use crate::cache::{children, write_atomically};
use crate::error::{IoContext, Result};

/// Git sets these in hooks. They would point a build's git commands at the user's repository.
const REPOSITORY_VARIABLES: [&str; 6] = [
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_WORK_TREE",
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Invocation {
    /// The program, then its arguments.
    pub(crate) words: Vec<OsString>,
    pub(crate) dir: PathBuf,
    env: Vec<(OsString, OsString)>,
}

impl Invocation {
    /// A command that inherits this process's environment.
    pub(crate) fn new(program: impl Into<OsString>, dir: &Path) -> Self {
        let inherited = |name: &OsStr| !REPOSITORY_VARIABLES.iter().any(|other| name == *other);
        Self {
            words: vec![program.into()],
            dir: dir.to_owned(),
            env: env::vars_os().filter(|(name, _)| inherited(name)).collect(),
        }
    }

    /// Another command in the same directory and environment.
    pub(crate) fn running(mut self, words: &[impl AsRef<OsStr>]) -> Self {
        self.words = words.iter().map(|word| word.as_ref().to_owned()).collect();
        // A relative path starts at `dir`, not at this process's directory.
        if self.words[0].as_encoded_bytes().contains(&b'/') {
            self.words[0] = self.dir.join(&self.words[0]).into();
        }
        self
    }

    pub(crate) fn args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.words.extend(args.into_iter().map(Into::into));
        self
    }

    pub(crate) fn env(self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        let name = name.into();
        let mut changed = self.without_env(&name);
        changed.env.push((name, value.into()));
        changed
    }

    pub(crate) fn without_env(mut self, name: impl AsRef<OsStr>) -> Self {
        self.env.retain(|(other, _)| other != name.as_ref());
        self
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&OsStr> {
        let found = self.env.iter().find(|(other, _)| other == name);
        found.map(|(_, value)| value.as_os_str())
    }

    /// Gives the variable the value that it has in this process, or none.
    pub(crate) fn with_inherited(self, name: &str) -> Self {
        match env::var_os(name) {
            Some(value) => self.env(name, value),
            None => self.without_env(name),
        }
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        let variables = self.env.iter().map(|(name, value)| (name, value));
        command.args(&self.words[1..]).current_dir(&self.dir);
        command.env_clear().envs(variables).stdin(Stdio::null());
        command
    }

    /// The stdout of a short, trusted command, or its error message.
    pub(crate) fn read(&self) -> std::result::Result<Vec<u8>, String> {
        let output = self.output()?;
        match output.status.success() {
            true => Ok(output.stdout),
            false => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
        }
    }

    /// Runs a short, trusted command to its end, or until Ctrl-C.
    pub(crate) fn output(&self) -> std::result::Result<Output, String> {
        let failed = |error| format!("could not run {}: {error}", self.words[0].display());
        let command = duct::cmd(&self.words[0], &self.words[1..]).dir(&self.dir);
        let command = command.full_env(self.env.clone()).stdin_null().unchecked();
        let child = (command.stdout_capture().stderr_capture().start()).map_err(failed)?;
        while (child
            .wait_timeout(Duration::from_millis(50))
            .map_err(failed)?)
        .is_none()
        {
            if let Err(interrupted) = check_interrupt() {
                let _ = child.kill();
                return Err(interrupted.to_string());
            }
        }
        child.into_output().map_err(failed)
    }

    pub(crate) fn command_line(&self) -> String {
        shell_words(self.words.iter().map(|word| word.to_string_lossy()))
    }

    /// Saves this in `folder`, for [`Self::load_all`] in another process, and returns its name there.
    pub(crate) fn save(&self, folder: &Path) -> Result<String> {
        let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
        let name = format!("{:024}-{}", now.as_nanos(), std::process::id());
        let path = folder.join(&name).with_extension("json");
        write_atomically(&path, serde_json::to_vec(self).context("write", &path)?)?;
        Ok(name)
    }

    /// Those saved in `folder`, by name, which is the order of saving.
    pub(crate) fn load_all(folder: &Path) -> Result<BTreeMap<String, Self>> {
        let saved = children(folder).filter(|path| path.extension() == Some(OsStr::new("json")));
        saved
            .map(|path| {
                let name = path.file_stem().unwrap_or_default().to_string_lossy();
                let bytes = fs::read(&path).context("read", &path)?;
                Ok((
                    name.into_owned(),
                    serde_json::from_slice(&bytes).context("read", &path)?,
                ))
            })
            .collect()
    }
}
