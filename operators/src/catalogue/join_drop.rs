//! `join-drop`: a merge loses an input.

use mutate_model::OperatorInfo;
use mutate_mutator::{Analyzer, Fault, Kind, Node, Passing, Role, RoleKind, Side, WordList};

use super::Operator;
use crate::edits::dropping::{Combination, Operation};

pub(super) const OPERATOR: Operator = Operator {
    info: OperatorInfo {
        name: "join-drop",
        summary: "A merge loses an input: either operand, one field or bound, or one predecessor",
        documentation: "\
Where paths meet, the merged state must cover the state of each. This operator breaks the function
that merges, be it called `join`, `meet` or anything else, and the places that call it.

| Site | Before | After |
|---|---|---|
| A result, for each operand | `Self::Top` | `self.clone()` |
| A field or bound, for each operand | `min(self.lo, other.lo)` | `min(self.lo, self.lo)` |
| An operand that is top | `(_, Top) => Top` | `(_, Top) => self.clone()` |
| A write in place | `self.live.extend(&other.live);` | nothing |
| A loop over predecessors | `state.join(&out[p]);` | `state.join(&out[p]); break;` |
| A value merged into a table | `fn merge(table, key, value) { … }` | it returns at once |
| Either of two parts | `taint(a).or_else(\\|\\| taint(b))` | the second gives `None` |
| A fold | `states.reduce(State::join)` | `states.take(1).reduce(State::join)` |

The fault goes after the guards for bottom, so that states still get past them. Cases in which an
operand is bottom, or both are equal, are left alone. So are joins of paths, strings, threads and
spans, and merges of settings and logs. A join that only forwards to another gets one mutant, and
one with more than eight cases gets one for each.

A defect that it can hide:

```text
x = open()
if unknown() { close(x) }
use(x)  // the defect, on one path; try the other branch too
```",
        absent: "no join was found",
        exposed_by: "the laws `a ⊑ a ⊔ b` and `b ⊑ a ⊔ b`, or a program whose branches end in different states",
    },
    faults,
};

fn faults<'w>(analyzer: &Analyzer<'w>) -> Vec<Fault<'w>> {
    let joins = analyzer
        .roles(RoleKind::Join)
        .filter_map(|role| Operation::new(analyzer, role.function, "join"));
    let in_joins = joins.flat_map(|join| {
        let losses = join.losses().into_iter().map(|(_, fault)| fault);
        losses.chain(join.top_losses())
    });
    in_joins
        .chain(
            analyzer
                .roles(RoleKind::Merge)
                .flat_map(|role| at_merge(analyzer, role)),
        )
        .collect()
}

fn at_merge<'w>(analyzer: &Analyzer<'w>, role: &Role<'w>) -> Vec<Fault<'w>> {
    let (function, site) = (role.function, role.site);
    let first_only = || Fault::new(function, "first-path", "", "only the first input is merged");
    if let Some(looping) = site
        .parent()
        .filter(|looping| looping.is(Kind::For) && site.is_pattern())
    {
        return looping
            .child(1)
            .map(|paths| first_only().first_only(paths))
            .into_iter()
            .collect();
    }
    if site.is(Kind::Binding)
        && site
            .declared_type()
            .is_some_and(|ty| analyzer.is_abstract_value(&ty.name))
    {
        let sentence = format!("the merge ignores `{}`", site.name());
        let unchanged = if function.output.is_unit() {
            ""
        } else {
            " false"
        };
        let fault = Fault::new(function, "incoming", site.name(), sentence);
        let first = function.body().and_then(|body| body.child(0));
        return first
            .map(|first| fault.exit_before(first, &format!("return{unchanged};")))
            .into_iter()
            .collect();
    }
    if site.is(Kind::Binding) {
        return first_of_list(first_only(), site).into_iter().collect();
    }
    if let Some(list) = site.child(0).filter(|_| site.is(Kind::Reference)) {
        return vec![first_only().replace(site, format!("&{0}[..{0}.len().min(1)]", list.text()))];
    }
    if site.unwrapped().is(Kind::For) {
        let copied = site.unwrapped().child(1).map_or("", Node::label);
        return vec![
            Fault::new(
                function,
                "elements",
                copied,
                format!("the merge ignores `{copied}` of the incoming state"),
            )
            .remove(site),
        ];
    }
    if let Some(second) = site
        .last_child()
        .and_then(Node::body)
        .filter(|_| site.name() == "or_else")
    {
        let case = site.case(analyzer).unwrap_or("");
        let fault = Fault::new(
            function,
            "second",
            case,
            "only the first of two parts is merged",
        );
        return vec![fault.overrule(second, "None")];
    }
    if let Some(fold) = enclosing_fold(site) {
        return vec![first_only().rename(fold, format!("take(1).{}", fold.name()))];
    }
    if let Some((first, second)) = analyzer.borrowed_pair(site).filter(|_| {
        !site.with_try().is_unused(analyzer) && site.child(0).and_then(Node::binding).is_none()
    }) {
        let sentence = format!("the merge ignores {}", shown(second, "the incoming state"));
        return vec![Fault::new(function, "incoming", "", sentence).replace(second, first.text())];
    }
    let Some(merge) = Combination::at(analyzer, function, site) else {
        return Vec::new();
    };
    let lose = |lost, variant, sentence: String| {
        merge.lose(analyzer, lost, Fault::new(function, variant, "", sentence))
    };
    let incoming = match gathering_statement(&merge) {
        Some(step) => Some(first_only().replace(
            step,
            format!(
                "{{ {}{} break; }}",
                step.text(),
                if step.is(Kind::Statement) { "" } else { ";" }
            ),
        )),
        None => lose(
            Side::Right,
            "incoming",
            format!(
                "the merge ignores {}",
                shown(merge.right, "the incoming state")
            ),
        ),
    };
    let is_confluence = analyzer.path_iteration(site).is_some() || meets_a_branch(analyzer, &merge);
    let present = lose(
        Side::Left,
        "present",
        format!(
            "the merge forgets {}",
            shown(merge.left, "the state so far")
        ),
    );
    incoming
        .into_iter()
        .chain(present.filter(|_| is_confluence))
        .collect()
}

/// Elsewhere, to overwrite is a strong update, or is sound since the new state is computed afresh.
fn meets_a_branch(analyzer: &Analyzer<'_>, merge: &Combination<'_>) -> bool {
    let is_branch = |input: Node<'_>| {
        analyzer
            .vocabulary
            .has(WordList::Branch, input.root().name())
    };
    is_branch(merge.left) || (is_branch(merge.right) && !merge.node.ancestors().any(Node::is_loop))
}

/// Cuts a parameter that lists the states down to its first.
fn first_of_list<'w>(fault: Fault<'w>, list: Node<'w>) -> Option<Fault<'w>> {
    let (name, ty) = (list.name(), list.declared_type()?);
    let shortened = match (ty.name.as_str(), ty.passing) {
        ("[]", Passing::Shared) => format!("let {name} = &{name}[..{name}.len().min(1)];"),
        ("Vec", Passing::Owned) => format!("let mut {name} = {name}; {name}.truncate(1);"),
        ("[]" | "Vec", _) => return None,
        _ => format!("let {} = {name}.into_iter().take(1);", list.text()),
    };
    let first = fault.function.body()?.child(0)?;
    Some(fault.insert_before(first, &shortened))
}

fn shown(input: Node<'_>, otherwise: &str) -> String {
    let value = input.peeled();
    let is_named = matches!(value.kind(), Kind::Path | Kind::Field) && value.name().len() > 1;
    if is_named {
        format!("`{}`", value.name())
    } else {
        otherwise.to_owned()
    }
}

/// The `fold` or `reduce` that a site is, or is the step of.
fn enclosing_fold(site: Node<'_>) -> Option<Node<'_>> {
    let closure = site
        .ancestors()
        .take_while(|outer| !outer.is_loop())
        .find(|outer| outer.is(Kind::Closure));
    let mut candidates = [Some(site), closure.and_then(Node::parent)]
        .into_iter()
        .flatten();
    candidates.find(|call| {
        call.is(Kind::MethodCall)
            && matches!(call.name(), "fold" | "reduce")
            && !call.text().contains("par_iter")
    })
}

/// The statement of a `for` that merges each path into one local. Leaving it out would leave that local at bottom.
fn gathering_statement<'w>(merge: &Combination<'w>) -> Option<Node<'w>> {
    let looping = merge
        .node
        .ancestors()
        .find(|outer| outer.is_loop() || outer.is(Kind::Closure))
        .filter(|outer| outer.is(Kind::For))?;
    let is_outer = merge
        .left
        .walk()
        .filter_map(Node::binding)
        .all(|binding| !looping.contains(binding));
    let step = merge
        .node
        .statement()
        .filter(|step| !step.is(Kind::Let) && looping.contains(*step))?;
    let is_seeded = looping.child(1).is_some_and(|paths| {
        paths.walk().any(|part| {
            matches!(part.name(), "skip" | "rest")
                || part.is(Kind::Range)
                || part
                    .binding()
                    .is_some_and(|list| list.text().starts_with("mut "))
        })
    });
    (is_outer
        && !is_seeded
        && (step.is(Kind::Statement) || step.is(Kind::Assign) || merge.is_in_place))
        .then_some(step)
}
