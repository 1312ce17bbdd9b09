//! Users' text stays text in every format.

use std::path::Path;

use mutate_model::{
    Audit, Change, LostRequirement, LostSite, Review, ReviewKind, RunResults, Verdict,
};
use mutate_report::{Report, Style, listing, plain};
use pulldown_cmark::{Event, Options, Parser};
use serde_json::Value;

use crate::support::{audit, sample};

const HOSTILE: &str = "<script>x</script> | ``` \x1b[2J ##[error] [a](b)\n::error::x";

/// The sample as an audit, with `HOSTILE` wherever a user's text can land.
fn hostile() -> RunResults {
    let text = || HOSTILE.to_owned();
    let review = || {
        Some(Review {
            kind: ReviewKind::Known,
            reason: text(),
        })
    };
    let mut results = sample();
    for judged in &mut results.mutants {
        let judged = &mut judged.judged;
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
    let run = &mut results.run.info;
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
    with_every_new_field(results)
}

/// Adds the audit sample's wide mutants and other findings, with `HOSTILE` in their text.
fn with_every_new_field(mut results: RunResults) -> RunResults {
    fn poison(value: &mut Value, key: &str) {
        let is_users = [
            "case",
            "checks",
            "description",
            "domain",
            "field",
            "file",
            "function",
            "law",
            "patch",
            "paths",
            "pattern",
            "taken_from",
            "test",
        ];
        match value {
            Value::Object(members) => members.iter_mut().for_each(|(key, it)| poison(it, key)),
            Value::Array(items) => items.iter_mut().for_each(|it| poison(it, key)),
            Value::String(text) if is_users.contains(&key) => *text = HOSTILE.to_owned(),
            _ => {}
        }
    }
    let mut audit = serde_json::to_value(audit()).unwrap();
    poison(&mut audit, "");
    let mut audit: RunResults = serde_json::from_value(audit).unwrap();
    audit.run.info = results.run.info;
    audit.mutants.append(&mut results.mutants);
    audit
}

fn hostile_file(_: &str) -> Option<String> {
    Some(format!(
        "@@ -1,2 +1,2 @@\n ::error::x\n ```\n-{HOSTILE}\n+{HOSTILE}\n"
    ))
}

#[test]
fn no_output_holds_a_terminal_escape_or_a_ci_command_of_the_users() {
    let results = hostile();
    let report = Report::new(&results);
    let mutants: Vec<_> = results.mutants.iter().map(|it| it.mutant.clone()).collect();
    let mut outputs = vec![
        report.markdown(&hostile_file),
        report.html(&hostile_file),
        report.sarif(&[]),
        report.stryker(&hostile_file),
    ];
    for width in (0..=100).step_by(5).chain(61..69) {
        let style = Style {
            width,
            colour: false,
        };
        let in_full = report.clone().all_rows(true).table(style);
        outputs.extend([report.table(style), in_full, listing(&mutants, style)]);
        let shown = |judged| report.show(judged, &hostile_file, Path::new(HOSTILE), style);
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
    let page = Report::new(&hostile()).markdown(&hostile_file);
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
    let page = Report::new(&hostile()).html(&hostile_file);
    assert_eq!(page.matches("<script").count(), 1);
    assert!(page.contains("&lt;script&gt;x&lt;/script&gt;"));
}

#[test]
fn each_annotation_is_one_command() {
    let printed = Report::new(&hostile()).annotations();
    assert!(printed.matches("<script>").count() > 10, "{printed}");
    for line in printed.lines() {
        let (command, _) = line.strip_prefix("::").unwrap().split_once("::").unwrap();
        assert!(
            command.contains("title=") && !line.contains(char::is_control),
            "{line}"
        );
    }
}

#[test]
fn plain_defuses_commands_and_leaves_rust_paths_alone() {
    assert_eq!(plain("::error::x ##[group]y"), "\\::error::x ##\\[group]y");
    assert_eq!(plain("a\n\x1b[2J\u{202e}"), "a\\n\\u{1b}[2J\\u{202e}");
    let paths = "std::error::Error, ::std::mem::swap and <T as U>::é";
    assert_eq!(plain(paths), paths);
}
