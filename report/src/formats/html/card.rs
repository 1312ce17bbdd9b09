//! One mutant in the HTML report: a row that opens to its source, evidence and replay command.

use mutate_model::{Judged, Judgement, Results};

use super::excerpt::excerpt;
use super::{code, definitions};
use crate::ReadStored;
use crate::content::finding::Finding;
use crate::text::{html_text as text, sentence};
use crate::content::wording::{counterexample_parts, place, replay, short_name};

pub(super) fn card(finding: &Finding, results: &Results, read: ReadStored) -> String {
    let mutant = finding.mutant;
    let verdict =
        (finding.judged).map_or(finding.label.clone(), |it| it.judgement.verdict.to_string());
    let mut facts = vec![
        ("Function", code(&mutant.function)),
        ("Verdict", text(&finding.label)),
        ("Evidence", lines(&finding.evidence, text)),
    ];
    let mut source = String::new();
    if let Some(judged) = finding.judged {
        source = in_its_source(judged, read);
        facts.extend(evidence(&judged.judgement));
        facts.push(("Log", code(&judged.log)));
        facts.push(("Replay", code(&replay(results, mutant))));
    }
    format!(
        "<details class=\"mutant\" id=\"m-{id}\" data-operator=\"{operator}\" \
         data-verdict=\"{verdict}\" data-fails=\"{fails}\">\n\
         <summary><span class=\"verdict\">{verdict}</span> <span class=\"fault\">{fault}</span> \
         <span class=\"place\">{id} · {operator} · {place} · {function}{accepted}</span></summary>\n\
         {source}\n{facts}</details>\n",
        id = text(mutant.id.as_str()),
        operator = text(&mutant.operator),
        fails = finding.fails,
        fault = sentence(&mutant.description, text, code),
        place = text(&place(mutant)),
        function = text(&short_name(&mutant.function)),
        accepted = finding.accepted.map_or("", |_| " · accepted"),
        facts = definitions(facts),
    )
}

fn in_its_source(judged: &Judged, read: ReadStored) -> String {
    let source = read(&format!("sources/{}", judged.mutant.file));
    let patch = read(&judged.patch);
    excerpt(&patch.unwrap_or_default(), &source.unwrap_or_default())
}

fn evidence(judgement: &Judgement) -> Vec<(&'static str, String)> {
    let mut facts = vec![
        ("Failed", lines(&judgement.detected_by, code)),
        ("Reached by", lines(&judgement.reached_by, code)),
    ];
    let parts = judgement
        .counterexample
        .iter()
        .flat_map(counterexample_parts);
    facts.extend(parts.map(|(label, value)| (label, lines(value.lines(), code))));
    facts.retain(|(_, value)| !value.is_empty());
    facts
}

fn lines(items: impl IntoIterator<Item = impl AsRef<str>>, escape: fn(&str) -> String) -> String {
    let escaped: Vec<String> = items.into_iter().map(|it| escape(it.as_ref())).collect();
    escaped.join("<br>")
}
