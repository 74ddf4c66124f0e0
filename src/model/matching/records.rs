//! Both sides' records, as numbers of words. A million records a side must fit in memory, so no text is kept twice.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::words::{self, Kind};
use crate::model::value::Text;

pub type Word = u32;

/// The same on every machine and in every run, since it decides which rare keys share a list.
pub fn stable_hash(text: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text)
}

/// Each word once, with the number of records that have it.
#[derive(Default)]
pub struct Vocabulary {
    letters: String,
    entries: Vec<Entry>,
    by_text: HashTable<Word>,
}

struct Entry {
    start: usize,
    records: u32,
    length: u8,
    kind: Kind,
}

impl Entry {
    fn text<'a>(&self, letters: &'a str) -> &'a str {
        &letters[self.start..self.start + usize::from(self.length)]
    }
}

impl Vocabulary {
    fn word(&mut self, text: &str) -> Word {
        let Self { letters, entries, by_text } = self;
        let hash = |text: &str| FixedState::default().hash_one(text);
        if let Some(&word) = by_text.find(hash(text), |&word| entries[word as usize].text(letters) == text) {
            return word;
        }
        let word = entries.len() as Word;
        entries.push(Entry { start: letters.len(), records: 0, length: text.len() as u8, kind: words::kind_of(text) });
        letters.push_str(text);
        by_text.insert_unique(hash(text), word, |&word| hash(entries[word as usize].text(letters)));
        word
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn text(&self, word: Word) -> &str {
        self.entries[word as usize].text(&self.letters)
    }

    pub fn kind(&self, word: Word) -> Kind {
        self.entries[word as usize].kind
    }

    pub fn records_with(&self, word: Word) -> u32 {
        self.entries[word as usize].records
    }

    /// The words without gaps, which is the same however the cell was spaced.
    pub fn join(&self, words: &[Word], joined: &mut String) {
        joined.clear();
        joined.extend(words.iter().map(|&word| self.text(word)));
    }

    /// Frees what only adding words needs.
    pub fn close(&mut self) {
        self.by_text = HashTable::new();
    }
}

/// The records of one system.
#[derive(Default)]
pub struct Side {
    words: Vec<Word>,
    /// Where each record starts in `words`.
    starts: Vec<usize>,
    /// The number of words in each cell, record after record.
    lengths: Vec<u8>,
}

/// One record's words.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    words: &'a [Word],
    lengths: &'a [u8],
}

impl<'a> Record<'a> {
    pub fn cells(self) -> impl Iterator<Item = &'a [Word]> {
        let mut rest = self.words;
        self.lengths.iter().map(move |&length| {
            let cell;
            (cell, rest) = rest.split_at(length.into());
            cell
        })
    }

    pub fn cell(self, column: usize) -> &'a [Word] {
        self.cells().nth(column).unwrap_or_default()
    }

    pub fn words(self) -> &'a [Word] {
        self.words
    }
}

impl Side {
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn record(&self, at: u32) -> Record<'_> {
        let (at, width) = (at as usize, self.lengths.len() / self.starts.len());
        let end = self.starts.get(at + 1).copied().unwrap_or(self.words.len());
        Record { words: &self.words[self.starts[at]..end], lengths: &self.lengths[at * width..][..width] }
    }

    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        (0..self.len() as u32).map(|at| self.record(at))
    }
}

/// Both sides of one domain in one country, and what stewards have decided about them.
///
/// Each side's records are numbered as they are pushed. Ties go by that number, so push them in the order of their IDs.
pub struct Records {
    pub(super) columns: Vec<Text>,
    pub(super) label: Option<usize>,
    pub(super) vocabulary: Vocabulary,
    pub(super) old: Side,
    pub(super) new: Side,
    pub(super) mapped: Vec<(u32, u32)>,
    pub(super) rejected: HashSet<(u32, u32)>,
    pub(super) closed: Vec<u32>,
    scratch: Vec<Text>,
}

impl Records {
    /// `columns` are those to compare, without the key. `label` is the one with the name.
    pub fn new(columns: Vec<Text>, label: Option<usize>) -> Self {
        Self {
            columns,
            label,
            vocabulary: Vocabulary::default(),
            old: Side::default(),
            new: Side::default(),
            mapped: Vec::new(),
            rejected: HashSet::default(),
            closed: Vec::new(),
            scratch: Vec::new(),
        }
    }

    pub fn push_old(&mut self, cells: &[impl AsRef<str>]) -> u32 {
        self.push(|records| &mut records.old, cells)
    }

    pub fn push_new(&mut self, cells: &[impl AsRef<str>]) -> u32 {
        self.push(|records| &mut records.new, cells)
    }

    /// A mapping teaches which columns to trust. Its old record is not offered, and its new one can only gain aliases.
    pub fn mapped(&mut self, old: u32, new: u32) {
        self.mapped.push((old, new));
    }

    pub fn rejected(&mut self, old: u32, new: u32) {
        self.rejected.insert((old, new));
    }

    /// The old record is not offered.
    pub fn close(&mut self, old: u32) {
        self.closed.push(old);
    }

    fn push(&mut self, side_of: fn(&mut Self) -> &mut Side, cells: &[impl AsRef<str>]) -> u32 {
        let mut side = std::mem::take(side_of(self));
        let start = side.words.len();
        side.starts.push(start);
        for column in 0..self.columns.len() {
            words::split(cells.get(column).map_or("", AsRef::as_ref), &mut self.scratch);
            if words::is_placeholder(&self.scratch) {
                self.scratch.clear();
            }
            side.lengths.push(self.scratch.len() as u8);
            for text in &self.scratch {
                let word = self.vocabulary.word(text);
                if !side.words[start..].contains(&word) {
                    self.vocabulary.entries[word as usize].records += 1;
                }
                side.words.push(word);
            }
        }
        let number = side.len() as u32 - 1;
        *side_of(self) = side;
        number
    }
}
