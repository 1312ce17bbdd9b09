//! Shows a run's events on stderr: a bar on a terminal, plain lines elsewhere.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use mutate_model::{Event, Mutant, Stage};
use mutate_report::plain;
use mutate_workflows::Error;

use crate::terminal;

const WAITING: &str = "{spinner} {msg} ({elapsed})";
const JUDGING: &str = "{spinner} {msg} [{bar:30}] {pos}/{len}, about {eta} left";

/// Runs long work with its progress shown, and lets Ctrl-C stop it cleanly.
pub(crate) fn with_progress<T>(
    work: impl FnOnce(&(dyn Fn(Event) + Sync)) -> Result<T, Error>,
) -> Result<T, Error> {
    if let Err(error) = mutate_workflows::catch_interrupts() {
        terminal::eprint_labelled(
            "warning",
            &format!("Ctrl-C will not write partial results: {error}"),
        );
    }
    let progress = Progress::new();
    work(&|event| progress.observe(event))
}

/// The observer for commands that build nothing.
pub(crate) fn print_warnings(event: Event) {
    if let Event::Warning(warning) = event {
        terminal::eprint_labelled("warning", warning);
    }
}

struct Progress {
    bar: ProgressBar,
}

impl Progress {
    fn new() -> Self {
        Self {
            bar: ProgressBar::new(0).with_style(style(WAITING)),
        }
    }

    fn observe(&self, event: Event) {
        let bar = &self.bar;
        match event {
            Event::Warning(_) => bar.suspend(|| print_warnings(event)),
            Event::Planned { mutants } => {
                bar.set_length(mutants as u64);
                bar.set_position(0);
            }
            Event::Stage(stage) if bar.is_hidden() => terminal::eprint_line(label(stage)),
            Event::Stage(stage) => {
                bar.set_style(style(WAITING));
                bar.set_message(label(stage));
                bar.reset_eta();
                bar.enable_steady_tick(Duration::from_millis(200));
            }
            Event::Judged(mutant, judgement) => {
                let Mutant {
                    id,
                    operator,
                    file,
                    line,
                    ..
                } = mutant;
                let reused = if judgement.reused { " (reused)" } else { "" };
                let verdict = judgement.verdict;
                self.count(&format!("{id} {operator} {file}:{line}: {verdict}{reused}"));
            }
            Event::Settled(id, outcome) => self.count(&format!("{id}: {outcome}")),
        }
    }

    fn count(&self, line: &str) {
        let bar = &self.bar;
        bar.inc(1);
        // Not before: with no verdict yet, the time left would read as zero.
        bar.set_style(style(JUDGING));
        if bar.is_hidden() {
            let (done, all) = (bar.position(), bar.length().unwrap_or_default());
            terminal::eprint_line(&format!("[{done}/{all}] {}", plain(line)));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn style(template: &str) -> ProgressStyle {
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    style.progress_chars("=> ")
}

fn label(stage: Stage) -> &'static str {
    match stage {
        Stage::Snapshot => "Taking a snapshot",
        Stage::UnmutatedBuild => "Building the unmutated tree",
        Stage::UnmutatedTests => "Testing the unmutated tree",
        Stage::SharedBuild => "Building the instrumented tree",
        Stage::Survey => "Timing each test and recording the code that it reaches",
        Stage::Switched => "Judging mutants",
        Stage::OwnBuilds => "Judging mutants, one build each",
        Stage::Repeats => "Repeating at the base, in case its tests are flaky",
        Stage::Tools => "Building the analyzer",
        Stage::Cases => "Judging cases",
        Stage::RankBase => "Testing the base",
        Stage::Candidates => "Trying candidates",
        Stage::Proofs => "Comparing optimised code",
        Stage::Base => "Judging at the base the mutants that are not Detected",
    }
}
