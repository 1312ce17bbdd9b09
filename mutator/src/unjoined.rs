//! Finds the fields of a domain type that its join takes from one operand only, or from neither.
//!
//! Such a field has no merge for a mutant to break, so no verdict would ever speak of it.

use std::collections::HashSet;

use mutate_model::UnjoinedField;

use crate::analyzer::Analyzer;
use crate::role::RoleKind;
use crate::source::{Function, Kind, Node, Operands, ResultKind, TypeDef, TypeKind};
use crate::vocabulary::WordList;

/// An operand that is handed on is followed through so many calls.
const CALL_DEPTH: usize = 3;

/// What a function reads of one parameter.
#[derive(Default)]
struct Reads<'w> {
    fields: HashSet<&'w str>,
    /// Whether it goes where it cannot be followed, so that any field may be read.
    escapes: bool,
    /// Whether the result starts as a copy of it.
    is_copied: bool,
}

impl Reads<'_> {
    fn has(&self, field: &str) -> bool {
        self.escapes || self.is_copied || self.fields.contains(field)
    }
}

impl<'w> Analyzer<'w> {
    /// In file order.
    pub fn unjoined_fields(&self) -> Vec<UnjoinedField> {
        let joins = self.roles(RoleKind::Join).map(|role| role.function);
        let joins =
            joins.filter(|join| !self.is_helper(join) && !self.is_excluded(&join.file.path));
        joins
            .filter_map(Operands::of)
            .flat_map(|join| self.unjoined_by(&join))
            .collect()
    }

    fn unjoined_by(&self, join: &Operands<'w>) -> Vec<UnjoinedField> {
        let function = join.function;
        let domain = self.workspace.type_named(&join.ty().name, &function.file);
        let Some(domain) = domain.filter(|ty| ty.kind == TypeKind::Struct && join.combines())
        else {
            return Vec::new();
        };
        let [mut left, right] =
            [join.left, join.right].map(|position| self.reads(function, position, CALL_DEPTH));
        left.is_copied |= join.delivery == ResultKind::InPlace;
        let name_of = |position: usize| function.parameters[position].name.clone();
        let fields = domain
            .fields
            .iter()
            .filter(|field| !field.ty.is("PhantomData"));
        let unjoined = fields.filter_map(|field| {
            let name = field.name.as_str();
            let taken_from = match (left.has(name), right.has(name)) {
                (true, true) => Some(name_of(sole_source(join, domain, name)?)),
                (true, false) => Some(name_of(join.left)),
                (false, true) => Some(name_of(join.right)),
                (false, false) => None,
            };
            let mut found = UnjoinedField::default();
            found.package = function.package().to_owned();
            found.domain.clone_from(&domain.name);
            found.field.clone_from(&field.name);
            found.function.clone_from(&function.path);
            found.file.clone_from(&function.file.path);
            found.line = function.node().line();
            found.taken_from = taken_from;
            Some(found)
        });
        unjoined.collect()
    }

    fn reads(&self, function: &'w Function, position: usize, depth: usize) -> Reads<'w> {
        let mut reads = Reads::default();
        let Some((pattern, body)) = function.pattern(position).zip(function.body()) else {
            return Reads {
                escapes: true,
                ..reads
            };
        };
        reads.fields.extend(bound_fields(pattern));
        let is_named_in = |call: Node<'_>| {
            let mut words = call
                .text()
                .split(|it: char| !it.is_alphanumeric() && it != '_');
            call.child(0).is_none()
                && !call.name().contains("assert")
                && words.any(|it| it == pattern.name())
        };
        reads.escapes =
            !pattern.is(Kind::Binding) && reads.fields.is_empty() && !pattern.is(Kind::Wildcard)
                || body.all(Kind::Macro).any(|call| {
                    is_named_in(call)
                        && !self.vocabulary.has(WordList::Output, call.name())
                        && call.name() != "trace"
                });
        for used in body.walk().filter(|node| node.binding() == Some(pattern)) {
            let outward = used.ancestors().take_while(|it| it.peeled() == used);
            let value = outward.last().unwrap_or(used);
            let Some(holder) = value.parent() else {
                continue;
            };
            match holder.kind() {
                Kind::Field => drop(reads.fields.insert(holder.name())),
                Kind::Call | Kind::MethodCall => self.follow(holder, value, depth, &mut reads),
                Kind::Let
                    if holder
                        .child(0)
                        .is_some_and(|it| it.is(Kind::VariantPattern)) =>
                {
                    reads.fields.extend(bound_fields(holder));
                }
                Kind::Let | Kind::Struct => reads.is_copied |= is_on_every_path(holder),
                // A guard that compares the operands, or gives one of them whole, merges no field.
                Kind::Binary if matches!(holder.name(), "==" | "!=") => {}
                Kind::Return | Kind::Assign => {}
                Kind::Block | Kind::Arm => {
                    reads.is_copied |= !builds_a_value(function) || is_on_every_path(holder)
                }
                _ => reads.escapes = true,
            }
        }
        reads
    }

    /// Adds what a callee reads of the operand, unless it only answers a question about it.
    fn follow(&self, call: Node<'w>, operand: Node<'w>, depth: usize, reads: &mut Reads<'w>) {
        let position = call.inputs().position(|input| input == operand);
        match (&self.workspace.resolve(call)[..], position) {
            _ if call.name().starts_with("is_") || call.name() == "ptr_eq" => {}
            ([callee], Some(position))
                if depth > 0 && self.operation_kind(callee) != Some(RoleKind::Order) =>
            {
                let inner = self.reads(callee, position, depth - 1);
                reads.fields.extend(inner.fields);
                // Another join has findings of its own.
                reads.escapes |=
                    inner.escapes || inner.is_copied || self.plays(callee, RoleKind::Join);
            }
            ([_], _) if depth > 0 => {}
            _ => reads.escapes = true,
        }
    }
}

fn is_on_every_path(code: Node<'_>) -> bool {
    !code
        .ancestors()
        .any(|outer| matches!(outer.kind(), Kind::If | Kind::Arm))
        && !code.is(Kind::Arm)
}

fn builds_a_value(function: &Function) -> bool {
    function.node().all(Kind::Struct).next().is_some()
}

/// The fields that a pattern binds, by name or by position.
fn bound_fields(code: Node<'_>) -> impl Iterator<Item = &str> {
    const POSITIONS: [&str; 6] = ["0", "1", "2", "3", "4", "5"];
    let parts = code
        .all(Kind::VariantPattern)
        .flat_map(|pattern| pattern.children().enumerate());
    let bound = parts.filter(|(_, part)| part.all(Kind::Binding).next().is_some());
    bound.filter_map(|(position, part)| match part.kind() {
        Kind::FieldPattern => Some(part.name()),
        _ => POSITIONS.get(position).copied(),
    })
}

/// The position of the operand whose field is simply copied into the result, in `field: self.field` or `self.field = other.field`.
fn sole_source(join: &Operands<'_>, domain: &TypeDef, field: &str) -> Option<usize> {
    let function = join.function;
    let mut stores = function.node().walk().filter(|node| match node.kind() {
        Kind::FieldValue => {
            node.name() == field
                && node
                    .parent()
                    .is_some_and(|it| it.name() == "Self" || it.name() == domain.name)
        }
        Kind::Assign => node
            .child(0)
            .is_some_and(|it| it.is(Kind::Field) && it.name() == field),
        _ => false,
    });
    let store = stores
        .next()
        .filter(|store| stores.next().is_none() && is_on_every_path(*store))?;
    let is_plain = store.is(Kind::FieldValue) || store.name() == "=";
    let read = store.last_child()?.peeled();
    let operand = read
        .child(0)
        .filter(|_| is_plain && read.is(Kind::Field))?
        .binding()?;
    [join.left, join.right]
        .into_iter()
        .find(|&position| function.pattern(position) == Some(operand))
}
