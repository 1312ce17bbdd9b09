//! `mutate merge`: joins the results of a run's shards into those of the whole run.

use std::collections::BTreeMap;
use std::fs;

use mutate_model::{RunDetails, RunResults, Timings};

use crate::error::{Error, Result};
use crate::project::{Bundle, OutFolder, stored_source};

pub fn merge_shards(shards: &[OutFolder], out: &OutFolder) -> Result<RunResults> {
    let read: Vec<RunResults> = shards
        .iter()
        .map(OutFolder::read_results)
        .collect::<Result<_>>()?;
    let parts: Vec<(&OutFolder, &RunResults)> = shards.iter().zip(&read).collect();
    check(&parts).map_err(Error::BadRequest)?;

    let mut files = BTreeMap::new();
    for (folder, results) in &parts {
        for judged in &results.mutants {
            for name in [
                judged.patch.clone(),
                judged.log.clone(),
                stored_source(&judged.mutant.file),
            ] {
                let path = folder.path_of(&name);
                files.insert(
                    name,
                    fs::read(&path).map_err(|cause| Error::io("read", path, cause))?,
                );
            }
        }
    }
    let whole = read
        .into_iter()
        .reduce(join)
        .ok_or_else(|| Error::BadRequest("name the shards' out folders.".to_owned()))?;
    let mut bundle = Bundle {
        results: whole,
        files,
    };
    bundle.results.run.shard = None;
    bundle.results.mutants.sort_by_key(|judged| {
        (
            judged.mutant.file.clone(),
            judged.mutant.line,
            judged.mutant.column,
        )
    });
    out.write(&bundle)?;
    Ok(bundle.results)
}

fn check(parts: &[(&OutFolder, &RunResults)]) -> std::result::Result<(), String> {
    let mut seen: BTreeMap<u32, &OutFolder> = BTreeMap::new();
    for (folder, RunResults { run, .. }) in parts {
        let (name, first) = (folder.folder().display(), parts[0].0.folder().display());
        let shard = run.shard.ok_or(format!(
            "{name} holds a whole run, not a shard. Run with `--shard K/N`."
        ))?;
        if let Some(difference) = difference(&parts[0].1.run, run) {
            return Err(format!(
                "{name} comes from {difference} than {first}. Run every shard with the same options, on the same tree."
            ));
        }
        if run.interrupted {
            return Err(format!(
                "shard {shard} in {name} was interrupted. Run it again."
            ));
        }
        if let Some(other) = seen.insert(shard.index, folder) {
            return Err(format!(
                "shard {shard} is in both {} and {name}. Name it once.",
                other.folder().display()
            ));
        }
    }
    let count = parts
        .first()
        .and_then(|(_, results)| results.run.shard)
        .map_or(0, |shard| shard.count);
    if let Some(missing) = (1..=count).find(|index| !seen.contains_key(index)) {
        return Err(format!(
            "shard {missing}/{count} is missing. Name the folders of all {count} shards."
        ));
    }
    let judged: usize = parts.iter().map(|(_, results)| results.mutants.len()).sum();
    match parts.first().map(|(_, results)| results.run.chosen) {
        Some(chosen) if chosen != judged => Err(format!(
            "the shards hold {judged} of the run's {chosen} mutants. Run them again."
        )),
        _ => Ok(()),
    }
}

fn difference(one: &RunDetails, other: &RunDetails) -> Option<&'static str> {
    let count = |run: &RunDetails| run.shard.map(|shard| shard.count);
    let base = |run: &RunDetails| Some((run.audit.as_ref()?.merge_base.clone(), run.strict));
    let differences = [
        (one.tree != other.tree, "another tree"),
        (
            (&one.version, one.catalogue) != (&other.version, other.catalogue),
            "another version of mutate",
        ),
        (one.toolchain != other.toolchain, "another toolchain"),
        (one.commands != other.commands, "another suite"),
        (
            one.chosen_hash != other.chosen_hash,
            "another choice of mutants",
        ),
        (one.core != other.core, "another core"),
        (base(one) != base(other), "another audit"),
        (count(one) != count(other), "another number of shards"),
    ];
    differences
        .into_iter()
        .find(|(differs, _)| *differs)
        .map(|(_, what)| what)
}

fn join(mut whole: RunResults, part: RunResults) -> RunResults {
    fn add_new<Item: PartialEq>(items: &mut Vec<Item>, more: Vec<Item>) {
        for item in more {
            if !items.contains(&item) {
                items.push(item);
            }
        }
    }
    let (run, more) = (&mut whole.run, part.run.info);
    for unexamined in part.run.unexamined {
        // Each shard knows only its own Invalid mutants.
        match (run.unexamined.iter_mut())
            .find(|it| (&it.file, &it.function) == (&unexamined.file, &unexamined.function))
        {
            Some(same) => {
                add_new(&mut same.lines, unexamined.lines);
                same.lines.sort_unstable();
            }
            None => run.unexamined.push(unexamined),
        }
    }
    whole.mutants.extend(part.mutants);
    // An empty shard runs no test.
    run.tests = run.tests.max(more.tests);
    run.timings = Timings {
        total: run.timings.total + more.timings.total,
        ..Timings::default()
    };
    add_new(&mut run.excluded_tests, more.excluded_tests);
    add_new(&mut run.warnings, more.warnings);
    add_new(&mut run.stale_reviews, more.stale_reviews);
    add_new(&mut run.lost_requirements, more.lost_requirements);
    whole
}
