//! One mutant in full, for `mutate show` and `mutate review`.

use std::path::Path;

use mutate_model::{Counterexample, LostSite, Mutant, MutantResult, NewUnjoinedField, RunResults};

use super::list::listing;
use crate::ReadStored;
use crate::content::diff::{added_lines, hunks};
use crate::content::finding::Finding;
use crate::content::next_steps::{accept, replay};
use crate::content::wording::{counterexample_parts, evidence, operator_and_tier, remarks};
use crate::text::{Style, Tone, hanging, plain};

const LABEL_WIDTH: usize = 12;
const MOST_TESTS: usize = 12;

/// The diff, the evidence, the witness and the commands. `out` is the run's out folder.
pub(crate) fn show(
    results: &RunResults,
    result: &MutantResult,
    read: ReadStored,
    out: &Path,
    style: Style,
) -> String {
    let finding = Finding::from(result);
    let mut page = heading(&finding, style);
    page += &field("Status", &remarks(result), style);
    page += &field("No witness", &result.exposure.no_witness, style);
    page += &format!(
        "\n{}\n",
        diff(&read(&result.patch).unwrap_or_default(), style)
    );
    page += &tests(result, style);
    if let Some(found) = &result.judgement.counterexample {
        page += &counterexample(found, style);
    }
    if let Some(patch) = (result.exposure.witness.as_ref()).and_then(|it| read(&it.patch)) {
        let lines = added_lines(&patch).into_iter();
        let test: String = lines.map(|line| plain(line) + "\n").collect();
        let title = "Witness: this test passes on your code and fails under the mutant";
        page += &format!("\n{}\n{test}", style.bold(title));
    }
    page.push('\n');
    page += &verbatim("Patch", &out.join(&result.patch).to_string_lossy());
    page += &verbatim("Log", &out.join(&result.log).to_string_lossy());
    page += &verbatim("Replay", &replay(results, &result.mutant));
    page + &verbatim("Accept", &accept(results, &finding).unwrap_or_default())
}

/// Mutants that have not been judged, each with its patch.
pub fn previews(mutants: &[(Mutant, String)], style: Style) -> String {
    if mutants.is_empty() {
        return listing(&[], style);
    }
    let preview = |(mutant, patch): &(Mutant, String)| {
        let verdict = style.paint(Tone::Neutral, "not judged");
        let place = format!("{}:{}:{}", mutant.file, mutant.line, mutant.column);
        title(
            mutant.id.as_str(),
            &operator_and_tier(mutant),
            &verdict,
            style,
        ) + &site(&place, &mutant.function, &mutant.description, style)
            + &format!("\n{}\n", diff(patch, style))
    };
    mutants.iter().map(preview).collect()
}

/// A mutant that an audit found lost.
pub fn show_lost_site(site: &LostSite, style: Style) -> String {
    without_a_patch(&site.into(), style)
}

/// A field that an audited change left out of a join.
pub fn show_unjoined_field(field: &NewUnjoinedField, style: Style) -> String {
    without_a_patch(&field.into(), style)
}

fn without_a_patch(finding: &Finding, style: Style) -> String {
    heading(finding, style) + &field("Status", &finding.evidence, style)
}

fn heading(finding: &Finding, style: Style) -> String {
    let column = finding.mutant().map(|it| format!(":{}", it.column));
    let place = format!("{}{}", finding.place, column.unwrap_or_default());
    let verdict = style.paint(finding.tone(), &finding.label);
    title(&finding.id, &finding.tags(), &verdict, style)
        + &site(&place, finding.function, &finding.description, style)
}

fn title(id: &str, tags: &str, verdict: &str, style: Style) -> String {
    format!("{}  {}  {verdict}\n", style.bold(&plain(id)), plain(tags))
}

fn site(place: &str, function: &str, fault: &str, style: Style) -> String {
    verbatim("Place", place)
        + &field("Function", [&function.to_owned()], style)
        + &field("Fault", [&fault.to_owned()], style)
}

fn diff(patch: &str, style: Style) -> String {
    let paint = |line: &str| {
        let text = plain(line);
        let painted = match line.as_bytes().first() {
            Some(b'+') => style.paint(Tone::Good, &text),
            Some(b'-') => style.paint(Tone::Bad, &text),
            Some(b'@') => style.paint(Tone::Neutral, &text),
            _ => text,
        };
        painted + "\n"
    };
    hunks(patch).map(paint).collect()
}

fn tests(result: &MutantResult, style: Style) -> String {
    let judgement = &result.judgement;
    if !judgement.detected_by.is_empty() {
        return field("Failed", &judgement.detected_by, style)
            + &field("Detail", &judgement.detail, style);
    }
    let mut reached: Vec<String> = judgement.reached_by.clone();
    if reached.len() > MOST_TESTS {
        let rest = reached.split_off(MOST_TESTS - 1).len();
        reached.push(format!("and {rest} more, named in results.json"));
    }
    field("Evidence", [&evidence(result)], style) + &field("Reached by", &reached, style)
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
