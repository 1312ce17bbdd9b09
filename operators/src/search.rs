//! Runs every operator over an analyzer, keeping the faults that the settings and comments allow.

use std::collections::{BTreeSet, HashMap};

use mutate_model::{Mutant, Settings, Tier};
use mutate_mutator::{Analyzer, DiscoverError, Fault, Function, Mutants, SkipComment};

use crate::catalogue::OPERATORS;
use crate::edits::wide;

pub(crate) struct Search<'a, 'w> {
    analyzer: &'a Analyzer<'w>,
    settings: &'a Settings,
    /// By the path of their file.
    comments: HashMap<&'w str, Vec<SkipComment<'w>>>,
}

impl<'a, 'w> Search<'a, 'w> {
    pub(crate) fn new(analyzer: &'a Analyzer<'w>, settings: &'a Settings) -> Self {
        let files = analyzer.workspace.files.iter();
        let comments = files
            .map(|file| (file.path.as_str(), file.skip_comments()))
            .collect();
        Self {
            analyzer,
            settings,
            comments,
        }
    }

    /// The project's own mutants come first, so that each keeps its sentence where an operator makes the same edit.
    pub(crate) fn named_mutants(&self) -> Result<Mutants<'w>, DiscoverError> {
        let mut mutants = Mutants::new(self.analyzer.workspace);
        for own in &self.settings.mutants {
            let operator = operator_names().find(|name| *name == own.operator);
            let operator = operator.ok_or_else(|| {
                DiscoverError::unknown(&own.operator, "there is no operator", operator_names())
            })?;
            let fault = Fault::own(self.analyzer.workspace, own)?;
            if self.is_chosen(fault.function.package()) {
                mutants.add(operator, fault)?;
            }
        }
        for operator in OPERATORS {
            let faults = (operator.faults)(self.analyzer).into_iter();
            for fault in faults.filter(|fault| {
                self.is_chosen(fault.function.package())
                    && !self.is_skipped(operator.info.name, fault)
            }) {
                mutants.add(operator.info.name, fault)?;
            }
        }
        Ok(mutants)
    }

    /// Each function with a body in these files, and the reason why it gets no wide mutant, if any.
    pub(crate) fn core_functions(
        &self,
        files: &BTreeSet<&str>,
    ) -> Vec<(&'w Function, Option<&'static str>)> {
        let reason = |function: &'w Function| {
            let (comments, start) = (
                &self.comments[function.file.path.as_str()],
                function.node().range().start,
            );
            if self.analyzer.is_denied(function) {
                Some("the settings deny it every role")
            } else if comments.iter().any(|comment| comment.covers("", start)) {
                Some("a comment skips it")
            } else {
                wide::reason_to_leave_out(self.analyzer, function)
            }
        };
        let functions = self.analyzer.workspace.functions.iter();
        functions
            .filter(|function| {
                function.body().is_some() && files.contains(function.file.path.as_str())
            })
            .map(|function| (function, reason(function)))
            .collect()
    }

    pub(crate) fn add_wide_mutants(
        &self,
        functions: &[(&'w Function, Option<&str>)],
        mutants: &mut Mutants<'w>,
    ) {
        for &(function, _) in functions.iter().filter(|(_, left_out)| left_out.is_none()) {
            for (operator, fault) in wide::faults(self.analyzer, function) {
                if !self.is_skipped(operator, &fault) {
                    mutants.add_wide(operator, fault);
                }
            }
        }
    }

    pub(crate) fn is_chosen(&self, package: &str) -> bool {
        let packages = &self.settings.packages;
        packages.is_empty() || packages.iter().any(|name| name == package)
    }

    fn is_skipped(&self, operator: &str, fault: &Fault<'_>) -> bool {
        let file = fault.function.file.path.as_str();
        self.analyzer.is_excluded(file)
            || self.comments[file]
                .iter()
                .any(|comment| comment.covers(operator, fault.extent().start))
    }

    /// What was left unread, and each request that had no effect.
    pub(crate) fn warnings(&self, mutants: &[Mutant]) -> Vec<String> {
        let workspace = self.analyzer.workspace;
        let unread = workspace
            .unread
            .iter()
            .filter(|unread| !self.analyzer.is_excluded(&unread.file));
        let mut warnings: Vec<_> = unread
            .map(|unread| {
                format!(
                    "{}:{}: skipped: {}",
                    unread.file, unread.line, unread.reason
                )
            })
            .collect();
        for file in &workspace.files {
            for comment in &self.comments[file.path.as_str()] {
                warnings.extend(
                    complaint(comment)
                        .map(|complaint| format!("{}:{}: {complaint}", file.path, comment.line)),
                );
            }
        }
        for (kind, function) in self.analyzer.assignments() {
            let is_named_in_it =
                |mutant: &Mutant| mutant.function == function.path && mutant.tier() == Tier::Named;
            let is_wanted = self.is_chosen(function.package());
            let why = match () {
                () if !is_wanted => continue,
                () if self.analyzer.is_excluded(&function.file.path) => "`exclude` covers its file",
                () if function.body().is_none() => "it has no body. Name its implementations",
                () if self
                    .analyzer
                    .idle_assignments()
                    .any(|idle| (idle.0, idle.1.id) == (kind, function.id)) =>
                {
                    "no code in it has that shape. A [[mutant]] can state the fault"
                }
                () if !mutants.iter().any(is_named_in_it) => {
                    "no operator can break it. A [[mutant]] can state the fault"
                }
                () => continue,
            };
            let (path, role, meaning) = (&function.path, kind.name(), kind.meaning());
            warnings.push(format!(
                "the settings give `{path}` the role {role} ({meaning}), but {why}."
            ));
        }
        warnings
    }
}

fn operator_names() -> impl Iterator<Item = &'static str> {
    OPERATORS.iter().map(|operator| operator.info.name)
}

fn complaint(comment: &SkipComment<'_>) -> Option<String> {
    if comment.code.is_none() {
        return Some(
            "this comment skips nothing. Put it above a function, statement, arm or field."
                .to_owned(),
        );
    }
    let unknown = comment
        .operators
        .iter()
        .find(|name| !operator_names().any(|known| known == **name))?;
    Some(DiscoverError::unknown(unknown, "there is no operator", operator_names()).to_string())
}
