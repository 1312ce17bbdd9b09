//! Pairs the base's mutants with the working tree's, and finds those that were lost on the way.

use std::collections::{BTreeMap, BTreeSet};

use mutate_model::{Mutant, MutantId};
use mutate_operators::{Discovery, Place};

use crate::renames::{Bodies, Name, bodies_of, name_of, successors};

#[derive(Default)]
pub(super) struct Pairing<'a> {
    /// For a mutant of the working tree, what it was at the base.
    pub(super) pasts: BTreeMap<&'a MutantId, &'a Mutant>,
    /// The base's mutants that have no heir although their function and field remain, each placed
    /// where its function is now.
    pub(super) lost: Vec<Mutant>,
}

/// Signs that two mutants of one function and operator are the same, from the surest down.
/// The site comes before the ordinal, which shifts when an equal site is added above.
const LIKENESSES: [fn(&Mutant, &Mutant) -> bool; 6] = [
    |old, new| same_fault(old, new) && old.site_hash == new.site_hash && old.ordinal == new.ordinal,
    |old, new| same_fault(old, new) && old.site_hash == new.site_hash,
    same_fault,
    |old, new| old.variant == new.variant && old.site_hash == new.site_hash,
    |old, new| old.target == new.target,
    // A rewrite may rename operands and arms, but no other mutant stands in for a field's.
    |old, _| !is_about_a_field(old),
];

fn same_fault(old: &Mutant, new: &Mutant) -> bool {
    (&old.variant, &old.target) == (&new.variant, &new.target)
}

fn is_about_a_field(mutant: &Mutant) -> bool {
    mutant.variant.starts_with("field")
}

pub(super) fn pair<'a>(base: &'a Discovery, head: &'a Discovery) -> Pairing<'a> {
    let places = places_now(base, head);
    let now = |old: &'a Mutant| places.get(&name_of(old));
    let mut by_function: BTreeMap<Name, Vec<&Mutant>> = BTreeMap::new();
    for mutant in &head.mutants {
        by_function.entry(name_of(mutant)).or_default().push(mutant);
    }

    let mut pairing = Pairing::default();
    let mut unpaired: Vec<&Mutant> = base.mutants.iter().collect();
    for is_like in LIKENESSES {
        unpaired.retain(|old| {
            let heirs =
                now(old).and_then(|place| by_function.get(&(place.package, place.function)));
            let heirs = heirs.into_iter().flatten().copied();
            !pairing.claim(old, heirs.filter(|new| is_like(old, new)))
        });
    }
    // Code that was cut out into another function takes its mutants along.
    unpaired.retain(|old| {
        let is_same_site = |new: &&Mutant| same_fault(old, new) && old.site_hash == new.site_hash;
        !pairing.claim(old, head.mutants.iter().filter(is_same_site))
    });

    unpaired.retain(|old| !now(old).is_some_and(|place| is_absorbed(old, place, head)));
    let lost = unpaired
        .into_iter()
        .filter_map(|old| lost_at(old, now(old)?, base, head));
    pairing.lost = lost.collect();
    pairing
}

impl<'a> Pairing<'a> {
    /// Makes `old` the past of the first of `heirs` that has none.
    fn claim(&mut self, old: &'a Mutant, mut heirs: impl Iterator<Item = &'a Mutant>) -> bool {
        let heir =
            heirs.find(|new| new.operator == old.operator && !self.pasts.contains_key(&new.id));
        heir.map(|heir| self.pasts.insert(&heir.id, old)).is_some()
    }
}

/// Where each of the base's mutated functions is now, unless it was deleted.
fn places_now<'a>(base: &'a Discovery, head: &'a Discovery) -> BTreeMap<Name<'a>, Place<'a>> {
    let name = |place: &Place<'a>| (place.package, place.function);
    let before: BTreeSet<Name> = base.places().map(|place| name(&place)).collect();
    let mut places: BTreeMap<Name, Place> =
        head.places().map(|place| (name(&place), place)).collect();
    let mut gone = bodies_of(&base.mutants);
    gone.retain(|name, _| !places.contains_key(name));
    if gone.is_empty() {
        return places;
    }

    let new_names = places.keys().filter(|name| !before.contains(*name));
    let hashes: Vec<(Name, String)> = new_names
        .filter_map(|&name| Some((name, head.body_hash(name.0, name.1)?)))
        .collect();
    let mut mutated = bodies_of(&head.mutants);
    let mut arrived = Bodies::new();
    for (name, hash) in &hashes {
        arrived
            .entry(*name)
            .or_insert(mutated.remove(name).unwrap_or_default())
            .hash = hash;
    }
    let moves = successors(&gone, &arrived, |_, _| true);
    for was in base.places().filter(|was| gone.contains_key(&name(was))) {
        let moved = moves
            .get(&name(&was))
            .and_then(|new| places.get(new).copied());
        places.extend(
            moved
                .or_else(|| head.out_of_sight(&was))
                .map(|place| (name(&was), place)),
        );
    }
    places
}

/// When a product comes down to one field, the mutants of the whole stand for that field's.
fn is_absorbed(old: &Mutant, place: &Place, head: &Discovery) -> bool {
    let is_sibling = |new: &&Mutant| {
        name_of(new) == (place.package, place.function) && new.operator == old.operator
    };
    let siblings: Vec<&Mutant> = head.mutants.iter().filter(is_sibling).collect();
    is_about_a_field(old)
        && !siblings.is_empty()
        && !siblings.into_iter().any(is_about_a_field)
        && head.has_site(place, &old.site_hash)
}

/// Whether the field was declared, on an operand or anywhere, and no longer is.
fn is_field_deleted(old: &Mutant, place: &Place, base: &Discovery, head: &Discovery) -> bool {
    let field = old.target.as_str();
    let in_reach = |tree: &Discovery, (package, function): Name| {
        tree.fields_in_reach(package, function).contains(field)
    };
    match in_reach(base, name_of(old)) && head.has_function(place.package, place.function) {
        true => !in_reach(head, (place.package, place.function)),
        false => base.declares_field(field) && !head.declares_field(field),
    }
}

fn lost_at(old: &Mutant, place: &Place, base: &Discovery, head: &Discovery) -> Option<Mutant> {
    if is_about_a_field(old) && is_field_deleted(old, place, base, head) {
        return None;
    }
    let body_hash = head.body_hash(place.package, place.function);
    Some(Mutant {
        file: place.file.to_owned(),
        line: place.line,
        column: 1,
        end_line: place.line,
        end_column: 1,
        body_hash: body_hash.unwrap_or_default(),
        ..old.clone()
    })
}
