//! Wraps rustc: caps lints, drops debug info, and lets an instrumented crate link the run-time switch.
//!
//! Its settings lie in a file beside it, not in the environment. So tests and build scripts inherit
//! none of them, and a cargo that they start on another project compiles that project unchanged.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::cache::{layout, write_atomically};
use crate::error::{IoContext, Result};

pub(crate) const SWITCH_CRATE: &str = "mutate_switch";
pub(crate) const WATCH_CRATE: &str = "mutate_watch";
pub(crate) const CONFINEMENT_CRATE: &str = "mutate_confinement";
/// The shared build's part of rustc's incremental cache. With one cache for both trees, each build
/// of a warm run would undo the other's work.
pub(crate) const INSTRUMENTED_CACHE: &str = "instrumented";

/// Any further worker starts its incremental cache afresh.
const WORKERS_WITH_ONE_CACHE: usize = 9;

/// What the shims need to know about the builds of one worktree.
#[derive(Serialize, Deserialize)]
pub(crate) struct BuildSettings {
    pub(crate) slot: PathBuf,
    pub(crate) target: PathBuf,
    /// Holds the compiled run-time switch, with a subdirectory for each `--target`.
    pub(crate) runtime: PathBuf,
    /// The files that hold switches. Empty unless this is an instrumented build.
    pub(crate) instrumented: Vec<PathBuf>,
    pub(crate) cap_lints: bool,
    pub(crate) users_wrapper: Option<OsString>,
    pub(crate) users_runner: Vec<OsString>,
}

impl BuildSettings {
    const FILE: &str = "build-settings";

    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        let path = folder.join(Self::FILE);
        write_atomically(&path, serde_json::to_vec(self).context("write", &path)?)
    }

    pub(super) fn load(folder: &Path) -> Result<Self> {
        let path = folder.join(Self::FILE);
        serde_json::from_slice(&fs::read(&path).context("read", &path)?).context("read", &path)
    }

    /// Whether `path` is output of the worktree's own build, not of one nested in a test or build script.
    pub(super) fn is_own_output(&self, path: &Path) -> bool {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let profile = real.ancestors().find(|it| it.join(".cargo-lock").exists());
        let below_target = profile.and_then(|it| it.strip_prefix(&self.target).ok());
        below_target.is_some_and(|it| it.iter().count() <= 2 && !it.starts_with("tmp"))
    }

    /// The command to run in place of the compiler command `words`.
    pub(super) fn wrap(&self, mut words: Vec<OsString>) -> Vec<OsString> {
        let is_query = words.iter().any(|word| starts_with(word, "--print"));
        if let Some(out) = value_of(&words, "--out-dir").filter(|_| !is_query) {
            let is_own = self.is_own_output(Path::new(out));
            let package = env::var_os("CARGO_MANIFEST_DIR");
            let package = package.and_then(|it| Path::new(&it).canonicalize().ok());
            let has_switches = package
                .is_some_and(|package| self.instrumented.iter().any(|it| it.starts_with(&package)));
            if self.cap_lints && (is_own || has_switches) {
                cap_lints(&mut words);
            }
            if !self.instrumented.is_empty() {
                // A crate that only depends on an instrumented one needs just the search path.
                let count = if is_own || has_switches {
                    usize::MAX
                } else {
                    2
                };
                words.extend(switch_args(&self.runtime, &words).into_iter().take(count));
            }
            if is_own {
                drop_debug_info(&mut words);
                self.choose_incremental_cache(&mut words);
            }
        }
        self.users_wrapper.iter().cloned().chain(words).collect()
    }

    fn choose_incremental_cache(&self, words: &mut Vec<OsString>) {
        if let Some(cache) = words.iter().position(|it| starts_with(it, "incremental=")) {
            if !self.instrumented.is_empty() {
                words[cache].push(format!("/{INSTRUMENTED_CACHE}"));
            }
            make_paths_alike(words, cache + 1, &self.slot);
        }
    }
}

/// The arguments that let a crate link crates that use the run-time switch, then name it itself.
pub(crate) fn switch_args(runtime: &Path, compiler_args: &[OsString]) -> Vec<OsString> {
    let target = value_of(compiler_args, "--target");
    let folder = target.map_or(runtime.to_owned(), |it| runtime.join(target_name(it)));
    let mut search = OsString::from("dependency=");
    search.push(&folder);
    let mut args = vec!["-L".into(), search];
    // Rustc looks for a library only if the code names it, so these need not all exist.
    for name in [SWITCH_CRATE, WATCH_CRATE, CONFINEMENT_CRATE] {
        let mut library = OsString::from(format!("{name}="));
        library.push(folder.join(format!("lib{name}.rlib")));
        args.extend(["--extern".into(), library]);
    }
    args
}

/// A triple, or the stem of a target specification's path.
pub(crate) fn target_name(target: &OsStr) -> &str {
    let name = Path::new(target).file_name().and_then(OsStr::to_str);
    name.unwrap_or_default().trim_end_matches(".json")
}

pub(crate) fn value_of<'a>(words: &'a [OsString], flag: &str) -> Option<&'a OsStr> {
    let value = words.iter().skip_while(|word| *word != flag).nth(1);
    value.map(OsString::as_os_str)
}

fn starts_with(word: &OsStr, prefix: &str) -> bool {
    word.as_encoded_bytes().starts_with(prefix.as_bytes())
}

/// Rustc obeys only the first `--cap-lints`, so the project's own must go.
pub(crate) fn cap_lints(words: &mut Vec<OsString>) {
    while let Some(flag) = words.iter().position(|it| it == "--cap-lints") {
        words.drain(flag..words.len().min(flag + 2));
    }
    words.retain(|word| !starts_with(word, "--cap-lints="));
    words.push("--cap-lints=allow".into());
}

/// Drops the debug info that the profile asks for. Cargo puts `RUSTFLAGS` after `--out-dir`.
fn drop_debug_info(words: &mut [OsString]) {
    let strips = words.iter().any(|word| starts_with(word, "strip="));
    let mut from_profile = words.iter_mut().take_while(|word| *word != "--out-dir");
    if let Some(level) = from_profile.find(|word| starts_with(word, "debuginfo=")) {
        *level = if strips {
            "debuginfo=0"
        } else {
            "strip=debuginfo"
        }
        .into();
    }
}

/// Rustc cannot use its cache in another directory, with another output directory or with other
/// flags. This makes all three alike in the worktrees that start from the first one's cache.
fn make_paths_alike(words: &mut Vec<OsString>, position: usize, slot: &Path) {
    let first = layout::worker(slot, 0);
    let workers = (0..WORKERS_WITH_ONE_CACHE).map(|number| layout::worker(slot, number));
    let remaps = workers.chain([layout::unmutated(slot)]).map(|folder| {
        let (from, to) = (folder.display(), first.display());
        format!("--remap-path-prefix={from}={to}").into()
    });
    // Before the project's own flags, which therefore win.
    words.splice(position..position, remaps);

    let here = env::current_dir().ok().filter(|it| it.starts_with(slot));
    let out = words.iter_mut().skip_while(|it| *it != "--out-dir").nth(1);
    if let (Some(here), Some(out)) = (here, out)
        && let Some(relative) = pathdiff::diff_paths(&*out, here)
        && relative.starts_with("..")
    {
        *out = relative.into();
    }
}
