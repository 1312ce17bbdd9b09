//! Matches identifiers against the words in `lists.rs` and those that the settings add.

mod lists;

use std::cell::RefCell;
use std::collections::HashMap;

pub use lists::WordList;

use crate::source::{Function, Node};

/// The longest phrase, in words.
const PHRASE_WORDS: usize = 5;

#[derive(Clone, Copy, Default)]
struct ListSet([u64; WordList::ALL.len().div_ceil(64)]);

impl ListSet {
    fn insert(&mut self, list: WordList) {
        self.0[list as usize / 64] |= 1 << (list as usize % 64);
    }

    fn extend(&mut self, other: Self) {
        self.0
            .iter_mut()
            .zip(other.0)
            .for_each(|(mine, theirs)| *mine |= theirs);
    }

    fn contains(self, list: WordList) -> bool {
        self.0[list as usize / 64] & (1 << (list as usize % 64)) != 0
    }
}

/// The lists whose phrases an identifier holds, starts with, ends with, and is.
#[derive(Clone, Copy, Default)]
struct Reading {
    anywhere: ListSet,
    first: ListSet,
    last: ListSet,
    whole: ListSet,
}

/// Identifiers are compared word by word, whatever their case: `joinWith` holds `join`, `joined` does not.
pub struct Vocabulary {
    phrases: HashMap<String, ListSet>,
    readings: RefCell<HashMap<String, Reading>>,
}

impl Vocabulary {
    pub(crate) fn new<'a>(added: impl IntoIterator<Item = (WordList, &'a str)>) -> Self {
        let built_in = WordList::ALL
            .iter()
            .flat_map(|&list| list.phrases().map(move |phrase| (list, phrase)));
        let mut phrases: HashMap<String, ListSet> = HashMap::new();
        for (list, phrase) in added.into_iter().chain(built_in.collect::<Vec<_>>()) {
            phrases
                .entry(words(phrase).join("_"))
                .or_default()
                .insert(list);
        }
        Self {
            phrases,
            readings: RefCell::default(),
        }
    }

    /// Whether one of the list's phrases stands anywhere in an identifier, path or sentence.
    pub fn has(&self, list: impl Into<WordList>, name: &str) -> bool {
        self.read(name).anywhere.contains(list.into())
    }

    pub fn starts(&self, list: impl Into<WordList>, name: &str) -> bool {
        self.read(name).first.contains(list.into())
    }

    pub fn ends(&self, list: impl Into<WordList>, name: &str) -> bool {
        self.read(name).last.contains(list.into())
    }

    /// Whether the whole identifier is one of the list's phrases.
    pub fn is(&self, list: impl Into<WordList>, name: &str) -> bool {
        self.read(name).whole.contains(list.into())
    }

    /// Whether a function rewrites code or walks a graph, by its own name, its type's or its module's.
    pub(crate) fn rewrites(&self, function: &Function) -> bool {
        let module = function.module.rsplit("::").next().unwrap_or("");
        let names = [
            function.name.as_str(),
            function.owner_name().unwrap_or(""),
            module,
        ];
        names.iter().any(|name| self.has(WordList::Rewrite, name))
            && !self.has(WordList::AnalysisKind, &function.name)
            && (!function.name.starts_with("analy") || self.has(WordList::Rewrite, &function.name))
    }

    pub(crate) fn has_any(&self, lists: &[WordList], name: &str) -> bool {
        lists.iter().any(|&list| self.has(list, name))
    }

    /// Whether any name in a piece of code has the list.
    pub fn mentions(&self, list: impl Into<WordList>, code: Node<'_>) -> bool {
        let list = list.into();
        code.names().any(|name| self.has(list, name))
    }

    fn read(&self, name: &str) -> Reading {
        if let Some(&known) = self.readings.borrow().get(name) {
            return known;
        }
        let words = words(name);
        let mut reading = Reading::default();
        for start in 0..words.len() {
            for end in start + 1..=words.len().min(start + PHRASE_WORDS) {
                let Some(&lists) = self.phrases.get(&words[start..end].join("_")) else {
                    continue;
                };
                let (is_first, is_last) = (start == 0, end == words.len());
                let places = [
                    (true, &mut reading.anywhere),
                    (is_first, &mut reading.first),
                    (is_last, &mut reading.last),
                    (is_first && is_last, &mut reading.whole),
                ];
                places
                    .into_iter()
                    .filter(|(holds, _)| *holds)
                    .for_each(|(_, place)| place.extend(lists));
            }
        }
        self.readings.borrow_mut().insert(name.to_owned(), reading);
        reading
    }
}

/// The lower-case words of an identifier, path or sentence. Digits part words and are dropped.
pub fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in name
        .split(|letter: char| !letter.is_alphabetic())
        .filter(|run| !run.is_empty())
    {
        let letters: Vec<char> = run.chars().collect();
        let mut word = String::new();
        for (position, letter) in letters.iter().enumerate() {
            let after_lower = position > 0 && letters[position - 1].is_lowercase();
            let before_lower = letters
                .get(position + 1)
                .is_some_and(|next| next.is_lowercase());
            if letter.is_uppercase() && (after_lower || before_lower) && !word.is_empty() {
                words.push(std::mem::take(&mut word));
            }
            word.extend(letter.to_lowercase());
        }
        // Some write `joinwith` as one word.
        let stem = word.strip_suffix("with").filter(|stem| !stem.is_empty());
        words.extend(stem.map_or(vec![word.clone()], |stem| {
            vec![stem.to_owned(), "with".to_owned()]
        }));
    }
    words
}
