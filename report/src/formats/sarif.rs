//! SARIF 2.1.0, as GitHub's code scanning reads it.

use std::collections::BTreeSet;

use mutate_model::{Change, OperatorInfo, RunResults, Verdict};
use serde_json::{Value, json};

use crate::content::conclusion::{conclusion, lost_requirement};
use crate::content::finding::{
    BROKEN_LAW, Finding, NOT_EXAMINED, Status, UNJOINED_FIELD, findings,
};
use crate::content::next_steps::replay;
use crate::content::run_info::{LIMITS, repository_path, run_info};
use crate::content::summary::{Counted, guessed_core, not_applicable, notes, tally};
use crate::content::wording::acceptance;
use crate::text::{json_document, visible};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// Code scanning rejects a run with more results.
const MOST_RESULTS: usize = 25_000;
/// Code scanning's limit on a rule's descriptions, in characters.
const LONGEST_DESCRIPTION: usize = 1_000;

/// A result for each finding that is open. `catalogue` describes the rules.
pub(crate) fn sarif(results: &RunResults, catalogue: &[OperatorInfo]) -> String {
    let findings = findings(results);
    // Code scanning ignores suppressions, so an accepted row would stay an open alert.
    let open = findings.iter().filter(|it| it.status <= Status::Old);
    // It also rejects a result with no location.
    let (mut open, unplaced): (Vec<&Finding>, Vec<_>) =
        open.partition(|it| !it.place.file.is_empty());
    let cut = open.len().saturating_sub(MOST_RESULTS);
    open.truncate(MOST_RESULTS);

    let asked = results.run.operators.iter().map(|used| used.name.as_str());
    let rules: BTreeSet<&str> = asked.chain(open.iter().map(|it| it.rule)).collect();
    json_document(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "mutate",
                "version": results.run.version,
                "rules": rules.iter().map(|name| rule(name, catalogue)).collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
            "invocations": [invocation(results, &unplaced, cut)],
            "results": open.iter().map(|it| result(it, results)).collect::<Value>(),
            "properties": properties(results, &findings),
        }],
    }))
}

fn rule(name: &str, catalogue: &[OperatorInfo]) -> Value {
    let operator = catalogue.iter().find(|operator| operator.name == name);
    let of_a_fault = |summary: &str| {
        let summary = summary.trim_end_matches('.');
        format!(
            "{summary}. mutate wrote this fault into a copy of the analyzer, and no test detected it."
        )
    };
    let (short, full, help) = match (operator, name) {
        (Some(operator), _) => (
            operator.summary.to_owned(),
            of_a_fault(operator.summary),
            format!("Add a test with {}.", operator.exposed_by.trim_end_matches('.')),
        ),
        (None, UNJOINED_FIELD) => (
            "A join leaves out a field".to_owned(),
            "The join takes a field from one operand only, or from neither, so it may lose facts.".into(),
            "Join the field, or accept the row with `mutate accept`.".into(),
        ),
        (None, NOT_EXAMINED) => (
            "Changed code was not examined".to_owned(),
            "These changed lines of the core have no mutant, or are in a match arm that no test runs.".into(),
            "Add a test that runs the arm, and review the lines that have no mutant.".into(),
        ),
        (None, BROKEN_LAW) => (
            "An operator breaks a law".to_owned(),
            "A law of this operator fails on the unmutated code, which may be a soundness bug.".into(),
            "Check the operator on the case that the message gives.".into(),
        ),
        (None, _) => {
            let summary = format!("A fault of the operator {name}");
            (summary.clone(), of_a_fault(&summary), "Add a test that detects the fault.".into())
        }
    };
    let description =
        |text: &str| message(&String::from_iter(text.chars().take(LONGEST_DESCRIPTION)));
    let mut rule = json!({
        "id": name,
        "name": name,
        "shortDescription": description(&short),
        "fullDescription": description(&full),
        "help": message(&help),
    });
    if let Some(operator) = operator {
        rule["help"]["markdown"] = format!("{help}\n\n{}", operator.documentation)
            .replace('{', "{{")
            .replace('}', "}}")
            .into();
    }
    rule
}

fn result(finding: &Finding, results: &RunResults) -> Value {
    let mut result = json!({
        "ruleId": finding.rule,
        "level": match finding.status {
            Status::Fails => "error",
            Status::Advisory if finding.result().is_none() => "warning",
            _ => "note",
        },
        "message": message(&format!("{}: {}", finding.label, finding.message())),
        "locations": [location(finding, results)],
        "partialFingerprints": {
            "mutantId/v1": finding.id,
            // The only fingerprint that code scanning reads.
            "primaryLocationLineHash": format!("{}:1", finding.id),
        },
    });
    if let Some(mutant) = finding.result() {
        result["properties"] = json!({
            "verdict": mutant.judgement.verdict,
            "reason": mutant.judgement.reason,
            "tier": mutant.tier,
            "advisory": mutant.advisory,
            "replay": replay(results, &mutant.mutant),
        });
    }
    if results.run.audit.is_some() {
        result["baselineState"] = json!(match finding.change() {
            Some(Change::OldGap) => "unchanged",
            Some(Change::EditedGap) => "updated",
            _ => "new",
        });
    }
    result
}

fn location(finding: &Finding, results: &RunResults) -> Value {
    let place = finding.place;
    let (end_line, column, end_column) = match finding.mutant() {
        Some(mutant) => (place.end_line, mutant.column, mutant.end_column),
        // The whole line: code scanning asks for all four numbers, and the end is exclusive.
        None => (place.line + 1, 1, 1),
    };
    json!({
        "physicalLocation": {
            "artifactLocation": {
                "uri": uri(&repository_path(&results.run, place.file)),
                "uriBaseId": "%SRCROOT%",
            },
            "region": {
                "startLine": place.line,
                "startColumn": column,
                "endLine": end_line,
                "endColumn": end_column,
            },
        },
        "logicalLocations": [{"fullyQualifiedName": visible(finding.function), "kind": "function"}],
    })
}

fn invocation(results: &RunResults, unplaced: &[&Finding], cut: usize) -> Value {
    let notice = |level: &str, text: &str| json!({"level": level, "message": message(text)});
    let run = &results.run;
    let incomplete = why_incomplete(results);
    let errors = (incomplete
        .iter()
        .map(|why| format!("This is not a whole analysis: {why}.")))
    .chain(run.lost_requirements.iter().map(lost_requirement))
    .chain(
        unplaced
            .iter()
            .map(|it| format!("{}: {}", it.function, it.message())),
    );
    let cut = (cut > 0).then(|| format!("The {cut} least urgent results are left out."));
    let warnings = run.warnings.iter().chain(&cut);
    let notices =
        (errors.map(|it| notice("error", &it))).chain(warnings.map(|it| notice("warning", it)));
    json!({
        "executionSuccessful": incomplete.is_none(),
        "toolExecutionNotifications": notices.collect::<Value>(),
    })
}

/// Why the results may lack gaps that are still there. Code scanning closes every alert that a
/// successful upload lacks.
fn why_incomplete(results: &RunResults) -> Option<&'static str> {
    let run = &results.run;
    let mut verdicts = results.mutants.iter().map(|it| it.judgement.verdict);
    let reasons = [
        (run.interrupted, "the run was interrupted"),
        (!run.left_by_budget().is_empty(), "the time budget ran out"),
        (
            run.shard.is_some_and(|it| it.count > 1),
            "it is one shard; `mutate merge` joins them",
        ),
        (run.partial, "only some mutants were asked for"),
        (
            verdicts.all(|it| it == Verdict::Invalid),
            "nothing was judged",
        ),
    ];
    reasons.into_iter().find(|(holds, _)| *holds).map(|it| it.1)
}

fn properties(results: &RunResults, findings: &[Finding]) -> Value {
    let lines = |lines: Vec<String>| lines.iter().map(|it| visible(it)).collect::<Value>();
    let labelled = |(label, value): (&str, &str)| visible(&format!("{label}: {value}"));
    let accepted = findings.iter().filter(|it| it.status == Status::Accepted);
    let accepted = accepted.filter_map(|it| Some(labelled((&it.id, &acceptance(it.accepted()?)))));
    let verdicts = Verdict::ALL.iter().map(Verdict::to_string);
    let facts = run_info(&results.run);
    json!({
        "circumstances": facts.iter().map(|(label, it)| labelled((label, it))).collect::<Value>(),
        "counts": verdicts.zip(tally(results, Counted::All).counts).collect::<Value>(),
        "accepted": accepted.collect::<Value>(),
        "notApplicable": not_applicable(results).into_iter().map(labelled).collect::<Value>(),
        "notes": lines(guessed_core(results).into_iter().chain(notes(results)).collect()),
        "limits": LIMITS,
        "whatFollows": lines(conclusion(results)),
    })
}

/// In a SARIF message, braces mark placeholders and `[text](target)` is a link.
fn message(text: &str) -> Value {
    let text = visible(text).replace('{', "{{").replace('}', "}}");
    json!({"text": text.replace("](", "] (")})
}

fn uri(path: &str) -> String {
    let encode = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(encode).collect()
}
