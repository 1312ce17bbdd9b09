//! One mutant in full, for `mutate show` and `mutate review`.

use std::path::Path;

use mutate_model::{Counterexample, Judged, Judgement, LostSite, Mutant, Results};

use crate::text::Style;
use crate::text::Tone;
use crate::text::{hanging, plain};
use crate::content::wording::{
    counterexample_parts, evidence, hunks, lost_site, place, remarks, replay, verdict_and_reason,
};

const LABEL_WIDTH: usize = 12;
const MOST_TESTS: usize = 12;

/// The diff, the evidence, and the command that replays it. `out` is the run's out folder.
pub fn show(results: &Results, judged: &Judged, patch: &str, out: &Path, style: Style) -> String {
    let Judged {
        mutant, judgement, ..
    } = judged;
    let verdict = style.paint(Tone::of(judged), &verdict_and_reason(judgement));
    let mut page = heading(mutant, &verdict, style);
    page += &field("Standing", &remarks(judged), style);
    page += &format!("\n{}\n", diff(patch, style));
    page += &tests(judgement, style);
    if let Some(found) = &judgement.counterexample {
        page += &counterexample(found, style);
    }
    page.push('\n');
    page += &verbatim("Patch", &out.join(&judged.patch).to_string_lossy());
    page += &verbatim("Log", &out.join(&judged.log).to_string_lossy());
    page + &verbatim("Replay", &replay(results, mutant))
}

/// Mutants that have not been judged, each with its patch.
pub fn previews(mutants: &[(Mutant, String)], style: Style) -> String {
    if mutants.is_empty() {
        return super::run::listing(&[], style);
    }
    let preview = |(mutant, patch): &(Mutant, String)| {
        let verdict = style.paint(Tone::Aside, "not judged");
        format!(
            "{}\n{}\n",
            heading(mutant, &verdict, style),
            diff(patch, style)
        )
    };
    mutants.iter().map(preview).collect()
}

/// A mutant that an audit found lost.
pub fn show_lost_site(site: &LostSite, style: Style) -> String {
    heading(&site.mutant, &style.paint(Tone::Bad, "Lost site"), style)
        + &field("Standing", &lost_site(site), style)
}

fn heading(mutant: &Mutant, verdict: &str, style: Style) -> String {
    let id = style.bold(&plain(mutant.id.as_str()));
    format!("{id}  {}  {verdict}\n", plain(&mutant.operator))
        + &verbatim("Place", &format!("{}:{}", place(mutant), mutant.column))
        + &field("Function", [&mutant.function], style)
        + &field("Now wrong", [&mutant.description], style)
}

fn diff(patch: &str, style: Style) -> String {
    let paint = |line: &str| {
        let text = plain(line);
        let painted = match line.as_bytes().first() {
            Some(b'+') => style.paint(Tone::Good, &text),
            Some(b'-') => style.paint(Tone::Bad, &text),
            Some(b'@') => style.paint(Tone::Aside, &text),
            _ => text,
        };
        painted + "\n"
    };
    hunks(patch).map(paint).collect()
}

fn tests(judgement: &Judgement, style: Style) -> String {
    if !judgement.detected_by.is_empty() {
        return field("Failed", &judgement.detected_by, style)
            + &field("Detail", &judgement.detail, style);
    }
    let mut reached: Vec<String> = judgement.reached_by.clone();
    if reached.len() > MOST_TESTS {
        let rest = reached.split_off(MOST_TESTS - 1).len();
        reached.push(format!("and {rest} more, named in results.json"));
    }
    field("Evidence", [&evidence(judgement)], style) + &field("Reached by", &reached, style)
}

fn counterexample(found: &Counterexample, style: Style) -> String {
    let parts = counterexample_parts(found).into_iter();
    let parts: String = parts.map(|(label, text)| verbatim(label, text)).collect();
    format!("\n{}\n{parts}", style.bold("Counterexample"))
}

/// Paragraphs wrapped beside one label; nothing where there are none.
fn field<'a>(
    label: &str,
    paragraphs: impl IntoIterator<Item = &'a String>,
    style: Style,
) -> String {
    (labels(label).zip(paragraphs))
        .map(|(label, text)| hanging(&label, text, style.width))
        .collect()
}

/// Text that keeps its own lines, so that a program or a command can be copied.
fn verbatim(label: &str, text: &str) -> String {
    (labels(label).zip(text.lines()))
        .map(|(label, line)| format!("{label}{}\n", plain(line)))
        .collect()
}

fn labels(first: &str) -> impl Iterator<Item = String> {
    let labels = std::iter::once(first).chain(std::iter::repeat(""));
    labels.map(|label| format!("{label:LABEL_WIDTH$}"))
}
