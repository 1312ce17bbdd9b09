//! Makes the calls that a script lists, inside the unit tests of the crate under test.
//!
//! The first line of the script says how many steps make a group. Each other line is a step: the
//! number of a call, its integer, 1 if the value is to be described, and the numbers of the steps that
//! give its arguments. Each step is answered by a line on stdout, which is written when its group ends.
//! So with groups of one, the last answer tells which step ended the process.

extern crate std;

use self::std::any::Any;
use self::std::collections::hash_map::DefaultHasher;
use self::std::fmt::{Debug, Display};
use self::std::hash::{Hash, Hasher};
use self::std::io::Write;
use self::std::marker::PhantomData;
use self::std::panic::{self, AssertUnwindSafe};
use self::std::prelude::v1::*;

pub type Value = Box<dyn Any>;
pub type Call = fn(&Machine, &Step) -> Option<Value>;
type Cloner = fn(&Value) -> Value;
type Printer = fn(&Value) -> String;

pub struct Step {
    call: usize,
    pub integer: i64,
    describe: bool,
    arguments: Vec<usize>,
}

/// What can be done with the values of one type.
pub struct Kind(pub Option<Cloner>, pub Option<Printer>, pub Option<Printer>);

/// Its inherent methods exist only if `T` has the trait. Otherwise those of `Lacks` are chosen.
pub struct Has<T>(PhantomData<T>);

pub fn has<T>() -> Has<T> {
    Has(PhantomData)
}

pub trait Lacks {
    fn cloner(&self) -> Option<Cloner> {
        None
    }
    fn debug(&self) -> Option<Printer> {
        None
    }
    fn display(&self) -> Option<Printer> {
        None
    }
}

impl<T> Lacks for Has<T> {}

impl<T: Any + Clone> Has<T> {
    pub fn cloner(&self) -> Option<Cloner> {
        Some(|value| Box::new(cast::<T>(value).clone()))
    }
}

impl<T: Any + Debug> Has<T> {
    pub fn debug(&self) -> Option<Printer> {
        Some(|value| std::format!("{:?}", cast::<T>(value)))
    }
}

impl<T: Any + Display> Has<T> {
    pub fn display(&self) -> Option<Printer> {
        Some(|value| std::format!("{}", cast::<T>(value)))
    }
}

fn cast<T: Any>(value: &Value) -> &T {
    value.downcast_ref().expect("the script mixes up types")
}

pub fn boxed<T: Any>(value: T) -> Option<Value> {
    Some(Box::new(value))
}

pub struct Machine<'a> {
    /// Each call with the number of the type that it gives.
    calls: &'a [Option<(usize, Call)>],
    kinds: &'a [Option<Kind>],
    steps: &'a [Step],
    values: Vec<Option<Value>>,
}

impl<'a> Machine<'a> {
    pub fn shared<T: Any>(&self, step: &Step, position: usize) -> Option<&T> {
        Some(cast(self.values[step.arguments[position]].as_ref()?))
    }

    /// A clone of the argument, or else the result of making it again.
    pub fn owned<T: Any>(&self, step: &Step, position: usize) -> Option<T> {
        let source = step.arguments[position];
        let value = self.values[source].as_ref()?;
        let source = &self.steps[source];
        let copy = match self.kind(source).and_then(|kind| kind.0) {
            Some(clone) => clone(value),
            None => self.call(source)?,
        };
        copy.downcast().ok().map(|copy| *copy)
    }

    fn kind(&self, step: &Step) -> Option<&Kind> {
        self.kinds[self.calls[step.call]?.0].as_ref()
    }

    fn call(&self, step: &Step) -> Option<Value> {
        self.calls[step.call]?.1(self, step)
    }

    fn answer(&self, step: &Step) -> (Option<Value>, String) {
        let lacks_argument = step.arguments.iter().any(|&at| self.values[at].is_none());
        if lacks_argument || self.calls[step.call].is_none() {
            return (None, "skipped".to_string());
        }
        let value = match panic::catch_unwind(AssertUnwindSafe(|| self.call(step))) {
            Ok(Some(value)) => value,
            Ok(None) => return (None, "absent".to_string()),
            Err(_) => return (None, "panicked".to_string()),
        };
        let printer = self.kind(step).and_then(|kind| kind.1.or(kind.2));
        let text = (printer.filter(|_| step.describe))
            .and_then(|print| panic::catch_unwind(AssertUnwindSafe(|| print(&value))).ok());
        let answer = match (value.downcast_ref::<bool>(), text) {
            (Some(truth), _) => truth.to_string(),
            (None, Some(text)) => fingerprint(&text).to_string(),
            (None, None) => "made".to_string(),
        };
        (Some(value), answer)
    }
}

fn fingerprint(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

fn parse(line: &str) -> Step {
    let numbers = line.split(' ').map(|word| word.parse().expect("a number"));
    let numbers: Vec<i64> = numbers.collect();
    Step {
        call: numbers[0] as usize,
        integer: numbers[1],
        describe: numbers[2] == 1,
        arguments: numbers[3..].iter().map(|&at| at as usize).collect(),
    }
}

/// `confine` returns the script, and leaves this thread nothing but memory and stdout.
/// `before_group` gives the next group of steps its own limit of CPU time.
pub fn serve(
    calls: &[Option<(usize, Call)>],
    kinds: &[Option<Kind>],
    confine: fn() -> String,
    before_group: fn(),
) {
    let script = confine();
    let mut lines = script.lines();
    let group_size = lines.next().and_then(|it| it.parse().ok());
    let steps: Vec<Step> = lines.map(parse).collect();
    panic::set_hook(Box::new(|_| {}));
    let mut machine = Machine {
        calls,
        kinds,
        steps: &steps,
        values: Vec::new(),
    };
    let mut out = std::io::stdout();
    let _ = out.write_all(b"\nMUTATE-STEP ready\n");
    for group in steps.chunks(group_size.expect("a number")) {
        before_group();
        let mut answers = String::new();
        for step in group {
            let (value, answer) = machine.answer(step);
            machine.values.push(value);
            answers += &std::format!("MUTATE-STEP {}\n", answer);
        }
        // The line break ends whatever the calls printed.
        let _ = out.write_all(std::format!("\n{}", answers).as_bytes());
    }
    std::mem::forget(machine);
}
