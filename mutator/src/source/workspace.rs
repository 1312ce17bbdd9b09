//! The index of a workspace's files, functions, types, impls and calls.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mutate_model::TestCode;

use super::read::read_targets;
use super::{Function, Node, SourceFile, Target, TraitImpl, TypeDef, UnreadFile, Variant};
use crate::error::DiscoverError;

/// Items are looked up by their last name: `use` declarations are not followed.
#[derive(Default)]
pub struct Workspace {
    pub files: Vec<Arc<SourceFile>>,
    /// In file order.
    pub functions: Vec<Function>,
    pub types: Vec<TypeDef>,
    pub impls: Vec<TraitImpl>,
    pub unread: Vec<UnreadFile>,
    pub(crate) targets: Vec<Target>,
    functions_by_name: Positions,
    functions_by_owner: Positions,
    types_by_name: Positions,
    /// For a name and a directory or file, the last type of that name in it.
    types_by_place: HashMap<String, HashMap<PathBuf, usize>>,
    /// For each type, its variants by name.
    variants: Vec<Positions>,
    impls_by_owner: Positions,
    /// For a type's name, what it derives or implements.
    traits: HashMap<String, HashSet<String>>,
    /// For each called name, the calling function and the call's node.
    calls_by_name: HashMap<String, Vec<(u32, u32)>>,
}

type Positions = HashMap<String, Vec<usize>>;

fn positions<'a, T>(items: &'a [T], key: impl Fn(&'a T) -> Option<&'a str>) -> Positions {
    let mut positions = Positions::new();
    for (position, item) in items.iter().enumerate() {
        if let Some(key) = key(item) {
            positions.entry(key.to_owned()).or_default().push(position);
        }
    }
    positions
}

fn look_up<'w, T>(
    items: &'w [T],
    positions: &'w Positions,
    key: &str,
) -> impl Iterator<Item = &'w T> + Clone + use<'w, T> {
    positions
        .get(key)
        .into_iter()
        .flatten()
        .map(|&position| &items[position])
}

impl Workspace {
    pub fn read(root: &Path, targets: &[Target]) -> Result<Self, DiscoverError> {
        let (files, unread) = read_targets(root, targets)?;
        let mut workspace = Self {
            unread,
            targets: targets.to_vec(),
            ..Self::default()
        };
        for items in files {
            workspace.files.push(items.file);
            workspace.functions.extend(items.functions);
            workspace.types.extend(items.types);
            workspace.impls.extend(items.impls);
        }
        workspace.index();
        Ok(workspace)
    }

    fn index(&mut self) {
        let mut calls: HashMap<&str, Vec<(u32, u32)>> = HashMap::new();
        for (id, function) in self.functions.iter_mut().enumerate() {
            function.id = id;
            for call in function.node().calls() {
                calls
                    .entry(call.name())
                    .or_default()
                    .push((id as u32, call.index));
            }
        }
        self.calls_by_name = calls
            .into_iter()
            .map(|(name, calls)| (name.to_owned(), calls))
            .collect();
        self.functions_by_name = positions(&self.functions, |function| Some(&function.name));
        self.functions_by_owner = positions(&self.functions, Function::owner_name);
        self.types_by_name = positions(&self.types, |ty| Some(&ty.name));
        for (position, ty) in self.types.iter().enumerate() {
            let places = Path::new(&ty.file.path)
                .ancestors()
                .map(|place| (place.to_owned(), position));
            self.types_by_place
                .entry(ty.name.clone())
                .or_default()
                .extend(places);
            self.variants
                .push(positions(&ty.variants, |variant| Some(&variant.name)));
        }
        let derived = self
            .types
            .iter()
            .flat_map(|ty| ty.traits.iter().map(|name| (&ty.name, name)));
        for (owner, name) in derived.chain(self.impls.iter().map(|it| (&it.owner, &it.trait_name)))
        {
            self.traits
                .entry(owner.clone())
                .or_default()
                .insert(name.clone());
        }
        self.impls_by_owner = positions(&self.impls, |found| Some(&found.owner));
    }

    pub fn functions_named<'w>(
        &'w self,
        name: &str,
    ) -> impl Iterator<Item = &'w Function> + Clone + use<'w> {
        look_up(&self.functions, &self.functions_by_name, name)
    }

    /// The functions in a type's impls, or in a trait's declaration.
    pub fn methods_of<'w>(
        &'w self,
        owner: &str,
    ) -> impl Iterator<Item = &'w Function> + Clone + use<'w> {
        look_up(&self.functions, &self.functions_by_owner, owner)
    }

    pub fn types_named<'w>(
        &'w self,
        name: &str,
    ) -> impl Iterator<Item = &'w TypeDef> + Clone + use<'w> {
        look_up(&self.types, &self.types_by_name, name)
    }

    /// The type that a name most likely means in a file: the file's own, else the nearest.
    pub fn type_named(&self, name: &str, from: &SourceFile) -> Option<&TypeDef> {
        let places = self.types_by_place.get(name)?;
        let nearest = Path::new(&from.path)
            .ancestors()
            .find_map(|place| places.get(place));
        Some(&self.types[*nearest?])
    }

    /// As [`TypeDef::variant`], in constant time.
    pub(crate) fn variant_of<'w>(&'w self, ty: &'w TypeDef, name: &str) -> Option<&'w Variant> {
        look_up(
            &ty.variants,
            &self.variants[self.types.element_offset(ty)?],
            name,
        )
        .next()
    }

    pub fn impls_of<'w>(&'w self, owner: &str) -> impl Iterator<Item = &'w TraitImpl> + use<'w> {
        look_up(&self.impls, &self.impls_by_owner, owner)
    }

    /// The definition of a type in a function's signature, through `Self::Value` and the like.
    pub fn definition_in(&self, name: &str, function: &Function) -> Option<&TypeDef> {
        let own = self
            .impls_of(function.owner_name().unwrap_or(""))
            .filter(|found| Some(&found.trait_name) == function.trait_name.as_ref());
        let alias = own
            .flat_map(|found| &found.associated)
            .find(|alias| alias.name == name);
        self.type_named(alias.map_or(name, |alias| &alias.ty.name), &function.file)
    }

    /// Whether a type derives or implements a trait.
    pub fn implements(&self, owner: &str, trait_name: &str) -> bool {
        self.traits
            .get(owner)
            .is_some_and(|traits| traits.contains(trait_name))
    }

    /// Every call of a function or method of this name, with the function that makes it.
    pub fn calls_named<'w>(
        &'w self,
        name: &str,
    ) -> impl Iterator<Item = (&'w Function, Node<'w>)> + use<'w> {
        self.calls_by_name
            .get(name)
            .into_iter()
            .flatten()
            .map(|&(caller, index)| {
                let caller = &self.functions[caller as usize];
                (
                    caller,
                    Node {
                        file: &caller.file,
                        index,
                    },
                )
            })
    }

    pub fn test_code(&self) -> TestCode {
        let lines = |file: &Arc<SourceFile>| {
            let ranges = file
                .test_code
                .iter()
                .map(|range| file.line_of(range.start)..=file.line_of(range.end));
            (file.path.clone(), ranges.collect())
        };
        TestCode {
            lines_by_analyzer_file: self.files.iter().map(lines).collect(),
        }
    }
}

/// Grows with the part of their paths that two files share.
pub(crate) fn nearness(a: &SourceFile, b: &SourceFile) -> usize {
    a.path
        .split('/')
        .zip(b.path.split('/'))
        .take_while(|(a, b)| a == b)
        .count()
}
