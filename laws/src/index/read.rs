//! Parses each crate's files, and records which names each module declares or imports.

use std::fs;
use std::path::{Component, Path, PathBuf};

use quote::ToTokens;
use syn::visit::Visit;

use super::{Binding, Index, Item, Macro, Module, ModuleId, Visibility, attribute_lists};
use crate::input::CrateKind;

/// Returns the impls, which can be lowered only once every name is known.
pub(super) fn read_crates(index: &mut Index, root: &Path) -> Vec<(ModuleId, syn::ItemImpl)> {
    let mut reader = Reader {
        index,
        root,
        impls: Vec::new(),
    };
    for (crate_number, target) in reader.index.crates.clone().into_iter().enumerate() {
        let module = reader.index.modules.len();
        reader.index.roots.push(module);
        reader.index.modules.push(Module {
            name: target.name.replace('-', "_"),
            crate_number,
            is_test: target.kind == CrateKind::Test,
            ..Module::default()
        });
        reader.read_file(module, Path::new(&target.file), true);
    }
    reader.impls
}

struct Reader<'a> {
    index: &'a mut Index,
    root: &'a Path,
    impls: Vec<(ModuleId, syn::ItemImpl)>,
}

/// Where a module's `mod` items look for their files.
struct Directories {
    plain: PathBuf,
    with_path_attribute: PathBuf,
}

impl Reader<'_> {
    fn read_file(&mut self, module: ModuleId, file: &Path, owns_directory: bool) {
        let file = normalised(file);
        let shown = file.to_string_lossy().into_owned();
        let includes_itself =
            (self.index.ancestors(module)).any(|it| self.index.modules[it].file == shown);
        self.index.modules[module].file = shown;
        let text = fs::read_to_string(self.root.join(&file)).ok();
        let parsed = text.and_then(|text| syn::parse_file(&text).ok());
        let Some(parsed) = parsed.filter(|_| !includes_itself) else {
            return;
        };
        let directory = file.parent().unwrap_or(Path::new("")).to_owned();
        let directories = Directories {
            plain: match owns_directory {
                true => directory.clone(),
                false => file.with_extension(""),
            },
            with_path_attribute: directory,
        };
        self.declare_all(module, parsed.items, &directories);
    }

    fn declare_all(&mut self, module: ModuleId, items: Vec<syn::Item>, directories: &Directories) {
        let mut nested = NestedImports::default();
        items.iter().for_each(|item| nested.visit_outer(item));
        for item in items {
            match item {
                syn::Item::Mod(child) => self.declare_module(module, child, directories),
                other => self.declare(module, other, None),
            }
        }
        // What a function imports is taken to be imported by its module, but is never exported.
        for item in nested.0 {
            self.declare(module, item, Some(Visibility::Local));
        }
    }

    fn declare_module(&mut self, parent: ModuleId, child: syn::ItemMod, directories: &Directories) {
        let name = child.ident.to_string();
        let module = self.index.modules.len();
        let outer = &self.index.modules[parent];
        let is_test = attribute_lists(&child.attrs, "cfg") == ["test"];
        self.index.modules.push(Module {
            name: name.clone(),
            parent: Some(parent),
            crate_number: outer.crate_number,
            is_inline: child.content.is_some(),
            is_test: outer.is_test || is_test,
            ..Module::default()
        });
        let visibility = self.index.visibility(&child.vis, parent);
        self.bind(parent, name.clone(), Binding::Module(module), visibility);

        let name = name.trim_start_matches("r#");
        let named_path = path_attribute(&child.attrs);
        let named_path = named_path.map(|path| directories.with_path_attribute.join(path));
        let beside = directories.plain.join(format!("{name}.rs"));
        match (child.content, named_path) {
            (Some((_, items)), named_path) => {
                self.index.modules[module].file = self.index.modules[parent].file.clone();
                let directory = named_path.unwrap_or_else(|| directories.plain.join(name));
                let directories = Directories {
                    plain: directory.clone(),
                    with_path_attribute: directory,
                };
                self.declare_all(module, items, &directories);
            }
            (None, Some(file)) => self.read_file(module, &file, true),
            (None, None) if self.root.join(&beside).is_file() => {
                self.read_file(module, &beside, false);
            }
            (None, None) => {
                self.read_file(module, &directories.plain.join(name).join("mod.rs"), true);
            }
        }
    }

    fn declare(&mut self, module: ModuleId, item: syn::Item, forced: Option<Visibility>) {
        let visibility = |written| forced.unwrap_or_else(|| self.index.visibility(written, module));
        let (name, visibility) = match &item {
            syn::Item::Struct(it) => (&it.ident, visibility(&it.vis)),
            syn::Item::Enum(it) => (&it.ident, visibility(&it.vis)),
            syn::Item::Union(it) => (&it.ident, visibility(&it.vis)),
            syn::Item::Trait(it) => (&it.ident, visibility(&it.vis)),
            syn::Item::Type(it) => (&it.ident, visibility(&it.vis)),
            syn::Item::Const(it) => (&it.ident, visibility(&it.vis)),
            syn::Item::Static(it) => (&it.ident, visibility(&it.vis)),
            syn::Item::Fn(it) => (&it.sig.ident, visibility(&it.vis)),
            syn::Item::Use(it) => {
                return self.import(module, Vec::new(), &it.tree, visibility(&it.vis));
            }
            syn::Item::Macro(it) => {
                return self.index.macros.push(Macro {
                    name: it.ident.as_ref().map(ToString::to_string),
                    module,
                    tokens: it.mac.to_token_stream(),
                });
            }
            syn::Item::Impl(it) => return self.impls.push((module, it.clone())),
            // Foreign functions can be called only from `unsafe`, unless they are declared `safe`.
            syn::Item::ForeignMod(it) => {
                return self.index.macros.push(Macro {
                    name: None,
                    module,
                    tokens: it.to_token_stream(),
                });
            }
            _ => return,
        };
        let name = name.to_string();
        let binding = Binding::Item(self.index.items.len());
        self.bind(module, name.clone(), binding, visibility);
        self.index.items.push(Item {
            name,
            module,
            syntax: item,
            generics: Default::default(),
            derives: Vec::new(),
            variants: Vec::new(),
        });
    }

    fn import(
        &mut self,
        module: ModuleId,
        mut path: Vec<String>,
        tree: &syn::UseTree,
        visibility: Visibility,
    ) {
        let (name, rename) = match tree {
            syn::UseTree::Path(it) => {
                path.push(it.ident.to_string());
                return self.import(module, path, &it.tree, visibility);
            }
            syn::UseTree::Group(group) => {
                for tree in &group.items {
                    self.import(module, path.clone(), tree, visibility);
                }
                return;
            }
            syn::UseTree::Glob(_) => {
                return self.index.modules[module].globs.push((path, visibility));
            }
            syn::UseTree::Name(it) => (&it.ident, None),
            syn::UseTree::Rename(it) => (&it.ident, Some(it.rename.to_string())),
        };
        if name != "self" {
            path.push(name.to_string());
        }
        if let Some(name) = rename.or_else(|| path.last().cloned()) {
            self.bind(module, name, Binding::Import(path), visibility);
        }
    }

    fn bind(&mut self, module: ModuleId, name: String, binding: Binding, visibility: Visibility) {
        let bindings = self.index.modules[module].bindings.entry(name);
        bindings.or_default().push((binding, visibility));
    }
}

/// The `use` and `type` items inside functions.
#[derive(Default)]
struct NestedImports(Vec<syn::Item>);

impl NestedImports {
    fn visit_outer(&mut self, item: &syn::Item) {
        if !matches!(item, syn::Item::Mod(_)) {
            syn::visit::visit_item(self, item);
        }
    }
}

impl Visit<'_> for NestedImports {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Use(_) | syn::Item::Type(_) => self.0.push(item.clone()),
            other => self.visit_outer(other),
        }
    }
}

fn path_attribute(attributes: &[syn::Attribute]) -> Option<String> {
    let attribute = attributes.iter().find(|it| it.path().is_ident("path"))?;
    let value = attribute
        .meta
        .require_name_value()
        .ok()?
        .value
        .to_token_stream();
    Some(syn::parse2::<syn::LitStr>(value).ok()?.value())
}

/// Without `.`, and without any `..` that follows a directory.
fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}
