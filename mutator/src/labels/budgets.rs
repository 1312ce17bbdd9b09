//! Finds the places where an analysis gives up: a test against a limit, or a record that it stopped short.

use crate::analyzer::Analyzer;
use crate::role::{Role, RoleKind};
use crate::source::{Function, Kind, Node};
use crate::vocabulary::WordList;

pub(super) fn find<'w>(analyzer: &Analyzer<'w>) -> Vec<Role<'w>> {
    let mut roles: Vec<Role<'w>> = Vec::new();
    let gives_verdict = |function: &Function| {
        analyzer
            .vocabulary
            .ends(WordList::Analysis, &function.output.name)
    };
    let tells_of_giving_up = |function: &Function| {
        analyzer
            .vocabulary
            .ends(WordList::Incomplete, &function.name)
            && analyzer
                .vocabulary
                .mentions(WordList::Analysis, function.node())
    };
    for function in analyzer.functions().filter(|function| {
        !analyzer
            .vocabulary
            .has(WordList::InputOutput, &function.path)
            || gives_verdict(function)
            || tells_of_giving_up(function)
    }) {
        let is_analysis = analyzer.is_analysis_code(function)
            || tells_of_giving_up(function)
            || gives_verdict(function)
            || analyzer.plays(function, RoleKind::Solver);
        let mut branches: Vec<Node<'w>> = Vec::new();
        for node in function.node().walk() {
            if let Some((branch, limit)) =
                branch_past_limit(analyzer, function, node).filter(|(branch, _)| {
                    is_analysis || branch.walk().any(|value| analyzer.is_top(value))
                })
            {
                branches.push(branch);
                roles.push(Role::new(
                    RoleKind::Budget,
                    function,
                    branch,
                    format!("it is taken at the limit `{limit}`"),
                ));
            } else if is_analysis
                && !branches.iter().any(|branch| branch.contains(node))
                && records_giving_up(analyzer, function, node)
            {
                roles.push(Role::new(
                    RoleKind::Budget,
                    function,
                    node,
                    format!("`{}` says that the analysis stopped short", node.label()),
                ));
            }
        }
    }
    roles
}

/// The branch of an `if` that runs once a limit is passed, and the limit's name.
fn branch_past_limit<'w>(
    analyzer: &Analyzer<'w>,
    function: &Function,
    test: Node<'w>,
) -> Option<(Node<'w>, &'w str)> {
    let condition = test.condition().filter(|_| test.is(Kind::If))?;
    let parts = condition
        .operands_of("||")
        .into_iter()
        .flat_map(|part| part.operands_of("&&"));
    let found = parts
        .into_iter()
        .find_map(|part| passes_limit(analyzer, part.unwrapped()));
    let (is_past, limit) = found
        .or_else(|| has_work_left(analyzer, function, condition))
        .or_else(|| counts_rounds(analyzer, function, condition))
        .or_else(|| {
            analyzer
                .is_assigned(function, RoleKind::Budget)
                .then(|| (true, condition.label()))
        })?;
    Some((
        if is_past {
            test.body()
        } else {
            test.else_branch()
        }?,
        limit,
    ))
}

/// `round > bound`, where a solver adds one to `round` each time.
fn counts_rounds<'w>(
    analyzer: &Analyzer<'w>,
    function: &Function,
    condition: Node<'w>,
) -> Option<(bool, &'w str)> {
    let counter = condition
        .child(0)
        .filter(|_| matches!(condition.name(), ">" | ">="))?
        .binding()?;
    let looping = condition
        .ancestors()
        .find(|outer| outer.is_loop())
        .filter(|_| analyzer.plays(function, RoleKind::Solver))?;
    let counts = |step: Node<'w>| {
        step.name() == "+=" && step.child(0).and_then(Node::binding) == Some(counter)
    };
    let gives_up = condition.next_sibling()?.diverges()
        && looping.body()?.children().map(Node::unwrapped).any(counts);
    (gives_up
        && analyzer
            .roles(RoleKind::Solver)
            .any(|solver| solver.site == looping))
    .then(|| (true, counter.name()))
}

/// `!worklist.is_empty()`, after the loop that was to empty it.
fn has_work_left<'w>(
    analyzer: &Analyzer<'w>,
    function: &Function,
    condition: Node<'w>,
) -> Option<(bool, &'w str)> {
    let asked = condition
        .child(0)
        .filter(|asked| condition.name() == "!" && asked.name() == "is_empty")?;
    let list = asked
        .receiver()
        .filter(|_| analyzer.plays(function, RoleKind::Solver))?;
    let mut solvers = analyzer
        .roles(RoleKind::Solver)
        .filter_map(|role| analyzer.solver(role));
    solvers
        .any(|solver| {
            solver.function.id == function.id
                && solver.node.range().end < condition.range().start
                && solver.worklist.is_some_and(|own| own.text() == list.text())
        })
        .then(|| (true, list.label()))
}

/// Whether a condition is true past a limit or before it, and the limit's name.
fn passes_limit<'w>(analyzer: &Analyzer<'w>, condition: Node<'w>) -> Option<(bool, &'w str)> {
    let vocabulary = &analyzer.vocabulary;
    let limit_in = |side: Node<'w>| side.names().find(|name| is_limit(analyzer, name));
    match (condition.kind(), condition.name()) {
        (Kind::Unary, "!") => {
            passes_limit(analyzer, condition.child(0)?).map(|(is_past, limit)| (!is_past, limit))
        }
        (Kind::Binary, operator @ (">" | ">=" | "==" | "<" | "<=")) => {
            let (left, right) = (condition.child(0)?, condition.child(1)?);
            let is_greater = !operator.starts_with('<');
            if right.is_literal("0") {
                return limit_in(left).map(|fuel| (operator != ">", fuel));
            }
            let counted = || {
                left.names().find(|name| {
                    right.is(Kind::Literal)
                        && vocabulary.has(WordList::WorkUnit, name)
                        && right.text().len() > 1
                })
            };
            match (limit_in(left), limit_in(right).or_else(counted)) {
                (_, Some(limit)) => Some((is_greater, limit)),
                (Some(limit), None) if vocabulary.mentions(WordList::WorkUnit, right) => {
                    Some((!is_greater || operator == "==", limit))
                }
                _ => None,
            }
        }
        (Kind::Path | Kind::Field | Kind::Call | Kind::MethodCall, name)
            if vocabulary.has(WordList::Incomplete, name) && !name.contains("overflow") =>
        {
            Some((true, name))
        }
        (Kind::Path | Kind::Field, name) if name.contains("converged") => Some((false, name)),
        _ => None,
    }
}

/// `max` alone names a bound of a range or of a number type as often as a budget.
fn is_limit(analyzer: &Analyzer<'_>, name: &str) -> bool {
    let has = |list| analyzer.vocabulary.has(list, name);
    let is_constant = name.contains('_') && !name.contains(char::is_lowercase);
    has(WordList::Limit)
        && !has(WordList::Widen)
        && !has(WordList::NonState)
        && (!has(WordList::Upper) || has(WordList::WorkUnit) || is_constant)
}

/// `self.truncated = true`, `converged: false` or `Outcome::Timeout`, away from any test of a limit.
fn records_giving_up(analyzer: &Analyzer<'_>, function: &Function, node: Node<'_>) -> bool {
    let has = |list, name: &str| analyzer.vocabulary.has(list, name);
    match node.kind() {
        Kind::Assign | Kind::FieldValue => {
            let name = node.label();
            let is_set_to = |text| {
                node.last_child()
                    .is_some_and(|value| value.is_literal(text))
            };
            let is_in_solver = analyzer.plays(function, RoleKind::Solver);
            (has(WordList::Incomplete, name) && is_set_to("true") && !name.contains("overflow"))
                || (name.contains("converged")
                    && is_in_solver
                    && node
                        .child(0)
                        .is_some_and(|place| node.is(Kind::FieldValue) || place.is(Kind::Field))
                    && !is_set_to("true"))
                || (name.contains("complete")
                    && !has(WordList::Incomplete, name)
                    && node.is(Kind::Assign)
                    && (is_set_to("false") || node.name() == "&="))
        }
        Kind::Path => {
            let is_compared = node.parent().is_some_and(|parent| parent.is(Kind::Binary));
            node.qualifier().is_some()
                && node.name().starts_with(char::is_uppercase)
                && has(WordList::Incomplete, node.name())
                && !is_compared
        }
        _ => false,
    }
}
