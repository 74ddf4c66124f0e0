//! Reads a Parquet file row by row. A row's line is its number.

use std::fs::File;

use chrono::{DateTime, NaiveTime};
use parquet::basic::{LogicalType, TimeUnit};
use parquet::data_type::Decimal;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::schema::types::Type;

use super::{damaged, too_large};
use crate::error::{Error, Result};
use crate::model::value::timestamp_text;
use crate::read::bytes::{SharedFile, unreadable};
use crate::read::contain::without_panic;
use crate::read::table::{Layout, NativeType, RowBuffer, Table, Visit};
use crate::read::{header, limits};

/// As far as gzip can pack. A dictionary can repeat a long text for nothing.
const MOST_GROWTH: u64 = 1000;

pub struct ParquetTable {
    reader: SerializedFileReader<File>,
    size: u64,
    layout: Layout,
}

pub fn open(file: &SharedFile, name: &str) -> Result<ParquetTable> {
    let handle = file.handle().map_err(|error| unreadable(name, &error))?;
    let reader = contained(|| SerializedFileReader::new(handle)).map_err(|error| error.at(name))?;
    let fields = reader.metadata().file_metadata().schema().get_fields();
    if fields.len() > limits::COLUMNS {
        return Err(limits::too_many_columns().at(name));
    }
    for group in reader.metadata().row_groups() {
        let bytes = group.columns().iter().map(|column| column.uncompressed_size().unsigned_abs());
        if bytes.fold(0, u64::saturating_add) > limits::WORKBOOK_BYTES {
            return Err(too_large("a group of rows", limits::WORKBOOK_BYTES).at(name));
        }
    }
    let headers = fields.iter().map(|field| header::tidy(field.name())).collect();
    let layout = Layout { name: name.to_owned(), headers, point_by_default: true, ..Layout::default() };
    Ok(ParquetTable { reader, size: file.size(), layout })
}

fn contained<T>(work: impl FnOnce() -> parquet::errors::Result<T>) -> Result<T> {
    without_panic(work).ok_or_else(|| broken("its data does not fit its types"))?.map_err(broken)
}

fn broken(why: impl std::fmt::Display) -> Error {
    damaged("Parquet file", why)
}

impl Table for ParquetTable {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn scan(&self, visit: &mut Visit<'_>) -> Result<Vec<String>> {
        let about = self.reader.metadata().file_metadata();
        let count = about.num_rows().unsigned_abs();
        let mut rows = contained(|| self.reader.get_row_iter(None)).map_err(|error| error.at(&self.layout.name))?;
        let limit = limits::WORKBOOK_BYTES.max(self.size.saturating_mul(MOST_GROWTH));
        let mut unpacked = 0;
        let mut buffer = RowBuffer::default();
        for line in 1.. {
            let here = |error: Error| error.at(self.layout.place(line));
            let fields = match contained(|| rows.next().transpose()).map_err(here)? {
                Some(fields) if line <= count => fields,
                None if line > count => break,
                _ => return Err(here(broken("it does not have its stated number of rows"))),
            };
            buffer.clear();
            for ((_, field), column) in fields.get_column_iter().zip(about.schema().get_fields()) {
                push(&mut buffer, field, column);
                if buffer.bytes() > limits::ROW_BYTES {
                    return Err(here(limits::row_too_long()));
                }
            }
            unpacked += (buffer.bytes() + buffer.width() + 1) as u64;
            if unpacked > limit {
                return Err(here(too_large("the unpacked rows", limit)));
            }
            let row = buffer.row(line, self.size.saturating_mul(line) / count);
            row.check_size().map_err(here)?;
            if !row.is_blank() && visit(&row)?.is_break() {
                break;
            }
        }
        Ok(vec!["Parquet".to_owned()])
    }
}

fn push(buffer: &mut RowBuffer, field: &Field, column: &Type) {
    // The row API knows neither nanoseconds nor whether a timestamp is in UTC.
    let (in_nanos, zone) = match column.get_basic_info().logical_type_ref() {
        Some(LogicalType::Timestamp(kind)) => {
            (matches!(kind.unit, TimeUnit::NANOS), if kind.is_adjusted_to_u_t_c { "Z" } else { "" })
        }
        _ => (false, ""),
    };
    let moment = |time: Option<DateTime<chrono::Utc>>| {
        (NativeType::Date, time.map(|time| format!("{}{zone}", timestamp_text(time.naive_utc()))))
    };
    let clock = |micros: i64| {
        let time = NaiveTime::MIN + chrono::TimeDelta::microseconds(micros);
        (NativeType::Date, Some(time.to_string()))
    };
    let (native_type, text) = match field {
        Field::Null => return buffer.push(NativeType::Text, ""),
        Field::Str(text) => return buffer.push(NativeType::Text, text),
        Field::Bool(flag) => return buffer.push(NativeType::Text, flag),
        Field::Float(number) => return buffer.push(NativeType::Float, number),
        Field::Double(number) => return buffer.push(NativeType::Float, number),
        Field::Float16(number) => return buffer.push(NativeType::Float, number),
        Field::Long(nanos) if in_nanos => moment(Some(DateTime::from_timestamp_nanos(*nanos))),
        Field::Byte(_) | Field::Short(_) | Field::Int(_) | Field::Long(_) => {
            return buffer.push(NativeType::Number, field);
        }
        Field::UByte(_) | Field::UShort(_) | Field::UInt(_) | Field::ULong(_) => {
            return buffer.push(NativeType::Number, field);
        }
        Field::Decimal(number) => (NativeType::Number, decimal_text(number)),
        Field::Bytes(bytes) => (NativeType::Text, str::from_utf8(bytes.data()).ok().map(str::to_owned)),
        Field::Date(days) => {
            let time = DateTime::from_timestamp(i64::from(*days) * 86_400, 0);
            (NativeType::Date, time.map(|time| time.date_naive().to_string()))
        }
        Field::TimeMillis(millis) => clock(i64::from(*millis) * 1000),
        Field::TimeMicros(micros) => clock(*micros),
        Field::TimestampMillis(millis) => moment(DateTime::from_timestamp_millis(*millis)),
        Field::TimestampMicros(micros) => moment(DateTime::from_timestamp_micros(*micros)),
        Field::Group(_) | Field::ListInternal(_) | Field::MapInternal(_) => (NativeType::Broken, None),
    };
    match text {
        Some(text) => buffer.push(native_type, text),
        None => buffer.push(NativeType::Broken, "(not a plain value)"),
    }
}

fn decimal_text(number: &Decimal) -> Option<String> {
    let sign = -i128::from(*number.data().first()? >= 0x80);
    let units = number.data().iter().try_fold(sign, |sum, byte| sum.checked_mul(256)?.checked_add((*byte).into()))?;
    let scale = usize::from(u8::try_from(number.scale()).ok()?);
    let digits = format!("{:01$}", units.unsigned_abs(), scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    Some(format!("{}{whole}{}{fraction}", if units < 0 { "-" } else { "" }, if scale > 0 { "." } else { "" }))
}
