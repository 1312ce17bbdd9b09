//! Workflow commands that make GitHub Actions mark lines of the source.

use mutate_model::RunResults;

use crate::content::conclusion::lost_requirement;
use crate::content::finding::{Finding, Status, findings};
use crate::content::run_info::repository_path;
use crate::text::{counted, plain, visible};

/// GitHub shows only the first ten annotations of each level that a step prints.
const SHOWN_PER_LEVEL: usize = 10;
const WHOLE_LIST: &str = "`mutate report --all-rows` lists them all.";

/// An error for each thing that fails the run, and a warning for each advisory finding.
pub(crate) fn annotations(results: &RunResults) -> String {
    let findings = findings(results);
    let with_status = |status| findings.iter().filter(move |it| it.status == status);
    let required = results.run.lost_requirements.iter().map(|lost| {
        let text = message(&lost_requirement(lost));
        format!("::error title=Required mutant::{text}\n")
    });
    let errors = with_status(Status::Fails).map(|it| annotation("error", it, results));
    let mut errors: Vec<String> = required.chain(errors).collect();
    let failing = errors.len();
    if failing > SHOWN_PER_LEVEL {
        errors.insert(0, overflow("error", failing, "fail the run"));
    }

    // A pull request is annotated on its own lines. A plain run has hundreds of advisory mutants.
    let is_audit = results.run.audit.is_some();
    let mut advisory: Vec<&Finding> = with_status(Status::Advisory).collect();
    advisory.sort_by_key(|it| it.result().is_some());
    let total = advisory.len();
    let mut warnings = Vec::new();
    if total > SHOWN_PER_LEVEL && is_audit {
        warnings.push(overflow("warning", total, "are advisory"));
    }
    if is_audit {
        let shown = advisory.iter().take(SHOWN_PER_LEVEL - warnings.len());
        warnings.extend(shown.map(|it| annotation("warning", it, results)));
    } else if total > 0 {
        let (advisory, all) = (counted(total, "advisory mutant"), total + failing);
        let text = format!("No test detects {advisory}, which makes {all} findings in all.");
        warnings.push(format!(
            "::notice title=Advisory::{text} `mutate report` lists them.\n"
        ));
    }

    let left = results.run.left_by_budget().len();
    if left > 0 {
        let text = format!(
            "The time budget ran out with {} left.",
            counted(left, "mutant")
        );
        warnings.push(format!("::notice title=Time budget::{text}\n"));
    }
    errors.concat() + &warnings.concat()
}

/// The annotation that comes first where there are more than GitHub shows.
fn overflow(level: &str, total: usize, predicate: &str) -> String {
    let shown = SHOWN_PER_LEVEL - 1;
    format!(
        "::{level} title={total} findings {predicate}::GitHub shows {shown} of the {total}, and \
         leaves out {}. {WHOLE_LIST}\n",
        total - shown
    )
}

fn annotation(level: &str, finding: &Finding, results: &RunResults) -> String {
    let title = match finding.command_id() {
        Some(id) => format!("{}: {} {id}", finding.label, finding.tags()),
        None => format!("{}: {}", finding.label, finding.function),
    };
    let place = match finding.place.file {
        "" => String::new(),
        file => format!(
            "file={},line={},endLine={},",
            property(&repository_path(&results.run, file)),
            finding.place.line,
            finding.place.end_line,
        ),
    };
    let (title, message) = (property(&title), message(&finding.message()));
    format!("::{level} {place}title={title}::{message}\n")
}

fn message(text: &str) -> String {
    plain(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    (visible(text).replace('%', "%25"))
        .replace(':', "%3A")
        .replace(',', "%2C")
}
