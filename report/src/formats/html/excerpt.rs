//! A mutant's diff, set in the numbered lines of its source.

use crate::text::html_text;
use crate::content::wording::hunks;

/// Lines of source shown on each side of a hunk, beyond the hunk's own context.
const MARGIN: usize = 4;

pub(super) fn excerpt(patch: &str, source: &str) -> String {
    let source: Vec<&str> = source.lines().collect();
    let pristine = |numbers: std::ops::Range<usize>| -> String {
        let numbered = numbers.filter_map(|it| Some((it, *source.get(it.checked_sub(1)?)?)));
        numbered
            .map(|(it, code)| line("span", Some(it), ' ', code))
            .collect()
    };
    let mut lines = String::new();
    let mut next = 1;
    for text in hunks(patch) {
        let code = text.get(1..).unwrap_or_default();
        match text.chars().next() {
            Some('@') => {
                let start = first_line(text).unwrap_or(next);
                let from = next.max(start.saturating_sub(MARGIN));
                if from > next && !lines.is_empty() {
                    lines += &line("span", None, ' ', "⋮");
                }
                lines += &pristine(from..start);
                next = start;
            }
            Some('+') => lines += &line("ins", None, '+', code),
            Some(sign @ ('-' | ' ')) => {
                lines += &line(
                    if sign == '-' { "del" } else { "span" },
                    Some(next),
                    sign,
                    code,
                );
                next += 1;
            }
            _ => {}
        }
    }
    if lines.is_empty() {
        return "<p>The patch is missing from the out folder.</p>".to_owned();
    }
    lines += &pristine(next..next + MARGIN);
    format!("<pre class=\"source\"><code>{lines}</code></pre>")
}

/// The 12 of `@@ -12,7 +12,6 @@`.
fn first_line(header: &str) -> Option<usize> {
    header
        .strip_prefix("@@ -")?
        .split([',', ' '])
        .next()?
        .parse()
        .ok()
}

fn line(element: &str, number: Option<usize>, sign: char, code: &str) -> String {
    let number = number.map(|it| it.to_string()).unwrap_or_default();
    let code = html_text(code);
    format!("<{element} data-gutter=\"{number:>5} {sign} \">{code}</{element}>")
}
