//! One fault, as plain data.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::{Edit, EditError, Signature, apply_edits, digest};

/// Says which fault a mutant is. It holds no line number and no body text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MutantId(String);

impl MutantId {
    const HEX_DIGITS: usize = 12;

    /// `ordinal` counts, from 0 and in source order, mutants whose other parts are all equal.
    pub fn new(
        package: &str,
        function: &str,
        operator: &str,
        variant: &str,
        target: &str,
        ordinal: u32,
    ) -> Self {
        let ordinal = ordinal.to_string();
        let hash = digest([package, function, operator, variant, target, &ordinal]);
        Self(hash[..Self::HEX_DIGITS].to_owned())
    }

    /// Whether `text` is spelled like a whole id.
    pub fn is_well_formed(text: &str) -> bool {
        let is_digit = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
        text.len() == Self::HEX_DIGITS && text.bytes().all(is_digit)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for MutantId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.0)
    }
}

/// One soundness fault in one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mutant {
    pub id: MutantId,
    pub operator: String,
    /// Relative to the cargo workspace root, with forward slashes.
    pub file: String,
    /// Where the first edit starts. Lines and columns count from 1, columns in characters.
    pub line: usize,
    pub column: usize,
    /// Just past the end of the last edit.
    pub end_line: usize,
    pub end_column: usize,
    /// The qualified item, with its module, type and trait.
    pub function: String,
    #[serde(default)]
    pub signature: Signature,
    /// A sentence that says what is now wrong.
    pub description: String,
    pub package: String,
    /// Which of the operator's ways of breaking a site this is.
    pub variant: String,
    /// The field, operand or arm that the fault is about.
    pub target: String,
    /// The ordinal in the id.
    pub ordinal: u32,
    /// Hash of the function's body: the same after a reformat, a move or a rename.
    pub body_hash: String,
    /// Hash of the statement, field or arm that the edits touch, normalised like `body_hash`.
    pub site_hash: String,
    /// The catalogue version that first made this kind of mutant.
    pub since: u32,
    /// What a reviewer should know, such as "the field is never read".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip)]
    pub edits: Vec<Edit>,
    /// Absent where no run-time switch can hold the edits, as in a static's initialiser.
    #[serde(skip)]
    pub switch: Option<Switch>,
    /// The predicate of every `#[cfg(…)]` between the top of the file and the site.
    #[serde(skip)]
    pub cfg: Vec<String>,
}

/// How a mutant was found.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Tier {
    /// At a site whose role was recognised, so the edit is known to lose facts.
    #[default]
    Named,
    /// Anywhere in the core, by the shape of the code alone.
    Wide,
}

impl fmt::Display for Tier {
    /// The same spelling as in JSON.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

impl Mutant {
    pub fn tier(&self) -> Tier {
        match self.variant.starts_with("wide-") {
            true => Tier::Wide,
            false => Tier::Named,
        }
    }

    /// The whole of the file, given its pristine text, with this fault written in.
    pub fn apply_to(&self, pristine: &str) -> Result<String, EditError> {
        apply_edits(pristine, 0..pristine.len(), &self.edits)
    }
}

/// The syntax node round a mutant's edits that `if active { mutated } else { original }` can replace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switch {
    pub range: Range<usize>,
    pub kind: SwitchKind,
    pub in_const_fn: bool,
}

/// A cheaper switch for a mutant that sends one case of a `match` elsewhere: the arm
/// `PATTERN if active => BODY,`, inserted at `offset`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArmSwitch {
    pub offset: usize,
    pub pattern: String,
    pub body: String,
}

impl ArmSwitch {
    pub fn new(offset: usize, pattern: String, body: String) -> Self {
        Self {
            offset,
            pattern,
            body,
        }
    }
}

/// Ordered from the outside in, for nodes that share one range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SwitchKind {
    /// One or more whole statements of type `()` that bind no name, with their semicolons.
    Statement,
    /// An expression that is used for its value, not as a place.
    Expression,
    /// A block, with its braces.
    Block,
}

/// An operator's entry in the catalogue.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct OperatorInfo {
    pub name: &'static str,
    /// The fault, in one line.
    pub summary: &'static str,
    /// The manual's section on it, in Markdown without a heading.
    pub documentation: &'static str,
    /// Why it does not apply where it has no site, such as "no widening was found".
    pub absent: &'static str,
    /// The law or kind of program that would expose the fault.
    pub exposed_by: &'static str,
}

/// Tells the analyzer's own code from its tests, to place a panic.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestCode {
    /// Every file of the analyzer proper, with the lines in it that are test code.
    pub lines_by_analyzer_file: BTreeMap<String, Vec<RangeInclusive<usize>>>,
}

impl TestCode {
    pub fn is_analyzer_code(&self, file: &str, line: usize) -> bool {
        let test_lines = self.lines_by_analyzer_file.get(file);
        test_lines.is_some_and(|ranges| !ranges.iter().any(|range| range.contains(&line)))
    }
}
