//! A case file as it is written.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

pub(super) type Words = Spanned<Vec<String>>;
pub(super) type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Contents {
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub(super) timeout: Option<Spanned<f64>>,
    #[serde(default)]
    pub(super) copy_ignored: Vec<String>,
    pub(super) analyzer: Analyzer,
    #[serde(default)]
    pub(super) other: Vec<Analyzer>,
    pub(super) validity: Option<Validity>,
    pub(super) witness: Option<Witness>,
    #[serde(default)]
    pub(super) case: Vec<Case>,
    #[serde(default)]
    pub(super) rule: Vec<Rule>,
}

impl Contents {
    /// A file with these commands and no case.
    pub(super) fn of_tools(
        timeout: Option<Spanned<f64>>,
        analyzer: Analyzer,
        validity: Option<Validity>,
    ) -> Self {
        Self {
            _format: None,
            timeout,
            copy_ignored: Vec::new(),
            analyzer,
            other: Vec::new(),
            validity,
            witness: None,
            case: Vec::new(),
            rule: Vec::new(),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Analyzer {
    pub(super) name: Option<Text>,
    pub(super) command: Words,
    pub(super) build: Option<Words>,
    pub(super) findings: Option<Spanned<Format>>,
    pub(super) pattern: Option<Text>,
    pub(super) report: Option<String>,
    pub(super) exit_codes: Option<Vec<i32>>,
    #[serde(default)]
    pub(super) categories: BTreeMap<String, Vec<String>>,
    pub(super) memory: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Format {
    Sarif,
    Lines,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Validity {
    pub(super) command: Words,
    pub(super) build: Option<Words>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Witness {
    pub(super) command: Words,
    pub(super) build: Option<Words>,
    pub(super) prepare: Option<Words>,
    pub(super) pattern: Option<Text>,
    pub(super) exit_codes: Option<Vec<i32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Case {
    pub(super) id: Text,
    pub(super) family: String,
    pub(super) variant: Option<String>,
    pub(super) program: Text,
    pub(super) patch: Option<Text>,
    pub(super) find: Option<Text>,
    pub(super) replace: Option<String>,
    #[serde(default)]
    pub(super) all: bool,
    pub(super) expect: Option<Spanned<Expect>>,
    pub(super) witness: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rule {
    pub(super) id: Text,
    pub(super) family: String,
    pub(super) variant: Option<String>,
    pub(super) programs: Vec<Text>,
    #[serde(rename = "match")]
    pub(super) pattern: Text,
    pub(super) replace: String,
    pub(super) expect: Option<Spanned<Expect>>,
    pub(super) witness: Option<bool>,
}

/// With no place, the finding is expected where the edit is.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Expect {
    pub(super) category: String,
    /// The edited file where absent.
    pub(super) file: Option<Text>,
    /// In the clean program.
    pub(super) line: Option<usize>,
    /// Text that the edited program holds once.
    pub(super) at: Option<String>,
    /// The nearest such text above the edit.
    pub(super) before: Option<String>,
    /// The nearest such text below the edit.
    pub(super) after: Option<String>,
    /// Stretches the place down to the next such text.
    pub(super) until: Option<String>,
}
