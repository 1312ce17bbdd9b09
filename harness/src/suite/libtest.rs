//! Parses libtest's plain output.
//!
//! A test can garble or imitate status lines. So only the closing list of failures and the summary
//! are read, and they must agree.

use std::ffi::OsString;

/// Flags that change what libtest prints, not what it runs.
const OUTPUT_FLAGS: [&str; 6] = [
    "--no-capture",
    "--nocapture",
    "--quiet",
    "--report-time",
    "--show-output",
    "-q",
];
/// The same, for flags that take a value.
const OUTPUT_OPTIONS: [&str; 3] = ["--color", "--format", "--logfile"];

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Summary<'a> {
    pub(super) passed: usize,
    pub(super) ignored: usize,
    pub(super) failed: Vec<&'a str>,
}

/// `args` without those that would change the output that this module parses.
pub(crate) fn without_output_flags(args: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut args = args.into_iter();
    let mut kept = Vec::new();
    while let Some(arg) = args.next() {
        let text = arg.to_string_lossy();
        let flag = text.split('=').next().unwrap_or_default();
        if OUTPUT_OPTIONS.contains(&&*text) {
            args.next();
        } else if !OUTPUT_FLAGS.contains(&flag) && !OUTPUT_OPTIONS.contains(&flag) {
            kept.push(arg);
        }
    }
    kept
}

/// The tests that `--list` printed.
pub(super) fn listed(stdout: &str) -> Vec<String> {
    let names = stdout.lines().filter_map(|line| {
        line.strip_suffix(": test")
            .or(line.strip_suffix(": benchmark"))
    });
    names.map(str::to_owned).collect()
}

/// The last summary, if the list of failures before it has as many names as it counts.
pub(super) fn summary(stdout: &str) -> Option<Summary<'_>> {
    let (before, counts) = stdout.rsplit_once("\ntest result: ")?;
    let words: Vec<&str> = counts
        .lines()
        .next()?
        .split([' ', ';'])
        .filter(|word| !word.is_empty())
        .collect();
    let count = |label: &str| {
        words.windows(2).find(|pair| pair[1] == label)?[0]
            .parse::<usize>()
            .ok()
    };
    let failed: Vec<&str> = match count("failed")? {
        0 => Vec::new(),
        _ => {
            let list = before.rsplit_once("\nfailures:\n")?.1.lines();
            list.map_while(|line| line.strip_prefix("    "))
                .map(str::trim_end)
                .collect()
        }
    };
    let summary = Summary {
        passed: count("passed")?,
        ignored: count("ignored")?,
        failed,
    };
    (Some(summary.failed.len()) == count("failed")).then_some(summary)
}

/// Each failing test's name, with what it printed.
pub(crate) fn sections(stdout: &str) -> impl Iterator<Item = (&str, &str)> {
    stdout
        .split("\n---- ")
        .skip(1)
        .filter_map(|section| section.split_once(" stdout ----\n"))
}

/// The file that holds the doctest of this name.
pub(crate) fn doctest_file(name: &str) -> Option<&str> {
    line_of(name).and(name.split(" - ").next())
}

pub(crate) fn without_line(name: &str) -> &str {
    name.split("(line ").next().unwrap_or(name).trim_end()
}

pub(crate) fn line_of(name: &str) -> Option<usize> {
    name.split("(line ").nth(1)?.split(')').next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn printed(noise: &str, passed: usize, failed: &[String]) -> String {
        let list: String = failed.iter().map(|name| format!("    {name}\n")).collect();
        let list = if failed.is_empty() {
            list
        } else {
            format!("\nfailures:\n{list}")
        };
        let count = failed.len();
        format!(
            "\nrunning tests\n{noise}\n{list}\ntest result: ok. {passed} passed; {count} failed; 2 ignored; 0 measured\n\n"
        )
    }

    fn noise() -> impl Strategy<Value = String> {
        let line = prop_oneof![
            ".{0,30}",
            Just("failures:\n    imitated".to_owned()),
            Just("test imitated ... FAILED".to_owned()),
            Just("test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured".to_owned()),
        ];
        prop::collection::vec(line, 0..8).prop_map(|lines| lines.join("\n"))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn what_tests_print_does_not_change_the_reading(
            noise in noise(),
            passed in 0..500_usize,
            failed in prop::collection::vec("[a-zé_]{1,8}(::[a-z_]{1,8})?", 0..4),
        ) {
            let stdout = printed(&noise, passed, &failed);
            let failed = failed.iter().map(String::as_str).collect();
            prop_assert_eq!(summary(&stdout), Some(Summary { passed, ignored: 2, failed }));
        }

        #[test]
        fn output_that_stops_short_of_the_counts_has_no_summary(cut in 0..60_usize) {
            let stdout = printed("", 1, &["a".to_owned()]);
            prop_assert_eq!(summary(&stdout[..cut]), None);
        }
    }

    #[test]
    fn flags_that_only_change_the_output_are_dropped_with_their_values() {
        let args = "--format terse --skip slow --show-output --color=always join";
        let kept = without_output_flags(args.split(' ').map(OsString::from));
        assert_eq!(kept, ["--skip", "slow", "join"]);
    }

    #[test]
    fn a_list_that_disagrees_with_the_count_is_not_believed() {
        let stdout = "\nfailures:\n    a\n\ntest result: FAILED. 0 passed; 2 failed; 0 ignored;\n";
        assert_eq!(summary(stdout), None);
    }
}
