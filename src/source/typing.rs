//! Untyped cells become canonical values. Where one reads two ways, the rest of the input is searched for proof.

use std::ops::ControlFlow;

use super::convention::{self, Convention};
use super::id::{self, LongIds};
use super::table::{Flaw, Origin, Row, Table, trim};
use super::{Cell, Fault, ReadOptions, Record, Wanted, date, header, list, number};
use crate::error::{Error, Result};
use crate::model::value::{EMPTY, Text, Type, flag_text};
use crate::model::words::{counted, quoted};

const HOLDS_NUL: &str = "holds a NUL character, which PostgreSQL cannot store";

/// One value typed into a form or on the command line, in canonical form. An ambiguous one is an error.
pub fn typed_value(text: &str, kind: Type) -> Result<Text, String> {
    unambiguous_value(text, kind, None)
}

fn unambiguous_value(text: &str, kind: Type, this_year: Option<i32>) -> Result<Text, String> {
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

fn fitting(value: Text, kind: Type) -> Result<Text, &'static str> {
    if kind == Type::Integer {
        number::check_integer(&value)?;
    }
    Ok(value)
}

fn flag(text: &str) -> Result<Text, &'static str> {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_among(&["1", "x", "true", "t", "yes", "y", "wahr", "ja", "j", "vrai", "oui"]) {
        Ok(flag_text(true))
    } else if is_among(&["0", "-", "false", "f", "no", "n", "falsch", "nein", "faux", "non"]) {
        Ok(flag_text(false))
    } else {
        Err("is not a yes or no, such as true, false, 1, 0 or X")
    }
}

/// Why a cell has no value.
enum Stop {
    /// Completes a sentence about the cell.
    Fault(std::borrow::Cow<'static, str>),
    Refusal(Box<Error>),
}

impl From<&'static str> for Stop {
    fn from(why: &'static str) -> Self {
        Stop::Fault(why.into())
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Stop::Refusal(Box::new(error))
    }
}

/// Turns the rows of one table into records.
pub struct Typer<'a> {
    cells: CellReader<'a>,
    present: Vec<bool>,
    unread_remark: Option<String>,
    unread_positions: Vec<usize>,
    values: Vec<Text>,
    faults: Vec<Fault>,
}

impl<'a> Typer<'a> {
    pub fn new(table: &'a dyn Table, wanted: &'a [Wanted], options: &'a ReadOptions) -> Result<Self> {
        let layout = table.layout();
        let positions = header::positions(layout, wanted)?;
        Ok(Self {
            present: positions.iter().map(Option::is_some).collect(),
            unread_remark: header::unread(layout, &positions),
            unread_positions: (0..layout.headers.len()).filter(|at| !positions.contains(&Some(*at))).collect(),
            values: vec![EMPTY; wanted.len()],
            faults: Vec::new(),
            cells: CellReader {
                table,
                options,
                columns: positions.iter().zip(wanted).map(|(at, wanted)| at.map(|at| (at, wanted.cell))).collect(),
                nulls: wanted.iter().map(|column| null_texts(column, options)).collect(),
                has_numbers: positions.iter().zip(wanted).any(|(at, wanted)| {
                    at.is_some() && matches!(wanted.cell, Cell::Typed(Type::Decimal | Type::Integer))
                }),
                mark: Convention::decimal_mark(options, layout),
                order: Convention::date_order(options),
                long_ids: LongIds::default(),
                surveyed_to_end: false,
            },
        })
    }

    pub fn record<'r>(&'r mut self, row: &'r Row<'r>) -> Result<Record<'r>> {
        self.faults.clear();
        let row_fault = self.cells.row_fault(row);
        let sound = row_fault.is_none();
        if let Some(message) = row_fault {
            self.faults.push(Fault { column: None, raw: row.whole_text(), message });
        }
        let has_nul = memchr::memchr(0, row.text.as_bytes()).is_some();
        for (column, value) in self.values.iter_mut().enumerate() {
            value.clear();
            let Some((position, cell)) = self.cells.columns[column] else { continue };
            let (text, origin) = (row.cell(position), row.origin(position));
            let outcome = if has_nul && text.contains('\0') {
                Err(HOLDS_NUL.into())
            } else if self.cells.is_null(column, text) {
                Ok(())
            } else if sound {
                self.cells.read(text, origin, cell, row.line, value)
            } else {
                self.cells.salvage(text, cell, value);
                Ok(())
            };
            match outcome {
                Ok(()) => {}
                Err(Stop::Refusal(error)) => return Err(*error),
                Err(Stop::Fault(why)) => self.faults.push(Fault {
                    column: Some(column),
                    raw: text.replace('\0', "␀"),
                    message: format!("{} {why}", quoted(trim(text))),
                }),
            }
        }
        Ok(Record {
            part: 0,
            line: row.line,
            values: &mut self.values,
            present: &self.present,
            faults: &self.faults,
            progress: (row.progress, 0),
            row,
            headers: &self.cells.table.layout().headers,
            unread: &self.unread_positions,
        })
    }

    /// Phrases for the summary.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        self.cells.mark.used().chain(self.cells.order.used()).chain(self.unread_remark.clone())
    }

    pub fn into_present(self) -> Vec<bool> {
        self.present
    }
}

fn null_texts<'a>(column: &'a Wanted, options: &'a ReadOptions) -> Vec<&'a str> {
    let in_every_column = options.null.iter().map(|text| trim(text));
    in_every_column.chain(column.null.iter().map(|text| trim(text))).collect()
}

struct CellReader<'a> {
    table: &'a dyn Table,
    options: &'a ReadOptions,
    /// Per wanted column, where it stands and how it is read.
    columns: Vec<Option<(usize, Cell)>>,
    /// Per wanted column, the texts that mean NULL.
    nulls: Vec<Vec<&'a str>>,
    has_numbers: bool,
    mark: Convention,
    order: Convention,
    long_ids: LongIds,
    surveyed_to_end: bool,
}

impl CellReader<'_> {
    fn row_fault(&self, row: &Row<'_>) -> Option<String> {
        let layout = self.table.layout();
        match row.flaw {
            Some(Flaw::FieldCount) => {
                let (found, expected) = (row.spans.len(), layout.headers.len());
                let cause = if found > expected { "; a value that holds the separator needs quotes" } else { "" };
                Some(format!("the row has {}, but the header has {expected}{cause}", counted(found as u64, "field")))
            }
            Some(Flaw::Misaligned) => Some("the row's columns do not line up with the list's header".into()),
            Some(Flaw::Starred) => {
                Some("the row starts with a star and may be a subtotal; export the list without totals".into())
            }
            None if self.has_numbers && layout.may_hold_totals && list::is_labelled_total(row) => {
                Some("the row looks like a totals row, which would count everything twice; remove it".into())
            }
            None => None,
        }
    }

    fn is_null(&self, column: usize, text: &str) -> bool {
        self.nulls[column].iter().any(|null| *null == trim(text))
    }

    /// `value` comes empty, and stays so after a fault.
    #[inline]
    fn read(&mut self, text: &str, origin: Origin, cell: Cell, line: u64, value: &mut Text) -> Result<(), Stop> {
        let text = if cell == Cell::Typed(Type::Text) { text } else { trim(text) };
        if text.is_empty() {
            return Ok(());
        }
        match cell {
            _ if origin == Origin::Broken => return Err("is an error value or binary data, not a usable value".into()),
            Cell::Typed(Type::Text) | Cell::Trimmed => value.push_str(text),
            Cell::Id => value.push_str(self.id(text, origin)?),
            Cell::Typed(Type::Boolean) => *value = flag(text)?,
            Cell::Typed(Type::Date) if date::is_plain(text) => value.push_str(text),
            Cell::Typed(Type::Date) => {
                *value = date::from_sap(text).map_or_else(|| self.by_convention(text, Type::Date, line), Ok)?;
            }
            Cell::Typed(Type::Timestamp) if date::is_plain_timestamp(text) => value.push_str(text),
            Cell::Typed(Type::Timestamp) => *value = self.by_convention(text, Type::Timestamp, line)?,
            Cell::Typed(kind) => *value = fitting(self.number(text, origin, kind, line)?, kind)?,
        }
        Ok(())
    }

    fn number(&mut self, text: &str, origin: Origin, kind: Type, line: u64) -> Result<Text, Stop> {
        match origin {
            Origin::Moment => Err("is a date cell: a spreadsheet took the number for a date".into()),
            Origin::Float if kind == Type::Integer && text.len() > 15 && !text.contains('.') => {
                id::damage(text, origin).map_or_else(|| Ok(text.into()), |why| Err(why.into()))
            }
            Origin::Number | Origin::Float => Ok(number::parse(text, false)?),
            _ => match number::plain(text, if self.mark.leans_second_way() { b',' } else { b'.' }) {
                Some((plain, decimals)) if decimals == 0 || self.mark.is_settled(decimals == 3) => Ok(plain),
                _ => self.by_convention(text, kind, line),
            },
        }
    }

    fn id<'t>(&mut self, text: &'t str, origin: Origin) -> Result<&'t str, Stop> {
        let text = id::unwrapped(text);
        let typed_by_input = !matches!(origin, Origin::Written | Origin::Text);
        if self.options.trust_ids && !typed_by_input {
            return Ok(text);
        }
        if let Some(why) = id::damage(text, origin) {
            return Err(why.into());
        }
        if origin == Origin::Written && !self.long_ids.are_intact() && id::may_be_cut(text) {
            self.survey(|reader| reader.long_ids.are_intact())?;
            if self.long_ids.are_cut() {
                return Err(id::LOST_DIGITS.into());
            }
        }
        Ok(text)
    }

    fn convention(&mut self, kind: Type) -> &mut Convention {
        if matches!(kind, Type::Date | Type::Timestamp) { &mut self.order } else { &mut self.mark }
    }

    fn by_convention(&mut self, text: &str, kind: Type, line: u64) -> Result<Text, Stop> {
        let (layout, this_year) = (self.table.layout(), self.options.this_year);
        let convention = self.convention(kind);
        if let Some(way) = convention.stated() {
            return convention::parse(text, kind, way, this_year).map_err(|why| {
                match convention::parse(text, kind, !way, this_year) {
                    Ok(_) => Stop::Fault(convention.contradiction().into()),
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
    fn salvage(&self, text: &str, cell: Cell, value: &mut Text) {
        *value = match cell {
            Cell::Typed(kind) => unambiguous_value(text, kind, self.options.this_year).unwrap_or_default(),
            Cell::Id if id::damage(trim(text), Origin::Written).is_some() => EMPTY,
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

    fn note(&mut self, row: &Row<'_>) {
        for column in 0..self.columns.len() {
            let Some((position, cell)) = self.columns[column] else { continue };
            let text = trim(row.cell(position));
            match cell {
                _ if !matches!(row.origin(position), Origin::Written | Origin::Text) || self.is_null(column, text) => {}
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
