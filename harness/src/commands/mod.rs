//! A place in which to run a user's own commands on edited copies of a tree, in any language.

mod checkout;
mod test_report;

use std::path::PathBuf;
use std::sync::OnceLock;

use mutate_model::SuiteSettings;

pub use checkout::{BuildError, Checkout, CommandLimits, Output, Status};
pub use test_report::{TestName, TestReport};

use crate::cache::layout;
use crate::cache::{Cache, Slot};
use crate::cargo::{Cargo, TestArguments, Toolchain};
use crate::checkout::Worktree;
use crate::error::Result;
use crate::git::{Snapshot, Source, Tree};
use crate::process::Supervisor;

pub struct CommandHarness {
    tree: Tree,
    workspace: PathBuf,
    arguments: TestArguments,
    /// Found on first use: a project in another language needs no Rust.
    toolchain: OnceLock<Toolchain>,
    // Declared before the slot, so that every process has ended before the slot is let go.
    supervisor: Supervisor,
    slot: Slot,
}

impl CommandHarness {
    /// Takes the snapshot. `suite` is what [`Checkout::test`] will run.
    pub fn open(source: &Source, cache: &Cache, suite: &SuiteSettings) -> Result<Self> {
        let arguments = TestArguments::new(suite)?;
        let slot = cache.take_slot()?;
        cache.prune()?;
        Ok(Self {
            tree: Tree(Snapshot::take(source, &slot.folder.join("snapshots.git"))?),
            workspace: source.workspace.clone(),
            arguments,
            toolchain: OnceLock::new(),
            supervisor: Supervisor::start()?,
            slot,
        })
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// A clean checkout of `tree`, whose commands run in `folder`, from the root. It takes the
    /// place of the last one with this `number`, of which only cargo's target folder is kept.
    pub fn checkout<'a>(
        &'a self,
        tree: &'a Tree,
        number: usize,
        folder: PathBuf,
    ) -> Result<Checkout<'a>> {
        let home = layout::worker(&self.slot.folder, number);
        Checkout::new(self, Worktree::check_out(&tree.0, &home)?, folder)
    }

    fn is_cargo_project(&self) -> bool {
        self.workspace.join("Cargo.toml").is_file()
    }

    fn cargo(&self) -> Result<Cargo<'_>> {
        let toolchain = match self.toolchain.get() {
            Some(toolchain) => toolchain,
            None => {
                let found = Toolchain::find(&self.workspace, &self.arguments, &self.slot.folder)?;
                self.toolchain.get_or_init(|| found)
            }
        };
        Cargo::prepare(
            &self.supervisor,
            toolchain,
            &self.arguments,
            &self.slot.folder,
        )
    }
}
