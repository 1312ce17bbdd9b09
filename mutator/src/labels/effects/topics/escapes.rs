//! The writes that record an escape or a capture.

use super::{Site, Topic};
use crate::role::RoleKind;
use crate::sites::Change;
use crate::vocabulary::WordList;

pub(super) const TOPIC: Topic = Topic {
    kind: RoleKind::Escape,
    own: |site| {
        let is_said = match site.scope.is_analysis {
            true => {
                site.says(WordList::Escape)
                    || site.stores(WordList::Escape)
                    || handles_an_escape(site)
            }
            // A pass often has its own small analysis of escapes.
            false => {
                site.scope.walks_program
                    && site.write.change == Change::Add
                    && site.place.name().starts_with("escap")
            }
        };
        (is_said && !handles_text(site)).then_some("marks something as escaped")
    },
    guarded: |site, guard| {
        (site.records() && site.is_in_case(guard, WordList::EscapingStatement))
            .then_some("in the arm for an escape or a capture")
    },
    named: |site| {
        let function = site.scope.function;
        let is_named = [function.name.as_str(), function.owner_name().unwrap_or("")]
            .into_iter()
            .any(|name| {
                site.scope.has(WordList::Escape, name) && !site.scope.has(WordList::Negation, name)
            });
        (site.records() && is_named && !handles_text(site))
            .then_some("in code that is named for escapes")
    },
};

/// Escaping, in code that handles characters, is quoting.
fn handles_text(site: &Site<'_, '_>) -> bool {
    let (scope, write) = (site.scope, site.write);
    let is_quoting =
        |name: &str| scope.has(WordList::Escape, name) && scope.has(WordList::Quoting, name);
    let mut names = write.node.names().chain([scope.function.name.as_str()]);
    write.verb().ends_with("_str")
        || names.any(is_quoting)
        || scope.function.node().text().contains(r"'\\'")
}

/// A call such as `handle_escape`, which may record the escape or object to it at once.
fn handles_an_escape(site: &Site<'_, '_>) -> bool {
    let (words, verb) = (&site.scope.analyzer.vocabulary, site.write.verb());
    words.starts(WordList::TransferVerb, verb) && words.ends(WordList::Escape, verb)
}
