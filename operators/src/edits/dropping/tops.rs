//! Makes a join lose an operand that is top, so that "unknown" does not survive a merge.

use mutate_mutator::{Fault, Kind, Node, Passing, ResultKind, Side, WordList};

use super::cases::alternatives;
use super::{Operation, exit_with};

impl<'w> Operation<'_, 'w> {
    pub(crate) fn top_losses(&self) -> Vec<Fault<'w>> {
        let mut faults = Vec::new();
        for choice in self.body.walk() {
            let tops = self.tops_at(choice);
            if tops.is_empty()
                || choice.ancestors().any(|outer| {
                    outer.is(Kind::Closure)
                        || (outer.body().is_some_and(|body| body.contains(choice))
                            && !self.tops_at(outer).is_empty())
                })
            {
                continue;
            }
            for lost in [Side::Right, Side::Left]
                .into_iter()
                .filter(|side| tops.contains(side))
            {
                faults.extend(match self.operands.delivery {
                    ResultKind::InPlace => self.lose_top_in_place(choice, lost, &tops),
                    _ => self.lose_returned_top(choice, lost),
                });
            }
        }
        faults
    }

    /// For each way into an arm or an `if`, the one operand that is top. Empty if there is another way in.
    fn tops_at(&self, choice: Node<'w>) -> Vec<Side> {
        let ways: Option<Vec<Side>> = match (choice.kind(), choice.condition()) {
            (Kind::If | Kind::Arm, Some(condition)) => {
                let tests = condition.operands_of("||").into_iter();
                tests.map(|test| self.tested_top(test)).collect()
            }
            (Kind::Arm, None) => alternatives(choice)
                .iter()
                .map(|parts| self.matched_top(parts))
                .collect(),
            _ => None,
        };
        ways.unwrap_or_default()
    }

    fn side_of_operand(&self, value: Node<'w>) -> Option<Side> {
        [Side::Left, Side::Right]
            .into_iter()
            .find(|&side| self.is_operand(value.peeled(), side))
    }

    fn tested_top(&self, test: Node<'w>) -> Option<Side> {
        let asks = match test.kind() {
            Kind::MethodCall => {
                let name = test.name().strip_prefix("is_")?;
                self.analyzer.vocabulary.is(WordList::Top, name)
            }
            Kind::Binary if test.name() != "==" => false,
            Kind::Binary | Kind::Macro | Kind::LetCondition => test
                .children()
                .any(|part| self.analyzer.is_top(part.peeled())),
            _ => false,
        };
        test.children()
            .find_map(|part| self.side_of_operand(part))
            .filter(|_| asks)
    }

    fn matched_top(&self, parts: &[Node<'w>]) -> Option<Side> {
        let mut tops = (0..parts.len()).filter(|&position| self.analyzer.is_top(parts[position]));
        let position = tops.next().filter(|_| tops.next().is_none())?;
        let value = parts[position].matched_value()?;
        self.side_of_operand(if value.is(Kind::Tuple) {
            value.child(position)?
        } else {
            value
        })
    }

    fn top_fault(&self, lost: Side) -> Fault<'w> {
        let variant = if lost == Side::Left {
            "top-left"
        } else {
            "top-right"
        };
        let sentence = format!(
            "the {} ignores {} when it is top",
            self.noun,
            self.shown(lost)
        );
        Fault::new(self.operands.function, variant, "", sentence)
    }

    /// A branch that gives the other operand has top for its identity, and is left alone.
    fn lose_returned_top(&self, choice: Node<'w>, lost: Side) -> Option<Fault<'w>> {
        let value = choice.body()?.unwrapped();
        let result = if value.is(Kind::Return) {
            value.child(0)?
        } else {
            value
        };
        let absorbs = self.analyzer.is_top(result) || self.is_operand(result.peeled(), lost);
        if !absorbs || !self.operands.function.results().contains(&result) {
            return None;
        }
        let kept = self.copy_of(lost.opposite(), result)?;
        if self.is_at_hand(lost.opposite(), choice) {
            return Some(self.top_fault(lost).overrule(result, &self.returned(kept)?));
        }
        // The operands have moved into the match, so an arm ahead of this one binds the other again.
        let pair = choice
            .parent()?
            .child(0)
            .filter(|pair| pair.is(Kind::Tuple))?;
        let is_plain = choice.is(Kind::Arm)
            && choice.parent() == self.body.tail()
            && pair.children().count() == 2
            && self.is_operand(pair.child(0)?, Side::Left)
            && self.is_operand(pair.child(1)?, Side::Right);
        let top = choice
            .child(0)?
            .all(Kind::VariantPattern)
            .find(|part| self.analyzer.is_top(*part) && part.child(0).is_none())?;
        let pattern = match lost {
            Side::Left => format!("({}, kept)", top.text()),
            _ => format!("(kept, {})", top.text()),
        };
        let arm = format!("{pattern} => {}, ", self.returned("kept".to_owned())?);
        let start = choice.range().start;
        is_plain.then_some(
            self.top_fault(lost)
                .splice(choice.parent()?, start..start, arm),
        )
    }

    fn lose_top_in_place(&self, choice: Node<'w>, lost: Side, tops: &[Side]) -> Option<Fault<'w>> {
        let branch = choice.body()?;
        let exit = if lost == Side::Right {
            let raises = branch.walk().any(|node| match node.kind() {
                Kind::Assign => node
                    .child(0)
                    .is_some_and(|place| self.sides.of(place) == Side::Left),
                Kind::MethodCall => self.analyzer.vocabulary.has(WordList::Clobber, node.name()),
                _ => false,
            });
            raises.then_some(exit_with("", &self.report(false)?))?
        } else {
            let is_idle = branch.calls().all(|call| call.name() == "Ok")
                && branch.all(Kind::Assign).next().is_none();
            let stays =
                is_idle && !tops.contains(&Side::Right) && self.is_at_hand(Side::Right, choice);
            self.overwrite(branch).filter(|_| stays)?
        };
        Some(
            self.top_fault(lost)
                .replace(branch, format!("{{ {exit} }}")),
        )
    }

    /// Whether an operand cannot have moved by the time that a branch is taken.
    fn is_at_hand(&self, side: Side, choice: Node<'w>) -> bool {
        let ty = &self.parameter(side).ty;
        let is_moved = |node: Node<'w>| {
            self.is_operand(node, side)
                && node.range().start < choice.range().start
                && node.parent().is_some_and(|parent| {
                    !matches!(parent.kind(), Kind::Reference | Kind::Return)
                        && !parent.name().starts_with("is_")
                })
        };
        ty.passing != Passing::Owned || self.analyzer.is_copy(ty) || !self.body.walk().any(is_moved)
    }
}
