//! Compares the abstract state at each program point with the concrete states that reach it.

use std::fmt::Debug;

use crate::counterexample::{Counterexample, Stage};
use crate::machine::{Machine, Run, states_json};
use crate::programs::Programs;
use crate::report::{Report, Verdict};
use crate::stop::{Stop, run_concrete};

/// How many of a program's concrete states are tried at its other points, to notice imprecision.
const PROBES: usize = 4;

impl<P> Programs<P> {
    /// Checks that every state in which `machine` [visits](crate::Path::visit) a point is covered there.
    ///
    /// `analyze` gives pairs of a point and its abstract state; a point may have several, of which
    /// one must cover. Give bottom for a point that the analysis considers unreachable. `contains` says
    /// whether a concrete state is in γ of an abstract one.
    ///
    /// The [`Stage`] is inferred from where a path first escapes: at a point with no abstract state
    /// (lowering), at one that the path has passed before (fixpoint), at one that paths enter from
    /// different points (join), or elsewhere (transfer).
    pub fn check_states<L, S, A, States>(
        &self,
        machine: &Machine<'_, P, L, S>,
        analyze: impl Fn(&P) -> Result<States, Stop>,
        contains: impl Fn(&A, &S) -> bool,
    ) -> Report
    where
        L: Debug + PartialEq,
        S: Debug + PartialEq,
        A: Debug,
        States: IntoIterator<Item = (L, A)>,
    {
        self.run(
            "the abstract states cover every run",
            &machine.bounds(),
            &|program, trace| {
                let claims: Vec<_> = analyze(program)
                    .map_err(Stop::into_verdict)?
                    .into_iter()
                    .collect();
                trace.note("states", || states_json(&claims));
                let exploration = machine.explore(program, trace)?;
                let comparison = Comparison {
                    claims: &claims,
                    runs: &exploration.runs,
                    contains: &contains,
                };
                let verdict = run_concrete("the membership test", || Ok(comparison.verdict()))
                    .map_err(Stop::into_verdict)?;
                if !matches!(verdict, Verdict::Unsound(_)) {
                    exploration.require_whole()?;
                }
                Ok(verdict)
            },
        )
    }
}

struct Comparison<'a, L, S, A> {
    claims: &'a [(L, A)],
    runs: &'a [Run<L, S>],
    contains: &'a dyn Fn(&A, &S) -> bool,
}

impl<L: Debug + PartialEq, S: Debug + PartialEq, A: Debug> Comparison<'_, L, S, A> {
    fn verdict(&self) -> Verdict {
        match self.runs.iter().find_map(|run| self.first_escape(run)) {
            Some(divergence) => Verdict::Unsound(divergence),
            None => Verdict::Pass {
                exercised: self.visits().next().is_some(),
                imprecise: self.is_imprecise(),
            },
        }
    }

    fn claims_at<'s>(&'s self, point: &'s L) -> impl Iterator<Item = &'s A> {
        self.claims
            .iter()
            .filter(move |(at, _)| at == point)
            .map(|(_, claim)| claim)
    }

    fn visits(&self) -> impl Iterator<Item = &(L, S)> {
        self.runs
            .iter()
            .flat_map(|run| &run.visits[run.replayed_visits..])
    }

    fn first_escape(&self, run: &Run<L, S>) -> Option<Counterexample> {
        let step = (run.replayed_visits..run.visits.len()).find(|step| {
            let (point, state) = &run.visits[*step];
            !self
                .claims_at(point)
                .any(|claim| (self.contains)(claim, state))
        })?;
        let (point, state) = &run.visits[step];
        let claims: Vec<_> = self
            .claims_at(point)
            .map(|claim| format!("{claim:?}"))
            .collect();
        let (stage, claimed) = if claims.is_empty() {
            (Stage::Lowering, "none for this point".to_owned())
        } else {
            (self.stage(point, &run.visits[..step]), claims.join(" or "))
        };
        Some(
            Counterexample::new(Some(stage), format!("{state:?}"), claimed)
                .at(Some(format!("{point:?}"))),
        )
    }

    fn stage(&self, point: &L, before: &[(L, S)]) -> Stage {
        let previous = before.last().map(|(point, _)| point);
        let mut edges = self.runs.iter().flat_map(|run| run.visits.windows(2));
        if before.iter().any(|(earlier, _)| earlier == point) {
            Stage::Fixpoint
        } else if edges.any(|edge| edge[1].0 == *point && Some(&edge[0].0) != previous) {
            Stage::Join
        } else {
            Stage::Transfer
        }
    }

    /// Whether some point admits a state that never occurs there.
    fn is_imprecise(&self) -> bool {
        let mut probes: Vec<&S> = Vec::new();
        for (_, state) in self.visits() {
            if probes.len() < PROBES && !probes.contains(&state) {
                probes.push(state);
            }
        }
        self.claims.iter().any(|(point, claim)| {
            let occurs = |probe: &S| {
                self.visits()
                    .any(|(at, state)| at == point && state == probe)
            };
            probes
                .iter()
                .any(|probe| (self.contains)(claim, probe) && !occurs(probe))
        })
    }
}
