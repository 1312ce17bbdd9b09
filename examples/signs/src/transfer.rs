//! The abstract meaning of expressions and edges.

use crate::domain::{Environment, Value};
use crate::graph::Action;
use crate::syntax::{Comparison, Condition, Expression};

/// Covers every value that the expression can have in the state.
pub fn evaluate<V: Value>(expression: &Expression, state: &Environment<V>) -> V {
    match expression {
        Expression::Constant(value) => V::constant(*value),
        Expression::Variable(variable) => state.get(*variable),
        Expression::Input => V::top(),
        Expression::Negate(operand) => evaluate(operand, state).negate(),
        Expression::Add(left, right) => evaluate(left, state).add(&evaluate(right, state)),
        Expression::Multiply(left, right) => {
            evaluate(left, state).multiply(&evaluate(right, state))
        }
    }
}

/// Covers every state that the action can lead to.
pub fn transfer<V: Value>(action: &Action, before: &Environment<V>) -> Environment<V> {
    let mut after = before.clone();
    match action {
        Action::Assign(target, value) => after.set(*target, evaluate(value, before)),
        Action::Assume(Condition(variable, comparison, constant)) => {
            let allowed: V = satisfying(*comparison, *constant);
            after.set(*variable, before.get(*variable).meet(&allowed));
        }
        Action::DivideBy(_) | Action::IndexBy(_) => {}
    }
    after
}

fn satisfying<V: Value>(comparison: Comparison, constant: i64) -> V {
    match comparison {
        Comparison::Less => V::at_most(constant.saturating_sub(1)),
        Comparison::AtMost => V::at_most(constant),
        Comparison::AtLeast => V::at_least(constant),
        Comparison::Greater => V::at_least(constant.saturating_add(1)),
    }
}
