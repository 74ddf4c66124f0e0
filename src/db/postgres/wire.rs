//! Canonical text to and from PostgreSQL's binary formats.

use chrono::{Days, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use compact_str::{ToCompactString, format_compact};
use tokio_postgres::types::{FromSql, Type};

use crate::db::SqlType;
use crate::error::{Error, Result};
use crate::model::value::{Text, date_text, flag_text, integer_text, parse_date, set_text, timestamp_text};
use crate::model::words::quoted;

/// The signature, no flags, and no header extension.
pub const COPY_HEADER: &[u8] = b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0";
pub const COPY_TRAILER: &[u8] = b"\xff\xff";
const NEGATIVE: u16 = 0x4000;

// The OIDs of built-in types, which are the same on every server.
const BOOL: u32 = 16;
const INT8: u32 = 20;
const INT2: u32 = 21;
const INT4: u32 = 23;
const BPCHAR: u32 = 1042;
const DATE: u32 = 1082;
const TIMESTAMP: u32 = 1114;
const TIMESTAMPTZ: u32 = 1184;
const NUMERIC: u32 = 1700;

fn epoch() -> NaiveDateTime {
    NaiveDate::from_ymd_opt(2000, 1, 1).unwrap_or_default().and_time(NaiveTime::MIN)
}

pub fn unstorable(cell: &str, kind: SqlType) -> Error {
    Error::environment(format!("{} cannot be stored as {kind:?}", quoted(cell)))
        .hint("was a table changed by hand? `keybridge verify` tells")
}

/// Appends one field of a COPY row.
pub fn encode(cell: &str, kind: SqlType, out: &mut Vec<u8>) -> Result<()> {
    let mut field = |bytes: &[u8]| {
        out.extend_from_slice(&(bytes.len() as i32).to_be_bytes());
        out.extend_from_slice(bytes);
    };
    match kind {
        _ if cell.is_empty() && kind != SqlType::Code => {
            out.extend_from_slice(&(-1i32).to_be_bytes());
            Some(())
        }
        SqlType::Code | SqlType::Text | SqlType::Padded => {
            field(cell.as_bytes());
            Some(())
        }
        SqlType::Smallint => cell.parse().ok().map(|number: i16| field(&number.to_be_bytes())),
        SqlType::Integer => cell.parse().ok().map(|number: i32| field(&number.to_be_bytes())),
        SqlType::Bigint => cell.parse().ok().map(|number: i64| field(&number.to_be_bytes())),
        SqlType::Date => parse_date(cell).map(|date| field(&((date - epoch().date()).num_days() as i32).to_be_bytes())),
        SqlType::Timestamp => microseconds(cell).map(|micros| field(&micros.to_be_bytes())),
        SqlType::Decimal => encode_numeric(cell, out),
    }
    .ok_or_else(|| unstorable(cell, kind))
}

/// Cut by position: every row has stamps, and a general parser would take most of the row's time.
fn microseconds(canonical: &str) -> Option<i64> {
    let part = |at: usize| canonical.get(at..at + 2)?.parse::<i64>().ok();
    let fraction = match canonical.get(19..)? {
        "" => 0,
        rest => rest.strip_prefix('.')?.parse::<i64>().ok()? * 10i64.pow(7usize.checked_sub(rest.len())? as u32),
    };
    let days = (parse_date(canonical)? - epoch().date()).num_days();
    Some((((days * 24 + part(11)?) * 60 + part(14)?) * 60 + part(17)?) * 1_000_000 + fraction)
}

/// Digits in base 10,000, counted from the decimal point. The server strips the zeros at either end.
fn encode_numeric(cell: &str, out: &mut Vec<u8>) -> Option<()> {
    let (sign, digits) = cell.strip_prefix('-').map_or((0, cell), |digits| (NEGATIVE, digits));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let (before, after) = (whole.len().div_ceil(4), fraction.len().div_ceil(4));
    out.extend_from_slice(&(8 + 2 * (before + after) as i32).to_be_bytes());
    for word in [(before + after) as u16, (before as u16).wrapping_sub(1), sign, fraction.len() as u16] {
        out.extend_from_slice(&word.to_be_bytes());
    }
    let group = |digits: &[u8]| {
        digits.iter().try_fold(0, |value, digit| Some(value * 10 + char::from(*digit).to_digit(10)? as u16))
    };
    for digits in whole.as_bytes().rchunks(4).rev() {
        out.extend_from_slice(&group(digits)?.to_be_bytes());
    }
    for digits in fraction.as_bytes().chunks(4) {
        out.extend_from_slice(&(group(digits)? * 10u16.pow(4 - digits.len() as u32)).to_be_bytes());
    }
    Some(())
}

fn decode_numeric(bytes: &[u8]) -> Option<Text> {
    let word = |index: usize| Some(u16::from_be_bytes(bytes.get(2 * index..2 * index + 2)?.try_into().ok()?));
    let count = i32::from(word(0)?);
    let weight = i32::from(word(1)? as i16);
    let sign = word(2)?;
    if sign != 0 && sign != NEGATIVE {
        return Some("NaN".into());
    }
    let digit = |index: i32| if (0..count).contains(&index) { word(4 + index as usize) } else { Some(0) };
    let mut text = Text::from(if sign == NEGATIVE { "-" } else { "" });
    text += &if weight < 0 { 0 } else { digit(0)? }.to_compact_string();
    for index in 1..=weight {
        text += &format_compact!("{:04}", digit(index)?);
    }
    if count > weight + 1 {
        text.push('.');
        for index in weight + 1..count {
            text += &format_compact!("{:04}", digit(index)?);
        }
        text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
    }
    Some(text)
}

/// A value of any type, as the server sent it.
pub struct Raw<'a> {
    pub oid: u32,
    pub bytes: &'a [u8],
}

impl<'a> FromSql<'a> for Raw<'a> {
    fn from_sql(kind: &Type, bytes: &'a [u8]) -> Result<Self, Box<dyn std::error::Error + Sync + Send>> {
        Ok(Self { oid: kind.oid(), bytes })
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}

/// Writes a value of the type with this OID into `cell`. Any other type is taken for text.
pub fn decode(oid: u32, bytes: &[u8], cell: &mut Text) -> Option<()> {
    match oid {
        BOOL => *cell = flag_text(bytes != [0]),
        INT8 => *cell = integer_text(i64::from_be_bytes(bytes.try_into().ok()?)),
        INT2 => *cell = integer_text(i16::from_be_bytes(bytes.try_into().ok()?)),
        INT4 => *cell = integer_text(i32::from_be_bytes(bytes.try_into().ok()?)),
        BPCHAR => set_text(cell, std::str::from_utf8(bytes).ok()?.trim_end_matches(' ')),
        DATE => {
            let days = i32::from_be_bytes(bytes.try_into().ok()?);
            let start = epoch().date();
            let distance = Days::new(days.unsigned_abs().into());
            let date = if days < 0 { start.checked_sub_days(distance) } else { start.checked_add_days(distance) };
            *cell = date.map_or("infinity".into(), date_text);
        }
        TIMESTAMP | TIMESTAMPTZ => {
            let distance = TimeDelta::microseconds(i64::from_be_bytes(bytes.try_into().ok()?));
            *cell = epoch().checked_add_signed(distance).map_or("infinity".into(), timestamp_text);
        }
        NUMERIC => *cell = decode_numeric(bytes)?,
        _ => set_text(cell, std::str::from_utf8(bytes).ok()?),
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timestamp_comes_back_as_it_went() {
        for stamp in
            ["0001-01-01 00:00:00", "1999-12-31 23:59:59.5", "2026-02-28 07:08:09.000012", "9999-12-31 23:59:59"]
        {
            let (mut bytes, mut back) = (Vec::new(), Text::default());
            encode(stamp, SqlType::Timestamp, &mut bytes).unwrap();
            decode(1114, &bytes[4..], &mut back).unwrap();
            assert_eq!(back, stamp);
        }
    }

    #[test]
    fn a_decimal_is_cut_at_its_point() {
        let mut bytes = Vec::new();
        encode("-12345.6", SqlType::Decimal, &mut bytes).unwrap();
        let words: Vec<_> = bytes[4..].chunks(2).map(|word| u16::from_be_bytes([word[0], word[1]])).collect();
        assert_eq!(words, [3, 1, NEGATIVE, 1, 1, 2345, 6000]);
        assert_eq!(decode_numeric(&bytes[4..]).unwrap(), "-12345.6");
    }
}
