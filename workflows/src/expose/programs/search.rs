//! Varies programs until the analyzer loses a finding under each mutant, and shrinks those programs.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use fastrand::Rng;
use mutate_harness::Error;

use super::analyzer::{Analysis, Analyzer, Findings, NoAnalysis};
use super::vary::{Lines, Material, reductions, tidied};

/// How often a witness is run on each side.
const REPEATS: usize = 2;
/// After this many timeouts a mutant is given up, since each costs as much as many programs.
const TIMEOUTS: usize = 3;
/// By how many lines a variant may outgrow the longest of the user's programs.
const GROWTH: usize = 40;
const MOST_EDITS: usize = 6;

/// One of the user's programs.
pub(super) struct Seed {
    /// From the workspace root.
    pub(super) file: PathBuf,
    pub(super) lines: Lines,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Program {
    /// The position of the seed that it descends from.
    pub(super) seed: usize,
    pub(super) lines: Lines,
}

/// A shrunk program, which has been run on both sides.
pub(super) struct Found {
    pub(super) program: Program,
    pub(super) findings: Findings,
    pub(super) mutants: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Progress {
    /// The mutants that are still searched for.
    pub(super) open: BTreeSet<usize>,
    pub(super) found: Vec<Found>,
    pub(super) reached: BTreeSet<usize>,
    pub(super) gained: BTreeSet<usize>,
    /// The mutants that lost a finding, whether or not they did so again.
    pub(super) lost: BTreeSet<usize>,
    pub(super) timeouts: BTreeMap<usize, usize>,
    pub(super) valid_programs: usize,
    /// The valid programs that are varied further.
    corpus: Vec<Program>,
    tried: HashSet<Program>,
    /// Each mutant with the order of magnitude of its hits, for every pair that has been seen.
    features: BTreeSet<(usize, u32)>,
}

pub(super) struct Search<'a> {
    seeds: &'a [Seed],
    material: Material,
    progress: Mutex<Progress>,
    deadline: Instant,
}

impl<'a> Search<'a> {
    pub(super) fn new(seeds: &'a [Seed], open: BTreeSet<usize>, deadline: Instant) -> Self {
        Self {
            seeds,
            material: Material::new(seeds.iter().map(|it| it.lines.clone()).collect()),
            progress: Mutex::new(Progress {
                open,
                ..Progress::default()
            }),
            deadline,
        }
    }

    pub(super) fn into_progress(self) -> Progress {
        (self.progress.into_inner()).unwrap_or_else(PoisonError::into_inner)
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn goes_on(&self) -> bool {
        Instant::now() < self.deadline && !self.progress().open.is_empty()
    }

    /// One worker's part. All workers take the seeds first.
    pub(super) fn work(&self, analyzer: &Analyzer) -> Result<(), Error> {
        let seed = |seed: usize| Program {
            seed,
            lines: self.seeds[seed].lines.clone(),
        };
        let longest = self
            .seeds
            .iter()
            .map(|it| it.lines.len())
            .max()
            .unwrap_or(0);
        let mut rng = Rng::with_seed(analyzer.worker as u64);
        for position in 0..self.seeds.len() {
            self.try_program(analyzer, seed(position), true)?;
        }
        while self.goes_on() {
            mutate_harness::check_interrupt()?;
            let parent = rng.choice(&self.progress().corpus).cloned();
            let parent = parent.filter(|_| rng.u8(..8) > 0);
            let mut program = parent.unwrap_or_else(|| seed(rng.usize(..self.seeds.len())));
            for _ in 0..=rng.usize(..MOST_EDITS).min(rng.usize(..MOST_EDITS)) {
                program.lines = self.material.vary(&program.lines, &mut rng);
            }
            if program.lines.len() <= longest + GROWTH {
                self.try_program(analyzer, program, rng.u8(..4) == 0)?;
            }
        }
        Ok(())
    }

    fn analyse(
        &self,
        analyzer: &Analyzer,
        program: &Program,
        mutant: Option<usize>,
    ) -> Result<Option<Analysis>, Error> {
        let analysed = analyzer.analyse(&self.seeds[program.seed].file, &program.lines, mutant)?;
        if let (Err(NoAnalysis::TimedOut), Some(mutant)) = (&analysed, mutant) {
            let progress = &mut *self.progress();
            let timeouts = progress.timeouts.entry(mutant).or_default();
            *timeouts += 1;
            if *timeouts >= TIMEOUTS {
                progress.open.remove(&mutant);
            }
        }
        Ok(analysed.ok())
    }

    /// A program is kept if it runs a site in a new way, or else if `keep` says so.
    fn try_program(&self, analyzer: &Analyzer, program: Program, keep: bool) -> Result<(), Error> {
        if !self.progress().tried.insert(program.clone()) {
            return Ok(());
        }
        let Some(original) = self.analyse(analyzer, &program, None)? else {
            return Ok(());
        };
        let mut progress = self.progress();
        let known = progress.features.len();
        (progress.features).extend(
            original
                .hits
                .iter()
                .map(|(site, hits)| (*site, hits.ilog2())),
        );
        progress.reached.extend(original.hits.keys());
        progress.valid_programs += 1;
        let is_new = progress.features.len() > known;
        if is_new || keep {
            progress.corpus.push(program.clone());
        }
        drop(progress);

        // With no finding there is none to lose, but a new kind of program may show one gained.
        for &mutant in original
            .hits
            .keys()
            .filter(|_| is_new || !original.findings.is_empty())
        {
            if !self.goes_on() || !self.progress().open.contains(&mutant) {
                continue;
            }
            let Some(mutated) = self.analyse(analyzer, &program, Some(mutant))? else {
                continue;
            };
            if !mutated.findings.is_superset(&original.findings) {
                self.settle(analyzer, &program, mutant)?;
            } else if mutated.findings != original.findings {
                self.progress().gained.insert(mutant);
            }
        }
        Ok(())
    }

    /// The unmutated analysis, if `mutant` loses one of its findings.
    fn loss(
        &self,
        analyzer: &Analyzer,
        program: &Program,
        mutant: usize,
    ) -> Result<Option<Analysis>, Error> {
        let original = self.analyse(analyzer, program, None)?;
        let Some(original) =
            original.filter(|it| !it.findings.is_empty() && it.hits.contains_key(&mutant))
        else {
            return Ok(None);
        };
        let mutated = self.analyse(analyzer, program, Some(mutant))?;
        let loses = mutated.is_some_and(|it| !it.findings.is_superset(&original.findings));
        Ok(loses.then_some(original))
    }

    /// Shrinks a program that exposes `mutant`, and records it for each open mutant that it exposes.
    fn settle(&self, analyzer: &Analyzer, program: &Program, mutant: usize) -> Result<(), Error> {
        if !self.progress().open.remove(&mutant) {
            return Ok(());
        }
        self.progress().lost.insert(mutant);
        let program = self.shrink(analyzer, program.clone(), mutant)?;
        let mut candidates = Vec::from_iter(self.progress().open.iter().copied());
        candidates.insert(0, mutant);
        let (mut mutants, mut findings) = (Vec::new(), None);
        'candidates: for candidate in candidates {
            for _ in 0..REPEATS {
                match self.loss(analyzer, &program, candidate)? {
                    Some(it)
                        if *findings.get_or_insert_with(|| it.findings.clone()) == it.findings => {}
                    _ => continue 'candidates,
                }
            }
            mutants.push(candidate);
        }
        let mut progress = self.progress();
        progress.open.insert(mutant);
        mutants.retain(|it| progress.open.remove(it));
        if let Some(findings) = findings.filter(|_| !mutants.is_empty()) {
            progress.corpus.push(program.clone());
            progress.found.push(Found {
                program,
                findings,
                mutants,
            });
        }
        Ok(())
    }

    /// Stops at the deadline, with the shortest program so far.
    fn shrink(
        &self,
        analyzer: &Analyzer,
        mut program: Program,
        mutant: usize,
    ) -> Result<Program, Error> {
        let seed = program.seed;
        'shorter: loop {
            for lines in reductions(&program.lines) {
                let shorter = Program { seed, lines };
                if Instant::now() >= self.deadline {
                    break;
                } else if self.loss(analyzer, &shorter, mutant)?.is_some() {
                    program = shorter;
                    continue 'shorter;
                }
            }
            break;
        }
        let indents = self.seeds[seed]
            .lines
            .iter()
            .map(|it| &it[..it.len() - it.trim_start().len()]);
        let lines = tidied(
            &program.lines,
            indents
                .filter(|it| !it.is_empty())
                .min()
                .unwrap_or_default(),
        );
        let tidy = Program { seed, lines };
        Ok(if self.loss(analyzer, &tidy, mutant)?.is_some() {
            tidy
        } else {
            program
        })
    }
}
