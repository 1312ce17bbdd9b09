//! SARIF and annotations keep to what GitHub's documentation asks for.

use std::collections::BTreeSet;

use mutate_model::{Budget, OperatorInfo, RunResults, Shard, Verdict};
use mutate_report::Report;
use serde_json::Value;

use crate::support::{audit, sample};

fn run_of(results: &RunResults, catalogue: &[OperatorInfo]) -> Value {
    let log: Value = Report::new(results).sarif(catalogue).parse().unwrap();
    log["runs"][0].clone()
}

fn alerts(results: &RunResults) -> Vec<Value> {
    run_of(results, &[])["results"].as_array().unwrap().clone()
}

#[test]
fn each_alert_has_a_fingerprint_of_its_own_that_lasts_when_lines_move() {
    let fingerprints = |results: &RunResults| -> BTreeSet<String> {
        let hash = |it: &Value| it["partialFingerprints"]["primaryLocationLineHash"].clone();
        (alerts(results).iter().map(hash))
            .map(|it| it.as_str().unwrap().to_owned())
            .collect()
    };
    let mut moved = audit();
    moved.mutants.iter_mut().for_each(|it| it.mutant.line += 40);
    moved.run.unexamined[0].lines = vec![52];
    moved.run.unjoined_fields[0].field.line += 40;
    assert_eq!(fingerprints(&audit()).len(), alerts(&audit()).len());
    assert_eq!(fingerprints(&audit()), fingerprints(&moved));
}

#[test]
fn paths_are_encoded_and_start_at_the_repositorys_root() {
    let mut results = sample();
    let uri = "/locations/0/physicalLocation/artifactLocation/uri";
    assert_eq!(
        alerts(&results)[0].pointer(uri).unwrap(),
        "rust/src/interval.rs"
    );
    results.mutants[0].mutant.file = "../a b/é.rs".to_owned();
    assert_eq!(alerts(&results)[0].pointer(uri).unwrap(), "a%20b/%C3%A9.rs");
}

#[test]
fn every_rule_is_described_within_the_limit_whether_or_not_the_catalogue_knows_it() {
    let wordy = OperatorInfo {
        name: "join-drop",
        summary: "very ".repeat(300).leak(),
        documentation: "",
        absent: "",
        exposed_by: "a law",
    };
    let run = run_of(&audit(), &[wordy]);
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    for alert in run["results"].as_array().unwrap() {
        assert!(
            rules.iter().any(|rule| rule["id"] == alert["ruleId"]),
            "{alert}"
        );
    }
    for rule in rules {
        for key in ["shortDescription", "fullDescription", "help"] {
            let length = rule[key]["text"].as_str().unwrap().chars().count();
            assert!((1..=1000).contains(&length), "{rule}");
        }
    }
}

#[test]
fn an_accepted_mutant_is_no_alert_and_only_what_fails_is_an_error() {
    let run = run_of(&sample(), &[]);
    assert!(!run["results"].to_string().contains("7902699be42c"));
    assert!(!run["results"].to_string().contains("suppressions"));
    assert!(
        run["properties"]["accepted"]
            .to_string()
            .contains("7902699be42c")
    );

    let levels = Vec::from_iter(alerts(&audit()).iter().map(|it| it["level"].to_string()));
    let count = |level: &str| levels.iter().filter(|it| it.contains(level)).count();
    assert_eq!([count("error"), count("warning"), count("note")], [3, 2, 5]);
}

#[test]
fn a_run_that_may_lack_old_gaps_does_not_pass_for_a_whole_analysis() {
    let is_whole = |results: &RunResults| {
        run_of(results, &[])["invocations"][0]["executionSuccessful"] == true
    };
    assert!(is_whole(&sample()) && is_whole(&audit()));
    let ways: [fn(&mut RunResults); 6] = [
        |it| it.mutants.clear(),
        |it| {
            it.mutants
                .retain(|it| it.judgement.verdict == Verdict::Invalid)
        },
        |it| it.run.interrupted = true,
        |it| it.run.partial = true,
        |it| it.run.shard = Some(Shard { index: 1, count: 2 }),
        |it| {
            let left = it.mutants.remove(0).judged.mutant;
            it.run.budget.insert(Budget::default()).left.push(left);
        },
    ];
    for (number, way) in ways.into_iter().enumerate() {
        let mut results = sample();
        way(&mut results);
        assert!(!is_whole(&results), "way {number}");
    }
}

#[test]
fn an_annotation_names_its_file_from_the_repositorys_root() {
    let printed = Report::new(&sample()).annotations();
    assert_eq!(printed.lines().count(), 3, "{printed}");
    assert!(printed.starts_with(
        "::error file=rust/src/interval.rs,line=4,endLine=4,\
         title=Missed (reached)%3A join-drop 6b86b273ff34::The join keeps only"
    ));
}

#[test]
fn beyond_ten_annotations_of_a_level_the_first_gives_the_total() {
    let firsts = |copies: usize| {
        let mut results = audit();
        let pair = [4, 5].map(|at| results.mutants[at].clone());
        results.mutants = pair.iter().cycle().take(2 * copies).cloned().collect();
        results.run.broken_laws.clear();
        results.run.unexamined.clear();
        results.run.unjoined_fields.clear();
        let printed = Report::new(&results).annotations();
        ["::error ", "::warning "].map(|level| {
            printed
                .lines()
                .find(|it| it.starts_with(level))
                .unwrap()
                .to_owned()
        })
    };
    assert!(firsts(10).iter().all(|it| it.contains(" file=")));
    assert!(firsts(11).iter().all(|it| it.contains("shows 9 of the 11")));
}
