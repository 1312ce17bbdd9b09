//! One parsed source file, and the cargo targets that files belong to.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use super::{Kind, Ty};

pub(crate) const NO_NODE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(crate) struct NodeData {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
    pub name_start: u32,
    pub name_len: u16,
    pub parent: u32,
    /// The index just past the last descendant.
    pub after: u32,
    /// For a path that names a local, its `Binding`.
    pub binding: u32,
}

/// A library, binary or procedural macro of the workspace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub package: String,
    /// What the package's manifest says that it is.
    pub description: String,
    /// The absolute path of the crate's root file.
    pub root: PathBuf,
}

/// One file of the analyzer proper. Offsets count from its first byte, BOM included.
#[derive(Debug, Default)]
pub struct SourceFile {
    /// Relative to the workspace root, with forward slashes.
    pub path: String,
    /// The first package that reaches it.
    pub package: String,
    pub text: String,
    pub(crate) nodes: Vec<NodeData>,
    pub(crate) declared_types: HashMap<u32, Ty>,
    pub(crate) line_starts: Vec<u32>,
    /// Each `#[cfg]` predicate with the code that it governs.
    pub(crate) conditions: Vec<(Range<usize>, String)>,
    pub(crate) test_code: Vec<Range<usize>>,
    /// Macro definitions and calls that hold functions, each with its name.
    pub(crate) macro_items: Vec<(Range<usize>, String)>,
}

impl SourceFile {
    /// Counts from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts
            .partition_point(|&start| start as usize <= offset)
    }

    /// Where a macro's definition or call spells out `fn name`.
    pub fn function_in_a_macro(&self, name: &str) -> Option<usize> {
        let heading = format!("fn {name}");
        self.macro_items.iter().find_map(|(range, _)| {
            let code = &self.text[range.clone()];
            let is_whole = |at: &usize| {
                code[at + heading.len()..]
                    .trim_start()
                    .starts_with(['(', '<'])
            };
            let mut found = code.match_indices(&heading).map(|(at, _)| at);
            Some(range.start + found.find(is_whole)?)
        })
    }

    pub(crate) fn is_test_code(&self, offset: usize) -> bool {
        self.test_code.iter().any(|tests| tests.contains(&offset))
    }

    pub(crate) fn line_start(&self, offset: usize) -> usize {
        self.line_starts[self.line_of(offset) - 1] as usize
    }

    /// Counts characters, from 1.
    pub(crate) fn column_of(&self, offset: usize) -> usize {
        let before = &self.text[self.line_start(offset)..offset];
        before.trim_start_matches('\u{feff}').chars().count() + 1
    }
}

/// A file that the module tree names and that could not be taken in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnreadFile {
    pub file: String,
    pub line: usize,
    pub reason: String,
}
