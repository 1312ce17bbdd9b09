//! The evidence of unsoundness, for people and for `mutate`.

use std::fmt;

use crate::json::{Fields, Json};

/// The part of an analysis in which it first lost something that really happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// The analysis does not know a program point that a run reaches.
    Lowering,
    /// One step lost a result.
    Transfer,
    /// A merge lost an input.
    Join,
    /// The iteration, its order or its widening lost a state that a loop carries back.
    Fixpoint,
    /// A defect has no finding, or a program was wrongly accepted.
    Checker,
}

impl fmt::Display for Stage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Lowering => "lowering",
            Self::Transfer => "transfer",
            Self::Join => "join",
            Self::Fixpoint => "fixpoint",
            Self::Checker => "checker",
        })
    }
}

/// A case on which the analysis claims less than happens, and its first divergence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// The smallest input found that shows the fault.
    pub case: String,
    /// Where in the analysis the divergence arose, if the check can tell.
    pub stage: Option<Stage>,
    /// The program point.
    pub point: Option<String>,
    /// The concrete state that escaped.
    pub concrete: Option<String>,
    /// The abstract state that should have covered it.
    pub abstract_state: Option<String>,
}

impl Counterexample {
    /// A divergence whose case the caller fills in.
    pub(crate) fn new(stage: Option<Stage>, concrete: String, abstract_state: String) -> Self {
        Self {
            case: String::new(),
            stage,
            point: None,
            concrete: Some(concrete),
            abstract_state: Some(abstract_state),
        }
    }

    pub(crate) fn at(self, point: Option<String>) -> Self {
        Self { point, ..self }
    }

    pub(crate) fn on(self, case: String) -> Self {
        Self { case, ..self }
    }

    fn fields(&self) -> impl Iterator<Item = (&'static str, String)> {
        [
            ("case", Some(self.case.clone())),
            ("stage", self.stage.map(|stage| stage.to_string())),
            ("point", self.point.clone()),
            ("concrete", self.concrete.clone()),
            ("abstract", self.abstract_state.clone()),
        ]
        .into_iter()
        .filter_map(|(name, text)| Some((name, text?)))
    }

    /// The counterexample in format 1, as the manual describes it.
    pub(crate) fn json_fields(&self, check: &str) -> Fields {
        let mut fields = json_header(check);
        fields.extend(
            self.fields()
                .map(|(name, text)| (name, Json::string(&text))),
        );
        fields
    }
}

/// The members that every counterexample and trace has.
pub(crate) fn json_header(check: &str) -> Fields {
    Fields::from([("format", Json::number(1)), ("check", Json::string(check))])
}

impl fmt::Display for Counterexample {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows: Vec<_> = self.fields().map(|(name, text)| row(name, &text)).collect();
        out.write_str(&rows.join("\n"))
    }
}

/// A labelled row. Every line is indented, so that no text of the user's can pass for a marker.
pub(crate) fn row(label: &str, text: &str) -> String {
    let text = text.trim_end().replace('\n', &format!("\n{:14}", ""));
    format!("  {label:<12}{text}")
}
