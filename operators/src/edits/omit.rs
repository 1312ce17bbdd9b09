//! What the operators that leave an effect out have in common: the edit, and the words for it.

use mutate_mutator::{Analyzer, Change, Fault, Kind, Node, Omission, Role, RoleKind, Write};

/// One fault for each site of a role. `loss` opens its sentence, and the deed follows.
pub(crate) fn each<'w>(analyzer: &Analyzer<'w>, kind: RoleKind, loss: &str) -> Vec<Fault<'w>> {
    analyzer
        .roles(kind)
        .filter_map(|role| one(analyzer, role, loss))
        .collect()
}

pub(crate) fn one<'w>(analyzer: &Analyzer<'w>, role: &Role<'w>, loss: &str) -> Option<Fault<'w>> {
    let (site, who) = (role.site, subject(analyzer, role));
    let omission = Omission::of(analyzer, role.function, site)?;
    let (variant, what, effect) = match &omission {
        Omission::Write(write) => (
            "write",
            analyzer.place_name(write.place),
            effect(analyzer, *write),
        ),
        Omission::Step if site.is(Kind::Return) && role.kind != RoleKind::Unknown => {
            ("return", "", "passes over what it found".to_owned())
        }
        Omission::Step if site.is(Kind::Return) || site.name() == "Err" => {
            ("refusal", "", "gives no error".to_owned())
        }
        Omission::Step if site.is(Kind::While) => {
            ("chain", "", "follows no chain of names".to_owned())
        }
        Omission::Step if let Some(entry) = analyzer.summary_entry(site) => (
            "entry",
            entry.name(),
            format!("ignores the callee's `{}`", entry.name()),
        ),
        Omission::Step => ("step", site.name(), format!("skips `{}`", site.name())),
        Omission::Branch => ("branch", "", "skips all its precautions".to_owned()),
        Omission::Choice if role.kind != RoleKind::ExceptionalEdge => {
            ("choice", "", "always gives the harmless value".to_owned())
        }
        Omission::Choice => ("choice", "", "gives no handlers".to_owned()),
        Omission::Answer(answer) => ("answer", "", format!("answers {answer}")),
        Omission::Value(harmless) => (
            "value",
            "",
            format!("gives `{}`", harmless.split('(').next().unwrap_or(harmless)),
        ),
        Omission::Field(_) => (
            "field",
            site.name(),
            format!("records no `{}`", site.name()),
        ),
        Omission::Element => (
            "element",
            site.label(),
            format!(
                "leaves out `{}`",
                if site.qualifier().is_some() {
                    site.name()
                } else {
                    site.label()
                }
            ),
        ),
        Omission::Resolution(name) => (
            "resolution",
            name.label(),
            format!("takes `{}` as it is, unresolved", name.label()),
        ),
        Omission::Resolver(_) => ("resolver", "", "gives back the name itself".to_owned()),
    };
    let sentence = match (&omission, site.variant()) {
        (Omission::Answer(_), Some(case)) => {
            format!("{loss}: `{}` {effect} for `{case}`", role.function.name)
        }
        (Omission::Answer(_), None) if role.function.results().len() > 1 => {
            format!("{loss}: `{who}` {effect} on one of its paths")
        }
        _ => match site.other_cases(who) {
            0 => format!("{loss}: `{who}` {effect}"),
            others => format!("{loss}: the arm for `{who}` and {others} more {effect}"),
        },
    };
    Some(
        Fault::new(role.function, variant, target(role, what), sentence)
            .omit(analyzer, site, &omission),
    )
}

/// The kind of statement that a site is for, else its function.
pub(crate) fn subject<'w>(analyzer: &Analyzer<'w>, role: &Role<'w>) -> &'w str {
    role.site.case(analyzer).unwrap_or(&role.function.name)
}

pub(crate) fn target(role: &Role<'_>, what: &str) -> String {
    let parts = [role.site.variant().unwrap_or(""), what];
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(".")
}

fn effect<'w>(analyzer: &Analyzer<'w>, write: Write<'w>) -> String {
    let place = analyzer.place_name(write.place);
    let is_own_verb = write.change == Change::Delegate
        || (write.verb().contains('_') && write.verb() != "push_back")
        || (write.node.is_call()
            && (place == "self"
                || (write.change == Change::Clobber && write.operands().count() < 2)));
    match write.change {
        _ if is_own_verb => format!("skips `{}`", write.verb()),
        Change::Add if write.node.name() == "=" => format!("does not set `{place}`"),
        Change::Add => match write
            .operands()
            .flat_map(Node::walk)
            .filter(|part| {
                part.is(Kind::Path)
                    && part.qualifier().is_some()
                    && part.name().starts_with(char::is_uppercase)
            })
            .last()
        {
            Some(variant) => format!("adds no `{}` to `{place}`", variant.name()),
            None => match write.operands().next().and_then(variable) {
                Some(added) => format!("does not add `{added}` to `{place}`"),
                None => format!("adds nothing to `{place}`"),
            },
        },
        Change::Remove => format!("kills nothing in `{place}`"),
        Change::Clobber => format!("does not clobber `{place}`"),
        Change::Overwrite | Change::Delegate => {
            let is_entry = !write.node.is_call() || write.operands().count() > 1;
            match write.key().filter(|_| is_entry).and_then(variable) {
                Some(key) => format!("leaves `{place}[{key}]` as it was"),
                None => format!("leaves `{place}` as it was"),
            }
        }
    }
}

/// The name of an operand that is just a variable.
fn variable(operand: Node<'_>) -> Option<&str> {
    let operand = operand.peeled();
    operand.binding().map(|_| operand.name())
}
