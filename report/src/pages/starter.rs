//! What would expose a Missed mutant, and a test to start from.

use std::collections::BTreeSet;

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
        "This fault would be exposed by {}. Run `cargo add --dev --git URL mutate-oracle -p {}`, \
         with the URL that you installed mutate from. Then put this test at the end of {}, and \
         fill in each todo.",
        operator.exposed_by, mutant.package, mutant.file,
    );
    let test: String = starter(mutant)
        .lines()
        .map(|line| plain(line) + "\n")
        .collect();
    format!(
        "\n{}\n{}\n\n{test}",
        style.bold("A test to start from"),
        wrap(&sentences, style.width).join("\n")
    )
}

/// A law where the function has an operator's shape, and a program check where it has not.
fn starter(mutant: &Mutant) -> String {
    let name = mutant.function.rsplit("::").next().unwrap_or_default();
    let label = name.trim_start_matches("r#");
    let call = Call::of(mutant, name);
    let body = match call.and_then(|call| Some((call.law(&mutant.operator, label)?, call))) {
        Some((law, call)) => include_str!("starter/law.txt")
            .replace("$TYPES", &call.types())
            .replace("$LAW", &law),
        None => include_str!("starter/program.txt").to_owned(),
    };
    body.replace("$NAME", label)
}

/// A function that takes one or two elements of a domain, and perhaps some context.
struct Call<'a> {
    mutant: &'a Mutant,
    name: &'a str,
    element: &'a str,
    /// The positions of the elements among the inputs.
    operands: Vec<usize>,
}

impl<'a> Call<'a> {
    fn of(mutant: &'a Mutant, name: &'a str) -> Option<Self> {
        let signature = &mutant.signature;
        let types: Vec<&str> = signature
            .inputs
            .iter()
            .map(|input| referent(input))
            .collect();
        let positions =
            |ty: &str| -> Vec<usize> { (0..types.len()).filter(|at| types[*at] == ty).collect() };
        let named = || {
            types
                .iter()
                .copied()
                .filter(|ty| ty.starts_with(char::is_uppercase))
        };
        let element = (named().find(|ty| positions(ty).len() == 2))
            .or_else(|| named().find(|ty| positions(ty).len() == 1 && *ty == signature.output))?;
        Some(Self {
            mutant,
            name,
            element,
            operands: positions(element),
        })
    }

    fn law(&self, operator: &str, label: &str) -> Option<String> {
        let law = match (operator, self.operands.len()) {
            ("leq-true", 2) if self.mutant.signature.output == "bool" => {
                let hint = "// The closure says whether a ⊑ b. Swap them if the function asks the converse.";
                return Some(format!(
                    "{hint}\n        domain.order(|a, b| {})",
                    self.expression()
                ));
            }
            ("join-drop", 2) => "join",
            ("widen-under", 2) => "widening",
            ("meet-overtight", 2) => "meet",
            ("transfer-under", 1) => return self.transfer("unary", label, "a", "_x: &Concrete"),
            ("transfer-under", 2) => {
                return self.transfer("binary", label, "a, b", "_x: &Concrete, _y: &Concrete");
            }
            _ => return None,
        };
        Some(format!("domain.{law}(|a, b| {})", self.result()?))
    }

    fn transfer(&self, law: &str, label: &str, elements: &str, values: &str) -> Option<String> {
        Some(format!(
            "let concrete = |{values}| -> Option<Concrete> {{ todo!(\"the real result\") }};\n        \
             domain.{law}({label:?}, |{elements}| {}, concrete)",
            self.result()?
        ))
    }

    /// An expression for the element that the function computes from `a` and `b`.
    fn result(&self) -> Option<String> {
        let (signature, call) = (&self.mutant.signature, self.expression());
        let is_wrapped_in = |wrapper: &str| {
            let rest = signature
                .output
                .strip_prefix(&format!("{wrapper}<{}", self.element));
            rest.is_some_and(|rest| rest.starts_with(['>', ',']))
        };
        let updated = (self.operands.iter().zip(["a", "b"]))
            .find(|(at, _)| signature.inputs[**at].starts_with("&mut "));
        if signature.output == self.element {
            updated.is_none().then_some(call)
        } else if let Some((_, name)) = updated {
            Some(format!(
                "{{ let mut {name} = {name}.clone(); let _ = {call}; {name} }}"
            ))
        } else if is_wrapped_in("Option") {
            Some(format!(
                "{call}.unwrap_or_else(|| todo!(\"what None stands for\"))"
            ))
        } else {
            is_wrapped_in("Result").then(|| format!("{call}.ok().expect(\"an element\")"))
        }
    }

    fn expression(&self) -> String {
        let signature = &self.mutant.signature;
        let mut names = ["a", "b"].into_iter();
        let argument = |(at, input): (usize, &String)| match self
            .operands
            .contains(&at)
            .then(|| names.next())
            .flatten()
        {
            Some(name) if input.starts_with("&mut ") => format!("&mut {name}"),
            Some(name) if input.starts_with('&') => name.to_owned(),
            Some(name) => format!("{name}.clone()"),
            None => format!("todo!({input:?})"),
        };
        let arguments: Vec<String> = signature.inputs.iter().enumerate().map(argument).collect();
        let owner = match signature.owner.as_deref() {
            Some(owner) if owner == self.element => "Sample::".to_owned(),
            Some(owner) => format!("{}::", owner.split('<').next().unwrap_or(owner)),
            None => String::new(),
        };
        format!("{owner}{}({})", self.name, arguments.join(", "))
    }

    /// The aliases that give the test its element type.
    fn types(&self) -> String {
        let generics = &self.mutant.signature.generics;
        let choose =
            |name: &str, generic: &str| format!("type {name} = (); // todo: a type for {generic}");
        // A signature names only the parameters that have bounds; the rest go by convention.
        let is_generic = |word: &&str| {
            generics.iter().any(|generic| generic == word)
                || matches!(word.as_bytes(), [b'A'..=b'Z'])
        };
        if is_generic(&self.element) {
            return choose("Sample", self.element);
        }
        let words = self
            .element
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        let used: BTreeSet<&str> = words.filter(is_generic).collect();
        let mut aliases: Vec<String> = used
            .into_iter()
            .map(|generic| choose(generic, generic))
            .collect();
        aliases.push(format!("type Sample = {};", self.element));
        aliases.join("\n    ")
    }
}

fn referent(input: &str) -> &str {
    input.trim_start_matches("&mut ").trim_start_matches('&')
}
