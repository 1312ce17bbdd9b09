//! `may-to-must`: what may hold is taken to be all that can.

use mutate_model::OperatorInfo;
use mutate_mutator::{Analyzer, Fault, Kind, Node, Role, RoleKind, Strengthening, WordList, Write};

use super::Operator;
use crate::edits::omit;

pub(super) const OPERATOR: Operator = Operator {
    info: OperatorInfo {
        name: "may-to-must",
        summary: "May becomes must; a weak update becomes strong",
        documentation: DOCUMENTATION,
        absent: "no weak update or may-query was found",
        exposed_by: "a program in which a pointer has two targets, or a fact holds on one path only",
    },
    faults,
};

const DOCUMENTATION: &str = "\
A fact that holds on some path, or of one of several targets, does not hold of all.

| Site | Mutant |
|---|---|
| A choice between a strong and a weak update | It is always strong |
| A store that joins the old value with the new | It keeps the new one alone |
| A call or variant such as `may_alias` or `MaybeMoved`, with a `must` or definite sibling | It becomes the sibling |
| An `any` over facts that may hold | It becomes `all` |
| An alarm that is raised when a flag is among the possible ones | The flag must be the only one |
| A condition of a query such as `must_alias` | It is not asked |
| A query such as `may_be_null` | It answers false |

```diff
-known.retain(|place| !place.may_alias(written));
+known.retain(|place| !place.must_alias(written));
```

An `any` over names or settings is left alone.

A defect that it can hide:

```text
x = 0
y = 0
if unknown() { p = &x } else { p = &y }
*p = 1
1 / x  // the defect, where p is &y
```";

fn faults<'w>(analyzer: &Analyzer<'w>) -> Vec<Fault<'w>> {
    let fault = |role: &Role<'w>| match Strengthening::at(analyzer, role.function, role.site) {
        Some(strengthening) => strengthen(analyzer, role, strengthening),
        None => omit::one(analyzer, role, "a possibility is denied"),
    };
    analyzer
        .roles(RoleKind::MayFact)
        .filter_map(fault)
        .collect()
}

fn strengthen<'w>(
    analyzer: &Analyzer<'w>,
    role: &Role<'w>,
    how: Strengthening<'w>,
) -> Option<Fault<'w>> {
    let (site, who) = (role.site, omit::subject(analyzer, role));
    let fault = |variant, what: &str, sentence: String| {
        Fault::new(role.function, variant, omit::target(role, what), sentence)
    };
    let strong = || format!("the weak update in `{who}` becomes strong");
    Some(match how {
        Strengthening::Sibling(name) => fault(
            "sibling",
            site.name(),
            format!("`{}` becomes `{name}` in `{who}`", site.name()),
        )
        .rename(site, name),
        Strengthening::Choice(value) => {
            let updates = who.contains("update")
                || analyzer.vocabulary.has(WordList::Overwrite, who)
                || site.walk().any(|node| Write::at(analyzer, node).is_some());
            let sentence = if updates {
                strong()
            } else {
                format!("`{who}` takes one possible case as certain")
            };
            force(fault("choice", "", sentence), site.condition()?, value)
        }
        Strengthening::Local(value) => force(fault("local", "", strong()), site, value),
        Strengthening::NewValue(new) => fault("store", "", strong())
            .overrule(site, &format!("{}.clone()", new.peeled().as_operand())),
        Strengthening::Entry(entry) => {
            let (map, key) = (entry.receiver()?, entry.arguments().next()?.peeled());
            let emptied = format!("{}.remove(&{}.clone());", map.text(), key.as_operand());
            fault("entry", analyzer.place_name(map), strong()).insert_before(
                site.statement().filter(|step| step.unwrapped() == site)?,
                &emptied,
            )
        }
        Strengthening::Any => {
            let items = site.receiver()?.label();
            fault(
                "any",
                items,
                format!("`{who}` asks about all of `{items}`, not any"),
            )
            .rename(site, "all")
        }
        Strengthening::Flag(flags, flag) => {
            let sentence = format!("`{who}` objects only where `{}` is certain", flag.name());
            fault("flag", flag.name(), sentence)
                .replace(site, format!("{} == {}", flags.text(), flag.text()))
        }
        Strengthening::Condition => {
            let asked = site
                .walk()
                .find(|node| {
                    node.is(Kind::Field) || node.is_call() || node.is(Kind::VariantPattern)
                })
                .map_or(site.label(), Node::name);
            let sentence = format!(
                "`{}` says yes without its test of `{asked}`",
                role.function.name
            );
            fault("condition", asked, sentence).overrule(site, "true")
        }
    })
}

fn force<'w>(fault: Fault<'w>, condition: Node<'w>, value: bool) -> Fault<'w> {
    let operator = if value { "||" } else { "&&" };
    fault.replace(
        condition,
        format!("{value} {operator} {}", condition.as_operand()),
    )
}
