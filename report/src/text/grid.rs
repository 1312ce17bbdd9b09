//! Lays out borderless tables whose last column takes the width that is left.

use comfy_table::{Attribute, Cell, CellAlignment, LineStyle, Table, TableStyle};
use unicode_width::UnicodeWidthStr;

use super::escape::plain;
use super::style::{Style, Tone};
use super::wrap::{hanging, wrap};

const GUTTER: u16 = 2;
const NARROWEST_PROSE: usize = 24;

/// A cell: one paragraph to a line, in the user's own spelling.
#[derive(Default)]
pub(crate) struct Entry {
    pub(crate) lines: Vec<String>,
    /// Set below the lines as a list. Only the last column can have them.
    pub(crate) points: Vec<String>,
    pub(crate) tone: Option<Tone>,
}

impl Entry {
    pub(crate) fn of(lines: impl IntoIterator<Item = impl ToString>) -> Self {
        Self {
            lines: lines.into_iter().map(|line| line.to_string()).collect(),
            ..Self::default()
        }
    }

    fn width(&self) -> usize {
        let widths = self.lines.iter().map(|line| plain(line).width());
        widths.max().unwrap_or(0)
    }

    fn cell(&self, wrap_at: Option<usize>) -> Cell {
        let lines = self.lines.iter().flat_map(|line| match wrap_at {
            Some(width) => wrap(line, width),
            None => vec![plain(line)],
        });
        let point = |text: &String| hanging("→ ", text, wrap_at.unwrap_or(usize::MAX));
        let points = self
            .points
            .iter()
            .map(|text| point(text).trim_end().to_owned());
        let cell = Cell::new(lines.chain(points).collect::<Vec<_>>().join("\n"));
        match self.tone {
            Some(tone) => cell.fg(tone.cell_colour()),
            None => cell,
        }
    }
}

/// A table that ends in a column of prose. A blank line sets off each row that has points.
pub(crate) fn prose<const COLUMNS: usize>(
    header: [&str; COLUMNS],
    rows: &[[Entry; COLUMNS]],
    style: Style,
) -> String {
    let last = COLUMNS - 1;
    let column_width = |column: usize| {
        let widths = rows.iter().map(|row| row[column].width());
        widths.fold(header[column].width(), usize::max) + usize::from(GUTTER)
    };
    let taken: usize = (0..last).map(column_width).sum();
    let room = style.width.saturating_sub(taken).max(NARROWEST_PROSE);

    let mut titles = header.map(str::to_owned);
    titles[last] = wrap(header[last], room).join("\n");
    let mut table = blank_table(&titles, style);
    let has_points = |row: &[Entry; COLUMNS]| !row[last].points.is_empty();
    for (index, row) in rows.iter().enumerate() {
        if index > 0 && (has_points(row) || has_points(&rows[index - 1])) {
            table.add_row([""]);
        }
        let cells = row.iter().enumerate();
        table.add_row(cells.map(|(column, entry)| entry.cell((column == last).then_some(room))));
    }
    render(&table)
}

/// A table of one label and then numbers in each row.
pub(crate) fn numbers(header: &[String], rows: &[Vec<Entry>], style: Style) -> String {
    let mut table = filled_table(header, rows, style);
    for column in table.column_iter_mut().skip(1) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    render(&table)
}

/// A table of short labels.
pub(crate) fn labels(header: &[String], rows: &[Vec<Entry>], style: Style) -> String {
    render(&filled_table(header, rows, style))
}

fn filled_table(header: &[String], rows: &[Vec<Entry>], style: Style) -> Table {
    let mut table = blank_table(header, style);
    for row in rows {
        table.add_row(row.iter().map(|entry| entry.cell(None)));
    }
    table
}

fn blank_table(header: &[String], style: Style) -> Table {
    let mut table = Table::new();
    table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')));
    table.force_no_tty();
    if style.colour {
        table.enforce_styling().style_text_only();
    }
    let title = |title| Cell::new(title).add_attribute(Attribute::Bold);
    table.set_header(header.iter().map(title));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { GUTTER }, 0));
    }
    table
}

fn render(table: &Table) -> String {
    table.trim_fmt() + "\n"
}
