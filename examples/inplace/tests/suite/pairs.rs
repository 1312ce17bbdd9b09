//! Near neighbours: a program whose update can be seen, and one whose update cannot.

use inplace::{Holder, check};
use mutate_oracle::Programs;

use crate::agreement::{Case, assert_agreement};
use crate::machine::Updates;

/// Fills the `_` in `template` each way. The first program must really differ between the two
/// semantics and be refused because of `holder` alone. The second must be accepted.
#[track_caller]
fn pair(holder: Holder, template: &str, unsafe_part: &str, safe_part: &str) {
    let (callees, body) = template.rsplit_once('\n').unwrap_or(("", template));
    let text = format!("{callees}\nfn main() {{ let xs = [1, 2]; let ys = [3, 4]; {body} }}");
    let [seen, unseen] = [unsafe_part, safe_part].map(|part| Case::new(&text.replace('_', part)));
    assert_agreement(&Programs::listed([seen.clone(), unseen.clone()]));
    assert_ne!(
        seen.runs(Updates::Copy),
        seen.runs(Updates::Overwrite),
        "{seen:?}"
    );
    let holders =
        |case: &Case| Vec::from_iter(check(&case.program).into_iter().map(|it| it.holder));
    assert_eq!(holders(&seen), [holder], "{seen:?}");
    assert_eq!(holders(&unseen), [], "{unseen:?}");
}

fn variable(name: &str) -> Holder {
    Holder::Variable(name.to_owned())
}

#[test]
fn the_updated_variable_and_its_aliases_see_the_old_value() {
    pair(variable("xs"), "let zs = xs with [0] = 9; _", "xs", "zs");
    pair(
        variable("h"),
        "let h = _; let zs = xs with [0] = 9; h",
        "xs",
        "copy xs",
    );
    pair(
        variable("xs"),
        "let zs = xs with [0] = 9; let ws = _ with [1] = 8; ws",
        "xs",
        "zs",
    );
}

#[test]
fn every_kind_of_later_read_counts() {
    for read in [
        "_",
        "_[0..]",
        "copy _",
        "|| _",
        "{left: _}",
        "r with .left = _",
        "same(_)",
        "if input { _ } else { ys }",
        "if input { ys } else { _ }",
    ] {
        let body = format!("let r = {{left: ys}}; let zs = xs with [0] = 9; let h = {read}; h");
        pair(variable("xs"), &body, "xs", "zs");
    }
    pair(
        variable("xs"),
        "let zs = xs with [0] = 9; print _; zs",
        "xs",
        "zs",
    );
    pair(
        variable("r"),
        "let r = {left: xs, right: xs}; let s = r with .left = ys; let t = _ with .right = ys; t",
        "r",
        "s",
    );
}

#[test]
fn a_closure_holds_what_it_captures() {
    pair(
        variable("f"),
        "let f = || _; let zs = xs with [0] = 9; f()",
        "xs",
        "ys",
    );
    pair(
        variable("xs"),
        "let f = || _; let zs = f() with [0] = 9; xs",
        "xs",
        "ys",
    );
}

#[test]
fn a_path_overlaps_its_prefixes_and_not_its_siblings() {
    let update = "let r = {left: xs, right: ys}; let zs = r.left with [0] = 9; _";
    pair(variable("r"), update, "r", "r.right");
    pair(
        variable("r"),
        "let r = {left: xs}; let s = r with .left = ys; _.left",
        "r",
        "s",
    );
    let callee = "fn f(r) { let zs = r.left with [0] = 9; _ }\nlet r = {left: xs, right: ys}; let s = f(r); s";
    pair(variable("r"), callee, "r", "r.right");
}

#[test]
fn a_view_shares_the_storage_of_its_list() {
    pair(
        variable("v"),
        "let v = _[1..]; let zs = xs with [1] = 9; v",
        "xs",
        "ys",
    );
    pair(
        variable("xs"),
        "let v = _[1..]; let zs = v with [0] = 9; xs",
        "xs",
        "ys",
    );
}

#[test]
fn a_stored_value_is_held_by_its_record_and_may_not_hold_it() {
    pair(
        variable("s"),
        "let r = {left: ys}; let s = r with .left = _; let zs = xs with [0] = 9; s",
        "xs",
        "ys",
    );
    pair(
        Holder::StoredValue,
        "let r = {left: xs}; let s = r with .left = _; s",
        "r",
        "ys",
    );
}

#[test]
fn either_branch_may_have_made_the_holder() {
    pair(
        variable("h"),
        "let h = if input { _ } else { ys }; let zs = xs with [0] = 9; h",
        "xs",
        "ys",
    );
    pair(
        variable("h"),
        "let h = if input { ys } else { _ }; let zs = xs with [0] = 9; h",
        "xs",
        "ys",
    );
    pair(
        variable("xs"),
        "let h = if input { let zs = xs with [0] = 9; zs } else { xs }; _",
        "xs",
        "h",
    );
}

#[test]
fn a_result_holds_what_the_callee_put_in_it() {
    pair(
        variable("h"),
        "let h = _(xs); let zs = xs with [0] = 9; h",
        "same",
        "fresh",
    );
    pair(
        variable("h"),
        "let h = wrap(xs); let zs = xs with [0] = 9; h._",
        "left",
        "right",
    );
    pair(
        variable("h"),
        "let h = _; let zs = h.left with [0] = 9; h.right",
        "twins()",
        "wrap(xs)",
    );
    pair(
        variable("xs"),
        "let h = either(ys, _); let zs = h with [0] = 9; xs",
        "xs",
        "ys",
    );
}

#[test]
fn a_callees_update_is_an_update_at_the_call() {
    pair(variable("xs"), "let zs = _(xs); xs", "bump", "same");
    pair(
        variable("xs"),
        "fn f(x) { let y = _(x); y }\nlet zs = f(xs); xs",
        "bump",
        "fresh",
    );
}

#[test]
fn a_callee_must_not_reach_what_it_updates_by_a_second_way() {
    pair(Holder::Argument(1), "let zs = poke(xs, _); zs", "xs", "ys");
    pair(
        Holder::Argument(1),
        "let zs = _(xs, xs); zs",
        "poke",
        "drop",
    );
    pair(
        Holder::Argument(0),
        "let r = {left: xs, right: _}; let zs = tweak(r); zs",
        "xs",
        "ys",
    );
    let call = "let r = {left: xs, right: ys}; let zs = f(r); zs";
    let moved = "fn f(r) { let s = r with .left = _; let z = tweak(s); z }";
    pair(
        Holder::Argument(0),
        &format!("{moved}\n{call}"),
        "r.right",
        "r.left",
    );
    let deep = "fn f(r) { let z = tweak(r.left); z }\nlet r = {left: xs, right: _}; let s = {left: r}; let zs = f(s); zs";
    pair(Holder::Argument(0), deep, "xs", "ys");
}

#[test]
fn external_code_holds_what_it_was_given() {
    pair(
        Holder::External,
        "let u = log(_); let zs = xs with [0] = 9; zs",
        "xs",
        "ys",
    );
    pair(
        Holder::External,
        "let u = stash(_); let zs = xs with [0] = 9; zs",
        "xs",
        "ys",
    );
    for branches in [
        "{ let u = log(_); u } else { ys }",
        "{ ys } else { let u = log(_); u }",
    ] {
        let body = format!("let h = if input {branches}; let zs = xs with [0] = 9; zs");
        pair(Holder::External, &body, "xs", "ys");
    }
}

#[test]
fn what_external_code_returns_is_storage_like_any_other() {
    pair(
        variable("h"),
        "let h = log(ys); let zs = h with [0] = 9; _",
        "h",
        "zs",
    );
}

#[test]
fn every_update_of_a_callee_counts() {
    let both =
        "fn f(a, b) { let c = a with [0] = 9; let d = b with [0] = 9; d }\nlet zs = f(xs, ys); _";
    pair(variable("ys"), both, "ys", "zs");
}

#[test]
fn an_update_counts_for_every_list_that_its_operand_may_be() {
    let either = "let h = if input { xs } else { ys }; let zs = h with [0] = 9; _";
    pair(variable("ys"), either, "ys", "zs");
}

#[test]
fn external_code_holds_every_part_and_every_argument_that_it_was_given() {
    let record = "let r = {left: xs, right: _}; let u = log(r); let zs = ys with [0] = 9; zs";
    pair(Holder::External, record, "ys", "xs");
    let both = "fn f(a, b) { let u = log(a); let v = log(b); v }\nlet u = f(xs, _); let zs = ys with [0] = 9; zs";
    pair(Holder::External, both, "ys", "xs");
}

#[test]
fn what_a_callee_allocates_is_distinct_from_what_its_caller_allocates_later() {
    let later = "let a = fresh(xs); let b = [5, 6]; let zs = a with [0] = 9; _";
    pair(variable("a"), later, "a", "b");
}

#[test]
fn a_second_way_may_lead_through_any_record_that_an_argument_may_be() {
    let callee = "fn f(r, q) { let t = if input { r } else { q }; let s = t with .left = _; let z = tweak(s); z }";
    let call = "let r = {left: xs, right: ys}; let as = [5]; let bs = [6, 7]; let q = {left: as, right: bs}; let zs = f(r, q); zs";
    let text = format!("{callee}\nfn main() {{ let xs = [1, 2]; let ys = [3, 4]; {call} }}");
    let seen = Case::new(&text.replace('_', "r.right"));
    assert_ne!(seen.runs(Updates::Copy), seen.runs(Updates::Overwrite));
    assert!(!check(&seen.program).is_empty());
}
