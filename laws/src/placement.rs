//! Puts a test function where a maintainer would: in the file's own test module.

use std::collections::BTreeSet;

use quote::ToTokens;
use syn::{Attribute, Item, ItemMod, UseTree};

/// A `#[test]` function, indented for a module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestFunction {
    pub text: String,
    /// Whether it needs a `use super::*`, which the text lacks.
    pub(crate) uses_super: bool,
}

/// An insertion into a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// The name of the module that the test is in.
    pub module: String,
    pub text: String,
    /// How many bytes of the file come after the text.
    pub before_end: usize,
}

impl TestFunction {
    /// Its place in `source`: in the test module with which the file ends, or else in a new one, whose
    /// name is none of `other_modules`.
    pub fn place(&self, source: &str, other_modules: &[&str]) -> Placement {
        let items = syn::parse_file(source).map_or(Vec::new(), |file| file.items);
        let mut placement = (items.last())
            .and_then(|last| self.in_module(last, source))
            .unwrap_or_else(|| {
                let declared = BTreeSet::from_iter(items.iter().flat_map(declared_names));
                self.in_new_module(free_name("tests", |name| {
                    other_modules.contains(&name) || declared.contains(name)
                }))
            });
        if source.contains("\r\n") {
            placement.text = placement.text.replace('\n', "\r\n");
        }
        placement
    }

    fn indent(&self) -> &str {
        &self.text[..self.text.len() - self.text.trim_start().len()]
    }

    /// In a module of its own, for the end of a file.
    pub fn in_new_module(&self, module: String) -> Placement {
        let items = match self.uses_super {
            true => format!("{}use super::*;\n\n{}", self.indent(), self.text),
            false => self.text.clone(),
        };
        Placement {
            text: format!("\n#[cfg(test)]\nmod {module} {{\n{items}}}\n"),
            module,
            before_end: 0,
        }
    }

    /// Drops the `use` lines that import one of `names`. Returns the new text and the names dropped.
    fn without_imports(&self, names: &[String]) -> (String, Vec<&str>) {
        let (mut text, mut dropped) = (String::new(), Vec::new());
        for line in self.text.split_inclusive('\n') {
            let path = line.trim().strip_prefix("use ");
            let name = path.and_then(|it| it.strip_suffix(';')?.rsplit("::").next());
            match name.filter(|name| names.iter().any(|it| it == name)) {
                Some(name) => dropped.push(name),
                None => text.push_str(line),
            }
        }
        (text.replacen("{\n\n", "{\n", 1), dropped)
    }

    fn in_module(&self, item: &Item, source: &str) -> Option<Placement> {
        let Item::Mod(ItemMod {
            attrs,
            ident,
            content: Some((braces, items)),
            ..
        }) = item
        else {
            return None;
        };
        let conditions = attrs.iter().filter(|it| it.path().is_ident("cfg"));
        let close = braces.span.close().start();
        if !matches!(Vec::from_iter(conditions)[..], [only] if is_for_tests(only))
            || close.column > 0
        {
            return None;
        }
        let imports = items.iter().filter(|it| matches!(it, Item::Use(_)));
        let (mut text, shared) =
            self.without_imports(&Vec::from_iter(imports.flat_map(declared_names)));
        let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
        let words = BTreeSet::from_iter(words.filter(|word| !shared.contains(word)));
        // The module may declare a name that hides the file's own.
        let sees_the_file = items.iter().any(imports_super)
            && !(items.iter().flat_map(declared_names)).any(|name| words.contains(&*name));
        if self.uses_super && !sees_the_file {
            let import = format!("{{\n{0}{0}use super::*;\n", self.indent());
            text = text.replacen("{\n", &import, 1);
        }
        let tail = source.split_inclusive('\n').skip(close.line - 1);
        Some(Placement {
            module: ident.to_string(),
            text: format!("\n{text}"),
            before_end: tail.map(str::len).sum(),
        })
    }
}

pub(crate) fn free_name(base: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{base}_{number}"));
    let mut names = [base.to_owned()].into_iter().chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

fn is_for_tests(condition: &Attribute) -> bool {
    (condition.parse_args::<syn::Ident>()).is_ok_and(|it| it == "test")
}

fn imports_super(item: &Item) -> bool {
    matches!(item, Item::Use(it) if it.attrs.is_empty() && it.tree.to_token_stream().to_string() == "super :: *")
}

fn declared_names(item: &Item) -> Vec<String> {
    let name = match item {
        Item::Const(it) => &it.ident,
        Item::Enum(it) => &it.ident,
        Item::Fn(it) => &it.sig.ident,
        Item::Mod(it) => &it.ident,
        Item::Static(it) => &it.ident,
        Item::Struct(it) => &it.ident,
        Item::Trait(it) => &it.ident,
        Item::Type(it) => &it.ident,
        Item::Use(it) => return imported_names(&it.tree),
        _ => return Vec::new(),
    };
    vec![name.to_string()]
}

fn imported_names(tree: &UseTree) -> Vec<String> {
    match tree {
        UseTree::Path(it) => imported_names(&it.tree),
        UseTree::Name(it) => vec![it.ident.to_string()],
        UseTree::Rename(it) => vec![it.rename.to_string()],
        UseTree::Group(it) => it.items.iter().flat_map(imported_names).collect(),
        UseTree::Glob(_) => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_does_not_repeat_the_imports_of_its_module() {
        let function =
            |imports: &str| format!("    fn t() {{\n{imports}        Own::new(Mock);\n    }}\n");
        let importing = function("        use crate::Mock;\n\n");
        let placed = |imports: &str| {
            let source = format!("#[cfg(test)]\nmod tests {{\n    {imports}\n}}\n");
            let test = TestFunction {
                text: importing.clone(),
                uses_super: true,
            };
            test.place(&source, &[]).text[1..].to_owned()
        };
        assert_eq!(
            placed("use super::*; use crate::testing::{Mock, Other};"),
            function("")
        );
        assert_eq!(placed("use super::*;"), importing);
        assert_eq!(
            placed("use crate::Mock;"),
            function("        use super::*;\n")
        );
    }
}
