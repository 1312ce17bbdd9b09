//! What attributes say: test code, `cfg` predicates, module paths, derives and documentation.

use proc_macro2::TokenStream;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Lit, Meta, Token};

/// Whether the code is only ever compiled for tests, benchmarks or proofs.
pub(super) fn is_test_code(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        let Some(name) = attribute.path().segments.last().map(|last| &last.ident) else {
            return false;
        };
        if name == "cfg" {
            return nested(&attribute.meta).iter().any(needs_tests);
        }
        ["test", "bench", "rstest", "test_case", "quickcheck"]
            .iter()
            .any(|marker| name == marker)
    })
}

fn needs_tests(predicate: &Meta) -> bool {
    let is = |name| predicate.path().is_ident(name);
    match predicate {
        Meta::Path(_) => is("test") || is("doctest") || is("kani") || is("fuzzing"),
        Meta::List(_) if is("all") => nested(predicate).iter().any(needs_tests),
        Meta::List(_) if is("any") => nested(predicate).iter().all(needs_tests),
        _ => false,
    }
}

fn nested(meta: &Meta) -> Vec<Meta> {
    let Meta::List(list) = meta else {
        return Vec::new();
    };
    let parsed = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
    parsed.into_iter().flatten().collect()
}

fn named<'a>(attributes: &'a [Attribute], name: &'a str) -> impl Iterator<Item = &'a Meta> {
    attributes
        .iter()
        .map(|attribute| &attribute.meta)
        .filter(move |meta| meta.path().is_ident(name))
}

fn string_value(meta: &Meta) -> Option<String> {
    let Meta::NameValue(pair) = meta else {
        return None;
    };
    let Expr::Lit(literal) = &pair.value else {
        return None;
    };
    let Lit::Str(text) = &literal.lit else {
        return None;
    };
    Some(text.value())
}

/// Each condition under which the code is compiled.
pub(super) fn predicates(attributes: &[Attribute]) -> impl Iterator<Item = String> {
    attributes
        .iter()
        .flat_map(|attribute| predicates_of(&attribute.meta))
}

/// `cfg_attr(a, cfg(b))` asks for `b` only where `a` holds.
fn predicates_of(meta: &Meta) -> Vec<String> {
    let Meta::List(list) = meta else {
        return Vec::new();
    };
    if list.path.is_ident("cfg") {
        return vec![list.tokens.to_string()];
    }
    let mut tokens = list
        .tokens
        .clone()
        .into_iter()
        .filter(|_| list.path.is_ident("cfg_attr"));
    let condition: TokenStream = tokens
        .by_ref()
        .take_while(|token| token.to_string() != ",")
        .collect();
    let inner = Punctuated::<Meta, Token![,]>::parse_terminated.parse2(tokens.collect());
    let inner = inner
        .into_iter()
        .flatten()
        .flat_map(|meta| predicates_of(&meta));
    inner
        .map(|predicate| format!("any(not({condition}), {predicate})"))
        .collect()
}

/// The value of `#[path]`.
pub(super) fn module_path(attributes: &[Attribute]) -> Option<String> {
    named(attributes, "path").find_map(string_value)
}

/// The values of `#[cfg_attr(…, path = …)]`, any of which may hold in some build.
pub(super) fn conditional_module_paths(attributes: &[Attribute]) -> Vec<String> {
    let conditional = named(attributes, "cfg_attr").map(nested);
    conditional
        .filter(|parts| !parts.first().is_some_and(needs_tests))
        .flat_map(|parts| parts.into_iter().skip(1))
        .filter(|meta| meta.path().is_ident("path"))
        .filter_map(|meta| string_value(&meta))
        .collect()
}

pub(super) fn derives(attributes: &[Attribute]) -> Vec<String> {
    let derived = named(attributes, "derive").flat_map(nested);
    derived
        .filter_map(|meta| Some(meta.path().segments.last()?.ident.to_string()))
        .collect()
}

/// The first paragraph of the documentation, on one line.
pub(super) fn summary(attributes: &[Attribute]) -> String {
    let lines = named(attributes, "doc").filter_map(string_value);
    lines
        .take_while(|line| !line.trim().is_empty())
        .collect::<String>()
        .trim()
        .to_owned()
}

/// The attributes before an expression statement, which syn hangs on its leftmost part.
pub(super) fn leading(expression: &Expr) -> &[Attribute] {
    match expression {
        Expr::Assign(inner) if inner.attrs.is_empty() => leading(&inner.left),
        Expr::Binary(inner) if inner.attrs.is_empty() => leading(&inner.left),
        Expr::Assign(syn::ExprAssign { attrs, .. })
        | Expr::Binary(syn::ExprBinary { attrs, .. })
        | Expr::Block(syn::ExprBlock { attrs, .. })
        | Expr::Break(syn::ExprBreak { attrs, .. })
        | Expr::Call(syn::ExprCall { attrs, .. })
        | Expr::Continue(syn::ExprContinue { attrs, .. })
        | Expr::Field(syn::ExprField { attrs, .. })
        | Expr::ForLoop(syn::ExprForLoop { attrs, .. })
        | Expr::If(syn::ExprIf { attrs, .. })
        | Expr::Index(syn::ExprIndex { attrs, .. })
        | Expr::Loop(syn::ExprLoop { attrs, .. })
        | Expr::Macro(syn::ExprMacro { attrs, .. })
        | Expr::Match(syn::ExprMatch { attrs, .. })
        | Expr::MethodCall(syn::ExprMethodCall { attrs, .. })
        | Expr::Path(syn::ExprPath { attrs, .. })
        | Expr::Return(syn::ExprReturn { attrs, .. })
        | Expr::Struct(syn::ExprStruct { attrs, .. })
        | Expr::Try(syn::ExprTry { attrs, .. })
        | Expr::Unary(syn::ExprUnary { attrs, .. })
        | Expr::Unsafe(syn::ExprUnsafe { attrs, .. })
        | Expr::While(syn::ExprWhile { attrs, .. }) => attrs,
        _ => &[],
    }
}
