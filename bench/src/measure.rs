//! The wall time and peak memory of one command.

use std::io::{Read, Seek};
use std::process::Command;
use std::time::Instant;

use wait4::Wait4;

use crate::Result;

pub(crate) struct Measured {
    pub(crate) seconds: f64,
    pub(crate) megabytes: f64,
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// Fails unless the command exits with one of `expected_codes`.
pub(crate) fn measure(command: &mut Command, expected_codes: &[i32]) -> Result<Measured> {
    let (mut stdout, mut stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let started = Instant::now();
    let ended = command
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?)
        .spawn()?
        .wait4()?;
    let seconds = started.elapsed().as_secs_f64();
    let read = |file: &mut std::fs::File| -> Result<String> {
        let mut text = String::new();
        file.rewind()?;
        file.read_to_string(&mut text)?;
        Ok(text)
    };
    let Some(code) = ended
        .status
        .code()
        .filter(|code| expected_codes.contains(code))
    else {
        eprintln!("{}", read(&mut stderr)?);
        return Err(format!("{command:?} ended with {}", ended.status).into());
    };
    Ok(Measured {
        seconds,
        megabytes: ended.rusage.maxrss as f64 / 1e6,
        code,
        stdout: read(&mut stdout)?,
        stderr: read(&mut stderr)?,
    })
}
