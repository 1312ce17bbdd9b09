//! Turns Missed into Equivalent where optimised code proves it.

use mutate_harness::{Error as HarnessError, Harness, Proof, Request};
use mutate_model::{Judgement, Mutant, Reason, Verdict};

use super::Run;
use crate::error::Result;
use crate::project::Bundle;

/// Uses the proofs stored by earlier runs and, with `--prove-equivalent`, tries to prove the rest.
pub(super) fn prove(run: &Run, harness: &Harness, bundle: &mut Bundle) -> Result<()> {
    let Bundle { results, files } = bundle;
    let missed = results
        .mutants
        .iter()
        .filter(|it| it.judgement.verdict == Verdict::Missed);
    let mutants: Vec<Mutant> = missed.map(|it| it.mutant.clone()).collect();
    if run.options.prove_equivalent && !results.run.interrupted {
        let request = Request {
            mutants: &mutants,
            sources: &run.discovery.sources,
            test_code: &run.discovery.test_code,
        };
        match harness.prove(request, run.observer) {
            Err(HarnessError::Interrupted) => results.run.interrupted = true,
            ending => ending?,
        }
    }
    let proofs = harness.kept_proofs(&mutants)?;
    for judged in &mut results.mutants {
        let outcome = match proofs.get(&judged.mutant.id) {
            None => continue,
            Some(Proof::Unproved(why)) => {
                judged.standing.unproved = Some(why.clone());
                format!("Not proved equivalent: {why}.")
            }
            Some(Proof::Identical) => {
                let evidence = "Its optimised code is the original's, although a side effect placed at its site does change that code";
                let Judgement {
                    reused, seconds, ..
                } = judged.judgement;
                judged.judgement = Judgement {
                    reused,
                    seconds,
                    ..Judgement::new(Reason::IdenticalCode, Some(evidence.to_owned()))
                };
                format!("{evidence}.")
            }
        };
        files
            .entry(judged.log.clone())
            .or_default()
            .extend(format!("\n{outcome}\n").bytes());
    }
    Ok(())
}
