//! Enumeration, random programs and shrinking, with scopes.

use std::cell::RefCell;
use std::collections::BTreeSet;

use mutate_oracle::{Behaviour, Grammar, Programs};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Statement {
    Let(usize),
    Use(usize),
    Return,
    If(Vec<Statement>, Vec<Statement>),
    For(usize, Vec<Statement>),
}
use Statement::*;

fn grammar() -> Grammar<Statement> {
    Grammar::new(|at| {
        let new = at.fresh();
        at.statement(Let(new)).declares("value");
        for name in at.names("value") {
            at.statement(Use(name));
        }
        at.statement(Return).ends_block();
        at.nested(|[then, otherwise]| If(then, otherwise));
        at.nested(move |[body]| For(new, body)).binds("value");
    })
}

/// Every program that a check tries, when those for which `fails` holds are counterexamples.
fn tried(
    programs: &Programs<Vec<Statement>>,
    fails: impl Fn(&[Statement]) -> bool,
) -> Vec<Vec<Statement>> {
    let tried = RefCell::new(Vec::new());
    let accepts = |program: &Vec<Statement>| {
        tried.borrow_mut().push(program.clone());
        true
    };
    let result = |value| Ok(Behaviour::new().result(value));
    let report =
        programs.check_agreement(accepts, |_| result(false), |program| result(fails(program)));
    if let Some(counterexample) = report.counterexample() {
        let last = tried
            .borrow()
            .iter()
            .rfind(|program| fails(program))
            .cloned();
        assert_eq!(counterexample.case, format!("{:?}", last.unwrap()));
    }
    tried.take()
}

fn flattened(block: &[Statement]) -> Vec<&Statement> {
    let mut all = Vec::new();
    for statement in block {
        all.push(statement);
        match statement {
            If(then, otherwise) => all.extend([flattened(then), flattened(otherwise)].concat()),
            For(_, body) => all.extend(flattened(body)),
            _ => {}
        }
    }
    all
}

fn is_well_formed(block: &[Statement], scope: &[usize]) -> bool {
    let Some((first, rest)) = block.split_first() else {
        return true;
    };
    let with = |name: &usize| [scope, &[*name]].concat();
    match first {
        Let(name) => !scope.contains(name) && is_well_formed(rest, &with(name)),
        Use(name) => scope.contains(name) && is_well_formed(rest, scope),
        Return => rest.is_empty(),
        If(then, otherwise) => [then, otherwise, rest]
            .iter()
            .all(|block| is_well_formed(block, scope)),
        For(name, body) => is_well_formed(body, &with(name)) && is_well_formed(rest, scope),
    }
}

/// Counts blocks of exactly `size` statements by a recurrence, apart from any enumeration.
fn count(size: usize, names: usize) -> usize {
    let Some(left) = size.checked_sub(1) else {
        return 1;
    };
    let mut total = count(left, names + 1) + names * count(left, names) + usize::from(left == 0);
    for first in 0..=left {
        total += count(first, names + 1) * count(left - first, names);
        for second in 0..=left - first {
            total +=
                count(first, names) * count(second, names) * count(left - first - second, names);
        }
    }
    total
}

#[test]
fn enumeration_gives_every_well_scoped_program_once_and_the_shortest_first() {
    let programs = tried(&grammar().up_to(4), |_| false);
    assert_eq!(
        programs.len(),
        (0..=4).map(|size| count(size, 0)).sum::<usize>()
    );
    assert_eq!(
        programs.iter().collect::<BTreeSet<_>>().len(),
        programs.len()
    );
    assert!(programs.iter().all(|program| is_well_formed(program, &[])));
    assert!(programs.is_sorted_by_key(|program| flattened(program).len()));
}

#[test]
fn a_given_name_is_in_scope_from_the_start() {
    let programs = tried(&grammar().given("value").up_to(1), |_| false);
    assert!(programs.contains(&vec![Use(0)]) && programs.contains(&vec![Let(1)]));
}

#[test]
fn random_programs_are_well_scoped_and_depend_only_on_the_seed() {
    let draw = |seed| tried(&grammar().random(50, 20, seed), |_| false);
    assert_eq!(draw(1), draw(1));
    assert_ne!(draw(1), draw(2));
    assert!(
        draw(1)
            .iter()
            .all(|program| is_well_formed(program, &[]) && flattened(program).len() == 20)
    );
}

#[test]
fn twenty_statements_shrink_in_scope_until_no_statement_can_go() {
    let uses_a_name_twice = |program: &[Statement]| {
        let all = flattened(program);
        all.iter().any(|one| {
            matches!(one, Use(_)) && all.iter().filter(|other| *other == one).count() > 1
        })
    };
    for seed in 0..20 {
        let programs = tried(&grammar().random(50, 20, seed), uses_a_name_twice);
        assert!(programs.iter().all(|program| is_well_formed(program, &[])));
        let failing: Vec<_> = programs
            .iter()
            .filter(|program| uses_a_name_twice(program))
            .collect();
        assert_eq!(flattened(failing[0]).len(), 20);
        // A declaration and two uses are the least that can fail, save that each use may need its own branch.
        let smallest = flattened(failing[failing.len() - 1]);
        let needed: Vec<_> = smallest
            .iter()
            .filter(|statement| !matches!(statement, If(..)))
            .collect();
        assert!(
            matches!(needed[..], [Let(a) | For(a, _), Use(b), Use(c)] if a == b && b == c),
            "{smallest:?}"
        );
        let has_two_branches = |statement: &&Statement| match statement {
            If(then, otherwise) => !then.is_empty() && !otherwise.is_empty(),
            _ => true,
        };
        assert!(smallest.iter().all(has_two_branches), "{smallest:?}");
    }
}

#[test]
fn mapped_programs_shrink_and_are_shown_in_their_new_form() {
    let programs = grammar()
        .random(9, 20, 3)
        .map(|program| flattened(&program).len())
        .shown_as(|size| format!("{size} statements"));
    let result = |value| Ok(Behaviour::new().result(value));
    let report = programs.check_agreement(|_| true, |_| result(true), |size| result(*size < 2));
    assert_eq!(report.counterexample().unwrap().case, "2 statements");
}

#[test]
fn listed_programs_shrink_by_their_own_rule_past_a_case_that_panics() {
    let programs = Programs::listed_with_shrinker([40], |size: &u32| vec![0, size - 1]);
    let result = |value| Ok(Behaviour::new().result(value));
    let report =
        programs.check_agreement(|_| true, |_| result(true), |size| result(70 / size > 10));
    assert_eq!(report.counterexample().unwrap().case, "7");
}

#[test]
fn a_seed_gives_the_programs_that_it_gave_in_the_first_release() {
    let digits = Grammar::new(|at| (0..10).for_each(|digit: u8| _ = at.statement(digit)));
    let seen = RefCell::new(Vec::new());
    let record = |program: &Vec<u8>| {
        let text: String = program.iter().map(u8::to_string).collect();
        seen.borrow_mut().push(text);
        false
    };
    let unused = |_: &Vec<u8>| Ok(Behaviour::new());
    let report = (digits.random(10, 12, 7)).check_agreement(record, unused, unused);
    assert_eq!(report.rejected(), 10);
    assert_eq!(seen.borrow()[0], "731285683838");
    assert_eq!(seen.borrow()[9], "019474389854");
}
