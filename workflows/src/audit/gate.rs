//! The audit's rules: what a change did to one mutant.

use mutate_model::{Change, Verdict};

/// A mutant as the base had it.
#[derive(Clone, Copy, Debug)]
pub(super) struct BaseVerdict {
    /// Absent where the base was not judged for it.
    pub(super) verdict: Option<Verdict>,
    pub(super) site_edited: bool,
}

/// `past` is absent for a mutant that the base did not have. Verdicts are those before any review.
pub(super) fn change(now: Verdict, past: Option<BaseVerdict>) -> Option<Change> {
    use Verdict::{Detected, Equivalent, InfraError, Invalid, Missed};
    let Some(past) = past else {
        return match now {
            Missed => Some(Change::NewGap),
            InfraError => Some(Change::NewInfraError),
            Detected | Equivalent | Invalid => None,
        };
    };
    match (past.verdict, now) {
        (Some(Missed | InfraError), Detected) => Some(Change::NewlyDetected),
        (Some(Detected), Missed | Invalid) => Some(Change::LostDetection),
        (_, Detected | Equivalent | Invalid) => None,
        (Some(InfraError), InfraError) => Some(Change::OldGap),
        (_, InfraError) => Some(Change::NewInfraError),
        (Some(Invalid), Missed) => Some(Change::NewGap),
        (_, Missed) if past.site_edited => Some(Change::EditedGap),
        (Some(Missed | InfraError | Equivalent), Missed) => Some(Change::OldGap),
        (None, Missed) => Some(Change::NoBaseVerdict),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fails(before: Option<Verdict>, now: Verdict, site_edited: bool) -> bool {
        let past = BaseVerdict {
            verdict: before,
            site_edited,
        };
        change(now, Some(past)).is_some_and(Change::is_worse)
    }

    #[test]
    fn a_verdict_that_stays_at_an_untouched_site_fails_nothing() {
        for verdict in Verdict::ALL {
            assert!(!fails(Some(verdict), verdict, false), "{verdict}");
        }
    }

    #[test]
    fn a_detection_may_only_become_a_proof_of_equivalence() {
        for now in [Verdict::Missed, Verdict::Invalid, Verdict::InfraError] {
            assert!(fails(Some(Verdict::Detected), now, false), "{now}");
        }
        assert!(!fails(Some(Verdict::Detected), Verdict::Equivalent, true));
    }

    #[test]
    fn only_a_gap_that_the_base_is_known_to_have_had_is_excused() {
        assert!(fails(None, Verdict::Missed, false));
        assert!(fails(None, Verdict::InfraError, false));
        assert!(fails(Some(Verdict::Invalid), Verdict::Missed, false));
        assert!(fails(Some(Verdict::Missed), Verdict::Missed, true));
        assert!(fails(Some(Verdict::Missed), Verdict::InfraError, false));
    }
}
