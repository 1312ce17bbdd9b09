//! Writes JSON. A library for it would add ten packages to the lock file of every user's project.

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Write};

/// A JSON value, as text on one line.
pub(crate) struct Json(String);

/// The members of a JSON object.
pub(crate) type Fields = BTreeMap<&'static str, Json>;

impl Json {
    pub(crate) fn number(number: usize) -> Self {
        Self(number.to_string())
    }

    pub(crate) fn string(text: &str) -> Self {
        let mut quoted = String::from('"');
        for character in text.chars() {
            match character {
                '"' | '\\' => quoted.extend(['\\', character]),
                '\n' => quoted.push_str("\\n"),
                ..='\u{1f}' => _ = write!(quoted, "\\u{:04x}", u32::from(character)),
                _ => quoted.push(character),
            }
        }
        Self(quoted + "\"")
    }

    pub(crate) fn string_or_null(text: Option<&str>) -> Self {
        text.map_or(Self("null".to_owned()), Self::string)
    }

    /// The value's `Debug` form, as a string.
    pub(crate) fn debug(value: &impl Debug) -> Self {
        Self::string(&format!("{value:?}"))
    }

    pub(crate) fn array(items: impl IntoIterator<Item = Self>) -> Self {
        let items: Vec<String> = items.into_iter().map(|item| item.0).collect();
        Self(format!("[{}]", items.join(",")))
    }

    pub(crate) fn object(fields: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        let fields = Fields::from_iter(fields).into_iter();
        let members: Vec<String> = fields.map(|(key, it)| format!("\"{key}\":{it}")).collect();
        Self(format!("{{{}}}", members.join(",")))
    }
}

impl fmt::Display for Json {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::Json;

    #[test]
    fn a_json_parser_reads_back_every_character() {
        let text: String = ('\0'..='\u{2ff}').chain(['\u{2028}', '🦀']).collect();
        let written = Json::object([("text", Json::array([Json::string(&text)]))]).to_string();
        let read: serde_json::Value = written.parse().unwrap();
        assert_eq!(read, serde_json::json!({"text": [text]}));
        assert!(!written.contains(['\n', '\r']));
    }
}
