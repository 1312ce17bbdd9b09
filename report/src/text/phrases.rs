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
