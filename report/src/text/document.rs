//! A short report as a list of blocks, which renders for a terminal or as Markdown.

use super::escape::{markdown_code, markdown_text, plain};
use super::grid::{self, Entry};
use super::style::{Style, Tone};
use super::wrap::{hanging, paragraphs, wrap};

pub(crate) enum Block {
    Heading(String),
    Table(Vec<String>, Vec<Vec<Entry>>),
    Notes(Vec<Note>),
    /// Sentences that only Markdown has room for.
    Background(Vec<String>),
    Conclusion(String),
}

/// What there is to say about one row of a table.
pub(crate) struct Note {
    pub(crate) subject: String,
    pub(crate) sentences: Vec<String>,
    pub(crate) replay: Option<String>,
}

pub(crate) fn cell(text: impl ToString) -> Entry {
    Entry::of([text])
}

pub(crate) fn toned(text: impl ToString, tone: Tone) -> Entry {
    Entry {
        tone: Some(tone),
        ..cell(text)
    }
}

pub(crate) fn for_terminal(blocks: Vec<Block>, style: Style) -> String {
    let note = |note: &Note| {
        let sentences = note.sentences.iter();
        let sentences: String = sentences.map(|it| hanging("  ", it, style.width)).collect();
        // A command stays on one line, to be copied.
        let replay = note
            .replay
            .as_ref()
            .map(|it| format!("  $ {}\n", plain(it)));
        let subject = style.bold(&plain(&note.subject));
        format!("{subject}\n{sentences}{}", replay.unwrap_or_default())
    };
    paragraphs(blocks.into_iter().map(|block| match block {
        Block::Table(header, rows) => {
            let header: Vec<String> = header.iter().map(|title| plain(title)).collect();
            grid::labels(&header, &rows, style)
        }
        Block::Notes(notes) => notes.iter().map(note).collect(),
        Block::Background(_) => String::new(),
        Block::Heading(text) | Block::Conclusion(text) => {
            let lines = wrap(&text, style.width).into_iter();
            lines.map(|line| style.bold(&line) + "\n").collect()
        }
    }))
}

pub(crate) fn as_markdown(blocks: Vec<Block>) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let row = |row: &Vec<Entry>| {
        line(
            row.iter()
                .map(|it| markdown_text(&it.lines.join(" ")))
                .collect(),
        )
    };
    let note = |note: &Note| {
        let sentences = note.sentences.iter().map(|it| markdown_text(it));
        let replay = note.replay.iter().map(|it| markdown_code(it));
        let parts: Vec<String> = sentences.chain(replay).collect();
        format!(
            "- **{}**<br>{}\n",
            markdown_text(&note.subject),
            parts.join("<br>")
        )
    };
    paragraphs(blocks.into_iter().map(|block| match block {
        Block::Heading(text) => format!("## {}\n", markdown_text(&text)),
        Block::Table(header, rows) => {
            line(header.iter().map(|title| markdown_text(title)).collect())
                + &line(vec!["---".to_owned(); header.len()])
                + &rows.iter().map(row).collect::<String>()
        }
        Block::Notes(notes) => notes.iter().map(note).collect(),
        Block::Background(sentences) => {
            let sentences: Vec<String> = sentences.iter().map(|it| markdown_text(it)).collect();
            sentences.join("<br>\n") + "\n"
        }
        Block::Conclusion(text) => format!("**{}**\n", markdown_text(&text)),
    }))
}
