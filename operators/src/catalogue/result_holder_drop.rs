//! `result-holder-drop`: a returned value is taken to hold nothing.

use mutate_model::OperatorInfo;
use mutate_mutator::RoleKind;

use super::Operator;
use crate::edits::omit;

pub(super) const OPERATOR: Operator = Operator {
    info: OperatorInfo {
        name: "result-holder-drop",
        summary: "What stays reachable through a returned value is forgotten",
        documentation: DOCUMENTATION,
        absent: "no tracking of returned values was found",
        exposed_by: "a program whose callee returns its argument, or something that holds it",
    },
    faults: |analyzer| omit::each(analyzer, RoleKind::ResultHolder, "what is returned is lost"),
};

const DOCUMENTATION: &str = "\
A returned value can carry an argument, a resource or a taint back to the caller. This operator cuts
that flow, at either end.

| Site | Mutant |
|---|---|
| A write to the state in the code for a `return` | It is left out |
| What a summary records of the result | It stays empty |
| The binding of a call's result, or the value that a summary gives it | It is left out, or holds nothing |

```diff
-Returned::Argument(index) => state.get(args[index]),
+Returned::Argument(index) => PointsTo::empty(),
```

A local that is merely named `result`, and the result's type, are left alone.

A defect that it can hide:

```text
fn same(a) { return a }
x = open()
y = same(x)
close(x)
use(y)  // the defect
```";
