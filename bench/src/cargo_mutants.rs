//! Installs cargo-mutants, and times a sample of its mutants.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::Result;
use crate::measure::measure;
use crate::subject::Subject;
use crate::tools::Tools;

const PACKAGE: &str = "cargo-mutants@27.1.0";
/// Nothing missed, something missed, and a timeout.
const JUDGED: [i32; 3] = [0, 2, 3];

pub(crate) fn install(root: &Path) -> Result<PathBuf> {
    let program = root.join("bin/cargo-mutants");
    if !program.exists() {
        measure(
            Command::new("cargo")
                .args(["install", "--locked", PACKAGE, "--root"])
                .arg(root),
            &[0],
        )?;
    }
    Ok(program.canonicalize()?)
}

pub(crate) struct Sample {
    pub(crate) mutants: usize,
    pub(crate) seconds_per_mutant: f64,
}

/// Runs an even sample of its mutants in `files`.
///
/// Each further worker's first mutant is left out. It pays for a cold build, which a whole run would spread
/// thinly and a sample would not.
pub(crate) fn sample(
    subject: Subject,
    files: &BTreeSet<&str>,
    program: &Path,
    tools: &Tools,
) -> Result<Sample> {
    let copy = subject.unpack()?;
    let command = || {
        let mut command = copy.command(program);
        command
            .arg("mutants")
            .args(files.iter().map(|file| format!("--file={file}")));
        command
    };
    let listed = measure(command().arg("--list"), &[0])?
        .stdout
        .lines()
        .count();
    let shard = format!("--shard=0/{}", listed.div_ceil(tools.sample + tools.jobs));
    let mut run = command();
    run.args([
        &shard,
        "--sharding=round-robin",
        "--no-shuffle",
        &format!("--jobs={}", tools.jobs),
    ]);
    measure(
        run.args(
            subject
                .test_args()
                .iter()
                .map(|arg| format!("--cargo-arg={arg}")),
        ),
        &JUDGED,
    )?;

    let outcomes: Value =
        serde_json::from_slice(&fs::read(copy.root().join("mutants.out/outcomes.json"))?)?;
    let outcomes = outcomes["outcomes"]
        .as_array()
        .ok_or("cargo-mutants wrote no outcomes")?;
    let phases = |outcome: &Value| -> Vec<f64> {
        let phases = outcome["phase_results"].as_array().into_iter().flatten();
        phases
            .filter_map(|phase| phase["duration"].as_f64())
            .collect()
    };
    let mut mutants: Vec<Vec<f64>> = outcomes
        .iter()
        .filter(|outcome| outcome["scenario"] != "Baseline")
        .map(phases)
        .collect();
    // The first worker builds on the baseline's work; the others' cold builds are the longest.
    mutants.sort_by(|one, other| one[0].total_cmp(&other[0]));
    mutants.truncate(mutants.len().saturating_sub(tools.jobs - 1));
    let seconds: f64 = mutants.iter().flatten().sum();
    Ok(Sample {
        mutants: mutants.len(),
        seconds_per_mutant: seconds / (tools.jobs * mutants.len()) as f64,
    })
}
