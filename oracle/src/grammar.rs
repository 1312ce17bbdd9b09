//! A small grammar over the user's own statements, with scoped names.

use std::fmt::{self, Debug};
use std::rc::Rc;

use crate::derivation::Derivation;
use crate::programs::{Case, Programs};
use crate::rules::{Position, Rules};

/// Says which statements `S` may stand at each position. A program is a `Vec<S>`.
///
/// Names are numbers, which the grammar hands out and keeps in scope until their block ends.
/// Neither generating nor shrinking ever makes a statement that the rules do not offer where it
/// stands. A name is declared once in a program; a shrunk program's names may have gaps.
///
/// ```
/// use mutate_oracle::Grammar;
///
/// #[derive(Clone, Debug, PartialEq)]
/// enum Statement {
///     Open(usize),
///     Close(usize),
///     If(Vec<Statement>, Vec<Statement>),
/// }
///
/// let grammar = Grammar::new(|at| {
///     at.statement(Statement::Open(at.fresh())).declares("file");
///     for file in at.names("file") {
///         at.statement(Statement::Close(file));
///     }
///     at.nested(|[then, otherwise]| Statement::If(then, otherwise));
/// });
/// # #[cfg(feature = "random")]
/// let programs = grammar.up_to(4).and(grammar.random(100, 12, 1));
/// ```
pub struct Grammar<S> {
    rules: Rules<S>,
}

impl<S: Clone + PartialEq + Debug + 'static> Grammar<S> {
    /// `rules` is called for each position, and offers the statements that may stand there.
    pub fn new(rules: impl Fn(&mut Position<S>) + 'static) -> Self {
        let (offer, given) = (Rc::new(rules), Vec::new());
        Self {
            rules: Rules { offer, given },
        }
    }

    /// Puts a name of this kind in scope from the start, like a parameter: 0, then 1, and so on.
    #[must_use]
    pub fn given(mut self, kind: &'static str) -> Self {
        self.rules.given.push(kind);
        self
    }

    /// Every program of at most this many statements, nested ones included, the shortest first.
    pub fn up_to(&self, statements: usize) -> Programs<Vec<S>> {
        let start = Derivation::new(self.rules.clone());
        let bounds = format!("every program of up to {statements} statements");
        Programs::new(bounds, move |visit| {
            (0..=statements)
                .try_for_each(|size| start.each_completion(size, &mut |whole| visit(case(whole))))
        })
    }

    /// `count` random programs of this many statements, or fewer where the rules let one go no further.
    ///
    /// The same seed gives the same programs. This needs the default feature `random`.
    #[cfg(feature = "random")]
    pub fn random(&self, count: usize, statements: usize, seed: u64) -> Programs<Vec<S>> {
        use rand_chacha::rand_core::{RngCore, SeedableRng};

        let start = Derivation::new(self.rules.clone());
        let bounds =
            format!("{count} random programs of up to {statements} statements, seed {seed}");
        Programs::new(bounds, move |visit| {
            let key = std::array::from_fn(|at| seed.to_le_bytes()[at % 8]);
            let mut rng = rand_chacha::ChaCha20Rng::from_seed(key);
            let mut below = |bound: usize| rng.next_u32() as usize % bound;
            (0..count)
                .try_for_each(|_| visit(case(start.random_completion(statements, &mut below))))
        })
    }
}

fn case<S: Clone + PartialEq + Debug + 'static>(whole: Derivation<S>) -> Case<Vec<S>> {
    Case {
        program: whole.program(),
        smaller: Box::new(move || Box::new(whole.smaller().map(case))),
    }
}

impl<S> Clone for Grammar<S> {
    fn clone(&self) -> Self {
        Self {
            rules: self.rules.clone(),
        }
    }
}

impl<S> Debug for Grammar<S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Grammar")
            .field("given", &self.rules.given)
            .finish_non_exhaustive()
    }
}
