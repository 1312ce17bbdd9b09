//! What the Markdown and the HTML say, and that every format gives the same counts.

use expect_test::expect_file;
use mutate_model::{Results, Verdict};
use mutate_report::{Report, Style};
use serde_json::Value;

use crate::support::{audit, read, read_audit, sample};

const STYLE: Style = Style {
    width: 100,
    colour: false,
};

#[test]
fn the_markdown_reads_as_expected() {
    expect_file!["../data/report.md"].assert_eq(&Report::new(&sample()).markdown(&read));
    expect_file!["../data/audit.md"].assert_eq(&Report::new(&audit()).markdown(&read_audit));
}

#[test]
fn the_markdown_of_a_large_run_fits_in_a_comment_and_says_what_it_left_out() {
    let mut results = audit();
    let rows = [results.mutants, sample().mutants].concat();
    results.mutants = rows.iter().cycle().take(3000).cloned().collect();
    results.run.unexamined = vec![results.run.unexamined[0].clone(); 200];
    results.run.warnings = vec!["a warning".repeat(20); 200];
    let page = Report::new(&results).markdown(&read);
    assert!(page.len() < 65_536, "{}", page.len());
    assert_eq!(page.matches(" more are in ").count(), 7);
}

#[test]
fn every_document_states_the_run_its_limits_and_conclusion() {
    let results = sample();
    let report = Report::new(&results);
    for page in [
        report.markdown(&read),
        report.html(&read),
        report.sarif(&[]),
    ] {
        for fact in [
            "76a324fe0b1c2d3e4f5a6b7c8d9e0f1a2b3c4d5e, with uncommitted changes",
            "rustc 1.95.0",
            "cargo test --lib",
            "no release of a resource was found",
            "Code inside macros is not mutated",
            "The tests have 2 gaps",
        ] {
            assert!(page.contains(fact), "no {fact:?} in {page}");
        }
    }
}

#[test]
fn every_format_of_an_audit_says_what_it_did_not_examine() {
    let results = audit();
    let report = Report::new(&results);
    let (markdown, html) = (report.markdown(&read_audit), report.html(&read_audit));
    let annotations = report.annotations();
    for page in [
        &report.table(STYLE),
        &markdown,
        &html,
        &report.sarif(&[]),
        &annotations,
    ] {
        for fact in [
            "Not examined",
            "no mutant on changed line 12",
            "Instr::Call(",
            "Unjoined field",
            "Broken law",
            "wide",
            "dvisory",
        ] {
            assert!(page.contains(fact), "no {fact:?} in {page}");
        }
        assert_eq!(
            page.contains("Guessed core: src/flow, src/state.rs."),
            *page != annotations
        );
    }
}

#[test]
fn every_format_gives_the_same_counts() {
    let results = audit();
    let report = Report::new(&results);
    let counts = [2, 7, 0, 1, 0];
    let spaced = |text: String| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(spaced(report.table(STYLE)).contains(" all 2 7 0 1 0 "));
    assert!((report.markdown(&read_audit)).contains("| all | 2 | 7 | 0 | 1 | 0 |"));

    let html = report.html(&read_audit);
    let sarif: Value = report.sarif(&[]).parse().unwrap();
    let stryker = report.stryker(&read_audit);
    let statuses = [
        "Killed",
        "Survived NoCoverage",
        "CompileError",
        "Ignored",
        "RuntimeError",
    ];
    for ((verdict, count), statuses) in Verdict::ALL.iter().zip(counts).zip(statuses) {
        assert_eq!(
            html.contains(&format!("<b>{count}</b> {verdict}<")),
            count > 0
        );
        assert_eq!(
            sarif["runs"][0]["properties"]["counts"][verdict.to_string()],
            count
        );
        let with = |status| {
            stryker
                .matches(&format!("\"status\": \"{status}\""))
                .count()
        };
        assert_eq!(statuses.split(' ').map(with).sum::<usize>(), count);
    }
}

#[test]
fn an_equivalent_mutant_is_never_counted_as_a_gap() {
    // Two mutants were gaps at the base, and a review has since found one of them Equivalent.
    let results = audit();
    let report = Report::new(&results);
    assert!((report.table(STYLE)).contains("Gaps and Infra-errors that the base had too: 1."));
    assert!((report.markdown(&read_audit)).contains("Also in the base (1)"));
    assert!(!report.sarif(&[]).contains("333333333333"));
}

#[test]
fn the_first_releases_functions_render_the_same_pages() {
    let results = sample();
    let (report, old) = (Report::new(&results), Results::from(results.clone()));
    assert_eq!(mutate_report::table(&old, STYLE), report.table(STYLE));
    assert_eq!(mutate_report::markdown(&old, &read), report.markdown(&read));
    assert_eq!(mutate_report::html(&old, &read), report.html(&read));
    assert_eq!(mutate_report::sarif(&old, &[]), report.sarif(&[]));
    assert_eq!(mutate_report::annotations(&old), report.annotations());
    let (result, out) = (&results.mutants[0], "out".as_ref());
    let patch = read(&result.patch).unwrap();
    let shown = mutate_report::show(&old, result, &patch, out, STYLE);
    assert_eq!(shown, report.show(result, &read, out, STYLE));
}
