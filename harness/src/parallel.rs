//! Runs work on several threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use crate::error::Result;

/// Gives each item to one of `workers`, each on a thread of its own, and stops at the first error.
/// The answers come back in the order of the items.
pub fn share_out<Worker: Send, Item, Answer: Send>(
    workers: impl IntoIterator<Item = Worker>,
    items: impl Iterator<Item = Item> + Send,
    work: impl Fn(&mut Worker, Item) -> Result<Answer> + Sync,
) -> Result<Vec<Answer>> {
    let queue = Mutex::new(items.enumerate());
    let failed = AtomicBool::new(false);
    let next = || {
        queue
            .lock()
            .ok()
            .filter(|_| !failed.load(Ordering::Relaxed))?
            .next()
    };
    let drain = |mut worker: Worker| {
        let mut answers = Vec::new();
        while let Some((position, item)) = next() {
            let answer = work(&mut worker, item);
            failed.fetch_or(answer.is_err(), Ordering::Relaxed);
            answers.push((position, answer));
        }
        answers
    };
    let mut answers: Vec<(usize, Result<Answer>)> = thread::scope(|scope| {
        let spawn = |worker: Worker| scope.spawn(|| drain(worker));
        let threads: Vec<_> = workers.into_iter().map(spawn).collect();
        let ended = threads.into_iter().map(thread::ScopedJoinHandle::join);
        ended
            .flat_map(|answers| answers.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    answers.sort_by_key(|(position, _)| *position);
    answers.into_iter().map(|(_, answer)| answer).collect()
}

/// Does two jobs at once, and waits for both.
pub fn side_by_side<One: Send, Other>(
    one: impl FnOnce() -> One + Send,
    other: impl FnOnce() -> Other,
) -> (One, Other) {
    thread::scope(|scope| {
        let (one, other) = (scope.spawn(one), other());
        let one = one.join();
        (
            one.unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            other,
        )
    })
}
