//! Chooses the ways in which values of the project's own types are built.
//!
//! A type's functions are trusted to keep its invariants, so they are preferred. Its fields are set
//! directly only where it has no function for that.

use heck::ToSnakeCase;

use super::builder::Builder;
use super::operators::Located;
use super::signature::{Input, Signature};
use crate::domain::{Call, CallKind, Parameter, Passing, SUBJECT, TypeId};
use crate::index::{Field, Function, Owner, Variant};
use crate::ty::{ItemId, Substitution, Ty};

/// How many producers of each kind the domain itself gets. Other types get half as many.
const PRODUCERS: usize = 24;
const MOST_FIELDS: usize = 9;
/// How many of the tests' own calls to one constructor are repeated.
const TEST_CALLS: usize = 3;

/// Values of different sizes usually cannot be combined, so a constructor always gets this one.
const SIZE: &str = "8";
const SIZE_WORDS: [&str; 8] = [
    "bits", "bitwidth", "capacity", "count", "len", "length", "size", "width",
];
const LOWER_WORDS: [&str; 9] = [
    "begin", "from", "l", "lb", "lo", "low", "lower", "min", "start",
];
/// The standard traits whose functions build a value.
const BUILDING_TRAITS: [&str; 3] = ["Default", "From", "FromIterator"];

impl Builder<'_> {
    pub(super) fn add_producers(&mut self, id: TypeId, ty: &Ty, operators: &[Located]) {
        let Some(item) = ty.item() else {
            return self.add_standard_producers(id, ty);
        };
        if let Some(effect) = self.effects.of(None, &[ty]) {
            self.refusal.get_or_insert(effect);
            return;
        }
        let most = if id == SUBJECT {
            PRODUCERS
        } else {
            PRODUCERS / 2
        };
        let index = self.index;
        let is_operator = |it: &Signature| operators.iter().any(|op| op.function == it.function);
        let mut functions = Signature::all_of(index, ty, self.host);
        functions.retain(|it| !is_operator(it));
        functions.extend(self.free_functions(item, ty));

        let takes_self = |it: &Signature| it.inputs.iter().any(|input| input.ty == *ty);
        let (methods, constructors): (Vec<_>, Vec<_>) = functions.into_iter().partition(takes_self);
        let (constants, mut constructors): (Vec<_>, Vec<_>) = (constructors.into_iter())
            .filter(|it| it.output == *ty)
            .partition(|it| it.inputs.is_empty());
        let is_hidden = |it: &Signature| index.functions[it.function].visibility.rank() < 2;
        if !self.is_domain(ty) && constructors.iter().all(is_hidden) && self.is_opaque(item) {
            constructors.extend(self.factories(ty));
        }
        // A method with a second operand only combines values, as the operators do.
        let builds = |it: &Signature| {
            self.is_domain(ty)
                && it.inputs.iter().filter(|input| input.ty == *ty).count() == 1
                && (it.output == *ty || updated(it, ty).is_some())
        };
        let methods: Vec<_> = methods.into_iter().filter(builds).collect();

        let constants = self.choose(constants, 0, most);
        let constructors = self.choose(constructors, 2, most);
        let methods = self.choose(methods, 1, most);
        let is_constant = |it: &Signature| {
            (it.inputs.iter()).all(|input| self.can_have_size(item) && is_size(input))
        };
        let has_builders =
            !constructors.iter().all(is_constant) || methods.iter().any(|it| it.inputs.len() > 1);
        for signature in constants.iter().chain(&constructors) {
            self.add_constructor(id, item, signature);
        }
        for signature in &methods {
            let updates = updated(signature, ty).filter(|_| signature.output != *ty);
            if let Some(call) = self.add_function(signature, updates, CallKind::Function) {
                self.calls[call].lower_bound = lower_bound(&signature.inputs);
            }
        }
        self.add_literals(id, ty, item, has_builders, most);
    }

    /// The harmless functions that a test can call, the simplest first. Those that are less visible
    /// than `trusted_rank` may not keep the invariants, and serve only if there is no other.
    fn choose(&mut self, mut all: Vec<Signature>, trusted_rank: u8, most: usize) -> Vec<Signature> {
        let index = self.index;
        let rank = |it: &Signature| index.functions[it.function].visibility.rank();
        all.retain(|it| {
            let foreign_trait = it.declared_by.as_ref().and_then(Ty::foreign_name);
            !index.functions[it.function].is_conditional
                && foreign_trait.is_none_or(|name| BUILDING_TRAITS.contains(&name))
                && self.can_call(it)
        });
        let best = all.iter().map(rank).max().unwrap_or_default();
        all.retain(|it| rank(it) >= best.min(trusted_rank));
        all.sort_by_key(|it| it.inputs.len());
        let is_harmless = |it: &Signature| match self.effects.of(Some(it.function), &it.types()) {
            Some(effect) => {
                self.refusal.get_or_insert(effect);
                false
            }
            None => true,
        };
        all.into_iter().filter(is_harmless).take(most).collect()
    }

    /// The functions and constants that are declared beside a type, and give one.
    fn free_functions(&self, item: ItemId, ty: &Ty) -> Vec<Signature> {
        let is_beside = |function: &Function| {
            matches!(function.owner, Owner::Free(_))
                && function.module == self.index.items[item].module
                && function.generics.parameters.is_empty()
        };
        let functions = self.index.functions.iter().enumerate();
        (functions.filter(|(_, function)| is_beside(function)))
            .map(|(id, _)| Signature::new(self.index, id, None, &Substitution::new(), self.host))
            .filter(|it| it.output == *ty)
            .collect()
    }

    fn is_opaque(&self, item: ItemId) -> bool {
        let mut fields = self.index.items[item]
            .variants
            .iter()
            .flat_map(|it| &it.fields);
        fields.any(|field| field.visibility.rank() < 2)
    }

    /// A type that is one integer has no size beside its value, even if it calls that `bits` or `count`.
    fn can_have_size(&self, item: ItemId) -> bool {
        let is_one_integer = |it: &Variant| match &it.fields[..] {
            [only] => only.ty.is_integer(),
            _ => false,
        };
        !matches!(&self.index.items[item].variants[..], [only] if is_one_integer(only))
    }

    /// The methods by which a context that the domain takes, such as an interner, hands out a `ty`.
    fn factories(&self, ty: &Ty) -> Vec<Signature> {
        let owners = self.types.iter().map(|(owner, _)| owner);
        let owners = owners.filter(|owner| owner.item().is_some() && !self.is_domain(owner));
        let methods = owners.flat_map(|owner| Signature::all_of(self.index, owner, self.host));
        methods
            .filter(|it| it.output == *ty && it.wrapper.is_none())
            .filter(|it| it.inputs.iter().all(|input| input.ty != *ty))
            .collect()
    }

    fn add_constructor(&mut self, id: TypeId, item: ItemId, signature: &Signature) {
        let Some(added) = self.add_function(signature, None, CallKind::Function) else {
            return;
        };
        let can_have_size = self.can_have_size(item);
        let call = &mut self.calls[added];
        call.lower_bound = lower_bound(&signature.inputs);
        let mut has_size = false;
        for (position, input) in signature.inputs.iter().enumerate() {
            if can_have_size && is_size(input) {
                call.template = call.template.replace(&format!("${position}"), SIZE);
                has_size = true;
            }
        }
        let (wrapper, name) = (call.wrapper, &self.index.functions[signature.function].name);
        let in_tests = self
            .index
            .test_usage
            .literal_arguments
            .get(&(item, name.clone()));
        let takes_literals = !has_size
            && signature.declared_by.is_none()
            && signature
                .inputs
                .iter()
                .all(|it| it.passing == Passing::Value);
        for arguments in in_tests
            .filter(|_| takes_literals)
            .into_iter()
            .flatten()
            .take(TEST_CALLS)
        {
            if let Some((template, _)) = self.template(signature, std::slice::from_ref(arguments)) {
                self.add(Call {
                    wrapper,
                    ..Call::new(template, id, CallKind::Unchecked)
                });
            }
        }
    }

    /// Adds an enum's variants, or a struct's literal.
    fn add_literals(&mut self, id: TypeId, ty: &Ty, item: ItemId, has_builders: bool, most: usize) {
        let index = self.index;
        let names = index.items[item].generics.parameters.iter();
        let names = names.map(|it| it.name.clone());
        let mut bound: Substitution = names.zip(ty.parts().iter().cloned()).collect();
        bound.insert("Self".to_owned(), ty.clone());
        let mut variants: Vec<&Variant> = index.items[item].variants.iter().collect();
        variants.sort_by_key(|variant| variant.fields.len());
        // Of a long enum, every few variants are taken, so that each shape is among them.
        for variant in variants
            .iter()
            .step_by(variants.len().div_ceil(2 * most).max(1))
        {
            let field = |it: &Field| Input {
                name: it.name.clone(),
                ty: index.concrete(&it.ty, &bound),
                passing: Passing::Value,
            };
            let fields: Vec<Input> = variant.fields.iter().map(field).collect();
            let is_visible = |it: &Field| index.is_visible(it.visibility, self.host);
            let is_public = variant.fields.iter().all(|it| it.visibility.rank() == 2);
            let has_invariant = !is_public || fields.iter().any(|it| it.ty.is_collection());
            if variant.fields.iter().all(is_visible)
                && fields.len() <= MOST_FIELDS
                && fields.iter().all(|it| self.can_intern(&it.ty))
                && !(has_builders && (has_invariant || self.holds_container(&fields)))
            {
                self.add_literal(id, ty, variant, &fields);
            }
        }
    }

    /// Whether a field is one of the project's own generic containers of domain values.
    fn holds_container(&self, fields: &[Input]) -> bool {
        let holds_domain = |ty: &Ty| ty.parts().iter().any(|part| self.is_domain(part));
        (fields.iter())
            .any(|it| it.ty.item().is_some() && !self.is_domain(&it.ty) && holds_domain(&it.ty))
    }

    fn add_literal(
        &mut self,
        id: TypeId,
        ty: &Ty,
        variant: &Variant,
        fields: &[Input],
    ) -> Option<()> {
        let mut template = self.text(ty)?;
        template.extend(variant.name.iter().map(|name| format!("::{name}")));
        let filled = fields.iter().enumerate().map(|(position, field)| {
            let value = match fields.len() > 1 && is_size(field) {
                true => SIZE.to_owned(),
                false => format!("${position}"),
            };
            match variant.has_braces {
                true => format!("{}: {value}", field.name),
                false => value,
            }
        });
        let filled = Vec::from_iter(filled).join(", ");
        if variant.has_braces {
            template += &format!(" {{ {filled} }}");
        } else if !fields.is_empty() {
            template += &format!("({filled})");
        }
        let parameter = |field: &Input| {
            let (ty, passing) = (self.intern(&field.ty)?, Passing::Value);
            Some(Parameter { ty, passing })
        };
        let parameters = fields.iter().map(parameter).collect::<Option<_>>()?;
        let kind = [CallKind::Unchecked, CallKind::Standard][usize::from(fields.is_empty())];
        self.add(Call {
            parameters,
            lower_bound: lower_bound(fields),
            ..Call::new(template, id, kind)
        });
        Some(())
    }
}

/// The position of the `&mut` parameter of type `ty`.
fn updated(signature: &Signature, ty: &Ty) -> Option<usize> {
    (signature.inputs.iter()).position(|it| it.ty == *ty && it.passing == Passing::Mutable)
}

fn has_word(name: &str, words: &[&str]) -> bool {
    name.to_snake_case()
        .split('_')
        .any(|it| words.contains(&it))
}

fn is_size(input: &Input) -> bool {
    let counts = ["n_", "num_"].iter().any(|it| input.name.starts_with(it));
    input.ty.is_integer() && (counts || has_word(&input.name, &SIZE_WORDS))
}

/// The first of two neighbours of one type that is named as a lower bound, or not named at all.
fn lower_bound(inputs: &[Input]) -> Option<usize> {
    inputs.windows(2).position(|pair| {
        pair[0].ty == pair[1].ty
            && (pair[0].name.is_empty() || has_word(&pair[0].name, &LOWER_WORDS))
    })
}
