//! Reads what `/proc` says about a process.

use std::fs::{self, File};
use std::io::read_to_string;
use std::path::Path;
use std::time::Duration;

use rustix::process::Pid;

use crate::cache::children;

const CPU_TICK: Duration = Duration::from_millis(10);

/// A process, told apart from a later one with the same id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Process {
    pub(super) id: Pid,
    started: u64,
}

impl Process {
    pub(super) fn of(id: Pid) -> Option<Self> {
        const START_TIME: usize = 19;
        let started = *stat_fields(id).get(START_TIME)?;
        Some(Self { id, started })
    }

    pub(super) fn exists(self) -> bool {
        Self::of(self.id) == Some(self)
    }
}

pub(super) fn cpu_time(process: Pid) -> Duration {
    const USER_TIME: usize = 11;
    let ticks: u64 = stat_fields(process).iter().skip(USER_TIME).take(2).sum();
    CPU_TICK * ticks as u32
}

/// The fields of `stat` that follow the process's name. One that is not a count reads as 0.
fn stat_fields(process: Pid) -> Vec<u64> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
    let fields = stat
        .rsplit(')')
        .next()
        .unwrap_or_default()
        .split_whitespace();
    fields.map(|field| field.parse().unwrap_or(0)).collect()
}

pub(super) fn all_processes() -> impl Iterator<Item = Pid> {
    children(Path::new("/proc")).filter_map(|path| parse_id(path.file_name()?.to_str()?))
}

/// The children of every thread of `process`.
pub(super) fn child_processes(process: Pid) -> Vec<Pid> {
    let threads = children(Path::new(&format!("/proc/{process}/task")));
    let lists = threads.filter_map(|thread| fs::read_to_string(thread.join("children")).ok());
    let ids = |list: String| Vec::from_iter(list.split_whitespace().filter_map(parse_id));
    lists.flat_map(ids).collect()
}

fn parse_id(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

/// Whether an entry of `file`, which is `environ` or `cmdline`, starts with `prefix`.
pub(super) fn has_entry(process: Pid, file: &str, prefix: &str) -> bool {
    let entries = fs::read(format!("/proc/{process}/{file}")).unwrap_or_default();
    let mut entries = entries.split(|byte| *byte == 0);
    entries.any(|entry| entry.starts_with(prefix.as_bytes()))
}

/// The I/O counts of a process, with those of the children that it has waited for.
pub(super) struct IoCounts(File);

impl IoCounts {
    /// Call this while the process runs: only root can open the file later.
    pub(super) fn open(process: Pid) -> Option<Self> {
        File::open(format!("/proc/{process}/io")).ok().map(Self)
    }

    /// Call this before the process is reaped.
    pub(super) fn bytes_written(self) -> Option<u64> {
        let text = read_to_string(self.0).ok()?;
        let count = text.lines().find_map(|line| line.strip_prefix("wchar: "));
        count?.parse().ok()
    }
}
