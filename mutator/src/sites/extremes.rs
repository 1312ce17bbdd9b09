//! The values that stand for anything and for nothing, and how a type spells them.

use crate::analyzer::Analyzer;
use crate::role::RoleKind;
use crate::source::{Function, Kind, Node, TypeDef, TypeKind};
use crate::vocabulary::WordList;

impl<'w> Analyzer<'w> {
    /// Whether an expression is a type's greatest value, such as `Top` or `Summary::unknown(n)`.
    pub fn is_anything(&self, value: Node<'w>) -> bool {
        let Some(name) = constant_name(value.peeled()) else {
            return false;
        };
        let (words, name) = (
            &self.vocabulary,
            name.trim_start_matches("new_").trim_start_matches("make_"),
        );
        let is_greatest = words.is(WordList::Top, name)
            || name == "all"
            || words.is(WordList::Opaque, name)
            || name.ends_with("_TOP");
        if !is_greatest && !words.is(WordList::Bottom, name) {
            return false;
        }
        match self
            .type_of_constant(value.peeled())
            .and_then(|ty| self.neutral_variant(ty))
        {
            Some(neutral) if words.is(WordList::Top, neutral) => {
                !name.eq_ignore_ascii_case(neutral)
                    && (is_greatest || name.eq_ignore_ascii_case("bottom"))
            }
            _ => is_greatest,
        }
    }

    /// Whether an expression is a type's least or harmless value.
    pub fn is_nothing(&self, value: Node<'w>) -> bool {
        let words = &self.vocabulary;
        constant_name(value.peeled()).is_some_and(|name| {
            ([WordList::Bottom, WordList::Top, WordList::Harmless]
                .into_iter()
                .any(|list| words.is(list, name)))
                && !self.is_anything(value)
        })
    }

    /// The variant that a type's join passes over. In a lattice that is drawn upside down it is `Top`.
    fn neutral_variant(&self, ty: &TypeDef) -> Option<&'w str> {
        let joins = self
            .roles(RoleKind::Join)
            .map(|role| role.function)
            .filter(|join| {
                join.package() == ty.file.package
                    && join.parameters.iter().any(|input| input.ty.is(&ty.name))
            });
        joins
            .flat_map(|join| join.node().all(Kind::Arm))
            .filter_map(passed_over)
            .map(Node::name)
            .find(|name| {
                ty.variant(name)
                    .is_some_and(|variant| variant.fields.is_empty())
            })
    }

    /// The type that a variant, constant or constructor belongs to.
    pub(crate) fn type_of_constant(&self, value: Node<'w>) -> Option<&'w TypeDef> {
        let workspace = self.workspace;
        let function = workspace.function_at(value)?;
        let named = |name: &str| workspace.type_named(name, value.file());
        match value.qualifier() {
            Some("Self") => named(function.owner_name()?),
            Some(owner) => named(owner).or_else(|| {
                let bounds = function
                    .bounds
                    .iter()
                    .filter(|(parameter, _)| parameter == owner);
                bounds
                    .filter_map(|(_, bound)| named(bound))
                    .find(|bound| self.is_domain(&bound.name))
            }),
            None => named(&function.output.success().name)
                .filter(|ty| ty.variant(value.name()).is_some()),
        }
    }

    /// `domain.bottom()` for `domain.top()`, where the domain is an object that makes its values.
    pub(crate) fn bottom_beside(&self, top: Node<'w>) -> Option<String> {
        let domain = top
            .receiver()
            .filter(|_| top.name() == "top" && top.arguments().next().is_none())?;
        let maker = *self.workspace.resolve(top).first()?;
        let is_bottom = |other: &Function| {
            other.name == "bottom" && other.parameters.len() == 1 && other.output == maker.output
        };
        self.workspace
            .methods_of(maker.owner_name()?)
            .any(is_bottom)
            .then(|| format!("{}.bottom()", domain.text()))
    }

    /// Code for the least or harmless value of the same type as a variant, constant or constructor.
    pub fn nothing_like(&self, value: Node<'w>) -> Option<String> {
        constant_name(value)?;
        let ty = self.type_of_constant(value)?;
        let function = self.workspace.function_at(value)?;
        let callee = if value.is(Kind::Call) {
            value.child(0)?
        } else {
            value
        };
        let prefix = callee.text().strip_suffix(callee.name())?;
        let arguments = &value.text()[callee.text().len()..];
        let same_inputs = self.workspace.resolve(value).first().and_then(|given| {
            self.own_methods(ty).find(|other| {
                let mut pairs = other.parameters.iter().zip(&given.parameters);
                self.is_least_name(&other.name)
                    && self.neutral_variant(ty).is_none()
                    && other.output.same_as(&given.output)
                    && other.parameters.len() == given.parameters.len()
                    && pairs.all(|(a, b)| a.ty == b.ty)
            })
        });
        match same_inputs {
            Some(least) if !prefix.is_empty() => Some(format!("{prefix}{}{arguments}", least.name)),
            _ if prefix.is_empty() => {
                Some(format!("{}::{}", ty.name, self.least_member(ty, function)?))
            }
            _ => Some(format!("{prefix}{}", self.least_member(ty, function)?)),
        }
    }

    /// The variant, constant or call that gives a type's least value, such as `bottom()`.
    pub(crate) fn least_member(&self, ty: &TypeDef, within: &Function) -> Option<String> {
        let harmless = || {
            let variants = ty
                .variants
                .iter()
                .filter(|variant| variant.fields.is_empty())
                .map(|variant| (&variant.name, ""));
            let makers = self.own_methods(ty).filter(|method| {
                method.parameters.is_empty()
                    && method.output.is(&ty.name)
                    && method.trait_name.is_none()
            });
            let (name, call) = variants
                .chain(makers.map(|method| (&method.name, "()")))
                .find(|(name, _)| self.is_least_name(name))?;
            Some(format!("{name}{call}"))
        };
        let least = self
            .neutral_variant(ty)
            .map(str::to_owned)
            .or_else(|| self.bottom_member(&ty.name, within))
            .or_else(harmless);
        least.or_else(|| self.is_empty_by_default(ty).then(|| "default()".to_owned()))
    }

    /// Another package may have a type of the same name.
    fn own_methods(&self, ty: &TypeDef) -> impl Iterator<Item = &'w Function> {
        self.workspace
            .methods_of(&ty.name)
            .filter(|method| method.package() == ty.file.package)
    }

    pub(crate) fn is_least_name(&self, name: &str) -> bool {
        let name = name.strip_prefix("new_").unwrap_or(name);
        self.vocabulary.is(WordList::Bottom, name) || self.vocabulary.is(WordList::Harmless, name)
    }

    /// A derived default is the least value only where the fields list what may happen.
    pub(crate) fn is_empty_by_default(&self, ty: &TypeDef) -> bool {
        let lists_effects = || {
            self.is_summary(&ty.name)
                || ty
                    .fields
                    .iter()
                    .any(|field| self.vocabulary.has(WordList::MayFact, &field.name))
        };
        ty.kind == TypeKind::Struct
            && ty.traits.iter().any(|name| name == "Default")
            && lists_effects()
    }
}

/// The variant for which an arm of a join gives the other operand as it is.
fn passed_over(arm: Node<'_>) -> Option<Node<'_>> {
    let value = arm
        .body()
        .filter(|_| arm.condition().is_none())?
        .unwrapped();
    let value = if value.is(Kind::Return) {
        value.child(0)?
    } else {
        value
    };
    let kept = value.peeled().binding()?;
    let holder = kept.parent()?;
    if holder.is(Kind::TuplePattern) {
        return holder.children().find(|side| side.is(Kind::VariantPattern));
    }
    let matched = arm.parent()?.child(0)?.peeled().binding()?;
    arm.child(0).filter(|pattern| {
        pattern.is(Kind::VariantPattern) && holder.is(Kind::Function) && matched != kept
    })
}

/// The name of a variant, a constant or a constructor that is called.
fn constant_name(value: Node<'_>) -> Option<&str> {
    let is_constant = match value.kind() {
        Kind::Path => value.binding().is_none() && value.name().starts_with(char::is_uppercase),
        Kind::Call => value.qualifier().is_some(),
        _ => false,
    };
    is_constant.then(|| value.name())
}
