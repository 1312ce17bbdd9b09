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
use super::rustc_wrapper::{BuildSettings, value_of};
use super::watchdog;
use crate::cache::remove;
use crate::error::{IoContext, Result};

/// The directory in which captured commands are saved.
pub(crate) const CAPTURE_VARIABLE: &str = "MUTATE_CAPTURE";
/// Precedes the name of a captured doctest in rustdoc's output.
pub(crate) const DOCTEST_MARKER: &str = "MUTATE-DOCTEST ";
/// Tells a binary of merged doctests which program to start for each of them.
const MERGED_DOCTEST_RUNNER: &str = "RUSTDOC_DOCTEST_BIN_PATH";
pub(crate) const MERGED_DOCTEST_BINARY: &str = "MUTATE_MERGED_DOCTESTS";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shim {
    Watchdog,
    /// Wraps rustc. See [`BuildSettings`].
    Rustc,
    /// Wraps rustc and compiles nothing, so that cargo only shows the commands that it would run.
    DryRun,
    /// Captures a test binary's command instead of running it.
    Runner,
    /// Captures the command that would run a library's doctests.
    Rustdoc,
    /// Keeps a doctest's binary and fails, so that rustdoc prints its name.
    Doctest,
}

impl Shim {
    const ALL: [Self; 6] = [
        Self::Watchdog,
        Self::Rustc,
        Self::DryRun,
        Self::Runner,
        Self::Rustdoc,
        Self::Doctest,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Watchdog => watchdog::NAME,
            Self::Rustc => "mutate-shim-rustc",
            Self::DryRun => "mutate-shim-dry-run",
            Self::Runner => "mutate-shim-runner",
            Self::Rustdoc => "mutate-shim-rustdoc",
            Self::Doctest => "mutate-shim-doctest",
        }
    }

    /// Links this shim's name in `folder` to the running program, and returns the link.
    pub(crate) fn install(self, folder: &Path) -> Result<PathBuf> {
        let program = env::current_exe().context("find", "the mutate program")?;
        let link = folder.join(self.name());
        if !fs::read_link(&link).is_ok_and(|target| target == program) {
            remove(&link)?;
            fs::create_dir_all(folder).context("create", folder)?;
            symlink(&program, &link).context("create", &link)?;
        }
        Ok(link)
    }
}

/// Does a shim's job and exits, if this process was started as one. Call it first in `main`.
pub fn run_if_shim() {
    let mut words = env::args_os();
    let called = PathBuf::from(words.next().unwrap_or_default());
    let is_called = |shim: &Shim| called.ends_with(shim.name());
    let Some(shim) = Shim::ALL.into_iter().find(is_called) else {
        return;
    };
    let args: Vec<OsString> = words.collect();
    let exit_code = match shim {
        Shim::Watchdog => {
            args.iter()
                .for_each(|scratch| watchdog::watch(Path::new(scratch)));
            Ok(0)
        }
        Shim::Rustc => BuildSettings::load(called.parent().unwrap_or(&called))
            .and_then(|settings| exec(settings.wrap(args))),
        Shim::DryRun if value_of(&args, "--out-dir").is_some() => Ok(0),
        Shim::DryRun => exec(args),
        Shim::Runner => capture_test(args),
        Shim::Rustdoc => capture_rustdoc(args),
        Shim::Doctest => capture_doctest(&called, args),
    };
    std::process::exit(exit_code.unwrap_or_else(|error| {
        eprintln!("{}: {error}", shim.name());
        1
    }));
}

fn exec(words: Vec<OsString>) -> Result<i32> {
    let mut words = words.into_iter();
    let program = words.next().unwrap_or_default();
    Err(Command::new(&program).args(words).exec()).context("start", program)
}

/// A cargo that a build script starts inherits this runner, and its programs must really run.
fn capture_test(args: Vec<OsString>) -> Result<i32> {
    let settings = BuildSettings::load(&capture_folder()?)?;
    match args
        .first()
        .is_some_and(|it| settings.is_own_output(Path::new(it)))
    {
        true => capture(args).map(|_| 0),
        false => exec([settings.users_runner, args].concat()),
    }
}

/// Likewise for rustdoc.
fn capture_rustdoc(args: Vec<OsString>) -> Result<i32> {
    let settings = capture_folder().and_then(|folder| BuildSettings::load(&folder));
    let mut searched = (args.iter()).filter_map(|arg| arg.to_str()?.strip_prefix("dependency="));
    let is_own = settings.is_ok_and(|own| searched.any(|it| own.is_own_output(Path::new(it))));
    match is_own {
        true => capture([vec![Shim::Rustdoc.name().into()], args].concat()).map(|_| 0),
        false => exec([vec!["rustdoc".into()], args].concat()),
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
