//! Builds the analyzer that the settings name, and reads what it reports on one program.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mutate_harness::{CommandLimits, Error, Output, Overlay, Status, shell_words};

use super::vary::Lines;
use crate::cases::{Tool, Tools};

/// The line and the category of each finding.
pub(super) type Findings = BTreeSet<(usize, String)>;

#[derive(Clone)]
pub(super) struct Analysis {
    pub(super) findings: Findings,
    /// How often the site of each mutant was run, for those that were.
    pub(super) hits: BTreeMap<usize, u64>,
}

/// Why there is no analysis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum NoAnalysis {
    TimedOut,
    Failed(String),
}

pub(super) type Analysed = Result<Result<Analysis, NoAnalysis>, Error>;

/// Runs the commands for one worker, in the checkout's copy of the settings' directory.
pub(super) struct Analyzer<'a> {
    pub(super) overlay: &'a Overlay<'a>,
    pub(super) tools: &'a Tools,
    pub(super) directory: &'a Path,
    pub(super) worker: usize,
    pub(super) time: Duration,
}

pub(super) fn build(
    overlay: &mut Overlay,
    tools: &Tools,
    directory: &Path,
) -> crate::error::Result<()> {
    let all = tools.checks().chain([&tools.analyzer.tool]);
    let mut builds: BTreeSet<Vec<String>> = all.filter_map(|tool| tool.build.clone()).collect();
    if tools.analyzer.tool.build.is_none() {
        builds.insert(["cargo", "build", "--workspace"].map(str::to_owned).into());
    }
    for words in builds {
        if let Some(output) = overlay.build_with(&words, directory)? {
            let command = shell_words(&words);
            let why = format!("`{command}` fails, so no program can be tried.\n{output}");
            return Err(crate::error::Error::Unfit(why));
        }
    }
    Ok(())
}

impl Analyzer<'_> {
    /// Analyses `lines` as a file beside `original`, which is from the workspace root. The validity
    /// command is asked first, unless a mutant is active.
    pub(super) fn analyse(
        &self,
        original: &Path,
        lines: &Lines,
        mutant: Option<usize>,
    ) -> Analysed {
        let name = original.file_name().unwrap_or_default().to_string_lossy();
        let name = format!("mutate_{}_{name}", self.worker);
        let file = self
            .overlay
            .workspace()
            .join(original)
            .with_file_name(&name);
        // To overwrite a file makes some file systems flush it.
        let _ = fs::remove_file(&file);
        fs::write(&file, text_of(lines)).map_err(|source| Error::Io {
            action: "write",
            path: file.clone(),
            source,
        })?;
        let scratch = self.overlay.scratch()?;
        let fill = |word: &str| {
            word.replace("{file}", &file.to_string_lossy())
                .replace("{scratch}", &scratch.path().to_string_lossy())
        };
        let run = |tool: &Tool| {
            let words = Vec::from_iter(tool.words.iter().map(|word| fill(word)));
            let limits = CommandLimits {
                time: Some(self.time),
                ..tool.limits
            };
            self.overlay
                .run_command(&words, self.directory, mutant, limits)
        };

        if let Some(validity) = self.tools.validity.as_ref().filter(|_| mutant.is_none()) {
            let (output, _) = run(validity)?;
            if output.status != Status::Exited(0) {
                return Ok(Err(failed("is not valid", &output)));
            }
        }
        let analyzer = &self.tools.analyzer;
        let report: Option<PathBuf> = analyzer
            .report
            .as_ref()
            .map(|it| self.directory.join(fill(it)));
        // An earlier run's report says nothing about this one.
        report.iter().for_each(|path| drop(fs::remove_file(path)));
        let (output, hits) = run(&analyzer.tool)?;
        let code = match output.status {
            Status::Exited(code) => code,
            Status::TimedOut => return Ok(Err(NoAnalysis::TimedOut)),
            Status::Killed => return Ok(Err(failed("crashes the analyzer", &output))),
            Status::NotInstalled => return Ok(Err(failed("has no analyzer to run", &output))),
        };
        let report = report.and_then(|path| fs::read_to_string(path).ok());
        Ok(
            match analyzer.read_findings(code, &output, report.as_deref()) {
                Ok(all) => {
                    let own = all
                        .into_iter()
                        .filter(|it| it.file.is_empty() || it.file.ends_with(&name));
                    let findings = own.map(|it| (it.line, it.category)).collect();
                    Ok(Analysis { findings, hits })
                }
                Err(what) => Err(failed(
                    &format!("is one on which the analyzer {what}"),
                    &output,
                )),
            },
        )
    }
}

fn failed(what: &str, output: &Output) -> NoAnalysis {
    NoAnalysis::Failed(format!("{what}\n{}", output.tail(5)).trim_end().to_owned())
}

pub(super) fn text_of(lines: &Lines) -> String {
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}
