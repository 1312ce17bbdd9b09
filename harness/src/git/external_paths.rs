//! What a build needs from above the snapshot's root: path dependencies, and cargo's and rustup's
//! settings. A worktree gets them as links, in the same layout.

use std::collections::BTreeSet;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::Source;
use super::build_settings::{settings_in, with_includes};
use super::listing::{Listing, files_in};
use crate::cache::children;
use crate::cache::remove;
use crate::error::{IoContext, Result};

#[derive(Clone)]
pub(crate) struct ExternalPaths {
    root: PathBuf,
    /// The folders above the root whose entries are linked, from the nearest up.
    linked: Vec<PathBuf>,
    /// The files outside the root that can change a verdict.
    pub(super) inputs: BTreeSet<PathBuf>,
}

impl ExternalPaths {
    pub(super) fn of(listing: &Listing, source: &Source) -> Result<Self> {
        let root = listing.root.as_path();
        let mut inputs = BTreeSet::new();
        let links = listing.files.iter().filter(|file| file.is_symlink());
        let real = links
            .chain(&source.path_dependencies)
            .filter_map(|path| path.canonicalize().ok());
        for outside in real.filter(|path| !path.starts_with(root)) {
            inputs.extend(files_in(&outside, source)?);
        }
        let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
        let cargo_home =
            cargo_home.unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cargo"));
        let above = || root.ancestors().skip(1);
        // A file inside the root can include one above it.
        let settings = source.workspace.ancestors().flat_map(settings_in);
        let settings: Vec<PathBuf> = settings
            .filter(|file| !file.starts_with(root) && !file.starts_with(&cargo_home))
            .collect();

        let needed = settings
            .iter()
            .chain(&source.path_dependencies)
            .filter(|path| !path.starts_with(root));
        let common_ancestors: BTreeSet<&Path> = needed
            .filter_map(|path| above().find(|folder| path.starts_with(folder)))
            .collect();
        let linked = common_ancestors
            .into_iter()
            .rev()
            .map(Path::to_owned)
            .collect();
        inputs.extend(settings);
        inputs.extend(with_includes(
            ["config", "config.toml"].map(|name| cargo_home.join(name)),
        ));
        inputs.retain(|file| file.is_file() && !file.starts_with(root));
        Ok(Self {
            root: root.to_owned(),
            linked,
            inputs,
        })
    }

    /// Where `path`, the root or a folder above it, stands in a copy of the layout at `mirror`.
    fn place(&self, path: &Path, mirror: &Path) -> PathBuf {
        let top = self
            .linked
            .last()
            .map(PathBuf::as_path)
            .or(self.root.parent());
        mirror.join(
            top.and_then(|top| path.strip_prefix(top).ok())
                .unwrap_or(Path::new("root")),
        )
    }

    pub(crate) fn root_in(&self, mirror: &Path) -> PathBuf {
        self.place(&self.root, mirror)
    }

    /// Makes the links around the root's place in `mirror`, and removes whatever else stands there.
    pub(crate) fn lay_out(&self, mirror: &Path) -> Result<()> {
        let root = self.root_in(mirror);
        let folders: Vec<&Path> = root
            .ancestors()
            .skip(1)
            .take_while(|path| path.starts_with(mirror))
            .collect();
        for folder in folders.into_iter().rev() {
            fs::create_dir_all(folder).context("create", folder)?;
            // A link on the way to the root would lead into the user's own folders.
            let mut strays =
                children(folder).filter(|path| path.is_symlink() || !root.starts_with(path));
            strays.try_for_each(|stray| remove(&stray))?;
        }
        for folder in &self.linked {
            let entries = children(folder)
                .filter(|entry| !self.root.starts_with(entry) && !entry.ends_with(".git"));
            for entry in entries {
                let link = self.place(&entry, mirror);
                symlink(&entry, &link).context("create", link)?;
            }
        }
        Ok(())
    }
}
