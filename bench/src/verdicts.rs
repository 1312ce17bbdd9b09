//! Checks the verdicts of `mutate` against plain `cargo test` on each patch, in a fresh copy.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::Result;
use crate::measure::{Measured, measure};
use crate::subject::Copy;
use crate::tools::JUDGED;

/// The exit codes of `cargo test` behind `timeout`.
const PASSED: i32 = 0;
const FAILED: i32 = 101;
const TIMED_OUT: i32 = 124;
/// The default of `mutate`, so that a mutant that allocates without end stops in the same way.
const MEMORY_LIMIT: &str = "--data=4294967296";

/// Under plain cargo, hash maps have another order on every run, so a patch may both pass and fail.
const REPEATS_OF_A_DISAGREEMENT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Plain {
    DoesNotCompile,
    Passes,
    NamesAFailure,
    HangsOrCrashes,
}

pub(crate) fn report(subject: &str, args: &[String], mutate: &Path) -> Result<()> {
    let copy = || match Path::new(subject).is_dir() {
        true => Copy::of_directory(Path::new(subject)),
        false => Copy::of(subject),
    };
    let (judged, plain) = (copy()?, copy()?);
    let out = judged.beside("out");
    measure(
        judged.command(mutate).arg("--out").arg(&out).args(args),
        &JUDGED,
    )?;
    let results: Value = serde_json::from_slice(&fs::read(out.join("results.json"))?)?;

    let mut test_args: Vec<&str> = args
        .iter()
        .map(String::as_str)
        .skip_while(|it| *it != "--")
        .skip(1)
        .collect();
    if !test_args
        .iter()
        .any(|it| ["-p", "--package", "--workspace"].contains(it))
    {
        test_args.insert(0, "--workspace");
    }
    let suite = Suite::check(&plain, test_args)?;
    let mut counts: BTreeMap<(&str, &str, Plain), usize> = BTreeMap::new();
    let (mut disagreements, mut varying) = (0, 0);
    for mutant in results["mutants"]
        .as_array()
        .ok_or("the results list no mutants")?
    {
        let field = |name: &str| mutant[name].as_str().unwrap_or_default();
        let run = || suite.with_patch(&out.join(field("patch")), mutant);
        let agrees = |found| agree(field("verdict"), field("reason"), found);
        let first = run()?;
        let mut found = first;
        for _ in 0..REPEATS_OF_A_DISAGREEMENT {
            if !agrees(found) {
                found = run()?;
            }
        }
        *counts
            .entry((field("tier"), field("verdict"), found))
            .or_default() += 1;
        if !agrees(first) {
            let (id, file, line) = (field("id"), field("file"), &mutant["line"]);
            println!(
                "{id} {file}:{line} is {} ({}); plain: {first:?}, then {found:?}",
                field("verdict"),
                field("reason")
            );
            *if agrees(found) {
                &mut varying
            } else {
                &mut disagreements
            } += 1;
        }
    }
    for ((tier, verdict, found), count) in &counts {
        println!("{count:5} {tier} {verdict}, plain: {found:?}");
    }
    let compared: usize = counts.values().sum();
    println!(
        "{subject}: {compared} mutants compared, {disagreements} disagree, {varying} vary under plain cargo"
    );
    match disagreements {
        0 => Ok(()),
        _ => Err("some verdicts disagree with plain `cargo test`".into()),
    }
}

fn agree(verdict: &str, reason: &str, plain: Plain) -> bool {
    match (verdict, reason) {
        ("detected", _) => plain == Plain::NamesAFailure,
        ("missed" | "equivalent", _) | ("invalid", "not-compiled") => plain == Plain::Passes,
        ("invalid", _) => plain == Plain::DoesNotCompile,
        // A flaky test may do either.
        (_, "flaky") => matches!(plain, Plain::Passes | Plain::NamesAFailure),
        _ => plain == Plain::HangsOrCrashes,
    }
}

struct Suite<'a> {
    copy: &'a Copy,
    args: Vec<&'a str>,
    /// In seconds, for the tests without their build.
    time_limit: f64,
}

impl<'a> Suite<'a> {
    /// The suite must pass with no patch.
    fn check(copy: &'a Copy, args: Vec<&'a str>) -> Result<Self> {
        let mut suite = Self {
            copy,
            args,
            time_limit: 3600.0,
        };
        suite.test(&[], &[PASSED])?;
        suite.time_limit = 10.0 * suite.test(&[], &[PASSED])?.seconds + 10.0;
        Ok(suite)
    }

    fn test(&self, more_args: &[&str], codes: &[i32]) -> Result<Measured> {
        let mut command = self.copy.command("timeout");
        command
            .arg(self.time_limit.to_string())
            .args(["prlimit", MEMORY_LIMIT, "cargo", "test"]);
        // As in `mutate`: an unused variable does not make a patch Invalid, and a random test repeats.
        command.envs([
            ("RUSTFLAGS", "--cap-lints=warn"),
            ("PROPTEST_RNG_SEED", "1"),
        ]);
        measure(command.args(&self.args).args(more_args), codes)
    }

    fn with_patch(&self, patch: &Path, mutant: &Value) -> Result<Plain> {
        let apply = |flags: &[&str]| {
            measure(
                self.copy.command("git").arg("apply").args(flags).arg(patch),
                &[0],
            )
        };
        apply(&[])?;
        let mut found = self.outcome(&[])?;
        // Another test may hang or crash before the one that detects the mutant is reported.
        if let (Plain::HangsOrCrashes, Some(test)) = (found, mutant["detected_by"][0].as_str()) {
            let separator = (!self.args.contains(&"--")).then_some("--");
            found = self.outcome(&Vec::from_iter(
                separator.into_iter().chain(["--exact", test]),
            ))?;
        }
        apply(&["--reverse"])?;
        Ok(found)
    }

    fn outcome(&self, more_args: &[&str]) -> Result<Plain> {
        let ran = self.test(more_args, &[PASSED, FAILED, TIMED_OUT])?;
        let names_a_failure =
            |line: &str| line.starts_with("test ") && line.ends_with(" ... FAILED");
        Ok(match ran.code {
            PASSED => Plain::Passes,
            _ if ran.stdout.lines().any(names_a_failure) => Plain::NamesAFailure,
            _ if ran.stderr.contains("error: could not compile") => Plain::DoesNotCompile,
            _ => Plain::HangsOrCrashes,
        })
    }
}
