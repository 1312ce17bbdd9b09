//! The statements that a grammar offers at one position of a program.

use std::fmt::{self, Debug};
use std::rc::Rc;

/// The user's closure, and the kinds of the names that are in scope from the start.
pub(crate) struct Rules<S> {
    pub(crate) offer: Offer<S>,
    pub(crate) given: Vec<&'static str>,
}

type Offer<S> = Rc<dyn Fn(&mut Position<S>)>;

impl<S> Clone for Rules<S> {
    fn clone(&self) -> Self {
        Self {
            offer: Rc::clone(&self.offer),
            given: self.given.clone(),
        }
    }
}

/// A place for one statement: what is in scope there, and the statements offered for it.
#[derive(Debug)]
pub struct Position<S> {
    pub(crate) scope: Vec<(&'static str, usize)>,
    pub(crate) fresh: usize,
    pub(crate) depth: usize,
    pub(crate) offered: Vec<Rule<S>>,
}

impl<S> Position<S> {
    /// The names of this kind that are in scope, the oldest first.
    pub fn names(&self, kind: &str) -> Vec<usize> {
        self.scope
            .iter()
            .filter(|(declared, _)| *declared == kind)
            .map(|(_, name)| *name)
            .collect()
    }

    /// The name that a statement here [declares](Rule::declares) or [binds](Rule::binds).
    pub fn fresh(&self) -> usize {
        self.fresh
    }

    /// How many blocks enclose this position.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Offers a statement that holds no others.
    pub fn statement(&mut self, statement: S) -> &mut Rule<S> {
        self.offer(statement, 0, None)
    }

    /// Offers a statement that holds `N` blocks, each a scope of its own.
    pub fn nested<const N: usize>(
        &mut self,
        build: impl Fn([Vec<S>; N]) -> S + 'static,
    ) -> &mut Rule<S> {
        let build = move |blocks: Vec<Vec<S>>| {
            let mut blocks = blocks.into_iter();
            build(std::array::from_fn(|_| blocks.next().unwrap_or_default()))
        };
        self.offer(build(Vec::new()), N, Some(Box::new(build)))
    }

    fn offer(&mut self, bare: S, blocks: usize, build: Option<Build<S>>) -> &mut Rule<S> {
        let (name, index) = (self.fresh, self.offered.len());
        self.offered.push(Rule {
            bare,
            blocks,
            build,
            name,
            declares: None,
            binds: None,
            ends_block: false,
        });
        &mut self.offered[index]
    }
}

type Build<S> = Box<dyn Fn(Vec<Vec<S>>) -> S>;

/// A statement on offer, and what it does to the scope.
pub struct Rule<S> {
    /// The statement with its blocks empty, by which it is recognised at another position.
    pub(crate) bare: S,
    pub(crate) blocks: usize,
    pub(crate) build: Option<Build<S>>,
    pub(crate) name: usize,
    pub(crate) declares: Option<&'static str>,
    pub(crate) binds: Option<&'static str>,
    pub(crate) ends_block: bool,
}

impl<S> Rule<S> {
    /// The fresh name is in scope after the statement, with this kind.
    pub fn declares(&mut self, kind: &'static str) -> &mut Self {
        self.declares = Some(kind);
        self
    }

    /// The fresh name is in scope inside the statement's blocks, with this kind.
    ///
    /// A loop can bind a name of kind `"loop"`, so that `break` is offered only inside one.
    pub fn binds(&mut self, kind: &'static str) -> &mut Self {
        self.binds = Some(kind);
        self
    }

    /// Nothing follows the statement in its block, as after a `return`.
    pub fn ends_block(&mut self) -> &mut Self {
        self.ends_block = true;
        self
    }
}

impl<S: Debug> Debug for Rule<S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Rule").field(&self.bare).finish()
    }
}
