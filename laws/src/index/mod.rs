//! The modules, types, impls and functions of a workspace, with enough of rustc's name resolution
//! to write code that names them.

mod lower;
mod names;
mod read;
mod test_usage;
mod traits;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use proc_macro2::TokenStream;

pub(crate) use names::{Definition, Namespace};
pub(crate) use test_usage::TestUsage;

use crate::input::{Crate, CrateKind, Workspace};
use crate::ty::{ItemId, Ty};

pub(crate) type ModuleId = usize;
pub(crate) type FunctionId = usize;

#[derive(Default)]
pub(crate) struct Index {
    pub(crate) crates: Vec<Crate>,
    /// The root module of each crate.
    pub(crate) roots: Vec<ModuleId>,
    pub(crate) modules: Vec<Module>,
    pub(crate) items: Vec<Item>,
    pub(crate) impls: Vec<Impl>,
    pub(crate) functions: Vec<Function>,
    /// Every `macro_rules!`, and every macro call that stands for items.
    pub(crate) macros: Vec<Macro>,
    pub(crate) test_usage: TestUsage,
}

#[derive(Default)]
pub(crate) struct Module {
    pub(crate) name: String,
    pub(crate) parent: Option<ModuleId>,
    pub(crate) crate_number: usize,
    /// From the workspace root.
    pub(crate) file: String,
    pub(crate) is_inline: bool,
    pub(crate) is_test: bool,
    bindings: BTreeMap<String, Vec<(Binding, Visibility)>>,
    pub(crate) globs: Vec<(Vec<String>, Visibility)>,
}

enum Binding {
    Module(ModuleId),
    Item(ItemId),
    Import(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visibility {
    /// Declared inside a function.
    Local,
    /// With no `pub`, in this module.
    Private(ModuleId),
    /// With `pub(…)`, throughout this module.
    Restricted(ModuleId),
    Public,
}

impl Visibility {
    pub(crate) fn rank(self) -> u8 {
        match self {
            Self::Local | Self::Private(_) => 0,
            Self::Restricted(_) => 1,
            Self::Public => 2,
        }
    }
}

pub(crate) struct Item {
    pub(crate) name: String,
    pub(crate) module: ModuleId,
    pub(crate) syntax: syn::Item,
    pub(crate) generics: Generics,
    pub(crate) derives: Vec<String>,
    /// An enum's variants, or a struct as its only variant, with no name.
    pub(crate) variants: Vec<Variant>,
}

pub(crate) struct Variant {
    pub(crate) name: Option<String>,
    /// Whether the fields are written in braces.
    pub(crate) has_braces: bool,
    pub(crate) fields: Vec<Field>,
}

/// A field or a parameter.
#[derive(Clone)]
pub(crate) struct Field {
    /// Empty in a tuple.
    pub(crate) name: String,
    pub(crate) ty: Ty,
    pub(crate) visibility: Visibility,
}

#[derive(Clone, Default)]
pub(crate) struct Generics {
    pub(crate) parameters: Vec<GenericParameter>,
    pub(crate) has_lifetimes: bool,
}

#[derive(Clone)]
pub(crate) struct GenericParameter {
    pub(crate) name: String,
    pub(crate) bounds: Vec<Ty>,
    pub(crate) is_const: bool,
}

pub(crate) struct Impl {
    pub(crate) generics: Generics,
    pub(crate) self_type: Ty,
    pub(crate) implemented: Option<Ty>,
    pub(crate) associated_types: BTreeMap<String, Ty>,
    pub(crate) functions: Vec<FunctionId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    Impl(usize),
    Trait(ItemId),
    /// A function or constant of a module, which is also this item.
    Free(ItemId),
}

/// A function, or a constant, which is treated as a function without parameters.
pub(crate) struct Function {
    pub(crate) name: String,
    pub(crate) owner: Owner,
    pub(crate) module: ModuleId,
    pub(crate) visibility: Visibility,
    pub(crate) generics: Generics,
    /// With `self` first, under that name.
    pub(crate) parameters: Vec<Field>,
    pub(crate) output: Ty,
    pub(crate) is_constant: bool,
    pub(crate) has_body: bool,
    /// Whether it is `async` or needs a cargo feature, so that a plain call may not compile.
    pub(crate) is_conditional: bool,
    pub(crate) lines: RangeInclusive<usize>,
    /// The line of its name.
    pub(crate) name_line: usize,
    pub(crate) tokens: TokenStream,
}

impl Function {
    pub(crate) fn has_receiver(&self) -> bool {
        self.parameters.first().is_some_and(|it| it.name == "self")
    }
}

pub(crate) struct Macro {
    /// Present for a definition.
    pub(crate) name: Option<String>,
    pub(crate) module: ModuleId,
    pub(crate) tokens: TokenStream,
}

impl Index {
    /// Files that are missing or do not parse are left out.
    pub(crate) fn read(workspace: &Workspace) -> Self {
        let mut index = Self {
            crates: workspace.crates.clone(),
            ..Self::default()
        };
        for library in workspace.crates.iter().filter(|it| lacks_unit_tests(it)) {
            let test = Crate::new(&library.package, "", CrateKind::Test, String::new());
            index.crates.push(Crate {
                dependencies: library.dependencies.clone(),
                ..test
            });
        }
        let impls = read::read_crates(&mut index, &workspace.root);
        lower::lower_all(&mut index, &impls);
        index.test_usage = TestUsage::collect(&index);
        index
    }

    /// If `module` is in a library whose unit tests are not run, the root of an empty integration test.
    pub(crate) fn outside(&self, module: ModuleId) -> Option<ModuleId> {
        let own = &self.crates[self.modules[module].crate_number];
        let is_empty_test = |it: &Crate| it.package == own.package && it.file.is_empty();
        let number = self.crates.iter().position(is_empty_test)?;
        lacks_unit_tests(own).then(|| self.roots[number])
    }

    /// The crate that tests in `module` are compiled with during a search.
    pub(crate) fn tested_crate(&self, module: ModuleId) -> &Crate {
        let own = &self.crates[self.modules[module].crate_number];
        let is_tested = |it: &&Crate| it.package == own.package && lacks_unit_tests(it);
        let library = self.crates.iter().find(is_tested);
        library.filter(|_| own.file.is_empty()).unwrap_or(own)
    }

    /// `module` and the modules that enclose it.
    pub(crate) fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&module| self.modules[module].parent)
    }

    pub(crate) fn is_visible(&self, visibility: Visibility, from: ModuleId) -> bool {
        match visibility {
            Visibility::Local => false,
            Visibility::Public => true,
            Visibility::Private(scope) | Visibility::Restricted(scope) => {
                self.ancestors(from).any(|module| module == scope)
            }
        }
    }

    /// The names of the modules from the crate root down to `module`.
    pub(crate) fn module_path(&self, module: ModuleId) -> Vec<&str> {
        let names = self.ancestors(module).map(|it| &*self.modules[it].name);
        let mut names: Vec<&str> = names.collect();
        names.pop();
        names.reverse();
        names
    }

    fn visibility(&self, written: &syn::Visibility, module: ModuleId) -> Visibility {
        let Module {
            parent,
            crate_number,
            ..
        } = self.modules[module];
        match written {
            syn::Visibility::Public(_) => Visibility::Public,
            syn::Visibility::Restricted(it) if it.path.is_ident("crate") => {
                Visibility::Restricted(self.roots[crate_number])
            }
            syn::Visibility::Restricted(it) if !it.path.is_ident("self") => {
                // `pub(in path)` reaches at least as far as `pub(super)`.
                Visibility::Restricted(parent.unwrap_or(module))
            }
            _ => Visibility::Private(module),
        }
    }
}

fn lacks_unit_tests(target: &Crate) -> bool {
    target.kind == CrateKind::Library && !target.has_unit_tests
}

fn segments(path: &syn::Path) -> Vec<String> {
    let names = path.segments.iter().map(|it| it.ident.to_string());
    names.collect()
}

/// The text inside each attribute with this name, such as `test` for `#[cfg(test)]`.
fn attribute_lists(attributes: &[syn::Attribute], name: &str) -> Vec<String> {
    let lists = attributes
        .iter()
        .filter_map(|it| it.meta.require_list().ok());
    let named = lists.filter(|list| list.path.is_ident(name));
    named.map(|list| list.tokens.to_string()).collect()
}
