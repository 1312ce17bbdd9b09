//! Workflow commands that make GitHub Actions mark the lines that fail a run.

use mutate_model::Results;

use crate::content::run_info::repository_path;
use crate::content::finding::findings;
use crate::content::next_steps::lost_requirement;
use crate::text::{plain, visible};

/// A line for each thing that fails the run.
pub fn annotations(results: &Results) -> String {
    let mut lines = String::new();
    for finding in findings(results).iter().filter(|finding| finding.fails) {
        let mutant = finding.mutant;
        let title = format!("{}: {} {}", finding.label, mutant.operator, mutant.id);
        lines += &format!(
            "::error file={},line={},endLine={},title={}::{}\n",
            property(&repository_path(&results.run, mutant)),
            mutant.line,
            mutant.end_line,
            property(&title),
            message(&finding.message()),
        );
    }
    for lost in &results.run.lost_requirements {
        let text = message(&lost_requirement(lost));
        lines += &format!("::error title=Required mutant::{text}\n");
    }
    lines
}

fn message(text: &str) -> String {
    plain(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    (visible(text).replace('%', "%25"))
        .replace(':', "%3A")
        .replace(',', "%2C")
}
