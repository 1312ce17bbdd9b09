//! Compiles the two small libraries in `runtime/` with the project's own toolchain.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use mutate_model::digest;
use tempfile::TempDir;

use super::Toolchain;
use crate::cache::{remove, write_atomically};
use crate::error::{Error, IoContext, Result};
use crate::process::shim::SWITCH_CRATE;
use crate::process::{Invocation, Supervisor};

const SWITCH_SOURCE: &str = include_str!("../../runtime/switch.rs");
const HASH_ORDER_SOURCE: &str = include_str!("../../runtime/hash_order.rs");
const HASH_ORDER_LIBRARY: &str = "libhash_order.so";

pub(crate) struct Runtime {
    /// Holds the run-time switch, with a subfolder for the `--target`, if there is one.
    pub(super) folder: PathBuf,
    /// Absent where that library cannot be built or loaded. Tests then run with random hash keys.
    pub(crate) hash_order: Option<PathBuf>,
    _links: TempDir,
}

impl Runtime {
    /// Compiles the libraries into `folder`, unless they are there already.
    pub(super) fn prepare(
        toolchain: &Toolchain,
        supervisor: &Supervisor,
        folder: PathBuf,
    ) -> Result<Self> {
        let target = toolchain.target.as_deref().unwrap_or_default();
        let record = folder.join(digest([
            SWITCH_SOURCE,
            HASH_ORDER_SOURCE,
            &toolchain.version,
            target,
        ]));
        if !record.exists() {
            remove(&folder)?;
            compile(toolchain, &folder)?;
            write_atomically(&record, "")?;
        }
        // The loader splits its list at spaces and colons, which the cache's path may hold.
        let links = supervisor.scratch()?;
        let link = links.path().join(HASH_ORDER_LIBRARY);
        symlink(folder.join(HASH_ORDER_LIBRARY), &link).context("create", &link)?;
        let loads =
            link.exists() && target.is_empty() && !link.to_string_lossy().contains([' ', ':']);
        Ok(Self {
            folder,
            hash_order: loads.then_some(link),
            _links: links,
        })
    }
}

fn compile(toolchain: &Toolchain, folder: &Path) -> Result<()> {
    let rustc = |name: &str, text: &str, out: &Path| -> Result<Invocation> {
        let source = folder.join(name).with_extension("rs");
        write_atomically(&source, text)?;
        let command = Invocation::new(&toolchain.rustc, &toolchain.home);
        Ok(command
            .args(["--edition=2018", "-O", "--cap-lints=allow"])
            .args([&source, Path::new("--out-dir"), out]))
    };
    // Build scripts and macros run on the host, whatever the tests are built for.
    for target in [None].into_iter().chain(toolchain.target.iter().map(Some)) {
        let out = target.map_or(folder.to_owned(), |target| folder.join(target));
        let command = rustc(SWITCH_CRATE, SWITCH_SOURCE, &out)?.args(["--crate-type=rlib"]);
        let command = command.args(target.map(|target| format!("--target={target}")));
        let compiled = command
            .read()
            .or_else(|_| command.args(["--cfg=before_rust_1_83"]).read());
        compiled
            .map_err(|why| Error::Tool(format!("could not compile the run-time switch: {why}")))?;
    }
    let shared = ["--crate-type=cdylib", "-Cpanic=abort"];
    // Its absence is noticed, and does no harm.
    let _ = rustc("hash_order", HASH_ORDER_SOURCE, folder)?
        .args(shared)
        .read();
    Ok(())
}
