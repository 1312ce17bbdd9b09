//! The rows that call for attention, in the one form that Markdown, annotations and SARIF share.

use mutate_model::{Change, Judged, LostSite, Mutant, Results, Review, Verdict};

use crate::content::wording::{by_urgency, evidence_and_remarks, lost_site, verdict_and_reason};

pub(crate) struct Finding<'a> {
    pub(crate) mutant: &'a Mutant,
    /// The verdict with its reason, or that the site is lost.
    pub(crate) label: String,
    pub(crate) evidence: Vec<String>,
    pub(crate) fails: bool,
    pub(crate) accepted: Option<&'a Review>,
    /// Absent for a lost site.
    pub(crate) judged: Option<&'a Judged>,
}

impl Finding<'_> {
    /// What is now wrong and the evidence, as running text.
    pub(crate) fn message(&self) -> String {
        let sentences = std::iter::once(&self.mutant.description).chain(&self.evidence);
        let sentences: Vec<&str> = sentences.map(|it| it.trim_end_matches('.')).collect();
        format!("{}.", sentences.join(". "))
    }

    pub(crate) fn change(&self) -> Option<Change> {
        self.judged?.standing.change
    }
}

/// Every gap, Infra-error and lost site, reviewed or not.
pub(crate) fn findings(results: &Results) -> Vec<Finding<'_>> {
    let is_finding = |judged: &&Judged| {
        matches!(
            judged.judgement.verdict,
            Verdict::Missed | Verdict::InfraError
        ) || judged.fails()
    };
    let judged = by_urgency(results).into_iter().filter(is_finding);
    let lost = results.run.audit.iter().flat_map(|audit| &audit.lost_sites);
    judged
        .map(Finding::from)
        .chain(lost.map(Finding::from))
        .collect()
}

impl<'a> From<&'a Judged> for Finding<'a> {
    fn from(judged: &'a Judged) -> Self {
        Self {
            mutant: &judged.mutant,
            label: verdict_and_reason(&judged.judgement),
            evidence: evidence_and_remarks(judged),
            fails: judged.fails(),
            accepted: judged.accepted.as_ref(),
            judged: Some(judged),
        }
    }
}

impl<'a> From<&'a LostSite> for Finding<'a> {
    fn from(site: &'a LostSite) -> Self {
        Self {
            mutant: &site.mutant,
            label: "Lost site".to_owned(),
            evidence: lost_site(site),
            fails: site.accepted.is_none(),
            accepted: site.accepted.as_ref(),
            judged: None,
        }
    }
}
