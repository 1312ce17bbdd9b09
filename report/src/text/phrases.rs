//! Counts and lists in running text.

/// "1 test", "2 tests".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few items, and how many are left out.
pub(crate) fn some_of(items: &[impl AsRef<str>], limit: usize) -> String {
    let named: Vec<&str> = items.iter().take(limit).map(AsRef::as_ref).collect();
    match items.len() - named.len() {
        0 => named.join(", "),
        rest => format!("{} and {rest} more", named.join(", ")),
    }
}

/// "3, 7-9", from line numbers in ascending order.
pub(crate) fn line_ranges(lines: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs = lines.chunk_by(|line, next| line + 1 == *next);
    runs.map(range).collect::<Vec<_>>().join(", ")
}
