//! The audit of a change to one join, against an incremental `cargo test` of the same change.

use std::fs;
use std::path::Path;

use crate::Result;
use crate::measure::measure;
use crate::subject::{Copy, Subject};
use crate::tools::JUDGED;

const FILE: &str = "src/crab/interval.rs";
const JOIN: &str = "pub fn join(&self, x: &Interval) -> Interval {";
const CHANGES: usize = 3;

/// Commits the copy, so that its first run leaves the base's verdicts.
pub(crate) fn commit(copy: &Copy) -> Result<()> {
    let identity = [
        "-c",
        "user.name=bench",
        "-c",
        "user.email=bench@example.com",
    ];
    for args in [
        &["init"][..],
        &["add", "--all"],
        &["commit", "--message=base"],
    ] {
        measure(copy.command("git").args(identity).args(args), &[0])?;
    }
    Ok(())
}

/// Makes the two cold runs that [`report`] starts from.
pub(crate) fn report_alone(mutate: &Path) -> Result<()> {
    let (plain, judged) = (Subject::Prevail.unpack()?, Subject::Prevail.unpack()?);
    let args = Subject::Prevail.test_args();
    measure(plain.command("cargo").arg("test").args(args), &[0])?;
    commit(&judged)?;
    measure(judged.command(mutate).arg("--").args(args), &JUDGED)?;
    println!("{}", Subject::Prevail.package());
    report(&plain, &judged, mutate)
}

/// Both are copies of `prevail`: `plain` has been tested with cargo, and `judged` with `mutate`.
pub(crate) fn report(plain: &Copy, judged: &Copy, mutate: &Path) -> Result<()> {
    let args = Subject::Prevail.test_args();
    let pristine = fs::read_to_string(plain.root().join(FILE))?;
    if !pristine.contains(JOIN) {
        return Err(format!("{FILE} does not have the join").into());
    }
    let (mut cargo_test, mut audit) = (0.0, 0.0);
    for change in 0..CHANGES {
        let changed = pristine.replace(
            JOIN,
            &format!("{JOIN}\n        std::hint::black_box({change});"),
        );
        for copy in [plain, judged] {
            fs::write(copy.root().join(FILE), &changed)?;
        }
        cargo_test +=
            measure(plain.command("cargo").arg("test").args(args), &[0])?.seconds / CHANGES as f64;
        audit += measure(
            judged
                .command(mutate)
                .args(["audit", "--base", "HEAD", "--"])
                .args(args),
            &[0],
        )?
        .seconds
            / CHANGES as f64;
    }
    println!("  a change to one join, the mean of {CHANGES}");
    println!("    cargo test       {cargo_test:7.2} s");
    println!(
        "    mutate audit     {audit:7.2} s   {:.2} times that",
        audit / cargo_test
    );
    Ok(())
}
