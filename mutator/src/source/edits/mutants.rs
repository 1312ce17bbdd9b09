//! Turns faults into mutants: ids, places, hashes and switches, with each distinct edit once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::iter;
use std::ops::Range;

use mutate_model::{ArmSwitch, Edit, Mutant, MutantId, Switch, SwitchKind, apply_edits};

use super::signature::signature;
use super::{Fault, switch};
use crate::error::DiscoverError;
use crate::limits;
use crate::source::hashes::clause;
use crate::source::{Function, Kind, Node, SourceFile, Ty, Workspace};

/// Gathers the faults of every operator. Where two make the same edit, the first keeps it.
pub struct Mutants<'w> {
    workspace: &'w Workspace,
    faults: Vec<(&'static str, Fault<'w>, Node<'w>)>,
    seen: HashSet<(usize, Edit, bool)>,
    /// Each node that a fault replaces, with what it becomes.
    replacements: HashSet<(Node<'w>, String)>,
    /// The reads of a field that a named fault turns to the other operand.
    lost_fields: HashSet<Node<'w>>,
}

impl<'w> Mutants<'w> {
    pub fn new(workspace: &'w Workspace) -> Self {
        Self {
            workspace,
            faults: Vec::new(),
            seen: HashSet::new(),
            replacements: HashSet::new(),
            lost_fields: HashSet::new(),
        }
    }

    pub fn add(&mut self, operator: &'static str, fault: Fault<'w>) -> Result<(), DiscoverError> {
        self.replacements.extend(fault.replacement());
        if fault.variant.starts_with("field-") {
            let reads = fault
                .changes
                .iter()
                .filter_map(|(operand, _)| operand.parent());
            self.lost_fields.extend(reads);
        }
        self.push(operator, fault);
        if self.faults.len() > limits::MUTANTS {
            return Err(DiscoverError::TooManyMutants);
        }
        Ok(())
    }

    /// Adds a wide fault, unless another has the same effect. These come last, and have no limit.
    pub fn add_wide(&mut self, operator: &'static str, fault: Fault<'w>) {
        let is_assertion = || {
            let predicates = predicates_over(&fault.function.file, &fault.extent());
            predicates.iter().any(|it| it == "debug_assertions")
        };
        let loses_the_same_field =
            (fault.equivalent.iter()).any(|(lost, _)| self.lost_fields.contains(&lost.peeled()));
        let is_new = !loses_the_same_field
            && fault
                .replacement()
                .is_none_or(|it| self.replacements.insert(it));
        let is_named = |change| self.seen.contains(&(fault.function.id, change, true));
        if is_new && !is_assertion() && !fault.net_change().is_some_and(is_named) {
            self.push(operator, fault);
        }
    }

    fn push(&mut self, operator: &'static str, mut fault: Fault<'w>) {
        (fault.changes).sort_by_key(|(_, edit)| (edit.range.start, edit.range.end));
        let Some((site, change)) = fault.site().zip(fault.net_change()) else {
            return;
        };
        let is_test_code = site.file.is_test_code(change.range.start);
        let has_own_id = fault.has_own_id && !change.replacement.starts_with("iffalse");
        if !is_test_code && self.seen.insert((fault.function.id, change, has_own_id)) {
            fault.needs_own_build |= fault.leaves_a_type_open(self.workspace);
            self.faults.push((operator, fault, site));
        }
    }

    /// The mutants in file and position order, and the text of each of their files.
    pub fn finish(self) -> (Vec<Mutant>, BTreeMap<String, String>) {
        self.finish_with(|_, _| {})
    }

    /// As [`finish`](Self::finish), and tells `on_arm_switch` of each mutant that has one.
    pub fn finish_with(
        mut self,
        mut on_arm_switch: impl FnMut(MutantId, ArmSwitch),
    ) -> (Vec<Mutant>, BTreeMap<String, String>) {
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
            let mutant = fault.mutant(operator, *site, ordinal);
            if let Some(switch) = &fault.arm_switch {
                on_arm_switch(mutant.id.clone(), switch.clone());
            }
            mutants.push(Mutant {
                body_hash,
                site_hash,
                ..mutant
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

    /// Whether it deletes a use of a local that has only its uses to give it a type, as after
    /// `let value = parse(text);`. Behind a switch the original code would still give one.
    fn leaves_a_type_open(&self, workspace: &Workspace) -> bool {
        let has_a_generic_result = |callee: &Function| {
            let is_in = |ty: &Ty, name: &str| ty.walk().any(|part| part.is(name));
            let is_given = |name: &str| {
                let inputs = callee.parameters.iter().map(|input| &input.ty);
                inputs.chain(&callee.owner).any(|ty| is_in(ty, name))
            };
            let is_generic = |name: &str| {
                name.len() == 1 || callee.bounds.iter().any(|(bound, _)| bound == name)
            };
            (callee.output.walk()).any(|part| is_generic(&part.name) && !is_given(&part.name))
        };
        let is_open = |call: Node<'_>| {
            !call.text().contains("::<")
                && (matches!(call.name(), "parse" | "try_into" | "sum" | "product")
                    || workspace
                        .resolve(call)
                        .into_iter()
                        .any(has_a_generic_result))
        };
        let mut deletions = self
            .changes
            .iter()
            .filter(|(_, edit)| !edit.range.is_empty());
        deletions.any(|(node, edit)| {
            let is_deleted = |used: &Node<'_>| {
                edit.range.contains(&used.range().start) && !edit.replacement.contains(used.name())
            };
            let locals = node.walk().filter(is_deleted).filter_map(Node::binding);
            let untyped = locals.filter(|local| {
                local.declared_type().is_none() && !edit.range.contains(&local.range().start)
            });
            let values =
                untyped.filter_map(|local| local.parent().filter(|it| it.is(Kind::Let))?.child(1));
            values
                .flat_map(|value| {
                    iter::successors(Some(value), |it| {
                        it.child(0).filter(|_| {
                            it.is(Kind::Try) || matches!(it.name(), "unwrap" | "expect")
                        })
                    })
                })
                .any(|value| value.is_call() && is_open(value))
        })
    }

    /// The statement that the fault only adds code after, and that code.
    fn addition(&self) -> Option<(Node<'w>, String)> {
        let [(holder, edit)] = &self.changes[..] else {
            return None;
        };
        let added = edit
            .replacement
            .strip_prefix(&holder.file.text[edit.range.clone()])?;
        let ends_there =
            |node: &Node<'w>| node.is(Kind::Statement) && node.range().end == edit.range.end;
        let statement = iter::once(*holder)
            .chain(holder.last_child())
            .find(ends_there)?;
        Some((statement, format!("+{}", added.trim())))
    }

    /// The one node that the fault replaces, and what it becomes once dead code is taken out.
    fn replacement(&self) -> Option<(Node<'w>, String)> {
        if let Some(addition) = self.addition() {
            return Some(addition);
        }
        let (node, text) = match (&self.equivalent, &self.changes[..]) {
            (Some((node, text)), _) => (*node, text),
            (None, [(node, edit)]) if edit.range == node.range() => (*node, &edit.replacement),
            _ => return None,
        };
        let (original, text) = (node.compact(), text.split_whitespace().collect::<String>());
        let text = text.trim_matches(['{', '}', '(', ')']);
        let live = match text.strip_prefix("iffalse{") {
            Some(dead) => dead
                .rsplit_once("}else{")
                .filter(|(it, _)| *it == original)
                .map_or("", |(_, live)| live),
            None if text.starts_with("false&&") || text.ends_with("&&false") => "false",
            None if text.starts_with("true||") || text.ends_with("||true") => "true",
            None => text
                .strip_prefix("iftrue{")
                .and_then(|it| it.split_once("}else{"))
                .map_or(text, |(live, _)| live),
        };
        Some((
            node.unwrapped(),
            live.trim_end_matches(['(', ')']).to_owned(),
        ))
    }

    /// The fault as a mutant that is only judged, never listed or reviewed, and so needs no hashes.
    pub fn into_probe(self, operator: &str, ordinal: u32) -> Option<Mutant> {
        Some(self.mutant(operator, self.site()?, ordinal))
    }

    fn switch(&self, site: Node<'w>) -> Option<Switch> {
        let around = switch::choose(self.function, site).filter(|_| !self.needs_own_build)?;
        Some(match self.is_insertion {
            true => Switch {
                range: self.extent(),
                kind: SwitchKind::Statement,
                ..around
            },
            false => around,
        })
    }

    /// All of the mutant but its hashes.
    fn mutant(&self, operator: &str, site: Node<'w>, ordinal: u32) -> Mutant {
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
            switch: self.switch(site),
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
