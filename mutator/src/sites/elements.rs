//! What a domain type offers to a mutant: its least element, and whether it can be copied or compared.

use crate::analyzer::Analyzer;
use crate::source::{Function, Kind, Node, Passing, Ty, TypeKind};
use crate::vocabulary::WordList;

const STANDARD_TRAITS_OF: &[&str] = &["Option", "()", "[]"];

impl Analyzer<'_> {
    /// Whether code names the least element, or asks whether something is it.
    pub fn mentions_bottom(&self, code: Node<'_>) -> bool {
        self.vocabulary.mentions(WordList::Bottom, code)
    }

    /// Whether an expression is the greatest element, as `Self::Top` and `top()` are.
    pub fn is_top(&self, value: Node<'_>) -> bool {
        self.is_element(WordList::Top, value)
    }

    pub fn is_bottom(&self, value: Node<'_>) -> bool {
        self.is_element(WordList::Bottom, value) || self.is_element(WordList::Empty, value)
    }

    fn is_element(&self, list: WordList, value: Node<'_>) -> bool {
        let value = value.unwrapped();
        match value.kind() {
            Kind::Call if matches!(value.name(), "Some" | "Ok") => {
                value.arguments().any(|inner| self.is_element(list, inner))
            }
            Kind::Path | Kind::Call | Kind::VariantPattern => {
                value.binding().is_none() && self.vocabulary.has(list, value.name())
            }
            Kind::MethodCall => {
                value.arguments().next().is_none()
                    && matches!(value.name(), "top" | "bottom")
                    && self.vocabulary.is(list, value.name())
            }
            _ => false,
        }
    }

    /// Code for the least element of a type that the function's signature names.
    pub fn bottom_of(&self, ty: &Ty, within: &Function) -> Option<String> {
        // In `impl BitAnd for &Interval`, `Self` is the reference.
        let is_self = |owner: &Ty| owner.name == ty.name && owner.passing == Passing::Owned;
        let owner = if within.owner.as_ref().is_some_and(is_self) {
            "Self"
        } else {
            &ty.name
        };
        let member = self.bottom_member(&ty.name, within)?;
        // An environment that is empty knows nothing, so it is the greatest element.
        let knows_nothing =
            self.vocabulary.ends(WordList::AbstractState, &ty.name) && member == "empty()";
        (!knows_nothing).then(|| format!("{owner}::{member}"))
    }

    /// The variant, constant or constructor call that follows `Type::` in its least element.
    pub fn bottom_member(&self, type_name: &str, within: &Function) -> Option<String> {
        let definition = self.workspace.type_named(type_name, &within.file);
        let variants = || {
            definition
                .into_iter()
                .flat_map(|ty| &ty.variants)
                .filter(|variant| variant.fields.is_empty())
        };
        let is_constructor = |method: &&Function| {
            let is_in_scope = method.trait_name.is_none()
                || method.trait_name == within.trait_name
                || method.file.path == within.file.path;
            let is_own = definition.is_none_or(|ty| ty.file.package == method.package());
            method.parameters.is_empty() && method.output.is(type_name) && is_in_scope && is_own
        };
        let constants = || {
            self.workspace
                .methods_of(type_name)
                .flat_map(|method| method.node().all(Kind::Path))
        };
        [WordList::Bottom, WordList::Empty].into_iter().find_map(|list| {
            let is_least = |name: &str| self.vocabulary.is(list, name);
            let constructor = || self.workspace.methods_of(type_name).filter(is_constructor).find(|method| is_least(&method.name));
            let constant = || constants().find(|path| {
                is_least(path.name()) && path.name().starts_with(char::is_uppercase) && matches!(path.qualifier(), Some(owner) if owner == "Self" || owner == type_name)
            });
            (variants().find(|variant| is_least(&variant.name)).map(|variant| variant.name.clone()))
                .or_else(|| Some(format!("{}()", constructor()?.name)))
                .or_else(|| Some(constant()?.name().to_owned()))
        })
    }

    /// The constructor of the least element that takes what a call's does: `empty` for `full(width)`.
    pub fn bottom_twin(&self, call: Node<'_>) -> Option<&str> {
        let callee = *self
            .workspace
            .resolve(call)
            .first()
            .filter(|_| call.is(Kind::Call))?;
        let takes_the_same = |sibling: &&Function| {
            sibling
                .parameters
                .iter()
                .map(|one| &one.ty)
                .eq(callee.parameters.iter().map(|one| &one.ty))
                && sibling.output == callee.output
        };
        let is_least = |sibling: &&Function| {
            self.vocabulary.is(WordList::Bottom, &sibling.name)
                || self.vocabulary.is(WordList::Empty, &sibling.name)
        };
        self.workspace
            .methods_of(callee.owner_name()?)
            .filter(takes_the_same)
            .find(is_least)
            .map(|sibling| sibling.name.as_str())
    }

    pub fn is_copy(&self, ty: &Ty) -> bool {
        if STANDARD_TRAITS_OF.contains(&ty.name.as_str()) {
            return ty.arguments.iter().all(|part| self.is_copy(part));
        }
        (ty.is_scalar() && !ty.is("String") && !ty.is("str"))
            || self.workspace.implements(&ty.name, "Copy")
    }

    /// Whether a type has a derivable trait. One from outside the workspace is taken to.
    pub fn has_trait(&self, ty: &Ty, trait_name: &str, within: &Function) -> bool {
        let workspace = self.workspace;
        let requires = |bound: &str| self.requires(bound, trait_name, 4);
        let mut bounds = within
            .bounds
            .iter()
            .filter(|(name, _)| ty.is(name))
            .peekable();
        if bounds.peek().is_some() {
            return bounds.any(|(_, bound)| requires(bound));
        }
        match workspace
            .type_named(&ty.name, &within.file)
            .map(|found| found.kind)
        {
            Some(TypeKind::Trait) => requires(&ty.name),
            Some(TypeKind::Struct | TypeKind::Enum) => workspace.implements(&ty.name, trait_name),
            Some(TypeKind::Alias) | None => !ty.is("[]") && !ty.is("str") && !ty.opaque,
        }
    }

    fn requires(&self, bound: &str, trait_name: &str, depth: u8) -> bool {
        let implied = matches!(
            (bound, trait_name),
            ("Copy", "Clone") | ("Eq" | "Ord" | "PartialOrd", "PartialEq")
        );
        let mut supertraits = self
            .workspace
            .types_named(bound)
            .flat_map(|found| &found.traits);
        bound == trait_name
            || implied
            || (depth > 0 && supertraits.any(|parent| self.requires(parent, trait_name, depth - 1)))
    }

    /// What an in-place operation returns when it has, or has not, changed its operand. Empty for `()`.
    pub fn change_report(&self, output: &Ty, changed: bool, within: &Function) -> Option<String> {
        if output.is_unit() {
            return Some(String::new());
        }
        if output.is("bool") {
            return Some(changed.to_string());
        }
        if output.name.ends_with("Result") && !output.arguments.is_empty() {
            let inner = self.change_report(output.success(), changed, within)?;
            return Some(format!(
                "Ok({})",
                if inner.is_empty() { "()" } else { &inner }
            ));
        }
        let variants = &self
            .workspace
            .type_named(&output.name, &within.file)?
            .variants;
        let is_stable = |name: &str| self.vocabulary.has(WordList::Stable, name) || name == "No";
        let reports = |name: &str| {
            if changed {
                !is_stable(name) && (self.vocabulary.has(WordList::Changed, name) || name == "Yes")
            } else {
                is_stable(name)
            }
        };
        let variant = variants
            .iter()
            .find(|variant| variant.fields.is_empty() && reports(&variant.name))?;
        within
            .file
            .text
            .contains(&output.name)
            .then(|| format!("{}::{}", output.name, variant.name))
    }
}
