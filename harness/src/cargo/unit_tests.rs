//! Builds the unit tests of chosen libraries and binaries, with the suite's features and profile.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{BuildFailure, Cargo};
use crate::checkout::Worktree;
use crate::error::Result;

/// The suite's flags that decide how code is compiled, and not which targets are.
const PLAIN_FLAGS: [&str; 9] = [
    "--all",
    "--all-features",
    "--frozen",
    "--locked",
    "--no-default-features",
    "--offline",
    "--release",
    "--workspace",
    "-r",
];
const FLAGS_WITH_VALUES: [&str; 9] = [
    "--config",
    "--exclude",
    "--features",
    "--package",
    "--profile",
    "--target",
    "-F",
    "-Z",
    "-p",
];

/// The unit tests of one library or binary.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct UnitTests {
    pub package: String,
    pub target: String,
    pub is_binary: bool,
}

impl UnitTests {
    pub fn new(package: &str, target: &str, is_binary: bool) -> Self {
        Self {
            package: package.to_owned(),
            target: target.to_owned(),
            is_binary,
        }
    }
}

impl Cargo<'_> {
    /// Returns the executable of each of `wanted` that uses libtest.
    pub(crate) fn build_unit_tests(
        &self,
        worktree: &mut Worktree,
        wanted: &[UnitTests],
    ) -> Result<std::result::Result<BTreeMap<UnitTests, PathBuf>, BuildFailure>> {
        let mut args = compiling_flags(self.arguments.for_cargo());
        for tests in wanted {
            args.push(format!("--package={}", tests.package));
            args.extend((tests.is_binary).then(|| format!("--bin={}", tests.target)));
        }
        args.extend((wanted.iter().any(|it| !it.is_binary)).then(|| "--lib".to_owned()));
        let command = self
            .command("test", worktree)?
            .args(["--no-run"])
            .args(args);
        Ok(self.run_build(command, worktree, None)?.map(|messages| {
            let built = wanted.iter().filter_map(|tests| {
                let table = if tests.is_binary { "bin" } else { "lib" };
                let key = format!("{} {table} {}", tests.package, tests.target);
                let mut executables = messages.executables.iter();
                let (path, _) = executables.find(|(_, it)| it.key == key && it.uses_libtest)?;
                Some((tests.clone(), path.clone()))
            });
            built.collect()
        }))
    }
}

fn compiling_flags(args: &[String]) -> Vec<String> {
    let mut kept = Vec::new();
    let mut args = args.iter().cloned();
    while let Some(arg) = args.next() {
        let holds_value = |flag: &&str| {
            let rest = arg.strip_prefix(flag);
            rest.is_some_and(|rest| rest.starts_with('=') || !flag.starts_with("--"))
        };
        if FLAGS_WITH_VALUES.contains(&arg.as_str()) {
            kept.extend([arg].into_iter().chain(args.next()));
        } else if PLAIN_FLAGS.contains(&arg.as_str()) || FLAGS_WITH_VALUES.iter().any(holds_value) {
            kept.push(arg);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_suites_features_are_kept_and_its_targets_and_filters_are_not() {
        let words = |text: &str| Vec::from_iter(text.split(' ').map(str::to_owned));
        let suite = words("-p a --test laws -pb --features=x --lib -F y --tests join --release");
        assert_eq!(
            compiling_flags(&suite),
            words("-p a -pb --features=x -F y --release")
        );
    }
}
