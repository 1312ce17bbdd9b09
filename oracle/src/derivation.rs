//! Builds a grammar's programs one statement at a time: all of them, random ones, or smaller ones.

use std::fmt::Debug;
use std::iter::once;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use crate::rules::{Position, Rule, Rules};

/// A program is a flat list: a statement, then the contents of each of its blocks and that block's end.
#[derive(Clone)]
enum Token<S> {
    Statement(Rc<Rule<S>>),
    EndOfBlock,
}

/// A statement whose blocks are being filled.
#[derive(Clone)]
struct Open<S> {
    rule: Rc<Rule<S>>,
    blocks_left: usize,
    outer_scope: usize,
}

/// The start of a program, with the scope at its end.
#[derive(Clone)]
pub(crate) struct Derivation<S> {
    rules: Rc<Rules<S>>,
    tokens: Vec<Token<S>>,
    scope: Vec<(&'static str, usize)>,
    open: Vec<Open<S>>,
    fresh: usize,
    block_is_over: bool,
}

impl<S: Clone + PartialEq + Debug + 'static> Derivation<S> {
    pub(crate) fn new(rules: impl Into<Rc<Rules<S>>>) -> Self {
        let rules = rules.into();
        Self {
            tokens: Vec::new(),
            scope: rules.given.iter().copied().zip(0..).collect(),
            open: Vec::new(),
            fresh: rules.given.len(),
            block_is_over: false,
            rules,
        }
    }

    fn offers(&self, fresh: usize) -> Vec<Rule<S>> {
        if self.block_is_over {
            return Vec::new();
        }
        let mut position = Position {
            scope: self.scope.clone(),
            fresh,
            depth: self.open.len(),
            offered: Vec::new(),
        };
        (self.rules.offer)(&mut position);
        position.offered
    }

    fn push(&mut self, rule: Rule<S>) {
        if rule.declares.or(rule.binds).is_some() {
            self.fresh = rule.name + 1;
        }
        let rule = Rc::new(rule);
        self.tokens.push(Token::Statement(Rc::clone(&rule)));
        self.enter_next_block(Open {
            blocks_left: rule.blocks,
            outer_scope: self.scope.len(),
            rule,
        });
    }

    fn end_block(&mut self) {
        if let Some(open) = self.open.pop() {
            self.tokens.push(Token::EndOfBlock);
            self.scope.truncate(open.outer_scope);
            self.enter_next_block(open);
        }
    }

    /// Moves past the statement if it has no block left.
    fn enter_next_block(&mut self, mut open: Open<S>) {
        let is_done = open.blocks_left == 0;
        let kind = if is_done {
            open.rule.declares
        } else {
            open.rule.binds
        };
        self.scope.extend(kind.map(|kind| (kind, open.rule.name)));
        self.block_is_over = is_done && open.rule.ends_block;
        if !is_done {
            open.blocks_left -= 1;
            self.open.push(open);
        }
    }

    fn closed(mut self) -> Self {
        while !self.open.is_empty() {
            self.end_block();
        }
        self
    }

    /// Visits each whole program that has exactly this many statements more.
    pub(crate) fn each_completion(
        &self,
        statements: usize,
        visit: &mut dyn FnMut(Self) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if statements == 0 {
            return visit(self.clone().closed());
        }
        for rule in self.offers(self.fresh) {
            let mut next = self.clone();
            next.push(rule);
            match statements {
                1 => visit(next.closed())?,
                _ => next.each_completion(statements - 1, visit)?,
            }
        }
        if self.open.is_empty() {
            return ControlFlow::Continue(());
        }
        let mut next = self.clone();
        next.end_block();
        next.each_completion(statements, visit)
    }

    /// `below` draws a number under its argument.
    #[cfg(feature = "random")]
    pub(crate) fn random_completion(
        &self,
        statements: usize,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Self {
        const ODDS_OF_ENDING_A_BLOCK: usize = 3;
        let mut whole = self.clone();
        let mut left = statements;
        while left > 0 {
            let mut offers = whole.offers(whole.fresh);
            let is_nested = !whole.open.is_empty();
            // An early `return` at the top would cut most programs short.
            if !is_nested && left > 1 && offers.iter().any(|rule| !rule.ends_block) {
                offers.retain(|rule| !rule.ends_block);
            }
            if is_nested && (offers.is_empty() || below(ODDS_OF_ENDING_A_BLOCK) == 0) {
                whole.end_block();
            } else if offers.is_empty() {
                break;
            } else {
                whole.push(offers.swap_remove(below(offers.len())));
                left -= 1;
            }
        }
        whole.closed()
    }

    pub(crate) fn program(&self) -> Vec<S> {
        build_block(&mut self.tokens.iter())
    }

    /// The programs made by deleting one statement, or by putting one of its blocks in its place.
    pub(crate) fn smaller(&self) -> impl Iterator<Item = Self> {
        let mut cuts = Vec::new();
        for start in 0..self.tokens.len() {
            if let Token::Statement(_) = self.tokens[start] {
                let (blocks, end) = extent(&self.tokens, start);
                cuts.extend(once(end..end).chain(blocks).map(|kept| (start, kept, end)));
            }
        }
        let (rules, tokens) = (Rc::clone(&self.rules), self.tokens.clone());
        cuts.into_iter().map(move |(start, kept, end)| {
            let rest = [&tokens[..start], &tokens[kept], &tokens[end..]].concat();
            Self::new(Rc::clone(&rules)).replay(&rest)
        })
    }

    /// Follows `tokens`, leaving out each statement that is no longer on offer where it stands.
    fn replay(mut self, tokens: &[Token<S>]) -> Self {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            at += 1;
            let Token::Statement(old) = token else {
                self.end_block();
                continue;
            };
            let is_same = |rule: &Rule<S>| rule.bare == old.bare && rule.blocks == old.blocks;
            match self.offers(old.name).into_iter().find(is_same) {
                Some(rule) => self.push(rule),
                None => at = extent(tokens, at - 1).1,
            }
        }
        self
    }
}

/// The contents of each block of the statement at `start`, and where the statement ends.
fn extent<S>(tokens: &[Token<S>], start: usize) -> (Vec<Range<usize>>, usize) {
    let mut blocks = Vec::new();
    let mut at = start + 1;
    if let Token::Statement(rule) = &tokens[start] {
        for _ in 0..rule.blocks {
            let first = at;
            while let Token::Statement(_) = tokens[at] {
                at = extent(tokens, at).1;
            }
            blocks.push(first..at);
            at += 1;
        }
    }
    (blocks, at)
}

fn build_block<S: Clone>(tokens: &mut std::slice::Iter<'_, Token<S>>) -> Vec<S> {
    let mut block = Vec::new();
    while let Some(Token::Statement(rule)) = tokens.next() {
        block.push(match &rule.build {
            Some(build) => build((0..rule.blocks).map(|_| build_block(tokens)).collect()),
            None => rule.bare.clone(),
        });
    }
    block
}
