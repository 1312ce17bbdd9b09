//! Hashes of code that survive reformatting, comments, a move, and the renaming of the function or a type.

use mutate_model::digest;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use super::{Function, Kind, Node, Workspace};

const HEX_DIGITS: usize = 16;

impl Workspace {
    /// Absent for a function without a body.
    pub fn body_hash(&self, function: &Function) -> Option<String> {
        Some(self.code_hash(function, function.body()?))
    }

    /// Whether some part of a function's body has this site hash.
    pub fn has_site(&self, function: &Function, site_hash: &str) -> bool {
        let mut clauses = function.node().walk().filter(|node| clause(*node) == *node);
        clauses.any(|node| self.code_hash(function, node) == site_hash)
    }

    pub(crate) fn code_hash(&self, function: &Function, code: Node<'_>) -> String {
        let mut spell = |name, next: Option<&TokenTree>, before: &[String]| {
            let is_called = matches!(next, Some(TokenTree::Group(_)));
            self.normal_name(function, name, is_called, before)
        };
        hash_code(&[code], "", &mut spell)
    }

    fn normal_name(
        &self,
        function: &Function,
        name: String,
        is_called: bool,
        before: &[String],
    ) -> String {
        let (qualifier, on_self) = match before {
            [.., owner, first, second] if first == ":" && second == ":" => {
                (Some(owner.as_str()), owner == "Self")
            }
            [.., receiver, dot] if dot == "." => (Some(""), receiver == "self"),
            _ => (None, function.owner.is_none()),
        };
        let is_variant = qualifier.is_some_and(|owner| owner.starts_with(char::is_uppercase));
        if name == function.name && is_called && on_self {
            "fn".to_owned()
        } else if !is_variant
            && (function.owner_name() == Some(&name) || self.types_named(&name).next().is_some())
        {
            "Self".to_owned()
        } else {
            name
        }
    }
}

/// How a name counts in a hash, given the token after it and those before it.
type Spelling<'a> = dyn FnMut(String, Option<&TokenTree>, &[String]) -> String + 'a;

/// Hashes `nodes`, and then the tokens of `more`. The tokens say what is written and the tree how
/// it nests, so braces and separators can go.
pub fn hash_code(nodes: &[Node<'_>], more: &str, spell: &mut Spelling) -> String {
    let mut parts = Vec::new();
    for code in nodes {
        push_tokens(code.text().parse().unwrap_or_default(), spell, &mut parts);
        let tree = code.walk().filter(|node| !is_layout(*node));
        parts.extend(tree.map(|node| format!("{}/{}", tag(node.kind()), node.children().count())));
    }
    push_tokens(more.parse().unwrap_or_default(), spell, &mut parts);
    digest(parts)[..HEX_DIGITS].to_owned()
}

fn push_tokens(tokens: TokenStream, spell: &mut Spelling, parts: &mut Vec<String>) {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group)
                if group.delimiter() == Delimiter::Bracket
                    && group.stream().to_string().starts_with("doc =") => {}
            TokenTree::Group(group) => push_tokens(group.stream(), spell, parts),
            TokenTree::Punct(punct) if matches!(punct.as_char(), ',' | ';' | '#') => {}
            // A bar that opens an arm's pattern is optional. The tree tells it from the operator.
            TokenTree::Punct(punct)
                if punct.as_char() == '|' && punct.spacing() == Spacing::Alone => {}
            TokenTree::Ident(name) => parts.push(spell(name.to_string(), tokens.peek(), parts)),
            TokenTree::Literal(literal) => parts.push(normal_literal(literal)),
            TokenTree::Punct(punct) => parts.push(punct.to_string()),
        }
    }
}

/// The statement, field value, arm or condition round a site. An edit to it is an edit to the site:
/// a mutant may replace just `other.hi`, but `max` turning into `min` beside it concerns it too.
pub fn clause(site: Node<'_>) -> Node<'_> {
    let stands_alone = |node: &Node<'_>| {
        node.parent().is_none_or(|parent| match parent.kind() {
            Kind::Function | Kind::Block | Kind::Arm | Kind::Closure | Kind::Struct => true,
            Kind::If | Kind::Match | Kind::For | Kind::While => true,
            // One member of a product, or one comparison of several.
            Kind::Tuple => true,
            Kind::Call => parent.name().starts_with(char::is_uppercase),
            Kind::Binary => parent.name() == "&&" && (node.is_call() || node.is(Kind::Binary)),
            _ => false,
        })
    };
    std::iter::once(site)
        .chain(site.ancestors())
        .find(stands_alone)
        .unwrap_or(site)
}

/// A string's value, since rustfmt indents the lines that continue it.
fn normal_literal(literal: proc_macro2::Literal) -> String {
    match syn::Lit::new(literal.clone()) {
        syn::Lit::Str(text) => format!("{:?}", text.value()),
        _ => literal.to_string(),
    }
}

/// Whether rustfmt may add or drop the node.
fn is_layout(node: Node<'_>) -> bool {
    match node.kind() {
        Kind::Statement | Kind::Paren => true,
        Kind::Block => node.children().count() == 1,
        _ => false,
    }
}

/// Users commit these hashes, so they must not follow the spelling or order of `Kind`.
fn tag(kind: Kind) -> char {
    match kind {
        Kind::Block => 'b',
        Kind::Call | Kind::MethodCall => 'c',
        Kind::Binary | Kind::Assign => 'o',
        Kind::Tuple | Kind::TuplePattern => 't',
        Kind::Array | Kind::Index => 'a',
        _ => '-',
    }
}
