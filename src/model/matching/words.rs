//! A cell as words, spelt so that what two systems write differently comes out the same.

use std::ops::Range;

use compact_str::{ToCompactString, format_compact};
use rust_decimal::Decimal;

use crate::model::value::Text;

/// Words after these are not compared, so that a pasted document costs no more than a description.
const MOST_WORDS: usize = 48;
const LONGEST_WORD: usize = 40;

/// Words that two systems write differently, or leave out, for the same company. Sorted, and without their dots.
const LEGAL_FORMS: [&str; 52] = [
    "ab", "ad", "ag", "aps", "as", "asa", "bv", "bvba", "co", "corp", "dd", "doo", "eg", "ek", "eood", "eu", "eurl",
    "ev", "gbr", "gesmbh", "gmbh", "inc", "jdoo", "kft", "kg", "kgaa", "lda", "limited", "llc", "llp", "ltd", "mbh",
    "nv", "obrt", "og", "ohg", "ood", "ooo", "oy", "plc", "sa", "sarl", "sas", "se", "sia", "sl", "spa", "srl", "sro",
    "uab", "ug", "zrt",
];

/// Each unit, the smallest of its kind, and how many of those it holds.
const UNITS: [(&str, &str, u32); 9] = [
    ("kg", "g", 1000),
    ("gr", "g", 1),
    ("l", "ml", 1000),
    ("lt", "ml", 1000),
    ("ltr", "ml", 1000),
    ("liter", "ml", 1000),
    ("litre", "ml", 1000),
    ("dl", "ml", 100),
    ("cl", "ml", 10),
];

const PLACEHOLDERS: [&str; 10] =
    ["na", "none", "null", "unknown", "tbd", "dummy", "unbekannt", "keine", "inconnu", "nepoznato"];

const SIZES: [&str; 8] = ["xs", "xxs", "xl", "xxl", "xxxl", "ii", "iii", "iv"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    /// A short number, a size or a single letter: right or wrong, never nearly right.
    Size,
    /// A model or article number.
    Code,
}

pub fn kind_of(word: &str) -> Kind {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    match digits {
        0 if word.len() == 1 || SIZES.contains(&word) => Kind::Size,
        0 => Kind::Plain,
        _ if word.contains('.') || word.len() < 3 || (digits == word.len() && digits < 5) => Kind::Size,
        _ => Kind::Code,
    }
}

/// `Müller-Getränke GmbH 0,5l` gives `muller`, `getranke`, `500` and `ml`.
pub fn split(cell: &str, words: &mut Vec<Text>) {
    words.clear();
    let mut plain = deunicode::deunicode(cell);
    plain.make_ascii_lowercase();
    let is_gap = |c: char| !c.is_ascii_alphanumeric() && !".,-/'_".contains(c);
    for chunk in plain.split(is_gap).map(|chunk| chunk.trim_matches(|c: char| !c.is_ascii_alphanumeric())) {
        if words.len() >= MOST_WORDS {
            break;
        }
        if chunk.bytes().any(|byte| byte.is_ascii_digit()) {
            push_with_digits(chunk, words);
        } else if !chunk.is_empty() {
            push_letters(chunk, words);
        }
    }
    words.truncate(MOST_WORDS);
    for at in 1..words.len() {
        if let Some((_, smallest, factor)) = UNITS.iter().find(|(unit, ..)| words[at] == *unit)
            && let Some(amount) = amount_of(&words[at - 1]).and_then(|amount| amount.checked_mul((*factor).into()))
        {
            words[at - 1] = amount.normalize().to_compact_string();
            words[at] = (*smallest).into();
        }
    }
    let mut is_first = true;
    words.retain(|word| std::mem::take(&mut is_first) || !is_legal_form(word));
}

/// What is typed where the value is not known. Two records that share it share nothing.
pub fn is_placeholder(words: &[Text]) -> bool {
    let [word] = words else { return false };
    let is_one_sign = |sign: char| word.len() >= 3 && word.chars().all(|other| other == sign);
    let digits = word.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let is_filler = |digit: char| digits.len() >= 6 && digits.chars().all(|other| other == digit);
    PLACEHOLDERS.contains(&word.as_str()) || is_one_sign('x') || is_filler('0') || is_filler('9')
}

fn amount_of(word: &str) -> Option<Decimal> {
    Decimal::from_str_exact(word).ok()
}

fn is_legal_form(word: &str) -> bool {
    LEGAL_FORMS.binary_search(&word).is_ok()
}

fn joined(chunk: &str) -> Text {
    chunk.chars().filter(char::is_ascii_alphanumeric).take(LONGEST_WORD).collect()
}

fn push_letters(chunk: &str, words: &mut Vec<Text>) {
    let whole = joined(chunk);
    let is_initials = chunk.split(['.', '/']).all(|part| part.len() == 1);
    if is_initials || is_legal_form(&whole) {
        words.push(whole);
    } else {
        let parts = chunk.split(['.', ',', '-', '/', '_']).map(joined).filter(|part| !part.is_empty());
        words.extend(parts.map(|part| without_spellings(&part)));
    }
}

/// `ü` has become `u` by now, so `ue` must too.
fn without_spellings(word: &str) -> Text {
    let mut plain = Text::default();
    let mut last = ' ';
    for letter in word.chars() {
        if !matches!((last, letter), ('a' | 'o' | 'u', 'e') | ('d', 'j')) {
            plain.push(letter);
        }
        last = letter;
    }
    plain
}

/// A number, a number with its unit (`16gb`), a pack (`6x0,5l`), or else a code, whose marks mean nothing.
fn push_with_digits(chunk: &str, words: &mut Vec<Text>) {
    let number_end = chunk.find(|c: char| !c.is_ascii_digit() && c != '.' && c != ',').unwrap_or(chunk.len());
    let (number, rest) = chunk.split_at(number_end);
    let rest = rest.trim_start_matches('-');
    let amount = match number.split_once(['.', ',']) {
        Some((thousands, ones)) if ones.len() == 3 && thousands != "0" => amount_of(&joined(number)),
        Some((whole, fraction)) => amount_of(&format_compact!("{whole}.{fraction}")),
        None => amount_of(number).filter(|_| number.len() < 5),
    };
    let pack = rest.strip_prefix('x').filter(|each| each.starts_with(|c: char| c.is_ascii_digit()));
    match (amount, pack) {
        (Some(amount), Some(each)) if chunk.len() <= LONGEST_WORD => {
            words.push(amount.normalize().to_compact_string());
            push_with_digits(each, words);
        }
        (Some(amount), None) if !rest.bytes().any(|byte| byte.is_ascii_digit()) => {
            words.push(amount.normalize().to_compact_string());
            if !rest.is_empty() {
                push_letters(rest, words);
            }
        }
        _ => words.push(joined(chunk)),
    }
}

/// The byte ranges in `text` of the words that `other` lacks.
pub fn differing_words(text: &str, other: &str) -> Vec<Range<usize>> {
    let (mut theirs, mut ours) = (Vec::new(), Vec::new());
    split(text, &mut ours);
    split(other, &mut theirs);
    if ours.concat() == theirs.concat() {
        return Vec::new();
    }
    let (mut differing, mut start) = (Vec::new(), 0);
    for piece in text.split_inclusive(char::is_whitespace) {
        let word = piece.trim_end();
        split(word, &mut ours);
        let is_there = |word: &Text| theirs.contains(word) || is_legal_form(word);
        if !ours.iter().all(is_there) && !other.split_whitespace().any(|same| same == word) {
            differing.push(start..start + word.len());
        }
        start += piece.len();
    }
    differing
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(cell: &str) -> String {
        let mut words = Vec::new();
        split(cell, &mut words);
        words.join(" ")
    }

    #[test]
    fn spellings_come_out_the_same() {
        assert!(LEGAL_FORMS.is_sorted());
        for (one, other) in [
            ("Müller Getränke Ges.m.b.H.", "MUELLER-GETRAENKE GmbH & Co. KG"),
            ("Đurić d.o.o.", "Djuric"),
            ("Cola 6x0,5l", "COLA 6 500 ml"),
            ("Sony DSC-W120/P 16GB", "sony DSCW120P 16 gb"),
            ("212/755-6244", "212-755-6244"),
        ] {
            assert_eq!(words(one), words(other));
        }
        assert_eq!(words("AG"), "ag");
        assert_eq!(words("Flour 2.5 kg"), "flour 2500 g");
    }

    #[test]
    fn only_words_that_differ_are_marked() {
        let text = "Müller Bäckerei 12 GmbH";
        let marked: Vec<_> = differing_words(text, "13 MUELLER Logistik").into_iter().map(|at| &text[at]).collect();
        assert_eq!(marked, ["Bäckerei", "12"]);
    }
}
