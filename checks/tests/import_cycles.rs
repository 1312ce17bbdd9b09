//! Fails on a circle of imports among sibling modules, at any depth of any crate.
//!
//! An import counts against the module that defines the item, however it is re-exported. A module
//! may use the items of its parent and of its children.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::{Item, UseTree};
use walkdir::WalkDir;

/// The segments of a path from the crate's root.
type ItemPath = Vec<String>;

#[derive(Default)]
struct Module {
    defined: BTreeSet<String>,
    /// What each `use` brings in, by its name here. Globs are named `*`.
    imports: Vec<(String, ItemPath)>,
    /// Every path that starts with `crate` or `super` in the code.
    mentions: Vec<ItemPath>,
}

struct Crate(BTreeMap<ItemPath, Module>);

impl Crate {
    /// `files` are paths below `src`, with their text.
    fn parse(files: &[(String, String)]) -> Self {
        let modules = files.iter().map(|(file, text)| {
            let segments = file.trim_end_matches(".rs").split('/');
            let path: ItemPath = segments
                .filter(|segment| !["lib", "main", "mod"].contains(segment))
                .map(str::to_owned)
                .collect();
            let module = Module::parse(&path, text);
            (path, module)
        });
        Self(modules.collect())
    }

    /// The module that defines the item at `path`.
    fn definer(&self, path: &[String]) -> Option<ItemPath> {
        let depth = (0..=path.len()).rfind(|&depth| self.0.contains_key(&path[..depth]))?;
        let (home, rest) = path.split_at(depth);
        let module = &self.0[home];
        let Some(name) = rest.first().filter(|name| !module.defined.contains(*name)) else {
            return Some(home.to_vec());
        };
        module.imports.iter().find_map(|(alias, source)| {
            let source = match alias.as_str() {
                "*" if !home.starts_with(source) => [source, rest].concat(),
                _ if alias == name => [source, &rest[1..]].concat(),
                _ => return None,
            };
            // A path that starts here and enters no child module is another crate's.
            let is_own = source.len() > home.len() && self.0.contains_key(&source[..=home.len()]);
            (is_own || !source.starts_with(home)).then(|| self.definer(&source))?
        })
    }

    /// For each module, the siblings that it or its descendants use.
    fn sibling_imports(&self) -> BTreeMap<ItemPath, BTreeSet<ItemPath>> {
        let mut edges: BTreeMap<ItemPath, BTreeSet<ItemPath>> = BTreeMap::new();
        for (from, module) in &self.0 {
            let imported = module.imports.iter().map(|(_, path)| path);
            let used = imported.chain(&module.mentions);
            for to in used.filter_map(|path| self.definer(path)) {
                if let Some(depth) = from.iter().zip(&to).position(|(one, other)| one != other) {
                    let siblings = edges.entry(from[..=depth].to_vec()).or_default();
                    siblings.insert(to[..=depth].to_vec());
                }
            }
        }
        edges
    }

    /// Each import that is part of a circle.
    fn circular_imports(&self) -> Vec<String> {
        let edges = self.sibling_imports();
        let leads_to = |start: &ItemPath, goal: &ItemPath| {
            let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
            while let Some(module) = waiting.pop() {
                let next = edges.get(module).into_iter().flatten();
                waiting.extend(next.filter(|next| seen.insert(*next)));
            }
            seen.contains(goal)
        };
        let pairs = (edges.iter()).flat_map(|(from, used)| used.iter().map(move |to| (from, to)));
        pairs
            .filter(|(from, to)| leads_to(to, from))
            .map(|(from, to)| format!("{} uses {}", from.join("::"), to.join("::")))
            .collect()
    }
}

impl Module {
    fn parse(path: &[String], text: &str) -> Self {
        let mut module = Self::default();
        for item in syn::parse_file(text).unwrap().items {
            match item {
                Item::Use(item) => module.import(path.to_vec(), &item.tree),
                Item::Const(syn::ItemConst { ident, .. })
                | Item::Enum(syn::ItemEnum { ident, .. })
                | Item::Static(syn::ItemStatic { ident, .. })
                | Item::Struct(syn::ItemStruct { ident, .. })
                | Item::Trait(syn::ItemTrait { ident, .. })
                | Item::Type(syn::ItemType { ident, .. }) => {
                    module.defined.insert(ident.to_string());
                }
                Item::Fn(item) => {
                    module.defined.insert(item.sig.ident.to_string());
                }
                // Tables of roles and of word lists define their enums in a macro.
                Item::Macro(item) => {
                    let code = item.mac.tokens.to_string();
                    let words: Vec<&str> = code.split_whitespace().collect();
                    let named = words.windows(2).filter(|pair| pair[0] == "enum");
                    module.defined.extend(named.map(|pair| pair[1].to_owned()));
                }
                _ => {}
            }
        }
        module.mention(path, text.parse().unwrap());
        module
    }

    fn import(&mut self, prefix: ItemPath, tree: &UseTree) {
        match tree {
            UseTree::Path(step) => self.import(extend(prefix, &step.ident), &step.tree),
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.import(prefix.clone(), tree);
                }
            }
            UseTree::Glob(_) => self.imports.push(("*".to_owned(), prefix)),
            UseTree::Name(name) => {
                let path = extend(prefix, &name.ident);
                let name = path.last().cloned().unwrap_or_default();
                self.imports.push((name, path));
            }
            UseTree::Rename(name) => {
                let path = extend(prefix, &name.ident);
                self.imports.push((name.rename.to_string(), path));
            }
        }
    }

    fn mention(&mut self, home: &[String], tokens: TokenStream) {
        let mut path: Option<ItemPath> = None;
        let mut in_tests = false;
        for token in tokens {
            match (&token, path.take()) {
                (TokenTree::Ident(name), Some(prefix)) => path = Some(extend(prefix, name)),
                (TokenTree::Ident(name), None) if name == "crate" || name == "super" => {
                    path = Some(extend(home.to_vec(), name));
                }
                (TokenTree::Punct(mark), prefix) if mark.as_char() == ':' => path = prefix,
                (_, finished) => self.mentions.extend(finished),
            }
            match token {
                TokenTree::Group(group) if !in_tests => self.mention(home, group.stream()),
                token => in_tests = token.to_string() == "tests",
            }
        }
        self.mentions.extend(path);
    }
}

fn extend(mut path: ItemPath, segment: &syn::Ident) -> ItemPath {
    match segment.to_string().as_str() {
        "crate" => path.clear(),
        "super" => path.truncate(path.len().saturating_sub(1)),
        "self" => {}
        name => path.push(name.to_owned()),
    }
    path
}

fn circles_in(files: &[(&str, &str)]) -> Vec<String> {
    let owned = files.iter().map(|&(file, text)| (file.into(), text.into()));
    Crate::parse(&owned.collect::<Vec<_>>()).circular_imports()
}

#[test]
fn no_crate_has_a_circle_of_imports() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let packages = fs::read_dir(root)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let (mut circles, mut crates) = (Vec::new(), 0);
    for package in packages.filter(|package| package.join("src").is_dir()) {
        let source = package.join("src");
        let paths = WalkDir::new(&source).into_iter().map(Result::unwrap);
        let files: Vec<(String, String)> = paths
            .filter(|entry| entry.path().extension().is_some_and(|it| it == "rs"))
            .map(|entry| {
                let name = entry.path().strip_prefix(&source).unwrap();
                let text = fs::read_to_string(entry.path()).unwrap();
                (name.display().to_string(), text)
            })
            .collect();
        let name = package.file_name().unwrap().display();
        let found = Crate::parse(&files).circular_imports();
        circles.extend(found.iter().map(|import| format!("{name}: {import}")));
        crates += 1;
    }
    assert!(crates >= 8, "only {crates} crates were read");
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

#[test]
fn a_circle_is_seen_through_re_exports_globs_and_inline_paths() {
    let circles = circles_in(&[
        ("lib.rs", "mod a; mod b; mod c; pub use b::B; pub use c::*;"),
        ("a/mod.rs", "mod inner; pub struct A;"),
        ("a/inner.rs", "use crate::B;"),
        ("b.rs", "use crate::{C}; pub struct B;"),
        ("c.rs", "pub struct C; fn f(_: super::a::A) {}"),
    ]);
    assert_eq!(circles, ["a uses b", "b uses c", "c uses a"]);
}

#[test]
fn a_parents_items_and_the_imports_of_tests_make_no_circle() {
    let circles = circles_in(&[
        ("lib.rs", "mod a; mod b; use a::A; struct Shared;"),
        ("a.rs", "use crate::{Shared, b::B}; pub struct A;"),
        (
            "b.rs",
            "use super::Shared; pub struct B; mod tests { use crate::a::A; }",
        ),
    ]);
    assert_eq!(circles, [""; 0]);
}
