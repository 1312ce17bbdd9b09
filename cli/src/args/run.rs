//! The flags that choose mutants, and say how to judge them.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use mutate_model::{Shard, Tier};
use mutate_workflows::{Error, JudgeOptions, MutantFilter};

use super::report::TableArgs;
use super::{ProjectArgs, seconds};

/// The filters that runs and reviews share.
#[derive(Args, Default, PartialEq)]
pub(super) struct CodeArgs {
    /// Only this operator; repeat it, or separate names with commas
    #[arg(long = "operator", value_name = "NAME", value_delimiter = ',')]
    operators: Vec<String>,
    /// Only mutants in this package; the tests stay the same
    #[arg(short, long = "package", value_name = "PACKAGE")]
    packages: Vec<String>,
    /// Only mutants in files that match, from the workspace root; add :FROM-TO for some lines
    #[arg(short, long = "file", value_name = "GLOB[:FROM-TO]")]
    files: Vec<String>,
    /// Only mutants of this tier
    #[arg(long)]
    tier: Option<TierArg>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum TierArg {
    /// At a recognised join, widening, transfer or the like; known to lose facts
    Named,
    /// Anywhere in the core, by the shape of the code alone
    Wide,
}

impl From<CodeArgs> for MutantFilter {
    fn from(args: CodeArgs) -> Self {
        let mut filter = Self::default();
        filter.operators = args.operators;
        filter.packages = args.packages;
        filter.files = args.files;
        filter.tier = args.tier.map(|tier| match tier {
            TierArg::Named => Tier::Named,
            TierArg::Wide => Tier::Wide,
        });
        filter
    }
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Choosing mutants")]
pub(crate) struct FilterArgs {
    #[command(flatten)]
    code: CodeArgs,
    /// Only mutants on lines that this unified diff changes; - reads stdin
    #[arg(long, value_name = "FILE")]
    in_diff: Option<PathBuf>,
    /// Only this mutant, by its id or a unique prefix
    #[arg(long = "mutant", value_name = "ID", value_delimiter = ',')]
    mutants: Vec<String>,
    /// Only part K of N, from 1, split by id
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<Shard>,
}

impl FilterArgs {
    pub(crate) fn into_filter(self, project: &ProjectArgs) -> Result<MutantFilter, Error> {
        let mut filter = MutantFilter::from(self.code);
        filter.mutants = self.mutants;
        filter.shard = self.shard;
        filter.diff = (self.in_diff.map(|file| read_diff(&project.find(file)))).transpose()?;
        Ok(filter)
    }
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Judging")]
pub(crate) struct RunArgs {
    /// How many mutants to judge at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: Option<u16>,
    /// How long one test may take [default: derived from the unmutated run]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<f64>,
    /// Start no mutant after this long, and judge the likeliest gaps first
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    budget: Option<f64>,
    /// Build each mutant separately; slow, but a check on the shared build
    #[arg(long)]
    rebuild: bool,
    /// Run every test that reaches a mutant, even after one has failed
    #[arg(long)]
    all_tests: bool,
    /// Judge again, even where an earlier run had the same inputs
    #[arg(long)]
    no_reuse: bool,
    /// Skip the tests that fail, or are flaky, on the unmutated tree
    #[arg(long)]
    skip_failing: bool,
    /// Compare each Missed mutant's optimised code with the original's; needs more builds
    #[arg(long)]
    prove_equivalent: bool,
    /// Judge only the mutants that the last run Missed
    #[arg(long)]
    pub(crate) missed: bool,
    /// Arguments for `cargo test`, to choose which tests run
    #[arg(last = true, value_name = "CARGO_TEST_ARGS")]
    cargo_args: Vec<String>,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    pub(crate) table: TableArgs,
}

impl RunArgs {
    pub(crate) fn into_options(self, project: &ProjectArgs) -> Result<JudgeOptions, Error> {
        let directory = project.dir.iter().map(|dir| dir.display().to_string());
        let mut options = JudgeOptions::default();
        options.filter = self.filter.into_filter(project)?;
        options.jobs = self.jobs.map(usize::from);
        options.timeout = self.timeout;
        options.budget = self.budget;
        options.rebuild = self.rebuild;
        options.all_tests = self.all_tests;
        options.no_reuse = self.no_reuse;
        options.skip_failing = self.skip_failing;
        options.prove_equivalent = self.prove_equivalent;
        options.cargo_args = self.cargo_args;
        options.locating_args = directory.flat_map(|dir| ["-d".to_owned(), dir]).collect();
        Ok(options)
    }
}

fn read_diff(file: &Path) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let read = match file == Path::new("-") {
        true => io::stdin().read_to_end(&mut bytes),
        false => std::fs::File::open(file).and_then(|mut file| file.read_to_end(&mut bytes)),
    };
    read.map_err(|cause| {
        Error::BadRequest(format!(
            "--in-diff: could not read {}: {cause}",
            file.display()
        ))
    })?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn shard(text: &str) -> Result<Shard, String> {
    let parsed = text.split_once('/').and_then(|(index, count)| {
        Some(Shard {
            index: index.parse().ok()?,
            count: count.parse().ok()?,
        })
    });
    let valid = parsed.filter(|shard| (1..=shard.count).contains(&shard.index));
    valid.ok_or_else(|| "write K/N with K from 1 to N, such as 2/3".to_owned())
}
