//! Compares the whole analysis with the concrete machine on every small program.

use mutate_example_signs::Bound::{Finite, PlusInfinity};
use mutate_example_signs::Comparison::{AtLeast, AtMost, Greater, Less};
use mutate_example_signs::Expression::{Add, Constant, Input, Multiply, Negate, Variable};
use mutate_example_signs::Statement::{Assign, DivideBy, If, IndexBy, While};
use mutate_example_signs::{
    Condition, Environment, Graph, Interval, Iteration, Sign, Statement, check, solve, transfer,
};
use mutate_oracle::{Budget, Grammar, Programs, Report, Stop};

use crate::machine::{FIRST_Y, machine};
use crate::meaning::{Meaning, covers};

const X: usize = 0;
const Y: usize = 1;

fn add_to(variable: usize, amount: i64) -> Statement {
    Assign(
        variable,
        Add(Variable(variable).into(), Constant(amount).into()),
    )
}

/// Every kind of statement, expression and comparison.
fn whole_language() -> Grammar<Statement> {
    Grammar::new(|at| {
        let [x, y] = [X, Y].map(|variable| Box::new(Variable(variable)));
        for value in [
            Constant(1),
            Input,
            Negate(y.clone()),
            Add(x.clone(), y.clone()),
            Multiply(x, y),
        ] {
            at.statement(Assign(X, value));
        }
        for statement in [
            Assign(Y, Variable(X)),
            Assign(Y, Constant(-1)),
            DivideBy(X),
            IndexBy(X),
        ] {
            at.statement(statement);
        }
        for comparison in [Less, AtMost, AtLeast, Greater] {
            at.nested(move |[then, otherwise]| If(Condition(X, comparison, 0), then, otherwise));
        }
        at.nested(|[body]| While(Condition(X, Less, 2), body));
    })
}

/// Few statements, so that enumeration reaches loops and branches with something in them.
fn control_flow() -> Grammar<Statement> {
    Grammar::new(|at| {
        at.statement(Assign(X, Constant(0)));
        at.statement(add_to(X, 1));
        at.nested(|[then, otherwise]| If(Condition(X, Greater, 0), then, otherwise));
        at.nested(|[body]| While(Condition(X, Less, 3), body));
    })
}

fn states<V: Meaning>(graph: &Graph, iteration: Iteration) -> Vec<Environment<V>> {
    let budget = Budget::new(500);
    // From top, an analysis that ignored every assignment would still cover every run.
    let entry = Environment::Reachable(vec![V::top(), V::constant(FIRST_Y)]);
    solve(graph, &entry, iteration, |action, state| {
        budget.spend();
        transfer(action, state)
    })
}

fn check_states<V: Meaning>(programs: &Programs<Vec<Statement>>, iteration: Iteration) -> Report {
    let analyze = |program: &Vec<_>| {
        Ok(states::<V>(&Graph::lower(program), iteration)
            .into_iter()
            .enumerate())
    };
    programs.check_states(&machine(), analyze, covers)
}

fn findings<V: Meaning>(program: &[Statement]) -> Result<Vec<(String, usize)>, Stop> {
    let graph = Graph::lower(program);
    let findings = check(
        &graph,
        &states::<V>(&graph, Iteration::WideningThenNarrowing),
    );
    Ok(findings
        .iter()
        .map(|finding| (format!("{:?}", finding.problem), finding.point))
        .collect())
}

#[test]
fn signs_cover_every_run() {
    check_states::<Sign>(
        &whole_language().up_to(2).and(control_flow().up_to(3)),
        Iteration::Plain,
    )
    .assert_pass();
}

#[test]
fn intervals_cover_every_run_after_widening() {
    check_states::<Interval>(
        &whole_language().up_to(2).and(control_flow().up_to(3)),
        Iteration::Widening,
    )
    .assert_pass();
}

#[test]
fn intervals_cover_every_run_after_narrowing() {
    check_states::<Interval>(&control_flow().up_to(3), Iteration::WideningThenNarrowing)
        .assert_pass();
}

#[test]
fn intervals_cover_longer_random_programs_as_far_as_they_are_run() {
    let report = check_states::<Interval>(
        &whole_language().random(80, 8, 1),
        Iteration::WideningThenNarrowing,
    );
    report.allow_incomplete().assert_pass();
}

#[test]
fn every_division_by_zero_and_negative_index_is_reported() {
    let programs = whole_language().up_to(2);
    programs
        .check_findings(&machine(), |program| findings::<Sign>(program))
        .assert_pass();
    programs
        .check_findings(&machine(), |program| findings::<Interval>(program))
        .assert_pass();
}

/// Counts `y` up from 1 for as long as the input says.
fn open_ended_loop() -> Vec<Statement> {
    vec![
        Assign(Y, Constant(1)),
        While(Condition(X, Greater, 0), vec![add_to(Y, 1), add_to(X, -1)]),
        DivideBy(Y),
    ]
}

#[test]
fn a_loop_that_plain_iteration_never_finishes_converges_under_widening() {
    let programs = Programs::listed([open_ended_loop()]);
    check_states::<Interval>(&programs, Iteration::Widening).assert_pass();
    let at_exit =
        states::<Interval>(&Graph::lower(&open_ended_loop()), Iteration::Widening)[5].get(Y);
    assert_eq!((at_exit.low, at_exit.high), (Finite(1), PlusInfinity));

    let plain = check_states::<Interval>(&programs, Iteration::Plain);
    plain.assert_known_failure("each round adds one to the upper bound of y");
    assert!(plain.counterexample().is_none(), "{plain}");
}

#[test]
fn narrowing_wins_back_the_bound_that_widening_gave_up() {
    let graph = Graph::lower(&[
        Assign(X, Constant(0)),
        While(Condition(X, Less, 100), vec![add_to(X, 1)]),
    ]);
    let upper_bound = |iteration| states::<Interval>(&graph, iteration)[3].get(X).high;
    assert_eq!(upper_bound(Iteration::Widening), PlusInfinity);
    assert_eq!(upper_bound(Iteration::WideningThenNarrowing), Finite(100));
}

#[test]
fn a_safe_division_draws_no_finding() {
    assert_eq!(findings::<Sign>(&open_ended_loop()).unwrap(), []);
    assert_eq!(findings::<Interval>(&open_ended_loop()).unwrap(), []);
}

#[test]
fn a_strict_comparison_excludes_its_constant() {
    let program = [If(Condition(X, Greater, 0), vec![DivideBy(X)], Vec::new())];
    assert_eq!(findings::<Interval>(&program).unwrap(), []);
}
