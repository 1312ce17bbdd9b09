//! A process that outlives `mutate` just long enough to kill its descendants, even after a SIGKILL.
//!
//! It reads from a pipe that only `mutate` holds open: the id of a process group when the group
//! starts, its negative when the group is gone, and [`DONE`] when `mutate` has cleaned up by itself.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{self, Pid, Signal, WaitOptions};

use super::procfs::{Process, all_processes, child_processes, has_entry};
use crate::cache::remove;

/// The name under which the watchdog is started.
pub(super) const NAME: &str = "mutate-shim-watchdog";
/// Inherited by every descendant, so one that leaves its process group can still be found.
pub(super) const TAG_VARIABLE: &str = "MUTATE_PROCESS";
pub(super) const DONE: i32 = 0;
const LOOK_EVERY: Duration = Duration::from_millis(100);

/// The watchdog's main function. `scratch` is the run's temporary directory, and starts every tag.
pub(super) fn watch(scratch: &Path) {
    let mutate = process::getppid();
    let mut groups = BTreeSet::new();
    // Once `mutate` is dead, nothing shows which processes it had adopted.
    let mut adopted: Vec<Process> = Vec::new();
    let mut looked = Instant::now();
    loop {
        match next_message() {
            Ok(None) => {}
            Ok(Some(DONE)) => break,
            Ok(Some(started)) if started > 0 => drop(groups.insert(started)),
            Ok(Some(ended)) => drop(groups.remove(&-ended)),
            Err(_) => {
                let groups: Vec<Pid> = groups.into_iter().filter_map(Pid::from_raw).collect();
                let adopted = adopted.iter().filter(|it| it.exists()).map(|it| it.id);
                kill_with_descendants(adopted.chain(groups.iter().copied()).collect());
                for group in groups {
                    let _ = process::kill_process_group(group, Signal::KILL);
                }
                kill_tagged(&format!("{}/", scratch.display()));
                break;
            }
        }
        if looked.elapsed() >= LOOK_EVERY && process::getppid() == mutate {
            looked = Instant::now();
            adopted.retain(|it| it.exists());
            let children = mutate
                .into_iter()
                .flat_map(|it| detached_children(it, |_| true));
            let new: Vec<Process> = (children.filter_map(Process::of))
                .filter(|it| !adopted.contains(it))
                .collect();
            adopted.extend(new);
        }
    }
    // There is nobody left to report an error to.
    let _ = remove(scratch);
}

/// `None` if no message came in time, and an error once the pipe has closed.
fn next_message() -> io::Result<Option<i32>> {
    let stdin = io::stdin();
    let timeout = Timespec::try_from(LOOK_EVERY).unwrap_or_default();
    if poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&timeout)) != Ok(1) {
        return Ok(None);
    }
    // Unbuffered, or `poll` would not see what is waiting.
    let mut message = [0; size_of::<i32>()];
    match rustix::io::read(&stdin, &mut message)? {
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        _ => Ok(Some(i32::from_ne_bytes(message))),
    }
}

/// The children of `parent` outside its own process group: supervised commands, and what they left.
pub(super) fn detached_children(parent: Pid, is_wanted: impl Fn(&Pid) -> bool) -> Vec<Pid> {
    let own_group = process::getpgid(Some(parent)).ok();
    let mut children = child_processes(parent);
    children.retain(is_wanted);
    children.retain(|&child| process::getpgid(Some(child)).ok() != own_group);
    children.retain(|&child| !has_entry(child, "cmdline", NAME));
    children
}

pub(super) fn kill_with_descendants(mut processes: Vec<Pid>) {
    while let Some(process) = processes.pop() {
        // Stopped, it can start no child that the list would miss.
        let _ = process::kill_process(process, Signal::STOP);
        let children = child_processes(process).into_iter();
        processes.extend(children.filter(|&child| !has_entry(child, "cmdline", NAME)));
        let _ = process::kill_process(process, Signal::KILL);
    }
}

/// Kills every process whose tag starts with `prefix`, until no more appear.
pub(super) fn kill_tagged(prefix: &str) {
    let tag = format!("{TAG_VARIABLE}={prefix}");
    for _ in 0..100 {
        let is_tagged = |process: &Pid| has_entry(*process, "environ", &tag);
        let found: Vec<Pid> = all_processes().filter(is_tagged).collect();
        if found.is_empty() {
            return;
        }
        for &tagged in &found {
            let _ = process::kill_process(tagged, Signal::KILL);
        }
        thread::sleep(Duration::from_millis(2));
        for tagged in found {
            // Succeeds only for an orphan that this process has adopted.
            let _ = process::waitpid(Some(tagged), WaitOptions::empty());
        }
    }
}
