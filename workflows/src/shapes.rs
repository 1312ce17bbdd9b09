//! Tells a rename from an edit. The shape of some code is its hash with a number in place of each name.

use std::collections::{HashMap, HashSet};
use std::iter;

use mutate_model::{Mutant, apply_edits};
use mutate_mutator::{Function, Kind, Node, clause, hash_code};
use mutate_operators::Discovery;
use proc_macro2::{Spacing, TokenTree};

use crate::renames::Name;

/// After a name that the function itself binds.
const LOCAL: &str = "local";
const KEYWORDS: [&str; 20] = [
    "Self", "as", "break", "continue", "else", "false", "for", "if", "in", "let", "loop", "match",
    "move", "mut", "ref", "return", "self", "true", "while", "_",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(crate) hash: String,
    /// In the order of their numbers. `/N` follows one that the workspace declares N times, and
    /// `/local` one that the function binds.
    pub(crate) names: Vec<String>,
}

/// Gives the shapes of one tree's code.
pub(crate) struct Shapes<'a> {
    /// Functions under different `cfg`s may share a name.
    functions: HashMap<Name<'a>, Vec<&'a Function>>,
    declarations: HashMap<&'a str, usize>,
}

impl<'a> Shapes<'a> {
    pub(crate) fn of(discovery: &'a Discovery) -> Self {
        let workspace = discovery.workspace();
        let mut shapes = Self {
            functions: HashMap::new(),
            declarations: HashMap::new(),
        };
        let mut declared: Vec<&str> = Vec::new();
        for function in &workspace.functions {
            let name = (function.package(), function.path.as_str());
            shapes.functions.entry(name).or_default().push(function);
            declared.push(&function.name);
        }
        for ty in &workspace.types {
            let of_variants = ty.variants.iter().flat_map(|variant| &variant.fields);
            declared.extend(
                ty.fields
                    .iter()
                    .chain(of_variants)
                    .map(|it| it.name.as_str()),
            );
            declared.extend(ty.variants.iter().map(|it| it.name.as_str()));
            declared.push(&ty.name);
        }
        for name in declared {
            *shapes.declarations.entry(name).or_default() += 1;
        }
        shapes
    }

    /// How many functions, types, fields and variants have this name.
    pub(crate) fn declarations_of(&self, name: &str) -> usize {
        self.declarations.get(name).copied().unwrap_or_default()
    }

    pub(crate) fn body(&self, name: Name) -> Option<Shape> {
        let function = self.functions.get(&name)?[0];
        Some(self.shape(&[function.body()?], ""))
    }

    /// Of the mutant's site, its guards, and what the site becomes.
    pub(crate) fn site(&self, mutant: &Mutant) -> Option<Shape> {
        let start = mutant.edits.iter().map(|edit| edit.range.start).min()?;
        let end = mutant.edits.iter().map(|edit| edit.range.end).max()?;
        let functions = self
            .functions
            .get(&(mutant.package.as_str(), mutant.function.as_str()))?;
        let function = (functions.iter())
            .find(|it| it.file.path == mutant.file && it.node().range().contains(&start))?;
        let text = &function.file.text;
        // An arm's comma, and the space round a deleted statement, belong to no node.
        let is_filler = |letter: char| letter == ',' || letter.is_whitespace();
        let edited = text.get(start..end)?;
        let first = end - edited.trim_start_matches(is_filler).len();
        let last = first + edited.trim_matches(is_filler).len();
        let holds = |node: &Node| node.range().start <= first && last <= node.range().end;
        let site =
            clause(iter::successors(Some(function.node()), |it| it.children().find(holds)).last()?);
        let range = site.range().start.min(start)..site.range().end.max(end);
        let mutated = apply_edits(text, range, &mutant.edits).ok()?;
        Some(self.shape(
            &Vec::from_iter(iter::once(site).chain(guards(site))),
            &mutated,
        ))
    }

    fn shape(&self, nodes: &[Node], more: &str) -> Shape {
        // A field and a variable of one name can be renamed apart.
        let mut numbers: HashMap<(String, bool), usize> = HashMap::new();
        let mut names = Vec::new();
        let patterns = nodes.iter().flat_map(|node| node.walk());
        let locals: HashSet<&str> = (patterns
            .filter(|it| it.is(Kind::Binding) || it.binding().is_some()))
        .map(Node::name)
        .collect();
        let hash = hash_code(nodes, more, &mut |name, next, before| {
            if KEYWORDS.contains(&name.as_str()) {
                return name;
            }
            let is_member = matches!(before, [.., other, dot] if dot == "." && other != ".")
                || matches!(next, Some(TokenTree::Punct(it)) if it.as_char() == ':' && it.spacing() == Spacing::Alone);
            let number = numbers.entry((name.clone(), is_member)).or_insert_with(|| {
                names.push(match self.declarations_of(&name) {
                    _ if locals.contains(name.as_str()) && !is_member => format!("{name}/{LOCAL}"),
                    0 => name,
                    count => format!("{name}/{count}"),
                });
                names.len()
            });
            format!("${number}")
        });
        Shape { hash, names }
    }

    /// Whether `after`, which is code of `function` in this tree, is `before` but for renames. A name
    /// counts as renamed only if its declaration changed too, so calling another function is an edit.
    pub(crate) fn is_renamed(&self, before: &Shape, after: &Shape, function: Name) -> bool {
        let binds = |name: &str| {
            let functions = self.functions.get(&function).into_iter().flatten();
            functions
                .flat_map(|it| it.node().all(Kind::Binding))
                .any(|it| it.name() == name)
        };
        let has_gone = |old: &str| match old.split_once('/') {
            Some((name, LOCAL)) => !binds(name),
            Some((name, count)) => count
                .parse()
                .is_ok_and(|count: usize| self.declarations_of(name) < count),
            None => false,
        };
        let mut pairs = before.names.iter().zip(&after.names);
        before.hash == after.hash && pairs.all(|(old, new)| bare(old) == bare(new) || has_gone(old))
    }
}

impl Shape {
    pub(crate) fn has_the_names_of(&self, other: &Self) -> bool {
        (self.names.iter().map(|it| bare(it))).eq(other.names.iter().map(|it| bare(it)))
    }
}

fn bare(name: &str) -> &str {
    name.split_once('/').map_or(name, |(name, _)| name)
}

/// What decides whether `site` runs: the conditions, patterns and loop headers round it, and the
/// early exits before it.
fn guards(site: Node<'_>) -> Vec<Node<'_>> {
    let mut guards = Vec::new();
    for (inner, outer) in iter::once(site)
        .chain(site.ancestors())
        .zip(site.ancestors())
    {
        let before = outer.children().take_while(|child| *child != inner);
        match outer.kind() {
            Kind::If | Kind::Match => guards.extend(before.take(1)),
            Kind::Arm | Kind::For | Kind::While => guards.extend(before),
            Kind::Block => guards.extend(before.filter_map(early_exit)),
            _ => {}
        }
    }
    guards
}

/// The condition on which a statement leaves its block.
fn early_exit(statement: Node<'_>) -> Option<Node<'_>> {
    if statement.is(Kind::Let) {
        return statement.child(2).and(statement.child(1));
    }
    let branch = statement.child(0).filter(|it| it.is(Kind::If))?;
    branch
        .condition()
        .filter(|_| branch.body().is_some_and(Node::diverges))
}
