//! One build for every mutant that can go behind a switch. Those that cannot, that break this
//! build or change the unmutated program, or that run while compiling, get builds of their own.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use mutate_model::Stage;

use super::coverage::{self, Coverage};
use super::session::Session;
use super::test::Suite;
use super::unmutated::{SHORTEST_BUILD_LIMIT, Unmutated};
use crate::cargo::{
    Build, BuildFailure, CompileError, Doctests, Library, seed_instrumented_cache,
    variables_read_since,
};
use crate::checkout::Worktree;
use crate::error::{Error, IoContext, Result};
use crate::instrument::{Arm, Instrumented, PROBE_PREFIX, Placed};
use crate::suite::{Programs, SwitchFile};

/// The error for a constant that cannot be evaluated, as when it meets a switch.
const EVALUATION_FAILED: &str = "E0080";

pub(super) struct SharedBuild {
    pub(super) programs: Programs,
    pub(super) switched: Vec<usize>,
    pub(super) own_builds: Vec<usize>,
    pub(super) not_compiled: Vec<usize>,
    _doctests: Doctests,
}

/// One build of the instrumented files.
struct Attempt {
    files: BTreeMap<String, Instrumented>,
    built: std::result::Result<Build, BuildFailure>,
}

pub(super) struct Builder<'a> {
    session: &'a Session<'a>,
    /// By the file's real path: a file can be known under two names.
    sites_by_file: BTreeMap<String, Vec<usize>>,
    /// The mutants still thought to work behind a switch.
    arms: BTreeMap<usize, Arm>,
    /// Empty until every verdict is given.
    watches: BTreeMap<usize, Arm>,
    /// Counts hits by build scripts and macros, over every attempt: a later one may find them fresh.
    switch_file: SwitchFile,
    /// Counts hits by processes in which no mutant can be switched on.
    untracked: SwitchFile,
    started: SystemTime,
    /// Made beside the unmutated build.
    early: Option<Attempt>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        session: &'a Session,
        worktree: &Worktree,
        sites: Vec<usize>,
    ) -> Result<Self> {
        let mut sites_by_file: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        let mut arms = BTreeMap::new();
        for site in sites {
            let mutant = session.mutant(site);
            let real = worktree.locate(&mutant.file).unwrap_or_default();
            sites_by_file
                .entry(real.display().to_string())
                .or_default()
                .push(site);
            let arm = match session.plan.arm_switches.get(&mutant.id) {
                _ if session.options.rebuild && !session.is_probe(site) => None,
                Some(switch) => Arm::in_match(site, mutant, switch),
                None => Arm::new(site, mutant, session.source(mutant)),
            };
            arms.extend(arm.map(|arm| (site, arm)));
        }
        // The file system's clock, which can lag the system's.
        let clock = session.slot.join("clock");
        let started = fs::write(&clock, "now")
            .and_then(|()| clock.metadata()?.modified())
            .context("write", &clock)?;
        Ok(Self {
            session,
            sites_by_file,
            arms,
            watches: BTreeMap::new(),
            switch_file: session.idle_switch_file()?,
            untracked: SwitchFile::at(
                session.cargo.runtime.untracked_file.clone(),
                session.request.mutants.len(),
            )?,
            started,
            early: None,
        })
    }

    /// Makes the first attempt before the unmutated tree is known to build, and so blames nobody.
    pub(super) fn start_early(&mut self, worktree: &mut Worktree) -> Result<()> {
        let attempt = self.attempt(worktree, SHORTEST_BUILD_LIMIT)?;
        // Any other failure may have come of the build beside it.
        let counts = matches!(attempt.built, Ok(_) | Err(BuildFailure::Rejected(_)));
        self.early = counts.then_some(attempt);
        Ok(())
    }

    /// Forgets the early attempt, and makes the tree pristine again.
    pub(super) fn start_over(&mut self, worktree: &mut Worktree) -> Result<()> {
        self.early = None;
        worktree.edit([])
    }

    pub(super) fn build_and_measure_coverage(
        &mut self,
        worktree: &mut Worktree,
        unmutated: &Unmutated,
    ) -> Result<(SharedBuild, Suite)> {
        let session = self.session;
        loop {
            let mut shared = session.timed(Stage::SharedBuild, || {
                self.build(worktree, unmutated.build_limit)
            })?;
            let in_const_fn = self.in_const_fn().collect();
            match session.timed(Stage::Survey, || {
                coverage::measure(session, worktree, unmutated, &shared.programs, in_const_fn)
            })? {
                Coverage::Passed(suite) => {
                    let untracked = self.untracked.hits()?;
                    let moved =
                        (shared.switched).extract_if(.., |site| untracked.contains_key(site));
                    shared.own_builds.extend(moved);
                    return Ok((shared, suite));
                }
                Coverage::ChangedBy(suspects) => {
                    self.arms.retain(|site, _| !suspects.contains(site))
                }
            }
        }
    }

    fn build(&mut self, worktree: &mut Worktree, limit: Duration) -> Result<SharedBuild> {
        let mut build = self.build_dropping_suspects(worktree, limit)?;
        let mut doctests = Doctests::compile(
            &self.session.cargo,
            &build.rustdocs,
            &self.switch_file,
            Some(limit),
        )?;
        build.programs.append(&mut doctests.programs);
        let (compiled, run_while_compiling) = (
            self.compiled_sites(&worktree.target),
            self.switch_file.hits()?,
        );
        let mut shared = SharedBuild {
            programs: build.programs,
            switched: Vec::new(),
            own_builds: Vec::new(),
            not_compiled: Vec::new(),
            _doctests: doctests,
        };
        for &site in self.sites_by_file.values().flatten() {
            if !compiled.contains(&site) {
                shared.not_compiled.push(site);
            } else if self.arms.contains_key(&site) && !run_while_compiling.contains_key(&site) {
                shared.switched.push(site);
            } else {
                shared.own_builds.push(site);
            }
        }
        // Mutants are judged in the order of the request.
        shared.switched.sort_unstable();
        Ok(shared)
    }

    /// Builds the same switches inside `watches`, and leaves out those that do not compile. Returns the
    /// build and the watches that it holds, or nothing if that does not help.
    pub(super) fn build_with_watches(
        &mut self,
        worktree: &mut Worktree,
        watches: Vec<Arm>,
        limit: Duration,
    ) -> Result<Option<(Build, BTreeSet<usize>)>> {
        self.watches = watches.into_iter().map(|it| (it.site(), it)).collect();
        match self.session.cargo.add_library(Library::Watch) {
            Err(Error::Tool(why)) => {
                self.session.warn(format!(
                    "the values that Missed mutants give are not compared: {why}"
                ));
                self.watches.clear();
            }
            other => other?,
        }
        loop {
            let Attempt { files, built } = self.attempt(worktree, limit)?;
            let errors = match built {
                Ok(build) => return Ok(Some((build, self.watches.keys().copied().collect()))),
                Err(BuildFailure::Rejected(errors)) => errors,
                Err(_) => Vec::new(),
            };
            let count = self.watches.len();
            for (name, offset) in errors.iter().flat_map(|error| &error.places) {
                let file = worktree.locate(name).and_then(|it| files.get(it.to_str()?));
                let mut watches = file.into_iter().flat_map(|file| &file.watches);
                if let Some((number, _)) = watches.find(|(_, body)| body.contains(offset)) {
                    self.watches.remove(number);
                }
            }
            if self.watches.len() == count {
                return Ok(None);
            }
        }
    }

    fn attempt(&mut self, worktree: &mut Worktree, limit: Duration) -> Result<Attempt> {
        let files = self.instrument();
        let placed: BTreeSet<usize> = files
            .values()
            .flat_map(|file| &file.placed)
            .map(|placed| placed.site)
            .collect();
        self.arms.retain(|site, _| placed.contains(site));
        worktree.edit(
            files
                .iter()
                .map(|(path, file)| (path.clone(), file.text.clone())),
        )?;
        worktree.instrumented = true;
        seed_instrumented_cache(&worktree.target);
        let built = (self.session.cargo).build(worktree, &self.switch_file, Some(limit))?;
        Ok(Attempt { files, built })
    }

    /// Borrow errors hide behind type errors, and later crates behind earlier ones: so, a loop.
    fn build_dropping_suspects(
        &mut self,
        worktree: &mut Worktree,
        limit: Duration,
    ) -> Result<Build> {
        loop {
            let Attempt { files, built } = match self.early.take() {
                Some(attempt) => attempt,
                None => self.attempt(worktree, limit)?,
            };
            let failure = match built {
                Ok(build) => return Ok(build),
                Err(failure) if self.arms.is_empty() => {
                    let output = failure.output();
                    return Err(Error::Tool(format!(
                        "the tree built once, but then did not:\n{output}"
                    )));
                }
                Err(failure) => failure,
            };
            let mut suspects: BTreeSet<usize> = BTreeSet::new();
            if let BuildFailure::Rejected(errors) = &failure {
                suspects.extend(
                    errors
                        .iter()
                        .flat_map(|error| self.blame(error, &files, worktree)),
                );
            }
            if suspects.is_empty() {
                self.session.warn(format!(
                    "the shared build failed, so each mutant gets a build of its own:\n{}",
                    failure.output()
                ));
                self.arms.clear();
            }
            self.arms.retain(|site, _| !suspects.contains(site));
        }
    }

    fn in_const_fn(&self) -> impl Iterator<Item = usize> {
        let arms = self.arms.iter().filter(|(_, arm)| arm.is_in_const_fn());
        arms.map(|(site, _)| *site)
    }

    fn instrument(&self) -> BTreeMap<String, Instrumented> {
        let instrument = |(path, sites): (&String, &Vec<usize>)| {
            let pristine = self.session.source(self.session.mutant(sites[0]));
            let mut file = Instrumented::new(
                pristine,
                sites
                    .iter()
                    .flat_map(|site| [self.arms.get(site), self.watches.get(site)])
                    .flatten()
                    .collect(),
            );
            sites
                .iter()
                .for_each(|&site| file.add_probe(site, self.session.mutant(site)));
            (path.clone(), file)
        };
        self.sites_by_file.iter().map(instrument).collect()
    }

    /// The mutants likeliest to have caused an error: the one whose arm holds one of its places,
    /// else those of the smallest switch that does, else those of the nearest switch.
    fn blame(
        &self,
        error: &CompileError,
        files: &BTreeMap<String, Instrumented>,
        worktree: &Worktree,
    ) -> Vec<usize> {
        let in_file = |name: &str| files.get(worktree.locate(name)?.to_str()?);
        let places = error
            .places
            .iter()
            .filter_map(|(name, offset)| Some((in_file(name)?, *offset)));
        let candidates = places.flat_map(|(file, offset)| {
            file.placed.iter().map(move |placed| (file, placed, offset))
        });
        let remoteness = |placed: &Placed, offset: usize| {
            let distance = placed.switch.start.saturating_sub(offset)
                + offset.saturating_sub(placed.switch.end);
            (!placed.arm.contains(&offset), distance, placed.switch.len())
        };
        match candidates.min_by_key(|(_, placed, offset)| remoteness(placed, *offset)) {
            // The error names only the first switch that the constant met.
            Some((_, placed, _)) if error.code == EVALUATION_FAILED => {
                let function = |site: usize| &self.session.mutant(site).function;
                let sites = self.arms.keys().copied();
                sites
                    .filter(|site| function(*site) == function(placed.site))
                    .collect()
            }
            Some((_, placed, offset)) if placed.arm.contains(&offset) => vec![placed.site],
            Some((file, nearest, _)) => {
                let together = file
                    .placed
                    .iter()
                    .filter(|placed| placed.switch == nearest.switch);
                together.map(|placed| placed.site).collect()
            }
            None => Vec::new(),
        }
    }

    /// The sites whose probes appear in the dependency files that this stage's builds wrote.
    fn compiled_sites(&self, target: &Path) -> BTreeSet<usize> {
        let variables = variables_read_since(target, self.started);
        let site = |name: &String| name.strip_prefix(PROBE_PREFIX)?.parse().ok();
        variables.iter().filter_map(site).collect()
    }
}
