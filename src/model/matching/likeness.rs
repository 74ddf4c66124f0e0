//! How alike two words, or two cells, are.

use super::corpus::{Corpus, amount_in};
use super::records::Word;
use super::words::Kind;

/// How far two cells agree, from `Same` down. What a grade says about a pair is learned for each column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Same,
    Nearly,
    Mostly,
    Half,
    Little,
    Nothing,
    /// One of them is empty.
    Unknown,
}

pub const GRADES: usize = Grade::Unknown as usize;

impl Grade {
    pub fn of_share(share: f32) -> Self {
        match share {
            0.999.. => Self::Same,
            0.85.. => Self::Nearly,
            0.62.. => Self::Mostly,
            0.35.. => Self::Half,
            0.12.. => Self::Little,
            _ => Self::Nothing,
        }
    }
}

/// One letter more, less or other, or two neighbours swapped.
pub fn is_one_slip(one: &[u8], other: &[u8]) -> bool {
    let start = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let (one, other) = (&one[start..], &other[start..]);
    let end = one.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count();
    match (&one[..one.len() - end], &other[..other.len() - end]) {
        ([] | [_], [] | [_]) => true,
        ([a, b], [c, d]) => a == d && b == c,
        _ => false,
    }
}

/// From 0 to 1: a slip or an abbreviation is nearly the word. A size is never nearly another.
pub fn of_words(corpus: &Corpus, one: Word, other: Word) -> f32 {
    let vocabulary = &corpus.vocabulary;
    let (a, b) = (vocabulary.text(one).as_bytes(), vocabulary.text(other).as_bytes());
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    if !short[0].is_ascii_alphabetic() || vocabulary.kind(one) == Kind::Code || vocabulary.kind(other) == Kind::Code {
        return 0.0;
    }
    let are_plain = vocabulary.kind(one) == Kind::Plain && vocabulary.kind(other) == Kind::Plain;
    if are_plain && long.len() >= 4 && long.len() - short.len() <= 1 && is_one_slip(short, long) {
        // Two words that are both common are two words, such as Meier and Meyer.
        let is_rare = vocabulary.records_with(one).min(vocabulary.records_with(other)) <= 4;
        return if is_rare || long.len() > short.len() { 0.9 } else { 0.6 };
    }
    if short[0] != long[0] || long.len() < 4 {
        return 0.0;
    }
    // Milch is no short form of Milchreis.
    let is_a_word = corpus.is_common_usage(if a.len() <= b.len() { one } else { other });
    match short.len() {
        3.. if long.starts_with(short) && !is_a_word => 0.85,
        _ if long.starts_with(short) => 0.5,
        3.. if is_contraction(short, long) && !is_a_word => 0.7,
        5.. if long.len() - short.len() <= 2
            && short.last() == long.last()
            && strsim::generic_damerau_levenshtein(short, long) <= 2 =>
        {
            0.6
        }
        _ => 0.0,
    }
}

/// `mgmt` for `management`.
fn is_contraction(short: &[u8], long: &[u8]) -> bool {
    let mut letters = long.iter();
    short[1..].iter().filter(|letter| b"aeiou".contains(letter)).count() <= 1
        && short.iter().all(|letter| letters.any(|other| other == letter))
}

/// How far `word` stands among `others`, whose letters without gaps are `joined`.
pub fn presence(corpus: &Corpus, word: Word, ours: &[Word], others: &[Word], joined: &str) -> f32 {
    if others.contains(&word) {
        return 1.0;
    }
    let vocabulary = &corpus.vocabulary;
    let text = vocabulary.text(word);
    let mut best: f32 = 0.0;
    for &other in others.iter().filter(|other| !ours.contains(other)) {
        best = best.max(of_words(corpus, word, other));
    }
    let is_part = text.len() >= 4 && vocabulary.kind(word) != Kind::Size && holds(joined, text);
    if is_part { best.max(0.85) } else { best }
}

pub fn holds(text: &str, part: &str) -> bool {
    text.as_bytes().windows(part.len()).any(|window| window[0] == part.as_bytes()[0] && window == part.as_bytes())
}

/// The share of `ours`, by rarity, that stands in `others`.
fn covered(corpus: &Corpus, ours: &[Word], others: &[Word], joined: &str) -> f32 {
    // In a description a slip changes little, and looking for one costs much.
    let is_long = ours.len() * others.len() > 64;
    let (mut found, mut all) = (0.0, 0.0);
    for &word in ours {
        let present =
            if is_long { others.contains(&word).into() } else { presence(corpus, word, ours, others, joined) };
        found += present * corpus.rarity(word);
        all += corpus.rarity(word);
    }
    found / all
}

/// Working space for comparing cells.
#[derive(Default)]
pub struct Joined {
    pub old: String,
    pub new: String,
}

pub fn of_cells(corpus: &Corpus, column: usize, old: &[Word], new: &[Word], joined: &mut Joined) -> Grade {
    if old.is_empty() || new.is_empty() {
        return Grade::Unknown;
    }
    if corpus.columns[column].holds_amounts
        && let (Some(old), Some(new)) = (amount_in(&corpus.vocabulary, old), amount_in(&corpus.vocabulary, new))
    {
        return of_amounts(old, new);
    }
    if old == new {
        return Grade::Same;
    }
    corpus.vocabulary.join(old, &mut joined.old);
    corpus.vocabulary.join(new, &mut joined.new);
    if joined.old == joined.new {
        return Grade::Same;
    }
    let share = (covered(corpus, old, new, &joined.new) * covered(corpus, new, old, &joined.old)).sqrt();
    let is_slip =
        joined.old.len().max(joined.new.len()) >= 4 && is_one_slip(joined.old.as_bytes(), joined.new.as_bytes());
    Grade::of_share(if is_slip { share.max(0.7) } else { share })
}

fn of_amounts(old: f32, new: f32) -> Grade {
    if old == 0.0 || new == 0.0 {
        return Grade::Unknown;
    }
    match old.min(new) / old.max(new) {
        1.0.. => Grade::Same,
        0.93.. => Grade::Nearly,
        0.8.. => Grade::Mostly,
        0.6.. => Grade::Half,
        0.35.. => Grade::Little,
        _ => Grade::Nothing,
    }
}
