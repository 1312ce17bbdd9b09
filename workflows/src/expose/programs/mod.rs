//! Searches for input programs on which a mutant makes the analyzer lose a finding.

mod analyzer;
mod search;
mod vary;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use globset::GlobBuilder;
use mutate_harness::{Overlay, share_out};
use mutate_model::digest;
use walkdir::WalkDir;

use self::analyzer::{Analyzer, NoAnalysis, text_of};
use self::search::{Found, Progress, Search, Seed};
use super::change::{Change, Proven};
use crate::cases::ProgramSettings;
use crate::error::Result;
use crate::project::Project;
use crate::run::cores;
use crate::user_file::UserFile;

/// A variant may take this many times as long as the slowest of the user's programs, or a second.
const SLOWDOWN: u32 = 10;

#[derive(Default)]
pub(super) struct ProgramFindings {
    pub(super) proven: Vec<Proven>,
    /// For each mutant without a witness, why.
    pub(super) reasons: BTreeMap<usize, String>,
    pub(super) only_gain_findings: BTreeSet<usize>,
}

/// `open` holds the positions of the mutants to search for.
pub(super) fn search(
    overlay: &mut Overlay,
    project: &Project,
    (file, settings): (&UserFile, &ProgramSettings),
    mut open: BTreeSet<usize>,
    budget: Duration,
) -> Result<ProgramFindings> {
    let from_root = pathdiff::diff_paths(project.settings_directory(), &project.root);
    let from_root = from_root.unwrap_or_default();
    let directory = overlay.workspace().join(&from_root);
    let seeds = read_seeds(file, settings, &directory, &from_root)?;
    analyzer::build(overlay, &settings.tools, &directory)?;
    open.retain(|&mutant| overlay.has_switch(mutant));

    let (overlay, tools) = (&*overlay, &settings.tools);
    let longest = tools.analyzer.tool.limits.time.unwrap_or(Duration::MAX);
    let analyzer = |worker, time| Analyzer {
        overlay,
        tools,
        directory: &directory,
        worker,
        time,
    };
    let mut time = Duration::from_secs(1);
    for seed in &seeds {
        let started = Instant::now();
        let what = match analyzer(0, longest).analyse(&seed.file, &seed.lines, None)? {
            Ok(_) => {
                time = time.max(started.elapsed() * SLOWDOWN);
                continue;
            }
            Err(NoAnalysis::TimedOut) => "takes too long".to_owned(),
            Err(NoAnalysis::Failed(what)) => what,
        };
        let message = format!("with no mutant, the program {} {what}", seed.file.display());
        return Err(file.error_at(settings.programs.span().start, message));
    }

    // Workers would overwrite each other's report, unless it is in their own `{scratch}`.
    let shares_report = (tools.analyzer.report.as_ref()).is_some_and(|it| !it.contains('{'));
    let workers = if shares_report || project.settings.suite.serial {
        1
    } else {
        cores()
    };
    let deadline = Instant::now() + budget;
    let search = Search::new(&seeds, open.clone(), deadline);
    share_out(0..workers, 0..workers, |_, worker| {
        search.work(&analyzer(worker, time.min(longest)))
    })?;

    let progress = search.into_progress();
    Ok(ProgramFindings {
        proven: progress.found.iter().map(|it| proven(it, &seeds)).collect(),
        reasons: open.iter().map(|&it| (it, reason(&progress, it))).collect(),
        only_gain_findings: progress
            .gained
            .difference(&progress.lost)
            .copied()
            .collect(),
    })
}

/// The programs that the settings name, from the checkout's copy of the settings' directory.
fn read_seeds(
    file: &UserFile,
    settings: &ProgramSettings,
    directory: &Path,
    from_root: &Path,
) -> Result<Vec<Seed>> {
    let entries = WalkDir::new(directory)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    let files = files.filter_map(|it| Some(it.path().strip_prefix(directory).ok()?.to_owned()));
    let files = Vec::from_iter(files);
    let mut chosen = BTreeSet::new();
    for entry in settings.programs.get_ref() {
        let error = |message| file.error_at(entry.span().start, message);
        let pattern = entry.get_ref().trim_start_matches("./");
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        let glob = glob
            .map_err(|cause| error(cause.to_string()))?
            .compile_matcher();
        let matching = Vec::from_iter(files.iter().filter(|path| glob.is_match(path)));
        if matching.is_empty() {
            return Err(error(format!(
                "no file matches `{entry}`. Paths start at this file's directory, and stay below it."
            )));
        }
        for path in matching {
            let text = fs::read_to_string(directory.join(path));
            let text =
                text.map_err(|cause| error(format!("could not read {}: {cause}", path.display())))?;
            chosen.insert((from_root.join(path), text));
        }
    }
    let seed = |(file, text): (_, String)| Seed {
        file,
        lines: text
            .trim_start_matches('\u{feff}')
            .lines()
            .map(str::to_owned)
            .collect(),
    };
    Ok(chosen.into_iter().map(seed).collect())
}

/// A new file beside the program that it descends from.
fn proven(found: &Found, seeds: &[Seed]) -> Proven {
    let text = text_of(&found.program.lines);
    let original = &seeds[found.program.seed].file;
    let mut file = original.with_file_name(format!("witness_{}", &digest([&text])[..8]));
    file.set_extension(original.extension().unwrap_or_default());
    let findings =
        (found.findings.iter()).map(|(line, category)| format!("`{category}` at line {line}"));
    Proven {
        change: Change::new_file(file.display().to_string(), text),
        test: None,
        checks: format!(
            "the analyzer reports {}",
            Vec::from_iter(findings).join(", ")
        ),
        mutants: found.mutants.clone(),
    }
}

fn reason(progress: &Progress, mutant: usize) -> String {
    let programs = progress.valid_programs;
    if progress.lost.contains(&mutant) {
        "it lost a finding on one program, but not on every run".to_owned()
    } else if progress.gained.contains(&mutant) {
        format!("on {programs} programs it only gained findings")
    } else if progress.timeouts.contains_key(&mutant) && !progress.open.contains(&mutant) {
        "the analyzer keeps timing out under it".to_owned()
    } else if progress.tried.contains_key(&mutant) {
        format!("on {programs} programs it lost no finding")
    } else {
        format!("none of {programs} programs reaches it")
    }
}
