//! Compiles each domain's probe into the project, and runs it.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use mutate_harness::{Error as HarnessError, Overlay, UnitTests};
use mutate_laws::{CrateKind, Domain, Ending, Probe, Run, Runner, Stopped, interpreter_module};

use crate::error::Result;

pub(super) fn unit_tests(domain: &Domain) -> UnitTests {
    let target = domain.target();
    UnitTests::new(
        &target.package,
        &target.name,
        target.kind == CrateKind::Binary,
    )
}

/// Text for a domain's file, and how many of the file's bytes follow it.
pub(super) type Piece<'a> = (&'a Domain, String, usize);

/// Builds the unit tests with each piece in its domain's file, and with `support`
/// appended to the root of each crate. Returns, by piece, the errors and their offsets.
pub(super) fn build_pieces(
    overlay: &mut Overlay,
    pieces: &[Piece],
    support: &str,
) -> Result<BTreeMap<usize, Vec<(usize, String)>>> {
    let domains = || pieces.iter().map(|(domain, ..)| *domain);
    let wanted: BTreeSet<UnitTests> = domains().map(unit_tests).collect();
    let mut roots: BTreeMap<&str, String> = BTreeMap::new();
    for domain in domains() {
        let target = domain.target();
        let text = roots
            .entry(&target.file)
            .or_insert_with(|| support.to_owned());
        if domain.is_outside() {
            let name = target.name.replace('-', "_");
            *text = format!("{support}#[cfg(test)] extern crate self as {name};\n");
        }
    }
    let additions = pieces
        .iter()
        .map(|(it, text, before_end)| (it.file(), text.as_str(), *before_end));
    let additions = additions.chain(roots.iter().map(|(root, text)| (*root, text.as_str(), 0)));
    let rejections = overlay.build_tests(&Vec::from_iter(wanted), &Vec::from_iter(additions))?;
    let mut errors: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    for rejection in rejections {
        if rejection.addition >= pieces.len() {
            let why = format!(
                "the code that makes generated calls does not compile here, so none was made.\n{}",
                rejection.message
            );
            return Err(HarnessError::Tool(why).into());
        }
        let of_piece = errors.entry(rejection.addition).or_default();
        of_piece.push((rejection.offset, rejection.message));
    }
    Ok(errors)
}

/// Builds until it succeeds, each time without the calls that the compiler rejected. For a probe
/// that cannot be mended that way, the result is the compiler's error.
pub(super) fn build_probes(
    overlay: &mut Overlay,
    domains: &[Domain],
    log: &mut String,
) -> Result<Vec<std::result::Result<Probe, String>>> {
    let support = interpreter_module();
    let probe = |(number, domain)| Ok(Probe::new(domain, number, Overlay::CONFINEMENT));
    let mut probes: Vec<_> = domains.iter().enumerate().map(probe).collect();
    loop {
        let alive = probes.iter().enumerate();
        let alive =
            alive.filter_map(|(at, it)| Some((at, (&domains[at], it.as_ref().ok()?.text(), 0))));
        let (positions, pieces): (Vec<usize>, Vec<_>) = alive.unzip();
        if pieces.is_empty() {
            return Ok(probes);
        }
        let errors = build_pieces(overlay, &pieces, &support)?;
        if errors.is_empty() {
            return Ok(probes);
        }
        for (piece, errors) in errors {
            let (domain, text, _) = &pieces[piece];
            for (offset, message) in &errors {
                let start = text
                    .get(..*offset)
                    .and_then(|it| it.rfind('\n'))
                    .unwrap_or(0);
                let line = text[start..]
                    .trim_start()
                    .lines()
                    .next()
                    .unwrap_or_default();
                *log += &format!("Dropped from `{}`: {message}\n    {line}\n", domain.name());
            }
            let offsets = Vec::from_iter(errors.iter().map(|(offset, _)| *offset));
            let probe = &mut probes[positions[piece]];
            if probe.as_mut().is_ok_and(|it| !it.drop_entries(&offsets)) {
                *probe = Err(errors[0].1.clone());
            }
        }
    }
}

/// Runs one domain's probe until a deadline.
pub(super) struct ProbeRunner<'a> {
    overlay: &'a Overlay<'a>,
    tests: UnitTests,
    name: &'a str,
    pub(super) deadline: Instant,
    error: Option<HarnessError>,
}

impl<'a> ProbeRunner<'a> {
    pub(super) fn new(overlay: &'a Overlay, domain: &Domain, probe: &'a Probe) -> Self {
        Self {
            overlay,
            tests: unit_tests(domain),
            name: probe.test(),
            deadline: Instant::now(),
            error: None,
        }
    }

    /// What a step of the search gave, or `None` if its time ran out.
    pub(super) fn finish<T>(
        &mut self,
        step: std::result::Result<T, Stopped>,
    ) -> std::result::Result<Option<T>, HarnessError> {
        self.error.take().map_or(Ok(step.ok()), Err)
    }
}

impl Runner for ProbeRunner<'_> {
    fn run(&mut self, script: &str, mutant: Option<usize>) -> std::result::Result<Run, Stopped> {
        let left = self.deadline.checked_duration_since(Instant::now());
        let left = left.filter(|_| self.error.is_none()).ok_or(Stopped)?;
        let run = (self.overlay).run_confined((&self.tests, self.name), script, mutant, left);
        let run = run.map_err(|error| {
            self.error = Some(error);
            Stopped
        })?;
        if run.passed.is_none() && Instant::now() >= self.deadline {
            return Err(Stopped);
        }
        let ending = if run.was_forbidden {
            Ending::Forbidden
        } else {
            Ending::Other
        };
        Ok(Run::new(run.stdout, ending, run.reached))
    }
}
