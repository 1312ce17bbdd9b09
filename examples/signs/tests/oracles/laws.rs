//! The laws of each domain, one operator at a time.

use mutate_example_signs::Environment::{Reachable, Unreachable};
use mutate_example_signs::{Environment, Expression, Interval, Sign, Value, evaluate};
use mutate_oracle::{Domain, Outcome, integers_around};

use crate::meaning::{Meaning, Memory, covers};

fn values<V: Meaning>() -> Domain<'static, V, i64> {
    Domain::new(V::samples(), integers_around(-2..=2), V::holds)
}

fn check_lattice<V: Meaning>() {
    let domain = values::<V>();
    domain.order(V::leq).assert_pass();
    domain.join(V::join).assert_pass();
    domain.meet(V::meet).assert_pass();
    domain.widening(V::widen).assert_pass();
    domain.narrowing(V::leq, V::narrow).assert_pass();
    domain.idempotent("join", V::join).assert_pass();
    domain.bottom(&V::bottom()).assert_pass();
    domain.top(&V::top()).assert_pass();
}

fn check_arithmetic<V: Meaning>() {
    let domain = values::<V>();
    domain
        .unary("negate", V::negate, |x| x.checked_neg())
        .assert_pass();
    domain
        .binary("add", V::add, |x, y| x.checked_add(*y))
        .assert_pass();
    domain
        .binary("multiply", V::multiply, |x, y| x.checked_mul(*y))
        .assert_pass();
    domain
        .monotone("square", V::leq, |a| a.multiply(a))
        .assert_pass();
}

fn check_constants<V: Meaning>() {
    let domain = values::<V>();
    for c in -2..=2 {
        domain
            .unary(&format!("constant({c})"), |_| V::constant(c), |_| Some(c))
            .assert_pass();
        domain
            .unary(
                &format!("at_least({c})"),
                |_| V::at_least(c),
                |x| (*x >= c).then_some(*x),
            )
            .assert_pass();
        domain
            .unary(
                &format!("at_most({c})"),
                |_| V::at_most(c),
                |x| (*x <= c).then_some(*x),
            )
            .assert_pass();
    }
}

#[test]
fn signs_form_a_sound_lattice() {
    check_lattice::<Sign>();
}

#[test]
fn intervals_form_a_sound_lattice() {
    check_lattice::<Interval>();
}

#[test]
fn the_rule_of_signs_covers_every_result() {
    check_arithmetic::<Sign>();
    check_constants::<Sign>();
}

#[test]
fn interval_arithmetic_covers_every_result() {
    check_arithmetic::<Interval>();
    check_constants::<Interval>();
}

#[test]
fn abstraction_and_concretization_of_signs_are_adjoint() {
    values::<Sign>()
        .adjunction(Sign::abstraction, Sign::leq)
        .assert_pass();
    let published = Domain::new(Sign::samples(), -3..=3, |sign, value| sign.contains(*value));
    published
        .adjunction(Sign::abstraction, Sign::leq)
        .assert_pass();
}

#[test]
fn interval_widening_ends_a_chain_that_grows_both_ways_in_one_step() {
    let grow =
        |interval: &Interval| interval.add(&Interval::constant(1).join(&Interval::constant(-1)));
    values::<Interval>()
        .widening_converges(Interval::widen, grow, 1)
        .assert_pass();
}

#[test]
fn x_squared_plus_x_is_sound_for_all_eight_signs_and_exact_for_four() {
    let x = || Box::new(Expression::Variable(0));
    let polynomial = Expression::Add(Box::new(Expression::Multiply(x(), x())), x());
    let on_sign = |sign: &Sign| evaluate(&polynomial, &Reachable(vec![*sign]));
    let report =
        Domain::new(Sign::samples(), -3..=3, Sign::holds)
            .unary("x·x + x", on_sign, |x| Some(x * x + x));
    report.assert_pass();
    // It is never negative, but signs cannot see that wherever `x` may be.
    assert_eq!((report.count(Outcome::Pass), report.imprecise()), (8, 4));
}

#[test]
fn environments_form_a_sound_lattice() {
    let some = [1, 2, 13].map(|index| Interval::samples()[index]);
    let pairs = some
        .into_iter()
        .flat_map(|x| some.map(|y| Reachable(vec![x, y])));
    let memories = [0, 1, -9, 9]
        .into_iter()
        .flat_map(|x| [0, 1, -9, 9].map(|y| [x, y]));
    let domain: Domain<_, Memory> = Domain::new(pairs.chain([Unreachable]), memories, covers);
    domain.order(Environment::leq).assert_pass();
    domain.join(Environment::join).assert_pass();
    domain.widening(Environment::widen).assert_pass();
    domain
        .narrowing(Environment::leq, Environment::narrow)
        .assert_pass();
    domain.top(&Environment::top(2)).assert_pass();
}

#[test]
fn interval_widening_keeps_a_bound_that_did_not_move() {
    let (zero, one) = (Interval::constant(0), Interval::constant(1));
    assert_eq!(zero.widen(&zero), zero);
    assert_eq!(zero.widen(&zero.join(&one)), Interval::at_least(0));
    assert_eq!(one.widen(&zero.join(&one)), Interval::at_most(1));
    assert_eq!(Interval::bottom().widen(&one), one);
}

#[test]
fn interval_narrowing_moves_only_infinite_bounds() {
    let between = |low, high| Interval::at_least(low).meet(&Interval::at_most(high));
    assert_eq!(Interval::top().narrow(&between(1, 2)), between(1, 2));
    assert_eq!(between(0, 3).narrow(&between(1, 2)), between(0, 3));
    let narrowed = Reachable(vec![between(0, 3)]).narrow(&Reachable(vec![between(1, 2)]));
    assert_eq!(narrowed, Reachable(vec![between(0, 3)]));
}

#[test]
fn interval_arithmetic_is_exact_at_bottom_and_at_zero() {
    let (bottom, zero) = (Interval::bottom(), Interval::constant(0));
    for other in Interval::samples() {
        for operation in [Interval::add, Interval::multiply] {
            assert_eq!(
                (operation(&bottom, &other), operation(&other, &bottom)),
                (bottom, bottom)
            );
        }
    }
    assert_eq!(
        (
            zero.multiply(&Interval::top()),
            Interval::top().multiply(&zero)
        ),
        (zero, zero)
    );
}

#[test]
fn an_environment_with_one_impossible_variable_is_unreachable() {
    let mut set = Reachable(vec![Interval::top(); 2]);
    set.set(0, Interval::bottom());
    assert_eq!(set, Unreachable);
    let with = |first| Reachable(vec![first, Interval::top()]);
    assert_eq!(
        with(Interval::at_least(1)).narrow(&with(Interval::at_most(0))),
        Unreachable
    );
}
