//! Runs one command in a process group of its own, under a timeout and a memory cap.

use std::collections::BTreeSet;
use std::io::{self, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, WaitOptions};
use tempfile::TempDir;

use super::interrupt::check_interrupt;
use super::invocation::Invocation;
use super::output::{Stream, any_open, last_lines, read_ready};
use super::procfs::{self, IoCounts};
use super::watchdog::{self, TAG_VARIABLE, detached_children, kill_tagged, kill_with_descendants};
use crate::error::{IoContext, Result};

const TICK: Duration = Duration::from_millis(5);

/// The commands of every supervisor in this process. Any other detached child is an orphan.
static RUNNING: Mutex<Running> = Mutex::new(Running {
    count: 0,
    started: BTreeSet::new(),
});

struct Running {
    /// Includes those that are still being started.
    count: usize,
    started: BTreeSet<i32>,
}

fn running() -> MutexGuard<'static, Running> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Limits<'a> {
    pub(crate) time: Option<Duration>,
    pub(crate) memory_bytes: Option<u64>,
    /// Called every few milliseconds while the process runs.
    pub(crate) should_stop: Option<&'a dyn Fn(&Clock) -> bool>,
    /// For output that will be parsed. Otherwise only its start and its end are kept.
    pub(crate) keep_all_output: bool,
}

/// Measures how long a process has run.
pub(crate) struct Clock {
    started: Instant,
    process: Pid,
}

impl Clock {
    /// Whether it has used this much CPU time, which other load does not stretch. In case children
    /// do the work, four times as much wall time counts too.
    pub(crate) fn has_used(&self, time: Duration) -> bool {
        self.started.elapsed() / 4 > time || procfs::cpu_time(self.process) > time
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    /// [`Limits::should_stop`] asked for it.
    Stopped,
}

pub(crate) struct Finished {
    pub(crate) ending: Ending,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) elapsed: Duration,
    /// Whether it may have written to anything but its stdout and stderr.
    pub(crate) wrote_elsewhere: bool,
}

impl Finished {
    pub(crate) fn succeeded(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if status.success())
    }

    /// The end of both streams, for a log or a message.
    pub(crate) fn tail(&self, lines: usize) -> String {
        let both = [
            last_lines(&self.stdout, lines),
            last_lines(&self.stderr, lines),
        ];
        both.join("\n").trim().to_owned()
    }
}

pub(crate) struct Supervisor {
    scratch: PathBuf,
    watchdog: Child,
    to_watchdog: PipeWriter,
    commands_started: AtomicU64,
}

impl Supervisor {
    pub(crate) fn start() -> Result<Self> {
        // This process then adopts orphans, so it can find, kill and reap them.
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
        // Children inherit this, so a crashing mutant leaves no core file.
        let _ = process::setrlimit(Resource::Core, lowered(Resource::Core, 0));
        let program = std::env::current_exe().context("find", "the mutate program")?;
        let (reader, to_watchdog) = io::pipe().context("open a pipe to", &program)?;
        let scratch = tempfile::Builder::new().prefix("mutate-").tempdir();
        let scratch = scratch.context("create a directory in", std::env::temp_dir())?;
        // Until it has started, the watchdog could be taken for an orphan.
        let mut running = running();
        let watchdog = Command::new(&program)
            .arg0(watchdog::NAME)
            .arg(scratch.path())
            .current_dir("/")
            .stdin(reader)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .context("start", &program)?;
        running.started.insert(watchdog.id().cast_signed());
        Ok(Self {
            scratch: scratch.keep(),
            watchdog,
            to_watchdog,
            commands_started: AtomicU64::new(0),
        })
    }

    /// A temporary directory that is deleted however the run ends.
    pub(crate) fn scratch(&self) -> Result<TempDir> {
        let folder = tempfile::Builder::new()
            .prefix("")
            .tempdir_in(&self.scratch);
        folder.context("create a directory in", &self.scratch)
    }

    pub(crate) fn run(&self, invocation: &Invocation, limits: Limits) -> Result<Finished> {
        check_interrupt()?;
        running().count += 1;
        let finished = self.supervise(invocation, limits);
        let mut running = running();
        running.count -= 1;
        kill_orphans_if_idle(&running);
        drop(running);
        check_interrupt().and(finished)
    }

    fn supervise(&self, invocation: &Invocation, limits: Limits) -> Result<Finished> {
        let program = Path::new(&invocation.words[0]);
        let number = self.commands_started.fetch_add(1, Ordering::Relaxed);
        let tag = format!("{}/{number}/", self.scratch.display());
        let started = Instant::now();
        let (mut child, mut streams) = spawn(invocation, limits, &tag).context("start", program)?;
        let id = Pid::from_child(&child);
        let io_counts = IoCounts::open(id);
        running().started.insert(id.as_raw_pid());
        #[cfg(target_os = "linux")]
        if let Some(bytes) = limits.memory_bytes {
            // Not the address space, which threads exhaust without using it. The child may be gone.
            let _ = process::prlimit(Some(id), Resource::Data, lowered(Resource::Data, bytes));
        }
        // Until the watchdog hears of the group, it knows the child by its tag.
        let told = self.tell_watchdog(id.as_raw_pid());

        let cut_short = wait(
            &mut streams,
            &Clock {
                started,
                process: id,
            },
            limits,
        );
        let elapsed = started.elapsed();
        let bytes_written = io_counts.and_then(IoCounts::bytes_written);
        let _ = process::kill_process_group(id, Signal::KILL);
        // It may have left its group.
        let _ = child.kill();
        let status = child.wait().context("wait for", program)?;
        running().started.remove(&id.as_raw_pid());
        while process::waitpgid(id, WaitOptions::empty()).is_ok() {}
        let drained_by = Instant::now() + Duration::from_secs(1);
        while read_ready(&mut streams, Duration::ZERO) && Instant::now() < drained_by {}
        if any_open(&streams) || !orphans(&running()).is_empty() {
            kill_tagged(&tag);
        }
        told.and(self.tell_watchdog(-id.as_raw_pid()))?;

        let printed: u64 = streams.iter().map(Stream::bytes_read).sum();
        let [stdout, stderr] = streams.map(Stream::into_text);
        Ok(Finished {
            ending: cut_short.unwrap_or(Ending::Exited(status)),
            stdout,
            stderr,
            elapsed,
            wrote_elsewhere: bytes_written.is_none_or(|written| written > printed),
        })
    }

    fn tell_watchdog(&self, message: i32) -> Result<()> {
        let told = (&self.to_watchdog).write_all(&message.to_ne_bytes());
        told.context("write to", watchdog::NAME)
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        kill_tagged(&format!("{}/", self.scratch.display()));
        kill_orphans_if_idle(&running());
        let _ = self.tell_watchdog(watchdog::DONE);
        let _ = self.watchdog.wait();
        running().started.remove(&self.watchdog.id().cast_signed());
    }
}

fn orphans(running: &Running) -> Vec<Pid> {
    let is_orphan = |child: &Pid| !running.started.contains(&child.as_raw_pid());
    detached_children(process::getpid(), is_orphan)
}

/// An orphan with a cleared environment has no tag. While any command runs, that command may need it.
fn kill_orphans_if_idle(running: &Running) {
    if running.count > 0 {
        return;
    }
    loop {
        let orphans = orphans(running);
        kill_with_descendants(orphans.clone());
        // One that runs as another user cannot be killed, and must not be waited for.
        let is_killed = |orphan: &&Pid| process::kill_process(**orphan, Signal::KILL).is_ok();
        let reap = |orphan: &Pid| process::waitpid(Some(*orphan), WaitOptions::empty()).ok();
        if orphans.iter().filter(is_killed).filter_map(reap).count() == 0 {
            return;
        }
    }
}

/// Nothing is done between fork and exec. That lets the system start the child without copying this
/// process's page tables, which would cost more than many a test.
fn spawn(invocation: &Invocation, limits: Limits, tag: &str) -> io::Result<(Child, [Stream; 2])> {
    let (stdout, stdout_writer) = io::pipe()?;
    let (stderr, stderr_writer) = io::pipe()?;
    let child = (invocation.command().env(TAG_VARIABLE, tag))
        .stdout(stdout_writer)
        .stderr(stderr_writer)
        .process_group(0)
        .spawn()?;
    let kept = if limits.keep_all_output {
        256 << 20
    } else {
        1 << 20
    };
    Ok((child, [stdout, stderr].map(|pipe| Stream::new(pipe, kept))))
}

fn lowered(resource: Resource, value: u64) -> Rlimit {
    let maximum = process::getrlimit(resource).maximum;
    let current = Some(maximum.map_or(value, |maximum| maximum.min(value)));
    Rlimit { current, maximum }
}

/// Reads output until the process exits, which gives `None`, or must be killed. Does not reap it.
fn wait(streams: &mut [Stream], clock: &Clock, limits: Limits) -> Option<Ending> {
    let has_exited = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let mut next_check = TICK;
    // A process that has closed its output is usually about to exit.
    let mut pause = Duration::from_micros(20);
    loop {
        if any_open(streams) {
            read_ready(streams, TICK);
        } else {
            thread::sleep(pause);
            pause = TICK.min(pause * 2);
        }
        if !matches!(
            process::waitid(WaitId::Pid(clock.process), has_exited),
            Ok(None)
        ) {
            return None;
        }
        let elapsed = clock.started.elapsed();
        if elapsed < next_check {
            continue;
        }
        next_check = elapsed + TICK;
        if check_interrupt().is_err() || limits.should_stop.is_some_and(|stop| stop(clock)) {
            return Some(Ending::Stopped);
        }
        if limits.time.is_some_and(|limit| elapsed > limit) {
            return Some(Ending::TimedOut);
        }
    }
}
