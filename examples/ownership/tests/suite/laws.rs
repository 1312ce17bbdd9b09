//! The laws of each abstract domain, on small samples.

use std::collections::BTreeMap;

use mutate_oracle::Domain;
use ownership::domain::{Interval, PointsTo, Resource, State, Status};

use crate::gamma::{interval_contains, points_to_contains, status_contains};
use crate::machine::{STAGES, Stage};

const RESOURCES: [Resource; 2] = [Resource::Newest(1), Resource::Older(1)];
const HELD: [Option<Resource>; 3] = [None, Some(RESOURCES[0]), Some(RESOURCES[1])];

fn intervals() -> impl Iterator<Item = Interval> {
    let bounds = [0, 1, -1, i64::MIN, i64::MAX];
    let pairs = bounds
        .into_iter()
        .flat_map(move |lo| bounds.map(|hi| Interval { lo, hi }));
    pairs.filter(|interval| interval.lo <= interval.hi)
}

fn integers() -> impl Iterator<Item = i64> {
    (-3..=3).chain([i64::MIN, i64::MAX])
}

/// Every choice of three flags.
fn flags() -> impl Iterator<Item = [bool; 3]> {
    (0..8).map(|bits| [1, 2, 4].map(|bit| bits & bit != 0))
}

fn statuses() -> impl Iterator<Item = Status> {
    flags().map(|[open, escaped, released]| Status {
        open,
        escaped,
        released,
    })
}

fn points_to_sets() -> impl Iterator<Item = PointsTo> {
    flags().map(|[nullable, newest, older]| PointsTo {
        resources: newest
            .then_some(RESOURCES[0])
            .into_iter()
            .chain(older.then_some(RESOURCES[1]))
            .collect(),
        nullable,
    })
}

#[test]
fn intervals_obey_the_laws() {
    let domain = Domain::new(intervals(), integers(), interval_contains);
    domain.join(Interval::join).assert_pass();
    domain.widening(Interval::widen).assert_pass();
    domain.order(Interval::leq).assert_pass();
    domain
        .binary("add", Interval::add, |a, b| Some(a.saturating_add(*b)))
        .assert_pass();
    for step in [1, -1].map(Interval::constant) {
        domain
            .widening_converges(Interval::widen, |x| x.add(&step), 2)
            .assert_pass();
    }
}

#[test]
fn the_meet_of_intervals_keeps_what_both_hold() {
    let contains =
        |interval: &Option<_>, value: &_| interval.is_some_and(|it| interval_contains(&it, value));
    let domain = Domain::new(intervals().map(Some), integers(), contains);
    domain
        .meet(|a, b| a.as_ref()?.meet(b.as_ref()?))
        .assert_pass();
}

#[test]
fn statuses_obey_the_laws() {
    let domain = Domain::new(statuses(), STAGES, status_contains);
    domain.join(Status::join).assert_pass();
    domain.order(Status::leq).assert_pass();
    let escape = |stage: &Stage| {
        Some(if *stage == Stage::Open {
            Stage::Escaped
        } else {
            *stage
        })
    };
    domain
        .unary("escape", |status| status.after_escape(), escape)
        .assert_pass();
}

#[test]
fn points_to_sets_obey_the_laws() {
    let domain = Domain::new(points_to_sets(), HELD, points_to_contains);
    domain.join(PointsTo::join).assert_pass();
    domain.order(PointsTo::leq).assert_pass();
}

/// One thing that is true of a concrete state. A state is a product, so it holds each on its own.
#[derive(Debug)]
enum Fact {
    Handle(Option<Resource>),
    Result(Option<Resource>),
    Resource(Resource, Stage),
    Counter(i64),
}

fn allows(state: &State, fact: &Fact) -> bool {
    match fact {
        Fact::Handle(held) => state.handles.iter().any(|it| points_to_contains(it, held)),
        Fact::Result(held) => points_to_contains(&state.result, held),
        Fact::Resource(name, stage) => state
            .resources
            .get(name)
            .is_some_and(|it| status_contains(it, stage)),
        Fact::Counter(value) => state.counters.iter().any(|it| interval_contains(it, value)),
    }
}

#[test]
fn states_obey_the_laws_in_each_component() {
    let plain = State {
        handles: vec![PointsTo::null()],
        result: PointsTo::null(),
        resources: BTreeMap::new(),
        counters: vec![Interval::constant(0)],
    };
    let holding = PointsTo::only(RESOURCES[0]);
    let with_status = |status| State {
        resources: BTreeMap::from([(RESOURCES[0], status)]),
        ..plain.clone()
    };
    let samples = [
        plain.clone(),
        State {
            handles: vec![holding.clone()],
            ..plain.clone()
        },
        State {
            result: holding.join(&PointsTo::null()),
            ..plain.clone()
        },
        State {
            result: holding,
            ..plain.clone()
        },
        State {
            counters: vec![Interval::constant(1)],
            ..plain.clone()
        },
        with_status(Status::OPEN),
        with_status(Status::RELEASED),
    ];
    let facts = HELD
        .into_iter()
        .flat_map(|held| [Fact::Handle(held), Fact::Result(held)])
        .chain(STAGES.map(|stage| Fact::Resource(RESOURCES[0], stage)))
        .chain(integers().map(Fact::Counter));
    let domain = Domain::new(samples, facts, allows);
    domain.join(State::join).assert_pass();
    domain.widening(State::widen).assert_pass();
    domain.order(State::leq).assert_pass();
}

#[test]
fn interval_widening_keeps_a_bound_that_did_not_move() {
    let zero = Interval::constant(0);
    assert_eq!(zero.widen(&zero), zero);
}
