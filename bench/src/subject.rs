//! The published crates that are measured.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use clap::ValueEnum;
use tempfile::TempDir;

use crate::Result;
use crate::measure::measure;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Subject {
    Sparta,
    Prevail,
    Analyssa,
    #[value(skip)]
    NyxScanner,
}

impl Subject {
    pub(crate) fn package(self) -> &'static str {
        match self {
            Self::Sparta => "sparta@0.1.4",
            Self::Prevail => "prevail@0.2.6",
            Self::Analyssa => "analyssa@0.6.0",
            Self::NyxScanner => "nyx-scanner@0.8.0",
        }
    }

    pub(crate) fn test_args(self) -> &'static [&'static str] {
        match self {
            // Its other tests read files that were not published.
            Self::Prevail => &["--lib"],
            _ => &[],
        }
    }

    pub(crate) fn unpack(self) -> Result<Copy> {
        Copy::of(self.package())
    }
}

pub(crate) fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    measure(Command::new("cp").arg("-R").args([from, to]), &[0]).map(drop)
}

pub(crate) struct Copy {
    scratch: TempDir,
}

impl Copy {
    /// A fresh copy of `NAME@VERSION`, without the toolchain that it may pin.
    pub(crate) fn of(package: &str) -> Result<Self> {
        let copy = Self {
            scratch: tempfile::tempdir()?,
        };
        measure(
            Command::new("cargo")
                .args(["info", package])
                .current_dir(copy.scratch.path()),
            &[0],
        )?;
        let cargo_home = env::var_os("CARGO_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(env::home_dir()?.join(".cargo")));
        let registries =
            fs::read_dir(cargo_home.ok_or("no home folder")?.join("registry/src"))?.flatten();
        let mut unpacked =
            registries.map(|registry| registry.path().join(package.replace('@', "-")));
        let source = unpacked
            .find(|folder| folder.is_dir())
            .ok_or("cargo did not unpack the crate")?;
        copy_folder(&source, &copy.root())?;
        for pin in ["rust-toolchain", "rust-toolchain.toml"].map(|name| copy.root().join(name)) {
            if pin.exists() {
                fs::remove_file(pin)?;
            }
        }
        Ok(copy)
    }

    /// A fresh copy of the files in `directory` that git does not ignore.
    pub(crate) fn of_directory(directory: &Path) -> Result<Self> {
        let copy = Self {
            scratch: tempfile::tempdir()?,
        };
        let mut git = Command::new("git");
        git.current_dir(directory).args([
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
        ]);
        for file in measure(&mut git, &[0])?.stdout.split_terminator('\0') {
            let to = copy.root().join(file);
            fs::create_dir_all(to.parent().ok_or("a file has no directory")?)?;
            fs::copy(directory.join(file), to)?;
        }
        Ok(copy)
    }

    pub(crate) fn root(&self) -> PathBuf {
        self.beside("subject")
    }

    pub(crate) fn beside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Every tool builds without debug info, as `mutate` does by itself, and starts with no cache.
    pub(crate) fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.root())
            .env_remove("CARGO_TARGET_DIR")
            .env("XDG_CACHE_HOME", self.beside("cache"));
        command.envs([
            ("CARGO_PROFILE_DEV_DEBUG", "0"),
            ("CARGO_PROFILE_TEST_DEBUG", "0"),
            ("RUST_BACKTRACE", "0"),
        ]);
        command
    }
}
