//! Finds what a path means in a module, and a path by which a module can name an item.

use std::collections::VecDeque;

use super::{Binding, Index, ModuleId, Visibility};
use crate::input::CrateKind;
use crate::ty::ItemId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Definition {
    Module(ModuleId),
    Item(ItemId),
    /// The full path of something outside the workspace.
    Foreign(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Namespace {
    Types,
    Values,
}

/// The lookups in progress, which imports can make circular.
type Pending<'a> = Vec<(ModuleId, &'a str)>;

impl Index {
    /// What `path` means in the code of `module`. Segments after an item, such as a variant or a
    /// method, are ignored.
    pub(crate) fn resolve(
        &self,
        module: ModuleId,
        path: &[String],
        namespace: Namespace,
    ) -> Option<Definition> {
        self.resolve_pending(module, path, namespace, &mut Vec::new())
    }

    fn resolve_pending<'a>(
        &'a self,
        module: ModuleId,
        path: &'a [String],
        namespace: Namespace,
        pending: &mut Pending<'a>,
    ) -> Option<Definition> {
        let namespace_at = |position: usize| match position + 1 == path.len() {
            true => namespace,
            false => Namespace::Types,
        };
        let first = path.first()?;
        let mut found = match first.as_str() {
            "crate" => Definition::Module(self.roots[self.modules[module].crate_number]),
            "self" => Definition::Module(module),
            "super" => Definition::Module(self.modules[module].parent?),
            _ => (self.look_up(module, first, namespace_at(0), None, pending))
                .or_else(|| self.library(module, first).map(Definition::Module))
                .unwrap_or_else(|| Definition::Foreign(first.clone())),
        };
        for (position, name) in path.iter().enumerate().skip(1) {
            found = match found {
                Definition::Module(outer) if name == "super" => {
                    Definition::Module(self.modules[outer].parent?)
                }
                Definition::Module(outer) => {
                    self.look_up(outer, name, namespace_at(position), Some(module), pending)?
                }
                Definition::Foreign(outer) => Definition::Foreign(format!("{outer}::{name}")),
                Definition::Item(_) => break,
            };
        }
        Some(found)
    }

    /// `from` is the module that looks, or `None` for the module's own code.
    fn look_up<'a>(
        &'a self,
        module: ModuleId,
        name: &'a str,
        namespace: Namespace,
        from: Option<ModuleId>,
        pending: &mut Pending<'a>,
    ) -> Option<Definition> {
        if pending.contains(&(module, name)) {
            return None;
        }
        pending.push((module, name));
        let is_visible =
            |visibility: Visibility| from.is_none_or(|from| self.is_visible(visibility, from));
        let bindings = self.modules[module].bindings.get(name).into_iter();
        let mut bindings = bindings.flatten().filter(|(_, it)| is_visible(*it));
        let declared = bindings.find_map(|(binding, _)| match binding {
            Binding::Module(child) => {
                (namespace == Namespace::Types).then_some(Definition::Module(*child))
            }
            Binding::Item(item) => {
                (self.namespace(*item) == namespace).then_some(Definition::Item(*item))
            }
            Binding::Import(path) => self.resolve_pending(module, path, namespace, pending),
        });
        let found = declared.or_else(|| {
            let globs = self.modules[module].globs.iter();
            let mut globs = globs.filter(|(_, visibility)| is_visible(*visibility));
            globs.find_map(|(path, _)| {
                match self.resolve_pending(module, path, Namespace::Types, pending)? {
                    Definition::Module(source) => {
                        let found = self.look_up(source, name, namespace, Some(module), pending)?;
                        // A glob passes an item on no further than the item itself is visible.
                        match from.filter(|from| *from != module) {
                            Some(_) => self.look_up(source, name, namespace, from, pending),
                            None => Some(found),
                        }
                    }
                    _ => None,
                }
            })
        });
        pending.pop();
        found
    }

    fn namespace(&self, item: ItemId) -> Namespace {
        match self.items[item].syntax {
            syn::Item::Fn(_) | syn::Item::Const(_) | syn::Item::Static(_) => Namespace::Values,
            _ => Namespace::Types,
        }
    }

    /// The root modules of the workspace's libraries that `module` may use.
    fn libraries(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        let user = &self.crates[self.modules[module].crate_number];
        let crates = self.crates.iter().zip(&self.roots);
        crates
            .filter(move |(library, root)| {
                let is_used = (library.package == user.package && *library != user)
                    || user.dependencies.contains(&self.modules[**root].name);
                library.kind == CrateKind::Library && is_used
            })
            .map(|(_, root)| *root)
    }

    fn library(&self, module: ModuleId, name: &str) -> Option<ModuleId> {
        (self.libraries(module)).find(|root| self.modules[*root].name == name)
    }

    /// What `name` means in a child of `module` that has `use super::*`.
    pub(crate) fn inherited(
        &self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
    ) -> Option<Definition> {
        self.look_up(module, name, namespace, Some(module), &mut Vec::new())
    }

    /// The shortest full path by which `from` can name `item`.
    pub(crate) fn path_to(&self, item: ItemId, from: ModuleId) -> Option<String> {
        let name = &self.items[item].name;
        let own_root = self.roots[self.modules[from].crate_number];
        let libraries = (self.libraries(from)).map(|root| (root, self.modules[root].name.clone()));
        let mut waiting: VecDeque<(ModuleId, String)> = libraries.collect();
        waiting.push_front((own_root, "crate".to_owned()));
        while let Some((module, path)) = waiting.pop_front() {
            // A private import would do, but a reader expects the item's own path.
            let bindings = self.modules[module].bindings.get(name).into_iter();
            let only_imports_it = (bindings.flatten())
                .any(|(it, visibility)| matches!(it, Binding::Import(_)) && visibility.rank() == 0);
            let namespace = self.namespace(item);
            let found = self.look_up(module, name, namespace, Some(from), &mut Vec::new());
            if found == Some(Definition::Item(item)) && !only_imports_it {
                return Some(format!("{path}::{name}"));
            }
            for (name, bindings) in &self.modules[module].bindings {
                for (binding, visibility) in bindings {
                    if let Binding::Module(child) = binding
                        && self.is_visible(*visibility, from)
                    {
                        waiting.push_back((*child, format!("{path}::{name}")));
                    }
                }
            }
        }
        None
    }
}
