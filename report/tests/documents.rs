//! What the Markdown, HTML, SARIF and annotations say, and that users' text stays text in them.

mod support;

use std::path::Path;

use expect_test::expect_file;
use mutate_model::{
    Audit, Change, LostRequirement, LostSite, Results, Review, ReviewKind, Verdict,
};
use mutate_report::{Style, annotations, html, listing, markdown, sarif, show, table};
use pulldown_cmark::{Event, Options, Parser};
use serde_json::Value;
use support::{read, sample};

const HOSTILE: &str = "<script>x</script> | ``` \x1b[2J ##[error] [a](b)\n::error::x";

/// The sample as an audit, with `HOSTILE` wherever a user's text can land.
fn hostile() -> Results {
    let text = || HOSTILE.to_owned();
    let review = || {
        Some(Review {
            kind: ReviewKind::Known,
            reason: text(),
        })
    };
    let mut results = sample();
    for judged in &mut results.mutants {
        let (mutant, judgement) = (&mut judged.mutant, &mut judged.judgement);
        (mutant.file, mutant.function, mutant.description) = (text(), text(), text());
        (mutant.note, judgement.detail) = (Some(text()), Some(text()));
        judgement.detected_by.fill_with(text);
        judgement.reached_by.fill_with(text);
        if let Some(found) = &mut judgement.counterexample {
            (found.check, found.case) = (text(), text());
        }
        judged.accepted = judged.accepted.take().and(review());
        judged.standing.lapsed = review();
        judged.standing.change = Some(match judgement.verdict {
            Verdict::Detected => Change::NewlyDetected,
            _ => Change::NewGap,
        });
    }
    let run = &mut results.run;
    (run.commands, run.replay_args) = (vec![text()], vec![text()]);
    (run.warnings, run.excluded_tests) = (vec![text()], vec![text()]);
    run.lost_requirements = vec![LostRequirement {
        id: text(),
        verdict: None,
    }];
    let mutant = results.mutants[0].mutant.clone();
    run.audit = Some(Audit {
        base: text(),
        lost_sites: vec![LostSite {
            mutant,
            accepted: review(),
        }],
        ..Audit::default()
    });
    results
}

fn hostile_file(_: &str) -> Option<String> {
    Some(format!("@@ -1,2 +1,2 @@\n ::error::x\n ```\n-{HOSTILE}\n"))
}

#[test]
fn no_output_holds_a_terminal_escape_or_a_ci_command_of_the_users() {
    let results = hostile();
    let patch = hostile_file("").unwrap();
    let mutants: Vec<_> = results.mutants.iter().map(|it| it.mutant.clone()).collect();
    let mut outputs = vec![
        markdown(&results, &hostile_file),
        html(&results, &hostile_file),
        sarif(&results, &[]),
    ];
    for width in 60..=100 {
        let style = Style {
            width,
            colour: false,
        };
        outputs.extend([table(&results, style), listing(&mutants, style)]);
        let shown = |judged| show(&results, judged, &patch, Path::new(HOSTILE), style);
        outputs.extend(results.mutants.iter().map(shown));
    }
    for output in &outputs {
        assert!(output.contains("script"), "the text is lost: {output}");
        for line in output.lines() {
            let is_command = line.trim_start().starts_with("::") || line.contains("##[");
            assert!(!is_command && !line.contains(char::is_control), "{line}");
        }
    }
}

#[test]
fn a_markdown_parser_finds_no_markup_of_the_users() {
    let page = markdown(&hostile(), &hostile_file);
    let mut text = String::new();
    for event in Parser::new_ext(&page, Options::ENABLE_TABLES) {
        match event {
            Event::Html(tag) | Event::InlineHtml(tag) => assert!(!tag.contains("script"), "{tag}"),
            Event::Start(tag) => assert!(!matches!(tag, pulldown_cmark::Tag::Link { .. })),
            Event::Text(part) => text += &part,
            _ => {}
        }
    }
    assert!(text.contains(r"<script>x</script> | ``` \u{1b}[2J ##[error] [a](b)\n::error::x"));
}

#[test]
fn the_html_holds_only_its_own_script() {
    let page = html(&hostile(), &hostile_file);
    assert_eq!(page.matches("<script").count(), 1);
    assert!(page.contains("&lt;script&gt;x&lt;/script&gt;"));
}

#[test]
fn each_annotation_is_one_command_on_a_path_from_the_repositorys_root() {
    let printed = annotations(&sample());
    assert_eq!(printed.lines().count(), 3, "{printed}");
    assert!(printed.contains(
        "::error file=rust/src/interval.rs,line=4,endLine=4,\
         title=Missed (reached)%3A join-drop 6b86b273ff34::The join keeps only"
    ));
    let printed = annotations(&hostile());
    assert_eq!(printed.lines().count(), 5, "{printed}");
    for line in printed.lines() {
        let (properties, _) = line
            .strip_prefix("::error ")
            .unwrap()
            .split_once("::")
            .unwrap();
        assert!(
            properties.contains("title=") && !line.contains(char::is_control),
            "{line}"
        );
    }
}

#[test]
fn the_markdown_reads_as_expected() {
    let printed = markdown(&sample(), &read);
    expect_file!["data/report.md"].assert_eq(&printed);
}

#[test]
fn the_markdown_of_a_large_run_fits_in_a_comment_and_says_what_it_left_out() {
    let mut results = sample();
    results.mutants = results.mutants.iter().cycle().take(7000).cloned().collect();
    let page = markdown(&results, &read);
    assert!(page.len() < 65_536, "{}", page.len());
    assert_eq!(page.matches(" more are in ").count(), 2);
}

#[test]
fn every_document_states_its_circumstances_limits_and_conclusion() {
    let results = sample();
    for page in [
        markdown(&results, &read),
        html(&results, &read),
        sarif(&results, &[]),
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
fn sarif_keeps_a_fingerprint_when_lines_move_and_encodes_its_paths() {
    let results_of = |results: &Results| {
        let log: Value = serde_json::from_str(&sarif(results, &[])).unwrap();
        log["runs"][0]["results"].as_array().unwrap().clone()
    };
    let mut moved = sample();
    moved.mutants.truncate(1);
    let before = results_of(&moved);
    moved.mutants[0].mutant.line += 40;
    moved.mutants[0].mutant.file = "../a b/é.rs".to_owned();
    let after = results_of(&moved);

    assert_eq!(
        before[0]["partialFingerprints"]["mutantId/v1"],
        "6b86b273ff34"
    );
    assert_eq!(
        before[0]["partialFingerprints"],
        after[0]["partialFingerprints"]
    );
    let uri = "/locations/0/physicalLocation/artifactLocation/uri";
    assert_eq!(before[0].pointer(uri).unwrap(), "rust/src/interval.rs");
    assert_eq!(after[0].pointer(uri).unwrap(), "a%20b/%C3%A9.rs");
}
