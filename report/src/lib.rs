//! Renders the results of mutate as a table, Markdown, HTML and SARIF.
//!
//! Every function here is pure. Text from the user's project is escaped for the format that it is
//! written in.

mod content;
mod formats;
mod pages;
mod text;

pub use formats::annotations::annotations;
pub use formats::html::html;
pub use formats::markdown::markdown;
pub use formats::sarif::sarif;
pub use pages::cases::{cases_markdown, cases_table};
pub use pages::catalogue::{catalogue, operator_page};
pub use pages::first_settings::first_settings;
pub use pages::inventory::inventory;
pub use pages::rank::{rank_markdown, rank_table};
pub use pages::run::{listing, table};
pub use pages::show::{previews, show, show_lost_site};
pub use pages::starter::advice;
pub use text::{Style, plain};

/// Gives the text of a file in the run's out folder, by its path from there.
pub type ReadStored<'a> = &'a dyn Fn(&str) -> Option<String>;
