//! One HTML file that needs no network. It reads without its script, which only filters.

mod card;
mod excerpt;

use std::cmp::Reverse;

use mutate_model::{Results, Verdict};

use crate::ReadStored;
use crate::content::run_info::{LIMITS, run_info, title};
use crate::content::finding::Finding;
use crate::text::{html_text as text, sentence};
use crate::content::next_steps::{conclusion, next_steps};
use crate::content::summary::{Tally, not_applicable, notes, tallies};
use crate::content::wording::{by_urgency, place, urgency};

/// The matrix of operators against verdicts, each mutant in its source, and what follows.
pub fn html(results: &Results, read: ReadStored) -> String {
    let mut judged = by_urgency(results);
    judged.sort_by_key(|judged| Reverse((judged.fails(), urgency(judged.judgement.verdict))));
    let lost = results.run.audit.iter().flat_map(|audit| &audit.lost_sites);
    let rows: Vec<Finding> = (lost.map(Finding::from))
        .chain(judged.into_iter().map(Finding::from))
        .collect();
    let tallies = tallies(results);
    let facts = run_info(&results.run).into_iter();
    let operators = tallies.iter().filter_map(|tally| tally.operator);
    format!(
        include_str!("page.html"),
        title = title(&results.run),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        conclusion = text(&conclusion(results).join(" ")),
        matrix = matrix(&tallies),
        notes = remarks(results),
        operators = options(operators.map(str::to_owned)),
        verdicts = options(Verdict::ALL.iter().map(Verdict::to_string)),
        cards = String::from_iter(rows.iter().map(|row| card::card(row, results, read))),
        circumstances = definitions(facts.map(|(label, value)| (label, code(&value)))),
        inapplicable = inapplicable(results),
        limits = list(LIMITS.map(text)),
        follows = what_follows(&rows, results),
    )
}

fn matrix(tallies: &[Tally]) -> String {
    let header = Verdict::ALL.map(|verdict| format!("<th scope=\"col\">{verdict}</th>"));
    let row = |tally: &Tally| {
        let operator = text(tally.operator.unwrap_or_default());
        let cell = |(verdict, count): (&Verdict, usize)| match count {
            0 => "<td>0</td>".to_owned(),
            _ => format!(
                "<td><button type=\"button\" data-operator=\"{operator}\" \
                 data-verdict=\"{verdict}\">{count}</button></td>"
            ),
        };
        let cells: String = Verdict::ALL.iter().zip(tally.counts).map(cell).collect();
        format!(
            "<tr><th scope=\"row\">{}</th>{cells}</tr>\n",
            text(tally.label())
        )
    };
    format!(
        "<table>\n<thead><tr><th scope=\"col\">Operator</th>{}</tr></thead>\n<tbody>\n{}</tbody>\n</table>",
        header.concat(),
        tallies.iter().map(row).collect::<String>(),
    )
}

fn remarks(results: &Results) -> String {
    let warnings = results
        .run
        .warnings
        .iter()
        .map(|it| format!("Warning: {it}"));
    list(
        notes(results)
            .into_iter()
            .chain(warnings)
            .map(|it| text(&it)),
    )
}

fn inapplicable(results: &Results) -> String {
    let absent = not_applicable(results).into_iter();
    list(absent.map(|(name, why)| format!("{} is not applicable: {}.", code(name), text(why))))
}

fn what_follows(rows: &[Finding], results: &Results) -> String {
    let gaps = rows.iter().filter(|row| row.fails).map(|row| {
        format!(
            "<a href=\"#m-{}\">{}</a> {}",
            text(row.mutant.id.as_str()),
            text(&place(row.mutant)),
            sentence(&row.mutant.description, text, code),
        )
    });
    let steps = next_steps(results).into_iter();
    let steps = steps.map(|step| format!("{}: {}", text(&step.purpose), code(&step.command)));
    list(gaps) + &list(steps)
}

fn code(value: &str) -> String {
    format!("<code>{}</code>", text(value))
}

fn options(values: impl Iterator<Item = String>) -> String {
    values
        .map(|it| format!("<option>{}</option>", text(&it)))
        .collect()
}

/// A list of items that are HTML already; nothing where there are none.
fn list(items: impl IntoIterator<Item = String>) -> String {
    let items: String = items
        .into_iter()
        .map(|it| format!("<li>{it}</li>\n"))
        .collect();
    if items.is_empty() {
        return items;
    }
    format!("<ul>\n{items}</ul>\n")
}

/// Labelled values that are HTML already.
fn definitions(pairs: impl IntoIterator<Item = (&'static str, String)>) -> String {
    let entry = |(label, value)| format!("<dt>{label}</dt><dd>{value}</dd>\n");
    format!(
        "<dl>\n{}</dl>\n",
        String::from_iter(pairs.into_iter().map(entry))
    )
}
