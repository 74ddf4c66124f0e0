//! Typed values as canonical text: equal values have equal text, and the empty text is NULL.
//!
//! Hashes, keys, comparisons and both databases all work from this one form.

use chrono::{Datelike, NaiveDate, NaiveDateTime, Timelike};
use compact_str::{CompactString, ToCompactString};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::id::{is_digits, order};

/// A value. Most fit inline, so a row costs one allocation.
pub type Text = CompactString;
pub type Row = Vec<Text>;

/// The NULL of every type.
pub const EMPTY: Text = Text::const_new("");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Type {
    /// As typed; never holds NUL, which PostgreSQL cannot store.
    Text,
    /// An `i64` without a plus sign or leading zeros.
    Integer,
    /// `-12.5`: a point, no trailing zeros, no exponent, at most 28 digits.
    Decimal,
    /// `2026-12-31`, in the years 1 to 9999.
    Date,
    /// `2026-12-31 23:59:59.5` in UTC: at most six fractional digits, without trailing zeros.
    Timestamp,
    /// `0` or `1`.
    Boolean,
}

impl Type {
    pub const ALL: [Type; 6] = [Type::Text, Type::Integer, Type::Decimal, Type::Date, Type::Timestamp, Type::Boolean];

    /// Whether `text` is a value of this type in canonical form.
    pub fn is_canonical(self, text: &str) -> bool {
        text.is_empty()
            || match self {
                Type::Text => !text.contains('\0'),
                Type::Integer => text.parse::<i64>().is_ok_and(|number| number.to_compact_string() == text),
                Type::Decimal => parse_decimal(text).is_some_and(|number| decimal_text(number) == text),
                Type::Date => parse_date(text).is_some_and(|date| date_text(date) == text),
                Type::Timestamp => parse_timestamp(text).is_some_and(|time| timestamp_text(time) == text),
                Type::Boolean => text == "0" || text == "1",
            }
    }

    /// Orders two canonical values; NULL comes first, and text in digits alone goes by its value.
    pub fn compare(self, left: &str, right: &str) -> std::cmp::Ordering {
        match self {
            Type::Integer | Type::Decimal => parse_decimal(left).cmp(&parse_decimal(right)),
            Type::Text if is_digits(left) && is_digits(right) => order(left).cmp(&order(right)),
            _ => left.cmp(right),
        }
    }
}

/// Takes off white space, and the invisible marks that copying and joining files leave.
pub fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => text,
        _ => text.trim_matches(|c: char| {
            c.is_whitespace() || matches!(c, '\x1a' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        }),
    }
}

/// For a cell that is filled row after row. A short text is quicker made anew, and a long one reuses the cell's room.
#[inline]
pub fn set_text(cell: &mut Text, text: &str) {
    if text.len() <= size_of::<Text>() {
        *cell = Text::new(text);
    } else {
        cell.clear();
        cell.push_str(text);
    }
}

/// About what a row takes in memory.
pub fn bytes_of(row: &[Text]) -> usize {
    let on_the_heap = row.iter().filter(|cell| cell.is_heap_allocated()).map(Text::len);
    size_of::<Row>() + size_of_val(row) + on_the_heap.sum::<usize>()
}

#[inline]
pub fn integer_text(number: impl itoa::Integer) -> Text {
    Text::new(itoa::Buffer::new().format(number))
}

pub fn decimal_text(number: Decimal) -> Text {
    number.normalize().to_compact_string()
}

/// Writes a number's last digits. Formatting would take a third of the time of reading a row with two stamps.
fn put_digits(digits: &mut [u8], mut number: u32) {
    for digit in digits.iter_mut().rev() {
        *digit = b'0' + (number % 10) as u8;
        number /= 10;
    }
}

pub fn date_text(date: NaiveDate) -> Text {
    let Ok(year @ ..=9999) = u32::try_from(date.year()) else { return date.to_compact_string() };
    let mut text = *b"0000-00-00";
    put_digits(&mut text[..4], year);
    put_digits(&mut text[5..7], date.month());
    put_digits(&mut text[8..], date.day());
    Text::from_utf8(text).unwrap_or_default()
}

pub fn timestamp_text(time: NaiveDateTime) -> Text {
    let (mut clock, micros) = (*b" 00:00:00.000000", time.nanosecond() / 1000 % 1_000_000);
    put_digits(&mut clock[1..3], time.hour());
    put_digits(&mut clock[4..6], time.minute());
    put_digits(&mut clock[7..9], time.second());
    put_digits(&mut clock[10..], micros);
    let clock = str::from_utf8(&clock).unwrap_or_default();
    date_text(time.date()) + if micros == 0 { &clock[..9] } else { clock.trim_end_matches('0') }
}

pub fn flag_text(flag: bool) -> Text {
    Text::const_new(if flag { "1" } else { "0" })
}

pub fn parse_decimal(canonical: &str) -> Option<Decimal> {
    Decimal::from_str_exact(canonical).ok()
}

/// The day of a canonical date or timestamp.
pub fn parse_date(canonical: &str) -> Option<NaiveDate> {
    let day = day_of(canonical);
    let (year, month, day) = (day.get(..4)?, day.get(5..7)?, day.get(8..)?);
    NaiveDate::from_ymd_opt(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?)
}

pub fn parse_timestamp(canonical: &str) -> Option<NaiveDateTime> {
    Some(parse_date(canonical)?.and_time(canonical.get(11..)?.parse().ok()?))
}

/// The date part of a canonical date or timestamp.
pub fn day_of(canonical: &str) -> &str {
    canonical.get(..10).unwrap_or(canonical)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timestamps_keep_microseconds_and_sort_as_text() {
        let texts = ["2026-01-01 10:00:00", "2026-01-01 10:00:00.000001", "2026-01-01 10:00:00.5"];
        for text in texts {
            assert_eq!(timestamp_text(parse_timestamp(text).unwrap()), text);
        }
        assert!(texts.is_sorted());
    }

    #[test]
    fn numbers_compare_by_value() {
        assert!(Type::Decimal.compare("9.5", "10").is_lt());
        assert!(Type::Integer.compare("", "-3").is_lt());
        assert!(!Type::Decimal.is_canonical("2.50"));
        assert!(!Type::Integer.is_canonical("007"));
    }
}
