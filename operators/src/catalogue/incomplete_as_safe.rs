//! `incomplete-as-safe`: an exhausted budget is reported as a complete result.

use mutate_model::OperatorInfo;
use mutate_mutator::{Analyzer, Fault, Function, Kind, Node, Role, RoleKind, Variant, WordList};

use super::Operator;
use crate::edits::dropping::is_unused;

pub(super) const OPERATOR: Operator = Operator {
    info: OperatorInfo {
        name: "incomplete-as-safe",
        summary: "An exhausted budget or a skipped path is reported as a complete result",
        documentation: "\
An analysis that gives up must say so, or fall back on a state that covers everything.

| Once a limit is passed | Before | After |
|---|---|---|
| A flag | `converged = false;` | `converged = true;` |
| An outcome | `Outcome::Timeout` | `Outcome::Safe` |
| A fall-back state | `return Value::Top` | `return Value::Bottom` |
| An error inside a solver | `return Err(TooManySteps)` | `break` |
| No answer | `return None` | `return Some(Default::default())` |
| A record | `notes.push(Note::Truncated);` | nothing |

Limits in parsers, caches and reports are left alone.

A defect that it can hide:

```text
x = open()
if unknown() { work() }  // repeat this line until the budget is spent
close(x)
use(x)  // the defect
```",
        absent: "no budget that the analysis reports was found",
        exposed_by: "a program that exhausts the budget before its bug is reached",
    },
    faults,
};

fn faults<'w>(analyzer: &Analyzer<'w>) -> Vec<Fault<'w>> {
    let of_role = |role: &Role<'w>| {
        let budget = Budget {
            analyzer,
            function: role.function,
            site: role.site,
        };
        let mut faults: Vec<_> = role
            .site
            .walk()
            .filter_map(|node| budget.hide(node))
            .collect();
        if faults.is_empty() {
            faults.extend(budget.sole_write());
        }
        faults
    };
    analyzer.roles(RoleKind::Budget).flat_map(of_role).collect()
}

struct Budget<'a, 'w> {
    analyzer: &'a Analyzer<'w>,
    function: &'w Function,
    site: Node<'w>,
}

impl<'w> Budget<'_, 'w> {
    fn has(&self, list: WordList, name: &str) -> bool {
        self.analyzer.vocabulary.has(list, name)
    }

    fn hide(&self, node: Node<'w>) -> Option<Fault<'w>> {
        match node.kind() {
            Kind::Assign | Kind::FieldValue => self.flag(node).or_else(|| self.raise(node)),
            Kind::Return => self.error(node).or_else(|| self.answer(node.child(0)?)),
            Kind::Macro if node.is_panic() || node.name() == "bail" => self.leave_solver(node),
            Kind::Path | Kind::Call | Kind::Struct => {
                self.outcome(node).or_else(|| self.record(node))
            }
            Kind::MethodCall => self.record(node),
            _ => None,
        }
    }

    fn flag(&self, assignment: Node<'w>) -> Option<Fault<'w>> {
        let (name, value) = (assignment.label(), assignment.last_child()?);
        let holder = if assignment.is(Kind::Assign) {
            assignment.child(0)?.child(0)
        } else {
            assignment.parent()
        };
        let is_a_note = holder.is_some_and(|holder| {
            [holder.name(), holder.qualifier().unwrap_or("")]
                .into_iter()
                .any(|name| self.has(WordList::Telemetry, name))
        });
        // A search that is exhausted is complete, and a budget that is exhausted is not.
        let is_unclear = name.contains("exhausted")
            && assignment == self.site
            && !self.has(WordList::Limit, name)
            && !self.has(WordList::WorkUnit, name);
        if is_a_note || is_unclear {
            return None;
        }
        let is_clue = self.has(WordList::Incomplete, name)
            || self.has(WordList::Complete, name)
            || self.has(WordList::Top, name)
            || self.has(WordList::Limit, name);
        let fault = Fault::new(
            self.function,
            "flag",
            name,
            format!("`{name}` hides that the analysis stopped short"),
        );
        if assignment.name() == "&=" {
            return is_clue.then(|| fault.replace(assignment, format!("_ = {}", value.text())));
        }
        let complete = match value.text().parse::<bool>() {
            // Past a limit, the value that is written is the one that says so, whatever the flag's name.
            Ok(written)
                if is_clue
                    && (assignment.is(Kind::Assign)
                        || if written {
                            self.has(WordList::Incomplete, name)
                        } else {
                            name.contains("complete") || name.contains("converged")
                        }) =>
            {
                !written
            }
            Err(_) if assignment == self.site => true,
            _ => return None,
        };
        Some(fault.replace(value, complete.to_string()).note(
            self.analyzer.unread_note(name).filter(|_| {
                assignment
                    .child(0)
                    .is_some_and(|place| place.is(Kind::Field))
            }),
        ))
    }

    /// A value that says "gave up" or "anything" becomes its type's "all is well" or "nothing".
    fn outcome(&self, value: Node<'w>) -> Option<Fault<'w>> {
        let parent = value.parent()?;
        let is_callee = parent.is(Kind::Call) && parent.child(0) == Some(value);
        let is_doubt = self.analyzer.is_top(value) || value.name().starts_with("May");
        if parent.is(Kind::Binary)
            || (is_callee && value != self.site)
            || !(is_doubt || self.has(WordList::Incomplete, value.name()))
        {
            return None;
        }
        let value = if is_callee { parent } else { value };
        let owner = value.qualifier().and_then(|owner| {
            if owner == "Self" {
                self.function.owner_name()
            } else {
                Some(owner)
            }
        })?;
        let fault = |member: &str| {
            let sentence = format!(
                "giving up yields `{}` instead of `{}`",
                member.trim_end_matches("()"),
                value.name()
            );
            Fault::new(self.function, "outcome", value.name(), sentence)
        };
        let least = || {
            self.analyzer
                .bottom_member(owner, self.function)
                .filter(|_| is_doubt)
        };
        if let Some(member) = self.reassuring_variant(owner, is_doubt).or_else(least) {
            let path = &value.text()[..value.text().find(&format!("::{}", value.name()))?];
            return Some(fault(&member).replace(value, format!("{path}::{member}")));
        }
        let sibling = self
            .complete_twin(owner, value)
            .or_else(|| self.analyzer.bottom_twin(value).filter(|_| is_doubt))?;
        Some(fault(sibling).rename(value, sibling))
    }

    /// `Complete(found)` for `Incomplete(found)`.
    fn complete_twin(&self, owner: &str, value: Node<'w>) -> Option<&str> {
        let definition = self
            .analyzer
            .workspace
            .type_named(owner, &self.function.file)?;
        let payload = |variant: &Variant| {
            variant
                .fields
                .iter()
                .map(|field| (field.name.clone(), field.ty.clone()))
                .collect::<Vec<_>>()
        };
        let given = payload(definition.variant(value.name())?);
        let mut twins = definition
            .variants
            .iter()
            .filter(|variant| payload(variant) == given);
        twins
            .find(|variant| {
                self.analyzer
                    .vocabulary
                    .is(WordList::Complete, &variant.name)
            })
            .map(|variant| variant.name.as_str())
    }

    /// `Safe` and its like or, beside a variant for doubt, one that denies: `NoAlias` beside `MayAlias`.
    fn reassuring_variant(&self, owner: &str, beside_doubt: bool) -> Option<String> {
        let variants = &self
            .analyzer
            .workspace
            .type_named(owner, &self.function.file)?
            .variants;
        let mut names = variants
            .iter()
            .filter(|variant| variant.fields.is_empty())
            .map(|variant| &variant.name);
        let denies = |name: &str| {
            beside_doubt
                && mutate_mutator::words(name)
                    .first()
                    .is_some_and(|word| word == "no")
        };
        names
            .find(|name| self.analyzer.vocabulary.is(WordList::Complete, name) || denies(name))
            .cloned()
    }

    /// `state = top();`, where the call gives no type whose least value could stand there.
    fn raise(&self, assignment: Node<'w>) -> Option<Fault<'w>> {
        let mut tops = assignment
            .last_child()?
            .calls()
            .filter(|call| call.name() == "top");
        let is_plain = assignment.is(Kind::Assign)
            && assignment.name() == "="
            && assignment != self.site
            && tops.any(|top| self.outcome(top).is_none());
        let sentence = format!(
            "giving up no longer assumes the worst of `{}`",
            assignment.label()
        );
        is_plain.then(|| {
            Fault::new(self.function, "raise", assignment.label(), sentence).disable(assignment)
        })
    }

    /// A statement that notes the cut, or that raises a state to top because of it.
    fn record(&self, call: Node<'w>) -> Option<Fault<'w>> {
        let says_so = call
            .names()
            .any(|name| self.has(WordList::Incomplete, name));
        let raises = self.analyzer.vocabulary.ends(WordList::Top, call.name())
            || call.name().contains("havoc")
            || call
                .arguments()
                .any(|argument| self.analyzer.is_top(argument));
        let is_statement = call.is_call() && call != self.site && is_unused(self.function, call);
        let sentence = if raises {
            "giving up no longer assumes the worst"
        } else {
            "giving up leaves no record"
        };
        (is_statement && (says_so || raises))
            .then(|| Fault::new(self.function, "record", call.name(), sentence).remove(call))
    }

    /// Whatever else is stored or listed once the analysis's own work runs out, it is there to say so.
    fn sole_write(&self) -> Option<Fault<'w>> {
        let words = &self.analyzer.vocabulary;
        let is_effect = |step: &Node<'w>| {
            let writes = match step.kind() {
                Kind::Assign => {
                    step.name() == "="
                        && step.child(0).is_some_and(|place| place.is(Kind::Field))
                        && step
                            .last_child()
                            .is_some_and(|value| value.name() == "Some")
                }
                Kind::MethodCall => matches!(step.name(), "insert" | "fill"),
                _ => false,
            };
            writes
                && !step
                    .child(0)
                    .is_some_and(|place| words.mentions(WordList::NonState, place))
        };
        let is_for_effort =
            self.counts_effort() || self.analyzer.plays(self.function, RoleKind::Solver);
        let steps = self.site.children().filter(|_| {
            self.site.is(Kind::Block)
                && is_for_effort
                && !words.mentions(WordList::Widen, self.site)
        });
        let effect = steps.map(Node::unwrapped).find(is_effect)?;
        Some(
            Fault::new(
                self.function,
                "record",
                effect.label(),
                "giving up leaves no record",
            )
            .remove(effect),
        )
    }

    fn error(&self, exit: Node<'w>) -> Option<Fault<'w>> {
        let value = exit.child(0)?;
        if value.name() != "Err" && value.text() != "None" {
            return None;
        }
        let passes = value.name() == "Err"
            && self.function.output.success().is_unit()
            && !self.function.output.is_unit()
            && self.counts_effort();
        let as_success = || {
            Fault::new(
                self.function,
                "error",
                "",
                "giving up is reported as success",
            )
            .replace(value, "Ok(())")
        };
        let follows_solver = |solver: &Role<'w>| {
            solver.function.id == self.function.id && solver.site.range().end < exit.range().start
        };
        let falls_through = self
            .site
            .parent()
            .is_some_and(|test| test.else_branch().is_none())
            && self.analyzer.roles(RoleKind::Solver).any(follows_solver);
        let unreported = || {
            Fault::new(
                self.function,
                "error",
                "",
                "the unfinished states are returned as a result",
            )
            .remove(exit)
        };
        self.leave_solver(exit)
            .or_else(|| falls_through.then(unreported))
            .or_else(|| passes.then(as_success))
            .or_else(|| self.no_facts(value))
    }

    /// Where a function gathers what may hold, `None` stands for "anything" and an empty set for "nothing".
    fn no_facts(&self, value: Node<'w>) -> Option<Fault<'w>> {
        let (output, name) = (&self.function.output, &self.function.name);
        let facts = output.success();
        let is_collection = facts.is("Vec") || facts.name.ends_with("Set");
        let gathers = self.has(WordList::MayFact, name) || self.has(WordList::Alias, name);
        let fits = output.is("Option")
            && is_collection
            && gathers
            && self.counts_effort()
            && self.analyzer.has_trait(facts, "Default", self.function);
        let fault = Fault::new(
            self.function,
            "no-facts",
            "",
            "giving up yields an empty set instead of `None`",
        );
        fits.then(|| fault.replace(value, "Some(Default::default())"))
    }

    /// Whether the limit is on the analysis's own work, rather than on what a program may do.
    fn counts_effort(&self) -> bool {
        let condition = self.site.parent().and_then(Node::condition);
        condition.is_some_and(|condition| {
            self.analyzer
                .vocabulary
                .mentions(WordList::WorkUnit, condition)
        })
    }

    fn leave_solver(&self, exit: Node<'w>) -> Option<Fault<'w>> {
        let looping = exit
            .ancestors()
            .find(|outer| outer.is_loop() || outer.is(Kind::Closure))?;
        let is_solver = self
            .analyzer
            .roles(RoleKind::Solver)
            .any(|solver| solver.site == looping)
            || (looping.is(Kind::While) && self.counts_effort());
        let can_break =
            !looping.is(Kind::Loop) || looping.all(Kind::Break).any(|exit| exit.child(0).is_none());
        let fault = Fault::new(
            self.function,
            "error",
            "",
            "the unfinished states are returned as a result",
        );
        (is_solver && can_break).then(|| fault.replace(exit, "break"))
    }

    /// A question such as `may_escape` is answered yes when in doubt.
    fn answer(&self, value: Node<'w>) -> Option<Fault<'w>> {
        let words = mutate_mutator::words(&self.function.name);
        let is_cautious = value.is_literal("true")
            && words
                .iter()
                .any(|word| ["may", "might", "can", "could"].contains(&word.as_str()));
        let doubts = value.is_literal("false")
            && (self.has(WordList::Complete, &self.function.name)
                || self.analyzer.plays(self.function, RoleKind::Solver));
        let fault = Fault::new(
            self.function,
            "answer",
            "",
            format!(
                "giving up answers `{}` instead of `{is_cautious}`",
                !is_cautious
            ),
        );
        (is_cautious || doubts).then(|| fault.replace(value, (!is_cautious).to_string()))
    }
}
