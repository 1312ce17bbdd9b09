//! `mutate cases`: puts defects into an analyzer's input programs, and checks which it reports.

mod commands;
mod edited;
mod file;
mod findings;
mod hunks;
mod judge;
mod place;
mod program;
mod program_settings;
mod schema;
mod tools;
mod verdict;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use mutate_harness::{
    Checkout, CommandHarness, Error as HarnessError, Tree, share_out, shell_words,
};
use mutate_model::{
    CASES_FORMAT, CaseAnswer, CaseReason, CaseResults, CaseRun, CaseVerdict, Event, JudgedCase,
    Reason, Stage, SuiteSettings, did_you_mean,
};

pub(crate) use file::{Case, CaseFile, check_id};
pub(crate) use judge::Judge;
pub(crate) use program_settings::ProgramSettings;
pub(crate) use tools::{Tool, Tools, memory_bytes};

use crate::error::{Error, Result};
use crate::project::{CaseRoot, OutFolder, OutputFiles, StoredFiles};
use crate::user_file::UserFile;
use judge::Precheck;

#[derive(Clone, Debug, Default)]
pub struct CaseOptions {
    pub file: PathBuf,
    /// Ids of cases or rules; all where empty.
    pub only: Vec<String>,
    pub jobs: Option<usize>,
    /// Seconds for each command, in place of the file's.
    pub timeout: Option<f64>,
    /// The out folder of the file's own project where absent.
    pub out: Option<OutFolder>,
}

/// Judges the file's cases, and writes the results with the report that `markdown` makes of them.
pub fn cases(
    options: &CaseOptions,
    markdown: &dyn Fn(&CaseResults) -> String,
    observer: &(dyn Fn(Event) + Sync),
) -> Result<(CaseResults, OutFolder)> {
    let started = Instant::now();
    let mut file = CaseFile::parse(UserFile::read(&options.file)?, options.timeout)?;
    let case_root = CaseRoot::of(&options.file)?;
    let out = case_root.claim(options.out.as_ref(), OutputFiles::CASES)?;
    observer(Event::Stage(Stage::Snapshot));
    let harness = open(&file, &case_root, &out)?;
    let (tree, origin) = (harness.tree(), harness.tree().origin());
    let mut checkout = harness.checkout(tree, 0, case_root.folder_in(tree))?;
    let cases = file.cases(&checkout, &case_root.folder, &origin.root)?;
    let chosen = choose(&cases, &options.only)?;

    file.build(&mut checkout, observer)?;
    let unbuilt = file.build_others(&mut checkout)?;
    let mut judges = vec![Judge::new(&file.tools, &cases, checkout)];
    for number in 1..workers(&file, options).min(chosen.len()) {
        let checkout = harness.checkout(tree, number, case_root.folder_in(tree))?;
        judges.push(Judge::new(&file.tools, &cases, checkout));
    }
    observer(Event::Stage(Stage::Cases));
    observer(Event::Planned {
        mutants: chosen.len(),
    });
    let outcomes = share_out(&mut judges, chosen.into_iter(), |judge, case| {
        CaseOutcome::of(judge, &file, case, &unbuilt, observer)
    })?;
    judges.iter().try_for_each(|it| file.check_installed(it))?;

    let mut run = describe(&file, tree, &outcomes);
    (run.warnings.iter()).for_each(|warning| observer(Event::Warning(warning)));
    run.seconds = started.elapsed().as_secs_f64();
    let mut evidence = StoredFiles::new();
    let record = |outcome: CaseOutcome| outcome.record(options, tree, &mut evidence);
    let results = CaseResults {
        format: CASES_FORMAT,
        cases: outcomes.into_iter().map(record).collect::<Result<_>>()?,
        run,
    };
    OutputFiles::CASES.write(&out, &results, markdown(&results), evidence)?;
    Ok((results, out))
}

fn open(file: &CaseFile, case_root: &CaseRoot, out: &OutFolder) -> Result<CommandHarness> {
    // A tool with no build of its own may be one that the user has built, and that git ignores.
    let prebuilt = file.tools.all().filter(|tool| tool.build.is_none());
    let named = prebuilt.flat_map(|tool| tool.words.iter().map(String::as_str));
    let mut source = case_root.source(out, file.inputs().chain(named))?;
    source.copy_ignored.extend_from_slice(file.copy_ignored());
    Ok(CommandHarness::open(
        &source,
        &case_root.cache()?,
        &SuiteSettings::default(),
    )?)
}

/// Each worker needs a checkout of its own, and would have to repeat every build.
fn workers(file: &CaseFile, options: &CaseOptions) -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    match (file.tools.all()).any(|tool| tool.build.is_some() || tool.words[0] == "cargo") {
        true => 1,
        false => options.jobs.unwrap_or_else(cores),
    }
}

impl Case {
    /// Whether `name` is the id of this case, or of the rule that made it.
    pub(crate) fn is_called(&self, name: &str) -> bool {
        let ordinal = (self.id.strip_prefix(name)).and_then(|rest| rest.strip_prefix('.'));
        self.id == name || ordinal.is_some_and(|it| it.parse::<usize>().is_ok())
    }
}

/// The error message, if no case has this name.
pub(crate) fn unknown_case(cases: &[Case], name: &str) -> Option<String> {
    let ids = cases.iter().map(|case| case.id.as_str());
    (!cases.iter().any(|case| case.is_called(name)))
        .then(|| format!("there is no case `{name}`.{}", did_you_mean(name, ids)))
}

fn choose<'a>(cases: &'a [Case], only: &[String]) -> Result<Vec<&'a Case>> {
    if let Some(message) = only.iter().find_map(|name| unknown_case(cases, name)) {
        return Err(Error::BadRequest(message));
    }
    let is_chosen = |case: &&Case| only.is_empty() || only.iter().any(|it| case.is_called(it));
    Ok(cases.iter().filter(is_chosen).collect())
}

impl CaseFile {
    /// Builds the analyzer, the validity command and the witness.
    pub(crate) fn build(&self, checkout: &mut Checkout, observer: &dyn Fn(Event)) -> Result<()> {
        let mut built = BTreeSet::new();
        for tool in (self.tools.checks()).chain([&self.tools.analyzer.tool]) {
            let Some(words) = tool.build.as_ref().filter(|words| built.insert(*words)) else {
                continue;
            };
            if built.len() == 1 {
                observer(Event::Stage(Stage::Tools));
            }
            checkout.build(words, None)?.map_err(|failure| {
                let (command, output) = (shell_words(words), failure.output);
                Error::Unfit(format!(
                    "`{command}` fails, so nothing can be judged.\n{output}"
                ))
            })?;
        }
        Ok(())
    }

    /// Builds the `[[other]]` analyzers. For each that fails, returns the answer that all its cases get.
    fn build_others(&self, checkout: &mut Checkout) -> Result<BTreeMap<String, CaseAnswer>> {
        let mut unbuilt = BTreeMap::new();
        for other in &self.tools.others {
            if let Some(words) = &other.tool.build
                && let Err(failure) = checkout.build(words, None)?
            {
                let why = format!("`{}` fails: {}", shell_words(words), failure.output);
                let answer = match failure.reason {
                    Reason::Build => CaseAnswer::new(CaseVerdict::NotTested, None, why),
                    _ => CaseAnswer::because(CaseReason::Build, why),
                };
                unbuilt.insert(other.name.clone(), answer);
            }
        }
        Ok(unbuilt)
    }

    /// Fails if `judge` found that a command which it needs is not installed.
    pub(crate) fn check_installed(&self, judge: &Judge) -> Result<()> {
        let Some((offset, why)) = &judge.absent else {
            return Ok(());
        };
        let tool = self.tools.all().find(|tool| tool.offset == *offset);
        tool.map_or(Ok(()), |tool| Err(tool.not_installed(&self.file, why)))
    }
}

/// What every command answered for one case.
struct CaseOutcome<'a> {
    case: &'a Case,
    precheck: Precheck,
    answer: CaseAnswer,
    others: BTreeMap<String, CaseAnswer>,
    log: String,
}

impl<'a> CaseOutcome<'a> {
    fn of(
        judge: &mut Judge,
        file: &CaseFile,
        case: &'a Case,
        unbuilt: &BTreeMap<String, CaseAnswer>,
        observer: &dyn Fn(Event),
    ) -> std::result::Result<Self, HarnessError> {
        let precheck = judge.precheck(case)?;
        let answer = match &precheck.answer {
            Some(answer) => answer.clone(),
            None => judge.analyze(&file.tools.analyzer, case)?,
        };
        let mut others = BTreeMap::new();
        for other in (file.tools.others.iter()).filter(|_| precheck.answer.is_none()) {
            let known = unbuilt.get(&other.name).cloned();
            let answer = known.map_or_else(|| judge.analyze(other, case), Ok)?;
            others.insert(other.name.clone(), answer);
        }
        observer(Event::Settled(&case.id, &answer.verdict.to_string()));
        Ok(Self {
            log: format!(
                "{}{}: {}\n",
                judge.take_log(),
                answer.verdict,
                answer.detail
            ),
            case,
            precheck,
            answer,
            others,
        })
    }

    fn record(
        self,
        options: &CaseOptions,
        tree: &Tree,
        evidence: &mut StoredFiles,
    ) -> Result<JudgedCase> {
        let Case { id, program, .. } = self.case;
        let origin = tree.origin();
        let mut keep = |ending: &str, bytes| {
            OutputFiles::CASES.add(evidence, &format!("{id}.{ending}"), bytes)
        };
        let patch = self.case.edited.as_ref().ok().map(|edited| {
            let path = origin.root.join(&program.path).display().to_string();
            let [before, after] = [&program.text, &edited.text].map(|it| program.as_saved(it));
            origin.patch(&path, &before, &after)
        });
        Ok(JudgedCase {
            id: id.clone(),
            family: self.case.family.clone(),
            variant: self.case.variant.clone(),
            program: program.name.clone(),
            expected: self.case.expected.clone(),
            answer: self.answer,
            witness: self.precheck.witnessed,
            others: self.others,
            patch: patch.transpose()?.map(|patch| keep("patch", patch)),
            log: keep("log", self.log.into_bytes()),
            replay: replay("cases", &options.file, ["--case", id], options.timeout),
        })
    }
}

/// The command line that does one part of a run again.
pub(crate) fn replay(command: &str, file: &Path, part: [&str; 2], timeout: Option<f64>) -> String {
    let (file, timeout) = (
        file.to_string_lossy(),
        timeout.map(|it| format!("--timeout={it}")),
    );
    let words = ["mutate", command, &file].into_iter().chain(part);
    shell_words(words.chain(timeout.as_deref()))
}

fn describe(file: &CaseFile, tree: &Tree, outcomes: &[CaseOutcome]) -> CaseRun {
    let (tools, origin) = (&file.tools, tree.origin());
    let unchecked =
        "there is no [validity] command, so an edit that does not compile may pass for a miss";
    let warnings = outcomes.iter().flat_map(|it| it.precheck.warning.clone());
    let warnings = warnings.chain(tools.validity.is_none().then(|| unchecked.to_owned()));
    let commands = tools.all().flat_map(|tool| tool.commands());
    CaseRun {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        file: file.file.path.display().to_string(),
        revision: origin.revision.clone(),
        dirty: origin.dirty,
        tree: origin.tree.clone(),
        analyzer: tools.analyzer.name.clone(),
        others: tools.others.iter().map(|it| it.name.clone()).collect(),
        commands: commands.map(shell_words).collect(),
        warnings: Vec::from_iter(warnings.collect::<BTreeSet<_>>()),
        seconds: 0.0,
    }
}
