//! Reads a case file, and makes each of its cases from the programs in a tree.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use mutate_harness::Checkout;
use mutate_model::{CASES_FORMAT, CONTROL, Edit, Expected};
use toml::Spanned;

use super::edited::Edited;
use super::hunks;
use super::place::occurrences;
use super::program::{Program, relative};
use super::schema::{self, Contents, Expect, Text};
use super::tools::{Tools, regex};
use crate::error::{Error, Result};
use crate::user_file::UserFile;

pub(crate) struct CaseFile {
    pub(super) file: UserFile,
    pub(crate) tools: Tools,
    written: Contents,
}

pub(crate) struct Case {
    pub(crate) id: String,
    pub(crate) family: String,
    pub(super) variant: Option<String>,
    pub(crate) program: Program,
    /// Or why the edit does not apply.
    pub(super) edited: std::result::Result<Edited, String>,
    /// Absent for a control.
    pub(crate) expected: Option<Expected>,
    pub(super) wants_witness: bool,
}

impl CaseFile {
    /// `timeout` takes the place of the file's own.
    pub(crate) fn parse(file: UserFile, timeout: Option<f64>) -> Result<Self> {
        let written: Contents = file.parse(CASES_FORMAT)?;
        if written.case.is_empty() && written.rule.is_empty() {
            let message = "there is nothing to judge. Add a [[case]] or a [[rule]].";
            return Err(file.error_at(0, message.to_owned()));
        }
        Ok(Self {
            tools: Tools::check(&file, &written, timeout)?,
            written,
            file,
        })
    }

    pub(crate) fn copy_ignored(&self) -> &[String] {
        &self.written.copy_ignored
    }

    /// This file, and the programs and patches that it names, from its folder.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &str> {
        let cases = self.written.case.iter();
        let named = (cases.flat_map(|case| case.patch.iter().chain([&case.program])))
            .chain(self.written.rule.iter().flat_map(|rule| &rule.programs));
        let expects = (self.written.case.iter().flat_map(|case| &case.expect))
            .chain(self.written.rule.iter().flat_map(|rule| &rule.expect));
        let named = named.chain(expects.flat_map(|it| &it.get_ref().file));
        let own = self.file.path.file_name().and_then(|name| name.to_str());
        named.map(|name| name.get_ref().as_str()).chain(own)
    }

    /// Every case, from the files in `checkout`. On the user's disk this file is in `folder`, below `root`.
    pub(crate) fn cases(
        &mut self,
        checkout: &Checkout,
        folder: &Path,
        root: &Path,
    ) -> Result<Vec<Case>> {
        self.tools.anchor(folder, root);
        let builder = CaseBuilder {
            file: &self.file,
            checkout,
        };
        let mut made: Vec<(&Text, Case)> = Vec::new();
        for case in &self.written.case {
            made.push((&case.id, builder.case(case)?));
        }
        for rule in &self.written.rule {
            made.extend(builder.rule(rule)?.into_iter().map(|case| (&rule.id, case)));
        }
        made.sort_by_key(|(written, _)| written.span().start);
        let mut ids = BTreeSet::new();
        for (written, case) in &made {
            check_id(&self.file, written)?;
            if !ids.insert(&case.id) {
                return Err(builder.error(written, format!("two cases have the id `{}`.", case.id)));
            }
        }
        Ok(made.into_iter().map(|(_, case)| case).collect())
    }
}

/// Ids name files and follow `--case`, so they are kept plain.
pub(crate) fn check_id(file: &UserFile, id: &Spanned<String>) -> Result<()> {
    const LONGEST: usize = 100;
    let text = id.get_ref();
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    if text.starts_with(char::is_alphanumeric)
        && text.chars().all(is_plain)
        && text.len() <= LONGEST
    {
        return Ok(());
    }
    let message = format!(
        "`{text}` cannot be an id. Start with a letter or digit, and use up to {LONGEST} of those, `-`, `_` and `.`."
    );
    Err(file.error_at(id.span().start, message))
}

struct CaseBuilder<'a> {
    file: &'a UserFile,
    checkout: &'a Checkout<'a>,
}

impl CaseBuilder<'_> {
    fn error<T>(&self, about: &Spanned<T>, message: impl Into<String>) -> Error {
        self.file.error_at(about.span().start, message.into())
    }

    fn read(&self, name: &Text) -> Result<Program> {
        let (root, folder) = (self.checkout.root(), self.checkout.folder());
        let unreadable = |why: &dyn std::fmt::Display| {
            self.error(name, format!("could not read `{name}`: {why}"))
        };
        let real = folder.join(name.get_ref()).canonicalize().ok();
        let real = real.filter(|path| path.starts_with(root)).ok_or_else(|| {
            unreadable(
                &"there is no such file in the tree. Paths start at this file's folder, \
                         and stay inside its repository, or its folder where there is none.",
            )
        })?;
        let saved = fs::read_to_string(&real).map_err(|cause| unreadable(&cause))?;
        let path = real.strip_prefix(root).unwrap_or(&real).to_owned();
        Ok(Program::new(relative(&real, folder), path, &saved))
    }

    /// Returns the other file that the finding is expected in, if one is named.
    fn check_expect(
        &self,
        id: &Text,
        family: &str,
        expect: &Option<Spanned<Expect>>,
    ) -> Result<Option<Program>> {
        match (expect, family == CONTROL) {
            (None, true) => Ok(None),
            (None, false) => {
                let wanted = "an `expect`, as in { category = \"leak\", line = 3 }";
                Err(self.error(
                    id,
                    format!("`{id}` needs {wanted}, or the family \"{CONTROL}\"."),
                ))
            }
            (Some(expect), true) => Err(self.error(expect, "a control expects no finding.")),
            (Some(expect), false) => match expect.get_ref().mistake() {
                Some(mistake) => Err(self.error(expect, mistake)),
                None => (expect.get_ref().file.as_ref().map(|it| self.read(it))).transpose(),
            },
        }
    }

    fn case(&self, written: &schema::Case) -> Result<Case> {
        let other = self.check_expect(&written.id, &written.family, &written.expect)?;
        let program = self.read(&written.program)?;
        let edits = match (&written.patch, &written.find, &written.replace) {
            (Some(patch), None, None) => hunks::edits(&self.read(patch)?.text, &program.text),
            (None, Some(find), Some(replace)) if !find.get_ref().is_empty() => {
                replacements(&program, find.get_ref(), replace, written.all)
            }
            _ => {
                let advice =
                    "a case needs one edit: a `patch`, or a text to `find` and its `replace`.";
                return Err(self.error(&written.id, advice));
            }
        };
        let edited = edits.and_then(|edits| Edited::new(&program.text, &edits));
        let locate = |(expect, edited): (&Spanned<Expect>, &Edited)| {
            let located = expect.get_ref().locate(&program, edited, other.as_ref());
            located.map_err(|why| self.error(expect, why))
        };
        let expected = written.expect.as_ref().zip(edited.as_ref().ok());
        Ok(Case {
            id: written.id.get_ref().clone(),
            family: written.family.clone(),
            variant: written.variant.clone(),
            expected: expected.map(locate).transpose()?,
            wants_witness: written.witness.unwrap_or(true),
            program,
            edited,
        })
    }

    fn rule(&self, rule: &schema::Rule) -> Result<Vec<Case>> {
        let other = self.check_expect(&rule.id, &rule.family, &rule.expect)?;
        let pattern = regex(self.file, &rule.pattern)?;
        let mut cases = Vec::new();
        for name in &rule.programs {
            let program = self.read(name)?;
            for groups in pattern.captures_iter(&program.text) {
                let id = format!("{}.{}", rule.id, cases.len() + 1);
                cases.push(matched(rule, id, &program, other.as_ref(), &groups));
            }
        }
        match cases.is_empty() {
            true => Err(self.error(
                &rule.pattern,
                "this matches nothing in the rule's programs.",
            )),
            false => Ok(cases),
        }
    }
}

/// A match whose finding has no place is Invalid, and leaves the rule's other cases standing.
fn matched(
    rule: &schema::Rule,
    id: String,
    program: &Program,
    other: Option<&Program>,
    groups: &regex::Captures,
) -> Case {
    let expand = |text: &String| {
        let mut expanded = String::new();
        groups.expand(text, &mut expanded);
        expanded
    };
    let edit = Edit {
        range: groups.get_match().range(),
        replacement: expand(&rule.replace),
    };
    let mut expected = None;
    let edited = Edited::new(&program.text, &[edit]).and_then(|edited| {
        let expect = rule.expect.as_ref().map(|it| it.get_ref().expanded(expand));
        expected = (expect.map(|it| it.locate(program, &edited, other))).transpose()?;
        Ok(edited)
    });
    Case {
        id,
        family: rule.family.clone(),
        variant: rule.variant.clone(),
        program: program.clone(),
        wants_witness: rule.witness.unwrap_or(true),
        expected,
        edited,
    }
}

fn replacements(
    Program { name, text, .. }: &Program,
    find: &str,
    replace: &str,
    all: bool,
) -> std::result::Result<Vec<Edit>, String> {
    let edit = |range| Edit {
        range,
        replacement: replace.to_owned(),
    };
    let edits: Vec<Edit> = occurrences(text, find).map(edit).collect();
    match edits.len() {
        0 => Err(format!("{name} has no `{find}`")),
        count if count > 1 && !all => Err(format!(
            "{name} has `{find}` {count} times; quote more, or set `all = true`"
        )),
        _ => Ok(edits),
    }
}
