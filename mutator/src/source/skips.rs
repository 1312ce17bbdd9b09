//! Reads the comments that tell mutate to skip some code.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Kind, Node, SourceFile};

const MARKER: &str = "mutate: skip";

/// One comment, and the code that it keeps mutants out of.
#[derive(Clone, Debug)]
pub struct SkipComment<'w> {
    pub line: usize,
    /// The names in brackets after the marker; empty for every operator.
    pub operators: Vec<&'w str>,
    /// Absent where the comment stands by no function, statement, arm or field.
    pub code: Option<Range<usize>>,
}

impl SkipComment<'_> {
    pub fn covers(&self, operator: &str, offset: usize) -> bool {
        self.code
            .as_ref()
            .is_some_and(|code| code.contains(&offset))
            && (self.operators.is_empty() || self.operators.contains(&operator))
    }
}

impl SourceFile {
    pub fn skip_comments(&self) -> Vec<SkipComment<'_>> {
        self.text
            .match_indices(MARKER)
            .filter_map(|(offset, _)| self.skip_comment(offset))
            .collect()
    }

    fn skip_comment(&self, marker: usize) -> Option<SkipComment<'_>> {
        let line_start = self.line_start(marker);
        let before = self.text[line_start..marker]
            .trim_end()
            .strip_suffix("//")?;
        let is_text = self
            .all_nodes()
            .any(|node| node.is(Kind::Literal) && node.range().contains(&marker));
        if is_text || before.ends_with('/') || self.is_test_code(marker) {
            return None;
        }
        let rest = self.text[marker + MARKER.len()..]
            .lines()
            .next()
            .unwrap_or("");
        let list = rest
            .strip_prefix('(')
            .map(|list| list.split(')').next().unwrap_or(list));
        let from = if before.trim().is_empty() {
            marker + MARKER.len() + rest.len()
        } else {
            line_start
        };
        Some(SkipComment {
            line: self.line_of(marker),
            operators: list
                .into_iter()
                .flat_map(|list| list.split(','))
                .map(str::trim)
                .collect(),
            code: self.first_node_from(from).map(Node::range),
        })
    }

    fn all_nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.nodes.len() as u32).map(|index| Node { file: self, index })
    }

    /// The largest node that starts next, unless another item or the end of a block comes first.
    fn first_node_from(&self, offset: usize) -> Option<Node<'_>> {
        let later = self.all_nodes().filter(|node| node.range().start >= offset);
        let next = later.min_by_key(|node| (node.range().start, Reverse(node.range().end)))?;
        let mut between = self.text[offset..next.range().start]
            .lines()
            .map(str::trim_start);
        between
            .all(|line| line.starts_with(['/', '#']) || !line.contains(['{', '}', ';']))
            .then_some(next)
    }
}
