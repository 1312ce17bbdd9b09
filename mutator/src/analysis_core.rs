//! Decides which files are the core: those that the user names, or else a generous guess.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use mutate_model::{Core, OutsideFile};

use crate::analyzer::Analyzer;
use crate::error::DiscoverError;
use crate::overrides::files_matching;
use crate::role::RoleKind;
use crate::source::SourceFile;
use crate::vocabulary::WordList;

/// How many of the files outside the core the inventory shows, and how many paths a run suggests.
const NEAREST_FILES: usize = 10;
const CANDIDATES: usize = 3;
/// Up to this many lines, a guess that takes in too much costs little.
const SMALL_CORE_LINES: usize = 4000;

/// The files of the core, and how to describe them.
#[non_exhaustive]
pub struct CoreFiles<'w> {
    pub files: BTreeSet<&'w str>,
    pub core: Core,
    pub outside: Vec<OutsideFile>,
}

/// What speaks for one file being part of the analysis.
#[derive(Default)]
struct Clues {
    lines: usize,
    /// Lines of functions that have a role, are analysis code, or tell a program's statements apart.
    role_lines: usize,
    analysis_lines: usize,
    walking_lines: usize,
    has_fixpoint_loop: bool,
    /// Whether it has a lattice operation, a merge or a solver.
    has_lattice_role: bool,
    is_named_analysis: bool,
    /// Whether its path says that it parses, prints, serves or runs programs.
    has_another_job: bool,
    is_in_analyzer: bool,
}

impl Clues {
    fn is_eligible(&self) -> bool {
        self.is_in_analyzer
            && self.lines > 0
            && (!self.has_another_job || 4 * self.role_lines > self.lines)
    }

    fn are_strong(&self) -> bool {
        let is_mostly_a_pass = self.is_named_analysis && 2 * self.walking_lines >= self.lines;
        let has_effects =
            self.role_lines > 0 && (self.is_named_analysis || 4 * self.role_lines >= self.lines);
        self.has_fixpoint_loop || self.has_lattice_role || has_effects || is_mostly_a_pass
    }

    fn are_present(&self) -> bool {
        self.are_strong()
            || self.role_lines > 0
            || self.is_named_analysis
            || 2 * self.analysis_lines >= self.lines
    }

    /// Orders the files outside the core.
    fn weight(&self) -> usize {
        let named = usize::from(self.is_named_analysis) + usize::from(self.has_fixpoint_loop);
        let weight = named * self.lines + self.analysis_lines + self.walking_lines + self.lines / 8;
        if self.has_another_job {
            weight / 8
        } else {
            weight
        }
    }

    fn describe(&self, is_named: bool) -> String {
        let likeness = match self {
            Self {
                role_lines: 1.., ..
            } => "it has named sites",
            Self {
                has_fixpoint_loop: true,
                ..
            } => "it repeats a loop until nothing changes",
            Self {
                is_named_analysis: true,
                ..
            } => "its path names an analysis",
            Self {
                analysis_lines: 1..,
                ..
            } => "some of its functions work on analysis states",
            Self {
                walking_lines: 1.., ..
            } => "it tells kinds of statement apart",
            _ => "it is among the largest files",
        };
        let lack = match self {
            _ if is_named => "`core` does not name it",
            Self {
                is_in_analyzer: false,
                ..
            } => "its package is not taken for an analyzer",
            Self {
                has_another_job: true,
                ..
            } => "its path suggests another job, such as parsing or printing",
            _ => "too little of it or of its directory looks like an analysis",
        };
        format!("{likeness}, but {lack}")
    }
}

impl<'w> Analyzer<'w> {
    /// `named` holds paths or globs from the workspace root. With none, the core is guessed.
    /// Either way it lies within `packages`, unless that is empty.
    pub fn core(
        &self,
        named: &[String],
        packages: &[String],
    ) -> Result<CoreFiles<'w>, DiscoverError> {
        let mut clues = self.clues_by_file();
        let mut files = BTreeSet::new();
        for pattern in named {
            files.extend(files_matching(self.workspace, pattern)?);
        }
        if named.is_empty() {
            files = guess(&clues, Clues::are_present, 3);
            if files.iter().map(|file| clues[file].lines).sum::<usize>() > SMALL_CORE_LINES {
                files = guess(&clues, Clues::are_strong, 2);
            }
        }
        for file in &self.workspace.files {
            let is_chosen = packages.is_empty() || packages.contains(&file.package);
            if !is_chosen || self.is_excluded(&file.path) {
                clues.remove(file.path.as_str());
            }
        }
        files.retain(|file| clues.contains_key(file));
        let mut outside: Vec<(&str, &Clues)> = (clues.iter())
            .filter(|(file, clues)| !files.contains(*file) && clues.lines > 0)
            .map(|(file, clues)| (*file, clues))
            .collect();
        outside.sort_by_key(|(_, clues)| std::cmp::Reverse(clues.weight()));
        outside.truncate(NEAREST_FILES);

        let mut core = Core::default();
        core.named = !named.is_empty();
        core.paths = if core.named {
            named.to_vec()
        } else {
            shortest_paths(&files, &clues)
        };
        let nearest = outside.iter().take(CANDIDATES).map(|(file, _)| *file);
        core.candidates = shortest_paths(&nearest.collect(), &clues);
        let describe = |(file, clues): (&str, &Clues)| {
            OutsideFile::new(file, clues.lines, clues.describe(core.named))
        };
        let outside = outside.into_iter().map(describe).collect();
        Ok(CoreFiles {
            files,
            core,
            outside,
        })
    }

    fn clues_by_file(&self) -> BTreeMap<&'w str, Clues> {
        let with_role: HashSet<usize> = self.roles.iter().map(|role| role.function.id).collect();
        let looping = self.loops.iter().filter(|found| self.carries_facts(found));
        let looping: HashSet<usize> = looping.map(|found| found.function.id).collect();
        let files = self.workspace.files.iter();
        let mut by_file: BTreeMap<&str, Clues> = files
            .map(|file| (file.path.as_str(), self.clues_in_path(file)))
            .collect();
        for role in &self.roles {
            use RoleKind::{Join, Meet, Merge, Order, Solver, Widening};
            if let Some(clues) = by_file.get_mut(role.function.file.path.as_str()) {
                clues.has_lattice_role |=
                    matches!(role.kind, Join | Meet | Merge | Order | Solver | Widening);
            }
        }
        for function in &self.workspace.functions {
            let (Some(clues), Some(body)) = (
                by_file.get_mut(function.file.path.as_str()),
                function.body(),
            ) else {
                continue;
            };
            let lines = function.file.line_of(body.range().end) + 1 - body.line();
            let lines_if = |holds: bool| if holds { lines } else { 0 };
            clues.lines += lines;
            clues.role_lines += lines_if(with_role.contains(&function.id));
            clues.analysis_lines += lines_if(self.is_analysis_code(function));
            clues.walking_lines += lines_if(self.walks_program(function));
            clues.has_fixpoint_loop |= looping.contains(&function.id);
        }
        by_file
    }

    /// The innermost part of the path that says anything decides: `analysis/printer.rs` prints.
    fn clues_in_path(&self, file: &SourceFile) -> Clues {
        let words = &self.vocabulary;
        let analysis = [
            WordList::AnalysisKind,
            WordList::Analysis,
            WordList::EffectAnalysis,
            WordList::Lattice,
            WordList::Pass,
        ];
        let other = [
            WordList::InputOutput,
            WordList::NonAnalysis,
            WordList::Output,
            WordList::Telemetry,
        ];
        let mut parts = file.path.rsplit('/').filter(|part| *part != "src");
        let is_analysis = parts.find_map(|part| match words.has_any(&other, part) {
            true => Some(words.has(WordList::AnalysisKind, part)),
            false => words.has_any(&analysis, part).then_some(true),
        });
        Clues {
            is_named_analysis: is_analysis.unwrap_or_else(|| self.is_described_as_analysis(file)),
            has_another_job: is_analysis == Some(false) || file.path.ends_with("main.rs"),
            is_in_analyzer: self.packages.contains_key(file.package.as_str()),
            ..Clues::default()
        }
    }
}

fn directory(file: &str) -> &str {
    file.rsplit_once('/').map_or("", |(directory, _)| directory)
}

/// The files with enough clues, and their neighbours where they are one `nth` of a directory's code.
fn guess<'w>(
    clues: &BTreeMap<&'w str, Clues>,
    are_enough: fn(&Clues) -> bool,
    nth: usize,
) -> BTreeSet<&'w str> {
    let mut lines: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for (file, clues) in clues.iter().filter(|(_, clues)| clues.is_eligible()) {
        let (inside, all) = lines.entry(directory(file)).or_default();
        *inside += if are_enough(clues) { clues.lines } else { 0 };
        *all += clues.lines;
    }
    let is_core = |file: &str, clues: &Clues| {
        let is_among_analyses = lines
            .get(directory(file))
            .is_some_and(|(inside, all)| nth * inside >= *all);
        clues.is_eligible() && (are_enough(clues) || is_among_analyses)
    };
    let core = clues.iter().filter(|(file, clues)| is_core(file, clues));
    core.map(|(file, _)| *file).collect()
}

/// `chosen`, with a directory in place of its files where no file with code in it is left out.
fn shortest_paths(chosen: &BTreeSet<&str>, all: &BTreeMap<&str, Clues>) -> Vec<String> {
    let left_out = all
        .iter()
        .filter(|(file, clues)| clues.lines > 0 && !chosen.contains(*file));
    let mixed: HashSet<&Path> = left_out
        .flat_map(|(file, _)| Path::new(file).ancestors())
        .collect();
    let outermost = chosen.iter().filter_map(|file| {
        let holders = Path::new(file).ancestors();
        holders
            .take_while(|path| !mixed.contains(path) && *path != Path::new(""))
            .last()
    });
    let paths: BTreeSet<&Path> = outermost.collect();
    paths
        .iter()
        .map(|path| path.display().to_string())
        .collect()
}
