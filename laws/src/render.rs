//! Writes a case as a test that a maintainer could have written.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;

use crate::case::{Case, Fact};
use crate::domain::{CallKind, Domain, EQUALS, Passing, SUBJECT, Spelling, Wrapper};
use crate::placement::{TestFunction, free_name};
use crate::terms::{TermId, Terms};

/// What a test calls generic domains, to spell their arguments once: its own, and one inside that.
const ALIASES: [&str; 2] = ["Tested", "Element"];

/// One `#[test]`, for the domain's file or for a file of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LawTest {
    module_path: Vec<String>,
    name: String,
    law: String,
    /// The paths to import.
    imports: BTreeSet<String>,
    uses_super: bool,
    statements: Vec<String>,
}

impl LawTest {
    pub(crate) fn new(domain: &Domain, terms: &Terms, case: &Case) -> Self {
        let mut writer = Writer {
            domain,
            terms,
            wanted: case
                .names
                .iter()
                .rev()
                .map(|&(name, term)| (term, name))
                .collect(),
            bound: BTreeMap::new(),
            taken: case
                .names
                .iter()
                .map(|(name, _)| (*name).to_owned())
                .collect(),
            traits: BTreeSet::new(),
            statements: Vec::new(),
        };
        let used = terms.closure(case.assertions().map(|fact| fact.term));
        for (_, term) in &case.names {
            if used.contains(term) && domain.types[SUBJECT].is_clone {
                writer.place(*term, false);
            }
        }
        let mut facts: Vec<&Fact> = case.assertions().collect();
        facts.dedup();
        facts.into_iter().for_each(|fact| writer.assert(fact));

        let operator = &domain.operators[case.operator].name;
        let law = case.law.statement();
        let mut test = Self {
            module_path: domain.module_path.clone(),
            name: format!("{} {operator} {law}", domain.name).to_snake_case(),
            law: format!("`{}::{operator}` {law}", domain.name),
            imports: BTreeSet::new(),
            uses_super: false,
            statements: writer.statements,
        };
        let domains = domain.types.iter().filter(|it| it.is_domain);
        for (ty, alias) in domains.zip(ALIASES) {
            test.add_alias(&ty.text, alias);
        }
        test.shorten_paths(domain, &writer.traits);
        test
    }

    fn add_alias(&mut self, ty: &str, alias: &str) {
        let prefix = format!("{ty}::");
        if ty.ends_with('>') && self.statements.iter().any(|it| it.contains(&prefix)) {
            let plain = ty.replace("::<", "<");
            for statement in &mut self.statements {
                *statement =
                    (statement.replace(&prefix, &format!("{alias}::"))).replace(&plain, alias);
            }
            self.statements
                .insert(0, format!("type {alias} = {plain};"));
        }
    }

    fn shorten_paths(&mut self, domain: &Domain, traits: &BTreeSet<&str>) {
        // Backwards, a path comes before those that it starts with.
        for (path, spelling) in domain.spellings.iter().rev() {
            let name = match spelling {
                Spelling::Inherited(name) | Spelling::Imported(name) => name,
                Spelling::Full => path,
            };
            let mut is_used = traits.contains(path.as_str());
            for statement in self.statements.iter_mut().filter(|_| name != path) {
                let shortened = replace_path(statement, path, name);
                is_used |= shortened != *statement;
                *statement = shortened;
            }
            match spelling {
                _ if !is_used => {}
                Spelling::Inherited(_) => self.uses_super = true,
                Spelling::Imported(_) => drop(self.imports.insert(path.clone())),
                Spelling::Full => drop(self.imports.insert(format!("{path} as _"))),
            }
        }
    }

    /// What the test shows, as a sentence.
    pub fn law(&self) -> &str {
        &self.law
    }

    /// Numbers its name, if that is needed.
    pub fn avoid_names(&mut self, is_taken: impl Fn(&str) -> bool) {
        self.name = free_name(&self.name, is_taken);
    }

    /// The name by which libtest knows it, in a module of the domain's file.
    pub fn full_name(&self, module: &str) -> String {
        let path = self.module_path.iter().map(String::as_str);
        Vec::from_iter(path.chain([module, &self.name])).join("::")
    }

    pub(crate) fn statements(&self) -> &[String] {
        &self.statements
    }

    /// The name of the function.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The function, with its imports inside it. No line is broken yet: that is left to rustfmt.
    pub fn function(&self) -> TestFunction {
        let body = self.import_lines() + &self.statements.join("\n");
        TestFunction {
            text: indented(&self.with_body(&body)),
            uses_super: self.uses_super,
        }
    }

    /// The same as a file of its own.
    pub fn file(&self) -> String {
        self.import_lines() + &self.with_body(&self.statements.join("\n"))
    }

    fn import_lines(&self) -> String {
        let lines = self.imports.iter().map(|path| format!("use {path};\n"));
        let gap = (!self.imports.is_empty()).then(|| "\n".to_owned());
        lines.chain(gap).collect()
    }

    fn with_body(&self, body: &str) -> String {
        format!("#[test]\nfn {}() {{\n{}}}\n", self.name, indented(body))
    }
}

fn indented(text: &str) -> String {
    let indent = |line: &str| if line.is_empty() { "" } else { "    " };
    text.lines()
        .flat_map(|line| [indent(line), line, "\n"])
        .collect()
}

fn replace_path(text: &str, path: &str, name: &str) -> String {
    let continues = |rest: &str| rest.starts_with(|it: char| it.is_alphanumeric() || it == '_');
    let mut pieces = text.split(path);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |done, rest| {
        done + if continues(rest) { path } else { name } + rest
    })
}

struct Writer<'a> {
    domain: &'a Domain,
    terms: &'a Terms,
    /// The names that the case gives to its values.
    wanted: BTreeMap<TermId, &'static str>,
    bound: BTreeMap<TermId, String>,
    taken: BTreeSet<String>,
    traits: BTreeSet<&'a str>,
    statements: Vec<String>,
}

impl Writer<'_> {
    fn assert(&mut self, fact: &Fact) {
        let term = &self.terms[fact.term];
        let template = &self.domain.calls[term.call].template;
        let compares = template == EQUALS;
        let assertion = if compares && self.domain.types[SUBJECT].is_debug {
            let [left, right] = [0, 1].map(|at| self.place(term.arguments[at], false));
            let name = if fact.holds { "assert_eq" } else { "assert_ne" };
            format!("{name}!({left}, {right});")
        } else {
            let question = self.expression(fact.term, false);
            match (
                fact.holds,
                template.contains(" == ") || template.contains(" <= "),
            ) {
                (true, _) => format!("assert!({question});"),
                (false, true) => format!("assert!(!({question}));"),
                (false, false) => format!("assert!(!{question});"),
            }
        };
        self.statements.push(assertion);
    }

    /// An expression that may be borrowed: a variable if the term has a name.
    fn place(&mut self, term: TermId, with_suffix: bool) -> String {
        if let Some(name) = self.bound.get(&term) {
            return name.clone();
        }
        let is_clone = self.domain.types[SUBJECT].is_clone;
        let Some(name) = self.wanted.get(&term).copied().filter(|_| is_clone) else {
            return self.temporary(term, with_suffix);
        };
        self.define(term, name);
        self.bound.insert(term, name.to_owned());
        name.to_owned()
    }

    /// An expression that may be moved or changed.
    fn owned(&mut self, term: TermId, with_suffix: bool) -> String {
        let place = self.place(term, with_suffix);
        match self.bound.contains_key(&term) && !self.domain.types[SUBJECT].is_copy {
            true => format!("{place}.clone()"),
            false => place,
        }
    }

    /// The term inline, unless it takes statements or would need brackets.
    fn temporary(&mut self, term: TermId, with_suffix: bool) -> String {
        let call = &self.domain.calls[self.terms[term].call];
        if call.updates.is_none() && !is_bracketed(&call.template) {
            return self.expression(term, with_suffix);
        }
        let base = &self.domain.types[call.output].variable;
        let base = base.rsplit('_').next().unwrap_or(base);
        let is_keyword = |name: &str| syn::parse_str::<syn::Ident>(name).is_err();
        let name = free_name(base, |name| self.taken.contains(name) || is_keyword(name));
        self.taken.insert(name.clone());
        self.define(term, &name);
        name
    }

    fn define(&mut self, term: TermId, name: &str) {
        let call = &self.domain.calls[self.terms[term].call];
        let Some(updated) = call.updates else {
            let mut value = self.expression(term, false);
            if is_bracketed(&call.template) {
                value = value[1..value.len() - 1].to_owned();
            }
            return self.statements.push(format!("let {name} = {value};"));
        };
        // A chain of updates changes one variable.
        let base = self.terms[term].arguments[updated];
        let base_updates = self.domain.calls[self.terms[base].call].updates.is_some();
        if base_updates && !self.wanted.contains_key(&base) {
            self.define(base, name);
        } else {
            let start = self.owned(base, false);
            self.statements.push(format!("let mut {name} = {start};"));
        }
        let update = self.fill(term, false, Some((updated, name)));
        let discard = if call.returns_more { "let _ = " } else { "" };
        self.statements.push(format!("{discard}{update};"));
    }

    fn expression(&mut self, term: TermId, with_suffix: bool) -> String {
        let filled = self.fill(term, with_suffix, None);
        match self.domain.calls[self.terms[term].call].wrapper {
            Some(Wrapper::Option) => format!("{filled}.unwrap()"),
            Some(Wrapper::Result) => format!("{filled}.ok().unwrap()"),
            None => filled,
        }
    }

    /// `variable` takes the place of one argument.
    fn fill(&mut self, id: TermId, with_suffix: bool, variable: Option<(usize, &str)>) -> String {
        let (domain, term) = (self.domain, &self.terms[id]);
        let call = &domain.calls[term.call];
        self.traits.extend(call.needs_trait.as_deref());
        let inner_suffix = call.needs_suffixes || (with_suffix && call.kind == CallKind::Standard);
        let mut arguments = Vec::new();
        for (position, (&argument, parameter)) in
            term.arguments.iter().zip(&call.parameters).enumerate()
        {
            arguments.push(match (variable, parameter.passing) {
                (Some((at, name)), _) if at == position => name.to_owned(),
                _ if !call.uses(position) => String::new(),
                (_, Passing::Shared) => self.place(argument, inner_suffix),
                (_, Passing::Value | Passing::Mutable) => self.owned(argument, inner_suffix),
            });
        }
        let suffix = if with_suffix {
            &domain.types[call.output].text
        } else {
            ""
        };
        call.fill(&arguments, &format!("{}{suffix}", term.integer))
    }
}

/// Whether the template is an operator or a range in brackets, and not a tuple.
fn is_bracketed(template: &str) -> bool {
    template.starts_with('(') && template.contains('$') && !template.contains(',')
}
