//! A suite that is any command. It runs whole, and objects only by naming what failed.

use std::collections::BTreeSet;
use std::ffi::OsString;

use mutate_model::SuiteSettings;
use regex::Regex;

use super::{Kind, Program};
use crate::error::{Error, Result};
use crate::process::{Invocation, shell_words};

/// `FAIL: name`, `FAILED name`, TAP's `not ok 3 - name`, and libtest's `test name ... FAILED`.
const USUAL_FAILURE: &str = concat!(
    r"^\s*(?:--- )?FAIL(?:ED)?:?\s+(\S.*?)(?: \([\d.]+s\)| - .*)?$",
    r"|^\s*not ok\s+(?:\d+\s+)?(?:- )?([^#\s][^#]*)$",
    r"|^test (\S.*) \.\.\. FAILED$",
);

pub(crate) struct CommandSuite {
    pub(crate) words: Vec<String>,
    failure: Regex,
}

/// Reads a `failure` pattern, or says what is wrong with it.
pub fn failure_pattern(pattern: &str) -> std::result::Result<Regex, String> {
    match Regex::new(pattern) {
        Ok(regex) if regex.captures_len() > 1 => Ok(regex),
        Ok(_) => Err("`failure` needs a group that captures the name, as in '^BAD (.+)'.".into()),
        Err(error) => Err(format!("`failure` is no regular expression: {error}")),
    }
}

impl CommandSuite {
    /// Absent where the suite is `cargo test`.
    pub(crate) fn of(suite: &SuiteSettings) -> Result<Option<Self>> {
        if suite.command.is_empty() {
            return Ok(None);
        }
        let pattern = suite.failure.as_deref().unwrap_or(USUAL_FAILURE);
        Ok(Some(Self {
            words: suite.command.clone(),
            failure: failure_pattern(pattern).map_err(Error::BadArguments)?,
        }))
    }

    /// The command, in the folder and the environment of `surroundings`.
    pub(crate) fn program(&self, environment: Invocation, args: &[String]) -> Program {
        Program {
            name: shell_words(&self.words),
            kind: Kind::Command,
            invocation: environment.running(&self.words),
            args: args.iter().map(OsString::from).collect(),
            failure: Some(self.failure.clone()),
        }
    }
}

pub(super) fn named_failures<'a>(pattern: &Regex, output: &'a str) -> BTreeSet<&'a str> {
    let name = |line: &'a str| {
        let groups = pattern.captures(line.trim_end())?;
        let name = groups.iter().skip(1).flatten().next()?.as_str().trim();
        // A closing line such as `FAILED (failures=1)` names nothing.
        Some(name).filter(|name| !name.is_empty() && !name.starts_with('('))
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
test f::g ... FAILED
not ok 4 - known # TODO later
ok 5 - FAIL: quoted
# FAIL: 2
FAIL
FAILURES are bad
FAILED (failures=1)
";
        let names = named_failures(&Regex::new(USUAL_FAILURE).unwrap(), output);
        let expected = ["TestD", "e", "f::g", "golden/a b.txt", "test_b.py::c"];
        assert_eq!(names, expected.into());
    }
}
