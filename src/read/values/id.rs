//! Recognises IDs that a spreadsheet has damaged, such as `1,23457E+11`.

use super::number::all_digits;
use crate::read::table::NativeType;

/// A spreadsheet keeps this many digits of a number and turns the rest into zeros.
pub const KEPT_DIGITS: usize = 15;

pub const LOST_DIGITS: &str = "has lost its digits past the fifteenth, as IDs do in a spreadsheet; \
    export the column again as text";

pub const MADE_DECIMAL: &str = "is an ID that was turned into a decimal number; export the column again as text, \
    or set read.trust_ids = true if IDs are truly written so";

/// The ID inside `="007"`, which exports write to keep a spreadsheet's hands off it.
pub fn unwrapped(text: &str) -> &str {
    text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).map_or(text, str::trim)
}

/// What a spreadsheet did to this ID, where the value alone shows it. `1E5` may be a true ID: no spreadsheet writes that.
pub fn damage(text: &str, native_type: NativeType) -> Option<&'static str> {
    match native_type {
        NativeType::Date => Some("is a date cell: a spreadsheet took the ID for a date; type it again as text"),
        NativeType::Float if text.contains('.') => {
            Some("is a number with decimals, which drops zeros; give the ID as text")
        }
        NativeType::Float if text.trim_start_matches('-').len() > KEPT_DIGITS => Some(LOST_DIGITS),
        NativeType::Float | NativeType::Number => None,
        _ if is_scientific(text) => {
            Some("is an ID that a spreadsheet has destroyed by scientific notation; export the column again as text")
        }
        _ if whole_of(text).is_some_and(|whole| whole.len() > 3) => Some(MADE_DECIMAL),
        _ if text.starts_with('#') && is_error_value(text) => Some("is a spreadsheet's error value, not an ID"),
        _ => None,
    }
}

/// What a spreadsheet did to this typed ID, where the value alone shows it.
pub fn id_damage(text: &str) -> Option<&'static str> {
    damage(text, NativeType::Untyped)
}

/// The `250` of `250.0`.
#[inline]
pub fn whole_of(text: &str) -> Option<&str> {
    text.strip_suffix(".0").filter(|whole| !whole.is_empty() && all_digits(whole))
}

/// `8E+09`, `1,23457E+11`, `1.23457E11`.
fn is_scientific(text: &str) -> bool {
    let [b'1'..=b'9', b'.' | b',' | b'e' | b'E', ..] = text.as_bytes() else { return false };
    let Some((decimals, exponent)) = text[1..].split_once(['e', 'E']) else { return false };
    let power =
        if decimals.is_empty() { exponent.strip_prefix('+') } else { Some(exponent.trim_start_matches(['+', '-'])) };
    decimals.get(1..).is_none_or(all_digits)
        && power.is_some_and(|power| (1..=3).contains(&power.len()) && all_digits(power))
}

fn is_error_value(text: &str) -> bool {
    ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#DIV/0!", "#NV", "#BEZUG!", "#WERT!"].contains(&text)
        || (text.len() > 4 && text.bytes().all(|byte| byte == b'#'))
}

/// Whether an ID ends in zeros just where a spreadsheet would have cut it, and is not simply a round number.
pub fn may_be_cut(text: &str) -> bool {
    tail(text).is_some_and(|tail| tail.bytes().all(|digit| digit == b'0')) && !text[..KEPT_DIGITS].ends_with("000")
}

fn tail(text: &str) -> Option<&str> {
    (text.len() > KEPT_DIGITS && all_digits(text) && !text.starts_with('0')).then(|| &text[KEPT_DIGITS..])
}

/// What a text file's long IDs say together. One that ends in a zero is chance; many, and no other, are damage.
#[derive(Default)]
pub struct LongIds {
    intact: bool,
    suspects: Vec<String>,
}

impl LongIds {
    /// Three zeros in a row come by chance once in a thousand files.
    const TELLING_ZEROS: usize = 3;

    pub fn note(&mut self, text: &str) {
        if tail(text).is_some_and(|tail| tail.bytes().any(|digit| digit != b'0')) {
            self.intact = true;
        } else if may_be_cut(text) && !self.are_cut() && !self.intact && !self.suspects.iter().any(|seen| seen == text)
        {
            self.suspects.push(text.to_owned());
        }
    }

    pub fn are_intact(&self) -> bool {
        self.intact
    }

    /// Final only when the whole file is noted.
    pub fn are_cut(&self) -> bool {
        !self.intact && self.suspects.iter().map(|id| id.len() - KEPT_DIGITS).sum::<usize>() >= Self::TELLING_ZEROS
    }
}

/// Whether an ID shows that its column truly has points, as `250.1` does for `250.0`. A total's label shows nothing.
pub fn has_true_point(text: &str) -> bool {
    let is_code = text.contains(|c: char| c.is_ascii_digit()) && !text.contains(' ');
    is_code && text.contains('.') && whole_of(text.trim_start_matches('-')).is_none() && id_damage(text).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_spreadsheets_own_forms_are_damage() {
        for text in ["8E+09", "1,23457E+11", "1.23457e+11", "1.23457E11", "65934.0", "#N/A", "########"] {
            assert!(damage(text, NativeType::Untyped).is_some(), "{text}");
        }
        for text in ["1E5", "8E09", "12E+3", "1E-05", "1.10", "250.0", "#", "1.2.E4", "E+09"] {
            assert_eq!(damage(text, NativeType::Untyped), None, "{text}");
        }
    }

    #[test]
    fn a_float_holds_fifteen_digits() {
        assert_eq!(damage("999999999999999", NativeType::Float), None);
        assert_eq!(damage("1000000000000000", NativeType::Float), Some(LOST_DIGITS));
        assert_eq!(damage("1000000000000000", NativeType::Number), None);
    }
}
