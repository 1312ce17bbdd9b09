//! Turns faults into mutants: ids, places, hashes and switches, with each distinct edit once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::iter;
use std::ops::Range;

use mutate_model::{Edit, Mutant, MutantId, apply_edits};

use super::signature::signature;
use super::{Fault, switch};
use crate::error::DiscoverError;
use crate::limits;
use crate::source::hashes::clause;
use crate::source::{Node, SourceFile, Workspace};

/// Gathers the faults of every operator. Where two make the same edit, the first keeps it.
pub struct Mutants<'w> {
    workspace: &'w Workspace,
    faults: Vec<(&'static str, Fault<'w>, Node<'w>)>,
    seen: HashSet<(usize, Edit)>,
}

impl<'w> Mutants<'w> {
    pub fn new(workspace: &'w Workspace) -> Self {
        Self {
            workspace,
            faults: Vec::new(),
            seen: HashSet::new(),
        }
    }

    pub fn add(
        &mut self,
        operator: &'static str,
        mut fault: Fault<'w>,
    ) -> Result<(), DiscoverError> {
        fault
            .changes
            .sort_by_key(|(_, edit)| (edit.range.start, edit.range.end));
        let Some((site, change)) = fault.site().zip(fault.net_change()) else {
            return Ok(());
        };
        let is_test_code = site
            .file
            .test_code
            .iter()
            .any(|tests| tests.contains(&change.range.start));
        if !is_test_code && self.seen.insert((fault.function.id, change)) {
            self.faults.push((operator, fault, site));
        }
        if self.faults.len() > limits::MUTANTS {
            Err(DiscoverError::TooManyMutants)
        } else {
            Ok(())
        }
    }

    /// The mutants in file and position order, and the text of each of their files.
    pub fn finish(mut self) -> (Vec<Mutant>, BTreeMap<String, String>) {
        self.faults
            .sort_by_key(|(_, fault, site)| (&site.file.path, fault.extent().start));
        let mut ordinals = HashMap::new();
        let mut hashes = HashMap::new();
        let mut sources = BTreeMap::new();
        let mut mutants = Vec::new();
        for (operator, fault, site) in &self.faults {
            let function = fault.function;
            let equals = (
                function.package(),
                &function.path,
                operator,
                fault.variant,
                &fault.target,
            );
            let ordinal = *ordinals
                .entry(equals)
                .and_modify(|ordinal| *ordinal += 1)
                .or_insert(0);
            let mut hash = |code| {
                hashes
                    .entry(code)
                    .or_insert_with(|| self.workspace.code_hash(function, code))
                    .clone()
            };
            let (body_hash, site_hash) =
                (hash(function.body().unwrap_or(*site)), hash(clause(*site)));
            mutants.push(Mutant {
                body_hash,
                site_hash,
                ..fault.mutant(operator, *site, ordinal)
            });
            sources
                .entry(site.file.path.clone())
                .or_insert_with(|| site.file.text.clone());
        }
        (mutants, sources)
    }
}

impl<'w> Fault<'w> {
    fn edits(&self) -> Vec<Edit> {
        self.changes.iter().map(|(_, edit)| edit.clone()).collect()
    }

    /// From the start of the first edit to the end of the last.
    pub fn extent(&self) -> Range<usize> {
        let ranges = || self.changes.iter().map(|(_, edit)| &edit.range);
        let start = ranges().map(|range| range.start).min().unwrap_or(0);
        start..ranges().map(|range| range.end).max().unwrap_or(start)
    }

    /// The smallest node that holds every change.
    fn site(&self) -> Option<Node<'w>> {
        let (first, _) = *self.changes.first()?;
        let mut outward = iter::once(first).chain(first.ancestors());
        outward.find(|holder| self.changes.iter().all(|(node, _)| holder.contains(*node)))
    }

    /// The edits as one, without white space. Absent where they overlap or change nothing.
    fn net_change(&self) -> Option<Edit> {
        let (text, range) = (&self.function.file.text, self.extent());
        let squeezed = |code: &str| code.split_whitespace().collect::<String>();
        let replacement = squeezed(&apply_edits(text, range.clone(), &self.edits()).ok()?);
        (replacement != squeezed(&text[range.clone()])).then_some(Edit { range, replacement })
    }

    /// All of the mutant but its hashes.
    fn mutant(&self, operator: &str, site: Node<'_>, ordinal: u32) -> Mutant {
        let (function, file, extent) = (self.function, site.file, self.extent());
        Mutant {
            id: MutantId::new(
                function.package(),
                &function.path,
                operator,
                self.variant,
                &self.target,
                ordinal,
            ),
            operator: operator.to_owned(),
            file: file.path.clone(),
            line: file.line_of(extent.start),
            column: file.column_of(extent.start),
            end_line: file.line_of(extent.end),
            end_column: file.column_of(extent.end),
            function: function.path.clone(),
            signature: signature(function),
            description: self.description.clone(),
            package: function.package().to_owned(),
            variant: self.variant.to_owned(),
            target: self.target.clone(),
            ordinal,
            body_hash: String::new(),
            site_hash: String::new(),
            since: self.since,
            note: self.note.clone(),
            edits: self.edits(),
            switch: switch::choose(function, site).filter(|_| !self.needs_own_build),
            cfg: predicates_over(file, &extent),
        }
    }
}

/// From the outside in.
fn predicates_over(file: &SourceFile, code: &Range<usize>) -> Vec<String> {
    let governs =
        |(range, _): &&(Range<usize>, String)| range.start <= code.start && code.end <= range.end;
    let mut over: Vec<_> = file.conditions.iter().filter(governs).collect();
    over.sort_by_key(|(range, _)| range.start);
    over.into_iter()
        .map(|(_, predicate)| predicate.clone())
        .collect()
}
