//! Each of SQL Server's values as the text that the server itself would write to a file.

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike};
use compact_str::{ToCompactString, format_compact};
use tiberius::{Column, ColumnData, ColumnType, FromSql};

use crate::error::{Error, Result};
use crate::model::value::{EMPTY, Text, flag_text};
use crate::model::words::quoted;

/// The driver hands `money` over as a float, which tells four decimals apart only below 2 to the 39th.
const EXACT_MONEY: f64 = (1u64 << 39) as f64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    Text,
    Number,
    Float,
}

/// NULL is the empty text.
#[derive(Clone, Debug)]
pub struct Cell {
    pub kind: CellKind,
    pub text: Text,
}

pub fn cell(column: &Column, data: &ColumnData<'static>) -> Result<Cell> {
    use CellKind::{Float, Number};
    let is_money = matches!(column.column_type(), ColumnType::Money | ColumnType::Money4);
    let is_padded = matches!(column.column_type(), ColumnType::BigChar | ColumnType::NChar);
    let (kind, text) = match data {
        ColumnData::U8(Some(number)) => (Number, number.to_compact_string()),
        ColumnData::I16(Some(number)) => (Number, number.to_compact_string()),
        ColumnData::I32(Some(number)) => (Number, number.to_compact_string()),
        ColumnData::I64(Some(number)) => (Number, number.to_compact_string()),
        ColumnData::Bit(Some(flag)) => (Number, flag_text(*flag)),
        ColumnData::Numeric(Some(number)) if number.scale() == 0 => (Number, format_compact!("{}", number.value())),
        ColumnData::Numeric(Some(number)) => (Number, format_compact!("{number}")),
        ColumnData::F64(Some(amount)) if is_money && amount.abs() >= EXACT_MONEY => {
            let name = quoted(column.name());
            return Err(Error::refused(format!("the money column {name} has an amount too large to be read exactly"))
                .hint(format!("convert it in the query, as in CAST({name} AS decimal(19, 4)) AS {name}")));
        }
        ColumnData::F64(Some(amount)) if is_money => (Number, format_compact!("{amount:.4}")),
        ColumnData::F32(Some(number)) => (Float, format_compact!("{number}")),
        ColumnData::F64(Some(number)) => (Float, format_compact!("{number}")),
        ColumnData::String(Some(text)) if is_padded => (CellKind::Text, text.trim_end_matches(' ').into()),
        ColumnData::String(Some(text)) => (CellKind::Text, text.as_ref().into()),
        ColumnData::Guid(Some(id)) => (CellKind::Text, format_compact!("{id:X}")),
        ColumnData::Xml(Some(xml)) => (CellKind::Text, format_compact!("{xml}")),
        ColumnData::Binary(Some(bytes)) => {
            let mut text = Text::const_new("0x");
            text.extend(bytes.iter().map(|byte| format_compact!("{byte:02X}")));
            (CellKind::Text, text)
        }
        _ => {
            let unreadable = |error| Error::environment(format!("cannot read {}: {error}", quoted(column.name())));
            (CellKind::Text, date_or_time(data).map_err(unreadable)?.unwrap_or(EMPTY))
        }
    };
    Ok(Cell { kind, text })
}

/// None for the NULL of any type.
fn date_or_time(data: &ColumnData<'static>) -> tiberius::Result<Option<Text>> {
    let moment = |at: NaiveDateTime, digits| format_compact!("{} {}", at.date(), clock(at.time(), digits));
    Ok(match data {
        ColumnData::Date(Some(_)) => NaiveDate::from_sql(data)?.map(|day| day.to_compact_string()),
        ColumnData::Time(Some(time)) => NaiveTime::from_sql(data)?.map(|at| clock(at, time.scale())),
        ColumnData::SmallDateTime(Some(_)) => NaiveDateTime::from_sql(data)?.map(|at| moment(at, 0)),
        // It counts 300ths of a second, which the server shows rounded to .000, .003 and .007.
        ColumnData::DateTime(Some(_)) => {
            NaiveDateTime::from_sql(data)?.map(|at| moment(at + TimeDelta::microseconds(500), 3))
        }
        ColumnData::DateTime2(Some(value)) => NaiveDateTime::from_sql(data)?.map(|at| moment(at, value.time().scale())),
        ColumnData::DateTimeOffset(Some(value)) => DateTime::<FixedOffset>::from_sql(data)?.map(|at| {
            format_compact!("{} {}", moment(at.naive_local(), value.datetime2().time().scale()), at.offset())
        }),
        _ => None,
    })
}

fn clock(time: NaiveTime, digits: u8) -> Text {
    let mut text =
        format_compact!("{:02}:{:02}:{:02}.{:09}", time.hour(), time.minute(), time.second(), time.nanosecond());
    text.truncate(if digits == 0 { 8 } else { 9 + usize::from(digits) });
    text
}
