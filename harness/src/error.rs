//! The errors that stop the harness.

use std::io;
use std::path::{Path, PathBuf};

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("interrupted")]
    Interrupted,
    #[error("could not {action} {}: {source}", path.display())]
    Io {
        action: &'static str,
        path: PathBuf,
        source: io::Error,
    },
    #[error("could not keep the snapshot in git: {0}\nRun `mutate clean` and try again.")]
    Git(#[from] git2::Error),
    #[error(
        "{} holds files that mutate did not write, so it was left alone.\n\
         Name an empty or new directory instead.",
        .0.display()
    )]
    ForeignFolder(PathBuf),
    #[error("{0}")]
    BadArguments(String),
    #[error("{0}")]
    Tool(String),
    #[error(
        "the unmutated tree does not build, so no mutant can be judged.\n{output}\n\
         Make `{command}` build. If it needs files that git ignores, list them under \
         `copy-ignored` in mutants.toml."
    )]
    UnmutatedBuild { command: String, output: String },
    #[error(
        "the suite does not pass on the unmutated tree, so no mutant can be judged:\n  {}\n{output}\n\
         Fix these tests, choose others after `--`, or pass --skip-failing to continue without them.",
        tests.join("\n  ")
    )]
    UnmutatedTests { tests: Vec<String>, output: String },
    #[error(
        "`{command}` runs no test that passes, so no mutant can be judged.\n\
         Add a test, or choose others after `--`."
    )]
    NoTests { command: String },
}

/// Names the action and the path in an I/O error.
pub(crate) trait IoContext<T> {
    fn context(self, action: &'static str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T, Cause: Into<io::Error>> IoContext<T> for std::result::Result<T, Cause> {
    fn context(self, action: &'static str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|cause| Error::Io {
            action,
            path: path.as_ref().to_owned(),
            source: cause.into(),
        })
    }
}
