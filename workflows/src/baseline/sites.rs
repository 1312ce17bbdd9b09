//! Today's mutants as a review remembers them: by the shape of their site and of their function.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};

use mutate_model::{Mutant, Review};
use mutate_operators::Discovery;

use super::entry::{Entry, Site};
use crate::renames::{Name, name_of};
use crate::shapes::Shapes;

/// More twins than this are only counted, so that a baseline does not grow with their square.
const MOST_NAMED_TWINS: usize = 8;

pub(super) struct Sites<'a> {
    pub(super) shapes: Shapes<'a>,
    pub(super) functions: BTreeMap<Name<'a>, MutatedFunction<'a>>,
    by_body_shape: OnceCell<HashMap<String, Vec<Name<'a>>>>,
}

#[derive(Default)]
pub(super) struct MutatedFunction<'a> {
    pub(super) mutants: Vec<&'a Mutant>,
    sites: OnceCell<Vec<(&'a Mutant, Site)>>,
}

impl<'a> Sites<'a> {
    pub(super) fn of(discovery: &'a Discovery) -> Self {
        let mut functions: BTreeMap<Name, MutatedFunction> = BTreeMap::new();
        for mutant in &discovery.mutants {
            functions
                .entry(name_of(mutant))
                .or_default()
                .mutants
                .push(mutant);
        }
        Self {
            shapes: Shapes::of(discovery),
            functions,
            by_body_shape: OnceCell::new(),
        }
    }

    pub(super) fn in_function<'s>(
        &'s self,
        function: &'s MutatedFunction<'a>,
    ) -> &'s [(&'a Mutant, Site)] {
        function.sites.get_or_init(|| {
            let mut counts: HashMap<String, usize> = HashMap::new();
            let mut sites = Vec::new();
            for &mutant in &function.mutants {
                if let Some(shape) = self.shapes.site(mutant) {
                    let count = counts.entry(shape.hash.clone()).or_default();
                    *count += 1;
                    sites.push((
                        mutant,
                        Site {
                            shape: shape.hash,
                            names: shape.names,
                            position: (*count, 0),
                        },
                    ));
                }
            }
            for (_, site) in &mut sites {
                site.position.1 = counts[&site.shape];
            }
            sites
        })
    }

    /// The mutated functions, by the shape of their bodies.
    pub(super) fn by_body_shape(&self) -> &HashMap<String, Vec<Name<'a>>> {
        self.by_body_shape.get_or_init(|| {
            let mut functions: HashMap<String, Vec<Name>> = HashMap::new();
            for &name in self.functions.keys() {
                if let Some(body) = self.shapes.body(name) {
                    functions.entry(body.hash).or_default().push(name);
                }
            }
            functions
        })
    }

    /// A review of `mutant`. It has a site only if the function is still as it was judged.
    pub(super) fn entry(&self, mutant: &Mutant, review: Review) -> Entry {
        let mut entry = Entry::new(mutant, review);
        let sites = self
            .functions
            .get(&name_of(mutant))
            .map_or(&[][..], |it| self.in_function(it));
        let today = sites
            .iter()
            .find(|(it, _)| it.id == mutant.id && it.body_hash == mutant.body_hash);
        let Some(((_, site), body)) = today.zip(self.shapes.body(name_of(mutant))) else {
            return entry;
        };
        let alike = &self.by_body_shape()[&body.hash];
        match alike.len() - 1 {
            0..=MOST_NAMED_TWINS => {
                let twins = alike.iter().filter(|name| **name != name_of(mutant));
                entry.twins = twins.map(|name| spelled(*name)).collect();
            }
            count => entry.twin_count = Some(count),
        }
        (entry.site, entry.body_shape) = (Some(site.clone()), Some(body.hash));
        entry
    }
}

pub(super) fn spelled((package, function): Name) -> String {
    format!("{package}::{function}")
}
