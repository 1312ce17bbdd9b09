//! The table of `mutate list`.

use std::collections::BTreeSet;

use mutate_model::{Mutant, Tier};

use crate::content::wording::{operator_and_tier, short_name};
use crate::text::grid::{self, Entry};
use crate::text::{Style, counted};

/// A row for each mutant, without verdicts.
pub fn listing(mutants: &[Mutant], style: Style) -> String {
    if mutants.is_empty() {
        return "No mutants. `mutate inventory` says what was looked for.\n".to_owned();
    }
    let rows: Vec<_> = mutants.iter().map(row).collect();
    let distinct = |part: fn(&Mutant) -> &String| mutants.iter().map(part).collect::<BTreeSet<_>>();
    let tiers = match mutants.iter().filter(|it| it.tier() == Tier::Wide).count() {
        0 => String::new(),
        wide => format!(": {} named and {wide} wide", mutants.len() - wide),
    };
    format!(
        "{}\n{} of {} in {}{tiers}.\n",
        grid::prose(["Mutant", "Place, and what is now wrong"], &rows, style),
        counted(mutants.len(), "mutant"),
        counted(distinct(|mutant| &mutant.operator).len(), "operator"),
        counted(distinct(|mutant| &mutant.function).len(), "function"),
    )
}

fn row(mutant: &Mutant) -> [Entry; 2] {
    let function = short_name(&mutant.function);
    let site = format!("{}:{} {function}", mutant.file, mutant.line);
    let fault = Entry {
        points: Vec::from_iter(mutant.note.iter().map(|note| format!("Note: {note}"))),
        ..Entry::of([&site, &mutant.description])
    };
    let identity = Entry::of([mutant.id.to_string(), operator_and_tier(mutant)]);
    [identity, fault]
}
