//! `mutate list`: the mutants that a filter chooses, with nothing built.

use std::path::Path;

use mutate_model::{Core, Event, Mutant};
use mutate_operators::Discovery;

use crate::error::Result;
use crate::project::{MutantFilter, Project, texts_of};

pub struct Listing {
    discovery: Discovery,
    mutants: Vec<Mutant>,
}

pub fn list_mutants(
    project: &Project,
    filter: &MutantFilter,
    observer: &dyn Fn(Event),
) -> Result<Listing> {
    let selector = filter.selector(project)?;
    let discovery = selector.discover(project, observer)?;
    let mut mutants = selector.choose(&discovery.mutants)?;
    mutants.retain(|mutant| filter.is_in_shard(mutant));
    Ok(Listing { discovery, mutants })
}

impl Listing {
    pub fn mutants(&self) -> &[Mutant] {
        &self.mutants
    }

    pub fn core(&self) -> Option<&Core> {
        Some(self.discovery.core())
    }

    /// Each mutant with its patch.
    pub fn diffs(&self) -> Result<Vec<(Mutant, String)>> {
        let with_patch = |mutant: &Mutant| {
            let (pristine, mutated) = texts_of(mutant, &self.discovery);
            let patch = mutate_harness::diff(Path::new(&mutant.file), pristine, &mutated)?;
            Ok((mutant.clone(), String::from_utf8_lossy(&patch).into_owned()))
        };
        self.mutants.iter().map(with_patch).collect()
    }
}
