//! Small pieces of markup, and the names that the style and the script know.

use crate::content::finding::{Finding, Status};
use crate::text::{Tone, html_text as text, sentence};

pub(super) fn code(value: &str) -> String {
    format!("<code>{}</code>", text(value))
}

/// Text whose names in backticks become code.
pub(super) fn prose(value: &str) -> String {
    sentence(value, text, code)
}

/// A list of items that are HTML already; nothing where there are none.
pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    let items = items.into_iter().map(|it| format!("<li>{it}</li>\n"));
    match String::from_iter(items) {
        items if items.is_empty() => items,
        items => format!("<ul>\n{items}</ul>\n"),
    }
}

/// Labelled values that are HTML already, without the empty ones.
pub(super) fn definitions(pairs: impl IntoIterator<Item = (&'static str, String)>) -> String {
    let filled = pairs.into_iter().filter(|(_, value)| !value.is_empty());
    let entries = filled.map(|(label, value)| format!("<dt>{label}</dt><dd>{value}</dd>"));
    format!("<dl>{}</dl>\n", String::from_iter(entries))
}

/// The verdict, or the label of a finding that has none.
pub(super) fn kind(finding: &Finding) -> String {
    (finding.verdict()).map_or(finding.label.clone(), |verdict| verdict.to_string())
}

pub(super) fn badge(finding: &Finding) -> String {
    let tone = tone_name(finding.tone());
    format!(
        "<b class=\"badge\" data-tone=\"{tone}\">{}</b>",
        kind(finding)
    )
}

pub(super) fn tone_name(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "good",
        Tone::Bad => "bad",
        Tone::Warning => "warning",
        Tone::Neutral => "neutral",
    }
}

pub(super) fn status_name(status: Status) -> &'static str {
    match status {
        Status::Fails => "fails",
        Status::Advisory => "advisory",
        Status::Old => "old",
        Status::Accepted => "accepted",
        Status::Settled => "settled",
    }
}
