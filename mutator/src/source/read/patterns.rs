//! Lowers syn's patterns and paths.

use syn::spanned::Spanned;
use syn::{Pat, PathArguments};

use super::builder::Builder;
use crate::source::{Kind, Ty};

impl Builder<'_> {
    pub(super) fn pattern(&mut self, pattern: &Pat) -> u32 {
        match pattern {
            Pat::Type(typed) => {
                let index = self.pattern(&typed.pat);
                let ty = Ty::lower(&typed.ty, self.owner.as_ref());
                self.file.declared_types.insert(index, ty);
                index
            }
            Pat::Ident(name) => self.name_pattern(name),
            Pat::Path(path) => self.node(Kind::VariantPattern, |this| {
                this.path(&path.qself, &path.path)
            }),
            Pat::TupleStruct(variant) => self.node(Kind::VariantPattern, |this| {
                this.path(&variant.qself, &variant.path);
                this.patterns(&variant.elems);
                this.token(variant.paren_token.span.close());
            }),
            Pat::Struct(variant) => self.node(Kind::VariantPattern, |this| {
                this.path(&variant.qself, &variant.path);
                for field in &variant.fields {
                    this.node(Kind::FieldPattern, |this| {
                        this.name(field.member.span());
                        this.pattern(&field.pat);
                    });
                }
                this.token(variant.brace_token.span.close());
            }),
            Pat::Tuple(tuple) => self.node(Kind::TuplePattern, |this| {
                this.token(tuple.paren_token.span.join());
                this.patterns(&tuple.elems);
            }),
            Pat::Or(or) => self.node(Kind::OrPattern, |this| {
                or.leading_vert.iter().for_each(|bar| this.token(bar.span));
                this.patterns(&or.cases);
            }),
            Pat::Paren(inner) => self.node(Kind::OtherPattern, |this| {
                this.token(inner.paren_token.span.join());
                this.pattern(&inner.pat);
            }),
            Pat::Reference(reference) => self.node(Kind::OtherPattern, |this| {
                this.name(reference.and_token.span);
                this.pattern(&reference.pat);
            }),
            Pat::Slice(slice) => self.node(Kind::OtherPattern, |this| {
                this.token(slice.bracket_token.span.join());
                this.patterns(&slice.elems);
            }),
            Pat::Wild(_) | Pat::Rest(_) => {
                self.node(Kind::Wildcard, |this| this.token(pattern.span()))
            }
            _ => self.node(Kind::OtherPattern, |this| this.token(pattern.span())),
        }
    }

    fn patterns<'p>(&mut self, patterns: impl IntoIterator<Item = &'p Pat>) {
        for pattern in patterns {
            self.pattern(pattern);
        }
    }

    /// Only its case tells a unit variant, such as `None`, from a new name.
    fn name_pattern(&mut self, pattern: &syn::PatIdent) -> u32 {
        let is_variant =
            self.text[pattern.ident.span().byte_range()].starts_with(char::is_uppercase);
        self.node(
            if is_variant {
                Kind::VariantPattern
            } else {
                Kind::Binding
            },
            |this| {
                pattern
                    .by_ref
                    .iter()
                    .for_each(|keyword| this.token(keyword.span));
                pattern
                    .mutability
                    .iter()
                    .for_each(|keyword| this.token(keyword.span));
                this.name(pattern.ident.span());
                this.patterns(pattern.subpat.iter().map(|(_, inner)| &**inner));
            },
        )
    }

    /// Stretches the open node over a path, and names it by the last segment.
    pub(super) fn path(&mut self, qualified: &Option<syn::QSelf>, path: &syn::Path) {
        qualified
            .iter()
            .for_each(|qualified| self.token(qualified.lt_token.span));
        path.leading_colon
            .iter()
            .for_each(|colons| self.token(colons.spans[0]));
        if path.segments.len() > 1 {
            self.token(path.segments[0].ident.span());
        }
        if let Some(last) = path.segments.last() {
            self.name(last.ident.span());
            if let PathArguments::AngleBracketed(generics) = &last.arguments {
                self.token(generics.gt_token.span);
            }
        }
    }
}
