//! The earlier names of renamed public items.

#![allow(deprecated)]

use std::path::PathBuf;

use crate::commands::{BuildError, Checkout, CommandHarness, CommandLimits};
use crate::error::Result;
use crate::git::Tree;
use crate::harness::Harness;
use crate::options::HarnessOptions;

#[deprecated(note = "renamed to `Harness`")]
pub type Lab = Harness;
#[deprecated(note = "renamed to `HarnessOptions`")]
pub type LabOptions = HarnessOptions;
#[deprecated(note = "renamed to `CommandHarness`")]
pub type Workshop = CommandHarness;
#[deprecated(note = "renamed to `Checkout`")]
pub type Desk<'a> = Checkout<'a>;
#[deprecated(note = "renamed to `BuildError`")]
pub type Setback = BuildError;
#[deprecated(note = "renamed to `CommandLimits`")]
pub type Bound = CommandLimits;

impl CommandHarness {
    #[deprecated(note = "renamed to `checkout`")]
    pub fn desk<'a>(
        &'a self,
        tree: &'a Tree,
        number: usize,
        folder: PathBuf,
    ) -> Result<Checkout<'a>> {
        self.checkout(tree, number, folder)
    }
}
