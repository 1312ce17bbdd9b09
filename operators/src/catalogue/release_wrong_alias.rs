//! `release-wrong-alias`: a release lands on the wrong identity.

use mutate_model::OperatorInfo;
use mutate_mutator::{
    Analyzer, Change, Fault, Function, Kind, Node, Role, RoleKind, WordList, Write,
};

use super::Operator;
use crate::edits::omit;

pub(super) const OPERATOR: Operator = Operator {
    info: OperatorInfo {
        name: "release-wrong-alias",
        summary: "A release lands on the wrong identity: the handle instead of its resource, another resource, or only one of several",
        documentation: DOCUMENTATION,
        absent: "no release of a resource was found",
        exposed_by: "a program that releases through one handle, and then uses or releases another",
    },
    faults,
};

const DOCUMENTATION: &str = "\
A release must reach every resource that its handle may stand for, and no other.

| The release | Mutant |
|---|---|
| Is keyed by an identity that was resolved from a handle | It is keyed by the handle |
| Is made in a loop over its targets | The loop stops after the first |
| Takes one entry out of a set of held resources | It takes them all out |
| Is made in any other way | It reaches no resource |

```diff
 let resource = state.resource_of(handle);
-state.status.insert(resource, Status::Released);
+state.status.insert(handle, Status::Released);
```

A release is a write of a released status, or a write to the state in the arm or function for a
release. `Drop` impls, free variables and the closure of a graph are left alone.

A defect that it can hide:

```text
x = open()
y = x
close(y)
use(x)  // the defect
```";

fn faults<'w>(analyzer: &Analyzer<'w>) -> Vec<Fault<'w>> {
    let mut faults = Vec::new();
    for role in analyzer.roles(RoleKind::Release) {
        let Some(write) = Write::at(analyzer, role.site) else {
            continue;
        };
        let is_needed = write.is_needed(analyzer, role.function);
        let misdirected = [
            on_the_handle(analyzer, role, write),
            is_needed
                .then(|| on_the_first(analyzer, role.function, write))
                .flatten(),
        ];
        let before = faults.len();
        faults.extend(misdirected.into_iter().flatten());
        if faults.len() == before {
            faults.extend(if is_needed {
                omit::one(analyzer, role, "a release reaches no resource")
            } else {
                on_all(analyzer, role, write)
            });
        }
        faults.extend(on_the_first_in_callee(analyzer, write));
    }
    faults
}

fn on_the_handle<'w>(
    analyzer: &Analyzer<'w>,
    role: &Role<'w>,
    write: Write<'w>,
) -> Option<Fault<'w>> {
    let key = write.key()?;
    let identity = if key.is(Kind::Reference) {
        key.child(0)?
    } else {
        key
    };
    let handle = analyzer.handle_behind(identity)?;
    let target = omit::target(role, analyzer.place_name(write.place));
    Some(
        Fault::new(
            role.function,
            "handle",
            target,
            "the release lands on the handle, not on its resource",
        )
        .overrule(identity, &handle),
    )
}

fn on_the_first<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    write: Write<'w>,
) -> Option<Fault<'w>> {
    let each = write
        .node
        .ancestors()
        .find(|node| node.is_loop() || node.is(Kind::Closure))
        .filter(|node| node.is(Kind::For))?;
    let last = write
        .node
        .enclosing(Kind::Block)?
        .last_child()
        .filter(|last| last.is(Kind::Statement) && !last.diverges())?;
    let (element, targets) = (each.child(0)?, each.child(1)?.label());
    let sentence = format!("a release reaches only the first of `{targets}`");
    let is_program = [WordList::StatementType, WordList::Program]
        .into_iter()
        .any(|list| {
            analyzer
                .vocabulary
                .ends(list, targets.trim_end_matches('s'))
        })
        || targets == "lines";
    (!is_program && comes_from(write.key().unwrap_or(write.place), element)).then(|| {
        Fault::new(function, "first", targets, sentence)
            .replace(last, format!("{} break;", last.text()))
    })
}

/// Whether code uses a pattern's variables, directly or through other locals.
fn comes_from<'w>(code: Node<'w>, pattern: Node<'w>) -> bool {
    let mut locals = code
        .walk()
        .filter_map(Node::binding)
        .filter(|local| local.range().start >= pattern.range().start);
    locals.any(|local| {
        pattern.contains(local)
            || (!code.contains(local)
                && local
                    .matched_value()
                    .is_some_and(|value| comes_from(value, pattern)))
    })
}

/// A release may leave the loop over its targets to a helper that it gives the new status.
fn on_the_first_in_callee<'w>(analyzer: &Analyzer<'w>, write: Write<'w>) -> Option<Fault<'w>> {
    let [helper] = analyzer.workspace.resolve(write.node)[..] else {
        return None;
    };
    let writes = helper
        .node()
        .walk()
        .filter_map(|node| Write::at(analyzer, node));
    writes
        .filter(|inner| inner.change == Change::Overwrite)
        .find_map(|inner| on_the_first(analyzer, helper, inner))
}

fn on_all<'w>(analyzer: &Analyzer<'w>, role: &Role<'w>, write: Write<'w>) -> Option<Fault<'w>> {
    let ty = analyzer
        .workspace
        .resolved(&analyzer.workspace.type_of(write.place)?, write.place);
    let is_standard = ["HashSet", "BTreeSet", "HashMap", "BTreeMap"]
        .iter()
        .any(|name| ty.name.ends_with(name));
    let statement = write
        .node
        .parent()
        .filter(|holder| holder.is(Kind::Statement) && is_standard)?;
    let held = analyzer.place_name(write.place);
    let fault = Fault::new(
        role.function,
        "all",
        omit::target(role, held),
        format!("a release also lands on all else in `{held}`"),
    );
    Some(fault.replace(
        statement,
        format!("{} {}.clear();", statement.text(), write.place.text()),
    ))
}
