//! `exceptional-edge-drop`: a way out of the code is not followed.

use mutate_model::OperatorInfo;
use mutate_mutator::{RoleKind, WordList};

use super::Operator;
use crate::edits::omit;

pub(super) const OPERATOR: Operator = Operator {
    info: OperatorInfo {
        name: "exceptional-edge-drop",
        summary: "An exception, unwind, cleanup or early-return edge, or the check made on it, is discarded",
        documentation: DOCUMENTATION,
        absent: "no exceptional edge was found",
        exposed_by: "a program that goes wrong only when a call throws or a function returns early",
    },
    faults: |analyzer| {
        let loss = |role| {
            if analyzer
                .vocabulary
                .has(WordList::Jump, omit::subject(analyzer, role))
            {
                "an early way out is lost"
            } else {
                "an exceptional path is lost"
            }
        };
        analyzer
            .roles(RoleKind::ExceptionalEdge)
            .filter_map(|role| omit::one(analyzer, role, loss(role)))
            .collect()
    },
};

const DOCUMENTATION: &str = "\
A path that is missing from the graph is never analyzed. This operator takes away one such path.

| Site | Mutant |
|---|---|
| An edge that is tagged as exceptional, leads to a handler, or is made for a throw, a return or a `break` | It is not added |
| An unwind or cleanup target in a list of successors | It is left out of the list |
| A write that records a handler, a `break` or a possible throw, or carries the state there | It is left out |
| A walk into the body of a `catch` or a `finally` | It is skipped |
| A check of the state at a throw or a return | It is skipped |
| A query such as `may_throw` | It answers false |

```diff
 graph.add_edge(call, next, EdgeKind::Normal);
-graph.add_edge(call, handler, EdgeKind::Exception);
```

Ordinary edges, and code that removes or draws edges, are left alone.

A defect that it can hide:

```text
x = open()
may_throw()  // the defect: x leaks if this throws
close(x)
```";
