//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;

use mutate_model::{Change, Mutant, OperatorInfo, Results, RunInfo};
use serde_json::{Value, json};

use crate::content::run_info::{LIMITS, run_info, repository_path};
use crate::content::finding::{Finding, findings};
use crate::content::next_steps::{conclusion, lost_requirement};
use crate::content::summary::{not_applicable, notes};
use crate::text::visible;
use crate::content::wording::replay;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// A result for each gap, Infra-error and lost site. `catalogue` describes the rules.
pub fn sarif(results: &Results, catalogue: &[OperatorInfo]) -> String {
    let findings = findings(results);
    let asked = results.run.operators.iter().map(|used| &used.name);
    let found = findings.iter().map(|finding| &finding.mutant.operator);
    let operators: BTreeSet<&String> = asked.chain(found).collect();
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "mutate",
                "version": results.run.version,
                "rules": operators.iter().map(|name| rule(name, catalogue)).collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
            "invocations": [invocation(results)],
            "results": findings.iter().map(|it| result(it, results)).collect::<Value>(),
            "properties": properties(results),
        }],
    });
    // The same JSON, but a CI runner that reads it from standard output finds no command in it.
    format!("{log:#}\n").replace("##", "#\\u0023")
}

fn rule(name: &str, catalogue: &[OperatorInfo]) -> Value {
    let mut rule = json!({"id": name});
    if let Some(operator) = catalogue.iter().find(|operator| operator.name == name) {
        rule["shortDescription"] = message(operator.summary);
        rule["help"] = message(operator.exposed_by);
    }
    rule
}

fn result(finding: &Finding, results: &Results) -> Value {
    let mutant = finding.mutant;
    let mut result = json!({
        "ruleId": mutant.operator,
        "level": if finding.fails { "error" } else { "note" },
        "message": message(&format!("{}: {}", finding.label, finding.message())),
        "locations": [location(mutant, &results.run)],
        "partialFingerprints": {"mutantId/v1": mutant.id},
    });
    if let Some(judged) = finding.judged {
        result["properties"] = json!({
            "verdict": judged.judgement.verdict,
            "reason": judged.judgement.reason,
            "replay": replay(results, mutant),
        });
    }
    if let Some(review) = finding.accepted {
        let justification = visible(&format!("{}: {}", review.kind, review.reason));
        result["suppressions"] =
            json!([{"kind": "external", "status": "accepted", "justification": justification}]);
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

fn location(mutant: &Mutant, run: &RunInfo) -> Value {
    json!({
        "physicalLocation": {
            "artifactLocation": {
                "uri": uri(&repository_path(run, mutant)),
                "uriBaseId": "%SRCROOT%",
            },
            "region": {
                "startLine": mutant.line,
                "startColumn": mutant.column,
                "endLine": mutant.end_line,
                "endColumn": mutant.end_column,
            },
        },
        "logicalLocations": [{"fullyQualifiedName": visible(&mutant.function), "kind": "function"}],
    })
}

fn invocation(results: &Results) -> Value {
    let notice = |level: &str, text: &str| json!({"level": level, "message": message(text)});
    let run = &results.run;
    let lost = run.lost_requirements.iter();
    let lost = lost.map(|lost| notice("error", &lost_requirement(lost)));
    let warnings = run.warnings.iter().map(|it| notice("warning", it));
    json!({
        "executionSuccessful": !run.interrupted,
        "toolExecutionNotifications": lost.chain(warnings).collect::<Value>(),
    })
}

fn properties(results: &Results) -> Value {
    let lines = |lines: Vec<String>| lines.iter().map(|it| visible(it)).collect::<Value>();
    let labelled = |(label, value): (&str, &str)| visible(&format!("{label}: {value}"));
    let facts = run_info(&results.run);
    json!({
        "circumstances": facts.iter().map(|(label, it)| labelled((label, it))).collect::<Value>(),
        "notApplicable": not_applicable(results).into_iter().map(labelled).collect::<Value>(),
        "notes": lines(notes(results)),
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
