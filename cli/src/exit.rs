//! The exit codes, all decided here.

use mutate_model::{CaseResults, CaseVerdict, Decision, Ranking, RunResults, Verdict};
use mutate_workflows::ErrorCause;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Clean = 0,
    BadRequest = 1,
    Missed = 2,
    InfraError = 3,
    UnmutatedFails = 4,
    NothingJudged = 5,
    Interrupted = 130,
}

impl From<ErrorCause> for Exit {
    fn from(cause: ErrorCause) -> Self {
        match cause {
            ErrorCause::Request => Self::BadRequest,
            ErrorCause::Tree => Self::UnmutatedFails,
            ErrorCause::Tool => Self::InfraError,
            ErrorCause::Interruption => Self::Interrupted,
        }
    }
}

impl From<&RunResults> for Exit {
    fn from(results: &RunResults) -> Self {
        let run = &results.run;
        let all_invalid = results
            .mutants
            .iter()
            .all(|judged| judged.judgement.verdict == Verdict::Invalid);
        // One shard cannot tell whether the others judged anything.
        let part_of_more = run.shard.is_some() && results.mutants.len() < run.chosen;
        if run.interrupted {
            Self::Interrupted
        } else if results.fails_on_a_gap() {
            Self::Missed
        } else if results.fails_on_an_infra_error() || !run.left_by_budget().is_empty() {
            Self::InfraError
        } else if all_invalid && !part_of_more && run.audit.is_none() {
            Self::NothingJudged
        } else {
            Self::Clean
        }
    }
}

impl From<&CaseResults> for Exit {
    fn from(results: &CaseResults) -> Self {
        if results.refused() > 0 {
            Self::UnmutatedFails
        } else if results.count(CaseVerdict::Missed) + results.count(CaseVerdict::FalseAlarm) > 0 {
            Self::Missed
        } else if results.count(CaseVerdict::InfraError) > 0 {
            Self::InfraError
        } else if results.judged_anything() {
            Self::Clean
        } else {
            Self::NothingJudged
        }
    }
}

impl From<&Ranking> for Exit {
    fn from(ranking: &Ranking) -> Self {
        match ranking.decision {
            Decision::Selected => Self::Clean,
            Decision::Stop => Self::Missed,
        }
    }
}
