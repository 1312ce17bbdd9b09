//! The whole of `mutants.toml`: [`Settings`], which is exhaustive, and the keys added since.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use serde::Deserialize;

use crate::{OwnMutant, Settings, SuiteSettings};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Keys")]
#[non_exhaustive]
pub struct ProjectSettings {
    pub settings: Settings,
    /// Files, directories or globs of the code that does the analysis, from the workspace root.
    /// Where empty, the core is guessed.
    pub core: Vec<String>,
    /// `[suite] prepare`: a program and its arguments, run in each worktree before it is built.
    pub prepare: Vec<String>,
}

impl Deref for ProjectSettings {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

impl DerefMut for ProjectSettings {
    fn deref_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }
}

/// Every key in one struct, because `#[serde(flatten)]` would neither refuse an unknown key nor
/// give an error its line.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Keys {
    format: Option<u32>,
    out: Option<PathBuf>,
    worktrees: Option<PathBuf>,
    copy_ignored: Vec<String>,
    packages: Vec<String>,
    core: Vec<String>,
    required: Vec<String>,
    exclude: Vec<String>,
    assign: BTreeMap<String, Vec<String>>,
    deny: BTreeMap<String, Vec<String>>,
    vocabulary: BTreeMap<String, Vec<String>>,
    mutant: Vec<OwnMutant>,
    /// Read by `mutate expose`, with the types of a case file.
    #[serde(rename = "expose")]
    _expose: serde::de::IgnoredAny,
    suite: SuiteKeys,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct SuiteKeys {
    args: Vec<String>,
    features: Vec<String>,
    prepare: Vec<String>,
    command: Vec<String>,
    failure: Option<String>,
    timeout: Option<f64>,
    memory: Option<u64>,
    serial: bool,
    skip_failing: bool,
}

impl From<Keys> for ProjectSettings {
    fn from(keys: Keys) -> Self {
        Self {
            settings: Settings {
                format: keys.format,
                out: keys.out,
                worktrees: keys.worktrees,
                copy_ignored: keys.copy_ignored,
                packages: keys.packages,
                required: keys.required,
                exclude: keys.exclude,
                assign: keys.assign,
                deny: keys.deny,
                vocabulary: keys.vocabulary,
                mutants: keys.mutant,
                suite: SuiteSettings {
                    args: keys.suite.args,
                    features: keys.suite.features,
                    command: keys.suite.command,
                    failure: keys.suite.failure,
                    timeout: keys.suite.timeout,
                    memory: keys.suite.memory,
                    serial: keys.suite.serial,
                    skip_failing: keys.suite.skip_failing,
                },
            },
            core: keys.core,
            prepare: keys.suite.prepare,
        }
    }
}
