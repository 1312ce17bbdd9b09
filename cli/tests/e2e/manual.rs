//! The manual's commands work, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::fixture::{Fixture, Run};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let docs = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let paths = docs.chain([root.join("README.md")]);
    paths
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

/// Those about `examples/` are run on the real examples, by the scripts in `.ci`.
fn commands(page: &str) -> Vec<&str> {
    let blocks = page
        .split("```sh\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next());
    let lines = blocks.flat_map(str::lines);
    lines
        .filter(|line| line.split(' ').next() == Some("mutate") && !line.contains("examples/"))
        .collect()
}

#[test]
fn each_pages_commands_run_in_order_on_a_project_that_has_been_judged() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_mutate")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut count = 0;
    for (name, page) in pages()
        .iter()
        .filter(|(_, page)| !commands(page).is_empty())
    {
        let fixture = Fixture::new();
        fixture
            .commit("start")
            .git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
        fixture.mutate(&[]).exits(2);
        let results = crate::fixture::read_results(&fixture.root.join("target/mutate"));
        let missed = results["mutants"]
            .as_array()
            .unwrap()
            .iter()
            .find(|mutant| mutant["verdict"] == "missed" && mutant["operator"] == "join-drop");
        let id = missed.unwrap()["id"].as_str().unwrap();
        for command in commands(page) {
            let command = command.replace(" ID", &format!(" {id}"));
            let run = Run::of(
                fixture
                    .program("sh")
                    .env("PATH", &path)
                    .args(["-c", &command]),
            );
            assert!(
                matches!(run.code, Some(0 | 2)),
                "{}: {command}\n{run:#?}",
                name.display()
            );
            count += 1;
        }
    }
    assert!(count > 10, "found only {count} commands");
}

#[test]
fn every_link_within_the_manual_has_its_page_and_heading() {
    let anchor = |heading: &str| {
        heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-")
            .replace(
                |letter: char| !letter.is_alphanumeric() && letter != '-',
                "",
            )
    };
    for (name, page) in pages() {
        let prose: String = page.split("```").step_by(2).collect();
        let links = prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                name.clone()
            } else {
                name.with_file_name(file)
            };
            assert!(target.exists(), "{}: {link}", name.display());
            let text = fs::read_to_string(target).unwrap_or_default();
            let mut headings = text.lines().filter(|line| line.starts_with('#'));
            assert!(
                heading.is_empty() || headings.any(|line| anchor(line) == heading),
                "{}: {link}",
                name.display()
            );
        }
    }
}
