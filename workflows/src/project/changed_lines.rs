//! The lines that a change touches, by file, from a unified diff or from two versions of a text.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use diffy::patch_set::{ParseOptions, PatchSet};
use diffy::{Line, Patch};

use crate::error::{Error, Result};

/// Files are named from the workspace root, and lines are those after the change.
#[derive(Debug, Default)]
pub(crate) struct ChangedLines(BTreeMap<String, BTreeSet<usize>>);

impl ChangedLines {
    pub(crate) fn add(&mut self, file: &str, lines: impl IntoIterator<Item = usize>) {
        self.0.entry(file.to_owned()).or_default().extend(lines);
    }

    pub(crate) fn touch(&self, file: &str, lines: RangeInclusive<usize>) -> bool {
        let changed = self.0.get(file).filter(|_| !lines.is_empty());
        changed.is_some_and(|changed| changed.range(lines).next().is_some())
    }

    /// The Rust files of `diff`. It must describe the files on disk, as `git diff` does.
    pub(crate) fn of_diff(diff: &str, workspace: &Path) -> Result<Self> {
        let bad = |why: String| Error::BadRequest(format!("--in-diff: {why}"));
        let diff = diff.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let mut changed = Self::default();
        if !diff.lines().any(|line| line.starts_with("--- ")) {
            // Git prints no hunk for a rename, a change of mode or a binary file.
            return match diff.trim().is_empty()
                || diff.contains("diff --git ") && !diff.contains('\x1b')
            {
                true => Ok(changed),
                false => Err(bad(
                    "this is not a unified diff. Make one with `git diff --no-color`.".to_owned(),
                )),
            };
        }
        let diff = diff.clone() + if diff.ends_with('\n') { "" } else { "\n" };
        for file in PatchSet::parse(&diff, ParseOptions::unidiff()) {
            let file = file.map_err(|cause| bad(format!("the diff is damaged: {cause}")))?;
            let Some(patch) = file.patch().as_text() else {
                continue;
            };
            let Some(name) = patch.modified().filter(|name| name.ends_with(".rs")) else {
                continue;
            };
            let path = candidates(name, workspace).find(|path| describes(patch, path));
            let path = path.ok_or_else(|| {
                bad(format!(
                    "`{name}` on disk is not as the diff leaves it. Give a diff that ends at the working tree, such as `git diff main`."
                ))
            })?;
            let relative = pathdiff::diff_paths(&path, workspace).unwrap_or(path);
            changed.add(&relative.to_string_lossy(), touched_by(patch));
        }
        Ok(changed)
    }

    /// Adds the lines of `after` that differ from `before`.
    pub(crate) fn add_differences(&mut self, file: &str, before: &str, after: &str) {
        self.add(file, touched_by(&diffy::create_patch(before, after)));
    }
}

/// Where a diff's file may be: with or without git's `b/`, from the workspace or a directory above it.
fn candidates(name: &str, workspace: &Path) -> impl Iterator<Item = PathBuf> {
    let without_prefix = name.split_once('/').map(|(_, rest)| rest);
    let names = [Some(name), without_prefix].into_iter().flatten();
    let here = std::env::current_dir().ok();
    let starts = Vec::from_iter(workspace.ancestors().map(Path::to_owned).chain(here));
    let paths = names.flat_map(move |name| starts.clone().into_iter().map(move |it| it.join(name)));
    paths.filter(|path| path.is_file())
}

/// Whether the file has the lines that the patch leaves, where it leaves them.
fn describes(patch: &Patch<str>, file: &Path) -> bool {
    let bytes = fs::read(file).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let on_disk: Vec<&str> = text.lines().collect();
    patch.hunks().iter().all(|hunk| {
        let kept = hunk.lines().iter().filter_map(|line| match line {
            Line::Context(text) | Line::Insert(text) => Some(text.trim_end()),
            Line::Delete(_) => None,
        });
        let mut numbered = kept.zip(hunk.new_range().start().saturating_sub(1)..);
        numbered.all(|(text, at)| on_disk.get(at).is_some_and(|it| it.trim_end() == text))
    })
}

/// The added lines. Where lines are only deleted, their two neighbours stand for them.
fn touched_by(patch: &Patch<str>) -> Vec<usize> {
    let is_context = |line: &Line<str>| matches!(line, Line::Context(_));
    let mut touched = Vec::new();
    for hunk in patch.hunks() {
        // A hunk that leaves no line names the line before it.
        let mut next = hunk.new_range().start() + usize::from(hunk.new_range().is_empty());
        for run in (hunk.lines()).chunk_by(|one, other| is_context(one) == is_context(other)) {
            let kept = run
                .iter()
                .filter(|it| !matches!(it, Line::Delete(_)))
                .count();
            match kept {
                _ if is_context(&run[0]) => {}
                0 => touched.extend([next.saturating_sub(1), next]),
                added => touched.extend(next..next + added),
            }
            next += kept;
        }
    }
    touched
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn added_lines_and_the_neighbours_of_deleted_ones_are_touched() {
        let patch = diffy::create_patch("a\nb\nc\nd\ne\nf\n", "a\nB\nB\nc\nd\nf\n");
        assert_eq!(touched_by(&patch), [2, 3, 5, 6]);
        let without_context = Patch::from_str("@@ -5 +4,0 @@\n-e\n").unwrap();
        assert_eq!(touched_by(&without_context), [4, 5]);
    }
}
