//! A witness as a change to one file: a test among its tests, or a new file.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use mutate_harness::Origin;
use mutate_laws::{Placement, TestFunction};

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
    content: Content,
}

enum Content {
    NewFile(String),
    UnitTest {
        function: TestFunction,
        /// The file's text, and the test's place in that.
        before: String,
        placement: Placement,
    },
}

impl Change {
    pub(super) fn new_file(file: String, text: String) -> Self {
        let content = Content::NewFile(text);
        Self { file, content }
    }

    /// If the test needs a new module, it shares none with the `earlier` changes, so that each can be
    /// made alone.
    pub(super) fn unit_test<'a>(
        file: &str,
        before: &str,
        function: TestFunction,
        earlier: impl Iterator<Item = &'a Self>,
    ) -> Self {
        let modules = earlier.filter_map(|it| match &it.content {
            Content::UnitTest { placement, .. } if it.file == file => Some(&*placement.module),
            _ => None,
        });
        Self {
            file: file.to_owned(),
            content: Content::UnitTest {
                placement: function.place(before, &Vec::from_iter(modules)),
                before: before.to_owned(),
                function,
            },
        }
    }

    /// What it adds.
    pub(super) fn text(&self) -> &str {
        match &self.content {
            Content::NewFile(text) => text,
            Content::UnitTest { placement, .. } => &placement.text,
        }
    }

    /// The hunk has no context, and replaces whatever follows the test. `git apply` puts such a hunk
    /// at the end of the file, so any of the patches for one file can be applied, in any order.
    pub(super) fn patch(&self, origin: &Origin) -> Result<Vec<u8>> {
        let ordinary = origin.patch(&self.file, "a\n", "b\n")?;
        let ordinary = String::from_utf8_lossy(&ordinary);
        let header = |start: &str| ordinary.lines().find(|it| it.starts_with(start));
        let (old, (head, tail)) = match &self.content {
            Content::NewFile(_) => ("--- /dev/null", ("", "")),
            Content::UnitTest {
                before, placement, ..
            } => (
                header("--- ").unwrap_or_default(),
                before.split_at(before.len() - placement.before_end),
            ),
        };
        let new = header("+++ ").unwrap_or_default();
        let added = format!("{}{tail}", self.text());
        let [kept, old_count, new_count] = [head, tail, &added].map(|it| it.lines().count());
        let (old_start, new_start) = (kept + old_count.min(1), kept + 1);
        let mut patch =
            format!("{old}\n{new}\n@@ -{old_start},{old_count} +{new_start},{new_count} @@\n");
        for (sign, text) in [("-", tail), ("+", &added)] {
            patch.extend(text.split_inclusive('\n').flat_map(|line| [sign, line]));
            if !patch.ends_with('\n') {
                patch += "\n\\ No newline at end of file\n";
            }
        }
        Ok(patch.into_bytes())
    }

    /// Makes the change in the user's tree, unless an earlier `--apply` has, and says whether it did.
    /// A test is placed anew, so it joins the module that an earlier one brought.
    pub(super) fn apply(&self, root: &Path) -> Result<bool> {
        let path = root.join(&self.file);
        let written = match &self.content {
            Content::NewFile(text) if fs::read_to_string(&path).is_ok_and(|it| it == *text) => {
                return Ok(false);
            }
            Content::NewFile(text) => (path.parent().map_or(Ok(()), fs::create_dir_all))
                .and_then(|()| File::create_new(&path)?.write_all(text.as_bytes())),
            Content::UnitTest { function, .. } => {
                let source = fs::read_to_string(&path);
                let mut source = source.map_err(|cause| Error::io("read", &path, cause))?;
                if has_body_of(&source, &function.text) {
                    return Ok(false);
                }
                let placed = function.place(&source, &[]);
                source.insert_str(source.len() - placed.before_end, &placed.text);
                fs::write(&path, source)
            }
        };
        (written.map(|()| true)).map_err(|cause| Error::io("write", &path, cause))
    }
}

/// Whether `source` has the same function, under whatever name, imports and indentation.
fn has_body_of(source: &str, function: &str) -> bool {
    let body = function.split_once('{').map_or(function, |(_, body)| body);
    let body = String::from_iter(body.lines().filter(|it| !it.trim().starts_with("use ")));
    let packed = |text: &str| String::from_iter(text.split_whitespace());
    packed(source).contains(&packed(&body))
}
