//! Gives a site to each kind of statement that an analysis acts on, and in whose code no other rule has found one.

use crate::role::{Role, RoleKind};
use crate::scope::Scope;
use crate::sites::{Change, Guard, Place, Write};
use crate::source::Kind;
use crate::vocabulary::WordList;

/// `taken` are the roles that the function's code already has.
pub(super) fn find<'w>(
    scope: &Scope<'_, 'w>,
    writes: &[Write<'w>],
    taken: &[Role<'w>],
) -> Vec<Role<'w>> {
    let (analyzer, function) = (scope.analyzer, scope.function);
    let is_sure = scope.plays(RoleKind::Transfer)
        || scope.is_named_analysis
        || analyzer.is_run_by_solver(function);
    let edits = analyzer.changes_a_program(function) || scope.has(WordList::Edit, &function.name);
    if !scope.is_analysis || !is_sure || edits {
        return Vec::new();
    }
    let mut roles: Vec<Role<'w>> = Vec::new();
    for &write in writes {
        let case = Guard::around(write.node)
            .find(|guard| guard.is_of_program(analyzer))
            .map(|guard| guard.branch);
        let Some(code) = case.or(function.body().filter(|_| scope.visits_a_case())) else {
            continue;
        };
        let is_main = scope.has_any(
            &[
                WordList::Instruction,
                WordList::Invocation,
                WordList::AliasingStatement,
                WordList::Release,
            ],
            scope.case_or_function(write.node),
        ) && !scope.has(WordList::BranchTest, scope.case_or_function(write.node));
        if is_main
            && !taken
                .iter()
                .chain(&roles)
                .any(|role| code.contains(role.site) || role.site.contains(code))
            && records_an_effect(scope, write)
        {
            roles.push(scope.role(
                RoleKind::StateWrite,
                write.node,
                "what the analysis does for one kind of statement",
            ));
        }
    }
    roles
}

fn records_an_effect<'w>(scope: &Scope<'_, 'w>, write: Write<'w>) -> bool {
    let (analyzer, place) = (scope.analyzer, Place::of(write.place));
    let is_scratch = (place.is_local()
        && (write.change == Change::Overwrite || write.verb().starts_with("push")))
        || scope.has(WordList::Worklist, place.name());
    let is_other_work = scope.has_any(
        &[
            WordList::Check,
            WordList::Alarm,
            WordList::NonAnalysis,
            WordList::Maintenance,
            WordList::Bookkeeping,
            WordList::Rewrite,
            WordList::BranchTest,
        ],
        write.verb(),
    );
    write.change != Change::Remove
        && !(is_scratch
            || is_other_work
            || place.is_bookkeeping(analyzer)
            || scope.adds_precision(write))
        && write.node.all(Kind::Macro).next().is_none()
        && write.is_needed(analyzer, scope.function)
        && !only_adds_precision(scope, write)
}

/// Whether it calls a function in sight, none of whose own writes is needed.
fn only_adds_precision<'w>(scope: &Scope<'_, 'w>, write: Write<'w>) -> bool {
    let analyzer = scope.analyzer;
    let [callee] = analyzer.workspace.resolve(write.node)[..] else {
        return false;
    };
    let writes = Write::all_in(analyzer, callee.node());
    !writes.is_empty() && !writes.iter().any(|inner| inner.is_needed(analyzer, callee))
}
