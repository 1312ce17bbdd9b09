//! The reports' tests, in one binary. `UPDATE_EXPECT=1 cargo test` rewrites the files in `data/`.

mod documents;
mod escaping;
mod github;
mod inventory;
mod starters;
mod stryker;
mod support;
mod terminal;
