//! Finds the fields that a change has left out of a join.

use mutate_model::{NewUnjoinedField, UnjoinedField};
use mutate_operators::Discovery;

use super::pairing::{Pairing, name_at};
use crate::run::Run;
use crate::shapes::Shapes;

/// Without a base, every unjoined field is new.
pub(super) fn new_fields(run: &Run, base: Option<(&Discovery, &Pairing)>) -> Vec<NewUnjoinedField> {
    let mut fields = Vec::from_iter(&run.discovery.core_inventory().unjoined_fields);
    if let Some((base, pairing)) = base.filter(|_| !fields.is_empty()) {
        let (before, after) = (Shapes::of(base), Shapes::of(run.discovery));
        for old in &base.core_inventory().unjoined_fields {
            let join = pairing
                .places
                .get(&(&old.package, &old.function))
                .map(name_at);
            let is_in_join = |new: &UnjoinedField| join == Some((&new.package, &new.function));
            let same = (fields.iter()).position(|new| {
                new.field == old.field && (is_in_join(new) || new.domain == old.domain)
            });
            let is_renamed = |new: &&UnjoinedField| {
                is_in_join(new)
                    && after.declarations_of(&old.field) < before.declarations_of(&old.field)
                    && after.declarations_of(&new.field) > before.declarations_of(&new.field)
            };
            if let Some(position) = same.or_else(|| fields.iter().position(is_renamed)) {
                fields.remove(position);
            }
        }
    }
    let functions = &run.discovery.core_inventory().functions;
    let describe = |field: &UnjoinedField| {
        let is_gated =
            run.discovery.core().named && functions.iter().any(|it| it.file == field.file);
        NewUnjoinedField::new(field.as_row(String::new()).id, field.clone(), !is_gated)
    };
    fields.retain(|it| {
        run.selector
            .admits_code(&it.package, &it.file, 1..=usize::MAX)
    });
    fields.into_iter().map(describe).collect()
}
