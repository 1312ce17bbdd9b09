//! What would expose a Missed mutant, and a test to start from.

use mutate_model::{Judged, Mutant, OperatorInfo, ReviewKind, Verdict};

use crate::text::Style;
use crate::text::{plain, wrap};

/// For `mutate show`. Empty unless the mutant was missed and no review calls it harmless.
pub fn advice(judged: &Judged, operator: &OperatorInfo, style: Style) -> String {
    let mutant = &judged.mutant;
    let is_cleared =
        (judged.accepted.as_ref()).is_some_and(|review| review.kind == ReviewKind::NotAFault);
    if judged.judgement.verdict != Verdict::Missed || is_cleared {
        return String::new();
    }
    let sentences = format!(
        "This fault would be exposed by {}. Put this test at the end of {}, and fill in each todo.",
        operator.exposed_by, mutant.file,
    );
    let test: String = starter(mutant, operator)
        .lines()
        .map(|line| plain(line) + "\n")
        .collect();
    format!(
        "\n{}\n{}\n\n{test}",
        style.bold("A test to start from"),
        wrap(&sentences, style.width).join("\n")
    )
}

/// A law where the function has an operator's shape, and else the program from the operator's page.
fn starter(mutant: &Mutant, operator: &OperatorInfo) -> String {
    let name = mutant.function.rsplit("::").next().unwrap_or_default();
    let program = || {
        let (_, block) = (operator.documentation.rsplit_once("```text\n")).unwrap_or_default();
        let lines = block.lines().take_while(|line| *line != "```");
        let program: String = lines.map(|line| format!("        {line}\n")).collect();
        include_str!("starter/program.txt").replace("$PROGRAM", &program)
    };
    let test = Call::of(mutant, name).and_then(|call| call.law());
    (test.unwrap_or_else(program)).replace("$NAME", name.trim_start_matches("r#"))
}

/// A function that takes two values of one type, and perhaps some context.
struct Call<'a> {
    mutant: &'a Mutant,
    name: &'a str,
    element: &'a str,
    /// The positions of the two values among the inputs.
    operands: [usize; 2],
}

impl<'a> Call<'a> {
    fn of(mutant: &'a Mutant, name: &'a str) -> Option<Self> {
        let inputs = mutant.signature.inputs.iter();
        let types = Vec::from_iter(inputs.map(|input| referent(input)));
        let mut named = (types.iter()).filter(|ty| ty.starts_with(char::is_uppercase));
        named.find_map(|&element| {
            let positions = Vec::from_iter((0..types.len()).filter(|at| types[*at] == element));
            Some(Self {
                mutant,
                name,
                element,
                operands: positions.try_into().ok()?,
            })
        })
    }

    fn law(&self) -> Option<String> {
        let covers_both =
            "assert!(covers(&result, &operands().0));\nassert!(covers(&result, &operands().1));";
        let (law, wanted, body) = match self.mutant.operator.as_str() {
            "join-drop" | "widen-under" => (
                "covers_both_operands",
                "two values, each with something that the other lacks",
                format!("let result = {};\n{covers_both}", self.result()?),
            ),
            "meet-overtight" => (
                "keeps_what_both_operands_cover",
                "two values, of which the first covers the second",
                format!(
                    "let result = {};\nassert!(covers(&result, &operands().1));",
                    self.result()?
                ),
            ),
            "leq-true" if self.mutant.signature.output == "bool" => (
                "rejects_a_value_that_is_not_below_the_other",
                "two values, each with something that the other lacks",
                format!(
                    "let is_below: bool = {};\nassert!(!is_below);",
                    self.expression()
                ),
            ),
            _ => return None,
        };
        let covers = "\n    fn covers(_high: &$TYPE, _low: &$TYPE) -> bool {\n        \
                      todo!(\"whether all that `_low` allows is allowed by `_high`\")\n    }\n";
        let text = include_str!("starter/law.txt")
            .replace(
                "$COVERS",
                if body.contains("covers(") { covers } else { "" },
            )
            .replace("$LAW", law)
            .replace("$WANTED", wanted)
            .replace("$BODY", &body.replace('\n', "\n        "));
        // Which types meet its bounds is not known here, so the call is left to the reader too.
        let alias = format!("type Tested = (); // todo: a concrete `{}`", self.element);
        Some(match self.is_generic() {
            true => text
                .replace("use super::*;", &alias)
                .replace("$TYPE", "Tested"),
            false => text.replace("$TYPE", self.element),
        })
    }

    /// A signature names only the parameters that have bounds; the rest go by convention.
    fn is_generic(&self) -> bool {
        let signature = &self.mutant.signature;
        let types = [self.element, signature.owner.as_deref().unwrap_or_default()];
        let mut words =
            (types.iter()).flat_map(|ty| ty.split(|c: char| !c.is_alphanumeric() && c != '_'));
        words.any(|word| {
            signature.generics.iter().any(|it| it == word)
                || matches!(word.as_bytes(), [b'A'..=b'Z'])
        })
    }

    /// An expression for the value that the function computes from `a` and `b`.
    fn result(&self) -> Option<String> {
        let (signature, call) = (&self.mutant.signature, self.expression());
        let is_wrapped_in = |wrapper: &str| {
            let rest = (signature.output).strip_prefix(&format!("{wrapper}<{}", self.element));
            rest.is_some_and(|rest| rest.starts_with(['>', ',']))
        };
        let updated = (self.operands.iter().zip(["a", "b"]))
            .find(|(at, _)| signature.inputs[**at].starts_with("&mut "));
        if self.is_generic() || signature.output == self.element {
            (self.is_generic() || updated.is_none()).then_some(call)
        } else if let Some((_, name)) = updated {
            Some(format!(
                "{{ let mut {name} = {name}; let _ = {call}; {name} }}"
            ))
        } else if is_wrapped_in("Option") {
            Some(format!("{call}.unwrap()"))
        } else {
            is_wrapped_in("Result").then(|| format!("{call}.ok().unwrap()"))
        }
    }

    fn expression(&self) -> String {
        let signature = &self.mutant.signature;
        if self.is_generic() {
            return format!("todo!(\"call `{}` on `a` and `b`\")", self.name);
        }
        let argument = |(at, input): (usize, &String)| {
            let borrow = &input[..input.len() - referent(input).len()];
            match self.operands.iter().position(|it| *it == at) {
                Some(operand) => format!("{borrow}{}", ["a", "b"][operand]),
                None => format!("todo!({input:?})"),
            }
        };
        let arguments: Vec<String> = signature.inputs.iter().enumerate().map(argument).collect();
        let owner = signature.owner.iter().flat_map(|it| it.split('<').next());
        let owner: String = owner.map(|it| format!("{it}::")).collect();
        format!("{owner}{}({})", self.name, arguments.join(", "))
    }
}

fn referent(input: &str) -> &str {
    input.trim_start_matches("&mut ").trim_start_matches('&')
}
