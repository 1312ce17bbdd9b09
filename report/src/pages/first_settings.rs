//! The `mutants.toml` that `mutate init` writes: every entry is a comment, drawn from the inventory.

use std::collections::{BTreeMap, BTreeSet};

use mutate_model::{Core, CoreInventory, Inventory, SETTINGS_FORMAT};

use crate::text::toml_string;

/// Longer lists are cut short; `mutate inventory` has them in full.
const PATHS_PER_ROLE: usize = 8;

/// The text of the file.
pub fn first_settings_with_core(inventory: &Inventory, core: &CoreInventory) -> String {
    let core = core_entry(&core.core);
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
        r#"# Settings for mutate. As written they change nothing: remove the `#` from the lines that you need.
format = {SETTINGS_FORMAT}

# The core is the code that does the analysis: files, directories or globs. Wide mutants are made
# there. While it is only guessed they are advisory; once you name it, they can fail a run.
{core}
# The packages to take mutants from, and the files to leave alone.
# packages = [{packages}]
# exclude = ["src/generated/**"]

# The tests to run: arguments for `cargo test`, and the features to build with.
[suite]
# args = ["--lib"]
# features = []

# Give a role to a function that mutate did not recognise. Any listed here were near misses.
[assign]
{assign}
# Take a role away from a function; `any` means every role. Those listed here were recognised.
[deny]
{deny}
# Your project's own names for joins, releases and the like.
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

/// The guessed core in full, or else the likeliest places.
fn core_entry(core: &Core) -> String {
    let (comment, paths) = match (&core.paths[..], &core.candidates[..]) {
        ([], []) => (
            "Nothing was guessed, so this is only an example.",
            &["src".to_owned()][..],
        ),
        ([], candidates) => (
            "Nothing was guessed. These are the likeliest places.",
            candidates,
        ),
        (paths, _) => ("This is the guess.", paths),
    };
    let paths: Vec<String> = paths.iter().map(|path| toml_string(path)).collect();
    format!("# {comment}\n# core = [{}]\n", paths.join(", "))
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
