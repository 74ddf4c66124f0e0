//! What the records as a whole tell: how rare each word is, and what each column holds.

use super::records::{Record, Records, Side, Vocabulary, Word, stable_hash};
use super::words::Kind;

/// A handful of records says little about rarity, so they count as part of at least this many.
const LEAST_RECORDS: f32 = 200.0;
/// Letters, digits, the point, and the edge of a name.
const SIGNS: usize = 38;
/// Records a side from which a column's nature is judged.
const SAMPLE: usize = 20_000;

pub const GRAMS: usize = SIGNS * SIGNS * SIGNS;

pub struct Column {
    /// Mostly words, and seldom the same twice: it can stand in for a label.
    name_of_things: bool,
    /// Prices or weights, which can be close without being the same.
    pub holds_amounts: bool,
    /// The chance that two records have the same value.
    pub chance_of_same: f32,
    /// The mean of the log of the number of records that have a value's rarest word.
    usual_commonness: f32,
}

pub struct Corpus {
    pub vocabulary: Vocabulary,
    pub old: Side,
    pub new: Side,
    pub columns: Vec<Column>,
    /// The column that holds the name.
    pub label: usize,
    word_rarity: Vec<f32>,
    /// Both systems use it about as often, so it is no abbreviation or slip of one of them.
    is_common_usage: Vec<bool>,
    gram_rarity: Vec<f32>,
    /// The rarity of a word that only one pair has.
    pub top_rarity: f32,
}

impl Corpus {
    pub fn new(records: &mut Records) -> Self {
        let mut vocabulary = std::mem::take(&mut records.vocabulary);
        vocabulary.close();
        let (old, new) = (std::mem::take(&mut records.old), std::mem::take(&mut records.new));
        let mut columns: Vec<_> = (0..records.columns.len()).map(|at| survey(&vocabulary, &old, &new, at)).collect();
        let label = records.label.or(columns.iter().position(|column| column.name_of_things)).unwrap_or(0);
        if let Some(label) = columns.get_mut(label) {
            label.holds_amounts = false;
        }
        let count = (old.len() + new.len()) as f32 + LEAST_RECORDS;
        let rarity = |records: u32| (count / records.max(2) as f32).ln().max(0.1);
        let mut with_gram = vec![0; GRAMS];
        for record in old.records().chain(new.records()) {
            each_gram(&vocabulary, record.cell(label), |gram| with_gram[gram] += 1);
        }
        Self {
            word_rarity: (0..vocabulary.len() as Word).map(|word| rarity(vocabulary.records_with(word))).collect(),
            is_common_usage: common_usage(&vocabulary, &old, &new),
            gram_rarity: with_gram.into_iter().map(rarity).collect(),
            top_rarity: rarity(2),
            vocabulary,
            old,
            new,
            columns,
            label,
        }
    }

    pub fn rarity(&self, word: Word) -> f32 {
        self.word_rarity[word as usize]
    }

    /// By how much a value is rarer than is usual in its column: a village against a capital.
    pub fn rarity_above_usual(&self, column: usize, cell: &[Word]) -> f32 {
        self.columns[column].usual_commonness - commonness(&self.vocabulary, cell)
    }

    pub fn is_common_usage(&self, word: Word) -> bool {
        self.is_common_usage[word as usize]
    }

    pub fn gram_rarity(&self, gram: usize) -> f32 {
        self.gram_rarity[gram]
    }

    pub fn name<'a>(&self, record: Record<'a>) -> &'a [Word] {
        record.cell(self.label)
    }
}

fn common_usage(vocabulary: &Vocabulary, old: &Side, new: &Side) -> Vec<bool> {
    let [in_old, in_new] = [old, new].map(|side| {
        let mut shares = vec![0.0; vocabulary.len()];
        for &word in side.records().flat_map(Record::words) {
            shares[word as usize] += (side.len() as f32).recip();
        }
        shares
    });
    in_old.iter().zip(in_new).map(|(old, new)| old.min(new) > old.max(new) * 0.25).collect()
}

/// Each three letters of each word, with the word's edges.
pub fn each_gram(vocabulary: &Vocabulary, words: &[Word], mut each: impl FnMut(usize)) {
    let sign = |letter: u8| match letter {
        b'a'..=b'z' => usize::from(letter - b'a') + 1,
        b'0'..=b'9' => usize::from(letter - b'0') + 27,
        _ => SIGNS - 1,
    };
    for &word in words {
        let mut gram = 0;
        for (at, sign) in vocabulary.text(word).bytes().map(sign).chain([0]).enumerate() {
            gram = (gram * SIGNS + sign) % GRAMS;
            if at > 0 {
                each(gram);
            }
        }
    }
}

pub fn amount_in(vocabulary: &Vocabulary, cell: &[Word]) -> Option<f32> {
    let text = vocabulary.text(*cell.first()?);
    text.starts_with(|c: char| c.is_ascii_digit()).then(|| text.parse().ok()).flatten().filter(|_| cell.len() <= 2)
}

fn commonness(vocabulary: &Vocabulary, cell: &[Word]) -> f32 {
    (cell.iter().map(|&word| vocabulary.records_with(word)).min().unwrap_or(0).max(2) as f32).ln()
}

fn survey(vocabulary: &Vocabulary, old: &Side, new: &Side, column: usize) -> Column {
    let (mut values, mut amounts, mut fractions, mut with_letters, mut codes) = (Vec::new(), 0, 0, 0, 0);
    let (mut joined, mut all_commonness) = (String::new(), 0.0);
    for side in [old, new] {
        let sample = side.records().step_by(side.len() / SAMPLE + 1);
        for cell in sample.map(|record| record.cell(column)).filter(|cell| !cell.is_empty()) {
            vocabulary.join(cell, &mut joined);
            values.push(stable_hash(joined.as_bytes()));
            all_commonness += commonness(vocabulary, cell);
            amounts += usize::from(amount_in(vocabulary, cell).is_some());
            codes += usize::from(joined.len() >= 8 && matches!(cell, [word] if vocabulary.kind(*word) == Kind::Code));
            fractions += usize::from(joined.contains('.'));
            with_letters += usize::from(joined.bytes().all(|letter| letter.is_ascii_alphabetic()));
        }
    }
    values.sort_unstable();
    let count = values.len().max(1);
    // Two of a value are most likely one thing on both sides, and no chance.
    let same: usize = values.chunk_by(u64::eq).map(|equal| equal.len() * equal.len().saturating_sub(2)).sum();
    // However few the records, two long codes such as EANs are not the same by chance.
    let unseen_pairs = if codes * 2 > count { 2000.0 } else { 4.0 };
    let chance_of_same = (same as f32 + 0.2) / ((count * count) as f32 + unseen_pairs);
    Column {
        name_of_things: with_letters * 2 > count && chance_of_same < 0.03,
        holds_amounts: amounts * 10 >= count * 8 && fractions * 10 >= count,
        chance_of_same,
        usual_commonness: all_commonness / count as f32,
    }
}
