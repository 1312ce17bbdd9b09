//! The entry point for rendering one run.

use std::path::Path;

use mutate_model::{MutantResult, OperatorInfo, RunResults, Verdict};

use crate::ReadStored;
use crate::formats::{annotations, html, markdown, sarif, stryker};
use crate::pages::run::{self, RowFilter};
use crate::pages::show;
use crate::text::Style;

/// A run's results, ready to be rendered in any format.
#[derive(Clone, Debug)]
pub struct Report<'a> {
    results: &'a RunResults,
    rows: RowFilter,
}

impl<'a> Report<'a> {
    pub fn new(results: &'a RunResults) -> Self {
        let rows = RowFilter::default();
        Self { results, rows }
    }

    /// Keeps only the table's rows with these verdicts, or all if there is none. The counts stay whole.
    #[must_use]
    pub fn verdicts(mut self, verdicts: &[Verdict]) -> Self {
        self.rows.verdicts = verdicts.to_vec();
        self
    }

    /// Gives every mutant a full row in the table.
    #[must_use]
    pub fn all_rows(mut self, all_rows: bool) -> Self {
        self.rows.all_rows = all_rows;
        self
    }

    pub fn table(&self, style: Style) -> String {
        run::table(self.results, &self.rows, style)
    }

    /// One mutant in full. `out` is the out folder that `read` reads.
    pub fn show(
        &self,
        result: &MutantResult,
        read: ReadStored,
        out: &Path,
        style: Style,
    ) -> String {
        show::show(self.results, result, read, out, style)
    }

    /// For a pull request or a job summary. Long lists are cut to fit a GitHub comment.
    pub fn markdown(&self, read: ReadStored) -> String {
        markdown::markdown(self.results, read)
    }

    /// The annotated source, as one file that needs no network.
    pub fn html(&self, read: ReadStored) -> String {
        html::html(self.results, read)
    }

    /// SARIF 2.1.0 for code scanning. `catalogue` describes the rules.
    pub fn sarif(&self, catalogue: &[OperatorInfo]) -> String {
        sarif::sarif(self.results, catalogue)
    }

    /// Workflow commands that make GitHub Actions mark lines of the source.
    pub fn annotations(&self) -> String {
        annotations::annotations(self.results)
    }

    /// JSON in the mutation testing report schema of Stryker.
    pub fn stryker(&self, read: ReadStored) -> String {
        stryker::stryker(self.results, read)
    }
}
