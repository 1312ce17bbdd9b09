//! The cases of a program check, each able to offer smaller ones.

use std::fmt::{self, Debug};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::rc::Rc;

pub(crate) struct Case<P> {
    pub(crate) program: P,
    pub(crate) smaller: Box<dyn Fn() -> Cases<P>>,
}

type Cases<P> = Box<dyn Iterator<Item = Case<P>>>;
type Visitor<'a, P> = &'a mut dyn FnMut(Case<P>) -> ControlFlow<()>;
type Source<P> = Box<dyn Fn(Visitor<'_, P>) -> ControlFlow<()>>;

/// The programs `P` that a check runs on, from a [`Grammar`](crate::Grammar) or from a list.
///
/// They are made afresh, one at a time, for each check.
#[must_use]
pub struct Programs<P> {
    pub(crate) bounds: String,
    pub(crate) each: Source<P>,
    pub(crate) show: Box<dyn Fn(&P) -> String>,
    pub(crate) trace_file: Option<PathBuf>,
}

impl<P: Debug + 'static> Programs<P> {
    pub(crate) fn new(
        bounds: String,
        each: impl Fn(Visitor<'_, P>) -> ControlFlow<()> + 'static,
    ) -> Self {
        Self {
            bounds,
            each: Box::new(each),
            show: Box::new(|program| format!("{program:?}")),
            trace_file: None,
        }
    }

    /// Exactly these programs. They are not shrunk.
    pub fn listed(programs: impl IntoIterator<Item = P>) -> Self
    where
        P: Clone,
    {
        Self::listed_with_shrinker(programs, |_| Vec::new())
    }

    /// Exactly these programs, for a generator of your own. `smaller` gives strictly smaller ones to try.
    pub fn listed_with_shrinker(
        programs: impl IntoIterator<Item = P>,
        smaller: impl Fn(&P) -> Vec<P> + 'static,
    ) -> Self
    where
        P: Clone,
    {
        let programs: Vec<P> = programs.into_iter().collect();
        let smaller = Rc::new(smaller);
        Self::new(format!("a list of {}", programs.len()), move |visit| {
            programs
                .iter()
                .try_for_each(|program| visit(listed_case(program.clone(), Rc::clone(&smaller))))
        })
    }

    /// These programs and then the others, all shown and traced as these are.
    pub fn and(self, others: Self) -> Self {
        let (first, second) = (self.each, others.each);
        Self {
            bounds: format!("{}; {}", self.bounds, others.bounds),
            each: Box::new(move |visit| {
                first(visit)?;
                second(visit)
            }),
            ..self
        }
    }

    /// Turns each program into another form, such as a whole module or its text. Shrinking still works.
    ///
    /// The new form is shown with `Debug`, until [`shown_as`](Self::shown_as) says otherwise.
    pub fn map<Q: Debug + 'static>(self, convert: impl Fn(P) -> Q + 'static) -> Programs<Q> {
        let (each, convert) = (self.each, Rc::new(convert));
        let mapped = Programs::new(self.bounds, move |visit| {
            each(&mut |case| visit(mapped_case(case, Rc::clone(&convert))))
        });
        Programs {
            trace_file: self.trace_file,
            ..mapped
        }
    }

    /// Says how a program is written in reports, in place of `Debug`.
    pub fn shown_as(self, show: impl Fn(&P) -> String + 'static) -> Self {
        Self {
            show: Box::new(show),
            ..self
        }
    }

    /// Makes each check replace this file with its cases' traces, one JSON object a line.
    pub fn traced_to(self, file: impl Into<PathBuf>) -> Self {
        Self {
            trace_file: Some(file.into()),
            ..self
        }
    }
}

fn listed_case<P: Clone + 'static>(
    program: P,
    shrink: Rc<impl Fn(&P) -> Vec<P> + 'static>,
) -> Case<P> {
    Case {
        program: program.clone(),
        smaller: Box::new(move || {
            let shrink = Rc::clone(&shrink);
            Box::new(
                shrink(&program)
                    .into_iter()
                    .map(move |next| listed_case(next, Rc::clone(&shrink))),
            )
        }),
    }
}

fn mapped_case<P: 'static, Q: 'static>(
    case: Case<P>,
    convert: Rc<impl Fn(P) -> Q + 'static>,
) -> Case<Q> {
    Case {
        program: convert(case.program),
        smaller: Box::new(move || {
            let convert = Rc::clone(&convert);
            Box::new((case.smaller)().map(move |next| mapped_case(next, Rc::clone(&convert))))
        }),
    }
}

impl<P> Debug for Programs<P> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Programs").field(&self.bounds).finish()
    }
}
