//! One source file, with each finding below its line.

use mutate_model::RunResults;

use super::card::card;
use crate::ReadStored;
use crate::content::finding::Finding;
use crate::text::html_text as text;

/// Lines are grouped in blocks of this many at most, and the browser skips blocks that are off screen.
const LINES_PER_BLOCK: usize = 60;

pub(super) struct SourceFile<'a> {
    /// Its position in the tree, which links use.
    pub(super) number: usize,
    pub(super) path: &'a str,
    /// In the order of their lines.
    pub(super) findings: Vec<&'a Finding<'a>>,
}

impl SourceFile<'_> {
    pub(super) fn name(&self) -> &str {
        match self.path {
            "" => "(no file)",
            path => path,
        }
    }
}

pub(super) fn section(file: &SourceFile, results: &RunResults, read: ReadStored) -> String {
    let source = read(&format!("sources/{}", file.path));
    let missing = "<p class=\"missing\">The out folder does not hold this file's source.</p>\n";
    let mut body = String::from(if source.is_none() { missing } else { "" });
    let source = source.unwrap_or_default();
    let lines: Vec<&str> = source.trim_start_matches('\u{feff}').lines().collect();
    let mut findings = file.findings.iter().peekable();
    for (block, first) in lines
        .chunks(LINES_PER_BLOCK)
        .zip((1..).step_by(LINES_PER_BLOCK))
    {
        body += "<div class=\"block\">";
        for (line, number) in block.iter().zip(first..) {
            body += &format!("<div data-n=\"{number}\">{}</div>\n", text(line));
            while let Some(finding) = findings.next_if(|it| it.place.line <= number) {
                body += &card(finding, results, read);
            }
        }
        body += "</div>\n";
    }
    body.extend(findings.map(|finding| card(finding, results, read)));
    format!(
        "<section class=\"file\" id=\"f-{}\">\n<h2>{}</h2>\n<noscript>\n{body}</noscript>\n</section>\n",
        file.number,
        text(file.name()),
    )
}
