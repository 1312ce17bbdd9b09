//! Explores every path of a concrete interpreter by running it again for each sequence of choices.

use std::collections::{HashSet, VecDeque};
use std::fmt::{self, Debug};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::replace;

use crate::defect::Defect;
use crate::driver::Trace;
use crate::json::Json;
use crate::report::Verdict;
use crate::stop::{Cause, Stop, run_concrete};

/// The concrete semantics of programs `P`, with program points `L` and concrete states `S`.
///
/// It is an ordinary interpreter, which shares no code with the analysis. Where a run could go
/// several ways it asks its [`Path`], and it tells the path what happens. It must give the same
/// run for the same answers. A panic in it is an INFRA-ERROR.
pub struct Machine<'a, P, L, S = ()> {
    interpret: Interpreter<'a, P, L, S>,
    max_steps: usize,
    max_paths: usize,
}

type Interpreter<'a, P, L, S> = Box<dyn Fn(&P, &mut Path<L, S>) -> Result<(), Stop> + 'a>;

impl<'a, P, L: Debug, S: Debug> Machine<'a, P, L, S> {
    /// `interpret` runs a program once, along the path that it is given.
    pub fn new(interpret: impl Fn(&P, &mut Path<L, S>) -> Result<(), Stop> + 'a) -> Self {
        Self {
            interpret: Box::new(interpret),
            max_steps: 200,
            max_paths: 2000,
        }
    }

    /// Cuts a path after this many choices and visits, which makes its case INCOMPLETE. The default is 200.
    #[must_use]
    pub fn max_steps(self, max_steps: usize) -> Self {
        Self { max_steps, ..self }
    }

    /// Explores at most this many paths of a program; one with more is INCOMPLETE. The default is 2,000.
    #[must_use]
    pub fn max_paths(self, max_paths: usize) -> Self {
        Self { max_paths, ..self }
    }

    pub(crate) fn bounds(&self) -> String {
        format!(
            "; at most {} paths of {} steps each",
            self.max_paths, self.max_steps
        )
    }

    /// Explores breadth first, so that an endless loop cannot keep other paths from being explored.
    pub(crate) fn explore(
        &self,
        program: &P,
        trace: &mut Trace,
    ) -> Result<Exploration<L, S>, Verdict> {
        let mut exploration = Exploration {
            runs: Vec::new(),
            early_stop: None,
        };
        let mut path = Path::new();
        while let Some(choices) = path.pending.pop_front() {
            if exploration.runs.len() == self.max_paths {
                exploration.note_early_stop(Stop::incomplete(format!(
                    "there are more than {} paths",
                    self.max_paths
                )));
                break;
            }
            path.restart(choices, self.max_steps);
            match run_concrete("the concrete machine", || {
                (self.interpret)(program, &mut path)
            }) {
                Err(stop @ Stop(Cause::Broken(_))) => return Err(stop.into_verdict()),
                _ if path.is_replaying() => {
                    return Err(Verdict::Broken(
                        "the concrete machine ran differently on the same choices".into(),
                    ));
                }
                Ok(()) | Err(Stop(Cause::Seen)) => {}
                Err(stop) => exploration.note_early_stop(stop),
            }
            if path.was_cut {
                exploration.note_early_stop(Path::<L, S>::cut());
            }
            exploration.runs.push(path.take_run());
        }
        trace.note("paths", || {
            Json::array(exploration.runs.iter().map(Run::to_json))
        });
        Ok(exploration)
    }
}

impl<P, L, S> Debug for Machine<'_, P, L, S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Machine")
            .field("max_steps", &self.max_steps)
            .field("max_paths", &self.max_paths)
            .finish_non_exhaustive()
    }
}

/// One run of a [`Machine`]: it answers the run's choices and records what happens.
#[derive(Debug)]
pub struct Path<L, S = ()> {
    run: Run<L, S>,
    choices_made: usize,
    steps_left: usize,
    /// Kept here as well as in the `Stop`, which an interpreter might swallow.
    was_cut: bool,
    pending: VecDeque<Vec<usize>>,
    seen: HashSet<u64>,
}

impl<L, S> Path<L, S> {
    fn new() -> Self {
        Self {
            run: Run::new(),
            choices_made: 0,
            steps_left: 0,
            was_cut: false,
            pending: VecDeque::from([Vec::new()]),
            seen: HashSet::new(),
        }
    }

    fn restart(&mut self, choices: Vec<usize>, steps: usize) {
        self.run.choices = choices;
        (self.choices_made, self.steps_left, self.was_cut) = (0, steps, false);
    }

    fn take_run(&mut self) -> Run<L, S> {
        replace(&mut self.run, Run::new())
    }

    /// Whether an earlier run has already been exactly here.
    fn is_replaying(&self) -> bool {
        self.choices_made < self.run.choices.len()
    }

    fn cut() -> Stop {
        Stop::incomplete("a path has more than `max_steps` steps")
    }

    fn step(&mut self) -> Result<(), Stop> {
        self.was_cut = self.steps_left == 0;
        self.steps_left = self.steps_left.checked_sub(1).ok_or_else(Self::cut)?;
        Ok(())
    }

    /// Gives each number below `options`, on some path.
    pub fn choose(&mut self, options: usize) -> Result<usize, Stop> {
        self.step()?;
        if options == 0 {
            return Err(Stop::broken("the concrete machine chose among no options"));
        }
        if !self.is_replaying() {
            let made = &self.run.choices;
            self.pending
                .extend((1..options).map(|other| [made, &[other][..]].concat()));
            self.run.choices.push(0);
        }
        self.choices_made += 1;
        Ok(self.run.choices[self.choices_made - 1])
    }

    /// Gives `false` on one path and `true` on another.
    pub fn branch(&mut self) -> Result<bool, Stop> {
        Ok(self.choose(2)? == 1)
    }

    /// Ends the path if one has been here before, which makes a loop over finitely many states finite.
    ///
    /// `whole_state` must hold all that the rest of the run depends on, the program point included.
    pub fn skip_if_seen(&mut self, whole_state: &impl Hash) -> Result<(), Stop> {
        if self.is_replaying() {
            return Ok(());
        }
        let mut hasher = DefaultHasher::new();
        whole_state.hash(&mut hasher);
        if self.seen.insert(hasher.finish()) {
            Ok(())
        } else {
            Err(Stop(Cause::Seen))
        }
    }

    /// Records that the run reached `point` in `state`, which the analysis must cover.
    pub fn visit(&mut self, point: L, state: &S) -> Result<(), Stop>
    where
        S: Clone,
    {
        self.step()?;
        self.run.replayed_visits += usize::from(self.is_replaying());
        self.run.visits.push((point, state.clone()));
        Ok(())
    }

    /// Records a defect, for which the analysis must have a finding.
    pub fn defect(&mut self, defect: Defect<L>) {
        self.run.defects.push(defect);
    }

    /// Records that the run did something which no analysis can call safe, such as an unsupported statement.
    ///
    /// The analysis must then have a finding or say that it is incomplete. It may not call the program safe.
    pub fn unknown(&mut self, what: impl ToString) {
        self.run.unknown.get_or_insert_with(|| what.to_string());
    }
}

/// What happened on one path.
#[derive(Debug)]
pub(crate) struct Run<L, S> {
    choices: Vec<usize>,
    pub(crate) visits: Vec<(L, S)>,
    /// How many of the first visits an earlier run made too.
    pub(crate) replayed_visits: usize,
    pub(crate) defects: Vec<Defect<L>>,
    pub(crate) unknown: Option<String>,
}

impl<L, S> Run<L, S> {
    fn new() -> Self {
        Self {
            choices: Vec::new(),
            visits: Vec::new(),
            replayed_visits: 0,
            defects: Vec::new(),
            unknown: None,
        }
    }
}

impl<L: Debug, S: Debug> Run<L, S> {
    fn to_json(&self) -> Json {
        let choices = self.choices.iter().copied().map(Json::number);
        let defects = self.defects.iter().map(|it| Json::string(&it.describe()));
        Json::object([
            ("choices", Json::array(choices)),
            ("visits", states_json(&self.visits)),
            ("defects", Json::array(defects)),
            ("unknown", Json::string_or_null(self.unknown.as_deref())),
        ])
    }
}

pub(crate) fn states_json(states: &[(impl Debug, impl Debug)]) -> Json {
    Json::array(states.iter().map(|(point, state)| {
        Json::object([("point", Json::debug(point)), ("state", Json::debug(state))])
    }))
}

/// The paths of one program. Their states and defects are real, even where a path was cut short.
pub(crate) struct Exploration<L, S> {
    pub(crate) runs: Vec<Run<L, S>>,
    early_stop: Option<Stop>,
}

impl<L, S> Exploration<L, S> {
    fn note_early_stop(&mut self, stop: Stop) {
        if self.early_stop.is_none() || matches!(stop.0, Cause::Unmodeled(_)) {
            self.early_stop = Some(stop);
        }
    }

    /// A program passes only if every path was followed to its end.
    pub(crate) fn require_whole(&self) -> Result<(), Verdict> {
        self.early_stop
            .clone()
            .map_or(Ok(()), |stop| Err(stop.into_verdict()))
    }
}
