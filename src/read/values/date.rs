//! Dates and times as people, spreadsheets and SAP write them.

use chrono::{Datelike, NaiveDate, TimeDelta, Utc};

use super::number::all_digits;
use super::{months, zones};
use crate::model::value::{EMPTY, Text, Type, date_text, timestamp_text};

/// A two-digit year lies from so many years before the run to 20 after it.
const YEARS_BACK: i32 = 79;

const NOT_A_DATE: &str = "is not a date in a known form, such as 2026-12-31 or 31.12.2026";
const NO_SUCH_DAY: &str = "is not a day of the calendar";
const NO_SUCH_TIME: &str = "has a time that is not like 23:59, 23:59:59.5 or 23:59:59+01:00";
const NO_SUCH_ZONE: &str = "ends in a zone that is unknown or has several meanings; write an offset such as -06:00";

/// Whether text is already a canonical date.
pub fn is_plain(text: &str) -> bool {
    let &[y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1] = text.as_bytes() else { return false };
    let pair = |tens: u8, ones: u8| u32::from(tens - b'0') * 10 + u32::from(ones - b'0');
    [y0, y1, y2, y3, m0, m1, d0, d1].iter().all(u8::is_ascii_digit)
        && calendar_day(pair(y0, y1) * 100 + pair(y2, y3), pair(m0, m1), pair(d0, d1)).is_some()
}

/// The fast path for `20261231` and `31.12.2026`.
pub fn from_sap(text: &str) -> Option<Text> {
    let (&[y0, y1, y2, y3, m0, m1, d0, d1] | &[d0, d1, b'.', m0, m1, b'.', y0, y1, y2, y3]) = text.as_bytes() else {
        return None;
    };
    str::from_utf8(&[y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1]).ok().filter(|iso| is_plain(iso)).map(Text::from)
}

/// Whether text is already a canonical timestamp in whole seconds.
pub fn is_plain_timestamp(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [_, _, _, _, _, _, _, _, _, _, b' ', tens @ b'0'..=b'2', ones @ b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9',
            b':', b'0'..=b'5', b'0'..=b'9'] if (*tens, *ones) < (b'2', b'4')
    ) && is_plain(&text[..10])
}

/// Reads trimmed text as a date or a timestamp; SAP's zeros are NULL. `month_first` decides `03/04/2026` only.
/// Two-digit years lie around `this_year`, or else the clock's. The error completes a sentence about the text.
pub fn parse(text: &str, kind: Type, month_first: bool, this_year: Option<i32>) -> Result<Text, &'static str> {
    if text.starts_with('0') && text.chars().all(|c| "0.-/:T ".contains(c)) {
        return Ok(EMPTY);
    }
    let mut cursor = Cursor(text);
    let DateParts { year, month, day } = cursor.date(month_first, this_year).ok_or_else(|| unknown_form(text))?;
    let date = calendar_day(year, month, day).ok_or(NO_SUCH_DAY)?;
    let since_midnight = cursor.time().ok_or(NO_SUCH_TIME)?;
    let is_named = cursor.0.len() > 2 && cursor.0.bytes().all(|byte| byte.is_ascii_uppercase());
    let offset = cursor.offset_seconds().filter(|_| cursor.0.is_empty());
    let since_midnight_utc =
        since_midnight - TimeDelta::seconds(offset.ok_or(if is_named { NO_SUCH_ZONE } else { NO_SUCH_TIME })?);
    if kind == Type::Date {
        return Ok(date_text(date));
    }
    let time = date.and_time(chrono::NaiveTime::MIN) + since_midnight_utc;
    if (1..=9999).contains(&time.year()) { Ok(timestamp_text(time)) } else { Err("lies outside the years 1 to 9999") }
}

/// Whether a timestamp that [`parse`] accepts says which zone it is in.
pub fn has_offset(text: &str) -> bool {
    let mut cursor = Cursor(text);
    cursor.date(false, Some(2000)).and_then(|_| cursor.time()).is_some() && !cursor.0.is_empty()
}

fn unknown_form(text: &str) -> &'static str {
    let whole = text.split(['.', ',']).next().unwrap_or(text);
    if whole.len() == 5 && all_digits(whole) {
        "looks like a spreadsheet's serial number for a date; format the column as a date and save it again"
    } else {
        NOT_A_DATE
    }
}

fn calendar_day(year: u32, month: u32, day: u32) -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt(year.try_into().ok().filter(|year| *year > 0)?, month, day)
}

fn full_year(digits: &str, this_year: Option<i32>) -> Option<u32> {
    match digits.len() {
        4 => digits.parse().ok(),
        2 => {
            let earliest = this_year.unwrap_or_else(|| Utc::now().year()) - YEARS_BACK;
            let years_later = (digits.parse::<i32>().ok()? - earliest).rem_euclid(100);
            u32::try_from(earliest + years_later).ok()
        }
        _ => None,
    }
}

fn short_number(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|_| digits.len() <= 2)
}

/// A date as it is written, which may be no day of the calendar.
struct DateParts {
    year: u32,
    month: u32,
    day: u32,
}

/// A time of day or a zone's offset, as it is written.
struct Clock {
    hour: u32,
    minute: u32,
    second: Option<u32>,
}

/// The text that is still to be read.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn take(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.find(|c| !belongs(c)).unwrap_or(self.0.len()));
        taken
    }

    fn digits(&mut self) -> &'a str {
        self.take(|c| c.is_ascii_digit())
    }

    fn skip(&mut self, signs: &str) -> Option<char> {
        let sign = self.0.chars().next().filter(|c| signs.contains(*c))?;
        self.0 = &self.0[sign.len_utf8()..];
        Some(sign)
    }

    fn word(&mut self, word: &str) -> bool {
        let found = self.0.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        if found {
            self.0 = &self.0[word.len()..];
        }
        found
    }

    fn spaces(&mut self) {
        self.take(char::is_whitespace);
    }

    fn date(&mut self, month_first: bool, this_year: Option<i32>) -> Option<DateParts> {
        let start = self.0;
        let first = self.digits();
        if matches!(first.len(), 8 | 12 | 14) {
            self.0 = &start[8..];
            return Some(DateParts {
                year: first[..4].parse().ok()?,
                month: first[4..6].parse().ok()?,
                day: first[6..8].parse().ok()?,
            });
        }
        let separator = self.skip("-./");
        self.spaces();
        if self.0.starts_with(char::is_alphabetic) {
            return self.named_month(first, separator == Some('.'), this_year);
        }
        let second = short_number(self.digits())?;
        let separator = separator.filter(|first| self.skip("-./") == Some(*first))?;
        self.spaces();
        let third = self.digits();
        if separator == '.' {
            // Croatian and Hungarian dates end with a point.
            self.skip(".");
        }
        match separator {
            _ if first.len() == 4 => {
                Some(DateParts { year: full_year(first, this_year)?, month: second, day: short_number(third)? })
            }
            // 26-12-31 may as well start with its year.
            '-' if third.len() != 4 => None,
            '-' | '/' if month_first => {
                Some(DateParts { year: full_year(third, this_year)?, month: short_number(first)?, day: second })
            }
            _ => Some(DateParts { year: full_year(third, this_year)?, month: second, day: short_number(first)? }),
        }
    }

    /// `31-DEC-26`, `5 de marzo de 2026`, `December 31, 2026` or `2026. dec. 31.`; `first` stood before the month.
    fn named_month(&mut self, first: &'a str, point_after_first: bool, this_year: Option<i32>) -> Option<DateParts> {
        let is_gap = |c: char| c.is_whitespace() || "-./,".contains(c);
        self.word("de ");
        let month = months::number(self.take(char::is_alphabetic), point_after_first)?;
        self.take(is_gap);
        self.word("de ");
        let first = if first.is_empty() { self.digits() } else { first };
        self.take(is_gap);
        let last = self.digits();
        let (year, day) = if first.len() == 4 { (first, last) } else { (last, first) };
        // Some languages end a date with a point, or with their word for the year.
        let _ = [".", " r.", " г.", " р."].into_iter().any(|end| self.word(end));
        Some(DateParts { year: full_year(year, this_year)?, month, day: short_number(day)? })
    }

    /// Reads the time of day, up to its zone.
    fn time(&mut self) -> Option<TimeDelta> {
        if self.0.is_empty() {
            return Some(TimeDelta::zero());
        }
        self.skip("Tt,");
        self.spaces();
        let Clock { mut hour, minute, second } = self.clock()?;
        let mut micros = 0;
        if second.is_some() && self.skip(".,").is_some() {
            let digits = self.digits().bytes().chain(std::iter::repeat(b'0'));
            micros = digits.take(6).fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
        }
        self.spaces();
        let halves = [["am", "a.m.", "a. m.", "a.\u{a0}m."], ["pm", "p.m.", "p. m.", "p.\u{a0}m."]];
        if let Some(half) = halves.iter().position(|forms| forms.iter().any(|form| self.word(form))) {
            hour = (1..=12).contains(&hour).then_some(hour % 12 + 12 * half as u32)?;
        }
        let second = second.unwrap_or(0);
        let exists = (hour < 24 && minute < 60 && second < 60) || (hour, minute, second, micros) == (24, 0, 0, 0);
        let seconds = i64::from(hour * 3600 + minute * 60 + second);
        self.spaces();
        exists.then(|| TimeDelta::microseconds(seconds * 1_000_000 + micros))
    }

    fn clock(&mut self) -> Option<Clock> {
        let first = self.digits();
        if matches!(first.len(), 4 | 6) {
            return Some(Clock {
                hour: first[..2].parse().ok()?,
                minute: first[2..4].parse().ok()?,
                second: first[4..].parse().ok(),
            });
        }
        self.skip(":")?;
        let minute = short_number(self.digits())?;
        let second = if self.skip(":").is_some() { Some(short_number(self.digits())?) } else { None };
        Some(Clock { hour: short_number(first)?, minute, second })
    }

    fn offset_seconds(&mut self) -> Option<i64> {
        let name = self.take(|c| c.is_ascii_alphabetic());
        let named = if name.is_empty() { 0 } else { zones::offset_minutes(name)? * 60 };
        if named != 0 || self.0.is_empty() {
            return Some(named);
        }
        let sign = self.skip("+-−")?;
        let Clock { hour, minute, second } = if self.0.len() <= 2 {
            Clock { hour: short_number(self.digits())?, minute: 0, second: None }
        } else {
            self.clock()?
        };
        let offset = i64::from(hour * 3600 + minute * 60 + second.unwrap_or(0));
        (hour < 16 && minute < 60).then_some(if sign == '+' { offset } else { -offset })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_day_in_many_forms() {
        let forms = "2026-12-31|20261231|31.12.2026|31. 12. 2026.|31.12.26|2026/12/31|2026.12.31.|31/12/26|31-12-2026|\
            31-DEC-26|31. Dez. 2026|December 31, 2026|20261231235959|2026-12-31T00:00:00+01:00|31.12.2026 24:00:00";
        for text in forms.split('|') {
            assert_eq!(parse(text, Type::Date, false, Some(2026)).as_deref(), Ok("2026-12-31"), "{text}");
        }
        assert_eq!(parse("1/2/47", Type::Date, true, Some(2026)).unwrap(), "1947-01-02");
        assert_eq!(parse("1.2.46", Type::Date, true, Some(2026)).unwrap(), "2046-02-01");
    }

    #[test]
    fn times_become_utc() {
        for (text, canonical) in [
            ("2026-12-31", "2026-12-31 00:00:00"),
            ("31.12.2026 24:00:00", "2027-01-01 00:00:00"),
            ("2026-01-01T00:00:00+01:00", "2025-12-31 23:00:00"),
            ("2026-01-01 10:00:00.120-0330", "2026-01-01 13:30:00.12"),
            ("2026-01-01 10:00:00+02", "2026-01-01 08:00:00"),
            ("20260101102030.1234567", "2026-01-01 10:20:30.123456"),
            ("20260101T102030Z", "2026-01-01 10:20:30"),
            ("1 Jan 2026 12:05 AM", "2026-01-01 00:05:00"),
            ("Jan  1 2026  1:05PM", "2026-01-01 13:05:00"),
            ("00.00.0000 00:00:00", ""),
            ("00000000", ""),
        ] {
            assert_eq!(parse(text, Type::Timestamp, false, Some(2026)).as_deref(), Ok(canonical), "{text}");
        }
    }

    #[test]
    fn impossible_and_unclear_dates_are_errors() {
        let forms = "2026-02-29|0000-01-01|26-12-31|12.31.2026|2026-12|2026-12-31 24:00:01|2026-12-31 10:00 CST|\
            2026-12-31x|9999-12-31 24:00:00|2026-12-31 13:00 PM|2026-12-31 10:00++1|Ju 1 2026|31122026";
        for text in forms.split('|') {
            assert!(parse(text, Type::Timestamp, false, Some(2026)).is_err(), "{text}");
        }
        assert!(parse("46387", Type::Date, false, Some(2026)).unwrap_err().contains("serial number"));
    }
}
