//! The annotated source, as one HTML file that needs no network.
//!
//! Each file's markup stands in a `<noscript>`. A browser without scripts shows it all. With scripts
//! it stays unparsed text until the reader opens that file, which keeps a large report quick.

mod card;
mod elements;
mod overview;
mod source;
mod tree;

use std::collections::{BTreeMap, BTreeSet};

use mutate_model::{RunResults, Verdict};
use serde_json::{Value, json};

use self::elements::{kind, status_name, tone_name};
use self::source::SourceFile;
use crate::ReadStored;
use crate::content::finding::{Finding, findings};
use crate::content::run_info::title;
use crate::content::summary::{Counted, tally};
use crate::text::{html_text as text, visible};

pub(crate) fn html(results: &RunResults, read: ReadStored) -> String {
    let findings = findings(results);
    let files = by_file(&findings);
    let sections = (files.iter()).map(|file| source::section(file, results, read));
    let rules: BTreeSet<&str> = findings.iter().map(|it| it.rule).collect();
    let mut kinds = Vec::from(Verdict::ALL.map(|it| it.to_string()));
    kinds.extend(BTreeSet::from_iter(
        (findings.iter().filter(|it| it.result().is_none())).map(kind),
    ));
    format!(
        include_str!("page.html"),
        title = title(&results.run),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        totals = totals(results),
        operators = options(rules),
        verdicts = options(kinds),
        tree = tree::tree(&files),
        overview = overview::overview(results, &findings),
        files = String::from_iter(sections),
        index = index(&files),
    )
}

/// In the order of the tree: a directory's files stay together.
fn by_file<'a>(findings: &'a [Finding<'a>]) -> Vec<SourceFile<'a>> {
    let mut files: BTreeMap<Vec<&str>, Vec<&Finding>> = BTreeMap::new();
    for finding in findings {
        let parts = finding.place.file.split('/').collect();
        files.entry(parts).or_default().push(finding);
    }
    let file = |(number, mut findings): (usize, Vec<&'a Finding<'a>>)| {
        findings.sort_by_key(|it| it.place.line);
        SourceFile {
            number,
            path: findings[0].place.file,
            findings,
        }
    };
    files.into_values().enumerate().map(file).collect()
}

fn totals(results: &RunResults) -> String {
    let counts = Verdict::ALL.iter().zip(tally(results, Counted::All).counts);
    let button = |(verdict, count): (&Verdict, usize)| {
        format!(
            "<button type=\"button\" data-verdict=\"{verdict}\"><b>{count}</b> {verdict}</button>\n"
        )
    };
    counts.filter(|(_, count)| *count > 0).map(button).collect()
}

/// What the script needs in order to filter every finding without parsing any file's markup.
fn index(files: &[SourceFile]) -> String {
    let row = |file: &SourceFile, finding: &Finding| {
        let failing_test = (finding.result()).and_then(|it| it.judgement.detected_by.first());
        // Not the source: its neighbouring lines would match nearly any name.
        let words = [finding.function, &finding.description, &finding.label].join(" ");
        json!([
            visible(&finding.id),
            file.number,
            kind(finding),
            visible(finding.rule),
            if finding.is_wide() { "wide" } else { "named" },
            status_name(finding.status),
            tone_name(finding.tone()),
            visible(&format!("{words} {}", failing_test.map_or("", |it| it))),
        ])
    };
    let rows = (files.iter()).flat_map(|file| file.findings.iter().map(move |it| row(file, it)));
    text(&rows.collect::<Value>().to_string())
}

fn options(values: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let option = |value: &str| format!("<option>{}</option>", text(value));
    values.into_iter().map(|it| option(it.as_ref())).collect()
}
