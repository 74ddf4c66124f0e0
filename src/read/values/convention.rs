//! Works out a file's decimal mark, and its order of day and month, from its settings or its own values.

use super::{date, number};
use crate::error::Error;
use crate::model::value::{Text, Type};
use crate::model::words::quoted;
use crate::read::options::{DateOrder, ReadOptions};
use crate::read::table::Layout;

/// A value read each way: under a point and a comma, or day first and month first.
pub type Readings = [Result<Text, &'static str>; 2];

pub fn parse(text: &str, kind: Type, second_way: bool, this_year: Option<i32>) -> Result<Text, &'static str> {
    match kind {
        Type::Date | Type::Timestamp => date::parse(text, kind, second_way, this_year),
        _ => number::parse(text, second_way),
    }
}

pub fn readings(text: &str, kind: Type, this_year: Option<i32>) -> Readings {
    let signs = if matches!(kind, Type::Date | Type::Timestamp) { ['/', '-'] } else { ['.', ','] };
    let first = parse(text, kind, false, this_year);
    let second = if text.contains(signs) { parse(text, kind, true, this_year) } else { first.clone() };
    [first, second]
}

/// The value, if it does not depend on the way.
pub fn agreed(readings: Readings) -> Result<Result<Text, &'static str>, [Text; 2]> {
    match readings {
        [Ok(first), Ok(second)] if first != second => Err([first, second]),
        [Ok(value), _] | [_, Ok(value)] => Ok(Ok(value)),
        [Err(first), Err(second)] => Ok(Err(if second.len() > first.len() { second } else { first })),
    }
}

#[derive(Clone, Debug)]
struct Example {
    line: u64,
    text: String,
}

pub struct Convention {
    /// The key in `read`, its two values, and their names for people.
    key: &'static str,
    settings: [&'static str; 2],
    names: [&'static str; 2],
    stated: Option<bool>,
    /// Whether the first way holds when nothing speaks against it.
    first_by_default: bool,
    /// The first value that reads only in each way.
    proofs: [Option<Example>; 2],
    /// The first value that reads both ways and was handed on.
    relied_on: Option<Example>,
}

impl Convention {
    pub fn decimal_mark(options: &ReadOptions, layout: &Layout) -> Self {
        Self {
            key: "decimal",
            settings: [".", ","],
            names: ["decimal mark \".\"", "decimal mark \",\""],
            stated: options.decimal.map(|mark| mark == ','),
            first_by_default: layout.point_by_default,
            proofs: [None, None],
            relied_on: None,
        }
    }

    pub fn date_order(options: &ReadOptions) -> Self {
        Self {
            key: "dates",
            settings: ["dmy", "mdy"],
            names: ["day before month", "month before day"],
            stated: options.dates.map(|order| order == DateOrder::Mdy),
            first_by_default: false,
            proofs: [None, None],
            relied_on: None,
        }
    }

    pub fn stated(&self) -> Option<bool> {
        self.stated
    }

    /// Whether the file is expected to go on in the second way.
    pub fn leans_second_way(&self) -> bool {
        self.stated.unwrap_or(self.proofs[1].is_some())
    }

    /// Whether a value that reads in the expected way leaves nothing to note or check.
    pub fn is_settled(&self, reads_both_ways: bool) -> bool {
        self.stated.is_some() || (self.has_proof() && (!reads_both_ways || self.relied_on.is_some()))
    }

    /// All that the values so far have taught it, but for their examples.
    pub fn state(&self) -> [bool; 4] {
        [self.proofs[0].is_some(), self.proofs[1].is_some(), self.relied_on.is_some(), self.first_by_default]
    }

    pub fn has_proof(&self) -> bool {
        self.proofs.iter().any(Option::is_some)
    }

    /// Takes in what a value proves.
    pub fn note(&mut self, text: &str, readings: &Readings, line: u64) {
        match readings {
            [Ok(_), Err(_)] | [Err(_), Ok(_)] => {
                self.proofs[usize::from(readings[1].is_ok())]
                    .get_or_insert_with(|| Example { line, text: text.into() });
            }
            [Ok(_), Ok(_)] if self.first_by_default && text.contains(',') => self.first_by_default = false,
            _ => {}
        }
    }

    /// Picks one of a value's two readings. Without a proof, the whole file must have been noted.
    pub fn choose(&mut self, text: &str, values: [Text; 2], line: u64, layout: &Layout) -> Result<Text, Error> {
        if !self.has_proof() && !self.first_by_default {
            let [first, second] = &values;
            let message = format!(
                "{} can be {first} or {second}, and no other value shows which: set read.{}",
                quoted(text),
                self.key
            );
            return Err(self.refusal(message, line, layout));
        }
        self.relied_on.get_or_insert_with(|| Example { line, text: text.into() });
        self.check(layout)?;
        let [first, second] = values;
        Ok(if self.proofs[1].is_some() { second } else { first })
    }

    /// A file may mix both ways as long as each value shows its own.
    pub fn check(&self, layout: &Layout) -> Result<(), Error> {
        let ([Some(first), Some(second)], Some(unclear)) = (&self.proofs, &self.relied_on) else { return Ok(()) };
        let message = format!(
            "{} reads two ways, and the file has both ({} on line {}, {} on line {}): set read.{}",
            quoted(&unclear.text),
            quoted(&first.text),
            first.line,
            quoted(&second.text),
            second.line,
            self.key
        );
        Err(self.refusal(message, unclear.line, layout))
    }

    fn refusal(&self, message: String, line: u64, layout: &Layout) -> Error {
        let key = self.key;
        let [first, second] = self.settings;
        Error::refused(message).at(layout.place(line)).hint(format!(
            "add read.{key} = \"{first}\" or read.{key} = \"{second}\" under the feed's heading (elsewhere: --read), or write the values so that they \
             read one way only"
        ))
    }

    /// Why a value that reads only the other way is turned down.
    pub fn contradiction(&self) -> String {
        format!("does not agree with read.{} = \"{}\"", self.key, self.settings[usize::from(self.stated == Some(true))])
    }

    /// The ways that were stated or met.
    pub fn used(&self) -> impl Iterator<Item = String> {
        let used = match self.stated {
            Some(second_way) => [!second_way, second_way],
            None => {
                [self.proofs[0].is_some() || (self.relied_on.is_some() && !self.has_proof()), self.proofs[1].is_some()]
            }
        };
        self.names.into_iter().zip(used).filter(|(_, used)| *used).map(|(name, _)| name.to_owned())
    }
}
