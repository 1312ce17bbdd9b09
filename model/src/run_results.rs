//! The whole of `results.json`.
//!
//! [`Results`], [`RunInfo`] and [`Judged`] are exhaustive, so they cannot gain fields. Each type here
//! holds one of them, flattened in JSON and reached through `Deref`, beside the keys added since.
//! A new key goes here, with a default, so that older files still open.

use std::ops::{Deref, DerefMut, Not};

use serde::{Deserialize, Serialize};

use crate::{
    BrokenLaw, Core, Exposure, Judged, LostSite, Mutant, NewUnjoinedField, RESULTS_FORMAT, Results,
    RunInfo, Tier, Unexamined, Verdict,
};

/// One run's verdicts, and the circumstances in which they were given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunResults {
    pub format: u32,
    pub run: RunDetails,
    pub mutants: Vec<MutantResult>,
}

/// Everything about a run except its verdicts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RunDetails {
    #[serde(flatten)]
    pub info: RunInfo,
    /// Absent in results from before there were wide mutants.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub core: Option<Core>,
    /// The `[suite] prepare` command.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub prepare: Vec<String>,
    /// Whether mutants were chosen one by one: by their ids, by `--missed`, or by their lines.
    #[serde(skip_serializing_if = "Not::not")]
    pub partial: bool,
    /// Present where the run had `--budget`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<Budget>,
    /// In an audit, the changed code of the core that no mutant or no test covers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unexamined: Vec<Unexamined>,
    /// Whether `unexamined` code fails the audit.
    #[serde(skip_serializing_if = "Not::not")]
    pub strict: bool,
    /// In an audit, the fields that the change left out of a join.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unjoined_fields: Vec<NewUnjoinedField>,
    /// The laws that are broken on the unmutated code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub broken_laws: Vec<BrokenLaw>,
}

/// A limit on a run's time, and what there was no time for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Budget {
    pub seconds: f64,
    /// The mutants that were chosen and not judged.
    pub left: Vec<Mutant>,
}

/// A mutant, its verdict, and all that is known about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MutantResult {
    #[serde(flatten)]
    pub judged: Judged,
    #[serde(default)]
    pub tier: Tier,
    /// Whether the mutant is only reported, and never changes the exit code.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub advisory: bool,
    /// Present for a Missed mutant that a test reached.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub infection: Option<Infection>,
    #[serde(flatten)]
    pub exposure: Exposure,
}

/// Whether the mutated code ever gave another value, branch or state than the original would have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Infection {
    /// It did, so the tests lack an assertion.
    Changed,
    /// It never did, so the tests lack an input.
    Unchanged,
    Unknown,
}

impl MutantResult {
    /// Sets `advisory` from the tier and the evidence. Call it again whenever `exposure` changes.
    pub fn update_advisory(&mut self, core_is_named: bool) {
        let is_gated = core_is_named && !self.exposure.only_gains_findings;
        self.advisory = self.tier == Tier::Wide && !is_gated && self.exposure.witness.is_none();
    }

    /// Whether the mutant would fail the run if it were not advisory: it is open and, in an audit,
    /// the change made it worse.
    pub fn needs_action(&self) -> bool {
        match self.standing.change {
            Some(change) => change.is_worse() && self.accepted.is_none(),
            None => self.is_open(),
        }
    }

    /// Whether the mutant fails the run.
    pub fn fails(&self) -> bool {
        self.needs_action() && !self.advisory
    }
}

impl RunDetails {
    pub fn core_is_named(&self) -> bool {
        self.core.as_ref().is_some_and(|core| core.named)
    }

    /// The mutants that `--budget` left no time for.
    pub fn left_by_budget(&self) -> &[Mutant] {
        self.budget.as_ref().map_or(&[], |budget| &budget.left)
    }
}

impl RunResults {
    pub fn new(run: RunDetails, mutants: Vec<MutantResult>) -> Self {
        Self {
            format: RESULTS_FORMAT,
            run,
            mutants,
        }
    }

    /// The sites that an audit found lost, whether or not they were acknowledged.
    pub fn lost_sites(&self) -> &[LostSite] {
        (self.run.audit.as_ref()).map_or(&[], |audit| &audit.lost_sites)
    }

    /// The lost sites that nobody acknowledged.
    pub fn open_lost_sites(&self) -> impl Iterator<Item = &LostSite> {
        (self.lost_sites().iter()).filter(|site| site.accepted.is_none())
    }

    /// Whether a gap fails the run: exit code 2.
    pub fn fails_on_a_gap(&self) -> bool {
        let mut failing = self.mutants.iter().filter(|result| result.fails());
        failing.any(|result| result.judgement.verdict != Verdict::InfraError)
            || !self.run.lost_requirements.is_empty()
            || self.open_lost_sites().next().is_some()
            || self.run.unjoined_fields.iter().any(NewUnjoinedField::fails)
            || (self.run.strict && !self.run.unexamined.is_empty())
    }

    /// Whether an Infra-error fails the run: exit code 3, unless a gap fails it too.
    pub fn fails_on_an_infra_error(&self) -> bool {
        let mut failing = self.mutants.iter().filter(|result| result.fails());
        failing.any(|result| result.judgement.verdict == Verdict::InfraError)
    }
}

impl From<Judged> for MutantResult {
    fn from(judged: Judged) -> Self {
        Self {
            tier: judged.mutant.tier(),
            judged,
            advisory: false,
            infection: None,
            exposure: Exposure::default(),
        }
    }
}

impl From<RunInfo> for RunDetails {
    fn from(info: RunInfo) -> Self {
        Self {
            info,
            ..Self::default()
        }
    }
}

impl From<Results> for RunResults {
    fn from(results: Results) -> Self {
        Self {
            format: results.format,
            run: results.run.into(),
            mutants: results.mutants.into_iter().map(Into::into).collect(),
        }
    }
}

impl From<RunResults> for Results {
    /// Leaves out the advisory mutants: [`Results`] cannot mark them, so they would fail the run.
    fn from(results: RunResults) -> Self {
        let gated = results.mutants.into_iter().filter(|it| !it.advisory);
        Self {
            format: results.format,
            run: results.run.info,
            mutants: gated.map(|result| result.judged).collect(),
        }
    }
}

impl Deref for MutantResult {
    type Target = Judged;

    fn deref(&self) -> &Judged {
        &self.judged
    }
}

impl DerefMut for MutantResult {
    fn deref_mut(&mut self) -> &mut Judged {
        &mut self.judged
    }
}

impl Deref for RunDetails {
    type Target = RunInfo;

    fn deref(&self) -> &RunInfo {
        &self.info
    }
}

impl DerefMut for RunDetails {
    fn deref_mut(&mut self) -> &mut RunInfo {
        &mut self.info
    }
}
