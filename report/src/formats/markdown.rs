//! The report for a pull request or a job summary.

use mutate_model::{Change, RunResults, Verdict};

use crate::ReadStored;
use crate::content::conclusion::conclusion;
use crate::content::diff::hunks;
use crate::content::finding::{Finding, Status, findings};
use crate::content::next_steps::next_steps;
use crate::content::run_info::{COMMAND, LIMITS, repository_path, run_info, title};
use crate::content::summary::{guessed_core, not_applicable, notes, tallies};
use crate::content::wording::short_name;
use crate::text::{markdown_code as code, markdown_text as text, paragraphs, plain, sentence};

// GitHub refuses a comment of more than 65,536 characters, so each list has a share of them.
const BYTES_OF_FAILURES: usize = 26_000;
const BYTES_OF_OTHER_LIST: usize = 5_000;
const MOST_DIFFS: usize = 20;

/// The counts and the run's details, and last what fails the run, with diffs.
pub(crate) fn markdown(results: &RunResults, read: ReadStored) -> String {
    let findings = findings(results);
    let those = |holds: &dyn Fn(&Finding) -> bool| -> Vec<&Finding> {
        findings.iter().filter(|it| holds(it)).collect()
    };
    let folded_list = |heading: &str, holds: &dyn Fn(&Finding) -> bool| {
        let listed = those(holds);
        match listed.len() {
            0 => String::new(),
            count => folded(
                &format!("{heading} ({count})"),
                &short_list(&listed, results),
            ),
        }
    };
    let is_advisory = |it: &Finding| it.status == Status::Advisory;
    let not_examined = those(&|it| is_advisory(it) && it.result().is_none());
    let conclusion = text(&conclusion(results).join(" "));
    let notes = guessed_core(results).into_iter().chain(notes(results));
    let steps = next_steps(results, &findings).into_iter();
    paragraphs([
        format!("## {}\n\n**{conclusion}**\n", title(&results.run)),
        counts(results),
        bullets(notes.map(|note| text(&note))),
        folded_list("Newly detected", &|it| {
            it.change() == Some(Change::NewlyDetected)
        }),
        folded_list("Accepted by a review", &|it| it.status == Status::Accepted),
        folded_list("Also in the base", &|it| it.status == Status::Old),
        folded_list("Advisory mutants", &|it| {
            is_advisory(it) && it.result().is_some()
        }),
        folded("About this run", &background(results)),
        match not_examined.is_empty() {
            true => String::new(),
            false => format!(
                "### Check by reading\n\n{}",
                short_list(&not_examined, results)
            ),
        },
        format!("### What to do\n\n{conclusion}\n"),
        failures(&those(&|it| it.status == Status::Fails), results, read),
        bullets(steps.map(|step| format!("{}: {}", text(&step.purpose), code(&step.command)))),
    ])
}

fn counts(results: &RunResults) -> String {
    let row = |label: &str, cells: [String; 5]| format!("| {label} | {} |\n", cells.join(" | "));
    let rows: String = (tallies(results).iter())
        .map(|tally| row(&text(&tally.label()), tally.counts.map(|it| it.to_string())))
        .collect();
    if rows.is_empty() {
        return rows;
    }
    row("Operator", Verdict::ALL.map(|verdict| verdict.to_string()))
        + &row("---", Verdict::ALL.map(|_| "--:".to_owned()))
        + &rows
}

fn background(results: &RunResults) -> String {
    let facts = run_info(&results.run).into_iter();
    let facts = facts.map(|(label, value)| match label {
        COMMAND => format!("{label}: {}", code(&value)),
        _ => format!("{label}: {}", text(&value)),
    });
    let absent = not_applicable(results).into_iter();
    let absent =
        absent.map(|(name, why)| format!("{} is not applicable: {}", code(name), text(why)));
    let warnings = results.run.warnings.iter();
    let warnings = warnings.map(|warning| format!("- Warning: {}\n", text(warning)));
    bullets(facts.chain(absent).chain(LIMITS.map(text))) + &within(BYTES_OF_OTHER_LIST, warnings)
}

fn short_list(findings: &[&Finding], results: &RunResults) -> String {
    let items = findings.iter().map(|it| format!("- {}", item(it, results)));
    within(BYTES_OF_OTHER_LIST, items)
}

fn failures(findings: &[&Finding], results: &RunResults, read: ReadStored) -> String {
    let items = findings.iter().enumerate().map(|(index, finding)| {
        let result = finding.result().filter(|_| index < MOST_DIFFS);
        let patch = result.and_then(|result| read(&result.patch));
        let diff = patch.map(|patch| diff(&patch)).unwrap_or_default();
        format!("1. {}{diff}", item(finding, results))
    });
    within(BYTES_OF_FAILURES, items)
}

fn item(finding: &Finding, results: &RunResults) -> String {
    let id = (finding.command_id()).map(|id| format!(" {} {}", code(id), text(&finding.tags())));
    let place = Some(finding.place)
        .filter(|it| !it.file.is_empty())
        .map(|it| {
            let path = repository_path(&results.run, it.file);
            format!(" at {}", code(&format!("{path}:{}", it.line)))
        });
    let evidence = Some(finding.evidence.join(". ")).filter(|it| !it.is_empty());
    format!(
        "**{}**{}{} in {}<br>{}{}\n",
        finding.label,
        id.unwrap_or_default(),
        place.unwrap_or_default(),
        code(&short_name(finding.function)),
        sentence(&finding.description, text, code),
        evidence.map_or(String::new(), |it| format!("<br>{}", text(&it))),
    )
}

/// A fenced block inside a list item, with a fence that the code cannot close.
fn diff(patch: &str) -> String {
    let runs = patch.split(|character| character != '`');
    let fence = "`".repeat(runs.map(str::len).fold(2, usize::max) + 1);
    let lines: String = hunks(patch)
        .map(|it| format!("   {}\n", plain(it)))
        .collect();
    format!("   {fence}diff\n{lines}   {fence}\n")
}

/// As many items as fit in `bytes`, and a line that counts the rest.
fn within(bytes: usize, items: impl ExactSizeIterator<Item = String>) -> String {
    let total = items.len();
    let mut list = String::new();
    for (index, item) in items.enumerate() {
        if list.len() + item.len() > bytes {
            let rest = total - index;
            return format!("{list}\n{rest} more are in `mutate report --format html`.\n");
        }
        list += &item;
    }
    list
}

fn bullets(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("- {item}\n")).collect()
}

fn folded(summary: &str, body: &str) -> String {
    format!("<details><summary>{summary}</summary>\n\n{body}\n</details>\n")
}
