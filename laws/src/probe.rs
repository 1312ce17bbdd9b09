//! Writes a domain's calls as a table for `runtime/interpreter.rs`, one line each, so that a line
//! that does not compile can be dropped alone.

use std::collections::BTreeSet;

use crate::domain::{Call, Domain, Passing, Wrapper};

/// The module that the interpreter becomes, at the root of each crate that has a probe.
const INTERPRETER: &str = "mutate_interpreter";
const TEST_NAME: &str = "serve";

/// The text to append to the root file of each crate that has a probe.
pub fn interpreter_module() -> String {
    let source = include_str!("../runtime/interpreter.rs");
    format!("\n#[cfg(test)]\nmod {INTERPRETER} {{\n{source}}}\n")
}

/// A unit test that makes whichever of a domain's calls a script asks for.
#[derive(Clone, Debug)]
pub struct Probe {
    test: String,
    lines: Vec<Line>,
    /// The positions in `lines` of the calls and types that the compiler rejected.
    dropped: BTreeSet<usize>,
    first_call: usize,
}

#[derive(Clone, Debug)]
struct Line {
    text: String,
    is_entry: bool,
}

impl Probe {
    /// `number` tells probes apart. `confinement` is the path of a module with the functions
    /// `enter() -> String` and `restart_timer()`.
    pub fn new(domain: &Domain, number: usize, confinement: &str) -> Self {
        let module = format!("mutate_probe_{number}");
        let frame = |text: String| Line {
            text,
            is_entry: false,
        };
        let entry = |text: String| Line {
            text,
            is_entry: true,
        };
        let mut lines = vec![frame(format!(
            "\n#[cfg(test)] mod {module} {{ extern crate std; use super::*; \
             use self::std::{{boxed::Box, borrow::ToOwned, iter::FromIterator, string::String, vec, vec::Vec}}; \
             use self::std::option::Option::{{self, None, Some}}; \
             use crate::{INTERPRETER}::{{self as interpreter, Lacks as _}}; \
             #[test] fn {TEST_NAME}() {{ interpreter::serve(CALLS, &kinds(), \
             {confinement}::enter, {confinement}::restart_timer); }} \
             const CALLS: &[Option<(usize, interpreter::Call)>] = &["
        ))];
        let first_call = lines.len();
        lines.extend(
            domain
                .calls
                .iter()
                .map(|call| entry(call_entry(domain, call))),
        );
        lines.push(frame(
            "]; fn kinds() -> Vec<Option<interpreter::Kind>> { vec![".to_owned(),
        ));
        lines.extend(domain.types.iter().map(|ty| {
            entry(format!(
                "{{ let has = interpreter::has::<{}>(); \
                 Some(interpreter::Kind(has.cloner(), has.debug(), has.display())) }},",
                ty.text
            ))
        }));
        lines.push(frame("] } }".to_owned()));
        let path = domain.module_path.iter().map(String::as_str);
        Self {
            test: Vec::from_iter(path.chain([&*module, TEST_NAME])).join("::"),
            lines,
            dropped: BTreeSet::new(),
            first_call,
        }
    }

    /// The test's full name.
    pub fn test(&self) -> &str {
        &self.test
    }

    /// The text to append to the domain's file.
    pub fn text(&self) -> String {
        let lines = (0..self.lines.len()).map(|position| format!("{}\n", self.line(position)));
        lines.collect()
    }

    fn line(&self, position: usize) -> &str {
        match self.dropped.contains(&position) {
            true => "None,",
            false => &self.lines[position].text,
        }
    }

    /// Drops the entries at these byte offsets of [`Self::text`]. Returns false if one of them is no
    /// entry, so that the probe cannot be mended.
    pub fn drop_entries(&mut self, offsets: &[usize]) -> bool {
        let ends = (0..self.lines.len()).scan(0, |end, position| {
            *end += self.line(position).len() + 1;
            Some(*end)
        });
        let ends: Vec<usize> = ends.collect();
        let positions = offsets
            .iter()
            .map(|at| ends.partition_point(|end| end <= at));
        let positions: BTreeSet<usize> = positions.collect();
        positions.into_iter().all(|position| {
            self.lines.get(position).is_some_and(|line| line.is_entry)
                && self.dropped.insert(position)
        })
    }

    pub(crate) fn has_call(&self, call: usize) -> bool {
        !self.dropped.contains(&(self.first_call + call))
    }
}

fn call_entry(domain: &Domain, call: &Call) -> String {
    let mut body: String = (call.needs_trait.iter())
        .map(|path| format!("use {path} as _; "))
        .collect();
    let mut arguments = Vec::new();
    for (at, parameter) in call.parameters.iter().enumerate() {
        let ty = &domain.types[parameter.ty].text;
        let (method, argument) = match parameter.passing {
            Passing::Shared => ("shared", format!("(*argument_{at})")),
            Passing::Value | Passing::Mutable => ("owned", format!("argument_{at}")),
        };
        body += &format!("let mut argument_{at} = machine_.{method}::<{ty}>(step_, {at})?; ");
        arguments.push(argument);
    }
    let output = &domain.types[call.output].text;
    let expression = call.fill(&arguments, &format!("step_.integer as {output}"));
    let result = match (call.updates, call.wrapper) {
        (Some(at), _) => format!("{{ let _ = {expression}; argument_{at} }}"),
        (None, Some(Wrapper::Option)) => format!("{expression}?"),
        (None, Some(Wrapper::Result)) => format!("{expression}.ok()?"),
        (None, None) => expression,
    };
    let number = call.output;
    format!(
        "Some(({number}, |machine_, step_| {{ {body}interpreter::boxed::<{output}>({result}) }})),"
    )
}
