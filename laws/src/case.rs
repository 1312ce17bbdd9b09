//! One law, applied to particular values.

use crate::terms::TermId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Law {
    CoversOperands,
    KeepsCommonPart,
    RejectsWhatIsNotBelow,
    AgreesWithJoin,
    KeepsMembers,
    CoversResults,
    Commutes,
    IsMonotone,
}

impl Law {
    /// What the operator does, as a sentence without its subject.
    pub(crate) fn statement(self) -> &'static str {
        match self {
            Self::CoversOperands => "covers both operands",
            Self::KeepsCommonPart => "keeps what both operands cover",
            Self::RejectsWhatIsNotBelow => "rejects a value that is not below the other",
            Self::AgreesWithJoin => "agrees with the join",
            Self::KeepsMembers => "keeps the members of its operands",
            Self::CoversResults => "covers the concrete result",
            Self::Commutes => "is commutative",
            Self::IsMonotone => "is monotone",
        }
    }

    /// Whether an operator that only loses precision can break it.
    pub(crate) fn needs_precision(self) -> bool {
        matches!(self, Self::Commutes | Self::IsMonotone)
    }
}

/// A term that gives a `bool`, and the one that it should give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fact {
    pub(crate) term: TermId,
    pub(crate) holds: bool,
}

impl Fact {
    pub(crate) fn that(term: TermId) -> Self {
        Self { term, holds: true }
    }

    pub(crate) fn negated(self) -> Self {
        Self {
            holds: !self.holds,
            ..self
        }
    }
}

/// The values to which laws are applied. A law uses those that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Inputs {
    pub(crate) values: [TermId; 3],
    pub(crate) integers: [i64; 2],
    /// Chooses the operator's other arguments. 0 gives the plainest.
    pub(crate) context: usize,
}

/// One law of one operator, applied to particular values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub(crate) law: Law,
    /// A position in the domain's operators.
    pub(crate) operator: usize,
    pub(crate) inputs: Inputs,
    /// The variables of its test.
    pub(crate) names: Vec<(&'static str, TermId)>,
    /// What must be true of the unmutated code for the law to apply. A test leaves these out.
    pub(crate) guards: Vec<Fact>,
    /// The same, but a test asserts these, because they explain the conclusions.
    pub(crate) premises: Vec<Fact>,
    pub(crate) conclusions: Vec<Fact>,
    /// What must be true too before a failure on the unmutated code counts as a bug. Absent if it
    /// never does.
    pub(crate) is_bug_if: Option<Vec<Fact>>,
    /// The conclusion, asked in another way. If it holds, the order is only incomplete, and no law is broken.
    pub(crate) second_opinion: Option<Fact>,
}

impl Case {
    pub(crate) fn assertions(&self) -> impl Iterator<Item = &Fact> {
        self.premises.iter().chain(&self.conclusions)
    }
}
