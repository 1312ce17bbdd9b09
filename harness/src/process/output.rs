//! Reads a child's pipes without blocking, and keeps a bounded part of what it prints.

use std::io::{PipeReader, Read};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

const KEPT_AT_THE_START: usize = 16 << 10;

pub(super) struct Stream {
    pipe: Option<PipeReader>,
    bytes: Vec<u8>,
    kept_at_the_end: usize,
    cut: bool,
    bytes_read: u64,
}

impl Stream {
    pub(super) fn new(pipe: PipeReader, kept_at_the_end: usize) -> Self {
        Self {
            pipe: Some(pipe),
            bytes: Vec::new(),
            kept_at_the_end,
            cut: false,
            bytes_read: 0,
        }
    }

    fn read_once(&mut self) {
        let mut chunk = [0; 64 << 10];
        match self.pipe.as_mut().map(|pipe| pipe.read(&mut chunk)) {
            Some(Ok(length)) if length > 0 => {
                self.bytes.extend_from_slice(&chunk[..length]);
                self.bytes_read += length as u64;
            }
            Some(Err(error)) if error.kind() == std::io::ErrorKind::Interrupted => {}
            _ => self.pipe = None,
        }
        if self.bytes.len() > KEPT_AT_THE_START + 2 * self.kept_at_the_end {
            self.bytes
                .drain(KEPT_AT_THE_START..self.bytes.len() - self.kept_at_the_end);
            self.cut = true;
        }
    }

    pub(super) fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    pub(super) fn into_text(mut self) -> String {
        if self.cut {
            self.bytes
                .splice(KEPT_AT_THE_START..KEPT_AT_THE_START, *b"\n[output cut]\n");
        }
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}

pub(super) fn any_open(streams: &[Stream]) -> bool {
    streams.iter().any(|stream| stream.pipe.is_some())
}

/// Waits up to `timeout` for output and reads it. Says whether any stream was ready.
pub(super) fn read_ready(streams: &mut [Stream], timeout: Duration) -> bool {
    let pipes = streams.iter().filter_map(|stream| stream.pipe.as_ref());
    let mut polled: Vec<PollFd> = pipes.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
    let timeout = Timespec::try_from(timeout).unwrap_or_default();
    if let Err(error) = poll(&mut polled, Some(&timeout)) {
        return error == rustix::io::Errno::INTR;
    }
    let ready: Vec<bool> = polled
        .iter()
        .map(|pipe| !pipe.revents().is_empty())
        .collect();
    let open = streams.iter_mut().filter(|stream| stream.pipe.is_some());
    for (stream, _) in open.zip(&ready).filter(|(_, ready)| **ready) {
        stream.read_once();
    }
    ready.contains(&true)
}

/// The last `count` lines of `text`, each cut to a readable length.
pub(crate) fn last_lines(text: &str, count: usize) -> String {
    const LONGEST_LINE: usize = 2000;
    let lines: Vec<&str> = text.trim().lines().collect();
    let omitted = lines.len().saturating_sub(count);
    let kept = lines[omitted..]
        .iter()
        .map(|line| &line[..line.floor_char_boundary(LONGEST_LINE)]);
    let kept = kept.collect::<Vec<&str>>().join("\n");
    if omitted == 0 {
        kept
    } else {
        format!("[{omitted} lines cut]\n{kept}")
    }
}
