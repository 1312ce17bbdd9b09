//! One row of a report, in the form that every format shares.

use mutate_model::{
    BrokenLaw, Change, Infection, LostSite, Mutant, MutantResult, NewUnjoinedField, Reason, Review,
    RunResults, Tier, Unexamined, Verdict, digest,
};

use super::wording::{
    acceptance, evidence, is_gap_or_error, operator_and_tier, remarks, unjoined, verdict_and_reason,
};
use crate::text::{Tone, counted, line_ranges};

pub(crate) const UNJOINED_FIELD: &str = "unjoined-field";
pub(crate) const NOT_EXAMINED: &str = "not-examined";
pub(crate) const BROKEN_LAW: &str = "broken-law";

pub(crate) struct Finding<'a> {
    pub(crate) subject: Subject<'a>,
    pub(crate) status: Status,
    /// Lasts through edits and reformatting.
    pub(crate) id: String,
    /// The operator, or one of the constants above.
    pub(crate) rule: &'a str,
    /// The verdict with its reason, or what else the row is.
    pub(crate) label: String,
    pub(crate) function: &'a str,
    pub(crate) place: Place<'a>,
    /// What is wrong.
    pub(crate) description: String,
    pub(crate) evidence: Vec<String>,
}

#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Mutant(&'a MutantResult),
    LostSite(&'a LostSite),
    UnjoinedField(&'a NewUnjoinedField),
    Unexamined,
    BrokenLaw,
}

/// What a row asks of its reader, the most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Status {
    Fails,
    /// It needs action, but does not change the exit code.
    Advisory,
    /// In an audit, a gap or Infra-error that the base had too.
    Old,
    /// A gap or Infra-error that a review accepts.
    Accepted,
    /// Detected, Invalid or Equivalent.
    Settled,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place<'a> {
    /// From the workspace root. Empty where it is not known.
    pub(crate) file: &'a str,
    pub(crate) line: usize,
    pub(crate) end_line: usize,
}

/// Every row of the run: the most urgent first, then the best evidence, then by place.
pub(crate) fn findings(results: &RunResults) -> Vec<Finding<'_>> {
    let run = &results.run;
    let mut all: Vec<Finding> = (results.mutants.iter().map(Finding::from))
        .chain(results.lost_sites().iter().map(Finding::from))
        .chain(run.unjoined_fields.iter().map(Finding::from))
        .chain(run.unexamined.iter().map(|it| unexamined(it, run.strict)))
        .chain(run.broken_laws.iter().map(|it| broken_law(it, results)))
        .collect();
    all.sort_by_key(|it| (it.status, it.evidence_rank(), it.is_wide(), it.place));
    all
}

impl Status {
    pub(crate) fn of(result: &MutantResult) -> Self {
        if result.fails() {
            Self::Fails
        } else if result.needs_action() {
            Self::Advisory
        } else if !is_gap_or_error(result) {
            Self::Settled
        } else if result.accepted.is_some() {
            Self::Accepted
        } else {
            Self::Old
        }
    }

    fn of_reviewable(accepted: Option<&Review>, advisory: bool) -> Self {
        match accepted {
            Some(_) => Self::Accepted,
            None if advisory => Self::Advisory,
            None => Self::Fails,
        }
    }

    pub(crate) fn needs_action(self) -> bool {
        self <= Self::Advisory
    }
}

impl<'a> Finding<'a> {
    pub(crate) fn result(&self) -> Option<&'a MutantResult> {
        match self.subject {
            Subject::Mutant(result) => Some(result),
            _ => None,
        }
    }

    pub(crate) fn mutant(&self) -> Option<&'a Mutant> {
        match self.subject {
            Subject::Mutant(result) => Some(&result.judged.mutant),
            Subject::LostSite(site) => Some(&site.mutant),
            _ => None,
        }
    }

    pub(crate) fn accepted(&self) -> Option<&'a Review> {
        match self.subject {
            Subject::Mutant(result) => result.judged.accepted.as_ref(),
            Subject::LostSite(site) => site.accepted.as_ref(),
            Subject::UnjoinedField(field) => field.accepted.as_ref(),
            Subject::Unexamined | Subject::BrokenLaw => None,
        }
    }

    /// The id, where `mutate show` and `mutate accept` take it.
    pub(crate) fn command_id(&self) -> Option<&str> {
        let has_one = !matches!(self.subject, Subject::Unexamined | Subject::BrokenLaw);
        has_one.then_some(&self.id)
    }

    pub(crate) fn verdict(&self) -> Option<Verdict> {
        Some(self.result()?.judgement.verdict)
    }

    pub(crate) fn change(&self) -> Option<Change> {
        self.result()?.standing.change
    }

    pub(crate) fn is_wide(&self) -> bool {
        self.result().is_some_and(|it| it.tier == Tier::Wide)
    }

    /// The rule, with the tier of a wide mutant and whether the row is advisory.
    pub(crate) fn tags(&self) -> String {
        let rule = (self.mutant()).map_or(self.rule.to_owned(), operator_and_tier);
        match self.status {
            Status::Advisory => rule + ", advisory",
            _ => rule,
        }
    }

    /// What is wrong and the evidence, as running text.
    pub(crate) fn message(&self) -> String {
        let sentences = std::iter::once(&self.description).chain(&self.evidence);
        let sentences: Vec<&str> = sentences.map(|it| it.trim_end_matches('.')).collect();
        format!("{}.", sentences.join(". "))
    }

    pub(crate) fn tone(&self) -> Tone {
        match (self.status, self.verdict()) {
            (Status::Fails, Some(Verdict::InfraError)) | (Status::Advisory, _) => Tone::Warning,
            (Status::Fails, _) => Tone::Bad,
            (_, Some(Verdict::Detected)) => Tone::Good,
            _ => Tone::Neutral,
        }
    }

    /// How strongly the evidence shows a real fault that the tests let through; 0 is the strongest.
    pub(crate) fn evidence_rank(&self) -> u8 {
        let result = match self.subject {
            Subject::BrokenLaw => return 0,
            Subject::LostSite(_) | Subject::UnjoinedField(_) => return 1,
            Subject::Unexamined => return 9,
            Subject::Mutant(result) => result,
        };
        match (result.judgement.reason, result.infection) {
            _ if result.exposure.witness.is_some() => 2,
            _ if self.change() == Some(Change::LostDetection) => 2,
            _ if result.exposure.only_gains_findings => 8,
            _ if result.judgement.verdict != Verdict::Missed => 7,
            (Some(Reason::NotReached), _) => 6,
            (_, Some(Infection::Unchanged)) => 5,
            (_, Some(Infection::Changed)) => 3,
            _ => 4,
        }
    }
}

impl<'a> Place<'a> {
    fn of(mutant: &'a Mutant) -> Self {
        Self {
            end_line: mutant.end_line.max(mutant.line),
            ..Self::on_line(&mutant.file, mutant.line)
        }
    }

    fn on_line(file: &'a str, line: usize) -> Self {
        Self {
            file,
            line,
            end_line: line,
        }
    }
}

impl std::fmt::Display for Place<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.file {
            "" => Ok(()),
            file => write!(out, "{file}:{}", self.line),
        }
    }
}

impl<'a> From<&'a MutantResult> for Finding<'a> {
    fn from(result: &'a MutantResult) -> Self {
        let mutant = &result.judged.mutant;
        Self {
            subject: Subject::Mutant(result),
            status: Status::of(result),
            id: mutant.id.to_string(),
            rule: &mutant.operator,
            label: verdict_and_reason(&result.judgement),
            function: &mutant.function,
            place: Place::of(mutant),
            description: mutant.description.clone(),
            evidence: [vec![evidence(result)], remarks(result)].concat(),
        }
    }
}

impl<'a> From<&'a LostSite> for Finding<'a> {
    fn from(site: &'a LostSite) -> Self {
        let advice = "The code may now contain this very fault, or may have moved into a macro";
        Self {
            subject: Subject::LostSite(site),
            status: Status::of_reviewable(site.accepted.as_ref(), false),
            id: site.mutant.id.to_string(),
            rule: &site.mutant.operator,
            label: "Lost site".to_owned(),
            function: &site.mutant.function,
            place: Place::of(&site.mutant),
            description: site.mutant.description.clone(),
            evidence: vec![
                "The base had this mutant, and it can no longer be made".to_owned(),
                site.accepted.as_ref().map_or(advice.to_owned(), acceptance),
            ],
        }
    }
}

impl<'a> From<&'a NewUnjoinedField> for Finding<'a> {
    fn from(new: &'a NewUnjoinedField) -> Self {
        let advice = "New in this change: join the field, or accept it if it holds no facts";
        Self {
            subject: Subject::UnjoinedField(new),
            status: Status::of_reviewable(new.accepted.as_ref(), new.advisory),
            id: new.id.to_string(),
            rule: UNJOINED_FIELD,
            label: "Unjoined field".to_owned(),
            function: &new.field.function,
            place: Place::on_line(&new.field.file, new.field.line),
            description: unjoined(&new.field),
            evidence: vec![new.accepted.as_ref().map_or(advice.to_owned(), acceptance)],
        }
    }
}

fn unexamined(code: &Unexamined, strict: bool) -> Finding<'_> {
    let lines = (!code.lines.is_empty()).then(|| {
        let noun = if code.lines.len() == 1 {
            "line"
        } else {
            "lines"
        };
        format!("no mutant on changed {noun} {}", line_ranges(&code.lines))
    });
    let arms = (!code.arms.is_empty())
        .then(|| format!("no test runs {}", counted(code.arms.len(), "changed arm")));
    let arm_lines = code.arms.iter().map(|arm| arm.line);
    let first = code.lines.iter().copied().chain(arm_lines).min();
    Finding {
        subject: Subject::Unexamined,
        status: Status::of_reviewable(None, !strict),
        id: short_digest([NOT_EXAMINED, &code.package, &code.file, &code.function]),
        rule: NOT_EXAMINED,
        label: "Not examined".to_owned(),
        function: &code.function,
        place: Place::on_line(&code.file, first.unwrap_or(1)),
        description: Vec::from_iter(lines.into_iter().chain(arms)).join(", and "),
        evidence: (code.arms.iter())
            .map(|arm| {
                format!(
                    "No test runs the arm `{}` on line {}",
                    arm.pattern, arm.line
                )
            })
            .collect(),
    }
}

fn broken_law<'a>(broken: &'a BrokenLaw, results: &'a RunResults) -> Finding<'a> {
    let mutants = results.mutants.iter().map(|it| &it.judged.mutant);
    let inside = mutants.filter(|mutant| mutant.function == broken.function);
    let place = inside.map(|it| Place::on_line(&it.file, it.line)).min();
    Finding {
        subject: Subject::BrokenLaw,
        status: Status::Fails,
        id: short_digest([BROKEN_LAW, &broken.function, &broken.law, ""]),
        rule: BROKEN_LAW,
        label: "Broken law".to_owned(),
        function: &broken.function,
        place: place.unwrap_or(Place::on_line("", 1)),
        description: format!("with no mutant, this law fails: {}", broken.law),
        evidence: vec![format!(
            "Smallest case: {}",
            broken.case.replace('\n', "; ")
        )],
    }
}

fn short_digest(parts: [&str; 4]) -> String {
    digest(parts)[..12].to_owned()
}
