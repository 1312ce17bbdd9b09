//! Which mutants a command is about.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::Path;

use globset::{Glob, GlobMatcher};
use mutate_model::{Event, Mutant, MutantId, OperatorInfo, OperatorUse, Shard, Tier, did_you_mean};
use mutate_operators::{Discovery, catalogue};

use super::Project;
use super::changed_lines::ChangedLines;
use crate::error::{Error, Result};

/// A mutant must meet every part that is given.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MutantFilter {
    pub operators: Vec<String>,
    pub packages: Vec<String>,
    /// Globs that match a file's path from the workspace root, its name, or a directory above it.
    /// Each may end in `:LINE` or `:FROM-TO`.
    pub files: Vec<String>,
    /// Ids, or unique prefixes of them.
    pub mutants: Vec<String>,
    pub tier: Option<Tier>,
    /// The text of a unified diff, whose changed lines a mutant must touch.
    pub diff: Option<String>,
    pub shard: Option<Shard>,
}

/// A filter whose globs and diff have been read and checked.
pub(crate) struct Selector<'a> {
    filter: &'a MutantFilter,
    files: Vec<FilePattern<'a>>,
    diff: Option<ChangedLines>,
}

impl MutantFilter {
    pub(crate) fn selector(&self, project: &Project) -> Result<Selector<'_>> {
        for name in &self.operators {
            operator_named(name)?;
        }
        for name in &self.packages {
            project.check_package(name).map_err(Error::BadRequest)?;
        }
        let files = self.files.iter().map(|text| FilePattern::parse(text));
        let diff = (self.diff.as_ref()).map(|diff| ChangedLines::of_diff(diff, &project.root));
        Ok(Selector {
            filter: self,
            files: files.collect::<Result<_>>()?,
            diff: diff.transpose()?,
        })
    }

    fn asks_for(&self, operator: &str) -> bool {
        self.operators.is_empty() || self.operators.iter().any(|name| name == operator)
    }

    pub(crate) fn is_in_shard(&self, mutant: &Mutant) -> bool {
        let number = u64::from_str_radix(mutant.id.as_str(), 16).unwrap_or_default();
        (self.shard).is_none_or(|it| number % u64::from(it.count) + 1 == u64::from(it.index))
    }
}

impl Selector<'_> {
    /// Reads the source of the chosen packages, and reports the warnings.
    pub(crate) fn discover(
        &self,
        project: &Project,
        observer: &dyn Fn(Event),
    ) -> Result<Discovery> {
        let mut discovery = project.discover(&self.filter.packages)?;
        let unmatched = self.unmatched_files(&discovery);
        discovery.warnings.extend(unmatched);
        for warning in &discovery.warnings {
            observer(Event::Warning(warning));
        }
        Ok(discovery)
    }

    /// A warning for each `-f` that chooses nothing, since the others would hide a misspelt one.
    pub(crate) fn unmatched_files(&self, discovery: &Discovery) -> Vec<String> {
        let sources = || discovery.test_code.lines_by_analyzer_file.keys();
        let warning = |pattern: &FilePattern| {
            let text = pattern.text;
            if (discovery.mutants.iter()).any(|it| pattern.admits(&it.file, it.line..=it.end_line))
            {
                None
            } else if sources().any(|file| pattern.matches(file)) {
                Some(format!("`-f {text}` matches source that has no mutant."))
            } else {
                let nearest = did_you_mean(text, sources().map(String::as_str));
                Some(format!(
                    "`-f {text}` matches no source file. Paths start at the workspace root.{nearest}"
                ))
            }
        };
        self.files.iter().filter_map(warning).collect()
    }

    /// The mutants chosen, over all shards.
    pub(crate) fn choose(&self, mutants: &[Mutant]) -> Result<Vec<Mutant>> {
        let ids: BTreeSet<&str> = mutants.iter().map(|it| it.id.as_str()).collect();
        let whole_id = |prefix: &'_ String| match ids.get(prefix.as_str()) {
            Some(id) => Ok(*id),
            None => find_by_id(mutants, |it| &it.id, prefix, "`mutate list` shows the ids")
                .map(|mutant| mutant.id.as_str()),
        };
        let named: BTreeSet<&str> =
            (self.filter.mutants.iter().map(whole_id)).collect::<Result<_>>()?;
        let is_named = |mutant: &Mutant| named.is_empty() || named.contains(mutant.id.as_str());
        let chosen = mutants.iter().filter(|it| is_named(it) && self.admits(it));
        Ok(chosen.cloned().collect())
    }

    /// Whether a mutant meets all of the filter but its ids and its shard.
    pub(crate) fn admits(&self, mutant: &Mutant) -> bool {
        self.filter.asks_for(&mutant.operator)
            && self.filter.tier.is_none_or(|tier| tier == mutant.tier())
            && self.admits_code(&mutant.package, &mutant.file, mutant.line..=mutant.end_line)
    }

    /// Whether some lines lie in the packages, files and diff that are chosen.
    pub(crate) fn admits_code(
        &self,
        package: &str,
        file: &str,
        lines: RangeInclusive<usize>,
    ) -> bool {
        let packages = &self.filter.packages;
        (packages.is_empty() || packages.iter().any(|name| name == package))
            && (self.files.is_empty() || self.files.iter().any(|it| it.admits(file, lines.clone())))
            && self
                .diff
                .as_ref()
                .is_none_or(|diff| diff.touch(file, lines))
    }

    /// Whether mutants are chosen by their ids or lines, not as whole files or operators.
    pub(crate) fn is_partial(&self) -> bool {
        !self.filter.mutants.is_empty()
            || self.diff.is_some()
            || self.files.iter().any(|pattern| pattern.lines.is_some())
    }
}

/// One `-f` argument.
struct FilePattern<'a> {
    text: &'a str,
    glob: GlobMatcher,
    lines: Option<RangeInclusive<usize>>,
}

impl<'a> FilePattern<'a> {
    fn parse(text: &'a str) -> Result<Self> {
        let bad = |why: &dyn std::fmt::Display| Error::BadRequest(format!("-f {text}: {why}"));
        let is_lines = |end: &str| end.chars().all(|it| it.is_ascii_digit() || it == '-');
        let (glob, lines) = match text.rsplit_once(':').filter(|(_, end)| is_lines(end)) {
            Some((glob, end)) => {
                let advice = "write the lines as FILE:LINE or FILE:FROM-TO, from 1, such as src/lib.rs:10-40.";
                (glob, Some(line_range(end).ok_or_else(|| bad(&advice))?))
            }
            None => (text, None),
        };
        let glob = Glob::new(glob.trim_start_matches("./").trim_end_matches('/'));
        Ok(Self {
            text,
            glob: glob.map_err(|error| bad(&error))?.compile_matcher(),
            lines,
        })
    }

    fn matches(&self, file: &str) -> bool {
        let file = Path::new(file);
        let mut parts = file.ancestors().chain(file.file_name().map(Path::new));
        parts.any(|part| self.glob.is_match(part))
    }

    fn admits(&self, file: &str, lines: RangeInclusive<usize>) -> bool {
        let overlaps =
            |own: &RangeInclusive<usize>| own.start() <= lines.end() && lines.start() <= own.end();
        self.lines.as_ref().is_none_or(overlaps) && self.matches(file)
    }
}

fn line_range(text: &str) -> Option<RangeInclusive<usize>> {
    let (from, to) = text.split_once('-').unwrap_or((text, text));
    Some(from.parse().ok()?..=to.parse().ok()?).filter(|it| *it.start() > 0 && !it.is_empty())
}

/// The operators asked for, each with the reason why it has no mutant among `chosen`, if so.
pub(crate) fn operator_uses(
    filter: &MutantFilter,
    found: &[Mutant],
    chosen: &[Mutant],
) -> Vec<OperatorUse> {
    let has = |mutants: &[Mutant], operator: &OperatorInfo| {
        mutants.iter().any(|it| it.operator == operator.name)
    };
    let asked = catalogue().into_iter().filter(|operator| {
        filter.asks_for(operator.name) && (filter.mutants.is_empty() || has(chosen, operator))
    });
    let usage = |operator: OperatorInfo| {
        let why = match has(found, &operator) {
            true => "none of its mutants was chosen",
            false => operator.absent,
        };
        OperatorUse {
            name: operator.name.to_owned(),
            not_applicable: (!has(chosen, &operator)).then(|| why.to_owned()),
        }
    };
    asked.map(usage).collect()
}

/// A mutant's file, before and after.
pub(crate) fn texts_of<'d>(mutant: &Mutant, discovery: &'d Discovery) -> (&'d str, String) {
    let pristine = (discovery.sources.get(&mutant.file)).map_or("", String::as_str);
    let mutated = mutant.apply_to(pristine);
    (pristine, mutated.unwrap_or_else(|_| pristine.to_owned()))
}

pub fn operator_named(name: &str) -> Result<OperatorInfo> {
    let operators = catalogue();
    let found = operators.iter().find(|operator| operator.name == name);
    found.cloned().ok_or_else(|| {
        let nearest = did_you_mean(name, operators.iter().map(|operator| operator.name));
        Error::BadRequest(format!(
            "unknown operator `{name}`.{nearest} `mutate operators` lists them all."
        ))
    })
}

/// The one item whose id starts with `prefix`. `advice` says where to find the ids.
pub fn find_by_id<'a, Item>(
    items: &'a [Item],
    id_of: impl Fn(&Item) -> &MutantId,
    prefix: &str,
    advice: &str,
) -> Result<&'a Item> {
    let matches: Vec<&Item> = items
        .iter()
        .filter(|item| id_of(item).as_str().starts_with(prefix))
        .collect();
    match matches[..] {
        [only] if !prefix.is_empty() => Ok(only),
        [] | [_] => Err(Error::BadRequest(format!(
            "no mutant has an id that starts with `{prefix}`: {advice}."
        ))),
        [first, second, ..] => Err(Error::BadRequest(format!(
            "{} ids start with `{prefix}`, such as {} and {}. Give more digits.",
            matches.len(),
            id_of(first),
            id_of(second)
        ))),
    }
}
