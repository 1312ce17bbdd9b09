//! The JSON that Stryker's viewers and dashboard read: version 2 of the mutation testing report schema.

use std::collections::{BTreeMap, BTreeSet};

use mutate_model::{Mutant, MutantResult, Reason, RunResults, Verdict};
use serde_json::{Value, json};

use crate::ReadStored;
use crate::content::diff::{Sign, diff_lines};
use crate::content::finding::Finding;
use crate::content::run_info::repository_path;
use crate::text::json_document;

pub(crate) fn stryker(results: &RunResults, read: ReadStored) -> String {
    let judged = (results.mutants.iter()).map(|result| (&result.judged.mutant, Some(result)));
    let left = (results.run.left_by_budget().iter()).map(|mutant| (mutant, None));
    let mut by_file: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for (mutant, result) in judged.chain(left) {
        let mutants = by_file.entry(&mutant.file).or_default();
        mutants.push((mutant, result));
    }
    let files = by_file.into_iter().map(|(file, mutants)| {
        let source = read(&format!("sources/{file}")).unwrap_or_default();
        let source = source.trim_start_matches('\u{feff}');
        let lines: Vec<&str> = source.lines().collect();
        let mutants = mutants.into_iter();
        let mutants: Value = mutants
            .map(|(it, result)| entry(it, result, &lines, read))
            .collect();
        let content = json!({"language": "rust", "source": source, "mutants": mutants});
        (repository_path(&results.run, file), content)
    });
    let judgements = results.mutants.iter().map(|it| &it.judgement);
    let tests: BTreeSet<&String> = judgements
        .flat_map(|it| it.detected_by.iter().chain(&it.reached_by))
        .collect();
    let tests: Value = tests
        .iter()
        .map(|it| json!({"id": it, "name": it}))
        .collect();
    json_document(&json!({
        "schemaVersion": "2",
        // The schema requires these. They are Stryker's defaults, and only colour the viewer.
        "thresholds": {"high": 80, "low": 60},
        "framework": {"name": "mutate", "version": results.run.version},
        "files": files.collect::<Value>(),
        // A test's file is not known.
        "testFiles": {"": {"tests": tests}},
    }))
}

fn entry(
    mutant: &Mutant,
    result: Option<&MutantResult>,
    lines: &[&str],
    read: ReadStored,
) -> Value {
    let mut entry = json!({
        "id": mutant.id,
        "mutatorName": mutant.operator,
        "description": mutant.description,
        "location": {
            "start": position(lines, mutant.line, mutant.column),
            "end": position(lines, mutant.end_line, mutant.end_column),
        },
        "status": result.map_or("Pending", status),
    });
    let Some(result) = result else { return entry };
    let finding = Finding::from(result);
    let evidence = finding.evidence.join(". ");
    entry["statusReason"] = format!("{} [{}]: {evidence}", finding.label, finding.tags()).into();
    entry["duration"] = (result.judgement.seconds * 1000.0).round().into();
    let tests = [
        ("killedBy", &result.judgement.detected_by),
        ("coveredBy", &result.judgement.reached_by),
    ];
    for (key, names) in tests.into_iter().filter(|(_, names)| !names.is_empty()) {
        entry[key] = json!(names);
    }
    if let Some(code) = read(&result.patch).and_then(|patch| replacement(mutant, lines, &patch)) {
        entry["replacement"] = code.into();
    }
    entry
}

fn status(result: &MutantResult) -> &'static str {
    match result.judgement.verdict {
        Verdict::Detected => "Killed",
        Verdict::Missed if result.judgement.reason == Some(Reason::NotReached) => "NoCoverage",
        Verdict::Missed => "Survived",
        Verdict::Invalid => "CompileError",
        Verdict::Equivalent => "Ignored",
        // Never `Timeout`, which Stryker counts as a detection.
        Verdict::InfraError => "RuntimeError",
    }
}

/// The viewers are JavaScript, so they count columns in UTF-16 code units.
fn position(lines: &[&str], line: usize, column: usize) -> Value {
    let text = line.checked_sub(1).and_then(|index| lines.get(index));
    let before = text.unwrap_or(&"").chars().take(column.saturating_sub(1));
    let pairs = before.filter(|it| it.len_utf16() == 2).count();
    json!({"line": line.max(1), "column": column.max(1) + pairs})
}

/// The code that the patch puts in place of the mutant's range.
fn replacement(mutant: &Mutant, lines: &[&str], patch: &str) -> Option<String> {
    let changes = diff_lines(patch);
    let changes = || changes.iter().filter(|line| line.sign != Sign::Context);
    let first = changes().next()?.number.min(mutant.line);
    let last = changes().next_back()?.number.max(mutant.end_line);
    let mut changes = changes().peekable();
    let (mut before, mut mutated, mut after) = (String::new(), String::new(), String::new());
    for number in first..=last {
        let mut is_kept = true;
        while let Some(change) = changes.next_if(|it| it.number == number) {
            match change.sign {
                Sign::Added => mutated.extend([change.text, "\n"]),
                _ => is_kept = false,
            }
        }
        let Some(line) = lines.get(number.checked_sub(1)?) else {
            break;
        };
        for (character, column) in line.chars().chain(['\n']).zip(1..) {
            let place = (number, column);
            before.extend((place < (mutant.line, mutant.column)).then_some(character));
            after.extend((place >= (mutant.end_line, mutant.end_column)).then_some(character));
            mutated.extend(is_kept.then_some(character));
        }
    }
    let code = mutated.strip_prefix(&before)?.strip_suffix(&after)?;
    Some(code.to_owned())
}
