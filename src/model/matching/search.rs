//! Finds the few new records that are worth comparing with an old one, through the rare things that they share.

use super::corpus::Corpus;
use super::records::{Record, Word, stable_hash};
use super::words::Kind;

/// How many new records are compared with each old one.
pub const CANDIDATES: usize = 10;
/// List entries that all searches together may read. Each reads its rarest keys first.
const ALL_READS: usize = 550_000_000;
const READS: std::ops::RangeInclusive<usize> = 550..=4_000;
/// The rarest word is read even past the allowance, up to this many times it.
const OVERDRAFT: usize = 20;
/// Of a description, only the start is searched.
const WORDS_OF_A_CELL: usize = 12;
const GRAM: usize = 4;

/// A word, a whole cell, or four letters of the name.
#[derive(Clone, Copy)]
struct Key {
    list: u32,
    weight: f32,
    is_gram: bool,
}

/// For each key, the new records that have it.
pub struct Index<'a> {
    corpus: &'a Corpus,
    hashed_lists: usize,
    starts: Vec<u32>,
    entries: Vec<u32>,
    blank_tallies: Vec<Tally>,
    allowance: usize,
}

#[derive(Clone, Copy)]
struct Tally {
    shared: f32,
    per_length: f32,
    /// Two bits for each of the record's words, which stand in for the lists that are too long to read.
    signature: u64,
}

/// One thread's working space.
pub struct Searcher<'a> {
    index: &'a Index<'a>,
    tallies: Vec<Tally>,
    keys: Vec<Key>,
    unread: Vec<(u64, f32)>,
    met: Vec<(f32, u32)>,
}

fn signature(word: Word) -> u64 {
    let mixed = u64::from(word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    1 << (mixed >> 58) | 1 << (mixed >> 52 & 63)
}

impl<'a> Index<'a> {
    pub fn new(corpus: &'a Corpus, searches: usize) -> Self {
        let mut index = Self {
            corpus,
            hashed_lists: (corpus.new.len() * 64).clamp(1 << 12, 1 << 23),
            starts: Vec::new(),
            entries: Vec::new(),
            blank_tallies: Vec::new(),
            allowance: (ALL_READS / searches.max(1)).clamp(*READS.start(), *READS.end()),
        };
        let mut starts = vec![0; corpus.vocabulary.len() + index.hashed_lists + 2];
        let mut keys = Vec::new();
        for record in corpus.new.records() {
            index.keys_of(record, &mut keys);
            for key in &keys {
                starts[key.list as usize + 2] += 1;
            }
        }
        for at in 1..starts.len() {
            starts[at] += starts[at - 1];
        }
        let mut entries = vec![0; starts[starts.len() - 1] as usize];
        for (number, record) in corpus.new.records().enumerate() {
            index.keys_of(record, &mut keys);
            for key in &keys {
                let next = &mut starts[key.list as usize + 1];
                entries[*next as usize] = number as u32;
                *next += 1;
            }
            let length: f32 = keys.iter().map(|key| key.weight).sum();
            let signature = record.words().iter().fold(0, |bits, &word| bits | signature(word));
            index.blank_tallies.push(Tally { shared: 0.0, per_length: (length + 4.0).sqrt().recip(), signature });
        }
        Self { starts, entries, ..index }
    }

    pub fn searcher(&'a self) -> Searcher<'a> {
        let tallies = self.blank_tallies.clone();
        Searcher { index: self, tallies, keys: Vec::new(), unread: Vec::new(), met: Vec::new() }
    }

    fn keys_of(&self, record: Record<'_>, keys: &mut Vec<Key>) {
        let Corpus { vocabulary, columns, label, .. } = self.corpus;
        let hashed = |hash: u64| (vocabulary.len() + (((hash >> 32) * self.hashed_lists as u64) >> 32) as usize) as u32;
        keys.clear();
        for (column, cell) in record.cells().enumerate().filter(|(column, _)| !columns[*column].holds_amounts) {
            let is_name = column == *label;
            let cell = if is_name { cell } else { &cell[..cell.len().min(WORDS_OF_A_CELL)] };
            let weight = if is_name { 1.0 } else { (1.5 / cell.len() as f32).min(1.0) };
            let weight = |word: Word| if vocabulary.kind(word) == Kind::Code { weight * 2.0 } else { weight };
            keys.extend(cell.iter().map(|&word| Key { list: word, weight: weight(word), is_gram: false }));
            if cell.len() > 1 {
                // A sum, so that the order of the words does not count.
                let whole = cell.iter().fold(0u64, |sum, word| sum.wrapping_add(stable_hash(&word.to_le_bytes())));
                keys.push(Key { list: hashed(whole), weight: 0.5, is_gram: false });
            }
            for word in cell.iter().filter(|_| is_name).map(|&word| vocabulary.text(word).as_bytes()) {
                // A slip leaves a short word none of its four letters, but one of its ends.
                let ends = [word.get(..GRAM - 1), word.get(word.len().saturating_sub(GRAM - 1)..)];
                let grams = word.windows(GRAM).chain(ends.into_iter().flatten().filter(|_| word.len() > GRAM - 1));
                keys.extend(grams.map(|gram| Key { list: hashed(stable_hash(gram)), weight: 0.2, is_gram: true }));
            }
        }
        keys.sort_unstable_by(|a, b| a.list.cmp(&b.list).then(b.weight.total_cmp(&a.weight)));
        keys.dedup_by_key(|key| key.list);
    }

    fn list(&self, key: &Key) -> &[u32] {
        &self.entries[self.starts[key.list as usize] as usize..self.starts[key.list as usize + 1] as usize]
    }
}

impl Searcher<'_> {
    /// Fills `found`, likeliest first. False if even the record's rarest word is too common to read all that have it.
    pub fn search(&mut self, old: u32, found: &mut Vec<u32>) -> bool {
        let Self { index, tallies, keys, unread, met } = self;
        index.keys_of(index.corpus.old.record(old), keys);
        keys.retain(|key| !index.list(key).is_empty());
        // A group of letters says less than a word that is as common.
        keys.sort_by_key(|key| index.list(key).len() * if key.is_gram { 4 } else { 1 });
        let (mut read, mut read_a_word, mut is_whole) = (0, false, true);
        unread.clear();
        met.clear();
        for key in keys.iter() {
            let mut list = index.list(key);
            let weight = key.weight * ((tallies.len() + 20) as f32 / list.len() as f32).ln();
            let is_word = (key.list as usize) < index.corpus.vocabulary.len();
            if read + list.len() > index.allowance {
                if read_a_word || !is_word {
                    if is_word {
                        unread.push((signature(key.list), weight));
                    }
                    continue;
                }
                is_whole = list.len() <= index.allowance * OVERDRAFT;
                list = if is_whole { list } else { &list[..index.allowance] };
            }
            read += list.len();
            read_a_word |= !key.is_gram;
            for &new in list {
                let tally = &mut tallies[new as usize];
                if tally.shared == 0.0 {
                    met.push((0.0, new));
                }
                tally.shared += weight + f32::MIN_POSITIVE;
            }
        }
        for (likeness, new) in met.iter_mut() {
            let tally = &mut tallies[*new as usize];
            let also = unread.iter().map(|(bits, weight)| if tally.signature & bits == *bits { *weight } else { 0.0 });
            *likeness = (std::mem::take(&mut tally.shared) + also.sum::<f32>()) * tally.per_length;
        }
        let best_first = |a: &(f32, u32), b: &(f32, u32)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        if met.len() > CANDIDATES {
            met.select_nth_unstable_by(CANDIDATES, best_first);
            met.truncate(CANDIDATES);
        }
        met.sort_unstable_by(best_first);
        found.clear();
        found.extend(met.iter().map(|(_, new)| new));
        is_whole
    }
}
