//! The report for a pull request or a job summary.

use mutate_model::{Change, Results, Verdict};

use crate::ReadStored;
use crate::content::run_info::{COMMAND, LIMITS, run_info, repository_path, title};
use crate::content::finding::{Finding, findings};
use crate::text::{markdown_code as code, markdown_text as text, sentence};
use crate::content::next_steps::{conclusion, next_steps};
use crate::content::summary::{not_applicable, notes, tallies};
use crate::text::{paragraphs, plain};
use crate::content::wording::{hunks, short_name};

// GitHub refuses a comment of more than 65,536 characters, so each list has a share of them.
const BYTES_OF_GAPS: usize = 36_000;
const BYTES_OF_ASIDE: usize = 8_000;
const MOST_DIFFS: usize = 20;

/// The counts and run_info, and last the gaps with their diffs.
pub fn markdown(results: &Results, read: ReadStored) -> String {
    let (gaps, tolerated): (Vec<_>, Vec<_>) =
        findings(results).into_iter().partition(|it| it.fails);
    let newly_detected: Vec<Finding> = (results.mutants.iter().map(Finding::from))
        .filter(|finding| finding.change() == Some(Change::NewlyDetected))
        .collect();
    let conclusion = text(&conclusion(results).join(" "));
    let steps = next_steps(results).into_iter();
    let sections = [
        format!("## {}\n\n**{conclusion}**\n", title(&results.run)),
        counts(results),
        bullets(notes(results).iter().map(|note| text(note))),
        aside("Newly detected", &newly_detected, results),
        aside("Gaps that fail nothing", &tolerated, results),
        folded("Circumstances and limits", &background(results)),
        format!("### What follows\n\n{conclusion}\n"),
        gap_list(&gaps, results, read),
        bullets(steps.map(|step| format!("{}: {}", text(&step.purpose), code(&step.command)))),
    ];
    paragraphs(sections)
}

fn counts(results: &Results) -> String {
    let row = |label: &str, cells: [String; 5]| format!("| {label} | {} |\n", cells.join(" | "));
    let rows: String = (tallies(results).iter())
        .map(|tally| row(&text(tally.label()), tally.counts.map(|it| it.to_string())))
        .collect();
    if rows.is_empty() {
        return rows;
    }
    row("Operator", Verdict::ALL.map(|verdict| verdict.to_string()))
        + &row("---", Verdict::ALL.map(|_| "--:".to_owned()))
        + &rows
}

fn background(results: &Results) -> String {
    let facts = run_info(&results.run).into_iter();
    let facts = facts.map(|(label, value)| match label {
        COMMAND => format!("{label}: {}", code(&value)),
        _ => format!("{label}: {}", text(&value)),
    });
    let absent = not_applicable(results).into_iter();
    let absent =
        absent.map(|(name, why)| format!("{} is not applicable: {}", code(name), text(why)));
    let warnings = results.run.warnings.iter();
    let warnings = warnings.map(|warning| format!("Warning: {}", text(warning)));
    bullets(facts.chain(absent).chain(warnings).chain(LIMITS.map(text)))
}

fn aside(heading: &str, findings: &[Finding], results: &Results) -> String {
    if findings.is_empty() {
        return String::new();
    }
    let items = findings.iter().map(|it| format!("- {}", item(it, results)));
    let heading = format!("{heading} ({})", findings.len());
    folded(&heading, &within(BYTES_OF_ASIDE, items))
}

fn gap_list(gaps: &[Finding], results: &Results, read: ReadStored) -> String {
    let items = gaps.iter().enumerate().map(|(index, gap)| {
        let judged = gap.judged.filter(|_| index < MOST_DIFFS);
        let patch = judged.and_then(|judged| read(&judged.patch));
        let diff = patch.map(|patch| diff(&patch)).unwrap_or_default();
        format!("1. {}{diff}", item(gap, results))
    });
    within(BYTES_OF_GAPS, items)
}

fn item(finding: &Finding, results: &Results) -> String {
    let mutant = finding.mutant;
    let place = format!("{}:{}", repository_path(&results.run, mutant), mutant.line);
    format!(
        "**{}** {} {} at {} in {}<br>{}<br>{}\n",
        finding.label,
        code(mutant.id.as_str()),
        text(&mutant.operator),
        code(&place),
        code(&short_name(&mutant.function)),
        sentence(&mutant.description, text, code),
        text(&finding.evidence.join(". ")),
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
