//! The test code that stands among a file's items, and how to carry it into another version.

use std::collections::BTreeMap;
use std::ops::Range;

use mutate_model::{Edit, apply_edits};
use syn::spanned::Spanned;
use syn::{Attribute, Item};

use super::attributes::{is_test_code, module_path};
use super::parse::parse;

#[derive(Default)]
pub struct InlineTests<'a> {
    text: &'a str,
    /// By the path of each inline module, which is empty or ends in a slash.
    modules: BTreeMap<String, Module>,
    /// Whether the file is test code as a whole.
    pub whole_file: bool,
    /// The test modules that have files of their own, as paths from this module's folder.
    pub outlying: Vec<String>,
}

struct Module {
    tests: Vec<Range<usize>>,
    end: usize,
}

impl<'a> InlineTests<'a> {
    /// Absent where `text` does not parse.
    pub fn of(text: &'a str) -> Option<Self> {
        let file = parse(text).ok()?;
        let mut found = Self {
            text,
            whole_file: is_test_code(&file.attrs),
            ..Self::default()
        };
        found.collect(String::new(), &file.items, text.len());
        Some(found)
    }

    fn collect(&mut self, path: String, items: &[Item], end: usize) {
        let mut tests = Vec::new();
        for item in items {
            let is_test = is_test_code(attributes(item));
            tests.extend(is_test.then(|| item.span().byte_range()));
            let Item::Mod(module) = item else { continue };
            let inner = format!("{path}{}", module.ident);
            match &module.content {
                None if is_test => self
                    .outlying
                    .push(module_path(&module.attrs).unwrap_or(inner)),
                Some((braces, items)) if !is_test => {
                    self.collect(inner + "/", items, braces.span.close().byte_range().start);
                }
                _ => {}
            }
        }
        self.modules.insert(path, Module { tests, end });
    }

    /// The text of each test item, with the path of its module.
    pub fn items(&self) -> Vec<(&str, &str)> {
        let mut items = Vec::new();
        for (path, module) in &self.modules {
            let texts = module.tests.iter().flat_map(|it| self.text.get(it.clone()));
            items.extend(texts.map(|text| (path.as_str(), text)));
        }
        items
    }

    /// This file with the test code of `other` in place of its own. Absent where that is no change.
    pub fn replaced_by(&self, other: &InlineTests) -> Option<String> {
        let wanted = other.items();
        if wanted == self.items() {
            return None;
        }
        let mut edits = Vec::new();
        for (path, Module { tests, end }) in &self.modules {
            // Item for item, so that where little was changed the text comes out as it was.
            let own = wanted.iter().filter(|(module, _)| module == path);
            let mut own = own.map(|(_, item)| *item);
            edits.extend(tests.iter().map(|range| Edit {
                range: range.clone(),
                replacement: own.next().unwrap_or_default().to_owned(),
            }));
            edits.push(Edit {
                range: *end..*end,
                replacement: own.map(|item| format!("\n{item}\n")).collect(),
            });
        }
        apply_edits(self.text, 0..self.text.len(), &edits).ok()
    }
}

fn attributes(item: &Item) -> &[Attribute] {
    match item {
        Item::Const(syn::ItemConst { attrs, .. })
        | Item::Enum(syn::ItemEnum { attrs, .. })
        | Item::Fn(syn::ItemFn { attrs, .. })
        | Item::Impl(syn::ItemImpl { attrs, .. })
        | Item::Macro(syn::ItemMacro { attrs, .. })
        | Item::Mod(syn::ItemMod { attrs, .. })
        | Item::Static(syn::ItemStatic { attrs, .. })
        | Item::Struct(syn::ItemStruct { attrs, .. })
        | Item::Trait(syn::ItemTrait { attrs, .. })
        | Item::Type(syn::ItemType { attrs, .. })
        | Item::Use(syn::ItemUse { attrs, .. }) => attrs,
        _ => &[],
    }
}
