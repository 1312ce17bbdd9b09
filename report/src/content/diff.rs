//! Reads a stored patch, and numbers its lines as in the unmutated file.

/// One line of a hunk.
pub(crate) struct DiffLine<'a> {
    pub(crate) sign: Sign,
    /// Its number in the unmutated file. An added line has the number of the line that follows it.
    pub(crate) number: usize,
    pub(crate) text: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sign {
    Context,
    Removed,
    Added,
}

/// The lines of a patch from its first hunk on.
pub(crate) fn hunks(patch: &str) -> impl Iterator<Item = &str> {
    patch.lines().skip_while(|line| !line.starts_with("@@"))
}

/// The lines of the first file that a patch changes, without the hunks' headers.
pub(crate) fn diff_lines(patch: &str) -> Vec<DiffLine<'_>> {
    let mut lines = Vec::new();
    let mut number = 1;
    for line in hunks(patch).take_while(|line| !line.starts_with("diff ")) {
        let sign = match line.as_bytes().first() {
            Some(b' ') => Sign::Context,
            Some(b'-') => Sign::Removed,
            Some(b'+') => Sign::Added,
            _ => {
                number = first_line(line).unwrap_or(number);
                continue;
            }
        };
        let text = &line[1..];
        lines.push(DiffLine { sign, number, text });
        number += usize::from(sign != Sign::Added);
    }
    lines
}

/// The lines that a witness's patch adds.
pub(crate) fn added_lines(patch: &str) -> Vec<&str> {
    let added = hunks(patch).filter_map(|line| line.strip_prefix('+'));
    let mut added = Vec::from_iter(added.skip_while(|line| line.trim().is_empty()));
    // It takes away the lines that follow the test, and adds them again.
    let moved = hunks(patch).filter(|line| line.starts_with('-'));
    added.truncate(added.len().saturating_sub(moved.count()));
    added
}

/// The 12 of `@@ -12,7 +12,6 @@`.
fn first_line(header: &str) -> Option<usize> {
    let start = header.strip_prefix("@@ -")?.split([',', ' ']).next()?;
    start.parse().ok()
}
