//! The flags that say how results are printed.

use clap::{Args, ValueEnum};
use mutate_model::Verdict;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Format {
    /// What the run printed
    Table,
    /// For a pull request or a job summary
    Markdown,
    /// One file that works offline
    Html,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// The JSON that Stryker's viewers and dashboard read
    Stryker,
}

#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "The table")]
pub(crate) struct TableArgs {
    /// Print only the rows with this verdict; repeat it, or separate verdicts with commas
    #[arg(
        long = "verdict",
        value_name = "VERDICT",
        value_delimiter = ',',
        ignore_case = true
    )]
    verdicts: Vec<VerdictArg>,
    /// Print a row for every mutant, instead of counting those that need no action
    #[arg(long)]
    pub(crate) all_rows: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum VerdictArg {
    Detected,
    Missed,
    Invalid,
    Equivalent,
    InfraError,
}

impl TableArgs {
    pub(crate) fn verdicts(&self) -> Vec<Verdict> {
        let verdicts = self.verdicts.iter().map(|verdict| match verdict {
            VerdictArg::Detected => Verdict::Detected,
            VerdictArg::Missed => Verdict::Missed,
            VerdictArg::Invalid => Verdict::Invalid,
            VerdictArg::Equivalent => Verdict::Equivalent,
            VerdictArg::InfraError => Verdict::InfraError,
        });
        verdicts.collect()
    }
}
