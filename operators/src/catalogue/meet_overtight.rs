//! `meet-overtight`: a refinement cuts off feasible states.

use mutate_model::OperatorInfo;
use mutate_mutator::{
    Analyzer, Fault, Function, Kind, Node, Passing, ResultKind, RoleKind, Side, Ty, WordList,
};

use super::Operator;
use crate::edits::dropping::{Operation, case_of, exit_with};

pub(super) const OPERATOR: Operator = Operator {
    info: OperatorInfo {
        name: "meet-overtight",
        summary: "A refining meet or narrowing cuts off feasible states",
        documentation: "\
A meet or a narrowing may drop only what one of its operands rules out.

| Site | Before | After |
|---|---|---|
| A result | `Self::Range(lo, hi)` | `Self::Bottom` |
| A bound | `max(self.lo, other.lo)` | `max(self.lo, other.hi)` |
| The test for emptiness | `lo > hi` | `lo >= hi` |
| A strict bound | `at_most(n - 1)` | `at_most(n - 2)` |
| A set | `a.intersection(b)` | `a.intersection(b).take(0)` |

Returning an operand only loses precision, so it is not tried. A `meet` with which a solver merges
paths is a join, and belongs to `join-drop`.

A defect that it can hide:

```text
x = unknown()
if x <= 0 {
    1 / x  // the defect, at the boundary value
}
```",
        absent: "no refining meet or narrowing was found",
        exposed_by: "the law that `a ⊓ b` holds every value in both, or a branch that only a boundary value takes",
    },
    faults,
};

fn faults<'w>(analyzer: &Analyzer<'w>) -> Vec<Fault<'w>> {
    let mut faults = Vec::new();
    for role in analyzer.roles(RoleKind::Meet) {
        let function = role.function;
        if role.site.is_call() {
            faults.extend(emptied_call(analyzer, function, role.site));
            continue;
        }
        let meet = Operation::new(analyzer, function, "meet")
            .filter(|meet| !meet.operands.ty().is_scalar());
        let found = faults.len();
        faults.extend(emptied(analyzer, function, meet.as_ref()));
        faults.extend(emptiness_tests(analyzer, function));
        if meet.is_none() {
            faults.extend(strict_bounds(function));
        }
        if let Some(meet) = &meet {
            faults.extend(crossed_bounds(meet));
            if faults.len() == found {
                faults.extend(emptied_parts(meet));
            }
        }
        if faults.len() == found {
            faults.extend(collapsed_ranges(analyzer, function));
        }
    }
    faults
}

fn noun(function: &Function) -> &'static str {
    match &function.name {
        name if name.contains("narrow") => "narrowing",
        name if name.contains("meet") => "meet",
        _ => "refinement",
    }
}

/// Makes the result bottom wherever the operands overlap.
fn emptied<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    meet: Option<&Operation<'_, 'w>>,
) -> Vec<Fault<'w>> {
    let fault = |case: &str| {
        let when = if case.is_empty() {
            String::new()
        } else {
            format!(" for {case}")
        };
        Fault::new(
            function,
            "empty",
            case,
            format!(
                "the {} calls feasible states impossible{when}",
                noun(function)
            ),
        )
    };
    let Some(bottom) = empty_result(analyzer, function) else {
        let first = meet.map_or_else(
            || function.body()?.child(0),
            |meet| meet.core().first().copied(),
        );
        return first
            .zip(emptying_exit(analyzer, function))
            .map(|(first, exit)| fault("").exit_before(first, &exit))
            .into_iter()
            .collect();
    };
    let mut results = function.results();
    results.retain(|result| {
        let is_empty = analyzer.is_bottom(*result)
            || (result.is(Kind::Struct) && analyzer.mentions_bottom(*result));
        !(is_empty || is_for_unequal(analyzer, *result) || result.name() == "Err")
    });
    let is_general = |result: &Node<'w>| {
        meet.map_or(!result.peeled().is(Kind::Path), |meet| {
            !meet.is_special_case(*result)
        })
    };
    let general: Vec<_> = results.iter().copied().filter(is_general).collect();
    let chosen = if general.is_empty() {
        results.pop().into_iter().collect()
    } else {
        general
    };
    let case = |result| {
        if chosen.len() > 1 {
            case_of(function, result)
        } else {
            String::new()
        }
    };
    chosen
        .iter()
        .map(|&result| fault(&case(result)).overrule(result, &bottom))
        .collect()
}

/// Two constants that differ share no value, so where they meet to top, bottom would be exact.
fn is_for_unequal(analyzer: &Analyzer<'_>, result: Node<'_>) -> bool {
    let follows_equality = |test: Node<'_>| {
        test.condition()
            .is_some_and(|condition| condition.name() == "==")
            && test
                .else_branch()
                .is_some_and(|branch| branch.unwrapped() == result)
    };
    analyzer.is_top(result) && result.enclosing(Kind::If).is_some_and(follows_equality)
}

/// A refinement in a transfer function leaves no state on its branch.
fn emptied_call<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    call: Node<'w>,
) -> Option<Fault<'w>> {
    let callee = analyzer.called_operation(call)?;
    let bottom = || {
        analyzer.bottom_of(callee.ty(), function).filter(|_| {
            function.file.text.contains(&callee.ty().name)
                && callee.function.owner_name() != callee.function.trait_name.as_deref()
        })
    };
    let empty = match callee.delivery {
        ResultKind::Returned(Some("Some")) => format!("{}.filter(|_| false)", call.text()),
        ResultKind::Returned(Some(_)) => format!("{}.map(|_| {})", call.text(), bottom()?),
        ResultKind::Returned(None) => bottom()?,
        _ => return None,
    };
    Some(
        Fault::new(
            function,
            "call",
            "",
            "the refinement calls feasible states impossible",
        )
        .overrule(call, &empty),
    )
}

/// Code for the result that says "no state is left".
fn empty_result(analyzer: &Analyzer<'_>, function: &Function) -> Option<String> {
    let output = &function.output;
    let is_constant = |result: &Node<'_>| {
        result.walk().filter_map(Node::binding).all(|binding| {
            let holder = binding
                .parent()
                .filter(|parent| parent.is(Kind::Let))
                .and_then(Node::parent);
            let is_before_every_result = || {
                function
                    .results()
                    .iter()
                    .all(|other| binding.range().end < other.range().start)
            };
            binding.parent() == Some(function.node())
                || (holder == function.body() && is_before_every_result())
        })
    };
    let own = function
        .results()
        .into_iter()
        .filter(is_constant)
        .find(|result| analyzer.is_bottom(*result));
    if let Some(own) = own {
        return Some(own.text().to_owned());
    }
    if output.is("Option") {
        return Some("None".to_owned());
    }
    let bottom = analyzer.bottom_of(output.success(), function).or_else(|| {
        let state = function.parameters.iter().find(|parameter| {
            parameter.ty.is(&output.name) && parameter.ty.passing == Passing::Shared
        })?;
        let setter = bottom_setter(analyzer, &state.ty)
            .filter(|_| analyzer.has_trait(&state.ty, "Clone", function))?;
        Some(format!(
            "{{ let mut empty = {}.clone(); empty.{setter}(); empty }}",
            state.name
        ))
    });
    let Some(bottom) = bottom else {
        // With no least element, an error is how a meet says that nothing is left.
        let mut errors = function
            .results()
            .into_iter()
            .filter(|result| result.name() == "Err");
        return errors
            .find(|error| {
                is_constant(error) && error.calls().count() == 1 && !error.text().contains('{')
            })
            .map(|error| error.text().to_owned());
    };
    Some(if output.success() == output {
        bottom
    } else {
        format!("Ok({bottom})")
    })
}

/// Code that makes the state that is changed in place bottom, and returns.
fn emptying_exit(analyzer: &Analyzer<'_>, function: &Function) -> Option<String> {
    let state = function.parameters.iter().find(|parameter| {
        parameter.ty.passing == Passing::Mutable && analyzer.is_domain(&parameter.ty.name)
    })?;
    let body = function.body()?;
    if body.children().count() == 1
        && body
            .unwrapped()
            .last_child()
            .is_some_and(|value| analyzer.is_bottom(value))
    {
        return None;
    }
    let assigned = analyzer
        .bottom_of(&state.ty, function)
        .map(|bottom| format!("*{} = {bottom}; ", state.name));
    let step = assigned.or_else(|| {
        Some(format!(
            "{}.{}(); ",
            state.name,
            bottom_setter(analyzer, &state.ty)?
        ))
    })?;
    Some(exit_with(
        &step,
        &analyzer.change_report(&function.output, false, function)?,
    ))
}

fn bottom_setter<'w>(analyzer: &Analyzer<'w>, ty: &Ty) -> Option<&'w str> {
    let mut methods = analyzer.workspace.methods_of(&ty.name);
    let setter = methods.find(|method| {
        analyzer.vocabulary.ends(WordList::Bottom, &method.name)
            && method.output.is_unit()
            && method.parameters.len() == 1
    })?;
    Some(&setter.name)
}

/// `if lo > hi { bottom }` also throws a single value away.
fn emptiness_tests<'w>(analyzer: &Analyzer<'w>, function: &'w Function) -> Vec<Fault<'w>> {
    let gives_bottom = |branch: Node<'w>| {
        let last = branch.unwrapped();
        analyzer.is_bottom(
            last.child(0)
                .filter(|_| last.is(Kind::Return))
                .unwrap_or(last),
        )
    };
    let mut faults = Vec::new();
    for test in function.node().all(Kind::If) {
        let is_empty_when = if test.body().is_some_and(gives_bottom) {
            true
        } else if test.else_branch().is_some_and(gives_bottom) {
            false
        } else {
            continue;
        };
        for comparison in test
            .condition()
            .into_iter()
            .flat_map(|condition| condition.all(Kind::Binary))
        {
            let tighter = match (comparison.name(), is_empty_when) {
                (">", true) => ">=",
                ("<", true) => "<=",
                ("<=", false) => "<",
                (">=", false) => ">",
                _ => continue,
            };
            let sentence = format!("the {} takes a single value for none", noun(function));
            faults.push(Fault::new(function, "boundary", "", sentence).rename(comparison, tighter));
        }
    }
    faults
}

/// `x < n` bounds `x` by `n - 1`. One step further cuts off a value that passes the test.
fn strict_bounds(function: &Function) -> Vec<Fault<'_>> {
    let is_step = |node: &Node<'_>| {
        let name = node.name();
        let is_sum = if node.is(Kind::Binary) {
            matches!(name, "+" | "-")
        } else {
            node.is(Kind::MethodCall) && (name.ends_with("_add") || name.ends_with("_sub"))
        };
        let is_position = node
            .ancestors()
            .any(|outer| matches!(outer.kind(), Kind::Index | Kind::Range))
            || node
                .names()
                .any(|name| matches!(name, "len" | "depth" | "count" | "width"));
        is_sum
            && !is_position
            && node.last_child().is_some_and(|step| step.is_literal("1"))
            && !node.text().contains("<<")
    };
    let fault = |step| {
        let case = case_of(function, step);
        Fault::new(
            function,
            "strict-bound",
            &case,
            format!(
                "the {} moves a strict bound one step too far",
                noun(function)
            ),
        )
    };
    function
        .node()
        .walk()
        .filter(is_step)
        .filter_map(|step| Some(fault(step).replace(step.last_child()?, "2")))
        .collect()
}

/// Takes the right operand's upper bound for its lower one, and the other way round.
fn crossed_bounds<'w>(meet: &Operation<'_, 'w>) -> Vec<Fault<'w>> {
    let (function, vocabulary) = (meet.operands.function, &meet.analyzer.vocabulary);
    let Some(definition) = meet
        .analyzer
        .workspace
        .type_named(&meet.operands.ty().name, &function.file)
    else {
        return Vec::new();
    };
    let reads = meet.field_reads(Side::Right);
    let bound = |list| {
        definition.fields.iter().find(|field| {
            vocabulary.has(list, &field.name) && reads.contains_key(field.name.as_str())
        })
    };
    let can_read_twice =
        |ty| meet.parameter(Side::Right).ty.passing == Passing::Shared || meet.analyzer.is_copy(ty);
    let Some((lower, upper)) = bound(WordList::Lower)
        .zip(bound(WordList::Upper))
        .filter(|(lower, upper)| lower.ty == upper.ty && can_read_twice(&lower.ty))
    else {
        return Vec::new();
    };
    let cross = |(from, to): (&String, &String)| {
        let fault = Fault::new(
            function,
            "field-crossed",
            from,
            format!("the {} tightens `{from}` as far as `{to}`", noun(function)),
        );
        reads[from.as_str()]
            .iter()
            .fold(fault, |fault, read| fault.rename(*read, to))
    };
    [(&lower.name, &upper.name), (&upper.name, &lower.name)]
        .map(cross)
        .into()
}

/// Where the type has no bottom to hand, one of its parts may: a set, or a field of a domain that has one.
fn emptied_parts<'w>(meet: &Operation<'_, 'w>) -> Vec<Fault<'w>> {
    let (analyzer, function) = (meet.analyzer, meet.operands.function);
    let is_intersection = |node: Node<'w>| {
        matches!(node.name(), "&" | "intersection")
            && node.children().all(|input| {
                matches!(input.peeled().kind(), Kind::Field)
                    || meet.is_operand(input.root(), Side::Left)
                    || meet.is_operand(input.root(), Side::Right)
                    || input
                        .peeled()
                        .binding()
                        .is_some_and(|binding| binding.initialiser().is_none())
            })
    };
    let mut faults = Vec::new();
    for node in meet.core().into_iter().flat_map(Node::walk) {
        let Some((_, right)) = meet.sides.split(node) else {
            continue;
        };
        let fault = Fault::new(
            function,
            "part-empty",
            right.label(),
            format!(
                "the {} leaves nothing of `{}`",
                noun(function),
                right.label()
            ),
        );
        if node.is(Kind::Binary) && is_intersection(node) {
            faults.push(fault.replace(node, format!("({0}) ^ ({0})", node.text())));
        } else if is_intersection(node)
            && node
                .parent()
                .is_some_and(|parent| parent.receiver() == Some(node))
        {
            faults.push(fault.replace(node, format!("{}.take(0)", node.text())));
        } else if let Some(callee) = analyzer
            .called_operation(node)
            .map(|operands| operands.function)
            .filter(|callee| analyzer.plays(callee, RoleKind::Meet))
        {
            let is_in_scope = function.file.text.contains(&callee.output.name);
            let bottom = if callee.output.is("Option") {
                None
            } else {
                analyzer
                    .bottom_of(&callee.output, function)
                    .filter(|_| is_in_scope)
            };
            faults.extend(bottom.map(|bottom| fault.overrule(node, &bottom)));
        }
    }
    faults
}

/// A range that the refinement builds keeps its lower bound alone.
fn collapsed_ranges<'w>(analyzer: &Analyzer<'w>, function: &'w Function) -> Vec<Fault<'w>> {
    let collapse = |range: Node<'w>| {
        let bound = |list| {
            range
                .children()
                .find(|field| analyzer.vocabulary.is(list, field.name()))?
                .child(0)
        };
        let (lower, upper) = (bound(WordList::Lower)?, bound(WordList::Upper)?);
        let fault = Fault::new(
            function,
            "collapsed",
            "",
            format!(
                "the {} keeps only the lowest value of a range",
                noun(function)
            ),
        );
        let is_simple = matches!(lower.kind(), Kind::Path | Kind::Field)
            && analyzer
                .workspace
                .type_named(range.name(), &function.file)?
                .fields
                .iter()
                .all(|field| analyzer.is_copy(&field.ty));
        is_simple.then(|| fault.replace(upper, lower.text()))
    };
    function
        .node()
        .all(Kind::Struct)
        .filter_map(collapse)
        .collect()
}
