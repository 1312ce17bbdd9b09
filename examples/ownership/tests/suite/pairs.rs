//! Near neighbours: an unsafe program and a safe one that differ in one place.

use std::collections::BTreeSet;

use mutate_oracle::Programs;
use ownership::{Partitioning, Verdict};

use crate::machine::{CATEGORIES, Case, DOUBLE_RELEASE, LEAK, USE_AFTER_RELEASE, search};
use crate::soundness::{analysis, assert_sound, case, main_of};

/// Fills the `_` in `template` each way. The machine and the analysis must both find just
/// `categories` in the first program, and nothing in the second.
#[track_caller]
fn pair(categories: &[&str], template: &str, unsafe_part: &str, safe_part: &str) {
    let cases = [unsafe_part, safe_part].map(|part| main_of(&template.replace('_', part)));
    compare(categories, cases);
}

#[track_caller]
fn compare(categories: &[&str], cases: [Case; 2]) {
    assert_sound(&Programs::listed(cases.clone()), Partitioning::ByOutcome);
    let expectations = [(categories, Verdict::Unsafe), (&[], Verdict::Safe)];
    for (case, (expected, verdict)) in cases.iter().zip(expectations) {
        let expected = BTreeSet::from_iter(expected.iter().copied());
        let happens = |category: &&str| search(case, category, 4).counterexample().is_some();
        let happened: BTreeSet<_> = CATEGORIES.into_iter().filter(happens).collect();
        assert_eq!(happened, expected, "the machine, on\n{case:?}");
        let report = analysis(&case.program, Partitioning::ByOutcome).report;
        let found: BTreeSet<_> = report
            .findings
            .iter()
            .map(|found| found.category.code())
            .collect();
        assert_eq!(
            (found, report.verdict()),
            (expected, verdict),
            "the analysis, on\n{case:?}"
        );
    }
}

#[test]
fn a_resource_is_released_once_and_after_its_last_use() {
    pair(
        &[USE_AFTER_RELEASE],
        "a = acquire; _ ",
        "release a; use a;",
        "use a; release a;",
    );
    pair(
        &[DOUBLE_RELEASE],
        "a = acquire; _ release a;",
        "release a;",
        "use a;",
    );
    pair(&[LEAK], "a = acquire; _ a;", "use", "release");
    pair(
        &[LEAK],
        "a = acquire; _ a = acquire; release a;",
        "",
        "release a;",
    );
}

#[test]
fn aliases_share_a_resource_and_distinct_resources_do_not() {
    pair(
        &[DOUBLE_RELEASE],
        "a = acquire; b = _ ; release a; release b;",
        "a",
        "acquire",
    );
    pair(
        &[USE_AFTER_RELEASE],
        "a = acquire; b = a; _ ",
        "release b; use a;",
        "use a; release b;",
    );
    pair(
        &[USE_AFTER_RELEASE],
        "a = acquire; b = acquire; drain(a, _ ); release b;",
        "a",
        "b",
    );
}

#[test]
fn a_consuming_callee_releases_and_a_borrowing_one_does_not() {
    pair(
        &[DOUBLE_RELEASE],
        "a = acquire; _ (a); release a;",
        "close",
        "read",
    );
    pair(&[LEAK], "a = acquire; _ (a);", "read", "close");
    pair(
        &[USE_AFTER_RELEASE],
        "a = acquire; _ ",
        "close(a); read(a);",
        "read(a); close(a);",
    );
}

#[test]
fn a_guarded_callee_releases_only_when_it_succeeds() {
    pair(
        &[DOUBLE_RELEASE],
        "a = acquire; attempt(a); _ ",
        "release a;",
        "if failed { release a; }",
    );
    pair(
        &[LEAK],
        "a = acquire; attempt(a); if failed { _ a; }",
        "use",
        "release",
    );
}

#[test]
fn an_unknown_callee_may_release_its_argument_and_return_a_resource() {
    let guarded = "a = acquire; try { _ (a); } finally { release a; }";
    pair(&[DOUBLE_RELEASE, LEAK], guarded, "mystery", "read");
}

#[test]
fn an_escaped_resource_is_the_runtimes_to_release() {
    pair(
        &[DOUBLE_RELEASE],
        "a = acquire; escape a; _ a;",
        "release",
        "use",
    );
    pair(
        &[DOUBLE_RELEASE],
        "a = acquire; keep(a); _ a;",
        "release",
        "use",
    );
    pair(&[LEAK], "a = acquire; _ ", "if * { keep(a); }", "keep(a);");
}

#[test]
fn a_returned_resource_is_the_callers_to_release() {
    pair(&[LEAK], "a = open(); _ a;", "use", "release");
    pair(&[LEAK], "a = acquire; return _ ;", "", "a");
    pair(
        &[DOUBLE_RELEASE],
        "a = acquire; b = _ ; release a; release b;",
        "same(a)",
        "open()",
    );
}

#[test]
fn both_sides_of_a_branch_count() {
    pair(
        &[LEAK],
        "a = acquire; if * { release a; } else { _ a; }",
        "use",
        "release",
    );
    pair(
        &[USE_AFTER_RELEASE],
        "a = acquire; if * { release a; _ } else { escape a; } use a;",
        "",
        "return;",
    );
}

#[test]
fn every_round_of_a_loop_counts() {
    pair(
        &[DOUBLE_RELEASE],
        "a = acquire; while * { release a; _ } release a;",
        "",
        "return;",
    );
    pair(&[LEAK], "while * { a = acquire; _ a; }", "use", "release");
}

#[test]
fn a_counter_decides_which_branches_can_be_taken() {
    let counting = "a = acquire; n = 0; while * { n += 1; } if n _ { release a; } release a;";
    pair(&[DOUBLE_RELEASE], counting, ">= 3", "< 0");
    pair(
        &[LEAK],
        "a = acquire; n = 9; while n >= 1 { n -= 1; } if n < _ { release a; }",
        "0",
        "1",
    );
}

#[test]
fn an_early_return_skips_all_but_finally() {
    pair(
        &[LEAK],
        "a = acquire; if * { _ return; } release a;",
        "",
        "release a;",
    );
    pair(
        &[LEAK],
        "a = acquire; try { if * { fail; } } _ { release a; }",
        "catch { } if *",
        "finally",
    );
    pair(
        &[DOUBLE_RELEASE],
        "a = acquire; try { _ a; return; } finally { release a; }",
        "release",
        "use",
    );
}

#[test]
fn an_exception_skips_all_but_its_handlers() {
    pair(
        &[LEAK],
        "a = acquire; try { risky(); } _ release a;",
        "finally { }",
        "catch { }",
    );
    pair(
        &[LEAK],
        "a = acquire; try { risky(); release a; } catch { _ throw; }",
        "",
        "release a;",
    );
    pair(
        &[DOUBLE_RELEASE],
        "a = acquire; try { _ } catch { release a; }",
        "release a; risky();",
        "risky(); release a;",
    );
}

/// Like [`pair`], for a `main` that calls `f`, whose definition holds the `_`.
#[track_caller]
fn callee_pair(category: &str, callee: &str, body: &str, unsafe_part: &str, safe_part: &str) {
    let program = |part| {
        case(&format!(
            "{} fn main() {{ {body} }}",
            callee.replace('_', part)
        ))
    };
    compare(&[category], [unsafe_part, safe_part].map(program));
}

#[test]
fn every_function_is_analyzed_whether_or_not_the_first_calls_it() {
    let main = "a = acquire; use a;";
    let report = analysis(
        &case(&format!("fn first() {{ }} fn main() {{ {main} }}")).program,
        Partitioning::ByOutcome,
    )
    .report;
    assert_eq!(report.verdict(), Verdict::Unsafe);
}

#[test]
fn a_callee_may_return_any_of_several_values() {
    let either = "fn f(g, h) { r = g; if * { r = _; } return r; }";
    let body = "a = acquire; b = acquire; release b; c = f(a, b); use c; release a;";
    callee_pair(USE_AFTER_RELEASE, either, body, "h", "g");
}

#[test]
fn a_callee_accesses_every_resource_that_a_handle_may_hold() {
    let either = "fn f(g, h) { r = g; if * { r = _; } use r; }";
    let body = "a = acquire; b = acquire; release b; f(a, b); release a;";
    callee_pair(USE_AFTER_RELEASE, either, body, "h", "g");
}

#[test]
fn a_callee_accesses_every_argument_of_its_own_calls() {
    let forwards = "fn f(g, h) { drain(g, _); }";
    let body = "a = acquire; b = acquire; release b; f(a, b);";
    let safe = "fn f(g, h) { release g; }";
    let program = |callee: &str| {
        case(&format!(
            "{} fn main() {{ {body} }}",
            callee.replace('_', "h")
        ))
    };
    compare(&[USE_AFTER_RELEASE], [forwards, safe].map(program));
}

#[test]
fn a_callee_may_return_no_resource() {
    let maybe = "fn f(g) { if * { r = g; } _ return r; }";
    callee_pair(
        LEAK,
        maybe,
        "a = acquire; b = f(a); release b;",
        "",
        "r = g;",
    );
}

#[test]
fn a_callee_may_return_a_resource_from_an_earlier_round_of_its_loop() {
    let older = "fn f() { a = acquire; n = 0; while n < 2 { b = a; a = acquire; n += 1; } release a; return b; } fn main() { c = f(); }";
    let case = case(older);
    assert_sound(&Programs::listed([case]), Partitioning::ByOutcome);
}

#[test]
fn a_result_that_a_finally_block_overtakes_is_not_returned() {
    let overtaken = "fn f() { a = acquire; try { return a; } finally { _ } }";
    callee_pair(
        LEAK,
        overtaken,
        "b = f(); release b;",
        "if * { throw; }",
        "",
    );
}

#[test]
fn an_unknown_callee_may_fail_or_return_nothing() {
    for body in [
        "a = acquire; poll(); if failed { release a; } release a;",
        "a = acquire; b = a; b = poll(); if ok { release b; }",
    ] {
        assert_sound(&Programs::listed([main_of(body)]), Partitioning::ByOutcome);
    }
}

#[test]
fn a_callee_does_not_bring_a_released_resource_back() {
    let body = "a = acquire; release a; keep(a); use a;";
    assert_sound(&Programs::listed([main_of(body)]), Partitioning::ByOutcome);
}

#[test]
fn a_pending_result_is_not_confused_with_a_later_resource_from_its_line() {
    let source = "fn f() { a = acquire; try { return a; } finally { b = acquire; release b; } }\nfn main() {\nc = f();\n}";
    let report = analysis(
        &Case::parse(source.to_owned()).unwrap().program,
        Partitioning::ByOutcome,
    )
    .report;
    assert!(
        report
            .findings
            .iter()
            .any(|it| it.line == 3 && it.category.code() == LEAK)
    );
}

#[test]
fn the_first_statement_of_a_function_is_checked() {
    let report = analysis(
        &case("fn f(h) { asm h; } fn main() { }").program,
        Partitioning::ByOutcome,
    )
    .report;
    assert_eq!(report.verdict(), Verdict::Incomplete);
}
