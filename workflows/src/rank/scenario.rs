//! Reads a scenario: a defect, the cases that guard against a bad fix, and the fixes on offer.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet, GlobSetBuilder};
use mutate_model::{RANK_FORMAT, SuiteSettings};
use serde::Deserialize;
use toml::Spanned;

use crate::cases::check_id;
use crate::error::{Error, Result};
use crate::project::{check_suite, folder_of};
use crate::user_file::UserFile;

pub(super) type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Contents {
    #[serde(rename = "format")]
    _format: Option<u32>,
    name: Option<Text>,
    /// The working tree where absent.
    pub(super) base: Option<Text>,
    /// A patch that puts the defect into the base.
    pub(super) plant: Option<Text>,
    pub(super) cases: Option<Text>,
    pub(super) target: Option<Text>,
    pub(super) target_test: Option<Text>,
    /// Every other case where absent.
    pub(super) held_out: Option<Vec<Text>>,
    /// Every control where absent.
    pub(super) controls: Option<Vec<Text>>,
    #[serde(default)]
    protect: Vec<Text>,
    /// The project's where absent.
    pub(super) suite: Option<SuiteSettings>,
    #[serde(default, rename = "candidate")]
    pub(super) candidates: Vec<CandidateEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CandidateEntry {
    pub(super) id: Text,
    pub(super) hypothesis: String,
    pub(super) patch: Option<Text>,
    pub(super) branch: Option<Text>,
}

pub(super) struct Scenario {
    pub(super) file: UserFile,
    pub(super) name: String,
    pub(super) written: Contents,
    /// More files that hold tests or expectations, from the tree's root.
    pub(super) protect: GlobSet,
    /// From the command line.
    pub(super) timeout: Option<f64>,
}

impl Scenario {
    pub(super) fn read(path: &Path, timeout: Option<f64>) -> Result<Self> {
        let file = UserFile::read(path)?;
        let written: Contents = file.parse(RANK_FORMAT)?;
        let mut protect = GlobSetBuilder::new();
        for pattern in &written.protect {
            let glob = Glob::new(pattern.get_ref().trim_end_matches('/'));
            protect.add(glob.map_err(|it| file.error_at(pattern.span().start, it.to_string()))?);
        }
        let scenario = Self {
            name: (written.name.as_ref()).map_or_else(|| usual_name(path), |it| it.to_string()),
            protect: (protect.build()).map_err(|it| file.error_about("protect", it.to_string()))?,
            file,
            written,
            timeout,
        };
        scenario.check_target()?;
        scenario.check_candidates()?;
        Ok(scenario)
    }

    pub(super) fn error(&self, about: &Text, message: impl Into<String>) -> Error {
        self.file.error_at(about.span().start, message.into())
    }

    /// The file that `name` stands for, from the current folder.
    pub(super) fn path(&self, name: &Text) -> PathBuf {
        folder_of(&self.file.path).join(name.get_ref())
    }

    pub(super) fn read_patch(&self, name: &Text) -> Result<Vec<u8>> {
        fs::read(self.path(name))
            .map_err(|cause| self.error(name, format!("could not read `{name}`: {cause}")))
    }

    fn check_target(&self) -> Result<()> {
        let written = &self.written;
        if let Some(suite) = &written.suite {
            check_suite(&self.file, suite)?;
        }
        let lists = [&written.held_out, &written.controls].into_iter().flatten();
        let named_case = written.target.iter().chain(lists.flatten()).next();
        if let Some(id) = named_case.filter(|_| written.cases.is_none()) {
            return Err(self.error(
                id,
                format!("`{id}` is a case, so name its file in `cases`."),
            ));
        }
        if let Some(cases) = &written.cases
            && !folder_of(&self.path(cases)).is_dir()
        {
            let message = format!("there is no `{cases}`. Paths start at this file's directory.");
            return Err(self.error(cases, message));
        }
        let advice = "name what reproduces the defect: one `target` (a case) or one `target-test`.";
        match (&written.target, &written.target_test) {
            (Some(_), Some(test)) => Err(self.error(test, advice)),
            (None, None) => Err(self.file.error_at(0, advice.to_owned())),
            _ => Ok(()),
        }
    }

    fn check_candidates(&self) -> Result<()> {
        let Contents { candidates, .. } = &self.written;
        if candidates.is_empty() {
            let message = "there is nothing to rank. Add a [[candidate]].";
            return Err(self.file.error_at(0, message.to_owned()));
        }
        (self.written.name.iter()).try_for_each(|name| check_id(&self.file, name))?;
        let mut ids = BTreeSet::new();
        for CandidateEntry {
            id, patch, branch, ..
        } in candidates
        {
            check_id(&self.file, id)?;
            if !ids.insert(id.get_ref()) {
                return Err(self.error(id, format!("two candidates have the id `{id}`.")));
            }
            if patch.is_some() == branch.is_some() {
                return Err(self.error(id, format!("`{id}` needs either a `patch` or a `branch`.")));
            }
        }
        let patches = candidates.iter().flat_map(|it| &it.patch);
        let mut patches = patches.chain(&self.written.plant);
        patches.try_for_each(|patch| self.read_patch(patch).map(drop))
    }
}

/// The file's stem, or its folder's name if that says more.
fn usual_name(path: &Path) -> String {
    let real = path.canonicalize().unwrap_or_default();
    let stem = real.file_stem().filter(|stem| *stem != "scenario");
    let name = stem.or_else(|| real.parent()?.file_name());
    name.unwrap_or_default().display().to_string()
}
