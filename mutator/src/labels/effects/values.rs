//! Finds the abstract values, rather than writes, that account for an effect: worst cases, what a
//! call or a view holds, and what a name resolves to.

use crate::role::{Role, RoleKind};
use crate::scope::Scope;
use crate::sites::{Guard, Place, identity_fallback};
use crate::source::{Kind, Node};
use crate::vocabulary::WordList;

type Topic = (RoleKind, &'static str);

/// Calls that hand their one argument on as the result.
const WRAPPERS: &[&str] = &["Some", "Ok", "Owned"];

pub(super) fn find<'w>(scope: &Scope<'_, 'w>) -> Vec<Role<'w>> {
    if !scope.is_analysis && !scope.walks_program {
        return Vec::new();
    }
    let topic = |node: Node<'w>| match node.kind() {
        Kind::Function => resolver(scope),
        Kind::Path | Kind::Call | Kind::MethodCall => worst_case(scope, node)
            .or_else(|| computed_value(scope, node))
            .or_else(|| possible_alias(scope, node))
            .or_else(|| resolution(scope, node)),
        _ => None,
    };
    let sites = scope
        .function
        .node()
        .walk()
        .filter_map(|node| Some((node, topic(node)?)));
    sites
        .map(|(site, (kind, evidence))| scope.role(kind, site, evidence))
        .collect()
}

fn resolver(scope: &Scope<'_, '_>) -> Option<Topic> {
    let (analyzer, function) = (scope.analyzer, scope.function);
    let is_of_state = function.owner_name().is_some_and(|owner| {
        analyzer.is_domain(owner) || analyzer.vocabulary.ends(WordList::AbstractState, owner)
    });
    let falls_back = identity_fallback(function.body()?.unwrapped()).is_some();
    let is_of_aliases = || {
        (scope.has(WordList::Alias, &function.path)
            || scope.mentions(WordList::Alias, function.node()))
            && !scope.has(WordList::NameAlias, &function.path)
    };
    let resolves = (falls_back && is_of_state)
        || ((falls_back || analyzer.maps_to_itself(function)) && is_of_aliases());
    (scope.is_analysis && resolves)
        .then_some((RoleKind::Alias, "resolves a name to what it stands for"))
}

/// The innermost branch of which an expression is the value, perhaps wrapped or returned.
fn branch_giving(value: Node<'_>) -> Option<Guard<'_>> {
    let parent = value.parent()?;
    let passes_on = match parent.kind() {
        Kind::Block => parent.tail() == Some(value) || value.diverges(),
        Kind::Statement => value.is(Kind::Return),
        Kind::Tuple => {
            parent.last_child() == Some(value)
                && !value.is(Kind::MethodCall)
                && value.binding().is_none()
        }
        Kind::Call => WRAPPERS.contains(&parent.name()) && parent.child(0) != Some(value),
        _ => parent.is(Kind::Return),
    };
    Guard::of(value).or_else(|| branch_giving(parent).filter(|_| passes_on))
}

/// The greatest value, given for what the analysis cannot see or does not find.
fn worst_case<'w>(scope: &Scope<'_, 'w>, value: Node<'w>) -> Option<Topic> {
    if !is_worst(scope, value) {
        return None;
    }
    let evidence = match branch_giving(value) {
        Some(guard) if guard.is_of_program(scope.analyzer) => {
            let is_outside = |case: &Node<'w>| {
                scope.has_any(&[WordList::Invocation, WordList::Input], case.name())
            };
            let is_unseen = scope.unseen(guard).is_some() || guard.cases().iter().any(is_outside);
            return Some((
                if is_unseen {
                    RoleKind::Unknown
                } else {
                    RoleKind::StateWrite
                },
                "the worst case for a kind of statement",
            ));
        }
        _ if scope.plays(RoleKind::Arithmetic) => return None,
        Some(_) if value.is(Kind::Call) && scope.has(WordList::Opaque, value.name()) => {
            "the worst case for a callee"
        }
        Some(guard) if is_miss(guard) => "the worst case for what a lookup does not find",
        Some(guard) if let Some(evidence) = scope.unseen(guard) => evidence,
        None if is_default(value) => "the worst case for what a lookup does not find",
        _ if is_last_resort(scope, value)
            && scope.has(WordList::Invocation, &scope.function.name) =>
        {
            "the worst case for a callee"
        }
        _ => {
            return is_last_resort(scope, value).then_some((
                RoleKind::StateWrite,
                "the worst case, where nothing better is known",
            ));
        }
    };
    Some((RoleKind::Unknown, evidence))
}

/// Whether it is the last of a function's greatest results, and the function has better ones.
fn is_last_resort<'w>(scope: &Scope<'_, 'w>, value: Node<'w>) -> bool {
    let results = scope.function.results();
    let is_greatest = |result: &&Node<'w>| {
        result
            .walk()
            .take(3)
            .any(|part| scope.analyzer.is_anything(part))
    };
    let last = results
        .iter()
        .filter(is_greatest)
        .max_by_key(|result| result.range().start);
    let is_of_domain = scope
        .function
        .owner_name()
        .is_some_and(|owner| scope.analyzer.is_domain(owner));
    scope.is_analysis
        && !is_of_domain
        && last.is_some_and(|last| {
            *last == value || (WRAPPERS.contains(&last.name()) && value.parent() == Some(*last))
        })
        && !results.iter().all(|result| is_greatest(&result))
}

fn is_worst<'w>(scope: &Scope<'_, 'w>, value: Node<'w>) -> bool {
    let analyzer = scope.analyzer;
    if value.is(Kind::Call) && value.name() == "Some" {
        return value
            .all(Kind::Struct)
            .any(|effect| scope.has(WordList::Opaque, effect.name()));
    }
    if analyzer.bottom_beside(value).is_some() {
        return true;
    }
    let is_callee = value
        .parent()
        .is_some_and(|call| call.is(Kind::Call) && call.child(0) == Some(value));
    let is_abstract = |name: &str| analyzer.is_domain(name) || scope.has(WordList::Summary, name);
    !is_callee
        && analyzer.is_anything(value)
        && analyzer
            .type_of_constant(value)
            .is_some_and(|ty| is_abstract(&ty.name))
}

/// Whether a branch is taken when a `get` finds nothing.
fn is_miss(guard: Guard<'_>) -> bool {
    let lookup = guard.subject().and_then(|test| match test.kind() {
        Kind::LetCondition => test.child(1),
        _ => Some(test),
    });
    guard.is_otherwise()
        && lookup.is_some_and(|lookup| lookup.is(Kind::MethodCall) && lookup.name() == "get")
}

/// Whether it is what `unwrap_or`, `map_or` or one of their like gives for nothing.
fn is_default(value: Node<'_>) -> bool {
    let call = value.ancestors().find(|holder| !holder.is(Kind::Closure));
    call.is_some_and(|call| {
        ["unwrap_or", "map_or"]
            .iter()
            .any(|name| call.name().starts_with(name))
            && call
                .arguments()
                .next()
                .is_some_and(|first| first.contains(value))
    })
}

/// What a call, a view or any other kind of expression is evaluated to.
fn computed_value<'w>(scope: &Scope<'_, 'w>, value: Node<'w>) -> Option<Topic> {
    let analyzer = scope.analyzer;
    let guard = branch_giving(value);
    let is_outcome = guard.is_some()
        || value
            .parent()
            .is_some_and(|block| block.tail() == Some(value));
    let is_constant = value.is(Kind::Path) && value.binding().is_none();
    if !is_outcome
        || !scope.is_analysis
        || is_constant
        || WRAPPERS.contains(&value.name())
        || value.is_unused(analyzer)
        || analyzer.is_nothing(value)
        || analyzer.is_anything(value)
    {
        return None;
    }
    let topic = if is_returned_value(scope, value, guard) {
        (RoleKind::ResultHolder, "what a callee is taken to return")
    } else {
        let guard = guard.filter(|guard| {
            guard.is_of_program(analyzer)
                && !guard.is_case_of(analyzer, WordList::Precision)
                && !guard.is_case_of(analyzer, WordList::BranchTest)
        })?;
        evaluated_case(scope, value, guard)?
    };
    let is_own_result = || {
        (analyzer.is_domain(&scope.function.output.success().name) || scope.threads_state())
            && scope
                .function
                .results()
                .iter()
                .any(|result| result.contains(value))
    };
    (is_own_result()
        || analyzer
            .workspace
            .type_of(value)
            .is_some_and(|ty| analyzer.is_domain(&ty.name)))
    .then_some(topic)
}

fn is_returned_value<'w>(scope: &Scope<'_, 'w>, value: Node<'w>, guard: Option<Guard<'w>>) -> bool {
    let analyzer = scope.analyzer;
    let words = &analyzer.vocabulary;
    let reads_result = |read: Node<'w>| {
        (scope.has(WordList::Returned, read.name()) || read.name() == "result")
            && read
                .child(0)
                .is_some_and(|whole| Place::of(whole).is_in_summary(analyzer))
    };
    let is_way = |case: &Node<'w>| {
        case.qualifier()
            .is_some_and(|owner| words.starts(WordList::Returned, owner))
            && !words.is(WordList::Harmless, case.name())
    };
    let models_a_call = |guard: Guard<'w>| {
        let is_by_name = guard
            .holder
            .child(0)
            .is_some_and(|test| test.walk().any(|part| part.text().starts_with('"')));
        let is_for_a_call = guard.is_case_of(analyzer, WordList::Invocation)
            || (is_by_name && scope.has(WordList::Invocation, &scope.function.name));
        is_for_a_call && scope.is_of_holders() && value.walk().any(|part| part.binding().is_some())
    };
    guard.is_some_and(|guard| guard.cases().iter().any(is_way) || models_a_call(guard))
        || value.all(Kind::Field).any(reads_result)
}

fn evaluated_case<'w>(scope: &Scope<'_, 'w>, value: Node<'w>, guard: Guard<'w>) -> Option<Topic> {
    let (analyzer, function) = (scope.analyzer, scope.function);
    if scope.threads_state() && value.is_call() && function.results().contains(&value) {
        let kind = if scope.unseen(guard).is_some() {
            RoleKind::Unknown
        } else {
            RoleKind::StateWrite
        };
        return Some((kind, "the state after one kind of statement"));
    }
    let output = analyzer
        .workspace
        .type_named(&function.output.success().name, &function.file)?;
    let holds_aliases = scope.is_of_pointers()
        || scope.has(WordList::Alias, &output.name)
        || output
            .fields
            .iter()
            .any(|field| scope.has(WordList::Alias, &field.name));
    if guard.is_case_of(analyzer, WordList::AliasingStatement) && holds_aliases {
        Some((RoleKind::Alias, "the value of a view or a reference"))
    } else {
        (value.is_call() && analyzer.is_domain(&output.name) && function.results().contains(&value))
            .then_some((RoleKind::StateWrite, "the value of one kind of expression"))
    }
}

/// `MayAlias`, as the answer of an analysis of pointers.
fn possible_alias<'w>(scope: &Scope<'_, 'w>, value: Node<'w>) -> Option<Topic> {
    let words = &scope.analyzer.vocabulary;
    let is_may = value.is(Kind::Path)
        && value.qualifier().is_some()
        && words.starts(WordList::May, value.name());
    let is_of_aliases = || {
        scope.mentions(WordList::Overlap, value)
            || (words.is(WordList::May, value.name()) && scope.is_of_pointers())
    };
    (is_may && is_of_aliases() && scope.function.results().contains(&value))
        .then_some((RoleKind::Alias, "says that two places may overlap"))
}

/// `body.resolve_alias(value)`, in an analysis.
fn resolution<'w>(scope: &Scope<'_, 'w>, call: Node<'w>) -> Option<Topic> {
    (scope.is_analysis && scope.analyzer.unresolved(call).is_some())
        .then_some((RoleKind::Alias, "resolves a name to what it stands for"))
}
