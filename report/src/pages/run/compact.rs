//! The top of the table: a line for each named mutant that needs no action, and counts for the wide ones.

use std::collections::BTreeMap;

use mutate_model::Verdict;
use unicode_width::UnicodeWidthStr;

use crate::content::finding::{Finding, Status};
use crate::content::wording::short_name;
use crate::text::{Style, cut_end, hanging, hanging_list, padded, plain};

/// The rows among `closed` that are not wide mutants.
pub(super) fn named_rows(closed: &[&Finding], style: Style) -> String {
    let mut named: Vec<&Finding> = closed.iter().copied().filter(|it| !it.is_wide()).collect();
    named.sort_by_key(|it| (std::cmp::Reverse(it.status), it.verdict(), it.place));
    let (detected, others): (Vec<&Finding>, Vec<_>) =
        (named.into_iter()).partition(|it| it.verdict() == Some(Verdict::Detected));
    let widest = |part: &dyn Fn(&Finding) -> String| {
        let widths = detected.iter().map(|it| plain(&part(it)).width());
        widths.max().unwrap_or(0)
    };
    let paths_fit = widest(&|it| it.place.to_string()) <= style.width / 4;
    let place = |finding: &Finding| {
        let place = finding.place.to_string();
        let start = place
            .rfind('/')
            .filter(|_| !paths_fit)
            .map_or(0, |at| at + 1);
        plain(&place[start..])
    };
    let (rule_width, place_width) = (widest(&|it| it.rule.to_owned()), widest(&place));
    let line = |finding: &&Finding| {
        let id = plain(&finding.id);
        let room = style.width.saturating_sub(id.len() + "  Detected  ".len());
        let columns = [
            padded(&plain(finding.rule), rule_width),
            padded(&place(finding), place_width),
            finding.description.clone(),
        ];
        let fault = columns.join("  ");
        let with_test = plain(&format!("{fault} → {}", finding.evidence[0]));
        let text = match with_test.width() <= room {
            true => with_test,
            false => cut_end(&fault, room),
        };
        format!(
            "{id}  {}  {text}\n",
            style.paint(finding.tone(), "Detected")
        )
    };
    let rows = detected.iter().map(line);
    rows.chain(others.iter().map(|it| with_its_reason(it, style)))
        .collect()
}

/// An Invalid, Equivalent or accepted row, whose reason must not be cut off.
fn with_its_reason(finding: &Finding, style: Style) -> String {
    // The review says all that there is to say about an accepted row.
    let reasons = &finding.evidence[usize::from(finding.status == Status::Accepted)..];
    let reasons = if reasons.is_empty() {
        &finding.evidence
    } else {
        reasons
    };
    let text = format!(
        "{} {} {}: {} → {}",
        finding.label,
        finding.place,
        finding.rule,
        finding.description,
        reasons.join(" → ")
    );
    let row = hanging(&format!("{}  ", plain(&finding.id)), &text, style.width);
    let label = style.paint(finding.tone(), &finding.label);
    row.replacen(&finding.label, &label, 1)
}

#[derive(Default)]
struct Score {
    detected: usize,
    judged: usize,
}

/// For each function with a wide mutant among `findings`, how many of them are Detected.
pub(super) fn wide_counts(findings: &[Finding], style: Style) -> String {
    let mut by_function: BTreeMap<&str, Score> = BTreeMap::new();
    for finding in findings.iter().filter(|it| it.is_wide()) {
        let score = by_function.entry(finding.function).or_default();
        score.detected += usize::from(finding.verdict() == Some(Verdict::Detected));
        score.judged += 1;
    }
    if by_function.is_empty() {
        return String::new();
    }
    let mut by_owner: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (function, Score { detected, judged }) in by_function {
        let short = short_name(function);
        let (owner, name) = short.rsplit_once("::").unwrap_or(("crate", &short));
        let owner = owner
            .split('<')
            .next()
            .filter(|it| !it.is_empty())
            .unwrap_or(owner);
        let scores = by_owner.entry(owner.to_owned()).or_default();
        scores.push(format!("{name} {detected}/{judged}"));
    }
    let lines = by_owner.into_iter().map(|(owner, mut scores)| {
        scores[0] = format!("{owner}: {}", scores[0]);
        // Only the first line of a type is less indented.
        hanging_list("    ", &scores, style.width).replacen("  ", "", 1)
    });
    let title = style.bold("Wide mutants of each function (Detected/all)");
    format!("{title}\n{}", String::from_iter(lines))
}
