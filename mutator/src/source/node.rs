//! A compact syntax tree of function bodies, in which every node is a kind, a name and a byte range.
//!
//! syn's trees are too large to keep for a whole workspace, cannot cross threads and have no
//! parent links. Nodes lie in source order, so a node's descendants are the run that follows it.

use std::ops::Range;
use std::{fmt, iter, ptr};

use super::file::{NO_NODE, NodeData};
use super::{Kind, SourceFile, Ty};

/// A piece of syntax. Two nodes are equal when they are the same piece of the same file.
#[derive(Clone, Copy)]
pub struct Node<'w> {
    pub(crate) file: &'w SourceFile,
    pub(crate) index: u32,
}

impl<'w> Node<'w> {
    fn data(self) -> &'w NodeData {
        &self.file.nodes[self.index as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { index, ..self }
    }

    fn linked(self, index: u32) -> Option<Self> {
        (index != NO_NODE).then(|| self.at(index))
    }

    pub fn kind(self) -> Kind {
        self.data().kind
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    /// See [`Kind`]. Empty where the kind has no name.
    pub fn name(self) -> &'w str {
        &self.file.text[self.name_range()]
    }

    pub fn name_range(self) -> Range<usize> {
        let start = self.data().name_start as usize;
        start..start + usize::from(self.data().name_len)
    }

    pub fn range(self) -> Range<usize> {
        self.data().start as usize..self.data().end as usize
    }

    pub fn text(self) -> &'w str {
        &self.file.text[self.range()]
    }

    pub fn file(self) -> &'w SourceFile {
        self.file
    }

    pub fn line(self) -> usize {
        self.file.line_of(self.range().start)
    }

    pub fn parent(self) -> Option<Self> {
        self.linked(self.data().parent)
    }

    /// From the parent up to the function.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        iter::successors(self.parent(), |node| node.parent())
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let first = (self.index + 1 < self.data().after).then(|| self.at(self.index + 1));
        iter::successors(first, |child| child.next_sibling())
    }

    pub fn child(self, position: usize) -> Option<Self> {
        self.children().nth(position)
    }

    pub fn last_child(self) -> Option<Self> {
        self.children().last()
    }

    pub fn next_sibling(self) -> Option<Self> {
        let after = self.data().after;
        (after < self.parent()?.data().after).then(|| self.at(after))
    }

    /// This node and everything in it, in source order.
    pub fn walk(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (self.index..self.data().after).map(move |index| self.at(index))
    }

    /// The nodes of one kind in [`walk`](Self::walk).
    pub fn all(self, kind: Kind) -> impl Iterator<Item = Self> {
        self.walk().filter(move |node| node.is(kind))
    }

    /// True of a node and itself.
    pub fn contains(self, other: Self) -> bool {
        ptr::eq(self.file, other.file) && (self.index..self.data().after).contains(&other.index)
    }

    /// The `Binding` that declares the local or parameter that this path names.
    pub fn binding(self) -> Option<Self> {
        self.linked(self.data().binding)
    }

    /// The type written after this pattern.
    pub fn declared_type(self) -> Option<&'w Ty> {
        self.file.declared_types.get(&self.index)
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.file, other.file) && self.index == other.index
    }
}

impl Eq for Node<'_> {}

impl std::hash::Hash for Node<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (ptr::from_ref(self.file), self.index).hash(state);
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?} `{}`", self.kind(), self.text())
    }
}
