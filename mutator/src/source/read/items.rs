//! Collects a file's functions, types, impls and module declarations, leaving out test code.

use std::ops::Range;
use std::sync::Arc;

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, FnArg, ImplItem, Item, ReceiverKind, ReturnType, TraitItem, TypeParamBound};

use super::attributes;
use super::builder::Builder;
use super::modules::{Module, ModuleDeclaration};
use crate::source::{
    Field, Function, Kind, Parameter, Passing, SourceFile, TraitImpl, Ty, TypeDef, TypeKind,
    UnreadFile, Variant,
};

/// What one file declares.
#[derive(Default)]
pub(crate) struct Items {
    pub file: Arc<SourceFile>,
    pub functions: Vec<Function>,
    pub types: Vec<TypeDef>,
    pub impls: Vec<TraitImpl>,
    /// The items that do not parse.
    pub(super) unread: Vec<UnreadFile>,
    pub(super) modules: Vec<ModuleDeclaration>,
}

/// The impl, trait or function that holds an item.
#[derive(Clone, Default)]
struct Holder {
    /// The path after the module.
    path: Option<String>,
    owner: Option<Ty>,
    trait_name: Option<String>,
    bounds: Vec<(String, String)>,
}

struct Collector<'s> {
    builder: Builder<'s>,
    items: Items,
}

/// `None` for a file that is test code as a whole.
pub(super) fn collect(syntax: &syn::File, text: &str, module: &Module) -> Option<Items> {
    if attributes::is_test_code(&syntax.attrs) {
        return None;
    }
    let mut collector = Collector {
        builder: Builder::new(text),
        items: Items::default(),
    };
    collector.builder.govern(0..text.len(), &syntax.attrs);
    for item in &syntax.items {
        collector.item(item, module, &Holder::default());
    }
    let Collector {
        builder: Builder { mut file, .. },
        mut items,
    } = collector;
    let line_ends = text
        .match_indices('\n')
        .map(|(offset, _)| offset as u32 + 1);
    file.line_starts = std::iter::once(0).chain(line_ends).collect();
    file.nodes.shrink_to_fit();
    file.text = text.to_owned();
    file.path = module.shown_path.clone();
    file.package = module.package.clone();
    items.file = Arc::new(file);
    items
        .functions
        .iter_mut()
        .for_each(|function| function.file = items.file.clone());
    items
        .types
        .iter_mut()
        .for_each(|ty| ty.file = items.file.clone());
    Some(items)
}

impl Collector<'_> {
    /// Records what an item's attributes say, and tells whether it is part of the analyzer proper.
    fn admit(&mut self, attributes: &[Attribute], first: Span, last: Span) -> bool {
        if !attributes.is_empty() {
            self.builder.govern(between(first, last), attributes);
        }
        !attributes::is_test_code(attributes)
    }

    fn item(&mut self, item: &Item, module: &Module, holder: &Holder) {
        match item {
            Item::Fn(item) => {
                self.function(&item.attrs, &item.sig, Some(&item.block), module, holder)
            }
            Item::Impl(item) => self.implementation(item, module),
            Item::Trait(item) => self.trait_definition(item, module),
            Item::Mod(item) => self.module(item, module),
            Item::Macro(item) => {
                self.macro_item(&item.attrs, item.ident.as_ref(), &item.mac, module)
            }
            Item::Struct(item) => {
                self.define(TypeKind::Struct, &item.attrs, &item.ident, |ty| {
                    ty.fields = fields(&item.fields)
                });
            }
            Item::Enum(item) => self.define(TypeKind::Enum, &item.attrs, &item.ident, |ty| {
                let variant = |variant: &syn::Variant| Variant {
                    name: variant.ident.to_string(),
                    fields: fields(&variant.fields),
                };
                ty.variants = item.variants.iter().map(variant).collect();
            }),
            Item::Type(item) => self.define(TypeKind::Alias, &item.attrs, &item.ident, |ty| {
                ty.fields = vec![Field {
                    name: "0".to_owned(),
                    ty: Ty::lower(&item.ty, None),
                }];
            }),
            _ => {}
        }
    }

    fn define(
        &mut self,
        kind: TypeKind,
        attributes: &[Attribute],
        name: &syn::Ident,
        fill: impl FnOnce(&mut TypeDef),
    ) {
        if attributes::is_test_code(attributes) {
            return;
        }
        let mut definition = TypeDef {
            kind,
            name: name.to_string(),
            fields: Vec::new(),
            variants: Vec::new(),
            traits: attributes::derives(attributes),
            summary: attributes::summary(attributes),
            file: self.items.file.clone(),
        };
        fill(&mut definition);
        self.items.types.push(definition);
    }

    fn module(&mut self, item: &syn::ItemMod, parent: &Module) {
        let name = self.builder.text[item.ident.span().byte_range()].trim_start_matches("r#");
        let explicit = attributes::module_path(&item.attrs);
        match &item.content {
            Some((braces, items)) => {
                if self.admit(&item.attrs, item.mod_token.span, braces.span.close()) {
                    let module = parent.inline(name, explicit.as_deref());
                    items
                        .iter()
                        .for_each(|item| self.item(item, &module, &Holder::default()));
                }
            }
            None if attributes::is_test_code(&item.attrs) => {}
            None => {
                let line = item.ident.span().start().line;
                let conditional = attributes::conditional_module_paths(&item.attrs);
                self.items
                    .modules
                    .push(parent.declare(name, line, explicit, conditional));
            }
        }
    }

    /// A macro may wrap plain items, as `cfg_if!` does. Only the modules among them are followed.
    fn macro_item(
        &mut self,
        attributes: &[Attribute],
        name: Option<&syn::Ident>,
        call: &syn::Macro,
        module: &Module,
    ) {
        let (first, last) = (call.path.span(), call.delimiter.span().close());
        if !self.admit(attributes, first, last) {
            return;
        }
        let range = between(first, last);
        if self.builder.text[range.clone()].contains("fn ") {
            let name = name.or(call.path.segments.last().map(|last| &last.ident));
            self.builder
                .file
                .macro_items
                .push((range, name.map(ToString::to_string).unwrap_or_default()));
        }
        if name.is_none() {
            self.items
                .modules
                .extend(module.declared_in_macro(call.tokens.clone()));
        }
    }

    fn implementation(&mut self, item: &syn::ItemImpl, module: &Module) {
        if !self.admit(
            &item.attrs,
            item.impl_token.span,
            item.brace_token.span.close(),
        ) {
            return;
        }
        let owner = Ty::lower(&item.self_ty, None);
        let implemented = item
            .trait_
            .as_ref()
            .map(|(path, _)| Ty::lower_path(path, Some(&owner)));
        let path = match &implemented {
            Some(implemented) => format!(
                "<{} as {}>",
                shown(&owner, &item.generics),
                shown(implemented, &item.generics)
            ),
            None => shown(&owner, &item.generics),
        };
        let holder = Holder {
            path: Some(path),
            owner: Some(owner.clone()),
            trait_name: implemented.map(|implemented| implemented.name),
            bounds: bounds(&item.generics),
        };
        let mut associated = Vec::new();
        let first_method = self.items.functions.len();
        for member in &item.items {
            match member {
                ImplItem::Fn(method) => self.function(
                    &method.attrs,
                    &method.sig,
                    Some(&method.block),
                    module,
                    &holder,
                ),
                ImplItem::Type(alias) => {
                    associated.push(Field {
                        name: alias.ident.to_string(),
                        ty: Ty::lower(&alias.ty, Some(&owner)),
                    });
                }
                ImplItem::Macro(call) => self.macro_item(&call.attrs, None, &call.mac, module),
                _ => {}
            }
        }
        // An operator's result is as often written `Self::Output` as spelled out.
        if let Some(output) = associated.iter().find(|alias| alias.name == "Output") {
            let methods = self.items.functions[first_method..].iter_mut();
            methods
                .filter(|method| method.output.is("Output"))
                .for_each(|method| method.output.clone_from(&output.ty));
        }
        if let Some(trait_name) = holder.trait_name {
            self.items.impls.push(TraitImpl {
                owner: owner.name,
                trait_name,
                associated,
            });
        }
    }

    fn trait_definition(&mut self, item: &syn::ItemTrait, module: &Module) {
        if !self.admit(
            &item.attrs,
            item.trait_token.span,
            item.brace_token.span.close(),
        ) {
            return;
        }
        self.define(TypeKind::Trait, &item.attrs, &item.ident, |ty| {
            ty.traits = trait_names(&item.supertraits).collect();
        });
        let name = item.ident.to_string();
        let holder = Holder {
            path: Some(name.clone()),
            owner: Some(Ty::named(&name)),
            trait_name: Some(name),
            bounds: bounds(&item.generics),
        };
        for member in &item.items {
            if let TraitItem::Fn(method) = member {
                self.function(
                    &method.attrs,
                    &method.sig,
                    method.default.as_ref(),
                    module,
                    &holder,
                );
            }
        }
    }

    fn function(
        &mut self,
        attributes: &[Attribute],
        signature: &syn::Signature,
        body: Option<&syn::Block>,
        module: &Module,
        holder: &Holder,
    ) {
        let last = body.map_or(signature.paren_token.span.close(), |body| {
            body.brace_token.span.close()
        });
        if !self.admit(attributes, signature.fn_token.span, last) {
            return;
        }
        self.builder.owner.clone_from(&holder.owner);
        let mut parameters = Vec::new();
        let node = self.builder.node(Kind::Function, |builder| {
            builder.name(signature.ident.span());
            builder.scoped(|builder| {
                parameters.extend(
                    signature
                        .inputs
                        .iter()
                        .map(|input| parameter(builder, input)),
                );
                body.map(|body| builder.block(body));
            });
        });
        let name = self.builder.text[signature.ident.span().byte_range()].to_owned();
        let within = holder
            .path
            .as_ref()
            .map_or(name.clone(), |holder| format!("{holder}::{name}"));
        self.items.functions.push(Function {
            id: 0,
            name,
            path: module.qualify(&within),
            module: module.path.clone(),
            owner: holder.owner.clone(),
            trait_name: holder.trait_name.clone(),
            parameters,
            output: match &signature.output {
                ReturnType::Type(_, ty) => Ty::lower(ty, holder.owner.as_ref()),
                ReturnType::Default => Ty::unit(),
            },
            bounds: [holder.bounds.clone(), bounds(&signature.generics)].concat(),
            is_const: signature.constness.is_some(),
            summary: attributes::summary(attributes),
            file: self.items.file.clone(),
            node,
        });
        let holder = Holder {
            path: Some(within),
            ..Holder::default()
        };
        for item in std::mem::take(&mut self.builder.nested_items) {
            self.item(&item, module, &holder);
        }
    }
}

fn between(first: Span, last: Span) -> Range<usize> {
    first.byte_range().start..last.byte_range().end
}

fn parameter(builder: &mut Builder<'_>, input: &FnArg) -> Parameter {
    let owner = builder.owner.clone();
    let (pattern, name, ty) = match input {
        FnArg::Typed(typed) => {
            let name = match &*typed.pat {
                syn::Pat::Ident(name) => builder.text[name.ident.span().byte_range()].to_owned(),
                _ => String::new(),
            };
            (
                builder.pattern(&typed.pat),
                name,
                Ty::lower(&typed.ty, owner.as_ref()),
            )
        }
        FnArg::Receiver(receiver) => {
            let pattern = builder.node(Kind::Binding, |builder| {
                receiver
                    .mutability
                    .iter()
                    .for_each(|keyword| builder.token(keyword.span));
                builder.name(receiver.self_token.span);
            });
            (
                pattern,
                "self".to_owned(),
                receiver_type(receiver, owner.unwrap_or_default()),
            )
        }
    };
    builder.file.declared_types.insert(pattern, ty.clone());
    builder.declare(pattern);
    Parameter { name, ty }
}

fn receiver_type(receiver: &syn::Receiver, owner: Ty) -> Ty {
    match &receiver.kind {
        ReceiverKind::Reference(_, _, Some(_)) => Ty {
            passing: Passing::Mutable,
            ..owner
        },
        ReceiverKind::Reference(_, _, None) => Ty {
            passing: Passing::Shared,
            ..owner
        },
        ReceiverKind::Typed(_, ty) => Ty::lower(ty, Some(&owner)),
        _ => owner,
    }
}

/// A type in an item's path. Its arguments are left out unless they tell one impl from another.
fn shown(ty: &Ty, generics: &syn::Generics) -> String {
    let is_parameter = |argument: &Ty| {
        generics
            .type_params()
            .any(|parameter| parameter.ident == argument.name)
            || generics
                .const_params()
                .any(|parameter| parameter.ident == argument.name)
    };
    let is_named = ty.name.starts_with(char::is_alphabetic);
    let name = if is_named && ty.arguments.iter().all(is_parameter) {
        ty.name.clone()
    } else {
        ty.to_string()
    };
    if ty.passing == Passing::Owned {
        name
    } else {
        format!("&{name}")
    }
}

fn fields(fields: &syn::Fields) -> Vec<Field> {
    let field = |(position, field): (usize, &syn::Field)| Field {
        name: field
            .ident
            .as_ref()
            .map_or(position.to_string(), |name| name.unraw().to_string()),
        ty: Ty::lower(&field.ty, None),
    };
    fields.iter().enumerate().map(field).collect()
}

fn trait_names<'b>(
    bounds: impl IntoIterator<Item = &'b TypeParamBound>,
) -> impl Iterator<Item = String> {
    bounds.into_iter().filter_map(|bound| match bound {
        TypeParamBound::Trait(bound) => Some(bound.path.segments.last()?.ident.to_string()),
        _ => None,
    })
}

fn bounds(generics: &syn::Generics) -> Vec<(String, String)> {
    let inline = generics
        .type_params()
        .map(|parameter| (parameter.ident.to_string(), &parameter.bounds));
    let predicates = generics
        .where_clause
        .iter()
        .flat_map(|clause| &clause.predicates);
    let clauses = predicates.filter_map(|predicate| match predicate {
        syn::WherePredicate::Type(predicate) => Some((
            Ty::lower(&predicate.bounded_ty, None).name,
            &predicate.bounds,
        )),
        _ => None,
    });
    let bounded = inline.chain(clauses);
    bounded
        .flat_map(|(name, bounds)| trait_names(bounds).map(move |bound| (name.clone(), bound)))
        .collect()
}
