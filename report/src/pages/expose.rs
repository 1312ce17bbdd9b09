//! What `mutate expose` prints: broken laws, then witnesses, then the mutants that have none.

use std::collections::BTreeMap;
use std::path::Path;

use mutate_model::{BrokenLaw, ExposeSummary, MutantResult, RunResults, Witness, shell_words};

use crate::text::document::{Block, Note, for_terminal};
use crate::text::{Style, counted};

const MOST_ROWS: usize = 3;

/// `out` is the folder that holds the results.
pub fn expose_page(
    results: &RunResults,
    summary: &ExposeSummary,
    out: &Path,
    style: Style,
) -> String {
    let searched = (results.mutants.iter()).filter(|it| summary.searched.contains(&it.mutant.id));
    let mut by_patch: BTreeMap<(&str, &str), (&Witness, Vec<&MutantResult>)> = BTreeMap::new();
    let mut by_reason: BTreeMap<&str, Vec<&MutantResult>> = BTreeMap::new();
    for result in searched {
        let (witness, reason) = (&result.exposure.witness, &result.exposure.no_witness);
        let mutants = match witness {
            Some(it) => {
                &mut (by_patch.entry((&it.file, &it.patch)))
                    .or_insert((it, Vec::new()))
                    .1
            }
            None => (by_reason.entry(reason.as_deref().unwrap_or_default())).or_default(),
        };
        mutants.push(result);
    }
    let exposed = by_patch.values().map(|(_, mutants)| mutants.len()).sum();
    let totals = conclusions(results, summary, (exposed, by_patch.len()), out);

    let witness = |(witness, mutants): (&Witness, Vec<&MutantResult>)| Note {
        subject: format!("{}: {}", witness.file, witness.checks),
        sentences: rows(mutants),
        replay: (summary.changed_files.is_none())
            .then(|| shell_words(["git", "apply", &out.join(&witness.patch).to_string_lossy()])),
    };
    let reason = |(reason, mutants): (&str, Vec<&MutantResult>)| Note {
        subject: reason.to_owned(),
        sentences: rows(mutants),
        replay: None,
    };
    let sections: [(&str, Vec<Note>); 3] = [
        (
            "Laws that your code breaks with no mutant",
            results.run.broken_laws.iter().map(broken_law).collect(),
        ),
        ("Witnesses", by_patch.into_values().map(witness).collect()),
        ("No witness", by_reason.into_iter().map(reason).collect()),
    ];
    let sections = sections.into_iter().filter(|(_, notes)| !notes.is_empty());
    let blocks =
        sections.flat_map(|(title, notes)| [Block::Heading(title.to_owned()), Block::Notes(notes)]);
    for_terminal(
        blocks
            .chain(totals.into_iter().map(Block::Conclusion))
            .collect(),
        style,
    )
}

/// The first few mutants, named before wide, and a count of the rest.
fn rows(mut mutants: Vec<&MutantResult>) -> Vec<String> {
    mutants.sort_by_key(|it| it.tier);
    let rest = mutants.split_off(mutants.len().min(MOST_ROWS));
    let row = |result: &MutantResult| {
        let it = &result.mutant;
        format!("{} {}:{} {}", it.id, it.file, it.line, it.description)
    };
    let more = (!rest.is_empty()).then(|| format!("and {} more", rest.len()));
    mutants.into_iter().map(row).chain(more).collect()
}

fn broken_law(law: &BrokenLaw) -> Note {
    let BrokenLaw {
        function,
        file,
        line,
        ..
    } = law;
    Note {
        subject: format!("{file}:{line} {function} breaks the law that {}", law.law),
        sentences: law.case.lines().map(str::to_owned).collect(),
        replay: None,
    }
}

fn conclusions(
    results: &RunResults,
    summary: &ExposeSummary,
    (exposed, tests): (usize, usize),
    out: &Path,
) -> Vec<String> {
    let mut laws = format!(
        "Checked the laws of {}, and found {} broken.",
        counted(summary.checked.len(), "operator"),
        results.run.broken_laws.len()
    );
    if !summary.unchecked.is_empty() {
        let (count, log) = (summary.unchecked.len(), out.join("logs/expose.log"));
        laws += &format!(
            " {count} more could not be checked: {} says why.",
            log.display()
        );
    }
    let searched = counted(summary.searched.len(), "Missed mutant");
    let mut witnesses = format!(
        "Exposed {exposed} of {searched}, with {}.",
        counted(tests, "test")
    );
    match &summary.changed_files {
        Some(files) if !files.is_empty() => {
            witnesses += &format!(" Added the tests to {}.", counted(files.len(), "file"));
        }
        None if tests > 0 => witnesses += " `mutate expose --apply` adds them to your source.",
        _ => {}
    }
    if exposed < summary.searched.len() {
        witnesses += " For the others, `mutate show ID` gives a test to start from.";
    }
    if exposed < summary.searched.len() && !summary.has_programs {
        witnesses +=
            " To search with input programs too, name some under `[expose]` in mutants.toml.";
    }
    vec![laws, witnesses]
}
