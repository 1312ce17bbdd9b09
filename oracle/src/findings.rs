//! Compares an analyzer's findings with the defects that really occur.

use std::fmt::Debug;

use crate::counterexample::{Counterexample, Stage};
use crate::json::Json;
use crate::machine::{Exploration, Machine};
use crate::programs::Programs;
use crate::report::{Report, Verdict};
use crate::stop::{Cause, Stop};

impl<P> Programs<P> {
    /// Checks that each [defect](crate::Path::defect) on any path of `machine` has a finding.
    ///
    /// `analyze` gives pairs of a code and a point; none means "safe". It returns
    /// [`Stop::unmodeled`] for a program that the front end rejects, and [`Stop::incomplete`] where
    /// the analyzer says that it gave up. A finding with no defect is imprecision.
    ///
    /// Findings show only the end of an analysis, so the stage is always [`Stage::Checker`].
    pub fn check_findings<L, S, Code, Findings>(
        &self,
        machine: &Machine<'_, P, L, S>,
        analyze: impl Fn(&P) -> Result<Findings, Stop>,
    ) -> Report
    where
        L: Debug + PartialEq,
        S: Debug,
        Code: ToString,
        Findings: IntoIterator<Item = (Code, L)>,
    {
        self.run(
            "every defect has a finding",
            &machine.bounds(),
            &|program, trace| {
                let findings: Vec<_> = match analyze(program) {
                    Ok(findings) => findings
                        .into_iter()
                        .map(|(code, point)| (code.to_string(), point))
                        .collect(),
                    // Giving up is the right answer to a program that does something unknown.
                    Err(Stop(Cause::Incomplete(_)))
                        if unknown(&machine.explore(program, trace)?).is_some() =>
                    {
                        return Ok(Verdict::exact(true));
                    }
                    Err(stop) => return Err(stop.into_verdict()),
                };
                trace.note("findings", || {
                    Json::array(findings.iter().map(|(code, point)| {
                        Json::object([("code", Json::string(code)), ("point", Json::debug(point))])
                    }))
                });
                compare(&findings, &machine.explore(program, trace)?)
            },
        )
    }
}

fn unknown<L, S>(exploration: &Exploration<L, S>) -> Option<&str> {
    exploration
        .runs
        .iter()
        .find_map(|run| run.unknown.as_deref())
}

fn compare<L: Debug + PartialEq, S>(
    findings: &[(String, L)],
    exploration: &Exploration<L, S>,
) -> Result<Verdict, Verdict> {
    let defects = || exploration.runs.iter().flat_map(|run| &run.defects);
    let unsound = |concrete, point| {
        Verdict::Unsound(
            Counterexample::new(Some(Stage::Checker), concrete, describe_findings(findings))
                .at(point),
        )
    };
    if let Some(missed) = defects().find(|defect| {
        !findings
            .iter()
            .any(|finding| defect.is_reported_by(finding))
    }) {
        return Err(unsound(missed.describe(), missed.describe_place()));
    }
    let unknown = unknown(exploration);
    if let (Some(what), []) = (unknown, findings) {
        return Err(unsound(
            format!("{what}, which cannot be called safe"),
            None,
        ));
    }
    exploration.require_whole()?;
    let is_spurious = |finding| !defects().any(|defect| defect.is_reported_by(finding));
    Ok(Verdict::Pass {
        exercised: unknown.is_some() || defects().next().is_some(),
        imprecise: unknown.is_none() && findings.iter().any(is_spurious),
    })
}

fn describe_findings(findings: &[(String, impl Debug)]) -> String {
    if findings.is_empty() {
        return "no finding".to_owned();
    }
    let each: Vec<_> = findings
        .iter()
        .map(|(code, point)| format!("{code} at {point:?}"))
        .collect();
    each.join(", ")
}
