//! Ids and hashes, which users commit, must outlast every change that is not to the fault.

mod support;

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{fs, iter};

use mutate_model::Mutant;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use support::{DOMAIN, mutants_of};

/// Each fixture that has mutants, with them.
static FIXTURES: LazyLock<Vec<(String, Vec<Mutant>)>> = LazyLock::new(|| {
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures")).unwrap();
    let paths: BTreeSet<_> = entries.map(|entry| entry.unwrap().path()).collect();
    let sources = paths
        .iter()
        .filter(|path| path.extension().unwrap() == "rs");
    let codes = sources.map(|path| fs::read_to_string(path).unwrap());
    codes
        .map(|code| (code.clone(), mutants_of(&code)))
        .filter(|(_, mutants)| !mutants.is_empty())
        .collect()
});

fn identities(mutants: &[Mutant]) -> BTreeSet<String> {
    let identity = |mutant: &Mutant| {
        format!(
            "{} {} {} {}",
            mutant.function, mutant.id, mutant.body_hash, mutant.site_hash
        )
    };
    mutants.iter().map(identity).collect()
}

fn ids(mutants: &[Mutant]) -> BTreeSet<&str> {
    mutants.iter().map(|mutant| mutant.id.as_str()).collect()
}

fn body_hashes(code: &str) -> BTreeSet<String> {
    mutants_of(code)
        .into_iter()
        .map(|mutant| mutant.body_hash)
        .collect()
}

fn formatted(code: &str, width: usize) -> String {
    let mut rustfmt = Command::new("rustfmt");
    rustfmt.args(["--edition=2024", &format!("--config=max_width={width}")]);
    let mut running = rustfmt
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    running
        .stdin
        .take()
        .unwrap()
        .write_all(code.as_bytes())
        .unwrap();
    let output = running.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn ids_and_hashes_never_change_between_releases() {
    let mutants = mutants_of(DOMAIN);
    let mutant = mutants
        .iter()
        .find(|mutant| mutant.target == "open" && mutant.variant == "field-right")
        .unwrap();
    assert_eq!(
        [mutant.id.as_str(), &mutant.body_hash, &mutant.site_hash],
        ["2b44608736bd", "2fdac6a62552736e", "1721fda73d441ad9"]
    );
}

#[test]
fn no_two_mutants_share_an_id_or_an_edit() {
    for (code, mutants) in FIXTURES.iter() {
        let texts: BTreeSet<_> = mutants
            .iter()
            .map(|mutant| mutant.apply_to(code).unwrap())
            .chain(iter::once(code.clone()))
            .collect();
        assert_eq!(
            (ids(mutants).len(), texts.len()),
            (mutants.len(), mutants.len() + 1)
        );
    }
}

#[test]
fn switches_hold_their_edits_and_never_partly_overlap() {
    for (_, mutants) in FIXTURES.iter() {
        let switched = || {
            mutants
                .iter()
                .filter_map(|mutant| Some((mutant, &mutant.switch.as_ref()?.range)))
        };
        for (mutant, range) in switched() {
            assert!(
                mutant
                    .edits
                    .iter()
                    .all(|edit| range.start <= edit.range.start && edit.range.end <= range.end)
            );
            assert!(!switched().any(|(_, other)| range.start < other.start
                && other.start < range.end
                && range.end < other.end));
        }
    }
}

#[test]
fn ids_and_hashes_survive_rustfmt_at_any_width() {
    for (code, mutants) in FIXTURES.iter() {
        for width in [45, 160] {
            let after = identities(&mutants_of(&formatted(code, width)));
            let changed: Vec<_> = identities(mutants)
                .symmetric_difference(&after)
                .cloned()
                .collect();
            assert_eq!(changed, [""; 0], "at width {width}");
        }
    }
}

#[test]
fn the_body_hash_survives_a_rename_and_lapses_on_an_edit() {
    let renamed = DOMAIN
        .replace("State", "Facts")
        .replace("fn join", "fn join_with");
    assert_eq!(body_hashes(&renamed), body_hashes(DOMAIN));
    assert_ne!(
        body_hashes(&DOMAIN.replace("self.open | ", "self.open & ")),
        body_hashes(DOMAIN)
    );
}

#[test]
fn a_new_field_leaves_the_other_fields_mutants_as_they_were() {
    let grown = DOMAIN
        .replace("pub open: u8,", "pub moved: u8, pub open: u8,")
        .replace("open: self", "moved: self.moved | other.moved,\nopen: self");
    let of_fields = |code| {
        let mutants = mutants_of(code)
            .into_iter()
            .filter(|mutant| ["open", "closed"].contains(&mutant.target.as_str()));
        mutants
            .map(|mutant| (mutant.id, mutant.site_hash))
            .collect::<Vec<_>>()
    };
    assert_eq!(of_fields(&grown).len(), 4);
    assert_eq!(of_fields(&grown), of_fields(DOMAIN));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn ids_and_hashes_survive_comments_blank_lines_and_new_items(
        fixture: Index,
        insertions in prop::collection::vec((any::<Index>(), "(|// [a-zé⊔{;]{0,9}|/\\* [a-z}]{0,9} \\*/)"), 1..12),
    ) {
        let (code, mutants) = fixture.get(&FIXTURES);
        let mut lines: Vec<&str> = code.lines().collect();
        for (place, line) in &insertions {
            lines.insert(place.index(lines.len()), line);
        }
        let edited = lines.join("\n") + "\npub fn unrelated(count: u8) -> u8 { count + 1 }\n";
        prop_assert_eq!(identities(&mutants_of(&edited)), identities(mutants));
    }
}
