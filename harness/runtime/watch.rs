//! Hashes what one function returns and writes, so that a run with a mutant can be compared with a
//! run without it. A value is known by its `Debug` text.
//!
//! Generic code seldom has a `Debug` bound, so this crate alone is compiled with `RUSTC_BOOTSTRAP`,
//! and specialises on that trait. No build that gives a verdict links it.

#![allow(incomplete_features)]
#![feature(specialization)]

use std::cell::Cell;
use std::fmt::{self, Debug, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How much text one process hashes. What comes after counts as not seen.
const MOST_BYTES: usize = 8 << 20;
/// What a value costs besides its text, in bytes.
const BYTES_PER_VALUE: usize = 16;

static BYTES: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// A hash of this thread's values so far, in their order.
    static HISTORY: Cell<u64> = const { Cell::new(0) };
    /// A `Debug` impl may call the watched function.
    static IS_PRINTING: Cell<bool> = const { Cell::new(false) };
}

trait MaybeDebug {
    fn print(&self, out: &mut dyn Write) -> fmt::Result;
}

impl<T: ?Sized> MaybeDebug for T {
    default fn print(&self, _: &mut dyn Write) -> fmt::Result {
        Err(fmt::Error)
    }
}

impl<T: ?Sized + Debug> MaybeDebug for T {
    fn print(&self, out: &mut dyn Write) -> fmt::Result {
        out.write_fmt(format_args!("{:?}", self))
    }
}

/// Records a place when the function ends. A pointer, because the function goes on borrowing it.
pub struct Written<T: ?Sized> {
    function: usize,
    place: *const T,
}

// So that an `async fn` stays `Send`.
unsafe impl<T: ?Sized> Send for Written<T> {}

/// `place` must lie behind one of the function's reference parameters.
pub fn written<T: ?Sized>(function: usize, place: &T) -> Written<T> {
    Written { function, place }
}

impl<T: ?Sized> Drop for Written<T> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            // SAFETY: what a parameter refers to outlives the call, and the body has ended.
            record(self.function, &|out| unsafe { &*self.place }.print(out));
        }
    }
}

pub fn returned<T>(function: usize, body: impl FnOnce() -> T) -> T {
    let value = body();
    record(function, &|out| value.print(out));
    value
}

fn record(function: usize, print: &dyn Fn(&mut dyn Write) -> fmt::Result) {
    let [unordered, ordered, unseen] = match mutate_switch::watch_words(function) {
        Some(words) if !IS_PRINTING.with(|it| it.replace(true)) => words,
        _ => return,
    };
    let mut text = TextHash::default();
    if spend(BYTES_PER_VALUE)
        .and_then(|()| print(&mut text))
        .is_ok()
    {
        let hash = mix(text.finish(), 1);
        let history = mix(HISTORY.with(Cell::get), hash);
        HISTORY.with(|it| it.set(history));
        unordered.fetch_add(hash, Relaxed);
        ordered.fetch_add(history, Relaxed);
    } else {
        unseen.fetch_add(1, Relaxed);
    }
    IS_PRINTING.with(|it| it.set(false));
}

fn spend(bytes: usize) -> fmt::Result {
    match BYTES.fetch_add(bytes, Relaxed) < MOST_BYTES {
        true => Ok(()),
        false => Err(fmt::Error),
    }
}

fn mix(hash: u64, word: u64) -> u64 {
    let product = (hash ^ word)
        .wrapping_add(1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ (product >> 29)
}

/// Ignores the order of the entries between braces: equal hash maps may print in different orders.
#[derive(Default)]
struct TextHash {
    innermost: Group,
    outer: Vec<Group>,
}

#[derive(Default)]
struct Group {
    has_braces: bool,
    /// The sum of the entries before the last comma.
    entries: u64,
    /// The text since.
    text: u64,
}

impl Group {
    fn end_entry(&mut self) -> u64 {
        let entry = mix(std::mem::take(&mut self.text), 0);
        self.entries = self.entries.wrapping_add(entry);
        self.entries
    }
}

impl TextHash {
    fn close(&mut self) -> Option<()> {
        let mut closed = std::mem::replace(&mut self.innermost, self.outer.pop()?);
        self.innermost.text = mix(self.innermost.text, closed.end_entry());
        Some(())
    }

    /// A string may hold an opening bracket alone.
    fn finish(mut self) -> u64 {
        while self.close().is_some() {}
        self.innermost.end_entry()
    }
}

impl Write for TextHash {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            match byte {
                b' ' if self.innermost.text == 0 => continue,
                b',' if self.innermost.has_braces => {
                    self.innermost.end_entry();
                    continue;
                }
                b')' | b']' | b'}' => drop(self.close()),
                _ => {}
            }
            self.innermost.text = mix(self.innermost.text, byte.into());
            if matches!(byte, b'(' | b'[' | b'{') {
                self.outer.push(std::mem::take(&mut self.innermost));
                self.innermost.has_braces = byte == b'{';
            }
        }
        spend(text.len())
    }
}
