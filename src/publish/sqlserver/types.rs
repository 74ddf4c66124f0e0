//! The type that a column has in SQL Server, and how it grows so that no value is cut or rounded.

use std::fmt;

use crate::db::SqlType;
use crate::model::value::{Text, Type, parse_timestamp};
use crate::model::words::grouped;
use crate::publish::target::TargetColumn;

/// For keybridge's own text, whatever the database's collation is.
pub const BY_BYTES: &str = "COLLATE Latin1_General_BIN2";
/// Lengths count UTF-16 units. This many fill the 1,700 bytes of a nonclustered index's key.
pub const KEY_LENGTH: usize = 850;
/// The server reserves a query's memory by the declared lengths, so a column starts short.
const FIRST_LENGTH: usize = 255;
const LONGEST_BELOW_MAX: usize = 4000;
pub const DIGITS: usize = 38;
const FIRST_SCALE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServerType {
    /// Without a length, it is `nvarchar(max)`.
    Text {
        length: Option<usize>,
    },
    Decimal {
        scale: usize,
    },
    Fixed(&'static str),
}

impl ServerType {
    pub fn first(kind: SqlType) -> Self {
        match kind {
            SqlType::Code | SqlType::Text | SqlType::Padded => Self::Text { length: Some(FIRST_LENGTH) },
            SqlType::Decimal => Self::Decimal { scale: FIRST_SCALE },
            SqlType::Smallint => Self::Fixed("smallint"),
            SqlType::Integer => Self::Fixed("int"),
            SqlType::Bigint => Self::Fixed("bigint"),
            SqlType::Date => Self::Fixed("date"),
            SqlType::Timestamp => Self::Fixed("datetime2(6)"),
        }
    }

    /// This type, or the next that has the room. It never shrinks.
    pub fn grown(self, room: Room, is_key: bool) -> Self {
        match self {
            Self::Text { length: Some(length) } if length < room.length => {
                let steps = [FIRST_LENGTH, if is_key { KEY_LENGTH } else { LONGEST_BELOW_MAX }];
                Self::Text { length: steps.into_iter().find(|step| *step >= room.length) }
            }
            Self::Decimal { scale } => Self::Decimal { scale: scale.max(room.decimals) },
            fitting => fitting,
        }
    }
}

impl fmt::Display for ServerType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text { length: Some(length) } => write!(out, "nvarchar({length})"),
            Self::Text { length: None } => out.write_str("nvarchar(max)"),
            Self::Decimal { scale } => write!(out, "decimal({DIGITS}, {scale})"),
            Self::Fixed(name) => out.write_str(name),
        }
    }
}

/// What the values of a column need.
#[derive(Clone, Copy, Debug, Default)]
pub struct Room {
    pub length: usize,
    pub whole_digits: usize,
    pub decimals: usize,
}

impl Room {
    /// Makes room for a value, or completes a sentence on why SQL Server cannot hold it. An adopted table may hold anything.
    pub fn admit(&mut self, column: &TargetColumn, value: &str) -> Result<(), String> {
        let (fits, wanted) = match column.kind {
            _ if value.is_empty() => return Ok(()),
            SqlType::Code | SqlType::Text | SqlType::Padded => return self.admit_text(value, column.is_key),
            SqlType::Decimal => (self.admit_decimal(value), "a number of at most 38 digits"),
            SqlType::Smallint => (value.parse::<i16>().is_ok(), "a smallint"),
            SqlType::Integer => (value.parse::<i32>().is_ok(), "an int"),
            SqlType::Bigint => (value.parse::<i64>().is_ok(), "a bigint"),
            SqlType::Date => (Type::Date.is_canonical(value) && !value.starts_with("0000"), "a date"),
            SqlType::Timestamp => {
                let is_to_the_microsecond = value.len() <= "2026-12-31 23:59:59.999999".len();
                (parse_timestamp(value).is_some() && is_to_the_microsecond && !value.starts_with("0000"), "a timestamp")
            }
        };
        if fits { Ok(()) } else { Err(format!("is not {wanted}")) }
    }

    fn admit_text(&mut self, value: &str, is_key: bool) -> Result<(), String> {
        // No text has more UTF-16 units than UTF-8 bytes.
        if value.len() > self.length {
            self.length = self.length.max(value.encode_utf16().count());
        }
        if is_key && self.length > KEY_LENGTH {
            let length = grouped(self.length);
            return Err(format!(
                "is too long for a key: it has {length} characters, and SQL Server indexes {KEY_LENGTH}"
            ));
        }
        Ok(())
    }

    pub fn admit_decimal(&mut self, value: &str) -> bool {
        let digits = value.strip_prefix('-').unwrap_or(value);
        let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
        self.whole_digits = self.whole_digits.max(whole.trim_start_matches('0').len());
        self.decimals = self.decimals.max(decimals.trim_end_matches('0').len());
        let is_number = !whole.is_empty() && whole.bytes().chain(decimals.bytes()).all(|byte| byte.is_ascii_digit());
        is_number && whole.trim_start_matches('0').len() + decimals.len() <= DIGITS
    }
}

/// The server fills a fraction up with zeros.
pub fn canonical(column: &TargetColumn, text: &str) -> Text {
    match column.kind {
        SqlType::Decimal | SqlType::Timestamp if text.contains('.') => {
            text.trim_end_matches('0').trim_end_matches('.').into()
        }
        _ => text.into(),
    }
}
