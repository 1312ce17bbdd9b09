//! Renders the results of mutate as a table, Markdown, HTML, SARIF and Stryker's JSON.
//!
//! Every function here is pure. Text from the user's project is escaped for the format that it is
//! written in. Start from [`Report`].

mod compat;
mod content;
mod formats;
mod pages;
mod report;
mod text;

pub use compat::{annotations, first_settings, html, markdown, sarif, show, table};
pub use content::summary::core_note;
pub use pages::cases::{cases_markdown, cases_table};
pub use pages::catalogue::{catalogue, operator_page};
pub use pages::expose::expose_page;
pub use pages::first_settings::first_settings_with_core;
pub use pages::inventory::{inventory, inventory_with_core};
pub use pages::list::listing;
pub use pages::rank::{rank_markdown, rank_table};
pub use pages::show::{previews, show_lost_site, show_unjoined_field};
pub use pages::starter::advice;
pub use report::Report;
pub use text::{Style, plain};

/// Gives the text of a file in the run's out folder, by its path from there.
pub type ReadStored<'a> = &'a dyn Fn(&str) -> Option<String>;
