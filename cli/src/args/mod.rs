//! The command line: the commands, and the flags that say where the project is.

mod expose;
mod report;
mod review;
mod run;

use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
use mutate_workflows::{Error, OutFolder, Project};

pub(crate) use self::expose::ExposeArgs;
pub(crate) use self::report::{Format, TableArgs};
pub(crate) use self::review::{AcceptArgs, RowArgs};
pub(crate) use self::run::{FilterArgs, RunArgs};

const EXAMPLES: &str = "\
Examples:
  mutate                                 judge every mutant
  mutate --operator join-drop            would the tests notice a join that loses an input?
  mutate --core src/analysis             name the code that does the analysis
  mutate -f 'src/domain/*' -- --lib      some files' mutants, against the unit tests
  mutate show 3fa9                       one mutant's diff and evidence
  mutate audit --base origin/main        fail only on what this branch made worse

Exit codes:
  0 nothing new was missed      3 an Infra-error, or mutate could not finish
  1 bad arguments or settings   4 the unmutated tree does not build or pass
  2 a mutant was missed         5 nothing was judged        130 interrupted";

/// Injects soundness faults into a static analyzer, one at a time, and reports which ones its
/// tests notice.
#[derive(Parser)]
#[command(name = "mutate", bin_name = "mutate", version, after_help = EXAMPLES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) run: RunArgs,
    #[command(flatten)]
    pub(crate) project: ProjectArgs,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List the mutants without building anything
    List {
        /// Print a JSON array
        #[arg(long)]
        json: bool,
        /// Show each mutant's diff
        #[arg(long, conflicts_with = "json")]
        diff: bool,
        #[command(flatten)]
        filter: FilterArgs,
    },
    /// Show what was recognised in the source, what has mutants, and what was skipped
    Inventory {
        /// Print a JSON object
        #[arg(long)]
        json: bool,
    },
    /// Write a mutants.toml that lists, in comments, what was found
    Init,
    /// Describe the mutation operators
    Operators {
        /// Describe this operator in full
        name: Option<String>,
    },
    /// Show a mutant of the last run: its diff, its evidence, and the command that judges it again
    Show {
        /// The mutant's id, or a unique prefix of it
        id: String,
    },
    /// Fail only on what the working tree made worse since its merge base with a revision
    Audit {
        /// The branch or commit that the change will be merged into
        #[arg(long, value_name = "REV")]
        base: String,
        /// Also fail on changed code of the core that has no mutant, or that no test runs
        #[arg(long)]
        strict: bool,
        #[command(flatten)]
        run: RunArgs,
    },
    /// Step through the last run's unreviewed gaps, and accept, skip or edit each
    Review {
        /// Only print them, as FILE:LINE:COLUMN lines
        #[arg(long)]
        list: bool,
        #[command(flatten)]
        rows: RowArgs,
    },
    /// Record a review in baselines/, so that a mutant no longer fails a run
    Accept(AcceptArgs),
    /// Delete reviews whose mutant is gone or now Detected, and update those that moved
    Prune {
        /// Only say what would be done
        #[arg(long)]
        dry_run: bool,
    },
    /// Print the last run's results
    Report {
        /// What to print
        #[arg(long, default_value = "table")]
        format: Format,
        #[command(flatten)]
        table: TableArgs,
    },
    /// Write tests that expose the last run's Missed mutants, and check the operators' laws
    Expose(ExposeArgs),
    /// Put defects into an analyzer's input programs, and check which it reports
    Cases(CasesArgs),
    /// Find which of several candidate fixes is safe to take
    Rank(RankArgs),
    /// Join the results of a run's shards
    Merge {
        /// Each shard's --out directory
        #[arg(required = true, value_name = "DIR")]
        shards: Vec<PathBuf>,
        #[command(flatten)]
        table: TableArgs,
    },
    /// Delete this project's worktrees, builds, stored verdicts and results
    Clean,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(crate) struct CasesArgs {
    /// A TOML file that names an analyzer, clean programs and edits to them
    pub(crate) file: PathBuf,
    /// Only this case or rule; repeat it, or separate ids with commas
    #[arg(long = "case", value_name = "ID", value_delimiter = ',')]
    pub(crate) only: Vec<String>,
    /// How many cases to judge at once, where nothing has to be built [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub(crate) jobs: Option<u16>,
    /// How long one command may take [default: from the file, or 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) timeout: Option<f64>,
}

#[derive(Args)]
pub(crate) struct RankArgs {
    /// A TOML file that names a defect and candidate fixes; several give one comparison
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// Only this candidate; repeat it, or separate ids with commas
    #[arg(long = "candidate", value_name = "ID", value_delimiter = ',')]
    pub(crate) only: Vec<String>,
    /// How long one command or test process may take [default: from the files and the base]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) timeout: Option<f64>,
}

/// Where the project, its core and its results are.
#[derive(Args)]
#[command(next_help_heading = "The project")]
pub(crate) struct ProjectArgs {
    /// The project's directory [default: the current one]
    #[arg(short, long, global = true, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// A file, directory or glob of the code that does the analysis, absolute or from the current
    /// directory; repeatable [default: `core` in mutants.toml, or a guess]
    #[arg(long, global = true, value_name = "PATH")]
    core: Vec<PathBuf>,
    /// The directory of the results [default: target/mutate]
    #[arg(long, global = true, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl ProjectArgs {
    pub(crate) fn open(&self) -> Result<Project, Error> {
        let core = Vec::from_iter(self.core.iter().map(|path| self.find(path.clone())));
        Project::open(self.dir.as_deref().unwrap_or(Path::new(".")))?.with_core(&core)
    }

    pub(crate) fn out_of(&self, project: &Project) -> OutFolder {
        self.named_out().unwrap_or_else(|| project.out())
    }

    /// A path from the current directory or, if it exists only there, from the one that `-d` names.
    pub(crate) fn find(&self, path: PathBuf) -> PathBuf {
        let in_project = self.dir.as_ref().map(|dir| dir.join(&path));
        (in_project.filter(|it| it.exists() && !path.exists())).unwrap_or(path)
    }

    pub(crate) fn named_out(&self) -> Option<OutFolder> {
        self.out.clone().map(OutFolder::at)
    }

    /// Needs no project where `--out` is given.
    pub(crate) fn out(&self) -> Result<OutFolder, Error> {
        (self.named_out()).map_or_else(|| Ok(self.open()?.out()), Ok)
    }
}

fn seconds(text: &str) -> Result<f64, String> {
    let parsed = text.parse().ok();
    let valid = parsed.filter(|seconds: &f64| *seconds > 0.0 && seconds.is_finite());
    valid.ok_or_else(|| "write a number of seconds above 0, such as 2.5".to_owned())
}
