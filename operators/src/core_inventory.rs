//! Lists each function of the core with its mutants, its lines of code and its match arms.

use std::collections::HashMap;

use mutate_model::{CoreFunction, MatchArm, Mutant, Tier};
use mutate_mutator::{Analyzer, Fault, Function, Kind, Node};

use crate::edits::wide::{analysis_nodes, does_nothing};

/// `functions` come with the reason why each is left out, if it is.
pub(crate) fn describe<'w>(
    analyzer: &Analyzer<'w>,
    functions: &[(&'w Function, Option<&str>)],
    mutants: &[Mutant],
) -> Vec<CoreFunction> {
    let mut by_function: HashMap<(&str, &str), Vec<&Mutant>> = HashMap::new();
    for mutant in mutants {
        by_function
            .entry((&mutant.file, &mutant.function))
            .or_default()
            .push(mutant);
    }
    let describe = |&(function, left_out): &(&'w Function, Option<&str>)| {
        let (file, node) = (&function.file, function.node());
        let lines = node.line()..=file.line_of(node.range().end);
        // Functions under different `cfg`s may share a path.
        let own = by_function
            .get(&(file.path.as_str(), function.path.as_str()))
            .into_iter()
            .flatten();
        let own = own.filter(|mutant| lines.contains(&mutant.line));
        let nodes = if left_out.is_none() {
            analysis_nodes(analyzer, function)
        } else {
            Vec::new()
        };
        let code = nodes
            .iter()
            .filter(|node| !node.is(Kind::Block) && node.child(0).is_none());
        let arms = nodes.iter().filter(|node| node.is(Kind::Arm)).zip(0..);

        let mut found = CoreFunction::default();
        found.package = function.package().to_owned();
        found.function.clone_from(&function.path);
        found.file.clone_from(&file.path);
        (found.line, found.end_line) = (*lines.start(), *lines.end());
        found.wide = own.clone().filter(|it| it.tier() == Tier::Wide).count();
        found.named = own.count() - found.wide;
        found.left_out = left_out.map(str::to_owned);
        found.code_lines = code.map(|node| node.line()).collect();
        found.code_lines.dedup();
        found.arms = arms
            .filter_map(|(&arm, ordinal)| match_arm(function, arm, ordinal))
            .collect();
        found
    };
    functions.iter().map(describe).collect()
}

fn match_arm<'w>(function: &'w Function, arm: Node<'w>, ordinal: u32) -> Option<MatchArm> {
    let (pattern, body) = (arm.child(0)?, arm.body()?);
    if body.unwrapped().is_panic() {
        return None;
    }
    let (start, end) = (body.range().start, body.range().end);
    let probe = Fault::new(function, "wide-probe", "", "the arm is run")
        .since(2)
        .splice(body, start..start, "{ (); ")
        .splice(body, end..end, " }");
    Some(MatchArm::new(
        pattern
            .text()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
        arm.line()..=function.file.line_of(end),
        does_nothing(body),
        probe.into_probe("transfer-under", ordinal),
    ))
}
