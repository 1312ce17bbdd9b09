//! A fault as an operator states it: a sentence and some changes to one function.

mod inference;
mod mutants;
mod own;
mod signature;
mod switch;

use std::ops::Range;

pub use mutants::Mutants;
use mutate_model::{ArmSwitch, Edit};

use self::inference::{settles_a_type, takes_its_type_from};
use crate::source::{Function, Kind, Node};

#[derive(Clone, Debug)]
pub struct Fault<'w> {
    pub function: &'w Function,
    variant: &'static str,
    target: String,
    description: String,
    note: Option<String>,
    since: u32,
    /// Whether it may compile behind a switch, where the original still gives a type, but not alone.
    needs_own_build: bool,
    /// Each edit, with the smallest node that is still one whole node after it.
    changes: Vec<(Node<'w>, Edit)>,
    /// A node, and the text that in effect replaces it, where the edits do not say so plainly.
    equivalent: Option<(Node<'w>, String)>,
    /// Whether the one edit inserts whole statements, so that a switch need not copy any code.
    is_insertion: bool,
    /// Whether it stays a mutant of its own beside a named fault with the same edit.
    has_own_id: bool,
    arm_switch: Option<ArmSwitch>,
}

impl<'w> Fault<'w> {
    /// `variant` and `target` go into the id: a fixed word, and a field, operand or arm, never code.
    pub fn new(
        function: &'w Function,
        variant: &'static str,
        target: impl Into<String>,
        description: impl Into<String>,
    ) -> Self {
        let (target, description) = (target.into(), description.into());
        Self {
            function,
            variant,
            target,
            description,
            note: None,
            since: 1,
            needs_own_build: false,
            has_own_id: false,
            changes: Vec::new(),
            equivalent: None,
            is_insertion: false,
            arm_switch: None,
        }
    }

    pub fn variant(&self) -> &'static str {
        self.variant
    }

    pub fn target(&self) -> &str {
        &self.target
    }

    /// Says that the fault does what replacing `node` by `text` would, so that only one of the two is kept.
    #[must_use]
    pub fn same_as(self, node: Node<'w>, text: &str) -> Self {
        Self {
            equivalent: Some((node, text.to_owned())),
            ..self
        }
    }

    /// Offers a switch that copies less than the whole `match`.
    #[must_use]
    pub fn arm_switch(self, switch: ArmSwitch) -> Self {
        Self {
            arm_switch: Some(switch),
            ..self
        }
    }

    /// Adds what a reviewer should know.
    #[must_use]
    pub fn note(self, note: Option<String>) -> Self {
        Self {
            note: note.or(self.note),
            ..self
        }
    }

    /// Gives the catalogue version that first made this kind of fault, where that is not 1.
    #[must_use]
    pub fn since(self, since: u32) -> Self {
        Self { since, ..self }
    }

    /// The first release wrote some faults as dead code, and so told them from a plain deletion.
    /// Users keep the ids of both.
    #[must_use]
    pub(crate) fn with_own_id(self, has_own_id: bool) -> Self {
        Self { has_own_id, ..self }
    }

    /// The same fault under another variant, and so another id.
    #[must_use]
    pub fn as_variant(self, variant: &'static str) -> Self {
        Self { variant, ..self }
    }

    /// Replaces some bytes inside `node`.
    #[must_use]
    pub fn splice(mut self, node: Node<'w>, range: Range<usize>, text: impl Into<String>) -> Self {
        let mut replacement: String = text.into();
        if node
            .file
            .text
            .split_once('\n')
            .is_some_and(|(first_line, _)| first_line.ends_with('\r'))
        {
            replacement = replacement.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        self.changes.push((node, Edit { range, replacement }));
        self
    }

    /// Deletes some bytes inside `node`, with the blanks that would be left over beside them.
    #[must_use]
    pub fn delete(self, node: Node<'w>, mut range: Range<usize>) -> Self {
        let (text, whole) = (&node.file.text, node.range());
        let before = text[whole.start..range.start].trim_end_matches([' ', '\t']);
        if before.ends_with('\n') {
            range.end = whole.end - text[range.end..whole.end].trim_start().len();
        } else {
            range.start = whole.start + before.len();
        }
        self.splice(node, range, "")
    }

    /// Adds a statement at the end of a block whose value is `()`.
    #[must_use]
    pub fn append(self, block: Node<'w>, statement: &str) -> Self {
        let Some(last) = block.last_child() else {
            return self;
        };
        let (end, gap) = (last.range().end, last.separator());
        if last.text().ends_with(';') || last.unwrapped().is_block_like() {
            Self {
                is_insertion: true,
                ..self
            }
            .splice(block, end..end, format!("{gap}{statement}"))
        } else {
            self.splice(block, end..end, format!(";{gap}{statement}"))
        }
    }

    /// Replaces a node by code of the same sort, minding a field in shorthand and an arm's comma.
    #[must_use]
    pub fn replace(self, node: Node<'w>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        match node.parent() {
            Some(field) if field.is(Kind::FieldValue) && !field.text().contains(':') => {
                text = format!("{}: {text}", field.name());
            }
            Some(arm) if arm.is(Kind::Arm) && arm.body() == Some(node) => {
                let has_comma = node.file.text[node.range().end..]
                    .trim_start()
                    .starts_with(',');
                let is_block = text.starts_with('{') && text.ends_with('}');
                if !has_comma && !is_block {
                    text = format!("{{ {text} }}");
                }
            }
            Some(holder) if needs_braces(holder, node) && !text.starts_with('{') => {
                text = format!("{{ {text} }}")
            }
            _ => {}
        }
        self.splice(node, node.range(), text)
    }

    /// Replaces an expression's value. Where a local's type may be inferred from it, it stays as dead code.
    #[must_use]
    pub fn overrule(self, value: Node<'w>, text: &str) -> Self {
        if !settles_a_type(value) && !takes_its_type_from(value, text) {
            return self.replace(value, text);
        }
        let choice = format!("if true {{ {text} }} else {{ {} }}", value.text());
        let is_operand = value.parent().is_some_and(|parent| {
            matches!(
                parent.kind(),
                Kind::Binary | Kind::Unary | Kind::MethodCall | Kind::Field | Kind::Try
            )
        });
        self.replace(
            value,
            if is_operand {
                format!("({choice})")
            } else {
                choice
            },
        )
    }

    /// Replaces the name of a call, field or path, or the operator of a binary expression.
    #[must_use]
    pub fn rename(self, node: Node<'w>, name: impl Into<String>) -> Self {
        self.splice(node, node.name_range(), name)
    }

    /// Cuts anything that can be iterated over down to its first item.
    #[must_use]
    pub fn first_only(self, items: Node<'w>) -> Self {
        self.replace(
            items,
            format!("IntoIterator::into_iter({}).take(1)", items.text()),
        )
    }

    /// Takes away a statement, or an expression whose value is `()` or unused.
    ///
    /// Code that a local's type may be inferred from stays, under `if false`.
    #[must_use]
    pub fn remove(self, node: Node<'w>) -> Self {
        let node = node
            .parent()
            .filter(|parent| parent.is(Kind::Statement))
            .unwrap_or(node);
        if settles_a_type(node) {
            return self.disable(node);
        }
        let in_block = node.parent().is_some_and(|parent| parent.is(Kind::Block));
        self.replace(node, if in_block { "" } else { "{}" })
    }

    /// Keeps a statement, or an expression of type `()`, from ever running.
    #[must_use]
    pub fn disable(self, node: Node<'w>) -> Self {
        self.only_if(node, "false")
    }

    /// Runs a statement, or an expression of type `()`, only under a condition.
    #[must_use]
    pub fn only_if(self, node: Node<'w>, condition: &str) -> Self {
        let node = node
            .parent()
            .filter(|parent| parent.is(Kind::Statement))
            .unwrap_or(node);
        let end = if node.text().ends_with([';', '}']) {
            ""
        } else {
            ";"
        };
        self.replace(node, format!("if {condition} {{ {}{end} }}", node.text()))
    }

    /// Leaves the function before a statement of its body, by `code` that ends in a `return`.
    /// The last statement is replaced instead.
    #[must_use]
    pub fn exit_before(self, statement: Node<'w>, code: &str) -> Self {
        let is_last =
            statement.next_sibling().is_none() && statement.parent() == self.function.body();
        match code.rsplit_once("return").filter(|_| is_last) {
            Some((steps, result)) => self.replace(
                statement,
                format!("{steps}{}", result.trim_matches([' ', ';'])).trim_end(),
            ),
            None => self.insert_before(statement, code),
        }
    }

    /// Puts whole statements before a statement, a `let` or a block's tail.
    #[must_use]
    pub fn insert_before(self, statement: Node<'w>, text: &str) -> Self {
        let start = statement.range().start;
        let gap = statement.separator();
        let binds = text.starts_with("let ");
        let holder = if statement.is(Kind::Statement) && !binds {
            Some(statement)
        } else {
            statement.parent()
        };
        self.splice(
            holder.unwrap_or(statement),
            start..start,
            format!("{text}{gap}"),
        )
    }
}

/// Whether only a block may stand in a node's place.
fn needs_braces(holder: Node<'_>, node: Node<'_>) -> bool {
    match holder.kind() {
        Kind::If => holder.condition() != Some(node),
        Kind::Let => holder.else_branch() == Some(node),
        Kind::For | Kind::While | Kind::Loop | Kind::Function => holder.last_child() == Some(node),
        _ => false,
    }
}
