//! Writes to stdout and stderr, and finds the terminal's width and whether to use colour.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::process;

use console::Term;
use mutate_report::{Style, plain};

use crate::exit::Exit;

const WIDTH_WITHOUT_A_TERMINAL: usize = 100;

pub(crate) fn style() -> Style {
    let is_set = |name: &str| env::var_os(name).is_some_and(|value| !value.is_empty());
    let asked = env::var("COLUMNS")
        .ok()
        .and_then(|columns| columns.parse().ok())
        .filter(|columns| *columns > 0);
    let measured = Term::stdout()
        .size_checked()
        .map(|(_, columns)| usize::from(columns));
    let can_colour =
        io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|kind| kind != "dumb");
    Style {
        width: asked.or(measured).unwrap_or(WIDTH_WITHOUT_A_TERMINAL),
        colour: !is_set("NO_COLOR") && (can_colour || is_set("CLICOLOR_FORCE")),
    }
}

/// Writes to stdout. A reader that has gone, like `head`, is no error.
pub(crate) fn print(text: &str) {
    let mut stdout = io::stdout().lock();
    let written = stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush());
    if let Some(error) = written
        .err()
        .filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
    {
        eprint_labelled("error", &format!("could not write to stdout: {error}"));
        process::exit(Exit::InfraError as i32);
    }
}

/// Writes a line to stderr.
pub(crate) fn eprint_line(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Writes a message that may hold users' text, on any number of lines, to stderr.
pub(crate) fn eprint_labelled(label: &str, message: &str) {
    let lines: Vec<String> = message.lines().map(plain).collect();
    eprint_line(&format!("{label}: {}", lines.join("\n")));
}
