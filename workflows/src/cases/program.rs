//! An input program of the analyzer, with the BOM and the line endings that it has on disk.

use std::path::{Path, PathBuf};

const BOM: &str = "\u{feff}";

/// A text file in the tree.
#[derive(Clone)]
pub(crate) struct Program {
    /// From the case file's folder.
    pub(super) name: String,
    /// From the tree's root.
    pub(super) path: PathBuf,
    /// Without a BOM, and with LF line endings unless it mixes them.
    pub(super) text: String,
    bom: bool,
    crlf: bool,
}

impl Program {
    /// `saved` is the file's text as it is on disk.
    pub(super) fn new(name: String, path: PathBuf, saved: &str) -> Self {
        let text = saved.strip_prefix(BOM).unwrap_or(saved);
        let crlf =
            text.contains('\r') && text.matches("\r\n").count() == text.matches('\n').count();
        Self {
            name,
            path,
            text: text.replace(if crlf { "\r\n" } else { "\n" }, "\n"),
            bom: saved.starts_with(BOM),
            crlf,
        }
    }

    /// A version of this program, with the BOM and the line endings that it has on disk.
    pub(super) fn as_saved(&self, text: &str) -> String {
        let start = if self.bom { BOM } else { "" };
        start.to_owned() + &text.replace('\n', if self.crlf { "\r\n" } else { "\n" })
    }
}

pub(super) fn relative(path: &Path, folder: &Path) -> String {
    let relative = pathdiff::diff_paths(path, folder);
    relative.as_deref().unwrap_or(path).display().to_string()
}
