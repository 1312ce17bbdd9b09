//! `alias-forget`: two names for one thing are taken for two things.

use mutate_model::OperatorInfo;
use mutate_mutator::RoleKind;

use super::Operator;
use crate::edits::omit;

pub(super) const OPERATOR: Operator = Operator {
    info: OperatorInfo {
        name: "alias-forget",
        summary: "An alias is not recorded or not resolved; overlapping paths count as disjoint",
        documentation: DOCUMENTATION,
        absent: "no tracking of aliases was found",
        exposed_by: "a program that changes a value through one name and reads it through another",
    },
    faults: |analyzer| omit::each(analyzer, RoleKind::Alias, "an alias is lost"),
};

const DOCUMENTATION: &str = "\
What happens through one name happens to all the others. This operator loses the link.

| Site | Mutant |
|---|---|
| A write to an alias, loan or points-to relation, or in the arm for a borrow or an address | It is left out |
| A constraint of a points-to analysis, or a write that is made for each alias | It is left out |
| A function that resolves a name to what it stands for | It gives back the name |
| A call of such a function | The name is taken as it is |
| A kill of all that may alias a written place | It is left out |
| A query such as `may_alias`, `overlaps` or `is_disjoint` | It says that the two are apart |
| The value of a view or a reference | It holds nothing |
| A loop that follows a chain of aliases | It is left out |

```diff
-(Place::Unknown, _) | (_, Place::Unknown) => true,
+(Place::Unknown, _) | (_, Place::Unknown) => false,
```

Type and import aliases, and must-alias relations, whose loss only costs precision, are left alone.

A defect that it can hide:

```text
x = 1
p = &x
*p = 0
1 / x  // the defect
```";
