//! Runs a case file's commands on one version of a program, and reads their output.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use mutate_harness::{Checkout, Error, Output, Status, shell_words};
use mutate_model::{CaseAnswer, CaseReason, CaseVerdict, Finding};
use regex::{Captures, Regex};

use super::findings::{Reader, from_lines, from_sarif};
use super::program::{Program, relative};
use super::tools::{Analyzer, Tool, Witness};

const LOGGED_LINES: usize = 60;
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{(file|scratch|category)\}").expect("the pattern is fixed"));

/// What a command answered, or why it gave no answer.
pub(super) type Answer<T> = Result<T, NoAnswer>;

#[derive(Clone)]
pub(super) enum NoAnswer {
    /// The command that is written at this offset of the file is not installed.
    Absent(usize, String),
    Inconclusive(CaseReason, String),
}

impl From<NoAnswer> for CaseAnswer {
    fn from(no_answer: NoAnswer) -> Self {
        match no_answer {
            NoAnswer::Absent(_, why) => Self::new(CaseVerdict::NotTested, None, why),
            NoAnswer::Inconclusive(reason, what) => Self::because(reason, what),
        }
    }
}

/// A program, clean or edited.
#[derive(Clone, Copy)]
pub(super) struct Version<'a> {
    pub(super) program: &'a Program,
    pub(super) text: &'a str,
}

impl Version<'_> {
    pub(super) fn is_clean(&self) -> bool {
        self.text == self.program.text
    }

    fn label(&self) -> &'static str {
        match self.is_clean() {
            true => "the clean program",
            false => "the edited program",
        }
    }
}

pub(super) struct CommandRunner<'a> {
    pub(super) checkout: Checkout<'a>,
    pub(super) log: String,
}

/// A command that ran to its end.
struct Finished {
    code: i32,
    output: Output,
    /// The contents of the file that it was to write, if it did.
    report: Option<String>,
}

/// One command on one version, with its `role` for messages.
struct Call<'a> {
    role: &'a str,
    tool: &'a Tool,
    version: Version<'a>,
    category: &'a str,
    report: Option<&'a str>,
}

impl Call<'_> {
    fn inconclusive(&self, reason: CaseReason, what: &str) -> NoAnswer {
        NoAnswer::Inconclusive(
            reason,
            format!("on {}, {} {what}", self.version.label(), self.role),
        )
    }

    fn crash(&self, what: &str, output: &Output) -> NoAnswer {
        let complaint = output.stderr.lines().find(|line| !line.trim().is_empty());
        let complaint = complaint.map(|it| format!(": {}", &it[..it.floor_char_boundary(200)]));
        self.inconclusive(
            CaseReason::Crash,
            &format!("{what}{}", complaint.unwrap_or_default()),
        )
    }

    fn exit_code(&self, output: &Output) -> Answer<i32> {
        match output.status {
            Status::Exited(code) => Ok(code),
            Status::Killed => Err(self.crash("was killed by a signal", output)),
            Status::TimedOut => Err(self.inconclusive(CaseReason::Timeout, "did not end in time")),
            Status::NotInstalled => Err(NoAnswer::Absent(self.tool.offset, output.tail(1))),
        }
    }
}

impl CommandRunner<'_> {
    fn execute(&mut self, call: &Call) -> Result<Answer<Finished>, Error> {
        let Version { program, text } = call.version;
        self.checkout
            .write(&program.path, &program.as_saved(text))?;
        let (scratch, file) = (
            self.checkout.scratch()?,
            self.checkout.root().join(&program.path),
        );
        let fill = |word: &str| {
            let value = |placeholder: &Captures| match &placeholder[1] {
                "file" => file.display().to_string(),
                "scratch" => scratch.path().display().to_string(),
                _ => call.category.to_owned(),
            };
            PLACEHOLDER.replace_all(word, value).into_owned()
        };
        let report = call.report.map(|it| self.checkout.folder().join(fill(it)));
        // A report that came with the tree says nothing about this run.
        let stale = report
            .as_ref()
            .and_then(|it| it.metadata().ok()?.modified().ok());
        if let Some(prepare) = &call.tool.prepare {
            let output = self.run(call, prepare, &fill)?;
            match call.exit_code(&output) {
                Ok(0) => {}
                Ok(_) => return Ok(Err(call.crash("could not be prepared", &output))),
                Err(no_answer) => return Ok(Err(no_answer)),
            }
        }
        let output = self.run(call, &call.tool.words, &fill)?;
        let is_fresh = |it: &PathBuf| it.metadata().and_then(|it| it.modified()).ok() != stale;
        let report = report.filter(is_fresh).and_then(|it| fs::read(it).ok());
        Ok(call.exit_code(&output).map(|code| Finished {
            code,
            output,
            report: report.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()),
        }))
    }

    fn run(
        &mut self,
        call: &Call,
        words: &[String],
        fill: &dyn Fn(&str) -> String,
    ) -> Result<Output, Error> {
        let words: Vec<String> = words.iter().map(|word| fill(word)).collect();
        let output = self.checkout.run(&words, call.tool.limits)?;
        self.log += &format!(
            "## {}, on {}: {:?}\n$ {}\n{}\n\n",
            call.role,
            call.version.label(),
            output.status,
            shell_words(&words),
            output.tail(LOGGED_LINES)
        );
        Ok(output)
    }

    /// The validity command's error, if it rejects the program.
    pub(super) fn validity_error(
        &mut self,
        tool: &Tool,
        version: Version,
    ) -> Result<Answer<Option<String>>, Error> {
        let call = Call {
            role: "the validity command",
            category: "",
            report: None,
            tool,
            version,
        };
        let folder = format!("{}/", self.checkout.folder().display());
        Ok(self.execute(&call)?.map(|Finished { code, output, .. }| {
            let said = || output.stderr.lines().chain(output.stdout.lines());
            let line = said().find(|line| line.contains("error")).or(said().next());
            let line = line.map_or(format!("exit status {code}"), |it| it.replace(&folder, ""));
            (code != 0).then_some(line)
        }))
    }

    /// Whether the witness finds a defect.
    pub(super) fn shows_defect(
        &mut self,
        witness: &Witness,
        version: Version,
        category: &str,
    ) -> Result<Answer<bool>, Error> {
        let call = Call {
            role: "the witness",
            tool: &witness.tool,
            report: None,
            version,
            category,
        };
        Ok(self
            .execute(&call)?
            .and_then(|Finished { code, output, .. }| {
                let says = |it: &Regex| it.is_match(&output.stdout) || it.is_match(&output.stderr);
                match witness.exit_codes.contains(&code)
                    && witness.pattern.as_ref().is_none_or(says)
                {
                    true => Ok(true),
                    false if code == 0 => Ok(false),
                    false => Err(call.crash(&format!("exits {code} and shows no defect"), &output)),
                }
            }))
    }

    pub(super) fn findings(
        &mut self,
        analyzer: &Analyzer,
        version: Version,
    ) -> Result<Answer<Vec<Finding>>, Error> {
        let call = Call {
            role: &analyzer.name,
            tool: &analyzer.tool,
            category: "",
            report: analyzer.report.as_deref(),
            version,
        };
        Ok(self.execute(&call)?.and_then(|ended| {
            let read = analyzer.read_findings(ended.code, &ended.output, ended.report.as_deref());
            let mut findings = read.map_err(|what| call.crash(&what, &ended.output))?;
            for finding in &mut findings {
                finding.file = self.name_of(&finding.file, version.program);
            }
            findings.sort();
            findings.dedup();
            Ok(findings)
        }))
    }

    /// The file that an analyzer calls `reported`, from the case file's folder.
    fn name_of(&self, reported: &str, program: &Program) -> String {
        let (root, folder) = (self.checkout.root(), self.checkout.folder());
        if reported.is_empty() {
            return program.name.clone();
        }
        let starts = folder.ancestors().take_while(|it| it.starts_with(root));
        let mut real = starts.filter_map(|start| start.join(reported).canonicalize().ok());
        match real.find(|path| path.starts_with(root)) {
            Some(path) => relative(&path, folder),
            None if program.path.ends_with(Path::new(reported)) => program.name.clone(),
            None => reported.to_owned(),
        }
    }
}

impl Analyzer {
    /// The findings of a run that exited with `code` and wrote `report`, or what is wrong with it.
    pub(crate) fn read_findings(
        &self,
        code: i32,
        output: &Output,
        report: Option<&str>,
    ) -> Result<Vec<Finding>, String> {
        if !self.exit_codes.contains(&code) {
            return Err(format!("exits {code}, which is not among its `exit-codes`"));
        }
        let texts = match (&self.report, report) {
            (None, _) => [output.stdout.as_str(), &output.stderr],
            (Some(_), Some(report)) => [report, ""],
            (Some(_), None) => return Err(format!("exits {code} and wrote no report")),
        };
        match &self.reader {
            Reader::Sarif => from_sarif(texts[0]).or_else(|what| {
                from_sarif(texts[1]).map_err(|_| format!("exits {code} and {what}"))
            }),
            Reader::Lines(pattern) => Some(from_lines(pattern, &texts.join("\n")))
                .filter(|findings| code == 0 || !findings.is_empty())
                .ok_or_else(|| format!("exits {code} and names no finding")),
        }
    }
}
