//! Functions that answer whether something may happen, and which of their answers is the careful one.

use crate::analyzer::Analyzer;
use crate::source::{Function, Kind, Node};
use crate::vocabulary::WordList;

impl<'w> Analyzer<'w> {
    /// The answer that is always safe to give: `true` for `may_alias`, `false` for `is_pure`.
    pub fn careful_answer(&self, function: &'w Function) -> Option<bool> {
        let (words, name) = (&self.vocabulary, function.name.as_str());
        let has = |list| words.has(list, name);
        let asks = ["has_", "can_", "is_", "does_"]
            .iter()
            .any(|start| name.starts_with(start));
        if !function.output.is("bool") || function.parameters.is_empty() {
            None
        } else if words.ends(WordList::Disjoint, name)
            || words.starts(WordList::Must, name)
            || (asks && words.ends(WordList::Purity, name))
        {
            Some(false)
        } else if has(WordList::Must)
            || has(WordList::Purity)
            || has(WordList::Disjoint)
            || name.contains("non")
            || name.contains("not_")
        {
            None
        } else {
            let is_hazard =
                asks && !name.starts_with("is_") && words.ends(WordList::SideEffect, name);
            let is_overlap = (words.ends(WordList::Overlap, name)
                || self.asks_for_a_conflict(function)
                || name.contains("_aliases_")
                || words.starts(WordList::Overlap, name))
                && function.parameters.len() > 1
                && !name.ends_with("is_alias")
                && !has(WordList::NameAlias);
            let is_may = has(WordList::May)
                && !name.contains("maybe")
                && [
                    WordList::Possibility,
                    WordList::SideEffect,
                    WordList::Overlap,
                    WordList::Exception,
                    WordList::Access,
                ]
                .into_iter()
                .any(has);
            (is_may
                || is_hazard
                || is_overlap
                || name.ends_with("escapes")
                || name.contains("_escapes_")
                || (words.ends(WordList::Taint, name) && self.walks_program(function)))
            .then_some(true)
        }
    }

    /// Constraints and locks conflict too, so it counts only in an analysis of what values hold.
    pub(crate) fn asks_for_a_conflict(&self, function: &Function) -> bool {
        function.name.contains("conflict")
            && self.vocabulary.has_any(
                &[WordList::OwnershipAnalysis, WordList::PointerAnalysis],
                &function.path,
            )
    }

    /// The effect of a callee that a `for` goes through, or that an `if` asks for.
    pub fn summary_entry(&self, step: Node<'w>) -> Option<Node<'w>> {
        let words = &self.vocabulary;
        let subjects = match step.kind() {
            Kind::For => vec![step.child(1)?],
            Kind::If if step.else_branch().is_none() => step.condition()?.operands_of("&&"),
            _ => return None,
        };
        let is_summary = |whole: Node<'w>| {
            let name = whole.peeled().name();
            name == "callee"
                || (words.ends(WordList::Summary, name) && words.ends(WordList::Callee, name))
        };
        let is_entry = |read: &Node<'w>| {
            let name = read.name();
            matches!(read.kind(), Kind::Field | Kind::MethodCall)
                && read.child(0).is_some_and(is_summary)
                && (words.has(WordList::MayFact, name)
                    || words.has(WordList::May, name)
                    || (words.has(WordList::Access, name)
                        && crate::vocabulary::words(name)
                            .iter()
                            .any(|word| word == "to")))
                && !words.has_any(
                    &[
                        WordList::MustFact,
                        WordList::Precision,
                        WordList::Negation,
                        WordList::Bookkeeping,
                    ],
                    name,
                )
        };
        let affirmed = subjects
            .into_iter()
            .filter(|test| !test.is_negative() && !test.is(Kind::Binary));
        affirmed.flat_map(Node::walk).find(is_entry)
    }
}
