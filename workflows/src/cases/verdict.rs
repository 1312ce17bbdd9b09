//! From an analyzer's findings before and after an edit to its verdict.

use std::ops::Range;

use mutate_model::{CaseAnswer, CaseReason, CaseVerdict, Expected, Finding};

use super::edited::Edited;
use super::file::Case;
use super::program::Program;
use super::tools::Analyzer;

pub(super) struct Comparison<'a> {
    pub(super) analyzer: &'a Analyzer,
    pub(super) case: &'a Case,
    pub(super) edited: &'a Edited,
}

impl Comparison<'_> {
    pub(super) fn answer(&self, before: Vec<Finding>, after: Vec<Finding>) -> CaseAnswer {
        let is_new = |finding: &&Finding| !before.iter().any(|old| self.became(old, finding));
        let new: Vec<Finding> = after.iter().filter(is_new).cloned().collect();
        let answer = match (&self.case.expected, new.first()) {
            (Some(expected), _) => self.judge_findings(expected, &before, &new),
            (None, None) => CaseAnswer::new(CaseVerdict::Quiet, None, "no new finding".into()),
            (None, Some(alarm)) => {
                CaseAnswer::new(CaseVerdict::FalseAlarm, None, alarm.to_string())
            }
        };
        CaseAnswer {
            before,
            after,
            new,
            ..answer
        }
    }

    fn became(&self, old: &Finding, new: &Finding) -> bool {
        old.file == new.file && old.category == new.category && self.follow(old).contains(&new.line)
    }

    /// The lines that an old finding's line became.
    fn follow(&self, old: &Finding) -> Range<usize> {
        match old.file == self.case.program.name {
            true => self.edited.follow(old.line),
            false => old.line..old.line.saturating_add(1),
        }
    }

    fn judge_findings(
        &self,
        expected: &Expected,
        before: &[Finding],
        new: &[Finding],
    ) -> CaseAnswer {
        let (analyzer, case) = (self.analyzer, self.case);
        let of_category = |it: &&Finding| analyzer.means(&expected.category, &it.category);
        let mut alike = before.iter().filter(of_category);
        let flagged = alike.clone().filter(|old| old.file == case.program.name);
        let flagged: Vec<usize> = flagged.map(|old| old.line).collect();
        let moves_there =
            |old: &Finding| self.follow(old).any(|it| covers(expected, &old.file, it));
        let missed =
            |reason, what| CaseAnswer::because(reason, format!("expected {expected}; {what}"));

        if alike.any(moves_there) || is_every_line(&case.program, &flagged) {
            let why = format!("the clean program already has {expected}");
            CaseAnswer::because(CaseReason::Refused, why)
        } else if let Some(found) = new.iter().find(|it| case.expects(analyzer, it)) {
            CaseAnswer::new(CaseVerdict::Detected, None, found.to_string())
        } else if let Some(other) = new.iter().find(of_category) {
            missed(CaseReason::WrongPlace, format!("found {other}"))
        } else if let Some(other) = new.iter().find(|it| case.is_at_the_place(it)) {
            missed(CaseReason::WrongCategory, format!("found {other}"))
        } else if let Some(other) = new.first() {
            missed(CaseReason::NoFinding, format!("found only {other}"))
        } else {
            missed(CaseReason::NoFinding, "found nothing new".to_owned())
        }
    }
}

impl Case {
    /// Whether a finding in the edited program has the expected category and place.
    pub(crate) fn expects(&self, analyzer: &Analyzer, finding: &Finding) -> bool {
        let expected = self.expected.as_ref();
        self.is_at_the_place(finding)
            && expected.is_some_and(|it| analyzer.means(&it.category, &finding.category))
    }

    fn is_at_the_place(&self, finding: &Finding) -> bool {
        let expected = self.expected.as_ref();
        expected.is_some_and(|it| covers(it, &finding.file, finding.line))
    }
}

fn covers(expected: &Expected, file: &str, line: usize) -> bool {
    expected.file == file && (expected.line..=expected.end_line).contains(&line)
}

/// An analyzer that flags every line would flag an inserted one too, and show nothing by it.
fn is_every_line(program: &Program, flagged: &[usize]) -> bool {
    let mut lines = program.text.lines().zip(1..);
    !flagged.is_empty() && lines.all(|(line, at)| line.trim().is_empty() || flagged.contains(&at))
}
