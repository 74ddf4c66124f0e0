//! What two names say about a pair. Names mean the same in every warehouse, so their weights are fixed.

use super::corpus::{Corpus, GRAMS, each_gram};
use super::likeness::{self, Grade, Joined, holds};
use super::records::{Record, Word};
use super::weights::NAME;
use super::words::Kind;

/// A cell of more words is a description, which may name other articles too.
const SHORT_CELL: usize = 3;
const RARE_CODE: f32 = 0.75;
/// From here on, a word is there, if abbreviated or with a slip.
const IS_THERE: f32 = 0.7;

/// Each from 0 to 1. As weights, each is what its sign adds to the log-odds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Signs {
    /// The cosine of the names' groups of three letters, by rarity.
    pub letters: f32,
    /// The share of one name's words, by rarity, that the other record has: the smaller of the two, and the larger.
    pub lesser_share: f32,
    pub greater_share: f32,
    /// Neither name has a word that the other lacks.
    pub same_words: f32,
    /// How far the shared words single out one record.
    pub rarity: f32,
    /// The rarity of the rarest word that one name has alone: the smaller of the two.
    pub both_have_more: f32,
    /// The rarity of the rarest model number that both have; the same where one is only a part of the other.
    pub same_code: f32,
    pub code_within: f32,
    /// The rarity of a model number that the other record lacks: the smaller of the two.
    pub other_code: f32,
    /// Each has a number or a size that the other lacks; at least one has.
    pub other_size: f32,
    pub lone_size: f32,
}

impl Signs {
    pub fn values(&self) -> [f32; 11] {
        [
            self.letters,
            self.lesser_share,
            self.greater_share,
            self.same_words,
            self.rarity,
            self.both_have_more,
            self.same_code,
            self.code_within,
            self.other_code,
            self.other_size,
            self.lone_size,
        ]
    }

    pub fn weight(&self) -> f32 {
        self.values().iter().zip(NAME.values()).map(|(sign, weight)| sign * weight).sum()
    }

    /// The names have another size, or another model number and share no rare one.
    pub fn tell_apart(&self) -> bool {
        self.other_size > 0.0 || (self.other_code > 0.0 && self.same_code < RARE_CODE)
    }
}

/// How far two names leave room for doubt, whatever their weight: Cola light is not Cola.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// Each word is in the other name, or they share a rare model number.
    None,
    /// One name says more, or is lacking.
    Addition,
    /// Each says something that the other does not.
    Contradiction,
}

pub struct NamesCompared {
    pub signs: Signs,
    pub grade: Grade,
    pub doubt: Doubt,
}

/// What one name finds of itself in the other record.
#[derive(Default)]
struct Found {
    share: f32,
    rarity: f32,
    /// Of the name alone, for its grade.
    share_in_name: f32,
    /// How far the least present word stands in the name.
    weakest: f32,
    rarest_missing: f32,
    same_code: f32,
    code_within: f32,
    missing_code: f32,
    missing_size: bool,
}

/// For each group of letters, the turn in which it was last met. Clearing it would cost more than a comparison.
#[derive(Default)]
pub struct GramMarks {
    met: Vec<u32>,
    turn: u32,
}

/// One thread's working space.
pub struct NameComparer<'a> {
    corpus: &'a Corpus,
    pub marks: GramMarks,
    pub joined: Joined,
    whole: String,
}

impl<'a> NameComparer<'a> {
    pub fn new(corpus: &'a Corpus, mut marks: GramMarks) -> Self {
        marks.met.resize(GRAMS, 0);
        Self { corpus, marks, joined: Joined::default(), whole: String::new() }
    }

    /// None if a name is lacking.
    pub fn compare(&mut self, old: Record<'_>, new: Record<'_>) -> Option<NamesCompared> {
        let corpus = self.corpus;
        let (old_name, new_name) = (corpus.name(old), corpus.name(new));
        if old_name.is_empty() || new_name.is_empty() {
            return None;
        }
        corpus.vocabulary.join(old_name, &mut self.joined.old);
        corpus.vocabulary.join(new_name, &mut self.joined.new);
        let (ours, theirs) =
            match self.joined.old == self.joined.new && !self.joined.old.contains(|c: char| c.is_ascii_digit()) {
                true => (find(corpus, old, old, &self.joined.old, &mut self.whole), None),
                false => (
                    find(corpus, old, new, &self.joined.new, &mut self.whole),
                    Some(find(corpus, new, old, &self.joined.old, &mut self.whole)),
                ),
            };
        let letters = if theirs.is_some() { self.cosine(old_name, new_name) } else { 1.0 };
        let theirs = theirs.as_ref().unwrap_or(&ours);
        let signs = Signs {
            letters,
            lesser_share: ours.share.min(theirs.share),
            greater_share: ours.share.max(theirs.share),
            same_words: ((ours.weakest.min(theirs.weakest) - 0.5) * 2.0).max(0.0),
            rarity: (ours.rarity.min(theirs.rarity) / corpus.top_rarity / 2.0).min(1.0),
            both_have_more: ours.rarest_missing.min(theirs.rarest_missing),
            same_code: ours.same_code.max(theirs.same_code),
            code_within: (ours.code_within.max(theirs.code_within) - ours.same_code.max(theirs.same_code)).max(0.0),
            other_code: ours.missing_code.min(theirs.missing_code),
            other_size: (ours.missing_size && theirs.missing_size).into(),
            lone_size: (ours.missing_size || theirs.missing_size).into(),
        };
        let numbers = |name: &[Word]| -> Vec<Word> {
            let is_number = |word: &Word| corpus.vocabulary.text(*word).starts_with(|c: char| c.is_ascii_digit());
            name.iter().copied().filter(|word| corpus.vocabulary.kind(*word) == Kind::Size && is_number(word)).collect()
        };
        let doubt = match (ours.weakest < IS_THERE, theirs.weakest < IS_THERE) {
            _ if signs.tell_apart() => Doubt::Contradiction,
            _ if signs.same_code.max(signs.code_within) >= RARE_CODE => Doubt::None,
            (true, true) => Doubt::Contradiction,
            // 4x6 is not 6x4.
            (false, false) if numbers(old_name) == numbers(new_name) => Doubt::None,
            _ => Doubt::Addition,
        };
        let grade = Grade::of_share((ours.share_in_name * theirs.share_in_name).sqrt());
        Some(NamesCompared { signs, grade, doubt })
    }

    fn cosine(&mut self, old: &[Word], new: &[Word]) -> f32 {
        let (corpus, GramMarks { met, turn }) = (self.corpus, &mut self.marks);
        if *turn > u32::MAX - 2 {
            met.fill(0);
            *turn = 0;
        }
        let (old_turn, new_turn) = (*turn + 1, *turn + 2);
        *turn = new_turn;
        let (mut old_length, mut new_length, mut shared) = (0.0, 0.0, 0.0);
        each_gram(&corpus.vocabulary, old, |gram| {
            if std::mem::replace(&mut met[gram], old_turn) != old_turn {
                old_length += corpus.gram_rarity(gram).powi(2);
            }
        });
        each_gram(&corpus.vocabulary, new, |gram| {
            let last = std::mem::replace(&mut met[gram], new_turn);
            if last != new_turn {
                new_length += corpus.gram_rarity(gram).powi(2);
            }
            if last == old_turn {
                shared += corpus.gram_rarity(gram).powi(2);
            }
        });
        shared / (old_length * new_length).sqrt()
    }
}

/// Looks for the words of `ours`' name in `theirs`, whose name without gaps is `their_name`.
fn find(corpus: &Corpus, ours: Record<'_>, theirs: Record<'_>, their_name: &str, whole: &mut String) -> Found {
    let vocabulary = &corpus.vocabulary;
    let (name, other_name) = (corpus.name(ours), corpus.name(theirs));
    let (mut found, mut all) = (Found { weakest: 1.0, ..Found::default() }, 0.0);
    whole.clear();
    for &word in name {
        let rarity = corpus.rarity(word);
        let relative = rarity / corpus.top_rarity;
        let in_name = likeness::presence(corpus, word, name, other_name, their_name);
        let stands_in = |longest: usize| theirs.cells().any(|cell| cell.len() <= longest && cell.contains(&word));
        let mut present = match in_name {
            1.0 => 1.0,
            _ if stands_in(SHORT_CELL) => 1.0,
            _ if stands_in(usize::MAX) => in_name.max(0.7),
            _ => in_name,
        };
        match vocabulary.kind(word) {
            Kind::Plain => {
                found.rarest_missing = found.rarest_missing.max(if present < 0.5 { relative.sqrt() } else { 0.0 })
            }
            Kind::Size => found.missing_size |= present == 0.0,
            Kind::Code if present == 1.0 => found.same_code = found.same_code.max(relative),
            Kind::Code => {
                if whole.is_empty() {
                    vocabulary.join(theirs.words(), whole);
                }
                let text = vocabulary.text(word);
                let has_part = |other: &Word| {
                    vocabulary.kind(*other) == Kind::Code
                        && !name.contains(other)
                        && holds(text, vocabulary.text(*other))
                };
                if present > 0.0 || (text.len() >= 4 && holds(whole, text)) || other_name.iter().any(has_part) {
                    present = present.max(0.7);
                    found.code_within = found.code_within.max(relative);
                } else {
                    found.missing_code = found.missing_code.max(relative);
                }
            }
        }
        found.weakest = found.weakest.min(in_name);
        all += rarity;
        found.rarity += present * rarity;
        found.share_in_name += in_name * rarity;
    }
    found.share = found.rarity / all;
    found.share_in_name /= all;
    found
}
