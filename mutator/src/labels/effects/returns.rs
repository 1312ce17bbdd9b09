//! Finds the early returns by which a search gives the taint or the escape that it has found.

use crate::role::{Role, RoleKind};
use crate::scope::Scope;
use crate::sites::Guard;
use crate::source::{Kind, Node};
use crate::vocabulary::WordList;

pub(super) fn find<'w>(scope: &Scope<'_, 'w>) -> Vec<Role<'w>> {
    let returns = scope
        .function
        .node()
        .all(Kind::Return)
        .filter(|_| scope.is_named_analysis);
    let role = |site| {
        Some(scope.role(
            topic(scope, site)?,
            site,
            "ends a search with what it found",
        ))
    };
    returns.filter_map(role).collect()
}

fn topic<'w>(scope: &Scope<'_, 'w>, site: Node<'w>) -> Option<RoleKind> {
    let (analyzer, function) = (scope.analyzer, scope.function);
    let (value, nearest) = (site.child(0)?, Guard::around(site).next()?);
    let escapes = value.is(Kind::Path)
        && value.qualifier().is_some()
        && scope.has(WordList::Escape, value.name())
        && !scope.has(WordList::Negation, value.name());
    let is_tainted =
        value.name() == "Some" && analyzer.vocabulary.ends(WordList::Taint, &function.name);
    let is_optional = nearest.holder.is(Kind::If)
        && nearest.holder.else_branch().is_none()
        && site.enclosing(Kind::Closure).is_none();
    if !(escapes || is_tainted) || !is_optional {
        return None;
    }
    let loops_over =
        |guard: Guard<'w>, list| guard.holder.is(Kind::For) && guard.affirms(analyzer, list);
    let around = Guard::around(site).find_map(|guard| {
        if guard.is_case_of(analyzer, WordList::Returned) || loops_over(guard, WordList::Returned) {
            Some(RoleKind::ResultHolder)
        } else {
            loops_over(guard, WordList::Summary).then_some(RoleKind::SummaryEffect)
        }
    });
    around.or(Some(if escapes {
        RoleKind::Escape
    } else {
        RoleKind::StateWrite
    }))
}
