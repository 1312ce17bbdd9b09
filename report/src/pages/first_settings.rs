//! The `mutants.toml` that `mutate init` writes: every entry is a comment, drawn from the inventory.

use std::collections::{BTreeMap, BTreeSet};

use mutate_model::{Inventory, SETTINGS_FORMAT};

use crate::text::toml_string;

/// Longer lists are cut short; `mutate inventory` has them in full.
const PATHS_PER_ROLE: usize = 8;

pub fn first_settings(inventory: &Inventory) -> String {
    let analyzers = inventory.packages.iter().filter(|package| package.analyzer);
    let packages: Vec<_> = analyzers
        .map(|package| toml_string(&package.name))
        .collect();
    let packages = packages.join(", ");
    let near = inventory
        .skipped
        .iter()
        .filter_map(|skipped| skipped.assign.as_ref());
    let assign = table(near.map(|assign| (assign.role, assign.function.as_str())));
    let deny = table(
        inventory
            .roles
            .iter()
            .map(|role| (role.role, role.function.as_str())),
    );
    let function = toml_string(
        inventory
            .roles
            .first()
            .map_or("State::join", |role| &role.function),
    );
    format!(
        r#"# Settings for mutate. As written they change nothing: take the `#` off what you need.
format = {SETTINGS_FORMAT}

# The packages to take mutants from, and the files to leave alone.
# packages = [{packages}]
# exclude = ["src/generated/**"]

# The oracle suite: arguments for `cargo test`, and the features to build with.
[suite]
# args = ["--lib"]
# features = []

# Roles that detection missed. The functions here, if any, came close.
[assign]
{assign}
# Roles that detection got wrong; `any` stands for every role. These were found.
[deny]
{deny}
# Your own words for what mutate looks for.
[vocabulary]
# join = ["blend"]

# A fault of your own: `find` must occur once in the function, white space aside.
# [[mutant]]
# function = {function}
# operator = "join-drop"
# find = "self.live | other.live"
# replace = "self.live"
# description = "the join ignores `live` of `other`"
"#
    )
}

/// One commented list of functions for each role.
fn table<'a>(entries: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let mut by_role: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (role, function) in entries {
        by_role.entry(role).or_default().insert(function);
    }
    let list = |(role, functions): (&str, BTreeSet<&str>)| {
        let lines: String = functions
            .iter()
            .take(PATHS_PER_ROLE)
            .map(|function| format!("#     {},\n", toml_string(function)))
            .collect();
        let rest = functions.len().saturating_sub(PATHS_PER_ROLE);
        let more = if rest > 0 {
            format!("#     # and {rest} more: see `mutate inventory`\n")
        } else {
            String::new()
        };
        format!("# {role} = [\n{lines}{more}# ]\n")
    };
    by_role.into_iter().map(list).collect()
}
