//! One column's type in Parquet, as its values call for it, and those values in that type.

use bytes::Bytes;
use parquet::basic::{LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::data_type::{BoolType, ByteArrayType, DataType, FixedLenByteArrayType, Int32Type, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::writer::SerializedColumnWriter;
use parquet::schema::types::Type as Schema;

use super::spool::BlockCells;
use crate::model::value::{Text, Type, parse_date, parse_timestamp};
use crate::model::words::quoted;

/// Readers take a decimal of more digits for a floating-point number, or refuse it.
const DIGITS: usize = 38;
/// Money fits, so that most columns have the same type in every file.
const LEAST_SCALE: usize = 4;
const CELLS_AT_ONCE: usize = 4096;

pub struct Column {
    name: Text,
    declared: Type,
    whole_digits: usize,
    decimals: usize,
    /// The first value that is not of the declared type, as a rejected row may have.
    stray: Option<Text>,
}

impl Column {
    pub fn new(name: Text, declared: Type) -> Self {
        Self { name, declared, whole_digits: 0, decimals: 0, stray: None }
    }

    pub fn admit(&mut self, value: &str) {
        let fits = match self.declared {
            _ if value.is_empty() => true,
            Type::Text => true,
            Type::Decimal => digits(value).is_some_and(|(whole, fraction)| {
                self.whole_digits = self.whole_digits.max(whole.trim_start_matches('0').len());
                self.decimals = self.decimals.max(fraction.len());
                true
            }),
            kind => kind.is_canonical(value),
        };
        if !fits && self.stray.is_none() {
            self.stray = Some(value.into());
        }
    }

    pub fn misfit(&self) -> Option<String> {
        let Self { name, declared, whole_digits, decimals, stray } = self;
        match stray {
            Some(value) => Some(format!("{name} holds {}, which is no {declared}", quoted(value))),
            None => (whole_digits + decimals > DIGITS).then(|| {
                format!(
                    "{name} needs {whole_digits} digits before the point and {decimals} after it, \
                     and a decimal column has {DIGITS} in all"
                )
            }),
        }
    }

    fn kind(&self) -> Type {
        if self.misfit().is_some() { Type::Text } else { self.declared }
    }

    fn scale(&self) -> usize {
        self.decimals.max(LEAST_SCALE).min(DIGITS.saturating_sub(self.whole_digits))
    }

    pub fn field(&self) -> Result<Schema> {
        let of = |physical, logical| Schema::primitive_type_builder(&self.name, physical).with_logical_type(logical);
        let (precision, scale) = (DIGITS as i32, self.scale() as i32);
        let field = match self.kind() {
            Type::Text => of(Physical::BYTE_ARRAY, Some(LogicalType::String)),
            Type::Integer => of(Physical::INT64, None),
            Type::Boolean => of(Physical::BOOLEAN, None),
            Type::Date => of(Physical::INT32, Some(LogicalType::Date)),
            // Without a zone, as in the warehouse. A reader would shift one with a zone, and with it some days.
            Type::Timestamp => of(Physical::INT64, Some(LogicalType::timestamp(false, TimeUnit::MICROS))),
            Type::Decimal => of(Physical::FIXED_LEN_BYTE_ARRAY, Some(LogicalType::decimal(scale, precision)))
                .with_length(size_of::<i128>() as i32)
                .with_precision(precision)
                .with_scale(scale),
        };
        field.with_repetition(Repetition::OPTIONAL).build()
    }

    /// The cells must have been admitted.
    pub fn write(&self, cells: BlockCells, chunk: &mut SerializedColumnWriter<'_>) -> Result<()> {
        fn parsed<T>(parse: impl Fn(&str) -> Option<T>) -> impl Fn(Bytes) -> Option<T> {
            move |cell| parse(str::from_utf8(&cell).ok()?)
        }
        let scale = self.scale();
        match self.kind() {
            Type::Text => write_as::<ByteArrayType>(cells, chunk, |cell| Some(cell.into())),
            Type::Integer => write_as::<Int64Type>(cells, chunk, parsed(|cell| cell.parse().ok())),
            Type::Boolean => write_as::<BoolType>(cells, chunk, parsed(|cell| Some(cell == "1"))),
            Type::Date => write_as::<Int32Type>(cells, chunk, parsed(|cell| Some(parse_date(cell)?.to_epoch_days()))),
            Type::Timestamp => {
                let micros = |cell: &str| Some(parse_timestamp(cell)?.and_utc().timestamp_micros());
                write_as::<Int64Type>(cells, chunk, parsed(micros))
            }
            Type::Decimal => {
                let bytes = |cell: &str| Some(units(cell, scale)?.to_be_bytes().to_vec().into());
                write_as::<FixedLenByteArrayType>(cells, chunk, parsed(bytes))
            }
        }
    }
}

fn write_as<T: DataType>(
    mut cells: BlockCells,
    chunk: &mut SerializedColumnWriter<'_>,
    convert: impl Fn(Bytes) -> Option<T::T>,
) -> Result<()> {
    let (mut values, mut is_filled) = (Vec::new(), Vec::new());
    loop {
        for cell in cells.by_ref().take(CELLS_AT_ONCE) {
            is_filled.push(i16::from(!cell.is_empty()));
            if !cell.is_empty() {
                values.push(convert(cell).ok_or_else(|| ParquetError::General("a value lost its type".into()))?);
            }
        }
        if is_filled.is_empty() {
            return Ok(());
        }
        chunk.typed::<T>().write_batch(&values, Some(&is_filled), None)?;
        values.clear();
        is_filled.clear();
    }
}

/// Before and after the point. By its text, since an adopted table's numbers may have more digits than ours.
fn digits(number: &str) -> Option<(&str, &str)> {
    let unsigned = number.strip_prefix('-').unwrap_or(number);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let is_number = !whole.is_empty() && whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    is_number.then(|| (whole, fraction.trim_end_matches('0')))
}

/// The number times ten to the power of `scale`.
fn units(number: &str, scale: usize) -> Option<i128> {
    let (whole, fraction) = digits(number)?;
    let zeros = std::iter::repeat_n(b'0', scale.checked_sub(fraction.len())?);
    let mut all = whole.bytes().chain(fraction.bytes()).chain(zeros);
    let units = all.try_fold(0i128, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()))?;
    Some(if number.starts_with('-') { -units } else { units })
}
