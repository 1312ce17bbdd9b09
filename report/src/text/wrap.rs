//! Fits text to a width.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::escape::plain;

/// `text` made plain and broken into lines of at most `width` columns.
pub(crate) fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for word in plain(text).split(' ').filter(|word| !word.is_empty()) {
        let mut gap = " ";
        for piece in pieces(word, width) {
            if line.is_empty() {
                gap = "";
            } else if line.width() + gap.len() + piece.width() > width {
                lines.push(std::mem::take(&mut line));
                gap = "";
            }
            line.push_str(gap);
            line.push_str(piece);
            gap = "";
        }
    }
    lines.push(line);
    // A break inside a word can uncover a command that was harmless in the middle of it.
    lines.iter().map(|line| plain(line)).collect()
}

/// A word that fits stays whole. A longer one breaks after `/` or `::`, else after `_`, else anywhere.
fn pieces(word: &str, width: usize) -> Vec<&str> {
    if word.width() <= width {
        return vec![word];
    }
    for separator in ["/", "::", "_"] {
        let parts: Vec<&str> = word.split_inclusive(separator).collect();
        if parts.len() > 1 {
            return (parts.into_iter())
                .flat_map(|part| pieces(part, width))
                .collect();
        }
    }
    word.split_inclusive(|next: char| next.width() != Some(0))
        .collect()
}

/// `text` wrapped after `label`, with later lines indented to match, and a final line break.
pub(crate) fn hanging(label: &str, text: &str, width: usize) -> String {
    let indent = " ".repeat(label.width());
    let lines = wrap(text, width.saturating_sub(indent.len()).max(20));
    format!("{label}{}\n", lines.join(&format!("\n{indent}")))
}

/// The blocks of lines that are not empty, with a blank line between them.
pub(crate) fn paragraphs(blocks: impl IntoIterator<Item = String>) -> String {
    let filled: Vec<String> = blocks.into_iter().filter(|it| !it.is_empty()).collect();
    filled.join("\n")
}
