//! One finding in the source: a row that opens to its diff, evidence, witness and commands.

use mutate_model::{MutantResult, RunResults};

use super::elements::{badge, code, definitions, list, prose, tone_name};
use crate::ReadStored;
use crate::content::diff::{Sign, added_lines, diff_lines};
use crate::content::finding::{Finding, Status};
use crate::content::next_steps::{accept, replay};
use crate::content::wording::counterexample_parts;
use crate::text::html_text as text;

/// A card names this many tests. `results.json` has them all.
const MOST_TESTS: usize = 5;
const MOST_WITNESS_LINES: usize = 60;

pub(super) fn card(finding: &Finding, results: &RunResults, read: ReadStored) -> String {
    let result = finding.result();
    let witness = result.and_then(|it| witness(it, read));
    let mark = match finding.status {
        Status::Accepted => " · accepted",
        Status::Old => " · in the base too",
        _ if witness.is_some() => " · witness",
        _ => "",
    };
    let commands = [
        ("Accept", accept(results, finding)),
        ("Replay", result.map(|it| replay(results, &it.mutant))),
    ];
    let commands = commands.into_iter().filter_map(|(label, command)| {
        let command = text(&command?);
        Some(format!(
            "<h4>{label}</h4><pre class=\"command\">{command}</pre>"
        ))
    });
    let mut facts = vec![
        ("Id", finding.command_id().map(code).unwrap_or_default()),
        ("Verdict", text(&finding.label)),
        ("Function", code(finding.function)),
    ];
    facts.extend(result.into_iter().flat_map(tests_and_counterexample));
    format!(
        "<details class=\"mutant\" id=\"m-{id}\" data-tone=\"{tone}\" data-end=\"{end}\">\
         <summary>{badge} <span class=\"fault\">{fault}</span> <small>{tags}{mark}</small></summary>\n\
         <div class=\"card\">{diff}{evidence}{witness}{facts}{commands}</div></details>\n",
        id = text(&finding.id),
        tone = tone_name(finding.tone()),
        end = finding.place.end_line,
        badge = badge(finding),
        fault = prose(&finding.description),
        tags = text(&finding.tags()),
        diff = result.map(|it| diff(it, read)).unwrap_or_default(),
        evidence = list(finding.evidence.iter().map(|it| prose(it))),
        witness = witness.unwrap_or_default(),
        facts = definitions(facts),
        commands = String::from_iter(commands),
    )
}

/// The changed lines alone, without their shared indentation: the source round them is on screen.
fn diff(result: &MutantResult, read: ReadStored) -> String {
    let patch = read(&result.patch).unwrap_or_default();
    let mut lines = diff_lines(&patch);
    lines.retain(|line| line.sign != Sign::Context && !line.text.trim().is_empty());
    if lines.is_empty() {
        return "<p class=\"missing\">The out folder does not hold the patch.</p>".to_owned();
    }
    let indent = shared_indent(lines.iter().map(|line| line.text));
    let lines = lines.iter().map(|line| {
        let element = if line.sign == Sign::Added {
            "ins"
        } else {
            "del"
        };
        let code = text(line.text.get(indent..).unwrap_or_default());
        format!("<{element}>{code}</{element}>")
    });
    format!("<pre class=\"diff\">{}</pre>", String::from_iter(lines))
}

fn witness(result: &MutantResult, read: ReadStored) -> Option<String> {
    let patch = read(&result.exposure.witness.as_ref()?.patch)?;
    let mut lines = added_lines(&patch);
    if lines.len() > MOST_WITNESS_LINES {
        lines.truncate(MOST_WITNESS_LINES);
        lines.push("…");
    }
    let lines: Vec<String> = lines.into_iter().map(text).collect();
    Some(format!(
        "<h4>Witness: passes on your code, fails under the mutant</h4><pre class=\"witness\">{}</pre>",
        lines.join("\n")
    ))
}

fn shared_indent<'a>(lines: impl Iterator<Item = &'a str>) -> usize {
    let filled = lines.filter(|line| !line.trim().is_empty());
    let indents = filled.map(|line| line.len() - line.trim_start_matches([' ', '\t']).len());
    indents.min().unwrap_or(0)
}

fn tests_and_counterexample(result: &MutantResult) -> Vec<(&'static str, String)> {
    let judgement = &result.judgement;
    let mut facts = vec![
        ("Failed", tests(&judgement.detected_by)),
        ("Reached by", tests(&judgement.reached_by)),
    ];
    let parts = judgement
        .counterexample
        .iter()
        .flat_map(counterexample_parts);
    let lines = |value: &str| Vec::from_iter(value.lines().map(code)).join("<br>");
    facts.extend(parts.map(|(label, value)| (label, lines(value))));
    facts.push(("Log", code(&result.log)));
    facts
}

fn tests(names: &[String]) -> String {
    let mut lines: Vec<String> = names.iter().take(MOST_TESTS).map(|it| code(it)).collect();
    if names.len() > MOST_TESTS {
        lines.push(format!("and {} more", names.len() - MOST_TESTS));
    }
    lines.join("<br>")
}
