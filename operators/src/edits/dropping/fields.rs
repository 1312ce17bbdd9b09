//! Loses one field or bound, by reading it from the same operand twice.
//!
//! A join of a value with itself is that value, so `min(self.lo, self.lo)` loses `other.lo`
//! whatever is done with the two, and has the type that the original had.

use std::collections::BTreeMap;
use std::collections::HashMap;
use std::ops::Range;

use mutate_mutator::{Fault, Kind, Node, Side, WordList};

use super::{Combination, Operation, case_of};

impl<'w> Operation<'_, 'w> {
    /// Each field of an operand that the core reads, directly or by a getter, with those reads.
    pub(crate) fn field_reads(&self, side: Side) -> BTreeMap<&'w str, Vec<Node<'w>>> {
        let definition = self
            .analyzer
            .workspace
            .type_named(&self.operands.ty().name, &self.operands.function.file);
        let is_getter = |call: Node<'_>| {
            call.is(Kind::MethodCall)
                && call.arguments().next().is_none()
                && definition.is_some_and(|ty| ty.field(call.name()).is_some())
        };
        let mut reads: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for node in self.core().into_iter().flat_map(Node::walk) {
            if (node.is(Kind::Field) || is_getter(node))
                && node
                    .child(0)
                    .is_some_and(|base| self.is_operand(base, side))
            {
                reads.entry(node.name()).or_default().push(node);
            }
        }
        reads
    }

    pub(super) fn field_losses(&self) -> Vec<(Side, Fault<'w>)> {
        let (left, right) = (self.field_reads(Side::Left), self.field_reads(Side::Right));
        let is_product = right
            .keys()
            .filter(|field| !self.is_bookkeeping(field))
            .count()
            > 1;
        if !is_product || !self.both_stay_usable() {
            return Vec::new();
        }
        // A field of a whole copy would survive its loss elsewhere.
        let is_copy = |used: Node<'w>| {
            used.parent().is_some_and(|parent| {
                parent.name() == "clone" || !matches!(parent.kind(), Kind::Field | Kind::MethodCall)
            })
        };
        let left_is_copied = self
            .core()
            .into_iter()
            .flat_map(Node::walk)
            .any(|node| self.is_operand(node, Side::Left) && is_copy(node));
        let mut losses = Vec::new();
        for (field, reads) in right
            .iter()
            .filter(|(field, _)| !self.is_bookkeeping(field))
        {
            if left.contains_key(field) || left_is_copied {
                losses.extend(self.mirror(Side::Right, field, reads));
            }
            if let Some(reads) = left.get(field).filter(|_| !left_is_copied) {
                losses.extend(self.mirror(Side::Left, field, reads));
            }
        }
        losses
    }

    fn mirror(&self, lost: Side, field: &str, reads: &[Node<'w>]) -> Option<(Side, Fault<'w>)> {
        let mut fault = self.field_fault(lost, field);
        for read in reads {
            fault = fault.replace(read.child(0)?, self.name_at(lost.opposite(), *read)?);
        }
        Some((lost, fault))
    }

    /// Loses one input of each expression that combines a part of each operand, as in a variant's payload.
    pub(super) fn part_losses(&self, taken: &[Range<usize>]) -> Vec<(Side, Fault<'w>)> {
        let nodes = self.core().into_iter().flat_map(Node::walk);
        let parts: Vec<_> = nodes
            .filter(|node| !self.is_special_case(*node))
            .filter_map(|node| self.combination(node))
            .collect();
        let mut by_case: HashMap<_, Vec<_>> = HashMap::new();
        for part in &parts {
            by_case
                .entry(part.node.enclosing(Kind::Arm))
                .or_default()
                .push(part);
        }
        let mut losses = Vec::new();
        for part in parts.iter().filter(|part| !part.is_in_place) {
            let name = self.part_name(part);
            if self.is_bookkeeping(name)
                || !self.adds_to(taken, part, &by_case[&part.node.enclosing(Kind::Arm)])
            {
                continue;
            }
            for lost in [Side::Right, Side::Left] {
                let fault = if parts.len() > 1 {
                    self.part_fault(lost, name, part.node)
                } else {
                    self.operand_fault(lost, "")
                };
                losses.extend(
                    part.lose(self.analyzer, lost, fault)
                        .map(|fault| (lost, fault)),
                );
            }
        }
        losses
    }

    /// Whether losing a part differs from the faults that are taken: it is one of several in its case.
    fn adds_to(
        &self,
        taken: &[Range<usize>],
        part: &Combination<'w>,
        in_its_case: &[&Combination<'w>],
    ) -> bool {
        let start = part.node.range().start;
        let is_taken = || taken.iter().any(|range| range.contains(&start));
        let is_beside = |other: &&Combination<'w>| {
            !other.node.contains(part.node) && !part.node.contains(other.node)
        };
        let is_elementwise = part.node.ancestors().any(Node::is_loop);
        let is_part_of_payload = !is_elementwise
            && in_its_case.iter().any(is_beside)
            && !self.analyzer.is_helper(self.operands.function);
        let is_only_way = match self.both_stay_usable() {
            true => part.node.enclosing(Kind::Closure).is_some() && taken.is_empty(),
            false => !is_taken(),
        };
        is_part_of_payload || is_only_way
    }

    pub(super) fn part_fault(&self, lost: Side, name: &str, code: Node<'w>) -> Fault<'w> {
        let definition = self
            .analyzer
            .workspace
            .type_named(&self.operands.ty().name, &self.operands.function.file);
        if definition.is_some_and(|ty| ty.field(name).is_some()) {
            return self.field_fault(lost, name);
        }
        let variant = if lost == Side::Left {
            "part-left"
        } else {
            "part-right"
        };
        let case = case_of(self.operands.function, code);
        let when = if case.is_empty() {
            String::new()
        } else {
            format!(" for {case}")
        };
        Fault::new(
            self.operands.function,
            variant,
            case,
            format!(
                "the {} loses a part of {}{when}",
                self.noun,
                self.shown(lost)
            ),
        )
    }

    fn part_name(&self, part: &Combination<'w>) -> &'w str {
        let in_literal = part.node.enclosing(Kind::FieldValue).map(Node::name);
        in_literal
            .or_else(|| self.field_behind(part.right))
            .unwrap_or("")
    }

    /// The field of an operand that some code reads, itself or through its locals.
    pub(super) fn field_behind(&self, code: Node<'w>) -> Option<&'w str> {
        let direct = |code: Node<'w>| {
            let of_operand = |field: &Node<'w>| {
                field
                    .child(0)
                    .is_some_and(|base| self.is_operand(base, Side::Right))
            };
            code.all(Kind::Field).find(of_operand).map(Node::name)
        };
        let mut bindings = code
            .walk()
            .filter_map(Node::binding)
            .filter(|binding| self.sides.of_pattern(*binding).includes(Side::Right));
        direct(code).or_else(|| {
            bindings.find_map(|binding| {
                binding
                    .parent()
                    .filter(|field| field.is(Kind::FieldPattern))
                    .map(Node::name)
                    .or_else(|| direct(binding.matched_value()?))
            })
        })
    }

    /// A call or operator that makes one value of a part of each operand.
    pub(super) fn combination(&self, node: Node<'w>) -> Option<Combination<'w>> {
        if !matches!(
            node.kind(),
            Kind::Call | Kind::MethodCall | Kind::Binary | Kind::Assign
        ) {
            return None;
        }
        let (left, right) = self.sides.split(node)?;
        let is_named = [
            WordList::Join,
            WordList::Merge,
            WordList::Meet,
            WordList::Widen,
        ]
        .iter()
        .any(|list| self.analyzer.vocabulary.has(*list, node.name()));
        let is_tested = node.ancestors().any(|outer| {
            outer
                .condition()
                .is_some_and(|condition| condition.contains(node))
        });
        let is_builtin = [
            "min",
            "max",
            "|",
            "&",
            "||",
            "&&",
            "|=",
            "&=",
            "extend",
            "intersection",
        ]
        .contains(&node.name())
            && !is_tested;
        (is_named
            || is_builtin
            || self
                .analyzer
                .called_operation(node)
                .is_some_and(|operands| operands.combines()))
        .then(|| Combination::new(self.analyzer, self.operands.function, node, left, right))
    }
}
