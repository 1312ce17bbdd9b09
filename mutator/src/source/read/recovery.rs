//! Takes out of a file the items that do not parse, so that the rest of it still gets mutants.
//!
//! rustc reads more than syn does behind a false `cfg`, such as old unstable syntax.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

pub(super) fn without_broken_items(file: TokenStream, errors: &mut Vec<syn::Error>) -> TokenStream {
    keep_parsable(file, &|items| items, errors)
}

/// `enclose` puts items where they stand: in a file, a module, an impl or a trait.
fn keep_parsable(
    items: TokenStream,
    enclose: &dyn Fn(TokenStream) -> TokenStream,
    errors: &mut Vec<syn::Error>,
) -> TokenStream {
    let error_in = |item: &[TokenTree]| {
        syn::parse2::<syn::File>(enclose(item.iter().cloned().collect())).err()
    };
    let mut kept = TokenStream::new();
    for item in split(items) {
        let Some(error) = error_in(&item) else {
            kept.extend(item);
            continue;
        };
        let is = |keyword: &str| {
            item.iter()
                .any(|it| matches!(it, TokenTree::Ident(word) if word == keyword))
        };
        let holds_items = !is("fn") && (is("mod") || is("impl") || is("trait"));
        match item.split_last() {
            Some((TokenTree::Group(body), head)) if holds_items => {
                let with = |members: TokenStream| -> Vec<TokenTree> {
                    let mut group = Group::new(body.delimiter(), members);
                    group.set_span(body.span());
                    [head, &[group.into()]].concat()
                };
                match error_in(&with(TokenStream::new())) {
                    Some(_) => errors.push(error),
                    None => {
                        let enclose = |members| with(members).into_iter().collect();
                        kept.extend(with(keep_parsable(body.stream(), &enclose, errors)));
                    }
                }
            }
            _ => errors.push(error),
        }
    }
    kept
}

/// An item ends at a semicolon, or at a closing brace that no expression or type goes on after.
fn split(items: TokenStream) -> Vec<Vec<TokenTree>> {
    let tokens: Vec<TokenTree> = items.into_iter().collect();
    let belong_together = |one: &TokenTree, next: &TokenTree| match (one, next) {
        (TokenTree::Punct(mark), _) => mark.as_char() != ';',
        (TokenTree::Group(group), next) if group.delimiter() == Delimiter::Brace => match next {
            TokenTree::Punct(mark) => mark.as_char() != '#',
            TokenTree::Ident(word) => word == "else" || word == "as",
            _ => true,
        },
        _ => true,
    };
    tokens
        .chunk_by(belong_together)
        .map(<[TokenTree]>::to_vec)
        .collect()
}
