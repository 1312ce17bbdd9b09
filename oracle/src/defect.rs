//! A defect in a concrete run, and the findings that count as reporting it.

use std::fmt::{self, Debug};

/// Something that went wrong in a concrete run, and the findings that count as reporting it.
#[must_use = "give the defect to `Path::defect`"]
pub struct Defect<L> {
    what: String,
    codes: Vec<String>,
    place: Place<L>,
}

enum Place<L> {
    Anywhere,
    OneOf(Vec<L>),
    ByRule(String, Box<dyn Fn(&L) -> bool>),
}

impl<L> Defect<L> {
    /// A defect that needs a finding with any of these codes, at any point.
    pub fn new(what: impl ToString, codes: impl IntoIterator<Item = impl ToString>) -> Self {
        let codes = codes.into_iter().map(|code| code.to_string()).collect();
        Self {
            what: what.to_string(),
            codes,
            place: Place::Anywhere,
        }
    }

    /// The finding must be at this point.
    pub fn at(self, point: L) -> Self {
        self.at_any([point])
    }

    /// The finding must be at one of these points, as a leak may be at the acquisition or the exit.
    pub fn at_any(self, points: impl IntoIterator<Item = L>) -> Self {
        Self {
            place: Place::OneOf(points.into_iter().collect()),
            ..self
        }
    }

    /// The finding must be at a point that `accepts` takes. `rule` says so in words, for reports.
    pub fn placed(self, rule: impl ToString, accepts: impl Fn(&L) -> bool + 'static) -> Self {
        Self {
            place: Place::ByRule(rule.to_string(), Box::new(accepts)),
            ..self
        }
    }

    pub(crate) fn is_reported_by(&self, (code, point): &(String, L)) -> bool
    where
        L: PartialEq,
    {
        self.codes.contains(code)
            && match &self.place {
                Place::Anywhere => true,
                Place::OneOf(points) => points.contains(point),
                Place::ByRule(_, accepts) => accepts(point),
            }
    }
}

impl<L: Debug> Defect<L> {
    pub(crate) fn describe(&self) -> String {
        format!("{}, which needs {}", self.what, self.codes.join(" or "))
    }

    pub(crate) fn describe_place(&self) -> Option<String> {
        match &self.place {
            Place::Anywhere => None,
            Place::OneOf(points) => Some(
                points
                    .iter()
                    .map(|point| format!("{point:?}"))
                    .collect::<Vec<_>>()
                    .join(" or "),
            ),
            Place::ByRule(rule, _) => Some(rule.clone()),
        }
    }
}

impl<L: Debug> Debug for Defect<L> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Defect")
            .field("what", &self.what)
            .field("codes", &self.codes)
            .field("place", &self.describe_place())
            .finish()
    }
}
