//! Formats and compiles the tests that a search proposes, and keeps those that prove to be witnesses.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use mutate_harness::Overlay;

use super::change::{Change, Proven};
use super::law_search::Candidate;
use super::probes::{build_pieces, unit_tests};
use crate::error::Result;
use crate::project::MANIFEST;

/// How often a test is run on each side. Each run has its own order of hash maps.
const REPEATS: usize = 6;
const TEST_TIME: Duration = Duration::from_secs(20);

pub(super) fn verify(
    overlay: &mut Overlay,
    root: &Path,
    mut candidates: Vec<Candidate>,
    log: &mut String,
) -> Result<Vec<Proven>> {
    compile(overlay, &mut candidates, log)?;
    let mut proven: Vec<Proven> = Vec::new();
    let mut served = BTreeSet::new();
    for candidate in &candidates {
        let (tests, name) = (unit_tests(candidate.domain), candidate.test.full_name());
        let mut always = |mutant: Option<usize>, passes: bool| -> Result<bool> {
            for _ in 0..REPEATS {
                if overlay
                    .run_confined((&tests, &name), "", mutant, TEST_TIME)?
                    .passed
                    != Some(passes)
                {
                    *log += &format!(
                        "A test did not repeat what the search saw:\n{}",
                        candidate.test.source()
                    );
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let mut mutants = Vec::from_iter(candidate.mutants.difference(&served).copied());
        if mutants.is_empty() || !always(None, true)? {
            continue;
        }
        let failures = mutants.iter().map(|&mutant| always(Some(mutant), false));
        let mut failures = failures.collect::<Result<Vec<bool>>>()?.into_iter();
        mutants.retain(|_| failures.next() == Some(true));
        if !mutants.is_empty() {
            served.extend(&mutants);
            proven.push(finish(overlay, root, candidate, mutants, &proven)?);
        }
    }
    Ok(proven)
}

/// Builds the tests, each with a first statement that confines it, and drops those that are rejected.
fn compile(overlay: &mut Overlay, candidates: &mut Vec<Candidate>, log: &mut String) -> Result<()> {
    for (number, candidate) in candidates.iter_mut().enumerate() {
        candidate.test.rename(&format!("mutate_witness_{number}"));
    }
    let confining = format!("() {{\n{}::enter();\n", Overlay::CONFINEMENT);
    while !candidates.is_empty() {
        let source =
            |it: &Candidate| format!("\n{}", it.test.source().replacen("() {\n", &confining, 1));
        let pieces = Vec::from_iter(candidates.iter().map(|it| (it.domain, source(it))));
        let errors = build_pieces(overlay, &pieces, "")?;
        if errors.is_empty() {
            break;
        }
        for (piece, errors) in errors.into_iter().rev() {
            let source = candidates.remove(piece).test.source();
            *log += &format!("Dropped a test: {}\n{source}", errors[0].1);
        }
    }
    Ok(())
}

/// Formats the test as a module for the end of the domain's file, or as a new file under `tests/`,
/// with a name that is free there.
fn finish(
    overlay: &mut Overlay,
    root: &Path,
    candidate: &Candidate,
    mutants: Vec<usize>,
    earlier: &[Proven],
) -> Result<Proven> {
    let (file, mut test) = (candidate.domain.file(), candidate.test.clone());
    let earlier = Vec::from_iter(earlier.iter().map(|it| &it.change));
    let (change, name) = if candidate.domain.is_outside() {
        let mut directories = Path::new(file).ancestors();
        let package = directories.find(|it| root.join(it).join(MANIFEST).is_file());
        let tests = package.unwrap_or(Path::new("")).join("tests");
        let path = |name: &str| tests.join(name).with_extension("rs").display().to_string();
        let text = formatted(&test.items(), &root.join(file));
        let is_taken = |name: &str| {
            fs::read_to_string(root.join(path(name))).is_ok_and(|it| it != text)
                || earlier.iter().any(|it| it.file == path(name))
        };
        let (file, before) = (path(&test.free_name(is_taken)), None);
        (Change { file, before, text }, test.name().to_owned())
    } else {
        let before = overlay.source(file)?.to_owned();
        let in_file = earlier.iter().filter(|it| it.file == file);
        let texts = Vec::from_iter(in_file.map(|it| &it.text).chain([&before]));
        let is_taken = |name: &str| texts.iter().any(|it| it.contains(&format!("mod {name} ")));
        test.rename(&test.free_name(is_taken));
        let mut text = format!("\n{}", formatted(&test.source(), &root.join(file)));
        if before.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        let (file, before) = (file.to_owned(), Some(before));
        (Change { file, before, text }, test.full_name())
    };
    Ok(Proven {
        change,
        test: Some(name),
        checks: test.law().to_owned(),
        mutants,
    })
}

/// As the project's rustfmt would have it in `file`. Without rustfmt, long lines stay unbroken.
fn formatted(source: &str, file: &Path) -> String {
    let rustfmt = duct::cmd!("rustfmt", "--edition=2021").dir(file.parent().unwrap_or(file));
    let output = rustfmt.stdin_bytes(source).stderr_null().read();
    output.map_or_else(|_| source.to_owned(), |text| text + "\n")
}
