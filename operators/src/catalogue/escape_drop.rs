//! `escape-drop`: a value that got out is taken to be still local.

use mutate_model::OperatorInfo;
use mutate_mutator::RoleKind;

use super::Operator;
use crate::edits::omit;

pub(super) const OPERATOR: Operator = Operator {
    info: OperatorInfo {
        name: "escape-drop",
        summary: "An escape, capture or retained holder is forgotten",
        documentation: DOCUMENTATION,
        absent: "no tracking of escapes was found",
        exposed_by: "a program that stores, captures or moves a value, and then uses it through the other holder",
    },
    faults: |analyzer| omit::each(analyzer, RoleKind::Escape, "an escape is lost"),
};

const DOCUMENTATION: &str = "\
Once a value is stored, captured or moved, someone else can reach it. This operator forgets that.

| Site | Mutant |
|---|---|
| A write that marks a value as escaped, captured or moved | It is left out |
| A write to the state in the arm for a closure, a spawn or an escape | It is left out |
| An early return of an escaping verdict | It is left out |
| A query such as `escapes` | It answers false |

```diff
-Instr::StoreGlobal(value) => state.mark_escaped(value),
+Instr::StoreGlobal(value) => {}
```

The escaping of strings, and sets of values that are known *not* to escape, are left alone.

A defect that it can hide:

```text
x = open()
global = x
close(x)
use(global)  // the defect
```";
