//! The `mutate` command.

mod args;
mod commands;
mod exit;
mod progress;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use crate::args::Cli;
use crate::exit::Exit;

fn main() -> ExitCode {
    mutate_workflows::run_if_shim();
    let exit = match Cli::try_parse() {
        Ok(cli) => commands::dispatch(cli).unwrap_or_else(|error| {
            terminal::eprint_labelled("error", &error.to_string());
            Exit::from(error.caused_by())
        }),
        Err(usage) => {
            // There is nowhere else to say that the terminal is gone.
            let _ = usage.print();
            if usage.use_stderr() {
                Exit::BadRequest
            } else {
                Exit::Clean
            }
        }
    };
    ExitCode::from(exit as u8)
}
