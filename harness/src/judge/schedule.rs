//! The order in which a mutant faces its tests: the likeliest and cheapest first, in batches that
//! grow, so that a detection costs little and a miss starts few processes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use mutate_model::Mutant;

use super::test::Test;

const FIRST_BATCH: Duration = Duration::from_millis(5);
const LONGEST_BATCH: Duration = Duration::from_millis(500);
const GROWTH: u32 = 4;
/// Keeps a command line well inside the system's limit.
const MOST_IN_A_BATCH: usize = 1000;
/// How much dearer a test may be and still go first, for each word that it shares with the function.
const WORTH_OF_A_WORD: u32 = 2;

/// Tests of one program, for one process.
pub(super) type Batch<'a> = Vec<&'a Test>;

pub(super) fn batches<'a>(mutant: &Mutant, mut tests: Vec<&'a Test>) -> VecDeque<Batch<'a>> {
    // A program's quickest test stands for the cost of starting it, which a batch pays once.
    let mut start_up: BTreeMap<&str, Duration> = BTreeMap::new();
    for test in &tests {
        start_up
            .entry(test.program())
            .and_modify(|least| *least = test.duration.min(*least))
            .or_insert(test.duration);
    }
    let of_function = words(&mutant.function);
    tests.sort_by_cached_key(|test| {
        let shared = words(&test.name).intersection(&of_function).count() as u32;
        test.duration / (1 + WORTH_OF_A_WORD * shared)
    });

    let mut batches: VecDeque<Batch> = VecDeque::new();
    let mut allowance = FIRST_BATCH;
    while !tests.is_empty() {
        let first = tests.remove(0);
        let mut left = allowance;
        let fits = |test: &mut &Test| {
            let may_join = first.can_share_process
                && test.can_share_process
                && test.program() == first.program();
            let rest = left
                .checked_sub(test.duration - start_up[test.program()])
                .filter(|_| may_join);
            rest.map(|rest| left = rest).is_some()
        };
        batches.push_back(
            [first]
                .into_iter()
                .chain(tests.extract_if(.., fits).take(MOST_IN_A_BATCH))
                .collect(),
        );
        allowance = LONGEST_BATCH.min(allowance * GROWTH);
    }
    batches
}

fn words(name: &str) -> BTreeSet<String> {
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    words
        .filter(|word| word.len() > 2)
        .map(str::to_lowercase)
        .collect()
}
