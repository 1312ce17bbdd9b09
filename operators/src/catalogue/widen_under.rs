//! `widen-under`: a widening fails to cover an input.

use mutate_model::OperatorInfo;
use mutate_mutator::{Analyzer, Fault, Function, Kind, Node, Role, RoleKind, Side, WordList};

use super::Operator;
use crate::edits::dropping::{Combination, Operation, exit_with};

pub(super) const OPERATOR: Operator = Operator {
    info: OperatorInfo {
        name: "widen-under",
        summary: "Widening fails to cover an input: keeps a stale bound, or returns one operand",
        documentation: "\
A widening must cover both the old state and the new one.

| Site | Before | After |
|---|---|---|
| A bound | `if new.hi > self.hi { INFINITY } else { self.hi }` | `if self.hi > self.hi { … }` |
| A result, for each operand | `Self::Top` | `self.clone()` |
| A call in a solver | `old.widen(&new)` | `old.clone()` |
| A widening of one state | `fn widen(&mut self) { … }` | returns at once |

A solver that stops on `new ⊑ old` may never stop under these faults. Such a mutant is an
Infra-error, `diverged`, unless a test of the widening itself objects. The widening of integers is
left alone.

A defect that it can hide:

```text
i = 0
while unknown() { i = i + 1 }
1 / (i - 100)  // the defect
```",
        absent: "no widening was found",
        exposed_by: "the laws `a ⊑ a ∇ b` and `b ⊑ a ∇ b`, or a loop whose counter outgrows its first bounds",
    },
    faults,
};

fn faults<'w>(analyzer: &Analyzer<'w>) -> Vec<Fault<'w>> {
    let of_role = |role: &Role<'w>| match Operation::new(analyzer, role.function, "widening") {
        _ if role.site.is_call() => at_call(analyzer, role).into_iter().collect(),
        Some(widening) if !widening.operands.ty().is_scalar() || widening.operands.combines() => {
            in_widening(&widening)
        }
        _ => unary(analyzer, role.function),
    };
    analyzer
        .roles(RoleKind::Widening)
        .flat_map(of_role)
        .collect()
}

/// The new state most often covers the old, so losing a part of the old one seldom shows.
fn in_widening<'w>(widening: &Operation<'_, 'w>) -> Vec<Fault<'w>> {
    let is_newer = |side| {
        widening
            .analyzer
            .vocabulary
            .has(WordList::Newer, &widening.parameter(side).name)
    };
    let newer = if is_newer(Side::Left) && !is_newer(Side::Right) {
        Side::Left
    } else {
        Side::Right
    };
    let losses = widening.losses().into_iter();
    losses
        .filter(|(lost, fault)| *lost == newer || fault.variant().starts_with("operand"))
        .map(|(_, fault)| fault)
        .collect()
}

fn at_call<'w>(analyzer: &Analyzer<'w>, role: &Role<'w>) -> Option<Fault<'w>> {
    let call = Combination::at(analyzer, role.function, role.site)?;
    let is_newer = |input: Node<'_>| analyzer.vocabulary.has(WordList::Newer, input.label());
    let newer = if is_newer(call.left) && !is_newer(call.right) {
        Side::Left
    } else {
        Side::Right
    };
    call.lose(
        analyzer,
        newer,
        Fault::new(
            role.function,
            "call",
            "",
            "the old state is kept instead of being widened",
        ),
    )
}

/// A widening of one state stands in for the rounds that are not run.
fn unary<'w>(analyzer: &Analyzer<'w>, function: &'w Function) -> Vec<Fault<'w>> {
    if let Some(unchanged) = analyzer.change_report(&function.output, false, function) {
        let fault = Fault::new(function, "unary", "", "the widening keeps the stale values");
        let first = function.body().and_then(|body| body.child(0));
        return first
            .map(|first| fault.exit_before(first, &exit_with("", &unchanged)))
            .into_iter()
            .collect();
    }
    let Some(bottom) = analyzer.bottom_of(&function.output, function) else {
        return Vec::new();
    };
    let results = function.results();
    let raised = results
        .iter()
        .find(|result| analyzer.is_top(**result))
        .or(results
            .iter()
            .rfind(|result| result.is(Kind::Struct) || result.is(Kind::Call)));
    let fault = Fault::new(
        function,
        "unary",
        "",
        "the widening gives bottom, which covers nothing",
    );
    raised
        .map(|result| fault.overrule(*result, &bottom))
        .into_iter()
        .collect()
}
