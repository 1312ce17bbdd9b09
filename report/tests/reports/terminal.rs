//! What the terminal reports say, and that they fit.

use std::path::Path;

use expect_test::expect_file;
use mutate_model::{MutantId, MutantResult, Reason, RunResults, Tier, Verdict};
use mutate_report::{Report, Style, listing, show_unjoined_field};
use unicode_width::UnicodeWidthStr;

use crate::support::{audit, read, read_audit, sample};

const STYLE: Style = Style {
    width: 100,
    colour: false,
};

fn table(results: &RunResults) -> String {
    Report::new(results).table(STYLE)
}

/// A plain run of 100 named mutants and 600 wide ones, of which a third of each tier is Missed.
fn large_run(core_is_named: bool) -> RunResults {
    let mut results = audit();
    let [detected, missed] = [0, 1].map(|at| results.mutants[at].clone());
    let mutant = |number: usize| {
        let mut result = if number.is_multiple_of(3) {
            missed.clone()
        } else {
            detected.clone()
        };
        let function = number % 60;
        result.mutant.id = MutantId::new("", "", "", "", "", number as u32);
        result.mutant.function = format!("Domain{}::operation_{function}", function / 6);
        result.tier = if number < 100 {
            Tier::Named
        } else {
            Tier::Wide
        };
        result.standing.change = None;
        result.update_advisory(core_is_named);
        result
    };
    results.mutants = (0..700).map(mutant).collect();
    results.run = sample().run;
    results
}

#[test]
fn the_table_reads_as_expected_at_100_columns() {
    expect_file!["../data/table.txt"].assert_eq(&table(&sample()));
    expect_file!["../data/audit.txt"].assert_eq(&table(&audit()));
}

#[test]
fn a_large_run_fits_in_200_lines_with_every_named_mutant() {
    for core_is_named in [false, true] {
        let results = large_run(core_is_named);
        let printed = table(&results);
        assert!(printed.lines().count() <= 200, "{printed}");
        let has_row = |it: &&MutantResult| printed.contains(it.mutant.id.as_str());
        let (named, wide) = results.mutants.split_at(100);
        assert_eq!(named.iter().filter(has_row).count(), 100);
        let left_out = 200 - wide.iter().filter(has_row).count();
        assert!(printed.contains(&format!("List the other {left_out} wide mutants")));
        assert!(printed.contains("operation_1 10/10"), "{printed}");
    }
}

#[test]
fn all_rows_lists_every_mutant_and_a_verdict_keeps_only_its_own() {
    let results = large_run(false);
    let all = Report::new(&results).all_rows(true);
    let missed = all.clone().verdicts(&[Verdict::Missed]).table(STYLE);
    let all = all.table(STYLE);
    for result in &results.mutants {
        let id = result.mutant.id.as_str();
        assert!(all.contains(id));
        assert_eq!(
            missed.contains(id),
            result.judgement.verdict == Verdict::Missed
        );
    }
}

#[test]
fn a_verdict_filter_leaves_each_functions_count_whole() {
    let results = audit();
    let printed = Report::new(&results)
        .verdicts(&[Verdict::Missed])
        .table(STYLE);
    assert!(printed.contains("transfer 1/3"), "{printed}");
}

#[test]
fn the_unreached_mutants_of_a_function_are_one_row_with_the_named_ids() {
    let mut results = large_run(true);
    results.mutants = (results.mutants.drain(..).step_by(3).skip(31).take(20)).collect();
    for result in &mut results.mutants {
        result.mutant.function = "solve".to_owned();
        result.judgement.reason = Some(Reason::NotReached);
    }
    let ids = Vec::from_iter(results.mutants[..3].iter().map(|it| it.mutant.id.as_str()));
    let printed = table(&results);
    assert_eq!(
        printed.matches("Missed (not-reached)").count(),
        1,
        "{printed}"
    );
    assert!(printed.contains("no test runs the code of 20 mutants"));
    assert!(
        printed.contains(&format!("{} and 17 wide", ids.join(" "))),
        "{printed}"
    );
}

#[test]
fn no_line_is_wider_than_the_terminal() {
    for results in [sample(), audit(), large_run(false)] {
        let mutants: Vec<_> = results.mutants.iter().map(|it| it.mutant.clone()).collect();
        for width in [80, 100, 140] {
            let style = Style { width, ..STYLE };
            let pages = Report::new(&results).table(style) + &listing(&mutants[..7], style);
            // The line on the core is left for the terminal to wrap.
            for line in pages.lines().filter(|it| !it.starts_with("Guessed core")) {
                assert!(line.width() <= width, "{width}: {line}");
            }
        }
    }
}

#[test]
fn colour_appears_only_when_asked_for() {
    let style = Style {
        colour: true,
        ..STYLE
    };
    assert!(!table(&sample()).contains('\x1b'));
    assert!(Report::new(&sample()).table(style).contains('\x1b'));
}

#[test]
fn a_run_without_gaps_claims_no_more_than_it_judged() {
    let mut results = sample();
    results
        .mutants
        .retain(|it| it.judgement.verdict == Verdict::Detected);
    assert!(table(&results).ends_with("No gap was found among the 2 mutants judged.\n"));
    results.mutants.clear();
    assert!(table(&results).ends_with("says nothing about the tests.\n"));
}

#[test]
fn an_audit_that_passes_says_what_it_leaves_open() {
    let mut results = audit();
    results.mutants.retain(|it| !it.fails());
    results.run.broken_laws.clear();
    let printed = table(&results);
    for sentence in [
        "This change makes nothing worse among the 3 mutants that can fail the run.",
        "4 wide mutants that no test detects",
        "this change leaves 1 field out of a join",
        "Changed code in 1 function was not examined; --strict fails on that.",
    ] {
        assert!(printed.contains(sentence), "no {sentence:?} in {printed}");
    }
    results.run.strict = true;
    let printed = table(&results);
    assert!(printed.contains("which fails --strict") && !printed.contains("nothing worse"));
}

#[test]
fn show_gives_the_diff_the_evidence_and_the_commands() {
    let (results, audit, out) = (sample(), audit(), Path::new("out"));
    let pages = [
        Report::new(&results).show(&results.mutants[1], &read, out, STYLE),
        Report::new(&audit).show(&audit.mutants[5], &read_audit, out, STYLE),
        show_unjoined_field(&audit.run.unjoined_fields[0], STYLE),
    ];
    expect_file!["../data/show.txt"].assert_eq(&pages.join("\n"));
}
