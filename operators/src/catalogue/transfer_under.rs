//! `transfer-under`: a transfer function leaves out something that can happen.

use mutate_model::OperatorInfo;
use mutate_mutator::{Analyzer, Fault, Function, Kind, Node, RoleKind, TypeDef, WordList};

use super::Operator;
use crate::edits::omit;

pub(super) const OPERATOR: Operator = Operator {
    info: OperatorInfo {
        name: "transfer-under",
        summary: "A transfer function drops a reachable result, a state write or a clobber",
        documentation: DOCUMENTATION,
        absent: "no transfer function was found",
        exposed_by: "running each statement concretely, and checking that the abstract result holds the real one",
    },
    faults,
};

const DOCUMENTATION: &str = "\
The abstract result of a statement must hold every concrete one.

| Site | Mutant |
|---|---|
| A write, a clobber, or a kill of facts that must hold | It is left out |
| The arm that hands one kind of statement to its own function | It does nothing |
| A cell of an operator's table, or the value of one kind of expression | It gives the least value |
| The first arm that gives each effect, in a table of what statements do | It gives no effect |
| An effect that an arm lists, or a successor that it queues | It is left out |
| A choice between a tainted and a harmless value | It is always harmless |
| An arm of a query such as `is_tainted` | It answers false |
| The bounds of an operator's result | The upper one falls to the lower |
| The corner values of a product or a quotient | The last is left out |
| One of the ways in which a flag of the result is raised | It is left out |
| An operator of any other shape | It gives back its first operand |

```diff
-(Positive, Positive) => Positive,
+(Positive, Positive) => Sign::Bottom,
```

Writes that only add precision are left alone: a refinement, a kill of facts that may hold, a new fact
that must hold, and a write that follows a clobber of the same place. So is bookkeeping.

A function that makes the same write in many arms gets a mutant for the first six, one for each
kind of statement up to sixteen, and one for each main kind after that. The other effect operators are
thinned in the same way.

A defect that it can hide:

```text
x = 1
x = x - 1  // put here the statement that the mutated code handles
1 / x  // the defect
```";

fn faults<'w>(analyzer: &Analyzer<'w>) -> Vec<Fault<'w>> {
    let mut faults = omit::each(analyzer, RoleKind::StateWrite, "an effect is lost");
    for role in analyzer.roles(RoleKind::Arithmetic) {
        let function = role.function;
        let name = &function.output.success().name;
        if role.site.is(Kind::Array) {
            let operator = role.site.case(analyzer).unwrap_or(&function.name);
            faults.extend(cornerless(function, operator, role.site));
        } else if let Some(domain) = analyzer.workspace.definition_in(name, function) {
            faults.extend(
                Operation {
                    analyzer,
                    function,
                    domain,
                }
                .faults(),
            );
        }
    }
    faults
}

/// An operator on abstract values.
struct Operation<'a, 'w> {
    analyzer: &'a Analyzer<'w>,
    function: &'w Function,
    domain: &'w TypeDef,
}

impl<'w> Operation<'_, 'w> {
    fn faults(&self) -> Vec<Fault<'w>> {
        let unwrap = |result: Node<'w>| {
            result
                .arguments()
                .next()
                .filter(|_| matches!(result.name(), "Some" | "Ok"))
                .map_or(vec![result], Node::outcomes)
        };
        let mut results: Vec<_> = self
            .function
            .results()
            .into_iter()
            .flat_map(unwrap)
            .collect();
        results.sort_by_key(|result| result.range().start);
        let mut faults: Vec<_> = results
            .iter()
            .filter(|result| result.is(Kind::Path))
            .filter_map(|&cell| self.empty_cell(cell))
            .collect();
        faults.extend(
            results
                .iter()
                .rev()
                .filter(|result| result.is(Kind::Call))
                .find_map(|&cell| self.empty_cell(cell)),
        );
        let mut bounded: Vec<_> = results
            .iter()
            .rev()
            .filter_map(|&result| Some((self.operator(result), self.collapsed(result)?)))
            .collect();
        bounded.dedup_by_key(|(operator, _)| *operator);
        faults.extend(bounded.into_iter().map(|(_, fault)| fault));
        faults.extend(
            self.function
                .node()
                .all(Kind::Array)
                .filter_map(|corners| cornerless(self.function, self.operator(corners), corners)),
        );
        faults.extend(
            results
                .iter()
                .flat_map(|result| result.all(Kind::FieldValue))
                .flat_map(|flag| self.lowered_flags(flag)),
        );
        if faults.is_empty() {
            faults.extend(self.identity());
        }
        faults
    }

    /// The arm's operator where one function serves several, else the function's name.
    fn operator(&self, site: Node<'w>) -> &'w str {
        let patterns = site
            .ancestors()
            .filter(|node| node.is(Kind::Arm))
            .filter_map(|arm| arm.child(0));
        let mut cases = patterns
            .flat_map(|pattern| pattern.all(Kind::VariantPattern))
            .map(Node::name);
        cases
            .find(|case| self.analyzer.vocabulary.has(WordList::Arithmetic, case))
            .or_else(|| site.case(self.analyzer))
            .unwrap_or(&self.function.name)
    }

    fn empty_cell(&self, cell: Node<'w>) -> Option<Fault<'w>> {
        let analyzer = self.analyzer;
        let is_constant = cell.binding().is_none()
            && cell.name() != "None"
            && (cell.is(Kind::Path) || analyzer.is_anything(cell));
        if !is_constant || analyzer.is_nothing(cell) {
            return None;
        }
        let less = analyzer
            .nothing_like(cell)
            .or_else(|| self.other_variant(cell))?;
        let operands = cell
            .enclosing(Kind::Arm)
            .and_then(|arm| arm.child(0))
            .map(operand_names)
            .filter(|names| {
                !names.is_empty()
                    && !names
                        .iter()
                        .any(|name| ["Some", "None", self.operator(cell)].contains(name))
            });
        let (operator, lost) = (self.operator(cell), cell.name());
        let sentence = match &operands {
            Some(operands) => format!("`{operator}` of {} loses `{lost}`", operands.join(" and ")),
            None => format!("`{operator}` loses its result `{lost}`"),
        };
        let target = format!("{operator}.{}", operands.unwrap_or_default().join("."));
        Some(Fault::new(self.function, "cell", target, sentence).overrule(cell, &less))
    }

    /// In a domain with no least value, another of its plain values does not hold this one.
    fn other_variant(&self, cell: Node<'w>) -> Option<String> {
        let words = &self.analyzer.vocabulary;
        let is_flat = self
            .domain
            .variants
            .iter()
            .all(|variant| mutate_mutator::words(&variant.name).len() == 1);
        let mut others = self.domain.variants.iter().filter(|variant| {
            variant.fields.is_empty()
                && variant.name != cell.name()
                && !words.has(WordList::Top, &variant.name)
        });
        self.domain.variant(cell.name()).filter(|_| is_flat)?;
        Some(format!("{}::{}", self.domain.name, others.next()?.name))
    }

    fn collapsed(&self, result: Node<'w>) -> Option<Fault<'w>> {
        let (low, high) = self.bounds(result)?;
        let is_open = |bound: Node<'w>| bound.text() == "None";
        let bare = |bound: Node<'w>| bound.compact().replace(".clone()", "");
        if bare(low) == bare(high) || is_open(low) || low.all(Kind::Closure).next().is_some() {
            return None;
        }
        let operator = self.operator(result);
        let fault = Fault::new(
            self.function,
            "bound",
            operator,
            format!("`{operator}` loses all but its lowest result"),
        );
        Some(match low.is(Kind::Path) && low.binding().is_some() {
            true => fault
                .replace(low, format!("{}.clone()", low.text()))
                .overrule(high, low.text()),
            false => fault.overrule(high, low.text()),
        })
    }

    /// The two ends in a literal of the domain, or in a call of its constructor.
    fn bounds(&self, result: Node<'w>) -> Option<(Node<'w>, Node<'w>)> {
        let words = &self.analyzer.vocabulary;
        let named: Vec<(&str, Node<'w>)> = match result.kind() {
            Kind::Struct => result
                .children()
                .filter_map(|field| Some((field.name(), field.child(0)?)))
                .collect(),
            Kind::Call => {
                let constructor = *self.analyzer.workspace.resolve(result).first()?;
                let inputs = constructor
                    .parameters
                    .iter()
                    .map(|parameter| parameter.name.as_str());
                inputs.zip(result.arguments()).collect()
            }
            _ => return None,
        };
        let end = |list| {
            named
                .iter()
                .find(|(name, _)| words.has(list, name) && !words.has(WordList::Widen, name))
                .map(|(_, bound)| *bound)
        };
        end(WordList::Lower).zip(end(WordList::Upper))
    }

    fn lowered_flags(&self, flag: Node<'w>) -> Vec<Fault<'w>> {
        let is_flag = self
            .domain
            .field(flag.name())
            .is_some_and(|field| field.ty.is("bool"))
            && !self
                .analyzer
                .vocabulary
                .has(WordList::MustFact, flag.name());
        let ways = flag
            .child(0)
            .map(|value| value.operands_of("||"))
            .filter(|ways| is_flag && ways.len() > 1);
        let operator = self.operator(flag);
        let lowered = |(way, number): (Node<'w>, usize)| {
            let sentence = format!("`{operator}` loses way {number} to get `{}`", flag.name());
            Fault::new(self.function, "flag", flag.name(), sentence).overrule(way, "false")
        };
        ways.into_iter().flatten().zip(1..).map(lowered).collect()
    }

    fn identity(&self) -> Option<Fault<'w>> {
        let function = self.function;
        let operand = function
            .parameters
            .iter()
            .find(|input| input.ty.same_as(&function.output) && !input.name.is_empty())?;
        let is_guard = |step: &Node<'w>| {
            step.unwrapped().is(Kind::If) && step.unwrapped().body().is_some_and(Node::diverges)
        };
        let first = function.body()?.children().find(|step| !is_guard(step))?;
        let sentence = format!(
            "`{}` gives back `{}` unchanged",
            function.name, operand.name
        );
        let fault = Fault::new(function, "identity", "", sentence)
            .insert_before(first, &format!("return {}.clone();", operand.name));
        let is_sugar = function
            .trait_name
            .as_ref()
            .is_some_and(|name| name.eq_ignore_ascii_case(&function.name))
            && first.is_call()
            && first.all(Kind::Match).next().is_none();
        let is_identity = function
            .results()
            .iter()
            .all(|result| result.peeled().text() == operand.name);
        (self
            .analyzer
            .workspace
            .implements(&self.domain.name, "Clone")
            && !first.is_panic()
            && !is_sugar
            && !is_identity)
            .then_some(fault)
    }
}

fn cornerless<'w>(function: &'w Function, operator: &str, corners: Node<'w>) -> Option<Fault<'w>> {
    let [first, _, _, last] = corners.children().collect::<Vec<_>>()[..] else {
        return None;
    };
    let fault = Fault::new(
        function,
        "corner",
        operator,
        format!("`{operator}` leaves out one of its four corners"),
    );
    (first.is_call() || first.is(Kind::Binary)).then(|| fault.overrule(last, first.text()))
}

/// The variants in an arm's first alternative: `Pos` and `any` of `(Pos, _) | (_, Pos)`.
fn operand_names(pattern: Node<'_>) -> Vec<&str> {
    let first = if pattern.is(Kind::OrPattern) {
        pattern.child(0).unwrap_or(pattern)
    } else {
        pattern
    };
    match first.kind() {
        Kind::TuplePattern => first
            .children()
            .map(|part| operand_names(part).first().copied().unwrap_or("any"))
            .collect(),
        Kind::VariantPattern => vec![first.name()],
        _ => Vec::new(),
    }
}
