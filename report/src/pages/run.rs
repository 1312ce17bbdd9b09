//! The tables that a run and `mutate list` print.

use std::collections::BTreeSet;
use std::iter;

use mutate_model::{Judged, LostSite, Mutant, Results, Verdict};

use crate::text::Style;
use crate::text::grid::{self, Entry};
use crate::content::next_steps::{conclusion, next_steps};
use crate::text::Tone;
use crate::content::summary::{not_applicable, notes, tallies};
use crate::text::{counted, hanging, paragraphs, plain, wrap};
use crate::content::wording::{self, by_urgency, evidence_and_remarks, is_news, place, short_name};

/// A row for each mutant with the Missed ones last, the counts, and what follows from them.
pub fn table(results: &Results, style: Style) -> String {
    let notes = notes(results);
    let sections = [
        rows(results, style),
        counts(results, style),
        inapplicable(results, style),
        (notes.iter().map(|note| hanging("", note, style.width))).collect(),
        ending(results, style),
    ];
    paragraphs(sections)
}

/// A row for each mutant, without verdicts.
pub fn listing(mutants: &[Mutant], style: Style) -> String {
    if mutants.is_empty() {
        return "No mutants. `mutate inventory` says what was looked for.\n".to_owned();
    }
    let row = |mutant: &Mutant| {
        let note = mutant.note.iter().map(|note| format!("Note: {note}"));
        [identity(mutant), story(mutant, note)]
    };
    let rows: Vec<_> = mutants.iter().map(row).collect();
    let distinct = |part: fn(&Mutant) -> &String| mutants.iter().map(part).collect::<BTreeSet<_>>();
    format!(
        "{}\n{} of {} in {}.\n",
        grid::prose(["Mutant", "Place, and what is now wrong"], &rows, style),
        counted(mutants.len(), "mutant"),
        counted(distinct(|mutant| &mutant.operator).len(), "operator"),
        counted(distinct(|mutant| &mutant.function).len(), "function"),
    )
}

fn rows(results: &Results, style: Style) -> String {
    let judged = by_urgency(results).into_iter();
    let judged = judged.filter(|judged| is_news(results, judged));
    let lost = results.run.audit.iter().flat_map(|audit| &audit.lost_sites);
    let rows: Vec<_> = judged.map(judged_row).chain(lost.map(lost_row)).collect();
    if rows.is_empty() {
        return String::new();
    }
    let header = [
        "Mutant",
        "Verdict",
        "Place, what is now wrong, and evidence",
    ];
    grid::prose(header, &rows, style)
}

fn judged_row(judged: &Judged) -> [Entry; 3] {
    let reason = judged.judgement.reason.map(|reason| reason.to_string());
    let verdict = Entry {
        tone: Some(Tone::of(judged)),
        ..Entry::of(iter::once(judged.judgement.verdict.to_string()).chain(reason))
    };
    let mut story = story(&judged.mutant, evidence_and_remarks(judged));
    // Most rows are plain detections, which nobody dwells on.
    if let (Verdict::Detected, [evidence], [_, fault]) = (
        judged.judgement.verdict,
        &story.points[..],
        &mut story.lines[..],
    ) {
        *fault = format!("{fault} → {evidence}");
        story.points.clear();
    }
    [identity(&judged.mutant), verdict, story]
}

fn lost_row(site: &LostSite) -> [Entry; 3] {
    let verdict = Entry {
        tone: Some(site.accepted.as_ref().map_or(Tone::Bad, |_| Tone::Aside)),
        ..Entry::of(["Lost site"])
    };
    let story = story(&site.mutant, wording::lost_site(site));
    [identity(&site.mutant), verdict, story]
}

fn identity(mutant: &Mutant) -> Entry {
    Entry::of([mutant.id.as_str(), &mutant.operator])
}

fn story(mutant: &Mutant, more: impl IntoIterator<Item = String>) -> Entry {
    let site = format!("{} {}", place(mutant), short_name(&mutant.function));
    Entry {
        points: more.into_iter().collect(),
        ..Entry::of([&site, &mutant.description])
    }
}

fn counts(results: &Results, style: Style) -> String {
    let rows: Vec<Vec<Entry>> = (tallies(results).iter())
        .map(|tally| {
            let counts = tally.counts.iter().map(|count| Entry::of([count]));
            iter::once(Entry::of([tally.label()]))
                .chain(counts)
                .collect()
        })
        .collect();
    if rows.is_empty() {
        return String::new();
    }
    let verdicts = Verdict::ALL.iter().map(Verdict::to_string);
    let header: Vec<String> = iter::once("Operator".to_owned()).chain(verdicts).collect();
    grid::numbers(&header, &rows, style)
}

fn inapplicable(results: &Results, style: Style) -> String {
    let absent = not_applicable(results).into_iter();
    let lines = absent.map(|(name, why)| (name.to_owned(), format!("not applicable: {why}")));
    let lines = aligned("", lines.collect(), style);
    if lines.is_empty() {
        return lines;
    }
    lines
        + &hanging(
            "",
            "`mutate inventory` shows what was found, and what was passed over.",
            style.width,
        )
}

fn ending(results: &Results, style: Style) -> String {
    let sentences = conclusion(results);
    let lines = sentences.iter().flat_map(|it| wrap(it, style.width));
    let conclusion: String = lines.map(|line| style.bold(&line) + "\n").collect();
    let steps = next_steps(results).into_iter();
    let steps = steps.map(|step| (step.purpose + ":", step.command));
    conclusion + &aligned("  ", steps.collect(), style)
}

/// Labels in one column, and their texts wrapped in a second.
fn aligned(indent: &str, pairs: Vec<(String, String)>, style: Style) -> String {
    let column = pairs
        .iter()
        .map(|(label, _)| label.len())
        .max()
        .unwrap_or(0);
    let line = |(label, text): &(String, String)| {
        let label = format!("{indent}{:column$}  ", plain(label));
        if label.len() + text.len().min(56) > style.width {
            format!(
                "{}\n{}",
                label.trim_end(),
                hanging("    ", text, style.width)
            )
        } else {
            hanging(&label, text, style.width)
        }
    };
    pairs.iter().map(line).collect()
}
