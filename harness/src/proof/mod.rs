//! Proves a mutant equivalent by showing that its function compiles to the same optimised code.
//!
//! Equal code proves nothing if the site never reached the object file. So a control, a side effect
//! at the same site, must change that code.

mod machine_code;
mod symbol;

use std::collections::BTreeMap;

use mutate_model::{Edit, Event, Judgement, Mutant, Reason, SwitchKind, apply_edits};

use crate::cache::Store;
use crate::cargo::{Cargo, Compiled, Crates};
use crate::checkout::Worktree;
use crate::error::Result;
use crate::evidence::Proof;
use crate::options::Request;

const SIDE_EFFECT: &str = "core::hint::black_box(0x6d75_7461_7465_u64);";

/// A proof, or the output of a build that failed. That is not kept: another attempt may do better.
type Attempt = std::result::Result<Proof, String>;

/// Tries to prove each mutant equivalent, and saves the answers in `store`.
pub(crate) fn prove_all<'a>(
    cargo: Cargo<'a>,
    worktree: Worktree<'a>,
    request: Request,
    store: &Store,
    observer: &dyn Fn(Event),
) -> Result<()> {
    let mut prover = Prover {
        packages: cargo.crates(&worktree)?,
        originals: BTreeMap::new(),
        builds: 0,
        cargo,
        worktree,
    };
    for mutant in request.mutants {
        match prover.prove(mutant, &request.sources[&mutant.file])? {
            Ok(proof) => {
                store.save_proof(mutant, &proof)?;
                let reason = if proof == Proof::Identical {
                    Reason::IdenticalCode
                } else {
                    Reason::Reached
                };
                observer(Event::Judged(mutant, &Judgement::new(reason, None)));
            }
            Err(output) => observer(Event::Warning(&format!(
                "could not try to prove {} equivalent:\n{output}",
                mutant.id
            ))),
        }
    }
    Ok(())
}

struct Prover<'a> {
    cargo: Cargo<'a>,
    worktree: Worktree<'a>,
    packages: BTreeMap<String, Crates>,
    /// By package and selector.
    originals: BTreeMap<(String, String), Compiled>,
    builds: usize,
}

impl Prover<'_> {
    fn prove(&mut self, mutant: &Mutant, source: &str) -> Result<Attempt> {
        let unproved = |why: &str| Ok(Ok(Proof::Unproved(why.to_owned())));
        let (Ok(mutated), Some(control)) = (mutant.apply_to(source), control(mutant, source))
        else {
            return unproved("no control can be placed at its site");
        };
        let Some(crates) = self.packages.get(&mutant.package) else {
            return Ok(Err(format!("the suite did not build {}", mutant.package)));
        };
        for selector in crates.selectors.clone() {
            let original = match self.original(mutant, &selector, source)? {
                Ok(object) => object,
                Err(output) => return Ok(Err(output)),
            };
            let symbols = machine_code::functions(&original, |it| {
                symbol::is_sole_form_of(it, &mutant.function)
            });
            if symbols.is_empty() {
                continue;
            }
            let trials = [
                (
                    &mutated,
                    true,
                    "its optimised code differs from the original's",
                ),
                (
                    &control,
                    false,
                    "a side effect at its site leaves the code unchanged too",
                ),
            ];
            for (text, must_be_same, otherwise) in trials {
                let object = match self.compile(mutant, &selector, text)? {
                    Ok(object) => object,
                    Err(output) => return Ok(Err(output)),
                };
                let file = mutant.file.rsplit('/').next().unwrap_or_default();
                let same = |symbol: &String| machine_code::same(&original, &object, symbol, file);
                let answers: Option<Vec<bool>> = symbols.iter().map(same).collect();
                if answers.map(|answers| !answers.contains(&false)) != Some(must_be_same) {
                    return unproved(otherwise);
                }
            }
            return Ok(Ok(Proof::Identical));
        }
        unproved("its function is generic, or has no code of its own to compare")
    }

    fn original(&mut self, mutant: &Mutant, selector: &str, source: &str) -> Result<Compiled> {
        let key = (mutant.package.clone(), selector.to_owned());
        if !self.originals.contains_key(&key) {
            let compiled = self.compile(mutant, selector, source)?;
            self.originals.insert(key.clone(), compiled);
        }
        Ok(self.originals[&key].clone())
    }

    fn compile(&mut self, mutant: &Mutant, selector: &str, text: &str) -> Result<Compiled> {
        // The count makes every text an edit, so that cargo never finds the crate fresh.
        self.builds += 1;
        let text = format!("{text}\n// {}\n", self.builds);
        self.worktree.edit([(mutant.file.clone(), text)])?;
        let crates = &self.packages[&mutant.package];
        self.cargo
            .optimised(&self.worktree, &mutant.package, crates, selector)
    }
}

/// The source with a side effect where the mutant's switch would be.
fn control(mutant: &Mutant, source: &str) -> Option<String> {
    let switch = mutant.switch.as_ref()?;
    let site = source.get(switch.range.clone())?;
    let replacement = match switch.kind {
        SwitchKind::Statement => format!("{SIDE_EFFECT} {site}"),
        SwitchKind::Expression => format!("({{ {SIDE_EFFECT} {site} }})"),
        SwitchKind::Block => format!("{{ {SIDE_EFFECT} {site} }}"),
    };
    let range = switch.range.clone();
    apply_edits(source, 0..source.len(), &[Edit { range, replacement }]).ok()
}
