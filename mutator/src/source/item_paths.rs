//! Finds the functions that an item path in the settings names.

use super::{Function, Workspace};
use crate::error::DiscoverError;

impl Workspace {
    /// The function that an item path names, or else those of the type or module that it names.
    ///
    /// Leading segments may be left out, and `Type::method` also names a trait's method.
    pub(crate) fn functions_under(&self, path: &str) -> Result<Vec<&Function>, DiscoverError> {
        let wanted = format!(
            "::{}::",
            path.trim_start_matches("crate::").replace('-', "_")
        );
        let select = |fits: fn(&str, &str) -> bool| -> Vec<&Function> {
            let is_named = |function: &&Function| {
                spellings(function)
                    .iter()
                    .any(|spelling| fits(spelling, &wanted))
            };
            self.functions.iter().filter(is_named).collect()
        };
        let mut found = select(|spelling, wanted| spelling.ends_with(wanted));
        if found.is_empty() {
            found = select(|spelling, wanted| spelling.contains(wanted));
        }
        if found.is_empty() {
            let segments = path.split("::").count();
            let shortened: Vec<_> = self
                .functions
                .iter()
                .flat_map(|function| runs_of(&spellings(function)[1], segments))
                .collect();
            return Err(DiscoverError::unknown(
                path,
                "outside tests and macros there is no item",
                shortened.iter().map(String::as_str),
            ));
        }
        Ok(found)
    }
}

/// A function's path after its package, with and without its trait, between `::`s.
fn spellings(function: &Function) -> [String; 2] {
    let parts = [
        function.module.as_str(),
        function.owner_name().unwrap_or(""),
        &function.name,
    ];
    let plain: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    [function.path.clone(), plain.join("::")]
        .map(|path| format!("::{}::{path}::", function.package().replace('-', "_")))
}

/// Each run of so many segments in a path.
fn runs_of(path: &str, segments: usize) -> Vec<String> {
    let parts: Vec<_> = path.split("::").filter(|part| !part.is_empty()).collect();
    parts
        .windows(segments.min(parts.len()))
        .map(|run| run.join("::"))
        .collect()
}
