//! Compares a reference semantics with an optimised one on the programs that a checker accepts.

use std::any::{Any, type_name};
use std::fmt::Debug;

use crate::counterexample::{Counterexample, Stage};
use crate::json::Json;
use crate::programs::Programs;
use crate::report::{Report, Verdict};
use crate::stop::{Stop, run_concrete};

/// What can be seen of one run. Give the parts that your language has, the same on both sides.
#[derive(Debug, Default)]
#[must_use]
pub struct Behaviour {
    trace: Option<Vec<Box<dyn Observation>>>,
    status: Option<Box<dyn Observation>>,
    result: Option<Box<dyn Observation>>,
    state: Option<Box<dyn Observation>>,
    identities: Option<Box<dyn Observation>>,
}

trait Observation: Any + Debug {
    /// `None` where the two differ in type.
    fn equals(&self, other: &dyn Observation) -> Option<bool>;
    fn type_name(&self) -> &'static str;
    /// Casting to a supertrait needs Rust 1.86.
    fn as_any(&self) -> &dyn Any;
}

impl<T: Any + Debug + PartialEq> Observation for T {
    fn equals(&self, other: &dyn Observation) -> Option<bool> {
        other
            .as_any()
            .downcast_ref::<T>()
            .map(|other| self == other)
    }

    fn type_name(&self) -> &'static str {
        type_name::<T>()
    }

    fn as_any(&self) -> &dyn Any {
        self
    }
}

impl Behaviour {
    /// A behaviour with no parts.
    pub fn new() -> Self {
        Self::default()
    }

    /// The value that the run gave.
    pub fn result(self, result: impl PartialEq + Debug + 'static) -> Self {
        Self {
            result: Some(Box::new(result)),
            ..self
        }
    }

    /// What is still reachable when the run ends.
    pub fn state(self, state: impl PartialEq + Debug + 'static) -> Self {
        Self {
            state: Some(Box::new(state)),
            ..self
        }
    }

    /// The run's visible events, in order.
    pub fn trace(self, events: impl IntoIterator<Item = impl PartialEq + Debug + 'static>) -> Self {
        let events = events
            .into_iter()
            .map(|event| Box::new(event) as Box<dyn Observation>);
        Self {
            trace: Some(events.collect()),
            ..self
        }
    }

    /// How the run ended, such as normally or by a trap.
    pub fn status(self, status: impl PartialEq + Debug + 'static) -> Self {
        Self {
            status: Some(Box::new(status)),
            ..self
        }
    }

    /// The identities of the objects that the program can tell apart, such as their addresses.
    ///
    /// Only which of them are the same is compared, so the two sides may number them differently.
    pub fn identities(self, identities: impl IntoIterator<Item = impl PartialEq>) -> Self {
        let all: Vec<_> = identities.into_iter().collect();
        let first_equal = |(at, identity)| {
            all[..at]
                .iter()
                .position(|other| other == identity)
                .unwrap_or(at)
        };
        let pattern: Vec<usize> = all.iter().enumerate().map(first_equal).collect();
        Self {
            identities: Some(Box::new(pattern)),
            ..self
        }
    }

    fn parts(&self) -> [(&'static str, Option<&dyn Observation>); 4] {
        [
            ("status", self.status.as_deref()),
            ("result", self.result.as_deref()),
            ("state", self.state.as_deref()),
            ("identities", self.identities.as_deref()),
        ]
    }

    fn to_json(&self) -> Json {
        let parts = self.parts().into_iter();
        let parts = parts.filter_map(|(name, part)| Some((name, Json::debug(&part?))));
        let events = (self.trace.iter()).map(|events| Json::array(events.iter().map(Json::debug)));
        Json::object(parts.chain(events.map(|events| ("trace", events))))
    }
}

impl<P> Programs<P> {
    /// Checks that each program which the checker `accepts` behaves the same under both semantics.
    ///
    /// The first difference is reported: in the trace, then the status, result, state and identities.
    /// A check that accepted no program is vacuous, and fails. A panic in `reference` is an INFRA-ERROR.
    pub fn check_agreement(
        &self,
        accepts: impl Fn(&P) -> bool,
        reference: impl Fn(&P) -> Result<Behaviour, Stop>,
        optimised: impl Fn(&P) -> Result<Behaviour, Stop>,
    ) -> Report {
        self.run(
            "accepted programs behave as the reference does",
            "",
            &|program, trace| {
                if !accepts(program) {
                    return Ok(Verdict::Rejected);
                }
                let expected = run_concrete("the reference semantics", || reference(program))
                    .map_err(Stop::into_verdict)?;
                trace.note("reference", || expected.to_json());
                let actual = optimised(program).map_err(Stop::into_verdict)?;
                trace.note("optimised", || actual.to_json());
                compare(&expected, &actual)
            },
        )
    }
}

fn compare(expected: &Behaviour, actual: &Behaviour) -> Result<Verdict, Verdict> {
    let one_sided =
        |part: &str| Verdict::Broken(format!("only one of the two semantics gives its {part}"));
    let mut exercised = false;
    match (&expected.trace, &actual.trace) {
        (Some(expected), Some(actual)) => {
            for at in 0..expected.len().max(actual.len()) {
                let [expected, actual] =
                    [expected, actual].map(|events| events.get(at).map(Box::as_ref));
                require_equal(
                    || format!("event {} of the trace", at + 1),
                    expected,
                    actual,
                )?;
                exercised = true;
            }
        }
        (None, None) => {}
        _ => return Err(one_sided("trace")),
    }
    for ((name, expected), (_, actual)) in expected.parts().into_iter().zip(actual.parts()) {
        if expected.is_some() != actual.is_some() {
            return Err(one_sided(name));
        }
        require_equal(|| format!("the {name}"), expected, actual)?;
        exercised |= expected.is_some();
    }
    Ok(Verdict::exact(exercised))
}

fn require_equal(
    point: impl Fn() -> String,
    expected: Option<&dyn Observation>,
    actual: Option<&dyn Observation>,
) -> Result<(), Verdict> {
    let is_equal = match (expected, actual) {
        (Some(expected), Some(actual)) => expected.equals(actual).ok_or_else(|| {
            Verdict::Broken(format!(
                "{} is a {} in one semantics and a {} in the other",
                point(),
                expected.type_name(),
                actual.type_name()
            ))
        })?,
        _ => expected.is_none() && actual.is_none(),
    };
    if is_equal {
        return Ok(());
    }
    let show = |side: Option<&dyn Observation>| {
        side.map_or("nothing".to_owned(), |seen| format!("{seen:?}"))
    };
    let concrete = format!("{} when optimised", show(actual));
    let claimed = format!("accepted as equal to the reference's {}", show(expected));
    Err(Verdict::Unsound(
        Counterexample::new(Some(Stage::Checker), concrete, claimed).at(Some(point())),
    ))
}
