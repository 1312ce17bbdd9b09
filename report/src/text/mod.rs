//! Escaping, wrapping, colours and grids, for every page and format.

pub(crate) mod document;
mod escape;
pub(crate) mod grid;
mod phrases;
mod style;
mod wrap;

pub use escape::plain;
pub(crate) use escape::{
    html_text, json_document, markdown_code, markdown_text, sentence, toml_string, visible,
};
pub(crate) use phrases::{counted, line_ranges, some_of};
pub use style::Style;
pub(crate) use style::Tone;
pub(crate) use wrap::{cut_end, hanging, hanging_list, padded, paragraphs, wrap};
