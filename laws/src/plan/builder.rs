//! Collects the types and calls of one domain, as seen from the module that will hold its tests.

use std::cell::RefCell;
use std::collections::BTreeMap;

use heck::ToSnakeCase;

use super::operators::Located;
use super::signature::{Input, Signature};
use crate::domain::{
    Call, CallId, CallKind, Domain, EQUALS, Membership, Operator, Parameter, Passing, SUBJECT,
    Spelling, Type, TypeId,
};
use crate::effects::Effects;
use crate::index::{Definition, Index, ModuleId, Namespace, Owner, Variant};
use crate::input::{Role, Workspace};
use crate::ty::{ItemId, Ty};

/// The longest chain of arguments from the domain to a type of which values are made.
const DEPTH: usize = 6;
const MOST_PARAMETERS: usize = 8;
const MEMBERSHIP_NAMES: [&str; 6] = [
    "admits",
    "contains",
    "contains_value",
    "covers",
    "includes",
    "may_contain",
];
const OPERATOR_SYMBOLS: [(&str, &str); 11] = [
    ("Add", "+"),
    ("BitAnd", "&"),
    ("BitOr", "|"),
    ("BitXor", "^"),
    ("Div", "/"),
    ("Mul", "*"),
    ("PartialOrd", "<="),
    ("Rem", "%"),
    ("Shl", "<<"),
    ("Shr", ">>"),
    ("Sub", "-"),
];

pub(super) struct Builder<'a> {
    pub(super) index: &'a Index,
    pub(super) effects: &'a Effects<'a>,
    workspace: &'a Workspace,
    pub(super) host: ModuleId,
    /// Each type with its distance from the domain.
    pub(super) types: Vec<(Ty, usize)>,
    pub(super) calls: Vec<Call>,
    /// The distance of the type whose producers are being added.
    depth: usize,
    paths: RefCell<BTreeMap<ItemId, Option<String>>>,
    /// The first effect for which a constructor was refused.
    pub(super) refusal: Option<String>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        index: &'a Index,
        effects: &'a Effects<'a>,
        workspace: &'a Workspace,
        located: &[Located],
    ) -> Self {
        let sees = |host: &ModuleId| {
            let functions = located.iter().map(|it| &index.functions[it.function]);
            (functions.filter(|it| index.is_visible(it.visibility, *host))).count()
        };
        let hosts = located.iter().rev().map(|it| it.host);
        // Only an integration test will be run where the library's own tests are not.
        let is_outside = |host: &ModuleId| index.modules[*host].file.is_empty();
        let host = hosts.max_by_key(|host| (is_outside(host), sees(host)));
        Self {
            index,
            effects,
            workspace,
            host: host.unwrap_or_default(),
            types: Vec::new(),
            calls: Vec::new(),
            depth: 0,
            paths: RefCell::default(),
            refusal: None,
        }
    }

    /// Notes in `unchecked` why an operator is left out. `None` if all are.
    pub(super) fn domain(
        mut self,
        subject: &Ty,
        located: &[Located],
        unchecked: &mut BTreeMap<String, String>,
    ) -> Option<Domain> {
        self.types.push((subject.clone(), 0));
        let mut operators = Vec::new();
        for operator in located {
            match self.operator_call(operator) {
                Ok(call) => operators.push((operator, call)),
                Err(why) => drop(unchecked.insert(operator.site.function.clone(), why)),
            }
        }
        let equality = self.equality(subject);
        let membership_call = self.membership_call(subject);
        let mut next = 0;
        while let Some((ty, depth)) = self.types.get(next).cloned() {
            self.depth = depth;
            self.add_producers(next, &ty, located);
            next += 1;
        }

        let has_values = self.types_with_values();
        operators.retain(|(operator, call)| {
            let mut parameters = self.calls[*call].parameters.iter();
            let Some(lacking) = parameters.find(|it| !has_values[it.ty]) else {
                return true;
            };
            let mut why = format!("no `{}` can be built", self.name(&self.types[lacking.ty].0));
            why.extend((self.refusal.iter()).map(|it| format!(": a constructor can reach {it}")));
            unchecked.insert(operator.site.function.clone(), why);
            false
        });
        let (file, target) = (
            &self.index.modules[self.host].file,
            self.index.tested_crate(self.host),
        );
        (!operators.is_empty()).then(|| Domain {
            name: self.name(subject),
            target: target.clone(),
            file: if file.is_empty() { &target.file } else { file }.clone(),
            is_outside: file.is_empty(),
            module_path: (self.index.module_path(self.host).into_iter())
                .map(str::to_owned)
                .collect(),
            types: self.types.iter().map(|(ty, _)| self.describe(ty)).collect(),
            operators: self.operators(&operators),
            equality,
            membership: membership_call.and_then(|call| self.membership(call)),
            spellings: self.spellings(),
            calls: self.calls.clone(),
        })
    }

    fn operator_call(&mut self, operator: &Located) -> Result<CallId, String> {
        let mut signature = operator.signature.clone();
        if let Some(effect) = (self.effects).of(Some(operator.function), &signature.types()) {
            return Err(format!("it can reach {effect}"));
        }
        let kind = match operator.site.role {
            Role::Order => {
                (signature.output, signature.wrapper) = (Ty::named("bool"), None);
                CallKind::Question
            }
            _ => CallKind::Function,
        };
        let added = self.add_function(&signature, operator.updates, kind);
        added.ok_or_else(|| "a test cannot call it, or build one of its arguments".to_owned())
    }

    fn operators(&self, found: &[(&Located, CallId)]) -> Vec<Operator> {
        let operator = |(located, call): &(&Located, CallId)| {
            let name = &self.index.functions[located.function].name;
            let is_caller = |other: &Located| {
                other.function != located.function
                    && other.site.role == located.site.role
                    && self.index.functions[other.function].name != *name
                    && self.effects.calls(other.function, name)
            };
            Operator {
                role: located.site.role,
                function: located.site.function.clone(),
                name: name.clone(),
                call: *call,
                operands: located.operands.clone(),
                is_indirect: located.is_indirect,
                callers: (0..found.len())
                    .filter(|&at| is_caller(found[at].0))
                    .collect(),
            }
        };
        found.iter().map(operator).collect()
    }

    fn equality(&mut self, subject: &Ty) -> Option<CallId> {
        let truth = self.intern(&Ty::named("bool"))?;
        let operand = Parameter {
            ty: SUBJECT,
            passing: Passing::Shared,
        };
        let template = match self.index.implements(subject, "PartialEq") {
            true => EQUALS.to_owned(),
            false => self.equality_of_fields(subject)?,
        };
        Some(self.add(Call {
            parameters: vec![operand; 2],
            ..Call::new(template, truth, CallKind::Question)
        }))
    }

    /// For a struct without `PartialEq`, all of whose fields have it.
    fn equality_of_fields(&self, subject: &Ty) -> Option<String> {
        let [
            Variant {
                name: None, fields, ..
            },
        ] = &self.index.items[subject.item()?].variants[..]
        else {
            return None;
        };
        let comparisons = fields.iter().enumerate().map(|(position, field)| {
            let name = if field.name.is_empty() {
                &position.to_string()
            } else {
                &field.name
            };
            let can_compare = self.index.is_visible(field.visibility, self.host)
                && self.index.implements(&field.ty, "PartialEq");
            can_compare.then(|| format!("$0.{name} == $1.{name}"))
        });
        let comparisons: Vec<String> = comparisons.collect::<Option<_>>()?;
        (!comparisons.is_empty()).then(|| comparisons.join(" && "))
    }

    fn membership_call(&mut self, subject: &Ty) -> Option<CallId> {
        let mut methods = Signature::all_of(self.index, subject, self.host).into_iter();
        let method = methods.find(|it| {
            let function = &self.index.functions[it.function];
            MEMBERSHIP_NAMES.contains(&function.name.as_str())
                && function.has_receiver()
                && matches!(&it.inputs[..], [_, element] if element.ty != *subject)
                && it.output == Ty::named("bool")
                && it.wrapper.is_none()
                && self.effects.of(Some(it.function), &it.types()).is_none()
        })?;
        self.add_function(&method, None, CallKind::Question)
    }

    fn membership(&self, call: CallId) -> Option<Membership> {
        let integer_of = |ty: TypeId| {
            (self.calls.iter())
                .position(|it| it.output == ty && matches!(it.kind, CallKind::Integer { .. }))
        };
        let element = self.calls[call].parameters[1].ty;
        let converted = self.calls.iter().enumerate().filter_map(|(id, it)| {
            let [only] = it.parameters[..] else {
                return None;
            };
            let converts = it.output == element && it.template.ends_with("::from($0)");
            Some((integer_of(only.ty).filter(|_| converts)?, Some(id)))
        });
        let is_unsigned =
            |id: CallId| self.calls[id].kind == CallKind::Integer { is_signed: false };
        let (integer, conversion) = (integer_of(element).map(|it| (it, None)))
            .or_else(|| converted.min_by_key(|(integer, _)| is_unsigned(*integer)))?;
        Some(Membership {
            call,
            integer,
            conversion,
        })
    }

    fn types_with_values(&self) -> Vec<bool> {
        let mut has_values = vec![false; self.types.len()];
        while let Some(call) = (self.calls.iter()).find(|call| {
            !has_values[call.output] && call.parameters.iter().all(|it| has_values[it.ty])
        }) {
            has_values[call.output] = true;
        }
        has_values
    }

    pub(super) fn add(&mut self, call: Call) -> CallId {
        self.calls.push(call);
        self.calls.len() - 1
    }

    /// Whether the type can be written here, and is near enough to the domain.
    pub(super) fn can_intern(&self, ty: &Ty) -> bool {
        let is_owned = |part: &Ty| match part {
            Ty::Item(item, _) => {
                let is_type = matches!(
                    self.index.items[*item].syntax,
                    syn::Item::Struct(_) | syn::Item::Enum(_)
                );
                is_type && !self.index.items[*item].generics.has_lifetimes
            }
            Ty::Reference { target, .. } => **target == Ty::named("str"),
            Ty::Foreign(path, _) => !path.ends_with("Cow"),
            _ => true,
        };
        self.types.iter().any(|(known, _)| known == ty)
            || self.depth < DEPTH && ty.walk().into_iter().all(is_owned) && self.text(ty).is_some()
    }

    pub(super) fn intern(&mut self, ty: &Ty) -> Option<TypeId> {
        let known = self.types.iter().position(|(known, _)| known == ty);
        known.or_else(|| {
            self.can_intern(ty).then_some(())?;
            self.types.push((ty.clone(), self.depth + 1));
            Some(self.types.len() - 1)
        })
    }

    /// Adds a call to a function of the project. The caller has checked that it is harmless.
    pub(super) fn add_function(
        &mut self,
        signature: &Signature,
        updates: Option<usize>,
        kind: CallKind,
    ) -> Option<CallId> {
        let (arguments, parameters) = self.arguments(signature)?;
        let (template, needs_trait) = self.template(signature, &arguments)?;
        let output = match updates {
            Some(position) => parameters[position].ty,
            None => self.intern(&signature.output)?,
        };
        let declared_by = signature.declared_by.as_ref();
        Some(self.add(Call {
            parameters,
            updates,
            returns_more: signature.wrapper.is_some() || signature.output != Ty::Tuple(Vec::new()),
            wrapper: signature.wrapper.filter(|_| updates.is_none()),
            needs_trait,
            needs_suffixes: signature.is_generic
                || declared_by.is_some_and(|it| it.item().is_none()),
            ..Call::new(template, output, kind)
        }))
    }

    pub(super) fn can_call(&self, signature: &Signature) -> bool {
        let function = &self.index.functions[signature.function];
        self.index.is_visible(function.visibility, self.host)
            && signature.inputs.len() <= MOST_PARAMETERS
            && (signature.inputs.iter()).all(|it| self.can_intern(&it.ty) || is_optional(it))
    }

    /// The text of each argument, and the parameters behind the placeholders.
    fn arguments(&mut self, signature: &Signature) -> Option<(Vec<String>, Vec<Parameter>)> {
        self.can_call(signature).then_some(())?;
        let (mut texts, mut parameters) = (Vec::new(), Vec::new());
        for input in &signature.inputs {
            // Every input keeps its position, so one that is always `None` has a placeholder too.
            let (ty, text) = match self.intern(&input.ty) {
                Some(ty) => (ty, format!("${}", parameters.len())),
                None => (self.intern(&Ty::named("bool"))?, "None".to_owned()),
            };
            let passing = input.passing;
            parameters.push(Parameter { ty, passing });
            texts.push(match passing {
                Passing::Value => text,
                Passing::Shared => format!("&{text}"),
                Passing::Mutable => format!("&mut {text}"),
            });
        }
        Some((texts, parameters))
    }

    /// The call with these arguments, and the trait that it needs in scope.
    pub(super) fn template(
        &self,
        signature: &Signature,
        arguments: &[String],
    ) -> Option<(String, Option<String>)> {
        let function = &self.index.functions[signature.function];
        let name = &function.name;
        let list = match function.is_constant {
            true => String::new(),
            false => format!("({})", arguments.join(", ")),
        };
        if let Owner::Free(item) = function.owner {
            return Some((format!("{}{list}", self.path(item)?), None));
        }
        let owner = signature.owner.as_ref()?.referent();
        let declared_by = signature.declared_by.as_ref();
        let foreign_trait = declared_by.and_then(Ty::foreign_name);
        let symbol = (OPERATOR_SYMBOLS.iter()).find(|(name, _)| foreign_trait == Some(name));
        let trait_path = match declared_by {
            Some(Ty::Item(item, _)) => Some(self.path(*item)?),
            _ => None,
        };
        let has_namesake = || {
            let all = Signature::all_of(self.index, owner, self.host).into_iter();
            let mut others = all.filter(|it| it.declared_by != signature.declared_by);
            owner.item().is_none()
                || others.any(|it| self.index.functions[it.function].name == *name)
        };
        Some(match (symbol, foreign_trait, trait_path) {
            (Some((_, "<=")), ..) => ("$0 <= $1".to_owned(), None),
            (Some((_, symbol)), ..) => (
                format!("({})", arguments.join(&format!(" {symbol} "))),
                None,
            ),
            (_, Some("Neg"), _) => (format!("(-{})", arguments.first()?), None),
            (_, Some("Not"), _) => (format!("(!{})", arguments.first()?), None),
            (_, Some("Default" | "From" | "FromIterator"), _) => {
                (format!("{}::{name}{list}", self.text(owner)?), None)
            }
            (_, Some(_), _) => {
                let Some(Ty::Foreign(path, _)) = declared_by else {
                    return None;
                };
                (format!("{path}::{name}{list}"), None)
            }
            (_, _, Some(path)) if has_namesake() && function.has_receiver() => {
                (format!("{path}::{name}{list}"), None)
            }
            (_, _, Some(path)) if has_namesake() => (
                format!("<{} as {path}>::{name}{list}", self.text(owner)?),
                None,
            ),
            (_, _, path) if function.has_receiver() => {
                (format!("$0.{name}({})", arguments[1..].join(", ")), path)
            }
            (_, _, path) => (format!("{}::{name}{list}", self.text(owner)?), path),
        })
    }

    pub(super) fn is_domain(&self, ty: &Ty) -> bool {
        let name = ty.item().map(|item| &self.index.items[item].name);
        *ty == self.types[SUBJECT].0
            || name.is_some_and(|name| self.workspace.domain_names.contains(name))
    }

    pub(super) fn path(&self, item: ItemId) -> Option<String> {
        let mut paths = self.paths.borrow_mut();
        let path = paths.entry(item);
        (path.or_insert_with(|| self.index.path_to(item, self.host))).clone()
    }

    /// The type as the host module can write it.
    pub(super) fn text(&self, ty: &Ty) -> Option<String> {
        let parts = ty.parts().iter().map(|part| self.text(part));
        let parts = parts.collect::<Option<Vec<String>>>()?.join(", ");
        let applied = |path: &str| match parts.is_empty() {
            true => path.to_owned(),
            false => format!("{path}::<{parts}>"),
        };
        Some(match ty {
            Ty::Item(item, _) => applied(&self.path(*item)?),
            Ty::Foreign(path, _) => applied(path),
            Ty::Reference { .. } => format!("&'static {parts}"),
            Ty::Slice(_) => format!("[{parts}]"),
            Ty::Array(_, length) => format!("[{parts}; {length}]"),
            Ty::Tuple(all) if all.len() == 1 => format!("({parts},)"),
            Ty::Tuple(_) => format!("({parts})"),
            Ty::Const(value) => value.to_string(),
            Ty::Parameter(_) | Ty::Associated(..) | Ty::Unknown => return None,
        })
    }

    fn name(&self, ty: &Ty) -> String {
        let own = ty.item().map(|item| self.index.items[item].name.as_str());
        own.or(ty.foreign_name()).unwrap_or("value").to_owned()
    }

    fn describe(&self, ty: &Ty) -> Type {
        Type {
            text: self.text(ty).unwrap_or_default(),
            variable: self.name(ty).to_snake_case(),
            is_domain: self.is_domain(ty),
            is_collection: ty.is_collection(),
            is_clone: self.index.implements(ty, "Clone"),
            is_copy: self.index.implements(ty, "Copy"),
            is_debug: self.index.implements(ty, "Debug"),
        }
    }

    fn spellings(&self) -> BTreeMap<String, Spelling> {
        let paths = self.paths.borrow();
        let name_of = |item: &ItemId| &self.index.items[*item].name;
        let spelling = |(item, path): (&ItemId, &Option<String>)| {
            let name = name_of(item);
            let meanings = [Namespace::Types, Namespace::Values];
            let meanings = meanings.map(|it| self.index.inherited(self.host, name, it));
            let is_unique = paths.keys().filter(|other| name_of(other) == name).count() == 1;
            let spelling = if meanings.contains(&Some(Definition::Item(*item))) {
                Spelling::Inherited(name.clone())
            } else if is_unique && meanings == [None, None] {
                Spelling::Imported(name.clone())
            } else {
                Spelling::Full
            };
            Some((path.clone()?, spelling))
        };
        paths.iter().filter_map(spelling).collect()
    }
}

/// Whether `None` can be passed, even if no other value can be built.
fn is_optional(input: &Input) -> bool {
    input.ty.foreign_name() == Some("Option")
}
