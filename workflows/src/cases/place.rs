//! Finds the lines of the edited program on which a finding is expected.

use std::ops::{Range, RangeInclusive};

use mutate_model::Expected;

use super::edited::Edited;
use super::program::Program;
use super::schema::Expect;

impl Expect {
    /// A mistake in this `expect` that can be seen without the program.
    pub(super) fn mistake(&self) -> Option<&'static str> {
        let texts = [&self.at, &self.before, &self.after];
        let places = texts.iter().flat_map(|it| it.iter()).count() + self.line.iter().count();
        let mut texts = texts.into_iter().chain([&self.until]).flatten();
        if places > 1 {
            Some("give only one of `line`, `at`, `before` and `after`.")
        } else if self.file.is_some() && self.line.is_none() && self.at.is_none() {
            Some("a place in another `file` needs `line` or `at`.")
        } else if self.category.is_empty() || texts.any(String::is_empty) {
            Some("`expect` cannot hold an empty text.")
        } else {
            None
        }
    }

    /// This, with each text put through `expand`.
    pub(super) fn expanded(&self, expand: impl Fn(&String) -> String) -> Self {
        let texts = [&self.at, &self.before, &self.after, &self.until];
        let [at, before, after, until] = texts.map(|text| text.as_ref().map(&expand));
        Self {
            at,
            before,
            after,
            until,
            ..self.clone()
        }
    }

    /// `other` is the file that this names, if it names one.
    pub(super) fn locate(
        &self,
        program: &Program,
        edited: &Edited,
        other: Option<&Program>,
    ) -> Result<Expected, String> {
        if let Some(other) = other.filter(|other| other.path != program.path) {
            return self.locate(other, &Edited::untouched(&other.text), None);
        }
        let (line, mut end_line) = self.lines(&program.text, edited)?.into_inner();
        if let Some(text) = &self.until {
            let ends = occurrences(&edited.text, text).map(|it| *lines_of(edited, it).end());
            end_line = (ends.filter(|end| *end >= end_line).min())
                .ok_or_else(|| format!("the edited program has no `{text}` below the place."))?;
        }
        Ok(Expected {
            category: self.category.clone(),
            file: program.name.clone(),
            line,
            end_line,
        })
    }

    fn lines(&self, clean: &str, edited: &Edited) -> Result<RangeInclusive<usize>, String> {
        let (program, span) = (&edited.text, &edited.span);
        let (text, found, side) = if let Some(text) = &self.at {
            if occurrences(program, text).count() > 1 {
                return Err(format!(
                    "the edited program has `{text}` more than once. Quote more, or use `before` or `after`."
                ));
            }
            (text, occurrences(program, text).next(), "")
        } else if let Some(text) = &self.before {
            let above = occurrences(program, text).filter(|it| it.start < span.start);
            (text, above.last(), " above the edit")
        } else if let Some(text) = &self.after {
            let below = occurrences(program, text).find(|it| it.end > span.end);
            (text, below, " below the edit")
        } else if let Some(line) = self.line {
            if !(1..=clean.lines().count()).contains(&line) {
                return Err(format!("the clean program has no line {line}."));
            }
            let moved = edited.follow(line);
            return Ok(moved.start..=moved.start.max(moved.end - 1));
        } else {
            let advice =
                "the edit is in several places, so give `line`, `at`, `before` or `after`.";
            return edited.own_lines().ok_or_else(|| advice.to_owned());
        };
        let found = found.ok_or_else(|| format!("the edited program has no `{text}`{side}."))?;
        Ok(lines_of(edited, found))
    }
}

fn lines_of(edited: &Edited, bytes: Range<usize>) -> RangeInclusive<usize> {
    let text = &edited.text[bytes.clone()];
    let start = bytes.end - text.trim_start_matches('\n').len();
    let end = bytes.start + text.trim_end_matches('\n').len();
    edited.line_of(start)..=edited.line_of(end.max(start))
}

/// Where `text` stands whole: `a = open` is not part of `data = open`.
pub(super) fn occurrences<'a>(
    program: &'a str,
    text: &'a str,
) -> impl Iterator<Item = Range<usize>> + 'a {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let found = (program.match_indices(text)).map(|(start, _)| start..start + text.len());
    found.filter(move |found| {
        let (above, below) = (&program[..found.start], &program[found.end..]);
        !(above.ends_with(is_word) && text.starts_with(is_word)
            || text.ends_with(is_word) && below.starts_with(is_word))
    })
}
