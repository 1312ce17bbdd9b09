//! Which impls apply to a concrete type, and which concrete types can stand for a type parameter.

use super::{GenericParameter, Generics, Impl, Index, ModuleId};
use crate::ty::{ItemId, Substitution, Ty};

/// How deep generic types are nested in each other to meet a bound.
const NESTING: usize = 2;
/// The value given to a const parameter.
const CONST_ARGUMENT: usize = 4;

impl Index {
    /// The impls for `ty` or for a reference to it, each with its parameters bound.
    pub(crate) fn impls_of(&self, ty: &Ty) -> Vec<(&Impl, Substitution)> {
        let applying = self.impls.iter();
        let applying = applying.filter_map(|it| Some((it, self.match_impl(it, ty, 0)?)));
        applying.collect()
    }

    fn match_impl(&self, candidate: &Impl, ty: &Ty, depth: usize) -> Option<Substitution> {
        let mut bound = Substitution::new();
        if depth > 2 * NESTING || !candidate.self_type.referent().unify(ty, &mut bound) {
            return None;
        }
        let meets_bounds = |parameter: &GenericParameter| {
            let argument = bound.get(&parameter.name);
            argument.is_none_or(|it| self.meets(it, &parameter.bounds, depth + 1))
        };
        if !candidate.generics.parameters.iter().all(meets_bounds) {
            return None;
        }
        bound.insert("Self".to_owned(), candidate.self_type.substitute(&bound));
        Some(bound)
    }

    /// Only the workspace's own traits are checked. The compiler has the last word on the others.
    fn meets(&self, ty: &Ty, bounds: &[Ty], depth: usize) -> bool {
        bounds.iter().filter_map(Ty::item).all(|wanted| {
            let mut impls = self.impls_of_trait(wanted);
            impls.any(|it| self.match_impl(it, ty, depth).is_some())
        })
    }

    fn impls_of_trait(&self, wanted: ItemId) -> impl Iterator<Item = &Impl> {
        let is_wanted =
            move |it: &&Impl| it.implemented.as_ref().and_then(Ty::item) == Some(wanted);
        self.impls.iter().filter(is_wanted)
    }

    /// Whether `ty` derives or implements the standard trait with this name.
    pub(crate) fn implements(&self, ty: &Ty, name: &str) -> bool {
        let parts_do = || ty.parts().iter().all(|part| self.implements(part, name));
        match ty {
            Ty::Item(item, _) if self.items[*item].derives.iter().any(|it| it == name) => {
                parts_do()
            }
            Ty::Item(..) => self.impls_of(ty).iter().any(|(it, _)| {
                let implemented = it.implemented.as_ref();
                implemented
                    .is_some_and(|it| it.foreign_name() == Some(name) && it.parts().is_empty())
            }),
            Ty::Foreign(path, _) if name == "Copy" => {
                (path == "Option" || path.starts_with(char::is_lowercase) && !path.contains("::"))
                    && parts_do()
            }
            _ => parts_do(),
        }
    }

    /// Substitutes, and replaces each `T::Name` by what the impl for `T` says.
    pub(crate) fn concrete(&self, ty: &Ty, bound: &Substitution) -> Ty {
        ty.substitute(bound).map(&|part| match &part {
            Ty::Associated(owner, name) => {
                let impls = self.impls_of(owner.referent());
                let mut found = impls.iter().filter_map(|(it, bound)| {
                    Some(it.associated_types.get(name)?.substitute(bound))
                });
                found.next().unwrap_or(Ty::Unknown)
            }
            _ => part,
        })
    }

    /// Whether `from` can write the type, and a value of it can outlive every borrow.
    pub(crate) fn is_nameable(&self, ty: &Ty, from: ModuleId) -> bool {
        let is_nameable = |item: ItemId| {
            !self.items[item].generics.has_lifetimes && self.path_to(item, from).is_some()
        };
        ty.is_concrete() && ty.walk().into_iter().filter_map(Ty::item).all(is_nameable)
    }

    /// Concrete forms of `pattern`, whose parameters are declared by `generics`. Those that the
    /// project writes come first.
    pub(crate) fn instances(&self, pattern: &Ty, generics: &Generics, from: ModuleId) -> Vec<Ty> {
        self.nested_instances(pattern, generics, from, 0)
    }

    fn nested_instances(
        &self,
        pattern: &Ty,
        generics: &Generics,
        from: ModuleId,
        depth: usize,
    ) -> Vec<Ty> {
        if pattern.is_concrete() {
            return Vec::from_iter(self.is_nameable(pattern, from).then(|| pattern.clone()));
        }
        let fits = |ty: &Ty| {
            let mut bound = Substitution::new();
            pattern.unify(ty, &mut bound)
                && generics.parameters.iter().all(|parameter| {
                    (bound.get(&parameter.name))
                        .is_none_or(|it| self.meets(it, &parameter.bounds, 0))
                })
                && self.is_nameable(ty, from)
        };
        let written = pattern.item();
        let written = written.and_then(|item| self.test_usage.instances.get(&item));
        let mut found: Vec<Ty> = (written.into_iter().flatten())
            .filter(|ty| fits(ty))
            .cloned()
            .collect();
        found.sort_by_key(|ty| ty.walk().len());
        found.truncate(1);

        let used =
            |it: &&GenericParameter| pattern.walk().contains(&&Ty::Parameter(it.name.clone()));
        let choices = generics.parameters.iter().filter(used);
        let choices: Vec<_> = choices
            .map(|it| (&it.name, self.arguments_for(it, from, depth)))
            .collect();
        for turn in 0..2 {
            let bound = choices.iter().filter_map(|(name, arguments)| {
                Some((
                    (*name).clone(),
                    arguments.get(turn).or(arguments.first())?.clone(),
                ))
            });
            let ty = pattern.substitute(&bound.collect());
            if fits(&ty) && !found.contains(&ty) {
                found.push(ty);
            }
        }
        found
    }

    /// Types that meet the bounds of `parameter`, the simplest first, and no two of the same item.
    pub(crate) fn arguments_for(
        &self,
        parameter: &GenericParameter,
        from: ModuleId,
        depth: usize,
    ) -> Vec<Ty> {
        let is_callable = |it: &Ty| it.foreign_name().is_some_and(|name| name.starts_with("Fn"));
        if parameter.is_const {
            return vec![Ty::Const(CONST_ARGUMENT)];
        }
        let Some(wanted) = parameter.bounds.iter().find_map(Ty::item) else {
            let is_plain = !parameter.bounds.iter().any(is_callable);
            return Vec::from_iter(is_plain.then(|| Ty::named("u32")));
        };
        if depth >= NESTING {
            return Vec::new();
        }
        let mut found: Vec<Ty> = (self.impls_of_trait(wanted))
            .filter_map(|it| {
                let instances = self.nested_instances(&it.self_type, &it.generics, from, depth + 1);
                (instances.into_iter()).find(|ty| self.meets(ty, &parameter.bounds, 0))
            })
            .collect();
        found.sort_by_key(|ty| ty.walk().len());
        found
    }
}
