//! Sets the working tree's verdicts beside the base's, judging the base only where it must.

use mutate_model::{
    Change, Event, LostSite, Mutant, MutantResult, Reason, RunInfo, RunResults, Stage, Tier,
    Verdict,
};
use mutate_operators::Discovery;

use super::base::{self, Base, LazyHarness, OrWarning, Verdicts};
use super::gate::{self, BaseVerdict};
use super::pairing::{self, Pairing};
use super::unjoined;
use crate::error::Result;
use crate::renames::name_of;
use crate::run::Run;

impl Run<'_> {
    /// Says of each of the working tree's verdicts what the change did to it, and returns the lost sites.
    pub(super) fn compare_with(
        &self,
        base: OrWarning<Base>,
        results: &mut RunResults,
    ) -> Result<Vec<LostSite>> {
        let Some(Base {
            discovery: base,
            kept: mut verdicts,
            mut harness,
        }) = self.or_warn(base, results)
        else {
            for judged in &mut results.mutants {
                judged.standing.change = gate::change(judged.judgement.verdict, None);
            }
            results.run.unjoined_fields = unjoined::new_fields(self, None);
            return Ok(Vec::new());
        };
        let pairing = pairing::pair(&base, self.discovery);
        results.run.unjoined_fields = unjoined::new_fields(self, Some((&base, &pairing)));
        (results.run.unexamined)
            .retain(|it| !pairing.unedited.contains(&(&it.package, &it.function)));
        for function in &pairing.unrecognised {
            let warning = format!(
                "after a rename, {function} has fewer named mutants. An [assign] entry in mutants.toml gives it its role again."
            );
            self.warn(warning, &mut results.run);
        }
        // The base is not built for a verdict that cannot fail the audit.
        let can_be_worse = |it: &MutantResult| match it.judgement.verdict {
            Verdict::Detected | Verdict::Equivalent => false,
            Verdict::Invalid => it.tier == Tier::Named,
            Verdict::Missed | Verdict::InfraError => !it.advisory,
        };
        let in_doubt = results.mutants.iter().filter(|it| can_be_worse(it));
        let needed: Vec<Mutant> = in_doubt
            .filter_map(|it| pairing.pasts.get(&it.mutant.id).copied())
            .cloned()
            .collect();

        if needed
            .iter()
            .any(|mutant| !verdicts.contains_key(&mutant.id))
        {
            let judged = base::judge(harness.open()?, &base, &needed, self.observer)?;
            verdicts.extend(self.or_warn(judged, results).unwrap_or_default());
        }
        let reviewed_before = self.expectations.reviewed_by_site_in(&base);
        let reviewed_now = self.expectations.reviewed_by_site_in(self.discovery);
        for judged in &mut results.mutants {
            let (mutant, now) = (&judged.mutant, judged.judgement.verdict);
            let is_unedited = pairing.unedited.contains(&name_of(mutant));
            let past = match pairing.pasts.get(&mutant.id) {
                Some(old) => Some(BaseVerdict {
                    verdict: (verdicts.get(&old.id).copied()).or(judged.advisory.then_some(now)),
                    site_edited: pairing.is_site_edited(mutant)
                        || (reviewed_before.contains(&old.id)
                            && !reviewed_now.contains(&mutant.id)
                            && !is_unedited),
                }),
                // The code is old, and only the core has grown or a rename has changed its role.
                None if is_unedited
                    && (judged.tier == Tier::Wide
                        || pairing.unrecognised.contains(mutant.function.as_str())) =>
                {
                    Some(BaseVerdict {
                        verdict: Some(now),
                        site_edited: false,
                    })
                }
                None => None,
            };
            judged.standing.change = gate::change(now, past);
        }
        self.excuse_chance(&mut harness, &base, &pairing, &verdicts, results)?;
        self.worth_telling(&pairing.lost, &base)
    }

    /// A change is not to blame for a verdict that varies at the base too.
    fn excuse_chance(
        &self,
        harness: &mut LazyHarness,
        base: &Discovery,
        pairing: &Pairing,
        verdicts: &Verdicts,
        results: &mut RunResults,
    ) -> Result<()> {
        let suspect = |judged: &MutantResult| {
            let (judgement, old) = (&judged.judgement, *pairing.pasts.get(&judged.mutant.id)?);
            let may_be_chance = match judged.standing.change? {
                Change::LostDetection => judgement.verdict == Verdict::Missed,
                change => {
                    change == Change::NewInfraError && judgement.reason == Some(Reason::Flaky)
                }
            };
            // Without a switch, each repeat would cost a build.
            let is_cheap = !self.options.rebuild && !judgement.own_build;
            let is_untouched = !pairing.is_site_edited(&judged.mutant);
            Some((old, *verdicts.get(&old.id)?))
                .filter(|_| may_be_chance && is_cheap && is_untouched)
        };
        let suspects: Vec<(&Mutant, Verdict)> =
            results.mutants.iter().filter_map(suspect).collect();
        if suspects.is_empty() {
            return Ok(());
        }
        (self.observer)(Event::Stage(Stage::Repeats));
        let unsteady = base::unsteady(harness.open()?, base, &suspects)?;
        for judged in &mut results.mutants {
            let id = &judged.mutant.id.clone();
            if pairing
                .pasts
                .get(id)
                .is_some_and(|old| unsteady.contains(&&old.id))
            {
                judged.standing.change = Some(Change::OldGap);
                let warning = format!(
                    "the base's tests detect {id} only by chance, so it counts as an old gap."
                );
                self.warn(warning, &mut results.run);
            }
        }
        Ok(())
    }

    /// The lost mutants that the audit's filters choose, and that no review found harmless.
    fn worth_telling(&self, lost: &[Mutant], base: &Discovery) -> Result<Vec<LostSite>> {
        let selection = &self.options.filter;
        if !selection.mutants.is_empty() {
            return Ok(Vec::new());
        }
        let harmless = self.expectations.harmless_in(base);
        let is_told = |mutant: &Mutant| {
            !harmless.contains(&mutant.id)
                && (selection.packages.is_empty() || selection.packages.contains(&mutant.package))
        };
        let told = self.selector.choose(lost)?.into_iter().filter(is_told);
        Ok(told
            .map(|mutant| LostSite {
                mutant,
                accepted: None,
            })
            .collect())
    }

    fn or_warn<T>(&self, answer: OrWarning<T>, results: &mut RunResults) -> Option<T> {
        answer
            .map_err(|warning| self.warn(warning, &mut results.run))
            .ok()
    }

    fn warn(&self, warning: String, run: &mut RunInfo) {
        (self.observer)(Event::Warning(&warning));
        run.warnings.push(warning);
    }
}
