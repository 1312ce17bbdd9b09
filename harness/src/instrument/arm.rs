//! A mutant's branch of a switch: the code that runs while the mutant is active, and where it goes.

use std::ops::Range;

use mutate_model::{ArmSwitch, Mutant, SwitchKind, Watch, apply_edits};

use super::one_line::on_one_line;
use crate::process::WATCH_CRATE;

pub(crate) struct Arm {
    pub(super) site: usize,
    /// The original code that the switch wraps. Empty for an insertion.
    pub(super) range: Range<usize>,
    pub(super) form: Form,
    pub(super) mutated: String,
    pub(super) in_const_fn: bool,
}

/// Ordered from the outside in, for arms that share a range.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    /// No switch, but a watch round a function's body, which ends with this text.
    Watch { end: &'static str },
    /// `PATTERN if active => { mutated },`
    MatchArm { pattern: String },
    /// `if active { mutated } else { original }`
    Branch(SwitchKind),
}

impl Arm {
    /// Wraps the node that the mutant's own switch names. `None` if it has no switch.
    pub(crate) fn new(site: usize, mutant: &Mutant, pristine: &str) -> Option<Self> {
        let switch = mutant.switch.as_ref()?;
        let mutated = apply_edits(pristine, switch.range.clone(), &mutant.edits).ok()?;
        Some(Self {
            site,
            range: switch.range.clone(),
            form: Form::Branch(switch.kind),
            mutated: on_one_line(&mutated)?,
            in_const_fn: switch.in_const_fn,
        })
    }

    /// Inserts one guarded arm into a `match`, which is shorter than a copy of the whole `match`.
    pub(crate) fn in_match(site: usize, mutant: &Mutant, switch: &ArmSwitch) -> Option<Self> {
        Some(Self {
            site,
            range: switch.offset..switch.offset,
            form: Form::MatchArm {
                pattern: on_one_line(&switch.pattern)?,
            },
            mutated: on_one_line(&switch.body)?,
            in_const_fn: mutant.switch.as_ref()?.in_const_fn,
        })
    }

    /// Records what a function returns and writes, under the number `site`.
    pub(crate) fn watching(site: usize, watch: &Watch) -> Option<Self> {
        let guard = |place: &String| format!("{WATCH_CRATE}::written({site}, &{place}), ");
        let guards: String = watch.places.iter().map(guard).collect();
        let output = match &watch.output {
            Some(output) => format!("-> {}", on_one_line(output)?),
            None => String::new(),
        };
        Some(Self {
            site,
            range: watch.body.clone(),
            form: Form::Watch { end: "}) }" },
            mutated: format!(
                "{{ let _written = ({guards}); {WATCH_CRATE}::returned({site}, move || {output} {{"
            ),
            in_const_fn: false,
        })
    }

    pub(crate) fn site(&self) -> usize {
        self.site
    }

    pub(crate) fn is_in_const_fn(&self) -> bool {
        self.in_const_fn
    }
}
