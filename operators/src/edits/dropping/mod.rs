//! The ways to make an operation that must cover two operands lose one: shared by joins and widenings.

mod calls;
mod cases;
mod fields;
mod results;
mod tops;
mod writes;

pub(crate) use calls::{Combination, is_unused};
pub(crate) use cases::case_of;
use mutate_mutator::{
    Analyzer, Fault, Function, Kind, Node, Operands, Parameter, Passing, ResultKind, Side, Sides,
    WordList,
};

/// One binary operation, ready to be broken.
pub(crate) struct Operation<'a, 'w> {
    pub analyzer: &'a Analyzer<'w>,
    pub operands: Operands<'w>,
    pub sides: Sides<'w>,
    pub body: Node<'w>,
    /// The locals that have an operand's name.
    shadows: Vec<Node<'w>>,
    /// What the sentences call it.
    noun: &'static str,
}

impl<'a, 'w> Operation<'a, 'w> {
    pub(crate) fn new(
        analyzer: &'a Analyzer<'w>,
        function: &'w Function,
        noun: &'static str,
    ) -> Option<Self> {
        let operands = Operands::of(function)?;
        Some(Self {
            analyzer,
            operands,
            sides: Sides::new(&operands),
            body: function.body()?,
            shadows: (function.body()?.all(Kind::Binding))
                .filter(|local| function.parameters.iter().any(|it| it.name == local.name()))
                .collect(),
            noun,
        })
    }

    /// Every fault, each with the operand that it loses.
    pub(crate) fn losses(&self) -> Vec<(Side, Fault<'w>)> {
        let mut losses = Vec::new();
        if self.operands.delivery != ResultKind::InPlace {
            losses.extend(self.result_losses());
            losses.extend(self.field_losses());
        }
        let by_field = losses
            .iter()
            .any(|(_, fault)| fault.variant().starts_with("field"));
        if !by_field
            && (self.operands.delivery == ResultKind::InPlace
                || !self.both_stay_usable()
                || losses.is_empty())
        {
            losses.extend(self.write_losses());
        }
        if !by_field {
            let taken: Vec<_> = losses.iter().map(|(_, fault)| fault.extent()).collect();
            losses.extend(self.part_losses(&taken));
        }
        for lost in [Side::Right, Side::Left] {
            let of_side = || losses.iter().filter(|(side, _)| *side == lost);
            let is_whole = of_side().any(|(_, fault)| fault.variant().starts_with("operand"));
            let is_same = of_side().count() == 1 && losses.len() <= 2;
            // Where bottom is one case among others, an early exit would keep every state at bottom.
            let is_wanted = losses.is_empty() || (!is_same && !self.branches_on_bottom());
            if !is_whole && is_wanted {
                losses.extend(self.early_exit(lost).map(|fault| (lost, fault)));
            }
        }
        if self.only_forwards() {
            losses.sort_by_key(|(lost, _)| *lost != Side::Right);
            losses.truncate(1);
        }
        losses
    }

    /// Whether the body only hands both operands to another operation, which has its own faults.
    fn only_forwards(&self) -> bool {
        let mut work = self.body.walk().filter(|node| match node.kind() {
            Kind::Call | Kind::MethodCall => {
                node.peeled() == *node && !node.name().starts_with(char::is_uppercase)
            }
            Kind::If | Kind::Match | Kind::Binary | Kind::Assign => true,
            Kind::Struct => node.children().count() > 1,
            _ => node.is_loop(),
        });
        let only = work
            .next()
            .filter(|call| call.is_call() && work.next().is_none());
        let callee = only.and_then(|call| self.analyzer.called_operation(call));
        callee.is_some_and(|callee| {
            callee.function.id != self.operands.function.id && callee.function.body().is_some()
        })
    }

    pub(crate) fn parameter(&self, side: Side) -> &'w Parameter {
        &self.operands.function.parameters[self.position(side)]
    }

    fn position(&self, side: Side) -> usize {
        if side == Side::Left {
            self.operands.left
        } else {
            self.operands.right
        }
    }

    /// Whether an expression is an operand itself.
    pub(crate) fn is_operand(&self, node: Node<'w>, side: Side) -> bool {
        node.binding().is_some()
            && node.binding() == self.operands.function.pattern(self.position(side))
    }

    /// The statements after the opening guards and assertions.
    pub(crate) fn core(&self) -> Vec<Node<'w>> {
        let is_guard = |step: &Node<'w>| {
            let inner = step.unwrapped();
            let exits = step.all(Kind::Return).next().is_some()
                && step.next_sibling().is_some()
                && !inner.is_loop();
            let is_plain = inner.body().is_some_and(Node::diverges)
                && inner.else_branch().is_none_or(Node::diverges);
            (inner.is(Kind::Macro) && step.is(Kind::Statement))
                || (exits && (is_plain || self.analyzer.mentions_bottom(*step)))
        };
        let steps: Vec<_> = self.body.children().collect();
        let last_bottom_guard = steps.iter().rposition(|step| {
            is_guard(step) && self.analyzer.mentions_bottom(*step) && self.tests_an_operand(*step)
        });
        steps[last_bottom_guard.map_or(0, |position| position + 1)..]
            .iter()
            .copied()
            .skip_while(is_guard)
            .collect()
    }

    fn tests_an_operand(&self, guard: Node<'w>) -> bool {
        let tested = guard.unwrapped().condition().unwrap_or(guard);
        tested
            .walk()
            .any(|node| self.is_operand(node, Side::Left) || self.is_operand(node, Side::Right))
    }

    fn branches_on_bottom(&self) -> bool {
        let patterns = self
            .core()
            .into_iter()
            .flat_map(|step| step.all(Kind::VariantPattern));
        patterns.into_iter().any(|pattern| {
            self.analyzer.is_bottom(pattern) && pattern.enclosing(Kind::For).is_none()
        })
    }

    /// Whether both operands can be read anywhere in the body, and as often as one likes.
    fn both_stay_usable(&self) -> bool {
        [Side::Left, Side::Right].iter().all(|&side| {
            let ty = &self.parameter(side).ty;
            ty.passing == Passing::Shared
                || (ty.passing == Passing::Owned
                    && self.analyzer.is_copy(ty)
                    && !self.is_reassigned(side))
        })
    }

    fn is_reassigned(&self, side: Side) -> bool {
        self.operands
            .function
            .pattern(self.position(side))
            .is_some_and(|pattern| pattern.text().starts_with("mut "))
    }

    /// An operand's name, unless it has none or a local hides it at some place.
    fn name_at(&self, side: Side, place: Node<'w>) -> Option<&'w str> {
        let name = self.parameter(side).name.as_str();
        let hides = |binding: Node<'w>| {
            let scope = binding.ancestors().find(|outer| {
                !outer.is_pattern()
                    && !matches!(outer.kind(), Kind::Let | Kind::LetCondition | Kind::Binary)
            });
            binding.name() == name
                && binding.range().start < place.range().start
                && scope.is_some_and(|scope| scope.contains(place))
        };
        (!name.is_empty() && !self.shadows.iter().copied().any(hides)).then_some(name)
    }

    /// Code for an owned copy of an operand.
    fn copy_of(&self, side: Side, place: Node<'w>) -> Option<String> {
        let (name, ty) = (self.name_at(side, place)?, &self.parameter(side).ty);
        let wanted = match self.operands.delivery {
            ResultKind::Returned(None) => &self.operands.function.output,
            ResultKind::Returned(Some(_)) => self.operands.function.output.success(),
            _ => &self.parameter(Side::Left).ty,
        };
        if ty.name != wanted.name {
            return None;
        }
        match ty.passing {
            Passing::Owned => Some(name.to_owned()),
            _ if self.analyzer.is_copy(ty) => Some(format!("*{name}")),
            _ => self
                .analyzer
                .has_trait(ty, "Clone", self.operands.function)
                .then(|| format!("{name}.clone()")),
        }
    }

    /// A value of the operands' type as the function returns it.
    pub(crate) fn returned(&self, value: String) -> Option<String> {
        match self.operands.delivery {
            ResultKind::Returned(Some(constructor)) => Some(format!("{constructor}({value})")),
            ResultKind::Returned(None) => Some(value),
            _ => None,
        }
    }

    /// What the sentences call an operand.
    fn shown(&self, side: Side) -> String {
        match self.parameter(side).name.as_str() {
            "" => format!("its {} operand", side_name(side)),
            name => format!("`{name}`"),
        }
    }

    /// The loss of a whole operand, in every case or in the one that is named.
    fn operand_fault(&self, lost: Side, case: &str) -> Fault<'w> {
        let variant = if lost == Side::Left {
            "operand-left"
        } else {
            "operand-right"
        };
        let when = if case.is_empty() {
            String::new()
        } else {
            format!(" for {case}")
        };
        Fault::new(
            self.operands.function,
            variant,
            case,
            format!("the {} ignores {}{when}", self.noun, self.shown(lost)),
        )
    }

    fn field_fault(&self, lost: Side, field: &str) -> Fault<'w> {
        let variant = if lost == Side::Left {
            "field-left"
        } else {
            "field-right"
        };
        let sentence = format!(
            "the {} ignores `{field}` of {}",
            self.noun,
            self.shown(lost)
        );
        let is_declared = self
            .analyzer
            .workspace
            .types_named(&self.operands.ty().name)
            .any(|ty| ty.field(field).is_some());
        let note = self.analyzer.unread_note(field).filter(|_| is_declared);
        Fault::new(self.operands.function, variant, field, sentence).note(note)
    }

    /// Places, names and counters describe a state, and are no part of what it claims.
    fn is_bookkeeping(&self, field: &str) -> bool {
        let vocabulary = &self.analyzer.vocabulary;
        vocabulary.ends(WordList::NonState, field)
            || vocabulary.is(WordList::WorkUnit, field)
            || ["name", "id"].contains(&field)
    }

    /// Leaves right after the guards, with one operand as the result.
    fn early_exit(&self, lost: Side) -> Option<Fault<'w>> {
        let first = *self.core().first()?;
        let kept = lost.opposite();
        let is_read = self.core().iter().any(|step| {
            self.sides.of(*step).includes(lost) || self.is_named_in_a_macro(*step, lost)
        });
        let is_consumed = |side| {
            self.parameter(side).ty.passing == Passing::Owned
                && !self.analyzer.is_copy(&self.parameter(side).ty)
                && self
                    .body
                    .children()
                    .take_while(|step| *step != first)
                    .any(|step| step.is(Kind::Let))
        };
        if !is_read || is_consumed(kept) {
            return None;
        }
        let code = match self.operands.delivery {
            ResultKind::Returned(_) if self.copy_of(kept, first).is_some() => {
                exit_with("", &self.returned(self.copy_of(kept, first)?)?)
            }
            ResultKind::InPlace if lost == Side::Right => exit_with("", &self.report(false)?),
            ResultKind::InPlace => self.overwrite(first)?,
            _ if self.both_stay_usable()
                && self.parameter(lost).ty == self.parameter(kept).ty
                && self.parameter(lost).name != "self" =>
            {
                format!(
                    "let {} = {};",
                    self.name_at(lost, first)?,
                    self.name_at(kept, first)?
                )
            }
            _ => return None,
        };
        Some(self.operand_fault(lost, "").exit_before(first, &code))
    }

    fn is_named_in_a_macro(&self, code: Node<'w>, side: Side) -> bool {
        let mut used = code
            .all(Kind::Macro)
            .filter(|call| !call.name().contains("assert") && !call.is_panic());
        used.any(|call| {
            call.text()
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .any(|word| word == self.parameter(side).name)
        })
    }

    /// What an in-place operation returns after a change, or without one.
    pub(crate) fn report(&self, changed: bool) -> Option<String> {
        let function = self.operands.function;
        let left = self.parameter(Side::Left);
        if function.output.same_as(&left.ty) && function.output.passing == Passing::Mutable {
            return Some(left.name.clone());
        }
        self.analyzer
            .change_report(&function.output, changed, function)
    }

    /// A change is reported only where there is one, or the solver would never stop.
    fn overwrite(&self, place: Node<'w>) -> Option<String> {
        let (left, right) = (
            self.name_at(Side::Left, place)?,
            self.copy_of(Side::Right, place)?,
        );
        let (changed, unchanged) = (self.report(true)?, self.report(false)?);
        if changed == unchanged {
            return Some(exit_with(&format!("*{left} = {right}; "), &changed));
        }
        let report = if changed == "true" {
            "changed".to_owned()
        } else {
            format!("if changed {{ {changed} }} else {{ {unchanged} }}")
        };
        let steps = format!("let new = {right}; let changed = *{left} != new; *{left} = new; ");
        self.analyzer
            .has_trait(
                &self.parameter(Side::Left).ty,
                "PartialEq",
                self.operands.function,
            )
            .then(|| exit_with(&steps, &report))
    }
}

pub(crate) fn exit_with(steps: &str, result: &str) -> String {
    format!(
        "{steps}return{}{result};",
        if result.is_empty() { "" } else { " " }
    )
}

fn side_name(side: Side) -> &'static str {
    if side == Side::Left { "left" } else { "right" }
}
