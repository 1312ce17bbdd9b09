//! The report of `mutate cases`.

use std::collections::BTreeSet;

use mutate_model::{CONTROL, CaseResults, CaseVerdict, JudgedCase, Witnessed};

use crate::text::Style;
use crate::text::Tone;
use crate::text::counted;
use crate::text::document::{Block, Note, as_markdown, cell, for_terminal, toned};
use crate::text::grid::Entry;

const COUNTED: [CaseVerdict; 7] = {
    use CaseVerdict::*;
    [
        Detected, Missed, Invalid, Equivalent, InfraError, Quiet, FalseAlarm,
    ]
};

/// A row for each case, the counts by family, and the evidence against the analyzer.
pub fn cases_table(results: &CaseResults, style: Style) -> String {
    for_terminal(blocks(results), style)
}

pub fn cases_markdown(results: &CaseResults) -> String {
    as_markdown(blocks(results))
}

fn blocks(results: &CaseResults) -> Vec<Block> {
    let mut seen = BTreeSet::new();
    let families = results.cases.iter().map(|case| case.family.as_str());
    let mut families: Vec<&str> = families.filter(|family| seen.insert(*family)).collect();
    families.sort_by_key(|family| *family == CONTROL);
    let mut cases: Vec<&JudgedCase> = results.cases.iter().collect();
    cases.sort_by_key(|case| families.iter().position(|family| *family == case.family));
    let open = cases
        .iter()
        .filter(|case| tone(case.answer.verdict) != Tone::Good);
    vec![
        Block::Heading(format!("Cases for {}", results.run.analyzer)),
        rows(results, &cases),
        counts(results, &families),
        Block::Notes(open.map(|case| note(case)).collect()),
        Block::Conclusion(conclusion(results)),
        Block::Background(background(results)),
    ]
}

fn tone(verdict: CaseVerdict) -> Tone {
    match verdict {
        CaseVerdict::Detected | CaseVerdict::Quiet => Tone::Good,
        CaseVerdict::Missed | CaseVerdict::FalseAlarm => Tone::Bad,
        CaseVerdict::InfraError => Tone::Warning,
        CaseVerdict::Invalid | CaseVerdict::Equivalent | CaseVerdict::NotTested => Tone::Neutral,
    }
}

fn rows(results: &CaseResults, cases: &[&JudgedCase]) -> Block {
    let run = &results.run;
    let shown = |verdict| toned(verdict, tone(verdict));
    let row = |case: &&JudgedCase| -> Vec<Entry> {
        let other = |name| (case.others.get(name)).map_or(cell("-"), |it| shown(it.verdict));
        let own = [cell(&case.family), cell(&case.id), cell(case.witness)];
        (own.into_iter().chain([shown(case.answer.verdict)]))
            .chain(run.others.iter().map(other))
            .collect()
    };
    let header = ["Family", "Case", "Witness", &run.analyzer].map(str::to_owned);
    Block::Table(
        [&header, &run.others[..]].concat(),
        cases.iter().map(row).collect(),
    )
}

fn counts(results: &CaseResults, families: &[&str]) -> Block {
    // With every column the table would not fit a narrow terminal.
    let is_shown =
        |it: &CaseVerdict| matches!(tone(*it), Tone::Good | Tone::Bad) || results.count(*it) > 0;
    let verdicts = COUNTED.into_iter().filter(is_shown);
    let row = |family: &&str| -> Vec<Entry> {
        let own = results.cases.iter().filter(|case| case.family == *family);
        let count = |verdict| {
            cell(
                own.clone()
                    .filter(|it| it.answer.verdict == verdict)
                    .count(),
            )
        };
        [cell(family)]
            .into_iter()
            .chain(verdicts.clone().map(count))
            .collect()
    };
    let header = ["Family".to_owned()]
        .into_iter()
        .chain(verdicts.clone().map(|it| it.to_string()));
    Block::Table(header.collect(), families.iter().map(row).collect())
}

fn note(case: &JudgedCase) -> Note {
    let answer = &case.answer;
    let reason = answer.reason.map(|reason| format!(" ({reason})"));
    Note {
        subject: format!(
            "{}: {}{}",
            case.id,
            answer.verdict,
            reason.unwrap_or_default()
        ),
        sentences: vec![answer.detail.clone()],
        replay: Some(case.replay.clone()),
    }
}

fn conclusion(results: &CaseResults) -> String {
    let count = |verdict| results.count(verdict);
    let (detected, missed) = (count(CaseVerdict::Detected), count(CaseVerdict::Missed));
    let (quiet, alarms) = (count(CaseVerdict::Quiet), count(CaseVerdict::FalseAlarm));
    let unwitnessed = results.cases.iter().filter(|case| {
        case.witness == Witnessed::Unwitnessed
            && matches!(
                case.answer.verdict,
                CaseVerdict::Detected | CaseVerdict::Missed
            )
    });
    let stated = |number: usize, what: &str| (number > 0).then(|| format!("{what}: {number}."));
    let sentences = [
        Some(match detected + missed {
            0 => "No defect was judged.".to_owned(),
            judged => format!("Missed {missed} of {}.", counted(judged, "defect")),
        }),
        Some(match quiet + alarms {
            0 => "No control was judged.".to_owned(),
            judged => format!(
                "{} in {}.",
                counted(alarms, "false alarm"),
                counted(judged, "control")
            ),
        }),
        stated(
            results.refused(),
            "Refused, because the unedited program is invalid or already has the finding",
        ),
        stated(
            count(CaseVerdict::Invalid) - results.refused(),
            "Invalid edits",
        ),
        stated(count(CaseVerdict::InfraError), "Infra-errors"),
        stated(unwitnessed.count(), "Defects that no witness confirmed"),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}

fn background(results: &CaseResults) -> Vec<String> {
    let run = &results.run;
    let limits = "A verdict is about one edit to one program, and shows nothing about others.";
    let source = format!("From {}, in tree {}.", run.file, run.tree);
    let commands = run.commands.iter().map(|it| format!("Command: {it}"));
    let warnings = run.warnings.iter().map(|it| format!("Warning: {it}"));
    let sentences = [limits.to_owned(), source].into_iter();
    sentences.chain(commands).chain(warnings).collect()
}
