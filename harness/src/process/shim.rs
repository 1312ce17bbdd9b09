//! The small programs that cargo and rustdoc call in place of their own. Each is `mutate` itself,
//! started under another name.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::invocation::Invocation;
use super::watchdog::watch;
use crate::cache::layout;
use crate::cache::remove;
use crate::error::{IoContext, Result};

/// The folder in which captured commands are saved.
pub(crate) const CAPTURE_VARIABLE: &str = "MUTATE_CAPTURE";
/// The folder of the compiled run-time switch, with a subfolder for each `--target`.
pub(crate) const SWITCH_VARIABLE: &str = "MUTATE_SWITCH";
/// The project's own rustc wrapper.
pub(crate) const WRAPPER_VARIABLE: &str = "MUTATE_INNER_WRAPPER";
/// Set for the shared build.
pub(crate) const INSTRUMENTED_VARIABLE: &str = "MUTATE_INSTRUMENTED";
/// The shared build's part of rustc's incremental cache. With one cache for both trees, each build
/// of a warm run would undo the other's work.
pub(crate) const INSTRUMENTED_CACHE: &str = "instrumented";
/// The folder that holds the run's worktrees.
pub(crate) const SLOT_VARIABLE: &str = "MUTATE_SLOT";
/// A file to create when the compiler is called.
pub(crate) const COMPILED_VARIABLE: &str = "MUTATE_COMPILED";
pub(crate) const SWITCH_CRATE: &str = "mutate_switch";
/// Precedes the name of a captured doctest in rustdoc's output.
pub(crate) const DOCTEST_MARKER: &str = "MUTATE-DOCTEST ";
/// Tells a binary of merged doctests which program to start for each of them.
const MERGED_DOCTEST_RUNNER: &str = "RUSTDOC_DOCTEST_BIN_PATH";
pub(crate) const MERGED_DOCTEST_BINARY: &str = "MUTATE_MERGED_DOCTESTS";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shim {
    Watchdog,
    /// Wraps rustc: caps lints, and offers every crate the run-time switch.
    Rustc,
    /// Captures a test binary's command instead of running it.
    Runner,
    /// Captures the command that would run a library's doctests.
    Rustdoc,
    /// Keeps a doctest's binary, and fails, so that rustdoc prints its name.
    Doctest,
}

impl Shim {
    const ALL: [Self; 5] = [
        Self::Watchdog,
        Self::Rustc,
        Self::Runner,
        Self::Rustdoc,
        Self::Doctest,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Watchdog => "mutate-shim-watchdog",
            Self::Rustc => "mutate-shim-rustc",
            Self::Runner => "mutate-shim-runner",
            Self::Rustdoc => "mutate-shim-rustdoc",
            Self::Doctest => "mutate-shim-doctest",
        }
    }

    /// Links every shim's name in `folder` to the running program.
    pub(crate) fn install(folder: &Path) -> Result<()> {
        let program = env::current_exe().context("find", "the mutate program")?;
        remove(folder)?;
        fs::create_dir_all(folder).context("create", folder)?;
        let mut links = Self::ALL.iter().map(|shim| folder.join(shim.name()));
        links.try_for_each(|link| symlink(&program, &link).context("create", link))
    }
}

/// Does a shim's job and exits, if this process was started as one. Call it first in `main`.
pub fn run_if_shim() {
    let mut words = env::args_os();
    let called = PathBuf::from(words.next().unwrap_or_default());
    let Some(shim) = Shim::ALL
        .into_iter()
        .find(|shim| called.ends_with(shim.name()))
    else {
        return;
    };
    let args: Vec<OsString> = words.collect();
    let exit_code = match shim {
        Shim::Watchdog => {
            args.iter().for_each(|scratch| watch(Path::new(scratch)));
            Ok(0)
        }
        Shim::Rustc => wrap_rustc(args),
        Shim::Runner => capture(args).map(|_| 0),
        Shim::Rustdoc => capture([vec![shim.name().into()], args].concat()).map(|_| 0),
        Shim::Doctest => capture_doctest(&called, args),
    };
    std::process::exit(exit_code.unwrap_or_else(|error| {
        eprintln!("{}: {error}", shim.name());
        1
    }));
}

/// The arguments that let a crate name the run-time switch, and link crates that do.
pub(crate) fn switch_args(switch_folder: &Path, compiler_args: &[OsString]) -> [OsString; 4] {
    let target = compiler_args
        .iter()
        .skip_while(|arg| *arg != "--target")
        .nth(1);
    let folder = target.map_or(switch_folder.to_owned(), |target| {
        switch_folder.join(target)
    });
    let mut search = OsString::from("dependency=");
    search.push(&folder);
    let mut library = OsString::from(format!("{SWITCH_CRATE}="));
    library.push(folder.join(format!("lib{SWITCH_CRATE}.rlib")));
    ["-L".into(), search, "--extern".into(), library]
}

fn wrap_rustc(mut words: Vec<OsString>) -> Result<i32> {
    let has = |flag: &str| {
        words
            .iter()
            .any(|word| word.to_string_lossy().starts_with(flag))
    };
    if has("--crate-name") && !has("--print") {
        if !has("--cap-lints") {
            words.extend(["--cap-lints".into(), "allow".into()]);
        }
        if let Some(folder) = env::var_os(SWITCH_VARIABLE) {
            words.extend(switch_args(Path::new(&folder), &words));
        }
        steer_incremental_cache(&mut words);
        if let Some(mark) = env::var_os(COMPILED_VARIABLE) {
            fs::write(&mark, "").context("write", mark)?;
        }
    }
    let mut words = env::var_os(WRAPPER_VARIABLE).into_iter().chain(words);
    let program = words.next().unwrap_or_default();
    Err(Command::new(&program).args(words).exec()).context("start", program)
}

fn steer_incremental_cache(words: &mut Vec<OsString>) {
    let is_cache = |word: &OsString| word.as_encoded_bytes().starts_with(b"incremental=");
    let Some(cache) = words.iter().position(is_cache) else {
        return;
    };
    if env::var_os(INSTRUMENTED_VARIABLE).is_some() {
        words[cache].push(format!("/{INSTRUMENTED_CACHE}"));
    }
    if let Some(slot) = env::var_os(SLOT_VARIABLE) {
        make_paths_alike(words, cache + 1, Path::new(&slot));
    }
}

/// Rustc's cache is of no use in another folder, with another output folder or with other flags.
/// This makes all three alike in the first worker and its twin, which starts from its cache.
fn make_paths_alike(words: &mut Vec<OsString>, position: usize, slot: &Path) {
    let first = layout::worker(slot, 0);
    let remaps = [&first, &layout::unmutated(slot)].map(|folder| {
        let (from, to) = (folder.display(), first.display());
        format!("--remap-path-prefix={from}={to}").into()
    });
    // Before the project's own flags, which therefore prevail.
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

fn capture_folder() -> Result<PathBuf> {
    let folder = env::var_os(CAPTURE_VARIABLE).map(PathBuf::from);
    folder
        .ok_or(io::ErrorKind::NotFound)
        .context("read", CAPTURE_VARIABLE)
}

fn capture(words: Vec<OsString>) -> Result<String> {
    let dir = env::current_dir().context("find", ".")?;
    let mut words = words.into_iter();
    let invocation = Invocation::new(words.next().unwrap_or_default(), &dir).args(words);
    invocation.save(&capture_folder()?)
}

fn capture_doctest(shim: &Path, args: Vec<OsString>) -> Result<i32> {
    const PANIC_EXIT_CODE: i32 = 101;
    let binary = match args.last() {
        None => env::var_os(MERGED_DOCTEST_BINARY).unwrap_or_default(),
        Some(built) => {
            let bytes = fs::read(built).context("read", built)?;
            let kept = tempfile::tempdir_in(capture_folder()?).context("keep", built)?;
            let kept = kept.keep().join("doctest");
            fs::hard_link(built, &kept)
                .or_else(|_| fs::copy(built, &kept).map(drop))
                .context("keep", built)?;
            if memchr::memmem::find(&bytes, MERGED_DOCTEST_RUNNER.as_bytes()).is_some() {
                let mut merged = Command::new(&kept);
                merged
                    .env(MERGED_DOCTEST_RUNNER, shim)
                    .env(MERGED_DOCTEST_BINARY, &kept);
                // One at a time, so that captures come in the order of the printed names.
                merged.env("RUST_TEST_THREADS", "1");
                return Err(merged.exec()).context("start", kept);
            }
            kept.into()
        }
    };
    eprintln!("{DOCTEST_MARKER}{}", capture(vec![binary])?);
    Ok(PANIC_EXIT_CODE)
}
