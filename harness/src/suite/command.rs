//! A suite that is a command of the user's. It runs whole, and detects only by naming what failed.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::sync::LazyLock;

use mutate_model::SuiteSettings;
use regex::Regex;

use super::{Kind, Program};
use crate::error::{Error, Result};
use crate::process::{Invocation, shell_words};

/// `FAIL: name`, `FAILED name`, TAP's `not ok 3 - name`, and libtest's `test name ... FAILED`.
static USUAL_FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"^\s*(?:--- |TRY \d+ )?FAIL(?:ED)?:?\s+(\S.*?)(?: - .*)?$",
        r"^\s*not ok\s+(?:\d+\s+)?(?:- )?([^#\s][^#]*)$",
        r"^test (\S.*) \.\.\. FAILED$",
    ])
});

/// Parts of a line that differ on a repeat: a time, a progress counter, a colour code.
static VARYING: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"\s[\[(]\s*[\d.]+\s?(?:[mµn]?s|secs?|seconds)[\])]",
        r"\s\(\s*(?:\d+/\d+|─+)\)",
        r"\x1b\[[\d;]*m",
    ])
});

fn any_of(patterns: &[&str]) -> Regex {
    Regex::new(&patterns.join("|")).expect("the patterns are valid")
}

pub(crate) struct CommandSuite {
    pub(crate) words: Vec<String>,
    failure: Option<Regex>,
}

/// Reads a `failure` pattern, or says what is wrong with it.
pub fn failure_pattern(pattern: &str) -> std::result::Result<Regex, String> {
    match Regex::new(pattern) {
        Ok(regex) if regex.captures_len() > 1 => Ok(regex),
        Ok(_) => Err("`failure` needs a group that captures the name, as in '^BAD (.+)'.".into()),
        Err(error) => Err(format!("`failure` is not a regular expression: {error}")),
    }
}

impl CommandSuite {
    /// Absent where the suite is `cargo test`.
    pub(crate) fn of(suite: &SuiteSettings) -> Result<Option<Self>> {
        if suite.command.is_empty() {
            return Ok(None);
        }
        let pattern = suite.failure.as_deref().map(failure_pattern);
        Ok(Some(Self {
            words: suite.command.clone(),
            failure: pattern.transpose().map_err(Error::BadArguments)?,
        }))
    }

    /// The command, in the directory and with the variables of `environment`.
    pub(crate) fn program(&self, environment: Invocation, args: &[String]) -> Program {
        Program {
            name: shell_words(&self.words),
            kind: Kind::Command,
            position: 0,
            invocation: environment.running(&self.words),
            args: args.iter().map(OsString::from).collect(),
            failure: self.failure.clone(),
        }
    }
}

/// The failures that `output` names, by the user's `pattern` or else in one of the usual forms.
pub(super) fn named_failures(pattern: Option<&Regex>, output: &str) -> BTreeSet<String> {
    let name = |line: &str| {
        let line = match pattern {
            Some(_) => line.into(),
            None => VARYING.replace_all(line, ""),
        };
        let groups = pattern
            .unwrap_or(&USUAL_FAILURE)
            .captures(line.trim_end())?;
        let name = groups.iter().skip(1).flatten().next()?.as_str().trim();
        // A closing line such as `FAILED (failures=1)` names nothing.
        (!name.is_empty() && !name.starts_with('(')).then(|| name.to_owned())
    };
    output.lines().filter_map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_runners_name_their_failures_and_nothing_else_does() {
        let output = "\
FAIL: golden/a b.txt\r
FAILED test_b.py::c - assert 1 == 2
--- FAIL: TestD (0.01s)
not ok 3 - e
        FAIL [   0.004s] (1/2) flow::h i
  TRY 2 FAIL [   0.051s] (───) flow::h i
test f::g ... FAILED
not ok 4 - known # TODO later
ok 5 - FAIL: quoted
# FAIL: 2
FAIL
FAILURES are bad
FAILED (failures=1)
";
        let names = named_failures(None, output);
        let expected = [
            "TestD",
            "e",
            "f::g",
            "flow::h i",
            "golden/a b.txt",
            "test_b.py::c",
        ];
        assert_eq!(names, expected.map(str::to_owned).into());
    }
}
