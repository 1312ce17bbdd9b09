//! Runs one command in a process group of its own, under a time limit and a memory cap.

use std::fs;
use std::io::{self, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource, Rlimit, Signal, WaitOptions};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use tempfile::TempDir;

use super::invocation::Invocation;
use super::output::{Stream, any_open, last_lines, read_ready};
use super::shim::Shim;
use super::watchdog::{TAG_VARIABLE, kill_tagged};
use crate::error::{Error, IoContext, Result};

const TICK: Duration = Duration::from_millis(5);

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on Ctrl-C, SIGTERM and SIGHUP end the work in hand with [`Error::Interrupted`].
pub fn catch_interrupts() -> io::Result<()> {
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED))?;
    }
    Ok(())
}

/// Returns [`Error::Interrupted`] once a caught signal has arrived.
pub fn check_interrupt() -> Result<()> {
    if INTERRUPTED.load(Ordering::Relaxed) {
        Err(Error::Interrupted)
    } else {
        Ok(())
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Limits<'a> {
    pub(crate) time: Option<Duration>,
    pub(crate) memory_bytes: Option<u64>,
    /// Asked now and then whether to stop the process.
    pub(crate) watch: Option<&'a dyn Fn(&Clock) -> bool>,
    /// For output that is data. Otherwise only its start and its end are kept.
    pub(crate) keep_all_output: bool,
}

/// How long a running process has had.
pub(crate) struct Clock {
    started: Instant,
    process: Pid,
}

impl Clock {
    /// Processor time, which other load does not stretch, or a share of the wall time where the
    /// work is done by children.
    pub(crate) fn worked(&self) -> Duration {
        const MILLISECONDS_A_TICK: u64 = 10;
        const USER_TIME_FIELD: usize = 11;
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.process)).unwrap_or_default();
        let fields = stat
            .rsplit(')')
            .next()
            .unwrap_or_default()
            .split_whitespace();
        let ticks = fields
            .skip(USER_TIME_FIELD)
            .take(2)
            .filter_map(|field| field.parse::<u64>().ok());
        let on_processor = Duration::from_millis(ticks.sum::<u64>() * MILLISECONDS_A_TICK);
        on_processor.max(self.started.elapsed() / 4)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    /// The watch asked for it.
    Stopped,
}

pub(crate) struct Finished {
    pub(crate) ending: Ending,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) elapsed: Duration,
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
    watchdog: duct::Handle,
    to_watchdog: Option<PipeWriter>,
    started: AtomicU64,
}

impl Supervisor {
    pub(crate) fn start() -> Result<Self> {
        // Orphans fall to this process, which reaps them; a container's first process may not.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        // Children inherit this, so a crashing mutant leaves no core file.
        let _ = rustix::process::setrlimit(Resource::Core, lowered(Resource::Core, 0));
        let program = std::env::current_exe().context("find", "the mutate program")?;
        let (reader, writer) = io::pipe().context("open a pipe to", &program)?;
        let scratch = tempfile::Builder::new().prefix("mutate-").tempdir();
        let mut scratch = scratch.context("create a folder in", std::env::temp_dir())?;
        let watchdog = duct::cmd(&program, [scratch.path()])
            .dir("/")
            .stdin_file(reader)
            .stdout_null()
            .stderr_null()
            .before_spawn(|command| {
                command.arg0(Shim::Watchdog.name()).process_group(0);
                Ok(())
            })
            .start()
            .context("start", &program)?;
        scratch.disable_cleanup(true);
        Ok(Self {
            scratch: scratch.path().to_owned(),
            watchdog,
            to_watchdog: Some(writer),
            started: AtomicU64::new(0),
        })
    }

    /// A temporary folder that is deleted however the run ends.
    pub(crate) fn scratch(&self) -> Result<TempDir> {
        let folder = tempfile::Builder::new()
            .prefix("")
            .tempdir_in(&self.scratch);
        folder.context("create a folder in", &self.scratch)
    }

    pub(crate) fn run(&self, invocation: &Invocation, limits: Limits) -> Result<Finished> {
        check_interrupt()?;
        let program = Path::new(&invocation.words[0]);
        let number = self.started.fetch_add(1, Ordering::Relaxed);
        let tag = format!("{}/{number}/", self.scratch.display());
        let started = Instant::now();
        let (child, mut streams) = self
            .spawn(invocation, limits, &tag)
            .context("start", program)?;
        let pid = child
            .pids()
            .first()
            .and_then(|&pid| Pid::from_raw(pid.cast_signed()));
        let process = pid
            .ok_or(io::ErrorKind::NotFound)
            .context("start", program)?;
        // Until the watchdog hears of the group, it knows the child by its tag.
        self.tell_watchdog(process.as_raw_pid())?;
        #[cfg(target_os = "linux")]
        if let Some(bytes) = limits.memory_bytes {
            // Not the address space, which threads exhaust without using it. The child may be gone.
            let _ = rustix::process::prlimit(
                Some(process),
                Resource::Data,
                lowered(Resource::Data, bytes),
            );
        }

        let ending = wait(&child, &mut streams, &Clock { started, process }, limits);
        let elapsed = started.elapsed();
        let _ = rustix::process::kill_process_group(process, Signal::KILL);
        child.wait().context("wait for", program)?;
        while rustix::process::waitpgid(process, WaitOptions::empty()).is_ok() {}
        let clean_exit = matches!(ending, Ok(Ending::Exited(status)) if status.success());
        let drained_by = Instant::now() + Duration::from_secs(1);
        while read_ready(&mut streams, Duration::ZERO) && Instant::now() < drained_by {}
        if !clean_exit || any_open(&streams) {
            kill_tagged(&tag);
        }
        self.tell_watchdog(-process.as_raw_pid())?;

        check_interrupt()?;
        let [stdout, stderr] = streams.map(Stream::into_text);
        Ok(Finished {
            ending: ending.context("wait for", program)?,
            stdout,
            stderr,
            elapsed,
        })
    }

    fn tell_watchdog(&self, group: i32) -> Result<()> {
        let told = self
            .to_watchdog
            .as_ref()
            .map(|mut pipe| pipe.write_all(&group.to_ne_bytes()));
        told.unwrap_or(Ok(()))
            .context("write to", Shim::Watchdog.name())
    }

    /// Nothing is done between fork and exec: that lets the system start the child without copying
    /// this process's page tables, which would cost more than many a test.
    fn spawn(
        &self,
        invocation: &Invocation,
        limits: Limits,
        tag: &str,
    ) -> io::Result<(duct::Handle, [Stream; 2])> {
        let (stdout, stdout_writer) = io::pipe()?;
        let (stderr, stderr_writer) = io::pipe()?;
        let child = (invocation.clone().env(TAG_VARIABLE, tag).expression())
            .stdout_file(stdout_writer)
            .stderr_file(stderr_writer)
            .before_spawn(|command| {
                command.process_group(0);
                Ok(())
            })
            .start()?;
        let kept = if limits.keep_all_output {
            256 << 20
        } else {
            1 << 20
        };
        Ok((child, [stdout, stderr].map(|pipe| Stream::new(pipe, kept))))
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        kill_tagged(&format!("{}/", self.scratch.display()));
        self.to_watchdog = None;
        let _ = self.watchdog.wait();
    }
}

fn lowered(resource: Resource, value: u64) -> Rlimit {
    let maximum = rustix::process::getrlimit(resource).maximum;
    let current = Some(maximum.map_or(value, |maximum| maximum.min(value)));
    Rlimit { current, maximum }
}

fn wait(
    child: &duct::Handle,
    streams: &mut [Stream],
    clock: &Clock,
    limits: Limits,
) -> io::Result<Ending> {
    let mut next_check = TICK;
    loop {
        let exited = if any_open(streams) {
            read_ready(streams, TICK);
            child.try_wait()?
        } else {
            child.wait_timeout(TICK)?
        };
        if let Some(output) = exited {
            return Ok(Ending::Exited(output.status));
        }
        let elapsed = clock.started.elapsed();
        if elapsed < next_check {
            continue;
        }
        next_check = elapsed + TICK;
        if check_interrupt().is_err() || limits.watch.is_some_and(|watch| watch(clock)) {
            return Ok(Ending::Stopped);
        }
        if limits.time.is_some_and(|limit| elapsed > limit) {
            return Ok(Ending::TimedOut);
        }
    }
}
