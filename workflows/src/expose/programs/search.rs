//! Varies programs until the analyzer loses a finding under each mutant, and shrinks those programs.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use fastrand::Rng;
use mutate_harness::Error;

use super::analyzer::{Analysis, Analyzer, Findings, NoAnalysis};
use super::vary::{Lines, Material, reductions, tidied};

/// A mutant is tried on one in this many programs with one finding, if their kind is not new to it.
const ODDS: usize = 32;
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
    pub(super) gained: BTreeSet<usize>,
    /// The mutants that lost a finding, whether or not they did so again.
    pub(super) lost: BTreeSet<usize>,
    pub(super) timeouts: BTreeMap<usize, usize>,
    pub(super) valid_programs: usize,
    /// The valid programs that are varied further.
    corpus: Vec<Program>,
    /// What the unmutated analyzer made of each program, if it is valid.
    unmutated: HashMap<Program, Option<Analysis>>,
    /// For each mutant, the kinds of program on which it has been tried.
    pub(super) tried: BTreeMap<usize, BTreeSet<Kind>>,
}

/// The order of magnitude of a program's hits at one site, and of its number of findings.
type Kind = (u32, Option<u32>);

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
            self.try_program(analyzer, seed(position), &mut rng)?;
        }
        while self.goes_on() {
            mutate_harness::check_interrupt()?;
            let parent = self.parent(&mut rng).filter(|_| rng.u8(..8) > 0);
            let mut program = parent.unwrap_or_else(|| seed(rng.usize(..self.seeds.len())));
            for _ in 0..=rng.usize(..MOST_EDITS).min(rng.usize(..MOST_EDITS)) {
                program.lines = self.material.vary(&program.lines, &mut rng);
            }
            if program.lines.len() <= longest + GROWTH {
                self.try_program(analyzer, program, &mut rng)?;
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

    /// Of two programs, the one with more findings to lose.
    fn parent(&self, rng: &mut Rng) -> Option<Program> {
        let progress = self.progress();
        let findings = |it: &&Program| progress.unmutated[*it].as_ref().map(|it| it.findings.len());
        let two = [rng.choice(&progress.corpus)?, rng.choice(&progress.corpus)?];
        two.into_iter().max_by_key(findings).cloned()
    }

    fn unmutated(&self, analyzer: &Analyzer, program: &Program) -> Result<Option<Analysis>, Error> {
        if let Some(known) = self.progress().unmutated.get(program) {
            return Ok(known.clone());
        }
        let analysis = self.analyse(analyzer, program, None)?;
        (self.progress().unmutated).insert(program.clone(), analysis.clone());
        Ok(analysis)
    }

    /// Making a program costs far less than trying every mutant on it. So a mutant is tried on a kind
    /// of program that is new to it, and else by chance: the more findings, the likelier.
    fn try_program(
        &self,
        analyzer: &Analyzer,
        program: Program,
        rng: &mut Rng,
    ) -> Result<(), Error> {
        if self.progress().unmutated.contains_key(&program) {
            return Ok(());
        }
        let Some(original) = self.unmutated(analyzer, &program)? else {
            return Ok(());
        };
        let findings = original.findings.len();
        let mut progress = self.progress();
        progress.valid_programs += 1;
        let (mut is_new, mut chosen) = (false, Vec::new());
        for (&mutant, hits) in &original.hits {
            let kind = (hits.ilog2(), findings.checked_ilog2());
            let is_new_kind = progress.tried.entry(mutant).or_default().insert(kind);
            let odds = ODDS
                * if progress.gained.contains(&mutant) {
                    3
                } else {
                    1
                };
            chosen.extend(
                (is_new_kind || rng.usize(..odds) < findings.min(ODDS / 4)).then_some(mutant),
            );
            is_new |= is_new_kind;
        }
        if is_new || rng.u8(..4) == 0 {
            progress.corpus.push(program.clone());
        }
        drop(progress);

        for mutant in chosen {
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

    /// Whether `mutant` loses one of the program's findings. A loss is recorded in the progress.
    fn loses(&self, analyzer: &Analyzer, program: &Program, mutant: usize) -> Result<bool, Error> {
        let original = self.unmutated(analyzer, program)?;
        let original =
            original.filter(|it| !it.findings.is_empty() && it.hits.contains_key(&mutant));
        let Some(original) = original else {
            return Ok(false);
        };
        let mutated = self.analyse(analyzer, program, Some(mutant))?;
        let loses = mutated.is_some_and(|it| !it.findings.is_superset(&original.findings));
        if loses {
            self.progress().lost.insert(mutant);
        }
        Ok(loses)
    }

    /// Shrinks a program that exposes `mutant`, and records it for each open mutant that it exposes.
    /// Each side is run twice.
    fn settle(&self, analyzer: &Analyzer, program: &Program, mutant: usize) -> Result<(), Error> {
        if !self.progress().open.remove(&mutant) {
            return Ok(());
        }
        self.progress().lost.insert(mutant);
        let program = self.shrink(analyzer, program.clone(), mutant)?;
        let first = self.unmutated(analyzer, &program)?.map(|it| it.findings);
        let second = self
            .analyse(analyzer, &program, None)?
            .map(|it| it.findings);
        let findings = first.filter(|first| Some(first) == second.as_ref());
        let candidates = Vec::from_iter(self.progress().open.iter().copied().chain([mutant]));
        let mut mutants = Vec::new();
        for candidate in candidates.into_iter().filter(|_| findings.is_some()) {
            if self.loses(analyzer, &program, candidate)?
                && self.loses(analyzer, &program, candidate)?
            {
                mutants.push(candidate);
            }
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
        // After a success, the search goes on from the same place in the list, and round to its start.
        let mut start = 0;
        'shorter: loop {
            let mut all = Vec::from_iter(reductions(&program.lines).into_iter().enumerate());
            let first = start.min(all.len());
            all.rotate_left(first);
            for (position, lines) in all
                .into_iter()
                .take_while(|_| Instant::now() < self.deadline)
            {
                let shorter = Program { seed, lines };
                if self.loses(analyzer, &shorter, mutant)? {
                    (program, start) = (shorter, position);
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
        Ok(if self.loses(analyzer, &tidy, mutant)? {
            tidy
        } else {
            program
        })
    }
}
