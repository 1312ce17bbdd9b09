//! Copies the user's tree, byte for byte, into a commit of a private bare repository.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;
use git2::{FileMode, ObjectType, Oid, Repository};
use mutate_model::digest;

use super::build_settings::relative_overrides;
use super::external_paths::ExternalPaths;
use super::listing::Listing;
use super::{Origin, Source};
use crate::cache::{remove, size_of, write_atomically};
use crate::error::{Error, IoContext, Result};
use crate::process::check_interrupt;

const NO_CONVERSIONS: &str = "* -text -eol -crlf -ident -filter -working-tree-encoding\n";
/// Old snapshots are dropped when they take this much more space than the tree.
const MOST_STALE_BYTES: u64 = 256 << 20;

#[derive(Clone)]
pub(crate) struct Snapshot {
    pub(crate) origin: Origin,
    /// Hash of everything in and around the tree that can change a verdict.
    pub(crate) inputs: String,
    /// From the root.
    pub(crate) empty_directories: BTreeSet<PathBuf>,
    pub(crate) warning: Option<String>,
    pub(crate) repository: PathBuf,
    pub(crate) commit: Oid,
    pub(crate) external_paths: ExternalPaths,
}

impl Snapshot {
    pub(crate) fn take(source: &Source, repository: &Path) -> Result<Self> {
        let mut source = source.clone();
        source
            .path_dependencies
            .extend(relative_overrides(&source.workspace));
        let source = &source;
        let listing = Listing::of(source)?;
        check_interrupt()?;
        let sizes = listing
            .files
            .iter()
            .filter_map(|file| file.symlink_metadata().ok());
        if size_of(repository) > sizes.map(|file| file.len()).sum::<u64>() + MOST_STALE_BYTES {
            remove(repository)?;
        }
        match Self::write(source, &listing, repository) {
            // A run that was killed may have left the repository half made.
            Err(Error::Git(_)) => {
                remove(repository).and_then(|()| Self::write(source, &listing, repository))
            }
            taken => taken,
        }
    }

    fn write(source: &Source, listing: &Listing, folder: &Path) -> Result<Self> {
        // With alternates in place, a write would touch the user's copy of the same object.
        remove(&folder.join("objects/info/alternates"))?;
        let repository = Repository::open_bare(folder).or_else(|_| create(folder))?;
        let mut mentions = Mentions::new()?;
        let mut top = Folder::default();
        for file in &listing.files {
            check_interrupt()?;
            let earlier = source.earlier.as_ref().and_then(|tree| tree.own_file(file));
            let (bytes, mode) = earlier.map_or_else(|| read(file, &listing.root), Ok)?;
            mentions.scan(file, &bytes);
            let path = file.strip_prefix(&listing.root).unwrap_or(file);
            top.insert(path, repository.blob(&bytes)?, mode);
        }
        let tree = top.write(&repository)?;
        let head = || listing.ask_git(&["rev-parse", "--verify", "--quiet", "HEAD"]);
        let revision = source
            .earlier
            .as_ref()
            .map(|tree| tree.commit.clone())
            .or_else(head);
        // The private repository cannot borrow objects with longer ids.
        let parent = revision
            .as_deref()
            .filter(|id| id.len() == tree.to_string().len());
        let commit = commit(&repository, tree, parent)?;
        let tags = share_history(listing, folder, parent.is_some())?;

        let external_paths = ExternalPaths::of(listing, source)?;
        let workspace = source
            .workspace
            .strip_prefix(&listing.root)
            .unwrap_or(Path::new(""));
        let mut inputs = vec![tree.to_string(), workspace.display().to_string()];
        for file in &external_paths.inputs {
            let bytes = fs::read(file).context("read", file)?;
            mentions.scan(file, &bytes);
            inputs.push(digest([file.as_os_str().as_encoded_bytes(), &bytes]));
        }
        let empty_directories = listing.empty_directories(source);
        inputs.push(format!("{empty_directories:?}"));
        inputs.extend(mentions.variables());
        if mentions.asks_git {
            inputs.extend([commit.to_string(), tags]);
        }
        Ok(Self {
            origin: Origin {
                root: listing.root.clone(),
                workspace: workspace.to_owned(),
                revision,
                dirty: listing.is_dirty(source),
                tree: tree.to_string(),
            },
            inputs: digest(inputs),
            empty_directories,
            warning: listing.refusal.as_ref().map(|message| {
                format!(
                    "git refuses to read the repository, so the workspace is copied as a plain \
                     directory, with its ignored files and no revision:\n{message}"
                )
            }),
            repository: folder.to_owned(),
            commit,
            external_paths,
        })
    }

    /// The contents of the file at `path`, from the root, and whether it is executable.
    pub(crate) fn read(&self, path: &Path) -> Result<(Vec<u8>, FileMode)> {
        let repository = Repository::open_bare(&self.repository)?;
        let entry = repository
            .find_commit(self.commit)?
            .tree()?
            .get_path(path)?;
        let modes = [FileMode::BlobExecutable, FileMode::Link];
        let mode = modes
            .into_iter()
            .find(|mode| i32::from(*mode) == entry.filemode());
        let bytes = repository.find_blob(entry.id())?.content().to_owned();
        Ok((bytes, mode.unwrap_or(FileMode::Blob)))
    }
}

fn create(folder: &Path) -> Result<Repository> {
    remove(folder)?;
    let repository = Repository::init_bare(folder)?;
    write_atomically(&folder.join("info/attributes"), NO_CONVERSIONS)?;
    let mut config = repository.config()?;
    config.set_bool("core.symlinks", true)?;
    config.set_bool("core.autocrlf", false)?;
    Ok(repository)
}

fn read(file: &Path, root: &Path) -> Result<(Vec<u8>, FileMode)> {
    let found = file.symlink_metadata().context("read", file)?;
    if found.is_symlink() {
        let target = link_target(file, root)?;
        return Ok((target.into_os_string().into_vec(), FileMode::Link));
    }
    let executable = found.permissions().mode() & 0o100 != 0;
    let mode = if executable {
        FileMode::BlobExecutable
    } else {
        FileMode::Blob
    };
    Ok((fs::read(file).context("read", file)?, mode))
}

/// A link into the tree must stay inside the copy, and a link out of it must keep its target.
fn link_target(link: &Path, root: &Path) -> Result<PathBuf> {
    match link.canonicalize() {
        Ok(real) if real.starts_with(root) => {
            let relative = link
                .parent()
                .and_then(|folder| pathdiff::diff_paths(&real, folder));
            Ok(relative
                .filter(|path| path != Path::new(""))
                .unwrap_or_else(|| ".".into()))
        }
        Ok(real) => Ok(real),
        Err(_) => fs::read_link(link).context("read", link),
    }
}

/// Writes the commit object directly, because its parent is not in this repository yet. The date is
/// fixed, so the same tree always gives the same commit.
pub(super) fn commit(repository: &Repository, tree: Oid, parent: Option<&str>) -> Result<Oid> {
    let parent = parent
        .map(|id| format!("parent {id}\n"))
        .unwrap_or_default();
    let signature = "mutate <> 1700000000 +0000";
    let text =
        format!("tree {tree}\n{parent}author {signature}\ncommitter {signature}\n\nSnapshot\n");
    Ok(repository
        .odb()?
        .write(ObjectType::Commit, text.as_bytes())?)
}

/// Lets `git describe` and `git log` work in a build script. Returns the tags.
fn share_history(listing: &Listing, folder: &Path, has_history: bool) -> Result<String> {
    let ask = |args: &[&str]| listing.ask_git(args).filter(|_| has_history);
    let tags = ask(&["show-ref", "--tags"])
        .map(|tags| tags + "\n")
        .unwrap_or_default();
    write_atomically(&folder.join("packed-refs"), &tags)?;
    remove(&folder.join("shallow"))?;
    if let Some(git_folder) = ask(&["rev-parse", "--git-common-dir"]) {
        let git_folder = listing.root.join(git_folder);
        if let Ok(shallow) = fs::read(git_folder.join("shallow")) {
            write_atomically(&folder.join("shallow"), shallow)?;
        }
        let objects = git_folder.join("objects").into_os_string().into_vec();
        write_atomically(&folder.join("objects/info/alternates"), objects)?;
    }
    Ok(tags)
}

#[derive(Default)]
pub(super) struct Folder {
    files: Vec<(OsString, Oid, FileMode)>,
    folders: BTreeMap<OsString, Folder>,
}

impl Folder {
    pub(super) fn insert(&mut self, path: &Path, blob: Oid, mode: FileMode) {
        let above = path.parent().into_iter().flat_map(Path::iter);
        let folder = above.fold(self, |folder, name| {
            folder.folders.entry(name.to_owned()).or_default()
        });
        folder
            .files
            .push((path.file_name().unwrap_or_default().to_owned(), blob, mode));
    }

    pub(super) fn write(&self, repository: &Repository) -> Result<Oid> {
        let mut tree = repository.treebuilder(None)?;
        for (name, blob, mode) in &self.files {
            tree.insert(name, *blob, i32::from(*mode))?;
        }
        for (name, folder) in &self.folders {
            tree.insert(name, folder.write(repository)?, i32::from(FileMode::Tree))?;
        }
        Ok(tree.write()?)
    }
}

/// The environment variables that the Rust sources name, and whether they may ask git.
struct Mentions {
    variables: Vec<(String, OsString)>,
    /// The quoted name of each variable, then the signs of a use of git.
    finder: AhoCorasick,
    mentioned: BTreeSet<usize>,
    asks_git: bool,
}

impl Mentions {
    const SIGNS_OF_GIT: [&str; 5] = ["\"git\"", ".git/", "git2::", "git_version", "vergen"];

    fn new() -> Result<Self> {
        // The shell sets `_` to the command that it ran, and sources often hold that string.
        let variables = std::env::vars_os()
            .filter(|(name, _)| name != "_")
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value)));
        let variables: Vec<(String, OsString)> =
            variables.collect::<BTreeMap<_, _>>().into_iter().collect();
        let names = variables.iter().map(|(name, _)| format!("\"{name}\""));
        let finder = AhoCorasick::new(names.chain(Self::SIGNS_OF_GIT.map(String::from)));
        let finder = finder.map_err(|error| Error::Tool(error.to_string()))?;
        Ok(Self {
            variables,
            finder,
            mentioned: BTreeSet::new(),
            asks_git: false,
        })
    }

    fn scan(&mut self, file: &Path, bytes: &[u8]) {
        if file.extension().is_some_and(|extension| extension == "rs") {
            for found in self
                .finder
                .find_iter(bytes)
                .map(|found| found.pattern().as_usize())
            {
                self.asks_git |= found >= self.variables.len();
                self.mentioned.insert(found);
            }
        }
    }

    fn variables(&self) -> impl Iterator<Item = String> {
        let mentioned = self
            .mentioned
            .iter()
            .filter_map(|&index| self.variables.get(index));
        mentioned.map(|(name, value)| format!("{name}={}", value.display()))
    }
}
