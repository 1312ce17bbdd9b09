//! The core: the code that does the analysis, where wide mutants are made.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{Mutant, MutantId};

/// Which files are the core, and who decided.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Core {
    /// Whether the user named it. Otherwise it is guessed.
    pub named: bool,
    /// Files, directories or globs, from the workspace root. Empty where nothing was guessed.
    pub paths: Vec<String>,
    /// The files and directories outside the core that look most like analysis code, best first.
    pub candidates: Vec<String>,
}

/// What the core holds, and what lies just outside it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CoreInventory {
    #[serde(flatten)]
    pub core: Core,
    /// Every function of the core that has a body, in file and line order.
    pub functions: Vec<CoreFunction>,
    /// The files outside the core that came nearest, best first.
    pub outside: Vec<OutsideFile>,
    pub unjoined_fields: Vec<UnjoinedField>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CoreFunction {
    pub package: String,
    /// Spelled as in [`Mutant::function`].
    pub function: String,
    pub file: String,
    pub line: usize,
    pub end_line: usize,
    /// How many mutants of each tier it has.
    pub named: usize,
    pub wide: usize,
    /// Why the whole function is left out, such as "it formats text".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_out: Option<String>,
    /// The lines of its body on which code starts. Comments, lone brackets, logging and assertions are not among them.
    #[serde(skip)]
    pub code_lines: Vec<usize>,
    #[serde(skip)]
    pub arms: Vec<MatchArm>,
}

/// One arm of a `match` in the core.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MatchArm {
    /// The pattern's source text, on one line.
    pub pattern: String,
    /// From the pattern to the end of the body.
    pub lines: RangeInclusive<usize>,
    /// Whether the body does nothing: `{}` or `()`.
    pub is_empty: bool,
    /// A change to the arm's body that leaves its behaviour alone. Judged like a mutant, it is
    /// `not-reached` exactly when no test runs the arm. It is never listed or reported as a mutant.
    pub probe: Option<Mutant>,
}

impl MatchArm {
    pub fn new(
        pattern: String,
        lines: RangeInclusive<usize>,
        is_empty: bool,
        probe: Option<Mutant>,
    ) -> Self {
        Self {
            pattern,
            lines,
            is_empty,
            probe,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OutsideFile {
    pub file: String,
    /// The lines of its functions.
    pub lines: usize,
    /// What in it resembles analysis code, and why that was not enough.
    pub reason: String,
}

impl OutsideFile {
    pub fn new(file: &str, lines: usize, reason: String) -> Self {
        Self {
            file: file.to_owned(),
            lines,
            reason,
        }
    }
}

/// A field of a domain type that its join takes from one operand only, or from neither.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct UnjoinedField {
    pub package: String,
    /// The type that has the field.
    pub domain: String,
    pub field: String,
    /// The join, spelled as in [`Mutant::function`], and its place.
    pub function: String,
    pub file: String,
    pub line: usize,
    /// The one operand that the field comes from. Absent where it comes from neither.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub taken_from: Option<String>,
}

impl UnjoinedField {
    /// A stand-in with no edit, so that the field has an id and can be reviewed like a lost site.
    /// `body_hash` is that of the join.
    pub fn as_row(&self, body_hash: String) -> Mutant {
        let (operator, variant) = ("join-drop", "unjoined-field");
        Mutant {
            id: MutantId::new(
                &self.package,
                &self.function,
                operator,
                variant,
                &self.field,
                0,
            ),
            operator: operator.to_owned(),
            file: self.file.clone(),
            line: self.line,
            column: 1,
            end_line: self.line,
            end_column: 1,
            function: self.function.clone(),
            signature: Default::default(),
            description: format!("the join leaves out `{}`", self.field),
            package: self.package.clone(),
            variant: variant.to_owned(),
            target: self.field.clone(),
            ordinal: 0,
            body_hash,
            site_hash: String::new(),
            since: 1,
            note: None,
            edits: Vec::new(),
            switch: None,
            cfg: Vec::new(),
        }
    }
}
