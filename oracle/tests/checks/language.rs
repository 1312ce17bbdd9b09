//! A language of one counter modulo four, with its machine and an analysis that can be given a fault.

use std::collections::BTreeSet;

use mutate_oracle::{Grammar, Machine, Path, Stop};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Statement {
    Increment,
    Reset,
    Maybe(Vec<Statement>),
    Repeat(Vec<Statement>),
    Foreign,
}
use Statement::*;

/// The indices that lead to a statement. An index past a block's last statement is that block's end.
pub(crate) type Point = Vec<usize>;
pub(crate) type Counts = BTreeSet<u8>;

pub(crate) fn grammar() -> Grammar<Statement> {
    Grammar::new(|at| {
        at.statement(Increment);
        at.statement(Reset);
        at.nested(|[body]| Maybe(body));
        at.nested(|[body]| Repeat(body));
    })
}

pub(crate) fn machine() -> Machine<'static, Vec<Statement>, Point, u8> {
    Machine::new(|program: &Vec<Statement>, path| run(program, &[], &mut 0, path))
}

fn run(
    block: &[Statement],
    outer: &[usize],
    count: &mut u8,
    path: &mut Path<Point, u8>,
) -> Result<(), Stop> {
    for (index, statement) in block.iter().enumerate() {
        let point = [outer, &[index]].concat();
        path.skip_if_seen(&(&point, *count))?;
        path.visit(point.clone(), count)?;
        match statement {
            Increment => *count = (*count + 1) % 4,
            Reset => *count = 0,
            Maybe(body) if path.branch()? => run(body, &point, count, path)?,
            Maybe(_) => {}
            Repeat(body) => {
                while path.branch()? {
                    run(body, &point, count, path)?;
                    path.skip_if_seen(&(&point, *count))?;
                    path.visit(point.clone(), count)?;
                }
            }
            Foreign => return Err(Stop::unmodeled("a foreign call")),
        }
    }
    path.visit([outer, &[block.len()]].concat(), count)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fault {
    None,
    SkipsBranches,
    IgnoresReset,
    DropsTheSkippedSide,
    LoopsOnce,
}

pub(crate) fn analyze(program: &[Statement], fault: Fault) -> Result<Vec<(Point, Counts)>, Stop> {
    let mut states = Vec::new();
    flow(program, &[], [0].into(), fault, &mut states);
    Ok(states)
}

fn flow(
    block: &[Statement],
    outer: &[usize],
    mut counts: Counts,
    fault: Fault,
    states: &mut Vec<(Point, Counts)>,
) -> Counts {
    for (index, statement) in block.iter().enumerate() {
        let point = [outer, &[index]].concat();
        if let (Repeat(body), false) = (statement, fault == Fault::LoopsOnce) {
            loop {
                let again = flow(body, &point, counts.clone(), fault, &mut Vec::new());
                if again.is_subset(&counts) {
                    break;
                }
                counts.extend(again);
            }
        }
        states.push((point.clone(), counts.clone()));
        counts = match (statement, fault) {
            (Reset, Fault::IgnoresReset) | (Maybe(_), Fault::SkipsBranches) | (Foreign, _) => {
                counts
            }
            (Increment, _) => counts.iter().map(|count| (count + 1) % 4).collect(),
            (Reset, _) => [0].into(),
            (Maybe(body), Fault::DropsTheSkippedSide) => flow(body, &point, counts, fault, states),
            (Maybe(body) | Repeat(body), _) => {
                &flow(body, &point, counts.clone(), fault, states) | &counts
            }
        };
    }
    states.push(([outer, &[block.len()]].concat(), counts.clone()));
    counts
}
