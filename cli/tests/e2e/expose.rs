//! `mutate expose`: witnesses from laws, broken laws, and the confinement of generated calls.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::fixture::{Fixture, MANIFEST, Run, read_results};

fn expose(fixture: &Fixture, args: &[&str]) -> (Run, Value) {
    let out = fixture.outside("out");
    let run = Run::of(fixture.command(&["expose", "--out"]).arg(&out).args(args));
    (run, read_results(&out))
}

fn missed(results: &Value) -> Vec<&Value> {
    let mutants = results["mutants"].as_array().unwrap().iter();
    let missed = Vec::from_iter(mutants.filter(|it| it["verdict"] == "missed"));
    assert!(!missed.is_empty());
    missed
}

#[test]
fn a_witness_is_a_patch_until_it_is_applied_and_then_detects_its_mutants() {
    let fixture = Fixture::new();
    fixture
        .commit("start")
        .judge(&[])
        .as_usual()
        .run
        .says("mutate expose");
    let before = fixture.contents();
    let (run, results) = expose(&fixture, &[]);
    run.exits(0).says("found 0 broken");
    assert_eq!(fixture.contents(), before);
    for mutant in missed(&results) {
        let patch = fixture
            .outside("out")
            .join(mutant["witness"]["patch"].as_str().unwrap());
        fixture.git(&["apply", "--check", patch.to_str().unwrap()]);
    }
    let (id, out) = (
        missed(&results)[0]["id"].as_str().unwrap(),
        fixture.outside("out"),
    );
    let shown = fixture.mutate(&["show", id, "--out", out.to_str().unwrap()]);
    assert!(
        !shown
            .says("fn state_join_is_commutative")
            .stdout
            .contains("todo!")
    );

    expose(&fixture, &["--apply"]).0.exits(0);
    let applied = fixture.read("src/lib.rs");
    expose(&fixture, &["--apply"]).0.exits(0);
    assert_eq!(fixture.read("src/lib.rs"), applied);
    let mut test = fixture.program("cargo");
    Run::of(
        test.arg("test")
            .env("RUSTFLAGS", "-D warnings -A dead_code"),
    )
    .exits(0);
    fixture.judge(&[]).gives("closed", "detected").run.exits(0);
}

#[test]
fn a_law_that_the_unmutated_code_breaks_is_reported_with_its_smallest_case() {
    let fixture = Fixture::new();
    let order = "self.open & !other.open == 0 && self.closed & !other.closed == 0";
    fixture
        .replace("src/lib.rs", "self.join(other) == *other", order)
        .replace("src/lib.rs", "| other.closed", "| other.closed & !1");
    fixture.judge(&[]);
    let (run, results) = expose(&fixture, &[]);
    run.exits(2).says("State::join breaks the law");
    let law = &results["run"]["broken_laws"][0];
    assert_eq!(law["function"], "State::join");
    assert!(
        law["case"]
            .as_str()
            .unwrap()
            .contains("State { open: 0, closed: 1 }"),
        "{law}"
    );
}

/// The order gives up where `other` has more entries, although an entry of 0 says nothing.
const LOWER_BOUNDS: &str = "\
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub struct Bounds(BTreeMap<u8, u8>);

impl Bounds {
    pub fn top() -> Self { Bounds(BTreeMap::new()) }
    pub fn set(&mut self, name: u8, least: u8) { self.0.insert(name, least); }
    fn get(&self, name: u8) -> u8 { self.0.get(&name).copied().unwrap_or(0) }
    pub fn leq(&self, other: &Self) -> bool {
        other.0.values().all(|least| *least == 0)
            || self.0.len() >= other.0.len() && other.0.iter().all(|(name, least)| self.get(*name) >= *least)
    }
    pub fn join(&self, other: &Self) -> Self {
        let lower = self.0.iter().map(|(name, least)| (*name, other.get(*name).min(*least)));
        Bounds(lower.filter(|(_, least)| *least > 0).collect())
    }
    pub fn meet(&self, other: &Self) -> Self {
        let mut met = self.clone();
        for (name, least) in &other.0 { met.0.insert(*name, self.get(*name).max(*least)); }
        met
    }
}
";

#[test]
fn an_order_that_cannot_tell_breaks_no_law_but_a_meet_that_is_too_tight_does() {
    let fixture = Fixture::new();
    fixture
        .append("src/lib.rs", "pub mod bounds;\n")
        .write("src/bounds.rs", LOWER_BOUNDS)
        .judge(&[]);
    expose(&fixture, &[]).0.exits(0).says("found 0 broken");

    fixture
        .replace("src/bounds.rs", ".max(*least)", ".saturating_add(*least)")
        .judge(&[]);
    let (run, _) = expose(&fixture, &[]);
    run.exits(2).says("Bounds::meet breaks the law");
}

/// A domain that can be built only by a constructor that runs `effect`.
fn with_constructor(fixture: &Fixture, effect: &str) {
    let source = format!(
        "#[derive(Clone, Debug, PartialEq)]\npub struct State {{ bits: u8 }}\n\
         impl State {{\n\
             pub fn new(bits: u8) -> State {{ {effect}; State {{ bits }} }}\n\
             pub fn leq(&self, other: &State) -> bool {{ self.bits & !other.bits == 0 }}\n\
             pub fn join(&self, other: &State) -> State {{ State {{ bits: self.bits | other.bits }} }}\n\
         }}\n\
         pub struct DataflowAnalysis;\n"
    );
    fixture
        .write("src/lib.rs", source)
        .write("tests/oracle.rs", "#[test]\nfn nothing() {}\n");
}

#[test]
fn a_constructor_that_writes_a_file_is_never_called() {
    let fixture = Fixture::new();
    let file = fixture.outside("written");
    with_constructor(
        &fixture,
        &format!("let _ = std::fs::write({file:?}, [bits])"),
    );
    fixture.judge(&[]).run.exits(2);
    let (run, results) = expose(&fixture, &[]);
    run.exits(0);
    assert!(!file.exists());
    for mutant in missed(&results) {
        let patch = fixture
            .outside("out")
            .join(mutant["witness"]["patch"].as_str().unwrap());
        assert!(!std::fs::read_to_string(patch).unwrap().contains("new("));
    }
}

#[test]
fn a_constructor_that_writes_a_file_through_a_dependency_is_stopped() {
    let fixture = Fixture::new();
    let file = fixture.outside("written");
    let helper = format!("pub fn note(bits: u8) {{ let _ = std::fs::write({file:?}, [bits]); }}\n");
    fixture
        .write("../helper/Cargo.toml", MANIFEST.replace("flow", "helper"))
        .write("../helper/src/lib.rs", helper)
        .append(
            "Cargo.toml",
            "[dependencies]\nhelper = { path = '../helper' }\n",
        );
    with_constructor(&fixture, "helper::note(bits)");
    fixture.judge(&[]).run.exits(2);
    let (run, results) = expose(&fixture, &[]);
    run.exits(0)
        .says("makes a system call that a search may not make");
    assert!(!file.exists());
    assert!(
        missed(&results)
            .iter()
            .all(|it| it.get("witness").is_none())
    );
}

#[test]
fn only_missed_mutants_of_an_earlier_run_can_be_exposed() {
    let fixture = Fixture::new();
    fixture
        .mutate(&["expose"])
        .exits(1)
        .says("Run `mutate` first");
    let judging = fixture.judge(&[]);
    let detected = judging.losing("open")[0]["id"].as_str().unwrap();
    expose(&fixture, &[detected])
        .0
        .exits(1)
        .says("only a Missed mutant needs a witness");
}

/// Private and generic, with no `Debug`, and no `PartialEq` of its own.
const ENVIRONMENT: &str = "\
use std::collections::BTreeMap;

pub(crate) trait Lattice: Clone {
    fn leq(&self, other: &Self) -> bool;
    fn join(&self, other: &Self) -> Self;
}

#[derive(Clone)]
pub(crate) struct Range { low: i32, high: i32 }

impl Range {
    pub(crate) fn new(low: i32, high: i32) -> Self {
        assert!(low <= high);
        Range { low, high }
    }
}

impl Lattice for Range {
    fn leq(&self, other: &Self) -> bool { other.low <= self.low && self.high <= other.high }
    fn join(&self, other: &Self) -> Self {
        Range { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

#[derive(Clone)]
struct Environment<V>(BTreeMap<u8, V>);

impl<V: Lattice> Environment<V> {
    fn bottom() -> Self { Environment(BTreeMap::new()) }
    fn set(&mut self, name: u8, value: V) { self.0.insert(name, value); }
    fn leq(&self, other: &Self) -> bool {
        self.0.iter().all(|(name, value)| other.0.get(name).is_some_and(|it| value.leq(it)))
    }
    fn join_with(&mut self, other: &Self) {
        for (name, value) in &other.0 {
            let joined = self.0.get(name).map_or(value.clone(), |it| it.join(value));
            self.0.insert(*name, joined);
        }
    }
}
";

#[test]
fn private_generic_domains_get_witnesses_that_detect_every_named_mutant() {
    let fixture = Fixture::with_tests("#[test]\nfn nothing() {}\n");
    fixture
        .append("src/lib.rs", "mod environment;\n")
        .write("src/environment.rs", ENVIRONMENT);
    let choice = ["--operator", "leq-true", "-f", "environment.rs"];
    let judging = fixture.judge(&choice);
    let functions = Vec::from_iter(
        missed(&judging.results)
            .into_iter()
            .map(|it| &it["function"]),
    );
    assert!(
        functions
            .iter()
            .any(|it| *it == "environment::Environment::join_with")
    );
    expose(&fixture, &["--apply"]).0.exits(0);
    fixture.judge(&choice).run.exits(0);
}

/// Two domains, so two tests.
fn two_domains(ending: &str) -> Fixture {
    let fixture = Fixture::with_tests("#[test]\nfn nothing() {}\n");
    let source = fixture.read("src/lib.rs");
    let other = "#[derive(Clone, Debug, PartialEq)]\npub struct Flags(pub u8);\n\
        impl Flags {\n\
            pub fn leq(&self, other: &Self) -> bool { self.0 & !other.0 == 0 }\n\
            pub fn join(&self, other: &Self) -> Self { Flags(self.0 | other.0) }\n\
        }\n";
    fixture.write("src/lib.rs", format!("{source}{other}{ending}"));
    fixture.commit("start").judge(&[]).run.exits(2);
    fixture
}

#[test]
fn witnesses_join_the_test_module_of_their_file_in_any_order() {
    // It hides `State`, and the file does not end in a newline.
    let tests = "#[cfg(test)]\nmod checks {\n    use super::*;\n    struct State;\n} // checks";
    for ending in [tests, ""] {
        let fixture = two_domains(ending);
        let (_, results) = expose(&fixture, &["--apply"]);
        let applied = fixture.read("src/lib.rs");
        assert_eq!(applied.matches("#[cfg(test)]").count(), 1, "{applied}");
        fixture.git(&["stash"]);

        let patches = missed(&results).into_iter();
        let patches = BTreeSet::from_iter(patches.map(|it| it["witness"]["patch"].as_str()));
        assert_eq!(patches.len(), applied.matches("#[test]").count());
        assert!(patches.len() > 1);
        for patch in patches {
            let patch = fixture.outside("out").join(patch.unwrap());
            fixture.git(&["apply", patch.to_str().unwrap()]);
        }
        fixture.judge(&[]).run.exits(0);
        fixture.write("src/lib.rs", applied).judge(&[]).run.exits(0);
    }
}
