//! The part that a piece of code plays in an analyzer, and the evidence for it.

use crate::source::{Function, Node};

/// Each entry gives a role, its name in the settings and the inventory, and what it is.
macro_rules! role_kinds {
    ($($kind:ident $name:literal: $meaning:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum RoleKind { $(#[doc = $meaning] $kind,)* }

        impl RoleKind {
            pub const ALL: &[Self] = &[$(Self::$kind,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name,)* }
            }

            pub fn meaning(self) -> &'static str {
                match self { $(Self::$kind => $meaning,)* }
            }
        }
    };
}

role_kinds! {
    // Lattices and solvers.
    Join "join": "a function that merges abstract states",
    Merge "merge": "a place where the states of several paths are merged",
    Widening "widening": "a function or call that extrapolates a state",
    Meet "meet": "a function or call that refines a state by another: a meet or a narrowing",
    Order "order": "a function that says whether one state includes another",
    Solver "solver": "a loop that runs to a fixpoint",
    Requeue "requeue": "a place outside a solver's loop that asks it for more work",
    BackEdge "back-edge": "an edge that closes a loop in the flow graph",
    Budget "budget": "a place where the analysis gives up before it is done",

    // Effects.
    Transfer "transfer": "a function that gives a statement's effect on an abstract state",
    Arithmetic "arithmetic": "a function that computes an abstract value from others",
    StateWrite "state-write": "a write or clobber of the abstract state",
    Release "release": "a place where a resource is given up",
    Unknown "unknown-effect": "a place that assumes the worst of what the analysis cannot see",
    ExceptionalEdge "exceptional-edge": "an exception, cleanup or early-return edge, or a check on one",
    Escape "escape": "a place where an escape or a capture is recorded",
    Alias "alias": "a place where an alias is recorded, resolved or tested for",
    ResultHolder "result-holder": "a place that tracks what a returned value holds",
    SummaryEffect "summary-effect": "a place where a callee's effect is recorded or applied",
    MayFact "may-fact": "a weak update, or a test of what may hold",
}

/// One piece of code in one role.
#[derive(Clone, Debug)]
pub struct Role<'w> {
    pub kind: RoleKind,
    pub function: &'w Function,
    /// The statement, arm or expression that plays the role, or the function's own node.
    pub site: Node<'w>,
    /// Why it is taken for one, in short phrases.
    pub evidence: Vec<String>,
}

impl<'w> Role<'w> {
    pub fn new(
        kind: RoleKind,
        function: &'w Function,
        site: Node<'w>,
        evidence: impl Into<String>,
    ) -> Self {
        Self {
            kind,
            function,
            site,
            evidence: vec![evidence.into()],
        }
    }

    #[must_use]
    pub fn and(mut self, evidence: impl Into<String>) -> Self {
        self.evidence.push(evidence.into());
        self
    }
}
