//! Formats and compiles the tests that a search proposes, and keeps those that prove to be witnesses.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use mutate_harness::Overlay;
use mutate_laws::TestFunction;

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
    let names = compile(overlay, &mut candidates, log)?;
    let mut proven: Vec<Proven> = Vec::new();
    let mut served = BTreeSet::new();
    for (candidate, name) in candidates.iter().zip(names) {
        let tests = unit_tests(candidate.domain);
        let mut always = |mutant: Option<usize>, passes: bool| -> Result<bool> {
            for _ in 0..REPEATS {
                if overlay
                    .run_confined((&tests, &name), "", mutant, TEST_TIME)?
                    .passed
                    != Some(passes)
                {
                    *log += &format!(
                        "A test did not repeat what the search saw:\n{}",
                        candidate.test.function().text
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

/// Builds the tests in their places, each with a first statement that confines it. Drops those that
/// are rejected, and returns the full names of the others.
fn compile(
    overlay: &mut Overlay,
    candidates: &mut Vec<Candidate>,
    log: &mut String,
) -> Result<Vec<String>> {
    let confining = format!("() {{\n{}::enter();\n", Overlay::CONFINEMENT);
    let (mut pieces, mut names) = (Vec::new(), Vec::new());
    let (mut functions, mut modules) = (BTreeSet::new(), Vec::<String>::new());
    for Candidate { domain, test, .. } in candidates.iter() {
        let (mut test, source) = (test.clone(), overlay.source(domain.file())?);
        test.avoid_names(|name| functions.contains(name) || declares(source, name));
        functions.insert(test.name().to_owned());
        let mut function = test.function();
        function.text = function.text.replacen("() {\n", &confining, 1);
        let placed = match domain.is_outside() {
            true => function.in_new_module(format!("mutate_witness_{}", names.len())),
            false => function.place(source, &Vec::from_iter(modules.iter().map(|it| &**it))),
        };
        names.push(test.full_name(&placed.module));
        modules.push(placed.module);
        pieces.push((*domain, placed.text, placed.before_end));
    }
    while !candidates.is_empty() {
        let errors = build_pieces(overlay, &pieces, "")?;
        if errors.is_empty() {
            break;
        }
        for (piece, errors) in errors.into_iter().rev() {
            candidates.remove(piece);
            names.remove(piece);
            *log += &format!("Dropped a test: {}{}", errors[0].1, pieces.remove(piece).1);
        }
    }
    Ok(names)
}

fn declares(source: &str, function: &str) -> bool {
    source.contains(&format!("fn {function}("))
}

/// Formats the test for the domain's file, or as a new file under `tests/`, with a name that is free there.
fn finish(
    overlay: &mut Overlay,
    root: &Path,
    candidate: &Candidate,
    mutants: Vec<usize>,
    earlier: &[Proven],
) -> Result<Proven> {
    let (file, mut test) = (candidate.domain.file(), candidate.test.clone());
    let has_name = |name: &str| earlier.iter().any(|it| it.test.as_deref() == Some(name));
    let change = if candidate.domain.is_outside() {
        let mut directories = Path::new(file).ancestors();
        let package = directories.find(|it| root.join(it).join(MANIFEST).is_file());
        let tests = package.unwrap_or(Path::new("")).join("tests");
        let path = |name: &str| tests.join(name).with_extension("rs");
        let text = formatted(&test.file(), &root.join(file));
        let named = |name: &str| text.replace(candidate.test.name(), name);
        // A file that an earlier `--apply` made for this test keeps its name.
        test.avoid_names(|name| {
            has_name(name)
                || fs::read_to_string(root.join(path(name))).is_ok_and(|it| it != named(name))
        });
        let file = path(test.name()).display().to_string();
        Change::new_file(file, named(test.name()))
    } else {
        let source = overlay.source(file)?;
        test.avoid_names(|name| has_name(name) || declares(source, name));
        let function = formatted_in_module(test.function(), &root.join(file));
        let earlier = earlier.iter().map(|it| &it.change);
        Change::unit_test(file, source, function, earlier)
    };
    Ok(Proven {
        change,
        test: Some(test.name().to_owned()),
        checks: test.law().to_owned(),
        mutants,
    })
}

/// The module's indentation counts towards the length of a line.
fn formatted_in_module(mut function: TestFunction, file: &Path) -> TestFunction {
    let module = formatted(&format!("mod tests {{\n{}}}\n", function.text), file);
    let lines = Vec::from_iter(module.lines());
    if let [_, inner @ .., _] = &lines[..] {
        function.text = inner.join("\n") + "\n";
    }
    function
}

/// As the project's rustfmt would have it in `file`. Without rustfmt, long lines stay unbroken.
fn formatted(source: &str, file: &Path) -> String {
    let rustfmt = duct::cmd!("rustfmt", "--edition=2021").dir(file.parent().unwrap_or(file));
    let output = rustfmt.stdin_bytes(source).stderr_null().read();
    output.map_or_else(|_| source.to_owned(), |text| text + "\n")
}
