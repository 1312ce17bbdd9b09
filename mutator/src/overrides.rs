//! The settings that correct detection, checked against the workspace.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use globset::Glob;
use mutate_model::Settings;

use crate::error::DiscoverError;
use crate::role::RoleKind;
use crate::source::{Function, Workspace};
use crate::vocabulary::{Vocabulary, WordList};

/// The key under `[deny]` for every role.
const ANY_ROLE: &str = "any";

pub(crate) struct Overrides<'w> {
    pub assigned: Vec<(RoleKind, &'w Function)>,
    /// By function id.
    denied: HashSet<(RoleKind, usize)>,
    /// The paths of files.
    pub excluded: HashSet<&'w str>,
}

impl<'w> Overrides<'w> {
    pub(crate) fn new(
        workspace: &'w Workspace,
        settings: &Settings,
    ) -> Result<Self, DiscoverError> {
        let denied = holders(workspace, &settings.deny, Some(ANY_ROLE))?;
        let mut excluded = HashSet::new();
        for pattern in &settings.exclude {
            excluded.extend(files_matching(workspace, pattern)?);
        }
        Ok(Self {
            assigned: holders(workspace, &settings.assign, None)?,
            denied: denied
                .into_iter()
                .map(|(kind, function)| (kind, function.id))
                .collect(),
            excluded,
        })
    }

    pub(crate) fn denies(&self, kind: RoleKind, function: &Function) -> bool {
        self.denied.contains(&(kind, function.id))
    }
}

/// The built-in vocabulary with the words that the settings add.
pub(crate) fn vocabulary(settings: &Settings) -> Result<Vocabulary, DiscoverError> {
    let mut added = Vec::new();
    for (key, phrases) in &settings.vocabulary {
        let keys = WordList::ALL.iter().map(|list| list.key());
        let list = WordList::ALL.iter().find(|list| list.key() == key);
        let list =
            list.ok_or_else(|| DiscoverError::unknown(key, "the vocabulary has no list", keys))?;
        if let Some(empty) = phrases
            .iter()
            .find(|phrase| crate::vocabulary::words(phrase).is_empty())
        {
            return Err(DiscoverError::setting(
                empty,
                format!("`{empty}` holds no word."),
            ));
        }
        added.extend(phrases.iter().map(|phrase| (*list, phrase.as_str())));
    }
    Ok(Vocabulary::new(added))
}

fn holders<'w>(
    workspace: &'w Workspace,
    table: &BTreeMap<String, Vec<String>>,
    wildcard: Option<&'static str>,
) -> Result<Vec<(RoleKind, &'w Function)>, DiscoverError> {
    let mut holders = Vec::new();
    for (key, paths) in table {
        let kinds: Vec<_> = RoleKind::ALL
            .iter()
            .filter(|kind| kind.name() == key || wildcard == Some(key))
            .collect();
        if kinds.is_empty() {
            let names = RoleKind::ALL.iter().map(|kind| kind.name()).chain(wildcard);
            return Err(DiscoverError::unknown(key, "there is no role", names));
        }
        for path in paths {
            let functions = workspace.functions_under(path)?;
            holders.extend(
                kinds
                    .iter()
                    .flat_map(|&&kind| functions.iter().map(move |&function| (kind, function))),
            );
        }
    }
    Ok(holders)
}

/// A glob matches a file's path from the workspace root, its name, or a folder above it.
pub(crate) fn files_matching<'w>(
    workspace: &'w Workspace,
    pattern: &str,
) -> Result<Vec<&'w str>, DiscoverError> {
    let wanted = pattern.trim_start_matches("./").trim_end_matches('/');
    let glob = Glob::new(wanted).map(|glob| glob.compile_matcher());
    let matches = |file: &&str| {
        let path = Path::new(file);
        let mut parts = path.ancestors().chain(path.file_name().map(AsRef::as_ref));
        // A real name may hold the marks of a glob.
        matches!(wanted, "." | "")
            || path.starts_with(wanted)
            || glob
                .as_ref()
                .is_ok_and(|glob| parts.any(|part| glob.is_match(part)))
    };
    let read = workspace.files.iter().map(|file| file.path.as_str());
    let files = read.chain(workspace.unread.iter().map(|unread| unread.file.as_str()));
    let found: Vec<_> = files.clone().filter(matches).collect();
    match glob {
        _ if !found.is_empty() => Ok(found),
        Ok(_) => Err(DiscoverError::unknown(
            pattern,
            "no source file matches",
            files,
        )),
        Err(error) => Err(DiscoverError::setting(pattern, format!("{error}."))),
    }
}
