//! The table that a run prints. What needs no action comes first, and what does comes last, where
//! the prompt is.

mod compact;
mod rows;

use std::iter;

use mutate_model::{RunResults, Verdict};

use self::rows::Detail;
use crate::content::conclusion::conclusion;
use crate::content::finding::{Finding, Status, findings};
use crate::content::next_steps::{Step, command, next_steps};
use crate::content::summary::{guessed_core, not_applicable, notes, tallies};
use crate::text::grid::{self, Entry};
use crate::text::{Style, counted, hanging, padded, paragraphs, plain, wrap};

/// Wide mutants that need action get rows of their own while the table stays within these lines.
const MOST_LINES: usize = 195;
/// The numbers of such rows to try, in order.
const WIDE_ROWS: [usize; 7] = [64, 32, 24, 16, 12, 6, 3];
/// What they get in a table that is too long without them.
const FEWEST_WIDE_ROWS: usize = 6;
/// With more operators that do not apply, the table names them without their reasons.
const MOST_REASONS: usize = 2;

/// Which rows the table has.
#[derive(Clone, Debug, Default)]
pub(crate) struct RowFilter {
    /// All verdicts where empty.
    pub(crate) verdicts: Vec<Verdict>,
    pub(crate) all_rows: bool,
}

impl RowFilter {
    fn keeps(&self, finding: &Finding, is_audit: bool) -> bool {
        if !self.verdicts.is_empty() {
            // A row that is no mutant has no verdict, and stays if it needs action.
            return (finding.verdict()).map_or(finding.status.needs_action(), |it| {
                self.verdicts.contains(&it)
            });
        }
        // An audit tells only what the change did.
        let is_news = finding.change().is_some() && finding.status != Status::Old;
        self.all_rows || !is_audit || is_news || finding.result().is_none()
    }
}

pub(crate) fn table(results: &RunResults, filter: &RowFilter, style: Style) -> String {
    let findings = findings(results);
    let is_audit = results.run.audit.is_some();
    let kept = findings.iter().filter(|it| filter.keeps(it, is_audit));
    let (open, closed): (Vec<&Finding>, Vec<_>) = kept.partition(|it| it.status.needs_action());
    let start = paragraphs([
        match filter.all_rows {
            true => rows::in_full("No action needed", &closed, style),
            false => compact::named_rows(&closed, style),
        },
        match filter.all_rows {
            true => String::new(),
            false => compact::wide_counts(&findings, style),
        },
        counts(results, style),
        background(results, style),
    ]);
    let page = |wide_rows: Option<usize>, detail: Detail| {
        let (sections, left_out) = rows::needing_action(&open, wide_rows, detail, style);
        let mut steps = next_steps(results, &findings);
        if left_out > 0 {
            steps.push(Step {
                purpose: format!("List the other {}", counted(left_out, "wide mutant")),
                command: command(results, &["report", "--all-rows"]),
            });
        }
        paragraphs([start.clone(), sections, ending(results, &steps, style)])
    };
    if filter.all_rows {
        return page(None, Detail::Full);
    }
    let layouts = [Detail::Full, Detail::Brief]
        .into_iter()
        .flat_map(|detail| WIDE_ROWS.map(|rows| (rows, detail)));
    let mut pages = layouts.map(|(rows, detail)| page(Some(rows), detail));
    let fitting = pages.find(|page| page.lines().count() <= MOST_LINES);
    fitting.unwrap_or_else(|| page(Some(FEWEST_WIDE_ROWS), Detail::Brief))
}

fn counts(results: &RunResults, style: Style) -> String {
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

fn background(results: &RunResults, style: Style) -> String {
    let sentences = inapplicable(results).into_iter().chain(notes(results));
    let notes: String = sentences.map(|it| hanging("", &it, style.width)).collect();
    // Not wrapped, so that a search of the output finds the paths and the flag together.
    guessed_core(results).map_or(String::new(), |line| line + "\n") + &notes
}

fn inapplicable(results: &RunResults) -> Option<String> {
    let absent = not_applicable(results);
    let entry = |(name, why): &(&str, &str)| match absent.len() {
        ..=MOST_REASONS => format!("{name} ({why})"),
        _ => name.to_string(),
    };
    let names = Vec::from_iter(absent.iter().map(entry)).join(", ");
    (!absent.is_empty())
        .then(|| format!("Operators not applicable: {names}. See `mutate inventory`."))
}

fn ending(results: &RunResults, steps: &[Step], style: Style) -> String {
    let sentences = conclusion(results);
    let lines = sentences.iter().flat_map(|it| wrap(it, style.width));
    let conclusion: String = lines.map(|line| style.bold(&line) + "\n").collect();
    let column = steps.iter().map(|it| it.purpose.len()).max().unwrap_or(0) + 5;
    // A command stays on one line, to be copied.
    let line = |step: &Step| {
        let (purpose, command) = (plain(&format!("  {}:", step.purpose)), plain(&step.command));
        match column + command.len() <= style.width {
            true => format!("{}{command}\n", padded(&purpose, column)),
            false => format!("{purpose}\n    {command}\n"),
        }
    };
    conclusion + &String::from_iter(steps.iter().map(line))
}
