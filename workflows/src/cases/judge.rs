//! Takes one case from its edit to a verdict: is it valid, is the defect there, is it reported?

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;
use std::path::PathBuf;

use mutate_harness::{Checkout, Error};
use mutate_model::{CaseAnswer, CaseReason, CaseVerdict, Finding, Witnessed};

use super::commands::{Answer, CommandRunner, NoAnswer, Version};
use super::edited::Edited;
use super::file::Case;
use super::tools::{Analyzer, Tool, Tools, Witness};
use super::verdict::Comparison;

type Result<T> = std::result::Result<T, Error>;

/// What the validity command and the witness found, before any analyzer runs.
pub(crate) struct Precheck {
    pub(super) witnessed: Witnessed,
    /// The verdict, if the case goes no further.
    pub(crate) answer: Option<CaseAnswer>,
    pub(super) warning: Option<String>,
}

/// Why a case goes no further.
enum Stop {
    Harness(Error),
    NoAnswer(NoAnswer),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Harness(error)
    }
}

impl From<NoAnswer> for Stop {
    fn from(no_answer: NoAnswer) -> Self {
        Self::NoAnswer(no_answer)
    }
}

fn settled(reason: CaseReason, why: String) -> Stop {
    NoAnswer::Inconclusive(reason, why).into()
}

/// Answers about clean programs, with their logs. Many cases share one program.
struct AnswerCache<Key, Value>(HashMap<Key, (Answer<Value>, String)>);

impl<Key: Hash + Eq, Value: Clone> AnswerCache<Key, Value> {
    fn get_or_ask(
        &mut self,
        key: Key,
        runner: &mut CommandRunner,
        ask: impl FnOnce(&mut CommandRunner) -> Result<Answer<Value>>,
    ) -> Result<Answer<Value>> {
        if let Some((answer, log)) = self.0.get(&key) {
            runner.log += log;
            return Ok(answer.clone());
        }
        let start = runner.log.len();
        let answer = ask(runner)?;
        self.0
            .insert(key, (answer.clone(), runner.log[start..].to_owned()));
        Ok(answer)
    }
}

pub(crate) struct Judge<'a> {
    tools: &'a Tools,
    /// Every category that the file expects. A control must have no defect of any.
    categories: BTreeSet<&'a str>,
    runner: CommandRunner<'a>,
    validity_errors: AnswerCache<PathBuf, Option<String>>,
    defects: AnswerCache<(PathBuf, String), bool>,
    findings: AnswerCache<(PathBuf, String), Vec<Finding>>,
    /// The place in the file of a command that is needed and not installed, and its error.
    pub(super) absent: Option<(usize, String)>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(tools: &'a Tools, cases: &'a [Case], checkout: Checkout<'a>) -> Self {
        let expected = cases.iter().flat_map(|case| &case.expected);
        Self {
            tools,
            categories: expected.map(|it| it.category.as_str()).collect(),
            runner: CommandRunner {
                checkout,
                log: String::new(),
            },
            validity_errors: AnswerCache(HashMap::new()),
            defects: AnswerCache(HashMap::new()),
            findings: AnswerCache(HashMap::new()),
            absent: None,
        }
    }

    /// The commands that were run since the last call, and what they printed.
    pub(crate) fn take_log(&mut self) -> String {
        std::mem::take(&mut self.runner.log)
    }

    pub(crate) fn precheck(&mut self, case: &Case) -> Result<Precheck> {
        let mut precheck = Precheck {
            witnessed: Witnessed::Unwitnessed,
            answer: None,
            warning: None,
        };
        let passed = versions(case).and_then(|(_, versions)| {
            if let Some(validity) = &self.tools.validity {
                self.check_validity(validity, versions)?;
            }
            match self.tools.witness.as_ref().filter(|_| case.wants_witness) {
                Some(witness) => self.ask_witness(witness, case, versions, &mut precheck),
                None => Ok(()),
            }
        });
        precheck.answer = passed.err().map(|it| self.conclude(it, true)).transpose()?;
        Ok(precheck)
    }

    /// The verdict of `analyzer` on a case that passed its precheck.
    pub(crate) fn analyze(&mut self, analyzer: &Analyzer, case: &Case) -> Result<CaseAnswer> {
        let is_needed = analyzer.name == self.tools.analyzer.name;
        (self.compare(analyzer, case)).or_else(|stop| self.conclude(stop, is_needed))
    }

    fn conclude(&mut self, stop: Stop, is_needed: bool) -> Result<CaseAnswer> {
        let no_answer = match stop {
            Stop::Harness(error) => return Err(error),
            Stop::NoAnswer(no_answer) => no_answer,
        };
        if let (NoAnswer::Absent(offset, why), true) = (&no_answer, is_needed) {
            self.absent.get_or_insert((*offset, why.clone()));
        }
        Ok(no_answer.into())
    }

    fn check_validity(
        &mut self,
        tool: &Tool,
        [clean, edited]: [Version; 2],
    ) -> std::result::Result<(), Stop> {
        let key = clean.program.path.clone();
        let ask = |runner: &mut CommandRunner| runner.validity_error(tool, clean);
        if let Some(validity_error) =
            self.validity_errors
                .get_or_ask(key, &mut self.runner, ask)??
        {
            let why = format!("the clean program is not valid: {validity_error}");
            return Err(settled(CaseReason::Refused, why));
        }
        let validity_error = self.runner.validity_error(tool, edited)??;
        validity_error.map_or(Ok(()), |it| Err(settled(CaseReason::CompileError, it)))
    }

    fn ask_witness(
        &mut self,
        witness: &Witness,
        case: &Case,
        [clean, edited]: [Version; 2],
        precheck: &mut Precheck,
    ) -> std::result::Result<(), Stop> {
        let mut words = witness.tool.commands().flatten();
        let categories: Vec<&str> = match &case.expected {
            _ if !words.any(|word| word.contains("{category}")) => vec![""],
            Some(expected) => vec![&expected.category],
            None => self.categories.iter().copied().collect(),
        };
        for category in categories {
            if !self.runner.shows_defect(witness, edited, category)?? {
                precheck.witnessed = Witnessed::NoDefect;
                continue;
            }
            let key = (case.program.path.clone(), category.to_owned());
            let ask = |runner: &mut CommandRunner| runner.shows_defect(witness, clean, category);
            if self.defects.get_or_ask(key, &mut self.runner, ask)?? {
                precheck.witnessed = Witnessed::Unwitnessed;
                precheck.warning = Some(format!(
                    "the witness finds a defect in {} as it is, so it shows nothing about edits to it",
                    case.program.name
                ));
            } else {
                precheck.witnessed = Witnessed::Defect;
            }
            break;
        }
        let (reason, why) = match (precheck.witnessed, &case.expected) {
            (Witnessed::NoDefect, Some(_)) => (CaseReason::Unresolved, "finds no defect"),
            (Witnessed::Defect, None) => (CaseReason::UnsafeControl, "finds a defect"),
            _ => return Ok(()),
        };
        Err(settled(reason, format!("the witness {why} after the edit")))
    }

    fn compare(
        &mut self,
        analyzer: &Analyzer,
        case: &Case,
    ) -> std::result::Result<CaseAnswer, Stop> {
        let (edit, [clean, edited]) = versions(case)?;
        let key = (case.program.path.clone(), analyzer.name.clone());
        let ask = |runner: &mut CommandRunner| runner.findings(analyzer, clean);
        let before = self.findings.get_or_ask(key, &mut self.runner, ask)??;
        let comparison = Comparison {
            analyzer,
            case,
            edited: edit,
        };
        let mut answer = || -> std::result::Result<CaseAnswer, Stop> {
            Ok(comparison.answer(before.clone(), self.runner.findings(analyzer, edited)??))
        };
        let first = answer()?;
        let rests_on_a_finding = [CaseVerdict::Detected, CaseVerdict::FalseAlarm];
        if rests_on_a_finding.contains(&first.verdict) && answer()?.verdict != first.verdict {
            let what = format!(
                "{} reported {} once, and not on a repeat",
                analyzer.name, first.detail
            );
            return Err(settled(CaseReason::Flaky, what));
        }
        Ok(first)
    }
}

/// The edit, with the clean version and the edited one.
fn versions(case: &Case) -> std::result::Result<(&Edited, [Version<'_>; 2]), Stop> {
    let edited = case.edited.as_ref();
    let edited = edited.map_err(|why| settled(CaseReason::PatchFailed, why.clone()))?;
    let program = &case.program;
    let versions = [&program.text, &edited.text].map(|text| Version { program, text });
    Ok((edited, versions))
}
