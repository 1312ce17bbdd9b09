//! The measurements behind the manual's figures. Each speed is a ratio of two times from one run.

mod audit;
mod cargo_mutants;
mod listing;
mod measure;
mod sites;
mod speed;
mod subject;
mod tools;
mod verdicts;

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::{Parser, Subcommand};

use crate::measure::measure;
use crate::subject::Subject;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
struct Cli {
    #[command(subcommand)]
    benchmark: Benchmark,
    /// Measure this binary, and do not build one
    #[arg(long, global = true, value_name = "PATH")]
    mutate: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Benchmark {
    /// A whole run against cargo-mutants and against a cold `cargo test`
    Speed {
        #[arg(default_values = ["sparta", "prevail", "analyssa"])]
        subjects: Vec<Subject>,
        /// For both tools
        #[arg(short, long, default_value_t = 2)]
        jobs: usize,
        /// Judge only `named` or only `wide` mutants
        #[arg(long)]
        tier: Option<String>,
        /// About how many of cargo-mutants' mutants to run; 0 leaves it out
        #[arg(long, default_value_t = 20)]
        sample: usize,
    },
    /// Of those figures, only the audit of a change to one join in prevail
    Audit,
    /// `mutate list` against a bare parse, and on ten times the input
    Listing,
    /// How many of a table's labelled sites `mutate list` finds
    Sites {
        table: PathBuf,
        /// Name the directories of each crate's labelled sites as its core
        #[arg(long)]
        named_core: bool,
    },
    /// Judges each mutant again by plain `cargo test` on its patch, and compares the verdicts
    Verdicts {
        /// `NAME@VERSION` of a published crate, or the directory of a workspace
        subject: String,
        /// For `mutate`. Those after a second `--` also go to `cargo test`
        #[arg(last = true)]
        args: Vec<String>,
    },
}

fn main() -> Result<()> {
    let Cli { benchmark, mutate } = Cli::parse();
    let target = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target");
    let mutate = match mutate {
        Some(binary) => binary.canonicalize()?,
        None => build_mutate(&target)?,
    };
    match benchmark {
        Benchmark::Speed {
            subjects,
            jobs,
            tier,
            sample,
        } => {
            let tools = tools::Tools {
                mutate,
                cargo_mutants: (sample > 0)
                    .then(|| cargo_mutants::install(&target.join("tools")))
                    .transpose()?,
                tier,
                jobs,
                sample,
            };
            subjects
                .into_iter()
                .try_for_each(|subject| speed::report(subject, &tools))
        }
        Benchmark::Sites { table, named_core } => sites::report(&table, named_core, &mutate),
        Benchmark::Verdicts { subject, args } => verdicts::report(&subject, &args, &mutate),
        Benchmark::Audit => audit::report_alone(&mutate),
        Benchmark::Listing => listing::report(&mutate),
    }
}

fn build_mutate(target: &Path) -> Result<PathBuf> {
    let mut build = Command::new("cargo");
    build.current_dir(env!("CARGO_MANIFEST_DIR")).args([
        "build",
        "--release",
        "-p",
        "mutate-cli",
        "--target-dir",
    ]);
    measure(build.arg(target), &[0])?;
    Ok(target.join("release/mutate").canonicalize()?)
}
