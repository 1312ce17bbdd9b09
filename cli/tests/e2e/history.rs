//! A history, the edits that reviews and audits must see through, and the commands that follow a run.

use std::process::Command;

use crate::fixture::{ANALYZER, CHECKS, Fixture, Judging, Run};

pub(crate) const CLOSED_IS_KEPT: &str =
    "#[test]\nfn closed_is_kept() {\n    assert!(keeps_closed());\n}\n";

pub(crate) const ABORTS: &str =
    "#[test]\nfn aborts() {\n    if !keeps_closed() {\n        std::process::abort();\n    }\n}\n";

/// On the branch `change`, while `main` has moved on with a test that the branch lacks.
pub(crate) fn branch_of(fixture: Fixture) -> Fixture {
    fixture.write("README.md", "An analyzer.\n").commit("Start");
    fixture
        .append("README.md", "It has a join.\n")
        .commit("Say more");
    fixture.git(&["branch", "change"]);
    fixture
        .append("tests/oracle.rs", CLOSED_IS_KEPT)
        .commit("Test closed");
    fixture.git(&["checkout", "-q", "change"]);
    fixture
}

pub(crate) fn branch() -> Fixture {
    branch_of(Fixture::new())
}

pub(crate) fn audited(fixture: &Fixture) -> Judging {
    fixture.commit("Change").audit("main")
}

impl Fixture {
    /// A command that reads or writes the results of [`Self::judge`].
    pub(crate) fn following(&self, args: &[&str]) -> Command {
        let mut command = self.command(args);
        command.arg("--out").arg(self.outside("out"));
        command
    }

    pub(crate) fn then(&self, args: &[&str]) -> Run {
        Run::of(&mut self.following(args))
    }

    /// Accepts the rows that `choice` chooses as known gaps.
    pub(crate) fn accept(&self, choice: &[&str]) -> Run {
        self.then(
            &[
                &["accept", "--as", "known", "--reason", "no test yet"],
                choice,
            ]
            .concat(),
        )
    }

    pub(crate) fn audit(&self, base: &str) -> Judging {
        self.judge_with(&mut self.following(&[
            "audit",
            "--operator",
            "join-drop",
            "--tier",
            "named",
            "--base",
            base,
        ]))
    }

    /// The names of the files in `baselines/`.
    pub(crate) fn reviews(&self) -> Vec<String> {
        let files = std::fs::read_dir(self.root.join("baselines"))
            .into_iter()
            .flatten();
        let mut names: Vec<String> = files
            .map(|file| file.unwrap().file_name().into_string().unwrap())
            .collect();
        names.retain(|name| name != "catalogue.toml");
        names.sort();
        names
    }

    pub(crate) fn reformat(&self) -> &Self {
        let before = self.read("src/lib.rs");
        Run::of(self.program("rustfmt").args([
            "--config",
            "max_width=32,tab_spaces=2",
            "src/lib.rs",
        ]))
        .exits(0);
        assert_ne!(self.read("src/lib.rs"), before);
        self
    }

    pub(crate) fn rename_type(&self) -> &Self {
        self.replace("src/lib.rs", "State", "Facts")
            .replace("tests/oracle.rs", "State", "Facts")
    }

    /// Moves the join into a module of its own.
    pub(crate) fn move_join(&self) -> &Self {
        let source = self.read("src/lib.rs");
        let (before, rest) = source.split_once("pub fn join").unwrap();
        let (join, after) = rest.split_once("\n}\n").unwrap();
        self.write("src/lib.rs", format!("mod merging;\n\n{before}}}\n{after}"))
            .write(
                "src/merging.rs",
                format!("use crate::*;\n\nimpl State {{\npub fn join{join}\n}}\n"),
            )
    }

    /// Adds the field `escaped` to the state and its join, and `keeps_escaped` for tests.
    pub(crate) fn add_field(&self) -> &Self {
        let analyzer = ANALYZER
            .replace(
                "    pub open: u8,",
                "    pub escaped: u8,\n    pub open: u8,",
            )
            .replace("{ open: 0,", "{ escaped: 0, open: 0,")
            .replace(
                "            open: self",
                "            escaped: self.escaped | other.escaped,\n            open: self",
            );
        let checks = CHECKS
            .replace("{ open: 1,", "{ escaped: 1, open: 1,")
            .replace("{ open: 2,", "{ escaped: 2, open: 2,");
        self.write("src/lib.rs", analyzer).replace(
            "tests/oracle.rs",
            CHECKS,
            &format!("{checks}fn keeps_escaped() -> bool {{\n    joined().escaped == 3\n}}\n"),
        )
    }
}

impl Judging {
    pub(crate) fn ids(&self, field: &str) -> Vec<&str> {
        let mutants = self.losing(field).into_iter();
        mutants
            .map(|mutant| mutant["id"].as_str().unwrap())
            .collect()
    }

    /// Checks what an audit says that the change did to every mutant that loses `field`.
    #[track_caller]
    pub(crate) fn calls(&self, field: &str, change: &str) -> &Self {
        for mutant in self.losing(field) {
            assert_eq!(
                mutant["change"], change,
                "\n{}\n{}",
                self.run.stdout, self.run.stderr
            );
        }
        self
    }
}
