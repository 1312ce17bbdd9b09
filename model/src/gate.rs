//! Decides which verdicts fail a run.

use crate::{Judged, LostSite, Reason, Results, Review, ReviewKind, Verdict};

impl Judged {
    /// Puts a review on this mutant, in place of any other.
    pub fn accept(&mut self, review: Review) {
        let judgement = &mut self.judgement;
        if judgement.reason == Some(Reason::Reviewed) {
            judgement.verdict = Verdict::Missed;
            judgement.reason = (!judgement.reached_by.is_empty()).then_some(Reason::Reached);
        }
        if review.kind == ReviewKind::Equivalent && judgement.verdict == Verdict::Missed {
            (judgement.verdict, judgement.reason) = (Verdict::Equivalent, Some(Reason::Reviewed));
        }
        self.accepted = Some(review);
        self.standing.lapsed = None;
        self.standing.new_in_catalogue = false;
    }

    /// Whether the mutant still needs a test or a review.
    pub fn is_open(&self) -> bool {
        matches!(
            self.judgement.verdict,
            Verdict::Missed | Verdict::InfraError
        ) && self.accepted.is_none()
    }

    /// Whether the mutant fails the run. In an audit, only what the change made worse does.
    pub fn fails(&self) -> bool {
        match self.standing.change {
            Some(change) => change.is_worse() && self.accepted.is_none(),
            None => self.is_open(),
        }
    }
}

impl Results {
    /// The sites that an audit found lost, and that nobody acknowledged.
    pub fn open_lost_sites(&self) -> impl Iterator<Item = &LostSite> {
        let sites = self.run.audit.iter().flat_map(|audit| &audit.lost_sites);
        sites.filter(|site| site.accepted.is_none())
    }

    /// Whether a gap fails the run: exit code 2.
    pub fn fails_on_a_gap(&self) -> bool {
        let mut failing = self.mutants.iter().filter(|judged| judged.fails());
        failing.any(|judged| judged.judgement.verdict != Verdict::InfraError)
            || !self.run.lost_requirements.is_empty()
            || self.open_lost_sites().next().is_some()
    }

    /// Whether an Infra-error fails the run: exit code 3, unless a gap fails it too.
    pub fn fails_on_an_infra_error(&self) -> bool {
        let mut failing = self.mutants.iter().filter(|judged| judged.fails());
        failing.any(|judged| judged.judgement.verdict == Verdict::InfraError)
    }
}
