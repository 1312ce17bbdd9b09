//! Finds code that nests too deep for the parser's stack, before it is parsed.
//!
//! Operators, closures and type arguments nest as brackets do, so each one counts until the
//! statement, arm or list element that holds it ends.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree, token_stream};

use crate::limits;

/// Each of these holds, or follows, an expression or a type without a bracket or an operator.
const NESTING_KEYWORDS: &[&str] = &[
    "as", "become", "box", "break", "for", "if", "let", "match", "move", "return", "while", "yield",
];

/// The tokens between one pair of brackets.
struct Level {
    tokens: token_stream::IntoIter,
    /// The depth at the opening bracket, and at the present token.
    outer: usize,
    depth: usize,
    previous: Option<TokenTree>,
    /// A comma ends nothing between `<` and `>`, or between a closure's bars.
    open_angles: usize,
    in_parameters: bool,
    /// Whether the last mark began a binary operator, which the next may double: `||` or `<<`.
    is_after_operator: bool,
}

impl Level {
    fn new(tokens: TokenStream, outer: usize) -> Self {
        Self {
            tokens: tokens.into_iter(),
            outer,
            depth: outer,
            previous: None,
            open_angles: 0,
            in_parameters: false,
            is_after_operator: false,
        }
    }

    fn end_element(&mut self) {
        (self.depth, self.open_angles, self.in_parameters) = (self.outer, 0, false);
    }

    fn count(&mut self, token: &TokenTree) {
        let previous = self.previous.replace(token.clone());
        let follows = |wanted: char| matches!(&previous, Some(TokenTree::Punct(it)) if it.as_char() == wanted);
        let follows_block =
            matches!(&previous, Some(TokenTree::Group(it)) if it.delimiter() == Delimiter::Brace);
        let follows_number = matches!(previous, Some(TokenTree::Literal(_)));
        let was_in_parameters = self.in_parameters;
        let follows_operand = match &previous {
            Some(TokenTree::Ident(word)) => {
                !is_nesting_keyword(word) && word != "async" && word != "static"
            }
            Some(TokenTree::Punct(_)) => follows('?'),
            other => other.is_some(),
        };
        match token {
            TokenTree::Ident(word) => {
                if follows_block && word != "else" && word != "as" && word != "in" {
                    self.end_element();
                }
                self.depth += usize::from(is_nesting_keyword(word));
            }
            TokenTree::Punct(mark) => match mark.as_char() {
                ';' => self.end_element(),
                '#' if follows_block => self.end_element(),
                '>' if follows('=') => self.end_element(),
                ',' if self.open_angles == 0 && !self.in_parameters => self.end_element(),
                // Attributes and paths add no depth.
                '#' | ':' | ',' => {}
                other => {
                    let is_doubled = follows(other) && self.is_after_operator;
                    match other {
                        '|' if self.in_parameters => self.in_parameters = false,
                        '|' => self.in_parameters = !follows_operand && !is_doubled,
                        // `1 << 4` opens nothing, but `A<<B as C>::D, …>` does.
                        '<' if follows_number || is_doubled => {}
                        '<' => self.open_angles += 1,
                        '>' if !follows('-') => {
                            self.open_angles = self.open_angles.saturating_sub(1)
                        }
                        _ => {}
                    }
                    self.is_after_operator = follows_operand && !was_in_parameters;
                    self.depth += 1;
                }
            },
            TokenTree::Group(_) if follows('#') => {}
            TokenTree::Group(_) => self.depth += 1,
            TokenTree::Literal(_) => {}
        }
    }
}

fn is_nesting_keyword(word: &proc_macro2::Ident) -> bool {
    NESTING_KEYWORDS.iter().any(|keyword| word == keyword)
}

/// The first token at which the limits are passed.
pub(super) fn too_deep(tokens: TokenStream) -> Option<Span> {
    let mut open = vec![Level::new(tokens, 0)];
    while let Some(level) = open.last_mut() {
        let Some(token) = level.tokens.next() else {
            open.pop();
            continue;
        };
        level.count(&token);
        let depth = level.depth;
        if let TokenTree::Group(group) = &token {
            open.push(Level::new(group.stream(), depth));
        }
        if open.len() > limits::NESTING || depth > limits::CHAIN {
            return Some(token.span());
        }
    }
    None
}
