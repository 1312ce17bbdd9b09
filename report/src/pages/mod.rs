//! The pages that commands print, one file for each.

pub(crate) mod cases;
pub(crate) mod catalogue;
pub(crate) mod expose;
pub(crate) mod first_settings;
pub(crate) mod inventory;
pub(crate) mod list;
pub(crate) mod rank;
pub(crate) mod run;
pub(crate) mod show;
pub(crate) mod starter;
