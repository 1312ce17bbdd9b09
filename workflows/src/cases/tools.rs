//! The commands that a case file names, checked.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use mutate_harness::{CommandLimits, shell_words};
use regex::{Regex, RegexBuilder};

use super::findings::{COMPILER_LINE, Reader};
use super::schema::{self, Contents, Format, Text, Words};
use crate::error::{Error, Result};
use crate::user_file::UserFile;

const USUAL_SECONDS: f64 = 60.0;
const USUAL_MEBIBYTES: u64 = 4096;

pub(crate) struct Tools {
    pub(crate) analyzer: Analyzer,
    pub(super) others: Vec<Analyzer>,
    pub(crate) validity: Option<Tool>,
    pub(super) witness: Option<Witness>,
}

pub(crate) struct Tool {
    pub(crate) words: Vec<String>,
    pub(crate) build: Option<Vec<String>>,
    /// Runs before each run of the command.
    pub(super) prepare: Option<Vec<String>>,
    pub(crate) limits: CommandLimits,
    /// Where the command is written in the file.
    pub(super) offset: usize,
}

pub(crate) struct Analyzer {
    pub(super) name: String,
    pub(crate) tool: Tool,
    pub(super) reader: Reader,
    /// The file that holds the findings, where they are not printed.
    pub(crate) report: Option<String>,
    /// The exit codes that mean that it ran to its end.
    pub(super) exit_codes: Vec<i32>,
    categories: BTreeMap<String, Vec<String>>,
}

pub(super) struct Witness {
    pub(super) tool: Tool,
    /// The exit codes that mean a defect, if it also prints `pattern`.
    pub(super) exit_codes: Vec<i32>,
    pub(super) pattern: Option<Regex>,
}

impl Analyzer {
    /// Whether `reported` is this analyzer's name for the file's `category`.
    pub(crate) fn means(&self, category: &str, reported: &str) -> bool {
        match self.categories.get(category) {
            Some(names) => names.iter().any(|name| name == reported),
            None => category == reported,
        }
    }
}

impl Tools {
    pub(super) fn check(file: &UserFile, written: &Contents, timeout: Option<f64>) -> Result<Self> {
        let seconds = written.timeout.as_ref();
        let time = timeout.or(seconds.map(|it| *it.get_ref()));
        let time = Duration::try_from_secs_f64(time.unwrap_or(USUAL_SECONDS));
        let time = time.ok().filter(|time| !time.is_zero()).ok_or_else(|| {
            let message = "`timeout` must be a number of seconds above 0.".to_owned();
            file.error_at(seconds.map_or(0, |it| it.span().start), message)
        })?;
        let checker = Checker { file, time };
        let mut analyzers = vec![checker.analyzer(&written.analyzer)?];
        for other in &written.other {
            let other = checker.analyzer(other)?;
            if analyzers.iter().any(|earlier| earlier.name == other.name) {
                let name = &other.name;
                let message =
                    format!("two analyzers are called `{name}`. Give each its own `name`.");
                return Err(file.error_at(other.tool.offset, message));
            }
            analyzers.push(other);
        }
        let (validity, witness) = (written.validity.as_ref(), written.witness.as_ref());
        Ok(Self {
            analyzer: analyzers.remove(0),
            others: analyzers,
            validity: (validity.map(|it| checker.tool(&it.command, &it.build))).transpose()?,
            witness: witness.map(|it| checker.witness(it)).transpose()?,
        })
    }

    /// The validity command and the witness, which decide whether a case can be judged.
    pub(crate) fn checks(&self) -> impl Iterator<Item = &Tool> {
        (self.validity.iter()).chain(self.witness.iter().map(|witness| &witness.tool))
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Tool> {
        let analyzers = [&self.analyzer].into_iter().chain(&self.others);
        analyzers.map(|it| &it.tool).chain(self.checks())
    }

    /// Rewrites the words that name a file above `root`, which no copy of the tree holds.
    pub(super) fn anchor(&mut self, folder: &Path, root: &Path) {
        let analyzers = [&mut self.analyzer].into_iter().chain(&mut self.others);
        let tools = (analyzers.map(|it| &mut it.tool))
            .chain(&mut self.validity)
            .chain(self.witness.iter_mut().map(|it| &mut it.tool));
        let words = tools.flat_map(|it| it.words.iter_mut().chain(it.prepare.iter_mut().flatten()));
        for word in words.filter(|word| word.starts_with("../")) {
            let real = folder.join(&word).canonicalize().ok();
            if let Some(outside) = real.filter(|it| it.is_file() && !it.starts_with(root)) {
                *word = outside.display().to_string();
            }
        }
    }
}

impl Tool {
    pub(crate) fn commands(&self) -> impl Iterator<Item = &Vec<String>> {
        self.build.iter().chain(&self.prepare).chain([&self.words])
    }

    pub(super) fn not_installed(&self, file: &UserFile, why: &str) -> Error {
        let message = format!(
            "`{}` cannot be run: {why}\nInstall it, or give the `build` that makes it. \
             Paths start at this file's folder.",
            shell_words(&self.words),
        );
        file.error_at(self.offset, message)
    }
}

struct Checker<'a> {
    file: &'a UserFile,
    time: Duration,
}

impl Checker<'_> {
    fn words(&self, words: &Words) -> Result<Vec<String>> {
        if words.get_ref().first().is_none_or(String::is_empty) {
            let message = "a command needs a program, as in [\"gcc\", \"-c\", \"{file}\"].";
            return Err(self.file.error_at(words.span().start, message.to_owned()));
        }
        Ok(words.get_ref().clone())
    }

    fn tool(&self, command: &Words, build: &Option<Words>) -> Result<Tool> {
        Ok(Tool {
            words: self.words(command)?,
            build: build.as_ref().map(|it| self.words(it)).transpose()?,
            prepare: None,
            // No cap on memory: a sanitizer reserves terabytes.
            limits: CommandLimits {
                time: Some(self.time),
                memory_bytes: None,
            },
            offset: command.span().start,
        })
    }

    fn witness(&self, written: &schema::Witness) -> Result<Witness> {
        let (prepare, pattern) = (written.prepare.as_ref(), written.pattern.as_ref());
        Ok(Witness {
            tool: Tool {
                prepare: prepare.map(|it| self.words(it)).transpose()?,
                ..self.tool(&written.command, &written.build)?
            },
            exit_codes: written.exit_codes.clone().unwrap_or(vec![1]),
            pattern: pattern.map(|it| regex(self.file, it)).transpose()?,
        })
    }

    fn analyzer(&self, written: &schema::Analyzer) -> Result<Analyzer> {
        let mut tool = self.tool(&written.command, &written.build)?;
        tool.limits.memory_bytes = memory_bytes(written.memory);
        let program = tool.words[0].rsplit('/').next().unwrap_or_default();
        let name = written.name.as_ref();
        Ok(Analyzer {
            name: name.map_or(program, |name| name.get_ref()).to_owned(),
            reader: self.reader(written)?,
            report: written.report.clone(),
            exit_codes: written.exit_codes.clone().unwrap_or(vec![0, 1]),
            categories: written.categories.clone(),
            tool,
        })
    }

    fn reader(&self, written: &schema::Analyzer) -> Result<Reader> {
        let format = written.findings.as_ref().map(|format| *format.get_ref());
        let Some(pattern) = &written.pattern else {
            return Ok(match format {
                Some(Format::Lines) => Reader::Lines(COMPILER_LINE.clone()),
                _ => Reader::Sarif,
            });
        };
        let regex = regex(self.file, pattern)?;
        let has = |name: &str| regex.capture_names().any(|group| group == Some(name));
        let message = match format {
            Some(Format::Sarif) => "a `pattern` reads lines, so `findings` cannot be \"sarif\".",
            _ if has("line") && has("category") => return Ok(Reader::Lines(regex)),
            _ => "`pattern` needs the groups (?<line>…) and (?<category>…).",
        };
        Err(self.file.error_at(pattern.span().start, message.to_owned()))
    }
}

/// The cap that a `memory` setting, in mebibytes, stands for.
pub(crate) fn memory_bytes(setting: Option<u64>) -> Option<u64> {
    let mebibytes = setting.unwrap_or(USUAL_MEBIBYTES);
    (mebibytes > 0).then(|| mebibytes.saturating_mul(1 << 20))
}

pub(super) fn regex(file: &UserFile, pattern: &Text) -> Result<Regex> {
    let built = RegexBuilder::new(pattern.get_ref())
        .multi_line(true)
        .build();
    built.map_err(|error| {
        let message = format!("this is not a valid regular expression: {error}");
        file.error_at(pattern.span().start, message)
    })
}
