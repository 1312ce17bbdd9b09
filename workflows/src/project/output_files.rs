//! What `cases` and `rank` each write to the out folder: JSON, Markdown, and a directory of evidence.

use std::path::PathBuf;

use mutate_harness::{Error as HarnessError, is_owned, remove_owned};
use serde::Serialize;

use super::out::{OutFolder, StoredFiles, remove_file};
use crate::error::Result;

/// One command's files, by the name that they all start with.
#[derive(Clone, Copy)]
pub(crate) struct OutputFiles(&'static str);

/// Every path in `out` that any command writes.
pub(crate) fn generated_paths(out: &OutFolder) -> Vec<PathBuf> {
    let others = OutputFiles::ALL.into_iter().flat_map(|it| it.paths(out));
    out.entries().chain(others).collect()
}

impl OutputFiles {
    pub(crate) const CASES: Self = Self("cases");
    pub(crate) const RANK: Self = Self("rank");
    pub(crate) const ALL: [Self; 2] = [Self::CASES, Self::RANK];

    /// The JSON, the Markdown and the directory. Its marker file shows that all three are ours.
    fn paths(self, out: &OutFolder) -> [PathBuf; 3] {
        [".json", ".md", "-evidence"].map(|ending| out.folder().join(self.0.to_owned() + ending))
    }

    /// Adds a file to `evidence`, and returns its path in the out folder.
    pub(crate) fn add(self, evidence: &mut StoredFiles, name: &str, contents: Vec<u8>) -> String {
        let path = format!("{}-evidence/{name}", self.0);
        evidence.insert(path.clone(), contents);
        path
    }

    /// Makes sure that results can be written, before any time is spent on them.
    pub(crate) fn claim(self, out: &OutFolder) -> Result<()> {
        let [json, markdown, directory] = self.paths(out);
        if !is_owned(&directory) && (json.exists() || markdown.exists()) {
            return Err(HarnessError::ForeignFolder(out.folder().to_owned()).into());
        }
        out.claim_directory(&directory)
    }

    /// Replaces the command's last results. If that fails, they stay as they were.
    pub(crate) fn write(
        self,
        out: &OutFolder,
        results: &impl Serialize,
        markdown: String,
        mut evidence: StoredFiles,
    ) -> Result<()> {
        let _lock = out.lock()?;
        self.claim(out)?;
        evidence.insert(format!("{}.md", self.0), markdown.into_bytes());
        out.put(&evidence, &format!("{}.json", self.0), results)?;
        let [.., directory] = self.paths(out);
        out.keep_only(&evidence, &[directory])
    }

    /// Deletes the files, if `mutate` wrote them, and returns the bytes freed.
    pub(crate) fn remove(self, out: &OutFolder) -> Result<u64> {
        let [json, markdown, directory] = self.paths(out);
        if !is_owned(&directory) {
            return Ok(0);
        }
        Ok(remove_file(&json)? + remove_file(&markdown)? + remove_owned(&directory)?)
    }
}
