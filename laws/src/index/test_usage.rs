//! How the project's own code instantiates generic types, and how its tests call constructors.

use std::collections::BTreeMap;

use quote::ToTokens;
use syn::visit::{self, Visit};

use super::Index;
use super::lower::Scope;
use crate::ty::{ItemId, Ty};

#[derive(Default)]
pub(crate) struct TestUsage {
    /// For each generic type, the concrete forms that are written somewhere, the tests' first.
    pub(crate) instances: BTreeMap<ItemId, Vec<Ty>>,
    /// For each type and function name, the lists of literal arguments that tests pass.
    pub(crate) literal_arguments: BTreeMap<(ItemId, String), Vec<String>>,
}

impl TestUsage {
    pub(super) fn collect(index: &Index) -> Self {
        let mut usage = Self::default();
        let mut items: Vec<_> = index.items.iter().collect();
        items.sort_by_key(|item| !index.modules[item.module].is_test);
        for item in items {
            let mut collector = Collector {
                scope: Scope::new(index, item.module),
                in_test: index.modules[item.module].is_test,
                usage: &mut usage,
            };
            collector.visit_item(&item.syntax);
        }
        usage
    }
}

struct Collector<'a> {
    scope: Scope<'a>,
    in_test: bool,
    usage: &'a mut TestUsage,
}

impl Visit<'_> for Collector<'_> {
    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.iter().any(|it| !it.arguments.is_empty()) {
            for ty in self.scope.path(path).walk() {
                // The scope knows no type parameters, which therefore look like foreign types.
                let is_parameter = |part: &&Ty| part.foreign_name().is_some_and(|it| it.len() == 1);
                if let Ty::Item(item, arguments) = ty
                    && !arguments.is_empty()
                    && ty.is_concrete()
                    && !ty.walk().iter().any(is_parameter)
                {
                    push_new(self.usage.instances.entry(*item).or_default(), ty.clone());
                }
            }
        }
        visit::visit_path(self, path);
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        if self.in_test
            && let syn::Expr::Path(callee) = &*call.func
            && let Some(name) = callee.path.segments.iter().skip(1).next_back()
            && let Some(arguments) = call.args.iter().map(literal).collect::<Option<Vec<_>>>()
            && !arguments.is_empty()
            && let Ty::Item(owner, _) = self.scope.path(&callee.path)
        {
            let key = (owner, name.ident.to_string());
            let known = self.usage.literal_arguments.entry(key).or_default();
            push_new(known, arguments.join(", "));
        }
        visit::visit_expr_call(self, call);
    }
}

/// The text of a literal that fits on one line and cannot be taken for a placeholder.
fn literal(expression: &syn::Expr) -> Option<String> {
    match expression {
        syn::Expr::Lit(it) => {
            Some(it.to_token_stream().to_string()).filter(|text| !text.contains(['\n', '$']))
        }
        syn::Expr::Unary(it) if matches!(it.op, syn::UnOp::Neg(_)) => {
            Some(format!("-{}", literal(&it.expr)?))
        }
        _ => None,
    }
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, value: T) {
    if !list.contains(&value) {
        list.push(value);
    }
}
