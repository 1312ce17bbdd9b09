//! Finds the effects that are no write to a known state: they are queued, listed, chosen or handed on.

use crate::role::{Role, RoleKind};
use crate::scope::Scope;
use crate::sites::{Change, Guard, Omission, Place, Write};
use crate::source::{Kind, Node};
use crate::vocabulary::WordList;

type Topic = (RoleKind, &'static str);

/// `taken` are the roles that the function's code already has.
pub(super) fn find<'w>(scope: &Scope<'_, 'w>, taken: &[Role<'w>]) -> Vec<Role<'w>> {
    let (analyzer, function) = (scope.analyzer, scope.function);
    let mut roles: Vec<Role<'w>> = Vec::new();
    if !(scope.is_analysis || scope.walks_program)
        || scope.is_lattice_operation()
        || scope.is_maintenance()
    {
        return roles;
    }
    for node in function.node().walk() {
        let topic = match node.kind() {
            Kind::Struct | Kind::Path => listed(scope, node),
            _ if !scope.is_analysis => listed(scope, node),
            Kind::For => summary_use(scope, node),
            Kind::If => summary_use(scope, node).or_else(|| choice(scope, node)),
            Kind::While => alias_chain(scope, node),
            Kind::MethodCall => queued(scope, node),
            Kind::Call => callback(scope, node).or_else(|| listed(scope, node)),
            _ => None,
        };
        let Some((kind, evidence)) = topic else {
            continue;
        };
        let overlaps = |role: &Role<'w>| role.site.contains(node) || node.contains(role.site);
        if !taken.iter().chain(&roles).any(overlaps)
            && Omission::of(analyzer, function, node).is_some()
        {
            roles.push(scope.role(kind, node, evidence));
        }
    }
    roles
}

/// The role of an effect, by the kind of statement that it is for.
fn kind_at<'w>(scope: &Scope<'_, 'w>, site: Node<'w>) -> RoleKind {
    let is_for = |list| {
        scope.is_of_holders()
            && Guard::around(site).any(|guard| guard.is_case_of(scope.analyzer, list))
    };
    if is_for(WordList::Returned) {
        RoleKind::ResultHolder
    } else if Guard::around(site).any(|guard| scope.unseen(guard).is_some()) {
        RoleKind::Unknown
    } else if site.is(Kind::MethodCall)
        && (is_for(WordList::AliasingStatement) || is_for(WordList::CopyingStatement))
        && !scope.has(WordList::Taint, &scope.function.path)
    {
        RoleKind::Alias
    } else {
        RoleKind::StateWrite
    }
}

/// A loop over a callee's effects, or a test of one, that adds a fact or raises an alarm.
fn summary_use<'w>(scope: &Scope<'_, 'w>, step: Node<'w>) -> Option<Topic> {
    let analyzer = scope.analyzer;
    let entry = analyzer.summary_entry(step)?;
    let adds = |write: Write<'w>| {
        write.change == Change::Add
            && (analyzer.raises_alarm(write.node)
                || (!Place::of(write.place).is_bookkeeping(analyzer)
                    && write.node.all(Kind::Macro).next().is_none()
                    && write.is_needed(analyzer, scope.function)))
    };
    let kind = if scope.has(WordList::Returned, entry.name()) {
        RoleKind::ResultHolder
    } else {
        RoleKind::SummaryEffect
    };
    (step.is_unused(analyzer) && Write::all_in(analyzer, step.body()?).into_iter().any(adds))
        .then_some((kind, "acts on what a summary says"))
}

/// `if … { Tainted } else { Untainted }`.
fn choice<'w>(scope: &Scope<'_, 'w>, choice: Node<'w>) -> Option<Topic> {
    let (harmful, harmless) = (
        choice.body()?.unwrapped(),
        choice.else_branch()?.unwrapped(),
    );
    let is_fact = |name: &str| {
        scope.has_any(&[WordList::Taint, WordList::Escape, WordList::May], name)
            && !scope.has(WordList::Negation, name)
    };
    let is_choice = harmful.qualifier().is_some()
        && harmful.qualifier() == harmless.qualifier()
        && is_fact(harmful.name())
        && scope
            .analyzer
            .vocabulary
            .starts(WordList::Harmless, harmless.name())
        && choice.condition()?.all(Kind::LetCondition).next().is_none();
    let kind = if scope.has(WordList::Escape, harmful.name()) {
        RoleKind::Escape
    } else {
        kind_at(scope, choice)
    };
    is_choice.then_some((kind, "chooses between a fact and its absence"))
}

/// `while let Some(next) = aliases.get(&name) { name = next; }`.
fn alias_chain<'w>(scope: &Scope<'_, 'w>, chain: Node<'w>) -> Option<Topic> {
    let lookup = chain
        .condition()
        .filter(|test| test.is(Kind::LetCondition))?
        .child(1)?;
    let get = lookup.calls().find(|call| call.name() == "get")?;
    let name = get.arguments().next()?.root().binding()?;
    let advances = |step: Node<'w>| step.child(0).and_then(Node::binding) == Some(name);
    let table = get.receiver()?.label();
    (scope.has(WordList::Alias, table)
        && !scope.has(WordList::NameAlias, table)
        && !scope.has(WordList::NameAlias, &scope.function.path)
        && chain.all(Kind::Assign).any(advances))
    .then_some((RoleKind::Alias, "follows a chain of aliases"))
}

/// What one kind of statement passes a fact on to, in a search that has a worklist for a state.
fn queued<'w>(scope: &Scope<'_, 'w>, call: Node<'w>) -> Option<Topic> {
    let analyzer = scope.analyzer;
    if !(scope.is_about(WordList::AnalysisKind) || scope.is_about(WordList::EffectAnalysis))
        || !call.name().starts_with("push")
    {
        return None;
    }
    let list = Place::of(Write::at(analyzer, call)?.place).name();
    let is_list = scope.has(WordList::Worklist, list) || list.ends_with("work");
    // What is queued before the first `pop` is the solver's start, not a statement's effect.
    let mut pops = scope
        .function
        .node()
        .calls()
        .filter(|other| other.name().starts_with("pop"));
    let is_seed = pops
        .next()
        .is_some_and(|pop| pop.range().start > call.range().start);
    (is_list && !is_seed && call.case(analyzer).is_some())
        .then(|| (kind_at(scope, call), "queues what a statement leads to"))
}

/// `on_use(state, operand)`, where `on_use` is a parameter.
fn callback<'w>(scope: &Scope<'_, 'w>, call: Node<'w>) -> Option<Topic> {
    let is_parameter = call.child(0)?.binding()?.parent()?.is(Kind::Function);
    (is_parameter
        && scope.is_named_analysis
        && scope.has(WordList::Generate, call.name())
        && call.is_unused(scope.analyzer))
    .then_some((RoleKind::StateWrite, "tells a callback of a use"))
}

/// An element of `vec![Effect::Write(place), …]`, in the arm for a kind of statement.
fn listed<'w>(scope: &Scope<'_, 'w>, element: Node<'w>) -> Option<Topic> {
    let list = element
        .parent()
        .filter(|list| list.is(Kind::Macro) && list.name() == "vec")?;
    let is_effect = scope
        .analyzer
        .vocabulary
        .ends(WordList::EffectType, element.qualifier()?)
        && !scope.has_any(
            &[
                WordList::Shrink,
                WordList::Harmless,
                WordList::Purity,
                WordList::Precision,
            ],
            element.name(),
        );
    (is_effect && !list.text().contains(';') && element.case(scope.analyzer).is_some()).then(|| {
        (
            kind_at(scope, element),
            "one of the effects that a statement has",
        )
    })
}
