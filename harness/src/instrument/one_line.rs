//! Rewrites a piece of code on one line, so that inserting it moves no other line.

use proc_macro2::{Delimiter, Group, Literal, TokenStream, TokenTree};

/// The same tokens with no comment and no line break.
pub(super) fn on_one_line(code: &str) -> Option<String> {
    Some(flatten(code.parse().ok()?)?.to_string())
}

fn flatten(tokens: TokenStream) -> Option<TokenStream> {
    let flat = tokens.into_iter().map(|token| match token {
        TokenTree::Group(group) if group.delimiter() != Delimiter::None => {
            Some(Group::new(group.delimiter(), flatten(group.stream())?).into())
        }
        TokenTree::Literal(literal) => flatten_literal(&literal.to_string()).map(TokenTree::from),
        other => Some(other),
    });
    flat.collect()
}

fn flatten_literal(literal: &str) -> Option<Literal> {
    let literal = literal.replace("\r\n", "\n");
    if !literal.contains('\n') {
        return literal.parse().ok();
    }
    if let Some(raw) = literal.strip_prefix('r') {
        return Some(Literal::string(
            raw.trim_matches('#').strip_prefix('"')?.strip_suffix('"')?,
        ));
    }
    let mut lines = literal.starts_with('"').then_some(literal.split('\n'))?;
    let mut flat = lines.next()?.to_owned();
    let mut skipping_space = false;
    for line in lines {
        // An odd number of backslashes ends in one that swallows the break and the space after it.
        if !skipping_space && (flat.len() - flat.trim_end_matches('\\').len()) % 2 == 1 {
            flat.pop();
            skipping_space = true;
        }
        let line = if skipping_space {
            line.trim_start_matches([' ', '\t'])
        } else {
            &format!("\\n{line}")
        };
        skipping_space &= line.is_empty();
        flat.push_str(line);
    }
    flat.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_loses_its_line_breaks_but_not_its_strings() {
        let code = "f( // why\n\"a\nb\\\n\n   c\\\\\r\nd\", r#\"x\n\"y\"#)";
        assert_eq!(on_one_line(code).unwrap(), r#"f ("a\nbc\\\nd" , "x\n\"y")"#);
    }
}
