//! Compares each fixture's mutants with the diff beside it, and compiles every one of them.
//!
//! A fixture is a one-file crate. `fixtures/join-drop.rs` and `fixtures/join-drop.CASE.rs` are
//! checked for that operator alone, any other file for all. `fixtures/wide.CASE.rs` is a named core, with
//! both tiers. `NAME.diff` shows each mutant of
//! `NAME.rs`; `UPDATE_EXPECT=1` rewrites it, and `FIXTURE=PREFIX` chooses some fixtures.

mod support;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use expect_test::expect_file;
use mutate_model::Mutant;
use mutate_operators::catalogue;
use similar::{Algorithm, ChangeTag, capture_diff_slices};
use support::{compile_errors, discover_core, mutants_of, switched};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

fn fixtures() -> Vec<PathBuf> {
    let prefix = env::var("FIXTURE").unwrap_or_default();
    let paths = fs::read_dir(folder())
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths
        .filter(|path| name_of(path).starts_with(&prefix) && name_of(path).ends_with(".rs"))
        .collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

fn name_of(fixture: &Path) -> &str {
    fixture.file_name().unwrap().to_str().unwrap()
}

/// The fixture's code, and the mutants that it is about.
fn load(fixture: &Path) -> (String, Vec<Mutant>) {
    let code = fs::read_to_string(fixture).unwrap();
    let subject = name_of(fixture).split('.').next().unwrap();
    let mut mutants = match subject {
        "wide" => {
            discover_core(
                &[("src/lib.rs", &code)],
                &Default::default(),
                Some(&["src"]),
            )
            .unwrap()
            .mutants
        }
        _ => mutants_of(&code),
    };
    if catalogue().iter().any(|operator| operator.name == subject) {
        mutants.retain(|mutant| mutant.operator == subject);
    }
    (code, mutants)
}

/// The ids are shown too, since users keep them in their baselines.
fn diffs(code: &str, mutants: &[Mutant]) -> String {
    let mut page = format!("{} mutants\n", mutants.len());
    for mutant in mutants {
        let (line, id, operator) = (mutant.line, &mutant.id, &mutant.operator);
        writeln!(
            page,
            "\n@@ {line} @@ {id} {operator}: {}",
            mutant.description
        )
        .unwrap();
        let mutated = mutant.apply_to(code).unwrap();
        let [old, new] = [code, &mutated].map(|text| text.lines().collect::<Vec<_>>());
        let hunks = capture_diff_slices(Algorithm::Myers, &old, &new);
        for change in hunks.iter().flat_map(|hunk| hunk.iter_changes(&old, &new)) {
            if change.tag() != ChangeTag::Equal {
                writeln!(page, "{}{}", change.tag(), change.value().trim_end()).unwrap();
            }
        }
    }
    page
}

#[test]
fn each_fixture_gives_the_mutants_of_its_diff() {
    for fixture in fixtures() {
        let (code, mutants) = load(&fixture);
        expect_file![fixture.with_extension("diff")].assert_eq(&diffs(&code, &mutants));
    }
}

#[test]
fn every_mutant_compiles_as_a_patch_and_behind_its_switch() {
    for fixture in fixtures() {
        let (code, mutants) = load(&fixture);
        let mut copies = vec![("the fixture itself".to_owned(), code.clone())];
        for mutant in &mutants {
            let name = format!("line {}: {}", mutant.line, mutant.description);
            copies.extend(switched(&code, mutant).map(|text| (format!("{name} (switched)"), text)));
            copies.push((name, mutant.apply_to(&code).unwrap()));
        }
        if let Some(errors) = compile_errors(&copies) {
            panic!("{}: {errors}", name_of(&fixture));
        }
    }
}

#[test]
fn every_operator_has_a_fixture_in_which_it_fires() {
    for operator in catalogue() {
        let (_, mutants) = load(&folder().join(format!("{}.rs", operator.name)));
        assert!(!mutants.is_empty(), "{}", operator.name);
    }
}
