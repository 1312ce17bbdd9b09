//! Rows in full, with their evidence, grouped by function.

use std::collections::HashMap;
use std::hash::Hash;

use mutate_model::{MutantResult, Reason};

use crate::content::finding::{Finding, Status};
use crate::content::wording::{describe, operator_and_tier, short_name};
use crate::text::{Style, counted, cut_end, hanging, paragraphs, plain, wrap};

/// This many unreached mutants in one function, or more, share a row.
const FEWEST_TO_FOLD: usize = 3;
/// The width of an id, with the spaces round it.
const INDENT: usize = 16;

/// One finding, or the unreached mutants of one function.
type Row<'a> = Vec<&'a Finding<'a>>;

/// How much room a row gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// A heading for each function, and the evidence under each row.
    Full,
    /// One line for each mutant, which names its function.
    Brief,
}

/// The sections for `open`, which is in order of urgency, and how many wide mutants they leave out.
///
/// `wide_rows` limits the rows that hold only wide mutants. Without it, every mutant has a row.
pub(super) fn needing_action<'a>(
    open: &[&'a Finding<'a>],
    wide_rows: Option<usize>,
    detail: Detail,
    style: Style,
) -> (String, usize) {
    let mut rows: Vec<Row> = grouped(open.iter().copied().enumerate(), |(index, finding)| {
        let folds = wide_rows.is_some() && is_plainly_unreached(finding);
        let shared = (
            finding.status,
            finding.change().map(describe),
            finding.place.file,
            finding.function,
        );
        (shared, if folds { None } else { Some(*index) })
    })
    .into_iter()
    .map(|group| Row::from_iter(group.into_iter().map(|(_, finding)| finding)))
    .flat_map(|row| match row.len() < FEWEST_TO_FOLD {
        true => row.into_iter().map(|finding| vec![finding]).collect(),
        false => vec![row],
    })
    .collect();

    let (mut room, mut left_out) = (wide_rows.unwrap_or(usize::MAX), 0);
    rows.retain(|row| {
        let is_optional = row.iter().all(|it| it.is_wide());
        let stays = !is_optional || room > 0;
        room = room.saturating_sub(usize::from(is_optional));
        left_out += if stays { 0 } else { row.len() };
        stays
    });
    let (failing, advisory): (Vec<Row>, Vec<Row>) =
        (rows.into_iter()).partition(|row| row[0].status == Status::Fails);
    let sections = [
        section(
            "Advisory: no effect on the exit code",
            advisory,
            detail,
            style,
        ),
        section("Needs action", failing, detail, style),
    ];
    (paragraphs(sections), left_out)
}

/// A section with a row for each of `findings`, in the order of their places.
pub(super) fn in_full<'a>(title: &str, findings: &[&'a Finding<'a>], style: Style) -> String {
    let mut rows: Vec<Row> = findings.iter().map(|finding| vec![*finding]).collect();
    rows.sort_by_key(|row| row[0].place);
    section(title, rows, Detail::Full, style)
}

fn is_unreached(finding: &Finding) -> bool {
    (finding.result()).is_some_and(|it| it.judgement.reason == Some(Reason::NotReached))
}

/// Whether no test runs the mutant, and there is nothing to say about it that its neighbours lack.
fn is_plainly_unreached(finding: &Finding) -> bool {
    let is_plain =
        |it: &MutantResult| it.exposure.witness.is_none() && it.standing.lapsed.is_none();
    is_unreached(finding) && finding.result().is_some_and(is_plain)
}

/// The items by key, with the groups in the order of their first items.
fn grouped<T, Key: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> Key,
) -> Vec<Vec<T>> {
    let mut groups: Vec<Vec<T>> = Vec::new();
    let mut positions = HashMap::new();
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(item);
    }
    groups
}

fn section(title: &str, rows: Vec<Row>, detail: Detail, style: Style) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let functions = grouped(rows, |row| (row[0].place.file, row[0].function));
    let function = |rows: Vec<Row>| {
        let first = rows[0][0];
        if detail == Detail::Brief {
            return rows.iter().map(|row| brief(row, style)).collect();
        }
        let heading = format!("{} {}", first.place, short_name(first.function));
        let heading = wrap(&heading, style.width).into_iter();
        let rows = rows.iter().map(|row| match &row[..] {
            [finding] => single(finding, first.place.line, style),
            unreached => folded(unreached, "", style),
        });
        String::from_iter(heading.map(|line| style.bold(&line) + "\n").chain(rows))
    };
    let rule = "─".repeat(style.width.min(100).saturating_sub(title.len() + 4));
    let body: String = functions.into_iter().map(function).collect();
    format!("── {} {rule}\n{body}", style.bold(title))
}

/// `heading_line` is the line that the function's heading gives.
fn single(finding: &Finding, heading_line: usize, style: Style) -> String {
    let rule = finding
        .mutant()
        .map(|it| format!(" {}", operator_and_tier(it)));
    let line = Some(finding.place.line).filter(|line| *line != heading_line);
    let fault = format!(
        "{}{}: {}{}",
        finding.label,
        rule.unwrap_or_default(),
        finding.description,
        line.map_or(String::new(), |line| format!(" (L{line})")),
    );
    // The label already says that no test runs the code.
    let evidence = &finding.evidence[usize::from(is_unreached(finding))..];
    let evidence = evidence.iter().map(|it| format!("→ {it}"));
    let id = finding.command_id().unwrap_or_default();
    lay_out(
        id,
        finding,
        [fault, Vec::from_iter(evidence).join(" ")],
        style,
    )
}

fn brief(row: &[&Finding], style: Style) -> String {
    let (first, function) = (row[0], short_name(row[0].function));
    if row.len() > 1 {
        return folded(row, &format!(" {function}"), style);
    }
    let text = format!(
        "{} {function}:{}: {}",
        first.label, first.place.line, first.description
    );
    let line = cut_end(&text, style.width.saturating_sub(INDENT));
    lay_out(
        first.command_id().unwrap_or_default(),
        first,
        [line, String::new()],
        style,
    )
}

/// `place` follows the label.
fn folded(unreached: &[&Finding], place: &str, style: Style) -> String {
    let first = unreached[0];
    let mut lines: Vec<usize> = unreached.iter().map(|it| it.place.line).collect();
    lines.sort_unstable();
    let span = match (lines[0], lines[lines.len() - 1]) {
        (first, last) if first == last => format!("line {first}"),
        (first, last) => format!("lines {first}-{last}"),
    };
    let all = counted(unreached.len(), "mutant");
    let fault = format!(
        "{}{place}: no test runs the code of {all}, on {span}",
        first.label
    );
    let named = unreached.iter().filter(|it| !it.is_wide());
    let mut members: Vec<String> = named.map(|it| it.id.clone()).collect();
    let wide = unreached.len() - members.len();
    let id = if members.is_empty() { "(all wide)" } else { "" };
    members.extend((wide > 0 && !members.is_empty()).then(|| format!("and {wide} wide")));
    members.extend(first.change().map(|it| format!("→ {}", describe(it))));
    lay_out(id, first, [fault, members.join(" ")], style)
}

/// Paragraphs beside an id. The first starts with the finding's label.
fn lay_out(id: &str, finding: &Finding, [first, second]: [String; 2], style: Style) -> String {
    let label = style.paint(finding.tone(), &finding.label);
    let start = format!("{:INDENT$}", format!("  {}", plain(id)));
    let row = hanging(&start, &first, style.width).replacen(&finding.label, &label, 1);
    match second.is_empty() {
        true => row,
        false => row + &hanging(&" ".repeat(INDENT), &second, style.width),
    }
}
