//! The harness's entry point: a snapshot of one tree, and a place in which to build and test it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use mutate_model::{Event, Infection, Mutant, MutantId, Reason, Stage, Verdict, digest};

use crate::cache::{Cache, Slot};
use crate::cache::{Store, layout};
use crate::cargo::{Cargo, TestArguments, Toolchain};
use crate::checkout::Worktree;
use crate::error::{Error, Result};
use crate::evidence::{Findings, Proof};
use crate::git::{Origin, Snapshot, Source};
use crate::judge::Session;
use crate::options::{HarnessOptions, Plan, Request};
use crate::process::Supervisor;
use crate::proof;

pub struct Harness {
    pub(crate) options: HarnessOptions,
    pub(crate) snapshot: Snapshot,
    arguments: TestArguments,
    prepare: Vec<String>,
    toolchain: Toolchain,
    snapshot_time: Duration,
    // Declared before the slot, so that every process has ended before the slot is let go.
    supervisor: Supervisor,
    pub(crate) slot: Slot,
    cache: Cache,
}

impl Harness {
    /// Takes the snapshot. Trees that share a `cache` share warm builds.
    pub fn open(
        source: &Source,
        cache: &Cache,
        options: HarnessOptions,
        observer: &dyn Fn(Event),
    ) -> Result<Self> {
        observer(Event::Stage(Stage::Snapshot));
        let started = Instant::now();
        let arguments = TestArguments::new(&options.suite)?;
        let slot = cache.take_slot()?;
        let toolchain = Toolchain::find(&source.workspace, &arguments, &slot.folder)?;
        cache.prune()?;
        let snapshot = Snapshot::take(source, &slot.folder.join("snapshots.git"))?;
        if let Some(warning) = &snapshot.warning {
            observer(Event::Warning(warning));
        }
        Ok(Self {
            supervisor: Supervisor::start()?,
            snapshot_time: started.elapsed(),
            cache: cache.clone(),
            options,
            snapshot,
            arguments,
            prepare: Vec::new(),
            toolchain,
            slot,
        })
    }

    pub fn origin(&self) -> &Origin {
        &self.snapshot.origin
    }

    /// The first line of `rustc -vV`.
    pub fn toolchain(&self) -> &str {
        self.toolchain.version.lines().next().unwrap_or_default()
    }

    /// The oracle suite, as a shell would take it.
    pub fn command_line(&self) -> String {
        self.arguments.command_line()
    }

    /// Hash of everything but the mutant that could change a verdict.
    pub fn inputs(&self) -> String {
        let HarnessOptions {
            suite,
            rebuild,
            all_tests,
            ..
        } = &self.options;
        // The length tells builds of one version apart.
        let program = std::env::current_exe()
            .and_then(|program| program.metadata())
            .map(|file| file.len());
        let flags = format!(
            "{} {:?} {suite:?} {rebuild} {all_tests} {:?}",
            env!("CARGO_PKG_VERSION"),
            program.ok(),
            self.prepare
        );
        digest([&self.snapshot.inputs, &self.toolchain.fingerprint(), &flags])
    }

    pub(crate) fn cargo(&self) -> Result<Cargo<'_>> {
        Cargo::prepare(
            &self.supervisor,
            &self.toolchain,
            &self.arguments,
            &self.slot.folder,
        )
    }

    pub(crate) fn store(&self) -> Result<Store> {
        Store::open(&self.cache.folder().join("verdicts"), &self.inputs())
    }

    pub fn options(&self) -> &HarnessOptions {
        &self.options
    }

    /// Changes the options, for a tree whose settings could be read only from its snapshot.
    pub fn set_options(&mut self, options: HarnessOptions) -> Result<()> {
        if options.suite.args != self.options.suite.args {
            let workspace = self.origin().root.join(&self.origin().workspace);
            self.toolchain = Toolchain::find(
                &workspace,
                &TestArguments::new(&options.suite)?,
                &self.slot.folder,
            )?;
        }
        self.arguments = TestArguments::new(&options.suite)?;
        self.options = options;
        Ok(())
    }

    pub fn prepare(&self) -> &[String] {
        &self.prepare
    }

    /// Names a program and its arguments, to run in each worktree before it is built.
    pub fn set_prepare(&mut self, command: Vec<String>) {
        self.prepare = command;
    }

    /// Checks the snapshot out for reading, apart from every build, and returns its workspace.
    pub fn lay_out(&self) -> Result<PathBuf> {
        let worktree = Worktree::check_out(&self.snapshot, &self.slot.folder.join("reading"))?;
        Ok(worktree.workspace)
    }

    /// The verdicts that [`Self::judge`] would reuse.
    pub fn kept_verdicts(&self, mutants: &[Mutant]) -> Result<BTreeMap<MutantId, Verdict>> {
        let store = self.store()?;
        let kept =
            |mutant: &Mutant| Some((mutant.id.clone(), store.load(mutant)?.judgement.verdict));
        Ok(mutants
            .iter()
            .filter(|_| self.options.reuse)
            .filter_map(kept)
            .collect())
    }

    /// Judges the mutants. After an interruption, returns the verdicts given so far.
    pub fn judge(&self, request: Request, observer: &(dyn Fn(Event) + Sync)) -> Result<Findings> {
        self.judge_with(request, &Plan::default(), observer)
    }

    /// Like [`Self::judge`], with the additions in `plan`.
    pub fn judge_with(
        &self,
        request: Request,
        plan: &Plan,
        observer: &(dyn Fn(Event) + Sync),
    ) -> Result<Findings> {
        let store = self.store()?;
        observer(Event::Planned {
            mutants: request.mutants.len().saturating_sub(plan.probes.len()),
        });
        let mut findings = Findings::default();
        if let Some(summary) = store.load_summary().filter(|_| self.options.reuse) {
            (self.arguments).set_default_members_only(summary.default_members_only);
            findings = reuse(summary.findings, &store, request.mutants, plan, observer);
        }
        findings.timings.snapshot = self.snapshot_time.as_secs_f64();
        // An audit or an interrupted run may have left a verdict without its infection.
        let is_waiting = |mutant: &&Mutant| {
            findings.evidence.get(&mutant.id).is_none_or(|kept| {
                kept.judgement.reason == Some(Reason::Reached)
                    && plan.watches.contains_key(&mutant.id)
                    && store.load_infection(mutant).is_none()
            })
        };
        let waiting = Vec::from_iter(request.mutants.iter().filter(is_waiting).cloned());
        if waiting.is_empty() {
            return Ok(findings);
        }

        findings.excluded_tests.clear();
        let findings = Mutex::new(findings);
        let session = Session {
            request: Request {
                mutants: &waiting,
                ..request
            },
            plan,
            prepare: &self.prepare,
            options: &self.options,
            snapshot: &self.snapshot,
            cargo: self.cargo()?,
            slot: &self.slot.folder,
            store: &store,
            observer,
            findings: &findings,
            file_writer: Mutex::new(()),
        };
        let ending = session.judge_all();
        let findings = findings
            .into_inner()
            .unwrap_or_else(|poisoned| poisoned.into_inner());
        match ending {
            Err(Error::Interrupted) => Ok(Findings {
                interrupted: true,
                ..findings
            }),
            ending => ending.map(|()| findings),
        }
    }

    /// What [`Self::judge_with`] found out about the mutants that [`Plan::watches`] named.
    pub fn kept_infections(&self, mutants: &[Mutant]) -> Result<BTreeMap<MutantId, Infection>> {
        let store = self.store()?;
        let kept = |mutant: &Mutant| Some((mutant.id.clone(), store.load_infection(mutant)?));
        Ok(mutants.iter().filter_map(kept).collect())
    }

    /// The answers kept for these inputs.
    pub fn kept_proofs(&self, mutants: &[Mutant]) -> Result<BTreeMap<MutantId, Proof>> {
        let store = self.store()?;
        let kept = |mutant: &Mutant| Some((mutant.id.clone(), store.load_proof(mutant)?));
        Ok(mutants.iter().filter_map(kept).collect())
    }

    /// Finds and keeps an answer for each mutant that has none, at up to two optimised builds each.
    pub fn prove(&self, request: Request, observer: &dyn Fn(Event)) -> Result<()> {
        let store = self.store()?;
        let is_waiting =
            |mutant: &&Mutant| !self.options.reuse || store.load_proof(mutant).is_none();
        let waiting: Vec<Mutant> = request.mutants.iter().filter(is_waiting).cloned().collect();
        if waiting.is_empty() {
            return Ok(());
        }
        observer(Event::Planned {
            mutants: waiting.len(),
        });
        observer(Event::Stage(Stage::Proofs));
        let cargo = self.cargo()?;
        let mut worktree =
            Worktree::check_out(&self.snapshot, &layout::worker(&self.slot.folder, 0))?;
        cargo.run_prepare(&self.prepare, &mut worktree)?;
        let request = Request {
            mutants: &waiting,
            ..request
        };
        proof::prove_all(cargo, worktree, request, &store, observer)
    }
}

fn reuse(
    mut findings: Findings,
    store: &Store,
    mutants: &[Mutant],
    plan: &Plan,
    observer: &dyn Fn(Event),
) -> Findings {
    findings
        .warnings
        .iter()
        .for_each(|warning| observer(Event::Warning(warning)));
    for mutant in mutants {
        if let Some(mut evidence) = store.load(mutant) {
            evidence.judgement.reused = true;
            if !plan.probes.contains(&mutant.id) {
                observer(Event::Judged(mutant, &evidence.judgement));
            }
            findings.evidence.insert(mutant.id.clone(), evidence);
        }
    }
    findings
}
