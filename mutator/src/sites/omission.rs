//! How the code that plays an effect's role can be left out, so that the rest still compiles.

use super::Write;
use crate::analyzer::Analyzer;
use crate::source::{Fault, Function, Kind, Node};
use crate::vocabulary::WordList;

#[derive(Clone, Debug)]
pub enum Omission<'w> {
    Write(Write<'w>),
    /// Any other call, or a `return` of an error, that nothing depends on.
    Step,
    /// All the statements of a block.
    Branch,
    /// The first branch of an `if` that otherwise gives nothing.
    Choice,
    /// A query's result, which becomes this one.
    Answer(bool),
    /// A value, which becomes this harmless one.
    Value(String),
    /// A field of a struct literal, which becomes this empty value.
    Field(&'static str),
    /// One element of a list, or the argument of a `chain`.
    Element,
    /// A function that resolves a handle, which gives this instead.
    Resolver(String),
    /// A call of such a function, which becomes the handle that it is given.
    Resolution(Node<'w>),
}

impl<'w> Omission<'w> {
    pub fn of(analyzer: &Analyzer<'w>, function: &'w Function, site: Node<'w>) -> Option<Self> {
        if site.is(Kind::Function) {
            return resolver(analyzer, function);
        }
        if let Some(write) = Write::at(analyzer, site) {
            return Some(Self::Write(write));
        }
        let parent = site.parent()?;
        let answer = analyzer
            .careful_answer(function)
            .filter(|_| function.results().contains(&site));
        match (site.kind(), answer) {
            (_, Some(careful)) => Some(Self::Answer(!careful)),
            (Kind::Block, _) => Some(Self::Branch),
            (Kind::If, _) if site.else_branch().is_some() => Some(Self::Choice),
            (Kind::FieldValue, _) if is_flag(analyzer, site) => Some(Self::Field("false")),
            (Kind::FieldValue, _) => {
                (!function.is_const).then_some(Self::Field("Default::default()"))
            }
            _ if site.with_try().is_unused(analyzer) || site.is_unit_result(analyzer) => {
                Some(Self::Step)
            }
            _ if let Some(name) = analyzer.unresolved(site) => Some(Self::Resolution(name)),
            _ if is_list(parent) && !analyzer.is_anything(site) => Some(Self::Element),
            _ => harmless_value(analyzer, function, site).map(Self::Value),
        }
    }
}

fn is_flag<'w>(analyzer: &Analyzer<'w>, field: Node<'w>) -> bool {
    let workspace = analyzer.workspace;
    let owner = field
        .parent()
        .and_then(|literal| workspace.type_named(&workspace.type_of(literal)?.name, field.file()));
    owner
        .and_then(|owner| owner.field(field.name()))
        .is_some_and(|field| field.ty.is("bool"))
}

fn is_list(node: Node<'_>) -> bool {
    node.is(Kind::Array)
        || matches!(
            (node.kind(), node.name()),
            (Kind::Macro, "vec") | (Kind::MethodCall, "chain")
        )
}

fn resolver<'w>(analyzer: &Analyzer<'w>, function: &'w Function) -> Option<Omission<'w>> {
    let handle = match analyzer.own_identity(function) {
        Some(fallback) => fallback.text().to_owned(),
        None if analyzer.maps_to_itself(function) => {
            let mut inputs = function.parameters.iter();
            inputs
                .find(|input| input.name != "self" && input.ty == function.output)?
                .name
                .clone()
        }
        None => return None,
    };
    Some(Omission::Resolver(handle))
}

/// The type's least value, else what a harmless arm or result beside it gives.
fn harmless_value<'w>(
    analyzer: &Analyzer<'w>,
    function: &'w Function,
    value: Node<'w>,
) -> Option<String> {
    let words = &analyzer.vocabulary;
    let is_constant =
        analyzer.is_anything(value) || value.is(Kind::Path) && value.binding().is_none();
    if let Some(least) = analyzer.nothing_like(value).filter(|_| is_constant) {
        return Some(least);
    }
    if let Some(bottom) = analyzer.bottom_beside(value) {
        return Some(bottom);
    }
    if let Some(state) = analyzer
        .threaded_state(function)
        .filter(|_| function.results().contains(&value))
    {
        return (value.peeled().text() != state.name).then(|| format!("{}.clone()", state.name));
    }
    let is_closed = |other: &Node<'w>| {
        *other != value && !other.diverges() && other.walk().all(|node| node.binding().is_none())
    };
    // A domain's default may be its greatest value.
    let is_empty = |other: &Node<'w>| {
        other.is_empty_collection() && !analyzer.is_domain(&function.output.name)
    };
    let is_harmless =
        |other: &Node<'w>| is_empty(other) || words.is(WordList::Harmless, other.name());
    let arm = value.enclosing(Kind::Arm).filter(|arm| {
        arm.body()
            .is_some_and(|body| body.outcomes().contains(&value))
    });
    let siblings = arm
        .and_then(Node::parent)
        .into_iter()
        .flat_map(Node::arms)
        .filter_map(|arm| {
            let body = arm.body()?.unwrapped();
            (is_harmless(&body) || words.is(WordList::Harmless, arm.child(0)?.name()))
                .then_some(body)
        });
    let results = Some(function.results()).filter(|results| results.contains(&value));
    let beside = siblings
        .chain(results.iter().flatten().copied().filter(is_harmless))
        .find(is_closed);
    beside.map(|other| other.text().to_owned()).or_else(|| {
        let ty = analyzer
            .workspace
            .type_named(&function.output.name, &function.file)
            .filter(|_| results.is_some() && !is_constant)?;
        Some(format!(
            "{}::{}",
            ty.name,
            analyzer.least_member(ty, function)?
        ))
    })
}

impl<'w> Fault<'w> {
    /// Leaves a site out.
    #[must_use]
    pub fn omit(self, analyzer: &Analyzer<'w>, site: Node<'w>, omission: &Omission<'w>) -> Self {
        match omission {
            Omission::Write(_) | Omission::Step => self.skip(analyzer, site),
            Omission::Branch => site
                .steps(analyzer)
                .fold(self.with_own_id(true), Self::remove),
            Omission::Answer(answer) => {
                (self.with_own_id(!site.is(Kind::Literal))).overrule(site, &answer.to_string())
            }
            Omission::Choice => site
                .condition()
                .into_iter()
                .fold(self, |fault, test| fault.never(test)),
            Omission::Value(harmless) => self.overrule(site, harmless),
            Omission::Field(empty) => site
                .child(0)
                .into_iter()
                .fold(self, |fault, value| fault.overrule(value, empty)),
            Omission::Element => self.without_element(site),
            Omission::Resolution(name) => self.replace(site, name.as_operand()),
            Omission::Resolver(handle) => {
                let first = self.function.body().and_then(|body| body.child(0));
                first.into_iter().fold(self, |fault, first| {
                    fault.exit_before(first, &format!("return {handle};"))
                })
            }
        }
    }

    fn skip(self, analyzer: &Analyzer<'w>, site: Node<'w>) -> Self {
        let step = site.with_try();
        if site.is(Kind::Assign) || step.is_unused(analyzer) {
            (self.with_own_id(holds_a_last_use(analyzer, step))).remove(step)
        } else if site.is_change_flag(analyzer) {
            self.with_own_id(true).overrule(step, "false")
        } else {
            self.overrule(step, site.unchanged_result(analyzer).unwrap_or("Ok(())"))
        }
    }

    /// Makes a condition false. One that binds a name stays, since its branch uses the name.
    #[must_use]
    pub fn never(self, test: Node<'w>) -> Self {
        match test
            .operands_of("&&")
            .iter()
            .any(|part| part.is(Kind::LetCondition))
        {
            true => self.replace(test, format!("false && {}", test.as_operand())),
            false => self.overrule(test, "false"),
        }
    }

    /// The same as [`Self::overrule`].
    #[must_use]
    pub fn instead(self, value: Node<'w>, other: &str) -> Self {
        self.overrule(value, other)
    }

    /// Takes one element out of a list, or empties the argument of a `chain`.
    #[must_use]
    pub fn without_element(self, element: Node<'w>) -> Self {
        let Some(list) = element.parent().filter(|list| !list.is(Kind::MethodCall)) else {
            return self.replace(
                element,
                format!("{}.into_iter().take(0)", element.as_operand()),
            );
        };
        let before = list.children().take_while(|other| *other != element).last();
        let range = match (before, element.next_sibling()) {
            (_, Some(next)) => element.range().start..next.range().start,
            (Some(before), None) => before.range().end..element.range().end,
            (None, None) => element.range(),
        };
        self.splice(list, range, "")
    }
}

impl Node<'_> {
    /// The text, in parentheses where an operator beside it would otherwise split it.
    pub fn as_operand(self) -> String {
        let is_tight = matches!(
            self.kind(),
            Kind::Path
                | Kind::Literal
                | Kind::Call
                | Kind::MethodCall
                | Kind::Field
                | Kind::Index
                | Kind::Paren
                | Kind::Macro
        );
        if is_tight {
            self.text().to_owned()
        } else {
            format!("({})", self.text())
        }
    }
}

/// Whether deleting code could leave a variable, its `mut`, or a function or constant unused.
fn holds_a_last_use<'w>(analyzer: &Analyzer<'w>, code: Node<'w>) -> bool {
    code.walk().any(|node| match node.binding() {
        Some(local) => {
            !code.contains(local)
                && (local.text().starts_with("mut ")
                    || local.uses().all(|used| code.contains(used)))
        }
        None if node.is_call() => {
            analyzer
                .workspace
                .functions_named(node.name())
                .next()
                .is_some()
                && analyzer
                    .workspace
                    .calls_named(node.name())
                    .all(|(_, call)| code.contains(call))
        }
        None => {
            node.is(Kind::Path)
                && node.name().starts_with(char::is_uppercase)
                && !matches!(node.name(), "Some" | "None")
        }
    })
}
