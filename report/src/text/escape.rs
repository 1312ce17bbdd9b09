//! Escapes users' text for a terminal, a CI log, HTML, Markdown, JSON and TOML.

/// `text` on one line, with nothing left in it that a terminal or a CI runner would act on.
pub fn plain(text: &str) -> String {
    let text = visible(text)
        .replace("##[", "##\\[")
        .replace("##vso[", "##vso\\[");
    // GitHub obeys a line that starts with `::`, and wrapping can bring any word to the start.
    let defuse = |word: &str| {
        let is_rust_path = ["::std::", "::core::", "::alloc::"]
            .iter()
            .any(|root| word.starts_with(root));
        let guard = if word.starts_with("::") && !is_rust_path {
            "\\"
        } else {
            ""
        };
        format!("{guard}{word}")
    };
    text.split_inclusive(char::is_whitespace)
        .map(defuse)
        .collect()
}

/// `text` on one line, with control characters and those that reorder text spelled out.
pub(crate) fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match character {
            '\t' => shown.push_str("    "),
            _ if character.is_control() || reorders => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

/// Text for an element or a quoted attribute.
pub(crate) fn html_text(text: &str) -> String {
    visible(text)
        .replace('&', "&amp;")
        // A report goes to stdout, where a CI runner would obey `##[`.
        .replace("##", "#&#35;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// Text for the middle of a Markdown line or a table cell.
pub(crate) fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in visible(text).chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => {
                escaped.extend(['\\', character]);
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

pub(crate) fn markdown_code(text: &str) -> String {
    let text = visible(text);
    if text.is_empty() || text.contains(['`', '|', '<', '#']) {
        format!("<code>{}</code>", markdown_text(&text))
    } else {
        format!("`{text}`")
    }
}

/// A mutant's sentence, whose names in backticks become code.
pub(crate) fn sentence(text: &str, prose: fn(&str) -> String, code: fn(&str) -> String) -> String {
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return prose(text);
    }
    let parts = text.split('`').zip([prose, code].into_iter().cycle());
    parts.map(|(part, escape)| escape(part)).collect()
}

/// A JSON string is a TOML string too.
pub(crate) fn toml_string(text: &str) -> String {
    serde_json::Value::from(visible(text)).to_string()
}

/// JSON in which a CI runner that reads it from stdout finds no `##[` command.
pub(crate) fn json_document(value: &serde_json::Value) -> String {
    format!("{value:#}\n").replace("##", "#\\u0023")
}
