//! Soundness oracles for static analyzers, for use in ordinary tests.
//!
//! An oracle compares what an analysis claims with what really happens. You supply both sides as
//! closures over your own types; no check computes its expected result with the code under test.
//!
//! | To check | Start from |
//! |---|---|
//! | A join, widening, meet, order or transfer function | [`Domain`] |
//! | The abstract state at each program point | [`Programs::check_states`] |
//! | An analyzer that exposes only findings | [`Programs::check_findings`] |
//! | A checker that licenses an optimisation | [`Programs::check_agreement`] |
//!
//! Every check is deterministic and returns a [`Report`]. End a test with
//! [`Report::assert_pass`], which prints a counterexample in the form that `mutate` reads.
//!
//! The crate builds on Rust 1.76. Its only dependency is for `Grammar::random`, under the default
//! feature `random`.
//!
//! ```
//! use mutate_oracle::{Domain, Outcome, integers_around};
//!
//! let intervals = [(0, 0), (0, 2), (-1, 1)];
//! let domain = Domain::new(intervals, integers_around(-1..=2), |&(low, high), value: &i32| {
//!     (low..=high).contains(value)
//! });
//! domain.join(|a, b| (a.0.min(b.0), a.1.max(b.1))).assert_pass();
//!
//! let faulty = domain.join(|a, b| (a.0.min(b.0), a.1));
//! assert_eq!(faulty.outcome(), Outcome::Unsound);
//! assert_eq!(faulty.counterexample().unwrap().concrete.as_deref(), Some("1"));
//! ```

#![warn(missing_docs)]

mod agreement;
mod budget;
mod counterexample;
mod defect;
mod derivation;
mod domain;
mod driver;
mod findings;
mod grammar;
mod json;
mod machine;
mod optional_laws;
mod probes;
mod programs;
mod report;
mod rules;
mod states;
mod stop;

pub use agreement::Behaviour;
pub use budget::Budget;
pub use counterexample::{Counterexample, Stage};
pub use defect::Defect;
pub use domain::Domain;
pub use grammar::Grammar;
pub use machine::{Machine, Path};
pub use probes::integers_around;
pub use programs::Programs;
pub use report::{Outcome, Report};
pub use rules::{Position, Rule};
pub use stop::Stop;
