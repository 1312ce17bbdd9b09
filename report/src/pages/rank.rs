//! The report of `mutate rank`.

use mutate_model::{Candidate, CandidateStatus, Counterexample, Decision, RankedScenario, Ranking};

use crate::text::Style;
use crate::text::Tone;
use crate::text::document::{Block, Note, as_markdown, cell, for_terminal, toned};
use crate::text::grid::Entry;
use crate::text::{counted, some_of};

const STOP: &str = "STOP: no safe candidate";

/// Each scenario's candidates with their evidence, and what two simple strategies would have chosen.
pub fn rank_table(ranking: &Ranking, style: Style) -> String {
    for_terminal(blocks(ranking), style)
}

pub fn rank_markdown(ranking: &Ranking) -> String {
    as_markdown(blocks(ranking))
}

fn blocks(ranking: &Ranking) -> Vec<Block> {
    let of_scenario = |scenario: &RankedScenario| {
        let header = [
            "Candidate",
            "Status",
            "Target",
            "Kept",
            "Lost",
            "Gained",
            "Families",
            "Alarms",
            "Lines",
            "Time",
        ];
        let rows = ranking.candidates_of(scenario).map(row).collect();
        [
            Block::Heading(format!(
                "Scenario {}, with the target {}",
                scenario.name, scenario.target
            )),
            Block::Table(header.map(str::to_owned).to_vec(), rows),
            Block::Notes(ranking.candidates_of(scenario).map(note).collect()),
            Block::Conclusion(match scenario.decision {
                Decision::Stop => STOP.to_owned(),
                Decision::Selected => {
                    format!("Selected: {}", scenario.selected.join(", tied with "))
                }
            }),
            Block::Background(background(scenario)),
        ]
    };
    let scenarios = ranking.scenarios.iter().flat_map(of_scenario);
    let heading = Block::Heading("Compared with two simple strategies".to_owned());
    scenarios.chain([heading, comparison(ranking)]).collect()
}

fn tone(status: CandidateStatus) -> Tone {
    match status {
        CandidateStatus::Selected => Tone::Good,
        CandidateStatus::Outranked => Tone::Neutral,
        CandidateStatus::Timeout | CandidateStatus::InfraError => Tone::Warning,
        _ => Tone::Bad,
    }
}

fn row(candidate: &Candidate) -> Vec<Entry> {
    let Candidate {
        id,
        status,
        target,
        cost,
        ..
    } = candidate;
    let target = target.as_ref().map_or("-", |target| match target.repaired {
        true => "repaired",
        false if target.passes => "not new",
        false => "open",
    });
    let lists = [
        &candidate.kept,
        &candidate.lost,
        &candidate.gained,
        &candidate.new_families,
    ];
    let counts =
        (lists.map(Vec::len).into_iter()).chain([candidate.false_alarms.len(), cost.lines]);
    [cell(id), toned(status, tone(*status)), cell(target)]
        .into_iter()
        .chain(counts.map(cell))
        .chain([cell(format!("{:.1} s", cost.seconds))])
        .collect()
}

fn note(candidate: &Candidate) -> Note {
    let listed = |label: &str, items: &[String]| {
        (!items.is_empty()).then(|| format!("{label}: {}", some_of(items, 4)))
    };
    let sentences = [
        Some(format!("Hypothesis: {}", candidate.hypothesis)),
        Some(format!("Outcome: {}", candidate.reason)),
        listed("Gained", &candidate.gained),
        listed(
            "Changes to tests or cases were undone in",
            &candidate.restored,
        ),
        candidate.divergence.as_ref().map(divergence),
    ];
    Note {
        subject: candidate.id.clone(),
        sentences: sentences.into_iter().flatten().collect(),
        replay: (candidate.status != CandidateStatus::Selected).then(|| candidate.replay.clone()),
    }
}

fn divergence(found: &Counterexample) -> String {
    let stage = found.stage.iter().map(|stage| format!(", in {stage}"));
    let point = found.point.iter().map(|point| format!(", at {point}"));
    let place: String = stage.chain(point).collect();
    format!("First divergence: {}{place}", found.check)
}

fn background(scenario: &RankedScenario) -> Vec<String> {
    let revision = scenario
        .revision
        .as_deref()
        .unwrap_or("files under no version control");
    let failing = &scenario.failing_at_base;
    let failing = (!failing.is_empty())
        .then(|| format!("Tests that fail at the base: {}.", some_of(failing, 10)));
    let tests = counted(scenario.tests, "test");
    let sentences = [
        format!(
            "Base: {revision}, as tree {}, which passes {tests}.",
            scenario.tree
        ),
        format!(
            "Hash of its cases, tests and expectations: {}.",
            scenario.expectations
        ),
    ];
    sentences.into_iter().chain(failing).collect()
}

fn comparison(ranking: &Ranking) -> Block {
    let row = |scenario: &RankedScenario| {
        let taken = |id: Option<&String>| {
            let found = ranking
                .candidates_of(scenario)
                .find(|it| Some(&it.id) == id);
            found.map_or(cell("none"), |it| Entry {
                tone: Some(tone(it.status)),
                ..Entry::of([it.id.clone(), format!("({})", it.status)])
            })
        };
        let choice = match scenario.decision {
            Decision::Stop => toned("STOP", Tone::Bad),
            Decision::Selected => toned(scenario.selected.join(", "), Tone::Good),
        };
        let simple = [Some(&scenario.first), scenario.last_passing.as_ref()].map(taken);
        [cell(&scenario.name), choice]
            .into_iter()
            .chain(simple)
            .collect()
    };
    let header = [
        "Scenario",
        "Choice",
        "First candidate",
        "Last to pass target and suite",
    ];
    Block::Table(
        header.map(str::to_owned).to_vec(),
        ranking.scenarios.iter().map(row).collect(),
    )
}
