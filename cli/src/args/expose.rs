//! The arguments of `mutate expose`.

use clap::Args;

use super::seconds;

#[derive(Args)]
pub(crate) struct ExposeArgs {
    /// A Missed mutant's id, or its first digits [default: every Missed mutant of the last run]
    #[arg(value_name = "ID")]
    pub(crate) ids: Vec<String>,
    /// How long to search; builds come on top
    #[arg(long, value_name = "SECONDS", default_value_t = 120.0, value_parser = seconds)]
    pub(crate) budget: f64,
    /// Add the tests that were found to your source
    #[arg(long)]
    pub(crate) apply: bool,
}
