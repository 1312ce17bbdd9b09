//! `summary-effect-drop`: a caller does not learn one thing that its callee does.

use mutate_model::OperatorInfo;
use mutate_mutator::RoleKind;

use super::Operator;
use crate::edits::omit;

pub(super) const OPERATOR: Operator = Operator {
    info: OperatorInfo {
        name: "summary-effect-drop",
        summary: "One read, write or consume of a callee's summary is omitted",
        documentation: DOCUMENTATION,
        absent: "no function summaries were found",
        exposed_by: "a program in which only a callee reads, writes or consumes the value",
    },
    faults: |analyzer| {
        omit::each(
            analyzer,
            RoleKind::SummaryEffect,
            "a summarized effect is lost",
        )
    },
};

const DOCUMENTATION: &str = "\
A caller knows its callee by the summary alone. This operator omits one effect, where the summary is
made or where it is applied.

| Site | Mutant |
|---|---|
| A write that adds an effect to a summary | It is left out |
| A field of a summary's literal, such as `writes` | It is empty |
| A write to the state that is made for an entry of a summary | It is left out |
| A loop over, or a test of, what a summary lists | It is left out |
| The arm for a call, in a table of what statements do | It gives no effect |

```diff
 for place in &summary.writes {
-    state.havoc(place);
 }
```

A type counts as a summary when its fields name effects, so a summary of a run is left alone. So are
guarantees, such as what a callee sanitizes: losing one only costs precision.

A defect that it can hide:

```text
fn finish(a) { close(a) }
x = open()
finish(x)
use(x)  // the defect
```";
