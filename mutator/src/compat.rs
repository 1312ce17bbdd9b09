//! The earlier names of public items, which keep working.

#![allow(deprecated)]

use crate::source::ResultKind;
use crate::vocabulary::WordList;

#[deprecated = "renamed to `ResultKind`"]
pub type Delivery = ResultKind;

/// A variant can have no alias, so the whole enum stays, in the order of [`WordList`].
macro_rules! concepts {
    ($($concept:ident)*) => {
        #[deprecated = "use `WordList`"]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Concept {
            $($concept,)*
        }

        impl Concept {
            pub const ALL: &[Self] = &[$(Self::$concept,)*];
        }
    };
}

concepts! {
    Join Merge Meet Intersect Refine Widen Order Symmetric Top Bottom Empty Lower Upper Newer
    Lattice Abstract State Bystander Telemetry Position Handle Periphery Rewrite Theme Analysis
    Judge Calling Interpretation Program Compiled Code Flow Neighbour Worklist SolverQueue Fixpoint
    Branch LoopHead Unrelated Replicated Changed Stable Visited Limit Effort Incomplete Complete
    Interpret Construct Instruction Invocation Callee AbstractState Aside Arithmetic Comparison Grow
    Overwrite Shrink Clobber Sharpen MayFact MustFact KillSet Clerical Alarm Inspect Release
    Released Resource Escape LetOut Alias Share PassOn Naming Overlap Disjoint Returned Destination
    Summary Access Opaque Harmless Exception FlowEdge FlowGraph May Must Hazard Purity Weak Unique
    Quoting Input Pointers Tracking Holders Reference Ledger Test Executor Possibility Failure
    TypeCheck Housekeeping Taint Handler Thrown Cleanup Jump Exit Digest Clobbered Predecessors
    Handled Denial Numeric Storage Register Rewriter Translate Edit Deed Generate
}

impl From<Concept> for WordList {
    fn from(concept: Concept) -> Self {
        Self::ALL[concept as usize]
    }
}

impl Concept {
    pub fn key(self) -> &'static str {
        WordList::from(self).key()
    }

    pub fn phrases(self) -> impl Iterator<Item = &'static str> {
        WordList::from(self).phrases()
    }
}
