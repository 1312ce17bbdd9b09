//! The tree of directories and files, with counts.

use super::elements::tone_name;
use super::source::SourceFile;
use crate::content::finding::Finding;
use crate::text::{Tone, html_text as text};

pub(super) fn tree(files: &[SourceFile]) -> String {
    level(files, 0)
}

/// `files` share the first `start` bytes of their paths, and are in the tree's order.
fn level(files: &[SourceFile], start: usize) -> String {
    let directory = |file: &SourceFile| file.path[start..].find('/').map(|end| start + end + 1);
    let in_one_directory = |a: &SourceFile, b: &SourceFile| {
        directory(a).is_some_and(|end| b.path.starts_with(&a.path[..end]))
    };
    let entries = files.chunk_by(in_one_directory).map(|files| {
        let first = &files[0];
        let counts = counts(files.iter().flat_map(|file| file.findings.iter().copied()));
        let Some(end) = shared_directory(files, start) else {
            let name = text(first.name().get(start..).unwrap_or_default());
            let number = first.number;
            return format!("<li><a href=\"#f-{number}\" title=\"{name}\"><span>{name}</span>{counts}</a></li>\n");
        };
        format!(
            "<li><details open><summary><span>{}</span>{counts}</summary>\n{}</details></li>\n",
            text(&first.path[start..end]),
            level(files, end),
        )
    });
    format!("<ul>\n{}</ul>\n", String::from_iter(entries))
}

/// The end of the deepest directory that holds all of `files`, if it lies beyond `start`.
fn shared_directory(files: &[SourceFile], start: usize) -> Option<usize> {
    let first = files[0].path;
    let ends = first.match_indices('/').map(|(at, _)| at + 1);
    ends.filter(|end| *end > start)
        .take_while(|end| files.iter().all(|it| it.path.starts_with(&first[..*end])))
        .last()
}

/// How many findings need action, and how many there are.
fn counts<'a>(findings: impl Iterator<Item = &'a Finding<'a>> + Clone) -> String {
    let open = findings.clone().filter(|it| it.status.needs_action());
    let tone = open
        .clone()
        .map(Finding::tone)
        .max_by_key(|it| *it == Tone::Bad);
    let badge = tone.map(|tone| {
        let (tone, open) = (tone_name(tone), open.count());
        format!("<b class=\"badge\" data-tone=\"{tone}\" title=\"need action\">{open}</b>")
    });
    let all = findings.count();
    format!(
        "{}<small title=\"in all\">{all}</small>",
        badge.unwrap_or_default()
    )
}
