//! Says how an expression's value is used, and so what can stand in its place.

use crate::analyzer::Analyzer;
use crate::source::{Function, Kind, Node, Passing};
use crate::vocabulary::WordList;

/// Methods whose `bool` says whether they changed anything.
const REPORTS_CHANGE: &[&str] = &["insert", "union_with", "union"];

/// So many branches tell whether a `match` has a value. To read all for each arm would be quadratic.
const BRANCHES_READ: usize = 64;

impl<'w> Node<'w> {
    /// `Vec::new()`, `vec![]`, `Set::default()` and the like.
    pub fn is_empty_collection(self) -> bool {
        match self.kind() {
            Kind::Call => {
                matches!(self.name(), "new" | "default" | "empty")
                    && self.arguments().next().is_none()
            }
            Kind::Macro => self.text().ends_with("[]"),
            _ => false,
        }
    }

    /// The statements of a block that give it no value and do not leave it.
    pub(crate) fn steps(self, analyzer: &Analyzer<'w>) -> impl Iterator<Item = Self> {
        self.children().filter(|step| {
            (step.is(Kind::Statement) || step.is_unused(analyzer))
                && !step.is(Kind::Let)
                && !step.diverges()
        })
    }

    /// Whether an assignment can go: its place would still hold a value without it.
    pub fn can_be_skipped(self) -> bool {
        self.child(0).is_some_and(|place| {
            let declaration =
                (place.binding()).and_then(|it| it.ancestors().find(|outer| !outer.is_pattern()));
            let is_first_value =
                declaration.is_some_and(|it| it.is(Kind::Let) && it.child(1).is_none());
            !is_first_value && !was_moved(place, self) && !place.is(Kind::Tuple)
        })
    }

    /// The expression with any `?` after it.
    pub fn with_try(self) -> Self {
        self.parent()
            .filter(|parent| parent.is(Kind::Try))
            .unwrap_or(self)
    }

    pub(super) fn can_be_left_out(self, analyzer: &Analyzer<'w>) -> bool {
        self.with_try().is_unused(analyzer)
            || self.is_change_flag(analyzer)
            || self.is_unit_result(analyzer)
            || self.unchanged_result(analyzer).is_some()
    }

    /// Whether `{}` can stand in its place.
    pub fn is_unused(self, analyzer: &Analyzer<'w>) -> bool {
        let Some(parent) = self.parent() else {
            return false;
        };
        match parent.kind() {
            Kind::Statement => true,
            Kind::Let => parent.child(0).is_some_and(|pattern| {
                pattern.is(Kind::Wildcard) && pattern.declared_type().is_none()
            }),
            Kind::Block => parent.is_unused(analyzer),
            Kind::For | Kind::While | Kind::Loop => parent.body() == Some(self),
            Kind::If if parent.condition() != Some(self) => {
                parent.else_branch().is_none() || parent.is_unit_choice(analyzer)
            }
            Kind::Arm if parent.body() == Some(self) => parent
                .parent()
                .is_some_and(|choice| choice.is_unit_choice(analyzer)),
            Kind::Closure => parent
                .parent()
                .is_some_and(|call| call.is_call() && call.name().starts_with("for_each")),
            Kind::Function => analyzer
                .workspace
                .function_at(self)
                .is_some_and(|function| function.output.is_unit()),
            _ => false,
        }
    }

    /// A semicolon after an `if` or `match` may be there to discard a value that every branch gives.
    fn is_unit_choice(self, analyzer: &Analyzer<'w>) -> bool {
        let is_discarded = self
            .parent()
            .is_some_and(|parent| parent.is(Kind::Statement) && parent.text().ends_with(';'));
        let mut branches = self.children().skip(1).take(BRANCHES_READ).map(|branch| {
            if branch.is(Kind::Arm) {
                branch.body().unwrap_or(branch)
            } else {
                branch
            }
        });
        let is_plainly_unit = |branch: Self| {
            branch.is(Kind::Assign)
                || branch.text() == "()"
                || (branch.is(Kind::Block) && branch.tail().is_none() && !branch.diverges())
        };
        branches.any(is_plainly_unit) || (!is_discarded && self.is_unused(analyzer))
    }

    /// Whether it is a call whose value only says that it changed something.
    pub fn is_change_flag(self, analyzer: &Analyzer<'w>) -> bool {
        let Some(parent) = self.parent() else {
            return false;
        };
        let is_read_as_flag = match parent.kind() {
            Kind::If => parent.condition() == Some(self) && parent.else_branch().is_none(),
            Kind::Binary => parent.name() == "&&" && parent.last_child() == Some(self),
            Kind::Assign => {
                parent.name() == "|=" && parent.child(0).is_some_and(|flag| flag.is(Kind::Path))
            }
            _ => false,
        };
        let changes = |callee: &&Function| {
            callee.output.is("bool")
                && callee
                    .parameters
                    .iter()
                    .any(|parameter| parameter.ty.passing == Passing::Mutable)
        };
        let is_verb =
            || analyzer.vocabulary.starts(WordList::Grow, self.name()) || parent.is(Kind::Assign);
        is_read_as_flag
            && (REPORTS_CHANGE.contains(&self.name())
                || (is_verb() && analyzer.workspace.resolve(self).iter().any(changes)))
    }

    /// For an update whose "it changed" is the function's own result, how that says that nothing did.
    pub(crate) fn unchanged_result(self, analyzer: &Analyzer<'w>) -> Option<&'static str> {
        let is_update = analyzer.vocabulary.starts(WordList::Grow, self.name())
            || self.name().starts_with("update");
        let is_last = self
            .parent()
            .is_some_and(|parent| parent.is(Kind::Block) || parent.is(Kind::Arm));
        let function = analyzer.workspace.function_at(self).filter(|function| {
            is_update
                && is_last
                && function.output.success().is("bool")
                && function.results().contains(&self)
        })?;
        match function.output.name.as_str() {
            "bool" => Some("false"),
            name => name.ends_with("Result").then_some("Ok(false)"),
        }
    }

    /// Whether it is what a function of type `Result<(), _>` returns.
    pub fn is_unit_result(self, analyzer: &Analyzer<'w>) -> bool {
        let may_be_result = self
            .parent()
            .is_some_and(|parent| matches!(parent.kind(), Kind::Block | Kind::Arm | Kind::Return));
        may_be_result
            && analyzer
                .workspace
                .function_at(self)
                .is_some_and(|function| {
                    function.output.name.ends_with("Result")
                        && function.output.success().is_unit()
                        && function.results().contains(&self)
                })
    }
}

/// A variable that has been moved out of cannot keep its old value.
fn was_moved(place: Node<'_>, assignment: Node<'_>) -> bool {
    let is_argument = |used: &Node<'_>| {
        used.parent()
            .is_some_and(|call| call.is_call() && call.child(0) != Some(*used))
    };
    let mut earlier = place
        .binding()
        .into_iter()
        .flat_map(Node::uses)
        .filter(|used| used.range().end <= assignment.range().start);
    earlier.any(|used| {
        is_argument(&used)
            && used.enclosing(Kind::Assign).is_none()
            && assignment
                .enclosing(Kind::Block)
                .is_some_and(|block| block.contains(used))
    })
}
