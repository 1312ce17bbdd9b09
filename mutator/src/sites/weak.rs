//! The places where an analysis keeps to what may hold, and the change that would claim it must.

use super::{Change, Guard, Place, Write};
use crate::analyzer::Analyzer;
use crate::source::{Function, Kind, Node};
use crate::vocabulary::WordList;

/// How one piece of code can be made to claim too much.
#[derive(Clone, Debug)]
pub enum Strengthening<'w> {
    /// A call or variant has a stronger sibling of this name.
    Sibling(&'w str),
    /// An `if` chooses the strong update when its condition has this value.
    Choice(bool),
    /// A store joins the old value with this one.
    NewValue(Node<'w>),
    /// A store adds to the entry that this call of `entry` selects.
    Entry(Node<'w>),
    /// A local says whether an update is weak or strong. With this value it is strong.
    Local(bool),
    /// An `any` asks whether one of several may be so.
    Any,
    /// A test asks whether a flag is among those that may hold: the flags, and the flag.
    Flag(Node<'w>, Node<'w>),
    /// One of the conditions under which something must hold.
    Condition,
}

impl<'w> Strengthening<'w> {
    pub fn at(analyzer: &Analyzer<'w>, function: &'w Function, node: Node<'w>) -> Option<Self> {
        let own = match node.kind() {
            _ if let Some(value) = weak_flag(analyzer, node) => Some(value),
            Kind::If => choice(analyzer, node),
            Kind::Path => sibling_variant(analyzer, node),
            Kind::Binary => flag_test(analyzer, node),
            Kind::MethodCall if node.name() == "any" => any_may(analyzer, function, node),
            Kind::Call | Kind::MethodCall => sibling_call(analyzer, function, node)
                .or_else(|| weak_store(analyzer, function, node))
                .or_else(|| flag_test(analyzer, node)),
            _ => None,
        };
        own.or_else(|| must_condition(analyzer, function, node))
    }
}

/// The words of a name, without those of a list.
fn stem(analyzer: &Analyzer<'_>, name: &str, list: WordList) -> Vec<String> {
    let mut words = crate::vocabulary::words(name);
    words.retain(|word| !analyzer.vocabulary.is(list, word));
    words
}

fn sibling_call<'w>(
    analyzer: &Analyzer<'w>,
    function: &Function,
    call: Node<'w>,
) -> Option<Strengthening<'w>> {
    let words = &analyzer.vocabulary;
    let pairs = [
        (WordList::May, WordList::Must),
        (WordList::Weak, WordList::Unique),
    ];
    let (weak, strong) = pairs
        .into_iter()
        .find(|(weak, _)| words.has(*weak, call.name()))?;
    let wanted = stem(analyzer, call.name(), weak);
    let stronger = |callee: &'w Function| {
        let is_sibling = |other: &&Function| {
            other.owner == callee.owner
                && other.module == callee.module
                && (other.owner.is_some() || callee.module == function.module)
        };
        let siblings = analyzer.workspace.functions.iter().filter(is_sibling);
        siblings.into_iter().find(|other| {
            let is_named = (words.has(strong, &other.name)
                || (weak == WordList::Weak && words.has(WordList::Overwrite, &other.name)))
                && stem(analyzer, &other.name, strong) == wanted;
            is_named
                && other.id != function.id
                && other.output == callee.output
                && other
                    .parameters
                    .iter()
                    .map(|p| &p.ty)
                    .eq(callee.parameters.iter().map(|p| &p.ty))
        })
    };
    let siblings: Option<Vec<_>> = analyzer
        .workspace
        .resolve(call)
        .into_iter()
        .map(stronger)
        .collect();
    Some(Strengthening::Sibling(&siblings?.first()?.name))
}

fn sibling_variant<'w>(analyzer: &Analyzer<'w>, path: Node<'w>) -> Option<Strengthening<'w>> {
    let is_compared = path.parent()?.is(Kind::Binary);
    if path.binding().is_some()
        || is_compared
        || !analyzer.vocabulary.starts(WordList::May, path.name())
        || path.qualifier().is_none()
    {
        return None;
    }
    let ty = analyzer.type_of_constant(path)?;
    let (own, wanted) = (
        ty.variant(path.name())?,
        stem(analyzer, path.name(), WordList::May),
    );
    let definite = ty.variants.iter().find(|other| {
        stem(analyzer, &other.name, WordList::Must) == wanted
            && other
                .fields
                .iter()
                .map(|field| &field.ty)
                .eq(own.fields.iter().map(|field| &field.ty))
    })?;
    Some(Strengthening::Sibling(&definite.name))
}

/// The value of `let weak = targets.len() > 1;`.
fn weak_flag<'w>(analyzer: &Analyzer<'w>, value: Node<'w>) -> Option<Strengthening<'w>> {
    let declaration = value
        .parent()
        .filter(|holder| holder.is(Kind::Let) && holder.child(1) == Some(value))?;
    let name = declaration.child(0)?.name();
    let is_test = value.is(Kind::Binary) && matches!(value.name(), "==" | "!=" | ">" | "&&" | "||");
    let is_weak = analyzer.vocabulary.has(WordList::Weak, name);
    (is_test && (is_weak || name.contains("strong"))).then_some(Strengthening::Local(!is_weak))
}

fn merges(analyzer: &Analyzer<'_>, call: Node<'_>) -> bool {
    let name = call.name();
    let joins_text = call
        .arguments()
        .any(|separator| separator.is(Kind::Literal));
    (analyzer.vocabulary.starts(WordList::Join, name) && !joins_text)
        || analyzer.vocabulary.has(WordList::Weak, name)
        || ["merge", "union", "extend"]
            .iter()
            .any(|verb| name.starts_with(verb))
}

/// An `if` on whether a target is one concrete cell, whose other branch keeps the old value.
fn choice<'w>(analyzer: &Analyzer<'w>, node: Node<'w>) -> Option<Strengthening<'w>> {
    let (test, then) = (node.condition()?, node.body()?);
    let words = &analyzer.vocabulary;
    let counts_one = test
        .initialiser()
        .unwrap_or(test)
        .all(Kind::Binary)
        .any(|part| {
            matches!(part.name(), "==" | ">")
                && part.compact().ends_with(&format!(".len(){}1", part.name()))
        });
    let joins_in_a_write = || {
        let is_write = analyzer
            .workspace
            .function_at(node)
            .is_some_and(|function| matches!(function.name.as_str(), "write" | "store"));
        is_write
            && test.name() == "=="
            && node
                .calls()
                .any(|call| words.is(WordList::Join, call.name()))
    };
    let is_about_uniqueness = counts_one
        || joins_in_a_write()
        || words.mentions(WordList::Unique, test)
        || words.mentions(WordList::Weak, test)
        || test.names().any(|name| name == "is_summary");
    if !is_about_uniqueness
        || words.mentions(WordList::Flow, test)
        || test.all(Kind::LetCondition).next().is_some()
    {
        return None;
    }
    let is_update = analyzer
        .workspace
        .function_at(node)
        .is_some_and(|function| {
            let case_or_function = node.case(analyzer).unwrap_or(&function.name);
            words.has(WordList::Overwrite, case_or_function) || case_or_function.contains("update")
        });
    let is_of_cells = || {
        is_update
            || node
                .calls()
                .any(|call| words.has(WordList::Alias, call.name()))
            || !counts_one
            || node
                .calls()
                .any(|call| words.starts(WordList::Join, call.name()))
    };
    let keeps_old = |branch: Node<'w>| {
        let is_join = |call: Node<'w>| {
            merges(analyzer, call) && (!counts_one || call.name() != "extend" || is_update)
        };
        branch.calls().any(is_join) || branch.all(Kind::Assign).any(|write| write.name() == "|=")
    };
    let acts = |branch: Node<'w>| !branch.diverges() && branch.child(0).is_some();
    match node.else_branch() {
        Some(otherwise)
            if keeps_old(then) != keeps_old(otherwise)
                && acts(then)
                && acts(otherwise)
                && is_of_cells()
                && !otherwise.is(Kind::If) =>
        {
            Some(Strengthening::Choice(keeps_old(otherwise)))
        }
        Some(_) => None,
        None => {
            let is_of_targets = || {
                test.names().any(|name| {
                    name.contains("strong")
                        || words.has(WordList::Must, name)
                        || (counts_one
                            && (words.has(WordList::Alias, name) || name.contains("target")))
                })
            };
            let kills = Write::all_in(analyzer, then)
                .iter()
                .any(|write| write.change == Change::Remove);
            (kills
                && !test.is_negative()
                && !words.mentions(WordList::Weak, test)
                && is_of_targets())
            .then_some(Strengthening::Choice(true))
        }
    }
}

/// A join of a cell's old value with the stored one, in code that handles a store.
fn weak_store<'w>(
    analyzer: &Analyzer<'w>,
    function: &Function,
    call: Node<'w>,
) -> Option<Strengthening<'w>> {
    let is_set_insert = call.name() == "insert" && call.arguments().count() == 1;
    if (!merges(analyzer, call) && !is_set_insert)
        || call
            .ancestors()
            .any(|holder| holder.is(Kind::If) && choice(analyzer, holder).is_some())
    {
        return None;
    }
    let case_or_function = call.case(analyzer).unwrap_or(&function.name);
    let is_store = analyzer.vocabulary.has(WordList::Weak, case_or_function)
        || crate::vocabulary::words(case_or_function)
            .iter()
            .any(|word| word == "store" || word == "write");
    if call.is_unused(analyzer) {
        let receiver = call.receiver()?;
        let entry = receiver.receiver().filter(|entry| {
            entry.name() == "entry"
                && entry
                    .arguments()
                    .all(|key| key.peeled().calls().next().is_none())
        })?;
        return (is_store && !Place::of(receiver).is_bookkeeping(analyzer))
            .then_some(Strengthening::Entry(entry));
    }
    let [old, new] = call.inputs().collect::<Vec<_>>()[..] else {
        return None;
    };
    let looks_up = |node: Node<'w>| {
        node.is(Kind::Index)
            || (node.is_call()
                && ["get", "lookup"]
                    .iter()
                    .any(|verb| node.name().starts_with(verb)))
    };
    let is_old = old.root().name().starts_with("old")
        || old
            .peeled()
            .initialiser()
            .unwrap_or(old)
            .walk()
            .any(looks_up);
    // A state's method that joins one of its cells with a value that it is given is a weak update by any name.
    let is_given = new
        .peeled()
        .binding()
        .and_then(Node::parent)
        .is_some_and(|holder| holder.is(Kind::Function));
    let updates_a_cell = is_given
        && function.parameters.len() > 2
        && function
            .owner_name()
            .is_some_and(|owner| analyzer.is_domain(owner));
    let is_join = || {
        analyzer
            .workspace
            .resolve(call)
            .iter()
            .any(|callee| analyzer.is_domain(&callee.output.name))
    };
    (is_old && (is_store || updates_a_cell) && is_join()).then_some(Strengthening::NewValue(new))
}

fn any_may<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    call: Node<'w>,
) -> Option<Strengthening<'w>> {
    let words = &analyzer.vocabulary;
    let test = call.arguments().next()?.body()?.unwrapped();
    let asks = |name: &str| {
        words.has_any(
            &[
                WordList::May,
                WordList::Overlap,
                WordList::Escape,
                WordList::Released,
            ],
            name,
        ) || ["tainted", "live"].iter().any(|fact| {
            crate::vocabulary::words(name)
                .iter()
                .any(|word| word == fact)
        })
    };
    let is_answer =
        analyzer.careful_answer(function) == Some(true) && function.results().contains(&call);
    let is_asked = || {
        test.walk()
            .filter(|node| {
                node.is_call()
                    || node.is(Kind::Field)
                    || node.binding().is_some_and(|local| !call.contains(local))
            })
            .any(|node| asks(node.name()))
    };
    let is_over_text = call
        .walk()
        .any(|node| node.is(Kind::Literal) && node.text().starts_with(['"', '\'']))
        || call.root().name().starts_with(char::is_uppercase);
    ((is_answer || is_asked()) && !test.is_negative() && !test.is(Kind::Block) && !is_over_text)
        .then_some(Strengthening::Any)
}

/// `flags & FLAG != 0` or `flags.contains(FLAG)`, as the whole condition of an alarm.
fn flag_test<'w>(analyzer: &Analyzer<'w>, test: Node<'w>) -> Option<Strengthening<'w>> {
    let holder = test.parent().filter(|holder| {
        holder.is(Kind::If) && holder.condition() == Some(test) && holder.else_branch().is_none()
    })?;
    let pair = match test.name() {
        "!=" if test.last_child()?.is_literal("0") => {
            Some(test.child(0)?.unwrapped()).filter(|masked| masked.name() == "&")?
        }
        "contains" => test,
        _ => return None,
    };
    let (flags, flag) = (pair.child(0)?, pair.child(1)?);
    let is_flag = flag.is(Kind::Path) && flag.name().chars().all(|letter| !letter.is_lowercase());
    let is_owned = flags
        .initialiser()
        .is_some_and(|value| !value.is(Kind::Reference))
        || flags.is(Kind::Field)
        || flags
            .binding()
            .and_then(Node::parent)
            .is_some_and(|pattern| pattern.name() == "&");
    let alarms = || {
        holder.body().is_some_and(|body| {
            body.calls().any(|call| {
                analyzer.raises_alarm(call)
                    && Guard::around(call)
                        .next()
                        .is_some_and(|guard| guard.branch == body)
            })
        })
    };
    (is_flag && is_owned && alarms()).then_some(Strengthening::Flag(flags, flag))
}

fn must_condition<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    node: Node<'w>,
) -> Option<Strengthening<'w>> {
    let is_conjunct =
        node.parent()?.name() == "&&" && node.name() != "&&" && !node.is(Kind::LetCondition);
    let is_must = is_conjunct
        && analyzer.vocabulary.starts(WordList::Must, &function.name)
        && !analyzer.vocabulary.has(WordList::Disjoint, &function.name)
        && function.output.is("bool");
    (is_must
        && function
            .results()
            .iter()
            .any(|result| result.operands_of("&&").contains(&node)))
    .then_some(Strengthening::Condition)
}

impl<'w> Analyzer<'w> {
    /// Whether a call hands a finding to whatever collects them.
    pub(crate) fn raises_alarm(&self, call: Node<'w>) -> bool {
        let words = &self.vocabulary;
        let collects = |receiver| {
            words.starts(WordList::Grow, call.name())
                && Place::of(receiver)
                    .names()
                    .any(|name| words.ends(WordList::Alarm, name))
        };
        let is_made = call.name().starts_with(char::is_uppercase)
            || call.qualifier().is_some_and(|owner| owner != "Self");
        !is_made
            && (words.starts(WordList::Alarm, call.name())
                || words.ends(WordList::Alarm, call.name())
                || call.receiver().is_some_and(collects))
    }
}
