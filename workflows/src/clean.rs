//! `mutate clean`: frees the disk space that `mutate` uses for a project.

use std::path::PathBuf;

use crate::error::Result;
use crate::project::{OutFolder, OutputFiles, Project};

/// Deletes the worktrees, builds, stored verdicts and results. Returns the bytes freed in each place.
pub fn clean(project: &Project, out: &OutFolder) -> Result<Vec<(PathBuf, u64)>> {
    let cache = project.cache()?;
    let other_commands = OutputFiles::ALL.into_iter().map(|it| it.remove(out));
    let other_commands: u64 = other_commands.sum::<Result<_>>()?;
    let freed = [
        (cache.folder(), cache.clean()?),
        (out.folder(), out.remove_results()? + other_commands),
    ];
    Ok(freed
        .into_iter()
        .filter(|(_, bytes)| *bytes > 0)
        .map(|(folder, bytes)| (folder.to_owned(), bytes))
        .collect())
}
