//! Decides whether a call can reach `unsafe`, foreign functions, files, processes or the network in
//! the workspace's own code.
//!
//! The check reads tokens, so it sees into macros, and it errs towards refusing. It follows every
//! path that reached code mentions. A method call is taken to reach each method of that name whose
//! type is mentioned anywhere in the reached code. Impls of other crates' traits, such as `Drop` and
//! `Add`, run without being named, so they count as reached as soon as their type is mentioned.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

use crate::index::{Definition, FunctionId, Index, ModuleId, Namespace, Owner};
use crate::ty::{ItemId, Ty};

/// Modules, in std or in any other crate, that reach outside the process.
const SYSTEM_MODULES: [&str; 4] = ["fs", "net", "os", "process"];
const SYSTEM_CRATES: [&str; 10] = [
    "duct",
    "fs_err",
    "libc",
    "libloading",
    "memmap2",
    "nix",
    "reqwest",
    "rustix",
    "tempfile",
    "ureq",
];
/// The methods of `Path` that use the file system, which need no import.
const SYSTEM_METHODS: [&str; 5] = ["is_dir", "is_file", "read_dir", "read_link", "try_exists"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    Item(ItemId),
    Function(FunctionId),
    Macro(usize),
}

/// What one node's tokens mention.
#[derive(Default)]
struct Mentions {
    effect: Option<String>,
    items: BTreeSet<ItemId>,
    /// The names of methods, associated functions and macros.
    names: BTreeSet<String>,
}

pub(crate) struct Effects<'a> {
    index: &'a Index,
    /// What a name may call, each with the type that must be mentioned too, if any.
    by_name: BTreeMap<String, Vec<(Node, Option<ItemId>)>>,
    /// What runs unnamed once a type is mentioned.
    implicit: BTreeMap<ItemId, Vec<Node>>,
    mentions: RefCell<BTreeMap<Node, Rc<Mentions>>>,
}

impl<'a> Effects<'a> {
    pub(crate) fn new(index: &'a Index) -> Self {
        let mut by_name: BTreeMap<String, Vec<_>> = BTreeMap::new();
        let mut implicit: BTreeMap<ItemId, Vec<Node>> = BTreeMap::new();
        for (id, function) in index.functions.iter().enumerate() {
            let owner = match function.owner {
                Owner::Free(_) => continue,
                Owner::Trait(_) => None,
                Owner::Impl(number) => {
                    let block = &index.impls[number];
                    let owner = block.self_type.referent().item();
                    if let Some(implemented @ Ty::Foreign(..)) = &block.implemented {
                        // `impl From<Ours> for Theirs` has our type among the trait's arguments.
                        let named = implemented.walk().into_iter().find_map(Ty::item);
                        if let Some(ty) = owner.or(named) {
                            implicit.entry(ty).or_default().push(Node::Function(id));
                        }
                    }
                    owner
                }
            };
            let callees = by_name.entry(function.name.clone()).or_default();
            callees.push((Node::Function(id), owner));
        }
        for (id, written) in index.macros.iter().enumerate() {
            let words = words(&written.tokens);
            let declared = words.windows(2).filter(|pair| pair[0] == "fn");
            for name in declared.map(|pair| &pair[1]).chain(&written.name) {
                let callees = by_name.entry(name.clone()).or_default();
                callees.push((Node::Macro(id), None));
            }
            // A macro may write any impl for the types that it is given.
            if written.name.is_none() {
                for ty in scan(index, written.module, &written.tokens).items {
                    implicit.entry(ty).or_default().push(Node::Macro(id));
                }
            }
        }
        Self {
            index,
            by_name,
            implicit,
            mentions: RefCell::default(),
        }
    }

    /// Why values of `types` must not be made, or `function` called on them. `None` if it is harmless.
    pub(crate) fn of(&self, function: Option<FunctionId>, types: &[&Ty]) -> Option<String> {
        let parts: Vec<&Ty> = types.iter().flat_map(|ty| ty.walk()).collect();
        if let Some(Ty::Foreign(path, _)) =
            (parts.iter()).find(|ty| matches!(ty, Ty::Foreign(path, _) if is_system_path(path)))
        {
            return Some(format!("`{path}`"));
        }
        let items = parts.into_iter().filter_map(Ty::item).map(Node::Item);
        let mut waiting: Vec<Node> = items.chain(function.map(Node::Function)).collect();
        let mut reached = BTreeSet::new();
        let mut called = BTreeSet::new();
        // Methods whose name is called, by the type that has not been mentioned yet.
        let mut dormant: BTreeMap<ItemId, Vec<Node>> = BTreeMap::new();
        while let Some(node) = waiting.pop() {
            if !reached.insert(node) {
                continue;
            }
            if let Node::Item(ty) = node {
                waiting.extend(dormant.remove(&ty).unwrap_or_default());
                waiting.extend(self.implicit.get(&ty).into_iter().flatten());
            }
            let mentions = self.mentions(node);
            if let Some(effect) = &mentions.effect {
                return Some(format!("{effect} in {}", self.place(node)));
            }
            waiting.extend(mentions.items.iter().copied().map(Node::Item));
            let names = mentions.names.iter();
            let callees = names.filter_map(|name| self.by_name.get_key_value(name));
            for (_, callees) in callees.filter(|(name, _)| called.insert(*name)) {
                for &(callee, owner) in callees {
                    match owner.filter(|ty| !reached.contains(&Node::Item(*ty))) {
                        Some(ty) => dormant.entry(ty).or_default().push(callee),
                        None => waiting.push(callee),
                    }
                }
            }
        }
        None
    }

    /// Whether the body of `caller` has a call by this name.
    pub(crate) fn calls(&self, caller: FunctionId, name: &str) -> bool {
        self.mentions(Node::Function(caller)).names.contains(name)
    }

    fn place(&self, node: Node) -> String {
        let index = self.index;
        match node {
            Node::Item(id) => format!("`{}`", index.items[id].name),
            Node::Function(id) => format!("`{}`", index.functions[id].name),
            Node::Macro(id) => index.modules[index.macros[id].module].file.clone(),
        }
    }

    fn mentions(&self, node: Node) -> Rc<Mentions> {
        let index = self.index;
        let read = || match node {
            // A trait's methods are nodes of their own.
            Node::Item(id) if matches!(index.items[id].syntax, syn::Item::Trait(_)) => {
                Mentions::default()
            }
            Node::Item(id) => {
                let item = &index.items[id];
                scan(index, item.module, &item.syntax.to_token_stream())
            }
            Node::Function(id) => {
                let function = &index.functions[id];
                scan(index, function.module, &function.tokens)
            }
            Node::Macro(id) => scan(index, index.macros[id].module, &index.macros[id].tokens),
        };
        let mut known = self.mentions.borrow_mut();
        Rc::clone(known.entry(node).or_insert_with(|| Rc::new(read())))
    }
}

fn is_system_path(path: &str) -> bool {
    let mut segments = path.split("::");
    let (root, module) = (segments.next().unwrap_or_default(), segments.next());
    module.is_some_and(|module| SYSTEM_CRATES.contains(&root) || SYSTEM_MODULES.contains(&module))
}

/// Identifiers and punctuation in order, with a blank for each literal and the bracket for each group.
fn words(tokens: &TokenStream) -> Vec<String> {
    let of_token = |token| match token {
        TokenTree::Group(group) => [
            vec!["(".to_owned()],
            words(&group.stream()),
            vec![")".to_owned()],
        ]
        .concat(),
        TokenTree::Literal(_) => vec![String::new()],
        other => vec![other.to_string()],
    };
    tokens.clone().into_iter().flat_map(of_token).collect()
}

fn scan(index: &Index, module: ModuleId, tokens: &TokenStream) -> Mentions {
    let mut found = Mentions::default();
    // With a glob, any name may come from such a module.
    for (path, _) in &index.modules[module].globs {
        found.add_path(
            index,
            module,
            &[path.clone(), vec!["*".to_owned()]].concat(),
        );
    }
    found.items.clear();
    found.names.clear();

    let words = words(tokens);
    let is_name = |word: &str| word.starts_with(|it: char| it.is_alphabetic() || it == '_');
    let mut position = 0;
    while let Some(word) = words.get(position) {
        let before = &words[position.saturating_sub(2)..position];
        position += 1;
        if !is_name(word) {
            continue;
        }
        let mut path = vec![word.clone()];
        while let Some([first, second, name]) = words.get(position..position + 3)
            && (first == ":" && second == ":" && is_name(name))
        {
            path.push(name.clone());
            position += 3;
        }
        let next = words.get(position).map_or("", String::as_str);
        let previous = before.last().map_or("", String::as_str);
        if word == "unsafe" || word == "extern" && next != "crate" {
            found.effect = Some(format!("`{word}`"));
        } else if previous == "." && before != [".", "."] {
            if SYSTEM_METHODS.contains(&word.as_str()) && next == "(" {
                found.effect = Some(format!("`Path::{word}`"));
            }
            found.names.insert(word.clone());
        } else if previous != "fn" {
            if next == "(" || next == "!" || before == [":", ":"] {
                found.names.insert(word.clone());
            }
            found.add_path(index, module, &path);
        }
    }
    found
}

impl Mentions {
    fn add_path(&mut self, index: &Index, module: ModuleId, path: &[String]) {
        self.names.extend(path.iter().skip(1).cloned());
        for namespace in [Namespace::Types, Namespace::Values] {
            match index.resolve(module, path, namespace) {
                Some(Definition::Item(item)) => drop(self.items.insert(item)),
                Some(Definition::Foreign(path)) if is_system_path(&path) => {
                    self.effect = Some(format!("`{path}`"));
                }
                _ => {}
            }
        }
    }
}
