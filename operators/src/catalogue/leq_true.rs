//! `leq-true`: the order says "included" when it is not.

use std::collections::HashSet;

use mutate_model::OperatorInfo;
use mutate_mutator::{Analyzer, Fault, Function, Kind, Node, RoleKind};

use super::Operator;
use crate::edits::dropping::case_of;

pub(super) const OPERATOR: Operator = Operator {
    info: OperatorInfo {
        name: "leq-true",
        summary: "The order says \"included\" when it is not",
        documentation: "\
A solver stops, and a check passes, once one state is included in another. Each way in which the
order can say no is made to say yes.

| Site | Before | After |
|---|---|---|
| One field or bound | `other.lo <= self.lo && self.hi <= other.hi` | `true && self.hi <= other.hi` |
| A case | `(Top, _) => false` | `(Top, _) => true` |
| A `partial_cmp` | `None` | `Some(Ordering::Less)` |

Only the order of a domain type is touched, and the equality with which a solver tests for a fixpoint:
not a comparison of numbers, nor a builder of constraints that is named `leq`.

A defect that it can hide:

```text
i = 0
while unknown() { i = i + 1 }
1 / (i - 3)  // the defect, after three rounds
```",
        absent: "no order on a domain was found",
        exposed_by: "the law that `a ⊑ b` implies every value of `a` is one of `b`, or a loop that needs several rounds",
    },
    faults,
};

fn faults<'w>(analyzer: &Analyzer<'w>) -> Vec<Fault<'w>> {
    let of_order = |function: &'w Function| match function.output.name.as_str() {
        _ if function.output.success().is("bool") => refusals(analyzer, function),
        "Option" if function.output.success().is("Ordering") => comparisons(function),
        _ if function.output.success().is_unit() => objections(function),
        _ => Vec::new(),
    };
    analyzer
        .roles(RoleKind::Order)
        .flat_map(|role| of_order(role.function))
        .collect()
}

fn refusals<'w>(analyzer: &Analyzer<'w>, function: &'w Function) -> Vec<Fault<'w>> {
    let mut faults = Vec::new();
    let is_fallible = !function.output.is("bool");
    let answer = |result: Node<'w>| {
        if is_fallible {
            result
                .arguments()
                .next()
                .filter(|_| matches!(result.name(), "Ok" | "Some"))
        } else {
            Some(result)
        }
    };
    for result in function
        .results()
        .into_iter()
        .filter_map(answer)
        .filter(|result| !result.is_literal("true"))
    {
        let parts = result.operands_of("&&");
        for &part in &parts {
            let subject = subject_of(part, result.is_literal("false"));
            let case = case_of(function, part);
            let fault = match subject {
                Some(field) if parts.len() > 1 || result.is_literal("false") => {
                    let is_field = analyzer
                        .workspace
                        .types_named(function.owner_name().unwrap_or(""))
                        .any(|ty| ty.field(field).is_some());
                    Fault::new(
                        function,
                        if is_field { "field" } else { "part" },
                        field,
                        match result.is_literal("false") {
                            true => failed_test(field),
                            false => format!("the order ignores `{field}`"),
                        },
                    )
                }
                _ if !case.is_empty() => Fault::new(
                    function,
                    "case",
                    &case,
                    format!("the order wrongly holds for {case}"),
                ),
                _ if part.is_literal("false") => Fault::new(
                    function,
                    "refusal",
                    "",
                    "the order holds where it should refuse",
                ),
                _ if parts.len() > 1 => Fault::new(
                    function,
                    "part",
                    "",
                    "the order skips one of its conditions",
                ),
                _ => Fault::new(
                    function,
                    "whole",
                    "",
                    "the order holds without comparing the states",
                ),
            };
            faults.push(fault.overrule(part, "true"));
        }
    }
    faults
}

/// The field that a condition compares or, for a bare `false`, that the test or loop round it does.
fn subject_of(part: Node<'_>, is_bare: bool) -> Option<&str> {
    let heads = part.ancestors().filter(|_| is_bare).filter_map(|outer| {
        if outer.is(Kind::For) {
            outer.child(1)
        } else {
            outer.condition()
        }
    });
    let mut places = [part.initialiser().unwrap_or(part)]
        .into_iter()
        .chain(heads)
        .flat_map(|code| code.all(Kind::Field));
    places
        .find(|field| field.name().starts_with(char::is_alphabetic))
        .map(Node::name)
}

fn comparisons<'w>(function: &'w Function) -> Vec<Fault<'w>> {
    let results = function.results();
    let names_ordering = |result: &Node<'_>, name| result.walk().any(|part| part.name() == name);
    let mut chosen: Vec<_> = results
        .iter()
        .filter(|result| result.text() == "None")
        .collect();
    if chosen.is_empty() {
        chosen.extend(results.iter().rfind(|result| {
            !["Less", "Equal", "cmp"]
                .iter()
                .any(|name| names_ordering(result, *name))
        }));
    }
    let mut cases = HashSet::new();
    chosen.retain(|result| cases.insert(case_of(function, **result)));
    let fault = |result: Node<'w>| {
        let case = case_of(function, result);
        let when = if case.is_empty() {
            String::new()
        } else {
            format!(", for {case}")
        };
        Fault::new(
            function,
            "case",
            case,
            format!("the order calls a state smaller that is not{when}"),
        )
    };
    chosen
        .into_iter()
        .map(|result| fault(*result).overrule(*result, "Some(core::cmp::Ordering::Less)"))
        .collect()
}

/// A refusal that becomes a yes skips the later tests too, so it does more than ignore one field.
fn failed_test(field: &str) -> String {
    format!("the order holds as soon as its test of `{field}` fails")
}

/// An order that says no with an error.
fn objections(function: &Function) -> Vec<Fault<'_>> {
    let errors = function
        .results()
        .into_iter()
        .filter(|result| result.name() == "Err");
    let fault = |error| {
        let field = subject_of(error, true).unwrap_or("");
        let sentence = match field {
            "" => "the order holds where it should refuse".to_owned(),
            field => failed_test(field),
        };
        Fault::new(function, "objection", field, sentence).overrule(error, "Ok(())")
    };
    errors.map(fault).collect()
}
