//! Makes new programs from old ones, by lines and names, with no knowledge of their language.
//!
//! A line that opens a bracket is edited together with the lines up to the one that closes it, so
//! that most results still parse.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

use fastrand::Rng;
use regex::Regex;

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\w+|\S").expect("the pattern is fixed"));

pub(super) type Lines = Vec<String>;

/// The user's programs of one kind, as a source of lines and names.
pub(super) struct Material {
    programs: Vec<Lines>,
    /// For each word, those that some line has in its place: between the same two tokens, or else
    /// after the same one.
    alternatives: BTreeMap<String, BTreeSet<String>>,
}

impl Material {
    pub(super) fn new(programs: Vec<Lines>) -> Self {
        let mut by_place: BTreeMap<[&str; 2], BTreeSet<&str>> = BTreeMap::new();
        for line in programs.iter().flatten() {
            let tokens = TOKEN.find_iter(line).map(|it| it.as_str());
            let tokens = Vec::from_iter([""].into_iter().chain(tokens).chain([""]));
            for three in tokens.windows(3).filter(|three| is_word(three[1])) {
                let place = [three[0], three[2]].map(|it| if is_word(it) { "word" } else { it });
                by_place.entry(place).or_default().insert(three[1]);
            }
        }
        let mut alternatives: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for words in by_place.values() {
            for word in words {
                let is_alike =
                    |other: &&&str| is_number(other) == is_number(word) && *other != word;
                let others = words.iter().filter(is_alike).map(|it| (*it).to_owned());
                alternatives
                    .entry((*word).to_owned())
                    .or_default()
                    .extend(others);
            }
        }
        Self {
            programs,
            alternatives,
        }
    }

    /// `program` after one edit, which may happen to change nothing.
    pub(super) fn vary(&self, program: &Lines, rng: &mut Rng) -> Lines {
        let mut lines = program.clone();
        let _ = self.edit(&mut lines, rng);
        lines
    }

    fn edit(&self, lines: &mut Lines, rng: &mut Rng) -> Option<()> {
        let unit = rng.choice(units(lines))?;
        let depth = depth_at(lines, unit.start);
        match rng.u8(..16) {
            0..3 => drop(lines.drain(unit)),
            3..5 => {
                let copy = lines[unit].to_vec();
                insert(lines, copy, depth, rng)?;
            }
            5 => {
                let next = units(lines).into_iter().find(|it| it.start == unit.end)?;
                lines[unit.start..next.end].rotate_left(unit.len());
            }
            6..8 => {
                let moved = lines.drain(unit).collect();
                insert(lines, moved, depth, rng)?;
            }
            8..12 => {
                let donor = rng.choice(&self.programs)?;
                let piece = rng.choice(units(donor))?;
                let depth = depth_at(donor, piece.start);
                let piece = self.adapted(&donor[piece], lines, rng);
                insert(lines, piece, depth, rng)?;
            }
            12..14 => self.wrap(lines, unit, rng)?,
            _ => {
                let line = rng.usize(unit);
                let word = rng.choice(Vec::from_iter(words(&lines[line])))?;
                let replacement = self.alternative(word.as_str(), lines, rng)?;
                let range = word.range();
                lines[line].replace_range(range, &replacement);
            }
        }
        Some(())
    }

    /// Puts `unit`, and perhaps those after it, in place of a part of the body of a borrowed block.
    fn wrap(&self, lines: &mut Lines, mut unit: Range<usize>, rng: &mut Rng) -> Option<()> {
        while let Some(next) = units(lines).into_iter().find(|it| it.start == unit.end)
            && rng.bool()
        {
            unit.end = next.end;
        }
        let donor = rng.choice(&self.programs)?;
        let is_nested = |lines: &[String], at: usize| depth_at(lines, at) > 0;
        let mut blocks = units(donor);
        blocks.retain(|it| {
            it.len() > 2 && is_nested(donor, it.start) == is_nested(lines, unit.start)
        });
        let mut block = self.adapted(&donor[rng.choice(blocks)?], lines, rng);
        let mut holes = units(&block);
        holes.retain(|it| it.start > 0);
        block.splice(rng.choice(holes)?, lines[unit.clone()].to_vec());
        lines.splice(unit, block);
        Some(())
    }

    /// `piece` with the names that `program` lacks changed, mostly, into ones that it has.
    fn adapted(&self, piece: &[String], program: &[String], rng: &mut Rng) -> Lines {
        let known = all_words(program);
        let mut renamed: BTreeMap<&str, String> = BTreeMap::new();
        for word in all_words(piece) {
            // Of the words that start a line, most are keywords.
            let is_keyword = piece.iter().any(|line| {
                let rest = line.trim_start_matches(|it: char| !it.is_alphanumeric());
                rest.strip_prefix(word)
                    .is_some_and(|rest| !rest.trim_start().starts_with(['=', '(', '+', '-', '.']))
            });
            if !known.contains(word) && !is_keyword && rng.u8(..4) > 0 {
                renamed.extend(self.alternative(word, program, rng).map(|it| (word, it)));
            }
        }
        let rename = |line: &String| {
            let new = |it: &regex::Captures| {
                renamed
                    .get(&it[0])
                    .map_or(&it[0], String::as_str)
                    .to_owned()
            };
            TOKEN.replace_all(line, new).into_owned()
        };
        piece.iter().map(rename).collect()
    }

    /// A word that can stand where `word` does, mostly one that `program` has.
    fn alternative(&self, word: &str, program: &[String], rng: &mut Rng) -> Option<String> {
        let (all, known) = (self.alternatives.get(word)?, all_words(program));
        let mut choices = Vec::from_iter(all.iter().filter(|it| known.contains(it.as_str())));
        if choices.is_empty() || rng.u8(..4) == 0 {
            choices = all.iter().collect();
        }
        rng.choice(choices).cloned()
    }
}

fn is_word(token: &str) -> bool {
    token.starts_with(|it: char| it.is_alphanumeric() || it == '_')
}

fn is_number(token: &str) -> bool {
    token.starts_with(|it: char| it.is_ascii_digit())
}

fn words(line: &str) -> impl Iterator<Item = regex::Match<'_>> {
    TOKEN.find_iter(line).filter(|it| is_word(it.as_str()))
}

fn all_words(lines: &[String]) -> BTreeSet<&str> {
    (lines
        .iter()
        .flat_map(|line| words(line))
        .map(|it| it.as_str()))
    .collect()
}

/// How far the line changes the depth of brackets: at its lowest, and at its end.
fn nesting(line: &str) -> (isize, isize) {
    line.chars().fold((0, 0), |(lowest, depth), letter| {
        let depth =
            depth + isize::from("([{".contains(letter)) - isize::from(")]}".contains(letter));
        (lowest.min(depth), depth)
    })
}

fn depth_at(lines: &[String], position: usize) -> isize {
    lines[..position].iter().map(|line| nesting(line).1).sum()
}

/// Each statement or block: the fewest lines from some line on whose brackets match.
fn units(lines: &[String]) -> Vec<Range<usize>> {
    let unit = |start: usize| {
        let mut depth = 0;
        for (position, line) in lines.iter().enumerate().skip(start) {
            let (lowest, change) = nesting(line);
            if depth + lowest < 0 {
                return None;
            }
            depth += change;
            if depth == 0 {
                return Some(start..position + 1);
            }
        }
        None
    };
    let starts = (0..lines.len()).filter(|&at| !lines[at].trim().is_empty());
    starts.filter_map(unit).collect()
}

/// Inserts a piece that stood at `depth`: inside some block if it stood in one, and outside all if not.
fn insert(lines: &mut Lines, piece: Lines, depth: isize, rng: &mut Rng) -> Option<()> {
    let places = (0..=lines.len()).filter(|&at| (depth_at(lines, at) > 0) == (depth > 0));
    let place = rng.choice(Vec::from_iter(places))?;
    lines.splice(place..place, piece);
    Some(())
}

/// Each program that is `lines` without one unit, or without a block's brackets, the shortest first.
pub(super) fn reductions(lines: &Lines) -> Vec<Lines> {
    let mut shorter = Vec::new();
    for unit in units(lines) {
        let (before, after) = (&lines[..unit.start], &lines[unit.end..]);
        shorter.push([before, after].concat());
        if unit.len() > 2 {
            shorter.push([before, &lines[unit.start + 1..unit.end - 1], after].concat());
        }
    }
    shorter.sort_by_key(Vec::len);
    shorter
}

/// With each line indented by its depth of brackets, in steps of `step`, and no run of blank lines.
pub(super) fn tidied(lines: &Lines, step: &str) -> Lines {
    let indented = lines.iter().enumerate().map(|(position, line)| {
        let depth = depth_at(lines, position) + nesting(line).0;
        let indent = step.repeat(depth.max(0).cast_unsigned());
        format!("{indent}{}", line.trim()).trim_end().to_owned()
    });
    let mut lines: Lines = indented.skip_while(String::is_empty).collect();
    lines.dedup_by(|line, before| line.is_empty() && before.is_empty());
    lines.pop_if(|line| line.is_empty());
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Lines {
        text.lines().map(str::to_owned).collect()
    }

    const PROGRAM: &str =
        "f() {\n  a = new;\n  if x {\n    free a;\n  } else {\n    b = a;\n  }\n}";

    #[test]
    fn a_block_is_one_unit_with_its_else() {
        assert_eq!(units(&lines(PROGRAM)), [0..8, 1..2, 2..7, 3..4, 5..6]);
    }

    #[test]
    fn edits_keep_brackets_matched_and_bring_in_lines_under_the_programs_own_names() {
        let donor = lines("g() {\n  c = new;\n  while x {\n    keep c;\n  }\n}");
        let material = Material::new(vec![lines(PROGRAM), donor]);
        let mut rng = Rng::with_seed(1);
        let variants = Vec::from_iter((0..500).map(|_| material.vary(&lines(PROGRAM), &mut rng)));
        assert!(variants.iter().all(|it| depth_at(it, it.len()) == 0));
        let texts = Vec::from_iter(variants.iter().map(|it| tidied(it, "").join(" ")));
        for wanted in [
            "keep a;",
            "while x { free a; }",
            "free b;",
            "free a; free a;",
        ] {
            assert!(texts.iter().any(|it| it.contains(wanted)), "{wanted}");
        }
    }
}
