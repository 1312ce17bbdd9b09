//! What the command line says about a run, and how that combines with the settings.

use mutate_harness::{Harness, HarnessOptions, Source};
use mutate_model::{Event, RunDetails, Settings};

use crate::error::Result;
use crate::project::{MutantFilter, Project};

/// Each part that is given overrides the settings.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct JudgeOptions {
    pub filter: MutantFilter,
    pub jobs: Option<usize>,
    pub timeout: Option<f64>,
    /// Seconds from the start of the run, after which no mutant is started.
    pub budget: Option<f64>,
    pub rebuild: bool,
    pub all_tests: bool,
    pub no_reuse: bool,
    pub skip_failing: bool,
    pub prove_equivalent: bool,
    /// What follows `--`.
    pub cargo_args: Vec<String>,
    /// The flags that locate the project, for the command that replays a mutant.
    pub locating_args: Vec<String>,
}

impl JudgeOptions {
    /// The options that test a tree with the suite of an earlier run.
    pub fn replaying(run: &RunDetails) -> Self {
        let suite = &run.settings.suite;
        Self {
            timeout: suite.timeout,
            skip_failing: suite.skip_failing,
            cargo_args: suite.args.clone(),
            ..Self::default()
        }
    }

    /// The project's settings, with these options written over them.
    pub(crate) fn settings(&self, project: &Project) -> Settings {
        let mut settings = Settings::clone(&project.settings);
        if !self.cargo_args.is_empty() {
            settings.suite.args.clone_from(&self.cargo_args);
        }
        settings.suite.timeout = self.timeout.or(settings.suite.timeout);
        settings.suite.skip_failing |= self.skip_failing;
        settings
    }

    pub(crate) fn for_harness(&self, project: &Project) -> HarnessOptions {
        HarnessOptions {
            suite: self.settings(project).suite,
            jobs: self.jobs.unwrap_or_else(cores),
            rebuild: self.rebuild,
            all_tests: self.all_tests,
            reuse: !self.no_reuse,
        }
    }

    /// Takes a snapshot of `source`, ready to be built and tested with these options.
    pub(crate) fn open_harness(
        &self,
        project: &Project,
        source: &Source,
        observer: &dyn Fn(Event),
    ) -> Result<Harness> {
        let (cache, options) = (project.cache()?, self.for_harness(project));
        let mut harness = Harness::open(source, &cache, options, observer)?;
        harness.set_prepare(project.settings.prepare.clone());
        Ok(harness)
    }

    /// The arguments that make `mutate --mutant ID` judge a mutant as these options do.
    pub(super) fn replay_args(&self, project: &Project) -> Vec<String> {
        let flags = [
            ("--no-reuse", true),
            ("--rebuild", self.rebuild),
            ("--all-tests", self.all_tests),
            ("--skip-failing", self.skip_failing),
            ("--prove-equivalent", self.prove_equivalent),
        ];
        let given = flags.into_iter().filter(|(_, given)| *given);
        let mut args = self.locating_args.clone();
        args.extend(given.map(|(flag, _)| flag.to_owned()));
        args.extend(project.core_args());
        args.extend((self.filter.packages.iter()).map(|name| format!("--package={name}")));
        args.extend(self.timeout.map(|seconds| format!("--timeout={seconds}")));
        if !self.cargo_args.is_empty() {
            args.push("--".to_owned());
            args.extend(self.cargo_args.iter().cloned());
        }
        args
    }
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
