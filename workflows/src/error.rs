//! Why a command failed.

use std::path::PathBuf;

use mutate_harness::Error as HarnessError;

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The message names the cause and the way out.
    #[error("{0}")]
    BadRequest(String),
    #[error("{}:{line}: {message}", path.display())]
    BadFile {
        path: PathBuf,
        line: usize,
        message: String,
    },
    #[error("cannot read the cargo project:\n{0}")]
    Manifest(String),
    /// The analyzer of a case file, or the base of a scenario, does not build or run.
    #[error("{0}")]
    Unfit(String),
    #[error(transparent)]
    Discover(#[from] mutate_operators::DiscoverError),
    #[error(transparent)]
    Harness(#[from] HarnessError),
}

/// What caused an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorCause {
    /// Arguments or settings.
    Request,
    /// The unmutated tree does not build or pass.
    Tree,
    /// `mutate` itself, or the machine.
    Tool,
    Interruption,
}

impl Error {
    pub fn caused_by(&self) -> ErrorCause {
        match self {
            Self::BadRequest(_) | Self::BadFile { .. } | Self::Discover(_) => ErrorCause::Request,
            Self::Manifest(_) | Self::Unfit(_) => ErrorCause::Tree,
            Self::Harness(error) => match error {
                HarnessError::BadArguments(_) | HarnessError::ForeignFolder(_) => {
                    ErrorCause::Request
                }
                HarnessError::UnmutatedBuild { .. }
                | HarnessError::UnmutatedTests { .. }
                | HarnessError::NoTests { .. } => ErrorCause::Tree,
                HarnessError::Interrupted => ErrorCause::Interruption,
                _ => ErrorCause::Tool,
            },
        }
    }

    pub(crate) fn io(
        action: &'static str,
        path: impl Into<PathBuf>,
        source: impl Into<std::io::Error>,
    ) -> Self {
        HarnessError::Io {
            action,
            path: path.into(),
            source: source.into(),
        }
        .into()
    }
}
