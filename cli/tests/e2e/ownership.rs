//! A copy of `examples/ownership` without its dependencies, and with a few plain tests for its oracles.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use walkdir::WalkDir;

use crate::fixture::Fixture;

const MANIFEST: &str = "[package]\nname = \"ownership\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n[lib]\ntest = false\ndoctest = false\n\n[workspace]\n";

const TESTS: &str = r#"
use ownership::{Options, Verdict, analyze, syntax::parse};

fn verdict(body: &str) -> Verdict {
    let program = parse(&format!("fn main() {{ {body} }}")).unwrap();
    analyze(&program, Options::default()).report.verdict()
}

#[test]
fn straight_programs() {
    assert_eq!(verdict("a = acquire; use a; release a;"), Verdict::Safe);
    assert_eq!(verdict("a = acquire; release a; use a;"), Verdict::Unsafe);
    assert_eq!(verdict("a = acquire; b = a; release a; release b;"), Verdict::Unsafe);
}

#[test]
fn a_release_on_one_branch() {
    assert_eq!(verdict("a = acquire; if * { release a; } use a; release a;"), Verdict::Unsafe);
}
"#;

pub(crate) fn ownership() -> Fixture {
    let fixture = Fixture::empty();
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/ownership");
    for file in WalkDir::new(example.join("src")).into_iter().flatten() {
        let path = file.path().strip_prefix(&example).unwrap();
        if file.file_type().is_file() && !path.ends_with("main.rs") && !path.ends_with("sarif.rs") {
            fixture.write(path, fs::read(file.path()).unwrap());
        }
    }
    fixture
        .replace("src/lib.rs", "mod sarif;\n", "")
        .replace("src/lib.rs", "pub use sarif::to_sarif;\n", "")
        .write("Cargo.toml", MANIFEST)
        .write("tests/plain.rs", TESTS);
    fixture
}

impl Fixture {
    /// Its Rust files below `directory`, from its root.
    pub(crate) fn rust_files(&self, directory: &str) -> Vec<String> {
        let files = WalkDir::new(self.root.join(directory))
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let paths = files.map(|it| {
            it.path()
                .strip_prefix(&self.root)
                .unwrap()
                .display()
                .to_string()
        });
        paths.filter(|path| path.ends_with(".rs")).collect()
    }

    /// The first group of each match of `pattern` in the Rust files below `directory`.
    pub(crate) fn names(&self, directory: &str, pattern: &str) -> BTreeSet<String> {
        let text: String = self
            .rust_files(directory)
            .iter()
            .map(|file| self.read(file))
            .collect();
        let pattern = Regex::new(pattern).unwrap();
        pattern
            .captures_iter(&text)
            .map(|found| found[1].to_owned())
            .collect()
    }
}

/// `text` with a meaningless word for each of `names`.
pub(crate) fn obscured(text: &str, names: &BTreeSet<String>) -> String {
    renamed(text, names, |number, name| {
        match name.starts_with(char::is_uppercase) {
            true => format!("Zq{number}"),
            false => format!("zq{number}"),
        }
    })
}

/// `new_name` gets a name's position among `names`, and the name.
pub(crate) fn renamed(
    text: &str,
    names: &BTreeSet<String>,
    new_name: fn(usize, &str) -> String,
) -> String {
    static STRING_OR_WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|\w+"#).unwrap());
    let rename = |found: &Captures| match names.iter().position(|name| *name == found[0]) {
        Some(number) => new_name(number, &found[0]),
        None => found[0].to_owned(),
    };
    STRING_OR_WORD.replace_all(text, rename).into_owned()
}
