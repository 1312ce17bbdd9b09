//! Best-effort types of expressions and targets of calls, from declarations alone.

use super::workspace::nearness;
use super::{Function, Kind, Node, Passing, Ty, TypeKind, Workspace};

/// Chains of locals longer than this are not followed, which keeps each question cheap.
const FUEL: u8 = 12;

/// More functions of one name than this say nothing about a call whose receiver is unknown.
const NAMESAKES: usize = 64;

const SAME_TYPE: &[&str] = &[
    "clone",
    "to_owned",
    "into_owned",
    "borrow",
    "borrow_mut",
    "as_ref",
    "as_mut",
    "as_deref",
    "as_slice",
    "cloned",
    "copied",
    "take",
    "rev",
    "filter",
    "skip",
    "chain",
    "max",
    "min",
];
const UNWRAPS: &[&str] = &[
    "unwrap",
    "expect",
    "unwrap_or",
    "unwrap_or_else",
    "unwrap_or_default",
    "or_insert",
    "or_insert_with",
    "or_default",
];
const LOOKUPS: &[&str] = &[
    "get",
    "get_mut",
    "remove",
    "entry",
    "first",
    "last",
    "last_mut",
    "pop",
    "pop_front",
    "pop_back",
    "pop_first",
    "next",
];

fn holding(name: &str, inner: Ty) -> Ty {
    Ty {
        arguments: vec![inner],
        ..Ty::named(name)
    }
}

fn is_map(ty: &Ty) -> bool {
    ty.name.ends_with("Map") && ty.arguments.len() >= 2
}

/// What indexing a collection gives.
fn value_of(collection: &Ty) -> Option<Ty> {
    let is_keyed = is_map(collection) || collection.is("IndexVec");
    collection.arguments.get(usize::from(is_keyed)).cloned()
}

/// What iterating over a collection gives.
fn element_of(collection: &Ty) -> Option<Ty> {
    if is_map(collection) {
        return Some(Ty {
            arguments: collection.arguments[..2].to_vec(),
            ..Ty::unit()
        });
    }
    value_of(collection)
}

impl Workspace {
    /// The type of an expression or a `Binding`, where declarations give it. `passing` is a guess.
    pub fn type_of(&self, node: Node<'_>) -> Option<Ty> {
        self.infer(node, FUEL)
    }

    /// The type behind any aliases and pointers.
    pub fn resolved(&self, ty: &Ty, from: Node<'_>) -> Ty {
        let mut ty = ty.pointee().clone();
        for _ in 0..FUEL {
            let alias = self
                .type_named(&ty.name, from.file)
                .filter(|found| found.kind == TypeKind::Alias);
            match alias.map(|alias| alias.fields[0].ty.pointee()) {
                Some(target) if target.name == ty.name => break,
                Some(target) if ty.arguments.is_empty() => ty = target.clone(),
                // A generic alias is taken to hand its arguments on, as `FastMap<K, V>` does.
                Some(target) => ty.name.clone_from(&target.name),
                None => break,
            }
        }
        ty
    }

    fn inferred(&self, node: Node<'_>, fuel: u8) -> Option<Ty> {
        Some(self.resolved(&self.infer(node, fuel)?, node))
    }

    fn infer(&self, node: Node<'_>, fuel: u8) -> Option<Ty> {
        let fuel = fuel.checked_sub(1)?;
        let first = || self.inferred(node.child(0)?, fuel);
        match node.kind() {
            _ if node.is_pattern() => self.pattern_type(node, fuel),
            Kind::Path => match node.binding() {
                Some(binding) => self.infer(binding, fuel),
                None => self.named_type(node.qualifier()?, node),
            },
            Kind::Struct => self
                .named_type(node.name(), node)
                .or_else(|| self.named_type(node.qualifier()?, node)),
            Kind::Field => self.field_type(&first()?, node.name(), node),
            Kind::Index => value_of(&first()?),
            Kind::Try => Some(first()?.success().clone()),
            Kind::Paren => self.infer(node.child(0)?, fuel),
            Kind::Unary => Some(Ty {
                passing: Passing::Owned,
                ..self.infer(node.child(0)?, fuel)?
            }),
            Kind::Reference => {
                let passing = if node.name() == "mut" {
                    Passing::Mutable
                } else {
                    Passing::Shared
                };
                Some(Ty {
                    passing,
                    ..self.infer(node.child(0)?, fuel)?
                })
            }
            Kind::Tuple => {
                let parts = node
                    .children()
                    .map(|part| self.infer(part, fuel / 2).unwrap_or_default());
                Some(Ty {
                    arguments: parts.collect(),
                    ..Ty::unit()
                })
            }
            Kind::Literal if matches!(node.text(), "true" | "false") => Some(Ty::named("bool")),
            Kind::Block | Kind::If | Kind::Match => {
                let mut outcomes = node
                    .outcomes()
                    .into_iter()
                    .filter(|outcome| !outcome.diverges())
                    .take(2);
                outcomes.find_map(|outcome| self.infer(outcome, fuel / 2))
            }
            Kind::Call => self.call_type(node, fuel),
            Kind::MethodCall => self.method_type(node, fuel),
            _ => None,
        }
    }

    fn named_type(&self, name: &str, at: Node<'_>) -> Option<Ty> {
        if name == "Self" {
            return self.function_at(at)?.owner.clone();
        }
        self.types_named(name).next().map(|_| Ty::named(name))
    }

    /// The function that holds a node.
    pub fn function_at(&self, node: Node<'_>) -> Option<&Function> {
        let top = node.ancestors().last().unwrap_or(node);
        let position = self
            .functions
            .binary_search_by_key(&(node.file.path.as_str(), top.index), |function| {
                (function.file.path.as_str(), function.node)
            });
        self.functions.get(position.ok()?)
    }

    fn field_type(&self, base: &Ty, field: &str, at: Node<'_>) -> Option<Ty> {
        if base.is("()") {
            return base.arguments.get(field.parse::<usize>().ok()?).cloned();
        }
        Some(
            self.type_named(&base.name, at.file)?
                .field(field)?
                .ty
                .clone(),
        )
    }

    fn call_type(&self, call: Node<'_>, fuel: u8) -> Option<Ty> {
        if call.name() == "Some" {
            return Some(holding(
                "Option",
                self.infer(call.arguments().next()?, fuel)?,
            ));
        }
        if let Some(callee) = self.resolve_with(call, None).first() {
            return Some(callee.output.clone());
        }
        match call.qualifier() {
            Some("Self") => self.named_type("Self", call),
            Some("mem") => self.infer(call.arguments().next()?, fuel),
            Some(owner) if owner.starts_with(char::is_uppercase) => Some(Ty::named(owner)),
            _ => self.named_type(call.name(), call),
        }
    }

    fn method_type(&self, call: Node<'_>, fuel: u8) -> Option<Ty> {
        let written = self.infer(call.receiver()?, fuel);
        if let [callee] = self.resolve_with(call, written.as_ref())[..]
            && (written.is_some() || !is_standard(call.name()))
        {
            return Some(callee.output.clone());
        }
        let receiver = self.resolved(written.as_ref()?, call);
        match call.name() {
            name if SAME_TYPE.contains(&name) => Some(Ty {
                passing: Passing::Owned,
                ..written?
            }),
            name if UNWRAPS.contains(&name) => Some(receiver.success().clone()),
            name if LOOKUPS.contains(&name) => Some(holding("Option", value_of(&receiver)?)),
            "iter" | "iter_mut" | "into_iter" | "drain" => {
                Some(holding("Iterator", element_of(&receiver)?))
            }
            "values" | "values_mut" | "into_values" => {
                Some(holding("Iterator", value_of(&receiver)?))
            }
            _ => None,
        }
    }

    fn pattern_type(&self, pattern: Node<'_>, fuel: u8) -> Option<Ty> {
        if let Some(declared) = pattern.declared_type() {
            return Some(declared.clone());
        }
        let parent = pattern.parent()?;
        let position = || parent.children().position(|sibling| sibling == pattern);
        match parent.kind() {
            Kind::For => element_of(&self.inferred(parent.child(1)?, fuel)?),
            Kind::Closure => value_of(&self.inferred(parent.parent()?.receiver()?, fuel)?)
                .filter(|_| parent.children().count() == 2),
            Kind::TuplePattern => self
                .inferred(parent, fuel)?
                .arguments
                .get(position()?)
                .cloned(),
            Kind::VariantPattern if matches!(parent.name(), "Some" | "Ok") => {
                Some(self.inferred(parent, fuel)?.success().clone())
            }
            Kind::VariantPattern => {
                let field = if pattern.is(Kind::FieldPattern) {
                    pattern.name().to_owned()
                } else {
                    position()?.to_string()
                };
                self.payload_type(parent, &field, fuel)
            }
            _ if parent.is_pattern() => self.infer(parent, fuel + 1),
            _ => self.infer(pattern.matched_value()?, fuel),
        }
    }

    fn payload_type(&self, pattern: Node<'_>, field: &str, fuel: u8) -> Option<Ty> {
        let named = self.named_type(pattern.qualifier().unwrap_or(pattern.name()), pattern);
        let owner = self.type_named(
            &named.or_else(|| self.inferred(pattern, fuel))?.name,
            pattern.file,
        )?;
        let fields = self
            .variant_of(owner, pattern.name())
            .map_or(&owner.fields, |variant| &variant.fields);
        fields
            .iter()
            .find(|found| found.name == field)
            .map(|found| found.ty.clone())
    }

    /// The workspace's functions that a call may run. Several, where the receiver's type is unknown.
    pub fn resolve(&self, call: Node<'_>) -> Vec<&Function> {
        if self.functions_named(call.name()).next().is_none() {
            return Vec::new();
        }
        let receiver = call.receiver().and_then(|receiver| self.type_of(receiver));
        self.resolve_with(call, receiver.as_ref())
    }

    fn resolve_with(&self, call: Node<'_>, receiver: Option<&Ty>) -> Vec<&Function> {
        let inputs = call.inputs().count();
        let fits = |function: &&Function| {
            function.name == call.name()
                && function.parameters.len() == inputs
                && (function.has_receiver() || call.is(Kind::Call))
        };
        let owner = match (receiver, call.qualifier()) {
            (Some(receiver), _) => Some(receiver.pointee().clone()),
            (_, Some("Self")) => self.named_type("Self", call),
            (_, Some(name)) if name.starts_with(char::is_uppercase) => Some(Ty::named(name)),
            _ => None,
        };
        let namesakes = self
            .functions_named(call.name())
            .take(NAMESAKES)
            .filter(fits);
        match owner {
            Some(owner) if !self.is_abstract(&owner, call) => {
                let mut owners = vec![self.resolved(&owner, call).name, owner.name];
                owners.dedup();
                let own = nearest(
                    owners
                        .iter()
                        .flat_map(|owner| self.methods_of(owner))
                        .filter(fits),
                    call,
                );
                let traits = owners.iter().flat_map(|owner| self.impls_of(owner));
                let provided = traits
                    .flat_map(|found| self.methods_of(&found.trait_name))
                    .filter(fits);
                if own.is_empty() {
                    provided.collect()
                } else {
                    own
                }
            }
            Some(_) => namesakes
                .filter(|function| function.trait_name.is_some())
                .collect(),
            None if call.is(Kind::MethodCall) => namesakes.collect(),
            None if call
                .child(0)
                .is_some_and(|callee| callee.binding().is_some()) =>
            {
                Vec::new()
            }
            None => nearest(namesakes.filter(|function| function.owner.is_none()), call),
        }
    }

    /// Whether a type is a trait, a type parameter or an associated type: any impl may stand behind it.
    fn is_abstract(&self, ty: &Ty, at: Node<'_>) -> bool {
        match self.type_named(&ty.name, at.file) {
            Some(found) => found.kind == TypeKind::Trait,
            None => {
                let is_bare = ty.arguments.is_empty()
                    && !ty.is_scalar()
                    && self.methods_of(&ty.name).next().is_none();
                is_bare
                    && !["Vec", "Set", "Map", "Deque", "Path", "PathBuf"]
                        .iter()
                        .any(|known| ty.name.ends_with(known))
            }
        }
    }
}

fn is_standard(method: &str) -> bool {
    [
        SAME_TYPE,
        UNWRAPS,
        LOOKUPS,
        &["iter", "len", "insert", "push", "contains", "map"],
    ]
    .iter()
    .any(|list| list.contains(&method))
}

/// The candidates that lie nearest to a call.
fn nearest<'w>(
    candidates: impl Iterator<Item = &'w Function>,
    call: Node<'_>,
) -> Vec<&'w Function> {
    let mut found: Vec<&Function> = candidates.collect();
    let best = found
        .iter()
        .map(|function| nearness(&function.file, call.file))
        .max();
    found.retain(|function| Some(nearness(&function.file, call.file)) == best);
    found
}
