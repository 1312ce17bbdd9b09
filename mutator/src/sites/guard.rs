//! The arms, conditions and loops that decide whether a piece of code runs.

use std::iter;

use crate::analyzer::Analyzer;
use crate::source::{Function, Kind, Node};
use crate::vocabulary::WordList;

/// Variants that say whether there is a value, not which.
const WRAPPERS: &[&str] = &["Some", "Ok", "None", "Err"];

#[derive(Clone, Copy)]
pub(crate) struct Guard<'w> {
    /// The arm, `if`, `for` or `let … else`.
    pub holder: Node<'w>,
    /// The code that it guards.
    pub branch: Node<'w>,
}

impl<'w> Guard<'w> {
    /// The guard of which a node is the whole branch.
    pub(crate) fn of(branch: Node<'w>) -> Option<Self> {
        let holder = branch.parent()?;
        let is_branch = match holder.kind() {
            Kind::Arm | Kind::For | Kind::While => holder.body() == Some(branch),
            Kind::If => holder.condition() != Some(branch) && !branch.is(Kind::If),
            Kind::Let => holder.else_branch() == Some(branch),
            _ => false,
        };
        is_branch.then_some(Self { holder, branch })
    }

    /// Innermost first.
    pub(crate) fn around(node: Node<'w>) -> impl Iterator<Item = Self> {
        iter::once(node)
            .chain(node.ancestors())
            .filter_map(Self::of)
    }

    /// Whether the branch is taken when its test fails.
    pub(crate) fn is_otherwise(self) -> bool {
        self.holder.else_branch() == Some(self.branch)
            || self.holder.child(0).is_some_and(|pattern| {
                self.holder.is(Kind::Arm) && matches!(pattern.name(), "None" | "Err")
            })
    }

    /// The code that is matched, tested or iterated over.
    pub(crate) fn subject(self) -> Option<Node<'w>> {
        match self.holder.kind() {
            Kind::Arm => self.holder.parent()?.child(0),
            Kind::For | Kind::Let => self.holder.child(1),
            _ => self.holder.condition(),
        }
    }

    /// The variants that the branch is taken for.
    pub(crate) fn cases(self) -> Vec<Node<'w>> {
        let patterns: Vec<_> = match self.holder.kind() {
            Kind::Arm => self.holder.child(0).into_iter().collect(),
            Kind::If if !self.is_otherwise() => self
                .holder
                .condition()
                .into_iter()
                .flat_map(|test| test.operands_of("&&"))
                .filter_map(tested_case)
                .collect(),
            _ => Vec::new(),
        };
        let is_case = |node: &Node<'_>| match node.kind() {
            Kind::VariantPattern => !WRAPPERS.contains(&node.name()),
            Kind::Path => node.qualifier().is_some(),
            _ => node.is(Kind::OtherPattern) && node.text().starts_with('"'),
        };
        patterns
            .into_iter()
            .flat_map(Node::walk)
            .filter(is_case)
            .collect()
    }

    /// The innermost variant of the first alternative: `Asm` of `Op(Asm(_)) | Nop`.
    fn case_name(self) -> Option<&'w str> {
        let cases = self.cases();
        let first = *cases.first()?;
        let inner = first.child(0).filter(|inner| cases.contains(inner));
        Some(case_name(inner.unwrap_or(first))).filter(|name| name.starts_with(char::is_alphabetic))
    }

    /// Whether it picks out a kind of statement or of effect.
    pub(crate) fn is_of_program(self, analyzer: &Analyzer<'w>) -> bool {
        let is_kind = |owner| {
            analyzer.vocabulary.has_any(
                &[
                    WordList::StatementType,
                    WordList::Summary,
                    WordList::Returned,
                ],
                owner,
            ) || analyzer.vocabulary.is(WordList::EffectType, owner)
        };
        self.cases()
            .iter()
            .any(|case| case.qualifier().is_some_and(is_kind))
            || (self.holder.is(Kind::Arm)
                && self
                    .holder
                    .parent()
                    .is_some_and(|choice| analyzer.dispatches_on_program(choice)))
    }

    /// Whether the branch is taken for variants that speak of a list: at least half of them.
    pub(crate) fn is_case_of(self, analyzer: &Analyzer<'w>, list: WordList) -> bool {
        let cases = self.cases();
        let outer = cases.iter().filter(|case| {
            !cases
                .iter()
                .any(|other| other != *case && other.contains(**case))
        });
        let speaks = |outer: &&Node<'w>| {
            cases.iter().any(|case| {
                outer.contains(*case) && analyzer.vocabulary.has(list, case_name(*case))
            })
        };
        !cases.is_empty() && 2 * outer.clone().filter(speaks).count() >= outer.count()
    }

    /// Whether the branch is taken because something that speaks of a list holds or is there.
    pub(crate) fn affirms(self, analyzer: &Analyzer<'w>, list: WordList) -> bool {
        if self.is_case_of(analyzer, list) {
            return true;
        }
        let mentions = |code: Node<'w>| analyzer.vocabulary.mentions(list, code);
        match (self.holder.kind(), self.subject()) {
            (Kind::Arm, Some(subject)) => {
                self.holder
                    .child(0)
                    .is_some_and(|pattern| pattern.name() == "Some")
                    && mentions(subject)
            }
            (Kind::For, Some(subject)) => mentions(subject),
            (Kind::If | Kind::While, Some(test)) => {
                test.operands_of("&&").into_iter().any(|part| {
                    part.asks_about(analyzer, list) && part.is_negative() == self.is_otherwise()
                })
            }
            _ => false,
        }
    }

    /// Whether it is the arm for all the kinds of statement that the other arms do not name.
    pub(crate) fn is_rest_of_program(self, analyzer: &Analyzer<'w>) -> bool {
        let is_rest = self.holder.is(Kind::Arm)
            && self.holder.condition().is_none()
            && self.holder.child(0).is_some_and(|pattern| {
                matches!(pattern.kind(), Kind::Wildcard | Kind::Binding)
                    && pattern.child(0).is_none()
            });
        is_rest
            && self
                .holder
                .parent()
                .is_some_and(|choice| analyzer.dispatches_on_program(choice))
    }
}

/// The pattern of `if let` or `matches!`, or the variant that `==` compares with.
fn tested_case(test: Node<'_>) -> Option<Node<'_>> {
    match test.kind() {
        Kind::LetCondition => test.child(0),
        Kind::Macro => test.child(1),
        Kind::Binary if test.name() == "==" => {
            test.child(1).filter(|variant| variant.is(Kind::Path))
        }
        _ => None,
    }
}

fn case_name(case: Node<'_>) -> &str {
    if case.is(Kind::OtherPattern) {
        case.text().trim_matches('"')
    } else {
        case.name()
    }
}

impl<'w> Node<'w> {
    /// Whether a test speaks of a list, other than in what it passes to a call.
    fn asks_about(self, analyzer: &Analyzer<'w>, list: WordList) -> bool {
        let is_argument = |part: Self| {
            part.ancestors()
                .take_while(|call| self.contains(*call))
                .any(|call| call.arguments().any(|argument| argument.contains(part)))
        };
        let speaks = |part: &Self| {
            iter::once(part.name())
                .chain(part.qualifier())
                .any(|name| analyzer.vocabulary.has(list, name))
        };
        self.walk()
            .filter(speaks)
            .any(|part| part.qualifier().is_some() || !is_argument(part))
    }

    /// Whether a test holds when the thing that it names is false or missing.
    pub(crate) fn is_negative(self) -> bool {
        match self.kind() {
            Kind::Unary if self.name() == "!" => !self.child(0).is_some_and(Self::is_negative),
            Kind::Binary => {
                self.name() == "!=" && !self.last_child().is_some_and(|side| side.is_literal("0"))
            }
            Kind::MethodCall => matches!(self.name(), "is_none" | "is_empty" | "is_err"),
            _ => false,
        }
    }

    /// The nearest variant of any type that the code runs for.
    pub fn variant(self) -> Option<&'w str> {
        Guard::around(self).find_map(Guard::case_name)
    }

    /// How many other variants share the arm that the code is in.
    pub fn other_cases(self, case: &str) -> usize {
        let guard = Guard::around(self).find(|guard| guard.case_name() == Some(case));
        let pattern = guard.and_then(|guard| guard.holder.child(0));
        pattern
            .filter(|pattern| pattern.is(Kind::OrPattern))
            .map_or(0, |pattern| {
                pattern
                    .children()
                    .filter(|other| other.is(Kind::VariantPattern))
                    .count()
                    .saturating_sub(1)
            })
    }

    /// The nearest kind of statement or effect that the code runs for, such as `Store`.
    pub fn case(self, analyzer: &Analyzer<'w>) -> Option<&'w str> {
        Guard::around(self)
            .filter(|guard| guard.is_of_program(analyzer))
            .find_map(Guard::case_name)
    }
}

impl<'w> Analyzer<'w> {
    /// Whether a `match` tells the kinds of the analyzed program's statements or expressions apart.
    pub(crate) fn dispatches_on_program(&self, choice: Node<'w>) -> bool {
        let mut known = self.program_matches.borrow_mut();
        *known
            .entry(choice)
            .or_insert_with(|| self.has_instruction_arms(choice))
    }

    fn has_instruction_arms(&self, choice: Node<'w>) -> bool {
        let patterns = choice.arms().filter_map(|arm| arm.child(0));
        let variants: Vec<_> = patterns
            .flat_map(Node::walk)
            .filter(|part| part.is(Kind::VariantPattern) || part.text().starts_with('"'))
            .collect();
        let of_program = |variant: &Node<'_>| {
            variant
                .qualifier()
                .is_some_and(|owner| self.vocabulary.has(WordList::StatementType, owner))
        };
        let familiar = variants.iter().filter(|variant| {
            self.vocabulary
                .starts(WordList::Instruction, case_name(**variant))
        });
        variants.iter().any(of_program) || familiar.count() >= 2
    }

    pub(crate) fn walks_program(&self, function: &'w Function) -> bool {
        function
            .node()
            .all(Kind::Match)
            .any(|choice| self.dispatches_on_program(choice))
    }
}
