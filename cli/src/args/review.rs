//! The arguments of `accept` and `review`.

use clap::{ArgGroup, Args, ValueEnum};
use mutate_model::{Review, ReviewKind};
use mutate_workflows::RowFilter;

use super::run::CodeArgs;

#[derive(Args)]
#[command(next_help_heading = "Choosing among the last run's unreviewed gaps")]
pub(crate) struct RowArgs {
    #[command(flatten)]
    code: CodeArgs,
    /// Only this function, by its qualified name or the end of it
    #[arg(long = "function", value_name = "NAME")]
    functions: Vec<String>,
    /// Only mutants that an upgrade of mutate added
    #[arg(long)]
    new_in_catalogue: bool,
}

impl RowArgs {
    pub(crate) fn into_filter(self, ids: Vec<String>) -> RowFilter {
        let mut filter = RowFilter::default();
        filter.mutants = self.code.into();
        filter.mutants.mutants = ids;
        filter.functions = self.functions;
        filter.new_in_catalogue = self.new_in_catalogue;
        filter
    }
}

#[derive(Args)]
#[command(group(ArgGroup::new("rows").required(true).multiple(true).args(
    ["ids", "open", "operators", "packages", "files", "tier", "functions", "new_in_catalogue"]
)))]
pub(crate) struct AcceptArgs {
    /// Mutants of the last run, by id or a unique prefix
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Everything that fails the last run, Infra-errors included
    #[arg(long, visible_alias = "all", conflicts_with = "ids")]
    open: bool,
    /// What the review found
    #[arg(
        long = "as",
        value_name = "KIND",
        required_unless_present = "new_in_catalogue"
    )]
    kind: Option<Kind>,
    /// Why it is accepted, for whoever reads the review next
    #[arg(
        long,
        value_name = "TEXT",
        required_unless_present = "new_in_catalogue",
        allow_hyphen_values = true
    )]
    reason: Option<String>,
    #[command(flatten)]
    filters: RowArgs,
}

impl AcceptArgs {
    pub(crate) fn into_parts(self) -> (RowFilter, Review) {
        let review = Review {
            kind: match self.kind {
                Some(Kind::Equivalent) => ReviewKind::Equivalent,
                Some(Kind::NotAFault) => ReviewKind::NotAFault,
                Some(Kind::Known) | None => ReviewKind::Known,
            },
            reason: self
                .reason
                .unwrap_or_else(|| "added by a newer catalogue, and not reviewed yet".to_owned()),
        };
        (self.filters.into_filter(self.ids), review)
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// Behaviour is unchanged: the verdict becomes Equivalent
    Equivalent,
    /// The tool misread the code, or the change is sound
    NotAFault,
    /// A real gap, or a mutant that diverges or times out
    Known,
}
