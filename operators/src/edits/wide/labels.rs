//! Chooses the operator that fits a wide fault best. A label never removes a fault.

use mutate_mutator::{Fault, Kind, Node, RoleKind, WordList};

use super::Body;

const OF_OPERATIONS: &[(RoleKind, &str)] = &[
    (RoleKind::Join, "join-drop"),
    (RoleKind::Widening, "widen-under"),
    (RoleKind::Meet, "meet-overtight"),
    (RoleKind::Order, "leq-true"),
];

/// Where a name has several of these, the first wins.
const OF_WORDS: &[(WordList, &str)] = &[
    (WordList::Incomplete, "incomplete-as-safe"),
    (WordList::Widen, "widen-under"),
    (WordList::Join, "join-drop"),
    (WordList::Exception, "exceptional-edge-drop"),
    (WordList::Opaque, "unknown-as-noop"),
    (WordList::Escape, "escape-drop"),
    (WordList::Released, "release-wrong-alias"),
    (WordList::Alias, "alias-forget"),
    (WordList::Overlap, "alias-forget"),
    (WordList::Returned, "result-holder-drop"),
    (WordList::Callee, "summary-effect-drop"),
    (WordList::SolverQueue, "fixpoint-early-exit"),
    (WordList::Fixpoint, "fixpoint-early-exit"),
    (WordList::Merge, "join-drop"),
    (WordList::Predecessors, "join-drop"),
    (WordList::Release, "release-wrong-alias"),
    (WordList::Refine, "meet-overtight"),
];

/// So many names at the start of a site are read.
const NAMES_READ: usize = 12;

/// By the function's role, else by the words of the site, of its case and of the function's name.
pub(super) fn operator<'w>(body: &Body<'_, 'w>, fault: &Fault<'w>, site: Node<'w>) -> &'static str {
    let (analyzer, function) = (body.analyzer, body.function);
    let of_operation = OF_OPERATIONS.iter().find(|(kind, _)| body.is(*kind));
    let of_name = |name: &str| {
        OF_WORDS
            .iter()
            .find(|(list, _)| body.has(*list, name))
            .map(|(_, it)| *it)
    };
    let head = if site.is_loop() || site.is(Kind::If) {
        site.child(usize::from(site.is(Kind::For)))
    } else {
        None
    };
    let names = || head.unwrap_or(site).names().take(NAMES_READ);
    let drives_a_solver = || {
        analyzer.plays(function, RoleKind::Solver)
            && (matches!(site.kind(), Kind::While | Kind::Loop)
                || names().any(|name| {
                    body.has(WordList::Worklist, name) || body.has(WordList::Changed, name)
                }))
    };
    let is_at_a_limit = || {
        site.is(Kind::If)
            && names().any(|name| body.has(WordList::Limit, name))
            && names().any(|name| body.has(WordList::WorkUnit, name))
    };
    (of_operation.map(|(_, operator)| *operator))
        .or_else(|| {
            (fault.variant() == "wide-quantifier" && site.name() == "any").then_some("may-to-must")
        })
        .or_else(|| is_at_a_limit().then_some("incomplete-as-safe"))
        .or_else(|| drives_a_solver().then_some("fixpoint-early-exit"))
        .or_else(|| of_name(fault.target()))
        .or_else(|| names().filter(|_| !site.is(Kind::Match)).find_map(of_name))
        .or_else(|| of_name(&function.name))
        .unwrap_or("transfer-under")
}
