//! A cold run, a second run, and what they are compared with.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use mutate_model::{Reason, Results, Timings, Verdict};

use crate::measure::measure;
use crate::subject::Subject;
use crate::tools::{JUDGED, Tools};
use crate::{Result, audit, cargo_mutants};

pub(crate) fn report(subject: Subject, tools: &Tools) -> Result<()> {
    let plain = subject.unpack()?;
    measure(plain.command("cargo").arg("fetch"), &[0])?;
    let cargo_test = measure(
        plain.command("cargo").arg("test").args(subject.test_args()),
        &[0],
    )?
    .seconds;

    let copy = subject.unpack()?;
    audit::commit(&copy)?;
    let run = || {
        measure(
            copy.command(&tools.mutate)
                .arg(format!("-j{}", tools.jobs))
                .args(tools.tier.iter().map(|tier| format!("--tier={tier}")))
                .arg("--")
                .args(subject.test_args()),
            &JUDGED,
        )
    };
    let cold = run()?.seconds;
    let results: Results =
        serde_json::from_slice(&fs::read(copy.root().join("target/mutate/results.json"))?)?;
    let second = run()?.seconds;

    let count = |verdict: Verdict| {
        results
            .mutants
            .iter()
            .filter(|judged| judged.judgement.verdict == verdict)
            .count()
    };
    let counts = Verdict::ALL.map(|verdict| format!("{} {verdict}", count(verdict)));
    println!(
        "{}, -j {}: {} mutants ({})",
        subject.package(),
        tools.jobs,
        results.mutants.len(),
        counts.join(", ")
    );
    println!("  cold cargo test    {cargo_test:7.2} s");
    println!(
        "  cold run           {cold:7.2} s   {:.2} times cargo test",
        cold / cargo_test
    );
    println!(
        "  second run         {second:7.2} s   1/{:.0} of the first",
        cold / second
    );
    print_stages(&results.run.timings, cold);
    if subject == Subject::Prevail && tools.tier.is_none() {
        audit::report(&plain, &copy, &tools.mutate)?;
    }
    if let Some(program) = tools
        .cargo_mutants
        .as_ref()
        .filter(|_| subject != Subject::Analyssa)
    {
        compare(subject, &results, cold, program, tools)?;
    }
    println!();
    Ok(())
}

fn print_stages(timings: &Timings, wall: f64) {
    let stages = [
        ("reading source", timings.read),
        ("snapshot", timings.snapshot),
        ("unmutated build", timings.unmutated_build),
        ("unmutated tests", timings.unmutated_tests),
        ("shared build", timings.shared_build),
        ("survey", timings.survey),
        ("switched mutants", timings.switched),
        ("own builds", timings.own_builds),
    ];
    // The results have no time for the infections, which take most of what is left.
    let rest = wall - stages.iter().map(|(_, seconds)| seconds).sum::<f64>();
    for (stage, seconds) in stages.into_iter().chain([("infections, rest", rest)]) {
        println!(
            "    {stage:16} {seconds:7.2} s   {:4.1}%",
            100.0 * seconds / wall
        );
    }
}

fn compare(
    subject: Subject,
    results: &Results,
    wall: f64,
    cargo_mutants: &Path,
    tools: &Tools,
) -> Result<()> {
    let files: BTreeSet<&str> = results
        .mutants
        .iter()
        .map(|judged| judged.mutant.file.as_str())
        .collect();
    let theirs = cargo_mutants::sample(subject, &files, cargo_mutants, tools)?;
    let timings = &results.run.timings;
    let unmutated =
        timings.read + timings.snapshot + timings.unmutated_build + timings.unmutated_tests;
    let own_builds = results
        .mutants
        .iter()
        .filter(|judged| judged.judgement.own_build)
        .count();
    let reached = results
        .mutants
        .iter()
        .filter(|judged| judged.judgement.reason != Some(Reason::NotReached))
        .count();
    let switched = results.mutants.len() - own_builds;
    println!("  time per mutant ({switched} switched, {own_builds} own builds, {reached} reached)");
    println!(
        "    cargo-mutants    {:7.3} s   a sample of {}",
        theirs.seconds_per_mutant, theirs.mutants
    );
    let ours = [
        ("mutate", (wall - unmutated) / results.mutants.len() as f64),
        ("reached alone", (wall - unmutated) / reached as f64),
        ("switched alone", timings.switched / switched as f64),
    ];
    for (label, seconds) in ours {
        println!(
            "    {label:16} {seconds:7.3} s   1/{:.1} of that",
            theirs.seconds_per_mutant / seconds
        );
    }
    Ok(())
}
