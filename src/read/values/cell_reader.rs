//! Reads the cells of one table. Where a value reads two ways, it searches the other rows for a proof.

use std::ops::ControlFlow;

use super::convention::{self, Convention};
use super::id::{self, LongIds};
use super::single::{fitting, flag, unambiguous_value};
use super::{date, number, zones};
use crate::error::{Error, Result};
use crate::model::value::{EMPTY, Text, Type, set_text, trim};
use crate::model::words::counted;
use crate::read::input::{Cell, Wanted};
use crate::read::options::ReadOptions;
use crate::read::table::{NativeType, RawRow, RowFlaw, Table};
use crate::read::unpivot::Unpivot;

/// Why a cell has no value.
pub enum CellError {
    /// Completes a sentence about the cell.
    Fault(std::borrow::Cow<'static, str>),
    Refusal(Box<Error>),
}

impl From<&'static str> for CellError {
    fn from(why: &'static str) -> Self {
        CellError::Fault(why.into())
    }
}

impl From<Error> for CellError {
    fn from(error: Error) -> Self {
        CellError::Refusal(Box::new(error))
    }
}

/// Where a wanted column stands in the table, and how it is read.
#[derive(Clone, Copy)]
pub struct PlacedColumn {
    pub position: usize,
    pub cell: Cell,
}

pub struct CellReader<'a> {
    table: &'a dyn Table,
    options: &'a ReadOptions,
    /// One per wanted column; None where the table lacks it.
    columns: Vec<Option<PlacedColumn>>,
    /// Each place that a wanted column is read from. An unpivoted one has several.
    surveyed: Vec<(usize, PlacedColumn)>,
    /// Per wanted column, the texts that mean NULL.
    nulls: Vec<Vec<&'a str>>,
    decimal_mark: Convention,
    date_order: Convention,
    long_ids: LongIds,
    /// Per wanted column, once it is known: whether any of its IDs vouches for those such as `250.0`.
    has_true_points: Vec<Option<bool>>,
    /// How often an ID could be judged only by the others.
    doubtful_ids: u64,
    /// The first code that stood beside an amount.
    currency: Option<Text>,
    surveyed_to_end: bool,
}

impl<'a> CellReader<'a> {
    /// `positions` says where each wanted column stands.
    pub fn new(
        table: &'a dyn Table,
        wanted: &'a [Wanted],
        positions: &[Option<usize>],
        unpivot: Option<&Unpivot>,
        options: &'a ReadOptions,
    ) -> Self {
        let mut columns = Vec::new();
        for (position, column) in positions.iter().zip(wanted) {
            columns.push(position.map(|position| PlacedColumn { position, cell: column.cell }));
        }
        let mut surveyed: Vec<_> =
            columns.iter().enumerate().filter_map(|(at, placed)| Some((at, (*placed)?))).collect();
        if let Some(Unpivot { takers, columns }) = unpivot {
            for &taker in takers {
                let cell = wanted[taker].cell;
                surveyed.extend(columns.iter().map(|column| (taker, PlacedColumn { position: column.position, cell })));
            }
        }
        Self {
            table,
            options,
            columns,
            surveyed,
            nulls: wanted.iter().map(|column| column.null_texts(options)).collect(),
            decimal_mark: Convention::decimal_mark(options, table.layout()),
            date_order: Convention::date_order(options),
            long_ids: LongIds::default(),
            has_true_points: vec![None; wanted.len()],
            doubtful_ids: 0,
            currency: None,
            surveyed_to_end: false,
        }
    }

    #[inline]
    pub fn column(&self, wanted: usize) -> Option<PlacedColumn> {
        self.columns[wanted]
    }

    pub fn place(&mut self, wanted: usize, column: Option<PlacedColumn>) {
        self.columns[wanted] = column;
    }

    /// Each wanted column, with each place that it is read from.
    pub fn places(&self) -> &[(usize, PlacedColumn)] {
        &self.surveyed
    }

    /// The decimal marks and date orders that were stated or met, as phrases for the summary.
    pub fn conventions_used(&self) -> impl Iterator<Item = String> {
        self.decimal_mark.used().chain(self.date_order.used())
    }

    /// What the values so far have settled for the whole table.
    pub fn conventions(&self) -> String {
        format!("{:?} {:?} {:?}", self.decimal_mark.state(), self.date_order.state(), self.currency)
    }

    /// Changes with each row that settles a convention, or that has an ID which only the other rows can vouch for.
    #[inline]
    pub fn lessons(&self) -> ([bool; 4], [bool; 4], bool, u64) {
        (self.decimal_mark.state(), self.date_order.state(), self.currency.is_some(), self.doubtful_ids)
    }

    /// Why the row as a whole is not data, if it is not.
    #[inline]
    pub fn row_fault(&self, row: &RawRow<'_>) -> Option<String> {
        let layout = self.table.layout();
        match row.flaw {
            Some(RowFlaw::FieldCount) => {
                let found = row.spans.len();
                let expected = layout.headers.len();
                let cause = if found > expected { "; a value that holds the separator needs quotes" } else { "" };
                Some(format!("the row has {}, but the header has {expected}{cause}", counted(found as u64, "field")))
            }
            Some(RowFlaw::Misaligned) => Some("the row's columns do not line up with the list's header".into()),
            Some(RowFlaw::Starred) => {
                Some("the row starts with a star and may be a subtotal; export the list without totals".into())
            }
            None => None,
        }
    }

    #[inline]
    pub fn is_null(&self, column: usize, text: &str) -> bool {
        self.nulls[column].iter().any(|null| *null == trim(text))
    }

    /// `value` comes empty, and stays so after a fault.
    #[inline]
    pub fn read(
        &mut self,
        column: usize,
        text: &str,
        native_type: NativeType,
        cell: Cell,
        line: u64,
        value: &mut Text,
    ) -> Result<(), CellError> {
        let text = if cell == Cell::Typed(Type::Text) { text } else { trim(text) };
        if text.is_empty() {
            return Ok(());
        }
        match cell {
            _ if native_type == NativeType::Broken => {
                return Err("is an error value or binary data, not a usable value".into());
            }
            _ if native_type == NativeType::Uncomputed => {
                return Err("is a formula without a stored result; open the file in a spreadsheet and save it".into());
            }
            Cell::Typed(Type::Text) | Cell::Trimmed => set_text(value, text),
            Cell::Id => set_text(value, self.id(column, text, native_type)?),
            Cell::Typed(Type::Boolean) => *value = flag(text)?,
            Cell::Typed(Type::Date) if date::is_plain(text) => set_text(value, text),
            Cell::Typed(Type::Date) => {
                *value = date::from_sap(text).map_or_else(|| self.by_convention(text, Type::Date, line), Ok)?;
            }
            Cell::Typed(Type::Timestamp) if self.options.zone.is_some() => {
                let local = self.by_convention(text, Type::Timestamp, line)?;
                *value = zones::to_utc(local, text, self.options.stated_zone())
                    .map_err(|why| CellError::Fault(why.into()))?;
            }
            Cell::Typed(Type::Timestamp) if date::is_plain_timestamp(text) => set_text(value, text),
            Cell::Typed(Type::Timestamp) => *value = self.by_convention(text, Type::Timestamp, line)?,
            Cell::Typed(kind) => *value = fitting(self.number(text, native_type, kind, line)?, kind)?,
        }
        Ok(())
    }

    fn number(&mut self, text: &str, native_type: NativeType, kind: Type, line: u64) -> Result<Text, CellError> {
        match native_type {
            NativeType::Date => Err("is a date cell: a spreadsheet took the number for a date".into()),
            NativeType::Float if kind == Type::Integer && text.len() > 15 && !text.contains('.') => {
                id::damage(text, native_type).map_or_else(|| Ok(text.into()), |why| Err(why.into()))
            }
            NativeType::Number | NativeType::Float => Ok(number::parse(text, false)?),
            _ => match number::plain(text, if self.decimal_mark.leans_second_way() { b',' } else { b'.' }) {
                Some((plain, decimals)) if decimals == 0 || self.decimal_mark.is_settled(decimals == 3) => Ok(plain),
                _ => self.check_currency(text).and_then(|()| self.by_convention(text, kind, line)),
            },
        }
    }

    /// The code is not stored, so amounts in a second currency would be added to those in the first.
    fn check_currency(&mut self, text: &str) -> Result<(), CellError> {
        let Some((code, _)) = number::split_currency_code(text.trim_start_matches(['-', '('])) else { return Ok(()) };
        match self.currency.get_or_insert_with(|| code.into()) {
            first if first == code => Ok(()),
            first => Err(CellError::Fault(format!("is in {code}, and the amounts before it are in {first}").into())),
        }
    }

    fn id<'t>(&mut self, column: usize, written: &'t str, native_type: NativeType) -> Result<&'t str, CellError> {
        let text = id::unwrapped(written);
        let typed_by_input = !matches!(native_type, NativeType::Untyped | NativeType::Text);
        if self.options.trust_ids && !typed_by_input {
            return Ok(text);
        }
        if let Some(why) = id::damage(text, native_type) {
            return Err(why.into());
        }
        if native_type == NativeType::Untyped && id::may_be_cut(text) {
            self.doubtful_ids += 1;
            if !self.long_ids.are_intact() {
                self.survey(|reader| reader.long_ids.are_intact())?;
            }
            if self.long_ids.are_cut() {
                return Err(id::LOST_DIGITS.into());
            }
        }
        if !typed_by_input && id::whole_of(written).is_some() {
            self.doubtful_ids += 1;
            if !self.has_true_points(column)? {
                return Err(id::MADE_DECIMAL.into());
            }
        }
        Ok(text)
    }

    fn has_true_points(&mut self, column: usize) -> Result<bool> {
        if let Some(known) = self.has_true_points[column] {
            return Ok(known);
        }
        let mut found = false;
        self.table.scan(&mut |row| {
            let mut places = self.surveyed.iter().filter(|(wanted, _)| *wanted == column && row.flaw.is_none());
            found = places.any(|(_, placed)| id::has_true_point(trim(row.cell(placed.position))));
            Ok(if found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(*self.has_true_points[column].insert(found))
    }

    fn convention(&mut self, kind: Type) -> &mut Convention {
        if matches!(kind, Type::Date | Type::Timestamp) { &mut self.date_order } else { &mut self.decimal_mark }
    }

    fn by_convention(&mut self, text: &str, kind: Type, line: u64) -> Result<Text, CellError> {
        let layout = self.table.layout();
        let this_year = self.options.this_year;
        let convention = self.convention(kind);
        if let Some(way) = convention.stated() {
            return convention::parse(text, kind, way, this_year).map_err(|why| {
                match convention::parse(text, kind, !way, this_year) {
                    Ok(_) => CellError::Fault(convention.contradiction().into()),
                    Err(_) => why.into(),
                }
            });
        }
        let readings = convention::readings(text, kind, this_year);
        convention.note(text, &readings, line);
        convention.check(layout)?;
        match convention::agreed(readings) {
            Ok(value) => Ok(value?),
            Err(values) => {
                if !convention.has_proof() {
                    self.survey(|reader| reader.convention(kind).has_proof())?;
                }
                Ok(self.convention(kind).choose(text, values, line, layout)?)
            }
        }
    }

    /// Takes from a faulty row what is beyond doubt. Its cells may be shifted, so they prove and refuse nothing.
    pub fn salvage(&self, text: &str, cell: Cell, value: &mut Text) {
        *value = match cell {
            Cell::Typed(Type::Timestamp) => unambiguous_value(text, Type::Timestamp, self.options.this_year)
                .and_then(|local| zones::to_utc(local, trim(text), self.options.stated_zone()))
                .unwrap_or_default(),
            Cell::Typed(kind) => unambiguous_value(text, kind, self.options.this_year).unwrap_or_default(),
            Cell::Id if id::damage(trim(text), NativeType::Untyped).is_some() => EMPTY,
            Cell::Id => id::unwrapped(trim(text)).into(),
            Cell::Trimmed => trim(text).into(),
        };
    }

    /// Walks the table a second time, only as far as it takes to be `settled`.
    fn survey(&mut self, settled: impl Fn(&mut Self) -> bool) -> Result<()> {
        if self.surveyed_to_end {
            return Ok(());
        }
        let table = self.table;
        table.scan(&mut |row| {
            if self.row_fault(row).is_none() {
                self.note(row);
            }
            Ok(if settled(self) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        self.surveyed_to_end = !settled(self);
        Ok(())
    }

    fn note(&mut self, row: &RawRow<'_>) {
        for at in 0..self.surveyed.len() {
            let (column, PlacedColumn { position, cell }) = self.surveyed[at];
            let text = trim(row.cell(position));
            match cell {
                _ if !matches!(row.native_type(position), NativeType::Untyped | NativeType::Text)
                    || self.is_null(column, text) => {}
                Cell::Id => self.long_ids.note(id::unwrapped(text)),
                Cell::Trimmed | Cell::Typed(Type::Text | Type::Boolean) => {}
                Cell::Typed(_) if number::all_digits(text) || date::is_plain(text) => {}
                Cell::Typed(kind) => {
                    let readings = convention::readings(text, kind, self.options.this_year);
                    self.convention(kind).note(text, &readings, row.line);
                }
            }
        }
    }
}
