//! Replaces each result that an operation computes by one of its operands.

use mutate_mutator::{Fault, Kind, Node, Side, WordList};

use super::cases::alternatives;
use super::{Operation, case_of};

const HELPER_CASES: usize = 3;
/// With more cases than this, each loses only one of its operands.
const MANY_CASES: usize = 8;

impl<'w> Operation<'_, 'w> {
    pub(crate) fn result_losses(&self) -> Vec<(Side, Fault<'w>)> {
        let results = self.operands.function.results();
        let computed: Vec<_> = results
            .iter()
            .copied()
            .filter(|result| !self.is_special_case(*result))
            .collect();
        // A lattice of two points has no cases but the special ones.
        let absorbing = || {
            results
                .iter()
                .copied()
                .filter(|result| self.analyzer.is_top(*result))
                .collect()
        };
        let chosen: Vec<_> = if computed.is_empty() {
            absorbing()
        } else {
            computed
        };
        // The many cases of a container's merge say little about the domain that it serves.
        if chosen.len() > HELPER_CASES && self.analyzer.is_helper(self.operands.function) {
            return Vec::new();
        }
        let mut losses = Vec::new();
        for &result in &chosen {
            let case = if chosen.len() > 1 {
                self.case(result)
            } else {
                String::new()
            };
            let faults = [Side::Right, Side::Left]
                .into_iter()
                .filter(|lost| !self.is_already(result, lost.opposite()))
                .filter_map(|lost| Some((lost, self.keep(result, lost, &case)?)));
            losses.extend(faults.take(if chosen.len() > MANY_CASES { 1 } else { 2 }));
        }
        losses
    }

    fn case(&self, result: Node<'w>) -> String {
        match case_of(self.operands.function, result) {
            case if !case.is_empty() => case,
            _ if self.analyzer.is_top(result) => "inputs that differ".to_owned(),
            _ => "some inputs".to_owned(),
        }
    }

    fn keep(&self, result: Node<'w>, lost: Side, case: &str) -> Option<Fault<'w>> {
        let fault = self.operand_fault(lost, case);
        if self.both_stay_usable() {
            return Some(fault.overrule(
                result,
                &self.returned(self.copy_of(lost.opposite(), result)?)?,
            ));
        }
        // The operands have moved into the match, but a catch-all arm can bind one again.
        let arm = result
            .parent()
            .filter(|arm| arm.is(Kind::Arm) && arm.condition().is_none())?;
        let (pattern, pair) = (arm.child(0)?, arm.parent()?.child(0)?);
        let is_pair = pair.is(Kind::Tuple)
            && pair.children().count() == 2
            && self.is_operand(pair.child(0)?, Side::Left)
            && self.is_operand(pair.child(1)?, Side::Right);
        let is_owned =
            self.copy_of(lost.opposite(), result)? == self.parameter(lost.opposite()).name;
        let binds = if lost == Side::Right {
            "(kept, _)"
        } else {
            "(_, kept)"
        };
        let kept = self.returned("kept".to_owned())?;
        (is_pair && is_owned && matches!(pattern.compact().as_str(), "_" | "(_,_)"))
            .then(|| fault.replace(pattern, binds).replace(result, kept))
    }

    /// Whether code is reached only where an operand is an extreme, or both are equal, or on an error.
    pub(crate) fn is_special_case(&self, code: Node<'w>) -> bool {
        let is_failure = code.name() == "Err"
            || code.text() == "None"
                && self.operands.function.output.is("Option")
                && !self.parameter(Side::Left).ty.is("Option");
        let passes_on = [Side::Left, Side::Right]
            .iter()
            .any(|&side| self.is_operand(code.peeled(), side));
        let mut outward = std::iter::once(code).chain(code.ancestors());
        is_failure
            || outward.any(|node| match node.parent() {
                Some(test) if test.is(Kind::If) && test.body() == Some(node) => {
                    test.condition().is_some_and(|condition| {
                        self.is_special_condition(condition)
                            || (passes_on && self.sides.of(condition) != Side::Both)
                    })
                }
                Some(binding) if binding.is(Kind::Let) && binding.else_branch() == Some(node) => {
                    passes_on
                }
                Some(arm) if arm.is(Kind::Arm) && arm.body() == Some(node) => {
                    self.is_special_arm(arm)
                }
                _ => false,
            })
    }

    fn is_special_condition(&self, condition: Node<'w>) -> bool {
        let has = |list, node: Node<'_>| self.analyzer.vocabulary.has(list, node.name());
        let is_extreme = |node: Node<'_>| {
            has(WordList::Bottom, node) || has(WordList::Top, node) || has(WordList::Empty, node)
        };
        let is_special = |part: Node<'w>| match (part.kind(), part.name()) {
            (Kind::Binary, "==") => {
                self.sides.split(part).is_some() || part.children().any(is_extreme)
            }
            (Kind::Unary, "!") => part
                .child(0)
                .is_some_and(|inner| matches!(inner.name(), "reachable" | "is_reachable")),
            (Kind::Macro | Kind::LetCondition, _) => part.all(Kind::VariantPattern).any(is_extreme),
            (_, "ptr_eq" | "eq") => true,
            _ => is_extreme(part),
        };
        let holds = |case: Node<'w>| {
            case.operands_of("&&")
                .into_iter()
                .any(|part| is_special(part.unwrapped()))
        };
        condition.operands_of("||").into_iter().all(holds)
    }

    fn is_special_arm(&self, arm: Node<'w>) -> bool {
        let is_extreme = |part: Node<'w>| {
            part.is(Kind::VariantPattern)
                && (self.analyzer.is_bottom(part) || self.analyzer.is_top(part))
        };
        let is_unit = |part: Node<'_>| part.is(Kind::VariantPattern) && part.child(0).is_none();
        let passes_on = |part: Node<'w>| {
            part.is(Kind::Binding)
                && arm
                    .body()
                    .is_some_and(|body| body.unwrapped().peeled().text() == part.name())
        };
        let is_special = |parts: &Vec<Node<'w>>| match parts[..] {
            [left, right] if is_unit(left) && left.name() == right.name() && is_unit(right) => true,
            [left, right]
                if (is_unit(left) && passes_on(right)) || (passes_on(left) && is_unit(right)) =>
            {
                true
            }
            _ => parts.iter().any(|part| {
                is_extreme(*part)
                    || (part.is(Kind::Binding) && part.child(0).is_some_and(is_extreme))
            }),
        };
        arm.condition()
            .is_some_and(|guard| self.is_special_condition(guard))
            || alternatives(arm).iter().all(is_special)
    }

    /// Whether a result is plainly one operand as it stands, so that keeping that operand changes nothing.
    fn is_already(&self, result: Node<'w>, kept: Side) -> bool {
        let is_built_up = result
            .walk()
            .filter_map(Node::binding)
            .any(|binding| binding.text().starts_with("mut "));
        let value = result
            .arguments()
            .next()
            .filter(|_| matches!(result.name(), "Some" | "Ok"))
            .unwrap_or(result);
        let only_rewraps = value
            .calls()
            .all(|call| call.peeled() != call || call.name().starts_with(char::is_uppercase))
            && !value
                .walk()
                .any(|part| part.is(Kind::Literal) || self.analyzer.is_top(part));
        if self.sides.of(result) == kept && !is_built_up && only_rewraps {
            return true;
        }
        let Some(arm) = result
            .enclosing(Kind::Arm)
            .filter(|_| value.is(Kind::Path) && value.binding().is_none())
        else {
            return false;
        };
        let names_it =
            |part: &Node<'w>| part.name() == value.name() && self.sides.of_pattern(*part) == kept;
        alternatives(arm)
            .iter()
            .all(|parts| parts.iter().any(names_it))
    }
}
