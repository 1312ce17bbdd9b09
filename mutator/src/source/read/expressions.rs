//! Lowers syn's blocks, statements and expressions.

use proc_macro2::Span;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{BinOp, Block, Expr, Pat, Stmt, Token};

use super::attributes;
use super::builder::Builder;
use crate::source::Kind;

impl Builder<'_> {
    pub(super) fn block(&mut self, block: &Block) -> u32 {
        self.node(Kind::Block, |this| {
            this.token(block.brace_token.span.join());
            this.scoped(|this| {
                for (position, statement) in block.stmts.iter().enumerate() {
                    this.statement(statement, position + 1 == block.stmts.len());
                }
            });
        })
    }

    fn statement(&mut self, statement: &Stmt, is_last: bool) {
        match statement {
            Stmt::Local(local) => {
                self.attributed(Kind::Let, &local.attrs, |this| this.local(local))
            }
            Stmt::Item(item) => self.nested_items.push(item.clone()),
            Stmt::Expr(tail, None) if is_last => {
                let index = self.expression(tail);
                self.govern(self.range_of(index), attributes::leading(tail));
            }
            // A stray semicolon.
            Stmt::Expr(Expr::Verbatim(tokens), _) if tokens.is_empty() => {}
            Stmt::Expr(expression, semicolon) => {
                self.attributed(Kind::Statement, attributes::leading(expression), |this| {
                    this.expression(expression);
                    semicolon
                        .iter()
                        .for_each(|semicolon| this.token(semicolon.span));
                });
            }
            Stmt::Macro(call) if is_last && call.semi_token.is_none() => {
                self.macro_call(&call.mac);
            }
            Stmt::Macro(call) => self.attributed(Kind::Statement, &call.attrs, |this| {
                this.macro_call(&call.mac);
                call.semi_token
                    .iter()
                    .for_each(|semicolon| this.token(semicolon.span));
            }),
        }
    }

    fn local(&mut self, local: &syn::Local) {
        self.token(local.let_token.span);
        let pattern = self.pattern(&local.pat);
        if let Some(init) = &local.init {
            self.expression(&init.expr);
            self.expressions(init.diverge.iter().map(|(_, block)| &**block));
        }
        self.token(local.semi_token.span);
        self.declare(pattern);
    }

    fn expressions<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr>) {
        for expression in expressions {
            self.expression(expression);
        }
    }

    /// A node made of one token of its own and some expressions.
    fn simple<'e>(
        &mut self,
        kind: Kind,
        token: Span,
        parts: impl IntoIterator<Item = &'e Expr>,
    ) -> u32 {
        self.node(kind, |this| {
            this.token(token);
            this.expressions(parts);
        })
    }

    fn named<'e>(
        &mut self,
        kind: Kind,
        name: Span,
        parts: impl IntoIterator<Item = &'e Expr>,
    ) -> u32 {
        self.node(kind, |this| {
            this.name(name);
            this.expressions(parts);
        })
    }

    fn keyword_block(&mut self, kind: Kind, keyword: Span, block: &Block) -> u32 {
        self.node(kind, |this| {
            this.token(keyword);
            this.block(block);
        })
    }

    fn expression(&mut self, expression: &Expr) -> u32 {
        match expression {
            Expr::Path(e) => self.node(Kind::Path, |this| {
                this.path(&e.qself, &e.path);
                if e.qself.is_none() && e.path.get_ident().is_some() {
                    this.resolve();
                }
            }),
            Expr::Call(e) => self.node(Kind::Call, |this| {
                let callee = this.expression(&e.func);
                this.name_like(callee);
                this.expressions(&e.args);
                this.token(e.paren_token.span.close());
            }),
            Expr::MethodCall(e) => self.node(Kind::MethodCall, |this| {
                this.expression(&e.receiver);
                this.name(e.method.span());
                this.expressions(&e.args);
                this.token(e.paren_token.span.close());
            }),
            Expr::Reference(e) => self.node(Kind::Reference, |this| {
                this.token(e.and_token.span);
                e.mutability
                    .iter()
                    .for_each(|keyword| this.name(keyword.span));
                this.expression(&e.expr);
            }),
            Expr::Lit(e) => self.simple(Kind::Literal, e.lit.span(), []),
            Expr::Field(e) => self.named(Kind::Field, member_span(&e.member), [&*e.base]),
            Expr::Index(e) => self.simple(
                Kind::Index,
                e.bracket_token.span.close(),
                [&*e.expr, &*e.index],
            ),
            Expr::Assign(e) => self.named(Kind::Assign, e.eq_token.span, [&*e.left, &*e.right]),
            Expr::Binary(e) => self.named(binary_kind(&e.op), e.op.span(), [&*e.left, &*e.right]),
            Expr::Unary(e) => self.named(Kind::Unary, e.op.span(), [&*e.expr]),
            Expr::Paren(e) => self.simple(Kind::Paren, e.paren_token.span.join(), [&*e.expr]),
            Expr::Cast(e) => self.simple(Kind::Cast, e.ty.span(), [&*e.expr]),
            Expr::Try(e) => self.simple(Kind::Try, e.question_token.span, [&*e.expr]),
            Expr::Await(e) => self.simple(Kind::Other, e.await_token.span, [&*e.base]),
            Expr::Tuple(e) => self.simple(Kind::Tuple, e.paren_token.span.join(), &e.elems),
            Expr::Array(e) => self.simple(Kind::Array, e.bracket_token.span.join(), &e.elems),
            Expr::Repeat(e) => self.simple(Kind::Array, e.bracket_token.span.join(), [&*e.expr]),
            Expr::Range(e) => self.named(
                Kind::Range,
                e.limits.span(),
                e.start.iter().chain(&e.end).map(|bound| &**bound),
            ),
            Expr::Struct(e) => self.node(Kind::Struct, |this| this.struct_literal(e)),
            Expr::Closure(e) => {
                self.node(Kind::Closure, |this| this.scoped(|this| this.closure(e)))
            }
            Expr::Macro(e) => self.macro_call(&e.mac),
            Expr::Group(e) => self.expression(&e.expr),
            _ => self.control_flow(expression),
        }
    }

    fn control_flow(&mut self, expression: &Expr) -> u32 {
        match expression {
            Expr::Block(e) => match &e.label {
                Some(label) => self.keyword_block(Kind::Other, label.name.apostrophe, &e.block),
                None => self.block(&e.block),
            },
            Expr::Unsafe(e) => self.keyword_block(Kind::Other, e.unsafe_token.span, &e.block),
            Expr::Async(e) => self.keyword_block(Kind::Other, e.async_token.span, &e.block),
            Expr::Const(e) => self.keyword_block(Kind::Const, e.const_token.span, &e.block),
            Expr::Loop(e) => {
                self.keyword_block(Kind::Loop, loop_start(&e.label, e.loop_token.span), &e.body)
            }
            Expr::If(e) => self.node(Kind::If, |this| {
                this.guarded(e.if_token.span, &e.cond, &e.then_branch);
                this.expressions(e.else_branch.iter().map(|(_, branch)| &**branch));
            }),
            Expr::While(e) => self.node(Kind::While, |this| {
                this.guarded(loop_start(&e.label, e.while_token.span), &e.cond, &e.body);
            }),
            Expr::Let(e) => self.node(Kind::LetCondition, |this| {
                this.binder(e.let_token.span, &e.pat, &e.expr)
            }),
            Expr::ForLoop(e) => self.node(Kind::For, |this| {
                this.scoped(|this| {
                    this.binder(loop_start(&e.label, e.for_token.span), &e.pat, &e.expr);
                    this.block(&e.body);
                });
            }),
            Expr::Match(e) => self.node(Kind::Match, |this| {
                this.token(e.match_token.span);
                this.expression(&e.expr);
                for arm in &e.arms {
                    this.attributed(Kind::Arm, &arm.attrs, |this| {
                        this.scoped(|this| this.arm(arm))
                    });
                }
                this.token(e.brace_token.span.close());
            }),
            Expr::Return(e) => self.simple(Kind::Return, e.return_token.span, e.expr.as_deref()),
            Expr::Break(e) => self.node(Kind::Break, |this| {
                this.token(e.break_token.span);
                e.label
                    .iter()
                    .for_each(|label| this.name(label.ident.span()));
                this.expressions(e.expr.as_deref());
            }),
            Expr::Continue(_) => self.simple(Kind::Continue, expression.span(), []),
            _ => self.simple(Kind::Other, expression.span(), []),
        }
    }

    fn guarded(&mut self, keyword: Span, condition: &Expr, block: &Block) {
        self.token(keyword);
        self.scoped(|this| {
            this.expression(condition);
            this.block(block);
        });
    }

    fn binder(&mut self, keyword: Span, pattern: &Pat, value: &Expr) {
        self.token(keyword);
        let pattern = self.pattern(pattern);
        self.expression(value);
        self.declare(pattern);
    }

    fn guarded_pattern(&mut self, pattern: &Pat, guard: Option<&Expr>) {
        let pattern = self.pattern(pattern);
        self.declare(pattern);
        self.expressions(guard);
    }

    fn arm(&mut self, arm: &syn::Arm) {
        match &arm.pat {
            Pat::Guard(guarded) => self.guarded_pattern(&guarded.pat, Some(&guarded.guard)),
            pattern => self.guarded_pattern(pattern, None),
        }
        self.expression(&arm.body);
    }

    fn closure(&mut self, closure: &syn::ExprClosure) {
        closure
            .lifetimes
            .iter()
            .for_each(|binder| self.token(binder.for_token.span));
        closure
            .asyncness
            .iter()
            .for_each(|keyword| self.token(keyword.span));
        closure
            .capture
            .iter()
            .for_each(|keyword| self.token(keyword.span));
        self.token(closure.inputs_begin.span);
        for input in &closure.inputs {
            self.guarded_pattern(input, None);
        }
        self.expression(&closure.body);
    }

    fn struct_literal(&mut self, literal: &syn::ExprStruct) {
        self.path(&literal.qself, &literal.path);
        for field in &literal.fields {
            self.attributed(Kind::FieldValue, &field.attrs, |this| {
                this.name(member_span(&field.member));
                this.expression(&field.expr);
            });
        }
        self.expressions(literal.rest.as_deref());
        self.token(literal.brace_token.span.close());
    }

    /// Only `matches!` and `vec!` are known to hold ordinary code.
    fn macro_call(&mut self, call: &syn::Macro) -> u32 {
        self.node(Kind::Macro, |this| {
            this.path(&None, &call.path);
            this.token(call.delimiter.span().close());
            if call.path.is_ident("vec") {
                let elements =
                    call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
                this.expressions(elements.iter().flatten());
            } else if call.path.is_ident("matches")
                && let Ok((value, pattern, guard)) = call.parse_body_with(matches_arguments)
            {
                this.expression(&value);
                this.scoped(|this| this.guarded_pattern(&pattern, guard.as_ref()));
            }
        })
    }
}

fn matches_arguments(input: ParseStream<'_>) -> syn::Result<(Expr, Pat, Option<Expr>)> {
    let value = input.parse()?;
    input.parse::<Token![,]>()?;
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    let guard = input
        .parse::<Option<Token![if]>>()?
        .map(|_| input.parse())
        .transpose()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((value, pattern, guard))
}

fn member_span(member: &syn::Member) -> Span {
    match member {
        syn::Member::Named(name) => name.span(),
        syn::Member::Unnamed(index) => index.span,
    }
}

fn loop_start(label: &Option<syn::Label>, keyword: Span) -> Span {
    label
        .as_ref()
        .map_or(keyword, |label| label.name.apostrophe)
}

fn binary_kind(operator: &BinOp) -> Kind {
    use BinOp::*;
    match operator {
        AddAssign(_) | SubAssign(_) | MulAssign(_) | DivAssign(_) | RemAssign(_)
        | BitXorAssign(_) | BitAndAssign(_) | BitOrAssign(_) | ShlAssign(_) | ShrAssign(_) => {
            Kind::Assign
        }
        _ => Kind::Binary,
    }
}
