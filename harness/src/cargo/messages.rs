//! Parses cargo's JSON messages about a build.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use cargo_metadata::{Artifact, Message, Target};

#[derive(Default)]
pub(super) struct Messages {
    pub(super) errors: Vec<CompileError>,
    /// Errors that are not about the source: the linker's, the disk's, the compiler's own.
    pub(super) faults: Vec<String>,
    pub(super) executables: BTreeMap<PathBuf, TestTarget>,
    pub(super) executable_folders: BTreeSet<PathBuf>,
    /// The packages that were compiled, not found fresh.
    pub(super) rebuilt: BTreeSet<String>,
    /// The packages built from a path, each with whether any part of it was found fresh.
    pub(super) local: BTreeMap<String, bool>,
    /// The directories of those packages, by id.
    pub(super) folders: BTreeMap<String, PathBuf>,
    /// The package id and the `OUT_DIR` of every build script.
    pub(super) build_scripts: Vec<(String, PathBuf)>,
    pub(super) finished: bool,
}

pub(super) struct TestTarget {
    /// Names the target alike in every worktree.
    pub(super) key: String,
    pub(super) name: String,
    pub(super) uses_libtest: bool,
}

/// An error that the compiler found in the source.
pub(crate) struct CompileError {
    /// Such as `E0308`, or the name of a lint.
    pub(crate) code: String,
    pub(crate) headline: String,
    pub(crate) rendered: String,
    /// Files and byte offsets, the primary place first.
    pub(crate) places: Vec<(String, usize)>,
}

impl CompileError {
    pub(crate) fn is_lint(&self) -> bool {
        self.code
            .starts_with(|letter: char| letter.is_ascii_lowercase())
    }
}

impl Messages {
    pub(super) fn read(stdout: &str) -> Self {
        let mut read = Self::default();
        for message in Message::parse_stream(stdout.as_bytes()).flatten() {
            match message {
                Message::CompilerMessage(message) => read.add_diagnostic(message.message),
                Message::CompilerArtifact(artifact) => read.add_artifact(artifact),
                Message::BuildScriptExecuted(script) => read
                    .build_scripts
                    .push((script.package_id.repr, script.out_dir.into())),
                Message::BuildFinished(end) => read.finished = end.success,
                _ => {}
            }
        }
        read
    }

    fn add_diagnostic(&mut self, diagnostic: Diagnostic) {
        let rendered = diagnostic.rendered.clone().unwrap_or_default();
        match diagnostic.level {
            DiagnosticLevel::Error if !diagnostic.spans.is_empty() => {
                let notes = diagnostic.children.iter().flat_map(|child| &child.spans);
                let mut spans: Vec<&DiagnosticSpan> = diagnostic.spans.iter().collect();
                spans.sort_by_key(|span| !span.is_primary);
                let places = spans.into_iter().chain(notes).map(outside_macros);
                self.errors.push(CompileError {
                    code: diagnostic.code.map(|it| it.code).unwrap_or_default(),
                    headline: rendered.lines().next().unwrap_or_default().to_owned(),
                    places: places
                        .map(|span| (span.file_name.clone(), span.byte_start as usize))
                        .collect(),
                    rendered,
                });
            }
            DiagnosticLevel::Error | DiagnosticLevel::Ice
                if !diagnostic.message.starts_with("aborting due to") =>
            {
                self.faults.push(rendered);
            }
            _ => {}
        }
    }

    fn add_artifact(&mut self, artifact: Artifact) {
        let Some(package) = local_package_name(&artifact.package_id.repr) else {
            return;
        };
        *self.local.entry(package.to_owned()).or_default() |= artifact.fresh;
        let folder = artifact.manifest_path.parent().map(PathBuf::from);
        self.folders
            .extend(folder.map(|it| (artifact.package_id.repr.clone(), it)));
        if !artifact.fresh {
            self.rebuilt.insert(package.to_owned());
        }
        let folder = artifact.executable.as_ref().and_then(|it| it.parent());
        self.executable_folders.extend(folder.map(PathBuf::from));
        if let Some(executable) = artifact
            .executable
            .filter(|_| artifact.profile.test || !artifact.target.is_bin())
        {
            let target = artifact.target;
            let test_target = TestTarget {
                key: format!("{package} {} {}", manifest_table(&target), target.name),
                uses_libtest: uses_libtest(artifact.manifest_path.as_std_path(), &target),
                name: target.name,
            };
            self.executables.insert(executable.into(), test_target);
        }
    }
}

fn outside_macros(span: &DiagnosticSpan) -> &DiagnosticSpan {
    span.expansion
        .as_ref()
        .map_or(span, |expansion| outside_macros(&expansion.span))
}

/// From `path+file:///directory#name@1.0.0`, where the name is left out if it is the directory's.
/// Before cargo 1.77 the form is `name 1.0.0 (path+file:///directory)`.
pub(super) fn local_package_name(id: &str) -> Option<&str> {
    if id.contains(" (path+") {
        return id.split(' ').next();
    }
    let (folder, fragment) = id.strip_prefix("path+")?.rsplit_once('#')?;
    fragment
        .split_once('@')
        .map(|(name, _)| name)
        .or_else(|| folder.rsplit('/').next())
}

fn manifest_table(target: &Target) -> &'static str {
    let tables = [
        ("test", target.is_test()),
        ("bin", target.is_bin()),
        ("example", target.is_example()),
        ("bench", target.is_bench()),
    ];
    tables
        .into_iter()
        .find(|(_, is)| *is)
        .map_or("lib", |(table, _)| table)
}

/// Cargo's messages do not say, and a `harness = false` binary would run its tests on `--list`.
fn uses_libtest(manifest: &Path, target: &Target) -> bool {
    let text = fs::read_to_string(manifest).unwrap_or_default();
    let manifest: toml::Table = text.parse().unwrap_or_default();
    let is_target = |entry: &&toml::Value| {
        entry.get("name").and_then(toml::Value::as_str) == Some(&target.name)
    };
    let entry = match manifest.get(manifest_table(target)) {
        Some(toml::Value::Array(entries)) => entries.iter().find(is_target),
        library => library,
    };
    entry
        .and_then(|entry| entry.get("harness")?.as_bool())
        .unwrap_or(true)
}

#[cfg(test)]
mod tests {
    use super::local_package_name;

    #[test]
    fn a_local_package_is_named_in_the_ids_of_old_and_new_cargo() {
        let ids = [
            "path+file:///work/flow#0.1.0",
            "path+file:///work/rust#flow@0.1.0",
            "flow 0.1.0 (path+file:///work/rust)",
            "flow 0.1.0 (registry+https://example.com/index)",
        ];
        let flow = Some("flow");
        assert_eq!(ids.map(local_package_name), [flow, flow, flow, None]);
    }
}
