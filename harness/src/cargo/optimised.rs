//! Compiles one crate to an optimised object file, with the features that the suite gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use cargo_metadata::Message;

use super::command::Cargo;
use super::messages::local_package_name;
use crate::cache::remove;
use crate::checkout::Worktree;
use crate::error::Result;
use crate::process::{Finished, Limits};

const FLAGS: [&str; 3] = [
    "-Ccodegen-units=1",
    // Otherwise `#[inline]` and small functions are left for their callers' crates to compile.
    "-Clink-dead-code",
    // This scheme shows type arguments, and so tells an instance from a whole function.
    "-Csymbol-mangling-version=v0",
];

/// What the suite builds of one package.
#[derive(Default)]
pub(crate) struct Crates {
    /// Cargo's argument for the library and for each binary.
    pub(crate) selectors: BTreeSet<String>,
    features: BTreeSet<String>,
}

/// An object file, or the end of what cargo printed.
pub(crate) type Compiled = std::result::Result<Vec<u8>, String>;

impl Cargo<'_> {
    /// The crates that the suite builds, by package.
    pub(crate) fn crates(&self, worktree: &Worktree) -> Result<BTreeMap<String, Crates>> {
        let command = (self
            .command("test", worktree)?
            .args(["--no-run", "--message-format=json"]))
        .args(
            self.arguments
                .for_cargo()
                .iter()
                .filter(|it| *it != "--doc"),
        );
        let limits = Limits {
            keep_all_output: true,
            ..Limits::default()
        };
        let Finished { stdout, .. } = self.supervisor.run(&command, limits)?;
        let mut packages: BTreeMap<String, Crates> = BTreeMap::new();
        for message in Message::parse_stream(stdout.as_bytes()).flatten() {
            let Message::CompilerArtifact(artifact) = message else {
                continue;
            };
            let target = &artifact.target;
            let is_other = target.is_test()
                || target.is_bench()
                || target.is_example()
                || target.is_custom_build();
            if let Some(package) =
                local_package_name(&artifact.package_id.repr).filter(|_| !is_other)
            {
                let crates = packages.entry(package.to_owned()).or_default();
                crates.features.extend(artifact.features);
                crates.selectors.insert(match target.is_bin() {
                    true => format!("--bin={}", target.name),
                    false => "--lib".to_owned(),
                });
            }
        }
        Ok(packages)
    }

    /// There is no object where cargo finds the crate fresh, so edit one of its files first.
    pub(crate) fn optimised(
        &self,
        worktree: &Worktree,
        package: &str,
        crates: &Crates,
        selector: &str,
    ) -> Result<Compiled> {
        let object = worktree.target.join("optimised.o");
        remove(&object)?;
        let command = (self.command("rustc", worktree)?)
            .args(["--package", package, selector, "--no-default-features"])
            // Given to rustc, the level would also switch off the profile's assertions.
            .args([format!(
                "--config=profile.dev.package.{package}.opt-level=3"
            )])
            .args(crates.features.iter().map(|it| format!("--features={it}")))
            .args(
                self.arguments
                    .values_of("--target")
                    .iter()
                    .map(|it| format!("--target={it}")),
            )
            .args(["--".to_owned(), format!("--emit=obj={}", object.display())])
            .args(FLAGS);
        let finished = self.supervisor.run(&command, Limits::default())?;
        let bytes = fs::read(&object).ok().filter(|_| finished.succeeded());
        Ok(bytes.ok_or_else(|| finished.tail(20)))
    }
}
