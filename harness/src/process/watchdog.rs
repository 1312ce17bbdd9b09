//! A process that outlives `mutate` just long enough to end its children, even after a SIGKILL.
//!
//! It reads process groups from a pipe that only `mutate` holds open: a positive number when a
//! group starts, its negative when the group is gone. When the pipe closes it kills those left.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};

use crate::cache::children;
use crate::cache::remove;

/// Inherited by every descendant, so that one that leaves its process group can still be found.
pub(super) const TAG_VARIABLE: &str = "MUTATE_PROCESS";

/// The watchdog's whole life. `scratch` is the run's temporary folder, and starts every tag.
pub(crate) fn watch(scratch: &Path) {
    let mut groups = BTreeSet::new();
    let mut message = [0; 4];
    while io::stdin().read_exact(&mut message).is_ok() {
        match i32::from_ne_bytes(message) {
            started if started > 0 => groups.insert(started),
            ended => groups.remove(&-ended),
        };
    }
    for group in groups.into_iter().filter_map(Pid::from_raw) {
        // The group may have ended by itself.
        let _ = kill_process_group(group, Signal::KILL);
    }
    kill_tagged(&format!("{}/", scratch.display()));
    // There is nobody left to tell.
    let _ = remove(scratch);
}

/// Kills every process whose tag starts with `prefix`, until no more appear.
pub(super) fn kill_tagged(prefix: &str) {
    let wanted = format!("{TAG_VARIABLE}={prefix}");
    let tagged = |process: std::path::PathBuf| {
        let pid = Pid::from_raw(process.file_name()?.to_str()?.parse().ok()?)?;
        let environment = fs::read(process.join("environ")).ok()?;
        let mut entries = environment.split(|byte| *byte == 0);
        entries
            .any(|entry| entry.starts_with(wanted.as_bytes()))
            .then_some(pid)
    };
    for _ in 0..100 {
        let found: Vec<Pid> = children(Path::new("/proc")).filter_map(tagged).collect();
        if found.is_empty() {
            return;
        }
        for &pid in &found {
            let _ = kill_process(pid, Signal::KILL);
        }
        thread::sleep(Duration::from_millis(2));
        for pid in found {
            // Only succeeds for an orphan that fell to this process.
            let _ = waitpid(Some(pid), WaitOptions::empty());
        }
    }
}
