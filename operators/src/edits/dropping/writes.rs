//! Loses an input of an operation that works in place, by leaving out or overdoing one of its writes.

use mutate_mutator::{Fault, Kind, Node, Passing, Side, WordList};

use super::{Operation, case_of};

const WRITING_METHODS: &[&str] = &[
    "insert",
    "push",
    "push_back",
    "extend",
    "append",
    "retain",
    "remove",
    "entry",
    "get_mut",
    "iter_mut",
    "values_mut",
    "clear",
    "truncate",
    "set",
];

impl<'w> Operation<'_, 'w> {
    pub(super) fn write_losses(&self) -> Vec<(Side, Fault<'w>)> {
        let mut writes = Vec::new();
        self.core()
            .into_iter()
            .for_each(|step| self.collect_writes(step, &mut writes));
        writes.retain(|write| {
            !self
                .field_behind(*write)
                .is_some_and(|field| self.is_bookkeeping(field))
        });
        let mut losses = Vec::new();
        for &write in &writes {
            let fault = |lost| match self.field_behind(write) {
                _ if writes.len() == 1 => self.operand_fault(lost, ""),
                Some(field) if field.starts_with(char::is_alphabetic) => {
                    self.part_fault(lost, field, write)
                }
                _ if write.parent().is_some_and(|parent| parent.is(Kind::Arm)) => {
                    self.operand_fault(lost, &case_of(self.operands.function, write))
                }
                _ => self.part_fault(lost, "", write),
            };
            match self.combination(write).filter(|call| call.is_in_place) {
                Some(call) => {
                    losses.extend([Side::Right, Side::Left].into_iter().filter_map(|lost| {
                        Some((lost, call.lose(self.analyzer, lost, fault(lost))?))
                    }))
                }
                None if is_unit_position(self, write) => {
                    losses.push((Side::Right, fault(Side::Right).remove(write)))
                }
                None => {}
            }
        }
        losses
    }

    /// Goes into the cases of a `match` on the operands, but takes a loop or a test of one field as a whole.
    fn collect_writes(&self, code: Node<'w>, writes: &mut Vec<Node<'w>>) {
        let is_about_one_field = || {
            self.core().len() > 1
                && code
                    .child(0)
                    .is_some_and(|head| self.field_behind(head).is_some() && !head.is_call())
        };
        if self.is_special_case(code) {
            return;
        }
        match code.kind() {
            Kind::Block | Kind::Statement | Kind::Paren | Kind::Try => code
                .children()
                .for_each(|part| self.collect_writes(part, writes)),
            Kind::If | Kind::Match if is_about_one_field() && is_unit_position(self, code) => {
                writes.extend(self.is_write(code).then_some(code))
            }
            Kind::If => code
                .children()
                .for_each(|part| self.collect_writes(part, writes)),
            Kind::Match => code
                .arms()
                .filter_map(Node::body)
                .for_each(|body| self.collect_writes(body, writes)),
            Kind::While | Kind::Loop => {}
            Kind::For => writes.extend(self.is_write(code).then_some(code)),
            _ => {
                let calls = code
                    .walk()
                    .filter(|node| self.combination(*node).is_some_and(|call| call.is_in_place));
                let calls: Vec<_> = calls.collect();
                // Of a helper that takes a closure, only the closure comes after the helper's guards.
                let innermost = calls.iter().filter(|call| {
                    !calls
                        .iter()
                        .any(|inner| inner != *call && call.contains(*inner))
                });
                writes.extend(innermost);
                if calls.is_empty() && !code.is(Kind::Let) && self.is_write(code) {
                    writes.push(code);
                }
            }
        }
    }

    /// Whether code changes the result by what the right operand holds, or raises it to top.
    fn is_write(&self, code: Node<'w>) -> bool {
        let is_result = |place: Node<'w>| {
            let root = place.root();
            let is_flag = self.analyzer.vocabulary.has(WordList::Changed, root.name());
            let is_outer_local = root.binding().is_some_and(|binding| {
                !code.contains(binding) && binding.text().starts_with("mut ")
            });
            !is_flag && (self.sides.of(root).includes(Side::Left) || is_outer_local)
        };
        let changes = |node: Node<'w>| match node.kind() {
            Kind::Assign => node.child(0).is_some_and(is_result),
            Kind::Reference => node.name() == "mut" && is_result(node),
            Kind::MethodCall | Kind::Call => {
                let takes_mutably = || {
                    self.analyzer.workspace.resolve(node).iter().any(|callee| {
                        callee
                            .parameters
                            .first()
                            .is_some_and(|first| first.ty.passing == Passing::Mutable)
                    })
                };
                let is_for_effect = node
                    .parent()
                    .is_some_and(|parent| parent.is(Kind::Statement));
                node.inputs().next().is_some_and(is_result)
                    && (WRITING_METHODS.contains(&node.name()) || is_for_effect || takes_mutably())
            }
            _ => false,
        };
        let is_informed = self.sides.of(code).includes(Side::Right)
            || code
                .walk()
                .any(|node| self.analyzer.is_top(node) || node.name().ends_with("to_top"));
        is_informed && code.walk().any(changes)
    }
}

/// Whether an expression's value is `()` or goes unused, so that it can be left out.
fn is_unit_position<'w>(operation: &Operation<'_, 'w>, code: Node<'w>) -> bool {
    code.is(Kind::For)
        || code.is(Kind::Assign)
        || super::calls::is_unused(operation.operands.function, code)
}
