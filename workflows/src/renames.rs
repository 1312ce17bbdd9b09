//! Finds a function again after it was moved or renamed.

use std::collections::{BTreeMap, BTreeSet};

use mutate_model::Mutant;

/// A function by its package and its qualified name.
pub(crate) type Name<'a> = (&'a str, &'a str);

/// What is known of a function's code.
#[derive(Clone, Debug, Default)]
pub(crate) struct Body<'a> {
    pub(crate) hash: &'a str,
    /// The hash that ignores names, where it is known.
    pub(crate) shape: Option<String>,
    /// The operator and the site hash of each of its mutants, where they are known.
    pub(crate) sites: BTreeSet<(&'a str, &'a str)>,
}

pub(crate) type Bodies<'a> = BTreeMap<Name<'a>, Body<'a>>;

pub(crate) fn name_of(mutant: &Mutant) -> Name<'_> {
    (&mutant.package, &mutant.function)
}

pub(crate) fn bodies_of(mutants: &[Mutant]) -> Bodies<'_> {
    let mut bodies = Bodies::new();
    for mutant in mutants {
        let body = bodies.entry(name_of(mutant)).or_default();
        body.hash = &mutant.body_hash;
        body.sites.insert((&mutant.operator, &mutant.site_hash));
    }
    bodies
}

/// For each function that is `gone`, the one of those that `arrived` that it became.
///
/// The same body is the best evidence, then the same shape, then the same type and name, then shared sites. Between
/// equals the nearer name wins, and no function gets two pasts.
pub(crate) fn successors<'old, 'new>(
    gone: &Bodies<'old>,
    arrived: &Bodies<'new>,
    may_pair: impl Fn(Name<'old>, Name<'new>) -> bool,
) -> BTreeMap<Name<'old>, Name<'new>> {
    let mut candidates = Vec::new();
    for (&old, before) in gone {
        for (&new, after) in arrived.iter().filter(|(new, _)| may_pair(old, **new)) {
            let shared = before.sites.iter().filter(|it| after.sites.contains(it));
            let evidence = (
                before.hash == after.hash,
                before.shape.is_some() && before.shape == after.shape,
                without_modules(old.1) == without_modules(new.1),
                shared.count(),
            );
            if evidence != (false, false, false, 0) {
                let distance =
                    strsim::levenshtein(old.1, new.1) + strsim::levenshtein(old.0, new.0);
                candidates.push((std::cmp::Reverse(evidence), distance, old, new));
            }
        }
    }
    candidates.sort();
    let mut pairs = BTreeMap::new();
    let mut taken = BTreeSet::new();
    for (_, _, old, new) in candidates {
        if !pairs.contains_key(&old) && taken.insert(new) {
            pairs.insert(old, new);
        }
    }
    pairs
}

/// `Interval::join` for `domain::Interval::join`, and `join` for `domain::join`.
pub(crate) fn without_modules(mut path: &str) -> &str {
    let is_module =
        |name: &str| name.starts_with(|first: char| first.is_lowercase() || first == '_');
    while let Some((_, rest)) = path.split_once("::").filter(|(first, _)| is_module(first)) {
        path = rest;
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    fn follow(
        gone: &[(&'static str, &'static str)],
        arrived: &[(&'static str, &'static str)],
    ) -> Vec<(&'static str, &'static str)> {
        let bodies = |functions: &[(&'static str, &'static str)]| -> Bodies<'static> {
            let body = |hash| Body {
                hash,
                ..Body::default()
            };
            functions
                .iter()
                .map(|&(path, hash)| (("p", path), body(hash)))
                .collect()
        };
        let pairs = successors(&bodies(gone), &bodies(arrived), |_, _| true);
        pairs.into_iter().map(|(old, new)| (old.1, new.1)).collect()
    }

    #[test]
    fn twins_that_move_together_keep_their_own_pasts() {
        let pairs = follow(
            &[("a::Left::join", "1"), ("a::Right::join", "1")],
            &[("b::Right::join", "1"), ("z::Left::join", "1")],
        );
        assert_eq!(
            pairs,
            [
                ("a::Left::join", "z::Left::join"),
                ("a::Right::join", "b::Right::join")
            ]
        );
    }

    #[test]
    fn the_same_body_outweighs_the_same_name() {
        let pairs = follow(
            &[("a::T::join", "1")],
            &[("b::T::join", "2"), ("b::U::merge", "1")],
        );
        assert_eq!(pairs, [("a::T::join", "b::U::merge")]);
    }

    #[test]
    fn an_unrelated_function_is_no_successor() {
        assert_eq!(follow(&[("T::join", "1")], &[("U::join", "2")]), []);
    }
}
