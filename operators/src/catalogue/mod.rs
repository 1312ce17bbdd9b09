//! The list of operators.

mod alias_forget;
mod escape_drop;
mod exceptional_edge_drop;
mod fixpoint_early_exit;
mod incomplete_as_safe;
mod join_drop;
mod leq_true;
mod may_to_must;
mod meet_overtight;
mod release_wrong_alias;
mod result_holder_drop;
mod summary_effect_drop;
mod transfer_under;
mod unknown_as_noop;
mod widen_under;

use mutate_model::OperatorInfo;
use mutate_mutator::{Analyzer, Fault};

/// Grows when an operator learns a new kind of mutant, which then says so with `Fault::since`.
pub const CATALOGUE_VERSION: u32 = 2;

pub(crate) struct Operator {
    pub info: OperatorInfo,
    pub faults: for<'w> fn(&Analyzer<'w>) -> Vec<Fault<'w>>,
}

/// In the manual's order. Where two operators make the same edit, the earlier one keeps it.
pub(crate) const OPERATORS: &[Operator] = &[
    join_drop::OPERATOR,
    release_wrong_alias::OPERATOR,
    unknown_as_noop::OPERATOR,
    exceptional_edge_drop::OPERATOR,
    widen_under::OPERATOR,
    escape_drop::OPERATOR,
    alias_forget::OPERATOR,
    result_holder_drop::OPERATOR,
    summary_effect_drop::OPERATOR,
    may_to_must::OPERATOR,
    transfer_under::OPERATOR,
    meet_overtight::OPERATOR,
    leq_true::OPERATOR,
    fixpoint_early_exit::OPERATOR,
    incomplete_as_safe::OPERATOR,
];

pub fn catalogue() -> Vec<OperatorInfo> {
    OPERATORS
        .iter()
        .map(|operator| operator.info.clone())
        .collect()
}
