//! Finds the changed code of the core that has no mutant, and the changed arms that no test runs.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use mutate_harness::EarlierTree;
use mutate_model::{
    CoreFunction, MatchArm, Mutant, MutantId, MutantResult, Unexamined, UntestedArm, Verdict,
};

use crate::project::ChangedLines;
use crate::run::Run;

pub(super) struct ChangedCode<'a> {
    run: &'a Run<'a>,
    lines: ChangedLines,
}

impl<'a> ChangedCode<'a> {
    pub(super) fn since(earlier: &EarlierTree, run: &'a Run) -> Self {
        let mut lines = ChangedLines::default();
        for file in &run.discovery.workspace().files {
            let path = run.project.root.join(&file.path);
            if earlier.differs_in(&path) {
                let before = String::from_utf8_lossy(earlier.contents(&path).unwrap_or_default());
                lines.add_differences(&file.path, &before, &file.text);
            }
        }
        Self { run, lines }
    }

    pub(super) fn touches(&self, mutant: &Mutant) -> bool {
        self.lines
            .touch(&mutant.file, mutant.line..=mutant.end_line)
    }

    fn functions(&self) -> impl Iterator<Item = &'a CoreFunction> {
        let functions = self.run.discovery.core_inventory().functions.iter();
        functions.filter(|it| self.is_changed(it, it.line..=it.end_line))
    }

    fn is_changed(&self, function: &CoreFunction, lines: RangeInclusive<usize>) -> bool {
        self.lines.touch(&function.file, lines.clone())
            && (self.run.selector).admits_code(&function.package, &function.file, lines)
    }

    fn arms(&self, function: &'a CoreFunction) -> impl Iterator<Item = &'a MatchArm> {
        (function.arms.iter()).filter(move |arm| self.is_changed(function, arm.lines.clone()))
    }

    /// One for each changed arm, to learn whether a test runs it.
    pub(super) fn probes(&self) -> Vec<Mutant> {
        let arms = self.functions().flat_map(|function| self.arms(function));
        arms.filter_map(|arm| arm.probe.clone()).collect()
    }

    /// `chosen` are the mutants of all shards, and `unreached` the probes that no test ran.
    pub(super) fn unexamined(
        &self,
        chosen: &[Mutant],
        judged: &[MutantResult],
        unreached: &BTreeSet<MutantId>,
    ) -> Vec<Unexamined> {
        let invalid = judged
            .iter()
            .filter(|it| it.judgement.verdict == Verdict::Invalid);
        let invalid: BTreeSet<&MutantId> = invalid.map(|it| &it.mutant.id).collect();
        let mut mutated: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
        for mutant in chosen.iter().filter(|it| !invalid.contains(&it.id)) {
            let text = &self.run.discovery.sources[&mutant.file];
            mutated
                .entry(&mutant.file)
                .or_default()
                .extend(examined_lines(mutant, text));
        }
        let describe = |function: &'a CoreFunction| {
            let has_mutant = |line: &usize| {
                mutated
                    .get(function.file.as_str())
                    .is_some_and(|it| it.contains(line))
            };
            let changed = (function.code_lines.iter().copied())
                .filter(|&line| self.is_changed(function, line..=line));
            let is_untested = |arm: &&MatchArm| {
                arm.probe
                    .as_ref()
                    .is_some_and(|it| unreached.contains(&it.id))
            };
            let mut found = Unexamined::default();
            found.lines = changed.filter(|line| !has_mutant(line)).collect();
            found.arms = self
                .arms(function)
                .filter(is_untested)
                .map(untested)
                .collect();
            found.package.clone_from(&function.package);
            found.function.clone_from(&function.function);
            found.file.clone_from(&function.file);
            found
        };
        let described = self.functions().map(describe);
        described
            .filter(|it| !it.lines.is_empty() || !it.arms.is_empty())
            .collect()
    }
}

/// A mutant that replaces several statements or arms at once says nothing about each of them.
fn examined_lines(mutant: &Mutant, text: &str) -> RangeInclusive<usize> {
    let start = mutant.edits.iter().map(|edit| edit.range.start).min();
    let end = mutant.edits.iter().map(|edit| edit.range.end).max();
    let code = &text[start.unwrap_or_default()..end.unwrap_or_default()];
    match code.matches(';').count() + code.matches("=>").count() {
        0 | 1 => mutant.line..=mutant.end_line,
        _ => mutant.line..=mutant.line,
    }
}

fn untested(arm: &MatchArm) -> UntestedArm {
    let mut untested = UntestedArm::default();
    untested.pattern.clone_from(&arm.pattern);
    (untested.line, untested.end_line) = arm.lines.clone().into_inner();
    untested
}
