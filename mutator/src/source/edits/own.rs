//! Turns a find-and-replace from the settings into a fault.

use std::ops::Range;

use mutate_model::OwnMutant;

use super::settles_a_type;
use crate::error::DiscoverError;
use crate::source::{Fault, Function, Kind, Node, Workspace};

impl<'w> Fault<'w> {
    pub fn own(workspace: &'w Workspace, own: &OwnMutant) -> Result<Self, DiscoverError> {
        let (function, body) = sole_function(workspace, &own.function)?;
        let wanted = squeezed(&own.find);
        let complaint = |message: String| DiscoverError::setting(&own.find, message);
        let range = match &occurrences(body, &wanted)[..] {
            [only] => only.clone(),
            [] => {
                let lines = body
                    .text()
                    .lines()
                    .map(str::trim)
                    .filter(|line| line.len() > 1);
                return Err(DiscoverError::unknown(
                    &own.find,
                    &format!("`{}` does not hold", function.path),
                    lines,
                ));
            }
            several => {
                return Err(complaint(format!(
                    "`{}` holds `{}` {} times. Give more of the code round it.",
                    function.path,
                    own.find,
                    several.len()
                )));
            }
        };
        if wanted == squeezed(&own.replace) {
            return Err(complaint(
                "`replace` is the same as `find`, so the mutant would change nothing.".to_owned(),
            ));
        }
        // A name that the new code binds must stay in scope for the rest of its block.
        let binds = own.replace.contains("let ");
        let holds = |node: &Node<'_>| {
            node.range().start <= range.start
                && range.end <= node.range().end
                && (!binds || node.is(Kind::Block))
        };
        let holder = body.walk().rfind(holds).unwrap_or(body);
        let is_replaced = |node: &Node<'_>| range.contains(&node.range().start);
        let fault = Self {
            needs_own_build: body.walk().filter(is_replaced).any(settles_a_type),
            ..Self::new(function, "own", wanted, &own.description)
        };
        Ok(fault.splice(holder, range, &own.replace))
    }
}

fn sole_function<'w>(
    workspace: &'w Workspace,
    path: &str,
) -> Result<(&'w Function, Node<'w>), DiscoverError> {
    let functions = workspace.functions_under(path)?.into_iter();
    let message = match functions
        .filter_map(|function| Some((function, function.body()?)))
        .collect::<Vec<_>>()[..]
    {
        [only] => return Ok(only),
        [] => format!("`{path}` has no body. Name one of its implementations."),
        [(first, _), (second, _), ..] => {
            format!(
                "`{path}` names several functions, such as `{}` and `{}`. Give more of the path.",
                first.path, second.path
            )
        }
    };
    Err(DiscoverError::setting(path, message))
}

fn squeezed(code: &str) -> String {
    code.split_whitespace().collect()
}

/// White space is left out of the comparison, so that an entry outlasts a change of layout.
fn occurrences(body: Node<'_>, wanted: &str) -> Vec<Range<usize>> {
    let kept = body
        .text()
        .char_indices()
        .filter(|(_, letter)| !letter.is_whitespace());
    let offsets: Vec<usize> = kept
        .flat_map(|(at, letter)| at..at + letter.len_utf8())
        .map(|at| at + body.range().start)
        .collect();
    let text = squeezed(body.text());
    let matches = text.match_indices(wanted).filter(|_| !wanted.is_empty());
    matches
        .map(|(at, _)| offsets[at]..offsets[at + wanted.len() - 1] + 1)
        .collect()
}
