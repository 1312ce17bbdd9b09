//! Runs a check over programs: counts the cases, shrinks a failure and writes the traces.

use std::fs::File;
use std::io::{self, Write};
use std::mem::discriminant;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::counterexample::json_header;
use crate::json::{Fields, Json};
use crate::programs::{Case, Programs};
use crate::report::{Report, Verdict};
use crate::stop::catch_stops;

/// What a check saw of one case. It is `None` unless there is a trace file.
pub(crate) struct Trace(Option<Fields>);

impl Trace {
    pub(crate) fn note(&mut self, key: &'static str, value: impl FnOnce() -> Json) {
        if let Some(fields) = &mut self.0 {
            fields.insert(key, value());
        }
    }
}

/// Judges one program. Either side of the result is its verdict; `Err` lets `?` end it early.
type Judge<'a, P> = &'a dyn Fn(&P, &mut Trace) -> Result<Verdict, Verdict>;

impl<P> Programs<P> {
    pub(crate) fn run(&self, check: &str, more_bounds: &str, judge: Judge<'_, P>) -> Report {
        let mut report = Report::new(check, format!("{}{more_bounds}", self.bounds));
        let mut file = match self.trace_file.as_ref().map(File::create).transpose() {
            Ok(file) => file,
            Err(error) => {
                let _ = report.add(self.unwritable(&error), || "the first case".into());
                return report;
            }
        };
        let _ = (self.each)(&mut |case| {
            let (case, mut verdict, trace) = self.judge_and_shrink(case, judge);
            let show = || (self.show)(&case.program);
            if let (Some(file), Some(fields)) = (&mut file, trace.0) {
                match write_trace(file, check, show(), &verdict, fields) {
                    Err(error) if !matches!(verdict, Verdict::Unsound(_)) => {
                        verdict = self.unwritable(&error);
                    }
                    _ => {}
                }
            }
            report.add(verdict, show)
        });
        report
    }

    fn judge_one(&self, program: &P, judge: Judge<'_, P>) -> (Verdict, Trace) {
        let mut trace = Trace(self.trace_file.as_ref().map(|_| Fields::new()));
        let verdict = catch_stops(
            || judge(program, &mut trace).unwrap_or_else(|early| early),
            || (self.show)(program),
        );
        (verdict, trace)
    }

    /// Shrinks a failing case until no smaller case fails in the same way.
    fn judge_and_shrink(
        &self,
        mut case: Case<P>,
        judge: Judge<'_, P>,
    ) -> (Case<P>, Verdict, Trace) {
        let (mut verdict, mut trace) = self.judge_one(&case.program, judge);
        while matches!(verdict, Verdict::Unsound(_) | Verdict::Diverged(_)) {
            let still_failing = (case.smaller)().find_map(|smaller| {
                // A panic on a smaller case must not lose the counterexample already found.
                let (next, trace) =
                    catch_unwind(AssertUnwindSafe(|| self.judge_one(&smaller.program, judge)))
                        .ok()?;
                (discriminant(&next) == discriminant(&verdict)).then_some((smaller, next, trace))
            });
            let Some(found) = still_failing else { break };
            (case, verdict, trace) = found;
        }
        (case, verdict, trace)
    }

    fn unwritable(&self, error: &io::Error) -> Verdict {
        let file = self.trace_file.clone().unwrap_or_default();
        Verdict::Broken(format!(
            "cannot write traces to {}: {error}",
            file.display()
        ))
    }
}

fn write_trace(
    file: &mut File,
    check: &str,
    case: String,
    verdict: &Verdict,
    fields: Fields,
) -> io::Result<()> {
    let mut line = match verdict {
        Verdict::Unsound(divergence) => divergence.json_fields(check),
        _ => json_header(check),
    };
    let outcome = verdict.outcome().map(|outcome| outcome.to_string());
    line.insert("case", Json::string(&case));
    line.insert("outcome", Json::string_or_null(outcome.as_deref()));
    line.extend(verdict.why().map(|why| ("why", Json::string(why))));
    line.extend(fields);
    file.write_all(format!("{}\n", Json::object(line)).as_bytes())
}
