//! Reads and parses one file, within the limits, keeping every offset true to its bytes.

use std::borrow::Cow;
use std::fs;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::items::{self, Items};
use super::modules::{Module, ModuleDeclaration};
use super::nesting::too_deep;
use super::old_editions::modernised;
use super::recovery::without_broken_items;
use crate::limits;
use crate::source::{SourceFile, UnreadFile};

/// `None` for a file that is test code as a whole.
pub(super) fn read(module: &Module) -> Result<Option<Items>, UnreadFile> {
    let problem = |line, reason| UnreadFile {
        file: module.shown_path.clone(),
        line,
        reason,
    };
    let text = read_text(module).map_err(|reason| problem(1, reason))?;
    let outcome = match parse_what_can_be(&text) {
        Ok((syntax, errors)) => {
            let mut items = items::collect(&syntax, &text, module);
            if let Some(items) = &mut items {
                let skipped = |error: syn::Error| {
                    problem(
                        error.span().start().line.max(1),
                        format!("the item here does not parse: {error}"),
                    )
                };
                items.unread = errors.into_iter().map(skipped).collect();
            }
            match items.as_ref().and_then(|items| line_too_deep(&items.file)) {
                Some(line) => Err(problem(line, nesting_complaint())),
                None => Ok(items),
            }
        }
        Err(error) => Err(problem(error.span().start().line.max(1), error.to_string())),
    };
    // The lexer keeps a copy of every text that it has seen on this thread.
    proc_macro2::extra::invalidate_current_thread_spans();
    outcome
}

/// The modules that a file declares, though it does not parse, so that one bad line does not hide a whole crate.
pub(super) fn declarations_in(module: &Module) -> Vec<ModuleDeclaration> {
    let text = read_text(module).unwrap_or_default();
    let tokens = without_preamble(&text)
        .parse()
        .ok()
        .filter(|tokens: &TokenStream| too_deep(tokens.clone()).is_none());
    let outside_bodies = tokens.into_iter().flatten().map(|token| match token {
        TokenTree::Group(body) if body.delimiter() == Delimiter::Brace => {
            Group::new(Delimiter::Brace, TokenStream::new()).into()
        }
        token => token,
    });
    let declared = module.declared_in_macro(outside_bodies.collect());
    proc_macro2::extra::invalidate_current_thread_spans();
    declared
}

fn nesting_complaint() -> String {
    format!("it nests deeper than the limit of {}", limits::NESTING)
}

/// The rules look up and down from each node, so their time grows steeply with the tree's depth.
fn line_too_deep(file: &SourceFile) -> Option<usize> {
    let mut depths: Vec<usize> = Vec::with_capacity(file.nodes.len());
    let too_deep = file.nodes.iter().find(|node| {
        let depth = depths
            .get(node.parent as usize)
            .map_or(0, |outer| outer + 1);
        depths.push(depth);
        depth > limits::NESTING
    });
    too_deep.map(|node| file.line_of(node.start as usize))
}

fn read_text(module: &Module) -> Result<String, String> {
    let unreadable = |cause| format!("it cannot be read: {cause}");
    if fs::metadata(&module.file).map_err(unreadable)?.len() > limits::FILE_BYTES {
        return Err(format!(
            "it is over the limit of {} MiB",
            limits::FILE_BYTES >> 20
        ));
    }
    fs::read_to_string(&module.file).map_err(unreadable)
}

/// The file without the items that do not parse, and the error in each of those.
fn parse_what_can_be(text: &str) -> syn::Result<(syn::File, Vec<syn::Error>)> {
    let mut errors = Vec::new();
    let syntax = parse(text).or_else(|whole| {
        let tokens = without_broken_items(lex(&without_preamble(text))?, &mut errors);
        syn::parse2(tokens).map_err(|_| whole)
    })?;
    Ok((syntax, errors))
}

fn lex(text: &str) -> syn::Result<TokenStream> {
    let tokens: TokenStream = text.parse().map_err(|error: proc_macro2::LexError| {
        syn::Error::new(
            error.span(),
            "it does not parse: a bracket, string or comment is not closed",
        )
    })?;
    if let Some(span) = too_deep(tokens.clone()) {
        return Err(syn::Error::new(span, nesting_complaint()));
    }
    Ok(tokens)
}

pub(super) fn parse(text: &str) -> syn::Result<syn::File> {
    let text = without_preamble(text);
    syn::parse2(lex(&text)?).or_else(|error| {
        let as_2015 = text
            .parse()
            .ok()
            .and_then(|tokens| syn::parse_str(&modernised(&text, tokens)).ok());
        as_2015.ok_or_else(|| syn::Error::new(error.span(), format!("it does not parse: {error}")))
    })
}

/// Blanks the BOM and the shebang line, where syn would cut them off and shift every offset.
fn without_preamble(text: &str) -> Cow<'_, str> {
    let mut code = text.strip_prefix('\u{feff}').unwrap_or(text);
    if code
        .strip_prefix("#!")
        .is_some_and(|rest| !rest.trim_start().starts_with('['))
    {
        code = &code[code.find('\n').unwrap_or(code.len())..];
    }
    match text.len() - code.len() {
        0 => Cow::Borrowed(text),
        preamble => Cow::Owned(" ".repeat(preamble) + code),
    }
}
