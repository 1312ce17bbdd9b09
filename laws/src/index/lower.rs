//! Turns syn's types and signatures into the index's, once every name can be resolved.

use quote::ToTokens;
use syn::spanned::Spanned;

use super::{
    Definition, Field, Function, GenericParameter, Generics, Impl, Index, ModuleId, Namespace,
    Owner, Variant, Visibility, attribute_lists, segments,
};
use crate::ty::{ItemId, Substitution, Ty};

/// Aliases that nest deeper are taken to be circular.
const ALIAS_DEPTH: usize = 16;

pub(super) fn lower_all(index: &mut Index, impls: &[(ModuleId, syn::ItemImpl)]) {
    for item in 0..index.items.len() {
        lower_item(index, item);
    }
    for (module, written) in impls {
        lower_impl(index, *module, written);
    }
}

fn lower_item(index: &mut Index, id: ItemId) {
    let item = &index.items[id];
    let outer = Scope::new(index, item.module);
    let (attributes, generics, variants) = match &item.syntax {
        syn::Item::Struct(it) => {
            let variant = outer.with(&it.generics).variant(None, &it.fields);
            (&it.attrs, &it.generics, vec![variant])
        }
        syn::Item::Enum(it) => {
            let scope = outer.with(&it.generics);
            let variants = it.variants.iter();
            let variants = variants.map(|it| scope.variant(Some(&it.ident), &it.fields));
            (&it.attrs, &it.generics, variants.collect())
        }
        syn::Item::Trait(it) => {
            let scope = outer.with(&it.generics);
            let functions = it.items.iter().filter_map(|member| match member {
                syn::TraitItem::Fn(it) => Some(Function {
                    has_body: it.default.is_some(),
                    ..scope.function(Owner::Trait(id), &it.attrs, None, &it.sig, it)
                }),
                _ => None,
            });
            let functions: Vec<Function> = functions.collect();
            return index.functions.extend(functions);
        }
        syn::Item::Fn(it) if !index.modules[item.module].is_test || is_exported(&it.vis) => {
            let function = outer.function(Owner::Free(id), &it.attrs, Some(&it.vis), &it.sig, it);
            return index.functions.push(function);
        }
        syn::Item::Const(it) => {
            let constant = outer.constant(Owner::Free(id), &it.vis, &it.ident, &it.ty, it);
            return index.functions.push(constant);
        }
        _ => return,
    };
    let generics = outer.with(generics).generics(generics);
    let lists = attribute_lists(attributes, "derive").join(",");
    let derives = lists.split([',', ':']).map(|name| name.trim().to_owned());
    let item = &mut index.items[id];
    (item.generics, item.derives, item.variants) = (generics, derives.collect(), variants);
}

fn is_exported(visibility: &syn::Visibility) -> bool {
    !matches!(visibility, syn::Visibility::Inherited)
}

fn lower_impl(index: &mut Index, module: ModuleId, written: &syn::ItemImpl) {
    let scope = Scope::new(index, module).with(&written.generics);
    let owner = Owner::Impl(index.impls.len());
    let mut lowered = Impl {
        generics: scope.generics(&written.generics),
        self_type: scope.ty(&written.self_ty),
        implemented: written.trait_.as_ref().map(|(path, _)| scope.path(path)),
        associated_types: Default::default(),
        functions: Vec::new(),
    };
    let mut functions = Vec::new();
    for member in &written.items {
        match member {
            syn::ImplItem::Fn(it) => {
                let visibility = Some(&it.vis).filter(|_| written.trait_.is_none());
                let mut function = scope.function(owner, &it.attrs, visibility, &it.sig, it);
                function.is_conditional |= needs_feature(&written.attrs);
                functions.push(function);
            }
            syn::ImplItem::Const(it) => {
                functions.push(scope.constant(owner, &it.vis, &it.ident, &it.ty, it));
            }
            syn::ImplItem::Type(it) => {
                (lowered.associated_types).insert(it.ident.to_string(), scope.ty(&it.ty));
            }
            _ => {}
        }
    }
    let first = index.functions.len();
    lowered.functions.extend(first..first + functions.len());
    index.functions.extend(functions);
    index.impls.push(lowered);
}

fn needs_feature(attributes: &[syn::Attribute]) -> bool {
    let conditions = attribute_lists(attributes, "cfg");
    conditions.iter().any(|it| it.starts_with("feature"))
}

/// A module, and the type parameters that are in scope.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    index: &'a Index,
    module: ModuleId,
    parameters: Vec<String>,
    alias_depth: usize,
}

impl<'a> Scope<'a> {
    pub(super) fn new(index: &'a Index, module: ModuleId) -> Self {
        Self {
            index,
            module,
            parameters: vec!["Self".to_owned()],
            alias_depth: 0,
        }
    }

    fn with(&self, generics: &syn::Generics) -> Self {
        let mut inner = self.clone();
        inner.parameters.extend(parameter_names(generics));
        inner
    }

    fn generics(&self, written: &syn::Generics) -> Generics {
        let mut parameters = Vec::new();
        for parameter in &written.params {
            let (name, bounds, is_const) = match parameter {
                syn::GenericParam::Type(it) => (&it.ident, self.bounds(&it.bounds), false),
                syn::GenericParam::Const(it) => (&it.ident, Vec::new(), true),
                syn::GenericParam::Lifetime(_) => continue,
            };
            parameters.push(GenericParameter {
                name: name.to_string(),
                bounds,
                is_const,
            });
        }
        for predicate in written.where_clause.iter().flat_map(|it| &it.predicates) {
            if let syn::WherePredicate::Type(it) = predicate
                && let Ty::Parameter(name) = self.ty(&it.bounded_ty)
                && let Some(parameter) = parameters.iter_mut().find(|it| it.name == name)
            {
                parameter.bounds.extend(self.bounds(&it.bounds));
            }
        }
        Generics {
            parameters,
            has_lifetimes: written.lifetimes().next().is_some(),
        }
    }

    fn bounds<'b>(&self, written: impl IntoIterator<Item = &'b syn::TypeParamBound>) -> Vec<Ty> {
        let traits = written.into_iter().filter_map(|bound| match bound {
            syn::TypeParamBound::Trait(it) => Some(self.path(&it.path)),
            _ => None,
        });
        traits.collect()
    }

    fn variant(&self, name: Option<&syn::Ident>, fields: &syn::Fields) -> Variant {
        let field = |field: &syn::Field| Field {
            name: field.ident.iter().map(ToString::to_string).collect(),
            ty: self.ty(&field.ty),
            visibility: match name {
                Some(_) => Visibility::Public,
                None => self.index.visibility(&field.vis, self.module),
            },
        };
        Variant {
            name: name.map(ToString::to_string),
            has_braces: matches!(fields, syn::Fields::Named(_)),
            fields: fields.iter().map(field).collect(),
        }
    }

    /// `visibility` is absent for a trait's functions, which are as visible as the trait.
    fn function(
        &self,
        owner: Owner,
        attributes: &[syn::Attribute],
        visibility: Option<&syn::Visibility>,
        signature: &syn::Signature,
        whole: &impl ToTokens,
    ) -> Function {
        let scope = self.with(&signature.generics);
        let mut generics = scope.generics(&signature.generics);
        let parameters = signature.inputs.iter();
        let parameters = parameters.map(|input| scope.parameter(input, &mut generics));
        let parameters = parameters.collect();
        let output = match &signature.output {
            syn::ReturnType::Type(_, output) => scope.ty(output),
            syn::ReturnType::Default => Ty::Tuple(Vec::new()),
        };
        Function {
            generics,
            parameters,
            is_constant: false,
            is_conditional: signature.asyncness.is_some() || needs_feature(attributes),
            ..self.declaration(owner, visibility, &signature.ident, output, whole)
        }
    }

    fn constant(
        &self,
        owner: Owner,
        visibility: &syn::Visibility,
        name: &syn::Ident,
        ty: &syn::Type,
        whole: &impl ToTokens,
    ) -> Function {
        self.declaration(owner, Some(visibility), name, self.ty(ty), whole)
    }

    fn declaration(
        &self,
        owner: Owner,
        visibility: Option<&syn::Visibility>,
        name: &syn::Ident,
        output: Ty,
        whole: &impl ToTokens,
    ) -> Function {
        let tokens = whole.to_token_stream();
        let span = tokens.span();
        Function {
            name: name.to_string(),
            owner,
            module: self.module,
            visibility: visibility.map_or(Visibility::Public, |written| {
                self.index.visibility(written, self.module)
            }),
            generics: Generics::default(),
            parameters: Vec::new(),
            output,
            is_constant: true,
            has_body: true,
            is_conditional: false,
            lines: span.start().line..=span.end().line,
            name_line: name.span().start().line,
            tokens,
        }
    }

    /// An `impl Trait` parameter becomes one more of `generics`.
    fn parameter(&self, input: &syn::FnArg, generics: &mut Generics) -> Field {
        let own_type = Ty::Parameter("Self".to_owned());
        let (name, ty) = match input {
            syn::FnArg::Receiver(receiver) => {
                let ty = match &receiver.kind {
                    syn::ReceiverKind::Reference(_, _, mutability) => Ty::Reference {
                        mutable: mutability.is_some(),
                        target: Box::new(own_type),
                    },
                    syn::ReceiverKind::Typed(_, ty) => self.ty(ty),
                    _ => own_type,
                };
                ("self".to_owned(), ty)
            }
            syn::FnArg::Typed(typed) => {
                let name = match &*typed.pat {
                    syn::Pat::Ident(it) => it.ident.to_string(),
                    _ => String::new(),
                };
                let ty = match &*typed.ty {
                    syn::Type::ImplTrait(it) => {
                        let name = format!("impl {}", generics.parameters.len());
                        generics.parameters.push(GenericParameter {
                            name: name.clone(),
                            bounds: self.bounds(&it.bounds),
                            is_const: false,
                        });
                        Ty::Parameter(name)
                    }
                    other => self.ty(other),
                };
                (name, ty)
            }
        };
        Field {
            name,
            ty,
            visibility: Visibility::Public,
        }
    }

    pub(super) fn ty(&self, written: &syn::Type) -> Ty {
        match written {
            syn::Type::Path(it) if it.qself.is_none() => self.path(&it.path),
            syn::Type::Reference(it) => Ty::Reference {
                mutable: it.mutability.is_some(),
                target: Box::new(self.ty(&it.elem)),
            },
            syn::Type::Slice(it) => Ty::Slice(Box::new(self.ty(&it.elem))),
            syn::Type::Array(it) => match self.integer(self.module, &it.len) {
                Some(length) => Ty::Array(Box::new(self.ty(&it.elem)), length),
                None => Ty::Unknown,
            },
            syn::Type::Tuple(it) => Ty::Tuple(it.elems.iter().map(|it| self.ty(it)).collect()),
            syn::Type::Paren(it) => self.ty(&it.elem),
            _ => Ty::Unknown,
        }
    }

    /// The value of a literal, or of a constant that is one.
    fn integer(&self, module: ModuleId, written: &syn::Expr) -> Option<usize> {
        let literal = match written {
            syn::Expr::Path(it) => {
                let path = segments(&it.path);
                match self.index.resolve(module, &path, Namespace::Values)? {
                    Definition::Item(item) => match &self.index.items[item].syntax {
                        syn::Item::Const(constant) => &constant.expr,
                        _ => return None,
                    },
                    _ => return None,
                }
            }
            other => other,
        };
        let literal: syn::LitInt = syn::parse2(literal.to_token_stream()).ok()?;
        literal.base10_parse().ok()
    }

    pub(super) fn path(&self, written: &syn::Path) -> Ty {
        let names = segments(written);
        match names.as_slice() {
            [name] if self.parameters.contains(name) => return Ty::Parameter(name.clone()),
            [owner, name] if self.parameters.contains(owner) => {
                return Ty::Associated(Box::new(Ty::Parameter(owner.clone())), name.clone());
            }
            _ => {}
        }
        let arguments = written.segments.iter().flat_map(|it| self.arguments(it));
        let arguments: Vec<Ty> = arguments.collect();
        match self.index.resolve(self.module, &names, Namespace::Types) {
            Some(Definition::Foreign(path)) => Ty::Foreign(path, arguments),
            Some(Definition::Item(item)) => self.apply(item, arguments),
            _ => Ty::Unknown,
        }
    }

    /// `Item = T` counts as an argument, so that `IntoIterator<Item = T>` has `T` for its first.
    fn arguments(&self, segment: &syn::PathSegment) -> Vec<Ty> {
        let syn::PathArguments::AngleBracketed(written) = &segment.arguments else {
            return Vec::new();
        };
        let arguments = written.args.iter().filter_map(|argument| match argument {
            syn::GenericArgument::Type(it) => Some(self.ty(it)),
            syn::GenericArgument::AssocType(it) => Some(self.ty(&it.ty)),
            syn::GenericArgument::Const(it) => {
                Some(self.integer(self.module, it).map_or(Ty::Unknown, Ty::Const))
            }
            _ => None,
        });
        arguments.collect()
    }

    /// Fills in default arguments, and expands an alias.
    fn apply(&self, id: ItemId, mut arguments: Vec<Ty>) -> Ty {
        let item = &self.index.items[id];
        let generics = match &item.syntax {
            syn::Item::Struct(it) => &it.generics,
            syn::Item::Enum(it) => &it.generics,
            syn::Item::Type(it) => &it.generics,
            _ => return Ty::Item(id, arguments),
        };
        if self.alias_depth > ALIAS_DEPTH {
            return Ty::Unknown;
        }
        let mut inner = Scope::new(self.index, item.module).with(generics);
        inner.alias_depth = self.alias_depth + 1;
        let omitted = generics.type_params().skip(arguments.len());
        let default = |it: &syn::TypeParam| it.default.as_ref().map(|(_, ty)| inner.ty(ty));
        arguments.extend(omitted.map(|it| default(it).unwrap_or(Ty::Unknown)));
        match &item.syntax {
            syn::Item::Type(alias) => {
                let bound: Substitution = parameter_names(generics).zip(arguments).collect();
                inner.ty(&alias.ty).substitute(&bound)
            }
            _ => Ty::Item(id, arguments),
        }
    }
}

fn parameter_names(generics: &syn::Generics) -> impl Iterator<Item = String> {
    generics.params.iter().filter_map(|it| match it {
        syn::GenericParam::Type(it) => Some(it.ident.to_string()),
        syn::GenericParam::Const(it) => Some(it.ident.to_string()),
        syn::GenericParam::Lifetime(_) => None,
    })
}
