//! Finds the files that configure cargo and rustup for a workspace, so that a snapshot holds them.

use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

const CARGO_CONFIGS: [&str; 2] = [".cargo/config", ".cargo/config.toml"];
const TOOLCHAIN_FILES: [&str; 2] = ["rust-toolchain", "rust-toolchain.toml"];

/// The settings files in `folder`, and those that they include.
pub(super) fn settings_in(folder: &Path) -> Vec<PathBuf> {
    let configs = with_includes(CARGO_CONFIGS.map(|name| folder.join(name)));
    let toolchains = TOOLCHAIN_FILES.iter().map(|name| folder.join(name));
    configs
        .into_iter()
        .chain(toolchains.filter(|it| it.is_file()))
        .collect()
}

/// Those of the cargo configuration files `configs` that exist, and every file that they include.
pub(crate) fn with_includes(configs: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut found: Vec<PathBuf> = configs.into_iter().filter(|it| it.is_file()).collect();
    let mut next = 0;
    while let Some(config) = found.get(next).cloned() {
        next += 1;
        let table = read(&config);
        for entry in table
            .get("include")
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
        {
            let name = entry
                .get("path")
                .unwrap_or(entry)
                .as_str()
                .unwrap_or_default();
            let included = config.with_file_name(name).canonicalize().ok();
            found.extend(included.filter(|it| it.is_file() && !found.contains(it)));
        }
    }
    found
}

/// The packages that `[patch]` or `paths` in cargo's configuration takes from a relative path.
pub(super) fn relative_overrides(workspace: &Path) -> Vec<PathBuf> {
    let mut packages = Vec::new();
    for config in workspace.ancestors().flat_map(settings_in) {
        let table = read(&config);
        let registries = table
            .get("patch")
            .and_then(Value::as_table)
            .into_iter()
            .flatten();
        let patches = registries.filter_map(|(_, it)| it.as_table()).flatten();
        let paths = table
            .get("paths")
            .and_then(Value::as_array)
            .into_iter()
            .flatten();
        let named = patches
            .filter_map(|(_, patch)| patch.get("path"))
            .chain(paths);
        let relative = named
            .filter_map(Value::as_str)
            .filter(|it| Path::new(it).is_relative());
        // Cargo resolves them from the directory above the one that holds the file.
        let base = config.ancestors().nth(2).unwrap_or(&config);
        packages.extend(relative.filter_map(|it| base.join(it).canonicalize().ok()));
    }
    packages
}

/// Cargo reports a file that does not parse.
fn read(config: &Path) -> Table {
    let text = fs::read_to_string(config).unwrap_or_default();
    text.parse().unwrap_or_default()
}
