//! The ways in which a closure ends without a full answer: by saying so, or by a panic.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::budget::EXHAUSTED;
use crate::counterexample::row;
use crate::report::Verdict;

/// Why a concrete run or an analysis ended early. Pass those from [`Path`](crate::Path) on with `?`.
#[derive(Clone, Debug)]
pub struct Stop(pub(crate) Cause);

#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// Another path goes on from the same state.
    Seen,
    Incomplete(String),
    Unmodeled(String),
    Broken(String),
}

impl Stop {
    /// The program is outside the machine's subset, or the analyzer's front end rejects it.
    pub fn unmodeled(why: impl ToString) -> Self {
        Self(Cause::Unmodeled(why.to_string()))
    }

    /// The work was cut short, and said so.
    pub fn incomplete(why: impl ToString) -> Self {
        Self(Cause::Incomplete(why.to_string()))
    }

    /// The oracle itself failed, as when a tool that it runs is missing.
    pub fn broken(why: impl ToString) -> Self {
        Self(Cause::Broken(why.to_string()))
    }

    pub(crate) fn into_verdict(self) -> Verdict {
        match self.0 {
            Cause::Seen => Verdict::Broken("a path's `Stop` was used outside its machine".into()),
            Cause::Incomplete(why) => Verdict::Incomplete(why),
            Cause::Unmodeled(why) => Verdict::Unmodeled(why),
            Cause::Broken(why) => Verdict::Broken(why),
        }
    }
}

/// Runs one of the user's concrete closures. Its panic is the oracle's error, not the analysis's.
pub(crate) fn run_concrete<T>(
    part: &str,
    run: impl FnOnce() -> Result<T, Stop>,
) -> Result<T, Stop> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        Err(Stop::broken(format!(
            "{part} panicked: {}",
            message(&*panic)
        )))
    })
}

/// Ends the case that [`catch_stops`] is judging.
pub(crate) fn stop_case(stop: Stop) -> ! {
    resume_unwind(Box::new(stop))
}

/// Judges one case. A panic in the code under test goes on to fail the test, with its case named.
pub(crate) fn catch_stops(
    judge: impl FnOnce() -> Verdict,
    case: impl FnOnce() -> String,
) -> Verdict {
    catch_unwind(AssertUnwindSafe(judge)).unwrap_or_else(|panic| {
        if let Some(stop) = panic.downcast_ref::<Stop>() {
            return stop.clone().into_verdict();
        }
        let why = message(&*panic);
        if why.starts_with(EXHAUSTED) {
            return Verdict::Diverged(why.to_owned());
        }
        eprintln!("{}", row("panicked on", &case()));
        resume_unwind(panic)
    })
}

fn message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap_or("no message")
}
