//! Reads a value that stands alone, with no other rows to show how it is meant.

use super::{convention, date, id, number, zones};
use crate::model::value::{EMPTY, Text, Type, flag_text, trim};
use crate::model::words::quoted;
use crate::read::input::Cell;
use crate::read::options::{DateOrder, ReadOptions};

pub const HOLDS_NUL: &str = "holds a NUL character, which PostgreSQL cannot store";

/// One value typed into a form or on the command line, in canonical form. An ambiguous one is an error.
pub fn typed_value(text: &str, kind: Type) -> Result<Text, String> {
    unambiguous_value(text, kind, None)
}

/// A constant, or a part of a name, title or header. It proves nothing about the rows, and they prove nothing about it.
pub fn lone_value(text: &str, cell: Cell, options: &ReadOptions) -> Result<Text, String> {
    let trimmed = trim(text);
    let kind = match cell {
        Cell::Typed(kind) => kind,
        Cell::Id => return typed_value(id::unwrapped(trimmed), Type::Text),
        Cell::Trimmed => return typed_value(trimmed, Type::Text),
    };
    if kind == Type::Date
        && let Some(day) = date::from_sap(trimmed)
    {
        return Ok(day);
    }
    let second_way = match kind {
        Type::Date | Type::Timestamp => options.dates.map(|order| order == DateOrder::Mdy),
        Type::Decimal | Type::Integer => options.decimal.map(|mark| mark == ','),
        Type::Text | Type::Boolean => None,
    };
    let value = unambiguous_value(text, kind, options.this_year).or_else(|why| {
        let stated = second_way.and_then(|way| convention::parse(trimmed, kind, way, options.this_year).ok());
        stated.and_then(|value| fitting(value, kind).ok()).ok_or(why)
    })?;
    let zone = options.stated_zone().filter(|_| kind == Type::Timestamp);
    zones::to_utc(value, trimmed, zone).map_err(|why| format!("{} {why}", quoted(trimmed)))
}

pub fn unambiguous_value(text: &str, kind: Type, this_year: Option<i32>) -> Result<Text, String> {
    let trimmed = trim(text);
    let value = match kind {
        _ if text.contains('\0') => Err(HOLDS_NUL),
        Type::Text => Ok(text.into()),
        _ if trimmed.is_empty() => Ok(EMPTY),
        Type::Boolean => flag(trimmed),
        _ => convention::agreed(convention::readings(trimmed, kind, this_year)).map_err(|[first, second]| {
            let advice = match kind {
                Type::Date | Type::Timestamp => "write the year first",
                _ => "leave out the thousands separator, or add a fourth decimal",
            };
            format!("{} can be {first} or {second}; {advice}", quoted(trimmed))
        })?,
    };
    value.and_then(|value| fitting(value, kind)).map_err(|why| format!("{} {why}", quoted(text)))
}

pub fn fitting(value: Text, kind: Type) -> Result<Text, &'static str> {
    if kind == Type::Integer {
        number::check_integer(&value)?;
    }
    Ok(value)
}

pub fn flag(text: &str) -> Result<Text, &'static str> {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_among(&["1", "x", "true", "t", "yes", "y", "wahr", "ja", "j", "vrai", "oui"]) {
        Ok(flag_text(true))
    } else if is_among(&["0", "-", "false", "f", "no", "n", "falsch", "nein", "faux", "non"]) {
        Ok(flag_text(false))
    } else {
        Err("is not a yes or no, such as true, false, 1, 0 or X")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_values_are_canonical() {
        for (text, kind, canonical) in [
            (" 2026-12-31 ", Type::Timestamp, "2026-12-31 00:00:00"),
            ("12/31/2026", Type::Date, "2026-12-31"),
            ("03/03/2026", Type::Date, "2026-03-03"),
            ("12,50", Type::Decimal, "12.5"),
            ("1.000.000", Type::Integer, "1000000"),
            ("X", Type::Boolean, "1"),
            (" ", Type::Boolean, ""),
            (" a ", Type::Text, " a "),
        ] {
            assert_eq!(typed_value(text, kind).unwrap(), canonical);
        }
    }

    #[test]
    fn typed_values_are_never_guessed() {
        assert!(typed_value("03/04/2026", Type::Date).unwrap_err().contains("2026-04-03 or 2026-03-04"));
        assert!(typed_value("1.100", Type::Decimal).unwrap_err().contains("1.1 or 1100"));
        assert!(typed_value("1.5", Type::Integer).unwrap_err().contains("whole number"));
        assert!(typed_value("9223372036854775808", Type::Integer).unwrap_err().contains("too large"));
    }
}
