//! A witness as a change to one file: text for its end, or a new file.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;

use mutate_harness::Origin;

use crate::error::{Error, Result};

/// A witness that has been run on both sides.
pub(super) struct Proven {
    pub(super) change: Change,
    pub(super) test: Option<String>,
    pub(super) checks: String,
    /// The mutants that it exposes, by their positions among those searched for.
    pub(super) mutants: Vec<usize>,
}

pub(super) struct Change {
    /// From the workspace root.
    pub(super) file: String,
    /// The file's text; absent if it is new.
    pub(super) before: Option<String>,
    pub(super) text: String,
}

impl Change {
    /// The hunk has no context. `git apply` puts such a hunk at the end of the file, so any of the
    /// patches for one file can be applied, in any order.
    pub(super) fn patch(&self, origin: &Origin) -> Result<Vec<u8>> {
        let ordinary = origin.patch(&self.file, "a\n", "b\n")?;
        let ordinary = String::from_utf8_lossy(&ordinary);
        let header = |start: &str| ordinary.lines().find(|it| it.starts_with(start));
        let (old, new) = (header("--- "), header("+++ ").unwrap_or_default());
        let old = old
            .filter(|_| self.before.is_some())
            .unwrap_or("--- /dev/null");
        let length = self.before.as_ref().map_or(0, |it| it.lines().count());
        let added: Vec<&str> = self.text.split_inclusive('\n').collect();
        let mut patch = format!(
            "{old}\n{new}\n@@ -{length},0 +{},{} @@\n",
            length + 1,
            added.len()
        );
        patch.extend(added.iter().flat_map(|line| ["+", line]));
        Ok(patch.into_bytes())
    }

    /// Makes the change in the user's tree.
    pub(super) fn apply(&self, root: &Path) -> Result<()> {
        let path = root.join(&self.file);
        let mut options = OpenOptions::new();
        let options = options.append(true).create_new(self.before.is_none());
        let directory = path.parent().map_or(Ok(()), fs::create_dir_all);
        let file = directory.and_then(|()| options.open(&path));
        let written = file.and_then(|mut file| file.write_all(self.text.as_bytes()));
        written.map_err(|cause| Error::io("write", &path, cause))
    }

    /// Whether an earlier `--apply` has added the same test, under whatever name.
    pub(super) fn is_made(&self, root: &Path) -> bool {
        let body = self
            .text
            .split_once('{')
            .map_or(&*self.text, |(_, body)| body);
        fs::read_to_string(root.join(&self.file)).is_ok_and(|text| text.contains(body))
    }
}
