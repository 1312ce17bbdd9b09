//! Writes a change to one file as a patch, as `git apply` takes it at the snapshot's root.

use std::path::Path;

use git2::{DiffOptions, Patch};

use super::Origin;
use crate::error::Result;

/// Lines kept on either side of a change: a hunk's context, and room for the diff to shift it.
const MARGIN: usize = 30;

impl Origin {
    /// `file` is relative to the workspace root.
    pub fn patch(&self, file: &str, before: &str, after: &str) -> Result<Vec<u8>> {
        let named = self.workspace.join(file);
        // `git apply` neither follows a link nor takes `..`.
        let real = self.root.join(&named).canonicalize().unwrap_or_default();
        diff(
            real.strip_prefix(&self.root).unwrap_or(&named),
            before,
            after,
        )
    }
}

/// Compares only the lines around the change: git would hash a long file twice for every mutant.
pub fn diff(path: &Path, before: &str, after: &str) -> Result<Vec<u8>> {
    let [old, new] = [before, after].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let same_start = common_length(old.iter(), new.iter());
    let same_end = common_length(
        old[same_start..].iter().rev(),
        new[same_start..].iter().rev(),
    );
    let [skipped, cut] = [same_start, same_end].map(|same| same.saturating_sub(MARGIN));
    let [old, new] = [old, new].map(|lines| lines[skipped..lines.len() - cut].concat());

    let mut patch = Patch::from_buffers(
        old.as_bytes(),
        Some(path),
        new.as_bytes(),
        Some(path),
        Some(DiffOptions::new().force_text(true)),
    )?;
    let mut text = Vec::new();
    for line in patch.to_buf()?.split_inclusive(|byte| *byte == b'\n') {
        if line.starts_with(b"@@ ") {
            text.extend(moved_down(&String::from_utf8_lossy(line), skipped).bytes());
        } else if !line.starts_with(b"index ") {
            text.extend(line);
        }
    }
    Ok(text)
}

fn common_length<Line: PartialEq>(
    one: impl Iterator<Item = Line>,
    other: impl Iterator<Item = Line>,
) -> usize {
    one.zip(other)
        .take_while(|(one, other)| one == other)
        .count()
}

/// A header such as `@@ -4,7 +4,6 @@`, with both of its starts `lines` further on.
fn moved_down(header: &str, lines: usize) -> String {
    let moved = |range: &str| {
        let (sign, range) = range.split_at_checked(1)?;
        let (start, count) = range.split_once(',').unwrap_or((range, "1"));
        let start = start.parse::<usize>().ok()? + lines;
        Some(format!("{sign}{start},{count}"))
    };
    let ranges: Option<Vec<String>> = header.split(' ').skip(1).take(2).map(moved).collect();
    ranges.map_or(header.to_owned(), |it| format!("@@ {} @@\n", it.join(" ")))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::process::Invocation;

    fn lines(most: usize) -> impl Strategy<Value = String> {
        let line = prop_oneof![4 => Just("}\n"), 1 => Just("index \r\n"), 1 => Just("@@ é")];
        prop::collection::vec(line, 0..most).prop_map(|lines| lines.concat())
    }

    #[test]
    fn a_hunk_deep_in_a_file_has_the_files_line_numbers() {
        let before: String = (1..200).map(|line| format!("{line}\n")).collect();
        let patch = diff(Path::new("a"), &before, &before.replace("\n100\n", "\n")).unwrap();
        let hunk = "@@ -97,7 +97,6 @@\n 97\n 98\n 99\n-100\n 101\n 102\n 103\n";
        assert!(patch.ends_with(hunk.as_bytes()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn git_applies_a_patch_in_the_right_place(
            [start, end] in [lines(90), lines(90)],
            [old, new] in [lines(12), lines(12)],
        ) {
            prop_assume!(old != new);
            let [before, after] = [old, new].map(|middle| format!("{start}{middle}{end}"));
            let folder = tempfile::tempdir().unwrap();
            let patch = diff(Path::new("file"), &before, &after).unwrap();
            fs::write(folder.path().join("patch"), patch).unwrap();
            fs::write(folder.path().join("file"), before).unwrap();
            let apply = Invocation::new("git", folder.path()).env("GIT_CONFIG_GLOBAL", "/dev/null");
            prop_assert_eq!(apply.args(["apply", "patch"]).read().err(), None);
            prop_assert_eq!(fs::read_to_string(folder.path().join("file")).unwrap(), after);
        }
    }
}
