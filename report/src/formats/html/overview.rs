//! The report's first page: the conclusion, where to start, the counts and the run's details.

use mutate_model::{RunResults, Verdict};

use super::elements::{badge, code, definitions, list, prose};
use crate::content::conclusion::conclusion;
use crate::content::finding::Finding;
use crate::content::next_steps::next_steps;
use crate::content::run_info::{LIMITS, run_info};
use crate::content::summary::{Counted, Tally, guessed_core, not_applicable, notes, tallies};
use crate::content::wording::short_name;
use crate::text::html_text as text;

const MOST_LINKS: usize = 8;

pub(super) fn overview(results: &RunResults, findings: &[Finding]) -> String {
    let sentences = conclusion(results).into_iter();
    let conclusion = sentences.map(|it| format!("<p class=\"conclusion\">{}</p>\n", text(&it)));
    let warnings = (results.run.warnings.iter()).map(|it| format!("Warning: {it}"));
    let notes = (guessed_core(results).into_iter())
        .chain(notes(results))
        .chain(warnings);
    let steps = next_steps(results, findings).into_iter();
    let steps = steps.map(|step| format!("{}: {}", text(&step.purpose), code(&step.command)));
    let facts = run_info(&results.run).into_iter();
    let facts = definitions(facts.map(|(label, value)| (label, code(&value))));
    let absent = not_applicable(results).into_iter();
    let absent = absent.map(|(name, why)| format!("{}: {}", code(name), text(why)));
    let sections = [
        ("Start here", best_evidence(findings)),
        (
            "Verdicts",
            matrix(&tallies(results)) + &list(notes.map(|it| prose(&it))),
        ),
        ("Next steps", list(steps)),
        ("About this run", facts),
        ("Operators that are not applicable", list(absent)),
        ("Limits of the evidence", list(LIMITS.map(text))),
    ];
    let sections = (sections.into_iter().filter(|(_, body)| !body.is_empty()))
        .map(|(title, body)| format!("<h2>{title}</h2>\n{body}"));
    conclusion.chain(sections).collect()
}

/// Links to the first findings that need action.
fn best_evidence(findings: &[Finding]) -> String {
    let open = findings.iter().filter(|it| it.status.needs_action());
    let link = |finding: &Finding| {
        format!(
            "<a href=\"#m-{}\">{} <span>{}</span> <small>{} · {}</small></a>\n",
            text(&finding.id),
            badge(finding),
            prose(&finding.description),
            text(&finding.place.to_string()),
            text(&short_name(finding.function)),
        )
    };
    let links: String = open.clone().take(MOST_LINKS).map(link).collect();
    let rest = match open.count().saturating_sub(MOST_LINKS) {
        0 => String::new(),
        rest => format!("<p>These have the best evidence. The files hold {rest} more.</p>\n"),
    };
    match links.is_empty() {
        true => links,
        false => format!("<div class=\"links\">\n{links}</div>\n{rest}"),
    }
}

fn matrix(tallies: &[Tally]) -> String {
    if tallies.is_empty() {
        return String::new();
    }
    let header = Verdict::ALL.map(|verdict| format!("<th scope=\"col\">{verdict}</th>"));
    let row = |tally: &Tally| {
        let filter = match tally.of {
            Counted::Operator(name) => format!(" data-operator=\"{}\"", text(name)),
            Counted::Tier(tier) => format!(" data-tier=\"{tier}\""),
            Counted::All => String::new(),
        };
        let cell = |(verdict, count): (&Verdict, usize)| match count {
            0 => "<td>0</td>".to_owned(),
            _ => format!(
                "<td><button type=\"button\"{filter} data-verdict=\"{verdict}\">{count}</button></td>"
            ),
        };
        let cells: String = Verdict::ALL.iter().zip(tally.counts).map(cell).collect();
        format!(
            "<tr><th scope=\"row\">{}</th>{cells}</tr>\n",
            text(&tally.label())
        )
    };
    format!(
        "<div class=\"matrix\"><table>\n<thead><tr><th scope=\"col\">Operator</th>{}</tr></thead>\n\
         <tbody>\n{}</tbody>\n</table></div>\n",
        header.concat(),
        String::from_iter(tallies.iter().map(row)),
    )
}
