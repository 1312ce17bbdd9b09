//! The base's cases, tests and expectations, which every candidate is given in place of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use globset::GlobSet;
use mutate_harness::{Entry, Tree};
use mutate_model::digest;
use mutate_mutator::InlineTests;

use crate::error::Result;

const TEST_FOLDERS: [&str; 7] = [
    "expected",
    "fixtures",
    "golden",
    "snapshots",
    "test",
    "testdata",
    "tests",
];
const EXPECTATION_ENDINGS: [&str; 5] = ["expected", "golden", "snap", "stderr", "stdout"];

pub(super) struct Expectations<'a> {
    base: &'a Tree,
    entries: BTreeMap<PathBuf, Entry>,
    /// Files and folders that are protected by name. All paths start at the tree's root.
    named: BTreeSet<PathBuf>,
    globs: &'a GlobSet,
    /// The analyzer's own files, wherever they lie.
    exempt: BTreeSet<PathBuf>,
    pub(super) hash: String,
}

impl<'a> Expectations<'a> {
    pub(super) fn of(
        base: &'a Tree,
        named: BTreeSet<PathBuf>,
        exempt: BTreeSet<PathBuf>,
        globs: &'a GlobSet,
    ) -> Result<Self> {
        let mut expectations = Self {
            entries: base.entries()?,
            hash: String::new(),
            base,
            named,
            globs,
            exempt,
        };
        let mut parts = Vec::new();
        for path in expectations.entries.keys() {
            let text = rust_text(base, path)?.filter(|text| text.contains("test"));
            if let Some(tests) = text.as_deref().and_then(InlineTests::of) {
                let items = tests.items().into_iter();
                parts.extend(
                    items.map(|(module, item)| format!("{} {module} {item}", path.display())),
                );
                expectations.named.extend(test_modules(path, &tests));
            }
        }
        let protected =
            (expectations.entries.iter()).filter(|(path, _)| expectations.protects(path));
        parts.extend(protected.map(|(path, entry)| format!("{} {}", path.display(), entry.id())));
        expectations.hash = digest(parts);
        Ok(expectations)
    }

    fn protects(&self, path: &Path) -> bool {
        // The workspace may itself lie in a folder of tests.
        let workspace = self.base.origin().workspace.iter();
        let shared = path.iter().zip(workspace).take_while(|(a, b)| a == b);
        let mut folders = path.parent().into_iter().flatten().skip(shared.count());
        let is_usual = folders.any(|folder| TEST_FOLDERS.iter().any(|it| folder == *it))
            || (path.extension())
                .is_some_and(|end| EXPECTATION_ENDINGS.iter().any(|it| end == *it));
        let is_named = |part: &Path| self.named.contains(part) || self.globs.is_match(part);
        !self.exempt.contains(path) && (is_usual || path.ancestors().any(is_named))
    }

    /// `candidate` with the base's expectations, and the files in which that undid something.
    pub(super) fn restore_in(&self, candidate: &Tree) -> Result<(Tree, Vec<String>)> {
        let mut entries = candidate.entries()?;
        let paths: BTreeSet<&PathBuf> = self.entries.keys().chain(entries.keys()).collect();
        let changed = (paths.into_iter()).filter(|it| self.entries.get(*it) != entries.get(*it));
        let (mut rewritten, mut restored) = (BTreeMap::new(), Vec::new());
        for path in changed.cloned().collect::<Vec<_>>() {
            let original = self.entries.get(&path);
            if self.protects(&path) {
                entries.remove(&path);
                entries.extend(original.map(|entry| (path.clone(), *entry)));
            } else if original.is_some()
                && entries.contains_key(&path)
                && let Some(text) = self.with_own_inline_tests(candidate, &path)?
            {
                rewritten.insert(path.clone(), text);
            } else {
                continue;
            }
            restored.push(path.display().to_string());
        }
        Ok((candidate.remade(&entries, &rewritten)?, restored))
    }

    fn with_own_inline_tests(&self, candidate: &Tree, path: &Path) -> Result<Option<String>> {
        let texts = rust_text(self.base, path)?.zip(rust_text(candidate, path)?);
        Ok(texts.and_then(|(ours, theirs)| {
            InlineTests::of(&theirs)?.replaced_by(&InlineTests::of(&ours)?)
        }))
    }
}

fn rust_text(tree: &Tree, path: &Path) -> Result<Option<String>> {
    let is_rust = path.extension().is_some_and(|ending| ending == "rs");
    let bytes = is_rust.then(|| tree.read(path)).transpose()?;
    Ok(bytes.and_then(|bytes| String::from_utf8(bytes).ok()))
}

/// The files and folders that `file` declares to be test code.
fn test_modules(file: &Path, tests: &InlineTests) -> Vec<PathBuf> {
    let (beside, below) = (file.with_file_name(""), file.with_extension(""));
    let owns_its_folder = ["lib.rs", "main.rs", "mod.rs"]
        .iter()
        .any(|it| file.ends_with(it));
    let folder = if owns_its_folder { &beside } else { &below };
    let places = |name: &String| match name.ends_with(".rs") {
        true => vec![beside.join(name)],
        false => vec![folder.join(name), folder.join(format!("{name}.rs"))],
    };
    let whole = tests.whole_file.then(|| file.to_owned());
    tests
        .outlying
        .iter()
        .flat_map(places)
        .chain(whole)
        .collect()
}
