//! Turns a unified diff of one file into edits, which say exactly which lines it touches.

use diffy::{Line as DiffLine, Patch};
use mutate_model::Edit;

use super::edited::{Line, lines};

/// The edits that `patch` makes to `clean`, whatever it calls the file, or why it does not apply.
pub(super) fn edits(patch: &str, clean: &str) -> Result<Vec<Edit>, String> {
    let clean_lines = lines(clean);
    let offset = |line: usize| clean_lines.get(line).map_or(clean.len(), |it| it.0);
    let is_context = |line: &DiffLine<str>| matches!(line, DiffLine::Context(_));
    let mut edits = Vec::new();
    let mut line = 0;
    for (text, number) in split_hunks(patch)?.iter().zip(1..) {
        let parsed = Patch::from_str(text).ok();
        let hunk = (parsed.as_ref().and_then(|it| it.hunks().first()))
            .ok_or_else(|| format!("hunk {number} of the patch is damaged"))?;
        let mut after_the_hunk = text.lines().skip(1 + hunk.lines().len());
        if after_the_hunk.any(|line| line.starts_with("+++ ")) {
            return Err("the patch changes more than one file".to_owned());
        }
        // A hunk that only adds names the line before it.
        let old = hunk.old_range();
        let start = old.start().saturating_sub(old.len().min(1));
        let fitting =
            (line..=clean_lines.len()).filter(|&at| fits(hunk.lines(), &clean_lines[at..]));
        line = (fitting.min_by_key(|at| at.abs_diff(start)))
            .ok_or_else(|| format!("hunk {number} of the patch does not fit the program"))?;
        for run in (hunk.lines()).chunk_by(|one, next| is_context(one) == is_context(next)) {
            let start = offset(line);
            line += run.iter().filter_map(old_text).count();
            let added = run.iter().filter_map(|line| match line {
                DiffLine::Insert(text) => Some(*text),
                _ => None,
            });
            edits.extend((!is_context(&run[0])).then(|| Edit {
                range: start..offset(line),
                replacement: added.collect(),
            }));
        }
    }
    Ok(edits)
}

/// Each hunk with LF line endings. They are parsed one by one, because `diffy` refuses hunks whose
/// line numbers overlap, and here a hunk goes wherever its text fits.
fn split_hunks(patch: &str) -> Result<Vec<String>, String> {
    let mut hunks: Vec<String> = Vec::new();
    for line in patch.lines().filter(|line| !line.starts_with('\\')) {
        if line.starts_with("@@ -") {
            hunks.push(String::new());
        }
        if let Some(hunk) = hunks.last_mut() {
            hunk.extend([line, "\n"]);
        }
    }
    match hunks.is_empty() {
        true => Err("the patch has no hunk".to_owned()),
        false => Ok(hunks),
    }
}

fn old_text<'a>(line: &DiffLine<'a, str>) -> Option<&'a str> {
    match line {
        DiffLine::Context(text) | DiffLine::Delete(text) => Some(text.trim_end_matches('\n')),
        DiffLine::Insert(_) => None,
    }
}

fn fits(hunk: &[DiffLine<str>], clean: &[Line]) -> bool {
    let mut clean = clean.iter().map(|it| it.1.trim_end_matches(['\r', '\n']));
    (hunk.iter().filter_map(old_text)).all(|text| clean.next() == Some(text))
}

#[cfg(test)]
mod tests {
    use mutate_model::apply_edits;

    use super::*;

    fn patched(patch: &str, clean: &str) -> Result<String, String> {
        Ok(apply_edits(clean, 0..clean.len(), &edits(patch, clean)?).unwrap())
    }

    #[test]
    fn crlf_stripped_context_and_careless_line_numbers_still_apply() {
        let patch = "@@ -1,2 +1,2 @@\r\n-a\r\n+A\r\n\r\n@@ -1 +1 @@\r\n-c\r\n+C";
        assert_eq!(patched(patch, "a\n\nb\nc\n").unwrap(), "A\n\nb\nC\n");
    }

    #[test]
    fn a_short_hunk_and_a_second_file_are_refused() {
        let refusal = |patch| patched(patch, "a\n").unwrap_err();
        assert!(refusal("@@ -1,2 +1 @@\n-a\n+b\n").contains("damaged"));
        let second = "@@ -1 +1 @@\n-a\n+b\n--- a/q\n+++ b/q\n@@ -1 +1 @@\n-a\n+b\n";
        assert!(refusal(second).contains("more than one file"));
    }
}
