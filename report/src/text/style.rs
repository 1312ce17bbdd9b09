//! The width and colours of terminal output.

use comfy_table::Color;
use mutate_model::{Judged, Verdict};

/// What the terminal can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub width: usize,
    pub colour: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Good,
    Bad,
    Doubtful,
    Aside,
}

impl Tone {
    pub(crate) fn of(judged: &Judged) -> Self {
        match judged.judgement.verdict {
            Verdict::Detected => Self::Good,
            Verdict::InfraError if judged.fails() => Self::Doubtful,
            _ if judged.fails() => Self::Bad,
            _ => Self::Aside,
        }
    }

    pub(crate) fn cell_colour(self) -> Color {
        match self {
            Self::Good => Color::DarkGreen,
            Self::Bad => Color::DarkRed,
            Self::Doubtful => Color::DarkYellow,
            Self::Aside => Color::DarkCyan,
        }
    }
}

impl Style {
    pub(crate) fn paint(self, tone: Tone, text: &str) -> String {
        let code = match tone {
            Tone::Good => 32,
            Tone::Bad => 31,
            Tone::Doubtful => 33,
            Tone::Aside => 36,
        };
        self.with_code(code, text)
    }

    pub(crate) fn bold(self, text: &str) -> String {
        self.with_code(1, text)
    }

    fn with_code(self, code: u8, text: &str) -> String {
        if self.colour {
            format!("\x1b[{code}m{text}\x1b[0m")
        } else {
            text.to_owned()
        }
    }
}
