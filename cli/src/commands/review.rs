//! Steps through the last run's open rows, and asks what to do with each.

use std::env;
use std::io;
use std::path::Path;
use std::process::Command;

use mutate_model::{Mutant, Review, ReviewKind};
use mutate_report::plain;
use mutate_workflows::{Error, ErrorCause, OutFolder, ReviewSession};

use super::Outcome;
use super::browse::page;
use crate::args::{ProjectArgs, RowArgs};
use crate::exit::Exit;
use crate::progress::print_warnings;
use crate::terminal;

const KEYS: &str = "\
Accept as [k]nown, [n]ot-a-fault or [e]quivalent (K, N, E: the rest of this function too),
[o]pen in the editor, [s]kip or [q]uit? ";

pub(super) fn review(project_args: &ProjectArgs, filters: RowArgs, list: bool) -> Outcome {
    let project = project_args.open()?;
    let out = project_args.out_of(&project);
    let mut session = ReviewSession::open(&project, &out)?;
    let open = session.choose(&filters.into_filter(Vec::new()), &print_warnings)?;
    if list {
        let here = env::current_dir().unwrap_or_default();
        for mutant in &open {
            let path = session.path_of(mutant);
            let path = path.strip_prefix(&here).unwrap_or(&path).display();
            let Mutant {
                line,
                column,
                id,
                operator,
                description,
                ..
            } = mutant;
            terminal::print(
                &(plain(&format!(
                    "{path}:{line}:{column}: {id} {operator}: {description}"
                )) + "\n"),
            );
        }
        return Ok(Exit::Clean);
    }
    let accepted = step_through(&mut session, &open, &out)?;
    terminal::print(&match (open.len(), accepted) {
        (0, _) => "The last run has no open row to review.\n".to_owned(),
        (rows, 0) => {
            format!("\nAccepted none of {rows}. After writing a test, run `mutate --missed`.\n")
        }
        (rows, _) => format!(
            "\nAccepted {accepted} of {rows}. Commit {} to keep this.\n",
            plain(&session.baselines().to_string_lossy())
        ),
    });
    Ok(Exit::Clean)
}

/// Returns how many rows were accepted.
fn step_through(
    session: &mut ReviewSession,
    open: &[Mutant],
    out: &OutFolder,
) -> Result<usize, Error> {
    let (mut passed, mut accepted) = (0, 0);
    for function in
        open.chunk_by(|one, next| (&one.file, &one.function) == (&next.file, &next.function))
    {
        terminal::print(&format!(
            "\n══ {}: {} open\n",
            plain(&function[0].function),
            function.len()
        ));
        let mut rest = function;
        while let Some(mutant) = rest.first() {
            let shown = page(session.results(), mutant.id.as_str(), out, false)?;
            terminal::print(&format!("\n── {} of {}\n{shown}\n", passed + 1, open.len()));
            let Some(taken) = decide(session, rest)? else {
                return Ok(accepted);
            };
            accepted += taken;
            passed += taken.max(1);
            rest = &rest[taken.max(1)..];
        }
    }
    Ok(accepted)
}

/// Asks until the first of `rows` is settled. Returns how many were accepted, or nothing to quit.
fn decide(session: &mut ReviewSession, rows: &[Mutant]) -> Result<Option<usize>, Error> {
    while let Some(key) = ask(KEYS) {
        let kind = match key.to_lowercase().as_str() {
            "k" => ReviewKind::Known,
            "n" => ReviewKind::NotAFault,
            "e" => ReviewKind::Equivalent,
            "s" | "" => return Ok(Some(0)),
            "q" => break,
            "o" => {
                edit(&session.path_of(&rows[0]), rows[0].line);
                continue;
            }
            _ => continue,
        };
        let Some(reason) = ask("Reason: ") else {
            break;
        };
        let chosen = if key.starts_with(char::is_uppercase) {
            rows
        } else {
            &rows[..1]
        };
        match session.accept(chosen, &Review { kind, reason }) {
            Err(refusal) if refusal.caused_by() == ErrorCause::Request => {
                terminal::eprint_labelled("Not accepted", &refusal.to_string())
            }
            ending => return ending.map(|()| Some(chosen.len())),
        }
    }
    Ok(None)
}

/// A line from stdin; nothing at its end.
fn ask(question: &str) -> Option<String> {
    terminal::print(question);
    let mut answer = String::new();
    let length = io::stdin().read_line(&mut answer).ok()?;
    (length > 0).then(|| answer.trim().to_owned())
}

fn edit(file: &Path, line: usize) {
    let mut named = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| env::var(name).ok());
    let editor = named
        .find(|it| !it.trim().is_empty())
        .unwrap_or_else(|| "vi".to_owned());
    let program = editor
        .split_whitespace()
        .next()
        .and_then(|it| it.rsplit('/').next());
    let at_line = format!("{}:{line}", file.display());
    let place = match program {
        Some("code" | "codium" | "cursor") => vec!["--goto".to_owned(), at_line],
        Some("hx" | "subl" | "zed") => vec![at_line],
        _ => vec![format!("+{line}"), file.display().to_string()],
    };
    // The setting may hold arguments, so a shell reads it, as for git. The file's name stays one word.
    let status = Command::new("sh")
        .args(["-c", &format!("{editor} \"$@\""), "sh"])
        .args(place)
        .status();
    if !status.is_ok_and(|status| status.success()) {
        terminal::eprint_labelled(
            "warning",
            &format!("`{editor}` failed. Name your editor in VISUAL or EDITOR."),
        );
    }
}
