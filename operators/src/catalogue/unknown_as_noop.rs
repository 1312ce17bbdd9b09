//! `unknown-as-noop`: what the analysis cannot see is taken to do nothing.

use mutate_model::OperatorInfo;
use mutate_mutator::RoleKind;

use super::Operator;
use crate::edits::omit;

pub(super) const OPERATOR: Operator = Operator {
    info: OperatorInfo {
        name: "unknown-as-noop",
        summary: "An unknown, external or unsupported effect is treated as harmless",
        documentation: DOCUMENTATION,
        absent: "no handling of unknown effects was found",
        exposed_by: "a program in which an external call or an unmodelled statement does the damage",
    },
    faults: |analyzer| omit::each(analyzer, RoleKind::Unknown, "an unknown effect is ignored"),
};

const DOCUMENTATION: &str = "\
What an analysis cannot see into may do anything. This operator takes away the precaution.

| Site | Mutant |
|---|---|
| The branch for an unknown, external or indirect effect, for a callee with no summary, or for every statement that has no arm of its own | Its writes, its alarm or its error are left out |
| A clobber or a kill in the code for a call | It is left out |
| The greatest value, given for such a branch or for a failed lookup | It becomes the type's least or harmless value |
| A query such as `has_side_effects` or `is_pure` | It gives the careless answer |

```diff
-Instr::Opaque => state.havoc_all(),
+Instr::Opaque => {}
```

A fallback that does nothing already, and an `Unknown` that is only a label, are left alone.

A defect that it can hide:

```text
x = open()
external(x)  // may close it
use(x)  // the defect
```";
