//! Pairs the base's mutants with the working tree's, and finds those that were lost on the way.

use std::collections::{BTreeMap, BTreeSet};

use mutate_model::{Mutant, MutantId, Tier};
use mutate_operators::{Discovery, Place};

use crate::renames::{Bodies, Name, bodies_of, name_of, successors};
use crate::shapes::Shapes;

#[derive(Default)]
pub(super) struct Pairing<'a> {
    /// For a mutant of the working tree, what it was at the base.
    pub(super) pasts: BTreeMap<&'a MutantId, &'a Mutant>,
    /// Those of the working tree's mutants whose site differs from their past's only by renames.
    renamed: BTreeSet<&'a MutantId>,
    /// Where each of the base's functions is now, unless it was deleted.
    pub(super) places: BTreeMap<Name<'a>, Place<'a>>,
    /// The working tree's functions that the base had too, but for layout and renames.
    pub(super) unedited: BTreeSet<Name<'a>>,
    /// The base's named mutants that are gone although their function and field remain, each placed
    /// where its function is now.
    pub(super) lost: Vec<Mutant>,
    /// The unedited functions that lost named mutants, because a new name hides their role.
    pub(super) unrecognised: BTreeSet<&'a str>,
}

type Likeness = fn(&Mutant, &Mutant) -> bool;

/// Signs that two mutants of one function and operator are the same, from the surest down.
/// The site comes before the ordinal, which shifts when an equal site is added above.
const AT_THE_SAME_SITE: [Likeness; 2] = [
    |old, new| same_fault(old, new) && old.site_hash == new.site_hash && old.ordinal == new.ordinal,
    |old, new| same_fault(old, new) && old.site_hash == new.site_hash,
];
const AFTER_AN_EDIT: [Likeness; 4] = [
    same_fault,
    |old, new| old.variant == new.variant && old.site_hash == new.site_hash,
    |old, new| are_named(old, new) && old.target == new.target,
    // A rewrite may rename operands and arms, but no other mutant stands in for a field's.
    |old, new| are_named(old, new) && !is_about_a_field(old),
];

fn are_named(old: &Mutant, new: &Mutant) -> bool {
    old.tier() == Tier::Named && new.tier() == Tier::Named
}

fn same_fault(old: &Mutant, new: &Mutant) -> bool {
    (&old.variant, &old.target) == (&new.variant, &new.target)
}

fn is_about_a_field(mutant: &Mutant) -> bool {
    mutant.variant.starts_with("field")
}

pub(super) fn pair<'a>(base: &'a Discovery, head: &'a Discovery) -> Pairing<'a> {
    let (before, after) = (Shapes::of(base), Shapes::of(head));
    let mut pairing = Pairing {
        places: places_now(base, head, &before, &after),
        ..Pairing::default()
    };
    let texts: BTreeMap<&str, &str> = texts_of(base).collect();
    let same_files: BTreeSet<&str> = (texts_of(head)
        .filter(|(file, text)| texts.get(file) == Some(text)))
    .map(|(file, _)| file)
    .collect();
    for was in base.places() {
        let Some(place) = pairing.places.get(&name_at(&was)) else {
            continue;
        };
        let is_renamed = || {
            let bodies = before.body(name_at(&was)).zip(after.body(name_at(place)));
            bodies.is_some_and(|(old, new)| after.is_renamed(&old, &new, name_at(place)))
        };
        if (was.file == place.file && same_files.contains(was.file)) || is_renamed() {
            pairing.unedited.insert(name_at(place));
        }
    }

    let mut by_function: BTreeMap<Name, Vec<&Mutant>> = BTreeMap::new();
    for mutant in &head.mutants {
        by_function.entry(name_of(mutant)).or_default().push(mutant);
    }
    let places = pairing.places.clone();
    let now = |old: &'a Mutant| places.get(&name_of(old));
    let successors_of = |old: &'a Mutant| {
        let in_its_function = now(old).and_then(|place| by_function.get(&name_at(place)));
        in_its_function.into_iter().flatten().copied()
    };
    let mut unpaired: Vec<&Mutant> = base.mutants.iter().collect();
    let pair_by = |pairing: &mut Pairing<'a>, unpaired: &mut Vec<&'a Mutant>, is_like: Likeness| {
        unpaired.retain(|old| {
            let alike =
                successors_of(old).filter(|new| new.operator == old.operator && is_like(old, new));
            pairing.claim(old, alike).is_none()
        });
    };
    for is_like in AT_THE_SAME_SITE {
        pair_by(&mut pairing, &mut unpaired, is_like);
    }
    let mut sites = BTreeMap::new();
    unpaired.retain(|old| {
        let Some(site) = before.site(old) else {
            return true;
        };
        let is_renamed = |new: &&'a Mutant| {
            let today = sites.entry(&new.id).or_insert_with(|| after.site(new));
            (today.as_ref()).is_some_and(|today| after.is_renamed(&site, today, name_of(new)))
        };
        let claimed = pairing.claim(old, successors_of(old).filter(is_renamed));
        pairing.renamed.extend(claimed);
        claimed.is_none()
    });
    for is_like in AFTER_AN_EDIT {
        pair_by(&mut pairing, &mut unpaired, is_like);
    }
    // Code that was cut out into another function takes its mutants along.
    let mut by_site: BTreeMap<&str, Vec<&Mutant>> = BTreeMap::new();
    for mutant in &head.mutants {
        by_site.entry(&mutant.site_hash).or_default().push(mutant);
    }
    unpaired.retain(|old| {
        let at_its_site = by_site
            .get(old.site_hash.as_str())
            .into_iter()
            .flatten()
            .copied();
        let alike = at_its_site.filter(|new| new.operator == old.operator && same_fault(old, new));
        pairing.claim(old, alike).is_none()
    });

    for old in unpaired.into_iter().filter(|old| old.tier() == Tier::Named) {
        match now(old) {
            Some(place) if is_absorbed(old, place, head) => {}
            Some(place)
                if pairing.unedited.contains(&name_at(place))
                    && !same_files.contains(place.file) =>
            {
                pairing.unrecognised.insert(place.function);
            }
            Some(place) => pairing.lost.extend(lost_at(old, place, base, head)),
            None => {}
        }
    }
    pairing
}

impl<'a> Pairing<'a> {
    /// Makes `old` the past of the first of `candidates` that has none, and returns that one's id.
    fn claim(
        &mut self,
        old: &'a Mutant,
        mut candidates: impl Iterator<Item = &'a Mutant>,
    ) -> Option<&'a MutantId> {
        let id = &candidates.find(|new| !self.pasts.contains_key(&new.id))?.id;
        self.pasts.insert(id, old);
        Some(id)
    }

    /// Whether the mutant's site is not the same as at the base, renames aside.
    pub(super) fn is_site_edited(&self, new: &Mutant) -> bool {
        let has_the_same_site = |old: &&Mutant| old.site_hash == new.site_hash;
        !self.pasts.get(&new.id).is_some_and(has_the_same_site)
            && !self.renamed.contains(&new.id)
            && !self.unedited.contains(&name_of(new))
    }
}

fn texts_of(tree: &Discovery) -> impl Iterator<Item = (&str, &str)> {
    (tree.workspace().files.iter()).map(|file| (file.path.as_str(), file.text.as_str()))
}

pub(super) fn name_at<'a>(place: &Place<'a>) -> Name<'a> {
    (place.package, place.function)
}

fn places_now<'a>(
    base: &'a Discovery,
    head: &'a Discovery,
    before: &Shapes,
    after: &Shapes,
) -> BTreeMap<Name<'a>, Place<'a>> {
    let mut places: BTreeMap<Name, Place> = head
        .places()
        .map(|place| (name_at(&place), place))
        .collect();
    let old_names: BTreeSet<Name> = base.places().map(|place| name_at(&place)).collect();
    let hashes = |tree: &Discovery, names: &mut dyn Iterator<Item = &Name<'a>>| {
        Vec::from_iter(names.filter_map(|&name| Some((name, tree.body_hash(name.0, name.1)?))))
    };
    let gone = hashes(
        base,
        &mut old_names.iter().filter(|name| !places.contains_key(*name)),
    );
    let arrived = hashes(
        head,
        &mut places.keys().filter(|name| !old_names.contains(*name)),
    );
    let gone_bodies = described(&gone, base, before);
    let moves = successors(&gone_bodies, &described(&arrived, head, after), |_, _| true);
    for was in base
        .places()
        .filter(|was| gone_bodies.contains_key(&name_at(was)))
    {
        let moved = moves
            .get(&name_at(&was))
            .and_then(|new| places.get(new).copied());
        places.extend(
            (moved.or_else(|| head.out_of_sight(&was))).map(|place| (name_at(&was), place)),
        );
    }
    places
}

fn described<'a>(
    hashes: &'a [(Name<'a>, String)],
    tree: &'a Discovery,
    shapes: &Shapes,
) -> Bodies<'a> {
    let mut mutated = bodies_of(&tree.mutants);
    let describe = |(name, hash): &'a (Name, String)| {
        let mut body = mutated.remove(name).unwrap_or_default();
        (body.hash, body.shape) = (hash, shapes.body(*name).map(|shape| shape.hash));
        (*name, body)
    };
    hashes.iter().map(describe).collect()
}

/// When a product comes down to one field, the mutants of the whole stand for that field's.
fn is_absorbed(old: &Mutant, place: &Place, head: &Discovery) -> bool {
    let is_sibling = |new: &&Mutant| {
        name_of(new) == (place.package, place.function)
            && new.operator == old.operator
            && are_named(old, new)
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
