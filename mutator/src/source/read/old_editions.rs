//! Respells what syn no longer accepts of editions 2015 and 2018, moving no token.

use std::ops::Range;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Plain names in edition 2015.
const LATER_KEYWORDS: &[&str] = &["async", "await", "dyn", "try"];

/// Some bytes, and the one that each of them becomes.
type Change = (Range<usize>, u8);

/// Text that syn accepts. Names are read from the real text.
pub(super) fn modernised(text: &str, tokens: TokenStream) -> String {
    let mut changes = Vec::new();
    find_old_syntax(tokens, &mut changes);
    let mut modern = text.as_bytes().to_vec();
    for (range, filler) in changes {
        modern[range]
            .iter_mut()
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = filler);
    }
    String::from_utf8_lossy(&modern).into_owned()
}

fn find_old_syntax(tokens: TokenStream, changes: &mut Vec<Change>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut in_signature = false;
    for (position, token) in tokens.iter().enumerate() {
        let next = tokens.get(position + 1);
        match token {
            TokenTree::Ident(word) if word == "fn" => {
                in_signature = matches!(next, Some(TokenTree::Ident(_)))
            }
            TokenTree::Ident(word) if LATER_KEYWORDS.iter().any(|keyword| word == keyword) => {
                let starts_a_type = word == "dyn" && matches!(next, Some(TokenTree::Ident(_)));
                if !starts_a_type {
                    changes.push((word.span().byte_range(), b'x'));
                }
            }
            TokenTree::Ident(word) if is_bare_closure_type(&tokens, position) => {
                let Range { start, end } = word.span().byte_range();
                changes.extend([(start..start + 1, b'f'), (start + 2..end, b' ')]);
                changes.extend(further_bounds(&tokens[position + 1..]).map(|range| (range, b' ')));
            }
            TokenTree::Group(group) => {
                if group.delimiter() == Delimiter::Parenthesis && std::mem::take(&mut in_signature)
                {
                    changes.extend(anonymous_parameters(group).map(|range| (range, b' ')));
                }
                find_old_syntax(group.stream(), changes);
            }
            _ => {}
        }
    }
}

/// The inside of a parameter list that gives types without names, as a trait's method once could.
fn anonymous_parameters(list: &proc_macro2::Group) -> Option<Range<usize>> {
    let is_modern = syn::parse_str::<syn::Signature>(&format!("fn f{list}")).is_ok();
    let mentions_keyword = list
        .stream()
        .into_iter()
        .any(|token| LATER_KEYWORDS.contains(&token.to_string().as_str()));
    let inside = list.span_open().byte_range().end..list.span_close().byte_range().start;
    (!is_modern && !mentions_keyword).then_some(inside)
}

/// The `Fn` of `Box<Fn(u8)>` or `&mut FnMut()`, which has no `dyn`. It is read as a function pointer.
fn is_bare_closure_type(tokens: &[TokenTree], position: usize) -> bool {
    let text = |back: usize| {
        position.checked_sub(back).map(|at| match &tokens[at] {
            TokenTree::Group(_) => "()".to_owned(),
            token => token.to_string(),
        })
    };
    let is =
        |back: usize, texts: &[&str]| text(back).is_some_and(|text| texts.contains(&text.as_str()));
    is(0, &["Fn", "FnMut", "FnOnce"])
        && matches!(tokens.get(position + 1), Some(TokenTree::Group(_)))
        && (position == 0 || is(1, &["<", "&", "mut", "="]) || (is(2, &["'"]) && is(3, &["&"])))
}

/// The `+ Send + 'a` that may follow such a type, and that a function pointer cannot have.
fn further_bounds(rest: &[TokenTree]) -> Option<Range<usize>> {
    let is = |token: &TokenTree, marks: &str| matches!(token, TokenTree::Punct(mark) if marks.contains(mark.as_char()));
    let mut depth = 0;
    let mut after_dash = false;
    let within: Vec<&TokenTree> = rest
        .iter()
        .take_while(|token| {
            depth += i32::from(is(token, "<")) - i32::from(is(token, ">") && !after_dash);
            after_dash = is(token, "-");
            depth > 0 || (depth == 0 && !is(token, ",;="))
        })
        .collect();
    let plus = within.iter().find(|token| is(token, "+"))?;
    Some(plus.span().byte_range().start..within.last()?.span().byte_range().end)
}
