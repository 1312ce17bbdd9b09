//! Compiles the small libraries in `runtime/` with the project's own toolchain.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use mutate_model::digest;
use tempfile::TempDir;

use super::toolchain::Toolchain;
use crate::cache::{remove, write_atomically};
use crate::error::{Error, IoContext, Result};
use crate::parallel::side_by_side;
use crate::process::{
    CONFINEMENT_CRATE, Invocation, SWITCH_CRATE, Supervisor, WATCH_CRATE, check_interrupt,
};

const SWITCH_SOURCE: &str = include_str!("../../runtime/switch.rs");
const HASH_ORDER_SOURCE: &str = include_str!("../../runtime/hash_order.rs");
const WATCH_SOURCE: &str = include_str!("../../runtime/watch.rs");
const CONFINEMENT_SOURCE: &str = include_str!("../../runtime/confinement.rs");
const HASH_ORDER_LIBRARY: &str = "libhash_order.so";

/// A library that is compiled only when a build needs it.
#[derive(Clone, Copy)]
pub(crate) enum Library {
    Watch,
    Confinement,
}

pub(crate) struct Runtime {
    /// Holds the run-time switch, with a subdirectory for the `--target`, if there is one.
    pub(super) folder: PathBuf,
    /// The switch file of processes that cannot tell which test started them.
    pub(crate) untracked_file: PathBuf,
    /// Absent where that library cannot be built or loaded. Tests then run with random hash keys.
    pub(crate) hash_order: Option<PathBuf>,
    _links: TempDir,
}

impl Runtime {
    /// Compiles the libraries into `slot`, unless they are there already.
    pub(super) fn prepare(
        toolchain: &Toolchain,
        supervisor: &Supervisor,
        slot: &Path,
    ) -> Result<Self> {
        let (folder, untracked_file) = (slot.join("runtime"), slot.join("untracked-hits"));
        let target = format!("{:?} {}", toolchain.target, untracked_file.display());
        let record = folder.join(digest([
            SWITCH_SOURCE,
            HASH_ORDER_SOURCE,
            WATCH_SOURCE,
            CONFINEMENT_SOURCE,
            &toolchain.version,
            &target,
        ]));
        let switch = folder.join(format!("lib{SWITCH_CRATE}.rlib"));
        if !record.exists() || !switch.exists() {
            remove(&folder)?;
            let (compiled, _) = side_by_side(
                || compile_switch(toolchain, &folder, &untracked_file),
                // Its absence is noticed later, with a warning.
                || compile_hash_order(toolchain, &folder),
            );
            check_interrupt().and(compiled)?;
            write_atomically(&record, "")?;
        }
        // The loader splits its list at spaces and colons, which the cache's path may hold.
        let links = supervisor.scratch()?;
        let link = links.path().join(HASH_ORDER_LIBRARY);
        symlink(folder.join(HASH_ORDER_LIBRARY), &link).context("create", &link)?;
        let loads = link.exists()
            && toolchain.triple() == toolchain.host()
            && !link.to_string_lossy().contains([' ', ':']);
        Ok(Self {
            folder,
            untracked_file,
            hash_order: loads.then_some(link),
            _links: links,
        })
    }

    pub(super) fn add(&self, library: Library, toolchain: &Toolchain) -> Result<()> {
        let (name, source) = match library {
            Library::Watch => (WATCH_CRATE, WATCH_SOURCE),
            Library::Confinement => (CONFINEMENT_CRATE, CONFINEMENT_SOURCE),
        };
        for (out, target) in targets(toolchain, &self.folder) {
            if !out.join(format!("lib{name}.rlib")).exists() {
                let command = (rustc(toolchain, name, source, &out)?.args(target))
                    .args([
                        "--crate-name",
                        name,
                        "--crate-type=rlib",
                        "--extern",
                        SWITCH_CRATE,
                        "-L",
                    ])
                    .args([&out])
                    .env("RUSTC_BOOTSTRAP", WATCH_CRATE);
                let failed = |why| Error::Tool(format!("could not compile `{name}`: {why}"));
                let compiled = command.read().map(drop).map_err(failed);
                check_interrupt().and(compiled)?;
            }
        }
        Ok(())
    }
}

/// Each directory for libraries, with its `--target` flag. Build scripts and macros run on the host,
/// whatever the tests are built for.
fn targets(toolchain: &Toolchain, folder: &Path) -> Vec<(PathBuf, Option<String>)> {
    let other = toolchain.target.iter().map(|target| {
        let flag = format!("--target={}", target.display());
        (folder.join(toolchain.triple()), Some(flag))
    });
    [(folder.to_owned(), None)]
        .into_iter()
        .chain(other)
        .collect()
}

fn rustc(toolchain: &Toolchain, name: &str, text: &str, out: &Path) -> Result<Invocation> {
    let source = out.join(name).with_extension("rs");
    write_atomically(&source, text)?;
    Ok(Invocation::new(&toolchain.rustc, &toolchain.home)
        .args([
            "--edition=2018",
            "-O",
            "-Ccodegen-units=1",
            "--cap-lints=allow",
        ])
        .args([&source, Path::new("--out-dir"), out]))
}

fn compile_switch(toolchain: &Toolchain, folder: &Path, untracked_file: &Path) -> Result<()> {
    let is_old = toolchain.minor_version() < 83;
    for (out, target) in targets(toolchain, folder) {
        let command = rustc(toolchain, SWITCH_CRATE, SWITCH_SOURCE, &out)?
            .args(["--crate-type=rlib"])
            .args(is_old.then_some("--cfg=before_rust_1_83"))
            .args(target)
            .env("MUTATE_UNTRACKED_FILE", untracked_file);
        let failed = |why| Error::Tool(format!("could not compile the run-time switch: {why}"));
        command.read().map_err(failed)?;
    }
    Ok(())
}

fn compile_hash_order(toolchain: &Toolchain, folder: &Path) -> Result<()> {
    let command = rustc(toolchain, "hash_order", HASH_ORDER_SOURCE, folder)?;
    let compiled = command
        .args(["--crate-type=cdylib", "-Cpanic=abort"])
        .read();
    compiled.map(drop).map_err(Error::Tool)
}
