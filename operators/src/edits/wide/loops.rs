//! A loop runs once, or skips its first or last item.

use mutate_mutator::{Fault, Kind, Node};

use super::{Body, quoted};

/// Methods that give an iterator, on which `skip` can be called as it is.
const ITERATORS: &[&str] = &[
    "chain",
    "cloned",
    "copied",
    "enumerate",
    "filter",
    "filter_map",
    "flat_map",
    "flatten",
    "into_iter",
    "iter",
    "iter_mut",
    "keys",
    "rev",
    "skip",
    "values",
    "zip",
];

pub(super) fn faults<'w>(body: &Body<'_, 'w>, node: Node<'w>) -> Vec<Fault<'w>> {
    if node.is(Kind::MethodCall) {
        return consumer(body, node).into_iter().collect();
    }
    let Some(block) = node.body().filter(|_| node.is_loop()) else {
        return Vec::new();
    };
    let items = node.child(1).filter(|_| node.is(Kind::For));
    let (what, subject) = match items.or(node.condition()) {
        Some(head) if items.is_some() => (
            head.label(),
            format!("the loop over {}", quoted(head.text())),
        ),
        Some(head) => ("", format!("the loop `while {}", &quoted(head.text())[1..])),
        None => ("", "the loop".to_owned()),
    };
    let fault = |variant, says: &str| body.fault(variant, node, what, format!("{subject} {says}"));
    let mut faults = Vec::new();
    // A `loop` that gives a value, or never ends, would change its type.
    let can_break = !node.is(Kind::Loop)
        || block.all(Kind::Break).any(|exit| {
            exit.child(0).is_none() && exit.ancestors().find(|it| it.is_loop()) == Some(node)
        });
    if can_break && !block.diverges() {
        faults.push(fault("wide-once", "stops after one full pass").append(block, "break;"));
    }
    if let Some(items) = items {
        let end = items.last_child().filter(|_| items.is(Kind::Range));
        let last = || fault("wide-last", "skips its last item");
        faults.push(match end {
            Some(_) if items.name() == "..=" => last().rename(items, ".."),
            Some(end) if end.name() == "len" => {
                last().replace(items, format!("{}.saturating_sub(1)", items.text()))
            }
            _ => fault("wide-first", "skips its first item").replace(items, without_first(items)),
        });
    }
    faults
}

fn without_first(items: Node<'_>) -> String {
    match items.kind() {
        Kind::MethodCall if ITERATORS.contains(&items.name()) => {
            format!("{}.skip(1)", items.text())
        }
        Kind::Range => format!("({}).skip(1)", items.text()),
        // Before edition 2021, an array's `into_iter` method borrows it.
        Kind::Array => format!("IntoIterator::into_iter({}).skip(1)", items.text()),
        _ => format!("{}.into_iter().skip(1)", items.as_operand()),
    }
}

/// `collect`, `fold` and `for_each` are loops too.
fn consumer<'w>(body: &Body<'_, 'w>, call: Node<'w>) -> Option<Fault<'w>> {
    let consumes = matches!(
        call.name(),
        "collect" | "fold" | "reduce" | "for_each" | "try_for_each"
    );
    let items = call
        .receiver()
        .filter(|items| consumes && items.is(Kind::MethodCall))?;
    let is_foreign =
        body.analyzer.workspace.resolve(call).is_empty() || ITERATORS.contains(&items.name());
    let is_for_text = items.text().contains("format!") || items.text().contains("to_string");
    let says = format!(
        "`{}` skips the first item of {}",
        call.name(),
        quoted(items.text())
    );
    (is_foreign && !is_for_text && !items.text().contains("par_")).then(|| {
        let fault = body.fault("wide-first", call, items.label(), says);
        fault.rename(call, format!("skip(1).{}", call.name()))
    })
}
