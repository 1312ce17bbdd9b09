//! Asks cargo what a build reads and writes beside the workspace's own files.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, MetadataCommand};

use super::manifests::MANIFEST;
use crate::error::{Error, Result};

pub(super) struct BuildInputs {
    pub(super) target_directory: PathBuf,
    /// The directories of the packages that the workspace reaches by a path, and of their workspaces.
    pub(super) path_dependencies: Vec<PathBuf>,
}

impl BuildInputs {
    pub(super) fn of(workspace: &Path) -> Result<Self> {
        let metadata = read_metadata(workspace)?;
        Ok(Self {
            target_directory: metadata.target_directory.clone().into(),
            path_dependencies: path_dependencies(metadata),
        })
    }
}

fn path_dependencies(metadata: Metadata) -> Vec<PathBuf> {
    let mut found: BTreeSet<PathBuf> = BTreeSet::new();
    let mut read: BTreeSet<PathBuf> = BTreeSet::new();
    let mut waiting = vec![metadata];
    while let Some(metadata) = waiting.pop() {
        let packages = || metadata.packages.iter();
        read.extend(packages().filter_map(|it| Some(it.manifest_path.parent()?.into())));
        let dependencies = packages().flat_map(|package| &package.dependencies);
        let paths = dependencies.filter_map(|it| it.path.clone().map(PathBuf::from));
        for path in paths.chain(patches(metadata.workspace_root.as_std_path())) {
            if read.insert(path.clone()) {
                // The build will say what is wrong with a manifest that cannot be read.
                let outer = read_metadata(&path).ok();
                found.extend(outer.iter().map(|it| it.workspace_root.clone().into()));
                found.insert(path);
                waiting.extend(outer);
            }
        }
    }
    found.into_iter().collect()
}

/// The directories named under `[patch]`, which cargo's metadata leaves out.
fn patches(workspace: &Path) -> Vec<PathBuf> {
    let manifest: toml::Table = fs::read_to_string(workspace.join(MANIFEST))
        .unwrap_or_default()
        .parse()
        .unwrap_or_default();
    let sources = manifest
        .get("patch")
        .and_then(toml::Value::as_table)
        .into_iter()
        .flat_map(toml::Table::values);
    let patches = sources
        .filter_map(toml::Value::as_table)
        .flat_map(toml::Table::values);
    patches
        .filter_map(|patch| {
            workspace
                .join(patch.get("path")?.as_str()?)
                .canonicalize()
                .ok()
        })
        .collect()
}

/// Without dependencies, cargo neither writes a lock file nor needs the network.
fn read_metadata(folder: &Path) -> Result<Metadata> {
    let read = MetadataCommand::new()
        .cargo_path("cargo")
        .current_dir(folder)
        .no_deps()
        .exec();
    read.map_err(|error| match error {
        cargo_metadata::Error::CargoMetadata { stderr } if stderr.contains("toolchain") => Error::Manifest(format!(
            "{}\nInstall the toolchain that the project pins, or set RUSTUP_TOOLCHAIN to one that you have.",
            stderr.trim()
        )),
        cargo_metadata::Error::CargoMetadata { stderr } => Error::Manifest(stderr.trim().to_owned()),
        other => Error::Manifest(format!("{other}\nIs cargo on the PATH?")),
    })
}
