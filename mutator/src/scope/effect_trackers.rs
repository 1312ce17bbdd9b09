//! Recognises an analyzer that has no lattice, by the effects that it tracks.

use crate::analyzer::Analyzer;
use crate::sites::{Change, Write};
use crate::source::{Function, Kind};
use crate::vocabulary::WordList;

impl<'w> Analyzer<'w> {
    /// Each package that shows itself an analyzer in this way, with a reason.
    pub(crate) fn packages_that_track_effects(&self) -> impl Iterator<Item = (&'w str, String)> {
        self.workspace.functions.iter().filter_map(|function| {
            let effect = if self.follows_exceptions(function) {
                "follows exceptions through a program's control flow"
            } else {
                self.gathers_facts(function)
                    .then_some("gathers facts from a program")?
            };
            Some((function.package(), format!("`{}` {effect}", function.path)))
        })
    }

    fn follows_exceptions(&self, function: &Function) -> bool {
        let has = |list, name: &str| self.vocabulary.has(list, name);
        (has(WordList::FlowGraph, &function.path) || has(WordList::FlowGraph, function.package()))
            && function.node().walk().any(|node| match node.kind() {
                Kind::Path => {
                    node.qualifier()
                        .is_some_and(|tag| has(WordList::FlowEdge, tag))
                        && (has(WordList::Exception, node.name())
                            || has(WordList::Failure, node.name()))
                }
                Kind::MethodCall => {
                    has(WordList::FlowEdge, node.name()) && has(WordList::Exception, node.name())
                }
                Kind::Field => {
                    has(WordList::May, node.name()) && has(WordList::Exception, node.name())
                }
                _ => false,
            })
    }

    fn gathers_facts(&self, function: &'w Function) -> bool {
        let is_fact = |name: &str| {
            self.vocabulary.has(WordList::Taint, name)
                || self.vocabulary.has(WordList::Escape, name)
        };
        let adds_a_fact = |write: &Write<'w>| {
            write.change == Change::Add
                && write.verb() == "insert"
                && is_fact(self.place_name(write.place))
                && write.node.case(self).is_some()
        };
        let writes = || {
            function
                .node()
                .calls()
                .filter(|call| call.name() == "insert" && is_fact(call.label()))
                .filter_map(|call| Write::at(self, call))
        };
        writes().any(|write| adds_a_fact(&write))
    }
}
