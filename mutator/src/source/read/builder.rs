//! Grows a file's tree node by node, and links each use of a local to its declaration.
//!
//! Asking syn for a node's span prints the whole node, which is quadratic over a tree. So a node's
//! range is gathered here from its own first and last tokens and from its children.

use std::collections::HashMap;
use std::ops::Range;

use proc_macro2::Span;
use syn::Attribute;

use super::attributes;
use crate::source::file::{NO_NODE, NodeData};
use crate::source::{Kind, SourceFile, Ty};

pub(super) struct Builder<'s> {
    /// Everything of the file but its text.
    pub file: SourceFile,
    pub text: &'s str,
    /// The type that `Self` stands for.
    pub owner: Option<Ty>,
    /// The items met inside the function being built.
    pub nested_items: Vec<syn::Item>,
    open: u32,
    locals: HashMap<&'s str, Vec<u32>>,
    declared: Vec<&'s str>,
}

impl<'s> Builder<'s> {
    pub(super) fn new(text: &'s str) -> Self {
        Self {
            file: SourceFile::default(),
            text,
            owner: None,
            nested_items: Vec::new(),
            open: NO_NODE,
            locals: HashMap::new(),
            declared: Vec::new(),
        }
    }

    /// Adds a node whose tokens and children `fill` gives, and returns its index.
    pub(super) fn node(&mut self, kind: Kind, fill: impl FnOnce(&mut Self)) -> u32 {
        let index = self.file.nodes.len() as u32;
        let parent = std::mem::replace(&mut self.open, index);
        self.file.nodes.push(NodeData {
            kind,
            start: u32::MAX,
            end: 0,
            name_start: 0,
            name_len: 0,
            parent,
            after: index,
            binding: NO_NODE,
        });
        fill(self);
        let after = self.file.nodes.len() as u32;
        let node = self.current();
        node.after = after;
        node.start = node.start.min(node.end);
        self.open = parent;
        let range = self.range_of(index);
        if parent != NO_NODE && !range.is_empty() {
            self.cover(range);
        }
        index
    }

    fn current(&mut self) -> &mut NodeData {
        &mut self.file.nodes[self.open as usize]
    }

    pub(super) fn range_of(&self, index: u32) -> Range<usize> {
        let node = &self.file.nodes[index as usize];
        node.start as usize..node.end as usize
    }

    fn cover(&mut self, range: Range<usize>) {
        let node = self.current();
        node.start = node.start.min(range.start as u32);
        node.end = node.end.max(range.end as u32);
    }

    /// Stretches the open node over a token.
    pub(super) fn token(&mut self, span: Span) {
        self.cover(span.byte_range());
    }

    /// Stretches the open node over a token, and names it by that token.
    pub(super) fn name(&mut self, span: Span) {
        let range = span.byte_range();
        let node = self.current();
        node.name_start = range.start as u32;
        node.name_len = u16::try_from(range.len()).unwrap_or(0);
        self.cover(range);
    }

    /// Names the open node after another.
    pub(super) fn name_like(&mut self, other: u32) {
        let NodeData {
            name_start,
            name_len,
            ..
        } = self.file.nodes[other as usize];
        let node = self.current();
        (node.name_start, node.name_len) = (name_start, name_len);
    }

    fn name_of(&self, index: u32) -> &'s str {
        let node = &self.file.nodes[index as usize];
        &self.text[node.name_start as usize..][..usize::from(node.name_len)]
    }

    /// Adds a node that starts at its attributes, and records what they say of it.
    pub(super) fn attributed(
        &mut self,
        kind: Kind,
        attributes: &[Attribute],
        fill: impl FnOnce(&mut Self),
    ) {
        let index = self.node(kind, |builder| {
            attributes
                .iter()
                .for_each(|attribute| builder.token(attribute.pound_token.span));
            fill(builder);
        });
        self.govern(self.range_of(index), attributes);
    }

    pub(super) fn govern(&mut self, range: Range<usize>, attributes: &[Attribute]) {
        if attributes::is_test_code(attributes) {
            self.file.test_code.push(range.clone());
        }
        let predicates = attributes::predicates(attributes);
        self.file
            .conditions
            .extend(predicates.map(|predicate| (range.clone(), predicate)));
    }

    /// Forgets, afterwards, the locals that `fill` declares.
    pub(super) fn scoped(&mut self, fill: impl FnOnce(&mut Self)) {
        let outer = self.declared.len();
        fill(self);
        for name in self.declared.drain(outer..) {
            self.locals.get_mut(name).and_then(Vec::pop);
        }
    }

    /// Brings a pattern's names into scope. In an or-pattern the first alternative stands for all.
    pub(super) fn declare(&mut self, pattern: u32) {
        for index in (pattern..self.file.nodes[pattern as usize].after).rev() {
            if self.file.nodes[index as usize].kind == Kind::Binding {
                let name = self.name_of(index);
                self.locals.entry(name).or_default().push(index);
                self.declared.push(name);
            }
        }
    }

    /// Links the open path to the local of its name, if one is in scope.
    pub(super) fn resolve(&mut self) {
        let shadowing = self.locals.get(self.name_of(self.open));
        if let Some(&binding) = shadowing.and_then(|bindings| bindings.last()) {
            self.current().binding = binding;
        }
    }
}
