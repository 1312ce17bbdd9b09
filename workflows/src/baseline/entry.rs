//! One file of `baselines/`: a review, and enough about its mutant to find it after a move or a rename.

use std::ops::Not;

use mutate_model::{BASELINE_FORMAT, Mutant, MutantId, Review, ReviewKind};
use serde::{Deserialize, Serialize};

use crate::renames::Name;
use crate::shapes::Shape;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Entry {
    format: u32,
    #[serde(rename = "as")]
    pub(super) kind: ReviewKind,
    pub(super) reason: String,
    /// Whether this acknowledges a lost site or an unjoined field.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) lost_site: bool,
    description: String,
    pub(super) package: String,
    pub(super) function: String,
    operator: String,
    variant: String,
    target: String,
    ordinal: u32,
    pub(super) body_hash: String,
    pub(super) body_shape: Option<String>,
    /// Other functions that had the same shape. The review never passes to one of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) twins: Vec<String>,
    /// In place of a long list of `twins`.
    pub(super) twin_count: Option<usize>,
    pub(super) site: Option<Site>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Site {
    pub(super) shape: String,
    pub(super) names: Vec<String>,
    /// Which of the function's mutants of that shape it is, from 1, and how many there are.
    pub(super) position: (usize, usize),
}

impl Entry {
    /// With nothing that would follow a rename.
    pub(super) fn new(mutant: &Mutant, Review { kind, reason }: Review) -> Self {
        let Mutant {
            description,
            package,
            function,
            operator,
            variant,
            target,
            ordinal,
            body_hash,
            ..
        } = mutant.clone();
        Self {
            format: BASELINE_FORMAT,
            kind,
            reason,
            lost_site: false,
            description,
            package,
            function,
            operator,
            variant,
            target,
            ordinal,
            body_hash,
            body_shape: None,
            twins: Vec::new(),
            twin_count: None,
            site: None,
        }
    }

    pub(super) fn review(&self) -> Review {
        Review {
            kind: self.kind,
            reason: self.reason.clone(),
        }
    }

    pub(super) fn name(&self) -> Name<'_> {
        (&self.package, &self.function)
    }

    pub(super) fn id(&self) -> MutantId {
        self.id_in(self.name())
    }

    /// The id that the mutant has if its function has this name.
    pub(super) fn id_in(&self, (package, function): Name) -> MutantId {
        MutantId::new(
            package,
            function,
            &self.operator,
            &self.variant,
            &self.target,
            self.ordinal,
        )
    }
}

impl Site {
    pub(super) fn shape(&self) -> Shape {
        Shape {
            hash: self.shape.clone(),
            names: self.names.clone(),
        }
    }
}
