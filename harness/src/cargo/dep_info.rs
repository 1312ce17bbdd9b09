//! Reads the records in which rustc and cargo list the files and variables that a build depended on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use walkdir::{DirEntry, WalkDir};

use super::build::Build;
use super::command::Cargo;
use crate::cache::BuildInputs;
use crate::checkout::Worktree;
use crate::git::with_includes;

/// The variables that the crates compiled into `target` since `started` have read.
pub(crate) fn variables_read_since(target: &Path, started: SystemTime) -> BTreeSet<String> {
    let is_new = |file: &PathBuf| {
        let modified = file.metadata().and_then(|found| found.modified());
        modified.is_ok_and(|time| time >= started)
    };
    let texts = dep_info_files(target)
        .filter(is_new)
        .flat_map(fs::read_to_string);
    texts
        .flat_map(|text| Vec::from_iter(variables_in(&text)))
        .collect()
}

/// What `build` read that the snapshot does not hold. Records of earlier builds may add more.
pub(crate) fn build_inputs(cargo: &Cargo, worktree: &Worktree, build: &Build) -> BuildInputs {
    let mut paths = build.package_folders.clone();
    let mut variables = BTreeSet::new();
    for text in dep_info_files(&worktree.target).flat_map(fs::read_to_string) {
        variables.extend(variables_in(&text));
        // Each file that was read has a line `PATH:`.
        let files = text.lines().filter_map(|line| line.strip_suffix(':'));
        paths.extend(files.map(|file| worktree.workspace.join(file.replace("\\ ", " "))));
    }
    for (package, out_dir) in &build.build_scripts {
        let printed = fs::read_to_string(out_dir.with_file_name("output")).unwrap_or_default();
        let instructions = printed
            .lines()
            .filter_map(|line| line.strip_prefix("cargo:"));
        for instruction in instructions.filter_map(|it| it.trim_start_matches(':').split_once('='))
        {
            match instruction {
                ("rerun-if-changed", path) => drop(paths.insert(package.join(path))),
                ("rerun-if-env-changed", name) => drop(variables.insert(name.to_owned())),
                _ => {}
            }
        }
    }
    let toolchain = cargo.toolchain;
    let tools = toolchain
        .wrapper
        .iter()
        .chain(&toolchain.runner)
        .map(PathBuf::from);
    paths.extend(tools.filter(|it| it.is_absolute() && it.is_file()));
    let configs = cargo.arguments.values_of("--config").into_iter();
    paths.extend(with_includes(configs.map(|it| worktree.workspace.join(it))));

    // The lock file pins what cargo downloads.
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo_home =
        cargo_home.unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cargo"));
    let cargo_home = cargo_home.canonicalize().unwrap_or(cargo_home);
    let known = [
        cargo.slot.clone(),
        cargo_home.join("registry"),
        cargo_home.join("git"),
    ];
    let is_unknown = |path: &PathBuf| {
        !known
            .iter()
            .any(|it| path.starts_with(it) || it.starts_with(path))
    };
    let real = paths
        .into_iter()
        .map(|path| path.canonicalize().unwrap_or(path));
    variables.retain(|name| !name.starts_with("MUTATE_"));
    BuildInputs {
        paths: real.filter(is_unknown).collect(),
        variables,
    }
}

fn dep_info_files(target: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let may_hold_some = |entry: &DirEntry| {
        !matches!(
            entry.file_name().to_str(),
            Some("incremental" | ".fingerprint")
        )
    };
    let entries = WalkDir::new(target).into_iter().filter_entry(may_hold_some);
    let files = entries.flatten().map(DirEntry::into_path);
    files.filter(|path| path.extension().is_some_and(|extension| extension == "d"))
}

fn variables_in(dep_info: &str) -> impl Iterator<Item = String> {
    let settings = dep_info
        .lines()
        .filter_map(|line| line.strip_prefix("# env-dep:"));
    settings
        .filter_map(|setting| setting.split('=').next())
        .map(str::to_owned)
}
