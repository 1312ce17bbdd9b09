//! What the terminal reports say, and that they fit.

mod support;

use std::path::Path;

use expect_test::expect_file;
use mutate_model::Verdict;
use mutate_report::{Style, listing, plain, show, table};
use support::sample;
use unicode_width::UnicodeWidthStr;

const STYLE: Style = Style {
    width: 100,
    colour: false,
};

#[test]
fn the_table_reads_as_expected_at_100_columns() {
    let printed = table(&sample(), STYLE);
    expect_file!["data/table.txt"].assert_eq(&printed);
}

#[test]
fn no_line_is_wider_than_the_terminal() {
    let results = sample();
    let mutants: Vec<_> = results.mutants.iter().map(|it| it.mutant.clone()).collect();
    for width in [80, 100, 140] {
        let style = Style { width, ..STYLE };
        for line in (table(&results, style) + &listing(&mutants, style)).lines() {
            assert!(line.width() <= width, "{width}: {line}");
        }
    }
}

#[test]
fn colour_appears_only_when_asked_for() {
    assert!(!table(&sample(), STYLE).contains('\x1b'));
    assert!(
        table(
            &sample(),
            Style {
                colour: true,
                ..STYLE
            }
        )
        .contains('\x1b')
    );
}

#[test]
fn a_run_without_gaps_claims_no_more_than_it_judged() {
    let mut results = sample();
    results
        .mutants
        .retain(|it| it.judgement.verdict == Verdict::Detected);
    assert!(table(&results, STYLE).ends_with("No gap was found among the 2 mutants judged.\n"));
    results.mutants.clear();
    assert!(table(&results, STYLE).ends_with("says nothing about the tests.\n"));
}

#[test]
fn show_gives_the_diff_the_counterexample_and_a_quoted_replay() {
    let results = sample();
    let patch = "--- a/x\n+++ b/x\n@@ -3 +3 @@\n-lo: self.lo.min(other.lo),\n+lo: self.lo,\n";
    let printed = show(
        &results,
        &results.mutants[1],
        patch,
        Path::new("out"),
        STYLE,
    );
    expect_file!["data/show.txt"].assert_eq(&printed);
}

#[test]
fn plain_defuses_commands_and_leaves_rust_paths_alone() {
    assert_eq!(plain("::error::x ##[group]y"), "\\::error::x ##\\[group]y");
    assert_eq!(plain("a\n\x1b[2J\u{202e}"), "a\\n\\u{1b}[2J\\u{202e}");
    let paths = "std::error::Error, ::std::mem::swap and <T as U>::é";
    assert_eq!(plain(paths), paths);
}
