//! Copies a file's text and writes the switches into it.
//!
//! Switches nest only in the original branch, so the text grows by one copy of each arm.

use std::cmp::Reverse;
use std::fmt::Write;
use std::ops::Range;

use mutate_model::{Mutant, SwitchKind};

use super::arm::{Arm, Form};
use crate::process::SWITCH_CRATE;

/// The compiler lists each variable that compiled code reads, so a probe that reads one, under the
/// site's own `cfg`, shows whether the site is part of the build.
pub(crate) const PROBE_PREFIX: &str = "MUTATE_SITE_";

/// `source` with one mutant behind its switch, which calls `mutate_switch::on`. For operators' tests.
#[doc(hidden)]
pub fn switched_source(source: &str, mutant: &Mutant) -> Option<String> {
    let arm = Arm::new(0, mutant, source)?;
    Some(Instrumented::new(source, vec![&arm]).text)
}

#[derive(Default)]
pub(crate) struct Instrumented {
    pub(crate) text: String,
    pub(crate) placed: Vec<Placed>,
    /// Each watch's number, and where its function's body stands.
    pub(crate) watches: Vec<(usize, Range<usize>)>,
}

/// Where a mutant stands in the instrumented text.
pub(crate) struct Placed {
    pub(crate) site: usize,
    /// Its condition and its code.
    pub(crate) arm: Range<usize>,
    /// The whole switch, with every arm and the original code.
    pub(crate) switch: Range<usize>,
}

/// The arms that share one range and form, and so one switch.
type Switch<'a> = &'a [&'a Arm];

impl Instrumented {
    /// An arm whose range partly overlaps an earlier one's is left out of `placed`.
    pub(crate) fn new(pristine: &str, mut arms: Vec<&Arm>) -> Self {
        // An insertion at the start or end of another switch lies outside it.
        arms.sort_by_key(|arm| {
            let Range { start, end } = arm.range;
            (start, start != end, Reverse(end), &arm.form, arm.site)
        });
        let switches: Vec<Switch> = arms
            .chunk_by(|one, other| one.range == other.range && one.form == other.form)
            .collect();
        let mut instrumented = Self::default();
        instrumented.write(pristine, 0..pristine.len(), &mut switches.as_slice());
        instrumented
    }

    /// Copies `range`, with the switches that start in it.
    fn write(&mut self, pristine: &str, range: Range<usize>, switches: &mut &[Switch]) {
        let mut cursor = range.start;
        while let Some((arms, rest)) = switches
            .split_first()
            .filter(|(arms, _)| arms[0].range.start < range.end)
        {
            *switches = rest;
            let wrapped = &arms[0].range;
            if wrapped.end <= range.end {
                self.text.push_str(&pristine[cursor..wrapped.start]);
                self.write_switch(pristine, arms, switches);
                cursor = wrapped.end;
            }
        }
        self.text.push_str(&pristine[cursor..range.end]);
    }

    fn write_switch(&mut self, pristine: &str, arms: Switch, inner: &mut &[Switch]) {
        let brackets = match arms[0].form {
            // The semicolon lets the arms be expressions that rustc would not take for statements.
            Form::Branch(SwitchKind::Statement) => Some(("", ";")),
            Form::Branch(SwitchKind::Expression) => Some(("(", ")")),
            Form::Branch(SwitchKind::Block) => Some(("{", "}")),
            Form::MatchArm { .. } => None,
            Form::Watch { end } => {
                let start = self.text.len();
                self.text.push_str(&arms[0].mutated);
                self.write(pristine, arms[0].range.clone(), inner);
                self.text.push_str(end);
                return self.watches.push((arms[0].site, start..self.text.len()));
            }
        };
        let start = self.text.len();
        self.text.push_str(brackets.map_or("", |(open, _)| open));
        let written: Vec<Placed> = arms.iter().map(|arm| self.write_arm(arm)).collect();
        if let Some((_, close)) = brackets {
            self.text.push('{');
            self.write(pristine, arms[0].range.clone(), inner);
            self.text.push('}');
            self.text.push_str(close);
        }
        let switch = start..self.text.len();
        self.placed.extend(written.into_iter().map(|placed| Placed {
            switch: switch.clone(),
            ..placed
        }));
    }

    fn write_arm(&mut self, arm: &Arm) -> Placed {
        let Arm { site, mutated, .. } = arm;
        let on = match arm.in_const_fn {
            true => format!("{SWITCH_CRATE}::on_in_const_fn({site})"),
            false => format!("{SWITCH_CRATE}::on({site})"),
        };
        let start = self.text.len();
        let _ = match &arm.form {
            Form::MatchArm { pattern } => {
                write!(self.text, "{pattern} if {on} => {{ {mutated} }}, ")
            }
            _ => write!(self.text, "if {on} {{ {mutated} }} else "),
        };
        Placed {
            site: *site,
            arm: start..self.text.len(),
            switch: 0..0,
        }
    }

    pub(crate) fn add_probe(&mut self, site: usize, mutant: &Mutant) {
        let cfg = mutant.cfg.join(", ");
        let _ = write!(
            self.text,
            "\n#[cfg(all({cfg}))] const _: () = {{ option_env!(\"{PROBE_PREFIX}{site}\"); }};"
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STATEMENT: Form = Form::Branch(SwitchKind::Statement);
    const EXPRESSION: Form = Form::Branch(SwitchKind::Expression);

    fn arm(site: usize, range: Range<usize>, form: Form, mutated: &str) -> Arm {
        Arm {
            site,
            range,
            form,
            mutated: mutated.to_owned(),
            in_const_fn: false,
        }
    }

    fn written(pristine: &str, arms: &[Arm]) -> String {
        let text = Instrumented::new(pristine, arms.iter().collect()).text;
        text.replace("mutate_switch::", "")
    }

    #[test]
    fn switches_nest_in_the_original_branch_and_share_a_range() {
        let arms = [
            arm(0, 2..3, EXPRESSION, "b"),
            arm(1, 0..6, STATEMENT, ""),
            arm(2, 2..3, EXPRESSION, "c"),
        ];
        assert_eq!(
            written("f(a\n); g();", &arms),
            "if on(1) {  } else {f((if on(0) { b } else if on(2) { c } else {a})\n);}; g();"
        );
    }

    #[test]
    fn a_switch_that_partly_overlaps_another_is_left_out() {
        let arms = [arm(0, 0..4, STATEMENT, ""), arm(1, 2..6, STATEMENT, "")];
        assert_eq!(written("a;b;c;", &arms), "if on(0) {  } else {a;b;};c;");
    }

    #[test]
    fn an_insertion_that_touches_a_switch_lies_outside_it() {
        let arms = [
            arm(0, 1..3, STATEMENT, ""),
            arm(1, 1..1, STATEMENT, "b;"),
            arm(2, 3..3, STATEMENT, "c;"),
        ];
        assert_eq!(
            written("{a;}", &arms),
            "{if on(1) { b; } else {};if on(0) {  } else {a;};if on(2) { c; } else {};}"
        );
    }

    #[test]
    fn a_match_arm_is_inserted_with_a_guard() {
        let form = Form::MatchArm {
            pattern: "B".to_owned(),
        };
        assert_eq!(
            written("{A | B => 1, _ => 0}", &[arm(0, 1..1, form, "0")]),
            "{B if on(0) => { 0 }, A | B => 1, _ => 0}"
        );
    }
}
